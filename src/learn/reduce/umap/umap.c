#include "learn/reduce/umap.h"

#include "../embedding/layout.h"
#include "base/macros.h"
#include "base/memory.h"
#include "base/random.h"
#include "descent.h"
#include "learn/reduce/affinity.h"
#include "spectral.h"

#include <string.h>

enum {
    BYTES_PER_NEIGHBOUR = 48,
    BYTES_PER_ROW = 600,
    BYTES_PER_COORDINATE = 32,
};

typedef struct UmapParts {
    Graph graph;
    Pieces pieces;
    Matrix components; /* the leading principal ones, which guide the start */
} UmapParts;

Status umap_graph(const EmbeddingRows *rows, const UmapOptions *options, Arena *arena,
                  UmapGraph *graph, Task *task) {
    UmapParts *parts = ARENA_NEW(arena, UmapParts);
    TRY(arena_check(arena, &task->error));
    TRY(layout_check_rows(rows, "UMAP", &task->error));

    const size_t points = embedding_points(rows);
    const size_t neighbours = size_min(options->neighbours, points - 1);
    TRY(memory_require((double)points * (BYTES_PER_ROW + BYTES_PER_NEIGHBOUR * (double)neighbours),
                       "UMAP", "Lower n_neighbors, or keep fewer rows with filter.", &task->error));

    /* The search has no seed, so that the graph can serve again under another. */
    SCRATCH(scratch);
    Neighbours nearest;
    TRY(embedding_neighbours(rows, neighbours - 1,
                             options->exact ? NEIGHBOURS_EXACT : NEIGHBOURS_FOR_MAP, scratch,
                             &nearest, task));
    TRY(affinity_fuzzy(&nearest, arena, &parts->graph, task));
    TRY(graph_pieces(&parts->graph, arena, &parts->pieces, task));
    TRY(embedding_sketch(rows, SPECTRAL_MOST_DIMENSIONS, arena, &parts->components, task));

    *graph = (UmapGraph){
        .distinct_rows = points,
        .neighbours = neighbours,
        .metric = options->metric,
        .pieces = parts->pieces.count,
        .approximate = nearest.approximate,
        .parts = parts,
    };
    return STATUS_OK;
}

static void copy_first_columns(const Matrix *from, const Matrix *to) {
    for (size_t row = 0; row < from->rows; row++) {
        memcpy(matrix_row(to, row), matrix_row(from, row),
               size_min(from->columns, to->columns) * sizeof(double));
    }
}

/* The first axes are the graph's eigenvectors, and any further ones principal components. */
static Status find_start(const EmbeddingRows *rows, const UmapGraph *graph, size_t dimensions,
                         uint64_t seed, Arena *arena, Matrix *start, Task *task) {
    const UmapParts *parts = graph->parts;
    const Matrix spectral =
        matrix_create(arena, graph->distinct_rows, size_min(dimensions, SPECTRAL_MOST_DIMENSIONS));
    TRY(arena_check(arena, &task->error));
    task_stage(task, "finding a start");
    copy_first_columns(&parts->components, &spectral);
    TRY(spectral_layout(&parts->graph, &parts->pieces, seed, &spectral, task));

    *start = spectral;
    if (dimensions > spectral.columns) {
        TRY(embedding_sketch(rows, dimensions, arena, start, task));
        copy_first_columns(&spectral, start);
    }
    return STATUS_OK;
}

Status umap_embed(const EmbeddingRows *rows, const UmapGraph *graph, const UmapOptions *options,
                  uint64_t seed, Arena *arena, Matrix *coordinates, Task *task) {
    const UmapParts *parts = graph->parts;
    TRY(memory_require((double)graph->distinct_rows * (double)options->dimensions *
                           BYTES_PER_COORDINATE,
                       "UMAP", "Lower n, or keep fewer rows with filter.", &task->error));
    SCRATCH(scratch);
    Matrix start;
    TRY(find_start(rows, graph, options->dimensions, random_derive(seed, 0), scratch, &start,
                   task));
    return umap_descend(&parts->graph, &rows->distinct, &start, options, random_derive(seed, 1),
                        arena, coordinates, task);
}

static Status reduce(const void *options, const Sample *sample, uint64_t seed, Arena *arena,
                     Matrix *coordinates, Task *task) {
    SCRATCH(scratch);
    EmbeddingRows rows;
    UmapGraph graph;
    TRY(embedding_rows(&sample->matrix, ((const UmapOptions *)options)->metric, scratch, &rows,
                       task));
    TRY(umap_graph(&rows, options, scratch, &graph, task));
    return umap_embed(&rows, &graph, options, seed, arena, coordinates, task);
}

Reducer umap_reducer(const UmapOptions *options) {
    return (Reducer){.fit = reduce, .options = options, .distorts = true};
}
