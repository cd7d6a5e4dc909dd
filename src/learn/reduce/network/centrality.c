#include "learn/reduce/centrality.h"

#include "learn/cluster/communities.h"
#include "learn/cluster/labels.h"

#include <math.h>

enum {
    STARTS = 30,
};

void centrality_measure(const Matrix *weights, const int32_t *communities, const Matrix *values) {
    for (size_t node = 0; node < weights->rows; node++) {
        double sums[CENTRALITIES] = {0};
        for (size_t other = 0; other < weights->rows; other++) {
            const double weight = matrix_row(weights, node)[other];
            const bool is_bridge = communities[node] != communities[other] &&
                                   communities[node] != 0 && communities[other] != 0;
            sums[CENTRALITY_STRENGTH] += fabs(weight);
            sums[CENTRALITY_INFLUENCE] += weight;
            sums[CENTRALITY_BRIDGE] += is_bridge ? fabs(weight) : 0;
        }
        for (size_t kind = 0; kind < CENTRALITIES; kind++) {
            matrix_row(values, kind)[node] = sums[kind];
        }
    }
}

static void list_edges(const Matrix *weights, const Graph *graph) {
    size_t edges = 0;
    for (size_t node = 0; node < graph->points; node++) {
        for (size_t other = 0; other < graph->points; other++) {
            graph->targets[edges] = (uint32_t)other;
            graph->weights[edges] = (float)fabs(matrix_row(weights, node)[other]);
            edges += graph->weights[edges] >= GRAPH_LEAST_WEIGHT;
        }
        graph->starts[node + 1] = edges;
    }
}

Status centrality_communities(const Matrix *weights, Arena *arena, Clustering *communities,
                              Task *task) {
    const size_t count = weights->rows;
    SCRATCH(scratch);
    const Graph graph = {
        .points = count,
        .starts = ARENA_ARRAY(scratch, size_t, count + 1),
        .targets = ARENA_ARRAY(scratch, uint32_t, count * count),
        .weights = ARENA_ARRAY(scratch, float, count *count),
    };
    int32_t *labels = ARENA_ARRAY(arena, int32_t, count);
    TRY(arena_check(scratch, &task->error));
    TRY(arena_check(arena, &task->error));

    list_edges(weights, &graph);
    TRY(communities_find(&graph, &(CommunityOptions){.resolution = 1, .starts = STARTS}, labels,
                         task));
    for (size_t node = 0; node < count; node++) {
        labels[node] = graph.starts[node] < graph.starts[node + 1] ? labels[node] : 0;
    }
    return labels_normalise(labels, count, count, NULL, arena, communities, &task->error);
}
