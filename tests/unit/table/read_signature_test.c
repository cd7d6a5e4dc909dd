#include "base/macros.h"
#include "support/lab.h"
#include "support/reading.h"

#include <string.h>
#include <zip.h>

#define BYTES(literal)                                                                             \
    { literal, sizeof(literal) - 1 }

TEST(a_format_that_cannot_be_read_is_named_with_the_way_out) {
    static const struct {
        Bytes start;
        const char *name;
        const char *way_out;
    } files[] = {
        {BYTES("ARROW1\0\0\xff\xff\xff\xff"), "Feather", "read_feather"},
        {BYTES("\x09\x04\x06\0\0\0\x10\0"), "before Excel 5", "save it as .xlsx"},
        {BYTES("RDX3\nX\n\0\0\0\3"), ".RData", "saveRDS"},
        {BYTES("\0\0\0\0\0\0\0\0\0\0\0\0\xc2\xea\x81\x63"), "SAS catalogue", ".sas7bdat"},
        {BYTES("\x89HDF\r\n\x1a\n"), "HDF5", "as CSV"},
        {BYTES("\x80\x05\x95\x10"), "pickle", "read_pickle"},
        {BYTES("SQLite format 3\0\x10"), "SQLite", "sqlite3 -csv"},
        {BYTES("\x28\xb5\x2f\xfd"), "zstd", "unzstd"},
        {BYTES("\x1c\0\0\0\0\0\0\0ENCRYPTEDSAV"), "SPSS file with a password", "copy"},
        {BYTES("\xef\xbb\xbf[\n  {\n    \"a\": 1,\n"), "JSON", "read_json"},
        {BYTES("\n<HTML><table>"), "web page", "spreadsheet"},
        {BYTES("% About\n\n% it\n@RELATION r\n@DATA\n1,2\n"), "ARFF", "Weka"},
        {BYTES("\0\0\0\0\0\0\xf0\x3f\0\0\0\0\0\0\0\x40"), "binary file", "as CSV"},
    };
    for (size_t index = 0; index < COUNT_OF(files); index++) {
        const char *message = reading_error_of(files[index].start, NULL);
        assert_contains(message, files[index].name);
        assert_contains(message, files[index].way_out);
    }
}

TEST(a_zip_archive_is_named_by_what_it_holds) {
    const char *const files[][3] = {
        {"mimetype", "content.xml", "OpenDocument"},
        {"[Content_Types].xml", "word/document.xml", "Word"},
        {"[Content_Types].xml", "xl/workbook.bin", ".xlsb"},
        {"a.npy", "b.npy", "NumPy"},
        {"a.csv", "b.csv", "unzip"},
    };
    for (size_t index = 0; index < COUNT_OF(files); index++) {
        zip_t *archive = zip_open(lab_path("made"), ZIP_CREATE | ZIP_TRUNCATE, NULL);
        zip_file_add(archive, files[index][0], zip_source_buffer(archive, "x", 1, 0), 0);
        zip_file_add(archive, files[index][1], zip_source_buffer(archive, "x", 1, 0), 0);
        assert_int_equal(zip_close(archive), 0);
        assert_contains(lab_error("open made"), files[index][2]);
    }
}

TEST(text_that_only_starts_like_another_format_is_read) {
    assert_reads("[a],[b]\n1,2\n", "[a] number: 1 | [b] number: 2");
    assert_reads("ARROW1,ORC\n1,2\n", "ARROW1 number: 1 | ORC number: 2");
    assert_reads("% fat,b\n1,2\n", "% fat number: 1 | b number: 2");
    assert_string_equal(reading_shown(reading_of("@relation r\n@data\n1,2\n3,5\n",
                                                 &(ReadOptions){.skip = {true, 2}})),
                        "V1 number: 1 3 | V2 number: 2 5");
    assert_contains(reading_error_of((Bytes)BYTES("\x36\x04,\0\x37\x04\n\0"), NULL),
                    "encoding=utf-16");
}
