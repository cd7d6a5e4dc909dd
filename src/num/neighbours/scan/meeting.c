#include "meeting.h"

#include "base/macros.h"
#include "base/sort.h"

enum {
    REACH_LEVELS = 32,
    PAIRS_PER_GATHERED = 48, /* gathering a point takes as long as measuring so many pairs */
};

Meeting meeting_create(Arena *arena, const Candidates *lists) {
    const size_t columns = lists->cells->points.columns;
    const size_t widest = lists->cells->widest;
    Meeting meeting = {
        .kernels = KERNEL_CHOOSE(scan_kernels),
        .lists = lists,
        .room = {candidates_create_ranking(arena, lists),
                 arena_allocate(arena, columns, POINTS_BLOCK * sizeof(float))},
        .direction = ARENA_ARRAY(arena, float, columns),
        .gathered = {.points = lists->cells->points, .limits = ARENA_ARRAY(arena, float, widest)},
        .keys = ARENA_ARRAY(arena, uint32_t, widest),
        .rests = ARENA_ARRAY(arena, Tops, widest / POINTS_PADDING),
    };
    meeting.gathered.points.values = arena_allocate(arena, widest, columns * sizeof(float));
    meeting.gathered.points.norms = ARENA_ARRAY(arena, float, widest);
    for (size_t side = 0; side < 2; side++) {
        meeting.sides[side] = (Side){
            .heights = ARENA_ARRAY(arena, float, widest),
            .reaches = ARENA_ARRAY(arena, float, widest),
            .seekers = ARENA_ARRAY(arena, uint32_t, widest),
            .involved = ARENA_ARRAY(arena, uint32_t, widest),
        };
    }
    return meeting;
}

static float length_of(const Meeting *meeting, float surrogate) {
    return meeting->lists->cells->points.metric == METRIC_MANHATTAN ? surrogate : sqrtf(surrogate);
}

/* No step along the direction is longer than the distance moved, in the points' metric. */
static void aim(const Meeting *meeting, const Cell *from, const Cell *to) {
    float *direction = meeting->direction;
    const Points *points = &meeting->lists->cells->points;
    const double shortened = 1 - 0x1p-20;
    double squared = 0;
    for (size_t column = 0; column < points->columns; column++) {
        direction[column] = to->centre[column] - from->centre[column];
        squared += (double)direction[column] * (double)direction[column];
    }

    const double scale = squared > 0 ? shortened / sqrt(squared) : 0;
    for (size_t column = 0; column < points->columns; column++) {
        direction[column] = points->metric == METRIC_MANHATTAN
                                ? copysignf(1, direction[column])
                                : (float)((double)direction[column] * scale);
    }
}

static void survey(const Meeting *meeting, Side *side, const Cell *cell, float sign,
                   float boldness) {
    const Points *points = &meeting->lists->cells->points;
    const float rounding =
        points_error(points, length_of(meeting, cell->largest_norm), 0) + 0x1p-60F;
    meeting->kernels->project(points, cell, meeting->direction, side->heights);

    float top = -INFINITY;
    float top_reach = -INFINITY;
    for (size_t place = 0; place < cell->end - cell->begin; place++) {
        const float height = sign * side->heights[place] + rounding;
        const float radius = length_of(meeting, meeting->lists->limits[cell->begin + place]);
        const float reach = height + boldness * radius;
        side->heights[place] = height;
        side->reaches[place] = reach;
        top = height > top ? height : top;
        top_reach = reach > top_reach ? reach : top_reach;
    }
    side->cell = cell;
    side->top = top;
    side->top_reach = top_reach;
}

static void choose_points(Side *side, const Side *other) {
    size_t seekers = 0;
    size_t involved = 0;
    for (size_t place = 0; place < side->cell->end - side->cell->begin; place++) {
        const bool seeks = side->reaches[place] >= -other->top;
        const bool sought = other->top_reach >= -side->heights[place];
        side->seekers[seekers] = (uint32_t)(side->cell->begin + place);
        side->involved[involved] = (uint32_t)(side->cell->begin + place);
        seekers += seeks;
        involved += seeks | sought;
    }
    side->seeker_count = seekers;
    side->involved_count = involved;
}

static void face(Meeting *meeting, const Cell *first, const Cell *second, float boldness) {
    aim(meeting, first, second);
    survey(meeting, &meeting->sides[0], first, 1, boldness);
    survey(meeting, &meeting->sides[1], second, -1, boldness);
}

