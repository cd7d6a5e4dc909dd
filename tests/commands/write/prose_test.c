/* The wording of a write-up: conditions, nouns, the names of factors, and rounding. */
#include "base/buffer.h"
#include "base/macros.h"
#include "support/lab.h"

#include <string.h>

static const char *methods_of(const char *table, const char *commands) {
    return lab_string(lab_json("open %s; %s; methods", table, commands), "text");
}

TEST(prose_puts_any_condition_into_words) {
    const char *const cases[][2] = {
        {"filter 18 <= age", "if age was at least 18,"},
        {"filter not (age < 18 or age > 65)", "if age was at least 18 and at most 65,"},
        {"filter age > 20 and (A1 == 1 or is_missing(A2))",
         "if age was more than 20 and (either A1 was 1 or A2 was missing),"},
        {"filter (A1 + A2) / 2 >= A3", "if (A1 plus A2) divided by 2 was at least A3,"},
        {"filter A1 - (A2 - A3) != A4", "if A1 minus (A2 minus A3) was not equal to A4,"},
        {"filter answered(A1:A5) == 5", "if the number of answers to A1 to A5 was 5,"},
        {"filter age not in (20..29, 40)", "was neither a whole number from 20 to 29 nor 40,"},
        {"use A1:A5; outliers; filter not outliers.flag", "if they were not flagged as outliers,"},
        {"use A1:A5; outliers; filter outliers.flag > 0", "if they were flagged as outliers,"},
        {"use A1:A5; kmeans k=3; filter kmeans < 3",
         "if they were in Cluster 1 or Cluster 2 of the k-means solution,"},
        {"use A1:A5; kmeans k=3; name 2 Warm; filter kmeans != 2",
         "if they were not in Cluster 2 (\"Warm\") of the k-means solution,"},
        {"filter age > 20; rename age years", "if years was more than 20,"},
    };
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        assert_contains(methods_of("sample:bfi", cases[index][0]), cases[index][1]);
    }
}

TEST(prose_gives_a_condition_labels_and_withholds_names) {
    lab_write("people.csv", "id,surname,mood,x\n1041,Abara,low,1\n1042,Brandt,high,2\n"
                            "1043,Castro,low,4\n1044,Dietz,high,3\n");
    assert_contains(methods_of("people.csv", "levels mood order=low,high; filter mood == 2"),
                    "mood was \"high\"");
    const char *const conditions[] = {
        "id != 1043",
        "not (1043 == id + 0)",
        "id not in (1043, 7) and x > 0",
        "not contains(surname, \"Castro\")",
        "coalesce(surname, \"Castro\") != \"Castro\"",
    };
    for (size_t index = 0; index < COUNT_OF(conditions); index++) {
        const char *text =
            methods_of("people.csv", arena_format(lab_arena(), "filter %s", conditions[index]));
        assert_contains(text, "[withheld]");
        assert_lacks(text, "1043");
        assert_lacks(text, "Castro");
    }
}

TEST(prose_takes_nouns_with_their_plurals_capitals_and_articles) {
    const char *const cases[][3] = {
        {"participants", "Participants were kept if", "excluded one participant "},
        {"person", "People were kept if", "excluded one person "},
        {"\"older children\"", "Older children were kept if", "excluded one older child "},
        {"countries", "Countries were kept if", "excluded one country "},
        {"cactus/cacti", "Cacti were kept if", "excluded one cactus "},
    };
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        const char *text = lab_string(
            lab_json("open sample:iris; filter row > 1; pca; methods rows=%s features=items",
                     cases[index][0]),
            "text");
        assert_contains(text, cases[index][1]);
        assert_contains(text, cases[index][2]);
        assert_contains(text, "four items");
        assert_lacks(text, "row");
        assert_lacks(text, "feature");
    }
    lab_json("open sample:iris; kmeans k=2; silhouette; report nouns.md rows=irises");
    const char *report = lab_read("nouns.md");
    assert_contains(report, "An iris near 1 fits");
    assert_contains(report, "The irises at each stage");
    assert_contains(report, "rows=irises\n");
    assert_lacks(report, " rows ");
    assert_contains(lab_error("open sample:iris; methods rows=a/"), "takes a noun");
}

