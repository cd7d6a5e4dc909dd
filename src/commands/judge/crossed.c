#include "crossed.h"

#include "base/sort.h"
#include "plot/charts.h"

enum {
    MOST_CELLS = 250000,
    ROWS_SHOWN = 20,
    COLUMNS_SHOWN = 16,
};

Status crossed_label(Call *call, CrossedSide *side) {
    return judged_labels(call, &side->judged, call_rows(call), &side->clustering, &side->names);
}

/* `places` receives each label's position among those that occur. */
static void list_labels(CrossedSide *side, const double *sizes, size_t *places) {
    for (size_t label = 0; label <= side->clustering.clusters; label++) {
        if (sizes[label] > 0) {
            places[label] = side->count;
            side->labels[side->count++] = label;
        }
    }
}

static Status spread_counts(Call *call, Crossed *crossed) {
    const CrossTable *table = &crossed->table;
    SCRATCH(scratch);
    size_t *rows = ARENA_ARRAY(scratch, size_t, table->first_groups + 1);
    size_t *columns = ARENA_ARRAY(scratch, size_t, table->second_groups + 1);
    TRY(arena_check(scratch, call->error));
    crossed->sides[0].labels = ARENA_ARRAY(call->arena, size_t, table->first_groups + 1);
    crossed->sides[1].labels = ARENA_ARRAY(call->arena, size_t, table->second_groups + 1);
    TRY(arena_check(call->arena, call->error));

    list_labels(&crossed->sides[0], table->first_sizes, rows);
    list_labels(&crossed->sides[1], table->second_sizes, columns);
    if (crossed->sides[0].count * crossed->sides[1].count > MOST_CELLS) {
        return STATUS_OK;
    }
    crossed->counts = matrix_create(call->arena, crossed->sides[0].count, crossed->sides[1].count);
    TRY(arena_check(call->arena, call->error));

    for (size_t first = 0; first <= table->first_groups; first++) {
        for (size_t index = table->starts[first]; index < table->starts[first + 1]; index++) {
            const CrossCell cell = table->cells[index];
            matrix_row(&crossed->counts, rows[first])[columns[cell.second]] = cell.count;
        }
    }
    return STATUS_OK;
}

/* The kept rows that have a label on both sides, and by its position in the table each one's place
 * among the kept. */
static Status find_shared_rows(Call *call, const Crossed *crossed, Arena *arena, RowSet *shared,
                               const uint32_t **places) {
    const RowSet kept = call_rows(call);
    uint32_t *rows = ARENA_ARRAY(arena, uint32_t, kept.count);
    uint32_t *found = ARENA_ARRAY(arena, uint32_t, call->state->dataset->table.rows);
    TRY(arena_check(arena, call->error));

    *shared = (RowSet){0, rows};
    *places = found;
    for (uint32_t index = 0; index < kept.count; index++) {
        found[kept.rows[index]] = index;
        rows[shared->count] = kept.rows[index];
        shared->count += crossed->sides[0].clustering.labels[index] >= 0 &&
                         crossed->sides[1].clustering.labels[index] >= 0;
    }
    if (shared->count == 0) {
        return FAIL(call->error,
                    "No row has both a group in %s and a value in %s. Choose two that cover the "
                    "same rows.",
                    crossed->sides[0].judged.name, crossed->sides[1].judged.name);
    }
    return STATUS_OK;
}

Status crossed_build(Call *call, Crossed *crossed) {
    const Clustering *first = &crossed->sides[0].clustering;
    const Clustering *second = &crossed->sides[1].clustering;
    SCRATCH(scratch);
    RowSet rows;
    const uint32_t *places;
    Sample weighed;
    TRY(find_shared_rows(call, crossed, scratch, &rows, &places));
    TRY(weights_take(&crossed->weighting, rows, scratch, &rows, &weighed, call->error));
    int32_t *labels = ARENA_ARRAY(scratch, int32_t, 2 * rows.count);
    TRY(arena_check(scratch, call->error));

    for (size_t index = 0; index < rows.count; index++) {
        labels[index] = first->labels[places[rows.rows[index]]];
        labels[rows.count + index] = second->labels[places[rows.rows[index]]];
    }
    crossed->rows = rows.count;
    TRY(cross_table_weigh(labels, labels + rows.count, &weighed, first->clusters, second->clusters,
                          call->arena, &crossed->table, call->error));
    return spread_counts(call, crossed);
}

