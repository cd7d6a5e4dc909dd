/* The write-up says what happened, and only that. */
#include "base/buffer.h"
#include "base/macros.h"
#include "base/number.h"
#include "support/lab.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define PENGUINS "open sample:penguins; "
#define QUICK_VERDICT "verdict twins=19 runs=5"

static const char *methods_after(const char *commands) {
    return lab_string(lab_json(PENGUINS "%s; methods", commands), "text");
}

static const char *between(const char *text, const char *from, const char *to) {
    assert_contains(text, from);
    const char *start = strstr(text, from);
    assert_contains(start, to);
    return arena_slice(lab_arena(), start, (size_t)(strstr(start, to) - start));
}

static size_t count_of(const char *text, const char *part) {
    size_t count = 0;
    for (const char *at = strstr(text, part); at != NULL; at = strstr(at + 1, part)) {
        count++;
    }
    return count;
}

TEST(every_test_of_a_reported_result_is_reported) {
    const char *work =
        "gmm k=2; " QUICK_VERDICT "; outcome island; outcome sex; kmeans k=2; " QUICK_VERDICT;
    const char *text = methods_after(work);
    const char *mixture = between(strstr(text, "\n\nResults"), "ixture", "Evidence for groups");
    assert_contains(mixture, "island");
    assert_contains(mixture, "sex");
    assert_int_equal(count_of(text, "Evidence for groups."), 2);
    assert_lacks(text, "No test for gaps");
    assert_lacks(text, "resampling was not assessed");
    assert_contains(text, "No other variable was used to validate the k-means solution");

    lab_json(PENGUINS "%s; report all.md", work);
    assert_contains(lab_read("all.md"), "outcome island");
    assert_contains(lab_read("all.md"), "outcome sex");
}

TEST(a_judges_name_means_its_latest_and_the_earlier_ones_go_with_their_subject) {
    const char *work = PENGUINS "kmeans k=2; outcome island; outcome sex";
    lab_json("%s; export latest.csv of=outcome; export first.csv of=outcome_kmeans", work);
    assert_contains(lab_read("latest.csv"), "female");
    assert_contains(lab_read("first.csv"), "Biscoe");

    assert_lacks(lab_text("%s; outcome sex; outcome sex; results", work), "outcome_kmeans_2");
    assert_lacks(lab_text("%s; kmeans k=3; outcome sex; results", work), "outcome_kmeans");
    assert_lacks(methods_after("kmeans k=2; stability runs=5; stability by=seed"),
                 "resampling was not assessed");
}

TEST(replaced_fits_and_their_tests_are_counted) {
    assert_contains(methods_after("kmeans k=4; outcome sex; silhouette; kmeans k=3; kmeans k=2"),
                    "two earlier k-means fits, not reported here (nor are two tests of them)");
    assert_contains(methods_after("use bill*; kmeans k=2; use body* flipper*; kmeans k=2"),
                    "one earlier k-means fit, not reported here, which used other features");
    assert_lacks(methods_after("kmeans k=2; kmeans k=2"), "earlier k-means");

    const char *text = methods_after("hclust k=2; pca; kmeans k=2; filter row > 9; kmeans k=2");
    assert_contains(text, "one earlier k-means fit, not reported here, which used other rows");
    assert_contains(text, "also ran two fits, not reported here");
    assert_lacks(methods_after("outliers; filter outliers.flag == 0; pca"), "also ran");
    assert_lacks(methods_after("filter row < 99; pca; filter row > 99; ica n=2"), "also ran");
}

TEST(k_is_credited_only_to_a_sweep_with_the_same_options) {
    const char *diagonal = PENGUINS "sweep gmm k=1..4 covariance=diag";
    const double favoured = lab_number(lab_json("%s", diagonal), "suggested");
    const char *text = lab_string(
        lab_json("%s; sweep gmm k=1..2 covariance=tied; gmm k=%.0f covariance=diag; methods",
                 diagonal, favoured),
        "text");
    assert_true(favoured > 2);
    assert_contains(text, "followed the comparison");
    assert_contains(text, "tried (covariance = diag)");
    assert_contains(text, "tried (covariance = tied)");

    assert_contains(methods_after("sweep gmm k=1..3 covariance=tied; gmm k=3 covariance=diag"),
                    "set by the analyst");
    assert_contains(methods_after("sweep hclust k=2..3; hclust k=2 linkage=single"),
                    "set by the analyst");
}

