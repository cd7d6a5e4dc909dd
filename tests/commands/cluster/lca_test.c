#include "base/buffer.h"
#include "support/expected.h"

#include <math.h>
#include <stdio.h>

static const char *open_answers(void) {
    return arena_format(lab_arena(), "open \"%s\"", lab_fixture("latent/answers.csv"));
}

static json_t *expected(const char *name) {
    return lab_at(expected_value("latent/fits.json", "lca"), name);
}

/* The fixture lists the two weights, and then each class's 18 probabilities. */
static void assert_estimates(json_t *fit, const char *suffix, json_t *values, double tolerance) {
    for (size_t index = 0; index < 38; index++) {
        const char *path = index < 2 ? arena_format(lab_arena(), "weights%s.%zu", suffix, index)
                                     : arena_format(lab_arena(), "probabilities%s.%zu.%zu", suffix,
                                                    (index - 2) / 18, (index - 2) % 18);
        assert_near(lab_number(fit, path), json_number_value(json_array_get(values, index)),
                    tolerance);
    }
}

static void assert_keys(json_t *fit, json_t *theirs, const char *const *keys, double tolerance) {
    for (; *keys != NULL; keys++) {
        assert_near(lab_number(fit, *keys), lab_number(theirs, *keys), tolerance);
    }
}

static const char *const criteria[] = {"log_likelihood", "parameters", "aic", "bic", NULL};

TEST(codes_and_text_give_the_fit_of_polca) {
    json_t *fit = lab_json("%s; use q1 q2 q3 q4:q6; lca k=2", open_answers());
    assert_keys(fit, expected("two"), criteria, 1e-4);
    assert_keys(fit, expected("two"), (const char *[]){"g_squared", "chi_square", NULL}, 0.05);
    assert_estimates(fit, "", expected("two.estimates"), 2e-4);
    assert_near(lab_number(fit, "bivariate_residuals.2.4"),
                json_number_value(expected("residual_q3_q5")), 1e-3);
    assert_near(lab_number(fit, "sabic"),
                25 * log(502.0 / 24) - 2 * lab_number(fit, "log_likelihood"), 1e-9);
    assert_string_equal(lab_string(fit, "names.4"), "q3=agree");

    json_t *named =
        lab_json("%s; use q1 q2 q3 q4:q6 categories=q1,q5 scale=z; lca k=2", open_answers());
    assert_keys(named, fit, criteria, 1e-4);
}

TEST(more_classes_than_there_are_reach_the_best_of_polcas_starts) {
    for (int seed = 0; seed < 3; seed++) {
        json_t *fit = lab_json("%s; use q1 q2 q3 q4:q6; lca k=3 seed=%d", open_answers(), seed);
        assert_true(lab_number(fit, "log_likelihood") >
                    lab_number(expected("three"), "log_likelihood") - 1e-3);
    }
}

TEST(every_answer_counts_when_missing_cells_are_kept) {
    json_t *fit = lab_json("%s; use g1 g2 g3 g4:g6 missing=keep; lca k=2", open_answers());
    assert_true(lab_number(fit, "rows_used") == 500);
    assert_keys(fit, expected("gaps"), criteria, 1e-4);
    assert_estimates(fit, "", expected("gaps.estimates"), 2e-4);
    assert_contains(lab_error("%s; use g1:g2 g4:g6 missing=mean; lca", open_answers()),
                    "missing=keep");
}

TEST(standard_errors_are_those_of_the_observed_information_or_the_sandwich) {
    static const char *const cases[][2] = {
        {"q1 q2 q3 q4:q6", "direct"},
        {"g1 g2 g3 g4:g6 missing=keep", "direct_gaps"},
        {"g1 g2 g3 g4:g6 missing=keep weight=weight", "direct_weighted"},
    };
    for (size_t index = 0; index < 3; index++) {
        json_t *fit = lab_json("%s; use %s; lca k=2", open_answers(), cases[index][0]);
        json_t *theirs = expected(cases[index][1]);
        assert_near(lab_number(fit, "log_likelihood"), lab_number(theirs, "log_likelihood"), 1e-4);
        assert_estimates(fit, "", lab_at(theirs, "estimates"), 2e-4);
        assert_estimates(fit, "_se", lab_at(theirs, "errors"), 1e-4);
    }
}

