#include "num/neighbours.h"

#include "base/macros.h"
#include "base/sort.h"
#include "support/check.h"

/* Compares with sorting every distance; `queries` is NULL for the matrix's own rows. */
static void assert_as_defined(const Matrix *matrix, const Matrix *queries, Metric metric,
                              size_t k) {
    SCRATCH(scratch);
    Task task = task_start(2, NULL);
    Neighbours found;
    const NeighbourOptions options = {.k = k, .metric = metric};
    assert_ok(queries ? neighbours_query(matrix, queries, metric, k, scratch, &found, &task)
                      : neighbours_find(matrix, &options, scratch, &found, &task),
              &task.error);

    Matrix rows;
    Matrix from;
    assert_ok(metric_prepare(metric, matrix, scratch, &rows, &task), &task.error);
    assert_ok(metric_prepare(metric, queries ?: matrix, scratch, &from, &task), &task.error);
    double *surrogates = ARENA_ARRAY(scratch, double, rows.rows);
    uint32_t *order = ARENA_ARRAY(scratch, uint32_t, rows.rows);

    for (size_t row = 0; row < from.rows; row += 7) {
        for (size_t other = 0; other < rows.rows; other++) {
            surrogates[other] = queries == NULL && other == row
                                    ? INFINITY
                                    : metric_surrogate(metric, matrix_row(&from, row),
                                                       matrix_row(&rows, other), rows.columns);
        }
        assert_ok(sort_order(surrogates, rows.rows, order, &task.error), &task.error);
        for (size_t rank = 0; rank < k; rank++) {
            assert_int_equal(found.indices[row * k + rank], order[rank]);
            assert_true(found.distances[row * k + rank] ==
                        metric_from_surrogate(metric, surrogates[order[rank]]));
        }
    }
}

static void check_shapes(void) {
    const size_t shapes[][3] = {{2, 2, 1},    {33, 1, 32},  {700, 2, 5}, {450, 3, 32},
                                {450, 3, 40}, {600, 8, 15}, {530, 41, 9}};
    for (size_t shape = 0; shape < COUNT_OF(shapes); shape++) {
        for (Metric metric = METRIC_EUCLIDEAN; metric <= METRIC_CORRELATION; metric++) {
            SCRATCH(scratch);
            const Matrix matrix = made_blobs(scratch, shapes[shape][0], shapes[shape][1], 3, 4, 1);
            const Matrix queries = made_blobs(scratch, 50, matrix.columns, 2, 9, 2);
            assert_as_defined(&matrix, NULL, metric, shapes[shape][2]);
            assert_as_defined(&matrix, &queries, metric, shapes[shape][2] + 1);

            for (size_t index = 0; index < matrix.rows * matrix.columns; index++) {
                matrix.values[index] = round(matrix.values[index]);
            }
            assert_as_defined(&matrix, NULL, metric, shapes[shape][2]);
            assert_as_defined(&matrix, &matrix, metric, shapes[shape][2]);
        }
    }
}

TEST(neighbours_are_exact_with_ties_by_index) {
    each_kernel_level(check_shapes);
}

TEST(offsets_and_wild_values_cost_no_accuracy) {
    SCRATCH(scratch);
    const Matrix matrix = made_blobs(scratch, 500, 3, 2, 1e9, 3);
    const Matrix far = made_blobs(scratch, 30, 3, 3, 1e100, 4);
    assert_as_defined(&matrix, NULL, METRIC_EUCLIDEAN, 6);
    assert_as_defined(&matrix, &far, METRIC_EUCLIDEAN, 6);

    matrix.values[0] = 1e60;
    assert_as_defined(&matrix, NULL, METRIC_EUCLIDEAN, 6);
    assert_as_defined(&matrix, NULL, METRIC_MANHATTAN, 6);
}

TEST(identical_rows_are_searched_once) {
    SCRATCH(scratch);
    Task task = task_start(1, NULL);
    const Matrix matrix = matrix_create(scratch, 200000, 2);
    Neighbours found;
    assert_ok(neighbours_find(&matrix, &(NeighbourOptions){.k = 2}, scratch, &found, &task),
              &task.error);
    assert_memory_equal(found.indices, ((uint32_t[]){1, 2, 0, 2, 0, 1, 0, 1}), 32);
}

TEST(metrics_follow_their_definitions) {
    SCRATCH(scratch);
    const Matrix matrix = {3, 3, (double[]){1, 2, 2, 4, 0, 3, 0.1, 0.1, 0.1}};
    const double expected[] = {sqrt(14), 6, 1 - 10.0 / 15, 1 + 5 / sqrt(52)};
    Matrix rows;
    for (Metric metric = METRIC_EUCLIDEAN; metric <= METRIC_CORRELATION; metric++) {
        Task preparing = task_start(2, NULL);
        assert_ok(metric_prepare(metric, &matrix, scratch, &rows, &preparing), &preparing.error);
        assert_near(metric_distance(metric, rows.values, matrix_row(&rows, 1), rows.columns),
                    expected[metric], 1e-14);
    }
    assert_near(metric_distance(METRIC_CORRELATION, rows.values, matrix_row(&rows, 2), 4), 1,
                1e-14);

    matrix.values[0] = 1e200;
    Task preparing = task_start(2, NULL);
    assert_fails(metric_prepare(METRIC_EUCLIDEAN, &matrix, scratch, &rows, &preparing),
                 &preparing.error, "too large");
}

TEST(too_many_neighbours_are_refused) {
    SCRATCH(scratch);
    Task task = task_start(1, NULL);
    const Matrix matrix = made_blobs(scratch, 4, 2, 1, 0, 1);
    Neighbours found;
    assert_fails(neighbours_find(&matrix, &(NeighbourOptions){.k = 4}, scratch, &found, &task),
                 &task.error, "3 to choose from");
}
