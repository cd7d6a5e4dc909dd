#include "comment.h"

#include "base/text.h"

#include <string.h>

/* Whoever writes the comment often parts its names otherwise than the numbers are. */
static const char separators[] = ",; \t";

bool comment_is_marked(const char *line) {
    return text_starts_with(line, "# ") && !text_starts_with(line, "# of ");
}

/* Its cells without the mark; none if it has no mark. */
static Record uncommented(const Record *comment, Arena *arena) {
    Record names = {.line = comment->line, .next_line = comment->next_line};
    const char *first = comment->cells[0];
    if (comment_is_marked(first)) {
        ARENA_APPEND(arena, names.cells, names.width, first + 1 + strspn(first + 1, " "));
    } else if (!text_equal(first, "#")) {
        return names;
    }
    for (size_t column = 1; column < comment->extent; column++) {
        ARENA_APPEND(arena, names.cells, names.width, comment->cells[column]);
    }
    return names;
}

static Record split_further(const Record *record, Arena *arena) {
    Record words = {.line = record->line, .next_line = record->next_line};
    for (size_t column = 0; column < record->width; column++) {
        const char *word = record->cells[column];
        while (*(word += strspn(word, separators)) != '\0') {
            const size_t length = strcspn(word, separators);
            ARENA_APPEND(arena, words.cells, words.width, arena_slice(arena, word, length));
            word += length;
        }
    }
    return words;
}

bool comment_take_names(Excerpt *excerpt, bool is_certain, Arena *arena) {
    size_t count = 0;
    while (count < excerpt->count && excerpt->records[count].cells[0][0] == '#') {
        count++;
    }
    if (count == 0 || count == excerpt->count) {
        return false;
    }
    Record *comment = &excerpt->records[count - 1];
    const Record *below = comment + 1;
    Record names = uncommented(comment, arena);
    const Record words = split_further(&names, arena);
    if (words.width == below->width) {
        names = words;
    }
    if (names.width != below->width || arena->refused_size != 0) {
        return false;
    }

    /* A row of data may have been commented out, and a header may follow a comment. */
    names.filled = names.extent = names.width;
    size_t usual_count;
    if (!is_certain && (excerpt_usual_width(excerpt, 1, &usual_count) > names.width ||
                        record_count_kind(&names, CELL_WORD) < names.width ||
                        record_count_kind(below, CELL_WORD) > 0)) {
        return false;
    }
    *comment = names;
    excerpt->names = comment;
    return true;
}
