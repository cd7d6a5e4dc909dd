/* Drawing the data pane. */
#include "../explorer.h"

#include "base/macros.h"
#include "base/text.h"

#include <string.h>

enum {
    HEADING_LINES = 2,
    NARROWEST_COLUMN = 4,
    WIDEST_LABEL = 14,
    WIDEST_FOOTER = 76,
    FIGURE_WIDTH = 8,
};

static int column_width(Sheet *sheet, size_t column, int room) {
    const int name = (int)text_width(sheet->table.columns[column]->name) + 1;
    const int widest_name = room < 40 ? 9 : 18;
    const int width = int_max(sheet_look(sheet, column)->width, int_min(name, widest_name));
    return int_min(int_max(width, NARROWEST_COLUMN), room);
}

/* Neighbouring bins are pooled when there are more of them than cells. */
static void draw_histogram(Area cell, const ColumnLook *look, Pen pen) {
    const Summary *summary = &look->summary;
    const size_t count = look->measured ? size_min(summary->bin_count, (size_t)cell.width) : 0;
    double heights[SUMMARY_BINS] = {0};
    double tallest = 1;
    for (size_t bar = 0; bar < count; bar++) {
        const size_t begin = bar * summary->bin_count / count;
        const size_t end = (bar + 1) * summary->bin_count / count;
        for (size_t bin = begin; bin < end; bin++) {
            heights[bar] += (double)summary->bins[bin] / (double)(end - begin);
        }
        tallest = fmax(tallest, heights[bar]);
    }

    BUFFER(text);
    for (size_t bar = 0; bar < count; bar++) {
        buffer_add(text, page_bar(heights[bar] / tallest, cell.style.ascii));
    }
    paint_right(cell, pen, buffer_text(text));
}

static const char *ticked_name(const Sheet *sheet, size_t column, Area area, Arena *arena) {
    return arena_format(arena, "%s%s", sheet->chosen[column] ? area_glyph(area, "✓", "*") : "",
                        sheet->table.columns[column]->name);
}

static void draw_aligned(Area cell, Pen pen, const char *text, bool right) {
    if (right) {
        paint_right(cell, pen, text);
    } else {
        paint_text(cell, pen, text);
    }
}

static size_t cluster_of(const Sheet *sheet, uint32_t row, bool *found) {
    const Result *result = sheet->clustering;
    const double label = result != NULL ? result_labels(result)->numbers[row] : (double)NAN;
    *found = !isnan(label);
    return *found ? (size_t)label : 0;
}

static Pen row_pen(const Sheet *sheet, uint32_t row) {
    const uint8_t *marks = sheet->state->marks.flags;
    return marks != NULL && marks[row] ? (Pen){INK_MARKED, A_BOLD | A_UNDERLINE} : PEN_PLAIN;
}

/* `gapped` begins with the blank before the column. That takes the cell's pen too, so that a run of
 * marked or missing cells costs the link one change of pen. */
/* A row that the plot's cursor points at borrows the last line if it is not on the page, since
 * scrolling to it would send the whole table at every step. */
static size_t place_on(const DataPane *data, int line, int height) {
    const size_t place = data->top_place + (size_t)(line - HEADING_LINES);
    const bool is_away = data->place < data->top_place || data->place > place;
    return line == height - 1 && is_away ? data->place : place;
}

