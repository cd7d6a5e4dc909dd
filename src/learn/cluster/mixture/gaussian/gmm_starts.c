/* k-means alone would offer only round groups side by side. The other starts also reach groups that
 * lie along one another or inside one another, and small ones. */
#include "gmm_model.h"

#include "base/random.h"
#include "num/algebra.h"

#include <math.h>
#include <string.h>

typedef enum StartKind {
    START_KMEANS,
    START_UPRIGHT, /* narrow components without correlations, on random rows */
    START_ALIGNED, /* with the table's own correlations */
    START_NESTED,  /* near the centre, and of different sizes */
    START_KINDS,
} StartKind;

/* The first three take a component from its place, to share another's rows instead. */
typedef enum Variation {
    VARY_BESIDE,
    VARY_SMALL,
    VARY_AROUND,
    VARY_BLURRED, /* all are shaken and widened, so that rows on the borders choose again */
    VARIATIONS,
} Variation;

/* How far each half of a split component moves, in its SDs. */
static const double PARTING = 0.7;

/* Looser than k-means' own, since the mixture will move the means further than that anyway. */
static const double GUESS_TOLERANCE = 1e-2;
static const size_t GUESS_ITERATIONS = 300;

Status gmm_fit_labelled(const GmmModel *model, const int32_t *labels, const Mixture *mixture,
                        Task *task) {
    SCRATCH(scratch);
    MixturePass pass;
    TRY(mixture_pass_create(mixture, &model->filled, scratch, &pass, task));
    TRY(mixture_sum_labelled(&pass, mixture, labels, task));
    return mixture_maximise(&pass, &model->ridges, mixture, task);
}

Status gmm_guess(const Matrix *matrix, size_t components, size_t starts, uint64_t seed,
                 Arena *arena, Kmeans *guess, Task *task) {
    const KmeansOptions options = {
        .clusters = components,
        .starts = starts,
        .max_iterations = GUESS_ITERATIONS,
        .tolerance = GUESS_TOLERANCE,
    };
    return kmeans_fit(&options, matrix, seed, arena, guess, task);
}

static Status start_from_guess(GmmWorkspace *workspace, const Kmeans *guess, Task *task) {
    Mixture *mixture = &workspace->mixture;
    memcpy(mixture->means.values, guess->centroids.values,
           mixture->components * mixture->columns * sizeof(double));
    return gmm_fit_labelled(workspace->model, guess->clustering.labels, mixture, task);
}

/* A component can then not be widened or narrowed on its own. */
static bool has_ties(const Mixture *mixture) {
    return gmm_ties_variances(mixture->shape) || gmm_ties_covariances(mixture->shape);
}

static double random_between(Random *random, double least, double most) {
    return least + (most - least) * random_uniform(random);
}

/* Gives a component another's covariance times `factor`. */
static void copy_covariance(const Mixture *from, size_t source, double factor, const Mixture *to,
                            size_t component) {
    const double *covariance = matrix_row(&from->covariances, source);
    for (size_t cell = 0; cell < to->covariances.columns; cell++) {
        matrix_row(&to->covariances, component)[cell] = factor * covariance[cell];
    }
}

static void drop_correlations(const Mixture *mixture, size_t component) {
    double *covariance = matrix_row(&mixture->covariances, component);
    for (size_t cell = 0; cell < mixture->covariances.columns; cell++) {
        covariance[cell] = cell % (mixture->columns + 1) == 0 ? covariance[cell] : 0;
    }
}

/* Moves a mean `share` of the way from `origin` to a random row. */
static void move_towards_row(const Matrix *matrix, const double *origin, double share,
                             Random *random, double *mean) {
    const double *row = matrix_row(matrix, random_below(random, matrix->rows));
    for (size_t column = 0; column < matrix->columns; column++) {
        mean[column] = origin[column] + share * (row[column] - origin[column]);
    }
}

static void start_from_rows(const GmmWorkspace *workspace, StartKind kind, Random *random) {
    const GmmModel *model = workspace->model;
    const Mixture *mixture = &workspace->mixture;
    const bool nests = kind == START_NESTED && !has_ties(mixture);

    /* The more columns, the more a random row or factor changes the densities. */
    const double reach = fmin(1, 2 / sqrt((double)mixture->columns));
    const double share = kind == START_UPRIGHT ? 1 : kind == START_ALIGNED ? reach : reach / 2;
    const double common = kind == START_UPRIGHT ? random_between(random, 0.1, 0.6) : 0.5;
    for (size_t component = 0; component < mixture->components; component++) {
        const double factor = nests ? 1 + reach * random_between(random, -0.9, 0.6) : common;
        mixture->weights[component] = 1 / (double)mixture->components;
        move_towards_row(&model->filled.matrix, model->whole->means.values, share, random,
                         matrix_row(&mixture->means, component));
        copy_covariance(model->whole, 0, factor, mixture, component);
        if (kind == START_UPRIGHT && gmm_has_correlations(mixture->shape)) {
            drop_correlations(mixture, component);
        }
    }
}

