#include "table/summary.h"

#include "base/buffer.h"
#include "support/check.h"
#include "support/tables.h"
#include "table/groups.h"
#include "table/missing_codes.h"

static Summary summarised(const char *text) {
    SCRATCH(scratch);
    const Table table = made_table(scratch, text);
    return summary_of(table.columns[0], table_all_rows(scratch, &table));
}

TEST(whole_numbers_get_a_bin_each) {
    const Summary summary = summarised("a\n2\n4\n\n4\n4\n5\n5\n7\n9");
    assert_int_equal(summary.count, 8);
    assert_int_equal(summary.missing, 1);
    assert_near(summary.mean, 5, 0);
    assert_near(summary.sd, sqrt(32.0 / 7), 1e-15);
    assert_int_equal(summary.bin_count, 8);
    assert_memory_equal(summary.bins, ((size_t[]){1, 0, 3, 2, 0, 1, 0, 1}), 8 * sizeof(size_t));
}

TEST(what_is_undefined_is_nan) {
    assert_true(isnan(summarised("a\n3").sd));
    assert_true(isnan(summarised("a\n\n").mean));
    assert_near(summarised("a\n0.1\n0.1\n0.1").sd, 0, 0);

    const Summary text = summarised("a\nx\n\ny");
    assert_int_equal(text.count, 2);
    assert_int_equal(text.missing, 1);
    assert_true(isnan(text.min));
}

TEST(extreme_values_do_not_overflow) {
    assert_near(summarised("a\n1e308\n1.2e308\n1.4e308").sd / 2e307, 1, 1e-14);
    assert_near(summarised("a\n1e-300\n2e-300\n3e-300").sd / 1e-300, 1, 1e-14);
    assert_int_equal(summarised("a\n-1.7e308\n1.7e308").bins[SUMMARY_BINS - 1], 1);
}

static void check_against_plain_sums(void) {
    SCRATCH(scratch);
    const Matrix matrix = made_blobs(scratch, 5003, 1, 2, 9, 4);
    uint32_t *rows = ARENA_ARRAY(scratch, uint32_t, matrix.rows);
    size_t kept = 0;
    double count = 0;
    double sum = 0;
    double squares = 0;
    double high = -HUGE_VAL;

    for (uint32_t row = 0; row < matrix.rows; row += row < 2500 ? 1 : 3) {
        rows[kept++] = row;
        if (row % 11 == 0) {
            matrix.values[row] = NAN;
            continue;
        }
        count++;
        sum += matrix.values[row];
        squares += matrix.values[row] * matrix.values[row];
        high = fmax(high, matrix.values[row]);
    }
    const Table table = made_table_of(scratch, &matrix);
    const Summary summary = summary_of(table.columns[0], (RowSet){kept, rows});
    assert_near((double)summary.count, count, 0);
    assert_near(summary.max, high, 0);
    assert_near(summary.mean, sum / count, 1e-12);
    assert_near(summary.sd, sqrt((squares - sum * sum / count) / (count - 1)), 1e-12);
    assert_false(summary.whole);

    size_t binned = 0;
    for (size_t bin = 0; bin < summary.bin_count; bin++) {
        binned += summary.bins[bin];
    }
    assert_int_equal(binned, summary.count);
}

TEST(every_kernel_level_agrees_with_plain_sums) {
    each_kernel_level(check_against_plain_sums);
}

