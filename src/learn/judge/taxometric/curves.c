#include "curves.h"

#include "base/macros.h"
#include "base/random.h"
#include "base/sort.h"
#include "taxometric_kernel.h"

#include <math.h>

enum {
    END_ROWS = 25,    /* the outermost cuts leave this many rows beyond them */
    MOST_INPUTS = 12, /* of many indicators, so many at even steps serve as the input */

    /* A window is ten blocks, and so overlaps the next by 90%. */
    WINDOW_BLOCKS = 10,
    BLOCKS = TAXOMETRIC_POINTS + WINDOW_BLOCKS - 1,
};

/* Moments are a line of the columns' sums, then a line of sums of products for each column. */
typedef struct Workspace {
    const TaxometricKernels *kernels;
    Indicators indicators;
    double *totals;  /* of each row */
    uint32_t *order; /* the rows in the order of the input, then as many spare */
    uint64_t *keys;

    size_t moment_count;
    float *blocks; /* the moments of the latest WINDOW_BLOCKS blocks */
    float *window; /* their sum */
} Workspace;

static size_t cut_at(size_t point, size_t rows) {
    const size_t steps = TAXOMETRIC_POINTS - 1;
    return END_ROWS + (point * (rows - (size_t)2 * END_ROWS) + steps / 2) / steps;
}

static size_t block_start(size_t block, size_t rows) {
    return block * rows / BLOCKS;
}

double taxometric_place(TaxometricMethod method, size_t point, size_t rows) {
    if (method == TAXOMETRIC_MAMBAC) {
        return (double)cut_at(point, rows) / (double)rows;
    }
    if (method == TAXOMETRIC_MAXEIG) {
        return ((double)point + WINDOW_BLOCKS / 2.0) / BLOCKS;
    }
    return taxometric_lmode_place(point);
}

/* The mean over the outputs of their differences is the difference of their mean. */
static void add_mambac(const Workspace *space, size_t input, double weight, double *curve) {
    const Indicators *indicators = &space->indicators;
    const size_t rows = indicators->rows;
    double below[TAXOMETRIC_POINTS + 1];
    double sum = 0;

    for (size_t point = 0, rank = 0; point <= TAXOMETRIC_POINTS; point++) {
        for (const size_t cut = point < TAXOMETRIC_POINTS ? cut_at(point, rows) : rows; rank < cut;
             rank++) {
            const size_t row = space->order[rank];
            sum +=
                space->totals[row] - (double)indicators->values[row * indicators->stride + input];
        }
        below[point] = sum;
    }
    for (size_t point = 0; point < TAXOMETRIC_POINTS; point++) {
        const double cut = (double)cut_at(point, rows);
        const double difference = (sum - below[point]) / ((double)rows - cut) - below[point] / cut;
        curve[point] += weight * difference / (double)(indicators->columns - 1);
    }
}

/* With the variances left out, the largest eigenvalue of two outputs' covariance matrix is the size
 * of their covariance. This is its mean over the pairs of outputs, in a window of `count` rows. */
static double mean_eigenvalue(const Workspace *space, size_t input, size_t count) {
    const size_t columns = space->indicators.columns;
    const float *sums = space->window;
    double total = 0;

    for (size_t first = 0; first < columns; first++) {
        const float *products = space->window + (first + 1) * space->indicators.stride;
        const float mean = sums[first] / (float)count;
        float line = input > first ? -fabsf(products[input] - mean * sums[input]) : 0;
        for (size_t second = first + 1; second < columns; second++) {
            line += fabsf(products[second] - mean * sums[second]);
        }
        total += first != input ? (double)line : 0;
    }
    return 2 * total / (double)((count - 1) * (columns - 1) * (columns - 2));
}

static void add_to_window(const Workspace *space, float sign, const float *moments) {
    float *window = space->window;
    const size_t count = space->moment_count;
#pragma omp simd
    for (size_t index = 0; index < count; index++) {
        window[index] += sign * moments[index];
    }
}

