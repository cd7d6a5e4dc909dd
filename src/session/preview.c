#include "session/preview.h"

#include "base/macros.h"
#include "plot/figure.h"
#include "session/results.h"

/* More points than this would slow the method down and show nothing more. */
static const size_t most_points = 20000;

static PlotGroups find_groups(const State *state, const Space *space, size_t count, size_t stride,
                              Arena *arena) {
    const Result *result = results_latest(state, result_is_clustering);
    int32_t *labels = ARENA_ARRAY(arena, int32_t, count);
    if (labels == NULL || result == NULL || result->space.rows != space->rows) {
        return (PlotGroups){0};
    }
    for (size_t index = 0; index < count; index++) {
        labels[index] = result_clustering(result)->labels[index * stride];
    }
    return (PlotGroups){labels, result_clustering(result)->clusters, NULL,
                        arena_text(arena, result->name)};
}

static Figure *draw(const Preview *preview, const State *state, const Space *space, Arena *arena) {
    const size_t stride = size_max(1, size_blocks(preview->rows, most_points));
    const size_t count = preview->rows / stride;
    Figure *figure = ARENA_NEW(arena, Figure);
    double *places = ARENA_ARRAY(arena, double, 2 * count);
    if (figure == NULL || places == NULL) {
        return NULL;
    }

    for (size_t index = 0; index < count; index++) {
        const float *point = preview->coordinates + index * stride * preview->dimensions;
        places[2 * index] = (double)point[0];
        places[2 * index + 1] = preview->dimensions > 1 ? (double)point[1] : 0;
    }
    PlotPoints points = {.count = count, .x = {places, 2}, .y = {places + 1, 2}};
    if (preview->rows == space->sample.matrix.rows) {
        points.groups = find_groups(state, space, count, stride, arena);
    }
    *figure = (Figure){.arena = arena, .title = arena_optional_text(arena, preview->caption)};
    figure_add_points(figure, &points);
    return arena->refused_size == 0 ? figure : NULL;
}

static void replace(PreviewSlot *slot, Figure *figure) {
    const Figure *unseen = atomic_exchange(&slot->figure, figure);
    arena_release(unseen != NULL ? unseen->arena : NULL);
}

void preview_offer(PreviewSlot *slot, const Preview *preview, const State *state,
                   const Space *space) {
    Arena *arena = arena_create();
    Figure *figure = arena != NULL ? draw(preview, state, space, arena) : NULL;
    if (figure == NULL) {
        arena_release(arena);
    }
    replace(slot, figure);
}

const Figure *preview_take(PreviewSlot *slot, Arena *arena) {
    const Figure *figure = atomic_exchange(&slot->figure, NULL);
    if (figure == NULL) {
        return NULL;
    }
    Arena *own = figure->arena;
    arena_hold(arena, own);
    arena_release(own);
    return arena->refused_size == 0 ? figure : NULL;
}

void preview_discard(PreviewSlot *slot) {
    replace(slot, NULL);
}
