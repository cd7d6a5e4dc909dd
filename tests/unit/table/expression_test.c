#include "table/expression.h"

#include "base/buffer.h"
#include "support/check.h"
#include "support/tables.h"

static const char people[] = "a,b,q1,q2,q3,sex,code,odd name,agrees,day\n"
                             "1,4,1,2,6,male,007,1,1,2024-01-31\n"
                             "-2,0,3,3,3,female,12,2,2,2024-02-01\n"
                             ",5,2,,4,,x,3,2,2023-12-31\n"
                             "4,,5,1,3,male,,4,,";

static Status evaluate(const char *text, Arena *arena, Evaluation *evaluation, Task *task) {
    Table table = made_table(arena, people);
    const Column **columns = ARENA_COPY(arena, const Column *, table.columns, table.column_count);
    static const ValueLabel labels[] = {{1, "No"}, {2, "Yes"}};
    Column *agrees = column_derive(arena, columns[8]);
    agrees->labels = labels;
    agrees->label_count = 2;
    columns[8] = agrees;
    table.columns = columns;

    Names names;
    TRY(names_index(&table, arena, &names, &task->error));
    return expression_evaluate(&names, text, columns[2], arena, evaluation, task);
}

static void assert_counts(const char *text, const char *cells, size_t undefined) {
    SCRATCH(scratch);
    Task task = task_start(1, NULL);
    Evaluation evaluation = {0};
    assert_ok(evaluate(text, scratch, &evaluation, &task), &task.error);
    assert_string_equal(column_cells(scratch, evaluation.column), cells);
    assert_int_equal(evaluation.undefined, undefined);
}

static void assert_gives(const char *text, const char *cells) {
    assert_counts(text, cells, 0);
}

static void assert_refused(const char *text, const char *part) {
    SCRATCH(scratch);
    Task task = task_start(1, NULL);
    Evaluation evaluation;
    assert_fails(evaluate(text, scratch, &evaluation, &task), &task.error, part);
}

TEST(arithmetic_follows_the_usual_precedence) {
    assert_gives("1 + 2 * q1 - 6 / 3", "1 5 3 9");
    assert_gives("10 - q1 - 1", "8 6 7 4");
    assert_gives("-q1^2", "-1 -9 -4 -25");
    assert_gives("2^3^2 + -2^2 + 2^-1", "508.5 508.5 508.5 508.5");
    assert_gives("(1 + .) * .5e1", "10 20 15 30");
    assert_gives("a % 3", "1 1 _ 1");
    assert_gives("`odd name` * row + Q1", "2 7 11 21");
}

TEST(functions_of_one_value) {
    assert_gives("abs(a) + sqrt(16)", "5 6 _ 8");
    assert_gives("round(a * 2.5)", "3 -5 _ 10");
    assert_gives("round(q1 / 3, 2)", "0.33 1 0.67 1.67");
    assert_gives("round(q1 * 26, -1)", "30 80 50 130");
    assert_gives("floor(a / 3) * 10 + ceiling(a / 3)", "1 -10 _ 12");
    assert_gives("round(log(exp(q1)) + log10(100) + log2(8) + log(81, 3), 9)", "10 12 11 14");
}

static void check_missing_values(void) {
    assert_gives("a + b", "5 -2 _ _");
    assert_gives("a > 0", "1 0 _ 1");
    assert_gives("a ^ 0", "1 1 _ 1");
    assert_gives("not a > 0", "0 1 _ 0");
    assert_gives("a > 0 and b < 5", "1 0 0 _");
    assert_gives("a > 0 or b < 5", "1 1 _ 1");
    assert_gives("is_missing(a) or a < 0", "0 1 1 0");
    assert_gives("if(a > 0, b, 9)", "4 9 _ _");
    assert_gives("if(q1 > 2, missing, q1)", "1 _ 2 _");
    assert_gives("coalesce(a, b, 0)", "1 -2 5 4");
    assert_gives("max(a, b)", "4 0 _ _");
}

TEST(missing_values_propagate) {
    each_kernel_level(check_missing_values);
}

