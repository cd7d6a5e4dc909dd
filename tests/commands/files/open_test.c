#include "support/lab.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

TEST(a_sample_opens_with_its_names_and_types) {
    json_t *opened = lab_json("open sample:iris");
    assert_near(lab_number(opened, "rows"), 150, 0);
    assert_string_equal(lab_dump(opened, "types"),
                        "[\"number\",\"number\",\"number\",\"number\",\"text\"]");
    assert_contains(lab_error("open sample:irs"), "iris");
    assert_contains(lab_error("open bfi"), "For the sample, write sample:bfi.");
}

/* Few machines have one installed, and a missing locale would silently be C. */
static void provide_german_locale(void) {
    const char *build =
        arena_format(lab_arena(), "localedef -i de_DE -f UTF-8 '%s/de_DE.UTF-8'", lab_folder());
    assert_int_equal(system(build), 0);
    setenv("LOCPATH", lab_folder(), 1);
    assert_int_equal(system("LC_ALL=de_DE.UTF-8 locale decimal_point | grep -qx ,"), 0);
}

TEST(decimal_marks_are_announced_and_pinned_in_any_locale) {
    provide_german_locale();
    lab_write("comma.csv", "x;k\n0,250;a\n1,125;a\n3,5;a\n");
    lab_write("point.csv", "x,k\n0.250,a\n1.125,a\n3.5,a\n");
    const char *const locales[] = {"de_DE.UTF-8", "C"};
    for (size_t index = 0; index < 2; index++) {
        setenv("LC_ALL", locales[index], 1);
        const char *said = lab_text("open comma.csv; export a.csv; save a.aster; open point.csv; "
                                    "export b.csv; save b.aster");
        assert_contains(said, "semicolon-separated, with a decimal comma");
        assert_contains(lab_read("a.aster"), "delimiter=semicolon decimal=comma header=1 skip=0");
        assert_contains(said, "comma-separated, with a decimal point");
        assert_contains(lab_read("b.aster"), "point.csv delimiter=comma decimal=point");
        assert_string_equal(lab_read("a.csv"), "row,x,k\n1,0.25,a\n2,1.125,a\n3,3.5,a\n");
        assert_string_equal(lab_read("b.csv"), lab_read("a.csv"));
    }
    unsetenv("LC_ALL");
    unsetenv("LOCPATH");
}

TEST(words_among_numbers_are_counted_located_and_left_out_of_a_summary) {
    lab_write("words.csv", "k,v\na,1\na,2\na,\na,.\na,NA\na,#NULL!\na,3x\na,inf\na,0x10\na,6\n");
    json_t *described = lab_json("open words.csv; describe v");
    const char *const keys[] = {"n", "missing", "strays", "mean", "min", "max"};
    const double expected[] = {3, 7, 3, 3, 1, 6};
    for (size_t key = 0; key < 6; key++) {
        assert_near(lab_number(lab_at(described, "columns.0"), keys[key]), expected[key], 1e-12);
    }
    assert_contains(lab_dump(described, "warnings"), "on line 8");
}

TEST(the_command_that_a_warning_gives_makes_the_word_zero_and_nothing_else) {
    lab_write("my drinks.txt", "n:pain\nNone:None\n:Mild\n3:None\n<2:Mild\n4:None\n5:None\n");
    const char *warning = lab_string(lab_json("open \"my drinks.txt\" delimiter=:"), "warnings.0");
    assert_non_null(strstr(warning, "open "));
    lab_text("%s; export out.csv", strstr(warning, "open "));
    assert_string_equal(lab_read("out.csv"), "row,n,pain\n1,0,None\n2,,Mild\n3,3,None\n4,0,Mild\n"
                                             "5,4,None\n6,5,None\n");
    assert_contains(lab_error("open out.csv words=none"), "as in words=none:0");
}

TEST(what_was_ambiguous_is_pinned) {
    lab_write("p.txt",
              "age   share\ngone    0.5\n31      51%\ngone\n45      0.2\n52       7%\n\nThe end\n");
    lab_text("open p.txt; save p.aster");
    const char *const pins[] = {"delimiter=fixed", "footer=1", "mixed=numbers", "percent=fraction"};
    for (size_t index = 0; index < 4; index++) {
        assert_contains(lab_read("p.aster"), pins[index]);
    }
}

TEST(a_saved_line_without_mixed_keeps_such_a_column_text) {
    lab_write("ages.csv", "age\ngone\n31\ngone\n45\n52\n");
    json_t *opened = lab_json("open ages.csv");
    assert_string_equal(lab_string(opened, "types.0"), "number");
    const char *checksum = lab_string(opened, "checksum");
    assert_string_equal(lab_string(lab_json("open ages.csv checksum=%s", checksum), "types.0"),
                        "text");
    assert_string_equal(lab_string(lab_json("open ages.csv checksum=1234"), "types.0"), "number");
}