/* The names that the side's occurring labels have now. Check the arena. */
static const char **crossed_names(const State *state, const CrossedSide *side, Arena *arena) {
    const char **names = ARENA_ARRAY(arena, const char *, side->count);
    for (size_t index = 0; names != NULL && index < side->count; index++) {
        const size_t label = side->labels[index];
        names[index] = side->judged.result != NULL
                           ? results_cluster_name(state, side->judged.result, label, arena)
                           : side->names[label];
    }
    return names;
}

static const char *mention_side(const Judged *judged, const char *direction, Arena *arena) {
    return judged->result == NULL
               ? judged->mention
               : mention_column_as(arena, judged->column,
                                   arena_format(arena, "cluster of %s (%s)",
                                                judged_prose(arena, judged), direction));
}

/* A write-up ends a caption with one solution, so a table of two keeps its title. */
static Grid *begin_grid(Report *report, const Judged *down, const Judged *across) {
    Arena *arena = report->arena;
    Grid *grid =
        report_grid(report, "table",
                    arena_format(arena, "Rows by %s and %s", mention_side(down, "down", arena),
                                 mention_side(across, "across", arena)));
    if (down->result == NULL || across->result == NULL) {
        grid_caption(grid,
                     arena_format(arena, "Rows by %s and %s", judged_heading(arena, down),
                                  judged_heading(arena, across)),
                     NULL);
    }
    grid_column(grid, judged_heading(arena, down), GRID_TEXT, 0);
    return grid;
}

void crossed_record(Call *call, const Crossed *crossed, Report *values) {
    const Matrix *counts = &crossed->counts;
    const char **row_names = crossed_names(call->state, &crossed->sides[0], call->arena);
    const char **column_names = crossed_names(call->state, &crossed->sides[1], call->arena);
    report_count(values, "rows", (size_t)round(crossed->table.total));
    if (counts->values == NULL || row_names == NULL || column_names == NULL) {
        report_text(values, "table", NULL);
        return;
    }
    report_matrix(values, "table", counts);
    report_texts(values, "row_names", row_names, counts->rows);
    report_texts(values, "column_names", column_names, counts->columns);
}

void crossed_tabulate(Call *call, const Crossed *crossed) {
    const Matrix *counts = &crossed->counts;
    const CrossedSide *sides = crossed->sides;
    const char **row_names = crossed_names(call->state, &sides[0], call->arena);
    const char **column_names = crossed_names(call->state, &sides[1], call->arena);
    if (row_names == NULL || column_names == NULL) {
        return;
    }
    if (counts->values == NULL) {
        report_aside(call->report, "The table, %zu by %zu, is too large to show.", sides[0].count,
                     sides[1].count);
        return;
    }

    Grid *grid = begin_grid(call->report, &sides[0].judged, &sides[1].judged);
    for (size_t column = 0; column < counts->columns; column++) {
        grid_column(grid,
                    judged_mention_group(call->arena, &sides[1].judged, sides[1].labels[column],
                                         column_names[column]),
                    GRID_COUNT, 0);
    }
    for (size_t row = 0; row < counts->rows; row++) {
        grid_text(grid, judged_mention_group(call->arena, &sides[0].judged, sides[0].labels[row],
                                             row_names[row]));
        grid_numbers(grid, matrix_row(counts, row), counts->columns);
    }
    grid_show_at_most(grid, ROWS_SHOWN);
    if (counts->columns > COLUMNS_SHOWN) {
        grid_hide(grid);
        report_aside(call->report, "The table is too wide to show; plot draws it.");
    }
}