TEST(undefined_results_become_missing_and_are_counted) {
    assert_counts("a / b", "0.25 _ _ _", 1);
    assert_counts("1 / (1 / b)", "4 _ 5 _", 1);
    assert_counts("sqrt(a) > 1", "0 _ _ 1", 1);
    assert_counts("-exp(q1 * 300) < 0", "1 _ 1 _", 2);
    assert_counts("if(a > 0, sqrt(a), 0)", "1 0 _ 2", 0);
    assert_counts("number(code)", "7 12 _ _", 1);
}

TEST(functions_across_a_row_take_cols) {
    assert_gives("sum(q*)", "9 9 _ 9");
    assert_gives("mean(q1:q3)", "3 3 _ 3");
    assert_gives("sd(q{1..3}) ^ 2 > 6.999", "1 0 _ 0");
    assert_gives("sd(q1 q2 q3) == 2", "0 0 _ 1");
    assert_gives("median(q{1,2,3})", "2 3 _ 3");
    assert_gives("median(q1, q3)", "3.5 3 3 4");
    assert_gives("min(q* -q2) + max(q*, -q2)", "7 6 6 8");
    assert_gives("answered(q*, sex)", "4 4 2 4");
    assert_gives("answered(-a)", "9 9 7 5");
}

TEST(functions_across_a_row_take_arithmetic) {
    assert_gives("max(a - q1, 0)", "0 0 _ 0");
    assert_gives("max(a * q1, -5)", "1 -5 _ 20");
    assert_gives("max(a*q1,a)", "1 -2 _ 20");
    assert_gives("max(-a, a)", "1 2 _ 4");
    assert_gives("min(a -q1, 9)", "0 -5 _ -1");
    assert_gives("sum(q1:q2, ., sqrt(4))", "6 11 _ 13");
    assert_refused("sum(q1 q9)", "no column 'q9'");
    assert_refused("sum(q3:sex)", "sex holds text");
}

TEST(a_star_that_could_mean_either_is_refused) {
    SCRATCH(scratch);
    const Table table = made_table(scratch, "x,x2\n3,10");
    Task task = task_start(1, NULL);
    Names names;
    Evaluation result;
    assert_ok(names_index(&table, scratch, &names, &task.error), &task.error);
    assert_fails(expression_evaluate(&names, "max(x*2, 0)", NULL, scratch, &result, &task),
                 &task.error, "a pattern or a product");
    assert_ok(expression_evaluate(&names, "sum({x*2}, x * 2)", NULL, scratch, &result, &task),
              &task.error);
    assert_string_equal(column_cells(scratch, result.column), "16");
}

TEST(texts_compare_and_can_be_the_result) {
    assert_gives("sex == \"male\"", "1 0 _ 1");
    assert_gives("'female' != sex", "1 0 _ 1");
    assert_gives("sex > code", "1 1 _ _");
    assert_gives("day >= '2024-01-01' and day < '2024-02'", "1 0 0 _");
    assert_gives("code == 007", "1 0 0 _");
    assert_gives("if(a > 0, sex, 'it''s \\\"b\\\"')", "male it's \"b\" _ male");
    assert_gives("coalesce(sex, code)", "male female x male");
    assert_gives("starts_with(sex, 'ma') + 2 * contains(sex, 'em') + 4 * ends_with(sex, 'le')",
                 "5 6 _ 5");
}

TEST(labels_stand_for_their_values) {
    assert_gives("agrees == \"Yes\"", "0 1 1 _");
    assert_gives("agrees in ('No', 7)", "1 0 0 _");
    assert_refused("agrees == \"yes\"", "Did you mean \"Yes\"?");
}

TEST(lists) {
    assert_gives("a in (4, -2)", "0 1 _ 1");
    assert_gives("q1 not in (1..2, 5)", "0 1 0 0");
    assert_gives("code IN ('x', 12)", "0 1 1 _");
    assert_gives("not sex in ('male')", "0 1 _ 0");
    assert_refused("a in (b)", "only numbers, ranges and quoted");
    assert_refused("a in (1..1e9)", "at most");
}

