/* UMAP and t-SNE as wholes. */
#include "learn/reduce/affinity.h"
#include "learn/reduce/trust.h"
#include "learn/reduce/tsne.h"
#include "learn/reduce/umap.h"
#include "support/check.h"
#include "support/defaults.h"

#include <string.h>

typedef struct Watcher {
    TaskMonitor monitor;
    size_t rows;
    size_t frames;
} Watcher;

static Matrix reduce(Arena *arena, Reducer reducer, const Matrix *matrix, uint64_t seed,
                     size_t threads) {
    Task task = task_start(threads, NULL);
    Matrix map;
    assert_true(reducer.distorts);
    assert_ok(reducer.fit(reducer.options, SAMPLE_OF(*matrix), seed, arena, &map, &task),
              &task.error);
    assert_int_equal(map.rows, matrix->rows);
    for (size_t place = 0; place < map.rows * map.columns; place++) {
        assert_true(isfinite(map.values[place]));
    }
    return map;
}

static double trust_of(const Matrix *matrix, const Matrix *map) {
    Task task = task_start(1, NULL);
    Trust trust;
    assert_ok(trust_measure(matrix, METRIC_EUCLIDEAN, map, 1, &trust, &task), &task.error);
    return trust.value;
}

static bool same_map(const Matrix *first, const Matrix *second) {
    return memcmp(first->values, second->values, first->rows * first->columns * sizeof(double)) ==
           0;
}

static void for_both(void (*check)(Reducer reducer)) {
    const UmapOptions umap = default_umap();
    const TsneOptions tsne = default_tsne();
    check(umap_reducer(&umap));
    check(tsne_reducer(&tsne));
}

static void check_quality(void) {
    SCRATCH(scratch);
    Task task = task_start(1, NULL);
    const Matrix points = fixture_matrix(scratch, "embeddings/points.csv");
    const double *worst = fixture_matrix(scratch, "embeddings/worst_of_ten.csv").values;

    TsneOptions options = default_tsne();
    options.perplexity = 10;
    Tsne tsne;
    EmbeddingRows rows;
    assert_ok(embedding_rows(&points, METRIC_EUCLIDEAN, scratch, &rows, &task), &task.error);
    assert_ok(tsne_fit(&rows, &options, 42, scratch, &tsne, &task), &task.error);
    assert_true(tsne.divergence < 1.1 * worst[0]);
    assert_true(trust_of(&points, &tsne.coordinates) > worst[1] - 0.02);

    UmapOptions umap = default_umap();
    for (umap.dimensions = 2; umap.dimensions <= 3; umap.dimensions++) {
        const Matrix map = reduce(scratch, umap_reducer(&umap), &points, 42, 1);
        assert_int_equal(map.columns, umap.dimensions);
        assert_true(trust_of(&points, &map) > worst[2] - 0.02);
    }
}

TEST(maps_are_as_good_as_scikit_learns_and_umap_learns) {
    each_kernel_level(check_quality);
}

static double similarity(const Matrix *map, size_t first, size_t second) {
    return 1 / (1 + metric_squared_distance(matrix_row(map, first), matrix_row(map, second), 2));
}

static void check_divergence(const Matrix *matrix, const TsneOptions *options, const Tsne *tsne) {
    SCRATCH(scratch);
    Task task = task_start(1, NULL);
    Neighbours neighbours;
    Graph graph;
    assert_ok(neighbours_find(matrix, &(NeighbourOptions){.k = tsne->neighbours}, scratch,
                              &neighbours, &task),
              &task.error);
    assert_ok(affinity_gaussian(&neighbours, options->perplexity, scratch, &graph, &task),
              &task.error);

    double total = 0;
    for (size_t row = 0; row < matrix->rows; row++) {
        for (size_t other = 0; other < row; other++) {
            total += 2 * similarity(&tsne->coordinates, row, other);
        }
    }
    double divergence = 0;
    for (size_t row = 0; row < matrix->rows; row++) {
        for (size_t edge = graph.starts[row]; edge < graph.starts[row + 1]; edge++) {
            const double p = graph.weights[edge] / (double)matrix->rows;
            divergence +=
                p * log(p * total / similarity(&tsne->coordinates, row, graph.targets[edge]));
        }
    }
    assert_near(tsne->divergence, divergence, 2e-3);
}

TEST(tsne_reports_its_true_divergence_on_any_number_of_threads) {
    TsneOptions options = default_tsne();
    options.perplexity = 5;
    options.iterations = 280;

    for (size_t rows = 601; rows <= 2101; rows += 1500) {
        SCRATCH(scratch);
        Task task = task_start(1, NULL);
        const Matrix matrix = made_blobs(scratch, rows, 5, 4, 5, 1);
        Tsne tsne;
        EmbeddingRows points;
        assert_ok(embedding_rows(&matrix, METRIC_EUCLIDEAN, scratch, &points, &task), &task.error);
        assert_ok(tsne_fit(&points, &options, 7, scratch, &tsne, &task), &task.error);
        assert_int_equal(tsne.on_mesh, rows > 601);
        check_divergence(&matrix, &options, &tsne);

        const Matrix shared = reduce(scratch, tsne_reducer(&options), &matrix, 7, 2);
        assert_true(same_map(&tsne.coordinates, &shared));
    }
}

