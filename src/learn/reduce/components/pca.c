#include "learn/reduce/pca.h"

#include "base/macros.h"
#include "base/memory.h"
#include "learn/reduce/signs.h"
#include "num/algebra.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* An eigenvalue of a Gram matrix at this share of the largest still has ten good digits. */
static const double trusted_share = 1e-5;

/* Shares of the largest eigenvalue that are rounding: in a Gram matrix, and in the data. */
static const double gram_noise = 1e-13;
static const double data_noise = 1e-24;

/* The singular value decomposition of a tall matrix, without its long side. */
typedef struct Axes {
    const Matrix *matrix;
    double *centre;
    PcaCount count;
    size_t features;
    size_t wanted;
    double noise; /* a sum of squares that the rounding of the values alone could cause */

    double *squares; /* the sum of squares along each axis */
    size_t rank;
    Matrix directions; /* one in each row, for at least the wanted axes */
} Axes;

static size_t count_above(const double *values, size_t count, double limit) {
    size_t above = 0;
    while (above < count && values[above] > limit) {
        above++;
    }
    return above;
}

/* Projects the data on the axes from `first` on and decomposes them afresh. Without the strong
 * axes beside them, the weak ones get the full precision of a Gram matrix. */
static Status refine_axes(Axes *axes, size_t first, Task *task) {
    const Matrix weak = {axes->directions.rows - first, axes->directions.columns,
                         matrix_row(&axes->directions, first)};
    SCRATCH(scratch);
    const Matrix weights = matrix_transpose(scratch, &weak);
    TRY(arena_check(scratch, &task->error));

    Matrix projected;
    Matrix gram;
    Eigen eigen;
    TRY(algebra_project(axes->matrix, axes->centre, &weights, scratch, &projected, task));
    TRY(algebra_gram(&projected, NULL, scratch, &gram, task));
    TRY(algebra_eigen(&gram, weak.rows, scratch, &eigen, task));

    memcpy(axes->squares + first, eigen.values, weak.rows * sizeof(double));
    algebra_multiply(&eigen.vectors, ALGEBRA_PLAIN, &weights, ALGEBRA_TRANSPOSED, &weak);
    return STATUS_OK;
}

static Status find_wanted_axes(Axes *axes, const Matrix *gram, Arena *arena, Task *task) {
    const size_t size = gram->rows;
    Eigen eigen;
    TRY(algebra_eigen(gram, axes->wanted, arena, &eigen, task));

    const double largest = eigen.values[0];
    const double noise = fmax(axes->noise, largest * data_noise);
    size_t trusted = count_above(eigen.values, size, largest * trusted_share);
    if (trusted < axes->wanted && axes->wanted < size) {
        TRY(algebra_eigen(gram, size, arena, &eigen, task));
    }
    axes->squares = eigen.values;
    axes->directions = eigen.vectors;

    double leading = largest;
    while (trusted < axes->wanted && leading * trusted_share > noise) {
        TRY(refine_axes(axes, trusted, task));
        leading = axes->squares[trusted];
        trusted += count_above(axes->squares + trusted, size - trusted, leading * trusted_share);
    }
    axes->rank = count_above(axes->squares, size, fmax(noise, leading * gram_noise));
    return STATUS_OK;
}

static size_t choose_count(const Axes *axes, const double *squares, size_t size) {
    double total = 0;
    for (size_t axis = 0; axis < size; axis++) {
        total += squares[axis];
    }
    if (axes->count.above_average) {
        return size_max(count_above(squares, size, total / (double)axes->features), 2);
    }

    size_t count = 0;
    for (double sum = 0; count < size && sum <= axes->count.share * total; count++) {
        sum += squares[count];
    }
    return count;
}

/* The last digits depend on how many axes are wanted. So that number is settled before they are
 * found, and asking for it outright gives the same bits. */
static Status find_axes(Axes *axes, const Matrix *gram, Arena *arena, Task *task) {
    task_stage(task, "finding components");
    if (axes->count.above_average || axes->count.share > 0) {
        Eigen eigen;
        TRY(algebra_eigen(gram, 0, arena, &eigen, task));
        axes->wanted = size_min(axes->wanted, choose_count(axes, eigen.values, gram->rows));
    }

    TRY(find_wanted_axes(axes, gram, arena, task));
    while (axes->rank < axes->wanted) {
        axes->wanted = axes->rank;
        TRY(find_wanted_axes(axes, gram, arena, task));
    }
    return STATUS_OK;
}

