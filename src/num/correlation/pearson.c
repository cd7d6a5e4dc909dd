/* With zeros for the missing values, one Gram matrix has every pair's sum of products. Only the
 * sums of each column over the rows of another remain to be found. */
#include "methods.h"

#include "base/parallel.h"
#include "num/algebra.h"

#include <math.h>

enum {
    ABREAST = 8, /* columns in a cache line */
    ROWS_PER_CHECK = 256,
};

/* A variance below this share of the squares that it came from has lost too many digits. */
static const double trusted_share = 1e-4;

/* In row j: the moments of each column's deviations, over some of the rows. */
typedef struct Moments {
    Matrix counts;
    Matrix sums;
    Matrix squares;
} Moments;

typedef struct Pairs {
    const Sample *sample;
    const Matrix *matrix;
    double total;      /* of the weights */
    Matrix deviations; /* from the mean, in units of the range, times the root of the weight */
    Moments whole;     /* a single row, over all rows */
    Moments shared;    /* over the rows that have column j */
    const Matrix *correlations;
} Pairs;

static Moments create_moments(Arena *arena, size_t rows, size_t columns) {
    return (Moments){matrix_create(arena, rows, columns), matrix_create(arena, rows, columns),
                     matrix_create(arena, rows, columns)};
}

static Status find_deviations(void *context, size_t begin, size_t end, Task *task) {
    const Pairs *pairs = context;
    const Matrix *matrix = pairs->matrix;
    double *counts = pairs->whole.counts.values;
    double means[ABREAST] = {0};
    double lows[ABREAST] = {0};
    double highs[ABREAST] = {0};

    for (size_t row = 0; row < matrix->rows; row++) {
        for (size_t lane = 0; lane < end - begin; lane++) {
            const double value = matrix_row(matrix, row)[begin + lane];
            if (!isnan(value)) {
                const bool is_first = counts[begin + lane] == 0;
                const double weight = sample_weight(pairs->sample, row);
                counts[begin + lane] += weight;
                means[lane] += (value - means[lane]) / (counts[begin + lane] / weight);
                lows[lane] = is_first || value < lows[lane] ? value : lows[lane];
                highs[lane] = is_first || value > highs[lane] ? value : highs[lane];
            }
        }
    }
    TRY(task_check(task));

    for (size_t row = 0; row < matrix->rows; row++) {
        const double root = sqrt(sample_weight(pairs->sample, row));
        for (size_t lane = 0; lane < end - begin; lane++) {
            const double scaled =
                (matrix_row(matrix, row)[begin + lane] - means[lane]) / (highs[lane] - lows[lane]);
            const double deviation = isnan(scaled) ? 0 : root * scaled;
            matrix_row(&pairs->deviations, row)[begin + lane] = deviation;
            pairs->whole.sums.values[begin + lane] += root * deviation;
            pairs->whole.squares.values[begin + lane] += deviation * deviation;
        }
    }
    return STATUS_OK;
}

static void add_row(const Pairs *pairs, size_t row, size_t column, double sign) {
    const double *values = matrix_row(pairs->matrix, row);
    const double *deviations = matrix_row(&pairs->deviations, row);
    double *counts = matrix_row(&pairs->shared.counts, column);
    double *sums = matrix_row(&pairs->shared.sums, column);
    double *squares = matrix_row(&pairs->shared.squares, column);
    const double weight = sample_weight(pairs->sample, row);
    const double root = sqrt(weight);
#pragma omp simd
    for (size_t other = 0; other < pairs->matrix->columns; other++) {
        counts[other] += isnan(values[other]) ? 0 : sign * weight;
        sums[other] += sign * root * deviations[other];
        squares[other] += sign * deviations[other] * deviations[other];
    }
}

/* It is then quicker to take the rows that lack the column from the whole. */
static bool is_mostly_there(const Pairs *pairs, size_t column) {
    return 2 * pairs->whole.counts.values[column] > pairs->total;
}

