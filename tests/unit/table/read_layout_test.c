#include "base/buffer.h"
#include "base/macros.h"
#include "support/reading.h"

#include <stdio.h>
#include <string.h>

TEST(every_way_of_saving_gives_the_same_table) {
    const char *const forms[] = {
        "name,x,y\nAl,1.5,2\nBo,3,4\nCy,5,7\n",
        "name,x,y\r\nAl,1.5,2\r\nBo,3,4\r\nCy,5,7",
        "\xef\xbb\xbfname,x,y\rAl,1.5,2\rBo,3,4\rCy,5,7\r",
        "name;x;y\nAl;1,5;2\nBo;3;4\nCy;5;7\n",
        "sep=;\nname;x;y\nAl;1,5;2\nBo;3;4\nCy;5;7\n",
        "name\tx\ty\nAl\t1.5\t2\nBo\t3\t4\nCy\t5\t7\n",
        "A title\r \nname,x,y\r\t\nAl,1.5,2\nBo,3,4\nCy,5,7\n",
        "name|x|y\nAl|1.5|2\nBo|3|4\nCy|5|7\n",
        "  name   x  y\n  Al   1.5  2 \n  Bo \t 3  4\n  \"Cy\"   5  7\n",
        "name , x , y\nAl , 1.5 , 2\nBo , 3 , 4\nCy , 5 , 7\n",
        "\"name\",\"x\",\"y\"\n\"Al\",\" 1.5 \",\"2\"\n\"Bo\",\"3\",\"4\"\n\"Cy\",\"5\",\"7\"\n",
        "A small study\n\nname,x,y\nAl,1.5,2\nBo,3,4\nCy,5,7\n",
        "A small study,,\n,,\nname,x,y\nAl,1.5,2\n,,\nBo,3,4\nCy,5,7\n,,\n,,\n",
        "# one, two, three\n# four\nname,x,y\nAl,1.5,2\nBo,3,4\nCy,5,7\n",
        ",name,x,y,\n,Al,1.5,2,\n,Bo,3,4,\n,Cy,5,7,\n",
        "name,x,y\nAl,1.5,2,\n\n \nBo,3,4,\nCy,5,7,\n",
        "name,x,y\n,cm,kg\nAl,1.5,2\nBo,3,4\nCy,5,7\n",
        "name,x,y\n,-,-\nAl,1.5,2\nBo,3,4\nCy,5,7\n",
        "name,x,y\nAl,1.5,2\nBo,3,4\nCy,5,7\nTotal,9.5,13\n\nSource: made up\n",
        "name,x,y\nAl,1.5,2\nBo,3,4\nCy,5,7\n,,\n,,\nFrom our files,,\nUpdated: 3 May,,\n",
        "name,x,y\nAl,1.5,2\nBo,3,4\nCy,5,7\n\nAfter Ek, Li, Ng, and others, 2020\n",
        "name,x,y\nAl,1.5 p,2\nBo,3,4\nCy,5,7\n\nFlags:\np,provisional\n:,not available\n",
        " name | x | y\n------+---+---\n Al | 1.5 | 2\n Bo | 3 | 4\n Cy | 5 | 7\n(3 rows)\n",
        "name x y\nAl 1.5 2\nBo 3 4\nCy 5 7\n\nThese were measured in May\n",
        "name\tx\ty\nAl\t\t1.5\t2\nBo\t3\t4\nCy\t5\t\t\t7\n",
    };
    for (size_t index = 0; index < COUNT_OF(forms); index++) {
        const char *expected = "name text: Al Bo Cy | x number: 1.5 3 5 | y number: 2 4 7";
        const Reading *reading = reading_of(forms[index], NULL);
        assert_string_equal(reading_shown(reading), expected);
        assert_string_equal(reading_shown(reading_of(forms[index], &reading->decided)), expected);
    }
}

TEST(any_mix_of_line_ends_and_padding_may_stand_above_the_header) {
    for (size_t code = 0; code < 2187; code++) {
        char text[64] = "A title\r";
        size_t length = strlen(text);
        for (size_t rest = code, place = 0; place < 7; place++, rest /= 3) {
            text[length++] = "\r\n "[rest % 3];
        }
        snprintf(text + length, sizeof text - length, "x,y\n1,2\n3,4\n5,7\n");

        const Reading *reading = reading_of(text, NULL);
        const char *expected = "x number: 1 3 5 | y number: 2 4 7";
        assert_string_equal(reading_shown(reading), expected);
        assert_string_equal(reading_shown(reading_of(text, &reading->decided)), expected);
    }
}

