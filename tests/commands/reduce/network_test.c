#include "support/expected.h"

#include "base/buffer.h"
#include "learn/reduce/network.h"

#include <math.h>

#define BFI "open sample:bfi; use A1:O5; "
#define SMALL "open sample:bfi; filter row <= 500; use A1:C5; "

static json_t *expected(const char *key) {
    return expected_value("networks/expected.json", key);
}

TEST(centralities_and_communities_match_networktools_and_igraph) {
    json_t *network = lab_json(BFI "network");
    assert_matches(network, expected("centrality"), 5e-4);
    assert_true(json_is_true(lab_at(network, "dense")));
    assert_contains(lab_dump(network, "warnings"), "dense");
    assert_matches(lab_at(lab_json(SMALL "filter row <= 150; network"), "dense"),
                   expected("dense.0"), 0);
    assert_matches(lab_at(lab_json(SMALL "network"), "dense"), expected("dense.1"), 0);
}

TEST(communities_may_be_given_as_columns_or_scores) {
    assert_matches(lab_json(BFI "score open O1:O5; network communities=A?,C1:C5,E?,N?,open"),
                   expected("centrality"), 5e-4);
    json_t *partly = lab_json(BFI "network communities=A1,A2");
    assert_near(lab_number(partly, "bridge_strength.0"), -lab_number(partly, "matrix.0.1"), 0);
    assert_near(lab_number(partly, "bridge_strength.2"), 0, 0);
    assert_contains(lab_error(BFI "network communities=A1:A5,A5:C5"), "A5 is in both");
    assert_contains(lab_error(BFI "network communities=A1:A5,age"), "age holds none");
}

/* The tolerances are about four times the sampling error of the two programs' resamples. */
TEST(stability_agrees_with_bootnet) {
    json_t *study = lab_json(SMALL "network; stability of=network");
    assert_matches(study, expected("intervals"), 0.03);
    assert_matches(lab_at(study, "dropped"), expected("dropped"), 1e-9);
    assert_matches(lab_at(study, "strength_correlation"), expected("strength_correlation"), 0.04);
    assert_matches(study, expected("cs"), 0.08); /* one level */
}

TEST(a_network_of_noise_is_unstable) {
    assert_near(
        lab_number(lab_json("simulate noise n=200 p=8; network gamma=0; stability runs=100"), "cs"),
        0, 0);
}

static void check_refit(void) {
    static const size_t widths[] = {2, 7, 19};
    for (size_t index = 0; index < 3; index++) {
        SCRATCH(scratch);
        Task task = task_start(1, NULL);
        const size_t count = widths[index];
        const Matrix data = made_blobs(scratch, 400, count, 5, 4, 7);
        Invertible source;
        Network fit;
        Network refit;
        assert_ok(invertible_correlations(SAMPLE_OF(data), CORRELATION_PEARSON, "", NULL, scratch,
                                          &source, &task),
                  &task.error);
        assert_ok(network_fit(&source, 0.5, scratch, &fit, &task), &task.error);
        assert_ok(network_refit(&source, 0.5, scratch, &refit, &task), &task.error);
        assert_int_equal(refit.chosen, fit.chosen);
        assert_int_equal(refit.edges, fit.edges);
        for (size_t cell = 0; cell < count * count; cell++) {
            assert_near(refit.weights.values[cell], fit.weights.values[cell], 2e-4);
        }
    }
}

TEST(the_solver_for_resamples_finds_the_same_network) {
    each_kernel_level(check_refit);
}

TEST(frequencies_are_resampled_as_the_rows_that_they_stand_for) {
    BUFFER(counted);
    BUFFER(repeated);
    buffer_add(counted, "a,b,c,n\n");
    buffer_add(repeated, "a,b,c\n");
    for (int cell = 0; cell < 27; cell++) {
        const int a = cell / 9;
        const int b = cell / 3 % 3;
        const int c = cell % 3;
        const int count = 1 + 9 * (a == b) + 5 * (b == c);
        buffer_format(counted, "%d,%d,%d,%d\n", a, b, c, count);
        for (int copy = 0; copy < count; copy++) {
            buffer_format(repeated, "%d,%d,%d\n", a, b, c);
        }
    }
    lab_write("counted.csv", buffer_text(counted));
    lab_write("repeated.csv", buffer_text(repeated));
    json_t *ours = lab_json(
        "open counted.csv; use a b c weight=n weights=frequency; network; stability runs=50");
    json_t *plain = lab_json("open repeated.csv; use a b c; network; stability runs=50");
    assert_true(lab_number(plain, "ci_low.0.1") > 0.2);
    assert_matches(lab_at(ours, "ci_low"), lab_at(plain, "ci_low"), 1e-3);
    assert_matches(lab_at(ours, "cs"), lab_at(plain, "cs"), 0);
}

