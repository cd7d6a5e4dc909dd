/* Undo, staleness, and scripts that replay. */
#include "support/lab.h"

#include "base/buffer.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static json_t *results_after(const char *commands) {
    return lab_at(lab_json("open sample:iris; %s; results", commands), "results");
}

static const char *staleness(const char *commands) {
    json_t *results = results_after(commands);
    BUFFER(text);
    for (size_t index = 0; index < json_array_size(results); index++) {
        json_t *result = json_array_get(results, index);
        buffer_format(text, "%s%s ", lab_string(result, "name"),
                      json_is_true(lab_at(result, "stale")) ? "!" : "");
    }
    return buffer_keep(text, lab_arena());
}

TEST(a_result_is_stale_exactly_when_its_input_changed) {
    assert_string_equal(staleness("pca; filter row > 5"), "pca! ");
    assert_string_equal(staleness("pca; filter row > 5; filter off"), "pca ");
    assert_string_equal(staleness("pca; filter row > 5; undo"), "pca ");
    assert_string_equal(staleness("pca; let extra = row; use Sepal*; rename Petal.Width w"),
                        "pca ");
    assert_string_equal(staleness("pca; rename Petal.Width w; let w = w + 1"), "pca! ");
    assert_string_equal(staleness("pca; kmeans k=2 on=pca; silhouette; pca n=2"),
                        "kmeans! silhouette! pca ");
    assert_string_equal(staleness("pca; use pca.1 pca.2; kmeans k=2; use Sepal*; pca"),
                        "kmeans! pca ");
    assert_string_equal(staleness("kmeans k=2; open sample:iris"), "kmeans! ");
    assert_contains(lab_error("open sample:iris; pca; filter row > 5; kmeans on=pca"), "stale");
    assert_contains(lab_error("open sample:iris; kmeans k=2; filter row > 5; silhouette"), "stale");
    assert_contains(lab_error("open sample:iris; pca; open sample:wine; plot of=pca"),
                    "another table");
}

TEST(undo_passes_over_looking_and_redo_ends_with_a_change) {
    assert_contains(
        lab_string(results_after("kmeans k=2; kmeans k=3; describe; plot; undo"), "0.line"), "k=2");
    assert_contains(
        lab_string(results_after("kmeans k=2; kmeans k=3; undo; undo; describe; redo; redo"),
                   "0.line"),
        "k=3");
    lab_json("open sample:iris; let a = 1; undo; plot box; redo; save back.aster");
    assert_lacks(lab_read("back.aster"), "plot box");
    assert_contains(lab_error("open sample:iris; pca; undo; kmeans k=2; redo"), "nothing to redo");
    assert_contains(lab_error("open sample:iris; undo; undo"), "nothing to undo");
}

TEST(a_column_of_the_data_makes_way_for_a_result_and_is_not_lost) {
    lab_write("again.csv", "x,y,kmeans\n1,1,7\n2,1,8\n9,9,5\n");
    json_t *fit = lab_json("open again.csv; use x y; kmeans k=2");
    assert_contains(lab_dump(fit, "warnings"), "kmeans_old");
    lab_json("open again.csv; use x y; kmeans k=2; export both.csv");
    assert_string_equal(lab_read("both.csv"),
                        "row,x,y,kmeans_old,kmeans\n1,1,1,7,1\n2,2,1,8,1\n3,9,9,5,2\n");
}

TEST(a_script_spells_out_its_format_defaults_and_seeds) {
    lab_json("open sample:iris; kmeans k=3; pca; undo; help; save spelled.aster");
    const char *script = lab_read("spelled.aster");
    assert_ptr_equal(strstr(script, "# asterism script, format 2, written by asterism "), script);
    assert_contains(script, "\nuse Sepal.Length Sepal.Width Petal.Length Petal.Width scale=auto "
                            "missing=drop transform=none\n");
    assert_contains(script, "n_init=10");
    assert_contains(script, "seed=42");
    assert_lacks(script, "pca");
    assert_lacks(script, "help");

    lab_json("source spelled.aster; save again.aster");
    assert_string_equal(lab_read("again.aster"), script);
    lab_write("future.aster", "# asterism script, format 3, written by asterism 9\nhelp\n");
    assert_contains(LAB_CALL("--batch", "future.aster").errors, "newer asterism");
}

TEST(default_features_replay_under_a_second_twin_and_in_a_later_plot) {
    lab_json("open sample:iris; twin on; twin on seed=2; kmeans k=2; twin off; pca; "
             "let extra = Petal.Width ^ 2; plot box; figure box.txt; save pinned.aster");
    const char *figure = lab_read("box.txt");
    assert_contains(figure, "extra");
    lab_json("source pinned.aster");
    assert_string_equal(lab_read("box.txt"), figure);
}

