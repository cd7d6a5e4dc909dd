#include "learn/reduce/mca.h"

#include "base/elementary.h"
#include "base/macros.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "learn/reduce/signs.h"
#include "num/algebra.h"

enum {
    BLOCK_ROWS = 1024,
};

/* An eigenvalue below this share of the largest is rounding. */
static const double least_eigenvalue = 1e-10;

/* By column. */
typedef struct Moments {
    double total; /* of the weights */
    double *means;
    double *variances;
    double *factors; /* by which a centred column is multiplied */
} Moments;

typedef struct Centring {
    const Sample *sample;
    const double *means;
    Matrix centred;
} Centring;

static void set_factors(const Sample *sample, const Moments *moments) {
    for (size_t column = 0; column < sample->matrix.columns; column++) {
        const bool is_nominal = sample_kind(sample, column) == FEATURE_NOMINAL;
        const double spread = is_nominal ? moments->means[column] : moments->variances[column];
        moments->factors[column] = spread > 0 ? 1 / sqrt(spread) : 0;
    }
}

static Status average_answers(const Sample *sample, double *means, Task *task) {
    SCRATCH(scratch);
    const Matrix *matrix = &sample->matrix;
    double *totals = ARENA_ARRAY(scratch, double, matrix->columns);
    TRY(arena_check(scratch, &task->error));

    for (size_t row = 0; row < matrix->rows; row++) {
        TRY(task_check(task));
        const double *values = matrix_row(matrix, row);
        const double weight = sample_weight(sample, row);
        for (size_t column = 0; column < matrix->columns; column++) {
            const bool answered = !isnan(values[column]);
            means[column] += answered ? weight * values[column] : 0;
            totals[column] += answered ? weight : 0;
        }
    }
    for (size_t column = 0; column < matrix->columns; column++) {
        means[column] = totals[column] > 0 ? means[column] / totals[column] : 0;
    }
    return STATUS_OK;
}

static Status centre_range(void *context, size_t begin, size_t end, UNUSED Task *task) {
    const Centring *job = context;
    for (size_t row = begin; row < end; row++) {
        const double *values = matrix_row(&job->sample->matrix, row);
        const double root = sqrt(sample_weight(job->sample, row));
        double *centred = matrix_row(&job->centred, row);
        for (size_t column = 0; column < job->centred.columns; column++) {
            centred[column] =
                isnan(values[column]) ? 0 : root * (values[column] - job->means[column]);
        }
    }
    return STATUS_OK;
}

/* Rows whose products are the weighted sums of squares about the means. */
static Status centre(const Sample *sample, double *means, Arena *arena, Matrix *centred,
                     Task *task) {
    TRY(average_answers(sample, means, task));
    *centred = matrix_create(arena, sample->matrix.rows, sample->matrix.columns);
    TRY(arena_check(arena, &task->error));
    return parallel_blocks(task, centred->rows, BLOCK_ROWS, centre_range,
                           &(Centring){sample, means, *centred});
}

static Status decompose_long(const Sample *sample, const Moments *moments, size_t count,
                             Arena *arena, Eigen *eigen, Task *task) {
    SCRATCH(scratch);
    Matrix gram;
    if (sample->has_missing || sample->weights != NULL) {
        Matrix centred;
        TRY(centre(sample, moments->means, scratch, &centred, task));
        TRY(algebra_gram(&centred, NULL, scratch, &gram, task));
    } else {
        TRY(algebra_centred_gram(&sample->matrix, moments->means, scratch, &gram, task));
    }

    for (size_t column = 0; column < gram.rows; column++) {
        moments->variances[column] = matrix_row(&gram, column)[column] / moments->total;
    }
    set_factors(sample, moments);
    for (size_t row = 0; row < gram.rows; row++) {
        for (size_t column = 0; column < gram.rows; column++) {
            matrix_row(&gram, row)[column] *= moments->factors[row] * moments->factors[column];
        }
    }
    return algebra_eigen(&gram, count, arena, eigen, task);
}

/* With more columns than rows, the rows' products have the same eigenvalues. */
static Status decompose_wide(const Sample *sample, const Moments *moments, size_t count,
                             Arena *arena, Eigen *eigen, Task *task) {
    SCRATCH(scratch);
    Matrix centred;
    Matrix turned;
    TRY(centre(sample, moments->means, scratch, &centred, task));
    TRY(matrix_transpose_large(&centred, scratch, &turned, task));
    for (size_t column = 0; column < turned.rows; column++) {
        const double *values = matrix_row(&turned, column);
        moments->variances[column] = algebra_dot(values, values, turned.columns) / moments->total;
    }
    set_factors(sample, moments);
    projection_scale_rows(&turned, moments->factors);

    Matrix gram;
    TRY(algebra_gram(&turned, NULL, scratch, &gram, task));
    TRY(algebra_eigen(&gram, count, arena, eigen, task));
    const Matrix vectors = matrix_create(arena, count, turned.rows);
    double *lengths = ARENA_ARRAY(scratch, double, count);
    TRY(arena_check(arena, &task->error));
    TRY(arena_check(scratch, &task->error));

    algebra_multiply(&eigen->vectors, ALGEBRA_PLAIN, &turned, ALGEBRA_TRANSPOSED, &vectors);
    for (size_t axis = 0; axis < count; axis++) {
        lengths[axis] = eigen->values[axis] > 0 ? 1 / sqrt(eigen->values[axis]) : 0;
    }
    projection_scale_rows(&vectors, lengths);
    eigen->vectors = vectors;
    return STATUS_OK;
}

