#include "mixture.h"

#include "base/elementary.h"
#include "base/macros.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "num/algebra.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum {
    FEWEST_CHUNK_TILES = 8,
    MOST_CHUNKS = 32,
    CHUNK_BUDGET = 8 << 20, /* doubles in all the chunks together */
};

/* Keeps a component that has lost all its rows from dividing by zero, as in scikit-learn. */
static const double LEAST_WEIGHT = 10 * DBL_EPSILON;

typedef struct Sweep {
    const MixturePass *pass;
    const Mixture *mixture;
    const int32_t *given_labels; /* in place of an expectation step */
    const RowScores *scores;     /* in place of the moments */
} Sweep;

typedef struct Maximisation {
    const MixturePass *pass;
    const Mixture *mixture;
} Maximisation;

Mixture mixture_create(GmmShape shape, size_t components, size_t columns, Arena *arena) {
    const size_t cells = gmm_has_correlations(shape) ? columns * columns : columns;
    return (Mixture){
        .shape = shape,
        .components = components,
        .columns = columns,
        .weights = ARENA_ARRAY(arena, double, components),
        .means = matrix_create(arena, components, columns),
        .covariances = matrix_create(arena, components, cells),
        .whiteners = matrix_create(arena, components, cells),
        .log_scales = ARENA_ARRAY(arena, double, components),
        .collapsed = ARENA_ARRAY(arena, bool, components),
    };
}

static double *variance_at(const Mixture *mixture, size_t component, size_t column) {
    const size_t stride = gmm_has_correlations(mixture->shape) ? mixture->columns + 1 : 1;
    return matrix_row(&mixture->covariances, component) + column * stride;
}

double mixture_variance(const Mixture *mixture, size_t component, size_t column) {
    return *variance_at(mixture, component, column);
}

size_t mixture_parameter_count(const Mixture *mixture) {
    return mixture->components * (1 + mixture->columns + mixture->covariances.columns);
}

void mixture_write(const Mixture *mixture, double *parameters) {
    const size_t bytes = mixture->components * sizeof(double);
    double *rest = mempcpy(parameters, mixture->weights, bytes);
    rest = mempcpy(rest, mixture->means.values, bytes * mixture->columns);
    memcpy(rest, mixture->covariances.values, bytes * mixture->covariances.columns);
}

void mixture_read(const Mixture *mixture, const double *parameters) {
    const size_t bytes = mixture->components * sizeof(double);
    const double *means = parameters + mixture->components;
    memcpy(mixture->weights, parameters, bytes);
    memcpy(mixture->means.values, means, bytes * mixture->columns);
    memcpy(mixture->covariances.values, means + mixture->components * mixture->columns,
           bytes * mixture->covariances.columns);
}

double mixture_covariance_along(const Mixture *mixture, size_t component, const double *first,
                                const double *second) {
    const size_t columns = mixture->columns;
    const double *covariance = matrix_row(&mixture->covariances, component);
    double sum = 0;
    for (size_t line = 0; line < columns; line++) {
        sum += first[line] * (gmm_has_correlations(mixture->shape)
                                  ? algebra_dot(covariance + line * columns, second, columns)
                                  : covariance[line] * second[line]);
    }
    return sum;
}

/* ---- Passes over the rows */

static size_t padded(size_t count) {
    return size_blocks(count, MIXTURE_PADDING) * MIXTURE_PADDING;
}

Status mixture_pass_create(const Mixture *mixture, const Matrix *matrix, Arena *arena,
                           MixturePass *pass, Task *task) {
    const size_t components = mixture->components;
    const size_t stride = padded(matrix->columns);
    const size_t seconds = gmm_has_correlations(mixture->shape) ? stride * stride : stride;
    const size_t chunk_size = padded(1 + components) + components * (stride + seconds);
    const size_t most_chunks = size_min(MOST_CHUNKS, size_max(2, CHUNK_BUDGET / chunk_size));
    const size_t tiles = size_blocks(matrix->rows, MIXTURE_TILE);
    const size_t chunk_tiles = size_max(FEWEST_CHUNK_TILES, size_blocks(tiles, most_chunks));

    *pass = (MixturePass){
        .matrix = matrix,
        .kernels = KERNEL_CHOOSE(mixture_kernels),
        .stride = stride,
        .chunk_rows = chunk_tiles * MIXTURE_TILE,
        .chunk_count = size_max(1, size_blocks(tiles, chunk_tiles)),
        .chunk_size = chunk_size,
    };
    const double bytes = (double)chunk_size * (double)(pass->chunk_count * sizeof(double));
    TRY(memory_require(bytes, "The mixture", "Try covariance=diag, or fewer columns.",
                       &task->error));

    pass->chunks = arena_allocate(arena, pass->chunk_count, chunk_size * sizeof(double));
    pass->tiles = ARENA_ARRAY(arena, MixtureTile, task->threads);
    TRY(arena_check(arena, &task->error));
    for (size_t worker = 0; worker < task->threads; worker++) {
        pass->tiles[worker] = (MixtureTile){
            .stride = stride,
            .by_column = matrix_create(arena, stride, MIXTURE_TILE).values,
            .deviations = matrix_create(arena, stride, MIXTURE_TILE).values,
            .gathered = matrix_create(arena, MIXTURE_TILE, stride).values,
            .weighted = matrix_create(arena, MIXTURE_TILE, stride).values,
            .responsibilities = matrix_create(arena, components, MIXTURE_TILE).values,
            .peaks = ARENA_ARRAY(arena, double, MIXTURE_TILE),
        };
    }
    return arena_check(arena, &task->error);
}

