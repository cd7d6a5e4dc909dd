/* NumPy, JSON lines, R and SAS, and lists in cells. tests/fixtures/formats has the scripts by which
 * their own programs wrote the files, and so the values to expect. */
#include "base/buffer.h"
#include "base/limits.h"
#include "base/macros.h"
#include "support/lab.h"
#include "support/reading.h"

#include <string.h>

static const char *one_name[] = {"emb"};
static const ReadOptions lists_as_text = {.text_columns = {1, one_name}};

static const Reading *opened(const char *name, const ReadOptions *options) {
    return reading_of_fixture(arena_format(lab_arena(), "formats/%s", name), options);
}

#define assert_opens(name, shown) assert_string_equal(reading_shown(opened(name, NULL)), shown)

static Bytes bytes_of(const char *name) {
    Bytes bytes;
    Error error;
    assert_ok(file_read(lab_fixture(arena_format(lab_arena(), "formats/%s", name)), SIZE_MAX,
                        lab_arena(), &bytes, &error),
              &error);
    return bytes;
}

static const char *refusal_of(const char *name) {
    return reading_error_of(bytes_of(name), NULL);
}

TEST(arrays_of_every_width_and_order_give_the_same_table) {
    static const char *const names[] = {
        "i1", "u1", "i2",     "big_u2", "big_i4", "u4", "i8",      "big_u8",
        "f2", "f4", "big_f2", "big_f4", "big_f8", "f8", "fortran",
    };
    for (size_t index = 0; index < COUNT_OF(names); index++) {
        assert_opens(arena_format(lab_arena(), "%s.npy", names[index]),
                     "V1 number: 1 40 | V2 number: 2 50 | V3 number: 3 127");
    }
    assert_opens("cube.npy", "V1 number: 0 6 | V2 number: 1 7 | V3 number: 2 8 | V4 number: 3 9 | "
                             "V5 number: 4 10 | V6 number: 5 11");
    assert_opens("cube_fortran.npy", reading_shown(opened("cube.npy", NULL)));
}

TEST(arrays_keep_their_unusual_values) {
    const double *halves = opened("halves.npy", NULL)->table.columns[0]->numbers;
    assert_true(halves[0] == -0.5 && halves[1] == 0x1p-24 && isnan(halves[2]) &&
                halves[3] == 65504);
    assert_opens("signs.npy", "V1 number: -128 5 | V2 number: -1 0");
    assert_opens("truths.npy", "V1 number: 1 0");
    assert_opens("complex.npy", "V1.real number: 1 0 | V1.imag number: 2 5 | "
                                "V2.real number: 3 -1.5 | V2.imag number: 0 0");
    assert_opens("records.npy", "größe number: 3 4 | at.1 number: 0.5 2 | at.2 number: 1 -3");
    assert_opens("wide_integers.npy", "V1 id: 18446744073709551615 9007199254740993 7");
    assert_opens("infinite.npy", "V1 number: 1.5 2.5 _ 4 5");
    assert_contains(reading_said(&opened("infinite.npy", NULL)->warnings), "\"inf\" on row 3");
}

static Bytes array_of(const char *type, const char *shape, const char *order, const void *values,
                      size_t size) {
    enum {
        HEADER = 128
    };
    char *bytes = ARENA_ARRAY(lab_arena(), char, HEADER + size + 1);
    static const char prefix[10] = "\x93NUMPY\1\0\x76";
    memcpy(bytes, prefix, sizeof prefix);
    snprintf(bytes + 10, HEADER - 10, "{'descr': '%s', 'fortran_order': %s, 'shape': %s}", type,
             order, shape);
    memcpy(bytes + HEADER, values, size);
    return (Bytes){bytes, HEADER + size};
}

