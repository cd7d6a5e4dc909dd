#include "base/macros.h"
#include "support/lab.h"
#include "support/partitions.h"

#include <stdlib.h>
#include <string.h>

static void write_line(void) {
    lab_write("line.csv", "x\n0\n1\n3\n7\n");
}

TEST(ward_heights_are_those_of_ward_d2) {
    write_line();
    json_t *object = lab_json("open line.csv; use x scale=none; hclust k=2");
    assert_near(lab_number(object, "heights.0"), 6.940221, 1e-6);
    assert_near(lab_number(object, "heights.1"), 2.886751, 1e-6);
    assert_near(lab_number(object, "heights.2"), 1, 1e-12);
    assert_string_equal(lab_dump(object, "sizes"), "[3,1]");
    assert_contains(lab_text("open line.csv; use x scale=none; hclust"), "ward.D2");
    assert_contains(lab_error("open line.csv; use x; hclust metric=manhattan"), "Euclidean");
}

TEST(a_cut_at_a_height_includes_the_merges_at_it) {
    write_line();
    const char *start = "open line.csv; use x scale=none; hclust linkage=single";
    assert_string_equal(lab_dump(lab_json("%s height=2", start), "sizes"), "[3,1]");
    assert_string_equal(lab_dump(lab_json("%s height=1.99", start), "sizes"), "[2,1,1]");
    assert_string_equal(lab_dump(lab_json("%s height=0", start), "sizes"), "[1,1,1,1]");
    assert_string_equal(lab_dump(lab_json("%s height=9; plot", start), "command"), "\"plot\"");
    assert_near(lab_number(lab_json("%s k=2", start), "height"), 3, 1e-12);
    assert_near(lab_number(lab_json("%s height=1.5", start), "k"), 3, 0);
    assert_contains(lab_error("%s height=2 k=2", start), "height");
}

TEST(a_new_cut_reuses_the_tree) {
    const char *start = "open sample:wine; hclust k=2";
    json_t *again = lab_json("%s; hclust k=5", start);
    assert_true(json_is_true(lab_at(again, "reused")));
    assert_string_equal(lab_dump(again, "sizes"),
                        lab_dump(lab_json("open sample:wine; hclust k=5"), "sizes"));
    assert_true(json_is_false(lab_at(lab_json("%s; hclust linkage=average", start), "reused")));
    assert_true(json_is_false(lab_at(lab_json("%s; filter row > 9; hclust", start), "reused")));
}

TEST(more_clusters_than_distinct_rows_are_refused) {
    lab_write("rays.csv", "a,b\n1,2\n1,2\n2,4\n3,1\n3,1\n");
    const char *start = "open rays.csv; use a b scale=none; hclust linkage=average";
    assert_string_equal(lab_dump(lab_json("%s k=3", start), "sizes"), "[2,2,1]");
    assert_contains(lab_error("%s k=4", start), "3 distinct rows");
    assert_contains(lab_error("%s k=3 metric=cosine", start), "2 distinct rows");
    assert_contains(lab_error("%s metric=correlation", start), "at least 3 features");
}

TEST(pairwise_linkages_decline_past_their_limit) {
    assert_contains(lab_error("simulate blobs n=640000 p=2; hclust linkage=average"),
                    "at most 632,455 distinct rows");
}

TEST(only_a_near_choice_is_suggested) {
    assert_contains(lab_error("open sample:iris; hclust metric=manhatan"), "mean manhattan?");
    const char *message = lab_error("open sample:iris; hclust metric=cityblock");
    assert_contains(message, "manhattan");
    assert_null(strstr(message, "Did you mean"));
}

TEST(a_cut_between_tied_merges_is_called_arbitrary) {
    lab_write("even.csv", "x\n1\n2\n3\n4\n");
    assert_contains(lab_dump(lab_json("open even.csv; use x; hclust linkage=single"), "warnings"),
                    "tie");
    assert_string_equal(lab_dump(lab_json("open sample:wine; hclust k=3"), "warnings"), "[]");
}

