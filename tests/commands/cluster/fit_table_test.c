#include "base/buffer.h"
#include "support/lab.h"

#include <math.h>

typedef enum Source {
    FROM_CLASSES,
    FROM_NORMAL_FACTOR,
    FROM_SKEWED_FACTOR,
} Source;

/* Three classes are low on both halves of the features, high on the first, and high on both. */
static void write_rows(Source source, size_t rows, bool binary) {
    Random random = random_stream(5, source);
    const Matrix table = matrix_create(lab_arena(), rows, binary ? 10 : 6);
    for (size_t row = 0; row < rows; row++) {
        const double factor = source == FROM_SKEWED_FACTOR ? -log(1 - random_uniform(&random))
                                                           : 1 + random_normal(&random);
        for (size_t column = 0; column < table.columns; column++) {
            const double high = row % 3 > 2 * column / table.columns;
            const double value =
                (source == FROM_CLASSES ? 2 * high : factor) + random_normal(&random);
            matrix_row(&table, row)[column] = binary ? value > 1 : value;
        }
    }
    lab_write_matrix("rows.csv", &table);
}

#define OPEN "open rows.csv; use x*; "

TEST(each_line_is_the_fit_that_its_own_command_gives) {
    write_rows(FROM_CLASSES, 300, false);
    json_t *table = lab_json(OPEN "sweep lpa k=1..3 variances=equal,varying n_init=4");
    json_t *fit = lab_json(OPEN "lpa k=2 variances=varying n_init=4");
    assert_string_equal(lab_dump(table, "k"), "[1,2,3,1,2,3]");
    assert_string_equal(lab_dump(table, "parameters"), "[12,19,26,12,25,38]");
    assert_string_equal(lab_string(table, "suggested_model"), "variances=equal");
    assert_near(lab_number(table, "suggested"), 3, 0);

    assert_near(
        lab_number(lab_json(OPEN "sweep lpa k=2 variances=equal,varying n_init=4"), "bic.1"),
        lab_number(fit, "bic"), 0);

    const double deviance = -2 * lab_number(fit, "log_likelihood");
    assert_near(lab_number(table, "aic.4"), deviance + 2 * 25, 1e-8);
    assert_near(lab_number(table, "bic.4"), deviance + 25 * log(300), 1e-8);
    assert_near(lab_number(table, "sabic.4"), deviance + 25 * log(302.0 / 24), 1e-8);
    assert_near(lab_number(table, "entropy.4"), lab_number(fit, "entropy"), 0);
    assert_near(lab_number(table, "smallest.4"), lab_number(fit, "weights.1"), 0);
}

TEST(the_bootstrap_test_finds_the_classes_and_no_more) {
    write_rows(FROM_CLASSES, 300, true);
    json_t *table = lab_json(OPEN "sweep lca k=2..4 blrt=yes n_init=4 dimension=no");
    assert_near(lab_number(table, "blrt_p.0"), 0.01, 1e-12);
    assert_near(lab_number(table, "blrt_p.1"), 0.01, 1e-12);
    assert_true(lab_number(table, "blrt_p.2") > 0.05 && lab_number(table, "blrt_draws.2") < 99);
    assert_near(lab_number(table, "blrt_ratio.1"),
                2 * (lab_number(table, "log_likelihood.1") - lab_number(table, "log_likelihood.0")),
                1e-8);

    table = lab_json(OPEN "sweep lca k=1,2 draws=19 n_init=4 dimension=no");
    assert_string_equal(lab_dump(table, "blrt_draws"), "[0,19]");
    assert_true(isnan(lab_number(table, "blrt_p.0")));
}

/* Drawn as eight heavy rows, null data would have a vast ratio, and nothing would be significant.
 */
