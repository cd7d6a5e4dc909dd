#include "table/selection.h"

#include "base/buffer.h"
#include "support/check.h"
#include "support/tables.h"

static const char header[] = "id,Q1A,Q1E,Q2A,Q2E,Q10A,age,Age,Body Mass (g),Why?,a:b,t01,t02,Größe";

/* The names picked, separated by spaces, or the error. */
static void check_picks(const char *text, const char *expected, bool succeeds) {
    SCRATCH(scratch);
    const Table table = made_table(scratch, header);
    ColumnList list;
    Error error;
    const Status status = selection_parse(&table, text, scratch, &list, &error);
    if (!succeeds) {
        assert_fails(status, &error, expected);
        return;
    }
    assert_ok(status, &error);
    BUFFER(names);
    for (size_t index = 0; index < list.count; index++) {
        buffer_format(names, "%s%s", index > 0 ? " " : "", list.columns[index]->name);
    }
    assert_string_equal(buffer_text(names), expected);
}

#define assert_picks(text, expected) check_picks((text), (expected), true)
#define assert_refused(text, part) check_picks((text), (part), false)

TEST(names_keep_their_order_and_appear_once) {
    assert_picks("Q2A id,Q1A , Q2A", "Q2A id Q1A");
}

TEST(case_is_ignored_only_where_that_is_unambiguous) {
    assert_picks("q1a ID Age age GRÖßE", "Q1A id Age age Größe");
    assert_refused("AGE", "age or Age");
    assert_picks("a*", "age a:b");
    assert_picks("q*e", "Q1E Q2E");
}

TEST(patterns_spans_and_braces) {
    assert_picks("Q*A", "Q1A Q2A Q10A");
    assert_picks("Q?A Gr??e", "Q1A Q2A Größe");
    assert_picks("Q1E:Q2E", "Q1E Q2A Q2E");
    assert_picks("Q2A:Q1A", "Q2A Q1E Q1A");
    assert_picks("Q{2..1}{A, E}", "Q2A Q2E Q1A Q1E");
    assert_picks("Q{1..2,10}A", "Q1A Q2A Q10A");
    assert_picks("t{01..02}", "t01 t02");
    assert_picks("{Q1*,id}", "Q1A Q1E Q10A id");
}

TEST(a_minus_leaves_out) {
    assert_picks("Q* -*E", "Q1A Q2A Q10A");
    assert_picks("-Q2A Q*A", "Q1A Q10A");
    assert_picks("Q*A -Q1* Q10A", "Q2A Q10A");
    assert_picks("-id:t01", "t02 Größe");
    assert_refused("id -id", "leaves out every column");
    assert_refused("id - age", "must touch");
}

TEST(odd_names) {
    assert_picks("`Body Mass (g)` Why? a:b", "Body Mass (g) Why? a:b");
    assert_picks("`Body Mass (g)`:`Why?`", "Body Mass (g) Why?");
    assert_picks("\"Body Mass (g)\"", "Body Mass (g)");
    assert_picks("`Body `*", "Body Mass (g)");
    assert_refused("`Q*`", "no column 'Q*'");
}

TEST(mistakes_name_the_cure) {
    assert_refused("Q1AA", "Did you mean Q1A?");
    assert_refused("body_mass_g", "`Body Mass (g)`");
    assert_refused("Z*", "No column matches");
    assert_refused("Q{1..3}A", "no column 'Q3A'");
    assert_refused("Q{1..2A", "closing }");
    assert_refused("Q{1..x}A", "not a range");
    assert_refused("`id", "closing `");
    assert_refused("id:", "each side");
    assert_refused(" ", "at least one");
    assert_refused("id{,,,,,,}{,,,,,,}{,,,,,,}{,,,,,,}{,,,,,,}{,,,,,,}{,,,,,,}", "more than");
}

TEST(any_quoted_name_reads_back) {
    static const char *const names[] = {"",    "2",    "a \"b\"", "`",    "``x", "a\\n",
                                        "and", "-low", "a\tb\n",  "\033", "{*}", "é.1"};
    SCRATCH(scratch);
    for (size_t index = 0; index < sizeof names / sizeof *names; index++) {
        const Column *columns[] = {&(Column){.name = "other"}, &(Column){.name = names[index]}};
        const Table table = {.column_count = 2, .columns = columns};
        ColumnList list;
        Error error;
        const char *quoted = names_quote(scratch, names[index]);
        assert_ok(selection_parse(&table, quoted, scratch, &list, &error), &error);
        assert_int_equal(list.count, 1);
        assert_ptr_equal(list.columns[0], columns[1]);
    }
    assert_string_equal(names_quote(scratch, "pca.1"), "pca.1");
}

TEST(fifty_thousand_columns_by_name) {
    SCRATCH(scratch);
    const Matrix matrix = matrix_create(scratch, 1, 50000);
    const Table table = made_table_of(scratch, &matrix);
    ColumnList list;
    Error error;
    assert_ok(selection_parse(&table, "X{50000..1} -*7", scratch, &list, &error), &error);
    assert_int_equal(list.count, 45000);
    assert_string_equal(list.columns[44999]->name, "x1");
}
