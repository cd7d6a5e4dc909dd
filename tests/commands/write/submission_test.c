/* What a reader of a submitted report needs: whose numbers they are, one name for each thing, and
 * tables as a journal sets them. */
#include "base/buffer.h"
#include "support/lab.h"

#include <string.h>

#define SCORED "open sample:bfi; score agr A1:A5 reverse=A1 range=1..6; "
#define HALVES                                                                                     \
    "let half = row % 2; use C1:C5; filter half == 1; kmeans k=2; filter half == 0; apply kmeans"
#define IRIS "open sample:iris; "

static const char *report_of(const char *commands) {
    lab_json("%s; report paper.md rows=participants", commands);
    return lab_read("paper.md");
}

/* From `start` up to the next heading of a section. */
static const char *section_of(const char *page, const char *start) {
    assert_contains(page, start);
    const char *section = strstr(page, start);
    return arena_slice(lab_arena(), section, (size_t)(strstr(section + 1, "\n## ") - section));
}

static size_t count_of(const char *text, const char *part) {
    size_t count = 0;
    for (const char *at = strstr(text, part); at != NULL; at = strstr(at + 1, part)) {
        count++;
    }
    return count;
}

/* In R, sum(complete.cases(psych::bfi[1:5])) is 2709. */
TEST(what_came_before_the_split_is_told_once_as_that) {
    const char *page = report_of(SCORED HALVES);
    const char *pooled = section_of(page, "## Before the split");
    assert_contains(pooled, "before the 2,800 participants were split");
    assert_contains(pooled, "From the 2,709 participants that had every answer");
    assert_int_equal(count_of(page, "Item statistics"), 1);
    assert_int_equal(count_of(page, "2,709"), count_of(pooled, "2,709"));
    assert_contains(page, "# An analysis of bfi\n");
    assert_contains(
        page,
        "| 2,800 |\n| Kept if half was 1 (1,400 analysed apart) | 1,400 | 1,400 |\n| Complete");

    const char *text = lab_string(lab_json("%s; methods", SCORED HALVES), "text");
    assert_int_equal(count_of(text, "The agr score was"), 1);
    assert_true(strstr(text, "The agr score was") < strstr(text, "Discovery sample"));
}

TEST(a_score_of_one_sample_is_not_passed_off_as_that_of_the_next) {
    const char *page = report_of("open sample:bfi; let half = row % 2; filter half == 1; score c "
                                 "C1:C3; use c age; kmeans k=2; filter half == 0; apply kmeans");
    assert_contains(section_of(page, "## Discovery sample: Data"), "Item statistics");
    assert_int_equal(count_of(page, "Item statistics"), 1);
    assert_contains(section_of(page, "## Replication sample: Method"),
                    "not estimated in this sample");
}

/* Any direction cuts a round cloud as well as any other, and no way of cutting it recurs. */
TEST(the_summary_says_that_clusters_were_unstable_and_agreed_little) {
    const char *page =
        report_of("simulate noise n=200 p=10; kmeans k=6 n_init=1; stability runs=5");
    assert_contains(section_of(page, "## Summary"), "was unstable over five bootstrap samples");
    assert_contains(section_of(page, "## Results"), "six of six clusters were untrustworthy");

    /* Splitting 1 to 8 at 4 and at 2 gives an ARI of (8 - 12 * 16 / 28) / (14 - 12 * 16 / 28). */
    lab_write("line.csv", "x,side\n1,a\n2,a\n3,b\n4,b\n15,b\n16,b\n17,b\n18,b\n");
    page = report_of("open line.csv; use x; kmeans k=2; compare kmeans side; stability by=seed");
    assert_contains(section_of(page, "## Summary"), "agreed only a little, ARI = .160");
    assert_contains(section_of(page, "## Summary"), "that alone is no evidence of distinct groups");
}