/* `axes` has the columns' unit weights, and `variances` those of the scores that they give. */
static void describe_columns(const Sample *sample, const Moments *moments, const Matrix *axes,
                             const double *variances, const Mca *mca) {
    const double unit = mca->is_mixed ? 1 : 1 / sqrt((double)mca->features);
    for (size_t column = 0, feature = 0, end = 0; column < axes->rows; column++) {
        if (column == end) {
            feature += column > 0;
            end = sample_feature_end(sample, column);
        }
        const double factor = moments->factors[column];
        const double deviation = sqrt(moments->variances[column]) * factor;
        const bool is_nominal = sample_kind(sample, column) == FEATURE_NOMINAL;

        for (size_t axis = 0; axis < axes->columns; axis++) {
            const size_t cell = column * axes->columns + axis;
            const double weight = axes->values[cell];
            const double sd = sqrt(variances[axis]);
            const double loading = weight * sd;
            mca->projection.weights.values[cell] = weight * factor * unit;
            mca->contributions.values[cell] = weight * weight;
            mca->correlations.values[cell] = deviation > 0 ? loading / deviation : 0;
            mca->places.values[cell] =
                is_nominal ? loading * factor * (mca->is_mixed ? sd : 1) : loading;
            matrix_row(&mca->eta_squared, feature)[axis] += loading * loading;
        }
    }
}

static Status keep_spectrum(const double *variances, size_t count, Arena *arena, Mca *mca,
                            Error *error) {
    double *eigenvalues = ARENA_ARRAY(arena, double, count);
    double *shares = ARENA_ARRAY(arena, double, count);
    TRY(arena_check(arena, error));

    for (; mca->rank < count && variances[mca->rank] > least_eigenvalue * variances[0];
         mca->rank++) {
        eigenvalues[mca->rank] = variances[mca->rank] / (mca->is_mixed ? 1 : (double)mca->features);
        mca->inertia += eigenvalues[mca->rank];
    }
    for (size_t axis = 0; axis < mca->rank; axis++) {
        shares[axis] = eigenvalues[axis] / mca->inertia;
    }
    mca->eigenvalues = eigenvalues;
    mca->shares = shares;
    return mca->rank > 0 ? STATUS_OK : FAIL(error, "These rows are all alike. Keep more of them.");
}

static void create_tables(size_t columns, size_t axes, Arena *arena, Mca *mca) {
    Matrix *const by_column[] = {&mca->projection.weights, &mca->places, &mca->correlations,
                                 &mca->contributions};
    for (size_t index = 0; index < COUNT_OF(by_column); index++) {
        *by_column[index] = matrix_create(arena, columns, axes);
    }
    mca->eta_squared = matrix_create(arena, mca->features, axes);
}

Status mca_fit(const Sample *sample, size_t dimensions, Arena *arena, Mca *mca, Task *task) {
    const Matrix *matrix = &sample->matrix;
    const size_t size = size_min(matrix->rows, matrix->columns);
    TRY(memory_require(3 * (double)size * (double)size * sizeof(double), "Correspondence analysis",
                       "Leave out the features with the most categories.", &task->error));
    SCRATCH(scratch);
    const Moments moments = {
        .total = sample_total(sample),
        .means = ARENA_ARRAY(arena, double, matrix->columns),
        .variances = ARENA_ARRAY(scratch, double, matrix->columns),
        .factors = ARENA_ARRAY(scratch, double, matrix->columns),
    };
    TRY(arena_check(arena, &task->error));
    TRY(arena_check(scratch, &task->error));
    *mca = (Mca){.features = sample_feature_count(sample), .projection.means = moments.means};
    for (size_t column = 0; column < matrix->columns; column++) {
        mca->is_mixed |= sample_kind(sample, column) != FEATURE_NOMINAL;
    }

    Eigen eigen;
    TRY((size == matrix->columns ? decompose_long : decompose_wide)(
        sample, &moments, size_min(dimensions, size), scratch, &eigen, task));
    for (size_t axis = 0; axis < size; axis++) {
        eigen.values[axis] /= moments.total;
    }
    TRY(keep_spectrum(eigen.values, size, arena, mca, &task->error));

    const size_t kept = eigen.vectors.rows = size_min(dimensions, mca->rank);
    const Matrix axes = matrix_transpose(scratch, &eigen.vectors);
    create_tables(matrix->columns, kept, arena, mca);
    TRY(arena_check(scratch, &task->error));
    TRY(arena_check(arena, &task->error));
    signs_normalise(&axes);
    describe_columns(sample, &moments, &axes, eigen.values, mca);
    return STATUS_OK;
}

double mca_adjusted_share(const Mca *mca, size_t dimension) {
    if (mca->is_mixed || mca->features < 2) {
        return (double)NAN;
    }
    const double count = (double)mca->features;
    double between = -mca->inertia / count;
    for (size_t axis = 0; axis < mca->rank; axis++) {
        between += real_square(mca->eigenvalues[axis]);
    }
    const double excess = fmax(mca->eigenvalues[dimension] - 1 / count, 0);
    return between > least_eigenvalue ? count / (count - 1) * excess * excess / between
                                      : (double)NAN;
}

static Status reduce(const void *options, const Sample *sample, UNUSED uint64_t seed, Arena *arena,
                     Matrix *coordinates, Task *task) {
    SCRATCH(scratch);
    Mca mca;
    TRY(mca_fit(sample, *(const size_t *)options, scratch, &mca, task));
    return projection_apply(&mca.projection, &sample->matrix, arena, coordinates, task);
}

Reducer mca_reducer(const size_t *dimensions) {
    return (Reducer){.fit = reduce, .options = dimensions};
}
