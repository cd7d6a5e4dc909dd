/* The command line, batch mode and JSON. */
#include "support/lab.h"

#include <string.h>

TEST(a_wrong_call_has_status_2) {
    assert_int_equal(LAB_CALL("--no-such-flag").status, 2);
    assert_int_equal(LAB_CALL("--batch").status, 2);
    assert_int_equal(LAB_CALL("--batch", "missing.aster").status, 2);
    assert_int_equal(LAB_CALL("--threads", "0", "-c", "help").status, 2);
    assert_int_equal(LAB_CALL("-c", "help", "stray").status, 2);
    assert_int_equal(LAB_CALL("-c", "help", "--repl").status, 2);
    assert_contains(LAB_CALL("--help").output, "--batch");
    assert_contains(LAB_CALL("--version").output, "asterism 0.");
}

TEST(a_script_stops_at_its_first_failure_and_names_the_line) {
    lab_write("stops.aster",
              "# first\r\nopen sample:iris\r\n\r\npca; kmeans k=0\r\nexport never.csv\r\n");
    Run run = LAB_CALL("--json", "--batch", "stops.aster");
    assert_int_equal(run.status, 1);
    assert_contains(run.errors, "stops.aster:4: k must be");
    assert_int_equal(json_array_size(run.objects), 3);
    assert_string_equal(lab_string(run.objects, "2.command"), "kmeans");
    assert_contains(lab_string(run.objects, "2.error"), "k must be");
    assert_true(lab_number(run.objects, "1.seconds") >= 0);
    assert_string_equal(lab_dump(run.objects, "1.warnings"), "[]");
    assert_null(lab_read("never.csv"));
}

TEST(standard_input_is_a_script_and_piped_line_mode_goes_on_after_errors) {
    const char *input = "open sample:iris\nnonsense\ndescribe\tSepal*";
    Run batch = lab_call(input, (const char *[]){"--json", "--batch", "-", NULL});
    assert_int_equal(batch.status, 1);
    assert_contains(batch.errors, "-:2: There is no command nonsense");
    assert_int_equal(json_array_size(batch.objects), 2);

    Run prompt = lab_call(input, (const char *[]){"--json", "--repl", NULL});
    assert_int_equal(json_array_size(prompt.objects), 3);
    assert_int_equal(json_array_size(lab_at(prompt.objects, "2.columns")), 2);
}

TEST(without_a_terminal_a_file_is_shown_as_text) {
    assert_contains(LAB_CALL("sample:iris").output, "150 rows");
    lab_write("shown.aster", "open sample:iris; kmeans k=3; plot");
    Run run = LAB_CALL("shown.aster");
    assert_contains(run.output, "3 clusters");
    assert_contains(run.output, "┤");
    assert_lacks(run.output, "\033");
    assert_lacks(LAB_CALL("--ascii", "shown.aster").output, "\xe2");
}

TEST(variables_fill_in_values_and_never_commands) {
    lab_write("odd name.csv", "x,y,who\n1,2,a\n2,1,\"b\"\"; quit\"\n4,4,c\n");
    Run run = LAB_CALL("--json", "-c", "open $FILE; kmeans k=$K; filter who == \"$WHO\"",
                       "FILE=odd name.csv", "K=2", "WHO=b\"; quit");
    assert_int_equal(run.status, 0);
    assert_string_equal(lab_dump(run.objects, "1.sizes"), "[2,1]");
    assert_near(lab_number(run.objects, "2.rows"), 1, 0);

    const char *const smuggled[] = {"K=2; export owned.csv", "K=2\nexport owned.csv", "K=2 seed=1"};
    for (size_t index = 0; index < 3; index++) {
        assert_contains(LAB_CALL("-c", "open sample:iris; kmeans k=$K", smuggled[index]).errors,
                        "k must be");
    }
    assert_contains(LAB_CALL("-c", "open sample:iris; filter Species == '$V", "V=x'; quit").errors,
                    "no longer be one command");
    assert_null(lab_read("owned.csv"));
    assert_contains(LAB_CALL("-c", "$VERB", "VERB=help").errors, "never a command");
    assert_contains(lab_error("open $FILE"), "FILE=VALUE");
}

TEST(mistakes_name_the_nearest_valid_choice) {
    assert_contains(lab_error("kmaens"), "Did you mean kmeans?");
    assert_contains(lab_error("pca"), "open FILE");
    assert_contains(lab_error("open sample:iris; kmeans ninit=3"), "Did you mean n_init=?");
    assert_contains(lab_error("open sample:iris; kmeans k=3 k=4"), "twice");
    assert_contains(lab_error("open sample:iris; kmeans 3"), "name=value");
    assert_contains(lab_error("open sample:iris; kmeans k=2..5"), "sweep");
    assert_contains(lab_error("open sample:iris; dbscan eps=auto"), "leave it out");
    assert_contains(lab_error("open sample:iris; kmeans k=2.5"), "whole number");
    assert_contains(lab_error("open sample:iris; use Sepal* scale=robsut"), "Did you mean robust?");
    assert_contains(lab_error("open sample:iris; pca; kmeans on=pac"), "nearest is pca");
    assert_contains(lab_error("open sample:iris; kmeans k=2; pca on=kmeans"), "no coordinates");
    assert_contains(lab_error("open sample:iris; pca; pca on=pca"), "as=NAME");
    assert_contains(lab_error("open sample:iris; pca as=Species"), "column called Species");
    assert_contains(lab_error("open sample:iris; pca; plot scre"), "nearest is scree");
    assert_contains(lab_error("open \"unclosed"), "never closed");
}

TEST(control_bytes_in_messages_are_shown_harmlessly) {
    Run run = LAB_CALL("-c", "open sample:iris; describe `\033[2J\xc2\x9b`");
    assert_contains(run.errors, "␛[2J");
    assert_lacks(run.errors, "\033");
    assert_lacks(run.errors, "\xc2\x9b");
    assert_contains(lab_error("bad\xff"), "no command");
}

TEST(expect_checks_numbers_lists_and_words) {
    const char *start = "open sample:penguins; kmeans k=3";
    lab_json("%s; expect sizes 132 123; expect sizes 130,125,85 within=2; expect inertia 379.39 "
             "within=0.01",
             start);
    lab_json("open sample:iris; expect names Sepal.Length; describe Sepal.Length; expect mean "
             "5.8433 within=1e-4");
    assert_contains(lab_error("%s; expect sizes 132 122", start),
                    "value 2 of sizes to be 122, but it is 123");
    assert_contains(lab_error("%s; expect sizes 132 123 87 1", start), "but it has 3");
    assert_contains(lab_error("%s; expect size 1", start), "sizes");
    assert_contains(lab_error("expect rows 1"), "none has succeeded");
}

TEST(every_command_has_help_and_an_example_that_runs) {
    json_t *names = lab_at(lab_json("help"), "commands");
    for (size_t index = 0; index < json_array_size(names); index++) {
        json_t *help = lab_json("help %s", json_string_value(json_array_get(names, index)));
        assert_true(strlen(lab_string(help, "summary")) <= 48);
        assert_contains(lab_string(help, "example"),
                        json_string_value(json_array_get(names, index)));
        lab_json("open sample:penguins; %s", lab_string(help, "example"));
    }
}
