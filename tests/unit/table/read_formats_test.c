#include "base/buffer.h"
#include "base/limits.h"
#include "base/macros.h"
#include "support/lab.h"
#include "support/reading.h"

#include <pthread.h>
#include <sched.h>
#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

static Bytes fixture_bytes(const char *name) {
    Bytes bytes;
    Error error;
    assert_ok(file_read(lab_fixture(name), 1 << 20, lab_arena(), &bytes, &error), &error);
    return bytes;
}

static Bytes gzipped(const char *first, const char *second) {
    const char *const members[] = {first, second};
    for (size_t index = 0; index < 2; index++) {
        gzFile file = gzopen(lab_path("t.gz"), index == 0 ? "w" : "a");
        gzputs(file, members[index]);
        gzclose(file);
    }
    Bytes bytes;
    Error error;
    assert_ok(file_read(lab_path("t.gz"), 1 << 20, lab_arena(), &bytes, &error), &error);
    return bytes;
}

static const char *shown(Bytes bytes, const ReadOptions *options) {
    Reading reading;
    Task task = task_start(1, NULL);
    assert_ok(read_bytes("test", bytes, options, lab_arena(), &reading, &task), &task.error);
    return reading_shown(&reading);
}

TEST(spss_and_stata_keep_labels_and_honour_missing_codes) {
    const char *const names[] = {"files/people.sav", "files/people.zsav", "files/people.dta"};
    for (size_t index = 0; index < COUNT_OF(names); index++) {
        const Reading *reading = reading_of_fixture(names[index], NULL);
        assert_string_equal(
            reading_shown(reading),
            "code id: 007 012 100 101 | height number: 1.62 1.8 _ 0.30000000000000004 | "
            "born date: 1999-12-31 1955-03-01 _ 2004-02-29 | "
            "town text: Z\u00fcrich NA _ Oslo | mood number: 1 3 _ _");
        const Column *mood = reading->table.columns[4];
        assert_string_equal(mood->description, "How do you feel?");
        assert_string_equal(column_value_label(mood, 3), "high");
    }
}

TEST(a_workbook_is_read_from_its_first_table_in_either_calendar) {
    const char *const names[] = {"files/people.xlsx", "files/people_1904.xlsx"};
    for (size_t index = 0; index < COUNT_OF(names); index++) {
        const Reading *reading = reading_of_fixture(names[index], NULL);
        assert_string_equal(reading_shown(reading),
                            "code id: 007 012 100 101 102 | height number: 1.62 1.234 _ 5.1 2 | "
                            "born date: 1999-12-31 1955-03-01 _ 2004-02-29 _ | "
                            "seen date: 2024-05-01 09:30:00 18:05:00 _ _ _ | "
                            "note text: two\n\"lines\" TRUE a, b _ _ | count number: 1 _ 3 _ 5");
        assert_string_equal(reading->decided.sheet, "People");
        assert_contains(reading_said(&reading->warnings), "\"many\" on row 7");
    }
}

TEST(a_sheet_is_chosen_by_name_or_number) {
    const Reading *reading =
        reading_of_fixture("files/people.xlsx", &(ReadOptions){.sheet = "other"});
    assert_string_equal(reading_shown(reading), "x number: 1 3 | y number: 2 _");
    assert_contains(reading_said(&reading->warnings), "1 formula");
    assert_string_equal(
        reading_of_fixture("files/people.xlsx", &(ReadOptions){.sheet = "3"})->decided.sheet,
        "Other");
    assert_contains(
        reading_error_of(fixture_bytes("files/people.xlsx"), &(ReadOptions){.sheet = "4"}),
        "Read me, People and Other");
}

TEST(gzip_is_unpacked_and_a_cut_archive_is_an_error) {
    Bytes bytes = gzipped("x,y\n1,2\n", "3,4\n");
    assert_string_equal(shown(bytes, &(ReadOptions){0}), "x number: 1 3 | y number: 2 4");
    bytes.size -= 4;
    assert_contains(reading_error_of(bytes, NULL), "ends after line 3");
}

