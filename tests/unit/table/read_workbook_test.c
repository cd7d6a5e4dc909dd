/* Workbooks put together part by part, as ECMA-376 describes them. */
#include "base/buffer.h"
#include "base/limits.h"
#include "base/macros.h"
#include "support/capped.h"
#include "support/reading.h"

#include <string.h>
#include <zip.h>

static const char root[] = "<Relationships><Relationship Id='a' Type='x/officeDocument' "
                           "Target='/in/here/book.xml'/></Relationships>";

static const char sheet_list[] =
    "<workbook><sheets><sheet name='Secret' state='veryHidden' r:id='a'/>"
    "<sheet name='Chart' r:id='b'/><sheet name='D_x0061_ta' r:id='c'/></sheets>"
    "<calcPr fullCalcOnLoad='1'/></workbook>";

static const char relations[] =
    "<Relationships><Relationship Id='a' Type='x/worksheet' Target='secret.xml'/>"
    "<Relationship Id='b' Type='x/chartsheet' Target='chart.xml'/>"
    "<Relationship Id='c' Type='x/worksheet' Target='/xl/data.xml'/>"
    "<Relationship Id='d' Type='x/sharedStrings' Target='./strings.xml'/>"
    "<Relationship Id='e' Type='x/styles' Target='../styles.xml'/></Relationships>";

static const char strings[] =
    "<sst><si><t>name</t></si><si><r><t>ri</t></r><r><rPr/><t>ch</t></r></si>"
    "<si><t>\u6771\u4eac</t><rPh><t>\u30c8\u30a6</t></rPh></si>"
    "<si><t>a_x000D_\nb &amp; c_d</t></si></sst>";

static const char styles[] =
    "<styleSheet><numFmts><numFmt numFmtId='164' formatCode='[Red]0.0\\h&quot; days&quot;'/>"
    "<numFmt numFmtId='165' formatCode='[$-409]h:mm:ss.000'/><numFmt numFmtId='166' "
    "formatCode='[mm]'/></numFmts>"
    "<cellXfs><xf numFmtId='0'/><xf numFmtId='164'/><xf numFmtId='165'/><xf numFmtId='166'/>"
    "<xf numFmtId='46'/><xf numFmtId='14'/><xf numFmtId='9'/></cellXfs></styleSheet>";

/* `sheet` may be NULL, and so may `password`. */
static Bytes book_of(const char *sheet, const char *password) {
    const char *const parts[][2] = {
        {"_rels/.rels", root},
        {"in/here/book.xml", sheet_list},
        {"in/here/_rels/book.xml.rels", relations},
        {"in/here/strings.xml", strings},
        {"in/styles.xml", styles},
        {"xl/data.xml", sheet},
    };
    zip_t *archive = zip_open(lab_path("made.xlsx"), ZIP_CREATE | ZIP_TRUNCATE, NULL);
    for (size_t index = 0; index < COUNT_OF(parts) && parts[index][1] != NULL; index++) {
        zip_source_t *text =
            zip_source_buffer(archive, parts[index][1], strlen(parts[index][1]), 0);
        assert_int_equal(zip_file_add(archive, parts[index][0], text, 0), index);
        assert_true(password == NULL ||
                    zip_file_set_encryption(archive, index, ZIP_EM_AES_128, password) == 0);
    }
    assert_int_equal(zip_close(archive), 0);

    Bytes bytes;
    Error error;
    assert_ok(file_read(lab_path("made.xlsx"), SIZE_MAX, lab_arena(), &bytes, &error), &error);
    return bytes;
}

static const Reading *read_sheet(const char *sheet) {
    Reading *reading = ARENA_NEW(lab_arena(), Reading);
    Task task = task_start(1, NULL);
    assert_ok(
        read_bytes("made", book_of(sheet, NULL), &(ReadOptions){0}, lab_arena(), reading, &task),
        &task.error);
    assert_string_equal(reading->decided.sheet, "Data");
    return reading;
}

static const char *shown(const char *sheet) {
    return reading_shown(read_sheet(sheet));
}