TEST(counted_patterns_are_the_rows_that_they_stand_for) {
    json_t *fit =
        lab_json("%s; group q1 q2 q3 q4:q6; use q1 q2 q3 q4:q6 weight=n weights=frequency; lca k=2",
                 open_answers());
    assert_keys(fit, expected("two"), criteria, 1e-4);
    assert_estimates(fit, "_se", expected("direct.errors"), 1e-4);
    json_t *rows = lab_json("%s; use q1 q2 q3 q4:q6; lca k=2", open_answers());
    assert_keys(fit, rows, (const char *[]){"entropy", "average_probabilities.1.0", NULL}, 1e-4);
}

TEST(too_many_parameters_and_the_boundary_are_named) {
    json_t *fit = lab_json("%s; use q1 q2; lca k=2", open_answers());
    assert_contains(lab_dump(fit, "warnings"), "Too many parameters: 5, where the 4 possible");
    assert_false(json_is_true(lab_at(fit, "identified")));

    lab_write("pure.csv", "a,b,c\nyes,yes,yes\nyes,yes,yes\nyes,yes,yes\nno,no,no\n");
    fit = lab_json("open pure.csv; lca k=2");
    assert_near(lab_number(fit, "log_likelihood"), 3 * log(0.75) + log(0.25), 1e-6);
    assert_near(lab_number(fit, "weights_se.0"), sqrt(0.75 * 0.25 / 4), 1e-5);
    assert_true(lab_number(fit, "boundary") == 6);
    assert_contains(lab_dump(fit, "warnings"), "boundary solution");
    assert_contains(lab_error("open pure.csv; lca k=3"), "2 distinct rows");
}

TEST(bad_items_and_rows_are_left_out_or_refused) {
    lab_write("odd.csv", "a,b,same\n1,x,1\n1,x,1\n2,y,1\n2,x,1\n,,\n1,,1\n");
    json_t *fit = lab_json("open odd.csv; use a b same missing=keep; lca k=1");
    assert_contains(lab_dump(fit, "warnings"), "constant among these rows: same");
    assert_true(lab_number(fit, "rows_used") == 5);
    assert_near(lab_number(fit, "log_likelihood"),
                3 * log(0.6) + 2 * log(0.4) + 3 * log(0.75) + log(0.25), 1e-8);

    const Matrix measured = made_blobs(lab_arena(), 300, 2, 1, 0, 1);
    lab_write_matrix("measured.csv", &measured);
    assert_contains(lab_error("open measured.csv; use *; lca"), "x1 has over 200 different values");
}

/* A row's probability is 2^-1500 in a single class, which no double holds. */
TEST(a_product_over_many_items_does_not_underflow) {
    const Matrix answers = matrix_create(lab_arena(), 4, 1500);
    for (size_t cell = 0; cell < 6000; cell++) {
        answers.values[cell] = cell < 3000;
    }
    lab_write_matrix("long.csv", &answers);
    assert_near(lab_number(lab_json("open long.csv; use *; lca k=1 se=no"), "log_likelihood"),
                6000 * log(0.5), 1e-6);
    assert_near(lab_number(lab_json("open long.csv; use *; lca k=2 n_init=2"), "log_likelihood"),
                4 * log(0.5), 1e-5);
}

TEST(apply_repeats_the_labels_and_passes_over_a_new_answer) {
    const char *fit =
        arena_format(lab_arena(), "%s; use g1 g2 g3 g4:g6 missing=keep; lca", open_answers());
    assert_string_equal(lab_dump(lab_json("%s; apply lca", fit), "sizes"),
                        lab_dump(lab_json("%s", fit), "sizes"));

    lab_write("new.csv", "g1,g2,g3,g4,g5,g6\n1,1,agree,1,1,7\n2,2,never,3,4,4\n1,1,agree,1,1,1\n");
    assert_string_equal(lab_dump(lab_json("%s; open new.csv; apply lca", fit), "sizes"), "[2,1]");
}