static void draw_column(Explorer *explorer, size_t column, Area gapped) {
    const Area strip = area_part(gapped, 1, 0, gapped.width, gapped.height);
    DataPane *data = &explorer->data;
    Sheet *sheet = &data->sheet;
    const bool is_number = sheet->table.columns[column]->numbers != NULL;
    const bool focused = explorer->focus == PANE_DATA && column == data->column;
    SCRATCH(scratch);

    draw_aligned(area_line(strip, 0), focused ? PEN_FOCUS : PEN_BOLD,
                 ticked_name(sheet, column, strip, scratch), is_number);
    draw_histogram(area_line(strip, 1), sheet_look(sheet, column),
                   sheet->chosen[column] ? (Pen){INK_PRIMARY, A_NORMAL} : PEN_FAINT);

    for (int line = HEADING_LINES; line < strip.height; line++) {
        const size_t place = place_on(data, line, strip.height);
        if (place >= sheet->listing.count) {
            break;
        }
        NumberText storage;
        const uint32_t row = sheet->listing.rows[place];
        const char *text = sheet_cell(sheet, column, row, &storage);
        const Pen usual = row_pen(sheet, row);
        Pen pen = text != NULL || usual.ink == INK_MARKED ? usual : (Pen){INK_DEFAULT, A_DIM};
        paint_fill(area_line(gapped, line), pen);
        if (focused && place == data->place) {
            pen = PEN_CURSOR;
            paint_fill(area_line(strip, line), pen);
        }
        draw_aligned(area_line(strip, line), pen, text ?: area_glyph(strip, "·", "."), is_number);
    }
}

/* Each row's cluster, number and label stay in place. Returns the width that they take. */
static int draw_margin(Explorer *explorer, Area area) {
    const DataPane *data = &explorer->data;
    const Sheet *sheet = &data->sheet;
    const Column *label = state_label(sheet->state);
    const int symbols = sheet->clustering != NULL ? 2 : 0;
    const size_t highest = table_row_number(&sheet->table, sheet->table.rows - 1);
    const int digits = int_max(3, (int)strlen(number_exact((double)highest).text));
    const int labels = label != NULL ? int_min(WIDEST_LABEL, area.width / 4) : 0;
    paint_right(area_part(area, symbols, 0, digits, 1), PEN_FAINT, "row");

    for (int line = HEADING_LINES; line < area.height; line++) {
        const size_t place = place_on(data, line, area.height);
        if (place >= sheet->listing.count) {
            break;
        }
        const uint32_t row = sheet->listing.rows[place];
        const bool is_pointed_at = place == data->place && explorer->focus != PANE_DATA;
        const Pen pen = is_pointed_at ? (Pen){INK_DEFAULT, A_REVERSE} : PEN_FAINT;
        bool clustered;
        const size_t cluster = cluster_of(sheet, row, &clustered);
        if (clustered) {
            const size_t look = group_style(&result_partition(sheet->clustering)->styles, cluster);
            BUFFER(symbol);
            text_add_character(symbol, palette_symbol(look, area.style.ascii));
            paint_text(area_line(area, line), (Pen){palette_group(look), A_NORMAL},
                       buffer_text(symbol));
        }
        NumberText storage = number_exact((double)table_row_number(&sheet->table, row));
        paint_right(area_part(area, symbols, line, digits, 1), pen, storage.text);
        if (label != NULL) {
            paint_fill(area_part(area, symbols + digits + 1, line, labels, 1), row_pen(sheet, row));
            paint_text(area_part(area, symbols + digits + 1, line, labels, 1), row_pen(sheet, row),
                       column_text(label, row, &storage));
        }
    }
    return symbols + digits + 1 + (labels > 0 ? labels + 1 : 0);
}

/* A step over the edge scrolls by one line, and a longer jump lands in the middle. */
static size_t scrolled_to(size_t top, size_t cursor, size_t count, int height) {
    const size_t lines = (size_t)int_max(1, height);
    if (cursor + 1 == top) {
        top--;
    } else if (cursor == top + lines) {
        top++;
    } else if (cursor < top || cursor > top + lines) {
        top = cursor - size_min(cursor, lines / 2);
    }
    return size_min(top, count - size_min(count, lines));
}

/* The earliest column, but none before `earliest`, from which those up to `last` all fit. */
static size_t first_fitting(Sheet *sheet, size_t earliest, size_t last, int room) {
    size_t first = last;
    for (int used = column_width(sheet, last, room); first > earliest; first--) {
        used += 1 + column_width(sheet, first - 1, room);
        if (used > room) {
            break;
        }
    }
    return first;
}

