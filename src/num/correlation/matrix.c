/* Complete, unweighted columns, or their ranks, go through one Gram matrix. */
#include "num/correlation.h"

#include "base/macros.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "methods.h"
#include "num/algebra.h"

#include <math.h>

enum {
    BLOCK_VALUES = 1 << 18,
};

typedef struct MissingSearch {
    const double *values;
    atomic_bool found;
} MissingSearch;

static Status find_missing(void *context, size_t begin, size_t end, UNUSED Task *task) {
    MissingSearch *search = context;
    bool missing = search->found;
    for (size_t index = begin; index < end && !missing; index++) {
        missing = isnan(search->values[index]);
    }
    if (missing) {
        search->found = true;
    }
    return STATUS_OK;
}

static Status correlate_complete(const Matrix *matrix, Arena *arena, Matrix *correlations,
                                 Task *task) {
    TRY(algebra_covariance(matrix, NULL, arena, correlations, task));
    correlation_from_covariance(correlations);
    return STATUS_OK;
}

static Status rank_column(void *context, size_t column, Task *task) {
    const Matrix *columns = context;
    double *values = matrix_row(columns, column);
    return correlation_ranks(values, columns->columns, values, &task->error);
}

static Status correlate_complete_ranks(const Matrix *matrix, Arena *arena, Matrix *correlations,
                                       Task *task) {
    SCRATCH(scratch);
    Matrix columns;
    TRY(matrix_transpose_large(matrix, scratch, &columns, task));
    TRY(parallel_each_staged(task, "ranking", columns.rows, rank_column, &columns));

    Matrix ranks;
    TRY(matrix_transpose_large(&columns, scratch, &ranks, task));
    return correlate_complete(&ranks, arena, correlations, task);
}

Status correlation_matrix(const Matrix *matrix, CorrelationMethod method, Arena *arena,
                          Matrix *correlations, Task *task) {
    return correlation_pairwise(SAMPLE_OF(*matrix), method, arena, correlations, task);
}

Status correlation_pairwise(const Sample *sample, CorrelationMethod method, Arena *arena,
                            Matrix *correlations, Task *task) {
    const Matrix *matrix = &sample->matrix;
    if (method == CORRELATION_POLYCHORIC) {
        return correlation_polychoric(sample, arena, correlations, task);
    }
    MissingSearch search = {.values = matrix->values, .found = sample->weights != NULL};
    TRY(parallel_blocks(task, matrix->rows * matrix->columns, BLOCK_VALUES, find_missing, &search));

    const bool ranked = method == CORRELATION_SPEARMAN;
    const double columns = (double)matrix->columns;
    const double copies = ranked ? 2 : search.found ? 1 : 0;
    TRY(memory_require((copies * (double)matrix->rows + 4 * columns) * columns * sizeof(double),
                       "The correlation matrix",
                       "Choose fewer columns, or keep fewer rows with filter.", &task->error));
    if (search.found) {
        return ranked ? correlation_pairwise_spearman(sample, arena, correlations, task)
                      : correlation_pairwise_pearson(sample, arena, correlations, task);
    }
    return ranked ? correlate_complete_ranks(matrix, arena, correlations, task)
                  : correlate_complete(matrix, arena, correlations, task);
}
