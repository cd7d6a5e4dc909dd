/* Making lists of neighbours, and measuring their members. */
#include "base/memory.h"
#include "measure_kernel.h"
#include "num/neighbours.h"

Status neighbours_create(size_t rows, size_t k, Arena *arena, Neighbours *lists, Error *error) {
    TRY(memory_require((double)rows * (double)k * (sizeof(uint32_t) + sizeof(double)),
                       "Listing each row's neighbours", "Ask for fewer neighbours.", error));
    *lists = (Neighbours){
        .rows = rows,
        .k = k,
        .indices = ARENA_ARRAY(arena, uint32_t, rows * k),
        .distances = ARENA_ARRAY(arena, double, rows *k),
    };
    return arena_check(arena, error);
}

void neighbours_measure(Metric metric, const double *row, const Matrix *matrix,
                        const uint32_t *others, size_t count, double *surrogates) {
    if (!metric_is_own_surrogate(metric)) {
        KERNEL_CHOOSE(measure_kernels)->measure(row, matrix, others, count, surrogates);
        return;
    }
    for (size_t index = 0; index < count; index++) {
        surrogates[index] =
            metric_surrogate(metric, row, matrix_row(matrix, others[index]), matrix->columns);
    }
}
