#include "learn/judge/silhouette.h"
#include "support/check.h"

static Clustering clustering_of(int32_t *labels, size_t rows, size_t clusters, Arena *arena) {
    Clustering clustering = {.clusters = clusters,
                             .sizes = ARENA_ARRAY(arena, size_t, clusters + 1)};
    clustering.labels = labels;
    for (size_t row = 0; row < rows; row++) {
        clustering.sizes[labels[row]]++;
    }
    return clustering;
}

/* Row i is in cluster i % clusters + 1, or with `noise` in i % (clusters + 1). */
static Clustering in_turn(size_t rows, size_t clusters, bool noise, Arena *arena) {
    int32_t *labels = ARENA_ARRAY(arena, int32_t, rows);
    for (size_t row = 0; row < rows; row++) {
        labels[row] = (int32_t)(noise ? row % (clusters + 1) : row % clusters + 1);
    }
    return clustering_of(labels, rows, clusters, arena);
}

static Silhouette *score(const Matrix *matrix, const Clustering *clusterings, size_t count,
                         SilhouetteOptions options, size_t threads, Arena *arena) {
    Task task = task_start(threads, NULL);
    Silhouette *silhouettes = ARENA_ARRAY(arena, Silhouette, count);
    options.keeps_rows = true;
    assert_ok(silhouette_score(matrix, clusterings, count, &options, arena, silhouettes, &task),
              &task.error);
    return silhouettes;
}

static void assert_follows_definition(const Matrix *matrix, Metric metric,
                                      const Clustering *clustering, const Silhouette *silhouette) {
    SCRATCH(arena);
    Matrix rows;
    Task preparing = task_start(2, NULL);
    assert_ok(metric_prepare(metric, matrix, arena, &rows, &preparing), &preparing.error);

    for (size_t row = 0; row < rows.rows; row++) {
        const size_t own = (size_t)clustering->labels[row];
        if (own == 0) {
            assert_true(isnan(silhouette->widths[row]));
            continue;
        }
        double sums[16] = {0};
        for (size_t other = 0; other < rows.rows; other++) {
            sums[clustering->labels[other]] += metric_distance(
                metric, matrix_row(&rows, row), matrix_row(&rows, other), rows.columns);
        }
        double between = INFINITY;
        for (size_t label = 1; label <= clustering->clusters; label++) {
            const double mean = sums[label] / (double)clustering->sizes[label];
            between = label != own ? fmin(between, mean) : between;
        }
        const double within = sums[own] / (double)(clustering->sizes[own] - 1);
        assert_near(silhouette->widths[row], (between - within) / fmax(between, within), 1e-6);
    }
}

static void check_against_definition(void) {
    static const size_t sizes[] = {33, 64, 131, 600};
    for (Metric metric = METRIC_EUCLIDEAN; metric <= METRIC_CORRELATION; metric++) {
        SCRATCH(arena);
        const size_t rows = sizes[3 - metric];
        const Matrix matrix = made_blobs(arena, rows, 3 + 2 * metric, 2, 3, metric);
        const Clustering clusterings[] = {in_turn(rows, 2, false, arena),
                                          in_turn(rows, 7, false, arena),
                                          in_turn(rows, 2, true, arena)};
        const SilhouetteOptions options = {.metric = metric};
        const Silhouette *together = score(&matrix, clusterings, 3, options, 1, arena);
        for (size_t index = 0; index < 3; index++) {
            assert_follows_definition(&matrix, metric, &clusterings[index], &together[index]);
        }
        assert_follows_definition(&matrix, metric, clusterings,
                                  score(&matrix, clusterings, 1, options, 1, arena));
    }
}

TEST(every_kernel_level_follows_the_definition) {
    each_kernel_level(check_against_definition);
}

static void check_far_clusters(void) {
    SCRATCH(arena);
    const Matrix matrix = made_blobs(arena, 200, 2, 2, 3, 5);
    for (size_t row = 0; row < 200; row++) {
        matrix_row(&matrix, row)[0] += row % 4 < 2 ? 1e9 : 1.01e9;
    }
    const Clustering clustering = in_turn(200, 4, false, arena);
    assert_follows_definition(&matrix, METRIC_EUCLIDEAN, &clustering,
                              score(&matrix, &clustering, 1, (SilhouetteOptions){0}, 1, arena));
}

TEST(near_clusters_far_from_the_rest_keep_their_digits) {
    each_kernel_level(check_far_clusters);
}

TEST(threads_change_no_bit) {
    SCRATCH(arena);
    const Matrix matrix = made_blobs(arena, 1500, 5, 3, 2, 6);
    const Clustering clustering = in_turn(1500, 3, false, arena);
    const Silhouette *alone = score(&matrix, &clustering, 1, (SilhouetteOptions){0}, 1, arena);
    const Silhouette *shared = score(&matrix, &clustering, 1, (SilhouetteOptions){0}, 3, arena);
    assert_memory_equal(alone->widths, shared->widths, 1500 * sizeof(double));
}

TEST(many_clusters_score_as_they_do_one_clustering_at_a_time) {
    SCRATCH(arena);
    const Matrix matrix = made_blobs(arena, 1100, 3, 3, 2, 8);
    const Clustering clusterings[] = {in_turn(1100, 3, true, arena),
                                      in_turn(1100, 200, false, arena)};
    const SilhouetteOptions options = {0};
    assert_follows_definition(&matrix, METRIC_EUCLIDEAN, clusterings,
                              score(&matrix, clusterings, 2, options, 2, arena));
    assert_follows_definition(&matrix, METRIC_EUCLIDEAN, clusterings,
                              score(&matrix, clusterings, 1, options, 2, arena));
}

TEST(identical_rows_score_zero) {
    SCRATCH(arena);
    const Matrix matrix = matrix_create(arena, 6, 2);
    const Clustering clustering = in_turn(6, 2, false, arena);
    assert_true(score(&matrix, &clustering, 1, (SilhouetteOptions){0}, 1, arena)->mean == 0);
}

TEST(a_sample_has_exact_widths_and_an_interval_that_mostly_holds) {
    SCRATCH(arena);
    const Matrix matrix = made_blobs(arena, 1000, 2, 2, 2.5, 7);
    const Clustering clustering = in_turn(1000, 2, false, arena);
    const Silhouette *exact = score(&matrix, &clustering, 1, (SilhouetteOptions){0}, 1, arena);
    assert_false(exact->sampled);

    size_t held = 0;
    for (uint64_t seed = 0; seed < 100; seed++) {
        const SilhouetteOptions options = {.exact_rows = 250, .seed = seed};
        const Silhouette *sample = score(&matrix, &clustering, 1, options, 1, arena);
        assert_true(sample->sampled);
        assert_int_equal(sample->scored_rows, 63);
        for (size_t row = 0; row < 1000; row++) {
            assert_false(fabs(sample->widths[row] - exact->widths[row]) > 1e-6);
        }
        held += fabs(sample->mean - exact->mean) <= sample->margin;
    }
    assert_in_range(held, 87, 99);
}

TEST(readings_change_at_the_usual_bounds) {
    assert_string_equal(silhouette_reading(0.249), "no substantial structure");
    assert_string_equal(silhouette_reading(0.5), "weak structure");
    assert_string_equal(silhouette_reading(0.7), "reasonable structure");
    assert_string_equal(silhouette_reading(0.701), "strong structure");
}