TEST(umap_depends_on_its_seed_and_not_on_the_threads) {
    SCRATCH(scratch);
    UmapOptions options = default_umap();
    options.epochs = 20;
    const Matrix matrix = made_blobs(scratch, 2500, 10, 2, 2, 2);
    const Matrix alone = reduce(scratch, umap_reducer(&options), &matrix, 7, 1);
    const Matrix shared = reduce(scratch, umap_reducer(&options), &matrix, 7, 3);
    const Matrix other = reduce(scratch, umap_reducer(&options), &matrix, 8, 1);
    assert_true(same_map(&alone, &shared));
    assert_false(same_map(&alone, &other));
}

static void check_copies(Reducer reducer) {
    SCRATCH(scratch);
    const Matrix once = made_blobs(scratch, 50, 4, 2, 4, 3);
    uint32_t rows[400];
    for (uint32_t row = 0; row < 400; row++) {
        rows[row] = row < 50 ? row : row * row % 50;
    }
    const Matrix repeated = matrix_take_rows(scratch, &once, rows, 400);
    const Matrix map = reduce(scratch, reducer, &once, 1, 1);
    const Matrix expected = matrix_take_rows(scratch, &map, rows, 400);
    const Matrix actual = reduce(scratch, reducer, &repeated, 1, 1);
    assert_true(same_map(&expected, &actual));
}

TEST(identical_rows_are_embedded_once_wherever_they_stand) {
    for_both(check_copies);
}

static void check_pieces(Reducer reducer) {
    SCRATCH(scratch);
    Task task = task_start(1, NULL);
    const size_t groups = 6;
    const Matrix matrix = made_blobs(scratch, groups * 40, 10, groups, 1000, 4);
    const Matrix map = reduce(scratch, reducer, &matrix, 1, 1);

    Neighbours nearest;
    assert_ok(neighbours_find(&map, &(NeighbourOptions){.k = 10}, scratch, &nearest, &task),
              &task.error);
    for (size_t place = 0; place < map.rows * nearest.k; place++) {
        assert_int_equal(nearest.indices[place] % groups, place / nearest.k % groups);
    }
    assert_true(trust_of(&matrix, &map) > 0.97);
}

TEST(the_pieces_of_a_disconnected_graph_stay_apart_and_keep_their_shape) {
    for_both(check_pieces);
}

static void check_odd_data(Reducer reducer) {
    SCRATCH(scratch);
    const Matrix line = made_blobs(scratch, 80, 1, 1, 0, 5);
    const Matrix along = reduce(scratch, reducer, &line, 1, 1);
    assert_true(trust_of(&line, &along) > 0.97);

    /* Every row is equally far from every other. */
    const Matrix simplex = matrix_create(scratch, 40, 40);
    for (size_t row = 0; row < simplex.rows; row++) {
        matrix_row(&simplex, row)[row] = 1;
    }
    reduce(scratch, reducer, &simplex, 1, 1);

    const Matrix wild = made_blobs(scratch, 100, 3, 2, 6, 6);
    wild.values[0] = 1e15;
    const Matrix tamed = reduce(scratch, reducer, &wild, 1, 1);
    assert_true(trust_of(&wild, &tamed) > 0.9);
}

TEST(a_line_a_simplex_and_a_wild_value_give_sound_maps) {
    for_both(check_odd_data);
}

static void watch(void *context, const Preview *preview) {
    Watcher *watcher = context;
    assert_int_equal(preview->rows, watcher->rows);
    assert_int_equal(preview->dimensions, 2);
    assert_true(isfinite(preview->coordinates[2 * preview->rows - 1]));
    watcher->monitor.wants_preview = true;
    watcher->monitor.cancelled = ++watcher->frames == 5;
}

static void check_previews(Reducer reducer) {
    SCRATCH(scratch);
    const Matrix matrix = made_blobs(scratch, 100, 3, 2, 4, 7);
    memcpy(matrix_row(&matrix, 99), matrix.values, 3 * sizeof(double));
    Watcher watcher = {.monitor = {.wants_preview = true, .show_preview = watch}, .rows = 100};
    watcher.monitor.preview_context = &watcher;

    Task task = task_start(1, &watcher.monitor);
    Matrix map;
    assert_int_equal(reducer.fit(reducer.options, SAMPLE_OF(matrix), 1, scratch, &map, &task),
                     STATUS_CANCELLED);
    assert_int_equal(watcher.frames, 5);
}

TEST(previews_show_every_row_until_the_job_is_cancelled) {
    for_both(check_previews);
}
