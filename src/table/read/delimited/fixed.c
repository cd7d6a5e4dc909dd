#include "fixed.h"

#include "../types/cell.h"
#include "base/macros.h"
#include "lines.h"

#include <string.h>

enum {
    JUDGED_LINES = 500,
    FEWEST_LINES = 3,
    MOST_TITLES = 6,
    MOST_NOTES = 3,
    LONGEST_NUMBER = 40,
};

typedef struct Line {
    const char *text;
    size_t size;
    bool follows_gap;
} Line;

/* A run of anything but spaces, or a quoted text. Start with zeros. */
typedef struct Token {
    size_t offset; /* in bytes */
    size_t size;
    size_t start; /* in characters */
    size_t end;
} Token;

/* What the lines hold in one column. */
typedef struct Contents {
    size_t cells;
    size_t numbers;
    size_t trailing_numbers; /* after another token of the same cell */
    bool is_in_first_line;
} Contents;

static bool next_token(const Line *line, Token *token) {
    size_t offset = token->offset + token->size;
    size_t place = token->end;
    for (; offset < line->size && line->text[offset] == ' '; offset++) {
        place++;
    }
    *token = (Token){.offset = offset, .start = place};

    const bool opens_quote = offset < line->size && line->text[offset] == '"';
    for (bool is_quoted = false; offset < line->size && (is_quoted || line->text[offset] != ' ');
         offset++) {
        is_quoted ^= opens_quote && line->text[offset] == '"';
        place += (line->text[offset] & 0xc0) != 0x80;
    }
    token->size = offset - token->offset;
    token->end = place;
    return token->size > 0;
}

static bool is_number(const Line *line, const Token *token) {
    char text[LONGEST_NUMBER + 1] = "";
    unsigned evidence = 0;
    memcpy(text, line->text + token->offset, size_min(token->size, LONGEST_NUMBER));
    return cell_may_be_number(text, &evidence);
}

static size_t line_size(const char *text, size_t size) {
    size_t length = 0;
    while (length < size && !lines_is_end(text[length])) {
        length++;
    }
    return length;
}

/* Leaves out empty lines and rules. */
static size_t list_lines(const char *text, size_t size, Line *lines) {
    size_t count = 0;
    bool follows_gap = false;
    for (size_t offset = 0; offset < size && count < JUDGED_LINES;) {
        const Line line = {text + offset, line_size(text + offset, size - offset), follows_gap};
        follows_gap = strspn(line.text, " ") >= line.size;
        if (strspn(line.text, " -=") < line.size) {
            lines[count++] = line;
        }
        offset += lines_skip(line.text, size - offset, 1);
    }
    return count;
}

/* The stretches in which some line has a character. */
static FixedColumns find_stretches(const Line *lines, size_t count, Arena *arena) {
    size_t longest = 0;
    for (size_t index = 0; index < count; index++) {
        longest = size_max(longest, lines[index].size);
    }
    char *is_taken = ARENA_ARRAY(arena, char, longest + 1);
    for (size_t index = 0; is_taken != NULL && index < count; index++) {
        for (Token token = {0}; next_token(&lines[index], &token);) {
            memset(is_taken + token.start, 1, token.end - token.start);
        }
    }

    FixedColumns columns = {0};
    for (size_t place = 0; is_taken != NULL && place < longest; place++) {
        const size_t length = strlen(is_taken + place);
        if (length > 0) {
            ARENA_APPEND(arena, columns.items, columns.count, (FixedColumn){place, place + length});
        }
        place += length;
    }
    return columns;
}

/* The first column, from `column` on, that does not end before the token. */
static size_t column_of(const FixedColumns *columns, size_t column, const Token *token) {
    while (column < columns->count && columns->items[column].end <= token->start) {
        column++;
    }
    return column;
}

/* False if a cell would hold what are plainly two values. `*cells` is how many the line fills. */
static bool survey_line(const Line *line, bool is_first, FixedColumns *columns, Contents *contents,
                        size_t *cells) {
    size_t column = 0;
    size_t tokens = 0;
    bool follows_number = false;
    *cells = 0;
    for (Token token = {0}, before = {0}; next_token(line, &token); before = token) {
        const size_t previous = column;
        column = column_of(columns, column, &token);
        const bool continues = tokens++ > 0 && column == previous;
        const bool is_numeric = is_number(line, &token);
        if (column == columns->count ||
            (continues && (token.start > before.end + 1 || (is_numeric && follows_number)))) {
            return false;
        }
        *cells += !continues;
        contents[column].cells += !continues;
        contents[column].numbers += is_numeric;
        contents[column].trailing_numbers += continues && is_numeric;
        contents[column].is_in_first_line |= is_first;
        follows_number = is_numeric;
    }
    columns->are_needed |= tokens != columns->count || *cells != tokens;
    return true;
}