static void append_bytes(const char *name, char byte, size_t count) {
    FILE *stream = fopen(lab_path(name), "a");
    for (size_t index = 0; index < count; index++) {
        fputc(byte, stream);
    }
    fclose(stream);
}

TEST(nothing_after_gzip_padding_is_passed_over) {
    const char *const members[] = {"x\n1\n", "5\n", "2\n"};
    for (size_t index = 0; index < COUNT_OF(members); index++) {
        gzFile file = gzopen(lab_path("padded.gz"), "a");
        gzputs(file, members[index]);
        gzclose(file);
        append_bytes("padded.gz", 0, 3 + 70000 * index);
    }
    assert_string_equal(lab_dump(lab_json("open padded.gz"), "rows"), "3");
    append_bytes("padded.gz", '7', 1);
    assert_contains(lab_error("open padded.gz"), "other bytes after the archive ends");
}

TEST(other_encodings_must_be_named) {
    const char *latin = "town,x\nOslo,1\nZ\xfcrich,2\n";
    assert_contains(reading_error(latin, NULL), "Line 3 of test.csv is not UTF-8");
    assert_contains(reading_error(latin, NULL), "open test.csv encoding=windows-1252");
    assert_contains(reading_shown(reading_of(latin, &(ReadOptions){.encoding = "latin1"})),
                    "Z\u00fcrich");
    assert_contains(reading_error(latin, &(ReadOptions){.encoding = "ascii"}), "Line 3");
    assert_contains(reading_error(latin, &(ReadOptions){.encoding = "elvish"}),
                    "no encoding called");

    assert_contains(reading_error_of((Bytes){"x\n1\n2\0\n", 7}, NULL), "line 3 holds a zero byte");

    const Bytes wide = {"\xff\xfex\0\n\0"
                        "5\0\n\0",
                        10};
    assert_contains(reading_error_of(wide, NULL), "encoding=utf-16");
    assert_string_equal(shown(wide, &(ReadOptions){.encoding = "utf-16"}), "x number: 5");
}

/* Enough for a temporary file, with pairs of CR and LF and of surrogates across every boundary. */
TEST(long_packed_text_in_another_encoding_is_read_whole) {
    enum {
        ROWS = 500000
    };
    static const char row[] = "7\0,\0\x3d\xd8\0\xde\xe9\0\r\0\n\0";
    gzFile file = gzopen(lab_path("long.gz"), "w1");
    gzwrite(file, "x\0,\0y\0\n\0", 8);
    for (size_t index = 0; index < ROWS; index++) {
        gzwrite(file, row, sizeof row - 1);
    }
    gzclose(file);

    SCRATCH(scratch);
    Reading reading;
    Task task = task_start(2, NULL);
    const ReadOptions options = {.encoding = "utf-16le"};
    assert_ok(read_file(lab_path("long.gz"), &options, scratch, &reading, &task), &task.error);
    assert_int_equal(reading.table.rows, ROWS);
    assert_int_equal(reading.table.columns[1]->level_count, 2);
    assert_string_equal(reading.table.columns[1]->levels[1], "\U0001f600\u00e9");

    file = gzopen(lab_path("long.gz"), "a");
    gzwrite(file, "7", 1);
    gzclose(file);
    assert_fails(read_file(lab_path("long.gz"), &options, scratch, &reading, &task), &task.error,
                 "Line 500002 ");
}

TEST(a_cut_file_is_an_error_and_a_garbled_one_does_no_harm) {
    const char *const names[] = {"files/people.sav", "files/people.zsav", "files/people.dta",
                                 "files/people.xlsx"};
    Random random = random_stream(3, 0);
    for (size_t index = 0; index < COUNT_OF(names); index++) {
        const Bytes whole = fixture_bytes(names[index]);
        assert_contains(reading_error_of((Bytes){whole.data, whole.size / 2}, NULL), "damaged");

        for (int trial = 0; trial < 25; trial++) {
            SCRATCH(scratch);
            char *data = ARENA_COPY(scratch, char, whole.data, whole.size + 1);
            for (int flip = 0; flip < 4; flip++) {
                data[random_below(&random, whole.size)] = (char)random_bits(&random);
            }
            Reading reading;
            Task task = task_start(1, NULL);
            const Status status = read_bytes("test", (Bytes){data, whole.size}, &(ReadOptions){0},
                                             scratch, &reading, &task);
            assert_true(status == STATUS_OK ? reading.table.rows > 0
                                            : strlen(task.error.message) > 0);
        }
    }
}

