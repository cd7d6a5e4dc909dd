/* Words, flags and signs among numbers, and words for missing among text. */
#include "base/buffer.h"
#include "base/macros.h"
#include "support/reading.h"

#include <string.h>

/* One column, v, whose cells are parted by bars. Another keeps empty cells from being lost. */
static const Reading *column_of(const char *cells, const ReadOptions *options) {
    BUFFER(text);
    buffer_add(text, "k\tv\nk\t");
    for (; *cells != '\0'; cells++) {
        buffer_add(text, *cells == '|' ? "\nk\t" : (char[]){*cells, '\0'});
    }
    ReadOptions with_header = options != NULL ? *options : (ReadOptions){0};
    with_header.header = (Extent){true, 1};
    return reading_of(buffer_text(text), &with_header);
}

static const char *shown(const Reading *reading) {
    return strstr(reading_shown(reading), "| v ") + strlen("| v ");
}

#define assert_column(cells, expected) assert_string_equal(shown(column_of(cells, NULL)), expected)

TEST(a_word_that_may_be_an_answer_is_named_counted_and_given_a_number) {
    const struct {
        const char *word;
        double value;
    } answers[] = {{"None", 0}, {"none", 0},  {"no", 0}, {"nil", 0},       {"Never", 0},
                   {"<5", 0},   {"keine", 0}, {"5+", 5}, {"7 or more", 7}, {">90", 90}};
    for (size_t index = 0; index < COUNT_OF(answers); index++) {
        SCRATCH(scratch);
        const char *word = answers[index].word;
        const char *cells = arena_format(scratch, "%s|1|%s|2||%s|3|%s", word, word, word, word);
        const Reading *reading = column_of(cells, NULL);
        assert_string_equal(shown(reading), "number: _ 1 _ 2 _ _ 3 _");
        assert_contains(
            reading_said(&reading->warnings),
            arena_format(scratch, "4 cells that are not numbers, read as missing: \"%s\"", word));
        assert_int_equal(reading->suggested.count, 1);

        const double value = answers[index].value;
        reading = column_of(cells, &(ReadOptions){.words = reading->suggested});
        assert_string_equal(shown(reading), arena_format(scratch, "number: %g 1 %g 2 _ %g 3 %g",
                                                         value, value, value, value));
        assert_int_equal(reading->warnings.count, 0);
    }
}

TEST(words_are_named_in_however_many_columns_they_stand) {
    const Reading *reading =
        reading_of("a,b,c,d,e,f,g\n1,1,1,1,1,1,1\n2,2,2,2,2,2,2\n3,3,3,3,3,3,3\n"
                   "None,None,None,None,None,nil,nil\n",
                   NULL);
    assert_contains(reading_said(&reading->warnings),
                    "2 more columns that describe lists: \"nil\" (2 cells)");
    assert_int_equal(reading->suggested.count, 2);
}

TEST(a_refusal_is_never_suggested_as_zero) {
    const Reading *reading = column_of("Refused|1|Refused|2|none|Refused", NULL);
    assert_string_equal(shown(reading), "number: _ 1 _ 2 _ _");
    assert_contains(reading_said(&reading->warnings),
                    "\"none\" (1 cell) and \"Refused\" (3 cells)");
    assert_int_equal(reading->suggested.count, 1);
    assert_string_equal(reading->suggested.items[0].word, "none");
}

TEST(none_among_text_is_an_answer_whatever_it_means_among_numbers) {
    const ReadOptions options = {.words = {1, &(WordValue){"none", 0}}};
    assert_string_equal(shown(column_of("None|None|None|None|Mild", &options)),
                        "text: None None None None Mild");
    assert_column("None|None", "text: None None");
}

TEST(a_repeated_word_leaves_measures_numbers) {
    const char *cells = "GONE|31|GONE|GONE|2,5|GONE|47|GONE|GONE";
    const Reading *reading = column_of(cells, NULL);
    assert_string_equal(shown(reading), "number: _ 31 _ _ 2.5 _ 47 _ _");
    assert_int_equal(reading->table.columns[1]->strays.count, 6);
    assert_int_equal(reading->decided.mixed, MIXED_NUMBERS);

    reading = column_of(cells, &(ReadOptions){.mixed = MIXED_TEXT});
    assert_string_equal(shown(reading), "text: GONE 31 GONE GONE 2,5 GONE 47 GONE GONE");
    assert_contains(reading_said(&reading->notes), "many cells are numbers: v");
}

