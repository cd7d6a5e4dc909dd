/* Thin bands that run side by side, as two rings do, have too few rows in any one window to show a
 * gap. But the empty moat between them is long, so it can be counted at many crossings at once. */
#include "moat.h"

#include "base/sort.h"
#include "num/metric.h"

#include <math.h>

enum {
    NARROWS = 4,
    MOST_CROSSINGS = 64,
};

/* These are ratios of squared lengths. */
static const double narrows_ratio = 1.5 * 1.5;
static const double narrows_apart = 1.5 * 1.5;
static const double longest_ratio = 2 * 2;
static const double window_share = 1.0 / (4 * 4);

/* From a row of one cluster to the nearest row of the other. */
typedef struct Crossing {
    const double *ends[2];
    double length; /* squared */
} Crossing;

typedef struct Moat {
    size_t columns;
    size_t count;
    Crossing *crossings; /* the shortest first */
} Moat;

static double squared_distance(const double *first, const double *second, size_t columns) {
    return metric_squared_distance(first, second, columns);
}

static Crossing cross_from(const Matrix *space, const int32_t *labels, size_t row, size_t other) {
    Crossing shortest = {{matrix_row(space, row)}, (double)INFINITY};

    for (size_t end = 0; end < space->rows; end++) {
        if ((size_t)labels[end] != other) {
            continue;
        }
        const double length =
            squared_distance(shortest.ends[0], matrix_row(space, end), space->columns);
        if (length < shortest.length) {
            shortest.ends[1] = matrix_row(space, end);
            shortest.length = length;
        }
    }
    return shortest;
}

static Status survey(const Matrix *space, const int32_t *labels, const GapPair *pair, Arena *arena,
                     Moat *moat, Task *task) {
    SCRATCH(scratch);
    Crossing *crossings = ARENA_ARRAY(scratch, Crossing, space->rows);
    double *lengths = ARENA_ARRAY(scratch, double, space->rows);
    uint32_t *order = ARENA_ARRAY(scratch, uint32_t, space->rows);
    TRY(arena_check(scratch, &task->error));
    *moat = (Moat){space->columns, 0, ARENA_ARRAY(arena, Crossing, space->rows)};
    TRY(arena_check(arena, &task->error));

    for (size_t row = 0; row < space->rows; row++) {
        if ((size_t)labels[row] == pair->first) {
            TRY(task_check(task));
            crossings[moat->count] = cross_from(space, labels, row, pair->second);
            lengths[moat->count] = crossings[moat->count].length;
            moat->count += isfinite(lengths[moat->count]) != 0;
        }
    }
    TRY(sort_order(lengths, moat->count, order, &task->error));
    for (size_t rank = 0; rank < moat->count; rank++) {
        moat->crossings[rank] = crossings[order[rank]];
    }
    return STATUS_OK;
}

static void keep_short(Moat *moat, double ratio) {
    while (moat->count > 0 &&
           moat->crossings[moat->count - 1].length > ratio * moat->crossings[0].length) {
        moat->count--;
    }
}

static size_t banks_apart(const Moat *moat, const Crossing *first, const Crossing *second,
                          double spacing) {
    size_t banks = 0;
    for (size_t bank = 0; bank < 2; bank++) {
        banks += squared_distance(first->ends[bank], second->ends[bank], moat->columns) > spacing;
    }
    return banks;
}

/* Keeps the shortest crossings that end over a squared `spacing` apart, on one bank or both. */
static void keep_apart(Moat *moat, double spacing, size_t banks) {
    size_t kept = 0;

    for (size_t index = 0; index < moat->count && kept < MOST_CROSSINGS; index++) {
        size_t clear = 0;
        while (clear < kept && banks_apart(moat, &moat->crossings[index], &moat->crossings[clear],
                                           spacing) >= banks) {
            clear++;
        }
        if (clear == kept) {
            moat->crossings[kept++] = moat->crossings[index];
        }
    }
    moat->count = kept;
}

Status gap_has_moat(const Matrix *space, const int32_t *labels, const GapPair *pair, bool *has_moat,
                    Task *task) {
    SCRATCH(scratch);
    Moat moat;
    TRY(survey(space, labels, pair, scratch, &moat, task));

    keep_short(&moat, narrows_ratio);
    keep_apart(&moat, moat.count > 0 ? narrows_apart * moat.crossings[0].length : 0, 1);
    *has_moat = moat.count >= NARROWS;
    return STATUS_OK;
}

/* Counts the rows in a ball at each step of a crossing. Copies of its own ends say nothing about
 * their neighbourhood, and are left out. */
static void count_across(const Matrix *rows, const Crossing *crossing, double radius,
                         double *windows) {
    for (size_t row = 0; row < rows->rows; row++) {
        const double *values = matrix_row(rows, row);
        const double first = squared_distance(values, crossing->ends[0], rows->columns);
        if (first == 0 || first > 2 * (crossing->length + radius)) {
            continue;
        }
        const double second = squared_distance(values, crossing->ends[1], rows->columns);
        for (size_t step = 0; second > 0 && step <= GAP_STEPS; step++) {
            const double share = (double)step / GAP_STEPS;
            const double sag = share * (1 - share) * crossing->length;
            windows[step] += (1 - share) * first + share * second - sag <= radius;
        }
    }
}

static Status count_pair(const GapHalves *halves, const GapPair *pair, GapCount *count,
                         Task *task) {
    SCRATCH(scratch);
    Moat moat;
    TRY(survey(&halves->training, halves->labels, pair, scratch, &moat, task));
    keep_short(&moat, longest_ratio);
    if (moat.count == 0) {
        return STATUS_OK;
    }
    const double radius = window_share * moat.crossings[moat.count / 2].length;
    keep_apart(&moat, 4 * radius, 2);

    double *windows = count->profile + GAP_MARGIN;
    for (size_t index = 0; index < moat.count; index++) {
        TRY(task_check(task));
        count_across(&halves->held_out, &moat.crossings[index], radius, windows);
    }
    for (size_t side = 0; side < 2; side++) {
        count->ends[side] = windows[side * GAP_STEPS];
        count->windows[side] = 1;
    }
    count->middle = windows[GAP_STEPS / 2];
    count->place = 0.5;
    return STATUS_OK;
}

Status gap_count_moats(const GapHalves *halves, GapCount *counts, Task *task) {
    for (size_t pair = 0; pair < halves->pair_count; pair++) {
        TRY(count_pair(halves, &halves->pairs[pair], &counts[pair], task));
    }
    return STATUS_OK;
}