TEST(the_plot_and_the_write_up_tell_the_model) {
    const char *text = lab_text(
        "%s; use g1 g2 g3 g4:g6 missing=keep weight=weight; lca; plot; methods", open_answers());
    assert_contains(text, "with 95% intervals");
    assert_contains(text, "g3=oppose");
    assert_contains(text, "full-information");
    assert_contains(text, "sandwich");
}

TEST(the_judges_refit_the_categories_as_they_are) {
    const char *fit = "open sample:habits; use exercises:goes_out missing=keep; lca k=3 n_init=8";
    json_t *verdict = lab_json("%s; verdict twins=19 runs=5", fit);
    assert_true(lab_number(verdict, "twins") == 19);
    assert_true(lab_number(verdict, "jaccard") > 0.85);
}

/* Goodman (1974) showed this for three classes of four binary items. With these counts, which are
 * Stouffer and Toby's, the search ends where a ridge meets the boundary. */
TEST(too_few_items_are_named_whatever_the_degrees_of_freedom) {
    static const int counts[] = {42, 23, 6, 25, 6, 24, 7, 38, 1, 4, 1, 6, 2, 9, 2, 20};
    const char *text = "a,b,c,d,n\n";
    for (int cell = 0; cell < 16; cell++) {
        text = arena_format(lab_arena(), "%s%d,%d,%d,%d,%d\n", text, cell / 8, cell / 4 % 2,
                            cell / 2 % 2, cell % 2, counts[cell]);
    }
    lab_write("values.csv", text);
    const char *start = "open values.csv; use a:d weight=n weights=frequency";
    json_t *two = lab_json("%s; lca k=2", start);
    assert_near(lab_number(two, "g_squared"), 2.72, 0.005);
    assert_true(json_is_true(lab_at(two, "identified")));

    json_t *three = lab_json("%s; lca k=3", start);
    assert_true(json_is_false(lab_at(three, "identified")));
    assert_null(json_object_get(three, "weights_se"));
    assert_contains(lab_dump(three, "warnings"), "not identified");
    assert_string_equal(
        lab_dump(lab_json("%s; sweep lca k=1..4 dimension=no", start), "unidentified"), "[3,4]");
}

TEST(the_write_up_gives_the_estimated_proportions) {
    const char *fit = arena_format(lab_arena(), "%s; use q1 q2 q3 q4:q6; lca k=2", open_answers());
    const char *words = arena_format(lab_arena(), "proportions were .%03.0f (SE = .%03.0f) and",
                                     1000 * lab_number(expected("direct"), "estimates.0"),
                                     1000 * lab_number(expected("direct"), "errors.0"));
    assert_contains(lab_string(lab_json("%s; methods", fit), "text"), words);
}

TEST(a_verdict_on_categories_alone_does_not_advise_leaving_them_out) {
    const char *text = lab_text("%s; use q1 q2 q3 q4:q6 categories=q1,q2,q3,q4,q5,q6; lca k=4 "
                                "n_init=8; verdict twins=19 runs=5",
                                open_answers());
    assert_contains(text, "the coding of the categories alone");
    assert_contains(text, "Next: run sweep lca");
    assert_lacks(text, "cluster without");
}

TEST(the_write_up_can_call_the_clusters_classes) {
    const char *text = lab_string(
        lab_json(
            "%s; let w = 1 + row %% 2; let cluster = row; use q1 q2 q3 q4:q6 weight=w; lca k=2; "
            "name 1 \"Main cluster\"; outcome cluster; methods clusters=classes",
            open_answers()),
        "text");
    assert_contains(text, "had two classes of");
    assert_contains(text, "Class 1 was named \"Main cluster\"");
    assert_contains(text, "difference in cluster between the classes");
    assert_contains(text, "No strata or sampling clusters");
    assert_lacks(text, "Cluster");
}

static const char habits[] = "[\"exercises\",\"walks\",\"vegetables\",\"sleeps_well\",\"snacks\","
                             "\"screens\",\"smokes\",\"drinks\",\"goes_out\"]";