/* From rows such as "a,,1;b,2,3", and ranges such as "A1:B1 A2:A3". */
static const char *merged(const char *rows, const char *ranges) {
    BUFFER(sheet);
    buffer_add(sheet, "<s><sheetData><row>");
    for (int length = 0; *rows != '\0'; rows += length + (rows[length] != '\0')) {
        length = (int)strcspn(rows, ",;");
        buffer_format(sheet, "<c t='%s'><v>%.*s</v></c>%s",
                      *rows >= '1' && *rows <= '9' ? "n" : "str", length, rows,
                      rows[length] == ';' ? "</row><row>" : "");
    }
    buffer_add(sheet, "</row></sheetData>");
    for (; *ranges != '\0'; ranges += 5 + (ranges[5] == ' ')) {
        buffer_format(sheet, "<mergeCell ref='%.5s'/>", ranges);
    }
    buffer_add(sheet, "</s>");
    return shown(buffer_text(sheet));
}

#define HEADED(rows) "<s><row><c t='str'><v>x</v></c></row>" rows "</s>"
#define ROW(attributes, value) "<row><c " attributes "><v>" value "</v></c></row>"

TEST(shared_text_is_read_without_its_formatting_or_its_sound) {
    assert_string_equal(
        shown("<s><row><c t='s'><v>0</v></c></row><row><c t='s'><v>1</v></c></row>"
              "<row><c t='s'><v>2</v></c></row><row><c t='s'><v>3</v></c></row></s>"),
        "name text: rich \u6771\u4eac a\nb & c_d");
}

TEST(letters_in_a_format_make_a_date_only_outside_quotes_and_brackets) {
    assert_string_equal(shown("<s><row><c t='str'><v>stay</v></c><c t='str'><v>at</v></c></row>"
                              "<row><c s='1'><v>2.5</v></c><c s='2'><v>0.500001</v></c></row></s>"),
                        "stay number: 2.5 | at date: 12:00:00.086");
}

TEST(a_decimal_comma_in_text_leaves_stored_numbers_alone) {
    assert_string_equal(shown("<s><row><c t='str'><v>x</v></c></row><row><c><v>1.375</v></c></row>"
                              "<row><c t='str'><v>4,5</v></c></row><row><c><v>0.25</v></c></row>"
                              "<row><c t='str'><v>1.500</v></c></row></s>"),
                        "x number: 1.375 4.5 0.25 1500");
}

TEST(escapes_are_decoded_once) {
    assert_string_equal(
        shown(HEADED(ROW("t='str'", "a_x005F_x0041_") ROW("t='str'", "b_x000B_c_x00e9__x12_")
                         ROW("t='str'", "_xD83D__xDE00__x0021_"))),
        "x text: a_x0041_ b\vc\u00e9_x12_ \U0001f600!");
}

TEST(elapsed_times_are_no_dates) {
    assert_string_equal(
        shown(HEADED(ROW("s='3'", "1.5") ROW("s='4'", "2") ROW("s='2'", "1.25")
                         ROW("s='2'", "36526.5") ROW("s='5'", "1.25"))),
        "x date: 36:00:00 48:00:00 30:00:00 2000-01-01 12:00:00 1900-01-01 06:00:00");
    assert_string_equal(shown(HEADED(ROW("s='5'", "7654321"))), "x number: 7654321");
}

TEST(dates_in_iso_8601_read_as_serial_numbers_do) {
    assert_string_equal(shown(HEADED(ROW("t='d' s='5'", "2021-03-04T00:00:00Z") ROW(
                            "t='d' s='5'", "2021-03-04T05:06:07.25") ROW("t='d' s='2'", "05:06:07")
                                         ROW("t='d' s='4'", "1899-12-31T06:00:00"))),
                        "x date: 2021-03-04 2021-03-04 05:06:07.250 05:06:07 30:00:00");
}

TEST(every_error_is_missing) {
    const Reading *reading =
        read_sheet(HEADED(ROW("", "4") ROW("t='e'", "#SPILL!") ROW("t='e'", "#CALC!")));
    assert_string_equal(reading_shown(reading), "x number: 4 _ _");
    assert_int_equal(reading->warnings.count, 0);
    assert_reads("x\n4\n#SPILL!\n#CALC!\n#BLOCKED!\n", "x number: 4 _ _ _");
}

