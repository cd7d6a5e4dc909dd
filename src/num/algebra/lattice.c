#include "lattice.h"

#include "base/macros.h"
#include "base/parallel.h"
#include "lattice_kernel.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum {
    MOST_GROUPS = 32,
    LEAST_GROUP_ROWS = 1024,
};

/* Reading a value, centring it, dividing it and finding its place round it a few times. */
static const double roundings = 8;

typedef struct Search {
    const LatticeKernels *kernels;
    const Matrix *matrix;
    size_t group_rows;
    Spacing spacings[MOST_GROUPS];
    atomic_bool hopeless;
} Search;

/* Euclid's greatest common divisor of two lengths; NaN if it is too fine. */
static double common_step(double first, double second) {
    const double longer = fmax(first, second);
    while (second > LATTICE_PLAY * longer) {
        const double rest = fabs(remainder(first, second));
        first = second;
        second = rest;
    }
    if (longer == 0 || !isfinite(first + second)) {
        return first + second;
    }
    const double count = round(longer / first);
    return count <= LATTICE_MOST_STEPS ? longer / count : (double)NAN;
}

/* Makes the steps fine enough for one more row, if they can be. */
static bool refine(const Spacing *spacing, const double *values, size_t columns) {
    for (size_t column = 0; column < columns; column++) {
        const double offset = fabs(values[column] - spacing->origins[column]);
        const double step = spacing->steps[column];
        const double count = rint(offset * spacing->per_steps[column]);
        if (fabs(offset - count * step) <= LATTICE_PLAY * step) {
            continue;
        }
        spacing->steps[column] = isfinite(offset) ? common_step(offset, step) : (double)NAN;
        spacing->per_steps[column] = 1 / spacing->steps[column];
        if (!isnormal(spacing->per_steps[column])) {
            return false;
        }
    }
    return true;
}

static Status search_group(void *context, size_t begin, size_t end, Task *task) {
    Search *search = context;
    const Spacing *spacing = &search->spacings[begin / search->group_rows];
    const size_t columns = search->matrix->columns;

    for (size_t row = begin; row < end && !search->hopeless; row++) {
        const double *values = matrix_row(search->matrix, row);
        if (!search->kernels->admit(spacing, values, columns) &&
            !refine(spacing, values, columns)) {
            search->hopeless = true;
        }
        TRY(task_check(task));
    }
    return STATUS_OK;
}

/* Joins what the groups saw of one column. The whole range gives the step its last digits. */
static bool settle(const Search *search, size_t column, double near, const Lattice *lattice) {
    double low = search->matrix->values[column];
    double high = low;
    double step = 0;
    for (size_t group = 0; group * search->group_rows < search->matrix->rows; group++) {
        const Spacing *spacing = &search->spacings[group];
        low = fmin(low, spacing->lows[column]);
        high = fmax(high, spacing->highs[column]);
        step = common_step(step, spacing->steps[column]);
    }
    lattice->centres[column] = low;
    if (low == high) {
        return true;
    }

    const double count = round((high - low) / step);
    step = (high - low) / count;
    lattice->centres[column] += round((near - low) / step) * step;
    lattice->steps[column] = step;
    lattice->per_steps[column] = 1 / step;
    lattice->slacks[column] = roundings * DBL_EPSILON * fmax(-low, high);
    return count <= LATTICE_MOST_STEPS && lattice->slacks[column] < LATTICE_PLAY * step;
}

Status lattice_find(const Matrix *matrix, const double *near, Arena *arena, Lattice *lattice,
                    Task *task) {
    const size_t padded =
        size_blocks(matrix->columns, LATTICE_PANEL_MULTIPLE) * LATTICE_PANEL_MULTIPLE;
    SCRATCH(scratch);
    double *origins = ARENA_ARRAY(scratch, double, padded);
    *lattice = (Lattice){
        .centres = ARENA_ARRAY(arena, double, padded),
        .steps = ARENA_ARRAY(arena, double, padded),
        .per_steps = ARENA_ARRAY(arena, double, padded),
        .slacks = ARENA_ARRAY(arena, double, padded),
    };
    TRY(arena_check(scratch, &task->error));
    TRY(arena_check(arena, &task->error));
    memcpy(origins, matrix->values, matrix->columns * sizeof *origins);

    Search search = {
        .kernels = KERNEL_CHOOSE(lattice_kernels),
        .matrix = matrix,
        .group_rows = size_max(size_blocks(matrix->rows, MOST_GROUPS), LEAST_GROUP_ROWS),
    };
    for (size_t group = 0; group * search.group_rows < matrix->rows; group++) {
        search.spacings[group] = (Spacing){
            .origins = origins,
            .steps = ARENA_ARRAY(scratch, double, padded),
            .per_steps = ARENA_ARRAY(scratch, double, padded),
            .lows = ARENA_COPY(scratch, double, origins, padded),
            .highs = ARENA_COPY(scratch, double, origins, padded),
        };
    }
    TRY(arena_check(scratch, &task->error));
    TRY(parallel_blocks(task, matrix->rows, search.group_rows, search_group, &search));

    lattice->exists = !search.hopeless;
    for (size_t column = 0; lattice->exists && column < matrix->columns; column++) {
        lattice->exists = settle(&search, column, near[column], lattice);
    }
    return STATUS_OK;
}