TEST(an_array_of_many_pieces_has_each_value_in_its_place) {
    enum {
        ROWS = 150001,
        COLUMNS = 3
    };
    uint32_t *values = ARENA_ARRAY(lab_arena(), uint32_t, (size_t)ROWS * COLUMNS);
    for (uint32_t index = 0; index < ROWS * COLUMNS; index++) {
        values[index] = index;
    }
    for (int is_fortran = 0; is_fortran <= 1; is_fortran++) {
        Reading reading;
        Task task = task_start(2, NULL);
        const Bytes array = array_of("<u4", "(150001, 3)", is_fortran ? "True" : "False", values,
                                     sizeof *values * ROWS * COLUMNS);
        assert_ok(read_bytes("a.npy", array, &(ReadOptions){0}, lab_arena(), &reading, &task),
                  &task.error);
        size_t wrong = 0;
        for (size_t index = 0; index < (size_t)ROWS * COLUMNS; index++) {
            const size_t row = is_fortran ? index % ROWS : index / COLUMNS;
            const size_t column = is_fortran ? index / ROWS : index % COLUMNS;
            wrong += reading.table.columns[column]->numbers[row] != (double)index;
        }
        assert_int_equal(wrong, 0);
    }
}

/* Neither side is a whole number of tiles. */
static void check_tiles(void) {
    enum {
        ROWS = 70,
        COLUMNS = 37,
        CELLS = ROWS * COLUMNS
    };
    float floats[CELLS];
    double doubles[CELLS];
    for (int has_infinity = 0; has_infinity <= 1; has_infinity++) {
        for (size_t index = 0; index < CELLS; index++) {
            floats[index] = index == 40                   ? -NAN
                            : index == 80 && has_infinity ? INFINITY
                                                          : (float)index / 8;
            doubles[index] = floats[index];
        }
        const Bytes arrays[] = {array_of("<f4", "(70, 37)", "False", floats, sizeof floats),
                                array_of("<f8", "(70, 37)", "False", doubles, sizeof doubles)};
        for (size_t array = 0; array < COUNT_OF(arrays); array++) {
            Reading reading;
            Task task = task_start(1, NULL);
            assert_ok(
                read_bytes("a.npy", arrays[array], &(ReadOptions){0}, lab_arena(), &reading, &task),
                &task.error);
            assert_int_equal(reading.warnings.count, has_infinity);
            for (size_t index = 0; index < CELLS; index++) {
                const double cell =
                    reading.table.columns[index % COLUMNS]->numbers[index / COLUMNS];
                assert_true(isfinite(doubles[index]) ? cell == doubles[index] : isnan(cell));
            }
        }
    }
}

TEST(what_is_no_array_of_numbers_is_refused_with_the_cure) {
    assert_contains(refusal_of("pickled.npy"), "pickled Python objects, which are never loaded");
    assert_contains(refusal_of("words.npy"), "<U1, which are no numbers");
    assert_contains(reading_error_of(array_of("<f16", "(0, 3)", "False", "", 0), NULL),
                    "astype(float)");
    assert_contains(reading_error_of(array_of("<u4", "(0, 3)", "False", "", 0), NULL),
                    "has no rows");
    assert_contains(
        reading_error_of(array_of("<u4", "(4611686018427387904, 4)", "False", "", 0), NULL),
        "cut off");
    const size_t size = sizeof(uint32_t) * (LIMIT_COLUMNS + 1);
    assert_contains(reading_error_of(array_of("<u4", "(1, 100001)", "False",
                                              ARENA_ARRAY(lab_arena(), char, size), size),
                                     NULL),
                    "limit of 100,000 columns");
}

TEST(a_file_that_is_cut_off_says_so) {
    static const char *const names[] = {
        "f8.npy",    "pandas.jsonl", "people.rds", "people_xz.rds", "people_bzip2.rds",
        "kinds.rds", "people.xpt",   "trial.xls",  "trial.ods",     "people.sas7bdat",
    };
    for (size_t index = 0; index < COUNT_OF(names); index++) {
        const Bytes whole = bytes_of(names[index]);
        for (size_t tenths = 6; tenths < 10; tenths++) {
            assert_contains(reading_error_of((Bytes){whole.data, whole.size * tenths / 10}, NULL),
                            "damaged or cut off");
        }
    }
}

