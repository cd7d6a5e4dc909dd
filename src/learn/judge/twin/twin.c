#include "learn/judge/twin.h"

#include "base/elementary.h"
#include "base/macros.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "base/random.h"
#include "base/sort.h"
#include "num/algebra.h"
#include "num/correlation.h"
#include "num/distribution.h"
#include "twin_kernel.h"
#include "twin_nominal.h"

#include <math.h>

enum {
    ADJUSTMENTS = 8,
    /* An adjustment averages enough twins to have about this many rows, so as not to chase noise.
     */
    ADJUSTMENT_ROWS = 2000,
    ADJUSTMENT_MOST_TWINS = 8,
    BLOCK_CELLS = 1 << 14,
    BLOCK_FEWEST_ROWS = 64,
};

static const double smallest_eigenvalue = 1e-6;
static const double largest_correlation = 1 - 1e-7;

typedef struct Ranking {
    const Matrix *real;
    Matrix sorted;
    Matrix scores;
} Ranking;

/* One twin in the making. */
typedef struct Drawing {
    const TwinModel *model;
    const TwinKernels *kernels;
    uint64_t seed;
    Matrix normals; /* a row for each row of the twin, which later takes their place */
    Matrix mixing;
    int32_t *buckets; /* column by column; ranks later take their place */
} Drawing;

/* Sorts a column, and gives each value the normal quantile of its mean rank. */
static Status rank_column(void *context, size_t column, Task *task) {
    const Ranking *ranking = context;
    const size_t rows = ranking->real->rows;
    SCRATCH(scratch);
    const double *values = matrix_take_column(scratch, ranking->real, column);
    uint32_t *order = ARENA_ARRAY(scratch, uint32_t, rows);
    TRY(arena_check(scratch, &task->error));
    TRY(sort_order(values, rows, order, &task->error));

    double *sorted = matrix_row(&ranking->sorted, column);
    double *scores = matrix_row(&ranking->scores, column);
    size_t observed = rows;
    for (; observed > 0 && isnan(values[order[observed - 1]]); observed--) {
        sorted[observed - 1] = scores[order[observed - 1]] = (double)NAN;
    }
    for (size_t begin = 0, end = 0; begin < observed; begin = end) {
        while (end < observed && values[order[end]] == values[order[begin]]) {
            end++;
        }
        const double score =
            distribution_normal_quantile((double)(begin + end) / 2 / (double)observed);
        for (size_t rank = begin; rank < end; rank++) {
            sorted[rank] = values[order[rank]];
            scores[order[rank]] = score;
        }
    }
    return STATUS_OK;
}

/* Adds `factor` times the correlations of the columns; a constant column has none. */
static Status add_correlations(const Matrix *sum, double factor, const Sample *data, Task *task) {
    SCRATCH(scratch);
    Matrix correlations;
    if (!sample_is_plain(data)) {
        TRY(correlation_pairwise(data, CORRELATION_PEARSON, scratch, &correlations, task));
    } else {
        TRY(algebra_covariance(&data->matrix, NULL, scratch, &correlations, task));
        correlation_from_covariance(&correlations);
    }

    for (size_t index = 0; index < sum->rows * sum->columns; index++) {
        const double correlation = correlations.values[index];
        sum->values[index] += isfinite(correlation) ? factor * correlation : 0;
    }
    return STATUS_OK;
}

/* Floors the eigenvalues of `correlations`, restores its unit diagonal, and factors it. */
static Status repair_and_factor(const Matrix *correlations, const Matrix *mixing, Task *task) {
    const size_t columns = correlations->columns;
    SCRATCH(scratch);
    Eigen eigen;
    TRY(algebra_eigen(correlations, columns, scratch, &eigen, task));

    for (size_t column = 0; column < columns; column++) {
        double *weights = matrix_row(mixing, column);
        for (size_t source = 0; source < columns; source++) {
            weights[source] = matrix_row(&eigen.vectors, source)[column] *
                              sqrt(fmax(eigen.values[source], smallest_eigenvalue));
        }
        const double length = sqrt(algebra_dot(weights, weights, columns));
        for (size_t source = 0; source < columns; source++) {
            weights[source] /= length;
        }
    }
    algebra_multiply(mixing, ALGEBRA_PLAIN, mixing, ALGEBRA_TRANSPOSED, correlations);
    return STATUS_OK;
}

static double fisher_z(double correlation) {
    return real_atanh(fmax(-largest_correlation, fmin(correlation, largest_correlation)));
}

/* Adds the real correlations to the normal ones, and takes away those that twins now have. Near 1
 * the correlation of yes/no items rises so steeply that plain steps would overshoot for ever, so
 * they are taken on Fisher's scale. */
