#include "learn/judge/silhouette.h"

#include "base/macros.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "layout.h"
#include "learn/cluster/labels.h"
#include "num/distribution.h"

#include <string.h>

enum {
    BAND_BLOCKS = 512 / SILHOUETTE_BLOCK,

    /* With no more slots than this, every row keeps its sums and each pair is measured once. */
    MOST_KEPT_SLOTS = 128,
};

/* Rounding moves a row by 2^-24 of its distance from the centre. Up to this many times the
 * distances that make its width, that stays in the width's seventh digit. */
static const double SAFE_REACH = 16;
static const char *const STAGE = "measuring silhouettes";

typedef struct Scoring {
    const Clustering *clusterings;
    size_t count;
    Sample rows;           /* only their number and weights */
    const double **totals; /* by clustering, then label */
    SilhouetteLayout layout;
    const SilhouetteKernels *kernels;
    bool keeps_sums;
    size_t round;
    Matrix sums;         /* those of a BlockPair: for each block if kept, or else for each worker */
    double *widths;      /* by clustering, then query */
    int32_t *neighbours; /* likewise */
} Scoring;

/* True if rounding a row to single precision may have shown in mean distances of this size. */
static bool is_too_fine(const Points *points, size_t query, double distance) {
    const double reach = metric_from_surrogate(points->metric, (double)points->norms[query]);
    if (points->metric == METRIC_EUCLIDEAN || points->metric == METRIC_MANHATTAN) {
        return reach > SAFE_REACH * distance;
    }
    return reach > SAFE_REACH * SAFE_REACH * distance;
}

/* Returns false if the sums were not precise enough. */
static bool score_query(const Scoring *scoring, size_t index, size_t query, const double *sums) {
    const SilhouetteLayout *layout = &scoring->layout;
    const Clustering *clustering = &scoring->clusterings[index];
    const size_t own = (size_t)clustering->labels[layout->query_rows[query]];
    const size_t place = index * layout->queries.points.rows + query;
    sums += layout->first_slots[index] * SILHOUETTE_BLOCK + query % SILHOUETTE_BLOCK;

    size_t neighbour = 0;
    double between = (double)INFINITY;
    for (size_t label = 1; own != 0 && label <= clustering->clusters; label++) {
        const double size = scoring->totals[index][label];
        if (label != own && size > 0 && sums[label * SILHOUETTE_BLOCK] / size < between) {
            between = sums[label * SILHOUETTE_BLOCK] / size;
            neighbour = label;
        }
    }
    scoring->neighbours[place] = (int32_t)neighbour;
    const double itself = sample_is_counted(&scoring->rows)
                              ? 1
                              : sample_weight(&scoring->rows, layout->query_rows[query]);
    const double others = scoring->totals[index][own] - itself;
    if (neighbour == 0 || others <= 0) {
        scoring->widths[place] = neighbour == 0 ? (double)NAN : 0;
        return true;
    }

    const double within = sums[own * SILHOUETTE_BLOCK] / others;
    const double larger = fmax(within, between);
    scoring->widths[place] = larger > 0 ? (between - within) / larger : 0;
    return !is_too_fine(&layout->queries.points, query, larger);
}

static size_t count_blocks(const SplitPoints *split) {
    return size_blocks(split->points.rows, SILHOUETTE_BLOCK);
}

static BlockPair start_pair(const SilhouetteLayout *layout, size_t query_block, double *sums) {
    return (BlockPair){.queries = &layout->queries,
                       .targets = &layout->targets,
                       .runs = &layout->runs,
                       .query_block = query_block,
                       .query_sums = sums};
}

/* In a round, a band of blocks meets the one whose number adds up with its own to the round's. So
 * any two meet once, no band is in two meetings at a time, and each sum grows in a fixed order. */
