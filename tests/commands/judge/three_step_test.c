#include "base/buffer.h"
#include "support/lab.h"

#include <math.h>

/* Two classes of equal size, two standard deviations apart on `a`, and one apart on `y`. So eta
 * squared is 1/4 over 5/4, and each unit of `y` multiplies the odds by e. */
static void write_classes(void) {
    Random random = random_stream(3, 0);
    BUFFER(text);
    buffer_add(text, "a,b,y,flag\n");
    for (size_t row = 0; row < 6000; row++) {
        const double class = (double)(row % 2);
        const double a = 2 * class + random_normal(&random);
        const double b = class + random_normal(&random);
        const double y = class + random_normal(&random);
        buffer_format(text, "%.3f,%.3f,%.3f,%s\n", a, b, y,
                      random_uniform(&random) < 0.2 + 0.6 * class ? "yes" : "no");
    }
    lab_write("classes.csv", buffer_text(text));
}

#define FITTED "open classes.csv; use a b; gmm k=2 covariance=tied n_init=4; "

TEST(the_corrections_undo_the_shrinkage_of_assignment) {
    write_classes();
    json_t *both = lab_json(FITTED "outcome y flag");
    assert_near(lab_number(both, "outcomes.0.effect"), 0.2, 0.03);
    assert_near(lab_number(both, "outcomes.1.effect"), 0.6, 0.04);
    assert_true(lab_number(both, "outcomes.0.assigned_effect") < 0.14);
    assert_near(lab_number(lab_json(FITTED "outcome y correct=no"), "effect"),
                lab_number(both, "outcomes.0.assigned_effect"), 1e-12);

    assert_near(fabs(lab_number(lab_json(FITTED "predictors y"), "coefficients.0.0")), 1, 0.12);
    assert_true(fabs(lab_number(lab_json(FITTED "predictors y correct=no"), "coefficients.0.0")) <
                0.8);
    const char *methods = lab_text(FITTED "outcome y; predictors flag; methods");
    assert_contains(methods, "Hagenaars");
    assert_contains(methods, "Political");
}

TEST(frequency_weights_are_repeated_rows) {
    static const char *const rows[] = {"a,1.5,u", "a,2,v", "a,4,u", "a,,v",  "b,3,u",  "b,1,v",
                                       "b,7,v",   "c,2,u", "c,9,u", "c,3,v", "c,100,v"};
    static const size_t counts[] = {3, 1, 5, 2, 2, 4, 6, 1, 3, 4, 0};
    BUFFER(counted);
    BUFFER(repeated);
    buffer_add(counted, "g,x,t,n\n");
    buffer_add(repeated, "g,x,t\n");
    for (size_t row = 0; row < 11; row++) {
        buffer_format(counted, "%s,%zu\n", rows[row], counts[row]);
        buffer_repeat(repeated, arena_format(lab_arena(), "%s\n", rows[row]), counts[row]);
    }
    lab_write("counted.csv", buffer_text(counted));
    lab_write("repeated.csv", buffer_text(repeated));

    static const char *const checks[][5] = {
        {"outcome x", "statistic", "rows", "sds.1", "contrasts.2.p_holm"},
        {"outcome t", "statistic", "rows", "table.1.1", "contrasts.0.p"},
        {"predictors x t", "statistic", "rows", "odds_ratios.1.1", "low.0.0"},
    };
    for (size_t check = 0; check < 3; check++) {
        json_t *weighted = lab_json("open counted.csv; use x weight=n weights=frequency; %s of=g",
                                    checks[check][0]);
        json_t *plain = lab_json("open repeated.csv; %s of=g", checks[check][0]);
        for (size_t key = 1; key < 5; key++) {
            assert_near(lab_number(weighted, checks[check][key]),
                        lab_number(plain, checks[check][key]), 1e-6);
        }
    }
}