TEST(an_option_may_not_name_what_the_file_lacks) {
    const char *labelled = lab_fixture("files/people.sav");
    lab_write("plain.csv", "height,age\n1,2\n");
    assert_contains(lab_error("open plain.csv sheet=1"), "not a workbook");
    assert_contains(lab_error("open plain.csv text=hieght"), "Did you mean height?");
    assert_contains(lab_error("open plain.csv skip=5"), "below the lines that skip= leaves out");
    assert_contains(lab_error("open plain.csv decimal=colon"), "point, comma or mixed");
    assert_contains(lab_error("open %s skip=1", labelled), "says itself where its data are");
    assert_contains(lab_error("open %s encoding=ascii", labelled), "encoding that was given");
}

TEST(options_take_the_usual_spellings) {
    lab_write("odd.txt", "a title\n1:2,5\n3:-99\n");
    json_t *described =
        lab_json("open odd.txt delimiter=: decimal=, header=no skip=1 missing=-99; describe V2");
    assert_near(lab_number(described, "columns.0.mean"), 2.5, 0);
    lab_write("two.csv", "a;b\tc\n1;2\t3\n");
    assert_string_equal(lab_string(lab_json("open two.csv delimiter=\";\""), "names.0"), "a");
    assert_string_equal(lab_string(lab_json("open two.csv delimiter=tab"), "names.0"), "a;b");
    assert_contains(lab_error("open two.csv delimiter=colon"), "one ASCII character");
    assert_contains(lab_error("open two.csv header=maybe"), "yes, no");
}

TEST(a_replay_warns_when_the_data_have_changed) {
    mkdir(lab_path("study"), 0700);
    lab_write("study/d.csv", "x,y\n1,2\n3,5\n");
    lab_text("open study/d.csv; export study/out.csv y; save study/s.aster");
    assert_int_equal(rename(lab_path("study"), lab_path("moved")), 0);
    Run run = LAB_CALL("--json", "--batch", "moved/s.aster");
    assert_int_equal(run.status, 0);
    assert_string_equal(lab_dump(run.objects, "0.warnings"), "[]");

    lab_write("moved/d.csv", "x,y\n1,2\n3,6\n");
    run = LAB_CALL("--json", "--batch", "moved/s.aster");
    assert_int_equal(run.status, 0);
    assert_contains(lab_string(run.objects, "0.warnings.0"), "has changed");

    lab_write("moved/d.csv", "x\n1\n3\n");
    assert_int_equal(LAB_CALL("--batch", "moved/s.aster").status, 1);
    assert_string_equal(lab_read("moved/out.csv"), "row,y\n1,2\n2,6\n");
}

TEST(data_can_come_on_standard_input) {
    const char *const commands[] = {"open -", "open /dev/stdin"};
    for (size_t index = 0; index < 2; index++) {
        const Run run = lab_call("x,y\n1,2\n3,4\n",
                                 (const char *const[]){"--json", "-c", commands[index], NULL});
        assert_near(lab_number(run.objects, "0.rows"), 2, 0);
    }
}

TEST(data_can_come_through_a_named_pipe) {
    const char *path = lab_path("pipe");
    assert_int_equal(mkfifo(path, 0600), 0);
    if (fork() == 0) {
        alarm(20);
        FILE *stream = fopen(path, "w");
        _exit(stream == NULL || fputs("x,y\n1,2\n", stream) < 0 || fclose(stream) != 0);
    }
    assert_near(lab_number(lab_json("open pipe"), "rows"), 1, 0);
}

TEST(labelled_groups_are_no_default_features_but_labelled_items_are) {
    const char *path = lab_fixture("files/plants.sav");
    assert_contains(lab_text("open %s", path), "Labelled groups");
    assert_int_equal(json_array_size(lab_at(lab_json("open %s; pca n=1", path), "loadings")), 3);
    assert_int_equal(
        json_array_size(lab_at(lab_json("open %s numbers=kind; pca n=1", path), "loadings")), 4);
}

TEST(what_is_no_data_file_is_named) {
    lab_write("empty.csv", "");
    lab_write("old.xls", "\xd0\xcf\x11\xe0");
    lab_write("fake.sav", "x,y\n1,2\n");
    assert_contains(lab_error("open emty.csv"), "Did you mean empty.csv?");
    assert_contains(lab_error("open empty.csv"), "is empty");
    assert_contains(lab_error("open ."), "is a folder");
    assert_contains(lab_error("open old.xls"), "damaged or cut off");
    assert_contains(lab_error("open fake.sav"), "wrong ending");
}

TEST(the_counts_above_word_vectors_are_no_row_and_their_quotes_are_letters) {
    lab_write("words.vec", "4 3\nthe 1 0.5 2 \n\"we 2 0.25 1 \n, 3 0.75 5 \n1990 6 0.5 4 \n");
    lab_json("open words.vec; save words.aster");
    assert_contains(lab_read("words.aster"), "quote=none");
    assert_contains(lab_read("words.aster"), "skip=1");
    const char *shown = lab_text("open words.vec; rows");
    assert_contains(shown, "4 rows and 4 columns");
    assert_contains(shown, "\"we");
    assert_lacks(shown, "Warning");

    lab_write("short.txt", "4 3\n7 1 0.5 2\n8 2 0.25 1\n9 3 0.75 5\n");
    assert_contains(lab_text("open short.txt"), "4 rows and 4 columns");
}