TEST(the_default_items_are_the_categories_whatever_came_before) {
    const char *const before[] = {"describe",
                                  "kmeans k=2",
                                  "use missing=keep",
                                  "mca",
                                  "lca k=1; use missing=keep; pca",
                                  "lca k=1; twin on"};
    for (size_t index = 0; index < sizeof before / sizeof *before; index++) {
        json_t *fit = lab_json("open sample:habits; %s; lca k=2 n_init=4", before[index]);
        assert_string_equal(lab_dump(fit, "items"), habits);
        assert_near(lab_number(fit, "parameters"), 2 * 9 + 1, 0);
    }
    assert_string_equal(lab_dump(lab_json("open sample:habits; lca k=1"), "left_out"),
                        "[\"age\",\"wellbeing\"]");
    assert_contains(lab_string(lab_json("open sample:habits; sweep lca k=1..2"), "space"),
                    "9 nominal");
    assert_string_equal(lab_dump(lab_json("open sample:habits; use age; lca k=1"), "items"),
                        "[\"age\"]");
    assert_contains(lab_error("open sample:iris; lca"), "Name others with use");
}

TEST(short_ratings_are_default_categories_and_bookkeeping_is_not) {
    BUFFER(text);
    buffer_add(text, "colour,rating,age,dose,cluster,w\n");
    for (int row = 0; row < 60; row++) {
        buffer_format(text, "%s,%d,%d,%.1f,%d,%d\n", row % 3 ? "red" : "blue", 1 + row % 5,
                      20 + row * 7 % 40, 0.5 * (row % 4), 1 + row % 2, 1 + row % 7);
    }
    lab_write("mixed.csv", buffer_text(text));
    assert_string_equal(lab_dump(lab_json("open mixed.csv; use weight=w; lca k=1"), "items"),
                        "[\"colour\",\"rating\"]");
    json_t *named = lab_json("open mixed.csv; use colour rating w categories=rating,w; mca");
    assert_string_equal(lab_dump(lab_json("open mixed.csv; mca"), "eigenvalues"),
                        lab_dump(named, "eigenvalues"));
    assert_string_equal(lab_string(lab_json("open mixed.csv; mca; use missing=keep; pca"), "space"),
                        lab_string(lab_json("open mixed.csv; pca"), "space"));
}

TEST(the_script_pins_each_methods_own_defaults) {
    lab_json("open sample:habits; use missing=keep; lca k=2; kmeans k=2; export first.csv; "
             "save both.aster");
    const char *first = lab_read("first.csv");
    assert_contains(lab_read("both.aster"),
                    "drinks goes_out scale=auto missing=keep transform=none\nlca k=2");
    assert_contains(lab_read("both.aster"),
                    "use age wellbeing scale=auto missing=keep transform=none\nkmeans k=2");
    assert_int_equal(remove(lab_path("first.csv")), 0);
    assert_int_equal(LAB_CALL("--batch", "both.aster").status, 0);
    assert_string_equal(lab_read("first.csv"), first);
}

TEST(judges_read_codes_as_the_fit_did) {
    const char *const judged[][2] = {
        {"profile", "means"},
        {"profile q1", "names"},
        {"silhouette", "mean"},
        {"verdict twins=19 runs=5", "valley"},
        {"export codes.model; apply codes.model; profile", "means"},
    };
    for (size_t index = 0; index < sizeof judged / sizeof *judged; index++) {
        const char *const *judge = judged[index];
        json_t *codes = lab_json("%s; use q1 q2 q3 q4:q6; lca k=2; %s", open_answers(), judge[0]);
        json_t *listed = lab_json("%s; use q1 q2 q3 q4:q6 categories=q1:q6; lca k=2; %s",
                                  open_answers(), judge[0]);
        assert_string_equal(lab_dump(codes, judge[1]), lab_dump(listed, judge[1]));
    }
    const char *fit = arena_format(lab_arena(), "%s; use q1 q2 q3 q4:q6; lca k=2", open_answers());
    assert_string_equal(lab_string(lab_json("%s; profile", fit), "names.0"), "q1=1");
    assert_lacks(lab_text("%s; profile; methods", fit), "Analysis 2");
}
