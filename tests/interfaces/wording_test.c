/* Words that need no quotes, and counts that agree with their nouns. */
#include "support/lab.h"

#include "base/buffer.h"

#include <regex.h>
#include <string.h>

TEST(a_name_with_spaces_needs_no_quotes_and_the_script_has_them) {
    json_t *named = lab_json("open sample:iris; kmeans k=2; name 1 Small shops");
    assert_contains(lab_string(named, "name"), "1 Small shops");
    lab_json("open sample:iris; kmeans k=2; name 2 Bob's  big, odd ones of=kmeans; save n.aster");
    assert_contains(lab_read("n.aster"), "name 2 \"Bob's big, odd ones\" of=kmeans");
    assert_contains(LAB_CALL("--batch", "n.aster").output, "2 Bob's big, odd ones");
}

TEST(nor_do_files_rows_titles_and_new_names) {
    lab_write("my data.csv", "a,b\n1,2\n3,5\n4,4\n");
    assert_true(lab_number(lab_json("open my data.csv header=yes"), "rows") == 3);
    lab_json("open my data.csv; rename a Floor area; pca; save my work.aster; "
             "report r.md title=Two kinds of shop");
    assert_contains(lab_read("r.md"), "# Two kinds of shop");
    assert_contains(lab_read("my work.aster"), "open \"my data.csv\"");
    assert_contains(lab_text("source my work.aster; describe"), "Floor area");
    assert_contains(lab_text("open sample:usarrests; nearest New York n=1"), "New York");
}

TEST(a_word_too_many_is_still_refused_where_it_could_mean_something_else) {
    static const char *const commands[] = {"split half 3", "save a.aster b.aster", "let a b = 1",
                                           "kmeans k=2; name 1 \"Small\" shops",
                                           "sort Species down"};
    for (size_t index = 0; index < sizeof commands / sizeof *commands; index++) {
        assert_contains(lab_error("open sample:iris; %s", commands[index]), "does not expect");
    }
}

/* Rows in two groups, of which the first lies far out, and one lacks a value. */
static void write_small(size_t rows, size_t features) {
    const Matrix blobs = made_blobs(lab_arena(), rows, features, 2, 8, 3);
    BUFFER(text);
    buffer_add(text, "id,g");
    for (size_t feature = 0; feature < features; feature++) {
        buffer_format(text, ",x%zu", feature + 1);
    }
    for (size_t row = 0; row < rows; row++) {
        buffer_format(text, "\nr%zu,%c", row, row == 0 ? 'z' : "ab"[row % 2]);
        for (size_t feature = 0; feature < features; feature++) {
            const double value = matrix_row(&blobs, row)[feature] + (row == 0 ? 90 : 0);
            buffer_add(text, row == 3 ? "," : arena_format(lab_arena(), ",%.2f", value));
        }
    }
    lab_write("small.csv", buffer_text(text));
}

TEST(a_cluster_of_one_has_one_row) {
    write_small(60, 3);
    assert_contains(lab_text("open small.csv; kmeans k=3"), "29, 29 and 1 row.");
}

TEST(nothing_speaks_of_one_in_the_plural) {
    static const char commands[] =
        "describe\ncount g\nrows n=1\ncorrelate\npca n=1\npca n=3\nfactor n=1\nica n=1\nica n=3\n"
        "mds n=1\nselect n=1\npcr x1\nnetwork\nstability of=network runs=1\numap n_epochs=1\n"
        "kmeans k=1\nkmeans k=3 n_init=1 max_iter=1\nsilhouette\nprofile\nexamples n=1\n"
        "compare g\noutcome g\napply kmeans\nmark rows=1\nhclust k=3\nkmedoids k=3\ndbscan\n"
        "hdbscan\nleiden\ngmm k=1 n_init=1\nlpa k=3 n_init=2\ndiscover\noutliers n=1\n"
        "outliers method=mahalanobis\nnearest 1 n=1\nmethods\nexport - x1\ngroup g\ntranspose\n"
        "open small.csv holds=distances\n";
    static const size_t shapes[][2] = {{60, 3}, {60, 1}, {2, 2}, {1, 1}};
    regex_t plural;
    assert_int_equal(regcomp(&plural,
                             "(^|[ \n(])1 (row|column|feature|cluster|component|factor|value|point|"
                             "run|start|epoch|iteration|group|classe|item|dimension)s",
                             REG_EXTENDED),
                     0);
    for (size_t shape = 0; shape < sizeof shapes / sizeof *shapes; shape++) {
        write_small(shapes[shape][0], shapes[shape][1]);
        const Run run = lab_call(commands, (const char *[]){"--repl", "small.csv", NULL});
        const char *said = arena_format(lab_arena(), "%s%s", run.output, run.errors);
        assert_contains(said, "1 row");
        regmatch_t match;
        if (regexec(&plural, said, 1, &match, 0) == 0) {
            fail_msg("%.80s", said + match.rm_so);
        }
    }
    regfree(&plural);
}