/* The cursor stays in sight, and no room is left empty while columns are hidden to the left. */
static void scroll_across(DataPane *data, int room) {
    const size_t count = data->sheet.table.column_count;
    size_t end = data->first_column =
        first_fitting(&data->sheet, data->first_column, data->column, room);
    for (int used = 0; end < count && used <= room; end++) {
        used += column_width(&data->sheet, end, room) + 1;
    }
    if (end == count) {
        data->first_column =
            size_min(data->first_column, first_fitting(&data->sheet, 0, count - 1, room));
    }
}

static void go_to_column(Explorer *explorer, int column) {
    DataPane *data = &explorer->data;
    data->column = (size_t)column < data->sheet.table.column_count ? (size_t)column : data->column;
}

static void go_to_cell(Explorer *explorer, int column) {
    DataPane *data = &explorer->data;
    const int line =
        explorer->mouse.line - area_inside(explorer->frames[PANE_DATA]).top - HEADING_LINES;
    go_to_column(explorer, column);
    if (line >= 0 && data->top_place + (size_t)line < data->sheet.listing.count) {
        data->place = data->top_place + (size_t)line;
    }
}

static void turn_to_column(Explorer *explorer, int column) {
    go_to_column(explorer, column);
    explorer->data.first_column = explorer->data.column;
}

static void draw_rows(Explorer *explorer, Area frame) {
    DataPane *data = &explorer->data;
    Sheet *sheet = &data->sheet;
    const Area inside = area_inside(frame);
    const bool is_pointed = explorer->focus == PANE_PLOT && explorer->plot.has_cursor;
    data->top_place = scrolled_to(data->top_place, is_pointed ? data->top_place : data->place,
                                  sheet->listing.count, inside.height - HEADING_LINES);
    const int margin = draw_margin(explorer, inside);
    const int room = inside.width - margin;
    scroll_across(data, room);

    size_t column = data->first_column;
    for (int left = margin; column < sheet->table.column_count; column++) {
        /* The last column on show may lose part of its name, but none of its values. */
        const int width = int_min(column_width(sheet, column, room), inside.width - left);
        if (width < int_min(room, int_max(sheet_look(sheet, column)->width, NARROWEST_COLUMN))) {
            break;
        }
        draw_column(explorer, column, area_part(inside, left - 1, 0, width + 1, inside.height));
        mouse_add_target(explorer, area_part(inside, left, 0, width, inside.height), go_to_cell,
                         (int)column);
        left += width + 1;
    }
    if (data->first_column > 0) {
        paint_text(area_part(frame, 0, 1, 1, 1), PEN_FOCUS, area_glyph(frame, "◂", "<"));
        mouse_add_target(explorer, area_part(frame, 0, 1, 2, 1), turn_to_column,
                         (int)first_fitting(sheet, 0, data->first_column - 1, room));
    }
    if (column < sheet->table.column_count) {
        paint_right(area_line(frame, 1), PEN_FOCUS, area_glyph(frame, "▸", ">"));
        mouse_add_target(explorer, area_part(frame, frame.width - 2, 1, 2, 1), turn_to_column,
                         (int)column);
    }
}

/* As many of the figures as there is room for, and then the column's description. */
static void draw_figures(Area line, const char *const *figures, size_t count, Pen pen) {
    for (size_t index = 0; index < count && line.width >= FIGURE_WIDTH; index++) {
        paint_right(area_part(line, 1, 0, FIGURE_WIDTH - 1, 1), pen, figures[index]);
        line = area_part(line, FIGURE_WIDTH, 0, line.width, 1);
    }
}

