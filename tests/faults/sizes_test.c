/* Archives and pipes that hold more than is allowed, or more than fits in memory at once. */
#include "support/capped.h"

#include "base/buffer.h"
#include "base/file.h"
#include "base/limits.h"
#include "base/macros.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

static Bytes bytes_of(const char *path) {
    Bytes bytes;
    Error error;
    assert_ok(file_read(path, SIZE_MAX, lab_arena(), &bytes, &error), &error);
    return bytes;
}

static Bytes packed(const char *text) {
    gzFile file = gzopen(lab_path("member.gz"), "w");
    assert_int_equal(gzputs(file, text), strlen(text));
    assert_int_equal(gzclose(file), Z_OK);
    return bytes_of(lab_path("member.gz"));
}

/* Archives may be joined end to end, so a vast one is quickly made. */
static void write_archive(const char *name, const char *header, const char *part, size_t times) {
    BUFFER(archive);
    const Bytes first = packed(header);
    const Bytes other = packed(part);
    buffer_append(archive, first.data, first.size);
    for (size_t time = 0; time < times; time++) {
        buffer_append(archive, other.data, other.size);
    }
    lab_write_bytes(name, archive->bytes, archive->length);
}

TEST(an_archive_past_a_limit_is_refused_long_before_its_end) {
    const size_t megabyte = 1 << 20;
    const char *long_rows = capped_repeat("", capped_repeat("", "x", 1023, "\n"), 1024, "");
    write_archive("size.gz", "a\n", long_rows, LIMIT_UNPACKED_BYTES / megabyte + 1);
    write_archive("rows.gz", "a\n", capped_repeat("", "1\n", megabyte / 2, ""), 4000);
    write_archive("line.gz", "a\n", capped_repeat("", "x", megabyte, ""), 4000);

    const char *output = capped_run(400, "open size.gz\nopen rows.gz\nopen line.gz\n");
    assert_contains(output, "size.gz is over the limit of 8 GB when unpacked");
    assert_contains(output, "rows.gz is over the limit of 100,000,000 rows");
    assert_contains(output, "line.gz is over the limit of 64 MB in one line");
}

/* SPSS keeps the number of rows at byte 80. */
TEST(a_file_that_states_too_many_rows_is_refused_before_they_are_read) {
    const Bytes whole = bytes_of(lab_fixture("files/people.sav"));
    char *bytes = ARENA_COPY(lab_arena(), char, whole.data, whole.size);
    const uint32_t rows = htole32(LIMIT_ROWS + 1);
    memcpy(bytes + 80, &rows, sizeof rows);
    lab_write_bytes("rows.sav", bytes, whole.size);
    assert_contains(lab_error("open rows.sav"), "damaged");

    assert_int_equal(truncate(lab_path("rows.sav"), 1 << 30), 0);
    assert_contains(capped_run(400, "open rows.sav\n"), "limit of 100,000,000 rows");
}

/* The cap leaves about 50 MB, for 100 MB of text and a table of 1 MB. */
TEST(text_needs_no_more_memory_than_its_table) {
    const char *row = capped_repeat("7,", "caf\xe9 ", 400, "\n");
    write_archive("long.gz", "x,note\n", capped_repeat("", row, 500, ""), 100);
    assert_contains(capped_run(300, "open long.gz encoding=latin1\n"), "50,000 rows and 2 columns");
}

TEST(a_folder_for_temporary_files_that_is_not_there_is_named) {
    write_archive("few.gz", "x\n", "1\n", 3);
    write_archive("many.gz", "x\n", capped_repeat("", "1234567\n", 1 << 17, ""), 5);
    const char *usual = arena_text(lab_arena(), getenv("TMPDIR") ?: "/tmp");
    setenv("TMPDIR", lab_path("absent"), 1);
    const Run run = LAB_CALL("-c", "open few.gz; open many.gz");
    setenv("TMPDIR", usual, 1);
    assert_contains(run.output, "Opened few.gz");
    assert_contains(run.errors, "absent: No such file or directory");
}

/* The rest of the file is a hole, which takes no room and is never looked at. */
TEST(a_vast_file_is_judged_by_its_start) {
    lab_write("vast.csv", capped_repeat("a,b\n", capped_repeat("", "1,2\n", 1024, ""), 17000, ""));
    assert_int_equal(truncate(lab_path("vast.csv"), (off_t)2 << 30), 0);
    assert_contains(capped_run(400, "open vast.csv\n"), "limit of 100,000,000 rows");
    unlink(lab_path("vast.csv"));
}