static Status meet_bands(void *context, size_t band, Task *task) {
    const Scoring *scoring = context;
    const size_t blocks = count_blocks(&scoring->layout.targets);
    const size_t bands = size_blocks(blocks, BAND_BLOCKS);
    const size_t other = (scoring->round + bands - band) % bands;
    const size_t last_query = size_min((band + 1) * BAND_BLOCKS, blocks);
    const size_t last_target = size_min((other + 1) * BAND_BLOCKS, blocks);

    for (size_t query = band * BAND_BLOCKS; query < last_query; query++) {
        BlockPair pair = start_pair(&scoring->layout, query, matrix_row(&scoring->sums, query));
        for (size_t target = size_max(other * BAND_BLOCKS, query); target < last_target; target++) {
            TRY(task_check(task));
            pair.target_block = target;
            pair.target_sums = target == query ? NULL : matrix_row(&scoring->sums, target);
            scoring->kernels->add_distances(&pair);
        }
    }
    return STATUS_OK;
}

static Status sum_all_blocks(Scoring *scoring, Task *task) {
    const size_t bands = size_blocks(count_blocks(&scoring->layout.targets), BAND_BLOCKS);
    task_stage(task, STAGE);
    for (scoring->round = 0; scoring->round < bands; scoring->round++) {
        TRY(task_progress(task, scoring->round, bands));
        TRY(parallel_each(task, bands, meet_bands, scoring));
    }
    return STATUS_OK;
}

static Status sum_one_block(const Scoring *scoring, BlockPair pair, Task *task) {
    memset(pair.query_sums, 0, scoring->sums.columns * sizeof *pair.query_sums);
    for (; pair.target_block < count_blocks(pair.targets); pair.target_block++) {
        TRY(task_check(task));
        scoring->kernels->add_distances(&pair);
    }
    return STATUS_OK;
}

static Status score_block(void *context, size_t begin, size_t end, Task *task) {
    const Scoring *scoring = context;
    const size_t block = begin / SILHOUETTE_BLOCK;
    double *sums = matrix_row(&scoring->sums, scoring->keeps_sums ? block : task->worker);

    for (BlockPair pair = start_pair(&scoring->layout, block, sums);; pair.precise = true) {
        if (pair.precise || !scoring->keeps_sums) {
            TRY(sum_one_block(scoring, pair, task));
        }
        bool precise_enough = true;
        for (size_t index = 0; index < scoring->count; index++) {
            for (size_t query = begin; query < end; query++) {
                precise_enough &= score_query(scoring, index, query, sums);
            }
        }
        if (precise_enough || pair.precise) {
            return STATUS_OK;
        }
    }
}

static Status keep_rows(const Scoring *scoring, size_t index, Arena *arena, Silhouette *silhouette,
                        Error *error) {
    const SilhouetteLayout *layout = &scoring->layout;
    const size_t rows = layout->targets.points.rows;
    const size_t queries = layout->queries.points.rows;
    silhouette->widths = ARENA_ARRAY(arena, double, rows);
    silhouette->neighbours = ARENA_ARRAY(arena, int32_t, rows);
    TRY(arena_check(arena, error));

    for (size_t row = 0; row < rows; row++) {
        silhouette->widths[row] = (double)NAN;
    }
    for (size_t query = 0; query < queries; query++) {
        const size_t row = layout->query_rows[query];
        silhouette->widths[row] = scoring->widths[index * queries + query];
        silhouette->neighbours[row] = scoring->neighbours[index * queries + query];
    }
    return STATUS_OK;
}

