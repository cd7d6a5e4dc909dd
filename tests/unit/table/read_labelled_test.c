/* SPSS and Stata files from PSPP and pandas, some with bytes changed to what other writers put. */
#include "base/macros.h"
#include "support/capped.h"
#include "support/lab.h"
#include "support/reading.h"
#include "table/features/bookkeeping.h"

#include <string.h>

static Bytes fixture_bytes(const char *name) {
    Bytes bytes;
    Error error;
    assert_ok(file_read(lab_fixture(name), 1 << 20, lab_arena(), &bytes, &error), &error);
    return bytes;
}

static Bytes changed(Bytes bytes, const void *old, const void *new, size_t size) {
    char *data = ARENA_COPY(lab_arena(), char, bytes.data, bytes.size + 1);
    char *place = memmem(data, bytes.size, old, size);
    assert_non_null(place);
    memcpy(place, new, size);
    return (Bytes){data, bytes.size};
}

static const Reading *read_with(Bytes bytes, const char *encoding) {
    Reading *reading = ARENA_NEW(lab_arena(), Reading);
    Task task = task_start(1, NULL);
    assert_ok(read_bytes("test", bytes, &(ReadOptions){.encoding = encoding}, lab_arena(), reading,
                         &task),
              &task.error);
    return reading;
}

static const char russian[] =
    "\u0434\u043e\u0445\u043e\u0434 number: _ 3 7 | "
    "town text: \u0422\u0443\u043b\u0430 _ \u041e\u043c\u0441\u043a | sex text: m f f | "
    "wait date: 30:00:00 01:02:03 00:00:01 | w number: 1 10 2";

TEST(spss_is_read_in_the_encoding_that_it_names) {
    const Bytes bytes = fixture_bytes("files/russian.sav");
    assert_string_equal(reading_shown(read_with(bytes, NULL)), russian);

    /* The byte order, and then the code page, of which 2 is ASCII. */
    const Bytes ascii = changed(bytes, (int32_t[]){2, 1251}, (int32_t[]){2, 2}, 8);
    assert_string_equal(reading_shown(read_with(ascii, NULL)), russian);
    assert_string_equal(reading_shown(reading_of_fixture("files/chinese.sav", NULL)),
                        "\u5e74\u9f84 number: 41 | name text: \u6731\u9555");
}

TEST(spss_may_be_dated_in_any_language) {
    const Bytes bytes = fixture_bytes("files/russian.sav");
    const Bytes french = changed(bytes, bytes.data + 92, "14 f\xe9v 24 9h30   ", 17);
    assert_string_equal(reading_shown(read_with(french, NULL)), russian);
}

TEST(a_missing_range_may_be_open_in_either_spelling) {
    const double lowest[] = {-0x1.ffffffffffffep1023, -0x1.fffffffffffffp1023};
    const Bytes bytes = fixture_bytes("files/russian.sav");
    const bool is_old = memmem(bytes.data, bytes.size, (double[]){lowest[0], -1}, 16) != NULL;
    const Bytes other =
        changed(bytes, (double[]){lowest[!is_old], -1}, (double[]){lowest[is_old], -1}, 16);
    assert_string_equal(reading_shown(read_with(other, NULL)), russian);
}

TEST(a_long_text_that_fills_its_variable_keeps_its_last_letter) {
    const Table *table = &reading_of_fixture("files/full.sav", NULL)->table;
    assert_string_equal(table->columns[1]->levels[1], capped_repeat("", "a", 757, "z"));
    assert_string_equal(table->columns[2]->levels[1], capped_repeat("", "a", 1012, "z"));
}

TEST(the_weight_is_named_and_is_no_default_feature) {
    const Reading *reading = reading_of_fixture("files/russian.sav", NULL);
    assert_contains(reading_said(&reading->warnings), "weights its rows by w.");

    ColumnList features;
    Error error;
    Roles roles;
    assert_ok(bookkeeping_sort(&reading->table, table_all_rows(lab_arena(), &reading->table),
                               lab_arena(), &roles, &error),
              &error);
    features = roles.columns[ROLE_MEASUREMENT];
    assert_int_equal(features.count, 1);
    assert_ptr_equal(features.columns[0], reading->table.columns[0]);
}

/* As pandas reads them back. It stores the last day of a year as the first week of the next. */
TEST(stata_periods_give_their_first_day) {
    assert_string_equal(reading_shown(reading_of_fixture("files/periods.dta", NULL)),
                        "tw date: 2022-01-01 1958-08-13 | tm date: 2021-12-01 1958-08-01 | "
                        "tq date: 2021-10-01 1958-07-01 | th date: 2021-07-01 1958-07-01 | "
                        "ty number: 2021 1958");

    const Bytes bytes = fixture_bytes("files/periods.dta");
    assert_contains(reading_shown(read_with(changed(bytes, "%tm\0\0", "%-tmY", 5), NULL)),
                    "tm date: 2021-12-01");
    assert_contains(reading_said(&read_with(changed(bytes, "%tm", "%tb", 3), NULL)->warnings),
                    "tm counts the days of a business calendar");
}

/* 2020 began 21,915 days after 1960 did, and 27 leap seconds. */
TEST(stata_leap_seconds_are_not_counted_as_time) {
    const Bytes clock = changed(fixture_bytes("files/periods.dta"), "%ty", "%tC", 3);
    const Bytes late = changed(clock, &(double){2021}, &(double){(21915 * 86400.0 + 27) * 1000}, 8);
    assert_contains(reading_shown(read_with(late, NULL)),
                    "ty date: 2020-01-01 00:00:00 1960-01-01 00:00:01.958");
}

TEST(old_stata_text_is_utf8_or_else_western) {
    const Bytes latin = fixture_bytes("files/latin.dta");
    const Reading *reading = read_with(latin, NULL);
    assert_string_equal(reading_shown(reading), "word text: caf\u00e9 tea");
    assert_contains(reading_said(&reading->warnings), "read as windows-1252");
    assert_string_equal(reading_shown(read_with(latin, "windows-1251")),
                        "word text: caf\u0439 tea");

    reading = read_with(changed(latin, "caf\xe9", "th\xc3\xa9", 4), NULL);
    assert_string_equal(reading_shown(reading), "word text: th\u00e9 tea");
    assert_int_equal(reading->warnings.count, 0);
    assert_contains(reading_error_of(changed(latin, "tea", "t\xc3\xa9", 3), NULL),
                    "Name the right encoding");
}

TEST(stata_long_texts_are_converted_too_or_refused) {
    const Bytes bytes = fixture_bytes("files/long_117.dta");
    assert_string_equal(reading_shown(read_with(bytes, NULL)), "word text: caf\u00e9 tea");
    assert_string_equal(reading_shown(read_with(changed(bytes, "\xc3\xa9", "\xe9s", 2), NULL)),
                        "word text: caf\u00e9s tea");
    assert_contains(reading_error_of(fixture_bytes("files/long_119.dta"), NULL),
                    "(strL) in column word");
    assert_contains(reading_error_of(changed(bytes, "<release>117", "<release>121", 12), NULL),
                    "earlier version");
}