static Status sum_shared(void *context, size_t begin, size_t end, Task *task) {
    const Pairs *pairs = context;
    const size_t columns = pairs->matrix->columns;
    for (size_t column = begin; column < end; column++) {
        const double share = is_mostly_there(pairs, column) ? 1 : 0;
        const Moments *shared = &pairs->shared;
        const Moments *whole = &pairs->whole;
        algebra_add_multiple(matrix_row(&shared->counts, column), share, whole->counts.values,
                             columns);
        algebra_add_multiple(matrix_row(&shared->sums, column), share, whole->sums.values, columns);
        algebra_add_multiple(matrix_row(&shared->squares, column), share, whole->squares.values,
                             columns);
    }

    for (size_t row = 0; row < pairs->matrix->rows; row++) {
        for (size_t column = begin; column < end; column++) {
            const bool missing = isnan(matrix_row(pairs->matrix, row)[column]);
            if (missing == is_mostly_there(pairs, column)) {
                add_row(pairs, row, column, missing ? -1 : 1);
            }
        }
        TRY(row % ROWS_PER_CHECK == 0 ? task_check(task) : STATUS_OK);
    }
    return STATUS_OK;
}

/* The centred sum of squares of `column` over the rows that have `other`; NaN if it is too small to
 * be trusted. */
static double shared_spread(const Pairs *pairs, size_t column, size_t other) {
    const double sum = matrix_row(&pairs->shared.sums, other)[column];
    const double squares = matrix_row(&pairs->shared.squares, other)[column];
    const double spread = squares - sum * sum / matrix_row(&pairs->shared.counts, other)[column];
    const double source =
        is_mostly_there(pairs, other) ? pairs->whole.squares.values[column] : squares;
    return spread > trusted_share * source ? spread : (double)NAN;
}

static Status correlate_directly(const Sample *sample, size_t first, size_t second,
                                 double *correlation, Task *task) {
    const Matrix *matrix = &sample->matrix;
    SCRATCH(scratch);
    double *weights = ARENA_ARRAY(scratch, double, matrix->rows);
    double *x = matrix_take_column(scratch, matrix, first);
    double *y = matrix_take_column(scratch, matrix, second);
    TRY(arena_check(scratch, &task->error));

    size_t count = 0;
    for (size_t row = 0; row < matrix->rows; row++) {
        x[count] = x[row];
        y[count] = y[row];
        weights[count] = sample_weight(sample, row);
        count += isunordered(x[row], y[row]) ? 0 : 1;
    }
    *correlation = correlation_weighted(x, y, weights, count);
    return task_check(task);
}

static Status correlate_with_later(void *context, size_t first, Task *task) {
    const Pairs *pairs = context;
    const double *squares = pairs->whole.squares.values;
    double *products = matrix_row(pairs->correlations, first);
    products[first] = squares[first] > 0 ? 1 : (double)NAN;

    for (size_t second = first + 1; second < pairs->matrix->columns; second++) {
        const double count = matrix_row(&pairs->shared.counts, first)[second];
        const double sums = matrix_row(&pairs->shared.sums, first)[second] *
                            matrix_row(&pairs->shared.sums, second)[first];
        double correlation =
            (products[second] - sums / count) /
            sqrt(shared_spread(pairs, first, second) * shared_spread(pairs, second, first));

        if ((count < 2 && pairs->sample->weights == NULL) || squares[first] == 0 ||
            squares[second] == 0) {
            correlation = NAN;
        } else if (isnan(correlation)) {
            TRY(correlate_directly(pairs->sample, first, second, &correlation, task));
        }
        products[second] = fabs(correlation) > 1 ? copysign(1, correlation) : correlation;
        matrix_row(pairs->correlations, second)[first] = products[second];
    }
    return STATUS_OK;
}

Status correlation_pairwise_pearson(const Sample *sample, Arena *arena, Matrix *correlations,
                                    Task *task) {
    const Matrix *matrix = &sample->matrix;
    const size_t columns = matrix->columns;
    SCRATCH(scratch);
    Pairs pairs = {
        .sample = sample,
        .total = sample_total(sample),
        .matrix = matrix,
        .deviations = matrix_create(scratch, matrix->rows, columns),
        .whole = create_moments(scratch, 1, columns),
        .shared = create_moments(scratch, columns, columns),
        .correlations = correlations,
    };
    TRY(arena_check(scratch, &task->error));

    TRY(parallel_blocks(task, columns, ABREAST, find_deviations, &pairs));
    TRY(algebra_gram(&pairs.deviations, NULL, arena, correlations, task));
    TRY(parallel_blocks_staged(task, "correlating", columns, ABREAST, sum_shared, &pairs));
    return parallel_each(task, columns, correlate_with_later, &pairs);
}
