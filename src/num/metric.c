#include "num/metric.h"

#include "base/macros.h"
#include "base/parallel.h"
#include "metric_kernel.h"
#include "num/sample.h"

#include <string.h>

enum {
    BLOCK_VALUES = 1 << 16,
};

#define CHOSEN_NAMES                                                                               \
    "euclidean", "manhattan", "cosine", "correlation", "gower", "jaccard", "precomputed"

const char *const metric_names[] = {CHOSEN_NAMES, NULL};
const char *const metric_saved_names[] = {
    CHOSEN_NAMES,    "shared_euclidean",   "shared_manhattan",
    "shared_cosine", "shared_correlation", NULL,
};

/* Squares of values between these, summed over any table, stay well inside a double's range. */
static const double largest_safe = 1e140;
static const double smallest_safe = 1e-140;

static double largest_magnitude(const double *values, size_t count) {
    double largest = 0;
    for (size_t index = 0; index < count; index++) {
        const double size = fabs(values[index]);
        largest = size > largest ? size : largest;
    }
    return largest;
}

static void normalise_row(const double *row, size_t columns, bool centres, double *unit) {
    /* Measuring from the first value makes a row of equal values exactly zero. */
    const double origin = centres ? row[0] : 0;
    double mean = 0;
    for (size_t column = 0; centres && column < columns; column++) {
        mean += (row[column] - origin) / (double)columns;
    }
    for (size_t column = 0; column < columns; column++) {
        unit[column] = row[column] - origin - mean;
    }

    const double largest = largest_magnitude(unit, columns);
    if (largest == 0) {
        unit[columns] = 1;
        return;
    }
    double squares = 0;
    for (size_t column = 0; column < columns; column++) {
        unit[column] /= largest;
        squares += unit[column] * unit[column];
    }
    const double length = sqrt(squares);
    for (size_t column = 0; column < columns; column++) {
        unit[column] /= length;
    }
}

/* The distance across the box that holds the rows. */
static double diameter(Metric metric, const Matrix *matrix, double *lows, double *highs) {
    for (size_t column = 0; column < matrix->columns; column++) {
        lows[column] = (double)INFINITY;
        highs[column] = -(double)INFINITY;
    }
    for (size_t row = 0; row < matrix->rows; row++) {
        const double *values = matrix_row(matrix, row);
        for (size_t column = 0; column < matrix->columns; column++) {
            lows[column] = values[column] < lows[column] ? values[column] : lows[column];
            highs[column] = values[column] > highs[column] ? values[column] : highs[column];
        }
    }
    for (size_t column = 0; column < matrix->columns; column++) {
        if (lows[column] > highs[column]) {
            lows[column] = highs[column] = 0;
        }
    }
    return metric_distance(metric, lows, highs, matrix->columns);
}

/* So that copies of a row stay equal when it is added to them. */
static size_t first_copy(const Matrix *distances, size_t row) {
    const double *values = matrix_row(distances, row);
    size_t other = 0;
    while (other < row && (values[other] > 0 || memcmp(values, matrix_row(distances, other),
                                                       distances->columns * sizeof *values) != 0)) {
        other++;
    }
    return other;
}

/* Changes no distance, but keeps a large offset out of the sums of squares. */
static void shift_to_first_answer(double *row, size_t columns) {
    double origin = (double)NAN;
    for (size_t column = 0; column < columns; column++) {
        origin = isnan(origin) ? row[column] : origin;
        row[column] -= origin;
    }
}

static Status prepare_general(Metric metric, const Matrix *matrix, Arena *arena, Matrix *prepared,
                              Error *error) {
    const size_t columns = matrix->columns;
    if (metric == METRIC_PRECOMPUTED && matrix->rows != columns) {
        return FAIL(error, "metric=precomputed needs a table of distances, which is square.");
    }
    SCRATCH(scratch);
    double *corners = ARENA_ARRAY(scratch, double, 2 * columns);
    *prepared = matrix_create(arena, matrix->rows, columns + 1);
    TRY(arena_check(scratch, error));
    TRY(arena_check(arena, error));

    /* As in SciPy, two rows with nothing present are alike by Jaccard's distance. */
    double farthest = metric == METRIC_JACCARD ? 0 : 1;
    if (metric == METRIC_SHARED_EUCLIDEAN || metric == METRIC_SHARED_MANHATTAN) {
        farthest = diameter(metric_unshared(metric), matrix, corners, corners + columns);
    }
    for (size_t row = 0; row < matrix->rows; row++) {
        double *cells = matrix_row(prepared, row);
        memcpy(cells, matrix_row(matrix, row), columns * sizeof *cells);
        for (size_t column = 0; metric == METRIC_JACCARD && column < columns; column++) {
            cells[column] = isnan(cells[column]) ? cells[column] : cells[column] != 0;
        }
        if (metric == METRIC_SHARED_CORRELATION) {
            shift_to_first_answer(cells, columns);
        }
        cells[columns] = metric == METRIC_PRECOMPUTED ? (double)first_copy(matrix, row) : farthest;
    }
    return STATUS_OK;
}

