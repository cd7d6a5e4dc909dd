#include "clustermap.h"

#include "base/macros.h"
#include "base/text.h"
#include "commands/profiles.h"
#include "session/space.h"
#include "table/features/variable.h"

enum {
    MOST_ROWS = 400,
    MOST_NAMED_ROWS = 60,
    MOST_COLUMNS = 50,
};

/* So that one wild value does not wash out the rest. */
static const double farthest_z = 3;

/* Evenly spaced rows, in the order of their values, with a missing cell at the mean. */
static Status take_rows(const State *state, const Features *features, Arena *arena, Matrix *z,
                        const char ***names, Error *error) {
    const Matrix *all = &features->sample.matrix;
    *z = matrix_create(arena, size_min(all->rows, MOST_ROWS), all->columns);
    *names = z->rows <= MOST_NAMED_ROWS ? ARENA_ARRAY(arena, const char *, z->rows) : NULL;
    TRY(arena_check(arena, error));

    for (size_t index = 0; index < z->rows; index++) {
        const size_t row = (2 * index + 1) * all->rows / (2 * z->rows);
        for (size_t column = 0; column < z->columns; column++) {
            const double value = matrix_row(all, row)[column];
            matrix_row(z, index)[column] =
                isnan(value) ? 0 : fmax(-farthest_z, fmin(value, farthest_z));
        }
        if (*names != NULL) {
            (*names)[index] = state_row_name(state, features->rows[row], arena);
        }
    }
    return STATUS_OK;
}

Status clustermap_draw(const PlotRequest *request, const ColumnList *columns, Figure *figure) {
    SCRATCH(scratch);
    Task *task = request->task;
    const RowSet rows = request->state->kept->rows;
    const Preparation preparation = {.missing = MISSING_KEEP,
                                     .transform = request->state->choice.preparation.transform,
                                     .scale = SCALE_Z};
    ColumnList shown = *columns;
    if (shown.count > MOST_COLUMNS) {
        TRY(variable_columns(columns, rows, &preparation, MOST_COLUMNS, scratch, &shown, task));
        figure_add_note(figure,
                        arena_format(figure->arena, "the %d most variable of %s", MOST_COLUMNS,
                                     text_count(scratch, columns->count, "column")));
    }

    Features features;
    Matrix z;
    const char **names;
    TRY(features_build(&shown, rows, preparation, scratch, &features, task));
    TRY(take_rows(request->state, &features, scratch, &z, &names, &task->error));
    if (z.rows < features.sample.matrix.rows) {
        figure_add_note(figure, arena_format(figure->arena, "%zu of %s", z.rows,
                                             text_count(scratch, rows.count, "row")));
    }
    figure->title = arena_format(figure->arena, "Rows and columns by likeness, %s",
                                 space_preparation_words(preparation.transform, SCALE_Z, scratch));
    figure->x.label = "rows";
    TRY(profile_chart_clustered(&z, names, features.names, figure, task));
    return arena_check(scratch, &task->error);
}
