/* A report's sentences claim no more than what was computed. */
#include "support/lab.h"

static const char *report_of(const char *commands, const char *options) {
    lab_json("%s; report told.md %s", commands, options);
    return lab_read("told.md");
}

#define PROFILES "open sample:penguins; use bill_length_mm bill_depth_mm; lpa k=3 n_init=8; "

/* By psych::alpha, A1 correlates -.31 with the rest, and the other four from .37 to .48. */
TEST(a_report_tells_of_an_item_that_runs_against_its_scale) {
    assert_contains(report_of("open sample:bfi; score kind A1:A5", ""),
                    "In the kind score, A1 correlated negatively with the other items.");
    assert_lacks(report_of("open sample:bfi; score kind A1:A5 reverse=A1 range=1..6", ""),
                 "negatively");
}

TEST(outcomes_are_not_called_by_the_noun_for_features) {
    const char *report =
        report_of(PROFILES "outcome body_mass_g sex", "features=markers clusters=profiles");
    assert_contains(report, "two markers");
    assert_contains(report, "of 2 columns tested");
    assert_lacks(report, "| cluster ");
}

/* Such an effect cannot be worked out from the statistic beside it. */
TEST(a_corrected_effect_is_called_so) {
    const char *corrected = report_of(PROFILES "outcome body_mass_g sex", "");
    assert_contains(corrected, ", corrected Cram");
    assert_contains(corrected, "The tests compare the assigned groups");
    assert_lacks(corrected, "Welch's t");

    const char *assigned = report_of(PROFILES "outcome body_mass_g sex correct=no", "");
    assert_lacks(assigned, "corrected");
    assert_contains(assigned, "Welch's t");
}

/* Chinstraps live only on Dream, and Gentoos only on Biscoe. */
TEST(a_predictor_without_a_test_is_not_passed_over) {
    assert_contains(
        report_of("open sample:penguins; predictors island bill_depth_mm of=species", ""),
        "island could not be tested");
}

/* In one cloud, two of the three pairs join all three clusters. */
TEST(the_clearest_pair_is_one_of_those_tested) {
    assert_contains(report_of("open sample:iris; filter species == \"setosa\"; kmeans k=3; "
                              "verdict twins=19 runs=20",
                              ""),
                    "most clearly divided pair tested");
}

TEST(profiles_of_logged_features_say_which_values_they_average) {
    assert_contains(report_of("open sample:iris; use transform=log; kmeans k=2; profile", ""),
                    "scores on the untransformed values");
}

TEST(a_sample_is_not_said_to_have_used_a_score) {
    const char *report = report_of("open sample:bfi; score nervous N1:N5; use A1:C5; split half; "
                                   "filter half == 1; factor n=2; filter half == 2; confirm",
                                   "");
    assert_contains(report, "was not estimated in this sample alone");
    assert_lacks(report, "were used here");
    assert_contains(report, "confirmatory model of 10 items and two factors");
}