static Moments chunk_moments(const MixturePass *pass, size_t chunk, size_t components) {
    double *start = pass->chunks + chunk * pass->chunk_size;
    double *firsts = start + padded(1 + components);
    return (Moments){start + 1, firsts, firsts + components * pass->stride};
}

static void take_labels(const Sweep *sweep, size_t first, const MixtureTile *tile) {
    memset(tile->responsibilities, 0, sweep->mixture->components * MIXTURE_TILE * sizeof(double));
    for (size_t row = 0; row < tile->count; row++) {
        const size_t component = (size_t)sweep->given_labels[first + row] - 1;
        tile->responsibilities[component * MIXTURE_TILE + row] = 1;
    }
}

static void give_scores(const Sweep *sweep, size_t first, const MixtureTile *tile) {
    const RowScores *scores = sweep->scores;
    const size_t components = sweep->mixture->components;
    for (size_t row = 0; row < tile->count; row++) {
        const double *shares = tile->responsibilities + row;
        size_t likeliest = 0;
        for (size_t component = 0; component < components; component++) {
            const double share = shares[component * MIXTURE_TILE];
            likeliest = share > shares[likeliest * MIXTURE_TILE] ? component : likeliest;
            if (scores->probabilities != NULL) {
                scores->probabilities[(first + row) * components + component] = share;
            }
        }
        if (scores->labels != NULL) {
            scores->labels[first + row] = (int32_t)likeliest + 1;
        }
        if (scores->log_likelihoods != NULL) {
            scores->log_likelihoods[first + row] =
                tile->peaks[row] - real_log(shares[likeliest * MIXTURE_TILE]);
        }
    }
}

static Status expect_tile(const Sweep *sweep, const MixtureTile *tile, double *log_likelihood,
                          Task *task) {
    const Mixture *mixture = sweep->mixture;
    const size_t columns = mixture->columns;
    for (size_t row = 0; row < tile->count; row++) {
        for (size_t column = 0; column < columns; column++) {
            tile->by_column[column * MIXTURE_TILE + row] = tile->rows[row * columns + column];
        }
    }
    for (size_t component = 0; component < mixture->components; component++) {
        TRY(task_check(task));
        sweep->pass->kernels->find_log_densities(mixture, component, tile);
    }
    *log_likelihood += sweep->pass->kernels->share_out(mixture, tile);
    return STATUS_OK;
}

static Status sweep_chunk(void *context, size_t begin, size_t end, Task *task) {
    const Sweep *sweep = context;
    const MixturePass *pass = sweep->pass;
    const size_t chunk = begin / pass->chunk_rows;
    const Moments moments = chunk_moments(pass, chunk, sweep->mixture->components);
    double *log_likelihood = pass->chunks + chunk * pass->chunk_size;
    memset(log_likelihood, 0, pass->chunk_size * sizeof(double));

    MixtureTile tile = pass->tiles[task->worker];
    for (size_t first = begin; first < end; first += MIXTURE_TILE) {
        tile.rows = matrix_row(pass->matrix, first);
        tile.count = size_min(MIXTURE_TILE, end - first);

        if (sweep->given_labels != NULL) {
            take_labels(sweep, first, &tile);
        } else {
            TRY(expect_tile(sweep, &tile, log_likelihood, task));
        }
        if (sweep->scores != NULL) {
            give_scores(sweep, first, &tile);
            continue;
        }
        for (size_t component = 0; component < sweep->mixture->components; component++) {
            TRY(task_check(task));
            pass->kernels->add_moments(sweep->mixture, component, &tile, &moments);
        }
    }
    return STATUS_OK;
}

static Status sweep_rows(Sweep sweep, Task *task) {
    const MixturePass *pass = sweep.pass;
    TRY(parallel_blocks(task, pass->matrix->rows, pass->chunk_rows, sweep_chunk, &sweep));
    for (size_t chunk = 1; chunk < pass->chunk_count; chunk++) {
        algebra_add_multiple(pass->chunks, 1, pass->chunks + chunk * pass->chunk_size,
                             pass->chunk_size);
    }
    return STATUS_OK;
}

Status mixture_sum_labelled(const MixturePass *pass, const Mixture *mixture, const int32_t *labels,
                            Task *task) {
    return sweep_rows((Sweep){.pass = pass, .mixture = mixture, .given_labels = labels}, task);
}

Status mixture_expect(const MixturePass *pass, const Mixture *mixture, double *log_likelihood,
                      Task *task) {
    TRY(sweep_rows((Sweep){.pass = pass, .mixture = mixture}, task));
    *log_likelihood = pass->chunks[0];
    return STATUS_OK;
}

