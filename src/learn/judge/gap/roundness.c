#include "roundness.h"

#include "base/macros.h"
#include "num/algebra.h"
#include "num/metric.h"
#include "num/quantile.h"

enum {
    PROBES = 48,
    FEWEST_NEIGHBOURS = 15,
};

/* Small enough to follow a bend, and large enough to reach past a band's own width. */
static const double neighbourhood_share = 0.125;

static Matrix take_pair(Arena *arena, const Matrix *space, const int32_t *labels, size_t first,
                        size_t second) {
    uint32_t *rows = ARENA_ARRAY(arena, uint32_t, space->rows);
    size_t count = 0;
    for (uint32_t row = 0; rows != NULL && row < space->rows; row++) {
        rows[count] = row;
        count += (size_t)labels[row] == first || (size_t)labels[row] == second;
    }
    return matrix_take_rows(arena, space, rows, count);
}

/* `costs` has room for each row. */
static double neighbourhood_cost(const Matrix *rows, const double *centre, double *costs) {
    for (size_t row = 0; row < rows->rows; row++) {
        costs[row] = metric_squared_distance(centre, matrix_row(rows, row), rows->columns);
    }
    const double share = fmax(neighbourhood_share, FEWEST_NEIGHBOURS / (double)rows->rows);
    return quantile_select(costs, rows->rows, fmin(share, 1));
}

/* Welford's update, of the products about the mean of the rows within `reach`. */
static void add_products(const Matrix *rows, const double *centre, double reach, double *mean,
                         const Matrix *products) {
    const size_t columns = rows->columns;
    double count = 0;
    for (size_t row = 0; row < rows->rows; row++) {
        const double *values = matrix_row(rows, row);
        if (metric_squared_distance(centre, values, columns) > reach) {
            continue;
        }
        count++;
        for (size_t cell = 0; cell < columns * columns; cell++) {
            const size_t one = cell / columns;
            const size_t other = cell % columns;
            products->values[cell] +=
                (values[one] - mean[one]) * (values[other] - mean[other]) * (count - 1) / count;
        }
        for (size_t column = 0; column < columns; column++) {
            mean[column] += (values[column] - mean[column]) / count;
        }
    }
}

static Status probe(const Matrix *rows, const double *centre, double *ratio, Task *task) {
    SCRATCH(scratch);
    double *costs = ARENA_ARRAY(scratch, double, rows->rows);
    double *mean = ARENA_ARRAY(scratch, double, rows->columns);
    const Matrix products = matrix_create(scratch, rows->columns, rows->columns);
    TRY(arena_check(scratch, &task->error));

    Eigen eigen;
    add_products(rows, centre, neighbourhood_cost(rows, centre, costs), mean, &products);
    TRY(algebra_eigen(&products, 0, scratch, &eigen, task));
    *ratio = eigen.values[0] > 0 ? eigen.values[1] / eigen.values[0] : 1;
    return STATUS_OK;
}

Status roundness_measure(const Matrix *space, const int32_t *labels, size_t first, size_t second,
                         double *roundness, Task *task) {
    SCRATCH(scratch);
    const Matrix rows = take_pair(scratch, space, labels, first, second);
    TRY(arena_check(scratch, &task->error));

    const size_t probes = size_min(PROBES, rows.rows);
    *roundness = 0;
    for (size_t index = 0; index < probes; index++) {
        double ratio;
        TRY(probe(&rows, matrix_row(&rows, index * rows.rows / probes), &ratio, task));
        *roundness += ratio / (double)probes;
    }
    return STATUS_OK;
}
