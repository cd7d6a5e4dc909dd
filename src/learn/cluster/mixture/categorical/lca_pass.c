#include "lca_pass.h"

#include "base/macros.h"
#include "base/parallel.h"
#include "num/algebra.h"

#include <string.h>

enum {
    FEWEST_CHUNK_TILES = 32,
    MOST_CHUNKS = 16,
};

typedef struct Sweep {
    const LcaPass *pass;
    const Matrix *probabilities; /* with the log-likelihoods, in place of the counts */
    double *log_likelihoods;
} Sweep;

static size_t table_size(const LcaPass *pass) {
    return pass->quads * pass->lines * LCA_LANES;
}

static size_t spare_size(const LcaPass *pass) {
    return pass->quads * (pass->patterns->cell_count + LCA_TILE);
}

Status lca_pass_create(const Patterns *patterns, size_t classes, Arena *arena, LcaPass *pass,
                       Task *task) {
    const size_t tiles = size_blocks(patterns->count, LCA_TILE);
    const size_t chunks = size_min(MOST_CHUNKS, size_max(1, tiles / FEWEST_CHUNK_TILES));
    const size_t chunk_tiles = size_max(1, size_blocks(tiles, chunks));
    *pass = (LcaPass){
        .patterns = patterns,
        .kernels = KERNEL_CHOOSE(lca_kernels),
        .classes = classes,
        .quads = size_blocks(classes, LCA_LANES),
        .lines = 1 + patterns->answers->codebook->categories,
        .chunk_patterns = chunk_tiles * LCA_TILE,
        .chunk_count = size_max(1, size_blocks(tiles, chunk_tiles)),
    };
    const size_t workers = size_min(task->threads, pass->chunk_count);
    pass->probabilities = ARENA_ARRAY(arena, double, table_size(pass));
    pass->counts = arena_allocate(arena, pass->chunk_count, table_size(pass) * sizeof(double));
    pass->log_likelihoods = ARENA_ARRAY(arena, double, pass->chunk_count);
    pass->by_cell = arena_allocate(arena, pass->quads, patterns->cell_count * sizeof(Quad));
    pass->spare = arena_allocate(arena, workers, spare_size(pass) * sizeof(Quad));
    return arena_check(arena, &task->error);
}

void lca_pass_load(const LcaPass *pass, const LatentClasses *model) {
    for (size_t class = 0; class < pass->classes; class ++) {
        double *column = pass->probabilities + lca_column(pass, class);
        column[0] = model->weights[class];
        for (size_t line = 1; line < pass->lines; line++) {
            column[line * LCA_LANES] = matrix_row(&model->probabilities, class)[line - 1];
        }
    }
}

static void give_scores(const Sweep *sweep, const LcaTile *tile) {
    const size_t count = size_min(tile->count, tile->patterns->count - tile->first);
    for (size_t row = 0; row < count; row++) {
        double *shares = matrix_row(sweep->probabilities, tile->first + row);
        for (size_t class = 0; class < sweep->pass->classes; class ++) {
            shares[class] = tile->joint[class / LCA_LANES * LCA_TILE + row][class % LCA_LANES] /
                            tile->totals[row];
        }
        sweep->log_likelihoods[tile->first + row] = tile->log_likelihoods[row];
    }
}

static Status sweep_chunk(void *context, size_t begin, size_t end, Task *task) {
    const Sweep *sweep = context;
    const LcaPass *pass = sweep->pass;
    const size_t chunk = begin / pass->chunk_patterns;
    const size_t cells = pass->patterns->cell_count;
    Quad *counts = pass->spare + task->worker * spare_size(pass);
    memset(counts, 0, pass->quads * cells * sizeof *counts);

    /* Field by field, to spare small fits the clearing of its lists. */
    LcaTile tile;
    tile.patterns = pass->patterns;
    tile.quads = pass->quads;
    tile.joint = counts + pass->quads * cells;

    double log_likelihood = 0;
    for (tile.first = begin; tile.first < end; tile.first += LCA_TILE) {
        TRY(task_check(task));
        tile.count = size_min(LCA_TILE, end - tile.first);
        log_likelihood += pass->kernels->expect(pass->by_cell, &tile);
        if (sweep->probabilities != NULL) {
            give_scores(sweep, &tile);
        } else {
            pass->kernels->count(&tile, counts);
        }
    }

    pass->log_likelihoods[chunk] = log_likelihood;
    Quad *table = (Quad *)(pass->counts + chunk * table_size(pass));
    for (size_t quad = 0; quad < pass->quads; quad++) {
        pass->kernels->collapse(pass->patterns, counts + quad * cells, table + quad * pass->lines);
    }
    return STATUS_OK;
}

static Status sweep_patterns(Sweep sweep, Task *task) {
    const LcaPass *pass = sweep.pass;
    const Patterns *patterns = pass->patterns;
    for (size_t quad = 0; quad < pass->quads; quad++) {
        pass->kernels->expand(patterns, (const Quad *)pass->probabilities + quad * pass->lines,
                              pass->by_cell + quad * patterns->cell_count);
    }
    return parallel_blocks(task, patterns->room, pass->chunk_patterns, sweep_chunk, &sweep);
}

Status lca_pass_count(const LcaPass *pass, double *log_likelihood, Task *task) {
    TRY(sweep_patterns((Sweep){.pass = pass}, task));
    *log_likelihood = pass->log_likelihoods[0];
    for (size_t chunk = 1; chunk < pass->chunk_count; chunk++) {
        *log_likelihood += pass->log_likelihoods[chunk];
        algebra_add_multiple(pass->counts, 1, pass->counts + chunk * table_size(pass),
                             table_size(pass));
    }
    return STATUS_OK;
}

Status lca_pass_score(const LcaPass *pass, const Matrix *probabilities, double *log_likelihoods,
                      Task *task) {
    Sweep sweep = {pass, probabilities};
    sweep.log_likelihoods = log_likelihoods;
    return sweep_patterns(sweep, task);
}
