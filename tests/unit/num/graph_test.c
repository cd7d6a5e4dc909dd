/* The graph that methods share, and its approximation on wide tables. */
#include "num/neighbours.h"

#include "num/algebra.h"
#include "num/neighbours/scan/projected.h"
#include "support/check.h"

enum {
    K = 20,
};

/* Eight dimensions of blobs, turned into many columns, with a little noise. */
static Matrix made_embeddings(Arena *arena, size_t rows, size_t columns) {
    const Matrix latent = made_blobs(arena, rows, 8, 8, 3, 1);
    const Matrix turn = made_blobs(arena, 8, columns, 1, 0, 2);
    const Matrix noise = made_blobs(arena, rows, columns, 1, 0, 3);
    const Matrix values = matrix_create(arena, rows, columns);
    algebra_multiply(&latent, ALGEBRA_PLAIN, &turn, ALGEBRA_PLAIN, &values);
    algebra_add_multiple(values.values, 0.3, noise.values, rows * columns);
    return values;
}

static Neighbours find(Arena *arena, const Matrix *matrix, size_t k, NeighbourUse use, Task *task) {
    Neighbours found;
    assert_ok(neighbours_find(matrix, &(NeighbourOptions){.k = k, .use = use}, arena, &found, task),
              &task->error);
    return found;
}

static void assert_same_lists(const Neighbours *first, const Neighbours *second) {
    assert_int_equal(first->k, second->k);
    assert_memory_equal(first->indices, second->indices, first->rows * first->k * sizeof(uint32_t));
    assert_memory_equal(first->distances, second->distances,
                        first->rows * first->k * sizeof(double));
}

/* A listed row is a true neighbour if fewer than k others are nearer. */
static double recall_of(const Matrix *matrix, const Neighbours *found) {
    double true_ones = 0;
    double listed = 0;
    for (size_t row = 5; row < matrix->rows; row += 211) {
        size_t nearer[K] = {0};
        for (size_t other = 0; other < matrix->rows; other++) {
            const double distance = metric_distance(METRIC_EUCLIDEAN, matrix_row(matrix, row),
                                                    matrix_row(matrix, other), matrix->columns);
            for (size_t rank = 0; rank < K; rank++) {
                nearer[rank] += other != row && distance < found->distances[row * K + rank];
            }
            if (other == found->indices[row * K]) {
                assert_true(distance == found->distances[row * K]);
            }
        }
        for (size_t rank = 0; rank < K; rank++, listed++) {
            true_ones += nearer[rank] < K;
        }
    }
    return true_ones / listed;
}

TEST(components_find_the_neighbours_of_embeddings_on_any_number_of_threads) {
    SCRATCH(scratch);
    Task one = task_start(1, NULL);
    Task two = task_start(2, NULL);
    const Matrix matrix = made_embeddings(scratch, 16000, 128);
    Subspace subspace;
    assert_ok(projected_plan(&matrix, K, scratch, &subspace, &two), &two.error);
    assert_in_range(subspace.weights.columns, 8, 16);

    const Neighbours found = find(scratch, &matrix, K, NEIGHBOURS_FOR_MAP, &two);
    const Neighbours again = find(scratch, &matrix, K, NEIGHBOURS_FOR_MAP, &one);
    assert_true(found.approximate);
    assert_true(recall_of(&matrix, &found) >= 0.95);
    assert_same_lists(&found, &again);

    assert_ok(projected_neighbours(&matrix, &subspace, &again, &two), &two.error);
    assert_true(projected_succeeded(&subspace, &again));
}

/* A row's neighbours share its category, and a few components cannot tell the categories apart. */
TEST(neighbours_are_found_among_the_indicators_of_many_categories) {
    SCRATCH(scratch);
    Task task = task_start(2, NULL);
    Random random = random_stream(1, 0);
    const Matrix matrix = matrix_create(scratch, 18000, 100);
    for (size_t row = 0; row < matrix.rows; row++) {
        double *values = matrix_row(&matrix, row);
        for (size_t column = 0; column < 4; column++) {
            values[column] = 0.3 * random_normal(&random);
        }
        values[4 + random_below(&random, 96)] = 1;
    }
    const Neighbours found = find(scratch, &matrix, K, NEIGHBOURS_FOR_MAP, &task);
    assert_true(found.approximate);
    assert_true(recall_of(&matrix, &found) >= 0.95);
}

