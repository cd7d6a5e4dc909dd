#include "learn/cluster/inertia.h"
#include "learn/cluster/kmeans.h"
#include "support/check.h"
#include "support/defaults.h"
#include "support/labelling.h"

#include <string.h>

static Kmeans fit_with(KmeansOptions options, const Matrix *matrix, size_t threads, Arena *arena) {
    Task task = task_start(threads, NULL);
    Kmeans fit;
    assert_ok(kmeans_fit(&options, matrix, 42, arena, &fit, &task), &task.error);
    return fit;
}

/* Over the cells that the first has. */
static double squared_distance(const double *first, const double *second, size_t columns) {
    double sum = 0;
    for (size_t column = 0; column < columns; column++) {
        const double difference = first[column] - second[column];
        sum += isnan(first[column]) ? 0 : difference * difference;
    }
    return sum;
}

/* Every row is with its nearest assigner, and the centroids and inertia are those of the labels. */
static void assert_consistent(const Matrix *matrix, const Kmeans *fit) {
    SCRATCH(arena);
    const size_t columns = matrix->columns;
    const Matrix drift = matrix_create(arena, fit->centroids.rows, columns);
    double inertia = 0;

    for (size_t row = 0; row < matrix->rows; row++) {
        const double *values = matrix_row(matrix, row);
        const size_t own = (size_t)fit->clustering.labels[row] - 1;
        const double cost = squared_distance(values, matrix_row(&fit->assigners, own), columns);
        for (size_t other = 0; other < fit->assigners.rows; other++) {
            assert_true(cost * (1 - 1e-13) <=
                        squared_distance(values, matrix_row(&fit->assigners, other), columns));
        }
        for (size_t column = 0; column < columns; column++) {
            const double centroid = matrix_row(&fit->centroids, own)[column];
            const double deviation = isnan(values[column]) ? 0 : values[column] - centroid;
            matrix_row(&drift, own)[column] += deviation / (double)fit->clustering.sizes[own + 1];
            inertia += deviation * deviation;
        }
    }
    for (size_t cell = 0; cell < drift.rows * columns; cell++) {
        assert_near(drift.values[cell], 0, 1e-11 + 1e-15 * fabs(fit->centroids.values[cell]));
    }
    assert_near(fit->clustering.criterion, inertia, 1e-12 * inertia);
}

static void check_random_shapes(void) {
    Random random = random_stream(1, 0);
    for (size_t trial = 0; trial < 30; trial++) {
        SCRATCH(arena);
        const size_t rows = 20 + random_below(&random, 300);
        const Matrix matrix = made_blobs(arena, rows, 1 + random_below(&random, 19), 3, 2, trial);
        for (size_t cell = 0; trial % 2 == 0 && cell < rows * matrix.columns; cell++) {
            matrix.values[cell] = round(4 * matrix.values[cell]);
        }
        KmeansOptions options = default_kmeans(1 + trial % 11, &matrix);
        options.starts = 5;
        const Kmeans fit = fit_with(options, &matrix, 1, arena);
        assert_int_equal(fit.clustering.clusters, options.clusters);
        assert_consistent(&matrix, &fit);
    }
}

TEST(every_kernel_level_gives_rows_their_nearest_centroid) {
    each_kernel_level(check_random_shapes);
}

/* Some tables have ties, some a half that is too far off for single precision, and some missing
 * cells. */
static Sample awkward_sample(Arena *arena, size_t rows, size_t columns, size_t trial) {
    Sample sample = {.matrix = made_blobs(arena, rows, columns, 7, 0.5, trial)};
    Random random = random_stream(trial, 0);
    sample.has_missing = trial % 2 == 1;
    for (size_t cell = 0; cell < rows * columns; cell++) {
        double *value = &sample.matrix.values[cell];
        *value = trial % 3 == 1 ? (double)(*value > 2) : *value;
        *value += trial % 3 == 2 && cell % (2 * columns) == 0 ? 1e4 : 0;
        if (sample.has_missing && cell % columns > 0 && random_below(&random, 5) == 0) {
            *value = NAN;
        }
    }
    return sample;
}

static void check_awkward_samples(size_t columns, size_t clusters) {
    for (size_t trial = 0; trial < 6; trial++) {
        SCRATCH(arena);
        Task task = task_start(2, NULL);
        const Sample sample = awkward_sample(arena, 701, columns, trial);
        const KmeansOptions options = {clusters, 1, 300, 0,
                                       trial < 3 ? KMEANS_RANDOM : KMEANS_PLUS_PLUS};
        Kmeans fit;
        assert_ok(kmeans_fit_sample(&options, &sample, trial, arena, &fit, &task), &task.error);
        assert_true(fit.converged);
        assert_consistent(&sample.matrix, &fit);
    }
}

