#include "counted_rows.h"

#include "base/sort.h"
#include "commands/scatter.h"

static const Weighting *weighting_of(const PlotRequest *request) {
    return &request->state->choice.preparation.weighting;
}

Status counted_rows_divide(const PlotRequest *request, const Column *column, Figure *figure,
                           CountedRows *counted) {
    TRY(weights_select_rows(weighting_of(request), request->state->kept->rows, figure->arena,
                            &counted->rows, &request->task->error));
    Sample weighed = {.matrix.rows = counted->rows.count};
    weights_give(weighting_of(request), counted->rows.rows, &weighed, figure->arena);
    PlotPoints points = {.count = counted->rows.count, .rows = counted->rows.rows};
    TRY(scatter_colour(request, column, figure, &points));
    if (points.shade.values != NULL) {
        return FAIL(&request->task->error,
                    "%s has too many values to divide this plot by. Name a column of categories, "
                    "or colour a scatter by it.",
                    points.shade_title);
    }
    counted->groups = points.groups;
    counted->weights = weighed.weights;
    return STATUS_OK;
}

Status counted_rows_quartiles(const PlotRequest *request, const CountedRows *counted,
                              const Column *column, Arena *arena, const Quartiles **quartiles) {
    *quartiles = NULL;
    if (counted->weights == NULL) {
        return STATUS_OK;
    }
    Error *error = &request->task->error;
    const RowSet rows = counted->rows;
    const int32_t *labels = counted->groups.labels ?: ARENA_ARRAY(arena, int32_t, rows.count);
    const size_t groups = counted->groups.count + 1;
    uint32_t *starts = ARENA_ARRAY(arena, uint32_t, groups + 2);
    uint32_t *sorted = ARENA_ARRAY(arena, uint32_t, rows.count);
    Quartiles *found = ARENA_ARRAY(arena, Quartiles, groups);
    TRY(arena_check(arena, error));
    sort_into_buckets((const uint32_t *)labels, rows.rows, rows.count, groups, starts, sorted);

    for (size_t group = 0; group < groups; group++) {
        SCRATCH(scratch);
        const RowSet own = {starts[group + 1] - starts[group], sorted + starts[group]};
        Observed observed;
        TRY(weights_observe(weighting_of(request), column, own, scratch, &observed, error));
        if (observed.count > 0) {
            found[group] =
                (Quartiles){observed_quantile(&observed, 0.25), observed_quantile(&observed, 0.5),
                            observed_quantile(&observed, 0.75)};
        }
    }
    *quartiles = found;
    return STATUS_OK;
}

void counted_rows_note(const PlotRequest *request, bool follows, Figure *figure) {
    const Column *weight = weighting_of(request)->column;
    if (weight != NULL) {
        figure_add_note(figure, arena_format(figure->arena,
                                             follows ? "weighted by %s"
                                                     : "each row once, without the weights in %s",
                                             weight->name));
    }
}