TEST(prose_leaves_the_users_own_rows_and_features_alone) {
    BUFFER(table);
    buffer_add(table, "rows,feature,front row,kind\n");
    for (size_t row = 0; row < 40; row++) {
        buffer_format(table, "%zu,%zu,%zu,%s\n", row % 7, row * row % 11, row % 5,
                      row % 2 == 0 ? "feature" : "back row");
    }
    lab_write("own rows.csv", buffer_text(table));
    lab_json("open \"own rows.csv\"; filter rows > 0 and kind in (\"feature\", \"back row\"); "
             "use rows feature `front row`; pca; kmeans k=2; name 1 \"top row\"; profile; "
             "outcome kind; outcome rows of=kind; count kind; "
             "report own.md rows=cows features=traits");
    const char *report = lab_read("own.md");
    const char *const kept[] = {"own rows", "rows was more than 0", "\"back row\" or \"feature\"",
                                "three traits: rows, feature, and front row", "top row"};
    for (size_t index = 0; index < COUNT_OF(kept); index++) {
        assert_contains(report, kept[index]);
    }
    const char *const changed[] = {"own cows", "front cow", "back cow",
                                   "top cow",  "in cows",   "\xfd"};
    for (size_t index = 0; index < COUNT_OF(changed); index++) {
        assert_lacks(report, changed[index]);
    }
}

TEST(prose_tables_and_plots_use_a_factors_name) {
    const char *named = "use A1:O5; factor n=5; name 1 Neuroticism of=factor";
    assert_contains(methods_of("sample:bfi", named), "Factor 1 (Neuroticism)");
    assert_contains(lab_text("open sample:bfi; %s; plot scatter of=factor x=factor.2 y=factor.1; "
                             "export loadings.csv of=factor table=loadings; figure scores.svg",
                             named),
                    "Neuroticism");
    assert_contains(lab_read("loadings.csv"), "name,Neuroticism,factor.2");
    assert_contains(lab_error("open sample:bfi; %s; name 2 Neuroticism", named), "already");
    assert_contains(lab_text("open sample:iris; kmeans k=2; pca; name 1 Large"), "Cluster 1 of");
}

/* Two blocks of measures; the larger block makes the first component. */
static void write_blocks(size_t first_block, size_t second_block, bool mixed) {
    BUFFER(table);
    for (size_t column = 0; column < first_block + second_block; column++) {
        buffer_format(table, "%s%c%zu", column > 0 ? "," : "", column < first_block ? 'a' : 'b',
                      column < first_block ? column : column - first_block);
    }
    for (size_t row = 0; row < 210; row++) {
        for (size_t column = 0; column < first_block + second_block; column++) {
            const bool is_first = mixed ? column % 2 == 0 : column < first_block;
            buffer_format(table, "%s%zu", column > 0 ? "," : "\n",
                          10 * (is_first ? row % 7 : row % 6) + row * (column + 3) % 13);
        }
    }
    lab_write("blocks.csv", buffer_text(table));
}

TEST(prose_a_saved_name_follows_its_loadings_or_stops) {
    write_blocks(5, 4, false);
    lab_json("open blocks.csv; pca n=2 rotate=varimax; name 1 Alpha; save blocks.aster");
    const char *saved = strstr(lab_read("blocks.aster"), "\nname ") + 1;
    const char *line = arena_slice(lab_arena(), saved, strcspn(saved, "\n"));
    const char *again =
        arena_format(lab_arena(), "open blocks.csv; pca n=2 rotate=varimax; %s", line);
    assert_true(lab_number(lab_json("%s", again), "factor") == 1);
    write_blocks(5, 7, false);
    assert_true(lab_number(lab_json("%s", again), "factor") == 2);
    write_blocks(5, 4, true);
    assert_contains(lab_error("%s", again), "plainly matches");
}