/* R: table(penguins$sex) has 165 females and 168 males, and 11 are unknown. */
TEST(parts_of_a_table_that_were_analysed_apart_are_samples) {
    const char *work = "filter sex == \"male\"; kmeans k=2; silhouette; outcome island; "
                       "filter sex == \"female\"; apply kmeans; kmeans k=2; compare apply kmeans";
    const char *text = methods_after(work);
    const char *first = between(text, "Discovery sample: Method", "Replication sample: Method");
    const char *second = strstr(text, "Replication sample: Method");
    assert_contains(first, "(N = 168). Of the other 176, 165 were analysed apart.");
    assert_contains(first, "silhouette");
    assert_contains(first, "island");
    assert_contains(second, "(N = 165)");
    assert_contains(second, "not validated against any other variable");
    assert_lacks(text, "excluded");
    assert_lacks(text, "not attempted");
    assert_lacks(text, "earlier k-means");

    lab_json(PENGUINS "%s; filter off; report halves.md", work);
    assert_contains(lab_read("halves.md"), "## Discovery sample: Results");
    assert_contains(lab_read("halves.md"), "(165 analysed apart) | 176 | 168 |");
    assert_contains(lab_read("halves.md"), "Replication sample covers 165 of the 344 rows");

    text = methods_after("filter row <= 100; pca; filter row > 200; pca; filter row > 210; pca");
    assert_contains(text, "Sample 2: Method");
    assert_lacks(text, "Sample 3");
    assert_lacks(methods_after("filter row > 9; pca; filter row > 99; pca"), "Sample 1");
}

TEST(checks_not_run_follow_the_record) {
    const char *items = "open sample:bfi; use A1:C5";
    const char *unchecked = "not checked by parallel analysis";
    const char *text = lab_string(lab_json("%s; factor; methods", items), "text");
    assert_lacks(text, unchecked);
    assert_contains(text, "was chosen by parallel analysis");
    assert_contains(lab_string(lab_json("%s; factor n=2; methods", items), "text"), unchecked);
    assert_contains(methods_after("parallel; use bill* body*; pca"),
                    "No parallel analysis was run on the features of");
    assert_contains(methods_after("kmeans k=2; apply kmeans"), "was not attempted");

    lab_json(PENGUINS "kmeans k=2; open sample:iris; kmeans k=2; report none.md");
    assert_int_equal(count_of(lab_read("none.md"), "was not attempted"), 2);
    lab_json(PENGUINS "kmeans k=2; export copy.csv; open copy.csv; apply kmeans; report both.md");
    assert_lacks(lab_read("both.md"), "was not attempted");
}

TEST(a_warning_stands_beside_its_result) {
    const char *text = methods_after("factor n=3; kmeans k=2");
    assert_contains(between(strstr(text, "\n\nResults"), "actor", "k-means"),
                    "Caution: 4 features cannot pin down 3 factors");
    assert_lacks(text, "The limit is n=");
    assert_contains(methods_after("filter row < 200; taxometric samples=10"),
                    "Caution: With under");
}

TEST(a_warning_about_the_features_outlives_the_fit_that_drew_it) {
    const char *work = "let steep = exp(body_mass_g / 200); use steep bill*; kmeans k=3";
    assert_int_equal(count_of(methods_after(work), "Caution: Strong skew in steep"), 1);
    const char *text = methods_after(arena_format(lab_arena(), "%s; kmeans k=2; pca", work));
    assert_int_equal(count_of(text, "Caution: Strong skew in steep"), 1);
}

TEST(outliers_are_credited_to_the_features_that_they_screened) {
    const char *text = methods_after(
        "use bill*; outliers; filter outliers.flag == 0; use body* flipper*; kmeans k=2");
    assert_contains(between(text, "Data.", "Analysis."),
                    "screening used two features: bill_length_mm and bill_depth_mm");
    assert_contains(text, "outliers did not cover the features of the k-means solution");
    assert_contains(methods_after("outliers; let odd = outliers.flag; filter odd == 0; pca"),
                    "screening used four features");
}

TEST(a_definition_is_given_only_if_something_rests_on_it) {
    const char *text = methods_after("let mass = bill_length_mm * 100; let mass = body_mass_g / "
                                     "1000; use mass flipper_length_mm; kmeans k=2");
    assert_int_equal(count_of(text, "mass was computed"), 1);
    assert_lacks(text, "bill_length_mm");
    assert_contains(methods_after("let a = 17; let b = a + 1; let a = 2"), "17");
    assert_contains(methods_after("let a = row + 17; filter a > 30; drop a"), "17");
    assert_lacks(methods_after("let a = 17; drop a"), "17");
    assert_lacks(methods_after("let a = 17; rename a b; let b = 2"), "17");
}