/* The spaces of "New York" and "San Jose" line up by chance. */
static void join_phrases(const Contents *contents, FixedColumns *columns) {
    size_t kept = 1;
    for (size_t column = 1; column < columns->count; column++) {
        FixedColumn *last = &columns->items[kept - 1];
        if (columns->items[column].start == last->end + 1 && !contents[column].is_in_first_line &&
            contents[column].numbers == 0 && contents[column - 1].numbers == 0) {
            last->end = columns->items[column].end;
        } else {
            columns->items[kept++] = columns->items[column];
        }
    }
    columns->count = kept;
}

/* Single spaces between short values line up by chance, and show no empty cell. */
static bool is_padded(const Line *line) {
    for (Token token = {0}, before = {0}; next_token(line, &token); before = token) {
        if (token.start > before.end + 1) {
            return true;
        }
    }
    return false;
}

/* Some line must fill every column: a name that stands beside its values makes two of one. */
static bool hold_table(const Line *lines, size_t count, FixedColumns *columns, Arena *arena) {
    Contents *contents = ARENA_ARRAY(arena, Contents, columns->count);
    bool has_full_line = false;
    bool has_padding = false;
    for (size_t index = 0; index < count; index++) {
        size_t cells;
        if (contents == NULL || memchr(lines[index].text, '\t', lines[index].size) != NULL ||
            !survey_line(&lines[index], index == 0, columns, contents, &cells)) {
            return false;
        }
        has_full_line |= cells == columns->count;
        has_padding |= is_padded(&lines[index]);
    }
    for (size_t column = 0; column < columns->count; column++) {
        if (2 * contents[column].trailing_numbers > contents[column].cells) {
            return false;
        }
    }
    join_phrases(contents, columns);
    return has_full_line && has_padding && columns->count > 1;
}

FixedColumns fixed_find(const char *text, size_t size, Arena *arena) {
    Line lines[JUDGED_LINES];
    const size_t count = list_lines(text, size, lines);
    for (size_t left_out = 0; left_out <= MOST_TITLES + MOST_NOTES; left_out++) {
        for (size_t notes = 0; notes <= size_min(left_out, MOST_NOTES); notes++) {
            const size_t first = left_out - notes;
            size_t end = first;
            while (end < count && (end < first + FEWEST_LINES || !lines[end].follows_gap)) {
                end++;
            }
            if (end < first + notes + size_max(FEWEST_LINES, left_out)) {
                continue;
            }
            SCRATCH(scratch);
            FixedColumns columns = find_stretches(lines + first, end - notes - first, scratch);
            if (columns.count > 1 &&
                hold_table(lines + first, end - notes - first, &columns, scratch)) {
                columns.items = ARENA_COPY(arena, FixedColumn, columns.items, columns.count);
                return columns.items != NULL ? columns : (FixedColumns){0};
            }
        }
    }
    return (FixedColumns){0};
}

/* Each token touches just one column, and leaves room for a tab for each column before it. */
static bool keeps_to(const FixedColumns *columns, const Line *line) {
    size_t column = 0;
    for (Token token = {0}, before = {0}; next_token(line, &token); before = token) {
        const size_t previous = column;
        column = column_of(columns, column, &token);
        if (column == columns->count || token.end <= columns->items[column].start ||
            (column + 1 < columns->count && token.end > columns->items[column + 1].start) ||
            column - previous > token.start - before.end) {
            return false;
        }
    }
    return true;
}

static void cut_line(const FixedColumns *columns, char *text, size_t size) {
    const Line line = {.text = text, .size = size};
    const bool is_aligned = keeps_to(columns, &line);
    size_t column = 0;
    for (Token token = {0}, before = {0}; next_token(&line, &token); before = token) {
        const size_t previous = column;
        column = is_aligned ? column_of(columns, column, &token) : column + (before.size > 0);
        memset(text + token.offset - (column - previous), '\t', column - previous);
    }
}

void fixed_cut(const FixedColumns *columns, char *text, size_t size) {
    for (size_t offset = 0; offset < size; offset++) {
        const size_t length = line_size(text + offset, size - offset);
        cut_line(columns, text + offset, length);
        offset += length;
    }
}
