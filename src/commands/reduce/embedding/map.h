/* What umap and tsne share: a map of the rows, its plot, and how far it can be trusted. */
#pragma once

#include "commands/graphs.h"
#include "learn/reduce/embedding.h"

#define MAP_KEYS                                                                                   \
    "trustworthiness, trustworthiness_neighbors, trustworthiness_rows, distinct_rows, "            \
    "approximate_neighbors"

typedef struct Map {
    const char *method; /* "UMAP" or "t-SNE" */
    const char *title;  /* of the plot */
    bool approximate;   /* the neighbour search was */
    Matrix coordinates;
    Reducer reducer;
} Map;

/* Identical rows are embedded once, so limits on options go by the number of points. */
MUST_CHECK Status map_find_rows(Call *call, const Space *space, Arena *arena, EmbeddingRows *rows);

/* Makes the result, with `map` as a detail, and reports its trustworthiness. The map must live in
 * the call's arena. */
MUST_CHECK Status map_keep(Call *call, const Space *space, const EmbeddingRows *rows,
                           const Map *map);