/* The components are fitted without the second row, and so give its column no weight. */
TEST(a_wild_value_beyond_the_components_spoils_no_list) {
    SCRATCH(scratch);
    Task task = task_start(2, NULL);
    const Matrix matrix = made_embeddings(scratch, 16000, 128);
    for (size_t row = 0; row < matrix.rows; row++) {
        matrix_row(&matrix, row)[127] = row == 1 ? 1e25 : 0;
    }
    const Neighbours found = find(scratch, &matrix, K, NEIGHBOURS_FOR_MAP, &task);
    assert_true(recall_of(&matrix, &found) >= 0.95);
    for (size_t rank = 0; rank < K; rank++) {
        assert_near(found.distances[K + rank] / 1e25, 1, 1e-12);
    }
}

TEST(noise_in_every_column_is_not_projected) {
    SCRATCH(scratch);
    Task task = task_start(2, NULL);
    const Matrix matrix = made_blobs(scratch, 3000, 100, 1, 0, 1);
    Subspace subspace;
    assert_ok(projected_plan(&matrix, K, scratch, &subspace, &task), &task.error);
    assert_int_equal(subspace.weights.columns, 0);
}

TEST(groups_rest_on_an_exact_graph_up_to_the_stated_sizes) {
    const NeighbourOptions options = {.k = K, .use = NEIGHBOURS_FOR_GROUPS};
    assert_false(neighbours_are_approximate(&(Matrix){50000, 2000}, &options));
    assert_false(neighbours_are_approximate(&(Matrix){1000000, 16}, &options));
    assert_false(neighbours_are_approximate(&(Matrix){70000, 50}, &options));
    assert_true(neighbours_are_approximate(&(Matrix){100000, 50}, &options));
}

TEST(a_kept_graph_serves_again_and_changes_nothing) {
    SCRATCH(scratch);
    KeptGraphs kept = {0};
    Task plain = task_start(2, NULL);
    Task keeping = task_start(2, NULL);
    keeping.graphs = &kept;
    const Matrix matrix = made_blobs(scratch, 8000, 16, 4, 5, 1);

    static const size_t lengths[] = {14, 4, 20, 30, 9};
    for (size_t index = 0; index < 5; index++) {
        const Neighbours fresh = find(scratch, &matrix, lengths[index], NEIGHBOURS_EXACT, &plain);
        const Neighbours served =
            find(scratch, &matrix, lengths[index], NEIGHBOURS_EXACT, &keeping);
        assert_same_lists(&fresh, &served);
        assert_int_equal(kept.graphs[0].lists.k + kept.graphs[1].lists.k, index < 3 ? 20 : 50);
    }

    matrix.values[0] += 9;
    const Neighbours fresh = find(scratch, &matrix, 5, NEIGHBOURS_EXACT, &plain);
    const Neighbours served = find(scratch, &matrix, 5, NEIGHBOURS_EXACT, &keeping);
    assert_same_lists(&fresh, &served);
    neighbours_forget(&kept);
}

static void check_measure(void) {
    SCRATCH(scratch);
    static const uint32_t others[] = {6, 1, 4, 4, 2, 0, 3};
    for (size_t columns = 1; columns < 20; columns++) {
        const Matrix matrix = made_blobs(scratch, 7, columns, 1, 0, columns);
        double squares[7];
        neighbours_measure(METRIC_EUCLIDEAN, matrix_row(&matrix, 5), &matrix, others, 7, squares);
        for (size_t index = 0; index < 7; index++) {
            assert_true(squares[index] ==
                        metric_squared_distance(matrix_row(&matrix, 5),
                                                matrix_row(&matrix, others[index]), columns));
        }
    }
}

TEST(several_rows_are_measured_to_the_same_bits_as_one) {
    each_kernel_level(check_measure);
}
