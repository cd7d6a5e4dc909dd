#include "learn/cluster/kmedoids.h"
#include "support/check.h"
#include "support/defaults.h"
#include "support/labelling.h"

#include <string.h>

static Kmedoids fit_with(KmedoidsOptions options, const Matrix *matrix, size_t threads,
                         Arena *arena) {
    Task task = task_start(threads, NULL);
    Kmedoids fit;
    assert_ok(kmedoids_fit(&options, matrix, 42, arena, &fit, &task), &task.error);
    return fit;
}

static double plain_cost(const Matrix *rows, Metric metric, const uint32_t *medoids, size_t count) {
    double cost = 0;
    for (size_t row = 0; row < rows->rows; row++) {
        double least = INFINITY;
        for (size_t medoid = 0; medoid < count; medoid++) {
            least = fmin(least, metric_distance(metric, matrix_row(rows, row),
                                                matrix_row(rows, medoids[medoid]), rows->columns));
        }
        cost += least;
    }
    return cost;
}

static void check_no_swap_helps(void) {
    for (size_t trial = 0; trial < 12; trial++) {
        SCRATCH(arena);
        const Matrix matrix = made_blobs(arena, 40 + 3 * trial, 3 + trial % 5, 3, 1, trial);
        KmedoidsOptions options = default_kmedoids(1 + trial % 5, &matrix);
        options.metric = (Metric)(trial % 4);
        options.starts = 1;
        const Kmedoids fit = fit_with(options, &matrix, 1, arena);

        Matrix rows;
        Task preparing = task_start(2, NULL);
        assert_ok(metric_prepare(options.metric, &matrix, arena, &rows, &preparing),
                  &preparing.error);
        const double cost = plain_cost(&rows, options.metric, fit.rows, options.clusters);
        assert_near(fit.clustering.criterion, cost, 1e-9);

        for (size_t swap = 0; swap < options.clusters * rows.rows; swap++) {
            uint32_t medoids[5];
            memcpy(medoids, fit.rows, options.clusters * sizeof *medoids);
            medoids[swap / rows.rows] = (uint32_t)(swap % rows.rows);
            assert_true(plain_cost(&rows, options.metric, medoids, options.clusters) > cost - 1e-9);
        }
    }
}

TEST(at_every_kernel_level_no_swap_lowers_the_cost) {
    each_kernel_level(check_no_swap_helps);
}

TEST(samples_keep_a_small_far_cluster_on_any_threads) {
    SCRATCH(arena);
    const Matrix matrix = made_blobs(arena, 5000, 2, 2, 8, 1);
    for (size_t row = 0; row < 4; row++) {
        matrix_row(&matrix, row)[0] += 1e5;
    }
    KmedoidsOptions options = default_kmedoids(3, &matrix);
    options.sample_rows = 100;
    const Kmedoids fit = fit_with(options, &matrix, 1, arena);

    assert_int_equal(fit.searched_rows, 100);
    assert_int_equal(fit.clustering.sizes[3], 4);
    assert_near(fit.clustering.criterion, plain_cost(&matrix, METRIC_EUCLIDEAN, fit.rows, 3), 1e-7);
    assert_memory_equal(fit.rows, fit_with(options, &matrix, 3, arena).rows, 3 * sizeof(int32_t));
}

TEST(the_model_breaks_ties_as_the_fit_did) {
    SCRATCH(arena);
    Task task = task_start(1, NULL);
    const Matrix matrix = made_blobs(arena, 300, 3, 1, 0, 2);
    for (size_t cell = 0; cell < 900; cell++) {
        matrix.values[cell] = round(matrix.values[cell]);
    }
    KmedoidsOptions options = default_kmedoids(5, &matrix);
    options.metric = METRIC_MANHATTAN;
    const Kmedoids fit = fit_with(options, &matrix, 1, arena);

    int32_t labels[300];
    const Model model = kmedoids_model(&fit.medoids);
    assert_ok(label_rows(&model, &matrix, labels, &task), &task.error);
    assert_memory_equal(labels, fit.clustering.labels, sizeof labels);
}
