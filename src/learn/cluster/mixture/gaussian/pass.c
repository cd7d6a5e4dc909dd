#include "base/elementary.h"
#include "base/macros.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "completion.h"
#include "num/algebra.h"

#include <math.h>
#include <string.h>

enum {
    FEWEST_CHUNK_TILES = 4,
    FEWEST_CHUNK_CELLS = 1 << 16, /* of rows by moments, to be worth waking a thread for */
    MOST_CHUNKS = 32,
    CHUNK_BUDGET = 8 << 20, /* doubles in all the chunks together */
};

typedef struct Sweep {
    const MixturePass *pass;
    const Mixture *mixture;
    const int32_t *given_labels; /* in place of an expectation step */
    const RowScores *scores;     /* in place of the moments */
} Sweep;

/* ---- Making room */

static Status list_missing(const Matrix *matrix, Arena *arena, MixtureRows *rows, Error *error) {
    size_t count = 0;
    for (size_t cell = 0; cell < matrix->rows * matrix->columns; cell++) {
        count += isnan(matrix->values[cell]) ? 1 : 0;
    }
    size_t *starts = ARENA_ARRAY(arena, size_t, matrix->rows + 1);
    uint32_t *missing = ARENA_ARRAY(arena, uint32_t, count + 1);
    TRY(arena_check(arena, error));

    count = 0;
    for (size_t row = 0; row < matrix->rows; row++) {
        for (uint32_t column = 0; column < matrix->columns; column++) {
            missing[count] = column;
            count += isnan(matrix_row(matrix, row)[column]) ? 1 : 0;
        }
        starts[row + 1] = count;
    }
    rows->missing_starts = starts;
    rows->missing = missing;
    return STATUS_OK;
}

Status mixture_rows_create(const Sample *sample, Arena *arena, MixtureRows *rows, Task *task) {
    const Matrix *matrix = &sample->matrix;
    const size_t room = size_blocks(matrix->rows, MIXTURE_TILE) * MIXTURE_TILE;
    double *by_column = matrix_create(arena, room, matrix->columns).values;
    double *weights = ARENA_ARRAY(arena, double, room);
    TRY(arena_check(arena, &task->error));

    *rows = (MixtureRows){*matrix, by_column, weights, .weighted = sample->weights != NULL};
    for (size_t row = 0; row < matrix->rows; row++) {
        const size_t lane = row % MIXTURE_TILE;
        double *place = by_column + (row - lane) * matrix->columns + lane;
        for (size_t column = 0; column < matrix->columns; column++) {
            place[column * MIXTURE_TILE] = matrix_row(matrix, row)[column];
        }
        weights[row] = sample_weight(sample, row);
        rows->total_weight += weights[row];
        TRY(lane == 0 ? task_check(task) : STATUS_OK);
    }
    return sample->has_missing ? list_missing(matrix, arena, rows, &task->error) : STATUS_OK;
}

static size_t padded(size_t count) {
    return size_blocks(count, MIXTURE_PADDING) * MIXTURE_PADDING;
}

static MixtureTile tile_create(const Mixture *mixture, const MixturePass *pass, Arena *arena) {
    const size_t gathered_rows = gmm_has_correlations(mixture->shape) ? MIXTURE_TILE : 0;
    return (MixtureTile){
        .stride = pass->stride,
        .has_weights = pass->rows->weighted,
        .deviations = matrix_create(arena, gathered_rows, pass->stride).values,
        .gathered = matrix_create(arena, gathered_rows, pass->stride).values,
        .weighted = matrix_create(arena, gathered_rows, pass->stride).values,
        .responsibilities = matrix_create(arena, mixture->components, MIXTURE_TILE).values,
        .peaks = ARENA_ARRAY(arena, double, MIXTURE_TILE),
    };
}

Status mixture_pass_create(const Mixture *mixture, const MixtureRows *rows, Arena *arena,
                           MixturePass *pass, Task *task) {
    const size_t components = mixture->components;
    const size_t stride = padded(mixture->columns);
    const size_t seconds = gmm_has_correlations(mixture->shape) ? stride * stride : stride;
    const size_t chunk_size = padded(1 + components) + components * (stride + seconds);
    const size_t most_chunks = size_min(MOST_CHUNKS, size_max(2, CHUNK_BUDGET / chunk_size));
    const size_t tiles = size_blocks(rows->matrix.rows, MIXTURE_TILE);
    const size_t fewest_tiles =
        size_max(FEWEST_CHUNK_TILES, size_blocks(FEWEST_CHUNK_CELLS, chunk_size * MIXTURE_TILE));
    const size_t chunk_tiles = size_max(fewest_tiles, size_blocks(tiles, most_chunks));

    *pass = (MixturePass){
        .rows = rows,
        .kernels = KERNEL_CHOOSE(mixture_kernels),
        .stride = stride,
        .chunk_rows = chunk_tiles * MIXTURE_TILE,
        .chunk_count = size_max(1, size_blocks(tiles, chunk_tiles)),
        .chunk_size = chunk_size,
    };
    const double bytes = (double)chunk_size * (double)(pass->chunk_count * sizeof(double));
    TRY(memory_require(bytes, "The mixture", "Try a model without covariances, or fewer columns.",
                       &task->error));

    const size_t workers = size_min(task->threads, pass->chunk_count);
    pass->chunks = arena_allocate(arena, pass->chunk_count, chunk_size * sizeof(double));
    pass->tiles = ARENA_ARRAY(arena, MixtureTile, workers);
    if (rows->missing != NULL) {
        pass->completions = ARENA_ARRAY(arena, Completion, workers);
        pass->precisions = matrix_create(arena, components, mixture->covariances.columns);
    }
    TRY(arena_check(arena, &task->error));
    for (size_t worker = 0; worker < workers; worker++) {
        pass->tiles[worker] = tile_create(mixture, pass, arena);
        if (pass->completions != NULL) {
            pass->completions[worker] = completion_create(mixture, pass, arena);
        }
    }
    return arena_check(arena, &task->error);
}

