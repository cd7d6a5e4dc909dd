/* A default fit is a finished fit, whatever the seed. */
#include "support/lab.h"

#include <math.h>

static const char *const shapes[] = {"full", "tied", "diag", "spherical"};
static const char *const birds = "open sample:penguins; use bill* flipper* body*";

TEST(mixtures_reach_the_best_of_scikit_learns_many_starts) {
    const Matrix maxima = fixture_matrix(lab_arena(), "centroids/maxima.csv");
    for (size_t shape = 0; shape < 4; shape++) {
        const double *expected = matrix_row(&maxima, shape);
        for (int seed = 0; seed < 2; seed++) {
            json_t *fit = lab_json("%s; gmm k=%.0f covariance=%s seed=%d", birds, expected[0],
                                   shapes[shape], seed);
            const double gain = lab_number(fit, "log_likelihood") - expected[1];
            assert_true(gain > -0.001);
            /* A fit that one of their 20 starts found must have been found by several of ours. */
            assert_true(gain > 0.001 || lab_number(fit, "replicated") > 1);
            assert_true(json_is_true(lab_at(fit, "converged")));
            assert_false(json_is_true(lab_at(fit, "collapsed")));
        }
    }
}

/* mclust's log-likelihood. A thin component on six rows is likelier still, and means nothing. */
TEST(a_spurious_maximum_does_not_win) {
    json_t *fit = lab_json("open sample:iris; drop species; use * scale=none; gmm k=3");
    assert_near(lab_number(fit, "log_likelihood"), -180.1855, 0.001);

    const Matrix noise = made_blobs(lab_arena(), 60, 4, 1, 0, 1);
    lab_write_matrix("noise.csv", &noise);
    for (int seed = 0; seed < 2; seed++) {
        json_t *sweep = lab_json("open noise.csv; sweep gmm k=1..4 seed=%d", seed);
        assert_true(lab_number(sweep, "suggested") == 1);
    }
}

TEST(two_copies_of_one_component_do_not_pass_for_a_fit) {
    lab_write("lone.csv", "x\n1\n2\n3\n100\n");
    json_t *fit = lab_json("open lone.csv; use x; gmm k=2");
    assert_string_equal(lab_dump(fit, "sizes"), "[3,1]");
    assert_contains(lab_dump(fit, "warnings"), "collapsed");
}

TEST(a_loose_tolerance_stops_early_and_says_so) {
    json_t *fit = lab_json("%s; gmm k=5 n_init=1 max_iter=100 tol=0.001", birds);
    assert_contains(lab_dump(fit, "warnings"), "short of its maximum");
    assert_true(lab_number(fit, "log_likelihood") <
                lab_number(lab_json("%s; gmm k=5 n_init=1", birds), "log_likelihood") - 0.05);
}

/* Groups so far apart are fitted one by one: each adds -n (ln(2 pi variance) + 1) / 2 + n ln(1/3).
 */
TEST(groups_far_apart_keep_their_own_variances) {
    const Matrix times = made_blobs(lab_arena(), 300, 1, 1, 0, 2);
    const double offsets[] = {0, 1.7e9, 1.7e9 + 600};
    double expected = 0;
    for (size_t group = 0; group < 3; group++) {
        double sum = 0;
        double squares = 0;
        for (size_t row = 100 * group; row < 100 * (group + 1); row++) {
            sum += times.values[row];
            squares += times.values[row] * times.values[row];
            times.values[row] += offsets[group];
        }
        expected -= 50 * (log(2 * M_PI * (squares / 100 - sum * sum / 1e4)) + 1) + 100 * log(3);
    }
    lab_write_matrix("times.csv", &times);

    json_t *plain = lab_json("open times.csv; use x1 scale=none; gmm k=3");
    assert_near(lab_number(plain, "log_likelihood"), expected, 1e-3);
    assert_string_equal(lab_dump(plain, "warnings"), "[]");
    json_t *scored = lab_json("open times.csv; use x1 scale=z; gmm k=3");
    assert_string_equal(lab_dump(scored, "sizes"), "[100,100,100]");
    assert_false(json_is_true(lab_at(scored, "collapsed")));
}

TEST(kmeans_reaches_the_least_inertia_from_any_seed) {
    const Matrix minima = fixture_matrix(lab_arena(), "centroids/minima.csv");
    for (size_t row = 0; row < minima.rows; row++) {
        const double *expected = matrix_row(&minima, row);
        for (int seed = 0; seed < 10; seed++) {
            json_t *fit =
                lab_json("open sample:usarrests; kmeans k=%.0f seed=%d", expected[0], seed);
            assert_true(lab_number(fit, "inertia") < expected[1] + 1e-5);
        }
    }
}

/* Noise has so many optima that twenty starts agree only by taking the same path. */
TEST(the_order_of_columns_changes_no_cluster) {
    const Matrix noise = made_blobs(lab_arena(), 400, 6, 1, 0, 3);
    const Matrix reversed = matrix_copy(lab_arena(), &noise);
    for (size_t cell = 0; cell < 2400; cell++) {
        reversed.values[cell] = noise.values[cell / 6 * 6 + 5 - cell % 6];
    }
    lab_write_matrix("first.csv", &noise);
    lab_write_matrix("second.csv", &reversed);
    lab_json("open first.csv; kmeans k=12 n_init=20; export first_labels.csv kmeans");
    lab_json("open second.csv; kmeans k=12 n_init=20; export second_labels.csv kmeans");
    assert_string_equal(lab_read("first_labels.csv"), lab_read("second_labels.csv"));
}

TEST(a_script_pins_the_starts_that_the_shape_decided) {
    lab_json("open sample:usarrests; kmeans k=3; sweep kmedoids k=2..3; save pinned.aster");
    assert_contains(lab_read("pinned.aster"), "n_init=1000 ");
    assert_contains(lab_read("pinned.aster"), "n_init=100 ");
}

TEST(ica_finds_the_same_sources_from_any_seed) {
    double shares[6];
    for (int seed = 0; seed < 6; seed++) {
        shares[seed] =
            lab_number(lab_json("%s; ica n=3 seed=%d", birds, seed), "explained_variance_ratio.0");
        assert_near(shares[seed], shares[0], 0.01);
    }
}
