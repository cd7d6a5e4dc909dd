#include "base/buffer.h"
#include "base/macros.h"
#include "base/text.h"
#include "support/lab.h"
#include "table/read.h"

#include <string.h>
#include <sys/stat.h>

static Table opened(const char *name) {
    Reading reading;
    Task task = task_start(1, NULL);
    assert_ok(read_file(lab_path(name), &(ReadOptions){0}, lab_arena(), &reading, &task),
              &task.error);
    return reading.table;
}

static const Column *column_named(const Table *table, const char *name) {
    const size_t position = table_position(table, name);
    assert_true(position < table->column_count);
    return table->columns[position];
}

TEST(scores_stay_with_their_person) {
    const char *const rows[] = {"p1,9,9,1", "p2,1,2,1", "p3,8,9,7", "p4,2,1,2", "p5,3,,3",
                                "p6,9,7,8", "p7,1,1,3", "p8,7,8,9", "p9,2,3,1", "p10,8,8,6"};
    BUFFER(all);
    BUFFER(eight);
    buffer_add(all, "id,a,b,c\n");
    buffer_add(eight, "id,a,b,c\n");
    for (size_t row = 0; row < COUNT_OF(rows); row++) {
        buffer_format(all, "%s\n", rows[row]);
        buffer_format(eight, "%s\n", row == 0 || row == 4 ? "" : rows[row]);
    }
    lab_write("all.csv", buffer_text(all));
    lab_write("eight.csv", buffer_text(eight));
    const char *analysis = "pca n=2; kmeans k=2";
    const char *exported = "id pca.1 pca.2 kmeans";
    lab_text("open all.csv; filter id != \"p1\"; %s; sort b; export a.csv %s rows=all;"
             "open eight.csv; %s; export b.csv %s",
             analysis, exported, analysis, exported);

    const char *whole = lab_read("a.csv");
    assert_contains(whole, "kmeans\n1,p1,,,\n2,p2,");
    assert_contains(whole, "\n5,p5,,,\n6,p6,");
    size_t compared = 0;
    for (const char *line = strstr(lab_read("b.csv"), "\n1,"); line[1] != '\0';
         line = strchr(line + 1, '\n')) {
        const char *cells = strchr(line, ',');
        assert_contains(whole, arena_slice(lab_arena(), cells, strcspn(cells, "\n") + 1));
        compared++;
    }
    assert_int_equal(compared, 8);
}

TEST(formulas_stay_text_and_come_back_as_they_were) {
    lab_write("odd.csv",
              "=name,x\n=1+1,-1\n@a,2\n\"-b, c\",3\n\u6f22\u5b57,4\n\x1b[2J,5\n'tis,6\n");
    lab_text("open odd.csv; export a.csv");
    assert_string_equal(lab_read("a.csv"),
                        "row,\"'=name\",x\n1,\"'=1+1\",-1\n2,\"'@a\",2\n3,\"'-b, c\",3\n"
                        "4,\u6f22\u5b57,4\n5,\x1b[2J,5\n6,'tis,6\n");
    const Table table = opened("a.csv");
    assert_string_equal(column_named(&table, "=name")->levels[1], "=1+1");
}

TEST(export_then_open_gives_the_same_table_in_every_format) {
    const char *const texts[] = {
        "plain", "\" padded\"", "\"a,\"\"b\"\"\"", "\"two\nlines\"", "''=x", "\u00e9;", ""};
    Random random = random_stream(8, 0);
    BUFFER(text);
    buffer_add(text, "code,big,day,note,x,keep\n");
    for (int row = 0; row < 200; row++) {
        const char *note = texts[random_below(&random, COUNT_OF(texts))];
        buffer_format(text, "%04d,90071992547409%03d,2024-02-%02d,%s,", row, row, 1 + row % 28,
                      note);
        if (row % 9 != 0) {
            buffer_format(text, "%.17g",
                          ldexp(random_normal(&random), (int)random_below(&random, 200) - 100));
        }
        buffer_format(text, ",%d\n", row % 3);
    }
    lab_write("in.csv", buffer_text(text));
    lab_text("open in.csv; filter keep > 0; export first.csv");
    assert_contains(lab_read("first.csv"), "\n2,0001,90071992547409001,2024-02-02,");

    const char *const endings[] = {"csv", "tsv", "sav", "zsav", "dta"};
    for (size_t index = 0; index < COUNT_OF(endings); index++) {
        json_t *again =
            lab_json("open first.csv; export t.%s; open t.%s; export again.csv; open again.csv",
                     endings[index], endings[index]);
        assert_string_equal(lab_read("again.csv"), lab_read("first.csv"));
        assert_string_equal(lab_dump(again, "types"),
                            "[\"id\",\"id\",\"date\",\"text\",\"number\",\"number\"]");
    }
}