/* ---- Passes */

static Moments chunk_moments(const MixturePass *pass, size_t chunk, size_t components) {
    double *start = pass->chunks + chunk * pass->chunk_size;
    double *firsts = start + padded(1 + components);
    return (Moments){start + 1, firsts, firsts + components * pass->stride};
}

Moments mixture_moments(const MixturePass *pass, const Mixture *mixture) {
    return chunk_moments(pass, 0, mixture->components);
}

static void take_labels(const Sweep *sweep, size_t first, const MixtureTile *tile) {
    memset(tile->responsibilities, 0, sweep->mixture->components * MIXTURE_TILE * sizeof(double));
    for (size_t row = 0; row < tile->count; row++) {
        const size_t component = (size_t)sweep->given_labels[first + row] - 1;
        tile->responsibilities[component * MIXTURE_TILE + row] = tile->weights[row];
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
                scores->probabilities[(first + row) * components + component] =
                    share / tile->weights[row];
            }
        }
        if (scores->labels != NULL) {
            scores->labels[first + row] = (int32_t)likeliest + 1;
        }
        if (scores->log_likelihoods != NULL) {
            scores->log_likelihoods[first + row] =
                tile->peaks[row] - real_log(shares[likeliest * MIXTURE_TILE] / tile->weights[row]);
        }
    }
}

/* Here and below, `completion` is NULL for a tile of complete rows. */
static Status expect_tile(const Sweep *sweep, const MixtureTile *tile, const Completion *completion,
                          double *log_likelihood, Task *task) {
    const Mixture *mixture = sweep->mixture;
    for (size_t component = 0; component < mixture->components; component++) {
        TRY(completion != NULL ? completion_estimate(completion, mixture, component, task)
                               : task_check(task));
        sweep->pass->kernels->find_log_densities(mixture, component, tile);
        if (completion != NULL) {
            completion_correct_densities(completion, component, tile);
        }
    }
    *log_likelihood += sweep->pass->kernels->share_out(mixture, tile);
    return STATUS_OK;
}

static Status sum_tile(const Sweep *sweep, const MixtureTile *tile, const Completion *completion,
                       const Moments *moments, Task *task) {
    for (size_t component = 0; component < sweep->mixture->components; component++) {
        TRY(task_check(task));
        if (completion != NULL) {
            completion_restore(completion, component);
            completion_add_spreads(completion, sweep->mixture, component, tile, moments);
        }
        sweep->pass->kernels->add_moments(sweep->mixture, component, tile, moments);
    }
    return STATUS_OK;
}

static Status sweep_chunk(void *context, size_t begin, size_t end, Task *task) {
    const Sweep *sweep = context;
    const MixturePass *pass = sweep->pass;
    const MixtureRows *rows = pass->rows;
    const size_t chunk = begin / pass->chunk_rows;
    const Moments moments = chunk_moments(pass, chunk, sweep->mixture->components);
    double *log_likelihood = pass->chunks + chunk * pass->chunk_size;
    memset(log_likelihood, 0, pass->chunk_size * sizeof(double));

    MixtureTile tile = pass->tiles[task->worker];
    for (size_t first = begin; first < end; first += MIXTURE_TILE) {
        tile.rows = matrix_row(&rows->matrix, first);
        tile.by_column = rows->by_column + first * rows->matrix.columns;
        tile.weights = rows->weights + first;
        tile.count = size_min(MIXTURE_TILE, end - first);

        Completion *completion = NULL;
        if (rows->missing != NULL &&
            rows->missing_starts[first] < rows->missing_starts[first + tile.count]) {
            completion = &pass->completions[task->worker];
            completion_begin(completion, first, &tile);
        }

        if (sweep->given_labels != NULL) {
            take_labels(sweep, first, &tile);
        } else {
            TRY(expect_tile(sweep, &tile, completion, log_likelihood, task));
        }
        if (sweep->scores != NULL) {
            give_scores(sweep, first, &tile);
        } else {
            TRY(sum_tile(sweep, &tile, completion, &moments, task));
        }
    }
    return STATUS_OK;
}

static Status sweep_rows(Sweep sweep, Task *task) {
    const MixturePass *pass = sweep.pass;
    if (pass->completions != NULL) {
        TRY(completion_find_precisions(sweep.mixture, &pass->precisions, task));
    }
    TRY(parallel_blocks(task, pass->rows->matrix.rows, pass->chunk_rows, sweep_chunk, &sweep));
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
