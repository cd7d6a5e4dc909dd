/* Scripts and journals as each format was first written. Every later release must open them, so
 * never edit the fixtures to make this pass: add others beside them for a new format. */
#include "support/lab.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

TEST(a_script_of_format_1_runs_to_its_end) {
    const Run run = LAB_CALL("--json", "--batch", lab_fixture("format-1/script.aster"));
    assert_string_equal(run.errors, "");
    assert_int_equal(run.status, 0);
    assert_lacks(run.output, "checksum differs");

    /* Of the 333 penguins whose sex is known, 165 are female. */
    json_t *last = json_array_get(run.objects, json_array_size(run.objects) - 2);
    assert_near(lab_number(last, "rows"), 165, 0);
}

TEST(a_journal_of_format_1_is_recovered) {
    mkdir(lab_path("asterism"), 0700);
    lab_write("asterism/journal-1-old-1.aster", lab_read(lab_fixture("format-1/journal.aster")));
    setenv("XDG_STATE_HOME", lab_folder(), 1);

    assert_contains(lab_text("recover"), "6 commands");
    assert_near(lab_number(lab_json("recover iris; export back.csv"), "rows"), 100, 0);
    assert_contains(lab_read("back.csv"), "pca.1,pca.2,kmeans\n51,");
}

/* Format 1 has no centres or anchors, so its clusters go by their numbers. */
TEST(a_journal_of_format_1_names_and_filters_clusters) {
    mkdir(lab_path("asterism"), 0700);
    lab_write("asterism/journal-1-named-1.aster",
              lab_read(lab_fixture("format-1/named-journal.aster")));
    setenv("XDG_STATE_HOME", lab_folder(), 1);

    /* Cluster 2 is the Gentoos, which leaves 151 Adelies and 68 Chinstraps that were measured. */
    assert_near(lab_number(lab_json("recover penguins; export kept.csv"), "rows"), 219, 0);
    assert_contains(lab_read("kept.csv"), "Small");
}

TEST(a_script_of_format_2_gives_the_results_that_it_was_saved_with) {
    const Run run = LAB_CALL("--json", "--batch", lab_fixture("format-2/script.aster"));
    assert_string_equal(run.errors, "");
    assert_int_equal(run.status, 0);
    assert_lacks(run.output, "differs");
    assert_near(lab_number(json_array_get(run.objects, json_array_size(run.objects) - 1), "rows"),
                165, 0);
}

/* Silence would also come of a recipe that is no longer recognised. */
TEST(a_journal_of_format_2_is_checked_by_its_fingerprints) {
    const char *text = lab_read(lab_fixture("format-2/journal.aster"));
    char *journal = ARENA_COPY(lab_arena(), char, text, strlen(text) + 1);
    mkdir(lab_path("asterism"), 0700);
    setenv("XDG_STATE_HOME", lab_folder(), 1);
    lab_write("asterism/journal-2-old-2.aster", journal);
    const Run same = LAB_CALL("--json", "-c", "recover journal-2-old-2.aster");
    assert_contains(same.output, "1 Large");
    assert_lacks(same.output, "differs");

    memset(strchr(strstr(journal, "fingerprint="), '-') + 1, '0', 8);
    lab_write("asterism/journal-2-old-2.aster", journal);
    assert_contains(LAB_CALL("--json", "-c", "recover journal-2-old-2.aster").output,
                    "fingerprint differs");
}