TEST(a_first_row_of_data_is_no_header) {
    assert_reads("1,2\n3,4\n5,6\n", "V1 number: 1 3 5 | V2 number: 2 4 6");
    assert_reads("a,1\nb,4\n", "V1 text: a b | V2 number: 1 4");
    const ReadOptions options = {.header = {true, 1}};
    assert_string_equal(reading_shown(reading_of("1,2\n3,4\n", &options)),
                        "1 number: 3 | 2 number: 4");
}

TEST(years_and_positions_can_be_names) {
    assert_reads("land,2019,2020\nA,1,2\nB,3,4\n",
                 "land text: A B | 2019 number: 1 3 | 2020 number: 2 4");
    assert_reads(",0,1\n0,1.5,2\n1,3,4\n", "rownames id: 0 1 | 0 number: 1.5 3 | 1 number: 2 4");
}

TEST(a_short_header_means_row_names) {
    const Reading *reading = reading_of("\"x\" \"y\"\n\"Al\" 1 2\n\"Bo\" 3 4\n", NULL);
    assert_string_equal(reading_shown(reading),
                        "rownames id: Al Bo | x number: 1 3 | y number: 2 4");
    assert_ptr_equal(reading->label, reading->table.columns[0]);
}

TEST(spaces_in_a_lone_column_part_nothing) {
    assert_reads("full name\nAl Ek\nBo Li\n", "full name text: Al Ek Bo Li");
}

TEST(a_survey_export_keeps_every_cell_in_its_column) {
    const Reading *reading = reading_of("\xef\xbb\xbfid,q,q,why\r\n"
                                        "Your ID,\"How, today?\",\"And\r\nnow?\",Reason\r\n"
                                        "1,2,3,\"a,\nb\"\r\n2,4\r\n3,5,6,c\r\n",
                                        NULL);
    assert_string_equal(reading_shown(reading),
                        "id id: 1 2 3 | q number: 2 4 5 | q_2 number: 3 _ 6 | why text: a,\nb _ c");
    assert_string_equal(reading->table.columns[1]->description, "How, today?");
    assert_string_equal(reading->table.columns[2]->description, "And\r\nnow?");
    assert_contains(reading_said(&reading->warnings), "line 6 is short");
}

TEST(a_mark_that_stands_only_inside_quotes_is_no_delimiter) {
    assert_reads("n,\"drinks;all\"\n1,\"tea;milk\"\n2,\"tea;juice\"\n",
                 "n number: 1 2 | drinks;all text: tea;milk tea;juice");
}

TEST(wording_is_told_from_a_first_row_with_a_stray) {
    assert_reads("who,age\nYour name,Your age\nAl,20\nBo,30\n",
                 "who text: Al Bo | age number: 20 30");
    assert_reads("a,b\nTea?,Milk?\nyes,no\n", "a text: yes | b text: no");
    assert_reads("who,age\nAl,not sure\nBo,20\nCy,30\nDi,40\n",
                 "who text: Al Bo Cy Di | age number: _ 20 30 40");
}

TEST(qualtrics_has_three_header_rows_and_lists_of_choices) {
    const Reading *reading = reading_of("Q1,Q2\nAge,Pets\n\"{\"\"ImportId\"\":\"\"QID1\"\"}\",{}\n"
                                        "20,\"1,3\"\n30,\"2,4\"\n",
                                        NULL);
    assert_string_equal(reading_shown(reading), "Q1 number: 20 30 | Q2 text: 1,3 2,4");
    assert_string_equal(reading->table.columns[0]->description, "Age");
}

TEST(surveymonkey_names_a_grid_in_its_second_row) {
    const Reading *reading =
        reading_of("RespondentID,Age,Rate these,\n,Response,Tea,Milk\n71,20,Good,Bad\n", NULL);
    assert_string_equal(reading_shown(reading),
                        "RespondentID id: 71 | Age number: 20 | Tea text: Good | Milk text: Bad");
    assert_string_equal(reading->table.columns[3]->description, "Rate these");
}

TEST(made_up_names_never_take_given_ones) {
    assert_reads("a,a,a_2,,V4\n1,2,3,4,6\n",
                 "a number: 1 | a_3 number: 2 | a_2 number: 3 | V4_2 number: 4 | V4 number: 6");
}

TEST(a_row_called_total_stays_unless_it_adds_up) {
    const Reading *reading = reading_of("firm,x\nEni,1\nShell,2\nTotal,9\n", NULL);
    assert_int_equal(reading->table.rows, 3);
    assert_contains(reading_said(&reading->warnings), "footer=1");
}

