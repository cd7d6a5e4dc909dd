/* let, recode, missing, levels, rename, drop and label. */
#include "support/lab.h"

static const char survey[] = "id,q1,q2,often\n99,1,5,Never\n100,99,0,very often\n101,3,-99,\n"
                             "102,0,2,Rather not say\n";

static const char *exported(const char *commands, const char *columns) {
    lab_write("survey.csv", survey);
    lab_json("open survey.csv; %s; export out.csv %s rows=all", commands, columns);
    return lab_read("out.csv");
}

static const char *refusal(const char *commands) {
    lab_write("survey.csv", survey);
    return lab_error("open survey.csv; %s", commands);
}

TEST(let_computes_every_row_and_counts_what_it_cannot) {
    assert_string_equal(exported("filter row == 1; let r = q2 / q1", "r"),
                        "row,r\n1,5\n2,0\n3,-33\n4,\n");
    json_t *made = lab_json("open survey.csv; let r = q2 / q1");
    assert_near(lab_number(made, "undefined"), 1, 0);
    assert_contains(lab_dump(made, "warnings"), "became missing");
}

TEST(let_makes_text_and_odd_names) {
    assert_string_equal(exported("let `a b` = if(q1 > 2, 'high', \"low #1\")", "`a b`"),
                        "row,a b\n1,low #1\n2,high\n3,high\n4,low #1\n");
    assert_contains(refusal("let q1 += 1"), "does not expect");
    assert_contains(refusal("let q1+= 1"), "cannot name a column");
    assert_contains(refusal("let r = . + 1"), "only in recode");
}

TEST(recode_reads_the_columns_as_they_were) {
    assert_string_equal(exported("recode q* = . - q1", "q*"),
                        "row,q1,q2\n1,0,4\n2,0,-99\n3,0,-102\n4,0,2\n");
    assert_near(lab_number(lab_json("open survey.csv; recode q* = max(., 0)"), "cells"), 1, 0);
}

TEST(missing_takes_numbers_ranges_and_texts_but_spares_ids) {
    assert_string_equal(exported("missing * codes=-99,97..99,\"Rather not say\"", ""),
                        "row,id,q1,q2,often\n1,99,1,5,Never\n2,100,,0,very often\n3,101,3,,\n"
                        "4,102,0,2,\n");
    assert_near(lab_number(lab_json("open survey.csv; missing q* codes=0,-99"), "cells"), 3, 0);
    assert_contains(refusal("missing q* codes=none"), "must be numbers");
}

TEST(levels_number_answers_and_keep_their_words) {
    const char *coded = "missing often codes=\"Rather not say\";"
                        "levels often order=Never,Rarely,\"Very often\"";
    assert_string_equal(exported(arena_format(lab_arena(), "%s; let n = often + 0", coded), "n"),
                        "row,n\n1,1\n2,3\n3,\n4,\n");
    json_t *kept = lab_json("open survey.csv; %s; filter often >= \"Rarely\"", coded);
    assert_near(lab_number(kept, "rows"), 1, 0);

    json_t *again = lab_json("open survey.csv; %s; levels often order=\"Very often\",Never start=0;"
                             "count often",
                             coded);
    assert_string_equal(lab_dump(again, "values"), "[\"Very often\",\"Never\"]");
}

TEST(levels_lose_no_answer) {
    assert_contains(refusal("levels often order=Never,\"Very often\""), "\"Rather not say\"");
    assert_contains(refusal("levels often order=Never,Never"), "twice");
}

TEST(labels_that_a_recoding_falsifies_are_removed) {
    const char *start = "open sample:penguins; levels sex order=female,male";
    assert_string_equal(lab_dump(lab_json("%s; recode sex = 3 - .; count sex", start), "values"),
                        "[\"1\",\"2\"]");
    assert_string_equal(
        lab_dump(lab_json("%s; recode sex = if(. == 1, missing, .); count sex", start), "values"),
        "[\"male\"]");
}

TEST(features_follow_a_rename_and_a_drop) {
    json_t *used = lab_json("open sample:iris; use Sepal* Petal.Width scale=none;"
                            "rename Sepal.Width width; drop Sepal.Length; use");
    assert_string_equal(lab_dump(used, "names"), "[\"width\",\"Petal.Width\"]");
    assert_contains(refusal("rename q1 q2"), "already");
    assert_contains(refusal("drop *"), "every column");
}

TEST(only_a_real_change_makes_results_stale) {
    const char *start = "open sample:iris; pca";
    json_t *same = lab_json("%s; missing Sepal* codes=-99; rename Petal.Width w; results", start);
    assert_string_equal(lab_dump(same, "results.0.stale"), "false");
    json_t *changed = lab_json("%s; recode Sepal.Width = . + 1; results", start);
    assert_string_equal(lab_dump(changed, "results.0.stale"), "true");
    assert_contains(lab_error("%s; recode pca.1 = 0", start), "belongs to the result");
}

TEST(label_chooses_and_clears_the_row_names) {
    assert_string_equal(lab_string(lab_json("open sample:iris; label species"), "name"), "Species");
    assert_string_equal(lab_dump(lab_json("open sample:usarrests; label off"), "name"), "null");
}

TEST(a_saved_script_prepares_the_same_table) {
    const char *first = exported("missing q* codes=99,-99; let `a \"b\"` = coalesce(q1, 2);"
                                 "score s q1 `a \"b\"` reverse=q1 range=0..5; filter row != 2;"
                                 "use s q*; save made.aster",
                                 "");
    lab_json("source made.aster; export again.csv rows=all");
    assert_string_equal(lab_read("again.csv"), first);
}
