#include "num/neighbours/scan/scan.h"

#include "num/neighbours/scan/cells.h"
#include "support/check.h"

#include <stdlib.h>

typedef struct Found {
    uint32_t *indices;
    double *surrogates;
} Found;

typedef struct Other {
    double surrogate;
    uint32_t row;
} Other;

static Found scan(Arena *arena, const Matrix *matrix, Metric metric, size_t k, bool approximate,
                  size_t threads) {
    Task task = task_start(threads, NULL);
    const Found found = {ARENA_ARRAY(arena, uint32_t, matrix->rows * k),
                         arena_allocate(arena, matrix->rows * k, sizeof(double))};
    Points points;
    assert_ok(points_pack(matrix, metric, arena, &points, &task), &task.error);
    assert_ok(scan_neighbours(&points, approximate, k,
                              &(Neighbours){matrix->rows, k, found.indices, found.surrogates},
                              &task),
              &task.error);
    return found;
}

static int compare_others(const void *first, const void *second) {
    const Other *one = first;
    const Other *other = second;
    if (one->surrogate != other->surrogate) {
        return one->surrogate < other->surrogate ? -1 : 1;
    }
    return one->row < other->row ? -1 : 1;
}

/* Against a full sort, for some forty rows. */
static void check_exact(const Matrix *matrix, Metric metric, size_t k) {
    SCRATCH(scratch);
    const Found found = scan(scratch, matrix, metric, k, false, 1);
    Other *others = ARENA_ARRAY(scratch, Other, matrix->rows);

    for (size_t row = 0; row < matrix->rows; row += 1 + matrix->rows / 40) {
        for (size_t other = 0; other < matrix->rows; other++) {
            const double surrogate = metric_surrogate(metric, matrix_row(matrix, row),
                                                      matrix_row(matrix, other), matrix->columns);
            others[other] = (Other){other == row ? HUGE_VAL : surrogate, (uint32_t)other};
        }
        qsort(others, matrix->rows, sizeof *others, compare_others);
        for (size_t rank = 0; rank < k; rank++) {
            assert_int_equal(found.indices[row * k + rank], others[rank].row);
            assert_true(found.surrogates[row * k + rank] == others[rank].surrogate);
        }
    }
}

static void check_shapes(void) {
    static const size_t shapes[][3] = {{2, 9, 1},     {33, 20, 32},   {257, 13, 1},
                                       {700, 9, 100}, {1500, 17, 14}, {1100, 2, 5}};
    for (size_t index = 0; index < sizeof shapes / sizeof *shapes; index++) {
        SCRATCH(scratch);
        const Matrix matrix = made_blobs(scratch, shapes[index][0], shapes[index][1], 5, 4, index);
        check_exact(&matrix, METRIC_EUCLIDEAN, shapes[index][2]);
        check_exact(&matrix, METRIC_MANHATTAN, shapes[index][2]);
    }
}

TEST(finds_what_a_full_sort_finds) {
    each_kernel_level(check_shapes);
}

static void check_ties(void) {
    SCRATCH(scratch);
    const Matrix matrix = made_blobs(scratch, 900, 10, 1, 0, 3);
    for (size_t place = 0; place < matrix.rows * matrix.columns; place++) {
        matrix.values[place] = matrix.values[place] > 0.5;
    }
    check_exact(&matrix, METRIC_EUCLIDEAN, 12);
    check_exact(&matrix, METRIC_MANHATTAN, 12);
}

TEST(ties_go_to_the_lower_row) {
    each_kernel_level(check_ties);
}

TEST(differences_too_fine_for_single_precision_are_still_ranked) {
    SCRATCH(scratch);
    const Matrix matrix = made_blobs(scratch, 800, 12, 4, 1e8, 4);
    check_exact(&matrix, METRIC_EUCLIDEAN, 7);
    check_exact(&matrix, METRIC_MANHATTAN, 7);

    const Matrix wild = made_blobs(scratch, 600, 12, 3, 3, 5);
    wild.values[100] = 1e30;
    check_exact(&wild, METRIC_EUCLIDEAN, 7);
    check_exact(&wild, METRIC_MANHATTAN, 7);
}

/* Forty rows lie far from all else, in cells that cannot fill their lists. */
TEST(rows_in_small_cells_find_their_neighbours_elsewhere) {
    SCRATCH(scratch);
    const Matrix matrix = made_blobs(scratch, 3000, 10, 2, 2, 8);
    for (size_t row = 0; row < matrix.rows; row += 1 + matrix.rows / 40) {
        matrix_row(&matrix, row)[row % 10] += 100 * (double)row;
    }
    check_exact(&matrix, METRIC_EUCLIDEAN, 9);
    check_exact(&matrix, METRIC_MANHATTAN, 9);

    const Found rough = scan(scratch, &matrix, METRIC_EUCLIDEAN, 9, true, 2);
    for (size_t place = 0; place < matrix.rows * 9; place++) {
        const double *own = matrix_row(&matrix, place / 9);
        assert_true(rough.surrogates[place] > 0);
        assert_true(rough.surrogates[place] ==
                    metric_squared_distance(own, matrix_row(&matrix, rough.indices[place]), 10));
    }
}

/* Beside the few wild rows, single precision sees all the others in one place. */
TEST(a_crowded_cell_is_cut_up) {
    SCRATCH(scratch);
    Task task = task_start(2, NULL);
    const Matrix matrix = made_blobs(scratch, 2100, 9, 1, 0, 9);
    matrix.values[0] = 1e30;
    matrix.values[100] = -1e30;

    Points points;
    Cells cells;
    assert_ok(points_pack(&matrix, METRIC_EUCLIDEAN, scratch, &points, &task), &task.error);
    assert_ok(cells_build(&points, 64, scratch, &cells, &task), &task.error);
    assert_in_range(cells.widest, 1, matrix.rows / 4 + POINTS_PADDING);
    check_exact(&matrix, METRIC_EUCLIDEAN, 7);
}

TEST(the_approximation_keeps_98_neighbours_in_100_on_any_number_of_threads) {
    SCRATCH(scratch);
    const size_t k = 10;
    const Matrix matrix = made_blobs(scratch, 4200, 12, 6, 1, 6);
    const Found exact = scan(scratch, &matrix, METRIC_EUCLIDEAN, k, false, 1);
    const Found rough = scan(scratch, &matrix, METRIC_EUCLIDEAN, k, true, 1);
    const Found shared = scan(scratch, &matrix, METRIC_EUCLIDEAN, k, true, 3);
    assert_memory_equal(rough.indices, shared.indices, matrix.rows * k * sizeof(uint32_t));

    size_t kept = 0;
    for (size_t place = 0; place < matrix.rows * k; place++) {
        kept += rough.surrogates[place] <= exact.surrogates[place / k * k + k - 1];
    }
    assert_in_range(kept, matrix.rows * k * 98 / 100, matrix.rows * k - 1);
}
