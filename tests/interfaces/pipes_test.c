/* Standard output, packed exports and --quiet. */
#include "base/file.h"
#include "support/lab.h"

#include <string.h>
#include <unistd.h>
#include <zlib.h>

static const char table[] = "x,who\n1.5,a\n2,b\n3,c\nmany,d\n4,e\n";

TEST(under_quiet_the_output_is_the_table_alone_and_warnings_go_to_errors) {
    const Run run =
        lab_call(table, (const char *const[]){"--quiet", "-c", "open -; describe; export -", NULL});
    assert_int_equal(run.status, 0);
    assert_string_equal(run.output, "row,x,who\n1,1.5,a\n2,2,b\n3,3,c\n4,,d\n5,4,e\n");
    assert_contains(run.errors, "Warning: x has 1 cell that is not a number");
    assert_null(lab_read("-"));
}

TEST(quiet_prints_nothing_for_success_and_still_gives_errors) {
    Run run = LAB_CALL("--quiet", "-c", "open sample:iris; pca; plot");
    assert_string_equal(run.output, "");
    assert_string_equal(run.errors, "");
    run = LAB_CALL("--quiet", "-c", "open absent.csv");
    assert_int_equal(run.status, 1);
    assert_contains(run.errors, "no such file");
}

TEST(only_a_table_goes_to_standard_output_and_never_among_json) {
    const Run run = LAB_CALL("--json", "-c", "open sample:iris; export -");
    assert_int_equal(run.status, 1);
    assert_contains(run.errors, "--json");
    assert_lacks(run.output, "5.1,3.5");
    assert_contains(lab_error("open sample:iris; save -"), "must end in");
}

TEST(a_packed_export_is_one_gzip_member_with_the_plain_text) {
    lab_text("simulate noise p=4 n=30000; export plain.tsv; export packed.tsv.gz");
    const char *plain = lab_read("plain.tsv");
    Bytes packed;
    Error error;
    assert_ok(file_read(lab_path("packed.tsv.gz"), SIZE_MAX, lab_arena(), &packed, &error), &error);

    char *text = ARENA_ARRAY(lab_arena(), char, strlen(plain) + 2);
    z_stream stream = {.next_in = (Bytef *)packed.data,
                       .avail_in = (uInt)packed.size,
                       .next_out = (Bytef *)text,
                       .avail_out = (uInt)strlen(plain) + 1};
    assert_int_equal(inflateInit2(&stream, MAX_WBITS + 16), Z_OK);
    assert_int_equal(inflate(&stream, Z_FINISH), Z_STREAM_END);
    inflateEnd(&stream);
    assert_int_equal(stream.avail_in, 0);
    assert_true(strcmp(text, plain) == 0);
}

TEST(messages_give_the_path_that_was_really_written) {
    file_make_folder(lab_path("work"));
    lab_write("work/run.aster",
              "open sample:iris; pca; export a.csv; figure a.svg; report a.html; save b.aster");
    assert_int_equal(symlink("work/target.csv", lab_path("link.csv")), 0);
    const char *said = lab_text("source work/run.aster; export link.csv");
    assert_contains(said, "to work/a.csv");
    assert_contains(said, "to work/a.svg");
    assert_contains(said, "Wrote work/a.html");
    assert_contains(said, "to work/b.aster");
    assert_contains(said, "to work/target.csv");
}