TEST(groups_come_in_natural_order) {
    SCRATCH(scratch);
    const Table table = made_table(scratch, "t,x\ng10,10\ng2,-0\n,2\ng10,\nunseen,7\na,0");
    const RowSet rows = {5, (uint32_t[]){5, 0, 1, 2, 3}};
    Groups groups;
    Error error;

    assert_ok(groups_build(table.columns[0], rows, scratch, &groups, &error), &error);
    assert_int_equal(groups.count, 3);
    assert_string_equal(groups.names[1], "g2");
    assert_memory_equal(groups.members, ((int32_t[]){0, 2, 1, GROUP_MISSING, 2}), 20);
    assert_memory_equal(groups.sizes, ((size_t[]){1, 1, 2}), 3 * sizeof(size_t));

    Column labelled = *table.columns[1];
    labelled.labels = &(ValueLabel){2, "Two"};
    labelled.label_count = 1;
    assert_ok(groups_build(&labelled, rows, scratch, &groups, &error), &error);
    assert_memory_equal(groups.values, ((double[]){0, 2, 10}), 3 * sizeof(double));
    assert_string_equal(groups.names[1], "Two");
    assert_int_equal(groups.sizes[0], 2);
    assert_int_equal(groups.missing, 1);
}

/* The codes suspected among ten copies of the `usual` lines and one of the `rare` ones. */
static void assert_suspects(const char *usual, const char *rare, const char *expected) {
    SCRATCH(scratch);
    BUFFER(text);
    buffer_add(text, "a\n");
    buffer_repeat(text, usual, 10);
    buffer_add(text, rare);
    const Table table = made_table(scratch, buffer_text(text));
    const RowSet rows = table_all_rows(scratch, &table);
    const Summary summary = summary_of(table.columns[0], rows);
    const MissingCodes found = missing_codes_suspect(table.columns[0], rows, &summary);
    const Column codes = {.rows = found.count, .numbers = found.codes};
    assert_string_equal(column_cells(scratch, &codes), expected);
}

TEST(likely_missing_codes_are_found) {
    assert_suspects("1\n2\n3\n4\n5\n6\n7\n", "0", "0");
    assert_suspects("1\n2\n3\n4\n5\n", "8\n9\n-99", "-99 8 9");
    assert_suspects("0\n1\n", "9", "9");
    assert_suspects("18\n25\n88\n90\n", "999\n-1", "-1 999");
    assert_suspects("151.5\n180.2\n", "0", "0");
    assert_suspects("1\n2\n3\n4\n5\n", "0\n0\n0\n0", "0");
    assert_suspects("1\n2\n3\n4\n5\n6\n7\n", "9", "9");
    assert_suspects("3\n4\n5\n", "9", "9");
    assert_suspects("1\n2\n3\n4\n", "5\n9\n9\n9", "9");
    assert_suspects("0\n0\n0\n1\n", "3\n99\n-9", "-9 99");
    assert_suspects("21000\n54300\n870000\n", "999999999", "999999999");
    assert_suspects("120\n450\n", "7777\n9999998\n-88888", "-88888 7777 9999998");
    assert_suspects("1\n2\n", "-999999999999\n999999999999", "-999999999999 999999999999");
}

TEST(ordinary_values_are_not_suspected) {
    assert_suspects("21000\n870000\n", "999999", "");
    assert_suspects("0\n1\n2\n3\n", "0", "");
    assert_suspects("0\n1\n2\n3\n4\n5\n", "0", "");
    assert_suspects("1\n3\n5\n6\n7\n8\n", "9", "");
    assert_suspects("-1\n0\n1\n", "1", "");
    assert_suspects("18\n45\n85\n", "99", "");
    assert_suspects("-120.5\n40\n", "-99", "");
}

TEST(counts_and_categories_are_not_suspected) {
    assert_suspects("4\n6\n8\n", "8", "");
    assert_suspects("4\n6\n", "3\n5\n8\n8\n8", "");
    assert_suspects("1\n2\n4\n6\n8\n", "8", "");
    assert_suspects("0\n0\n0\n1\n", "2\n3\n4\n5\n6\n8", "");
    assert_suspects("0\n", "1\n1\n3\n8", "");
    assert_suspects("0\n1\n2\n3\n3\n3\n3\n3\n4\n4\n5\n5\n", "0", "");
    assert_suspects("-1\n1\n", "1", "");
    assert_suspects("0\n10\n", "0", "");
}
