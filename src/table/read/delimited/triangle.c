#include "triangle.h"

#include "../assemble.h"
#include "base/limits.h"
#include "base/memory.h"

#include <string.h>

enum {
    FEWEST_LINES = 3,
    JUDGED_LINES = 20,
};

static const char separators[] = " \t,;";

typedef struct Line {
    const char *start;
    size_t name_length;
    const char *numbers;
    size_t count;
} Line;

/* Reads the next line that is not empty, and moves `*text` past it. False at the end. */
static bool next_line(const char **text, Line *line) {
    const char *place = *text + strspn(*text, " \t\r\n");
    *line = (Line){.start = place, .numbers = place};
    for (size_t length; (length = strcspn(place, " \t,;\r\n")) > 0;) {
        double value;
        const bool is_number = number_parse(place, length, &value);
        line->count = is_number ? line->count + 1 : 0;
        line->name_length = is_number ? line->name_length : (size_t)(place + length - line->start);
        place += length + strspn(place + length, separators);
        line->numbers = is_number ? line->numbers : place;
    }
    *text = place + strcspn(place, "\r\n");
    return *line->start != '\0';
}

/* PHYLIP starts with the number of objects, and then names each. */
static const char *skip_count(const char *text) {
    const char *rest = text;
    Line first;
    Line second;
    const bool has_count = next_line(&rest, &first) && first.count == 1 && first.name_length == 0 &&
                           next_line(&(const char *){rest}, &second) && second.name_length > 0;
    return has_count ? rest : text;
}

/* Several cells before the numbers belong to a table whose text or blanks merely fall in steps. */
static bool starts_with_cells(const Line *line) {
    return strcspn(line->start, "\t,;") < line->name_length;
}

bool triangle_recognise(const ReadOptions *options, const char *start) {
    if (options->delimiter != '\0' || options->encoding != NULL || options->skip.known ||
        options->header.count > 0 || options->footer.known) {
        return false;
    }
    const char *text = skip_count(start);
    Line first;
    size_t lines = next_line(&text, &first);
    for (Line line; lines < JUDGED_LINES && next_line(&text, &line); lines++) {
        if (line.count != first.count + lines || starts_with_cells(&line) ||
            (line.name_length > 0) != (first.name_length > 0)) {
            return false;
        }
    }
    return lines >= FEWEST_LINES && first.count <= 1 && !starts_with_cells(&first);
}

static Status count_lines(const Reader *reader, const char *text, Line *first, size_t *lines) {
    *lines = next_line(&text, first);
    for (Line line; next_line(&text, &line); ++*lines) {
        TRY(task_check(reader->task));
        if (line.count != first->count + *lines) {
            return FAIL(&reader->task->error,
                        "Row %zu of the triangle in %s has %zu numbers, and should have %zu. Put "
                        "each row on one line, and check that the file is whole.",
                        *lines + 1, reader->name, line.count, first->count + *lines);
        }
    }
    return STATUS_OK;
}

/* Above the rows, R prints the names of all objects but the last, indented, and no row for the
 * first. Leaves only that one's name. */
static void shorten_heading(const char *text, Line *first) {
    const bool is_indented = first->start > text && first->start[-1] == ' ';
    const char *rest = first->numbers;
    Line second;
    if (!is_indented || first->count > 0 || !next_line(&rest, &second)) {
        return;
    }
    for (size_t length = 1; length + second.name_length < first->name_length; length++) {
        const char *next = first->start + length + strspn(first->start + length, " ");
        if (first->start[length] == ' ' && strncmp(next, second.start, second.name_length) == 0 &&
            strchr(" \r\n", next[second.name_length]) != NULL) {
            first->name_length = length;
        }
    }
}

static void fill_row(const Line *line, size_t row, Draft *columns, size_t size) {
    const char *place = line->numbers;
    for (size_t column = 0; column < size; column++) {
        const size_t length = strcspn(place, " \t,;\r\n");
        double value = draft_word_cell(0);
        if (column < line->count && number_parse(place, length, &value)) {
            columns[column].plain_count++;
            place += length + strspn(place + length, separators);
        }
        columns[column].cells[row] = value;
    }
}

Status triangle_read(const Reader *reader, const Source *source) {
    WINDOW(window);
    DRAFTS(drafts);
    TRY(memory_require((double)source->size, "Opening this file", "Save it whole, as CSV.",
                       &reader->task->error));
    TRY(source_fetch(reader, source, 0, source->size, window));
    const char *text = skip_count(window->text);
    const bool is_phylip = text != window->text;
    Line line;
    size_t size;
    TRY(count_lines(reader, text, &line, &size));

    const size_t first = line.name_length > 0;
    TRY(drafts_create(reader, first + size, size, drafts));
    drafts->rows = size;
    for (size_t row = 0; next_line(&text, &line); row++) {
        TRY(task_check(reader->task));
        if (line.name_length > LIMIT_CELL_BYTES) {
            return reader_fail_long_cell(reader, row + 1);
        }
        if (row == 0) {
            shorten_heading(window->text, &line);
        }
        drafts->lines[row] = (uint32_t)row + 1;
        Draft *own = &drafts->items[first + row];
        own->name = arena_format(reader->arena, "V%zu", row + 1);
        own->declared = DECLARED_NUMBER;
        fill_row(&line, row, drafts->items + first, size);
        if (is_phylip && line.count == row) {
            own->cells[row] = 0;
            own->plain_count++;
        }
        if (first > 0) {
            drafts->items[0].name = "rownames";
            drafts->items[0].cells[row] = draft_word_cell(
                dictionary_add(&drafts->items[0].words, line.start, line.name_length));
        }
    }
    TRY(arena_check(drafts->word_arenas, &reader->task->error));
    return assemble_table(reader, drafts);
}