TEST(counted_rows_are_drawn_and_held_out_one_by_one) {
    lab_write("counts.csv", "a,b,c,n\n0,0,0,150\n0,0,1,30\n0,1,0,30\n1,0,0,30\n"
                            "0,1,1,30\n1,0,1,30\n1,1,0,30\n1,1,1,150\n");
    json_t *table = lab_json("open counts.csv; use a b c weight=n weights=frequency; "
                             "sweep lca k=1..2 draws=19 n_init=4");
    assert_near(lab_number(table, "blrt_p.1"), 0.05, 1e-12);
    assert_near(lab_number(table, "held_out.1"), 0, 0.02);
}

TEST(classes_are_favoured_only_where_there_are_some) {
    for (Source source = FROM_CLASSES; source <= FROM_SKEWED_FACTOR; source++) {
        for (size_t binary = 0; binary < 2; binary++) {
            write_rows(source, 900, binary);
            json_t *table = lab_json(OPEN "sweep %s k=1..3 n_init=4", binary ? "lca" : "lpa");
            assert_true(lab_number(table, "suggested") > 1);
            assert_string_equal(lab_string(table, "favours"),
                                source == FROM_CLASSES ? "classes" : "dimension");
        }
    }
}

/* For six features with correlations of 1/2, that is half the log-determinant of their matrix. */
TEST(one_class_trails_a_factor_by_the_mutual_information) {
    write_rows(FROM_NORMAL_FACTOR, 3000, false);
    json_t *table = lab_json(OPEN "sweep lpa k=1..2 n_init=2");
    assert_near(lab_number(table, "held_out.0"), (log(3.5) + 5 * log(0.5)) / 2, 0.1);
    assert_near(lab_number(table, "factors"), 1, 0);
}

TEST(the_verdict_and_the_write_up_tell_it_too) {
    write_rows(FROM_CLASSES, 450, false);
    const char *steps = OPEN "sweep lpa k=1..3 draws=19 n_init=4; lpa k=3 n_init=4; verdict "
                             "twins=19 runs=5";
    assert_string_equal(lab_string(lab_json("%s", steps), "favours"), "classes");
    lab_json("%s; report paper.md", steps);
    assert_contains(lab_read("paper.md"), "SABIC");
    assert_contains(lab_read("paper.md"), "McLachlan, G. J. (1987)");
    assert_contains(lab_read("paper.md"), "favoured classes over dimensions");
}

TEST(what_a_fit_table_cannot_do_is_said) {
    write_rows(FROM_CLASSES, 30, false);
    assert_contains(lab_text(OPEN "sweep lpa k=1..2"), "not set against factor models");
    assert_contains(lab_error(OPEN "sweep kmeans blrt=yes"), "latent class models");
    assert_contains(lab_error(OPEN "sweep hclust linkage=single,average"), "one value");
    assert_contains(lab_error(OPEN "sweep lpa variances=equal,odd"), "odd");
}

TEST(the_verdict_repeats_the_line_of_any_table) {
    write_rows(FROM_NORMAL_FACTOR, 200, true);
    const double alone =
        lab_number(lab_json(OPEN "lca k=3 n_init=8; verdict twins=19 runs=5"), "lead");
    assert_near(lab_number(lab_json(OPEN "sweep lca k=1..3 n_init=8"), "held_out.2"), alone, 0);
    assert_near(lab_number(lab_json(OPEN "sweep lca k=2..4 n_init=8"), "held_out.1"), alone, 0);
}

TEST(a_table_of_several_models_is_credited_with_the_one_that_it_favours) {
    write_rows(FROM_CLASSES, 300, false);
    const char *table = OPEN "sweep lpa k=2..3 variances=equal,varying n_init=4 dimension=no";
    const char *followed = lab_string(lab_json("%s; lpa k=3; methods", table), "text");
    assert_contains(followed, "followed the comparison");
    assert_lacks(followed, "no systematic comparison");
    assert_contains(lab_string(lab_json("%s; lpa k=3 variances=varying; methods", table), "text"),
                    "the comparison favoured k = 3 with variances=equal");
}
