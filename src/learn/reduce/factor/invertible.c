#include "learn/reduce/invertible.h"

#include "base/memory.h"
#include "base/text.h"
#include "learn/reduce/projection.h"
#include "num/algebra.h"

#include <math.h>

/* An eigenvalue of a correlation matrix below this is zero but for rounding. */
static const double singular_eigenvalue = 1e-10;

/* What smoothing raises the low eigenvalues to. */
static const double smoothed_eigenvalue = 1e-4;

typedef struct Subject {
    const char *job;
    const char *const *names;
} Subject;

static const char *name_of(Subject subject, size_t column, Arena *arena) {
    return subject.names != NULL ? subject.names[column]
                                 : arena_format(arena, "feature %zu", column + 1);
}

/* The last eigenvector is a sum of features that is zero in every row. */
static Status refuse_singular(const Matrix *correlations, size_t rank, Subject subject,
                              Task *task) {
    const size_t size = correlations->rows;
    SCRATCH(scratch);
    const char **involved = ARENA_ARRAY(scratch, const char *, size);
    Eigen eigen;
    TRY(algebra_eigen(correlations, rank + 1, scratch, &eigen, task));

    size_t count = 0;
    for (size_t column = 0; column < size; column++) {
        if (fabs(matrix_row(&eigen.vectors, rank)[column]) > 1e-4) {
            involved[count++] = name_of(subject, column, scratch);
        }
    }
    return FAIL(&task->error,
                "%s needs correlations that can be inverted, but these %zu features have rank %zu, "
                "so their matrix is singular: one of %s follows exactly from the others, as a "
                "total does from its items. Leave it out with use.",
                subject.job, size, rank, text_list(scratch, involved, count, "and", 8));
}

static Status require_full_rank(Invertible *invertible, Subject subject, Arena *arena, Task *task) {
    const size_t size = invertible->correlations.rows;
    Eigen eigen;
    TRY(algebra_eigen(&invertible->correlations, 0, arena, &eigen, task));
    invertible->eigenvalues = eigen.values;

    size_t rank = 0;
    while (rank < size && eigen.values[rank] > singular_eigenvalue) {
        rank++;
    }
    return rank == size ? STATUS_OK
                        : refuse_singular(&invertible->correlations, rank, subject, task);
}

/* Correlations estimated pair by pair need not fit together into a positive definite matrix. */
static Status smooth(Invertible *invertible, double least, Task *task) {
    const Matrix *correlations = &invertible->correlations;
    SCRATCH(scratch);
    Eigen eigen;
    TRY(algebra_eigen(correlations, correlations->rows, scratch, &eigen, task));
    if (eigen.values[correlations->rows - 1] > least) {
        return STATUS_OK;
    }

    for (size_t axis = 0; axis < correlations->rows; axis++) {
        eigen.values[axis] = sqrt(fmax(eigen.values[axis], smoothed_eigenvalue));
    }
    projection_scale_rows(&eigen.vectors, eigen.values);
    algebra_multiply(&eigen.vectors, ALGEBRA_TRANSPOSED, &eigen.vectors, ALGEBRA_PLAIN,
                     correlations);
    correlation_from_covariance(correlations);
    invertible->smoothed = true;
    return STATUS_OK;
}

static Status correlate_pearson(const Sample *sample, Subject subject, Arena *arena,
                                Invertible *invertible, Task *task) {
    const Matrix *matrix = &sample->matrix;
    Covariance covariance;
    TRY(covariance_of_sample(sample, arena, &covariance, task));
    double *spreads = ARENA_ARRAY(arena, double, matrix->columns);
    *invertible = (Invertible){
        .rows = (size_t)round(covariance.size),
        .correlations = covariance.matrix,
        .means = covariance.means,
        .spreads = spreads,
        .covariance = sample->has_missing ? matrix_copy(arena, &covariance.matrix) : (Matrix){0},
        .treatment = covariance.treatment,
    };
    TRY(arena_check(arena, &task->error));

    for (size_t column = 0; column < matrix->columns; column++) {
        spreads[column] = sqrt(matrix_row(&invertible->correlations, column)[column]);
        if (spreads[column] == 0) {
            return FAIL(&task->error,
                        "%s is constant, so it has no correlations. Leave it out "
                        "with use.",
                        name_of(subject, column, arena));
        }
    }
    correlation_from_covariance(&invertible->correlations);
    if (covariance.treatment == TREATMENT_PAIRWISE || sample->holds == HOLDS_CORRELATIONS) {
        TRY(smooth(invertible, -singular_eigenvalue, task));
    }
    return require_full_rank(invertible, subject, arena, task);
}

Status invertible_correlations(const Sample *sample, CorrelationMethod method, const char *job,
                               const char *const *names, Arena *arena, Invertible *invertible,
                               Task *task) {
    const Matrix *matrix = &sample->matrix;
    if (sample->holds == HOLDS_CORRELATIONS && sample->observations == 0) {
        return FAIL(&task->error,
                    "%s needs to know how many observations are behind these "
                    "correlations. Open the table again with n=.",
                    job);
    }
    if (sample->holds == HOLDS_ROWS && matrix->rows <= matrix->columns) {
        return FAIL(&task->error,
                    "%s needs more rows than features: with %s, these %zu features have rank %zu "
                    "at most, so their correlation matrix is singular. Choose fewer features with "
                    "use, or keep at least %zu rows.",
                    job, text_count(arena, matrix->rows, "row"), matrix->columns, matrix->rows - 1,
                    matrix->columns + 1);
    }
    const double columns = (double)matrix->columns;
    TRY(memory_require(8 * columns * columns * sizeof(double), job,
                       "Choose fewer features with use.", &task->error));

    const Subject subject = {job, names};
    TRY(correlate_pearson(sample, subject, arena, invertible, task));
    if (method == CORRELATION_PEARSON) {
        return STATUS_OK;
    }

    Covariance ordinal;
    TRY(covariance_correlate(sample, method, arena, &ordinal, task));
    invertible->correlations = ordinal.matrix;
    invertible->treatment = ordinal.treatment;
    invertible->smoothed = false;
    if (method == CORRELATION_POLYCHORIC || ordinal.treatment == TREATMENT_PAIRWISE) {
        TRY(smooth(invertible, singular_eigenvalue, task));
    }
    return require_full_rank(invertible, subject, arena, task);
}