TEST(an_inch_mark_is_text_but_an_open_quote_is_an_error) {
    assert_reads("x,size\n1,5\" nail\n2,\"a \"\"b\"\"\"\n",
                 "x number: 1 2 | size text: 5\" nail a \"b\"");
    assert_contains(reading_error("a,b\n1,2\n3,\"x\n4,y\n", NULL),
                    "line 3 of test.csv is never closed");
    assert_contains(reading_error("a,b\n1,\"x\n2,y\n3,\"z\"\n", NULL), "line 2");
    assert_contains(reading_error("a,\"b\n1,2\n", NULL), "line 1");

    const ReadOptions options = {.ignores_quotes = true};
    assert_string_equal(reading_shown(reading_of("a,b\n1,\"x\n2,y\n", &options)),
                        "a number: 1 2 | b text: \"x y");
}

TEST(a_long_row_is_an_error_with_its_line) {
    assert_contains(reading_error("a,b\n\"x\ny\",1\n\np,2\nq,3,4\n", NULL),
                    "Line 6 of test.csv has 3 cells");
}

TEST(a_file_without_data_is_an_error) {
    assert_contains(reading_error("", NULL), "is empty");
    assert_contains(reading_error("\n,,\n", NULL), "empty");
    assert_contains(reading_error("a,b\n", NULL), "no rows of data");
    assert_contains(reading_error("a,b\n1,2\n", &(ReadOptions){.skip = {true, 5}}), "skip=");
}

TEST(details_above_a_table_are_left_out_and_short_rows_listed) {
    assert_reads("Exported,3 May\nBy,Ann\nname,a,b,c\nx,1,2,3\ny,4,5,6\nz,7,8,9\n",
                 "name text: x y z | a number: 1 4 7 | b number: 2 5 8 | c number: 3 6 9");
    assert_reads("a,b\n1, \"x,y\" \n2,z\n", "a number: 1 2 | b text: x,y z");
    const Reading *ragged = reading_of("a,b,c\n1,2,3\n4,5\n6,7,8\n9,1\n2,3,4\n", NULL);
    assert_contains(reading_said(&ragged->warnings), "2 rows are short (lines 3 and 5)");
}

static void assert_reads_and_replays(const char *text, const char *expected) {
    const Reading *reading = reading_of(text, NULL);
    assert_string_equal(reading_shown(reading), expected);
    assert_string_equal(reading_shown(reading_of(text, &reading->decided)), expected);
}

TEST(years_are_names_in_any_order_but_not_above_years) {
    assert_reads("geo\t2021 \t2020 \nA\t2.5 p\t: \nB\t3 \t4 \n",
                 "geo text: A B | 2021 number: 2.5 3 | 2020 number: _ 4");
    assert_reads("land,2020\nA,1.5\nB,2\n", "land text: A B | 2020 number: 1.5 2");
    assert_reads("Al,1850,1920\nBo,1901,1980\n",
                 "V1 text: Al Bo | V2 number: 1850 1901 | V3 number: 1920 1980");
    assert_reads("Al,1950\nBo,3200\nCy,2500\n", "V1 text: Al Bo Cy | V2 number: 1950 3200 2500");
}

TEST(a_first_record_of_words_or_with_a_stray_is_not_lost) {
    assert_reads("red,yes\nblue,yes\nred,no\n", "V1 text: red blue red | V2 text: yes yes no");
    assert_reads("5.1,oops\n4.9,3\n4.7,2\n4.6,1\n",
                 "V1 number: 5.1 4.9 4.7 4.6 | V2 number: _ 3 2 1");
    assert_reads("k,a,b\nAl,<5,never\nBo,6,1\nCy,7,2\nDi,8,3\n",
                 "k text: Al Bo Cy Di | a number: _ 6 7 8 | b number: _ 1 2 3");
}

TEST(a_name_that_is_also_an_answer_stays_a_name) {
    assert_reads("Tea,Milk\nTea,\n,Milk\n", "Tea text: Tea _ | Milk text: _ Milk");
    const Reading *reading = reading_of("smoker,town\nsmoker,Ulm\nother,Rome\n", NULL);
    assert_string_equal(reading->table.columns[0]->name, "smoker");
    assert_contains(reading_said(&reading->notes), "header=0");
}

