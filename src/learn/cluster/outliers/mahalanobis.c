/* Three quarters of the rows are trusted, since trusting half makes outliers of a whole species
 * of iris. If too many share a value or an exact relation, that widens to 90%, 97.5% or all,
 * whichever first has a covariance that is not singular.
 *
 * The other rows are readmitted, round by round, while they lie in the 97.5% prediction region;
 * scikit-learn takes one such step. The limit is that of Hotelling's T-squared for the rows
 * admitted, which in small samples is above chi-square's. */
#include "learn/cluster/outliers.h"

#include "../sets.h"
#include "base/macros.h"
#include "base/memory.h"
#include "base/text.h"
#include "mcd.h"
#include "num/algebra.h"
#include "num/distribution.h"
#include "num/quantile.h"

enum {
    SUPPORT_PER_COLUMN = 3, /* fewer rows can be chosen so flat that all the others look wild */
};

/* Trusting only half would make outliers of a whole group, such as one species of three. */
static const double usual_support = 0.75;

/* Rows within this quantile of one estimate join those that make the next. */
static const double reweighting_share = 0.975;

/* A round that admits a smaller share of the rows is the last. */
static const double least_admitted = 0.002;

/* A column is redundant when those before it leave less than this share of its squares. */
static const double redundancy_tolerance = 1e-11;

/* Shares of the rows to trust, in turn, when fewer lie in one plane. */
static const double wider_shares[] = {0.75, 0.9, 0.975, 1};

/* Each row's offset from the middle row, with the longest offsets shortened. That keeps every
 * linear relation, and stops one wild row from drowning out the others. */
static Status tame_offsets(const Matrix *matrix, Arena *arena, Matrix *offsets, Error *error) {
    const size_t columns = matrix->columns;
    double *lengths = ARENA_ARRAY(arena, double, 2 * matrix->rows);
    double *spare = lengths + matrix->rows;
    *offsets = matrix_copy(arena, matrix);
    TRY(arena_check(arena, error));

    for (size_t row = 0; row < matrix->rows; row++) {
        double *offset = matrix_row(offsets, row);
        algebra_add_multiple(offset, -1, matrix_row(matrix, matrix->rows / 2), columns);
        lengths[row] = spare[row] = sqrt(algebra_dot(offset, offset, columns));
    }
    const double longest = quantile_select(spare, matrix->rows, 0.75);
    for (size_t row = 0; longest > 0 && row < matrix->rows; row++) {
        for (size_t column = 0; lengths[row] > longest && column < columns; column++) {
            matrix_row(offsets, row)[column] *= longest / lengths[row];
        }
    }
    return STATUS_OK;
}

/* Gaussian elimination on the cross-products leaves on the diagonal what earlier columns do not
 * explain. */
static Status find_redundant(const Matrix *matrix, MahalanobisNotes *notes, Task *task) {
    SCRATCH(scratch);
    Matrix offsets;
    Matrix products;
    TRY(tame_offsets(matrix, scratch, &offsets, &task->error));
    TRY(algebra_gram(&offsets, NULL, scratch, &products, task));

    for (size_t column = 0; column < matrix->columns; column++) {
        TRY(task_check(task));
        double *own = matrix_row(&products, column);
        const double whole = own[column];
        for (size_t earlier = 0; earlier < column; earlier++) {
            const double *pivot = matrix_row(&products, earlier);
            if (!notes->redundant[earlier]) {
                algebra_add_multiple(own, -own[earlier] / pivot[earlier], pivot, matrix->columns);
            }
        }
        notes->redundant[column] = own[column] <= redundancy_tolerance * whole;
        notes->rank += !notes->redundant[column];
    }
    return STATUS_OK;
}

static Matrix without_redundant(const Matrix *matrix, const MahalanobisNotes *notes, Arena *arena) {
    if (notes->rank == matrix->columns) {
        return *matrix;
    }
    const Matrix kept = matrix_create(arena, matrix->rows, notes->rank);
    double *next = kept.values;
    for (size_t cell = 0; next != NULL && cell < matrix->rows * matrix->columns; cell++) {
        if (!notes->redundant[cell % matrix->columns]) {
            *next++ = matrix->values[cell];
        }
    }
    return kept;
}

/* Grows an ellipsoid that was fitted to the central `share` of normal data to the size of all. */
static void make_consistent(const Ellipsoid *ellipsoid, double share) {
    const Matrix *whitener = &ellipsoid->whitener;
    const double degrees = (double)whitener->columns;
    const double edge = distribution_chi_square_quantile(share, degrees);
    /* Single precision drops the digits in which Rmath differs between processors. */
    const double shrinkage =
        (double)(float)sqrt((1 - distribution_chi_square_above(edge, degrees + 2)) / share);
    for (size_t cell = 0; cell < whitener->rows * whitener->columns; cell++) {
        whitener->values[cell] *= shrinkage;
    }
}

/* The squared distance that a share `alpha` of new normal rows exceed, from the mean and covariance
 * of `fitted` others (Hotelling's T squared). It tends to the chi-square quantile. */
