#include "learn/cluster/hdbscan.h"

#include "../../../src/learn/cluster/hierarchy/links.h"
#include "base/macros.h"
#include "num/quantile.h"
#include "support/partitions.h"

static Dendrogram reach(Arena *arena, const Matrix *matrix, size_t min_samples, size_t threads) {
    Task task = task_start(threads, NULL);
    Reachability reachability;
    const HdbscanOptions options = {.min_samples = min_samples};
    assert_ok(hdbscan_reach(matrix, &options, arena, &reachability, &task), &task.error);
    return reachability.tree;
}

static Hdbscan fit_with(Arena *arena, const Matrix *matrix, HdbscanOptions options) {
    const Dendrogram tree = reach(arena, matrix, options.min_samples, 2);
    Hdbscan fit;
    Error error;
    assert_ok(hdbscan_select(&tree, &options, arena, &fit, &error), &error);
    return fit;
}

TEST(labels_and_strengths_match_scikit_learn) {
    SCRATCH(scratch);
    const Matrix fixture = fixture_matrix(scratch, "density/density.csv");
    const Matrix points = first_columns(scratch, &fixture, 2);
    const HdbscanOptions options[] = {{15, 5}, {8, 1, .selection = HDBSCAN_LEAVES}, {40, 40}};

    for (size_t index = 0; index < COUNT_OF(options); index++) {
        const Hdbscan fit = fit_with(scratch, &points, options[index]);
        assert_int_equal(count_mislabelled(fit.clustering.labels, &fixture, 4 + 2 * index), 0);
        for (size_t row = 0; row < points.rows; row++) {
            assert_near(fit.strengths[row], matrix_row(&fixture, row)[5 + 2 * index], 1e-9);
        }
    }
}

/* The weight of the minimum spanning tree under mutual reachability, by Prim's algorithm. */
static double spanning_weight(const Matrix *matrix, size_t min_samples) {
    SCRATCH(scratch);
    const size_t count = matrix->rows;
    const Matrix distances = matrix_create(scratch, count, count);
    double *cores = ARENA_ARRAY(scratch, double, count);
    double *nearest = ARENA_ARRAY(scratch, double, count);
    bool *joined = ARENA_ARRAY(scratch, bool, count);
    for (size_t row = 0; row < count; row++) {
        for (size_t other = 0; other < count; other++) {
            nearest[other] = matrix_row(&distances, row)[other] =
                metric_distance(METRIC_EUCLIDEAN, matrix_row(matrix, row),
                                matrix_row(matrix, other), matrix->columns);
        }
        cores[row] =
            quantile_select(nearest, count, (double)(min_samples - 1) / (double)(count - 1));
    }

    double weight = 0;
    for (size_t step = 1, last = 0; step < count; step++) {
        size_t next = last;
        joined[last] = true;
        for (size_t row = 0; row < count; row++) {
            const double reachability =
                fmax(matrix_row(&distances, last)[row], fmax(cores[last], cores[row]));
            nearest[row] = step == 1 ? reachability : fmin(nearest[row], reachability);
            next = !joined[row] && (next == last || nearest[row] < nearest[next]) ? row : next;
        }
        weight += nearest[next];
        last = next;
    }
    return weight;
}

TEST(the_tree_is_minimal_and_the_same_on_any_threads) {
    SCRATCH(scratch);
    const Matrix tables[] = {made_blobs(scratch, 700, 2, 6, 7, 1), made_answers(scratch, 600, 4, 2),
                             made_blobs(scratch, 500, 20, 4, 9, 3), made_chain(scratch, 200)};
    const size_t samples[] = {1, 5, 33, 130, 200};

    for (size_t table = 0; table < COUNT_OF(tables); table++) {
        for (size_t index = 0; index < COUNT_OF(samples); index++) {
            const Dendrogram tree = reach(scratch, &tables[table], samples[index], 1);
            const Dendrogram again = reach(scratch, &tables[table], samples[index], 3);
            double weight = 0;
            for (size_t merge = 0; merge + 1 < tree.leaves; merge++) {
                weight += tree.merges[merge].height;
            }
            assert_near(weight, spanning_weight(&tables[table], samples[index]), 1e-6);
            assert_memory_equal(tree.merges, again.merges, (tree.leaves - 1) * sizeof(Merge));
        }
    }
}

