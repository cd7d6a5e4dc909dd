/* The wording of a write-up: conditions, nouns, the names of factors, and rounding. */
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
