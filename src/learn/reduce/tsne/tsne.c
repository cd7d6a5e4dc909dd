#include "learn/reduce/tsne.h"

#include "../embedding/layout.h"
#include "base/macros.h"
#include "base/memory.h"
#include "base/random.h"
#include "descent.h"
#include "edges.h"
#include "learn/reduce/affinity.h"
#include "learn/reduce/mds.h"

enum {
    BYTES_PER_NEIGHBOUR = 40,
};

static const double usual_perplexity = 30;
static const double start_deviation = 1e-4;

double tsne_default_perplexity(size_t distinct_rows) {
    return fmax(1, fmin(usual_perplexity, floor(((double)distinct_rows - 1) / 3)));
}

static Status find_start(const Matrix *rows, Metric metric, uint64_t seed, Arena *arena,
                         Matrix *start, Task *task) {
    TRY(mds_sketch(rows, metric, 2, arena, start, task));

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

static Status build_graph(const Matrix *rows, const TsneOptions *options, Arena *arena,
                          Graph *graph, Tsne *tsne, Task *task) {
    const double perplexity = options->perplexity < (double)rows->rows
                                  ? options->perplexity
                                  : tsne_default_perplexity(rows->rows);
    tsne->neighbours = size_min(rows->rows - 1, (size_t)(3 * perplexity + 1));
    TRY(memory_require((double)rows->rows * (double)tsne->neighbours * BYTES_PER_NEIGHBOUR, "t-SNE",
                       "Lower the perplexity, or keep fewer rows with filter.", &task->error));

    SCRATCH(scratch);
    const NeighbourOptions search = {.k = tsne->neighbours,
                                     .metric = options->metric,
                                     .use = options->exact ? NEIGHBOURS_EXACT : NEIGHBOURS_FOR_MAP};
    Neighbours nearest;
    TRY(neighbours_find(rows, &search, scratch, &nearest, task));
    tsne->approximate = nearest.approximate;
    return affinity_gaussian(&nearest, perplexity, arena, graph, task);
}

Status tsne_fit(const Matrix *matrix, const TsneOptions *options, uint64_t seed, Arena *arena,
                Tsne *tsne, Task *task) {
    SCRATCH(scratch);
    Distinct distinct;
    TRY(layout_find_rows(matrix, options->metric, "t-SNE", scratch, &distinct, task));
    const Matrix *rows = &distinct.matrix;
    if (rows->rows > TSNE_MOST_POINTS) {
        return FAIL(&task->error,
                    "t-SNE takes at most %d distinct rows, and these data have %zu. Keep fewer "
                    "with filter, or use umap.",
                    TSNE_MOST_POINTS, rows->rows);
    }

    const double usual_rate = fmax((double)rows->rows / options->exaggeration / 4, 50);
    *tsne =
        (Tsne){.learning_rate = options->learning_rate > 0 ? options->learning_rate : usual_rate};
    Graph graph;
    Matrix start;
    TRY(build_graph(rows, options, scratch, &graph, tsne, task));
    TRY(find_start(rows, options->metric, seed, scratch, &start, task));
    return tsne_descend(&graph, &distinct, &start, options, arena, tsne, task);
}

static Status reduce(const void *options, const Sample *sample, uint64_t seed, Arena *arena,
                     Matrix *coordinates, Task *task) {
    Tsne tsne;
    TRY(tsne_fit(&sample->matrix, options, seed, arena, &tsne, task));
    *coordinates = tsne.coordinates;
    return STATUS_OK;
}

Reducer tsne_reducer(const TsneOptions *options) {
    return (Reducer){.fit = reduce, .options = options, .distorts = true};
}