/* Values far from zero are stored coarsely, and their rounding must not pass for a component. */
static double rounding_noise(const Matrix *matrix, const double *means) {
    double squares = 0;
    for (size_t column = 0; column < matrix->columns; column++) {
        const double step = DBL_EPSILON * means[column];
        squares += step * step;
    }
    return squares * (double)matrix->rows;
}

static Status fit_tall(const Matrix *matrix, Axes *axes, double *feature_squares, Arena *arena,
                       Matrix *weights, Task *task) {
    SCRATCH(scratch);
    Matrix gram;
    TRY(algebra_centred_gram(matrix, axes->centre, scratch, &gram, task));
    axes->noise = rounding_noise(matrix, axes->centre);
    for (size_t column = 0; column < matrix->columns; column++) {
        feature_squares[column] = matrix_row(&gram, column)[column];
    }
    TRY(find_axes(axes, &gram, arena, task));

    axes->directions.rows = axes->wanted;
    *weights = matrix_transpose(arena, &axes->directions);
    return arena_check(arena, &task->error);
}

/* Gram-Schmidt on the columns, done through the Cholesky factor of their products. */
static Status orthonormalise(const Matrix *columns, Arena *arena, Matrix *basis, Task *task) {
    SCRATCH(scratch);
    Matrix lower;
    TRY(algebra_gram(columns, NULL, scratch, &lower, task));
    if (!algebra_cholesky(&lower)) {
        return FAIL(&task->error, "The components cannot be told apart at this precision. Put the "
                                  "features on a common scale with use scale=z.");
    }

    algebra_invert_lower(&lower);
    const Matrix upper = matrix_transpose(scratch, &lower);
    TRY(arena_check(scratch, &task->error));
    return algebra_project(columns, NULL, &upper, arena, basis, task);
}

/* With more columns than rows, the axes of the transpose give the scores, and they the weights. */
static Status fit_wide(const Matrix *matrix, Axes *axes, double *feature_squares, Arena *arena,
                       Matrix *weights, Task *task) {
    SCRATCH(scratch);
    Matrix turned;
    TRY(matrix_transpose_large(matrix, scratch, &turned, task));
    TRY(algebra_means(matrix, axes->centre, task));
    for (size_t feature = 0; feature < turned.rows; feature++) {
        double *values = matrix_row(&turned, feature);
        for (size_t row = 0; row < turned.columns; row++) {
            values[row] -= axes->centre[feature];
        }
        feature_squares[feature] = algebra_dot(values, values, turned.columns);
    }

    Axes across = *axes;
    across.matrix = &turned;
    across.centre = NULL;
    across.noise = rounding_noise(matrix, axes->centre);
    Matrix gram;
    TRY(algebra_gram(&turned, NULL, scratch, &gram, task));
    TRY(find_axes(&across, &gram, arena, task));
    axes->squares = across.squares;
    axes->rank = size_min(across.rank, matrix->rows - 1);

    across.directions.rows = across.wanted;
    const Matrix scores = matrix_transpose(scratch, &across.directions);
    TRY(arena_check(scratch, &task->error));
    Matrix unscaled;
    TRY(algebra_project(&turned, NULL, &scores, scratch, &unscaled, task));
    return orthonormalise(&unscaled, arena, weights, task);
}

Status pca_fit_counting(const Matrix *matrix, PcaCount count, Arena *arena, Pca *pca, Task *task) {
    if (matrix->rows == 0 || matrix->columns == 0) {
        return FAIL(&task->error, "There are no values to find components in.");
    }
    const double side = (double)size_min(matrix->rows, matrix->columns);
    const double cells = (double)matrix->rows * (double)matrix->columns;
    const double transposed = matrix->rows <= matrix->columns ? cells : 0;
    TRY(memory_require((4 * side * side + transposed) * sizeof(double), "PCA",
                       "Choose fewer columns with use.", &task->error));

    double *means = ARENA_ARRAY(arena, double, matrix->columns);
    double *feature_squares = ARENA_ARRAY(arena, double, matrix->columns);
    TRY(arena_check(arena, &task->error));

    SCRATCH(scratch);
    Axes axes = {
        .matrix = matrix,
        .centre = means,
        .count = count,
        .features = matrix->columns,
        .wanted = size_min(count.most, size_min(matrix->rows - 1, matrix->columns)),
    };
    Matrix weights;
    if (matrix->rows > matrix->columns) {
        TRY(fit_tall(matrix, &axes, feature_squares, scratch, &weights, task));
    } else {
        TRY(fit_wide(matrix, &axes, feature_squares, scratch, &weights, task));
    }
    signs_normalise(&weights);

    const double divisor = (double)(size_max(matrix->rows, 2) - 1);
    double total = 0;
    for (size_t column = 0; column < matrix->columns; column++) {
        feature_squares[column] /= divisor;
        total += feature_squares[column];
    }
    for (size_t axis = 0; axis < axes.rank; axis++) {
        axes.squares[axis] /= divisor;
    }

    *pca = (Pca){
        .rows = matrix->rows,
        .components = weights.columns,
        .rank = axes.rank,
        .means = means,
        .feature_variances = feature_squares,
        .variances = ARENA_COPY(arena, double, axes.squares, axes.rank),
        .total_variance = total,
        .weights = matrix_copy(arena, &weights),
    };
    return arena_check(arena, &task->error);
}