TEST(a_text_that_no_row_has_is_doubted) {
    SCRATCH(scratch);
    Task task = task_start(1, NULL);
    Evaluation evaluation = {0};
    assert_ok(evaluate("sex != 'Male'", scratch, &evaluation, &task), &task.error);
    assert_int_equal(evaluation.doubt_count, 1);
    for (size_t index = 0; index < evaluation.doubt_count; index++) {
        assert_contains(evaluation.doubts[index], "Did you mean \"male\"?");
    }
}

TEST(mistakes_name_the_cure) {
    assert_refused("a = 1", "Write ==");
    assert_refused("sex == male", "Text needs quotes");
    assert_refused("sex == 1", "stored as text");
    assert_refused("sex + 1", "levels");
    assert_refused("a == missing", "is_missing");
    assert_refused("1 < a < 3", "Join them with and");
    assert_refused("a == 1 or 2", "in (1, 2)");
    assert_refused("sqr(a)", "Did you mean sqrt?");
    assert_refused("if(a, 1)", "if(condition,");
    assert_refused("if(a, 1, 'x')", "text in some rows");
    assert_refused("(a + 1", "')'");
    assert_refused("a +", "ends where");
    assert_refused("a b", "backticks");
    assert_refused("'open", "closing '");
    assert_refused("1e999", "not a number");
}

TEST(depth_is_limited_but_length_is_not) {
    BUFFER(text);
    buffer_add(text, "0");
    buffer_repeat(text, " + q1", 20000);
    assert_gives(buffer_text(text), "20000 60000 40000 100000");

    static const char *const openings[] = {"(", "-", "not ", "abs(", "2^", "a in ((", "max(a,"};
    for (size_t index = 0; index < sizeof openings / sizeof *openings; index++) {
        buffer_truncate(text, 0);
        buffer_repeat(text, openings[index], 20000);
        assert_refused(buffer_text(text), "nested more than");
    }
}

static void check_many_rows(void) {
    SCRATCH(scratch);
    const Matrix matrix = made_blobs(scratch, 50021, 3, 1, 0, 7);
    const Table table = made_table_of(scratch, &matrix);
    Task task = task_start(3, NULL);
    Names names;
    Evaluation result;
    assert_ok(names_index(&table, scratch, &names, &task.error), &task.error);
    assert_ok(expression_evaluate(&names, "if(x1 < x2, sqrt(x3), mean(x*) / max(x1, 1)) + row",
                                  NULL, scratch, &result, &task),
              &task.error);

    size_t undefined = 0;
    for (size_t row = 0; row < matrix.rows; row++) {
        const double *x = matrix_row(&matrix, row);
        const double plain = x[0] < x[1] ? sqrt(x[2]) : (x[0] + x[1] + x[2]) / 3 / fmax(x[0], 1);
        const double value = result.column->numbers[row];
        undefined += isnan(plain) != 0;
        assert_true(isnan(plain) ? isnan(value) : value == plain + (double)(row + 1));
    }
    assert_int_equal(result.undefined, undefined);
}

static void check_medians(void) {
    for (size_t columns = 1; columns < 110; columns += columns < 9 || columns > 95 ? 1 : 11) {
        SCRATCH(scratch);
        const Matrix matrix = matrix_create(scratch, 21, columns);
        Random random = random_stream(columns, 0);
        for (size_t row = 0; row < matrix.rows; row++) {
            uint32_t ranks[110];
            random_permutation(&random, ranks, columns);
            for (size_t column = 0; column < columns; column++) {
                matrix_row(&matrix, row)[column] = (double)(ranks[column] + row);
            }
        }
        const Table table = made_table_of(scratch, &matrix);
        Task task = task_start(1, NULL);
        Names names;
        Evaluation result;
        assert_ok(names_index(&table, scratch, &names, &task.error), &task.error);
        assert_ok(expression_evaluate(&names, "median(x*)", NULL, scratch, &result, &task),
                  &task.error);
        for (size_t row = 0; row < matrix.rows; row++) {
            assert_near(result.column->numbers[row], (double)row + (double)(columns - 1) / 2, 0);
        }
    }
}

TEST(the_median_of_shuffled_ranks_is_the_middle_one) {
    each_kernel_level(check_medians);
}

TEST(blocks_and_threads_agree_with_the_plain_formula) {
    each_kernel_level(check_many_rows);
}