TEST(json_lines_are_rows_whose_keys_are_columns) {
    assert_opens("pandas.jsonl",
                 "text text: Zürich, \"old\" _ Oslo | size number: 1.5 _ 3 | "
                 "emb.1 number: 0.5 _ 0.25 | emb.2 number: -1 _ _ | emb.3 number: 2 _ 0.00001");
    assert_opens("python.jsonl",
                 "n id: 1180591620717411303424 9007199254740993 | x number: _ 0.5 | "
                 "who.age number: 30 _ | who.tags text: [\"a\"] _ | late text: _ TRUE | "
                 "says text: _ NaN here");
    assert_reads("\xef\xbb\xbf{\"a\":1,\"b\":\"2\"}\r\n\r\n{\"b\":\"3.5\",\"a\":4}",
                 "a number: 1 4 | b number: 2 3.5");
    assert_contains(reading_error("{\"a\":1}\n{\"a\":2}\n\n{\"a\":", NULL), "Line 4 of");
}

TEST(json_has_escapes_infinities_and_lists_of_anything) {
    assert_reads(
        "{\"caf\\u00e9\": \"a\\\"\\\\\\ud83d\\ude00\", \"v\": [1e400, -Infinity, NaN, 2.5E-1], "
        "\"o\": {}}\n"
        "{ \"café\" : \"b\" , \"v\" : [ 1 , 2 , 3 , null ] }\n{\"v\":[4,5,6,7]}\n{\"v\":[ ]}\n"
        "{\"v\":[7,8,9,0],\"tags\":[true,{\"k\":[NaN]},\"\\u00e9]\"]}\n",
        "café text: a\"\\😀 b _ _ _ | v.1 number: _ 1 4 _ 7 | v.2 number: _ 2 5 _ 8 | "
        "v.3 number: _ 3 6 _ 9 | v.4 number: 0.25 _ 7 _ 0 | "
        "tags text: _ _ _ _ [true, {\"k\": [NaN]}, \"é]\"]");
}

TEST(a_line_that_is_no_json_is_named) {
    static const char *const lines[] = {
        "{\"a\":1,}",
        "{\"a\" 1}",
        "{\"a\":1} 2",
        "{\"a\":007}",
        "{\"a\":1.5.2}",
        "{\"a\":nul}",
        "{a:1}",
        "{\"a\":\"x}",
        "{\"a\":\"x\\",
        "{\"a\":\"\\q\"}",
        "{\"a\":[1 2]}",
        "{\"a\":[1,]}",
        "{\"a\":[1}",
        "{\"a\":[\"x\",]}",
        "{\"a\":}",
        "{\"a\":1",
        "3",
    };
    for (size_t index = 0; index < COUNT_OF(lines); index++) {
        const char *text =
            arena_format(lab_arena(), "{\"b\":1}\n{\"b\":2}\n%s\n{\"b\":3}", lines[index]);
        assert_contains(reading_error(text, NULL), "Line 3 of");
    }
    BUFFER(deep);
    buffer_add(deep, "{\"b\":1}\n{\"a\":");
    buffer_repeat(deep, "[", 100000);
    assert_contains(reading_error(buffer_text(deep), NULL), "200 levels of brackets");
}

TEST(a_file_named_as_json_lines_is_never_read_as_other_text) {
    lab_write("noted.jsonl", "# made today\n{\"a\":1}\n");
    lab_write("whole.jsonl", "[\n{\"a\":1},\n{\"a\":2}\n]\n");
    assert_contains(lab_error("open noted.jsonl"), "Line 1 of");
    assert_contains(lab_error("open whole.jsonl"), "JSON in one piece");
}