static void check_both_kinds_of_bounds(void) {
    check_awkward_samples(21, 6);
    check_awkward_samples(181, 67);
    check_awkward_samples(750, 17);
}

TEST(bounds_keep_no_row_from_its_nearest_centroid) {
    each_kernel_level(check_both_kinds_of_bounds);
}

/* Of 150 centroids drawn from 200 rows that each come twice, some coincide and are left empty. */
static void check_empty_clusters(void) {
    SCRATCH(arena);
    const Matrix matrix = made_blobs(arena, 400, 90, 5, 1, 3);
    memcpy(matrix_row(&matrix, 200), matrix.values, 200 * matrix.columns * sizeof(double));
    const Kmeans fit = fit_with((KmeansOptions){150, 1, 300, 0, KMEANS_RANDOM}, &matrix, 1, arena);
    assert_int_equal(fit.clustering.clusters, 150);
    assert_consistent(&matrix, &fit);
}

TEST(many_centroids_that_coincide_all_get_rows) {
    each_kernel_level(check_empty_clusters);
}

/* A subsample of this table usually lacks the two rows, which hold most of its sum of squares. */
TEST(a_tiny_far_cluster_in_a_large_table_gets_a_centroid) {
    SCRATCH(arena);
    const Matrix matrix = made_blobs(arena, 100000, 2, 1, 0, 4);
    matrix_row(&matrix, 500)[0] = matrix_row(&matrix, 70000)[0] = 1e4;
    const KmeansOptions options = {.clusters = 3, .starts = 1};
    for (uint64_t seed = 0; seed < 5; seed++) {
        Task task = task_start(1, NULL);
        Kmeans fit;
        assert_ok(kmeans_fit(&options, &matrix, seed, arena, &fit, &task), &task.error);
        assert_int_equal(fit.clustering.sizes[3], 2);
    }
}

TEST(a_rare_value_in_a_large_table_is_a_cluster) {
    SCRATCH(arena);
    const Matrix matrix = matrix_create(arena, 60000, 1);
    for (size_t row = 0; row < matrix.rows; row++) {
        matrix.values[row] = row == 777 ? 0.5 : (double)(row % 2);
    }
    const Kmeans fit = fit_with(default_kmeans(3, &matrix), &matrix, 2, arena);
    assert_int_equal(fit.clustering.clusters, 3);
    assert_true(fit.clustering.criterion == 0);
}

static void check_slow_convergence(void) {
    SCRATCH(arena);
    const Matrix matrix = made_blobs(arena, 9000, 3, 1, 0, 8);
    KmeansOptions options = default_kmeans(5, &matrix);
    options.starts = 1;
    options.tolerance = 0;
    const Kmeans fit = fit_with(options, &matrix, 2, arena);
    assert_true(fit.converged && fit.iterations > 20);
    assert_consistent(&matrix, &fit);

    /* The start's own last labels, rather than those assigned afresh for the fit. */
    Task task = task_start(1, NULL);
    KmeansStep last;
    assert_ok(kmeans_step(&options, SAMPLE_OF(matrix), 42, 100000, arena, &last, &task),
              &task.error);
    for (size_t row = 0; row < matrix.rows; row++) {
        const double *own = matrix_row(&fit.centroids, (size_t)fit.clustering.labels[row] - 1);
        const size_t stepped = (size_t)last.clustering.labels[row] - 1;
        assert_near(matrix_row(&last.centroids, stepped)[0], own[0], 1e-12);
    }
}

TEST(a_long_descent_ends_at_a_fixed_point) {
    each_kernel_level(check_slow_convergence);
}

TEST(threads_change_no_bit) {
    SCRATCH(arena);
    const Matrix matrix = made_blobs(arena, 20000, 3, 9, 1.5, 2);
    for (size_t starts = 1; starts <= 5; starts += 4) {
        KmeansOptions options = default_kmeans(7, &matrix);
        options.starts = starts;
        const Kmeans alone = fit_with(options, &matrix, 1, arena);
        for (size_t threads = 2; threads <= 8; threads *= 4) {
            const Kmeans shared = fit_with(options, &matrix, threads, arena);
            assert_memory_equal(alone.centroids.values, shared.centroids.values,
                                21 * sizeof(double));
            assert_memory_equal(alone.clustering.labels, shared.clustering.labels,
                                20000 * sizeof(int32_t));
            assert_true(alone.clustering.criterion == shared.clustering.criterion);
        }
    }
}

TEST(a_huge_offset_changes_no_label) {
    SCRATCH(arena);
    const Matrix matrix = made_blobs(arena, 300, 3, 3, 6, 3);
    const Kmeans plain = fit_with(default_kmeans(3, &matrix), &matrix, 1, arena);
    for (size_t cell = 0; cell < 900; cell++) {
        matrix.values[cell] += 1e11;
    }
    const Kmeans shifted = fit_with(default_kmeans(3, &matrix), &matrix, 1, arena);
    assert_memory_equal(plain.clustering.labels, shifted.clustering.labels, 300 * sizeof(int32_t));
    assert_near(shifted.clustering.criterion, plain.clustering.criterion, 0.01);
}

