#include "base/buffer.h"
#include "support/reading.h"

static Texts one_text(const char **text) {
    return (Texts){1, text};
}

TEST(text_is_never_zero) {
    const Reading *reading =
        reading_of("k,v\na,1\na,2.5\na,\na,.\na,NA\na,#NULL!\na,3x\na,inf\na,0x10\na,n/A\n", NULL);
    const Column *column = reading->table.columns[1];
    assert_contains(reading_shown(reading), "v number: 1 2.5 _ _ _ _ _ _ _ _");
    assert_int_equal(column->strays.count, 3);
    assert_int_equal(column->strays.first_line, 8);
    assert_string_equal(column->strays.first_text, "3x");
    assert_contains(reading_said(&reading->warnings), "\"3x\" on line 8");
}

TEST(numbers_among_words_keep_their_spelling) {
    assert_reads("v\n1.50\nnone\n1e3\nsome\nmany\nNA\n", "v text: 1.50 none 1e3 some many _");
}

TEST(evidence_in_the_file_settles_the_decimal_mark) {
    assert_reads("x;k\n0,250;1\n1,125;1\n3,5;1\n", "x number: 0.25 1.125 3.5 | k number: 1 1 1");
    assert_reads("x;y\n1.234;2,5\n12;3\n", "x number: 1234 12 | y number: 2.5 3");
    assert_reads("x;y\n1.234;2.5\n12;3\n", "x number: 1.234 12 | y number: 2.5 3");
    assert_reads("x,y\n\"1,234\",2.5\n12,3\n", "x number: 1234 12 | y number: 2.5 3");
    assert_reads("x\ty\n1.234,5\t1 000\n2.000\t1'500\n",
                 "x number: 1234.5 2000 | y number: 1000 1500");
    assert_reads("x,y\n\"1,54\",22.1\n\"1,8\",27\n", "x number: 1.54 1.8 | y number: 22.1 27");
    assert_reads("x\n1,5\n2,25\n3\n", "x number: 1.5 2.25 3");
}

TEST(an_open_decimal_mark_is_never_guessed_in_silence) {
    assert_contains(reading_error("x;y\n1.234;1\n2.345;1\n", NULL), "1.234 (line 2)");
    assert_contains(reading_error("x\ty\n1,234\t1\n", NULL), "decimal=comma or decimal=point");
    assert_contains(reading_said(&reading_of("x,y\n\"1,234\",1\n", NULL)->warnings), "thousands");

    const char *text = "x;y\n1.234;1\n";
    assert_contains(reading_shown(reading_of(text, &(ReadOptions){.decimal = DECIMAL_COMMA})),
                    "x number: 1234 ");
    assert_contains(reading_shown(reading_of(text, &(ReadOptions){.decimal = DECIMAL_POINT})),
                    "x number: 1.234 ");
}

TEST(the_pinned_mark_reads_a_column_without_evidence_alike) {
    const char *text = "k;v\na;1,5\na;2x\na;3x\na;4x\na;2,5\n";
    const Reading *reading = reading_of(text, NULL);
    assert_string_equal(reading_shown(reading_of(text, &reading->decided)), reading_shown(reading));
}

TEST(lists_of_choices_are_no_decimals) {
    assert_reads("k;v\na;1,2\na;3\na;1,2,4\n", "k text: a a a | v text: 1,2 3 1,2,4");
}

TEST(numbers_may_be_dressed) {
    assert_reads("a,b,c,d\n12%,$5,\u22122,3 kg\n0.5 %,\"$1,200.50\",(4),4.5 kg\n",
                 "a number: 12 0.5 | b number: 5 1200.5 | c number: -2 -4 | d number: 3 4.5");
    assert_reads("a\n\uff0d\uff11\uff12\uff0e\uff15\n3\n", "a number: -12.5 3");
    assert_reads("a\n0.1\n0.2\n5%\n", "a number: 0.1 0.2 0.05");
    assert_reads("a\n1\n2\n5 kg\n", "a number: 1 2 _");
}

TEST(ids_survive_and_are_no_measures) {
    assert_reads("a,b\n007,12345678901234567\n12,12345678901234568\n",
                 "a id: 007 12 | b id: 12345678901234567 12345678901234568");
    assert_reads("patient_id,Subject,valid\n4,9,1\n4,2,2\n",
                 "patient_id id: 4 4 | Subject id: 9 2 | valid number: 1 2");
    assert_reads("id\n12e3\n5\n", "id id: 12e3 5");
}

TEST(a_measure_that_is_distinct_or_sorted_stays_a_number) {
    assert_reads("x\n1\n2\n3\n4\n5\n", "x number: 1 2 3 4 5");
    assert_reads("v,w,z\n0,1,1\n1,2,1\n3,3,2\n7,4,1\n",
                 "v number: 0 1 3 7 | w number: 1 2 3 4 | z number: 1 1 2 1");
    assert_reads("index\n0.5\n1.5\n", "index number: 0.5 1.5");
}

TEST(a_long_leading_count_is_an_index_unless_named_as_an_axis) {
    const char *const names[] = {"pupil", "x"};
    for (size_t index = 0; index < 2; index++) {
        BUFFER(text);
        buffer_format(text, "%s,y,z\n", names[index]);
        for (int row = 1; row <= 30; row++) {
            buffer_format(text, "%d,%d,%d\n", row, row % 7, row % 4);
        }
        assert_int_equal(reading_of(buffer_text(text), NULL)->table.columns[0]->type,
                         index == 0 ? COLUMN_ID : COLUMN_NUMBER);
    }
}

TEST(dates_are_kept_as_written) {
    assert_reads("a,b,c,timestamp,time\n2024-01-31T10:00:00Z,31.01.2024,3 May 2024,1700000000,12\n",
                 "a date: 2024-01-31T10:00:00Z | b date: 31.01.2024 | c date: 3 May 2024 | "
                 "timestamp date: 1700000000 | time number: 12");
}

TEST(a_leading_rising_row_is_the_index) {
    const Reading *reading = reading_of("row,x\n2,5\n7,6\n", NULL);
    assert_string_equal(reading_shown(reading), "x number: 5 6");
    assert_int_equal(table_row_number(&reading->table, 1), 7);
    assert_reads("row,x\n2,5\n2,6\n", "row number: 2 2 | x number: 5 6");
}

TEST(the_first_column_of_distinct_names_labels_the_rows) {
    assert_string_equal(reading_of("kind,town,x\na,Oslo,1\na,Rome,2\n", NULL)->label->name, "town");
    assert_null(reading_of("kind,x\na,1\na,2\n", NULL)->label);
}

TEST(options_override_types_and_add_missing_codes) {
    const ReadOptions options = {
        .missing = {2, (const char *[]){"-99", "refused"}},
        .text_columns = one_text((const char *[]){"land"}),
        .number_columns = one_text((const char *[]){"id"}),
        .id_columns = one_text((const char *[]){"key"}),
    };
    assert_string_equal(
        reading_shown(
            reading_of("land,id,key,v\nNA,07,5,-99.0\n1.0,2,5,Refused\nZA,3,6,1\n", &options)),
        "land text: NA 1.0 ZA | id number: 7 2 3 | key id: 5 5 6 | v number: _ _ 1");
    assert_contains(reading_error("lands,id,key\n1,2,3\n", &options), "Did you mean lands?");
}
