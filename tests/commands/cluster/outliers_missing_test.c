/* The local outlier factor on tables with missing cells. */
#include "base/macros.h"
#include "base/random.h"
#include "support/lab.h"

#include <math.h>
#include <string.h>

enum {
    ROWS = 1500,
    COLUMNS = 10,
    PLANTED = 5,
};

/* A third of the rows are complete, and the others stop after 2 to 9 values. */
static Matrix made_dropouts(uint64_t seed) {
    const Matrix matrix = made_blobs(lab_arena(), ROWS, COLUMNS, 1, 0, seed);
    for (size_t row = ROWS / 3; row < ROWS; row++) {
        for (size_t column = 2 + row % 8; column < COLUMNS; column++) {
            matrix_row(&matrix, row)[column] = (double)NAN;
        }
    }
    return matrix;
}

static Matrix made_scattered(double share, uint64_t seed) {
    const Matrix matrix = made_blobs(lab_arena(), ROWS, COLUMNS, 1, 0, seed);
    Random random = random_stream(seed, 1);
    for (size_t cell = 0; cell < matrix.rows * matrix.columns; cell++) {
        matrix.values[cell] = random_uniform(&random) < share ? (double)NAN : matrix.values[cell];
    }
    return matrix;
}

static const char *opening(const Matrix *matrix) {
    lab_write_matrix("rows.csv", matrix);
    return "open rows.csv; use x1:x10 missing=keep";
}

static double flagged_where(const char *start, const char *condition) {
    return lab_number(lab_json("%s; let both = outliers.flag == 1 and %s; describe both", start,
                               condition),
                      "columns.0.mean") *
           ROWS;
}

/* 1% of the fuller half is 0.5% of all, so 3,000 rows should have 15 to 30 flags, and their
 * 1,000 complete ones 10 to 15. The bounds allow for chance in the table and in the limit. */
TEST(the_limit_keeps_its_rate_under_each_metric) {
    static const char *const commands[] = {
        "outliers method=lof",
        "outliers method=lof metric=manhattan",
        "let kind = if(x3 > 0.5, \"a\", if(x3 < -0.5, \"b\", \"c\")); use x1 x2 kind x4:x10 "
        "missing=keep; outliers method=lof metric=gower",
    };
    for (size_t index = 0; index < COUNT_OF(commands); index++) {
        double dropouts = 0;
        double complete = 0;
        double scattered = 0;
        for (uint64_t seed = 1; seed <= 2; seed++) {
            Matrix matrix = made_dropouts(seed);
            const char *start =
                arena_format(lab_arena(), "%s; %s", opening(&matrix), commands[index]);
            dropouts += lab_number(lab_json("%s", start), "flagged");
            complete += flagged_where(start, "row <= 500");
            matrix = made_scattered(0.25, seed);
            scattered +=
                lab_number(lab_json("%s; %s", opening(&matrix), commands[index]), "flagged");
        }
        assert_in_range(dropouts, 6, 45);
        assert_in_range(complete, 3, 27);
        assert_in_range(scattered, 6, 45);
    }
}

TEST(rows_that_are_extreme_in_what_the_others_lack_are_found) {
    const Matrix matrix = made_dropouts(3);
    for (size_t row = 0; row < PLANTED; row++) {
        matrix_row(&matrix, row)[COLUMNS - 1 - row] = 8;
    }
    matrix_row(&matrix, ROWS - 1)[0] = 8;
    const char *start = arena_format(lab_arena(), "%s; outliers method=lof", opening(&matrix));
    assert_near(flagged_where(start, "row <= 5"), PLANTED, 1e-9);
    assert_near(flagged_where(start, "row == 1500"), 1, 1e-9);
}

TEST(complete_rows_score_as_they_do_alone) {
    const Matrix matrix = made_dropouts(4);
    const char *start = opening(&matrix);
    static const char *const keys[] = {"columns.0.mean", "columns.0.sd", "columns.0.max"};
    json_t *beside = lab_json("%s scale=none; outliers method=lof; let score = outliers + 0; "
                              "filter row <= 500; describe score",
                              start);
    json_t *alone =
        lab_json("%s scale=none; filter row <= 500; outliers method=lof; describe outliers", start);
    for (size_t key = 0; key < COUNT_OF(keys); key++) {
        assert_near(lab_number(beside, keys[key]), lab_number(alone, keys[key]), 1e-9);
    }
}

/* As children lack what is asked of adults. */
TEST(a_group_of_sparse_rows_is_not_a_heap_of_outliers) {
    const Matrix matrix = made_blobs(lab_arena(), ROWS, COLUMNS, 1, 0, 5);
    for (size_t row = 0; row < ROWS / 3; row++) {
        for (size_t column = 0; column < COLUMNS; column++) {
            matrix_row(&matrix, row)[column] += column < 4 ? 10 : (double)NAN;
        }
    }
    const char *start = arena_format(lab_arena(), "%s; outliers method=lof", opening(&matrix));
    assert_true(flagged_where(start, "row <= 500") <= 25);
}

/* On a line, with k = 1, the complete rows at 0, 1 and 3 have reaches 1, 1 and 2, all times
 * sqrt 3. The row at 7 has the last of them as its neighbour, not the sparse row at 6.5. */
TEST(a_saved_model_seeks_neighbours_as_its_fit_did) {
    lab_write("fit.csv", "a,b,c\n0,0,0\n1,1,1\n3,3,3\n6.5,,\n");
    lab_write("new.csv", "a,b,c\n7,7,7\n7,,\n");
    json_t *fit = lab_json("open fit.csv; use a b c scale=none missing=keep; outliers method=lof "
                           "n_neighbors=1");
    assert_near(lab_number(fit, "scores.0"), 2, 1e-12);
    assert_near(lab_number(fit, "scores.1"), 3.5 / 2, 1e-12);

    json_t *placed =
        lab_json("open fit.csv; use a b c scale=none missing=keep; outliers method=lof "
                 "n_neighbors=1; export lof.model; open new.csv; apply lof.model");
    assert_near(lab_number(placed, "scores.0"), 4.0 / 2, 1e-12);
    assert_near(lab_number(placed, "scores.1"), 1, 1e-12);
    assert_near(lab_number(placed, "threshold"), lab_number(fit, "threshold"), 0);
}

TEST(only_a_departure_from_the_textbook_is_reported) {
    const Matrix dropouts = made_dropouts(6);
    assert_contains(lab_text("%s; outliers method=lof", opening(&dropouts)), "unlike");
    assert_contains(lab_text("%s; outliers method=lof; methods", opening(&dropouts)), "Unlike");
    assert_contains(
        lab_dump(lab_json("open rows.csv; use x1:x10 missing=median; outliers"), "warnings"),
        "filled in for 1,000 rows");

    const Matrix few = made_scattered(0.02, 6);
    assert_null(strstr(lab_text("%s; outliers method=lof; methods", opening(&few)), "nlike"));
}