static Status adjust(const TwinModel *model, const Matrix *normal, const Matrix *observed,
                     uint64_t seed, Task *task) {
    const size_t twins =
        size_min(ADJUSTMENT_MOST_TWINS, size_blocks(ADJUSTMENT_ROWS, model->sorted.columns));
    SCRATCH(scratch);
    const Matrix reached = matrix_create(scratch, normal->rows, normal->columns);
    TRY(arena_check(scratch, &task->error));

    for (size_t index = 0; index < twins; index++) {
        SCRATCH(drawn);
        Sample twin;
        TRY(twin_draw(model, random_derive(seed, index), drawn, &twin, task));
        twin.weights = NULL;
        TRY(add_correlations(&reached, 1 / (double)twins, &twin, task));
    }
    for (size_t cell = 0; cell < normal->rows * normal->columns; cell++) {
        const double step = fisher_z(observed->values[cell]) - fisher_z(reached.values[cell]);
        normal->values[cell] = real_tanh(fisher_z(normal->values[cell]) + step);
    }
    return repair_and_factor(normal, &model->mixing, task);
}

static Status start_model(const Sample *sample, const TwinModel *model, const Matrix *normal,
                          Task *task) {
    const Matrix *real = &sample->matrix;
    SCRATCH(scratch);
    Ranking ranking = {real, model->sorted, matrix_create(scratch, real->columns, real->rows)};
    TRY(arena_check(scratch, &task->error));
    TRY(parallel_each(task, real->columns, rank_column, &ranking));

    Sample scores = {.has_missing = sample->has_missing};
    TRY(matrix_transpose_large(&ranking.scores, scratch, &scores.matrix, task));
    TRY(add_correlations(normal, 1, &scores, task));
    return repair_and_factor(normal, &model->mixing, task);
}

Status twin_fit(const Sample *sample, uint64_t seed, Arena *arena, TwinModel *model, Task *task) {
    const size_t rows = sample->matrix.rows;
    const size_t columns = sample->matrix.columns;
    TRY(sample_require(sample, TAKES_MISSING | TAKES_WEIGHTS, "a twin", &task->error));
    if (columns > TWIN_MOST_COLUMNS) {
        return FAIL(&task->error,
                    "Twins can copy the correlations of at most %d features, and there are %zu. "
                    "Choose fewer with `use`.",
                    TWIN_MOST_COLUMNS, columns);
    }
    TRY(memory_require(4.0 * sizeof(double) * (double)rows * (double)columns, "Making twins",
                       "Keep fewer rows with `filter`.", &task->error));

    SCRATCH(scratch);
    Sample spread = *sample;
    if (sample->weights != NULL) {
        const uint32_t *taken = sample_spread_rows(scratch, sample, rows);
        TRY(arena_check(scratch, &task->error));
        spread.matrix = matrix_take_rows(scratch, &sample->matrix, taken, rows);
        spread.weights = ARENA_COPY(arena, double, sample->weights, rows);
        TRY(arena_check(scratch, &task->error));
    }

    *model = (TwinModel){.real = spread,
                         .sorted = matrix_create(arena, columns, rows),
                         .mixing = matrix_create(arena, columns, columns)};
    const bool needs_rows = sample->has_missing || sample_has_nominal(sample);
    model->real.matrix.values = needs_rows ? matrix_copy(arena, &spread.matrix).values : NULL;
    TRY(arena_check(arena, &task->error));
    const Matrix normal = matrix_create(scratch, columns, columns);
    const Matrix observed = matrix_create(scratch, columns, columns);
    TRY(arena_check(scratch, &task->error));

    task_stage(task, "copying the correlations");
    TRY(start_model(&spread, model, &normal, task));
    TRY(add_correlations(&observed, 1, sample, task));
    for (size_t round = 0; round < ADJUSTMENTS; round++) {
        TRY(task_progress(task, round, ADJUSTMENTS));
        TRY(adjust(model, &normal, &observed, random_derive(seed, round), task));
    }
    return STATUS_OK;
}

static Status draw_normals(void *context, size_t begin, size_t end, Task *task) {
    const Drawing *drawing = context;
    drawing->kernels->normals(random_derive(drawing->seed, begin),
                              matrix_row(&drawing->normals, begin),
                              (end - begin) * drawing->normals.columns);
    return task_check(task);
}

/* The real correlations already hold one sample's chance. Drawing around them would add a second
 * helping, and make twins more stretched than the data; so the chance correlations of the normal
 * numbers are whitened away first, where there are rows enough. */