static void draw_summary(Explorer *explorer, size_t column, Area line, int names) {
    Sheet *sheet = &explorer->data.sheet;
    const Column *values = sheet->table.columns[column];
    const ColumnLook *look = sheet_look(sheet, column);
    const Summary *summary = &look->summary;
    const bool has_numbers = values->numbers != NULL && summary->count > 0;
    SCRATCH(scratch);
    const Pen pen = column != explorer->data.column ? PEN_PLAIN
                    : explorer->focus == PANE_DATA  ? PEN_CURSOR
                                                    : PEN_BOLD;
    const NumberText missing = number_grouped(summary->missing);
    const NumberText numbers[] = {number_brief(summary->mean), number_brief(summary->sd),
                                  number_brief(summary->min), number_brief(summary->max)};
    const char *const figures[] = {has_numbers ? numbers[0].text : column_type_name(values->type),
                                   has_numbers ? numbers[1].text : "", missing.text,
                                   has_numbers ? numbers[2].text : "",
                                   has_numbers ? numbers[3].text : ""};

    paint_text(area_part(line, !sheet->chosen[column], 0, names - !sheet->chosen[column], 1), pen,
               ticked_name(sheet, column, line, scratch));
    const Area rest = area_part(line, names, 0, line.width, 1);
    const int used = FIGURE_WIDTH * (int)COUNT_OF(figures);
    draw_figures(rest, figures, look->measured ? COUNT_OF(figures) : 0, PEN_PLAIN);
    draw_histogram(area_part(rest, used + 2, 0, SUMMARY_BINS, 1), look,
                   (Pen){INK_PRIMARY, A_NORMAL});
    paint_text(area_part(rest, used + SUMMARY_BINS + 4, 0, rest.width, 1), PEN_FAINT,
               values->description ?: "");
}

static void draw_summaries(Explorer *explorer, Area inside) {
    static const char *const headings[] = {"mean", "sd", "missing", "min", "max"};
    DataPane *data = &explorer->data;
    const size_t count = data->sheet.table.column_count;
    const int names = int_clamp(inside.width - 2 * FIGURE_WIDTH, 8, 20);
    data->first_column = scrolled_to(data->first_column, data->column, count, inside.height - 1);

    paint_text(inside, PEN_BOLD, " column");
    draw_figures(area_part(inside, names, 0, inside.width, 1), headings, COUNT_OF(headings),
                 PEN_BOLD);
    for (int line = 1; line < inside.height && data->first_column + (size_t)line <= count; line++) {
        draw_summary(explorer, data->first_column + (size_t)line - 1, area_line(inside, line),
                     names);
    }
}

/* The whole of the name and the value, which their cells may cut short. */
static const char *describe_cursor(const DataPane *data, Arena *arena) {
    const Column *column = data->sheet.table.columns[data->column];
    const uint32_t row = data->sheet.listing.rows[data->place];
    const char *meaning = column->numbers ? column_value_label(column, column->numbers[row]) : NULL;
    NumberText storage;
    if (data->lists_columns) {
        return column->description ?: column->name;
    }
    return arena_format(arena, "%s: %s%s%s", column->name,
                        column_is_missing(column, row) ? "missing"
                                                       : column_text(column, row, &storage),
                        meaning != NULL ? " " : "", meaning ?: "");
}

/* Long texts are padded to one width, as the border's lines cost three bytes each to put back. */
static void draw_footer(DataPane *data, Area frame) {
    SCRATCH(scratch);
    BUFFER(text);
    const size_t room = (size_t)int_clamp(frame.width - 4, 0, WIDEST_FOOTER);
    const size_t used =
        text_add_fitted(text, describe_cursor(data, scratch), room, frame.style.ascii);
    if (!data->lists_columns && sheet_look(&data->sheet, data->column)->width == WIDEST_CELL) {
        buffer_repeat(text, " ", room - used);
    }
    paint_footer(frame, PEN_PLAIN, buffer_text(text), false);
}

void data_draw(Explorer *explorer, Area frame, Area heading) {
    DataPane *data = &explorer->data;
    const State *state = data->sheet.state;
    if (data->sheet.table.column_count == 0 || data->sheet.listing.count == 0) {
        return;
    }
    SCRATCH(scratch);
    if (state->marks.count > 0) {
        heading = paint_text(
            heading, (Pen){INK_MARKED, A_NORMAL},
            arena_format(scratch, "%s marked ", number_grouped(state->marks.count).text));
    }
    if (state->ordering.rows != NULL) {
        paint_text(heading, PEN_FAINT, arena_format(scratch, "by %s ", state->ordering.column));
    }

    if (data->lists_columns) {
        draw_summaries(explorer, area_inside(frame));
    } else {
        draw_rows(explorer, frame);
    }
    if (explorer->focus == PANE_DATA) {
        draw_footer(data, frame);
    }
}
