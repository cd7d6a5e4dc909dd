/* Workbooks put together part by part, as ECMA-376 describes them. */
#include "base/limits.h"
#include "base/macros.h"
#include "support/capped.h"
#include "support/reading.h"

#include <string.h>
#include <zip.h>

static const char sheet_list[] =
    "<workbook><sheets><sheet name='Secret' state='veryHidden' r:id='a'/>"
    "<sheet name='Chart' r:id='b'/><sheet name='Data' r:id='c'/></sheets></workbook>";

static const char relations[] =
    "<Relationships><Relationship Id='a' Type='x/worksheet' Target='secret.xml'/>"
    "<Relationship Id='b' Type='x/chartsheet' Target='chart.xml'/>"
    "<Relationship Id='c' Type='x/worksheet' Target='/xl/data.xml'/>"
    "<Relationship Id='d' Type='x/sharedStrings' Target='strings.xml'/>"
    "<Relationship Id='e' Type='x/styles' Target='styles.xml'/></Relationships>";

static const char strings[] =
    "<sst><si><t>name</t></si><si><r><t>ri</t></r><r><rPr/><t>ch</t></r></si>"
    "<si><t>\u6771\u4eac</t><rPh><t>\u30c8\u30a6</t></rPh></si>"
    "<si><t>a_x000D_\nb &amp; c_d</t></si></sst>";

static const char styles[] =
    "<styleSheet><numFmts><numFmt numFmtId='164' formatCode='[Red]0.0\\h&quot; days&quot;'/>"
    "<numFmt numFmtId='165' formatCode='[$-409]h:mm:ss.000'/></numFmts>"
    "<cellXfs><xf numFmtId='0'/><xf numFmtId='164'/><xf numFmtId='165'/></cellXfs></styleSheet>";

/* `sheet` may be NULL, and so may `password`. */
static Bytes book_of(const char *sheet, const char *password) {
    const char *const parts[][2] = {
        {"xl/workbook.xml", sheet_list}, {"xl/_rels/workbook.xml.rels", relations},
        {"xl/strings.xml", strings},     {"xl/styles.xml", styles},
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

static const char *shown(const char *sheet) {
    Reading reading;
    Task task = task_start(1, NULL);
    assert_ok(
        read_bytes("made", book_of(sheet, NULL), &(ReadOptions){0}, lab_arena(), &reading, &task),
        &task.error);
    assert_string_equal(reading.decided.sheet, "Data");
    return reading_shown(&reading);
}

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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shared_text_is_read_without_its_formatting_or_its_sound),
        cmocka_unit_test(letters_in_a_format_make_a_date_only_outside_quotes_and_brackets),
        cmocka_unit_test(a_decimal_comma_in_text_leaves_stored_numbers_alone),
        cmocka_unit_test(each_kind_of_damage_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
