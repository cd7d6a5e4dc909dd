#include "columns.h"

#include "base/macros.h"
#include "base/text.h"

#include <string.h>

enum {
    SMALLEST_TYPE_SIZE = 12,
    LONGEST_WORD = 24, /* a longer one is not worth smaller type */
    LONGEST_LABEL = 12,
    INDENT = 2, /* of the style TableRemark, in characters */
};

/* How much of a column's text stays on one line. */
typedef enum Fit {
    FIT_NOTHING,
    FIT_CELLS, /* numbers, and short labels */
    FIT_WORDS,
    FIT_LINES,
    FITS,
} Fit;

/* In characters. */
typedef struct Needs {
    size_t of[FITS];
} Needs;

/* A fifth is added, since the font that stands in for ours may have wider letters. */
static size_t longest_word(const char *text, Arena *arena) {
    size_t longest = 0;
    while (*text != '\0') {
        const size_t length = strcspn(text, " ");
        longest = size_max(longest, text_width(arena_slice(arena, text, length)));
        text += length + strspn(text + length, " ");
    }
    return size_min(longest, LONGEST_WORD) * 6 / 5;
}

bool columns_follows_numbers(const Grid *grid, size_t column) {
    return column > 0 && grid->columns[column].format == GRID_TEXT &&
           grid->columns[column - 1].format != GRID_TEXT;
}

static Needs measure(const Grid *grid, size_t rows, size_t column, Arena *arena) {
    const GridColumn *head = &grid->columns[column];
    size_t cells = 1;
    size_t words = longest_word(head->heading, arena);
    for (size_t row = 0; row < rows; row++) {
        NumberText storage;
        const char *text = grid_cell_text(grid, row, column, &storage);
        cells = size_max(cells, text_width(text));
        words = size_max(words, head->format == GRID_TEXT ? longest_word(text, arena) : 0);
    }
    const size_t least = head->format == GRID_TEXT ? size_min(cells, LONGEST_LABEL) : cells;
    const size_t indent = columns_follows_numbers(grid, column) ? INDENT : 0;
    return (Needs){{
        [FIT_CELLS] = indent + least,
        [FIT_WORDS] = indent + size_max(least, words),
        [FIT_LINES] = indent + size_max(words, size_max(cells, text_width(head->heading))),
    }};
}

/* A digit is half an em wide. Two more make the margins, and room for capitals. */
static size_t width_of(const Needs *needs, Fit fit, size_t type_size) {
    return fit == FIT_NOTHING ? 0 : (needs->of[fit] + 2) * 5 * type_size;
}

static size_t total_width(const Needs *needs, size_t count, Fit fit, size_t type_size) {
    size_t total = 0;
    for (size_t column = 0; column < count; column++) {
        total += width_of(&needs[column], fit, type_size);
    }
    return total;
}

Columns columns_fit(const Grid *grid, size_t rows, Arena *arena) {
    const size_t count = grid->column_count;
    Needs *needs = ARENA_ARRAY(arena, Needs, count);
    size_t *widths = ARENA_ARRAY(arena, size_t, count);
    if (needs == NULL || widths == NULL) {
        return (Columns){0};
    }
    for (size_t column = 0; column < count; column++) {
        needs[column] = measure(grid, rows, column, arena);
    }

    size_t size = TABLE_TYPE_SIZE;
    while (size > SMALLEST_TYPE_SIZE && total_width(needs, count, FIT_WORDS, size) > TEXT_WIDTH) {
        size--;
    }
    Fit fit = FIT_LINES;
    while (total_width(needs, count, fit, size) > TEXT_WIDTH) {
        fit--;
    }

    /* The room that is left goes to the columns that would need it for the next better fit, or else
     * to all alike. */
    const size_t used = total_width(needs, count, fit, size);
    const size_t spare = TEXT_WIDTH - used;
    for (size_t column = 0; column < count; column++) {
        const size_t own = width_of(&needs[column], fit, size);
        widths[column] =
            own + (fit == FIT_LINES ? spare / count
                                    : spare * (width_of(&needs[column], fit + 1, size) - own) /
                                          (total_width(needs, count, fit + 1, size) - used));
    }
    return (Columns){size, 2 * size, widths};
}