static void add_maxeig(const Workspace *space, size_t input, double weight, double *curve) {
    const size_t rows = space->indicators.rows;
    memset(space->window, 0, space->moment_count * sizeof *space->window);

    for (size_t block = 0; block < BLOCKS; block++) {
        const size_t begin = block_start(block, rows);
        const size_t end = block_start(block + 1, rows);
        float *moments = space->blocks + block % WINDOW_BLOCKS * space->moment_count;
        if (block >= WINDOW_BLOCKS) {
            add_to_window(space, -1, moments);
        }
        space->kernels->moments(&space->indicators, space->order + begin, end - begin, moments,
                                moments + space->indicators.stride);
        add_to_window(space, 1, moments);

        if (block + 1 >= WINDOW_BLOCKS) {
            const size_t window = block + 1 - WINDOW_BLOCKS;
            curve[window] +=
                weight * mean_eigenvalue(space, input, end - block_start(window, rows));
        }
    }
}

static void sort_by_input(const Workspace *space, size_t input, Random *random) {
    const Indicators *indicators = &space->indicators;
    const size_t rows = indicators->rows;

    random_permutation(random, space->order, rows);
    for (size_t index = 0; index < rows; index++) {
        const float value = indicators->values[space->order[index] * indicators->stride + input];
        space->keys[index] = sort_key((double)value);
    }
    sort_pairs(space->keys, space->order, rows, space->keys + rows, space->order + rows);
}

static Status prepare_workspace(const Matrix *matrix, Arena *arena, Workspace *space,
                                Error *error) {
    const size_t stride = size_blocks(matrix->columns, KERNEL_MOST_LANES) * KERNEL_MOST_LANES;
    const size_t moment_count = (stride + 1) * stride;
    *space = (Workspace){
        .kernels = KERNEL_CHOOSE(taxometric_kernels),
        .indicators = {matrix->rows, matrix->columns, stride,
                       ARENA_ARRAY(arena, float, matrix->rows *stride)},
        .totals = ARENA_ARRAY(arena, double, matrix->rows),
        .order = ARENA_ARRAY(arena, uint32_t, 2 * matrix->rows),
        .keys = ARENA_ARRAY(arena, uint64_t, 2 * matrix->rows),
        .moment_count = moment_count,
        .blocks = ARENA_ARRAY(arena, float, WINDOW_BLOCKS *moment_count),
        .window = ARENA_ARRAY(arena, float, moment_count),
    };
    TRY(arena_check(arena, error));

    for (size_t row = 0; row < matrix->rows; row++) {
        const double *values = matrix_row(matrix, row);
        float *packed = space->indicators.values + row * stride;
        double total = 0;
        for (size_t column = 0; column < matrix->columns; column++) {
            packed[column] = (float)values[column];
            total += values[column];
        }
        space->totals[row] = total;
    }
    return STATUS_OK;
}

Status taxometric_curves(const Matrix *indicators, uint64_t seed, TaxometricCurves *curves,
                         Task *task) {
    const size_t columns = indicators->columns;
    SCRATCH(scratch);
    Workspace space;
    TRY(prepare_workspace(indicators, scratch, &space, &task->error));

    *curves = (TaxometricCurves){0};
    Random random = random_stream(seed, 0);
    const size_t inputs = size_min(columns, MOST_INPUTS);
    for (size_t index = 0; index < inputs; index++) {
        const size_t input = index * columns / inputs;
        TRY(task_check(task));
        sort_by_input(&space, input, &random);
        add_mambac(&space, input, 1 / (double)inputs, curves->points[TAXOMETRIC_MAMBAC]);
        if (columns > 2) {
            add_maxeig(&space, input, 1 / (double)inputs, curves->points[TAXOMETRIC_MAXEIG]);
        }
    }
    return columns > 2 ? taxometric_lmode(indicators, curves->points[TAXOMETRIC_LMODE], task)
                       : STATUS_OK;
}