Status pca_fit_covariance(const Matrix *covariance, const double *means, size_t rows,
                          PcaCount count, Arena *arena, Pca *pca, Task *task) {
    const size_t size = covariance->rows;
    SCRATCH(scratch);
    Eigen eigen;
    TRY(algebra_eigen(covariance, 0, scratch, &eigen, task));
    const size_t rank = count_above(eigen.values, size, eigen.values[0] * gram_noise);
    size_t wanted = size_min(count.most, rank);
    if (count.above_average || count.share > 0) {
        const Axes axes = {.count = count, .features = size};
        wanted = size_min(wanted, choose_count(&axes, eigen.values, size));
    }
    TRY(algebra_eigen(covariance, wanted, scratch, &eigen, task));

    double *feature_variances = ARENA_ARRAY(arena, double, size);
    eigen.vectors.rows = wanted;
    eigen.vectors.columns = size;
    *pca = (Pca){
        .rows = rows,
        .components = wanted,
        .rank = rank,
        .means = means,
        .feature_variances = feature_variances,
        .variances = ARENA_COPY(arena, double, eigen.values, rank),
        .weights = matrix_transpose(arena, &eigen.vectors),
    };
    TRY(arena_check(arena, &task->error));

    signs_normalise(&pca->weights);
    for (size_t feature = 0; feature < size; feature++) {
        feature_variances[feature] = matrix_row(covariance, feature)[feature];
        pca->total_variance += feature_variances[feature];
    }
    return STATUS_OK;
}

Status pca_fit(const Matrix *matrix, size_t components, Arena *arena, Pca *pca, Task *task) {
    return pca_fit_counting(matrix, (PcaCount){.most = components}, arena, pca, task);
}

Status pca_project(const Pca *pca, const Matrix *matrix, Arena *arena, Matrix *scores, Task *task) {
    return algebra_project(matrix, pca->means, &pca->weights, arena, scores, task);
}

static Status score_on(const Matrix *fitted, const Matrix *matrix, size_t components, Arena *arena,
                       Matrix *scores, double *shares, Task *task) {
    SCRATCH(scratch);
    Pca pca;
    TRY(pca_fit(fitted, components, scratch, &pca, task));

    const Matrix padded = matrix_create(scratch, matrix->columns, components);
    TRY(arena_check(scratch, &task->error));
    for (size_t feature = 0; feature < matrix->columns; feature++) {
        memcpy(matrix_row(&padded, feature), matrix_row(&pca.weights, feature),
               pca.components * sizeof(double));
    }
    for (size_t axis = 0; shares != NULL && axis < components; axis++) {
        shares[axis] = axis < pca.components ? pca.variances[axis] / pca.total_variance : 0;
    }
    return algebra_project(matrix, pca.means, &padded, arena, scores, task);
}

Status pca_scores(const Matrix *matrix, size_t components, Arena *arena, Matrix *scores,
                  double *shares, Task *task) {
    return score_on(matrix, matrix, components, arena, scores, shares, task);
}

Status pca_sketch(const Matrix *matrix, size_t components, Arena *arena, Matrix *scores,
                  Task *task) {
    SCRATCH(scratch);
    const Matrix fitted = matrix_thin(scratch, matrix, PCA_SKETCH_ROWS);
    TRY(arena_check(scratch, &task->error));
    return score_on(&fitted, matrix, components, arena, scores, NULL, task);
}
