#include "num/neighbours.h"

#include "base/random.h"
#include "base/sort.h"
#include "support/check.h"

enum {
    K = 8
};

static void punch_holes(const Matrix *matrix, double share) {
    Random random = random_stream(7, 0);
    for (size_t cell = 0; cell < matrix->rows * matrix->columns; cell++) {
        matrix->values[cell] = random_uniform(&random) < share ? NAN : matrix->values[cell];
    }
}

/* Against a sort of every distance, which differs from the search's own by rounding alone. */
static void assert_none_lost(const Matrix *matrix, Metric metric) {
    SCRATCH(scratch);
    Task task = task_start(2, NULL);
    Neighbours found;
    Matrix rows;
    assert_ok(neighbours_find(matrix, &(NeighbourOptions){K, metric}, scratch, &found, &task),
              &task.error);
    assert_ok(metric_prepare(metric, matrix, scratch, &rows, &task), &task.error);

    double *distances = ARENA_ARRAY(scratch, double, rows.rows);
    for (size_t row = 0; row < rows.rows; row += 5) {
        for (size_t other = 0; other < rows.rows; other++) {
            distances[other] = other == row
                                   ? INFINITY
                                   : metric_distance(metric, matrix_row(&rows, row),
                                                     matrix_row(&rows, other), rows.columns);
        }
        assert_ok(sort_numbers(distances, rows.rows, &task.error), &task.error);
        for (size_t rank = 0; rank < K; rank++) {
            assert_true(fabs(found.distances[row * K + rank] - distances[rank]) <=
                        1e-12 * distances[rank]);
        }
    }
}

static void check_shared(void) {
    const struct {
        size_t columns;
        double spread;
        double missing;
    } cases[] = {{5, 3, 0.1}, {40, 1, 0.02}, {70, 2, 0.7}, {12, 1e9, 0.1}};
    for (size_t index = 0; index < sizeof cases / sizeof *cases; index++) {
        SCRATCH(scratch);
        const Matrix matrix =
            made_blobs(scratch, 900, cases[index].columns, 3, cases[index].spread, index);
        punch_holes(&matrix, cases[index].missing);
        assert_none_lost(&matrix, METRIC_SHARED_EUCLIDEAN);
        assert_none_lost(&matrix, METRIC_SHARED_MANHATTAN);

        matrix.values[3] = 1e40;
        assert_none_lost(&matrix, METRIC_SHARED_EUCLIDEAN);
    }
}

TEST(the_screen_loses_no_neighbour_over_shared_cells) {
    each_kernel_level(check_shared);
}

/* Thirty numbers from 1 to 2, and four categories of three cells each. */
static void check_gower(void) {
    SCRATCH(scratch);
    const Matrix matrix = matrix_create(scratch, 900, 42);
    Random random = random_stream(1, 0);
    for (size_t row = 0; row < matrix.rows; row++) {
        double *cells = matrix_row(&matrix, row);
        for (size_t column = 0; column < 30; column++) {
            cells[column] = random_uniform(&random) < 0.2 ? NAN : 1 + random_uniform(&random);
        }
        for (size_t first = 30; first < 42; first += 3) {
            const size_t answer = random_below(&random, 4);
            for (size_t level = 0; level < 3; level++) {
                cells[first + level] = answer == 3 ? NAN : level == answer ? 0.5 : 0;
            }
        }
    }
    assert_none_lost(&matrix, METRIC_GOWER);
}

TEST(the_screen_loses_no_neighbour_under_gower) {
    each_kernel_level(check_gower);
}