/* The core distances are 3, 2, 3, 6 and 12, and each row but the second joins at its own. */
TEST(core_distances_count_the_row_itself) {
    SCRATCH(scratch);
    const Matrix line = {5, 1, (double[]){0, 1, 3, 7, 15}};
    Task task = task_start(1, NULL);
    UniquePoints unique;
    Link links[5];
    double cores[5];
    assert_ok(unique_points_build(&line, METRIC_EUCLIDEAN, "HDBSCAN", scratch, &unique, &task),
              &task.error);
    assert_ok(links_spanning(&unique, 3, cores, links, &task), &task.error);
    const double by_row[] = {3, 2, 3, 6, 12};
    for (size_t point = 0; point < line.rows; point++) {
        assert_near(cores[point], by_row[unique_points_rows(&unique, point)[0]], 1e-12);
    }

    const Dendrogram tree = reach(scratch, &line, 3, 1);
    const double expected[] = {3, 3, 6, 12};
    for (size_t index = 0; index < COUNT_OF(expected); index++) {
        assert_near(tree.merges[index].height, expected[index], 1e-12);
    }
}

TEST(repeated_rows_give_finite_strengths_and_share_a_label) {
    SCRATCH(scratch);
    const Matrix answers = made_answers(scratch, 100000, 2, 5);
    const Hdbscan fit = fit_with(scratch, &answers, (HdbscanOptions){5, 5});
    int32_t labels[6][6] = {0};
    for (size_t row = 0; row < answers.rows; row++) {
        const double *values = matrix_row(&answers, row);
        int32_t *label = &labels[(int)values[0]][(int)values[1]];
        assert_true(*label == 0 || *label == fit.clustering.labels[row]);
        *label = fit.clustering.labels[row];
        assert_true(fit.strengths[row] >= 0 && fit.strengths[row] <= 1);
        assert_int_equal(fit.strengths[row] > 0, *label != 0);
    }
}

TEST(tiny_and_constant_tables_are_all_noise) {
    SCRATCH(scratch);
    for (size_t rows = 1; rows < 12; rows++) {
        const Matrix same = matrix_create(scratch, rows, 2);
        assert_int_equal(fit_with(scratch, &same, (HdbscanOptions){2, 5}).clustering.sizes[0],
                         rows);
        const Matrix few = made_blobs(scratch, rows, 2, 1, 0, rows);
        assert_int_equal(fit_with(scratch, &few, (HdbscanOptions){6, 6}).clustering.sizes[0], rows);
    }
}

/* Lists of 20 leave these groups apart, so every merge between two of them needs a bridge. */
TEST(the_tree_of_a_graph_with_bridges_is_that_of_all_pairs) {
    SCRATCH(scratch);
    Task task = task_start(2, NULL);
    const Matrix matrix = made_blobs(scratch, 3000, 12, 10, 14, 4);
    UniquePoints unique;
    Link *links[2] = {ARENA_ARRAY(scratch, Link, 3000), ARENA_ARRAY(scratch, Link, 3000)};
    double *cores = ARENA_ARRAY(scratch, double, 3000);
    assert_ok(unique_points_build(&matrix, METRIC_EUCLIDEAN, "HDBSCAN", scratch, &unique, &task),
              &task.error);
    assert_ok(links_spanning(&unique, 5, cores, links[0], &task), &task.error);

    assert_ok(neighbours_create(3000, 20, scratch, &unique.lists, &task.error), &task.error);
    assert_ok(unique_points_neighbours(&unique, &unique.lists, &task), &task.error);
    assert_ok(links_spanning_graph(&unique, 5, cores, links[1], &task), &task.error);

    /* The links come by length, so the nine between groups are the last. */
    for (size_t index = 0; index < 2999; index++) {
        assert_near(links[1][index].height, links[0][index].height, 0);
    }
}
