/* Whatever table was read, writing it and reading that gives it again. */
#include "base/buffer.h"
#include "base/macros.h"
#include "support/lab.h"
#include "support/reading.h"
#include "support/tables.h"
#include "table/write.h"

#include <string.h>

enum {
    KIND_CELLS = 8,
};

/* Each column draws its cells from one line, and now and then from another. */
static const char *const kinds[][KIND_CELLS] = {
    {"1", "2", "3", "4", "5", "", "NA", "-99"},
    {"1.234", "2.500", "-0.001", "1e21", "1e-300", "0.30000000000000004", "", "123.456"},
    {"1.234", "2.345", "3.456", "12.345", "999.999", "5.125", "1", ""},
    {"007", "012", "100", "12345678901234567890", "", "1", "0", "00"},
    {"2024-01-31", "1999-12-31 23:59:59", "", "3 May 2024", "31.01.2024", "12:30", "NA", "1/2/03"},
    {"yes", "no", "Total", "mean", "none", "-", "Source: us", "# 1"},
    {"a,b", "a;b", "a\tb", "a|b", "say \"hi\"", "two\nlines", "\r\n.", "\""},
    {"=1+1", "+44 20", "-x", "@a", "'=x", "'", " led", "\u6f22\u00e9"},
    {"1,2", "3", "1,2,4", "2,5", "", "4", "1,3,5", "2"},
    {"Why?", "And how?", "Response", "---", "ImportId", "(kg)", "a b", "sep=;"},
    {"5%", "12.5%", "$3", "(4)", "1 000", "3 kg", "TRUE", "3x"},
};

static const char *const names[] = {
    "a",    "b",  "id", "2020", "2021",   "1",       "x y", "=sum", "Why?",
    "date", "NA", "#",  "a;b",  "say \"", "subject", "-",   "with", "\u00e9t\u00e9",
};

static void add_quoted(Buffer *text, const char *cell, bool is_last) {
    buffer_add(text, "\"");
    for (; *cell != '\0'; cell++) {
        buffer_repeat(text, (char[]){*cell, '\0'}, *cell == '"' ? 2 : 1);
    }
    buffer_add(text, is_last ? "\"\n" : "\",");
}

/* The first column settles the decimal mark. */
static const char *random_text(uint64_t seed) {
    BUFFER(text);
    Random random = random_stream(21, seed);
    const size_t columns = 1 + random_below(&random, 5);
    const size_t rows = 1 + random_below(&random, seed % 2 == 0 ? 4 : 30);
    buffer_add(text, "half,");
    for (size_t column = 0; column < columns; column++) {
        add_quoted(text, names[random_below(&random, COUNT_OF(names))], column + 1 == columns);
    }
    for (size_t cell = 0; cell < rows * columns; cell++) {
        const uint64_t kind = random_below(&random, 20) == 0 ? random_bits(&random)
                                                             : random_derive(seed, cell % columns);
        buffer_add(text, cell % columns == 0 ? "0.5," : "");
        add_quoted(text, kinds[kind % COUNT_OF(kinds)][random_below(&random, KIND_CELLS)],
                   (cell + 1) % columns == 0);
    }
    return buffer_keep(text, lab_arena());
}

static Table written_and_read(const Table *table, const char *name, Task *task) {
    Arena *arena = lab_arena();
    const Column **columns = ARENA_ARRAY(arena, const Column *, table->column_count + 1);
    columns[0] = table_row_numbers(arena, table);
    for (size_t index = 0; index < table->column_count; index++) {
        columns[index + 1] = table->columns[index];
    }
    Adjustments adjustments;
    Reading again;
    assert_ok(write_table(lab_path(name), &(ColumnList){table->column_count + 1, columns},
                          table_all_rows(arena, table), arena, &adjustments, task),
              &task->error);
    assert_ok(read_file(lab_path(name), &(ReadOptions){0}, arena, &again, task), &task->error);
    return again.table;
}

static void check_round_trips(const char *name, uint64_t tables, bool keeps_names) {
    Task task = task_start(1, NULL);
    const ReadOptions options = {.delimiter = ',',
                                 .decimal = DECIMAL_POINT,
                                 .skip = {true, 0},
                                 .header = {true, 1},
                                 .footer = {true, 0}};
    for (uint64_t seed = 0; seed < tables; seed++) {
        const char *text = random_text(seed);
        Reading first;
        assert_ok(
            read_bytes("first", (Bytes){text, strlen(text)}, &options, lab_arena(), &first, &task),
            &task.error);
        const Table again = written_and_read(&first.table, name, &task);
        assert_int_equal(again.rows, first.table.rows);
        assert_int_equal(again.column_count, first.table.column_count);
        for (size_t index = 0; index < again.column_count; index++) {
            const Column *was = first.table.columns[index];
            const Column *is = again.columns[index];
            assert_string_equal(column_cells(lab_arena(), is), column_cells(lab_arena(), was));
            assert_int_equal(is->numbers == NULL, was->numbers == NULL);
            if (keeps_names) {
                assert_string_equal(is->name, was->name);
                assert_int_equal(is->type, was->type);
            }
        }
    }
}

TEST(delimited_text_keeps_every_name_and_cell) {
    check_round_trips("t.csv", 500, true);
    check_round_trips("t.tsv", 500, true);
}

TEST(spss_and_stata_keep_every_cell) {
    check_round_trips("t.sav", 60, false);
    check_round_trips("t.zsav", 20, false);
    check_round_trips("t.dta", 60, false);
}