TEST(a_last_row_without_numbers_is_data_unless_it_is_a_note) {
    const char *const texts[] = {
        "k,x,y\nAl,1,2\nBo,3,4\nNew Zealand,,\n",
        "k,x,y\n\nAl,1,2\n\nBo,3,4\n\nCy,,\n",
        "k,x,y\nAl,1,2\n\"Bo\nLi\",3,4\nCy,,\n",
        "k,x,y\nAl,1,2\nBo,3,4\n\nCy,refused,refused\n",
    };
    for (size_t index = 0; index < COUNT_OF(texts); index++) {
        assert_int_equal(reading_of(texts[index], NULL)->table.rows, 3);
    }
    assert_contains(reading_error("k,x\nAl,1\nBo,3\n\nCy,4,5\n", NULL), "Line 5");
}

TEST(doubled_tabs_are_one_only_where_that_evens_the_rows) {
    assert_reads_and_replays("k\tx\nAl Ek\t\t1\nBartholomew Li\t2\n",
                             "k text: Al Ek Bartholomew Li | x number: 1 2");
    assert_reads("a\tb\tc\n1\t\t3\n4\t5\n", "a number: 1 4 | b number: _ 5 | c number: 3 _");
    assert_contains(reading_error("a\tb\n1\t\t3\n\t5\n", NULL), "delimiter=tab-runs");
}

TEST(a_gap_in_fixed_width_text_is_an_empty_cell) {
    assert_reads_and_replays("k     a   b\nZo\u00eb       2\nAl    3   4\n      5   6\n",
                             "k text: Zo\u00eb Al _ | a number: _ 3 5 | b number: 2 4 6");
    assert_reads_and_replays("Our towns\n\ntown       pop  area\nNew Town   8.4   784\n"
                             "Old Ferry         30\nUlm        0.1\n\nSource: an atlas of ours\n",
                             "town text: New Town Old Ferry Ulm | pop number: 8.4 _ 0.1 | "
                             "area number: 784 30 _");
    assert_reads_and_replays(
        "          mpg cyl\nMerc 230 22.8   4\nValiant         6\n",
        "rownames id: Merc 230 Valiant | mpg number: 22.8 _ | cyl number: 4 6");
    assert_contains(reading_said(&reading_of("a b c\n1 2 3\n4 5\n", NULL)->warnings),
                    "values may have moved");
}

TEST(the_first_gap_may_come_late) {
    BUFFER(text);
    buffer_add(text, "a   b   c\n");
    buffer_repeat(text, "1   2   3\n", 2000);
    buffer_add(text, "4       6\n");
    const Reading *reading = reading_of(buffer_text(text), NULL);
    assert_true(column_is_missing(reading->table.columns[1], 2000));
    assert_near(reading->table.columns[2]->numbers[2000], 6, 0);
    assert_true(reading->decided.is_fixed);
}

TEST(a_comment_that_names_the_numbers_is_the_header) {
    const char *const forms[] = {
        "# a b c\n1.500000e+00 2.000000e+00 3.000000e+00\n4.000000e+00 5.000000e+00 7.000000e+00\n",
        "# a,b,c\n1.5,2,3\n4,5,7\n",
        "# a, b, c\n1.5 2 3\n4 5 7\n",
        "# a b c\n1.5,2,3\n4,5,7\n",
        "# a\tb\tc\n1.5\t2\t3\n4\t5\t7\n",
        "# Made in May\n# by us\n# a b c\n1.5 2 3\n4 5 7\n",
        "# Made in May\n# a,b,c\n1.5,2,3\n4,5,7\n",
        "# Made in May\na b c\n1.5 2 3\n4 5 7\n",
    };
    for (size_t index = 0; index < COUNT_OF(forms); index++) {
        const char *expected = "a number: 1.5 4 | b number: 2 5 | c number: 3 7";
        const Reading *reading = reading_of(forms[index], NULL);
        assert_string_equal(reading_shown(reading), expected);
        assert_string_equal(reading_shown(reading_of(forms[index], &reading->decided)), expected);
    }
}

TEST(other_comments_and_names_with_a_number_sign_stay_what_they_are) {
    assert_reads("# of cars,age\n1,30\n2,41\n", "# of cars number: 1 2 | age number: 30 41");
    assert_reads("#,age\n3,30\n2,41\n", "# id: 3 2 | age number: 30 41");
    assert_reads("# Made in May\n1 30\n5 41\n2 7\n", "V1 number: 1 5 2 | V2 number: 30 41 7");
    assert_string_equal(
        reading_shown(reading_of("# a,b\n1,30\n5,41\n", &(ReadOptions){.header = {true, 1}})),
        "# a number: 1 5 | b number: 30 41");
    assert_contains(reading_error("a,b\n1,2\n", &(ReadOptions){.header_is_comment = true}),
                    "Leave out header=comment");
}