Status gmm_start(void *context, size_t index, uint64_t seed, double *parameters, Task *task) {
    GmmWorkspace *workspace = context;
    const GmmModel *model = workspace->model;
    const StartKind kind = (StartKind)(index % START_KINDS);
    SCRATCH(scratch);
    Kmeans guess = {0};
    if (index == 0 && model->guess != NULL) {
        guess = *model->guess;
    } else if (kind == START_KMEANS) {
        TRY(gmm_guess(&model->filled.matrix, model->components, 1, seed, scratch, &guess, task));
    }

    /* A sample may have too few distinct rows for k-means. */
    if (guess.centroids.values != NULL && guess.centroids.rows == model->components) {
        TRY(start_from_guess(workspace, &guess, task));
    } else {
        Random random = random_stream(seed, 0);
        start_from_rows(workspace, kind, &random);
    }
    mixture_write(&workspace->mixture, parameters);
    return STATUS_OK;
}

/* ---- Variations */

/* Parts two equal components along a random direction. */
static Status part_means(const Mixture *mixture, size_t first, size_t second, Random *random,
                         Error *error) {
    const size_t columns = mixture->columns;
    SCRATCH(scratch);
    double *direction = ARENA_ARRAY(scratch, double, columns);
    TRY(arena_check(scratch, error));
    for (size_t column = 0; column < columns; column++) {
        direction[column] = random_normal(random) / sqrt(mixture_variance(mixture, first, column));
    }

    const double spread = sqrt(mixture_covariance_along(mixture, first, direction, direction));
    const double *covariance = matrix_row(&mixture->covariances, first);
    for (size_t column = 0; column < columns; column++) {
        const double along = gmm_has_correlations(mixture->shape)
                                 ? algebra_dot(covariance + column * columns, direction, columns)
                                 : covariance[column] * direction[column];
        double *mean = matrix_row(&mixture->means, first) + column;
        matrix_row(&mixture->means, second)[column] = *mean + PARTING * along / spread;
        *mean -= PARTING * along / spread;
    }
    return STATUS_OK;
}

static void blur(const GmmModel *model, const Mixture *mixture, Random *random) {
    const double amount = random_between(random, 0, 0.6);
    for (size_t component = 0; component < mixture->components; component++) {
        double *mean = matrix_row(&mixture->means, component);
        move_towards_row(&model->filled.matrix, mean, amount / 2, random, mean);
        algebra_add_multiple(matrix_row(&mixture->covariances, component), amount * amount,
                             model->whole->covariances.values, mixture->covariances.columns);
    }
}

/* The moved component takes `share` of its host's weight, and all divide what it had. */
static void move_weight(const Mixture *mixture, size_t moved, size_t host, double share) {
    mixture->weights[moved] = share * mixture->weights[host];
    mixture->weights[host] -= mixture->weights[moved];
    double total = 0;
    for (size_t component = 0; component < mixture->components; component++) {
        total += mixture->weights[component];
    }
    for (size_t component = 0; component < mixture->components; component++) {
        mixture->weights[component] /= total;
    }
}

static Status relocate(const GmmModel *model, const Mixture *mixture, Variation variation,
                       Random *random, Error *error) {
    const size_t components = mixture->components;
    const size_t moved = random_below(random, components);
    const size_t host = (moved + 1 + random_below(random, components - 1)) % components;
    const bool small = variation == VARY_SMALL;
    move_weight(mixture, moved, host, small ? 0.2 : 0.5);
    if (variation == VARY_BESIDE) {
        copy_covariance(mixture, host, 1, mixture, moved);
        return part_means(mixture, host, moved, random, error);
    }

    const double factor = small ? random_between(random, 0.1, 0.7) : 2;
    copy_covariance(mixture, host, has_ties(mixture) ? 1 : factor, mixture, moved);
    move_towards_row(&model->filled.matrix, matrix_row(&mixture->means, host), small ? 1 : 0.3,
                     random, matrix_row(&mixture->means, moved));
    return STATUS_OK;
}

Status gmm_vary(void *context, const double *origin, size_t index, uint64_t seed,
                double *parameters, Task *task) {
    const GmmWorkspace *workspace = context;
    const Variation variation = (Variation)(index % VARIATIONS);
    Random random = random_stream(seed, 0);
    mixture_read(&workspace->mixture, origin);
    if (variation == VARY_BLURRED) {
        blur(workspace->model, &workspace->mixture, &random);
    } else {
        TRY(relocate(workspace->model, &workspace->mixture, variation, &random, &task->error));
    }
    mixture_write(&workspace->mixture, parameters);
    return STATUS_OK;
}
