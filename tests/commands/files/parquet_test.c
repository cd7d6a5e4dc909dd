/* Parquet. Without DuckDB's library most of this is skipped, unless ASTERISM_DUCKDB promises it. */
#include "base/file.h"
#include "support/lab.h"
#include "support/reading.h"

#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

static bool has_duckdb(void) {
    return getenv("ASTERISM_DUCKDB") != NULL ||
           LAB_CALL("-c", "open sample:iris; export probe.parquet").status == 0;
}

static void require_duckdb(void) {
    if (!has_duckdb()) {
        skip();
    }
}

static Bytes bytes_at(const char *path) {
    Bytes bytes;
    Error error;
    assert_ok(file_read(path, SIZE_MAX, lab_arena(), &bytes, &error), &error);
    return bytes;
}

TEST(without_the_library_the_message_says_how_to_get_it) {
    const char *named = arena_optional_text(lab_arena(), getenv("ASTERISM_DUCKDB"));
    lab_write("kept.parquet", "mine");
    setenv("ASTERISM_DUCKDB", "libm.so.6", 1);
    const char *wrong = lab_error("open sample:iris; export kept.parquet");
    setenv("ASTERISM_DUCKDB", "/nowhere", 1);
    const Run absent = LAB_CALL(
        "-c", "open $F", arena_format(lab_arena(), "F=%s", lab_fixture("formats/types.parquet")));
    assert_int_equal(
        named != NULL ? setenv("ASTERISM_DUCKDB", named, 1) : unsetenv("ASTERISM_DUCKDB"), 0);

    assert_contains(wrong, "lacks duckdb_");
    assert_string_equal(lab_read("kept.parquet"), "mine");
    if (absent.status == 0) {
        skip(); /* the system has one */
    }
    assert_contains(absent.errors, "conda install -c conda-forge libduckdb");
}

TEST(the_types_of_arrow_and_pandas_are_kept) {
    require_duckdb();
    assert_string_equal(
        reading_shown(reading_of_fixture("formats/types.parquet", NULL)),
        "order id: 9007199254740993 _ 5 | small number: -1 2 _ | price number: 1.25 _ 3.1 | "
        "ok text: TRUE _ FALSE | day date: 2004-02-29 _ 1955-03-01 | "
        "seen date: 2024-05-01 07:30:00 _ 1999-12-31 22:00:00 | kind text: fern moss fern | "
        "pair.1 number: 0.5 2 3 | pair.2 number: 1 _ 4 | counts.1 number: _ 1 3 | "
        "counts.2 number: _ 2 4 | tags text: [a, b] _ [c]");
    assert_string_equal(
        reading_shown(reading_of_fixture("formats/pandas.parquet", NULL)),
        "rownames id: a b c | text text: Zürich, \"old\" _ Oslo | size number: 1.5 _ 3 | "
        "emb.1 number: 0.5 _ 0.25 | emb.2 number: -1 _ _ | "
        "emb.3 number: 2 _ 0.00001");
}

TEST(a_structure_becomes_a_column_for_each_field) {
    require_duckdb();
    assert_string_equal(
        reading_shown(reading_of_fixture("formats/nested.parquet", NULL)),
        "meta.size number: 1 _ 3 | meta.who.it's text: x _ _ | meta.who.at.1 number: 0.5 _ _ | "
        "meta.who.at.2 number: 2 _ _ | size number: 7.5 8 9");
    json_t *kept = lab_json("open \"%s\" text=meta", lab_fixture("formats/nested.parquet"));
    assert_string_equal(lab_dump(kept, "names"), "[\"meta\",\"size\"]");
}

TEST(a_long_decimal_keeps_its_digits_or_is_refused) {
    require_duckdb();
    assert_string_equal(
        reading_shown(reading_of_fixture("formats/decimals.parquet", NULL)),
        "order id: 1152921504606846976 1152921504606846977 1152921504606846978 | "
        "count number: -3 _ -3 | price number: 1.14 _ -2.28 | rate number: 1.14 _ -2.28 | "
        "pair.1 number: 1.14 _ -2.28 | pair.2 number: 1 1 1 | widest number: 1.14 _ -2.28");
    assert_contains(reading_error_of(bytes_at(lab_fixture("formats/misread.parquet")), NULL),
                    "over 38 digits in sum");
}