TEST(zeros_that_await_calculation_are_missing_unless_their_column_has_results) {
    const Reading *reading = read_sheet(
        "<s><row><c t='str'><v>a</v></c><c t='str'><v>b</v></c><c t='str'><v>c</v></c><c "
        "t='str'><v>d</v></c></row>"
        "<row><c><v>0</v></c><c><f/><v>0</v></c><c><f/><v>0</v></c><c><f t='array' "
        "ref='D2:D3'/><v>0</v></c></row>"
        "<row><c><v>1</v></c><c><f/><v>0</v></c><c><f/><v>6</v></c><c><v>0</v></c></row></s>");
    assert_string_equal(reading_shown(reading),
                        "a number: 0 1 | b number: _ _ | c number: 0 6 | d number: _ _");
    assert_contains(reading_said(&reading->warnings), "No value was saved for 4 formulas");
    assert_contains(reading_said(&reading->warnings), "2 formulas may be out of date");
}

TEST(a_merged_value_fills_its_range) {
    assert_string_equal(merged("g,a,b;p,1.5,3;,,4;q,2,;,,;r,7,8", "A2:A3 B2:B3 B4:C5 A4:A5"),
                        "g text: p p q r | a number: 1.5 1.5 2 7 | b number: 3 4 2 8");
    assert_string_equal(merged("g,a;2.5,1;,3;p,2;q,9;r,4", "A2:A3"),
                        "g text: 2.5 2.5 p q r | a number: 1 3 2 9 4");
}

TEST(merged_titles_and_headings_are_not_repeated) {
    assert_string_equal(merged("A study;g,a,b;p,1,5;q,4,2", "A1:C1"),
                        "g text: p q | a number: 1 4 | b number: 5 2");
    assert_string_equal(merged("g,a,,b;p,1,,5;q,4,,2", "B1:C1 B2:C2 B3:C3"),
                        "g text: p q | a number: 1 4 | b number: 5 2");
    assert_string_equal(merged("g,Scores;,a,b,c;p,1,5,3;q,4,2,9", "A1:A2 B1:D1"),
                        "g text: p q | a number: 1 4 | b number: 5 2 | c number: 3 9");
}

TEST(what_the_sheet_shows_otherwise_is_said) {
    const Reading *reading = read_sheet(
        "<s><cols><col min='1' max='9' hidden='true'/></cols><row><c t='str'><v>x</v></c></row>"
        "<row hidden='1'><c s='6'><v>0.25</v></c></row><row hidden='1'/><row "
        "hidden='0'><c><v>2</v></c></row></s>");
    assert_string_equal(reading_shown(reading), "x number: 0.25 2");
    assert_contains(reading_said(&reading->warnings), "1 row hidden");
    assert_contains(reading_said(&reading->warnings), "1 column hidden");
    assert_contains(reading_said(&reading->notes), "12% is 0.12");
}

TEST(each_kind_of_damage_is_named) {
    const char *const refusals[][2] = {
        {NULL, "it lacks xl/data.xml"},
        {"<s/>", "is empty"},
        {"<s><row>", "no element found"},
        {"<s><row r='2'/><row r='1'/></s>", "rows are out of order"},
        {"<s><row><c r='B1'/><c r='A1'/></row></s>", "cells are out of order"},
        {"<s><row><c t='s'><v>4</v></c></row></s>", "text that is not there"},
        {"<!DOCTYPE s [<!ENTITY a 'b'>]><s/>", "document type"},
        {capped_repeat("", "<s>", 101, ""), "nested too deeply"},
        {capped_repeat("<s><row><c t='str'><v>", "x", LIMIT_CELL_BYTES + 1, ""),
         "1 MB in one cell"},
    };
    for (size_t index = 0; index < COUNT_OF(refusals); index++) {
        assert_contains(reading_error_of(book_of(refusals[index][0], NULL), NULL),
                        refusals[index][1]);
    }
    assert_contains(reading_error_of(book_of("<s/>", "sesame"), NULL), "has a password");
}
