/* Laying out a grid as text. */
#include "page.h"

#include "base/macros.h"
#include "base/text.h"

enum {
    USUAL_GAP = 2,
    WIDEST_TEXT = 36,
    NARROWEST_WRAP = 20,
    MOST_ROWS = 500,
    MOST_PARTS = 8,
};

typedef struct Layout {
    Page *page;
    const Grid *grid;
    size_t rows;
    size_t *widths;
    size_t gap;
    size_t keys; /* the first columns, which every part repeats */
    bool is_brief;
    bool has_headings;
} Layout;

static bool is_text(const Layout *layout, size_t column) {
    return layout->grid->columns[column].format == GRID_TEXT;
}

/* A last column of text takes whatever room is left, and wraps. */
static bool wraps(const Layout *layout, size_t column) {
    return column > 0 && column + 1 == layout->grid->column_count && is_text(layout, column);
}

static const char *heading(const Layout *layout, size_t column) {
    const GridColumn *declared = &layout->grid->columns[column];
    return layout->is_brief && declared->brief != NULL ? declared->brief : declared->heading;
}

/* Returns whether the whole grid fits the page. */
static bool measure(Layout *layout) {
    size_t total = 0;
    const Grid *grid = layout->grid;
    const size_t widest = size_max(1, size_min(WIDEST_TEXT, layout->page->width / 2));

    for (size_t column = 0; column < grid->column_count; column++) {
        size_t width = text_width(heading(layout, column));
        layout->has_headings |= width > 0;
        for (size_t row = 0; row < layout->rows; row++) {
            NumberText storage;
            width = size_max(width, text_width(grid_cell_text(grid, row, column, &storage)));
        }
        layout->widths[column] = size_min(width, wraps(layout, column) ? NARROWEST_WRAP : widest);
        total += layout->widths[column] + (column > 0 ? layout->gap : 0);
    }
    return total <= layout->page->width;
}

/* Brief headings, and then less air, are better than a grid in several parts. */
static void choose_widths(Layout *layout) {
    static const struct {
        bool is_brief;
        size_t gap;
    } tries[] = {{false, USUAL_GAP}, {true, USUAL_GAP}, {true, 1}, {false, USUAL_GAP}};
    for (size_t index = 0; index < COUNT_OF(tries); index++) {
        layout->is_brief = tries[index].is_brief;
        layout->gap = tries[index].gap;
        if (measure(layout)) {
            break;
        }
    }

    /* Two names before the numbers, such as an item and its answer, name the row together. */
    const bool has_two = layout->grid->column_count > 2 && is_text(layout, 1) &&
                         !is_text(layout, 2) &&
                         layout->widths[0] + layout->widths[1] < layout->page->width / 2;
    layout->keys = has_two ? 2 : 1;
}

static bool repeats_name_above(const Layout *layout, size_t row, size_t column) {
    const char *text = grid_cell(layout->grid, row, column)->text;
    return column == 0 && row > 0 && text != NULL &&
           text_equal(text, grid_cell(layout->grid, row - 1, column)->text ?: "");
}

static void add_cell(const Layout *layout, size_t column, const char *text, Buffer *line) {
    const size_t width = layout->widths[column];
    const size_t padding = width - size_min(width, text_width(text));

    buffer_repeat(line, " ", is_text(layout, column) ? 0 : padding);
    const size_t used = text_add_fitted(line, text, width, layout->page->ascii);
    buffer_repeat(line, " ", layout->gap + (is_text(layout, column) ? width - used : 0));
}

/* Row `layout->rows` stands for the headings. */
static void add_row(const Layout *layout, size_t row, size_t first, size_t end) {
    const Grid *grid = layout->grid;
    Page *page = layout->page;
    const bool is_heading = row == layout->rows;
    const size_t place = page->line_count;
    PageSpan *faint = NULL;
    size_t faint_count = 0;
    BUFFER(line);

    for (size_t column = 0; column < end;
         column = column + 1 == layout->keys ? first : column + 1) {
        NumberText storage;
        const char *text =
            is_heading ? heading(layout, column) : grid_cell_text(grid, row, column, &storage);
        const size_t begin = line->length;
        if (wraps(layout, column) && text[0] != '\0') {
            page_add_words(page, is_heading ? TONE_COLUMNS : TONE_PLAIN, buffer_text(line), text);
            break;
        }
        add_cell(layout, column, text, line);
        if (!is_heading &&
            (grid_is_faint(grid, row, column) || repeats_name_above(layout, row, column))) {
            ARENA_APPEND(page->arena, faint, faint_count,
                         ((PageSpan){begin, line->length, TONE_FAINT}));
        }
    }
    while (line->length > 0 && line->bytes[line->length - 1] == ' ') {
        buffer_truncate(line, line->length - 1);
    }
    if (page->line_count == place) {
        page_add_line(page, is_heading ? TONE_COLUMNS : TONE_PLAIN, buffer_text(line));
    }

    /* A line that was cut has other bytes than were measured. */
    if (page->line_count > place && text_starts_with(page->lines[place].text, buffer_text(line))) {
        page->lines[place].spans = faint;
        page->lines[place].span_count = faint_count;
    }
}

/* Shows the key columns and as many as fit from `first` on. Returns the next one to show. */
static size_t add_part(const Layout *layout, size_t first) {
    size_t end = first;
    size_t used = layout->widths[0] + (layout->keys > 1 ? layout->gap + layout->widths[1] : 0);
    for (; end < layout->grid->column_count; end++) {
        used += layout->gap + layout->widths[end];
        if (used > layout->page->width && end > first) {
            break;
        }
    }
    if (layout->has_headings) {
        add_row(layout, layout->rows, first, end);
    }
    for (size_t row = 0; row < layout->rows; row++) {
        add_row(layout, row, first, end);
    }
    return end;
}

void page_add_grid(Page *page, const Grid *grid) {
    SCRATCH(scratch);
    Layout layout = {
        .page = page,
        .grid = grid,
        .rows = size_min(grid_rows(grid), grid->most_shown > 0 ? grid->most_shown : MOST_ROWS),
        .widths = ARENA_ARRAY(scratch, size_t, grid->column_count),
    };
    if (grid->export_only || grid->column_count == 0 || layout.widths == NULL) {
        return;
    }
    choose_widths(&layout);
    if (grid->title != NULL) {
        page_add_words(page, TONE_HEADING, "", grid->title);
    }

    size_t next = add_part(&layout, layout.keys);
    for (size_t part = 1; part < MOST_PARTS && next < grid->column_count; part++) {
        page_add_line(page, TONE_PLAIN, "");
        next = add_part(&layout, next);
    }
    const size_t hidden[] = {grid_rows(grid) - layout.rows, grid->column_count - next};
    for (size_t index = 0; index < COUNT_OF(hidden); index++) {
        if (hidden[index] > 0) {
            const char *more =
                text_count(scratch, hidden[index], index ? "more column" : "more row");
            page_add_line(page, TONE_FAINT, arena_format(scratch, "... and %s", more));
        }
    }
}