TEST(names_that_differ_in_letter_case_are_kept) {
    require_duckdb();
    assert_string_equal(reading_shown(reading_of_fixture("formats/alike.parquet", NULL)),
                        "v.1 number: 1.5 | x number: 2.5 | X number: 3.5 | s.in.b number: 4.5 | "
                        "s.a number: 5.5 | s.A number: 6.5 | x_1 number: 7.5");
}

TEST(a_ragged_or_cut_file_gets_its_cause_and_cure) {
    require_duckdb();
    const Bytes ragged = bytes_at(lab_fixture("formats/ragged.parquet"));
    assert_contains(reading_error_of(ragged, NULL), "row 1 has 2 numbers, but row 3 has 1");
    assert_int_equal(
        lab_number(lab_json("open \"%s\" text=emb", lab_fixture("formats/ragged.parquet")), "rows"),
        3);

    const char *message = reading_error_of((Bytes){ragged.data, ragged.size - 9}, NULL);
    assert_contains(message, "damaged or cut off");
    assert_lacks(message, "/proc");
}

TEST(an_export_reads_back_exactly_and_is_the_same_on_any_threads) {
    require_duckdb();
    lab_text("simulate noise p=4 n=5000; kmeans k=2; export direct.csv; export a.parquet; "
             "set threads=1; export b.parquet; open a.parquet; export back.csv");
    assert_string_equal(lab_read("back.csv"), lab_read("direct.csv"));
    const Bytes first = bytes_at(lab_path("a.parquet"));
    assert_memory_equal(first.data, bytes_at(lab_path("b.parquet")).data, first.size);

    lab_write("odd.csv", "\"a \"\"b\"\"); --\",x,X\nit's,1,2\n,3,4\n");
    assert_contains(lab_error("open odd.csv; export odd.parquet"),
                    "x and X differ only in letter case");
    lab_text("open odd.csv; drop X; export direct.csv; export odd.parquet; open odd.parquet; "
             "export back.csv");
    assert_string_equal(lab_read("back.csv"), lab_read("direct.csv"));
}

TEST(text_that_is_not_utf8_is_never_written) {
    lab_write("kept.parquet", "mine");
    assert_contains(
        lab_error("open sample:iris; rename Species \"esp\350ce\"; export kept.parquet"),
        "not UTF-8");
    assert_contains(
        lab_error("open sample:iris; kmeans k=2; name 1 \"\351t\351\"; export kept.parquet"),
        "not UTF-8");
    assert_string_equal(lab_read("kept.parquet"), "mine");
}

TEST(a_disk_that_fills_leaves_the_older_file) {
    require_duckdb();
    lab_write("full.parquet", "mine");
    struct rlimit before;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &before), 0);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){10000, before.rlim_max}), 0);
    const char *message = lab_error("simulate noise p=4 n=5000; export full.parquet");
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &before), 0);

    assert_contains(message, "(File too large)");
    assert_lacks(message, "/proc");
    assert_string_equal(lab_read("full.parquet"), "mine");
}

/* DuckDB 1.5 was seen to take 1 GB for 20,000 columns of 20 rows. */
TEST(a_wide_table_is_weighed_by_its_columns) {
    require_duckdb();
    struct rlimit before;
    assert_int_equal(getrlimit(RLIMIT_DATA, &before), 0);
    assert_int_equal(setrlimit(RLIMIT_DATA, &(struct rlimit){1 << 30, before.rlim_max}), 0);
    const char *message =
        lab_error("set threads=1; simulate noise p=20000 n=20; export wide.parquet");
    assert_int_equal(setrlimit(RLIMIT_DATA, &before), 0);
    assert_contains(message, "Writing Parquet needs about");
}

TEST(a_name_is_never_a_pattern_or_a_partition) {
    require_duckdb();
    file_make_folder(lab_path("year=2024"));
    lab_text("open sample:iris; export \"year=2024/p1.parquet\"; export \"year=2024/p2.parquet\"; "
             "open sample:penguins; export \"year=2024/p[12]*'.parquet\" species");
    json_t *opened = lab_json("open \"year=2024/p[12]*'.parquet\"");
    assert_int_equal(lab_number(opened, "rows"), 344);
    assert_string_equal(lab_dump(opened, "names"), "[\"species\"]");
    assert_contains(lab_error("open \"year=2024/p?.parquet\""), "no such file");
}