TEST(a_test_is_reported_even_when_its_result_has_gone) {
    const char *fit = "use bill*; kmeans k=3";
    const double raw = lab_number(lab_json(PENGUINS "%s; outcome body_mass_g", fit), "statistic");
    const char *text = methods_after(
        arena_format(lab_arena(),
                     "%s; outcome body_mass_g; recode body_mass_g = log(.); outcome body_mass_g; "
                     "outcome body_mass_g; silhouette as=last; outcome sex as=last",
                     fit));
    assert_int_equal(count_of(text, "he difference in body_mass_g"), 2);
    assert_contains(between(text, "since superseded, the difference in body_mass_g", "p <"),
                    number_fixed(raw, 2).text);
    assert_contains(text, "since superseded, the mean silhouette width");
    assert_lacks(text, "No mean silhouette");

    text = methods_after("kmeans k=3; hclust k=2; compare kmeans hclust; hclust k=4");
    assert_contains(text,
                    "since superseded, the k-means solution and the hierarchical solution agreed");
    assert_contains(text, "(nor is one test of it)");
}

TEST(a_test_that_could_not_be_made_validates_nothing) {
    const char *const tests[] = {"outcome body_mass_g", "let copy = kmeans; compare kmeans copy",
                                 "let same = 1; outcome same kind=numbers"};
    for (size_t index = 0; index < COUNT_OF(tests); index++) {
        const char *text = methods_after(arena_format(lab_arena(), "kmeans k=2; %s", tests[index]));
        assert_contains(text, "Caution: ");
        assert_contains(text, "not validated against any other variable");
    }
}

TEST(each_fit_has_its_whole_method_and_each_judge_is_explained_once) {
    const char *text = methods_after("use bill* flipper*; factor n=1; factor n=1 seed=1 as=again; "
                                     "kmeans k=2; outcome sex; outcome island; stability runs=3; "
                                     "hclust k=2; stability runs=3");
    assert_int_equal(count_of(text, "one factor was extracted"), 2);
    assert_int_equal(count_of(text, "Pearson's chi-square test"), 1);
    assert_int_equal(count_of(text, "Each repetition was compared"), 1);
    assert_contains(text, "but no groups gave a mean ARI");
    assert_lacks(text, "no comparison with group-free data");
}

TEST(a_comparison_follows_both_of_its_solutions) {
    const char *text = methods_after("kmeans k=2; hclust k=2; compare kmeans hclust");
    assert_contains(strstr(text, "Hierarchical clustering."),
                    "The k-means solution and the hierarchical solution ");
}

TEST(a_report_tells_tests_apart_by_their_columns_and_not_by_spare_names) {
    lab_json(PENGUINS "use bill*; parallel; parallel runs=9; kmeans k=2; outcome body_mass_g; "
                      "outcome flipper_length_mm; rename body_mass_g mass; report two.md");
    const char *page = lab_read("two.md");
    assert_contains(page, "*Mean mass with 95% confidence intervals, for the k-means solution*");
    assert_contains(page, "*Mean flipper");
    assert_lacks(page, "(outcome");
    assert_lacks(page, "(parallel");
    assert_lacks(page, "is called");
}

TEST(the_summary_gives_no_finding_without_its_caution) {
    lab_json(PENGUINS "factor n=3; report shaky.md");
    assert_contains(between(lab_read("shaky.md"), "## Summary", "## Data"), "cannot pin down");
}

/* Every number with decimals in `text` that could be a rounding of `value` is the same one. */
static void assert_one_rounding(const char *text, double value) {
    size_t agreed = 0;
    size_t count = 0;
    for (const char *at = text; *at != '\0'; at++) {
        const size_t whole = strspn(at, "0123456789");
        const size_t decimals = at[whole] == '.' ? strspn(at + whole + 1, "0123456789") : 0;
        if (decimals > 0 &&
            fabs(strtod(at, NULL) - fabs(value)) <= 0.5 / pow(10, (double)decimals)) {
            assert_string_equal(count++ == 0 || decimals == agreed ? "" : at, "");
            agreed = decimals;
        }
        at += decimals > 0 ? whole + decimals : 0;
    }
    assert_true(count >= 2);
}

