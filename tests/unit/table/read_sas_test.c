/* What SAS itself puts into a .sas7bdat file. ReadStat's writer makes the files, and the marks of
 * deleted rows are added as Shotwell's "SAS7BDAT Database Binary Format" places them. */
#include "base/buffer.h"
#include "base/macros.h"
#include "support/lab.h"
#include "support/reading.h"

#include <readstat.h>
#include <string.h>

enum {
    ROWS = 3000, /* several pages */
    TEXT_BYTES = 64,
    ROW_BYTES = 8 + TEXT_BYTES,
    UNUSED_BYTES = 3,
};

typedef struct Layout {
    bool is_wide;
    bool is_packed;
} Layout;

static ssize_t collect(const void *bytes, size_t size, void *file) {
    buffer_append(file, bytes, size);
    return (ssize_t)size;
}

/* The column n counts from `first`. */
static void write_file(Buffer *file, Layout layout, const char *format, int first, int rows) {
    readstat_writer_t *writer = readstat_writer_init();
    readstat_set_data_writer(writer, collect);
    readstat_writer_set_file_format_is_64bit(writer, layout.is_wide);
    readstat_writer_set_compression(writer, layout.is_packed ? READSTAT_COMPRESS_ROWS
                                                             : READSTAT_COMPRESS_NONE);
    readstat_variable_t *number = readstat_add_variable(writer, "n", READSTAT_TYPE_DOUBLE, 8);
    readstat_variable_t *text =
        readstat_add_variable(writer, "t", READSTAT_TYPE_STRING, TEXT_BYTES);
    readstat_variable_set_format(number, format);
    assert_int_equal(readstat_begin_writing_sas7bdat(writer, file, rows), READSTAT_OK);
    for (int row = 0; row < rows; row++) {
        assert_int_equal(readstat_begin_row(writer), READSTAT_OK);
        readstat_insert_double_value(writer, number, first + row);
        readstat_insert_string_value(writer, text, "x");
        assert_int_equal(readstat_end_row(writer), READSTAT_OK);
    }
    assert_int_equal(readstat_end_writing(writer), READSTAT_OK);
    readstat_writer_free(writer);
}

static size_t number_at(const char *place, size_t size) {
    size_t number = 0;
    memcpy(&number, place, size);
    return number;
}

static void state_deletions(const Buffer *file, Layout layout, size_t count) {
    const size_t word = layout.is_wide ? 8 : 4;
    char *sizes = memmem(file->bytes, file->length, "\xf7\xf7\xf7\xf7", 4);
    assert_int_equal(number_at(sizes + 6 * word, word), ROWS);
    memcpy(sizes + 7 * word, &count, word);
}

/* Deletes the second row of each page that has rows, and tells which those were. */
static size_t delete_rows(const Buffer *file, Layout layout, bool is_deleted[static ROWS]) {
    const size_t word = layout.is_wide ? 8 : 4;
    const char *sizes = file->bytes + (file->bytes[35] == 0x33 ? 200 : 196);
    size_t count = 0;
    size_t first_row = 0;
    for (size_t start = number_at(sizes, 4); start < file->length;
         start += number_at(sizes + 4, 4)) {
        char *page = file->bytes + start;
        char *body = page + 4 * word + 8;
        const size_t blocks = number_at(page + 4 * word + 2, 2);
        size_t rows = page[4 * word + 1] == 1 ? blocks : 0;
        for (size_t block = 0; layout.is_packed && block < blocks; block++) {
            char *packing = body + (3 * block + 2) * word;
            if (*packing == 4 && ++rows == 2) {
                *packing = 5;
            }
        }
        if (rows > 1 && !layout.is_packed) {
            page[3 * word] = UNUSED_BYTES;
            body[rows * ROW_BYTES + UNUSED_BYTES] = 0x40;
        }
        if (rows > 1) {
            page[4 * word] = (char)0x80;
            is_deleted[first_row + 1] = true;
            count++;
        }
        first_row += rows;
    }
    assert_int_equal(first_row, ROWS);
    return count;
}

static const Reading *open_file(const Buffer *file) {
    Reading *reading = ARENA_NEW(lab_arena(), Reading);
    Task task = task_start(2, NULL);
    assert_ok(read_bytes("made", (Bytes){file->bytes, file->length}, &(ReadOptions){0}, lab_arena(),
                         reading, &task),
              &task.error);
    return reading;
}

TEST(rows_that_were_deleted_in_place_are_left_out) {
    for (size_t kind = 0; kind < 4; kind++) {
        BUFFER(file);
        const Layout layout = {kind % 2 == 1, kind >= 2};
        bool is_deleted[ROWS] = {0};
        write_file(file, layout, "BEST", 0, ROWS);
        const size_t count = delete_rows(file, layout, is_deleted);
        assert_true(count > 1);
        state_deletions(file, layout, count);

        const Table *table = &open_file(file)->table;
        assert_int_equal(table->rows, ROWS - count);
        for (size_t row = 0, kept = 0; row < ROWS; row++) {
            assert_true(is_deleted[row] || table->columns[0]->numbers[kept++] == (double)row);
        }

        state_deletions(file, layout, count + 1);
        assert_contains(reading_error_of((Bytes){file->bytes, file->length}, NULL), "DATA step");
    }
}

/* Day 400 from 1 January 1960, a leap year, is 4 February 1961. */
TEST(a_format_is_known_by_its_whole_name) {
    static const char *const formats[][2] = {
        {"YYMMDDN8.", "date: 1961-02-04"},
        {"YYMMDDD10", "date: 1961-02-04"},
        {"DDMMYYS", "date: 1961-02-04"},
        {"date9.", "date: 1961-02-04"},
        {"EURDFWDX", "date: 1961-02-04"},
        {"YEAR4", "date: 1961-02-04"},
        {"TIME8.2", "date: 00:06:40"},
        {"E8601TZ", "date: 00:06:40"},
        {"E8601DX", "date: 1960-01-01 00:06:40"},
        {"EURDFDT", "date: 1960-01-01 00:06:40"},
        {"TIMEPT", "number: 400"},
        {"TODAY", "number: 400"},
        {"DATEF", "number: 400"},
        {"TIME2F", "number: 400"},
    };
    for (size_t index = 0; index < COUNT_OF(formats); index++) {
        BUFFER(file);
        write_file(file, (Layout){0}, formats[index][0], 400, 1);
        assert_contains(reading_shown(open_file(file)), formats[index][1]);
    }
}