TEST(labels_go_back_to_spss_and_stata) {
    lab_text("open %s; rename height \"Height (m)\"; rename town with; export o.sav; export o.dta; "
             "export o.csv mood values=labels",
             lab_fixture("files/people.sav"));
    const char *const names[] = {"o.sav", "o.dta"};
    for (size_t index = 0; index < COUNT_OF(names); index++) {
        const Table table = opened(names[index]);
        assert_string_equal(column_named(&table, "Height_m")->description,
                            "Height (m): Height in metres");
        assert_string_equal(column_named(&table, "vwith")->description, "with");
        assert_string_equal(column_value_label(column_named(&table, "mood"), 3), "high");
    }
    assert_string_equal(lab_read("o.csv"), "row,mood\n1,low\n2,high\n3,\n4,\n");
}

TEST(long_text_is_written_whole_and_filtered_text_not_at_all) {
    BUFFER(text);
    buffer_add(text, "x,essay\n1,short\n2,secret\n3,");
    buffer_repeat(text, "long", 800);
    lab_write("long.csv", buffer_text(text));
    lab_text("open long.csv; filter x != 2; export l.sav; export l.dta");

    const char *const names[] = {"l.sav", "l.dta"};
    for (size_t index = 0; index < COUNT_OF(names); index++) {
        const Table table = opened(names[index]);
        assert_int_equal(strlen(column_named(&table, "essay")->levels[2]), 3200);
        Bytes bytes;
        Error error;
        assert_ok(file_read(lab_path(names[index]), 1 << 20, lab_arena(), &bytes, &error), &error);
        assert_null(memmem(bytes.data, bytes.size, "secret", 6));
    }
}

TEST(a_results_table_is_written_in_full_precision) {
    json_t *pca = lab_json("open sample:iris; pca n=2");
    lab_text("open sample:iris; pca n=2; export l.csv of=pca table=loadings");
    const Table table = opened("l.csv");
    assert_int_equal(table.rows, 4);
    assert_near(table.columns[1]->numbers[0], lab_number(pca, "loadings.0.0"), 0);
    assert_contains(lab_error("open sample:iris; pca; export l.csv of=pca table=nothing"),
                    "loadings");
}

TEST(stale_results_are_marked_beside_fresh_ones) {
    const char *start = "open sample:iris; kmeans k=2; filter species != \"setosa\"";
    json_t *alone = lab_json("%s; export s.csv", start);
    assert_contains(lab_dump(alone, "names"), "kmeans");
    assert_contains(lab_string(alone, "warnings.0"), "kmeans is stale");

    json_t *beside = lab_json("%s; pca n=1; export s.csv", start);
    assert_lacks(lab_dump(beside, "names"), "\"kmeans\"");
    assert_contains(lab_dump(beside, "names"), "\"kmeans_stale\"");
    assert_contains(lab_string(beside, "warnings.0"), "kmeans is stale");
}

TEST(the_data_file_is_never_overwritten) {
    lab_write("mine.csv", "x\n1\n");
    assert_contains(lab_error("open mine.csv; export ./mine.csv"), "never overwritten");
    assert_contains(lab_error("open mine.csv; export nowhere/out.csv"), "Make its folder first");
    assert_string_equal(lab_read("mine.csv"), "x\n1\n");
}

TEST(a_profile_or_the_table_on_show_can_be_exported) {
    lab_write("pairs.csv", "x,y\n0,1\n2,3\n1,2\n10,20\n12,22\n");
    lab_json("open pairs.csv; kmeans k=2; export made.csv of=kmeans table=profile; profile; "
             "export kept.csv of=kmeans table=profile; export main.csv of=kmeans; "
             "count kmeans; export count.csv table=table");
    assert_string_equal(lab_read("made.csv"), lab_read("kept.csv"));
    assert_contains(lab_read("main.csv"), ",11,21");
    assert_string_equal(lab_read("count.csv"), "kmeans,rows,share\n1,3,0.6\n2,2,0.4\n");

    json_t *stale = lab_json("open pairs.csv; pca; filter x > 0; export stale.csv of=pca");
    assert_contains(lab_string(stale, "warnings.0"), "pca is stale");
    assert_contains(lab_error("open pairs.csv; export none.csv table=loadings"), "No result has");
}