static Status choose_mixing(Drawing *drawing, Arena *arena, Task *task) {
    const size_t rows = drawing->normals.rows;
    const size_t columns = drawing->normals.columns;
    drawing->mixing = drawing->model->mixing;
    if (rows <= columns + 1) {
        return STATUS_OK;
    }

    Matrix chance;
    TRY(algebra_gram(&drawing->normals, NULL, arena, &chance, task));
    for (size_t index = 0; index < columns * columns; index++) {
        chance.values[index] /= (double)rows;
    }
    if (algebra_cholesky(&chance)) {
        drawing->mixing = matrix_create(arena, columns, columns);
        TRY(arena_check(arena, &task->error));
        algebra_invert_lower(&chance);
        algebra_multiply(&drawing->model->mixing, ALGEBRA_PLAIN, &chance, ALGEBRA_PLAIN,
                         &drawing->mixing);
    }
    return STATUS_OK;
}

static Status mix_rows(void *context, size_t begin, size_t end, Task *task) {
    const Drawing *drawing = context;
    const size_t columns = drawing->normals.columns;
    const Matrix block = {end - begin, columns, matrix_row(&drawing->normals, begin)};
    SCRATCH(scratch);
    const Matrix mixed = matrix_create(scratch, columns, block.rows);
    TRY(arena_check(scratch, &task->error));

    algebra_multiply(&drawing->mixing, ALGEBRA_PLAIN, &block, ALGEBRA_TRANSPOSED, &mixed);
    for (size_t column = 0; column < columns; column++) {
        drawing->kernels->buckets(matrix_row(&mixed, column),
                                  drawing->buckets + column * drawing->normals.rows + begin,
                                  block.rows);
    }
    return STATUS_OK;
}

/* Turns a column's buckets into ranks by a counting sort. Rows in one bucket take their ranks in
 * turn, which is as good as random. Missing cells go in one more bucket, the last. */
static Status rank_buckets(void *context, size_t column, Task *task) {
    const Drawing *drawing = context;
    const size_t rows = drawing->normals.rows;
    int32_t *buckets = drawing->buckets + column * rows;
    int32_t next_ranks[TWIN_BUCKETS + 2] = {0};

    const Sample *real = &drawing->model->real;
    for (size_t row = 0; real->has_missing && row < rows; row++) {
        buckets[row] = isnan(matrix_row(&real->matrix, row)[column]) ? TWIN_BUCKETS : buckets[row];
    }
    for (size_t row = 0; row < rows; row++) {
        next_ranks[buckets[row] + 1]++;
    }
    for (size_t bucket = 1; bucket <= TWIN_BUCKETS; bucket++) {
        next_ranks[bucket] += next_ranks[bucket - 1];
    }
    for (size_t row = 0; row < rows; row++) {
        buckets[row] = next_ranks[buckets[row]]++;
    }
    return task_check(task);
}

static Status take_values(void *context, size_t begin, size_t end, Task *task) {
    const Drawing *drawing = context;
    const Matrix twin = drawing->normals;

    for (size_t column = 0; column < twin.columns; column++) {
        const double *sorted = matrix_row(&drawing->model->sorted, column);
        const int32_t *ranks = drawing->buckets + column * twin.rows;
        for (size_t row = begin; row < end; row++) {
            matrix_row(&twin, row)[column] = sorted[ranks[row]];
        }
    }
    return task_check(task);
}

Status twin_draw(const TwinModel *model, uint64_t seed, Arena *arena, Sample *twin, Task *task) {
    const size_t rows = model->sorted.columns;
    const size_t columns = model->sorted.rows;
    const size_t block_rows = size_max(BLOCK_FEWEST_ROWS, BLOCK_CELLS / columns);
    *twin = model->real;
    twin->matrix = matrix_create(arena, rows, columns);
    twin->weights = twin->weights != NULL ? ARENA_COPY(arena, double, twin->weights, rows) : NULL;
    TRY(arena_check(arena, &task->error));

    SCRATCH(scratch);
    Drawing drawing = {
        .model = model,
        .kernels = KERNEL_CHOOSE(twin_kernels),
        .seed = seed,
        .normals = twin->matrix,
        .buckets = ARENA_ARRAY(scratch, int32_t, rows * columns),
    };
    TRY(arena_check(scratch, &task->error));

    TRY(parallel_blocks(task, rows, block_rows, draw_normals, &drawing));
    TRY(choose_mixing(&drawing, scratch, task));
    TRY(parallel_blocks(task, rows, block_rows, mix_rows, &drawing));
    TRY(parallel_each(task, columns, rank_buckets, &drawing));
    TRY(parallel_blocks(task, rows, block_rows, take_values, &drawing));
    return twin_deal_categories(&model->real, drawing.buckets, &twin->matrix, task);
}
