/* The heat maps that make sense of wide profiles. */
#include "base/macros.h"
#include "commands/profiles.h"
#include "learn/cluster/hclust.h"
#include "plot/charts.h"

enum {
    MARKERS_DRAWN = 40, /* in all, if each cluster can have one */
    MOST_MARKERS_EACH = 10,
};

static Matrix take_both(const Matrix *z, const uint32_t *rows, const uint32_t *columns,
                        size_t count, Arena *arena) {
    const Matrix turned = matrix_create(arena, count, z->rows);
    for (size_t line = 0; turned.values != NULL && line < count; line++) {
        for (size_t row = 0; row < z->rows; row++) {
            matrix_row(&turned, line)[row] =
                matrix_row(z, rows != NULL ? rows[row] : row)[columns[line]];
        }
    }
    return turned;
}

static const char **take_names(const char *const *names, const uint32_t *order, size_t count,
                               Arena *arena) {
    const char **taken = names != NULL ? ARENA_ARRAY(arena, const char *, count) : NULL;
    for (size_t index = 0; taken != NULL && index < count; index++) {
        taken[index] = names[order[index]];
    }
    return taken;
}

static void add_heat(const Matrix *values, const char *const *down, const char *const *across,
                     Figure *figure) {
    const PlotHeat heat = {.rows = values->rows,
                           .columns = values->columns,
                           .values = values->values,
                           .diverging = true,
                           .title = "z",
                           .columns_ranked = true};
    chart_heat_map(figure, &heat, down, across);
}

Status profile_chart_clustered(const Matrix *z, const char *const *row_names,
                               const char *const *column_names, Figure *figure, Task *task) {
    SCRATCH(scratch);
    const Matrix filled = matrix_copy(scratch, z);
    for (size_t cell = 0; filled.values != NULL && cell < z->rows * z->columns; cell++) {
        filled.values[cell] = isnan(filled.values[cell]) ? 0 : filled.values[cell];
    }
    uint32_t *rows = ARENA_ARRAY(scratch, uint32_t, z->rows);
    uint32_t *columns = ARENA_ARRAY(scratch, uint32_t, z->columns);
    TRY(arena_check(scratch, &task->error));
    const Matrix turned = matrix_transpose(scratch, &filled);
    TRY(arena_check(scratch, &task->error));
    TRY(hclust_order(&filled, rows, task));
    TRY(hclust_order(&turned, columns, task));

    const Matrix values = take_both(z, rows, columns, z->columns, scratch);
    const char **down = take_names(column_names, columns, z->columns, scratch);
    const char **across = take_names(row_names, rows, z->rows, scratch);
    TRY(arena_check(scratch, &task->error));
    add_heat(&values, down, across, figure);
    return arena_check(figure->arena, &task->error);
}

/* Where lines are short, every cluster keeps its first marker before any has a second. */
static const uint32_t *rank_in_turns(const Markers *markers, size_t clusters, size_t each,
                                     Arena *arena) {
    uint32_t *ranking = ARENA_ARRAY(arena, uint32_t, markers->starts[clusters]);
    size_t count = 0;
    for (size_t rank = 0; ranking != NULL && rank < each; rank++) {
        for (size_t cluster = 0; cluster < clusters; cluster++) {
            if (markers->starts[cluster] + rank < markers->starts[cluster + 1]) {
                ranking[count++] = (uint32_t)(markers->starts[cluster] + rank);
            }
        }
    }
    return ranking;
}

Status profile_chart_markers(const Profile *profile, const char *const *names, Figure *figure,
                             Task *task) {
    SCRATCH(scratch);
    const size_t clusters = profile->z.rows;
    const size_t each = size_min(size_max(MARKERS_DRAWN / clusters, 1), MOST_MARKERS_EACH);
    Markers markers;
    TRY(profile_markers(profile, each, scratch, &markers, &task->error));
    const size_t count = markers.starts[clusters];
    if (count == 0) {
        figure->title = "No column is higher in one cluster than overall";
        figure->y.hidden = figure->x.hidden = true;
        return STATUS_OK;
    }

    const Matrix values = take_both(&profile->z, NULL, markers.columns, count, scratch);
    const char **down = take_names(profile->names, markers.columns, count, scratch);
    TRY(arena_check(scratch, &task->error));
    figure->title = "Each cluster's markers, in SDs from the overall mean";
    figure->x.label = "cluster";
    add_heat(&values, down, names, figure);
    figure->y.ranking = rank_in_turns(&markers, clusters, each, figure->arena);
    return arena_check(figure->arena, &task->error);
}
