#include "learn/reduce/ica.h"

#include "base/elementary.h"
#include "base/macros.h"
#include "base/parallel.h"
#include "base/random.h"
#include "base/text.h"
#include "ica_kernel.h"
#include "learn/reduce/components.h"
#include "learn/reduce/signs.h"
#include "num/algebra.h"

#include <math.h>
#include <string.h>

enum {
    LEAST_GROUP_BLOCKS = 8,
    MOST_GROUPS = 64,
    MOST_USUAL_STARTS = 20,
    STARTS_BUDGET = 1000000, /* starts, times the values that an iteration handles */
};

/* For a standard normal y, the SD of y tanh(y) - tanh'(y), less what y^2 predicts of it. */
static const double normal_spread = 0.3534672;

/* For the same y, the mean of ln cosh y. */
static const double normal_contrast = 0.3745672;

/* Contrasts within this share of each other belong to the same sources. */
static const double agreement = 2e-3;

typedef struct Search {
    const IcaKernels *kernels;
    size_t rows;
    size_t count;
    size_t block_count;
    size_t group_blocks;
    float *blocks;   /* each has `count` whitened components by ICA_BLOCK_ROWS, padded with zeros */
    Matrix unmixing; /* a source in each row */
    float *single_unmixing;
    float *buffers; /* a block for each thread */
    Matrix sums;    /* for each group of blocks, as the kernel leaves them */
    Matrix update;
} Search;

static float *block_at(const Search *search, float *blocks, size_t index) {
    return blocks + index * search->count * ICA_BLOCK_ROWS;
}

static Status fill_blocks(const Matrix *matrix, const Projection *whitening, const Search *search,
                          Task *task) {
    SCRATCH(scratch);
    Matrix white;
    TRY(projection_apply(whitening, matrix, scratch, &white, task));

    for (size_t row = 0; row < white.rows; row++) {
        float *block = block_at(search, search->blocks, row / ICA_BLOCK_ROWS);
        for (size_t axis = 0; axis < white.columns; axis++) {
            block[axis * ICA_BLOCK_ROWS + row % ICA_BLOCK_ROWS] =
                (float)matrix_row(&white, row)[axis];
        }
    }
    return task_check(task);
}

static Status sum_blocks(void *context, size_t begin, size_t end, Task *task) {
    const Search *search = context;
    double *sums = matrix_row(&search->sums, begin / search->group_blocks);

    memset(sums, 0, search->sums.columns * sizeof *sums);
    for (size_t block = begin; block < end; block++) {
        search->kernels->add_block(block_at(search, search->blocks, block), search->single_unmixing,
                                   search->count, block_at(search, search->buffers, task->worker),
                                   sums);
        TRY(task_check(task));
    }
    return STATUS_OK;
}

/* For each source w, the mean of x tanh(w x) - w tanh'(w x). */
static Status find_update(Search *search, Task *task) {
    const size_t count = search->count;
    for (size_t index = 0; index < count * count; index++) {
        search->single_unmixing[index] = (float)search->unmixing.values[index];
    }
    TRY(parallel_blocks(task, search->block_count, search->group_blocks, sum_blocks, search));
    double *sums = search->sums.values;
    for (size_t group = 1; group < search->sums.rows; group++) {
        algebra_add_multiple(sums, 1, matrix_row(&search->sums, group), search->sums.columns);
    }

    for (size_t source = 0; source < count; source++) {
        const double slope = 1 - sums[count * count + source] / (double)search->rows;
        for (size_t axis = 0; axis < count; axis++) {
            matrix_row(&search->update, source)[axis] =
                sums[source * count + axis] / (double)search->rows -
                slope * matrix_row(&search->unmixing, source)[axis];
        }
    }
    return STATUS_OK;
}

/* Moves to the orthogonal matrix nearest the update. `change` is 1 less the cosine of the widest
 * turn. */
static Status accept_update(const Search *search, double *change, Task *task) {
    const size_t count = search->count;
    TRY(algebra_nearest_orthogonal(&search->update, &search->update, task));

    *change = 0;
    for (size_t source = 0; source < count; source++) {
        const double cosine = algebra_dot(matrix_row(&search->update, source),
                                          matrix_row(&search->unmixing, source), count);
        *change = fmax(*change, 1 - fabs(cosine));
    }
    memcpy(search->unmixing.values, search->update.values, count * count * sizeof(double));
    return STATUS_OK;
}