TEST(the_names_of_clusters_become_value_labels) {
    lab_json("open sample:iris; kmeans k=2; name 2 \"small\"; export named.sav");
    const Table table = opened("named.sav");
    assert_contains(column_value_label(column_named(&table, "kmeans"), 2), "small");
}

TEST(what_a_format_cannot_hold_is_shortened_between_letters_or_refused) {
    BUFFER(text);
    buffer_add(text, "str1,Rate ");
    buffer_repeat(text, "\u00e9", 100);
    buffer_add(text, " [tea],essay\n1e308,2,");
    buffer_repeat(text, "x", 32768);
    lab_write("much.csv", buffer_text(text));
    assert_contains(lab_error("open much.csv; export m.sav"), "32,767 bytes");
    assert_contains(lab_error("open much.csv; export m.dta"), "cannot hold the table");

    json_t *written = lab_json("open much.csv; let str1 = 1; export m.dta");
    assert_contains(lab_string(written, "warnings.0"), "cut 1 label short");
    const Table table = opened("m.dta");
    assert_string_equal(table.columns[0]->name, "vstr1");
    assert_contains(table.columns[1]->description, "\u00e9...\u00e9");
    assert_contains(table.columns[1]->description, "[tea]");
    assert_int_equal(text_width(table.columns[1]->description), 80);
}

/* Larger than what is held of a file, or of the account of it, at one time. */
TEST(a_long_table_comes_back_from_spss_and_stata) {
    lab_json("simulate blobs n=60000 p=8; export long.csv; export long.sav; export long.dta; "
             "open long.sav; export spss.csv; open long.dta; export stata.csv");
    assert_true(strcmp(lab_read("spss.csv"), lab_read("long.csv")) == 0);
    assert_true(strcmp(lab_read("stata.csv"), lab_read("long.csv")) == 0);
}

TEST(a_folder_is_not_replaced) {
    assert_int_equal(mkdir(lab_path("folder.csv"), 0700), 0);
    assert_contains(lab_error("open sample:iris; export folder.csv"), "not a regular file");
}

TEST(a_screening_that_chose_the_rows_is_not_marked_stale) {
    const char *start = "open sample:bfi; filter row <= 300; careless A1:O5";
    json_t *kept =
        lab_json("%s; filter careless.flag == 0; filter age > 18; pca n=1; export c.csv", start);
    assert_contains(lab_dump(kept, "names"), "\"careless.flag\"");
    assert_string_equal(lab_dump(kept, "warnings"), "[]");

    json_t *usual =
        lab_json("open sample:iris; outliers; filter outliers.flag == 0; pca; export c.csv");
    assert_lacks(lab_dump(usual, "names"), "_stale");

    const char *const others[] = {"filter age > 18", "filter careless.flag == 0; recode A1 = 7 - .",
                                  "filter careless.flag == 0; filter off"};
    for (size_t index = 0; index < 3; index++) {
        json_t *stale = lab_json("%s; %s; pca n=1; export c.csv", start, others[index]);
        assert_contains(lab_dump(stale, "names"), "\"careless.flag_stale\"");
    }
}

TEST(data_hold_a_clusters_name_without_the_caution) {
    lab_write("spent.csv", "x\n1\n2\n3\n50\n51\n");
    const char *start = "open spent.csv; kmeans k=2; name 1 Loyal";
    lab_json("%s; export labels.csv values=labels; export codes.csv; export spent.sav", start);
    assert_contains(lab_read("labels.csv"), "3,3,Loyal\n4,50,2\n");
    assert_contains(lab_read("codes.csv"), "3,3,1,Loyal\n");
    lab_json("open spent.sav; export again.csv kmeans values=labels");
    assert_contains(lab_read("again.csv"), ",Loyal\n");
    assert_contains(lab_text("%s; profile", start), "1 Loyal (provisional)");
}
