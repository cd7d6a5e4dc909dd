#include "num/neighbours.h"

#include "base/macros.h"
#include "base/parallel.h"
#include "num/distinct.h"
#include "num/shortlist.h"

enum {
    BLOCK_ROWS = 1024,
};

/* Turns lists of distinct rows into lists of the rows that they stand for. Until the last step,
 * the `distances` of both hold surrogates. */
typedef struct Expansion {
    const Distinct *distinct;
    const Neighbours *found;
    Neighbours *neighbours;
    bool own_rows; /* the queries are the matrix's rows, and `found` goes by distinct row */
} Expansion;

static void offer_copies(Shortlist *list, const Distinct *distinct, size_t index, double surrogate,
                         size_t except) {
    for (size_t place = distinct->starts[index]; place < distinct->starts[index + 1]; place++) {
        const uint32_t row = distinct->members[place];
        if (row != except && !shortlist_offer(list, row, surrogate)) {
            return;
        }
    }
}

static Status expand_range(void *context, size_t begin, size_t end, UNUSED Task *task) {
    const Expansion *expansion = context;
    const Neighbours *found = expansion->found;
    const size_t k = expansion->neighbours->k;

    for (size_t row = begin; row < end; row++) {
        Shortlist list = {expansion->neighbours->indices + row * k,
                          expansion->neighbours->distances + row * k, 0, k};
        size_t source = row;
        if (expansion->own_rows) {
            source = expansion->distinct->of_row[row];
            offer_copies(&list, expansion->distinct, source, 0, row);
        }
        for (size_t place = source * found->k; place < (source + 1) * found->k; place++) {
            offer_copies(&list, expansion->distinct, found->indices[place], found->distances[place],
                         SIZE_MAX);
        }
    }
    return STATUS_OK;
}

void neighbours_convert_surrogates(Metric metric, const Neighbours *neighbours) {
    for (size_t place = 0; place < neighbours->rows * neighbours->k; place++) {
        neighbours->distances[place] = metric_from_surrogate(metric, neighbours->distances[place]);
    }
}

static Status check_count(size_t k, size_t available, Error *error) {
    if (k == 0 || k > available) {
        return FAIL(error,
                    "A row cannot have %zu neighbours when there are %zu to choose from. Ask for "
                    "fewer, or use more rows.",
                    k, available);
    }
    return STATUS_OK;
}

Status neighbours_find(const Matrix *matrix, const NeighbourOptions *options, Arena *arena,
                       Neighbours *neighbours, Task *task) {
    SCRATCH(scratch);
    Matrix prepared;
    Distinct distinct;
    TRY(check_count(options->k, size_max(matrix->rows, 1) - 1, &task->error));
    TRY(metric_prepare(options->metric, matrix, scratch, &prepared, task));
    TRY(distinct_find(&prepared, scratch, &distinct, task));
    TRY(neighbours_create(matrix->rows, options->k, arena, neighbours, &task->error));

    const size_t count = distinct.matrix.rows;
    if (count == matrix->rows) {
        TRY(neighbours_among_distinct(&prepared, options, neighbours, task));
    } else {
        Neighbours found;
        TRY(neighbours_create(count, size_min(options->k, count - 1), scratch, &found,
                              &task->error));
        TRY(neighbours_among_distinct(&distinct.matrix, options, &found, task));

        Expansion expansion = {&distinct, &found, neighbours, true};
        TRY(parallel_blocks(task, matrix->rows, BLOCK_ROWS, expand_range, &expansion));
        neighbours->approximate = found.approximate;
    }
    neighbours_convert_surrogates(options->metric, neighbours);
    return STATUS_OK;
}

Status neighbours_query(const Matrix *matrix, const Matrix *queries, Metric metric, size_t k,
                        Arena *arena, Neighbours *neighbours, Task *task) {
    SCRATCH(scratch);
    Matrix prepared;
    Matrix prepared_queries;
    metric = metric_for_rows(metric, queries);
    TRY(check_count(k, matrix->rows, &task->error));
    TRY(metric_prepare(metric, matrix, scratch, &prepared, task));
    TRY(metric_prepare(metric, queries, scratch, &prepared_queries, task));

    Distinct distinct;
    KdTree tree;
    Neighbours found;
    TRY(distinct_find(&prepared, scratch, &distinct, task));
    TRY(kdtree_build(&distinct.matrix, metric, scratch, &tree, task));
    TRY(neighbours_create(queries->rows, size_min(k, distinct.matrix.rows), scratch, &found,
                          &task->error));
    TRY(kdtree_nearest(&tree, &prepared_queries, found.k, found.indices, found.distances, task));

    Expansion expansion = {&distinct, &found, neighbours, false};
    TRY(neighbours_create(queries->rows, k, arena, neighbours, &task->error));
    TRY(parallel_blocks(task, queries->rows, BLOCK_ROWS, expand_range, &expansion));
    neighbours_convert_surrogates(metric, neighbours);
    return STATUS_OK;
}
