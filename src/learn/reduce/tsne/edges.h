/* t-SNE's graph, packed for the attraction that reads all of it in every iteration.
 *
 * That pass is bound by memory, so an edge is one word: the target in as many low bits as the
 * points need, and above it the weight, as a float with five bits of exponent. */
#pragma once

#include "learn/graph.h"
#include "num/kernel.h"

enum {
    TSNE_MOST_POINTS = 1 << 22, /* which leaves a weight five binary places */
    TSNE_WEIGHT_SHIFT = 4,
    TSNE_WEIGHT_BIAS = 96 << 23,
};

typedef struct TsneEdges {
    size_t points;
    uint32_t target_mask;
    size_t *starts;  /* multiples of KERNEL_MOST_LANES; as many words follow the last list */
    uint32_t *words; /* a point's list is padded with edges to itself, which pull nothing */
} TsneEdges;

/* From `least` up to, but without, `limit`. */
typedef struct WeightRange {
    float least;
    float limit;
} WeightRange;

/* Packs the edges whose weights are in the range. Their point p is the graph's point order[p]. */
MUST_CHECK Status tsne_edges_pack(const Graph *graph, WeightRange range, const uint32_t *order,
                                  Arena *arena, TsneEdges *edges, Task *task);
