/* Placing new rows on a map. Each goes where the attraction to its nearest fitted rows, which is
 * UMAP's sum of w log(1 + a d^2b), is least. That is found by iteratively reweighted means from the
 * nearest one's place, so a row between two islands joins one and is not left in the sea. Nothing
 * is random, and no new row affects another. The time is that of the neighbour search. */
#include "learn/reduce/umap.h"

#include "base/elementary.h"
#include "base/macros.h"
#include "base/parallel.h"
#include "learn/reduce/affinity.h"

#include <string.h>

enum {
    ROUNDS = 10,
    BLOCK_ROWS = 256,
};

/* Added to squared distances on the map, since the pull of a neighbour at 0 is infinite. */
static const double softening = 1e-3;

typedef struct Placement {
    const UmapEmbedding *embedding;
    Neighbours nearest;
    const float *weights;
    Matrix places;
} Placement;

static void move_to_mean(const Placement *job, size_t row) {
    const UmapEmbedding *embedding = job->embedding;
    const size_t axes = job->places.columns;
    double *place = matrix_row(&job->places, row);
    double sums[UMAP_MOST_DIMENSIONS];
    double total = 0;
    memset(sums, 0, axes * sizeof *sums);

    for (size_t edge = row * embedding->neighbours; edge < (row + 1) * embedding->neighbours;
         edge++) {
        const double *other = matrix_row(&embedding->coordinates, job->nearest.indices[edge]);
        const double square = metric_squared_distance(place, other, axes) + softening;
        const double power = embedding->curve.a * real_exp(embedding->curve.b * real_log(square));
        const double pull = (double)job->weights[edge] * power / (square * (1 + power));
        for (size_t axis = 0; axis < axes; axis++) {
            sums[axis] += pull * other[axis];
        }
        total += pull;
    }
    for (size_t axis = 0; total > 0 && isfinite(total) && axis < axes; axis++) {
        place[axis] = sums[axis] / total;
    }
}

/* A copy of a fitted row stays at that row's place. */
static Status place_range(void *context, size_t begin, size_t end, UNUSED Task *task) {
    const Placement *job = context;
    for (size_t row = begin; row < end; row++) {
        const size_t first = row * job->embedding->neighbours;
        memcpy(matrix_row(&job->places, row),
               matrix_row(&job->embedding->coordinates, job->nearest.indices[first]),
               job->places.columns * sizeof(double));
        for (size_t round = 0; job->nearest.distances[first] > 0 && round < ROUNDS; round++) {
            move_to_mean(job, row);
        }
    }
    return STATUS_OK;
}

static Status place_rows(const void *parameters, const Matrix *matrix, Arena *arena,
                         Matrix *coordinates, Task *task) {
    SCRATCH(scratch);
    const UmapEmbedding *embedding = parameters;
    Placement job = {embedding,
                     .places = matrix_create(arena, matrix->rows, embedding->coordinates.columns)};
    TRY(arena_check(arena, &task->error));
    TRY(neighbours_query(&embedding->rows, matrix, embedding->metric, embedding->neighbours,
                         scratch, &job.nearest, task));
    TRY(affinity_fuzzy_weights(&job.nearest, scratch, &job.weights, task));
    *coordinates = job.places;
    return parallel_blocks_staged(task, "placing rows", matrix->rows, BLOCK_ROWS, place_range,
                                  &job);
}

static Status check_embedding(void *parameters, UNUSED size_t inputs, UNUSED Arena *arena,
                              Task *task) {
    const UmapEmbedding *embedding = parameters;
    if (embedding->neighbours > embedding->rows.rows || embedding->metric == METRIC_PRECOMPUTED) {
        return MODEL_DAMAGED(&task->error, "neighbors", "cannot be found among its rows");
    }
    return embedding->coordinates.columns <= UMAP_MOST_DIMENSIONS
               ? STATUS_OK
               : MODEL_DAMAGED(&task->error, "coordinates", "has too many dimensions");
}

const ModelType umap_model_type = {
    .name = "umap",
    .size = sizeof(UmapEmbedding),
    .fields =
        (const ModelField[]){
            {"metric", MODEL_CHOICE, offsetof(UmapEmbedding, metric),
             .choices = metric_saved_names},
            {"neighbors", MODEL_COUNT, offsetof(UmapEmbedding, neighbours)},
            {"a", MODEL_NUMBER, offsetof(UmapEmbedding, curve.a)},
            {"b", MODEL_NUMBER, offsetof(UmapEmbedding, curve.b)},
            {"rows", MODEL_MATRIX, offsetof(UmapEmbedding, rows), .length = MODEL_ROWS,
             .columns = MODEL_INPUTS, .may_miss = true},
            {"coordinates", MODEL_MATRIX, offsetof(UmapEmbedding, coordinates),
             .length = MODEL_ROWS, .columns = MODEL_OUTPUTS},
            {0},
        },
    .holds_rows = true,
    .project = place_rows,
    .complete = check_embedding,
};

Model umap_model(const UmapEmbedding *embedding) {
    return (Model){&umap_model_type, embedding, embedding->rows.columns,
                   embedding->coordinates.columns};
}
