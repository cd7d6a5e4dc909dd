#include "support/expected.h"

#include <math.h>

#define NINE "open \"%s\"; "
#define SCALES "score a x1:x3; score b x4:x6; score c x7:x9; "
#define HALVES "open sample:bfi; use C1:C5 N1:N5; split half; filter half == 1; factor n=2; "

static json_t *lavaan(const char *key) {
    return expected_value("factors/expected.json", key);
}

static const char *nine(void) {
    return lab_fixture("factors/holzinger.csv");
}

TEST(three_scales_match_lavaan) {
    json_t *fit = lab_json(NINE SCALES "confirm a b c", nine());
    assert_matches(fit, lavaan("classic"), 1e-5);
    assert_string_equal(lab_dump(fit, "warnings"), "[]");

    json_t *details = lavaan("classic_details");
    assert_near(lab_number(fit, "correlation_errors.1.2"),
                lab_number(details, "correlation_errors.2"), 1e-5);
    assert_near(lab_number(fit, "misfits.0.residual"), lab_number(details, "residual"), 1e-5);
    assert_near(lab_number(fit, "misfits.0.index"), lab_number(details, "residual_index"), 1e-3);
    assert_string_equal(lab_string(fit, "cross_loadings.1.item"), lab_string(details, "item.1"));
    assert_near(lab_number(fit, "cross_loadings.0.index"), lab_number(details, "index.0"), 1e-3);
    assert_near(lab_number(fit, "cross_loadings.0.loading"), lab_number(details, "loading.0"),
                1e-4);
}

TEST(scales_can_be_spans_or_a_solution_and_can_share_an_item) {
    assert_matches(lab_json(NINE "confirm x1:x3 x4,x5,x6 x7:x9", nine()), lavaan("classic"), 1e-5);
    assert_near(lab_number(lab_json(NINE "factor n=3; confirm", nine()), "chi_square"),
                json_number_value(lavaan("classic.chi_square")), 1e-3);
    assert_matches(lab_json(NINE "confirm x1:x3,x9 x7:x9", nine()), lavaan("shared_item"), 1e-5);
}

TEST(a_general_factor_matches_lavaan) {
    const char *commands = "open sample:distress; confirm dep* anx* str* general=yes";
    assert_matches(lab_json("%s", commands), lavaan("general"), 1e-4);
    assert_contains(lab_text("%s", commands), "mostly one thing");
}

TEST(a_factor_points_the_way_of_its_score) {
    const char *start = "open sample:bfi; score n N1:N5; score c C1:C5 range=1..6";
    assert_matches(lab_json("%s reverse=C4,C5; confirm c n", start), lavaan("reversed"), 1e-4);
    assert_true(lab_number(lab_json("%s reverse=C1:C3; confirm c n", start), "loadings.0.0") < 0);
}

TEST(missing_cells_frequencies_and_a_table_of_correlations_match_lavaan) {
    const char *model = "confirm C1:C5 N1:N5";
    assert_matches(lab_json("open sample:bfi; use A1:O5 missing=keep; %s", model),
                   lavaan("incomplete"), 2e-4);
    assert_matches(lab_json("open sample:bfi; use A1:O5 weight=age weights=frequency; %s", model),
                   lavaan("counted"), 1e-4);
    assert_matches(lab_json(NINE "correlate; export r.csv of=correlate table=matrix;"
                                 "open r.csv n=301; confirm x1:x3 x4:x6 x7:x9",
                            nine()),
                   lavaan("classic"), 1e-5);
    assert_contains(lab_error("open r.csv; confirm x1:x3 x4:x6"), "n=");
}

TEST(the_rows_that_suggested_a_structure_draw_a_warning) {
    assert_contains(lab_dump(lab_json(HALVES "confirm of=factor"), "warnings"), "These same rows");
    assert_contains(lab_dump(lab_json(HALVES "filter off; confirm"), "warnings"), "Of these rows");
    assert_contains(lab_dump(lab_json(HALVES "confirm C1:C5 N1:N5"), "warnings"), "flattering");
    assert_string_equal(
        lab_dump(lab_json(NINE "factor n=3; " NINE "confirm of=factor", nine(), nine()),
                 "same_rows"),
        "true");

    json_t *other = lab_json(HALVES "filter off; filter half == 2; confirm of=factor");
    json_t *direct = lab_json(HALVES "filter off; filter half == 2; confirm C1:C5 N1:N5");
    assert_string_equal(lab_dump(other, "same_rows"), "false");
    assert_near(lab_number(other, "chi_square"), lab_number(direct, "chi_square"), 1e-6);
}

