/* What umap and tsne share: a map of the rows, its plot, and how far it can be trusted. */
#pragma once

#include "commands/graphs.h"
#include "num/metric.h"

#define MAP_KEYS                                                                                   \
    "trustworthiness, trustworthiness_neighbors, trustworthiness_rows, distinct_rows, "            \
    "approximate_neighbors"

typedef struct Map {
    const char *method; /* "UMAP" or "t-SNE" */
    const char *title;  /* of the plot */
    Metric metric;
    size_t distinct_rows;
    bool approximate; /* the neighbour search was */
    Matrix coordinates;
    Reducer reducer;
} Map;

/* Identical rows are embedded once, so limits on options go by this count. */
MUST_CHECK Status map_count_rows(Call *call, const Space *space, Metric *metric,
                                 size_t *distinct_rows);

/* Makes the result, with `map` as a detail, and reports its trustworthiness. The map must live in
 * the call's arena. */
MUST_CHECK Status map_keep(Call *call, const Space *space, const Map *map);
