/* Communities of a graph, by the Leiden algorithm (Traag, Waltman and van Eck, 2019). */
#pragma once

#include "learn/graph.h"

typedef struct CommunityOptions {
    double resolution; /* 1 for Newman's modularity; more gives smaller communities */
    size_t starts;     /* of which the best is kept */
    uint64_t seed;
} CommunityOptions;

/* Gives each point a label from 1, and at most the number of points. A start goes on until an
 * iteration, which is about linear in the edges, gains under COMMUNITIES_LEAST_GAIN. */
MUST_CHECK Status communities_find(const Graph *graph, const CommunityOptions *options,
                                   int32_t *labels, Task *task);

#define COMMUNITIES_LEAST_GAIN 1e-4

/* The share of the weight that lies within communities, less `resolution` times the share that
 * chance would put there (Newman, 2004; Reichardt and Bornholdt, 2006). NaN without edges. */
MUST_CHECK Status communities_modularity(const Graph *graph, const int32_t *labels,
                                         double resolution, double *modularity, Task *task);
