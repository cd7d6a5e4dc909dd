/* A map is chaotic, so it is the same everywhere only if every step is the same to the bit. */
#include "learn/reduce/parallel/lanczos.h"
#include "learn/reduce/trust.h"
#include "learn/reduce/tsne.h"
#include "learn/reduce/umap.h"
#include "support/check.h"
#include "support/defaults.h"

#include <string.h>

/* What one level gave, for the next to repeat. */
typedef struct Record {
    Arena arena;
    Matrix data;
    Metric metric;
    Reducer reducer;
    Matrix map;
    Trust trust;
    size_t runs;
} Record;

static Record record;

/* Each level also has another number of threads. */
static void repeat_map(void) {
    Task task = task_start(++record.runs, NULL);
    Matrix map;
    Trust trust;
    assert_ok(record.reducer.fit(record.reducer.options, SAMPLE_OF(record.data), 3, &record.arena,
                                 &map, &task),
              &task.error);
    Matrix prepared;
    assert_ok(metric_prepare(record.metric, &record.data, &record.arena, &prepared, &task),
              &task.error);
    assert_ok(trust_measure(&prepared, record.metric, &map, 3, &trust, &task), &task.error);
    assert_true(trust.value > 0.6);

    if (record.runs > 1) {
        assert_memory_equal(map.values, record.map.values, map.rows * map.columns * sizeof(double));
        assert_true(trust.value == record.trust.value);
        assert_true(trust.standard_error == record.trust.standard_error);
    }
    record.map = map;
    record.trust = trust;
}

/* Rounded values tie, as answers to a survey do. */
static void check_map(Reducer reducer, Metric metric, size_t rows, size_t columns) {
    record = (Record){.reducer = reducer, .metric = metric};
    record.data = made_blobs(&record.arena, rows, columns, 3, 5, rows);
    for (size_t place = 0; place < rows * columns; place++) {
        record.data.values[place] = round(2 * record.data.values[place]);
    }
    each_kernel_level(repeat_map);
    arena_clear(&record.arena);
}

TEST(umap_is_the_same_in_any_dimensions_and_under_any_metric) {
    UmapOptions options = default_umap();
    options.epochs = 40;
    for (options.dimensions = 1; options.dimensions <= 5; options.dimensions++) {
        options.metric = (Metric)(options.dimensions % (METRIC_CORRELATION + 1));
        check_map(umap_reducer(&options), options.metric, 101 * options.dimensions, 11);
    }
    options.metric = METRIC_EUCLIDEAN;
    check_map(umap_reducer(&options), options.metric, TRUST_MOST_EXACT_ROWS + 7, 6);
}

TEST(umap_is_the_same_at_the_ends_of_its_options) {
    static const double spreads[] = {0.01, 100};
    UmapOptions options = default_umap();
    options.epochs = 40;
    options.neighbours = 40;
    options.negative_samples = 2;
    for (size_t index = 0; index < 4; index++) {
        options.spread = spreads[index / 2];
        options.min_dist = index % 2 == 0 ? 0 : options.spread;
        options.learning_rate = options.spread;
        check_map(umap_reducer(&options), options.metric, 150, 4);
    }
}

TEST(tsne_is_the_same_over_all_pairs_and_on_the_mesh) {
    static const size_t rows[] = {21, 301, 2103};
    TsneOptions options = default_tsne();
    options.perplexity = 6;
    options.iterations = 300;
    for (size_t index = 0; index < sizeof rows / sizeof *rows; index++) {
        options.metric = (Metric)index;
        check_map(tsne_reducer(&options), options.metric, rows[index], 9);
    }
}

static void repeat_eigenvalues(void) {
    static double before[5];
    SCRATCH(scratch);
    Task task = task_start(1, NULL);
    Random random = random_stream(1, 0);
    Triangle triangle;
    assert_ok(triangle_create(90, 75, scratch, &triangle, &task.error), &task.error);
    for (size_t row = 0; row < triangle.rows; row++) {
        for (size_t column = 0; column <= row && column < triangle.columns; column++) {
            triangle.starts[row][column] = (float)random_normal(&random);
        }
    }
    double values[5];
    assert_ok(lanczos_eigenvalues(&triangle, 5, &random, values, &task), &task.error);
    assert_true(values[4] > 0);
    if (before[0] > 0) {
        assert_memory_equal(values, before, sizeof values);
    }
    memcpy(before, values, sizeof values);
}

TEST(lanczos_is_the_same) {
    each_kernel_level(repeat_eigenvalues);
}