static double prediction_limit(double alpha, size_t fitted, size_t columns) {
    const double inside =
        distribution_beta_quantile(alpha, (double)(fitted - columns) / 2, (double)columns / 2);
    return ((double)fitted + 1) * (1 - inside) / inside;
}

/* The same for the `fitted` rows themselves (Wilks). */
static double member_limit(double alpha, size_t fitted, size_t columns) {
    return ((double)fitted - 1) * distribution_beta_quantile(1 - alpha, (double)columns / 2,
                                                             (double)(fitted - columns - 1) / 2);
}

/* Reweighting. The tightest rows of a small sample are much tighter than their population, so one
 * step leaves out many ordinary rows; it is repeated until it admits next to none. */
static Status readmit(const Matrix *matrix, double *distances, Ellipsoid *fit,
                      MahalanobisNotes *notes, Task *task) {
    SCRATCH(scratch);
    uint32_t *rows = ARENA_ARRAY(scratch, uint32_t, matrix->rows);
    bool *admitted = ARENA_ARRAY(scratch, bool, matrix->rows);
    TRY(arena_check(scratch, &task->error));

    size_t before;
    notes->fitted = notes->support;
    do {
        TRY(ellipsoid_distances(fit, matrix, distances, task));
        const double edge = prediction_limit(1 - reweighting_share, notes->fitted, matrix->columns);
        before = notes->fitted;
        notes->fitted = 0;
        for (uint32_t row = 0; row < matrix->rows; row++) {
            admitted[row] |= distances[row] < edge;
            rows[notes->fitted] = row;
            notes->fitted += admitted[row];
        }
        TRY(ellipsoid_fit(matrix, rows, notes->fitted, fit, task));
        make_consistent(fit, reweighting_share);
    } while (isfinite(fit->log_determinant) &&
             (double)notes->fitted > (double)before + least_admitted * (double)matrix->rows);
    return STATUS_OK;
}

/* Leaves `fit` singular if too many rows lie in one plane. Trusting every row gives the ordinary
 * mean and covariance, without reweighting. */
static Status estimate(const Matrix *matrix, uint64_t seed, double *distances, Arena *arena,
                       Ellipsoid *fit, MahalanobisNotes *notes, Task *task) {
    if (notes->support == matrix->rows) {
        const uint32_t *rows = sets_create(arena, matrix->rows);
        TRY(arena_check(arena, &task->error));
        return ellipsoid_fit(matrix, rows, matrix->rows, fit, task);
    }
    TRY(mcd_search(matrix, notes->support, seed, arena, fit, task));
    if (isinf(fit->log_determinant)) {
        return STATUS_OK;
    }
    make_consistent(fit, (double)notes->support / (double)matrix->rows);
    return readmit(matrix, distances, fit, notes, task);
}

static Status score_rows(const Matrix *matrix, const MahalanobisOptions *options, double *scores,
                         Arena *arena, Ellipsoid *fit, MahalanobisNotes *notes, Task *task) {
    const double rows = (double)matrix->rows;
    const size_t least = (matrix->rows + matrix->columns + 2) / 2;
    const size_t usual = size_max((size_t)(usual_support * rows),
                                  size_min(SUPPORT_PER_COLUMN * matrix->columns, matrix->rows));
    notes->support = size_max(least, (size_t)(options->support_fraction * rows) ?: usual);
    TRY(estimate(matrix, options->seed, scores, arena, fit, notes, task));

    for (size_t attempt = 0; isinf(fit->log_determinant); attempt++) {
        if (attempt == COUNT_OF(wider_shares)) {
            return FAIL(&task->error,
                        "The features' covariance is singular, or too nearly so to measure "
                        "distances by. Leave out a feature that the others determine, or try "
                        "method=isolation.");
        }
        const size_t wider = (size_t)(wider_shares[attempt] * rows);
        if (wider > notes->support) {
            notes->support = wider;
            notes->widened = true;
            TRY(estimate(matrix, options->seed, scores, arena, fit, notes, task));
        }
    }
    return ellipsoid_distances(fit, matrix, scores, task);
}

/* The distance of x is the length of (x - centre) W. A redundant column has no weight. */
typedef struct Whitening {
    double threshold;
    const double *centre;
    Matrix weights;
} Whitening;

static Status keep_whitening(const Ellipsoid *fit, const MahalanobisNotes *notes, size_t columns,
                             Arena *arena, Model *model, Error *error) {
    double *centre = ARENA_ARRAY(arena, double, columns);
    const Whitening kept = {0, centre, matrix_create(arena, columns, notes->rank)};
    *model = (Model){&mahalanobis_model_type, ARENA_COPY(arena, Whitening, &kept, 1), columns, 1};
    TRY(arena_check(arena, error));

    for (size_t column = 0, place = 0; column < columns; column++) {
        if (!notes->redundant[column]) {
            centre[column] = fit->centre[place];
            for (size_t axis = 0; axis < notes->rank; axis++) {
                matrix_row(&kept.weights, column)[axis] = matrix_row(&fit->whitener, axis)[place];
            }
            place++;
        }
    }
    return STATUS_OK;
}

