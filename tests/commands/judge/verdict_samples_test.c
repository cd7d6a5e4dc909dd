/* The verdict and discover on data as it comes: with missing cells, weights or categories, or as
 * distances. */
#include "base/random.h"
#include "num/metric.h"
#include "support/lab.h"

#include <math.h>

enum {
    FEATURES = 4,
    GROUP = FEATURES,
    WEIGHT,
    COLUMNS,
};

/* Two normal groups of equal size, `apart` standard deviations apart, and weights of 1. */
static Matrix two_groups(size_t rows, double apart, uint64_t seed) {
    const Matrix table = matrix_create(lab_arena(), rows, COLUMNS);
    Random random = random_stream(seed, 0);
    for (size_t row = 0; row < rows; row++) {
        double *values = matrix_row(&table, row);
        values[GROUP] = (double)(row % 2);
        values[WEIGHT] = 1;
        for (size_t column = 0; column < FEATURES; column++) {
            values[column] = random_normal(&random) + values[GROUP] * apart / sqrt(FEATURES);
        }
    }
    return table;
}

static void blank_a_fifth(const Matrix *table) {
    Random random = random_stream(9, 0);
    for (size_t row = 0; row < table->rows; row++) {
        for (size_t column = 0; column < FEATURES; column++) {
            matrix_row(table, row)[column] += random_uniform(&random) < 0.2 ? NAN : 0;
        }
    }
}

static json_t *after(const Matrix *table, const char *options, const char *commands) {
    lab_write_matrix("rows.csv", table);
    return lab_json("open rows.csv; use x1:x4 %s; %s", options, commands);
}

static const char verdict[] = "kmeans k=2; verdict twins=19 runs=5";

TEST(missing_cells_neither_hide_a_gap_nor_dig_one) {
    const Matrix groups = two_groups(500, 7, 1);
    blank_a_fifth(&groups);
    assert_string_equal(lab_string(after(&groups, "missing=keep", verdict), "verdict"),
                        "separated");
    assert_true(lab_number(after(&groups, "missing=keep", "discover; compare discover x5"), "ari") >
                0.9);

    for (uint64_t seed = 1; seed <= 3; seed++) {
        const Matrix cloud = two_groups(500, 0, seed);
        blank_a_fifth(&cloud);
        json_t *said = after(&cloud, "missing=keep", verdict);
        assert_near(lab_number(said, "groups"), 1, 0);
        assert_near(lab_number(said, "discovered"), 1, 0);
    }
    assert_contains(lab_text("open rows.csv; use x1:x4 missing=keep; %s; plot; methods", verdict),
                    "Andridge");
}

/* A survey that under-samples the middle of one cloud has a valley that its population lacks. */
TEST(sampling_weights_fill_a_valley_that_the_design_made) {
    const Matrix people = two_groups(4000, 0, 2);
    Matrix survey = {0, COLUMNS, people.values};
    for (size_t row = 0; row < people.rows; row++) {
        const double *values = matrix_row(&people, row);
        const bool is_middling = fabs(values[0]) < 0.5;
        if (!is_middling || row % 8 == 0) {
            double *kept = matrix_row(&survey, survey.rows++);
            kept[0] = 5 * values[0];
            for (size_t column = 1; column < FEATURES; column++) {
                kept[column] = values[column];
            }
            kept[WEIGHT] = is_middling ? 8 : 1;
        }
    }
    assert_near(lab_number(after(&survey, "scale=none", verdict), "groups"), 2, 0);
    json_t *said = after(&survey, "scale=none weight=x6", verdict);
    assert_near(lab_number(said, "groups"), 1, 0);
    assert_near(lab_number(said, "discovered"), 1, 0);
}

TEST(discover_labels_the_rows_that_the_weights_passed_over) {
    const Matrix groups = two_groups(600, 8, 3);
    for (size_t row = 0; row < groups.rows; row++) {
        matrix_row(&groups, row)[WEIGHT] = 1 + (double)(row % 5);
    }
    assert_true(lab_number(after(&groups, "weight=x6", "discover; use x1:x4; compare discover x5"),
                           "ari") > 0.98);

    matrix_row(&groups, 0)[WEIGHT] = 1e9;
    lab_write_matrix("rows.csv", &groups);
    assert_contains(lab_error("open rows.csv; use x1:x4 weight=x6; discover"), "worth 1.");
}

TEST(a_table_of_counts_is_judged_as_its_observations) {
    lab_write("counts.csv",
              "length,count\n1,4\n2,30\n3,90\n4,140\n5,90\n6,30\n7,6\n8,2\n9,1\n10,2\n"
              "11,5\n12,25\n13,80\n14,120\n15,80\n16,25\n17,4\n");
    const char *open = "open counts.csv; use length weight=count weights=frequency";
    assert_string_equal(lab_string(lab_json("%s; %s", open, verdict), "verdict"), "separated");
    assert_near(lab_number(lab_json("%s; discover", open), "groups"), 2, 0);
}

static void write_distances(const Matrix *table) {
    const Matrix square = matrix_create(lab_arena(), table->rows, table->rows);
    for (size_t cell = 0; cell < table->rows * table->rows; cell++) {
        square.values[cell] =
            metric_distance(METRIC_MANHATTAN, matrix_row(table, cell / table->rows),
                            matrix_row(table, cell % table->rows), FEATURES);
    }
    lab_write_matrix("square.csv", &square);
}

TEST(a_table_of_distances_is_judged_by_its_scaling) {
    const char *open = "open square.csv holds=distances";
    const Matrix groups = two_groups(120, 8, 4);
    write_distances(&groups);
    assert_contains(lab_text("%s; kmedoids k=2; verdict; plot", open), "separated:");
    assert_near(lab_number(lab_json("%s; discover", open), "groups"), 2, 0);

    const Matrix cloud = two_groups(120, 0, 4);
    write_distances(&cloud);
    assert_near(lab_number(lab_json("%s; kmedoids k=2; verdict", open), "groups"), 1, 0);
}

TEST(a_table_of_categories_is_not_told_to_drop_them_all) {
    const char *text = lab_text("simulate factor n=500 p=6 k=1 seed=3; recode x* = . > 0; "
                                "use x* categories=x*; kmedoids k=3; verdict twins=19 runs=5");
    assert_contains(text, "coding of the categories");
    assert_lacks(text, "cluster without");
}

/* Cluster 1 lies apart from both others at .05, but its weaker p is over the .05 / 2 of Benjamini
 * and Hochberg's rule. The card must not call that pair a gap beside a verdict of none. */
TEST(a_boundary_that_does_not_hold_is_shown_as_no_gap) {
    const char *text = lab_text("open sample:usarrests; kmeans k=3; verdict");
    assert_contains(text, "UNDECIDED");
    assert_contains(text, "2 doubtful");
    assert_lacks(text, "2 clear");
}