TEST(missing_cells_are_kept_and_what_cannot_be_resampled_is_explained) {
    json_t *kept = lab_json(SMALL "use A1:C5 missing=keep; network; stability runs=20");
    assert_near(lab_number(kept, "rows_used"), 500, 0);
    assert_contains(lab_dump(kept, "warnings"), "only 20 runs");
    assert_contains(lab_error(SMALL "network; stability runs=5"), "runs=10");
    assert_contains(lab_error("simulate factor n=22 p=20; network; stability runs=20"),
                    "Most bootstrap samples");

    lab_write("table.csv", "name,a,b,c\na,1,.5,.3\nb,.5,1,.4\nc,.3,.4,1\n");
    assert_contains(lab_error("open table.csv n=200; network; stability"), "correlations");
}

TEST(it_is_drawn_and_written_up) {
    const char *text =
        lab_text(SMALL "network; plot communities; plot centrality; stability runs=20; plot; "
                       "plot dropping; plot intervals; methods; report out.md");
    assert_contains(text, "Communities of the network");
    assert_contains(text, "Centrality as rows are dropped");
    assert_contains(text, "C4 - C5");
    assert_contains(text, "Epskamp, S.");
    assert_contains(lab_read("out.md"), "Correlation stability (CS)");
}

TEST(intervals_and_p_values_of_correlations_match_psych) {
    json_t *ours = lab_json(
        "open sample:bfi; filter row <= 150; correlate A1:A4 missing=pairwise intervals=yes");
    const char *key;
    json_t *values;
    json_t *theirs = expected("pearson");
    json_object_foreach(theirs, key, values) {
        for (size_t first = 0, pair = 0; first < 4; first++) {
            for (size_t second = first + 1; second < 4; second++) {
                const char *path = arena_format(lab_arena(), "%s.%zu.%zu", key, second, first);
                assert_near(lab_number(ours, path),
                            json_number_value(json_array_get(values, pair++)), 1e-9);
            }
        }
    }

    json_t *ranked = lab_json("open sample:iris; correlate Sepal.* method=spearman intervals=yes");
    const double r = lab_number(ranked, "matrix.0.1");
    assert_matches(lab_at(ranked, "p.0.1"), expected("spearman"), 1e-9);
    assert_near(lab_number(ranked, "ci_low.0.1"),
                tanh(atanh(r) - 1.959964 * sqrt((1 + r * r / 2) / 147)), 1e-6);
}

/* The standard errors of Fisher's z are from leaving each row out of lavaan's lavCor in turn. */
TEST(polychoric_intervals_match_the_jackknife) {
    const char *const pairs[] = {"A1 A2", "N1 N2"};
    const double errors[] = {0.05814, 0.06696};
    for (size_t pair = 0; pair < 2; pair++) {
        json_t *ours = lab_json(
            "open sample:bfi; filter row <= 500; correlate %s method=polychoric intervals=yes",
            pairs[pair]);
        const double z = atanh(lab_number(ours, "matrix.0.1"));
        const double error = (z - atanh(lab_number(ours, "ci_low.0.1"))) / 1.959964;
        assert_near(error, errors[pair], 0.02 * errors[pair]);
        assert_near(lab_number(ours, "p.0.1") / erfc(fabs(z) / error / sqrt(2)), 1, 1e-3);
    }
    json_t *perfect = lab_json(
        "open sample:bfi; let same = A1; correlate A1 same method=polychoric intervals=yes");
    assert_true(json_is_null(lab_at(perfect, "ci_low.0.1")));
}

TEST(weights_set_the_size_behind_an_interval) {
    lab_write("w.csv", "x,y,w\n1,2,1\n2,1,1\n3,4,2\n4,3,2\n5,7,4\n6,,5\n");
    const char *script = "open w.csv; use x y weight=w weights=%s; correlate intervals=yes %s";
    for (size_t way = 0; way < 2; way++) {
        const char *missing = way == 0 ? "" : "missing=pairwise";
        assert_near(lab_number(lab_json(script, "frequency", missing), "n.0.1"), 10, 0);
        assert_near(lab_number(lab_json(script, "sampling", missing), "n.0.1"), 100.0 / 26, 1e-9);
    }
}

TEST(taxometric_warns_of_correlations_within_groups_as_rtaxometrics_does) {
    json_t *iris = lab_json("open sample:iris; taxometric base_rate=0.4 samples=2");
    assert_matches(lab_at(iris, "within"), expected("within"), 0.005);
    assert_contains(lab_dump(iris, "warnings"), "Within a supposed class");

    const Matrix noise = made_blobs(lab_arena(), 600, 4, 1, 0, 3);
    for (size_t cell = 0; cell < (size_t)300 * 4; cell++) {
        noise.values[cell] += 3;
    }
    lab_write_matrix("taxon.csv", &noise);
    assert_string_equal(
        lab_dump(lab_json("open taxon.csv; taxometric base_rate=0.5 samples=2"), "warnings"), "[]");
}

TEST(an_empty_network_gets_advice_and_no_band) {
    const char *empty = "simulate noise n=60 p=8; network; stability runs=20";
    const char *text = lab_text("%s; methods", empty);
    assert_contains(text, "gamma=0");
    assert_lacks(text, "unstable");
}