typedef struct Normalising {
    const Matrix *matrix;
    const Matrix *units;
    bool centres;
} Normalising;

static Status normalise_range(void *context, size_t begin, size_t end, UNUSED Task *task) {
    const Normalising *job = context;
    for (size_t row = begin; row < end; row++) {
        normalise_row(matrix_row(job->matrix, row), job->matrix->columns, job->centres,
                      matrix_row(job->units, row));
    }
    return STATUS_OK;
}

Status metric_prepare(Metric metric, const Matrix *matrix, Arena *arena, Matrix *prepared,
                      Task *task) {
    Error *error = &task->error;
    double largest;
    TRY(matrix_extent(matrix, NULL, &largest, task));
    if (largest > largest_safe || (largest > 0 && largest < smallest_safe)) {
        return FAIL(error,
                    "The values are too %s to measure distances between them. Put the columns on "
                    "a common scale with 'use ... scale=z'.",
                    largest > 1 ? "large" : "small");
    }
    if (metric == METRIC_EUCLIDEAN || metric == METRIC_MANHATTAN) {
        *prepared = *matrix;
        return STATUS_OK;
    }
    if (metric_is_general(metric)) {
        return prepare_general(metric, matrix, arena, prepared, error);
    }

    *prepared = matrix_create(arena, matrix->rows, matrix->columns + 1);
    TRY(arena_check(arena, error));
    return parallel_blocks(task, matrix->rows, size_blocks(BLOCK_VALUES, prepared->columns),
                           normalise_range,
                           &(Normalising){matrix, prepared, metric == METRIC_CORRELATION});
}

Metric metric_for_rows(Metric metric, const Matrix *matrix) {
    for (size_t cell = 0; cell < matrix->rows * matrix->columns; cell++) {
        if (isnan(matrix->values[cell])) {
            return metric_shared(metric);
        }
    }
    return metric;
}

bool *metric_mark_full_rows(const Matrix *matrix, Arena *arena) {
    bool *is_full = ARENA_ARRAY(arena, bool, matrix->rows);
    uint32_t *missing_counts = ARENA_ARRAY(arena, uint32_t, matrix->rows);
    size_t *counts =
        ARENA_ARRAY(arena, size_t, matrix->columns + 1); /* of rows, by cells missing */
    if (is_full == NULL || missing_counts == NULL || counts == NULL) {
        return NULL;
    }
    for (size_t row = 0; row < matrix->rows; row++) {
        for (size_t column = 0; column < matrix->columns; column++) {
            missing_counts[row] += isnan(matrix_row(matrix, row)[column]) != 0;
        }
        counts[missing_counts[row]]++;
    }

    size_t median = 0;
    for (size_t fuller = counts[0]; 2 * fuller < matrix->rows; fuller += counts[median]) {
        median++;
    }
    for (size_t row = 0; row < matrix->rows; row++) {
        is_full[row] = missing_counts[row] <= median;
    }
    return is_full;
}

Matrix metric_take_rows(Metric metric, Arena *arena, const Matrix *matrix, const uint32_t *rows,
                        size_t count) {
    const Sample sample = {.matrix = *matrix,
                           .holds = metric == METRIC_PRECOMPUTED ? HOLDS_DISTANCES : HOLDS_ROWS};
    return sample_take_rows(arena, &sample, rows, count).matrix;
}

void metric_measure_panel(Metric metric, const double *panel, const Matrix *prepared, size_t begin,
                          size_t end, double *distances) {
    KERNEL_CHOOSE(metric_kernels)->panel(metric, panel, prepared, begin, end, distances);
}

double metric_general_distance(Metric metric, const double *first, const double *second,
                               size_t columns) {
    return KERNEL_CHOOSE(metric_kernels)->pair(metric, first, second, columns);
}