static Status search_begin(const Matrix *matrix, const Projection *whitening, Arena *arena,
                           Search *search, Task *task) {
    const size_t count = whitening->weights.columns;
    const size_t blocks = size_blocks(matrix->rows, ICA_BLOCK_ROWS);
    const size_t group_blocks = size_max(size_blocks(blocks, MOST_GROUPS), LEAST_GROUP_BLOCKS);
    *search = (Search){
        .kernels = KERNEL_CHOOSE(ica_kernels),
        .rows = matrix->rows,
        .count = count,
        .block_count = blocks,
        .blocks = arena_allocate(arena, blocks * count, ICA_BLOCK_ROWS * sizeof(float)),
        .single_unmixing = arena_allocate(arena, count, count * sizeof(float)),
        .unmixing = matrix_create(arena, count, count),
        .group_blocks = group_blocks,
        .sums = matrix_create(arena, size_blocks(blocks, group_blocks), count * (count + 1)),
        .buffers = arena_allocate(arena, task->threads * count, ICA_BLOCK_ROWS * sizeof(float)),
        .update = matrix_create(arena, count, count),
    };
    TRY(arena_check(arena, &task->error));
    return fill_blocks(matrix, whitening, search, task);
}

static Status start_at_random(const Search *search, uint64_t seed, size_t start, Task *task) {
    Random random = random_stream(seed, start);
    for (size_t index = 0; index < search->count * search->count; index++) {
        search->update.values[index] = random_normal(&random);
    }
    double change;
    return accept_update(search, &change, task);
}

/* By Stein's lemma, y tanh(y) - tanh'(y) averages 0 for a normal y. */
static void measure_departures(const Search *search, double *departures) {
    for (size_t source = 0; source < search->count; source++) {
        const double mean = algebra_dot(matrix_row(&search->update, source),
                                        matrix_row(&search->unmixing, source), search->count);
        departures[source] = mean * sqrt((double)search->rows) / normal_spread;
    }
}

static Status iterate(Search *search, IcaOptions options, double *departures, Ica *ica,
                      Task *task) {
    task_stage(task, "separating sources");
    while (!ica->converged && ica->iterations < options.most_iterations) {
        double change;
        TRY(find_update(search, task));
        measure_departures(search, departures);
        TRY(accept_update(search, &change, task));
        ica->converged = change < options.tolerance;
        TRY(task_progress(task, ++ica->iterations, options.most_iterations));
    }

    /* The search seeks out departures, and finds larger chance ones with more room to look. */
    ica->chance_limit = sqrt(7 + 2 * (double)search->count);
    for (size_t source = 0; source < search->count; source++) {
        ica->normal_sources += fabs(departures[source]) < ica->chance_limit;
    }
    return STATUS_OK;
}

/* What the search maximises: how far each source's mean ln cosh is from a normal one's, summed. */
static Status measure_contrast(const Search *search, double *contrast, Task *task) {
    *contrast = 0;
    for (size_t source = 0; source < search->count; source++) {
        const double *weights = matrix_row(&search->unmixing, source);
        double sum = 0;
        for (size_t row = 0; row < search->rows; row++) {
            const float *values =
                block_at(search, search->blocks, row / ICA_BLOCK_ROWS) + row % ICA_BLOCK_ROWS;
            double value = 0;
            for (size_t axis = 0; axis < search->count; axis++) {
                value += weights[axis] * (double)values[axis * ICA_BLOCK_ROWS];
            }
            sum += fabs(value) + real_log((1 + real_exp(-2 * fabs(value))) / 2);
        }
        *contrast += fabs(sum / (double)search->rows - normal_contrast);
        TRY(task_check(task));
    }
    return STATUS_OK;
}

static size_t usual_starts(size_t rows, size_t count) {
    const size_t work = count * (rows + 16 * count * count);
    return size_min(size_max(STARTS_BUDGET / work, 1), MOST_USUAL_STARTS);
}

/* Leaves the best start's sources in the search. */
static Status try_starts(Search *search, IcaOptions options, uint64_t seed, double *departures,
                         Ica *ica, Task *task) {
    const size_t count = search->count;
    const size_t starts = options.starts > 0 ? options.starts : usual_starts(search->rows, count);
    SCRATCH(scratch);
    const Matrix best = matrix_create(scratch, count, count);
    double *trial_departures = ARENA_ARRAY(scratch, double, count);
    TRY(arena_check(scratch, &task->error));

    double highest = 0;
    for (size_t start = 0; start < starts; start++) {
        Ica trial = {.starts = starts, .replicated = 1};
        double contrast = 0;
        TRY(start_at_random(search, seed, start, task));
        TRY(iterate(search, options, trial_departures, &trial, task));
        TRY(starts > 1 ? measure_contrast(search, &contrast, task) : STATUS_OK);

        const bool alike = start > 0 && trial.converged == ica->converged;
        if (alike && contrast <= highest * (1 + agreement)) {
            ica->replicated += contrast >= highest * (1 - agreement);
        } else if (alike || start == 0 || trial.converged) {
            *ica = trial;
            highest = contrast;
            memcpy(best.values, search->unmixing.values, count * count * sizeof(double));
            memcpy(departures, trial_departures, count * sizeof(double));
        }
    }
    memcpy(search->unmixing.values, best.values, count * count * sizeof(double));
    return STATUS_OK;
}

