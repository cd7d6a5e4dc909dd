/* The one neighbour search: the k nearest rows of every row. */
#pragma once

#include "base/task.h"
#include "num/kdtree.h"

enum {
    NEIGHBOURS_SHARED = 20, /* lists this long serve the defaults of every method but t-SNE */
};

/* A search of a large, wide table is approximate where that is much faster, as its use allows. */
typedef enum NeighbourUse {
    NEIGHBOURS_EXACT,
    NEIGHBOURS_FOR_MAP,
    NEIGHBOURS_FOR_GROUPS, /* or outliers: exact on larger tables than for a map */
} NeighbourUse;

typedef struct NeighbourOptions {
    size_t k;
    Metric metric;
    NeighbourUse use;
} NeighbourOptions;

/* Row r's neighbours are at r * k onwards, nearest first; of equally near rows the lower first. */
typedef struct Neighbours {
    size_t rows;
    size_t k;
    uint32_t *indices;
    double *distances;
    bool approximate; /* some true neighbours may be missing; the distances are still exact */
} Neighbours;

typedef struct KeptGraph {
    Arena arena;
    uint64_t key; /* a hash of the rows and the search */
    Neighbours lists;
} KeptGraph;

/* The latest costly searches, so that the next method on the same rows starts at once. They never
 * change a result. Start with all zero, and lend it to a Task. */
typedef struct KeptGraphs {
    KeptGraph graphs[2];
    size_t latest;
} KeptGraphs;

void neighbours_forget(KeptGraphs *kept);

MUST_CHECK Status neighbours_create(size_t rows, size_t k, Arena *arena, Neighbours *lists,
                                    Error *error);

/* A row is not its own neighbour, though its copies are, so k must be below the number of rows.
 * The matrix is as the user has it: this calls metric_prepare. Repeated rows are searched once.
 * About n log n in a few dimensions and up to n^2 in many; memory is n k. */
MUST_CHECK Status neighbours_find(const Matrix *matrix, const NeighbourOptions *options,
                                  Arena *arena, Neighbours *neighbours, Task *task);

/* The same for distinct rows from metric_prepare, into lists that neighbours_create has made, with
 * surrogates for distances. */
MUST_CHECK Status neighbours_among_distinct(const Matrix *rows, const NeighbourOptions *options,
                                            Neighbours *found, Task *task);

void neighbours_convert_surrogates(Metric metric, const Neighbours *neighbours);

/* Whether such rows are searched by a scan and not by a tree; and whether approximately. */
bool neighbours_are_scanned(const Matrix *rows, Metric metric);
bool neighbours_are_approximate(const Matrix *rows, const NeighbourOptions *options);

/* metric_surrogate, to the bit, from `row` to each of `count` rows of the matrix. */
void neighbours_measure(Metric metric, const double *row, const Matrix *matrix,
                        const uint32_t *others, size_t count, double *surrogates);

/* For each row of `queries`, its k nearest rows of `matrix`, exactly; k is at most their number.
 * The queries may have missing cells under any metric. */
MUST_CHECK Status neighbours_query(const Matrix *matrix, const Matrix *queries, Metric metric,
                                   size_t k, Arena *arena, Neighbours *neighbours, Task *task);
