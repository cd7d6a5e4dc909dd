#include "sheet.h"

#include "base/macros.h"
#include "base/text.h"
#include "session/results.h"
#include "session/space.h"

#include <string.h>

enum {
    SAMPLED_ROWS = 300,
    VALUES_IN_A_FRAME = 3000000,
};

static RowSet list_rows(const State *state, Arena *arena) {
    const RowSet kept = state->kept->rows;
    const size_t total = state->dataset->table.rows;
    if (state->ordering.rows == NULL || kept.count == total) {
        return state->ordering.rows != NULL ? (RowSet){total, state->ordering.rows} : kept;
    }

    SCRATCH(scratch);
    bool *is_kept = ARENA_ARRAY(scratch, bool, total);
    uint32_t *rows = ARENA_ARRAY(arena, uint32_t, kept.count + 1);
    if (is_kept == NULL || rows == NULL) {
        return kept;
    }
    for (size_t index = 0; index < kept.count; index++) {
        is_kept[kept.rows[index]] = true;
    }
    for (size_t index = 0, count = 0; index < total; index++) {
        rows[count] = state->ordering.rows[index];
        count += is_kept[rows[count]];
    }
    return (RowSet){kept.count, rows};
}

void sheet_find_chosen(Sheet *sheet) {
    memset(sheet->chosen, 0, sheet->table.column_count * sizeof *sheet->chosen);
    SCRATCH(scratch);
    Outlook outlook;
    Error none_to_be_had;
    if (space_outlook(sheet->state, scratch, &outlook, &none_to_be_had) != STATUS_OK) {
        return;
    }
    const ColumnList features = outlook.columns;
    const size_t count = sheet->table.column_count;
    sheet->preparation = arena_text(&sheet->arena, outlook.words);
    for (size_t index = 0, position = 0; index < features.count; index++) {
        while (sheet->table.columns[position] != features.columns[index]) {
            position = (position + 1) % count;
        }
        sheet->chosen[position] = true;
    }
}

static void carry_looks(Sheet *fresh, const Sheet *old) {
    if (old->state == NULL || fresh->state->kept != old->state->kept) {
        return;
    }
    const size_t shared = size_min(fresh->table.column_count, old->table.column_count);
    for (size_t column = 0; column < shared; column++) {
        if (fresh->table.columns[column] == old->table.columns[column]) {
            fresh->looks[column] = old->looks[column];
        }
    }
}

void sheet_follow(Sheet *sheet, const State *state) {
    if (state == sheet->state) {
        return;
    }
    Sheet fresh = {.state = state};
    arena_hold(&fresh.arena, state->arena);
    if (state->dataset != NULL) {
        fresh.table = state_table(state, &fresh.arena);
        fresh.looks = ARENA_ARRAY(&fresh.arena, ColumnLook, fresh.table.column_count);
        fresh.chosen = ARENA_ARRAY(&fresh.arena, bool, fresh.table.column_count);
    }
    if (state->dataset == NULL || fresh.arena.refused_size != 0) {
        sheet_free(&fresh);
        sheet_free(sheet);
        return;
    }

    const State *old = sheet->state;
    if (old != NULL && old->kept == state->kept && old->ordering.rows == state->ordering.rows) {
        fresh.listing = sheet->listing;
        arena_adopt(&fresh.listing_arena, &sheet->listing_arena);
    } else {
        fresh.listing = list_rows(state, &fresh.listing_arena);
    }
    carry_looks(&fresh, sheet);
    sheet_find_chosen(&fresh);
    const Result *clustering = results_latest(state, result_is_clustering);
    fresh.clustering = clustering && !results_staleness(state, clustering) ? clustering : NULL;

    sheet_free(sheet);
    *sheet = fresh;
}

void sheet_free(Sheet *sheet) {
    arena_clear(&sheet->arena);
    arena_clear(&sheet->listing_arena);
    *sheet = (Sheet){0};
}

/* As many as the data have, up to about five significant digits. */
static int choose_decimals(const Column *column, RowSet rows, const Summary *summary) {
    const double size = fmax(fabs(summary->min), fabs(summary->max));
    if (summary->whole && size < 1e15) {
        return 0;
    }
    if (!(size >= 1e-3 && size < 1e9)) {
        return -1;
    }
    const int most = (int)fmax(1, fmin(3 - floor(log10(size)), 5));
    int decimals = 1;
    for (size_t index = 0; index < size_min(rows.count, SAMPLED_ROWS) && decimals < most; index++) {
        const NumberText exact = number_exact(column->numbers[rows.rows[index]]);
        const int places = (int)strlen(strchr(exact.text, '.') ?: ".") - 1;
        decimals = places > decimals ? places : decimals;
    }
    return decimals < most ? decimals : most;
}

