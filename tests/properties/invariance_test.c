/* What must not change an answer: the threads, the order of the rows, and a column's unit. */
#include "support/sitting.h"

#include "base/macros.h"
#include "session/results.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    ROWS = 300,
    COLUMNS = 5,
};

static const char *const clusterings[] = {
    "kmeans k=4",
    "kmedoids k=4",
    "gmm k=4",
    "gmm k=3 covariance=diag",
    "lpa k=3 n_init=20",
    "hclust k=4",
    "hclust k=4 linkage=average",
    "hclust k=4 linkage=complete",
    "hclust k=4 linkage=single",
    "dbscan eps=0.9",
    "hdbscan",
    "leiden",
};

static const char *const others[] = {
    "factor n=2 method=ml rotate=promax",
    "pca n=2 rotate=varimax",
    "factor n=2",
    "ica n=2",
    "mds metric=manhattan",
    "umap n_epochs=30",
    "tsne max_iter=250",
    "outliers method=mahalanobis",
    "outliers method=lof",
    "outliers method=isolation",
};

/* Commands whose answer is their report. */
static const char *const judges[] = {
    "kmeans k=3; silhouette",
    "stability by=bootstrap runs=8",
    "stability by=subsample runs=4",
    "verdict",
    "discover",
    "sweep gmm k=1..3",
    "parallel",
    "sweep factor n=1..2",
    "confirm x*",
    "network",
    "stability of=network runs=20",
    "select n=2",
};

/* With `rounded`, distances tie and rows repeat, as answers on a scale do. */
static Matrix make_rows(bool rounded) {
    const Matrix rows = made_blobs(lab_arena(), ROWS, COLUMNS, 3, 3, 11);
    for (size_t cell = 0; rounded && cell < rows.rows * rows.columns; cell++) {
        rows.values[cell] = round(rows.values[cell] / 2) + 2;
    }
    return rows;
}

static Engine *open_rows(const Matrix *rows, size_t threads) {
    Engine *engine = sitting_start(threads);
    lab_write_matrix("rows.csv", rows);
    sitting_run(engine, "open rows.csv");
    return engine;
}

/* `order[row]` is where the first table has the second's row. */
static void compare_results(const char *method, Engine *first, Engine *second,
                            const size_t *order) {
    const char *line = arena_format(lab_arena(), "%s as=fit", method);
    sitting_run(first, line);
    sitting_run(second, line);
    const Result *one = results_find(engine_session(first)->state, "fit");
    const Result *other = results_find(engine_session(second)->state, "fit");

    assert_true(one->column_count > 0 && one->column_count == other->column_count);
    for (size_t column = 0; column < (order != NULL ? one->column_count : 1); column++) {
        for (size_t row = 0; row < ROWS; row++) {
            if (one->columns[column]->numbers[order != NULL ? order[row] : row] !=
                other->columns[column]->numbers[row]) {
                check_fail(__FILE__, __LINE__, "%s differs in row %zu.", method, row + 1);
            }
        }
    }
}

static void check_shuffled(bool rounded) {
    const Matrix rows = make_rows(rounded);
    const Matrix shuffled = matrix_create(lab_arena(), ROWS, COLUMNS);
    Random random = random_stream(5, rounded);
    size_t order[ROWS] = {0};
    for (size_t row = 0; row < ROWS; row++) {
        const size_t other = random_below(&random, row + 1);
        order[row] = order[other];
        order[other] = row;
    }
    for (size_t row = 0; row < ROWS; row++) {
        memcpy(matrix_row(&shuffled, row), matrix_row(&rows, order[row]), COLUMNS * sizeof(double));
    }

    Engine *first = open_rows(&rows, 1);
    Engine *second = open_rows(&shuffled, 3);
    for (size_t index = 0; index < COUNT_OF(clusterings); index++) {
        compare_results(clusterings[index], first, second, order);
    }
    for (size_t index = 0; index < COUNT_OF(others); index++) {
        compare_results(others[index], first, second, order);
    }
    for (size_t index = 0; index < COUNT_OF(judges); index++) {
        sitting_run(first, judges[index]);
        sitting_run(second, judges[index]);
        if (sitting_report_fingerprint(first) != sitting_report_fingerprint(second)) {
            check_fail(__FILE__, __LINE__, "%s reports something else.", judges[index]);
        }
    }
    engine_destroy(first);
    engine_destroy(second);
}

TEST(neither_the_order_of_rows_nor_the_threads_change_a_bit) {
    check_shuffled(false);
}

TEST(nor_do_they_where_distances_tie_and_rows_repeat) {
    check_shuffled(true);
}

TEST(rescaling_and_shifting_columns_changes_no_cluster) {
    static const double factors[COLUMNS] = {1000, 0.003, 2.54, 1, 7e8};
    static const double shifts[COLUMNS] = {-17, 0, 273.15, 1e5, 3};
    const Matrix rows = make_rows(false);
    const Matrix converted = make_rows(false);
    for (size_t cell = 0; cell < rows.rows * rows.columns; cell++) {
        converted.values[cell] =
            rows.values[cell] * factors[cell % COLUMNS] + shifts[cell % COLUMNS];
    }

    Engine *first = open_rows(&rows, 1);
    Engine *second = open_rows(&converted, 1);
    for (size_t index = 0; index < COUNT_OF(clusterings); index++) {
        compare_results(clusterings[index], first, second, NULL);
    }
    engine_destroy(first);
    engine_destroy(second);
}

/* Enough rows that the loops are cut into many blocks. */
TEST(a_saved_script_exports_the_same_on_any_threads_and_at_any_width) {
    lab_json(
        "simulate blobs n=2500 p=6 k=3; use x*; pca; ica n=2; kmeans k=4; gmm k=3; hclust k=3; "
        "kmedoids k=3; hdbscan; dbscan; outliers method=isolation; umap n_epochs=10; "
        "export lived.csv; save random.aster");
    const char *lived = lab_read("lived.csv");
    assert_contains(lab_read("random.aster"), "seed=42");

    lab_write("lived.csv", "");
    assert_int_equal(LAB_CALL("--threads", "1", "--batch", "random.aster").status, 0);
    assert_string_equal(lab_read("lived.csv"), lived);

    lab_write("lived.csv", "");
    lab_call("set width=200\nsource random.aster\n",
             (const char *[]){"--threads", "8", "--repl", NULL});
    assert_string_equal(lab_read("lived.csv"), lived);
}
