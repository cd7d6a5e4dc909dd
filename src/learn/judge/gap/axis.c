/* Fisher's discriminant axis, as the regression of the label on the pair's leading components. Each
 * row is scored by the regression that leaves it out, which the leverages give exactly; an axis
 * that had seen the row would push it towards its own side, and so dig a valley. */
#include "base/macros.h"
#include "learn/reduce/pca.h"
#include "num/algebra.h"
#include "parts.h"

enum {
    ROWS_PER_COMPONENT = 10,
    FEWEST_COMPONENTS = 2,
    MOST_COMPONENTS = 30,
};

/* Of the mean variance. It keeps directions of mere rounding out of the axis. */
static const double ridge_share = 0.001;

/* Scales the components so that the ridge regression on them is a plain inner product. */
static void whiten(const Pca *pca, const Matrix *components) {
    double ridge = 0;
    for (size_t column = 0; column < components->columns; column++) {
        ridge += ridge_share * pca->variances[column] / (double)components->columns;
    }
    double scales[MOST_COMPONENTS];
    for (size_t column = 0; column < components->columns; column++) {
        scales[column] = 1 / sqrt((double)(pca->rows - 1) * (pca->variances[column] + ridge));
    }
    for (size_t row = 0; row < components->rows; row++) {
        double *values = matrix_row(components, row);
        for (size_t column = 0; column < components->columns; column++) {
            values[column] *= scales[column];
        }
    }
}

static void score_left_out(const Matrix *whitened, size_t first_count, double *scores) {
    const size_t columns = whitened->columns;
    const double second_share = 1 - (double)first_count / (double)whitened->rows;
    double slopes[MOST_COMPONENTS] = {0};
    for (size_t row = first_count; row < whitened->rows; row++) {
        algebra_add_multiple(slopes, 1, matrix_row(whitened, row), columns);
    }

    for (size_t row = 0; row < whitened->rows; row++) {
        const double *values = matrix_row(whitened, row);
        const double leverage = algebra_dot(values, values, columns);
        const double label = (row >= first_count) - second_share;
        scores[row] = (algebra_dot(values, slopes, columns) - leverage * label) / (1 - leverage);
    }
}

Status axis_test(const Matrix *space, const GapRows *rows, GapPair *pair, Task *task) {
    SCRATCH(scratch);
    const Matrix both = matrix_take_rows(scratch, space, rows->rows, rows->count);
    double *scores = ARENA_ARRAY(scratch, double, rows->count);
    TRY(arena_check(scratch, &task->error));

    const size_t wanted = size_max(both.rows / ROWS_PER_COMPONENT, FEWEST_COMPONENTS);
    Pca pca = {0};
    if (both.rows > 1) {
        TRY(pca_fit(&both, size_min(wanted, MOST_COMPONENTS), scratch, &pca, task));
    }
    if (pca.components > 0) {
        Matrix components;
        TRY(pca_project(&pca, &both, scratch, &components, task));
        whiten(&pca, &components);
        score_left_out(&components, rows->first_count, scores);
    }
    valley_test(scores, rows->first_count, rows->count, pair);
    return STATUS_OK;
}