TEST(json_lines_keep_to_the_limits) {
    BUFFER(text);
    buffer_add(text, "{\"a\":\"b\"}\n{\"a\":\"");
    buffer_repeat(text, "x", LIMIT_CELL_BYTES + 1);
    buffer_add(text, "\"}\n");
    assert_contains(reading_error(buffer_text(text), NULL), "1 MB in one cell");
    buffer_truncate(text, 0);
    buffer_add(text, "{\"b\":1}\n{\"a\":[1");
    buffer_repeat(text, ",1", LIMIT_COLUMNS - 1);
    buffer_add(text, "]}\n");
    assert_contains(reading_error(buffer_text(text), NULL), "limit of 100,000 columns");
}

TEST(lists_in_text_become_columns_in_their_place) {
    assert_opens("numpy_lists.csv",
                 "text text: Zürich, \"old\" Oslo | size number: 1.5 3 | "
                 "emb.1 number: 0.5 0.25 | emb.2 number: -1 _ | emb.3 number: 2 0.00001");
    assert_reads(
        "v;x;v.1\n[1.234, 2];0,5;7\nNA;1,5;8\n[3,-4e-1];2;9\n",
        "v.1 number: 1.234 _ 3 | v.2 number: 2 _ -0.4 | x number: 0.5 1.5 2 | v.1_2 number: 7 8 9");
    assert_string_equal(reading_shown(reading_of("x,emb\n1,\"[1, 2]\"\n", &lists_as_text)),
                        "x number: 1 | emb text: [1, 2]");
}

TEST(lists_of_numpy_scalars_are_lists) {
    assert_reads(
        "x,v\n1,\"[np.float32(0.5), np.float64(nan)]\"\n2,\"[np.int64(3), np.int8(-4)]\"\n",
        "x number: 1 2 | v.1 number: 0.5 3 | v.2 number: _ -4");
}

TEST(long_lists_in_text_need_no_header_or_quotes) {
    assert_reads("[0.5, 1, 2]\n\n[3, 4, 5]\n",
                 "V1.1 number: 0.5 3 | V1.2 number: 1 4 | V1.3 number: 2 5");
    assert_reads("v\n[0.5 1 2]\n[3 4 5]\n",
                 "v.1 number: 0.5 3 | v.2 number: 1 4 | v.3 number: 2 5");
    assert_contains(reading_error("[0.5, 1, 2]\n[3, 4]\n", NULL), "add text=V1 ");
}

TEST(lists_stay_with_their_rows_across_chunks_and_empty_lines) {
    enum {
        ROWS = 60000
    };
    BUFFER(text);
    buffer_add(text, "x,v,note\n");
    for (int row = 0; row < ROWS; row++) {
        buffer_format(text, row % 7 == 6 ? "%d.5,,a\n,,\n" : "%d.5,\"[%d.5 1\n 2]\",b\n", row, row);
    }
    const Table *table = &reading_of(buffer_text(text), NULL)->table;
    assert_int_equal(table->rows, ROWS);
    for (size_t row = 0; row < ROWS; row++) {
        const double first = table->columns[1]->numbers[row];
        assert_true(row % 7 == 6 ? isnan(first) : first == table->columns[0]->numbers[row]);
    }
}

TEST(tiles_of_floats_are_turned_alike_at_every_level) {
    each_kernel_level(check_tiles);
}

TEST(intervals_footnotes_and_ticked_boxes_stay_text) {
    assert_reads("x\tbin\n1\t[0.5,1.5]\n2\t(1.5,2.5]\n",
                 "x number: 1 2 | bin text: [0.5,1.5] (1.5,2.5]");
    assert_reads("x\tnote\n1\t[1]\n2\t[2]\n", "x number: 1 2 | note text: [1] [2]");
    const Reading *boxes = reading_of("x\tticked\n1\t[1, 3]\n2\t[1, 2, 4]\n", NULL);
    assert_string_equal(reading_shown(boxes), "x number: 1 2 | ticked text: [1, 3] [1, 2, 4]");
    assert_contains(reading_said(&boxes->warnings), "line 2 has 2 numbers, but line 3 has 3");
    assert_contains(reading_said(&reading_of("x,v\n1,[0.1 0.2 ... 0.9]\n", NULL)->warnings),
                    "shortened");
}