TEST(nouns_leave_formulas_and_names_alone) {
    lab_write("rows.csv",
              "id,x,y,kind\n1041,1,2,row\n1042,2,1,seat\n1043,4,4,row\n1044,3,5,seat\n");
    const char *page = report_of("open rows.csv; let rows = row % 2 + (id == 1043) + row; recode x "
                                 "= . + row; rename y feature; levels kind order=row,seat");
    assert_contains(page, "variable rows was computed as row % 2 + (id == ");
    assert_contains(page, ") + row.");
    assert_contains(page, "the formula . + row,");
    assert_contains(page, "1 = row");
    assert_lacks(page, "1043");
}

TEST(a_later_name_reaches_every_earlier_table) {
    const char *page =
        report_of(SCORED "use agr age; kmeans k=2; profile; silhouette; stability runs=2; outcome "
                         "gender; outcome C1 kind=numbers; rename agr Agree; name 1 Warm; export "
                         "sizes.csv of=kmeans table=centroids");
    const char *analyses = section_of(page, "## Analyses");
    assert_contains(page, "The Agree score was");
    assert_contains(page, "for the Agree score");
    assert_lacks(page, "agr score");
    assert_contains(page, "The variable agr was renamed Agree.");
    assert_int_equal(count_of(analyses, "1 Warm (provisional) |"), count_of(analyses, "**Table "));
    assert_lacks(lab_read("sizes.csv"), "Warm");
}

TEST(a_table_of_centres_says_what_they_are) {
    const char *page = report_of(IRIS "outliers; gmm k=2; profile; pca n=2; kmeans k=2 on=pca");
    assert_contains(page, "Model-estimated means of the components");
    assert_contains(page, "Observed means of the participants assigned to each");
    assert_contains(page, "| principal component | cluster 1 | cluster 2 |");
    assert_contains(page, "In the units of the scores on two principal components");
    assert_contains(page, "Hotelling's T-squared distribution");
    assert_contains(report_of(IRIS "outliers support_fraction=1"), "scaled beta distribution");
}

/* y falls as x rises, and z is all but unrelated to both. */
TEST(a_named_factor_is_told_with_its_direction) {
    lab_write("signs.csv", "x,y,z\n1,6,1\n2,5,2\n3,4,3\n4,3,3\n5,2,2\n6,1,1\n");
    const char *page = report_of("open signs.csv; use x y z; pca n=2; name 1 Size of=pca");
    assert_contains(section_of(page, "## Summary"),
                    "1 (Size) was signed so that a high score went with high x (loading 1.00) and "
                    "low y (-1.00).");
    assert_int_equal(count_of(page, "was signed"), 2);
    assert_contains(page, "Component 2 accounted for");
    assert_lacks(page, "pca.2");
}

TEST(a_column_has_one_number_of_decimals) {
    lab_write("scales.csv", "x,y\n1,1.2\n2,-2.2\n3,1.05\n");
    const char *page = report_of("open scales.csv; use x y; correlate");
    assert_contains(page, "| x | 3 | 0 | 2.000 | 1.00 | 1.00 | 3.00 |");
    assert_contains(page, "| y | 3 | 0 | 0.017 | 1.92 | -2.20 | 1.20 |");
    assert_contains(page, "| x | 1.00 | -.04 |");
}

TEST(a_report_calls_a_solution_by_its_method) {
    const char *page = report_of(IRIS "kmeans k=2; hclust k=3 as=tree; compare kmeans tree; "
                                      "outcome Species of=kmeans; verdict of=kmeans");
    assert_contains(page, "solution and the hierarchical solution \"tree\" agree ");
    assert_contains(page, "Participants by cluster and Species, for the k-means solution");
    assert_lacks(page, "of kmeans and");
    assert_lacks(page, "by kmeans");
    assert_lacks(page, "Next: ");
}

TEST(a_stale_screening_is_not_denied) {
    const char *page = report_of(IRIS "outliers; filter row > 3; kmeans k=2");
    assert_contains(page, "An earlier screening for outliers");
    assert_lacks(page, "were not screened");
}