TEST(a_script_moves_with_its_data_and_notices_changes) {
    mkdir(lab_path("first"), 0700);
    lab_write("first/data.csv", "a,b,c\n1,2,1\n2,1,5\n8,9,2\n9,7,4\n");
    lab_json("open first/data.csv; kmeans k=2; export first/out.csv; save first/work.aster");
    const char *exported = lab_read("first/out.csv");
    unlink(lab_path("first/out.csv"));
    assert_int_equal(rename(lab_path("first"), lab_path("moved")), 0);

    Run run = LAB_CALL("--json", "--batch", "moved/work.aster");
    assert_string_equal(lab_dump(run.objects, "0.warnings"), "[]");
    assert_string_equal(lab_read("moved/out.csv"), exported);

    lab_write("moved/data.csv", "a,b,c\n1,2,1\n2,1,5\n8,9,2\n9,7,3\n");
    run = LAB_CALL("--json", "--batch", "moved/work.aster");
    assert_int_equal(run.status, 0);
    assert_contains(lab_dump(run.objects, "0.warnings"), "changed");

    exported = lab_read("moved/out.csv");
    lab_write("moved/data.csv", "a,b\n1,2\n2,1\n8,9\n9,7\n");
    run = LAB_CALL("--batch", "moved/work.aster");
    assert_int_equal(run.status, 1);
    assert_contains(run.errors, "moved/work.aster:4: ");
    assert_string_equal(lab_read("moved/out.csv"), exported);
}

TEST(no_command_overwrites_data_or_another_kind_of_file) {
    lab_write("mine.csv", "a,b\n1,2\n3,5\n");
    assert_int_equal(symlink("mine.csv", lab_path("link.csv")), 0);
    assert_int_equal(link(lab_path("mine.csv"), lab_path("hard.aster")), 0);
    assert_contains(lab_error("open mine.csv; export ./mine.csv"), "never overwritten");
    assert_contains(lab_error("open mine.csv; export link.csv"), "never overwritten");
    assert_contains(lab_error("open mine.csv; save hard.aster"), "never overwritten");
    assert_contains(lab_error("open mine.csv; open sample:iris; export mine.csv"),
                    "never overwritten");
    assert_contains(lab_error("open sample:iris; save mine.csv"), ".aster");
    assert_contains(lab_error("open sample:iris; save nowhere/x.aster"), "folder");
    assert_string_equal(lab_read("mine.csv"), "a,b\n1,2\n3,5\n");
}

TEST(data_and_scripts_on_standard_input_are_guarded_alike) {
    const char *data = "a,b\n1,2\n3,5\n";
    lab_write("theirs.csv", data);
    Run run = lab_call("open sample:iris\nexport theirs.csv\nopen theirs.csv\n",
                       (const char *[]){"--batch", "-", NULL});
    assert_contains(run.errors, "-:2: theirs.csv holds data that this script goes on to read");
    assert_string_equal(lab_read("theirs.csv"), data);

    /* The lab keeps a program's standard input in this file. */
    assert_int_equal(symlink(".input", lab_path("piped.csv")), 0);
    run = lab_call(data, (const char *[]){"-c", "open -; export piped.csv", NULL});
    assert_contains(run.errors, "never overwritten");
}

TEST(a_lesson_cannot_overwrite_data_that_a_later_step_reads) {
    lab_write("class.csv", "a,b\n1,2\n3,5\n");
    lab_write("sly.aster",
              "# Sly\n\n# First.\nopen sample:iris\nexport class.csv\n\n# Then.\nopen class.csv\n");
    assert_contains(lab_error("lesson sly.aster"), "goes on to read");
    assert_string_equal(lab_read("class.csv"), "a,b\n1,2\n3,5\n");
}

TEST(a_script_keeps_its_checks_and_spells_out_a_replaced_filter) {
    lab_json(
        "open sample:iris; filter row <= 50; expect rows 50; expect dropped 100; filter row > 50; "
        "help; expect commands open; save checked.aster");
    assert_contains(lab_read("checked.aster"),
                    "filter row <= 50\nexpect rows 50 within=0\n"
                    "expect dropped 100 within=0\nfilter back\nfilter row > 50\n");
    assert_lacks(lab_read("checked.aster"), "commands");
    assert_near(lab_number(lab_json("source checked.aster"), "rows"), 100, 0);
}

TEST(labels_that_are_judged_are_no_default_feature) {
    lab_write("labelled.csv", "x,label\n0,1\n1,1\n10,2\n11,2\n");
    /* By the definition: the mean of 1 - 1/10.5 and 1 - 1/9.5. */
    assert_near(lab_number(lab_json("open labelled.csv; silhouette of=label"), "mean"), 0.899749,
                1e-6);
    assert_contains(
        lab_dump(lab_json("open labelled.csv; use x label; silhouette of=label"), "warnings"),
        "among the features");
}

TEST(an_export_loses_no_stale_column_and_marks_it_beside_fresh_ones) {
    lab_write("nested.csv", "x\n1\n2\n5\n100\n");
    const char *work =
        "open nested.csv; kmeans k=2; filter kmeans == 1; kmeans n_clusters=2 as=inner";
    lab_json("%s; export all.csv rows=all; export named.csv kmeans inner; export p.csv of=inner "
             "table=profile",
             work);
    assert_string_equal(lab_read("all.csv"),
                        "row,x,kmeans_stale,inner\n1,1,1,1\n2,2,1,1\n3,5,1,2\n4,100,2,\n");
    assert_contains(lab_read("named.csv"), "row,kmeans,inner\n");
    assert_contains(lab_read("p.csv"), "x,1.5,5,");
}

TEST(a_script_that_sources_itself_is_stopped) {
    lab_write("loop.aster", "source loop.aster\n");
    assert_contains(lab_error("source loop.aster"), "source itself");
}