TEST(a_ragged_vector_is_named_with_its_line_and_the_cure) {
    static const char *const files[][2] = {
        {"{\"emb\":[1,2]}\n{\"emb\":[3]}\n", "line 1 has 2 numbers, but line 2 has 1"},
        {"{\"emb\":[1,2]}\n{\"emb\":3}\n", "line 2 has no whole list"},
        {"x\temb\n1\t[0.5, 2]\n2\t[3, 4, 5]\n", "line 2 has 2 numbers, but line 3 has 3"},
        {"x\temb\n1\t[0.5, 2]\n2\t[3, 4\n", "line 3 has no whole list"},
    };
    for (size_t index = 0; index < COUNT_OF(files); index++) {
        assert_contains(reading_error(files[index][0], NULL), files[index][1]);
        assert_contains(reading_error(files[index][0], NULL), "add text=emb");
        assert_int_equal(reading_of(files[index][0], &lists_as_text)->table.rows, 2);
    }
    assert_contains(refusal_of("ragged.rds"), "row 1 has 2 numbers, but row 2 has 3");
    assert_string_equal(reading_shown(opened("ragged.rds", &lists_as_text)),
                        "emb text: [1, 2] [3, 4, 5]");
}

TEST(r_and_sas_keep_codes_dates_labels_and_every_digit) {
    static const char *const names[] = {"people.rds", "people_xz.rds", "people_bzip2.rds",
                                        "people.sas7bdat", "people.xpt"};
    for (size_t index = 0; index < COUNT_OF(names); index++) {
        assert_opens(names[index],
                     "code id: 007 012 100 | height number: 1.62 _ 0.30000000000000004 | "
                     "born date: 1999-12-31 _ 1955-03-01 | "
                     "seen date: 2024-05-01 09:30:00 _ 1959-12-31 23:00:00 | "
                     "spent date: 00:00:05 _ 01:00:00 | town text: Zürich _ Oslo");
        assert_string_equal(opened(names[index], NULL)->table.columns[1]->description,
                            "Height in metres");
    }
    assert_opens("version_5.xpt",
                 "TOWN text: Zürich Oslo | SIZE number: 0.1 _ | BORN date: 1955-03-01 _");
}

TEST(a_transport_file_of_two_data_sets_is_refused) {
    enum {
        LIBRARY_HEADER = 3 * 80
    };
    BUFFER(both);
    const Bytes one = bytes_of("version_5.xpt");
    buffer_append(both, one.data, one.size);
    buffer_append(both, one.data + LIBRARY_HEADER, one.size - LIBRARY_HEADER);
    assert_contains(reading_error_of((Bytes){both->bytes, both->length}, NULL),
                    "holds 2 data sets");
}

/* The rows of neither file end with a record, so every cut shows, even one between two rows. */
TEST(a_transport_file_that_is_cut_short_is_refused) {
    static const char *const names[] = {"version_5.xpt", "people.xpt"};
    for (size_t index = 0; index < COUNT_OF(names); index++) {
        const Bytes whole = bytes_of(names[index]);
        for (size_t size = whole.size - 159; size < whole.size; size++) {
            assert_contains(reading_error_of((Bytes){whole.data, size}, NULL),
                            size % 80 != 0 ? "it ends within a record" : "");
        }
    }
}

