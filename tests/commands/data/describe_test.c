/* describe and count, and the samples that they are tried on. */
#include "support/lab.h"

#include "base/buffer.h"
#include "table/samples.h"

#include <math.h>

TEST(figures_agree_with_psych) {
    static const char *const keys[] = {"n", "mean", "sd", "min", "max"};
    const Matrix expected = fixture_matrix(lab_arena(), "prepare/penguins_described.csv");
    json_t *described = lab_json("open sample:penguins; describe bill_length_mm:body_mass_g");
    for (size_t column = 0; column < expected.rows; column++) {
        for (size_t key = 0; key < expected.columns; key++) {
            const char *path = arena_format(lab_arena(), "columns.%zu.%s", column, keys[key]);
            assert_near(lab_number(described, path), matrix_row(&expected, column)[key], 1e-10);
        }
    }
}

TEST(text_has_counts_and_no_mean) {
    json_t *described = lab_json("open sample:penguins; describe sex");
    assert_near(lab_number(described, "columns.0.n"), 333, 0);
    assert_near(lab_number(described, "columns.0.missing"), 11, 0);
    assert_true(isnan(lab_number(described, "columns.0.mean")));
}

TEST(codes_and_strays_are_pointed_out_with_their_cure) {
    BUFFER(text);
    buffer_add(text, "a,b,age\n0,0,-99\n2,3,3x\n");
    buffer_repeat(text, "1,7,20\n4,3,31\n7,1,45\n", 12);
    lab_write("codes.csv", buffer_text(text));

    const char *warnings = lab_dump(lab_json("open codes.csv; describe"), "warnings");
    assert_contains(warnings, "missing a b codes=0");
    assert_contains(warnings, "missing age codes=-99");
    assert_contains(warnings, "3x\\\" on line 3");
}

TEST(every_sample_opens_and_draws_no_suspicion) {
    static const double rows[] = {344, 2800, 150, 178, 50, 45, 1800, 1200};
    for (size_t index = 0; samples[index].name != NULL; index++) {
        json_t *described = lab_json("open sample:%s; describe", samples[index].name);
        assert_near(lab_number(described, "rows"), rows[index], 0);
        assert_string_equal(lab_dump(described, "warnings"), "[]");
    }
    assert_contains(lab_error("open sample:pengiuns"), "Did you mean penguins?");
}

TEST(count_gives_frequencies_and_cross_tables) {
    json_t *counted = lab_json("open sample:penguins; count species");
    assert_string_equal(lab_dump(counted, "values"), "[\"Adelie\",\"Chinstrap\",\"Gentoo\"]");
    assert_string_equal(lab_dump(counted, "table"), "[152,68,124]");

    json_t *crossed = lab_json("open sample:penguins; count species sex");
    assert_string_equal(lab_dump(crossed, "table"), "[[73,73],[34,34],[58,61]]");
    assert_near(lab_number(crossed, "missing"), 11, 0);
    assert_contains(lab_error("simulate noise n=2000; count x1 x2"), "limit of 1,000 across");
}

TEST(the_cure_for_missing_codes_names_even_many_columns) {
    BUFFER(text);
    for (size_t row = 0; row <= 40; row++) {
        for (size_t column = 0; column < 24; column++) {
            const bool is_code = column % 2 == 0 && row % 10 == 1;
            if (row == 0) {
                buffer_format(text, "question_number_%zu", column);
            } else {
                buffer_format(text, "%d", is_code ? -99 : (int)((row + column) % 5) + 1);
            }
            buffer_add(text, column < 23 ? "," : "\n");
        }
    }
    lab_write("codes.csv", buffer_text(text));
    const char *warnings = lab_dump(lab_json("open codes.csv; describe"), "warnings");
    assert_contains(warnings, "run: missing question_number_0 question_number_2 ");
    assert_contains(warnings, " question_number_22 codes=-99");
}