TEST(clusters_too_close_for_single_precision_are_told_apart) {
    SCRATCH(arena);
    const Matrix matrix = made_blobs(arena, 400, 2, 2, 20, 4);
    for (size_t row = 200; row < 400; row++) {
        matrix_row(&matrix, row)[0] += 1e12;
    }
    const Kmeans fit = fit_with(default_kmeans(4, &matrix), &matrix, 1, arena);
    for (size_t row = 0; row < 400; row++) {
        assert_int_equal(fit.clustering.labels[row], 1 + row % 2 + 2 * (row / 200));
    }
    assert_consistent(&matrix, &fit);
}

TEST(a_grid_of_many_clusters_is_recovered) {
    SCRATCH(arena);
    const Matrix matrix = made_blobs(arena, 3000, 2, 1, 0, 5);
    for (size_t row = 0; row < matrix.rows; row++) {
        matrix_row(&matrix, row)[0] += 7.0 * (double)(row % 10);
        matrix_row(&matrix, row)[1] += 7.0 * floor((double)(row % 100) / 10);
    }
    const Kmeans fit = fit_with(default_kmeans(100, &matrix), &matrix, 2, arena);
    assert_in_range(fit.clustering.sizes[1], 30, 33);
    assert_in_range(fit.clustering.sizes[100], 27, 30);
}

TEST(too_few_distinct_rows_give_fewer_clusters) {
    SCRATCH(arena);
    const Matrix matrix = matrix_create(arena, 30, 1);
    for (size_t row = 0; row < 30; row++) {
        matrix.values[row] = 0.1 * (double)(row % 3);
    }
    const Kmeans fit = fit_with(default_kmeans(5, &matrix), &matrix, 1, arena);
    assert_int_equal(fit.clustering.clusters, 3);
    assert_true(fit.clustering.degenerate);
    assert_true(fit.clustering.criterion == 0);
}

TEST(steps_lower_the_inertia_and_end_where_one_start_does) {
    SCRATCH(arena);
    Task task = task_start(1, NULL);
    const Matrix matrix = made_blobs(arena, 200, 2, 3, 1.5, 6);
    KmeansOptions options = default_kmeans(4, &matrix);
    options.starts = 1;

    KmeansStep step = {0};
    double previous = INFINITY;
    for (size_t count = 1; step.stage != KMEANS_FINISHED; count++) {
        assert_ok(kmeans_step(&options, SAMPLE_OF(matrix), 42, count, arena, &step, &task),
                  &task.error);
        assert_int_equal(step.step, count);
        assert_int_equal(step.stage == KMEANS_ASSIGNED, count % 2 == 0);
        assert_int_equal(step.clustering.sizes[0], count == 1 ? 200 : 0);
        if (count > 1) {
            assert_true(step.clustering.criterion <= previous * (1 + 1e-12));
            previous = step.clustering.criterion;
        }
    }
    assert_near(previous, fit_with(options, &matrix, 1, arena).clustering.criterion, 1e-9);
}

TEST(the_model_gives_the_fitted_rows_their_labels) {
    SCRATCH(arena);
    Task task = task_start(2, NULL);
    const Matrix matrix = made_blobs(arena, 2000, 4, 1, 0, 7);
    KmeansOptions options = default_kmeans(6, &matrix);
    options.tolerance = 0.1;
    const Kmeans fit = fit_with(options, &matrix, 1, arena);

    int32_t labels[2000];
    const Model model = kmeans_model(&fit.assigners);
    assert_ok(label_rows(&model, &matrix, labels, &task), &task.error);
    assert_memory_equal(labels, fit.clustering.labels, sizeof labels);
}

TEST(the_inertia_of_any_clustering_leaves_out_noise) {
    const Matrix matrix = {5, 1, (double[]){1, 3, 100, 10, 16}};
    const Clustering clustering = {.labels = (int32_t[]){1, 1, 0, 2, 2}, .clusters = 2};
    Error error;
    double inertia;
    assert_ok(inertia_measure(SAMPLE_OF(matrix), &clustering, &inertia, &error), &error);
    assert_near(inertia, 2 + 18, 1e-12);
}

TEST(a_cancelled_fit_says_so) {
    SCRATCH(arena);
    TaskMonitor monitor = {.cancelled = true};
    Task task = task_start(2, &monitor);
    const Matrix matrix = made_blobs(arena, 100, 2, 2, 3, 9);
    const KmeansOptions options = default_kmeans(2, &matrix);
    Kmeans fit;
    assert_int_equal(kmeans_fit(&options, &matrix, 1, arena, &fit, &task), STATUS_CANCELLED);
}