TEST(improper_solutions_are_said_in_the_result_and_the_write_up) {
    const char *iris = "open sample:iris; confirm Sepal.Length:Petal.Width";
    assert_matches(lab_json("%s", iris), lavaan("heywood"), 1e-4);
    assert_string_equal(lab_dump(lab_json("%s", iris), "heywood"), "[\"Petal.Length\"]");
    assert_contains(lab_string(lab_json("%s; methods", iris), "text"), "Caution: A Heywood case");

    json_t *pair = lab_json(NINE "confirm x1:x2", nine());
    assert_string_equal(lab_dump(pair, "identified"), "false");
    assert_true(isnan(lab_number(pair, "errors.0.0")));
    assert_contains(lab_string(lab_json(NINE "confirm x1:x2; methods", nine()), "text"),
                    "not identified");
    assert_string_equal(lab_dump(lab_json(NINE "confirm x1:x6 x1:x3 x4:x6", nine()), "identified"),
                        "false");
    assert_contains(
        lab_dump(lab_json(NINE "confirm x1,x4,x7 x2,x5,x8 x3,x6,x9", nine()), "warnings"),
        "not positive definite");
}

/* lavaan's fitMeasures of "visual =~ x1 + x2 + x3" are 1, 1 and 0. */
TEST(three_items_have_lavaans_indices_but_no_judgement_of_fit) {
    json_t *fit = lab_json(NINE "confirm x1:x3", nine());
    assert_near(lab_number(fit, "df"), 0, 0);
    assert_near(lab_number(fit, "cfi"), 1, 1e-9);
    assert_near(lab_number(fit, "tli"), 1, 0);
    assert_near(lab_number(fit, "rmsea"), 0, 0);
    assert_contains(lab_dump(fit, "notes"), "cannot be judged");
}

TEST(what_is_no_model_is_refused) {
    assert_contains(lab_error(NINE "confirm", nine()), "nothing to confirm");
    assert_contains(lab_error(NINE "confirm x1 x2", nine()), "x1 is not a scale");
    assert_contains(lab_error(NINE "kmeans k=2; confirm of=kmeans", nine()), "no loadings");
    assert_contains(lab_error(NINE SCALES "confirm a a", nine()), "twice");
    assert_contains(lab_error(NINE SCALES "confirm a general=yes", nine()), "single scale");
    assert_contains(lab_error(NINE SCALES "drop x2; confirm a b", nine()), "item of a");
    assert_contains(lab_error(NINE "let k = 1; confirm x1:x3,k", nine()), "no variance in k");
}

TEST(its_plots_follow_a_renamed_scale) {
    const char *text = lab_text(NINE SCALES "confirm a b c; rename a sight; plot of=confirm;"
                                            "plot heatmap; plot residuals",
                                nine());
    assert_contains(text, "● sight ");
    assert_contains(text, "unexplained");
}

/* lavaan too gives x1 a negative unique variance in this model, whose indices look good. */
TEST(an_improper_bifactor_model_is_not_accepted_and_has_no_omega) {
    const char *model = "confirm x1:x3 x4:x6 x7:x9 general=yes";
    assert_null(json_object_get(lab_json(NINE "%s", nine(), model), "omega_hierarchical"));
    assert_contains(lab_string(lab_json(NINE "%s; methods", nine(), model), "text"),
                    "could not be accepted");

    const char *advice =
        lab_dump(lab_json("open sample:bfi; confirm N1:N2 A1:A5 C1:C5 general=yes"), "warnings");
    assert_contains(advice, "a subscale needs three items");
    assert_lacks(advice, "add general=yes");
}

/* lavaan gives CFI .931 and RMSEA .092. */
TEST(a_poor_fit_names_the_index_that_fails_and_the_write_up_its_marks) {
    const char *text = lab_text(NINE "confirm x1:x3 x4:x6 x7:x9; methods", nine());
    assert_contains(text, "CFI would pass, but RMSEA is over .08");
    assert_contains(text, "Hu, L., & Bentler");
}
