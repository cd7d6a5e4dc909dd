#include "base/buffer.h"
#include "base/macros.h"
#include "base/text.h"
#include "support/capped.h"
#include "support/lab.h"
#include "support/reading.h"
#include "support/tables.h"
#include "table/dictionary.h"
#include "table/write.h"

#include <string.h>

static Status write_all(const Table *table, const char *name, Task *task) {
    Adjustments adjustments;
    const ColumnList columns = all_columns(table);
    return write_table(lab_path(name), &columns, table_all_rows(lab_arena(), table), lab_arena(),
                       &adjustments, task);
}

static Table written_and_read(const Table *table, const char *name) {
    Reading again;
    Task task = task_start(1, NULL);
    assert_ok(write_all(table, name, &task), &task.error);
    assert_ok(read_file(lab_path(name), &(ReadOptions){0}, lab_arena(), &again, &task),
              &task.error);
    assert_int_equal(again.table.column_count, table->column_count);
    return again.table;
}

/* A variable's record ends with its two formats and its short name. Gives how many texts' there
 * are. */
static size_t count_distinct_short_names(const char *name) {
    Bytes bytes;
    Error error;
    DICTIONARY(names, lab_arena());
    assert_ok(file_read(lab_path(name), SIZE_MAX, lab_arena(), &bytes, &error), &error);
    for (size_t offset = 176; offset + 32 <= bytes.size; offset += 4) {
        int32_t fields[6];
        memcpy(fields, bytes.data + offset, sizeof fields);
        if (fields[0] == 2 && fields[1] > 0 && fields[4] >> 16 == 1 && fields[4] == fields[5]) {
            dictionary_add(names, bytes.data + offset + sizeof fields, 8);
        }
    }
    return names->count;
}

TEST(long_texts_under_alike_names_come_back_whole) {
    BUFFER(text);
    buffer_format(text, "answer1,answer2,answer3,n\n%s,%s,%s,4\nd,e,f,5",
                  capped_repeat("", "a", 300, "."), capped_repeat("", "\u8a9e", 3400, "."),
                  capped_repeat("", "c", 1016, "."));
    const Table table = made_table(lab_arena(), buffer_text(text));
    const char *const files[] = {"long.sav", "long.zsav", "long.dta"};
    for (size_t file = 0; file < COUNT_OF(files); file++) {
        const Table again = written_and_read(&table, files[file]);
        for (size_t index = 0; index < table.column_count; index++) {
            assert_string_equal(again.columns[index]->name, table.columns[index]->name);
            assert_string_equal(column_cells(lab_arena(), again.columns[index]),
                                column_cells(lab_arena(), table.columns[index]));
        }
    }
    /* There is a segment for each 252 bytes. */
    assert_int_equal(count_distinct_short_names("long.sav"), 2 + 41 + 5);
}

TEST(a_name_changes_only_where_the_format_forbids_it) {
    const char *const names[][3] = {
        /* as given, in SPSS, in Stata */
        {"ma\u00df", "ma\u00df", "ma\u00df"},
        {"MASS", "MASS_2", "MASS"},
        {"\u8eab\u9577\u8eab\u95771", "\u8eab\u9577\u8eab\u95771", "\u8eab\u9577\u8eab\u95771"},
        {"\u8eab\u9577\u8eab\u95772", "\u8eab\u9577\u8eab\u95772", "\u8eab\u9577\u8eab\u95772"},
        {"_z", "z", "_z"},
        {"q#2", "q#2", "q_2"},
        {"Float", "Float", "Float"},
        {"float", "float_8", "vfloat"},
        {"str3ss", "str3ss", "str3ss"},
        {"By", "vBy", "By"},
        {"2nd (\u20ac).", "v2nd", "v2nd"},
        {capped_repeat("", "\u00e9", 40, "x"),
         capped_repeat(capped_repeat("", "\u00e9", 15, "_"), "\u00e9", 15, "x"),
         capped_repeat(capped_repeat("", "\u00e9", 15, "_"), "\u00e9", 15, "x")},
    };
    const Column *columns[COUNT_OF(names)];
    const double cell = 0.5;
    for (size_t index = 0; index < COUNT_OF(names); index++) {
        columns[index] = column_of_numbers(lab_arena(), names[index][0], &cell, 1);
    }
    const Table table = {.rows = 1, .column_count = COUNT_OF(names), .columns = columns};
    const Table spss = written_and_read(&table, "names.sav");
    const Table stata = written_and_read(&table, "names.dta");
    for (size_t index = 0; index < COUNT_OF(names); index++) {
        assert_string_equal(spss.columns[index]->name, names[index][1]);
        assert_string_equal(stata.columns[index]->name, names[index][2]);
    }
    assert_string_equal(spss.columns[1]->description, "MASS");
}

TEST(the_weight_and_the_labels_of_texts_go_back_to_spss) {
    const Table again =
        written_and_read(&reading_of_fixture("files/russian.sav", NULL)->table, "again.sav");
    for (size_t index = 0; index < again.column_count; index++) {
        assert_int_equal(again.columns[index]->is_weight,
                         text_equal(again.columns[index]->name, "w"));
    }
    assert_int_equal(again.columns[1]->text_label_count, 1);
    assert_string_equal(again.columns[1]->text_labels[0].value, "other");
    assert_string_equal(again.columns[1]->text_labels[0].text, "Elsewhere");
    assert_int_equal(again.columns[2]->text_label_count, 2);
}

TEST(long_texts_are_refused_in_the_widest_stata_files) {
    enum {
        COLUMNS = 32768
    };
    const double cell = 1;
    const Column **columns = ARENA_ARRAY(lab_arena(), const Column *, COLUMNS);
    columns[0] = made_table(lab_arena(), capped_repeat("essay\n", "x", 2046, "")).columns[0];
    for (size_t index = 1; index < COLUMNS; index++) {
        columns[index] =
            column_of_numbers(lab_arena(), arena_format(lab_arena(), "x%zu", index), &cell, 1);
    }
    Task task = task_start(1, NULL);
    assert_fails(write_all(&(Table){.rows = 1, .column_count = COLUMNS, .columns = columns},
                           "wide.dta", &task),
                 &task.error, "essay holds text of over 2,045 bytes");
}
