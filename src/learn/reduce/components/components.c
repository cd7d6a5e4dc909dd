#include "learn/reduce/components.h"

#include "base/elementary.h"
#include "base/macros.h"
#include "num/algebra.h"
#include "num/scaling.h"

#include <math.h>

static Matrix scaled_weights(const Pca *pca, double power, Arena *arena) {
    const Matrix scaled = matrix_copy(arena, &pca->weights);
    double *factors = ARENA_ARRAY(arena, double, pca->components);
    if (scaled.values != NULL && factors != NULL) {
        for (size_t axis = 0; axis < pca->components; axis++) {
            factors[axis] = real_pow(pca->variances[axis], power);
        }
        projection_scale_columns(&scaled, factors);
    }
    return scaled;
}

Matrix components_covariances(const Pca *pca, Arena *arena) {
    return scaled_weights(pca, 0.5, arena);
}

Matrix components_whitening(const Pca *pca, Arena *arena) {
    return scaled_weights(pca, -0.5, arena);
}

void components_standardise(const Pca *pca, const Matrix *covariances) {
    for (size_t row = 0; row < covariances->rows; row++) {
        const double spread = sqrt(pca->feature_variances[row]);
        for (size_t column = 0; column < covariances->columns; column++) {
            double *value = matrix_row(covariances, row) + column;
            *value = spread > 0 ? *value / spread : 0;
        }
    }
}

static PcaCount choose_count(ComponentOptions options) {
    if (options.count > 0) {
        return (PcaCount){.most = options.count};
    }
    if (options.share > 0) {
        return (PcaCount){.most = SIZE_MAX, .share = options.share};
    }
    return (PcaCount){.most = COMPONENTS_DEFAULT_MOST,
                      .above_average = options.rotation.kind != ROTATION_NONE};
}

static Status rotate(Components *components, RotationOptions options, double *variances,
                     Arena *arena, Task *task) {
    const Pca *pca = &components->pca;
    SCRATCH(scratch);
    const Matrix whitening = components_whitening(pca, scratch);
    components->projection.weights = matrix_create(arena, pca->weights.rows, pca->components);
    TRY(arena_check(scratch, &task->error));

    Rotation rotation;
    TRY(rotation_fit(&components->pattern, options, arena, &rotation, task));
    algebra_multiply(&whitening, ALGEBRA_PLAIN, &rotation.transform, ALGEBRA_PLAIN,
                     &components->projection.weights);
    components_standardise(pca, &rotation.structure);

    components->pattern = rotation.pattern;
    components->structure = rotation.structure;
    components->correlations = rotation.correlations;
    components->converged = rotation.converged;
    for (size_t axis = 0; axis < pca->components; axis++) {
        variances[axis] = rotation.squares[axis];
    }
    return STATUS_OK;
}

static Status take_components(Pca pca, ComponentOptions options, Arena *arena,
                              Components *components, Task *task) {
    if (pca.components == 0) {
        return FAIL(&task->error, "The rows do not vary, so they have no components. It takes at "
                                  "least 2 different rows.");
    }
    const Matrix loadings = components_covariances(&pca, arena);
    const Matrix weights = options.whiten ? components_whitening(&pca, arena) : pca.weights;
    double *shares = ARENA_COPY(arena, double, pca.variances, pca.components);
    TRY(arena_check(arena, &task->error));

    *components = (Components){
        .pca = pca,
        .projection = {.means = pca.means, .weights = weights},
        .pattern = loadings,
        .structure = loadings,
        .shares = shares,
        .converged = true,
    };
    if (options.rotation.kind != ROTATION_NONE && pca.components > 1) {
        TRY(rotate(components, options.rotation, shares, arena, task));
    }

    components_standardise(&pca, &components->pattern);
    for (size_t axis = 0; axis < pca.components; axis++) {
        shares[axis] /= pca.total_variance;
    }
    return STATUS_OK;
}

Status components_fit(const Matrix *matrix, ComponentOptions options, Arena *arena,
                      Components *components, Task *task) {
    Pca pca;
    TRY(pca_fit_counting(matrix, choose_count(options), arena, &pca, task));
    return take_components(pca, options, arena, components, task);
}

/* What each feature must be multiplied by to have the variance of `rows` z-scores, if it should. */
static void find_rescaling(const Matrix *covariance, size_t rows, bool of_scores, double *factors) {
    for (size_t feature = 0; feature < covariance->rows; feature++) {
        const double variance = matrix_row(covariance, feature)[feature];
        factors[feature] =
            of_scores && variance > 0 ? sqrt((double)rows / (double)(rows - 1) / variance) : 1;
    }
}

Status components_fit_sample(const Sample *sample, ComponentOptions options, Arena *arena,
                             Components *components, Task *task) {
    if (sample_is_plain(sample)) {
        return components_fit(&sample->matrix, options, arena, components, task);
    }
    SCRATCH(scratch);
    Covariance covariance;
    TRY(covariance_of_sample(sample, arena, &covariance, task));
    const Matrix rescaled = matrix_copy(scratch, &covariance.matrix);
    double *factors = ARENA_ARRAY(scratch, double, rescaled.rows);
    TRY(arena_check(scratch, &task->error));

    const size_t rows = size_max((size_t)round(sample_total(sample)), 2);
    find_rescaling(&rescaled, rows, options.of_scores, factors);
    projection_scale_rows(&rescaled, factors);
    projection_scale_columns(&rescaled, factors);
    Pca pca;
    TRY(pca_fit_covariance(&rescaled, covariance.means, rows, choose_count(options), arena, &pca,
                           task));
    TRY(take_components(pca, options, arena, components, task));

    Projection *projection = &components->projection;
    projection->weights = matrix_copy(arena, &projection->weights);
    TRY(arena_check(arena, &task->error));
    projection_scale_rows(&projection->weights, factors);
    projection->covariance = sample->has_missing ? covariance.matrix : (Matrix){0};
    components->treatment = covariance.treatment;
    return STATUS_OK;
}

static Status refit(const void *options, const Sample *sample, UNUSED uint64_t seed, Arena *arena,
                    Matrix *coordinates, Task *task) {
    SCRATCH(scratch);
    Components components;
    TRY(components_fit_sample(sample, *(const ComponentOptions *)options, scratch, &components,
                              task));
    return projection_apply(&components.projection, &sample->matrix, arena, coordinates, task);
}

Status components_refit_loadings(const void *options, const Sample *sample, Arena *arena,
                                 Matrix *loadings, Task *task) {
    const ComponentOptions *chosen = options;
    SCRATCH(scratch);
    Sample scaled = *sample;
    if (chosen->of_scores && sample_is_plain(sample)) {
        Scaling scaling;
        scaled.matrix = matrix_create(scratch, sample->matrix.rows, sample->matrix.columns);
        TRY(arena_check(scratch, &task->error));
        TRY(scaling_fit(sample, SCALE_Z, scratch, &scaling, task));
        TRY(scaling_apply(&scaling, &sample->matrix, &scaled.matrix, task));
    }

    Components components;
    TRY(components_fit_sample(&scaled, *chosen, arena, &components, task));
    *loadings = components.pattern;
    return STATUS_OK;
}

Reducer components_reducer(const ComponentOptions *options) {
    return (Reducer){.fit = refit, .options = options};
}