static NumberText format_number(const ColumnLook *look, double value) {
    return look->decimals >= 0 ? number_fixed(value, look->decimals) : number_brief(value);
}

static const char *cell_text(const Column *values, const ColumnLook *look, uint32_t row,
                             NumberText *storage) {
    if (column_is_missing(values, row) || values->numbers == NULL) {
        return column_is_missing(values, row) ? NULL : column_text(values, row, storage);
    }
    *storage = format_number(look, values->numbers[row]);
    return storage->text;
}

static void measure(const Column *values, RowSet rows, ColumnLook *look) {
    *look = (ColumnLook){.summary = summary_of(values, rows)};

    size_t width = 1;
    if (values->numbers != NULL && look->summary.count > 0) {
        look->decimals = choose_decimals(values, rows, &look->summary);
        width = size_max(strlen(format_number(look, look->summary.min).text),
                         strlen(format_number(look, look->summary.max).text));
    }
    for (size_t index = 0; index < size_min(rows.count, SAMPLED_ROWS); index++) {
        NumberText storage;
        const char *text = cell_text(values, look, rows.rows[index], &storage);
        width = size_max(width, text != NULL ? text_width(text) : 0);
    }
    look->width = (int)size_min(width, WIDEST_CELL);
}

void sheet_begin_frame(Sheet *sheet) {
    sheet->values_read = 0;
    sheet->is_rough = false;
}

const ColumnLook *sheet_look(Sheet *sheet, size_t column) {
    ColumnLook *look = &sheet->looks[column];
    const Column *values = sheet->table.columns[column];
    const RowSet rows = sheet->state->kept->rows;

    if (!look->measured && sheet->values_read < VALUES_IN_A_FRAME) {
        measure(values, rows, look);
        look->measured = true;
        sheet->values_read += rows.count;
    } else if (!look->measured && !look->sketched) {
        measure(values, (RowSet){size_min(rows.count, SAMPLED_ROWS), rows.rows}, look);
        look->sketched = true;
    }
    sheet->is_rough |= !look->measured;
    return look;
}

const char *sheet_cell(Sheet *sheet, size_t column, uint32_t row, NumberText *storage) {
    return cell_text(sheet->table.columns[column], sheet_look(sheet, column), row, storage);
}

size_t sheet_chosen_count(const Sheet *sheet) {
    size_t count = 0;
    for (size_t column = 0; column < sheet->table.column_count; column++) {
        count += sheet->chosen[column];
    }
    return count;
}

size_t sheet_find_row(const Sheet *sheet, uint32_t row) {
    size_t place = 0;
    while (place < sheet->listing.count && sheet->listing.rows[place] != row) {
        place++;
    }
    return place;
}

/* How many rows after `place` the column first holds the text, or `limit` if not before that. */
static size_t distance_to_match(const Sheet *sheet, const Column *column, const char *text,
                                size_t place, size_t limit) {
    SCRATCH(scratch);
    double number = (double)NAN;
    bool *matches = ARENA_ARRAY(scratch, bool, column->level_count);
    bool any = column->numbers != NULL && number_parse(text, strlen(text), &number);
    for (size_t level = 1; matches != NULL && level < column->level_count; level++) {
        matches[level] = strcasestr(column->levels[level], text) != NULL;
        any |= matches[level];
    }

    for (size_t distance = 1; any && distance < limit; distance++) {
        const uint32_t row = sheet->listing.rows[(place + distance) % sheet->listing.count];
        if (column->numbers != NULL ? column->numbers[row] == number
                                    : matches[column->codes[row]]) {
            return distance;
        }
    }
    return limit;
}

bool sheet_search(const Sheet *sheet, const char *text, size_t *place, size_t *column) {
    const size_t current = *column;
    size_t nearest = sheet->listing.count + 1;
    for (size_t index = 0; index < sheet->table.column_count; index++) {
        const Column *values = sheet->table.columns[index];
        if (values->numbers == NULL || index == current) {
            const size_t distance = distance_to_match(sheet, values, text, *place, nearest);
            *column = distance < nearest ? index : *column;
            nearest = distance;
        }
    }
    if (sheet->listing.count == 0 || nearest > sheet->listing.count) {
        return false;
    }
    *place = (*place + nearest) % sheet->listing.count;
    return true;
}
