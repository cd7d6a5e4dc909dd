#include "learn/cluster/leiden.h"

#include "base/limits.h"
#include "base/macros.h"
#include "base/memory.h"
#include "base/number.h"
#include "learn/cluster/labels.h"
#include "learn/reduce/affinity.h"
#include "learn/reduce/embedding.h"

enum {
    FEWEST_ROWS = 3,
    BYTES_PER_NEIGHBOUR = 80, /* both ends of an edge, in four graphs, and the lists */
    MOST_STARTS = 10,
    AFFORDABLE_EDGES = 500000, /* over all starts, counted at both ends */
};

/* Numbers the points breadth first, so that neighbours lie together in memory. */
static Status arrange(const Graph *scattered, const Distinct *distinct, Arena *arena,
                      LeidenGraph *graph, Task *task) {
    SCRATCH(scratch);
    Pieces pieces;
    TRY(graph_pieces(scattered, scratch, &pieces, task));
    TRY(graph_renumber(scattered, pieces.order, arena, &graph->graph, task));
    uint32_t *places = ARENA_ARRAY(scratch, uint32_t, scattered->points);
    uint32_t *points = ARENA_ARRAY(arena, uint32_t, graph->rows);
    TRY(arena_check(scratch, &task->error));
    TRY(arena_check(arena, &task->error));

    for (size_t place = 0; place < scattered->points; place++) {
        places[pieces.order[place]] = (uint32_t)place;
    }
    for (size_t row = 0; row < graph->rows; row++) {
        points[row] = places[distinct->of_row[row]];
    }
    graph->points = points;
    return STATUS_OK;
}

/* Each member of the population would have edges of its own, so an edge counts by the mean of its
 * ends' weights. Only their ratios matter, and the largest is taken as 1. */
static Status weigh_edges(const double *weights, const LeidenGraph *leiden, Error *error) {
    const Graph *graph = &leiden->graph;
    SCRATCH(scratch);
    double *means = ARENA_ARRAY(scratch, double, graph->points);
    uint32_t *counts = ARENA_ARRAY(scratch, uint32_t, graph->points);
    TRY(arena_check(scratch, error));

    for (size_t row = 0; row < leiden->rows; row++) {
        means[leiden->points[row]] += weights[row];
        counts[leiden->points[row]]++;
    }
    double largest = 0;
    for (size_t point = 0; point < graph->points; point++) {
        means[point] /= counts[point];
        largest = fmax(largest, means[point]);
    }
    for (size_t point = 0; point < graph->points; point++) {
        for (size_t edge = graph->starts[point]; edge < graph->starts[point + 1]; edge++) {
            const double share = (means[point] + means[graph->targets[edge]]) / 2 / largest;
            graph->weights[edge] = fmaxf(graph->weights[edge] * (float)share, GRAPH_LEAST_WEIGHT);
        }
    }
    return STATUS_OK;
}

Status leiden_graph(const Sample *sample, const LeidenOptions *options, Arena *arena,
                    LeidenGraph *graph, Task *task) {
    const Matrix *matrix = &sample->matrix;
    SCRATCH(scratch);
    EmbeddingRows rows;
    TRY(embedding_rows(matrix, options->metric, scratch, &rows, task));
    const size_t points = embedding_points(&rows);
    if (points < FEWEST_ROWS) {
        return FAIL(&task->error,
                    "A graph of neighbours needs at least %d distinct rows, and these data have "
                    "%zu under the %s metric. Keep more rows or features.",
                    FEWEST_ROWS, points, metric_names[metric_unshared(options->metric)]);
    }
    *graph = (LeidenGraph){
        .rows = matrix->rows,
        .neighbours = size_min(options->neighbours, points - 1),
    };
    TRY(memory_require((double)points * BYTES_PER_NEIGHBOUR * (double)graph->neighbours, "Leiden",
                       "Lower n_neighbors, or keep fewer rows with filter.", &task->error));

    Neighbours nearest;
    TRY(embedding_neighbours(&rows, graph->neighbours - 1,
                             options->exact ? NEIGHBOURS_EXACT : NEIGHBOURS_FOR_GROUPS, scratch,
                             &nearest, task));
    graph->approximate = nearest.approximate;

    Graph scattered;
    TRY(affinity_fuzzy(&nearest, scratch, &scattered, task));
    TRY(arrange(&scattered, &rows.distinct, arena, graph, task));
    return sample->weights != NULL && !sample_is_counted(sample)
               ? weigh_edges(sample->weights, graph, &task->error)
               : STATUS_OK;
}

size_t leiden_starts(const LeidenGraph *graph) {
    const size_t edges = graph->graph.starts[graph->graph.points];
    return size_min(MOST_STARTS, size_max(1, AFFORDABLE_EDGES / (edges + 1)));
}

Status leiden_divide(const LeidenGraph *graph, const double *weights,
                     const CommunityOptions *options, Arena *arena, Clustering *clustering,
                     double *modularity, Task *task) {
    SCRATCH(scratch);
    int32_t *communities = ARENA_ARRAY(scratch, int32_t, graph->graph.points);
    int32_t *labels = ARENA_ARRAY(arena, int32_t, graph->rows);
    TRY(arena_check(scratch, &task->error));
    TRY(arena_check(arena, &task->error));

    TRY(communities_find(&graph->graph, options, communities, task));
    TRY(communities_modularity(&graph->graph, communities, 1, modularity, task));

    for (size_t row = 0; row < graph->rows; row++) {
        labels[row] = communities[graph->points[row]];
    }
    TRY(labels_normalise_weighted(labels, weights, graph->rows, graph->graph.points, NULL, arena,
                                  clustering, &task->error));
    if (clustering->clusters > LIMIT_CLUSTERS) {
        return FAIL(&task->error,
                    "That gives %s clusters, and the limit is %s. Lower resolution, or raise "
                    "n_neighbors.",
                    number_grouped(clustering->clusters).text, number_grouped(LIMIT_CLUSTERS).text);
    }
    return STATUS_OK;
}

static Status cluster(const LeidenOptions *options, const Sample *sample, uint64_t seed,
                      size_t most_starts, Arena *arena, Clustering *clustering, Task *task) {
    SCRATCH(scratch);
    LeidenGraph graph;
    TRY(leiden_graph(sample, options, scratch, &graph, task));

    const CommunityOptions search = {options->resolution,
                                     size_min(most_starts, leiden_starts(&graph)), seed};
    double modularity;
    return leiden_divide(&graph, sample->weights, &search, arena, clustering, &modularity, task);
}

static Status fit(const void *options, const Sample *sample, uint64_t seed, Arena *arena,
                  Clustering *clustering, Task *task) {
    return cluster(options, sample, seed, MOST_STARTS, arena, clustering, task);
}

static Status refit(const void *options, const Sample *sample, uint64_t seed, Arena *arena,
                    Clustering *clustering, Task *task) {
    return cluster(options, sample, seed, 1, arena, clustering, task);
}

Clusterer leiden_clusterer(const LeidenOptions *options) {
    return (Clusterer){.fit = fit,
                       .refit = refit,
                       .options = options,
                       .metric = options->metric,
                       .uses_seed = true};
}
