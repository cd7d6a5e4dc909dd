#include "measure_kernel.h"

#include "base/macros.h"
#include "num/metric.h"
#include "num/vector.h"

/* Several rows at once, so that neither their sums nor their fetches wait for each other. */
static void measure(const double *row, const Matrix *matrix, const uint32_t *others, size_t count,
                    double *squares) {
    enum {
        TOGETHER = 4,
        SUMS = 4,
        LANES = DOUBLE_LANES < SUMS ? DOUBLE_LANES : SUMS,
    };
    typedef double Sums __attribute__((vector_size(LANES * sizeof(double)), aligned(8), may_alias));
    const size_t whole = matrix->columns / SUMS * SUMS;

    for (size_t first = 0; first < count; first += TOGETHER) {
        const double *rows[TOGETHER];
        Sums sums[TOGETHER][SUMS / LANES] = {0};
        VECTOR_UNROLL
        for (size_t index = 0; index < TOGETHER; index++) {
            rows[index] = matrix_row(matrix, others[size_min(first + index, count - 1)]);
        }
        for (size_t column = 0; column < whole; column += SUMS) {
            VECTOR_UNROLL
            for (size_t part = 0; part < (size_t)TOGETHER * SUMS / LANES; part++) {
                const size_t at = column + part / TOGETHER * LANES;
                const Sums difference =
                    *(const Sums *)(row + at) - *(const Sums *)(rows[part % TOGETHER] + at);
                sums[part % TOGETHER][part / TOGETHER] += difference * difference;
            }
        }

        double totals[TOGETHER][SUMS];
        memcpy(totals, sums, sizeof totals);
        for (size_t index = 0; index < size_min(TOGETHER, count - first); index++) {
            const double *total = totals[index];
            squares[first + index] =
                ((total[0] + total[2]) + (total[1] + total[3])) +
                metric_squared_distance(row + whole, rows[index] + whole, matrix->columns - whole);
        }
    }
}

const MeasureKernels KERNEL_NAME(measure_kernels) = {.measure = measure};
