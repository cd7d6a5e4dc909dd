/* k-means and mixtures give the same bits at every kernel level. */
#include "learn/cluster/gmm.h"
#include "learn/cluster/kmeans.h"
#include "support/check.h"
#include "support/defaults.h"

#include <math.h>

enum {
    TRIALS = 8,
};

/* Every other table has few distinct values, which are not exact in binary. */
static Matrix made_table(Arena *arena, size_t trial) {
    static const size_t rows[] = {9001, 333, 1207, 75};
    static const size_t columns[] = {3, 1, 13, 6};
    const Matrix matrix = made_blobs(arena, rows[trial / 2], columns[trial / 2], 3, 1, trial);
    for (size_t cell = 0; trial % 2 == 1 && cell < matrix.rows * matrix.columns; cell++) {
        matrix.values[cell] = round(matrix.values[cell]) / 1.1;
    }
    return matrix;
}

static Arena first_level;

/* The first level to bring a matrix to `kept` sets what the others must match. */
static void assert_as_first(Matrix *kept, const Matrix *matrix) {
    if (kept->values == NULL) {
        *kept = matrix_copy(&first_level, matrix);
    }
    assert_memory_equal(kept->values, matrix->values, kept->rows * kept->columns * sizeof(double));
}

static void check_kmeans(void) {
    static Matrix centroids[TRIALS];
    for (size_t trial = 0; trial < TRIALS; trial++) {
        SCRATCH(arena);
        Task task = task_start(1, NULL);
        const Matrix matrix = made_table(arena, trial);
        const KmeansOptions options = default_kmeans(trial < 2 ? 17 : 5, &matrix);
        Kmeans fit;
        assert_ok(kmeans_fit(&options, &matrix, trial, arena, &fit, &task), &task.error);
        assert_as_first(&centroids[trial], &fit.centroids);
    }
}

/* One table is seeded from a subsample, and the other has a bound for each centroid. */
static void check_large_kmeans(void) {
    static const size_t shapes[2][3] = {{50000, 3, 9}, {8500, 130, 99}};
    static Matrix centroids[2][2];
    for (size_t trial = 0; trial < 8; trial++) {
        SCRATCH(arena);
        Task task = task_start(1 + 2 * (trial / 4), NULL);
        const size_t *shape = shapes[trial % 2];
        Sample sample = {.matrix = made_blobs(arena, shape[0], shape[1], 20, 1, 5)};
        sample.has_missing = trial / 2 % 2 == 1;
        for (size_t cell = 0; sample.has_missing && cell < shape[0] * shape[1]; cell += 7) {
            sample.matrix.values[cell] = NAN;
        }
        const KmeansOptions options = {.clusters = shape[2], .starts = 1, .max_iterations = 8};
        Kmeans fit;
        assert_ok(kmeans_fit_sample(&options, &sample, 1, arena, &fit, &task), &task.error);
        assert_as_first(&centroids[trial % 2][sample.has_missing], &fit.centroids);
    }
}

static void check_mixtures(void) {
    static Matrix probabilities[TRIALS][GMM_SPHERICAL + 1];
    for (size_t trial = 0; trial < TRIALS; trial++) {
        for (GmmShape shape = GMM_FULL; shape <= GMM_SPHERICAL; shape++) {
            SCRATCH(arena);
            Task task = task_start(1, NULL);
            const Matrix matrix = made_table(arena, trial);
            const LatentOptions options = {&gmm_family, &(GmmForm){shape, 1e-6}, 3, 4, 30, 1e-9};
            LatentFit fit;
            assert_ok(latent_fit(&options, SAMPLE_OF(matrix), trial, arena, &fit, &task),
                      &task.error);
            assert_as_first(&probabilities[trial][shape], &fit.probabilities);
        }
    }
}

TEST(centroids_are_the_same_at_every_level) {
    each_kernel_level(check_kmeans);
    each_kernel_level(check_large_kmeans);
    arena_clear(&first_level);
}

TEST(probabilities_are_the_same_at_every_level) {
    each_kernel_level(check_mixtures);
    arena_clear(&first_level);
}
