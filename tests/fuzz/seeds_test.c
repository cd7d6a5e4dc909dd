/* Every seed, and so every past finding, through its fuzzer's entry point, which aborts if it is
 * not satisfied. Each is also cut short at every length. */
#include "support/lab.h"

#include "base/file.h"
#include "base/macros.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

typedef int Entry(const uint8_t *data, size_t size);
Entry fuzz_json_lines, fuzz_numpy, fuzz_ods, fuzz_rds, fuzz_xls;
Entry fuzz_command, fuzz_delimited, fuzz_expression, fuzz_journal, fuzz_model, fuzz_worksheet;

static void replay(const char *name, Entry *entry) {
    glob_t seeds;
    assert_int_equal(
        glob(arena_format(lab_arena(), "tests/fuzz/seeds/%s/*", name), 0, NULL, &seeds), 0);
    for (size_t index = 0; index < seeds.gl_pathc; index++) {
        Bytes bytes;
        Error error;
        assert_ok(file_read(seeds.gl_pathv[index], SIZE_MAX, lab_arena(), &bytes, &error), &error);
        for (size_t size = 1; size <= bytes.size; size++) {
            assert_int_equal(entry((const uint8_t *)bytes.data, size), 0);
        }
    }
    globfree(&seeds);
}

TEST(commands_mean_the_same_once_spelled_out) {
    replay("command", fuzz_command);
}

TEST(delimited_text_reads_alike_with_its_decisions_pinned) {
    replay("delimited", fuzz_delimited);
}

TEST(expressions_give_finite_values_or_an_error) {
    replay("expression", fuzz_expression);
}

TEST(any_text_is_a_journal_and_a_lesson) {
    replay("journal", fuzz_journal);
}

TEST(saved_models_place_rows_or_give_an_error) {
    replay("model", fuzz_model);
}

TEST(worksheets_give_a_table_or_an_error) {
    replay("worksheet", fuzz_worksheet);
}

TEST(typed_files_give_a_sound_table_or_an_error) {
    replay("json_lines", fuzz_json_lines);
    replay("numpy", fuzz_numpy);
    replay("rds", fuzz_rds);
}

TEST(other_workbooks_give_a_sheet_or_an_error) {
    replay("ods", fuzz_ods);
    replay("xls", fuzz_xls);
}