/* Gives the sources their order and their signs, and expresses them in terms of the features. */
static Status describe(const Pca *pca, const Projection *whitening, const Matrix *unmixing,
                       const double *departures, Arena *arena, Ica *ica, Error *error) {
    const size_t count = unmixing->rows;
    SCRATCH(scratch);
    const Matrix covariances = components_covariances(pca, scratch);
    const Matrix mixing = matrix_create(scratch, covariances.rows, count);
    const Matrix weights = matrix_create(scratch, covariances.rows, count);
    double *shares = ARENA_ARRAY(scratch, double, count);
    double *signs = ARENA_ARRAY(scratch, double, count);
    uint32_t *order = ARENA_ARRAY(scratch, uint32_t, count);
    double *ordered_shares = ARENA_ARRAY(arena, double, count);
    double *ordered_departures = ARENA_ARRAY(arena, double, count);
    TRY(arena_check(scratch, error));
    TRY(arena_check(arena, error));

    algebra_multiply(&covariances, ALGEBRA_PLAIN, unmixing, ALGEBRA_TRANSPOSED, &mixing);
    algebra_multiply(&whitening->weights, ALGEBRA_PLAIN, unmixing, ALGEBRA_TRANSPOSED, &weights);
    for (size_t source = 0; source < count; source++) {
        for (size_t feature = 0; feature < mixing.rows; feature++) {
            shares[source] +=
                real_square(matrix_row(&mixing, feature)[source]) / pca->total_variance;
        }
    }
    components_standardise(pca, &mixing);

    projection_order_by_size(shares, count, order);
    for (size_t source = 0; source < count; source++) {
        signs[source] = signs_of_column(&mixing, source);
        ordered_shares[source] = shares[order[source]];
        ordered_departures[source] = departures[order[source]];
    }
    ica->projection.means = ARENA_COPY(arena, double, pca->means, mixing.rows);
    ica->projection.weights = projection_arrange_columns(arena, &weights, order, signs);
    ica->loadings = projection_arrange_columns(arena, &mixing, order, signs);
    ica->shares = ordered_shares;
    ica->departures = ordered_departures;
    return arena_check(arena, error);
}

Status ica_fit(const Matrix *matrix, IcaOptions options, uint64_t seed, Arena *arena, Ica *ica,
               Task *task) {
    SCRATCH(scratch);
    Components components;
    TRY(components_fit(matrix, (ComponentOptions){.count = options.count}, scratch, &components,
                       task));
    const Pca *pca = &components.pca;
    if (pca->components < options.count) {
        SCRATCH(words);
        return FAIL(&task->error,
                    "These %zu rows of %s have rank %zu: they vary in only that many "
                    "directions, so ICA cannot find %zu sources. Use n=%zu or fewer.",
                    matrix->rows, text_count(words, matrix->columns, "feature"), pca->rank,
                    options.count, pca->rank);
    }

    const Projection whitening = {pca->means, components_whitening(pca, scratch)};
    double *departures = ARENA_ARRAY(scratch, double, pca->components);
    TRY(arena_check(scratch, &task->error));
    const double to_divisor_rows = sqrt((double)matrix->rows / (double)(matrix->rows - 1));
    for (size_t index = 0; index < matrix->columns * pca->components; index++) {
        whitening.weights.values[index] *= to_divisor_rows;
    }

    Search search;
    *ica = (Ica){0};
    TRY(search_begin(matrix, &whitening, scratch, &search, task));
    TRY(try_starts(&search, options, seed, departures, ica, task));
    return describe(pca, &whitening, &search.unmixing, departures, arena, ica, &task->error);
}

static Status refit(const void *options, const Sample *sample, uint64_t seed, Arena *arena,
                    Matrix *coordinates, Task *task) {
    SCRATCH(scratch);
    Ica ica;

    /* Starts differ only by a rotation, which changes no Euclidean distance. */
    IcaOptions once = *(const IcaOptions *)options;
    once.starts = 1;
    TRY(ica_fit(&sample->matrix, once, seed, scratch, &ica, task));
    return projection_apply(&ica.projection, &sample->matrix, arena, coordinates, task);
}

Reducer ica_reducer(const IcaOptions *options) {
    return (Reducer){.fit = refit, .options = options};
}
