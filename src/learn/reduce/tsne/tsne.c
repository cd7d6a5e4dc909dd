#include "learn/reduce/tsne.h"

#include "../embedding/layout.h"
#include "base/macros.h"
#include "base/memory.h"
#include "base/random.h"
#include "descent.h"
#include "edges.h"
#include "learn/reduce/affinity.h"

enum {
    BYTES_PER_NEIGHBOUR = 40,
};

static const double usual_perplexity = 30;
static const double start_deviation = 1e-4;

double tsne_default_perplexity(size_t distinct_rows) {
    return fmax(1, fmin(usual_perplexity, floor(((double)distinct_rows - 1) / 3)));
}

static Status find_start(const EmbeddingRows *rows, uint64_t seed, Arena *arena, Matrix *start,
                         Task *task) {
    TRY(embedding_sketch(rows, 2, arena, start, task));

    double variance = 0;
    for (size_t row = 0; row < start->rows; row++) {
        variance += matrix_row(start, row)[0] * matrix_row(start, row)[0] / (double)start->rows;
    }
    const double scale = variance > 0 ? 1 / sqrt(variance) : 0;

    Random random = random_stream(seed, 0);
    for (size_t place = 0; place < 2 * start->rows; place++) {
        const double noise = 0.01 * random_normal(&random);
        start->values[place] = start_deviation * (scale * start->values[place] + noise);
    }
    return STATUS_OK;
}

static Status build_graph(const EmbeddingRows *rows, const TsneOptions *options, Arena *arena,
                          Graph *graph, Tsne *tsne, Task *task) {
    const size_t points = embedding_points(rows);
    const double perplexity = options->perplexity < (double)points
                                  ? options->perplexity
                                  : tsne_default_perplexity(points);
    tsne->neighbours = size_min(points - 1, (size_t)(3 * perplexity + 1));
    TRY(memory_require((double)points * (double)tsne->neighbours * BYTES_PER_NEIGHBOUR, "t-SNE",
                       "Lower the perplexity, or keep fewer rows with filter.", &task->error));

    SCRATCH(scratch);
    Neighbours nearest;
    TRY(embedding_neighbours(rows, tsne->neighbours,
                             options->exact ? NEIGHBOURS_EXACT : NEIGHBOURS_FOR_MAP, scratch,
                             &nearest, task));
    tsne->approximate = nearest.approximate;
    return affinity_gaussian(&nearest, perplexity, arena, graph, task);
}

Status tsne_fit(const EmbeddingRows *rows, const TsneOptions *options, uint64_t seed, Arena *arena,
                Tsne *tsne, Task *task) {
    SCRATCH(scratch);
    TRY(layout_check_rows(rows, "t-SNE", &task->error));
    const size_t points = embedding_points(rows);
    if (points > TSNE_MOST_POINTS) {
        return FAIL(&task->error,
                    "t-SNE takes at most %d distinct rows, and these data have %zu. Keep fewer "
                    "with filter, or use umap.",
                    TSNE_MOST_POINTS, points);
    }

    const double usual_rate = fmax((double)points / options->exaggeration / 4, 50);
    *tsne =
        (Tsne){.learning_rate = options->learning_rate > 0 ? options->learning_rate : usual_rate};
    Graph graph;
    Matrix start;
    TRY(build_graph(rows, options, scratch, &graph, tsne, task));
    TRY(find_start(rows, seed, scratch, &start, task));
    return tsne_descend(&graph, &rows->distinct, &start, options, arena, tsne, task);
}

static Status reduce(const void *options, const Sample *sample, uint64_t seed, Arena *arena,
                     Matrix *coordinates, Task *task) {
    SCRATCH(scratch);
    EmbeddingRows rows;
    Tsne tsne;
    TRY(embedding_rows(&sample->matrix, ((const TsneOptions *)options)->metric, scratch, &rows,
                       task));
    TRY(tsne_fit(&rows, options, seed, arena, &tsne, task));
    *coordinates = tsne.coordinates;
    return STATUS_OK;
}

Reducer tsne_reducer(const TsneOptions *options) {
    return (Reducer){.fit = reduce, .options = options, .distorts = true};
}