/* The columns' order that brings the largest counts to the diagonal. Rows and columns are paired
 * from the largest count down, and a column that is left over follows the row that it shares most
 * with. */
static Status order_columns(const Matrix *counts, uint32_t *order, Error *error) {
    SCRATCH(scratch);
    const size_t total = counts->rows * counts->columns;
    uint32_t *cells = ARENA_ARRAY(scratch, uint32_t, total);
    double *places = ARENA_ARRAY(scratch, double, counts->columns);
    bool *row_paired = ARENA_ARRAY(scratch, bool, counts->rows);
    bool *column_paired = ARENA_ARRAY(scratch, bool, counts->columns);
    TRY(arena_check(scratch, error));
    TRY(sort_order_falling(counts->values, total, cells, error));

    for (size_t rank = 0; rank < total && counts->values[cells[rank]] > 0; rank++) {
        const size_t row = cells[rank] / counts->columns;
        const size_t column = cells[rank] % counts->columns;
        const bool pairs = !row_paired[row] && !column_paired[column];
        if (pairs || places[column] == 0) {
            places[column] = (double)row + (double)(rank + 1) / (double)(total + 1);
        }
        row_paired[row] |= pairs;
        column_paired[column] |= pairs;
    }
    return sort_order(places, counts->columns, order, error);
}

/* The side with fewer groups keeps its order. */
static Status sort_to_diagonal(const Matrix *cells, const char **row_names,
                               const char **column_names, Error *error) {
    SCRATCH(scratch);
    const bool by_rows = cells->rows > cells->columns;
    const Matrix wide = by_rows ? matrix_transpose(scratch, cells) : matrix_copy(scratch, cells);
    const char **names = by_rows ? row_names : column_names;
    const char **unsorted = ARENA_COPY(scratch, const char *, names, wide.columns);
    uint32_t *order = ARENA_ARRAY(scratch, uint32_t, wide.columns);
    TRY(arena_check(scratch, error));
    TRY(order_columns(&wide, order, error));

    for (size_t place = 0; place < wide.columns; place++) {
        names[place] = unsorted[order[place]];
        for (size_t other = 0; other < wide.rows; other++) {
            matrix_row(cells, by_rows ? place : other)[by_rows ? other : place] =
                matrix_row(&wide, other)[order[place]];
        }
    }
    return STATUS_OK;
}

Status crossed_draw(const PlotRequest *request, const Crossed *crossed, const Matrix *shares,
                    Figure *figure) {
    const bool as_shares = shares != NULL;
    const CrossedSide *sides = crossed->sides;
    if (crossed->counts.values == NULL) {
        figure_add_note(figure, "There are too many groups to draw");
        return STATUS_OK;
    }
    const Matrix cells = matrix_copy(figure->arena, shares ?: &crossed->counts);
    const char **row_names = crossed_names(request->state, &sides[0], figure->arena);
    const char **column_names = crossed_names(request->state, &sides[1], figure->arena);
    TRY(arena_check(figure->arena, &request->task->error));

    if (!as_shares) {
        TRY(sort_to_diagonal(&cells, row_names, column_names, &request->task->error));
    }
    for (size_t cell = 0; as_shares && cell < cells.rows * cells.columns; cell++) {
        cells.values[cell] *= 100;
    }
    figure->y.label = judged_present_name(request->state, &sides[0].judged, figure->arena);
    figure->x.label = judged_present_name(request->state, &sides[1].judged, figure->arena);
    const PlotHeat heat = {.rows = cells.rows,
                           .columns = cells.columns,
                           .values = cells.values,
                           .high = as_shares ? 100 : 0,
                           .amounts = true,
                           .title = as_shares ? "% of group" : "rows",
                           .zeros_blank = true};
    chart_heat_map(figure, &heat, row_names, column_names);
    return STATUS_OK;
}