TEST(categories_that_include_numbers_stay_text) {
    const char *const columns[] = {
        "S|M|L|1|2|S|M|L",           "2|4|more|2|4|more|more",
        "0|1-2|3-5|6+|0|1-2|3-5|6+", "1 a|1 b|2 a|2 b|3 a|3 b|3 c|4 c",
        "720p|1080p|480p|720p",      "12A|12B|14C|3E|4F",
        "yes|no|no|yes|1|no",        "Agree|2|3|4|5|6|Disagree|Agree|Agree",
    };
    for (size_t index = 0; index < COUNT_OF(columns); index++) {
        assert_int_equal(column_of(columns[index], NULL)->table.columns[1]->type, COLUMN_TEXT);
    }
}

TEST(flags_come_off_and_are_counted) {
    const Reading *reading = column_of("3670 p|: c|12 bep|:|-2.5 s|4 ", NULL);
    assert_string_equal(shown(reading), "number: 3670 _ 12 _ -2.5 4");
    assert_contains(reading_said(&reading->notes), "\"3670 p\", were taken off 3 numbers in v");
    assert_contains(reading_said(&reading->notes), "\": c\" (1 cell) and \":\" (1 cell)");

    assert_column("12.5*|3**|4\u2020|5 (p)|6[1]|7 [note 2]|8.5E|...",
                  "number: 12.5 3 4 5 6 7 8.5 _");
    assert_column("1,5 p|2,25 e|1.234,5 b", "number: 1.5 2.25 1234.5");
    assert_column("1|2|3|4|5|12 (3)|2 M|7 sec", "number: 1 2 3 4 5 _ _ _");
}

TEST(percentages_follow_the_plain_numbers_beside_them) {
    const Reading *reading = column_of("0.74|51%|12.3%|76%", NULL);
    assert_string_equal(shown(reading), "number: 0.74 0.51 0.123 0.76");
    assert_contains(reading_said(&reading->warnings), "percent=points");
    assert_int_equal(reading->decided.percent, PERCENT_FRACTION);

    reading = column_of("74|51%|12|13", NULL);
    assert_string_equal(shown(reading), "number: 74 51 12 13");
    assert_contains(reading_said(&reading->warnings), "percent=fraction");

    assert_string_equal(shown(column_of("0.74|51%", &(ReadOptions){.percent = PERCENT_POINTS})),
                        "number: 0.74 51");
    assert_int_equal(column_of("0|51%|7%", NULL)->warnings.count, 0);
}

TEST(na_among_codes_is_a_code) {
    assert_column("AO|NA|ZA|", "text: AO NA ZA _");
    assert_column("EMEA|NA|APAC|NA", "text: EMEA NA APAC NA");
    assert_column("H|Na|Mg|NA", "text: H Na Mg _");
    assert_column("M|F|NA|F", "text: M F _ F");
    assert_column("YES|NO|NA", "text: YES NO _");
    const ReadOptions options = {.missing = {1, (const char *[]){"NA"}}};
    assert_string_equal(shown(column_of("AO|NA|ZA", &options)), "text: AO _ ZA");
}

TEST(where_numbers_are_missing_as_na_a_code_needs_more_evidence) {
    const Reading *reading = reading_of("state,x\nCA,1\nNY,NA\nNA,3\nCA,4\n", NULL);
    assert_contains(reading_shown(reading), "state text: CA NY _ CA");
    assert_contains(reading_said(&reading->warnings), "NA in state");
    assert_contains(reading_shown(reading_of("iso2c,x\nCA,1\nDE,NA\nNA,3\nCA,4\n", NULL)),
                    "text: CA DE NA CA");
}

TEST(text_in_an_export_is_taken_as_written) {
    assert_reads("row,x,k,only\n1,5,NA,NA\n2,,null,\n3,6,,NA\n4,7,b,NA\n",
                 "x number: 5 _ 6 7 | k text: NA null _ b | only text: NA _ NA NA");
    assert_reads("row,x,k\n1,5,NA\n2,NA,b\n", "x number: 5 _ | k text: _ b");
}

TEST(points_that_may_mark_thousands_among_commas_draw_a_warning) {
    assert_contains(reading_said(&reading_of("k,v\na,850\nb,1.234\nc,12.500\n", NULL)->warnings),
                    "decimal=comma");
    assert_int_equal(reading_of("k,v\na,8\nb,1.234\nc,12.525\n", NULL)->warnings.count, 0);
}
