/* Limits from simulated normal data, since fixed ones do not hold: ordinary local outlier
 * factors spread less the more features there are, and an isolation score of 0.5 can flag a
 * fifth of normal rows. */
#include "null_scores.h"

#include "base/macros.h"
#include "base/random.h"
#include "num/algebra.h"
#include "num/quantile.h"

#include <math.h>

enum {
    SHAPE_ROWS = 500, /* that give the clouds their covariance */
};

static const double flagged_share = 0.01;

/* A square matrix whose columns have the same sums of products as the sample's. */
static Status condense(const Matrix *sample, Arena *arena, Matrix *square, Task *task) {
    Matrix gram;
    Eigen eigen;
    TRY(algebra_gram(sample, NULL, arena, &gram, task));
    TRY(algebra_eigen(&gram, gram.rows, arena, &eigen, task));
    *square = eigen.vectors;
    for (size_t cell = 0; cell < gram.rows * gram.rows; cell++) {
        square->values[cell] *= sqrt(fmax(eigen.values[cell / gram.rows], 0));
    }
    return STATUS_OK;
}

/* Standard normal rows times `axes`, plus `means`, have the covariance of a sample of the rows. */
static Status find_shape(const Matrix *matrix, double *means, Arena *arena, Matrix *axes,
                         Task *task) {
    const Matrix sample = matrix_create(arena, size_min(matrix->rows, SHAPE_ROWS), matrix->columns);
    TRY(arena_check(arena, &task->error));
    TRY(algebra_means(matrix, means, task));
    for (size_t row = 0; row < sample.rows; row++) {
        const double *values = matrix_row(matrix, row * matrix->rows / sample.rows);
        for (size_t column = 0; column < sample.columns; column++) {
            matrix_row(&sample, row)[column] = values[column] - means[column];
        }
    }

    *axes = sample;
    if (sample.columns < sample.rows) {
        TRY(condense(&sample, arena, axes, task));
    }
    for (size_t cell = 0; cell < axes->rows * axes->columns; cell++) {
        axes->values[cell] /= sqrt((double)sample.rows);
    }
    return STATUS_OK;
}

static void remove_cells(const Matrix *patterns, const Matrix *cloud) {
    for (size_t row = 0; row < cloud->rows; row++) {
        const double *pattern = matrix_row(patterns, row * patterns->rows / cloud->rows);
        double *values = matrix_row(cloud, row);
        for (size_t column = 0; column < cloud->columns; column++) {
            values[column] = isnan(pattern[column]) ? pattern[column] : values[column];
        }
    }
}

static Status score_normal_cloud(const Matrix *axes, const double *means, const NullModel *model,
                                 Random *random, double *scores, Task *task) {
    SCRATCH(scratch);
    const size_t rows = model->rows;
    const Matrix draws = matrix_create(scratch, rows, axes->rows);
    const Matrix cloud = matrix_create(scratch, rows, axes->columns);
    TRY(arena_check(scratch, &task->error));

    for (size_t cell = 0; cell < rows * draws.columns; cell++) {
        draws.values[cell] = random_normal(random);
    }
    algebra_multiply(&draws, ALGEBRA_PLAIN, axes, ALGEBRA_PLAIN, &cloud);
    for (size_t row = 0; row < rows; row++) {
        algebra_add_multiple(matrix_row(&cloud, row), 1, means, cloud.columns);
    }
    if (model->patterns != NULL) {
        remove_cells(model->patterns, &cloud);
    }
    return model->score(model->options, &cloud, scores, task);
}

Status null_scores_limit(const Matrix *matrix, const NullModel *model, double *limit, Task *task) {
    SCRATCH(scratch);
    const size_t count = size_blocks(NULL_SCORES, model->rows) * model->rows;
    double *means = ARENA_ARRAY(scratch, double, matrix->columns);
    double *scores = ARENA_ARRAY(scratch, double, count);
    TRY(arena_check(scratch, &task->error));

    Matrix axes;
    Random random = random_stream(model->seed, 0);
    TRY(find_shape(matrix, means, scratch, &axes, task));
    for (size_t first = 0; first < count; first += model->rows) {
        TRY(score_normal_cloud(&axes, means, model, &random, scores + first, task));
    }
    *limit = quantile_select(scores, count, 1 - flagged_share);
    return STATUS_OK;
}