TEST(a_figure_has_one_rounding_on_the_screen_and_in_the_report) {
    static const struct {
        const char *work;
        const char *key;
        double factor;
    } figures[] = {
        {"sweep gmm k=1..2; gmm k=2", "bic", 1},
        {"pca n=2", "explained_variance_ratio.0", 100},
        {"kmeans k=3; outcome flipper_length_mm", "means.0", 1},
        {"hclust k=4; compare hclust species", "ari", 1},
        {"tsne", "kl", 1},
    };
    for (size_t index = 0; index < COUNT_OF(figures); index++) {
        const char *work = arena_format(lab_arena(), PENGUINS "use bill*; %s", figures[index].work);
        const double value = lab_number(lab_json("%s", work), figures[index].key);
        const char *screen = lab_text("%s; plot; report round.md", work);
        assert_one_rounding(arena_format(lab_arena(), "%s%s", screen, lab_read("round.md")),
                            figures[index].factor * value);
    }
}

/* Leaves 34 rows with one of their four measurements. */
#define SPARSE                                                                                     \
    "recode bill* flipper* = if(row % 10 == 0, missing, .); use bill* flipper* body* "             \
    "missing=keep; "

static const char *report_after(const char *commands) {
    lab_json(PENGUINS "%s; report told.md", commands);
    return lab_read("told.md");
}

TEST(a_definition_is_given_once_for_the_analyses_that_share_it) {
    const char *text = methods_after("use bill* island; outliers; hclust; dbscan; nearest 1");
    assert_int_equal(count_of(text, "was their mean difference"), 1);
    assert_contains(text, "The rows nearest to row 1 were found by Gower distances.");
    assert_contains(text, "The nearest to row 1 was row");

    text = methods_after(SPARSE "hclust; dbscan; kmedoids metric=manhattan; leiden metric=cosine");
    assert_int_equal(count_of(text, "the sum in a Euclidean distance was scaled up"), 1);
    assert_int_equal(count_of(text, "the sum in a Manhattan distance was scaled up"), 1);
    assert_int_equal(count_of(text, "was scaled up"), 2);
    assert_lacks(methods_after("hclust"), "was scaled up");
}

TEST(a_shared_caution_is_told_once_in_each_section_with_whose_it_is) {
    const char *text = report_after(SPARSE "hclust; dbscan; nearest 1");
    const char *const sections[] = {between(text, "## Summary", "## Data"),
                                    between(text, "## Analyses", "## Method"),
                                    between(text, "## Results", "## References")};
    for (size_t index = 0; index < COUNT_OF(sections); index++) {
        assert_int_equal(count_of(sections[index], "under half of the features"), 1);
        assert_contains(sections[index], "For all of the analyses: 34 rows have");
        assert_contains(sections[index], "link groups that are apart.");
    }
    assert_contains(methods_after(SPARSE "hclust; dbscan as=dense; use missing=drop; pca"),
                    "For Hierarchical clustering and DBSCAN (dense): 34 rows have");
}

TEST(what_the_program_chose_or_estimated_is_in_the_method) {
    assert_contains(methods_after("dbscan"), "That radius was chosen automatically");
    assert_lacks(methods_after("dbscan eps=0.8"), "automatically");

    BUFFER(text);
    buffer_add(text, "a,b\n");
    for (size_t row = 0; row < 25001; row++) {
        buffer_format(text, "%zu.5,%zu.5\n", row % 13, row % 17);
    }
    lab_write("tall.csv", buffer_text(text));
    const char *map = "umap n_epochs=20; methods";
    assert_contains(lab_string(lab_json("open tall.csv; %s", map), "text"),
                    "among evenly spaced rows, since there were more than 25,000");
    assert_lacks(lab_string(lab_json("open tall.csv; filter row > 1; %s", map), "text"),
                 "evenly spaced");
}

TEST(two_results_of_one_method_can_be_told_apart) {
    const char *text = report_after("umap n_epochs=20; umap n_epochs=20 metric=cosine as=angles");
    const char *summary = between(text, "## Summary", "## Data");
    assert_contains(summary, ". The UMAP map of Euclidean distances had");
    assert_contains(summary, "UMAP (angles): The UMAP map of cosine distances had");
    assert_contains(text, "*The rows on a UMAP map of their Euclidean distances*");
    assert_contains(text, "*The rows on a UMAP map of their cosine distances, for the result");
}

TEST(no_caption_is_the_name_of_a_command_and_no_plot_is_shown_twice) {
    assert_int_equal(count_of(report_after("dbscan"), "**Figure "), 1);
    const char *text = report_after(
        "nearest 1; select n=2; dbscan; plot color=species; sweep dbscan eps=0.5..1..0.5; "
        "plot clusters; kmeans k=2; stability runs=5; plot consensus; pca; apply pca");
    const char *opening = ".** *";
    assert_true(count_of(text, opening) > 12);
    for (const char *at = strstr(text, opening); at != NULL; at = strstr(at + 1, opening)) {
        assert_in_range(at[strlen(opening)], 'A', 'Z');
    }
}