/* SAS writes the number of rows into this header, where the fixture's writer left zeros. */
TEST(a_transport_file_must_have_the_rows_that_it_states) {
    const Bytes whole = bytes_of("people.xpt");
    char *bytes = ARENA_COPY(lab_arena(), char, whole.data, whole.size + 1);
    char *count =
        (char *)memmem(bytes, whole.size, "OBSV8", 5) + strlen("OBSV8   HEADER RECORD!!!!!!!");
    memset(count, ' ', 14);
    count[14] = '3';
    lab_write_bytes("stated.xpt", bytes, whole.size);
    assert_int_equal(lab_number(lab_json("open stated.xpt"), "rows"), 3);
    count[14] = '9';
    assert_contains(reading_error_of((Bytes){bytes, whole.size}, NULL), "it has 3 of its 9 rows");
}

TEST(a_sparse_matrix_of_r_is_filled_with_zeros) {
    assert_opens("sparse.rds",
                 "rownames id: a b c | x number: 0 3 _ | y number: 0 0 0 | z number: 1.5 0 8");
    assert_contains(refusal_of("symmetric.rds"), "as.matrix(x)");
}

TEST(the_classes_of_r_keep_their_meaning) {
    assert_opens(
        "kinds.rds",
        "kind text: moss _ fern | grade number: 2 1 _ | mood number: 1 3 _ | "
        "asked number: _ 2 _ | ok text: TRUE _ FALSE | day date: 2004-02-29 _ 1970-01-02 | "
        "order id: 9007199254740993 _ -5 | latin text: été a b | "
        "emb.1 number: 0.5 _ 3 | emb.2 number: 1 _ 4");
    const Column *const *columns = opened("kinds.rds", NULL)->table.columns;
    assert_true(columns[1]->is_ordered);
    assert_string_equal(column_value_label(columns[1], 2), "high");
    assert_string_equal(column_value_label(columns[2], 1), "low");
    assert_opens("compact.rds",
                 "rownames id: a b c | step number: 4 5 6 | sorted number: 1 3 9 | "
                 "spelled text: 1.5 _ 2.25 | scores.1 number: 1 2 3 | scores.2 number: 4 5 6.5");
    assert_opens("matrix.rds", "rownames id: a b c | x number: 0 3 0 | y number: 0 4 8");
    assert_opens("dist.rds",
                 "rownames id: a b c | a number: 0 5 8 | b number: 5 0 5 | c number: 8 5 0");
    assert_contains(refusal_of("model.rds"), "holds no data frame or matrix");
}

TEST(xls_and_ods_are_read_as_a_spreadsheet_shows_them) {
    static const char *const names[] = {"trial.xls", "trial.ods"};
    for (size_t index = 0; index < COUNT_OF(names); index++) {
        const Reading *reading = opened(names[index], NULL);
        assert_string_equal(reading_shown(reading),
                            "team text: red red blue blue blue | code id: 007 012 100 100 100 | "
                            "wait number: 1.5 1.234 7 7 7 | twice number: 3 2.468 _ 7 7 | "
                            "born date: 1999-12-31 2000-01-01 _ 1955-03-01 1955-03-01 | "
                            "seen date: 2024-05-01 09:30:00 2024-05-02 23:59:59 _ _ _ | "
                            "spent date: 30:00:00 18:05:00 _ _ _ | "
                            "note text: two\n\"lines\" é😀 a,  b _x0041x Жук 😀 Жук 😀 | "
                            "ok text: TRUE FALSE FALSE FALSE FALSE");
        assert_string_equal(reading->decided.sheet, "Trial é");
        assert_int_equal(reading->decided.skip.count, 2);
        assert_contains(reading_said(&reading->warnings), "1 row hidden");

        reading = opened(names[index], &(ReadOptions){.sheet = "shares"});
        assert_string_equal(reading_shown(reading), "x number: 0.12 0.5 | y number: 2 2");
        assert_contains(reading_said(&reading->notes), "12% is 0.12");
    }
}

TEST(an_infinity_is_not_offered_as_zero) {
    assert_int_equal(opened("infinite.npy", NULL)->suggested.count, 0);
}

TEST(a_saved_model_is_sent_to_apply) {
    assert_contains(refusal_of("../model-1/pivoted.model"), "give the model to apply");
}