/* With precision P = W W', a value's standardised residual is (P (x - centre))_j / sqrt(P_jj). */
static Status explain(const Whitening *whitening, const Matrix *matrix, const Outliers *outliers,
                      Task *task) {
    SCRATCH(scratch);
    const Matrix listed = matrix_take_rows(scratch, matrix, outliers->top, outliers->blame.rows);
    Matrix white;
    TRY(arena_check(scratch, &task->error));
    TRY(algebra_project(&listed, whitening->centre, &whitening->weights, scratch, &white, task));

    for (size_t column = 0; column < matrix->columns; column++) {
        const double *weights = matrix_row(&whitening->weights, column);
        const double length = sqrt(algebra_dot(weights, weights, white.columns));
        for (size_t rank = 0; length > 0 && rank < white.rows; rank++) {
            matrix_row(&outliers->blame, rank)[column] =
                algebra_dot(weights, matrix_row(&white, rank), white.columns) / length;
        }
    }
    return STATUS_OK;
}

static Status score_others(const void *parameters, const Matrix *matrix, size_t listed,
                           Arena *arena, Outliers *outliers, Task *task) {
    SCRATCH(scratch);
    const Whitening *whitening = parameters;
    Matrix white;
    *outliers = (Outliers){ARENA_ARRAY(arena, double, matrix->rows), whitening->threshold};
    TRY(arena_check(arena, &task->error));
    TRY(algebra_project(matrix, whitening->centre, &whitening->weights, scratch, &white, task));
    for (size_t row = 0; row < matrix->rows; row++) {
        const double *offset = matrix_row(&white, row);
        outliers->scores[row] = algebra_dot(offset, offset, white.columns);
    }
    TRY(outliers_rank(matrix, listed, arena, outliers, &task->error));
    return explain(whitening, matrix, outliers, task);
}

const ModelType mahalanobis_model_type = {
    .name = "mahalanobis",
    .size = sizeof(Whitening),
    .fields =
        (const ModelField[]){
            {"threshold", MODEL_NUMBER, offsetof(Whitening, threshold)},
            {"centre", MODEL_NUMBERS, offsetof(Whitening, centre), .length = MODEL_INPUTS},
            {"weights", MODEL_MATRIX, offsetof(Whitening, weights), .length = MODEL_INPUTS,
             .columns = MODEL_WIDTH},
            {0},
        },
    .score = score_others,
    .score_name = "squared Mahalanobis distance",
    .sibling = &local_outlier_model_type,
};

Status outliers_mahalanobis(const Matrix *matrix, const MahalanobisOptions *options, size_t listed,
                            Arena *arena, Outliers *outliers, MahalanobisNotes *notes, Task *task) {
    SCRATCH(scratch);
    if (matrix->rows < matrix->columns + 2) {
        SCRATCH(words);
        return FAIL(&task->error,
                    "With only %s, the covariance of %s is singular or says "
                    "nothing: Mahalanobis distance needs at least %zu rows. Use fewer features, or "
                    "try method=isolation.",
                    text_count(words, matrix->rows, "row"),
                    text_count(words, matrix->columns, "feature"), matrix->columns + 2);
    }
    const double columns = (double)matrix->columns;
    TRY(memory_require(sizeof(double) * (2 * (double)matrix->rows + 16 * columns) * (columns + 4),
                       "Mahalanobis distance", "Use fewer features, or try method=isolation.",
                       &task->error));
    Matrix checked;
    TRY(metric_prepare(METRIC_EUCLIDEAN, matrix, scratch, &checked, task));

    *notes = (MahalanobisNotes){.redundant = ARENA_ARRAY(arena, bool, matrix->columns)};
    *outliers = (Outliers){.scores = ARENA_ARRAY(arena, double, matrix->rows)};
    TRY(arena_check(arena, &task->error));

    TRY(find_redundant(matrix, notes, task));
    if (notes->rank == 0) {
        return FAIL(&task->error, "Every row is the same, so none is unusual. Use other features.");
    }
    const Matrix kept = without_redundant(matrix, notes, scratch);
    Ellipsoid fit = ellipsoid_create(scratch, notes->rank);
    TRY(arena_check(scratch, &task->error));
    TRY(score_rows(&kept, options, outliers->scores, scratch, &fit, notes, task));

    outliers->threshold = notes->support == matrix->rows
                              ? member_limit(options->alpha, matrix->rows, notes->rank)
                              : prediction_limit(options->alpha, notes->fitted, notes->rank);
    TRY(outliers_rank(matrix, listed, arena, outliers, &task->error));
    TRY(keep_whitening(&fit, notes, matrix->columns, arena, &outliers->fitted, &task->error));
    return explain(outliers->fitted.parameters, matrix, outliers, task);
}
