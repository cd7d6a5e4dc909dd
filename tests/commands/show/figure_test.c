#include "support/lab.h"

/* A PNG's width and height are big-endian, at bytes 16 and 20. */
static int png_size(const char *name, size_t offset) {
    const unsigned char *bytes = (const unsigned char *)lab_read(name) + offset;
    return bytes[2] << 8 | bytes[3];
}

TEST(the_extension_chooses_the_format) {
    lab_text("open sample:iris; figure a.svg; figure a.PDF; figure a.png dpi=40; figure a.txt");
    assert_contains(lab_read("a.svg"), "width=\"468pt\"");
    assert_memory_equal(lab_read("a.PDF"), "%PDF-", 5);
    assert_int_equal(png_size("a.png", 16), 260);
    assert_contains(lab_read("a.txt"), " against ");
    assert_lacks(lab_read("a.txt"), "\x1b");
    assert_contains(lab_error("open sample:iris; figure a.jpg"), ".svg");
}

TEST(sizes_are_inches_or_pixels) {
    lab_text("open sample:iris; figure a.png width=4 height=2.5 dpi=50; figure b.png width=800 "
             "height=500; figure c.svg width=480 height=384");
    assert_int_equal(png_size("a.png", 16), 200);
    assert_int_equal(png_size("a.png", 20), 125);
    assert_int_equal(png_size("b.png", 16), 800);
    assert_int_equal(png_size("b.png", 20), 500);
    assert_contains(lab_read("c.svg"), "width=\"360pt\" height=\"288pt\"");
    assert_contains(lab_error("open sample:iris; figure d.png width=800 height=4"),
                    "both in inches");
}

TEST(a_failure_leaves_the_older_file_whole) {
    lab_write("old.png", "older");
    assert_contains(lab_error("open sample:iris; figure old.png width=50 dpi=2400"), "too large");
    assert_string_equal(lab_read("old.png"), "older");
    assert_contains(lab_error("open sample:iris; figure nowhere/a.svg"), "nowhere");
}

TEST(the_data_file_is_never_overwritten) {
    lab_write("data.txt", "x,y\n1.5,2\n2.5,1\n3.5,7\n");
    assert_contains(lab_error("open data.txt; figure data.txt"), "data.txt");
    assert_string_equal(lab_read("data.txt"), "x,y\n1.5,2\n2.5,1\n3.5,7\n");
}

TEST(odd_cells_stay_text) {
    lab_write("odd.csv", "名前,<b>x</b>,=y\n<script>,1.5,2.5\n\x1b[2J,2.5,1.5\ne\u0301,3.5,4.5\n");
    lab_text("open odd.csv; label 名前; plot scatter color=名前; figure odd.svg; figure odd.txt");
    assert_lacks(lab_read("odd.svg"), "<script");
    assert_lacks(lab_read("odd.svg"), "<b>");
    assert_contains(lab_read("odd.txt"), "=y against <b>x</b>");
    assert_contains(lab_read("odd.txt"), "␛[2J");

    assert_int_equal(
        LAB_CALL("--ascii", "-c", "open odd.csv; plot scatter color=名前; figure odd.txt").status,
        0);
    for (const char *byte = lab_read("odd.txt"); *byte != '\0'; byte++) {
        assert_true(*byte == '\n' || (*byte >= ' ' && *byte <= '~'));
    }
}
