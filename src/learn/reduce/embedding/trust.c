#include "learn/reduce/trust.h"

#include "base/macros.h"
#include "base/parallel.h"
#include "base/random.h"
#include "num/neighbours.h"
#include "trust_kernel.h"

#include <string.h>

enum {
    /* So many queries pass over so many points while those are in the cache. */
    BLOCK_QUERIES = 8 * POINTS_BLOCK,
    BLOCK_POINTS = 256,
};

typedef struct Audit {
    const TrustKernels *kernels;
    const uint32_t *rows; /* those that are checked */
    size_t k;
    const Matrix *prepared;
    size_t stride; /* every so many rows are the points, among which the rivals are ranked */
    Points points;
    uint32_t *runs; /* for each point, the first of the identical rows around it */
    Points queries;
    Rival *rivals;
    uint32_t *nearer;
} Audit;

static Status rank_block(void *context, size_t first, size_t end, Task *task) {
    const Audit *audit = context;
    const size_t count = audit->points.padded_rows;
    for (size_t begin = 0; begin < count; begin += BLOCK_POINTS) {
        TRY(task_check(task));
        for (size_t query = first; query < end; query += POINTS_BLOCK) {
            audit->kernels->count_nearer(&audit->points, audit->runs, &audit->queries, query,
                                         audit->rivals, audit->k, begin,
                                         size_min(begin + BLOCK_POINTS, count), audit->nearer);
        }
    }
    return STATUS_OK;
}

/* Repeated rows tie, and each tie is settled exactly. They are neighbours in a matrix of features,
 * so one distance can serve them all. */
static void find_runs(const Matrix *matrix, uint32_t *runs) {
    for (size_t row = 1; row < matrix->rows; row++) {
        const bool repeats = memcmp(matrix_row(matrix, row), matrix_row(matrix, row - 1),
                                    matrix->columns * sizeof(double)) == 0;
        runs[row] = repeats ? runs[row - 1] : (uint32_t)row;
    }
}

static Status find_rivals(const Audit *audit, const Matrix *map, Task *task) {
    SCRATCH(scratch);
    const Matrix places = matrix_take_rows(scratch, map, audit->rows, audit->queries.rows);
    TRY(arena_check(scratch, &task->error));
    Neighbours found;
    TRY(neighbours_query(map, &places, METRIC_EUCLIDEAN, audit->k + 1, scratch, &found, task));

    for (size_t query = 0; query < places.rows; query++) {
        const uint32_t row = audit->rows[query];
        const uint32_t *candidate = found.indices + query * found.k;
        for (size_t rank = 0; rank < audit->k; rank++, candidate++) {
            candidate += *candidate == row;
            audit->rivals[query * audit->k + rank] = (Rival){
                metric_surrogate(audit->points.metric, matrix_row(audit->prepared, row),
                                 matrix_row(audit->prepared, *candidate), audit->prepared->columns),
                (uint32_t)size_blocks(*candidate, audit->stride)};
        }
    }
    return STATUS_OK;
}

/* One row's own trustworthiness. */
static double score(const Audit *audit, size_t query) {
    double excess = 0;
    for (size_t place = query * audit->k; place < (query + 1) * audit->k; place++) {
        /* Each point stands for `stride` rows. The row counted itself, which makes ranks start at
         * 1, unless a lower copy is the rival. */
        const Rival *rival = &audit->rivals[place];
        const size_t rank =
            audit->stride * audit->nearer[place] +
            (rival->surrogate == 0 && audit->stride * rival->row < audit->rows[query]);
        excess += rank > audit->k ? (double)(rank - audit->k) : 0;
    }
    const double k = (double)audit->k;
    return 1 - 2 * excess / (k * (2 * (double)audit->prepared->rows - 3 * k - 1));
}

static void summarise(const Audit *audit, Trust *trust) {
    const double count = (double)trust->checked;
    double sum = 0;
    for (size_t query = 0; query < trust->checked; query++) {
        sum += score(audit, query);
    }
    trust->value = sum / count;

    double squares = 0;
    for (size_t query = 0; query < trust->checked; query++) {
        const double deviation = score(audit, query) - trust->value;
        squares += deviation * deviation;
    }
    const double unchecked = 1 - count / (double)audit->prepared->rows;
    trust->standard_error = sqrt(unchecked * squares / (count - 1) / count);
}

static Matrix take_every(Arena *arena, const Matrix *matrix, size_t stride) {
    const Matrix whole = {matrix->rows - matrix->rows % stride, matrix->columns, matrix->values};
    return matrix_thin(arena, &whole, whole.rows / stride);
}

Status trust_measure(const Matrix *matrix, Metric metric, const Matrix *map, uint64_t seed,
                     Trust *trust, Task *task) {
    *trust = (Trust){
        .neighbours = size_min(TRUST_NEIGHBOURS, (matrix->rows - 1) / 2),
        .checked = matrix->rows <= TRUST_MOST_EXACT_ROWS ? matrix->rows : TRUST_SAMPLE,
    };
    SCRATCH(scratch);
    uint32_t *rows = ARENA_ARRAY(scratch, uint32_t, matrix->rows);
    TRY(arena_check(scratch, &task->error));
    Random random = random_stream(seed, 0);
    random_permutation(&random, rows, matrix->rows);

    const Matrix sample = matrix_take_rows(scratch, matrix, rows, trust->checked);
    const size_t stride = size_blocks(matrix->rows, TRUST_MOST_RANKED_ROWS);
    const Matrix ranked = take_every(scratch, matrix, stride);
    Audit audit = {
        .kernels = KERNEL_CHOOSE(trust_kernels),
        .rows = rows,
        .k = trust->neighbours,
        .prepared = matrix,
        .stride = stride,
        .runs = ARENA_ARRAY(scratch, uint32_t, ranked.rows),
        .rivals = ARENA_ARRAY(scratch, Rival, trust->checked * trust->neighbours),
        .nearer = ARENA_ARRAY(scratch, uint32_t, trust->checked * trust->neighbours),
    };
    TRY(arena_check(scratch, &task->error));
    TRY(points_pack(&ranked, metric, scratch, &audit.points, task));
    TRY(points_pack_like(&audit.points, &sample, scratch, &audit.queries, task));
    if (metric_is_general(metric)) {
        TRY(points_lay_panels(&audit.queries, scratch, task));
    }

    find_runs(&ranked, audit.runs);
    TRY(find_rivals(&audit, map, task));
    TRY(parallel_blocks_staged(task, "checking the map", trust->checked, BLOCK_QUERIES, rank_block,
                               &audit));
    summarise(&audit, trust);
    return STATUS_OK;
}