Status mixture_score(const MixturePass *pass, const Mixture *mixture, RowScores scores,
                     Task *task) {
    TRY(sweep_rows((Sweep){.pass = pass, .mixture = mixture, .scores = &scores}, task));
    if (scores.total != NULL) {
        *scores.total = pass->chunks[0];
    }
    return STATUS_OK;
}

/* ---- Maximisation */

/* A component's weight, its mean, and its own covariance without the ridge. */
static Status estimate_component(void *context, size_t component, Task *task) {
    const Maximisation *step = context;
    const MixturePass *pass = step->pass;
    const Mixture *mixture = step->mixture;
    const Moments moments = chunk_moments(pass, 0, mixture->components);
    const size_t columns = mixture->columns;
    const size_t stride = pass->stride;
    const double weight = fmax(moments.weights[component], LEAST_WEIGHT);
    double *shift = moments.firsts + component * stride;
    double *covariance = matrix_row(&mixture->covariances, component);

    mixture->weights[component] = weight / (double)pass->matrix->rows;
    for (size_t line = 0; line < columns; line++) {
        shift[line] /= weight;
        matrix_row(&mixture->means, component)[line] += shift[line];

        if (!gmm_has_correlations(mixture->shape)) {
            const double square = moments.seconds[component * stride + line] / weight;
            covariance[line] = fmax(square - shift[line] * shift[line], 0);
            continue;
        }
        const double *products = moments.seconds + (component * stride + line) * stride;
        for (size_t column = 0; column <= line; column++) {
            const double value = products[column] / weight - shift[line] * shift[column];
            covariance[line * columns + column] = value;
            covariance[column * columns + line] = value;
        }
    }
    return task_check(task);
}

static void tie_covariances(const Mixture *mixture) {
    const Matrix *covariances = &mixture->covariances;
    for (size_t cell = 0; cell < covariances->columns; cell++) {
        double pooled = 0;
        for (size_t component = 0; component < mixture->components; component++) {
            pooled += mixture->weights[component] * matrix_row(covariances, component)[cell];
        }
        for (size_t component = 0; component < mixture->components; component++) {
            matrix_row(covariances, component)[cell] = pooled;
        }
    }
}

static void add_ridges(const Mixture *mixture, size_t component, const Ridges *ridges) {
    double mean = 0;
    for (size_t column = 0; column < mixture->columns; column++) {
        double *variance = variance_at(mixture, component, column);
        *variance += ridges->amounts[column] + ridges->share * *variance;
        mean += *variance / (double)mixture->columns;
    }
    for (size_t column = 0; mixture->shape == GMM_SPHERICAL && column < mixture->columns;
         column++) {
        *variance_at(mixture, component, column) = mean;
    }
}

Status mixture_maximise(const MixturePass *pass, const Ridges *ridges, const Mixture *mixture,
                        Task *task) {
    Maximisation step = {pass, mixture};
    TRY(parallel_each(task, mixture->components, estimate_component, &step));
    if (mixture->shape == GMM_TIED) {
        tie_covariances(mixture);
    }
    for (size_t component = 0; component < mixture->components; component++) {
        add_ridges(mixture, component, ridges);
    }
    return STATUS_OK;
}

/* These two fill the whitener. They return ln det, which is not finite if it is singular. */
static double factor_matrix(const double *covariance, size_t columns, double *whitener) {
    memcpy(whitener, covariance, columns * columns * sizeof *whitener);
    const Matrix lower = {columns, columns, whitener};
    if (!algebra_cholesky(&lower)) {
        return -(double)INFINITY;
    }
    const double log_determinant = algebra_cholesky_log_determinant(&lower);
    algebra_invert_lower(&lower);
    return log_determinant;
}

static double factor_variances(const double *variances, size_t columns, double *whitener) {
    double log_determinant = 0;
    for (size_t column = 0; column < columns; column++) {
        whitener[column] = 1 / sqrt(variances[column]);
        log_determinant += real_log(variances[column]);
    }
    return log_determinant;
}

static Status factor_component(void *context, size_t component, Task *task) {
    const Mixture *mixture = context;
    const size_t columns = mixture->columns;
    const double *covariance = matrix_row(&mixture->covariances, component);
    double *whitener = matrix_row(&mixture->whiteners, component);

    const double log_determinant = gmm_has_correlations(mixture->shape)
                                       ? factor_matrix(covariance, columns, whitener)
                                       : factor_variances(covariance, columns, whitener);
    mixture->log_scales[component] = real_log(mixture->weights[component]) -
                                     ((double)columns * real_log(2 * M_PI) + log_determinant) / 2;
    return task_check(task);
}

Status mixture_factor(Mixture *mixture, bool *singular, Task *task) {
    TRY(parallel_each(task, mixture->components, factor_component, mixture));
    *singular = false;
    for (size_t component = 0; component < mixture->components; component++) {
        *singular |= !isfinite(mixture->log_scales[component]);
    }
    return STATUS_OK;
}