/* Roughly from the highest reach down. The seekers' list is spent. */
static void sort_involved(const Meeting *meeting, Side *side) {
    const size_t begin = side->cell->begin;
    float lowest = side->top_reach;
    for (size_t index = 0; index < side->involved_count; index++) {
        const float reach = side->reaches[side->involved[index] - begin];
        lowest = reach < lowest ? reach : lowest;
    }
    const float per_length = (REACH_LEVELS - 1) / (side->top_reach - lowest + 0x1p-60F);
    for (size_t index = 0; index < side->involved_count; index++) {
        const float depth = side->top_reach - side->reaches[side->involved[index] - begin];
        meeting->keys[index] = (uint32_t)(int32_t)(depth * per_length);
    }

    uint32_t starts[REACH_LEVELS + 2] = {0};
    uint32_t *sorted = side->seekers;
    sort_into_buckets(meeting->keys, side->involved, side->involved_count, REACH_LEVELS, starts,
                      sorted);
    side->seekers = side->involved;
    side->involved = sorted;
}

static void raise_tops(Tops *tops, const Side *side, size_t first, size_t end) {
    for (size_t index = first; index < end; index++) {
        const size_t place = side->involved[index] - side->cell->begin;
        tops->height = side->heights[place] > tops->height ? side->heights[place] : tops->height;
        tops->reach = side->reaches[place] > tops->reach ? side->reaches[place] : tops->reach;
    }
}

static bool may_meet(Tops first, Tops second) {
    return first.reach >= -second.height || second.reach >= -first.height;
}

/* Each block of `asking` meets the other side as far back as it must. */
static Status offer_across(Meeting *meeting, const Side *asking, const Side *other, Task *task) {
    Targets *targets = &meeting->gathered;
    targets->numbers = other->involved;
    targets->points.rows = other->involved_count;
    meeting->kernels->gather(meeting->lists, targets);

    Tops *rests = meeting->rests;
    Tops rest = {-INFINITY, -INFINITY};
    const size_t blocks = size_blocks(other->involved_count, POINTS_PADDING);
    for (size_t block = blocks; block-- > 0;) {
        raise_tops(&rest, other, block * POINTS_PADDING,
                   size_min((block + 1) * POINTS_PADDING, other->involved_count));
        rests[block] = rest;
    }

    for (size_t first = 0; first < asking->involved_count; first += POINTS_BLOCK) {
        TRY(task_check(task));
        const size_t count = size_min(POINTS_BLOCK, asking->involved_count - first);
        Tops own = {-INFINITY, -INFINITY};
        raise_tops(&own, asking, first, first + count);
        size_t met = 0;
        while (met < blocks && may_meet(own, rests[met])) {
            met++;
        }
        targets->points.rows = size_min(met * POINTS_PADDING, other->involved_count);
        if (met > 0) {
            meeting->kernels->offer(meeting->lists, asking->involved + first, count, targets,
                                    &meeting->room);
        }
    }
    return STATUS_OK;
}

Status meeting_offer_cell(const Meeting *meeting, const uint32_t *queries, size_t count,
                          const Cell *cell, Task *task) {
    const Points *points = &meeting->lists->cells->points;
    const Targets targets = {.points = {.rows = cell->end - cell->begin,
                                        .columns = points->columns,
                                        .metric = points->metric,
                                        .values = points_at(points, cell->begin),
                                        .norms = points->norms + cell->begin},
                             .first = cell->begin};
    for (size_t first = 0; first < count; first += POINTS_BLOCK) {
        TRY(task_check(task));
        meeting->kernels->offer(meeting->lists, queries + first,
                                size_min(POINTS_BLOCK, count - first), &targets, &meeting->room);
    }
    return STATUS_OK;
}

Status meeting_hold(Meeting *meeting, const Cell *first, const Cell *second, float boldness,
                    Task *task) {
    if (first->begin == first->end || second->begin == second->end) {
        return STATUS_OK;
    }
    Side *sides = meeting->sides;
    face(meeting, first, second, boldness);
    choose_points(&sides[0], &sides[1]);
    choose_points(&sides[1], &sides[0]);

    /* A few seekers are sooner shown the whole of the other cell, where it lies. */
    const size_t pairs = sides[0].seeker_count * (second->end - second->begin) +
                         sides[1].seeker_count * (first->end - first->begin);
    if (pairs <= PAIRS_PER_GATHERED * (sides[0].involved_count + sides[1].involved_count)) {
        TRY(meeting_offer_cell(meeting, sides[0].seekers, sides[0].seeker_count, second, task));
        return meeting_offer_cell(meeting, sides[1].seekers, sides[1].seeker_count, first, task);
    }
    sort_involved(meeting, &sides[0]);
    sort_involved(meeting, &sides[1]);
    const size_t lesser = sides[1].involved_count < sides[0].involved_count;
    return offer_across(meeting, &sides[lesser], &sides[1 - lesser], task);
}

float meeting_boldness_needed(Meeting *meeting, size_t point, size_t other) {
    const Cells *cells = meeting->lists->cells;
    const Cell *own = cells_of_point(cells, point);
    const Cell *across = cells_of_point(cells, other);
    if (own == across) {
        return 0;
    }
    face(meeting, own, across, 1);
    const float apart = -meeting->sides[0].heights[point - own->begin] -
                        meeting->sides[1].heights[other - across->begin];
    return apart / length_of(meeting, meeting->lists->limits[point]);
}