TEST(limits_are_named) {
    BUFFER(wide);
    buffer_repeat(wide, "1,", LIMIT_COLUMNS);
    buffer_add(wide, "1\n");
    assert_contains(reading_error(buffer_text(wide), NULL), "limit of 100,000 columns");

    BUFFER(long_cell);
    buffer_add(long_cell, "a,b\n1,");
    buffer_repeat(long_cell, "x", LIMIT_CELL_BYTES + 1);
    assert_contains(reading_error(buffer_text(long_cell), NULL),
                    "line 2 of test.csv is over the limit of 1 MB");
}

/* Several chunks' worth, with what makes cutting hard, and surprises far from the start. */
TEST(chunks_and_threads_change_nothing) {
    enum {
        ROWS = 60000
    };
    const char *const cells[] = {"\"a,\r\n\"\"b\"\"\"", "5\" nail", "\"\n\n\"", "plain"};
    const char *const meanings[] = {"a,\r\n\"b\"", "5\" nail", "\n\n", "plain"};
    const size_t breaks[] = {1, 0, 2, 0};
    BUFFER(text);
    buffer_add(text, "x,note,key\r\n");
    size_t stray_line = 2;
    for (size_t row = 0; row < ROWS; row++) {
        const size_t kind = random_derive(5, row) % 4;
        buffer_format(text, "%zu.25,%s,%s\r\n%s", row, cells[kind], row == ROWS - 1 ? "0042" : "17",
                      row % 97 == 0 ? "\r\n" : "");
        stray_line += 1 + breaks[kind] + (row % 97 == 0);
    }
    buffer_add(text, "oops,plain,17");

    for (size_t threads = 1; threads <= 3; threads += 2) {
        SCRATCH(scratch);
        Reading reading;
        Task task = task_start(threads, NULL);
        assert_ok(read_bytes("test", (Bytes){text->bytes, text->length}, &(ReadOptions){0}, scratch,
                             &reading, &task),
                  &task.error);
        const Column *const *columns = reading.table.columns;
        NumberText storage;
        assert_int_equal(reading.table.rows, ROWS + 1);
        for (size_t row = 0; row < ROWS; row++) {
            assert_true(columns[0]->numbers[row] == (double)row + 0.25);
            assert_string_equal(column_text(columns[1], row, &storage),
                                meanings[random_derive(5, row) % 4]);
        }
        assert_int_equal(columns[0]->strays.first_line, stray_line);
        assert_string_equal(column_text(columns[2], ROWS - 1, &storage), "0042");
    }
}

static void *cancel_when_waiting(void *context) {
    TaskMonitor *monitor = context;
    while (monitor->stage == NULL) {
        sched_yield();
    }
    monitor->cancelled = true;
    return NULL;
}

TEST(the_wait_for_a_pipe_can_be_cancelled) {
    SCRATCH(scratch);
    TaskMonitor monitor = {0};
    Task task = task_start(1, &monitor);
    Reading reading;
    pthread_t canceller;
    assert_int_equal(mkfifo(lab_path("pipe"), 0600), 0);
    assert_int_equal(pthread_create(&canceller, NULL, cancel_when_waiting, &monitor), 0);
    assert_int_equal(read_file(lab_path("pipe"), &(ReadOptions){0}, scratch, &reading, &task),
                     STATUS_CANCELLED);
    pthread_join(canceller, NULL);
}

TEST(reading_can_be_cancelled) {
    SCRATCH(scratch);
    TaskMonitor monitor = {.cancelled = true};
    Task task = task_start(2, &monitor);
    Reading reading;
    assert_int_equal(
        read_file(lab_fixture("files/people.sav"), &(ReadOptions){0}, scratch, &reading, &task),
        STATUS_CANCELLED);
}