/* Each person's label, from a file that lists them in the given order. */
static double *labels_by_person(const Matrix *answers, uint64_t seed, const char *method) {
    uint32_t *order = ARENA_ARRAY(lab_arena(), uint32_t, answers->rows);
    Random random = random_stream(seed, 0);
    random_permutation(&random, order, answers->rows);
    const Matrix shuffled = matrix_take_rows(lab_arena(), answers, order, answers->rows);
    lab_write_matrix("answers.csv", &shuffled);

    const char *start = "open answers.csv; use x1:x4";
    const char *warnings = lab_dump(lab_json("%s; %s", start, method), "warnings");
    assert_contains(warnings, "tie");
    assert_contains(warnings, "fragile");
    lab_json("%s; %s as=found; export labels.csv found", start, method);

    double *labels = ARENA_ARRAY(lab_arena(), double, answers->rows);
    const char *text = lab_read("labels.csv");
    for (size_t row = 0; row < answers->rows; row++) {
        text = strchr(strchr(text, '\n'), ',');
        labels[order[row]] = strtod(text + 1, NULL);
    }
    return labels;
}

TEST(the_order_of_rows_changes_no_label_and_ties_draw_a_warning) {
    const Matrix answers = made_answers(lab_arena(), 500, 4, 1);
    const char *const methods[] = {"hclust k=4", "hdbscan min_cluster_size=5"};
    for (size_t method = 0; method < COUNT_OF(methods); method++) {
        const double *first = labels_by_person(&answers, 0, methods[method]);
        for (uint64_t seed = 1; seed <= 10; seed++) {
            assert_memory_equal(first, labels_by_person(&answers, seed, methods[method]),
                                answers.rows * sizeof *first);
        }
    }
}

TEST(the_dendrogram_names_leaves_that_fit_and_counts_the_rest) {
    const char *named = lab_text("open sample:usarrests; hclust k=4; plot height=60");
    assert_contains(named, "Vermont");
    assert_contains(named, "cut at");
    assert_contains(lab_text("open sample:penguins; hclust k=3; plot; plot heights"), " rows ");
}

TEST(a_long_chain_is_clustered_and_drawn) {
    const Matrix chain = made_chain(lab_arena(), 70000);
    lab_write_matrix("chain.csv", &chain);
    const char *text =
        lab_text("open chain.csv; use x1 x2; hclust linkage=single; plot; hclust; dbscan eps=100");
    assert_contains(text, "2 clusters of 69,999 and 1 row.");
    assert_contains(text, "1 cluster of 70,000 rows");
}

/* Single linkage on a line merges at the steps between the points. */
TEST(the_printed_ends_of_a_cut_give_its_clusters) {
    static const char *const cases[][3] = {
        {"0\n2.39041\n4.94801", "2.391", "2.557"},
        {"0\n2\n5", "2", "2.999"},
        {"0\n1.000012\n2.000051", "1.00002", "1.00003"},
        {"0\n123456.4\n358023.9", "123457", "234567"},
    };
    const char *cut = "open steps.csv; use x scale=none; hclust linkage=single";
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        const char *const *ends = cases[index] + 1;
        lab_write("steps.csv", arena_format(lab_arena(), "x\n%s\n", cases[index][0]));
        assert_contains(lab_text("%s k=2", cut),
                        arena_format(lab_arena(), "heights %s and %s gives", ends[0], ends[1]));
        assert_string_equal(lab_dump(lab_json("%s height=%s", cut, ends[0]), "sizes"), "[2,1]");
        assert_string_equal(lab_dump(lab_json("%s height=%s", cut, ends[1]), "sizes"), "[2,1]");
    }
    lab_write("steps.csv", "x\n0\n1\n3.55741\n");
    assert_contains(lab_text("%s k=1", cut), "the last merge is at height 2.558.");
}