static Status summarise(const Scoring *scoring, size_t index, Arena *arena, Silhouette *silhouette,
                        Error *error) {
    const Clustering *clustering = &scoring->clusterings[index];
    const size_t rows = scoring->layout.targets.points.rows;
    const size_t queries = scoring->layout.queries.points.rows;

    SCRATCH(scratch);
    double *counts = ARENA_ARRAY(scratch, double, clustering->clusters);
    *silhouette = (Silhouette){.sampled = queries < rows,
                               .by_cluster = ARENA_ARRAY(arena, double, clustering->clusters)};
    TRY(arena_check(scratch, error));
    TRY(arena_check(arena, error));

    double sum = 0;
    double squares = 0;
    double total = 0;
    for (size_t query = 0; query < queries; query++) {
        const double width = scoring->widths[index * queries + query];
        if (!isnan(width)) {
            const int32_t cluster = clustering->labels[scoring->layout.query_rows[query]] - 1;
            const double weight = sample_weight(&scoring->rows, scoring->layout.query_rows[query]);
            silhouette->by_cluster[cluster] += weight * width;
            counts[cluster] += weight;
            total += weight;
            silhouette->scored_rows++;
            const size_t repeats = sample_is_counted(&scoring->rows) ? (size_t)weight : 1;
            silhouette->observations += repeats;
            silhouette->negatives += width < 0 ? repeats : 0;
            sum += weight * width;
            squares += weight * width * width;
        }
    }
    for (size_t cluster = 0; cluster < clustering->clusters; cluster++) {
        double *mean = &silhouette->by_cluster[cluster];
        *mean = counts[cluster] > 0 ? *mean / counts[cluster] : (double)NAN;
    }

    const double scored = (double)silhouette->scored_rows;
    silhouette->mean = scored > 0 ? sum / total : (double)NAN;
    if (silhouette->sampled && scored > 1) {
        const double variance =
            fmax(squares - sum * silhouette->mean, 0) * (scored / total) / (scored - 1);
        const double unsampled_share = 1 - (double)queries / (double)rows;
        silhouette->margin = DISTRIBUTION_NORMAL_975 * sqrt(variance / scored * unsampled_share);
    }
    return STATUS_OK;
}

static Status require_memory(double bytes, Task *task) {
    return memory_require(bytes, "The silhouette", "Keep fewer rows, columns or clusters.",
                          &task->error);
}

static Status score_queries(Scoring *scoring, Arena *arena, Task *task) {
    const SilhouetteLayout *layout = &scoring->layout;
    const size_t queries = layout->queries.points.rows;
    scoring->keeps_sums =
        queries == layout->targets.points.rows && layout->slot_count <= MOST_KEPT_SLOTS;

    const size_t holders = scoring->keeps_sums ? count_blocks(&layout->queries) : task->threads;
    const size_t sums = layout->slot_count * SILHOUETTE_BLOCK;
    TRY(require_memory((double)holders * (double)(sums * sizeof(double)), task));
    scoring->sums = matrix_create(arena, holders, sums);
    scoring->widths = arena_allocate(arena, scoring->count, queries * sizeof(double));
    scoring->neighbours = arena_allocate(arena, scoring->count, queries * sizeof(int32_t));
    TRY(arena_check(arena, &task->error));

    if (scoring->keeps_sums) {
        TRY(sum_all_blocks(scoring, task));
    }
    return parallel_blocks_staged(task, STAGE, queries, SILHOUETTE_BLOCK, score_block, scoring);
}

Status silhouette_score(const Matrix *matrix, const Clustering *clusterings, size_t count,
                        const SilhouetteOptions *options, Arena *arena, Silhouette *silhouettes,
                        Task *task) {
    SCRATCH(scratch);
    Scoring scoring = {
        .clusterings = clusterings,
        .count = count,
        .kernels = KERNEL_CHOOSE(silhouette_kernels),
        .rows = {.matrix.rows = matrix->rows,
                 .weights = options->weights,
                 .weight_kind = options->weight_kind},
        .totals = ARENA_ARRAY(scratch, const double *, count),
    };
    for (size_t index = 0; scoring.totals != NULL && index < count; index++) {
        scoring.totals[index] = labels_totals(&clusterings[index], &scoring.rows, scratch);
    }
    TRY(require_memory((double)matrix->rows * (double)(16 * (matrix->columns + count) + 32), task));
    TRY(silhouette_lay_out(matrix, clusterings, count, options, scratch, &scoring.layout, task));
    TRY(score_queries(&scoring, scratch, task));

    for (size_t index = 0; index < count; index++) {
        TRY(summarise(&scoring, index, arena, &silhouettes[index], &task->error));
        if (options->keeps_rows) {
            TRY(keep_rows(&scoring, index, arena, &silhouettes[index], &task->error));
        }
    }
    return STATUS_OK;
}

const char *silhouette_reading(double mean) {
    if (mean < 0.25) {
        return "no substantial structure";
    }
    if (mean <= 0.5) {
        return "weak structure";
    }
    return mean <= 0.7 ? "reasonable structure" : "strong structure";
}