TEST(an_odds_ratio_of_two_by_two_is_the_cross_product) {
    lab_write("cells.csv", "g,t,n\na,no,30\na,yes,10\nb,no,20\nb,yes,40\n");
    const char *open = "open cells.csv; use g t weight=n weights=frequency";
    json_t *fit = lab_json("%s; predictors t of=g", open);
    assert_near(lab_number(fit, "odds_ratios.0.0"), 6, 1e-6);
    assert_near(lab_number(fit, "standard_errors.0.0"),
                sqrt(1.0 / 30 + 1.0 / 10 + 1.0 / 20 + 1.0 / 40), 1e-6);
    assert_near(lab_number(lab_json("%s; predictors t of=g reference=b", open), "odds_ratios.0.0"),
                1.0 / 6, 1e-6);
}

TEST(separation_is_named_and_spares_the_other_ratios) {
    const char *commands = "open sample:penguins; predictors island sex of=species";
    json_t *fit = lab_json("%s", commands);
    assert_true(json_is_true(lab_at(fit, "separated")));
    assert_true(isnan(lab_number(fit, "odds_ratios.0.0")));
    assert_near(lab_number(fit, "odds_ratios.0.2"), 1, 0.2);
    assert_contains(lab_dump(fit, "warnings"), "Separation: island");
}

TEST(predictors_refuses_what_it_cannot_estimate) {
    const char *open = "open sample:penguins; use bill_length_mm bill_depth_mm; kmeans k=2";
    assert_contains(lab_error("%s; predictors bill_depth_mm", open), "circular");
    assert_contains(lab_error("%s; let kg = body_mass_g / 1000; predictors body_mass_g kg", open),
                    "kg does not vary in these rows, or can be worked out");
    assert_contains(lab_error("%s; predictors sex reference=7", open), "no group called 7");
    assert_contains(lab_error("%s; kmeans k=1; predictors sex", open), "two groups");
    assert_contains(lab_error("%s; outcome sex categories=island", open), "not among the columns");
}

TEST(each_of_several_outcomes_is_as_it_is_alone) {
    const char *open = "open sample:penguins; use bill_length_mm bill_depth_mm; kmeans k=3";
    json_t *all = lab_json("%s; outcome body_mass_g sex bill_depth_mm; save many.aster; "
                           "outcome body_mass_g sex bill_depth_mm",
                           open);
    assert_string_equal(lab_dump(all, "outcomes.0.means"),
                        lab_dump(lab_json("%s; outcome body_mass_g", open), "means"));
    assert_string_equal(lab_dump(all, "outcomes.1.table"),
                        lab_dump(lab_json("%s; outcome sex", open), "table"));
    assert_true(isnan(lab_number(all, "outcomes.2.contrasts.0.p")));
    assert_near(lab_number(all, "outcomes.0.p_holm") / lab_number(all, "outcomes.0.p"), 2, 1e-9);
    assert_contains(lab_read("many.aster"), "kind=numbers categories=sex");
}

TEST(rows_that_a_mixture_placed_are_corrected_as_its_own) {
    write_classes();
    json_t *placed = lab_json(FITTED "apply gmm; outcome y");
    assert_true(json_is_true(lab_at(placed, "corrected")));
    assert_near(lab_number(placed, "effect"), lab_number(lab_json(FITTED "outcome y"), "effect"),
                1e-9);
}

/* The column's spread follows the assignment, whose errors the correction then undoes too far. */
TEST(a_negative_corrected_variance_gives_no_sd_or_d) {
    write_classes();
    lab_text(FITTED "let copy = if(gmm == 1, y / 100, y); export copy.csv a b copy");
    const char *test = "open copy.csv; use a b; gmm k=2 covariance=tied n_init=4; outcome copy";
    json_t *outcome = lab_json("%s", test);
    assert_true(isnan(lab_number(outcome, "sds.0")));
    assert_true(isnan(lab_number(outcome, "contrasts.0.effect")));
    assert_contains(lab_dump(outcome, "warnings"), "negative variance");
    assert_lacks(lab_string(lab_json("%s; methods", test), "text"), "undefined");
}
