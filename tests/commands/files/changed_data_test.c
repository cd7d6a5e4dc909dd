/* Saved scripts, run again on the same data and on others. */
#include "support/lab.h"

#include "base/buffer.h"

#include <math.h>
#include <string.h>

typedef struct Group {
    int rows;
    double days;
} Group;

static void write_groups(Group first, Group second) {
    BUFFER(text);
    buffer_add(text, "days,orders,plan\n");
    for (int row = 0; row < first.rows + second.rows; row++) {
        const double days = row < first.rows ? first.days : second.days;
        buffer_format(text, "%g,%g,%s\n", days + row % 7, 20 - days / 25 + row % 3 / 4.0,
                      days > 200 ? "none" : "paid");
    }
    lab_write("c.csv", buffer_text(text));
}

static void save_in_may(const char *commands) {
    write_groups((Group){30, 400}, (Group){20, 30});
    lab_json("open c.csv; %s; save s.aster", commands);
}

static void write_june(void) {
    write_groups((Group){15, 402}, (Group){40, 29});
}

static Run replay(void) {
    return LAB_CALL("--batch", "s.aster");
}

static void edit_script(const char *from, const char *to) {
    const char *script = lab_read("s.aster");
    const char *at = strstr(script, from);
    assert_non_null(at);
    lab_write("s.aster", arena_format(lab_arena(), "%.*s%s%s", (int)(at - script), script, to,
                                      at + strlen(from)));
}

TEST(a_name_follows_its_cluster) {
    static const char *const methods[] = {
        "kmeans k=2",
        "hclust k=2",
        "dbscan eps=0.5",
        "pca; kmeans k=2 on=pca",
        "pca n=1; use pca.1; kmeans k=2",
        "use days plan; kmedoids k=2 metric=gower",
        "kmeans k=2; rename days `days: away`",
    };
    for (size_t index = 0; index < sizeof methods / sizeof *methods; index++) {
        save_in_may(arena_format(lab_arena(), "%s; name 1 Lapsed; name 2 Active", methods[index]));
        Run run = replay();
        assert_string_equal(run.errors, "");
        assert_contains(run.output, "\"1 Lapsed");

        write_june();
        run = replay();
        assert_int_equal(run.status, 0);
        assert_contains(run.output, "\"2 Lapsed");
        assert_contains(run.output, "\"1 Active");
    }
}

static void write_rings(int inner, int outer) {
    BUFFER(text);
    buffer_add(text, "x,y\n");
    for (int row = 0; row < inner + outer; row++) {
        const double angle = 2 * M_PI * row / (row < inner ? inner : outer);
        const double radius = row < inner ? 1 : 5;
        buffer_format(text, "%.4f,%.4f\n", radius * cos(angle), radius * sin(angle));
    }
    lab_write("c.csv", buffer_text(text));
}

TEST(rings_round_one_centre_are_told_apart) {
    write_rings(60, 90);
    lab_json("open c.csv; dbscan eps=0.5; name 1 Outer; save s.aster");
    write_rings(100, 70);
    assert_contains(replay().output, "\"2 Outer");
}

TEST(the_script_stops_where_no_cluster_matches) {
    save_in_may("kmeans k=2; name 1 Lapsed");
    write_groups((Group){30, 90}, (Group){20, 30});
    const Run run = replay();
    assert_int_equal(run.status, 1);
    assert_contains(run.errors, "plainly matches the one that was named \"Lapsed\"");
}

TEST(two_names_never_land_on_one_cluster) {
    write_june();
    assert_contains(lab_error("open c.csv; kmeans k=2; name 1 A centre=days:404:2; "
                              "name 2 B centre=days:406:2"),
                    "both match cluster 2");
    save_in_may("kmeans k=2; name 1 Gone; name 1 Lapsed");
    write_june();
    assert_contains(replay().output, "\"2 Lapsed");
}

TEST(a_cluster_picked_by_number_must_be_the_same) {
    static const char *const picks[] = {"filter kmeans == 2", "let active = kmeans in (2)",
                                        "mark where=\"kmeans > 1\"", "let copy = kmeans"};
    for (size_t index = 0; index < sizeof picks / sizeof *picks; index++) {
        save_in_may(arena_format(lab_arena(), "kmeans k=2; %s", picks[index]));
        assert_int_equal(replay().status, 0);
        write_groups((Group){35, 401}, (Group){18, 31});
        assert_int_equal(replay().status, 0);
        write_june();
        assert_contains(replay().errors, "that cluster is now number");
    }
    save_in_may("dbscan eps=0.5; filter dbscan != 0");
    write_june();
    assert_int_equal(replay().status, 0);
}

TEST(a_row_picked_by_number_must_be_the_same) {
    static const char *const picks[] = {"filter row != 17", "mark rows=16..17", "nearest 17"};
    for (size_t index = 0; index < sizeof picks / sizeof *picks; index++) {
        save_in_may(picks[index]);
        write_groups((Group){30, 400}, (Group){45, 30});
        assert_int_equal(replay().status, 0);
        write_june();
        assert_contains(replay().errors, "picks rows by number");
    }
}

/* As another build would have saved it. */
static void spoil_fingerprints(void) {
    char *script =
        ARENA_COPY(lab_arena(), char, lab_read("s.aster"), strlen(lab_read("s.aster")) + 1);
    for (char *at = strstr(script, "fingerprint="); at; at = strstr(at + 1, "fingerprint=")) {
        char *last = strchr(at, '\n') - 1;
        *last = *last == '0' ? '1' : '0';
    }
    lab_write("s.aster", script);
}

static size_t count_differing(void) {
    const Run run = LAB_CALL("--json", "--batch", "s.aster");
    assert_int_equal(run.status, 0);
    size_t count = 0;
    for (const char *at = run.output; (at = strstr(at + 1, "fingerprint differs")) != NULL;) {
        count++;
    }
    return count;
}

TEST(a_result_that_differs_on_the_same_data_is_pointed_out) {
    save_in_may(
        "let cost = \"\\$a\"; filter days > 0; pca; describe; kmeans k=2; twin on; twin off; "
        "filter kmeans == 1; filter kmeans == 2; correlate missing=pairwise");
    assert_int_equal(count_differing(), 0);
    spoil_fingerprints();
    assert_int_equal(count_differing(), 3);
    edit_script("describe", "count plan # a look changes nothing");
    assert_int_equal(count_differing(), 3);
}

TEST(edits_and_other_data_are_no_surprise) {
    save_in_may("pca; kmeans k=2; silhouette");
    spoil_fingerprints();
    edit_script("k=2", "k=3");
    assert_int_equal(count_differing(), 1);
    edit_script("\npca", "\nfilter days > 31\npca");
    assert_int_equal(count_differing(), 0);

    save_in_may("pca; kmeans k=2");
    write_june();
    assert_int_equal(count_differing(), 0);
}

TEST(a_fit_to_changed_data_may_place_unchanged_rows_otherwise) {
    lab_write("d.csv", "days,orders\n10,20\n380,5\n215,11\n");
    save_in_may("kmeans k=2; open d.csv; apply kmeans; profile");
    spoil_fingerprints();
    assert_int_equal(count_differing(), 3);
    write_june();
    assert_int_equal(count_differing(), 0);
}
