/* A quick, seeded slice of `make calibrate`. */
#include "support/check.h"
#include "support/trial.h"

#include <math.h>

static Verdict judge(const Trial *trial, size_t threads, bool claim_only, Arena *arena) {
    Task task = task_start(threads, NULL);
    const VerdictOptions options = {19, 20, .seed = trial->seed, .claim_only = claim_only};
    Solution solution;
    Verdict verdict;
    assert_ok(trial_solve(trial, arena, &solution, &task), &task.error);
    assert_ok(verdict_reach(&solution, &options, arena, &verdict, &task), &task.error);
    return verdict;
}

TEST(groups_are_hardly_ever_claimed_where_there_are_none) {
    const TrialMethod methods[] = {TRIAL_KMEANS, TRIAL_WARD, TRIAL_MIXTURE, TRIAL_HDBSCAN};
    size_t claims = 0;
    size_t runs = 0;

    for (size_t kind = 0; group_free_populations[kind].name != NULL; kind++) {
        for (size_t turn = 0; turn < 2; turn++, runs++) {
            SCRATCH(arena);
            const Trial trial = {&group_free_populations[kind],
                                 {400, 2 + 2 * turn},
                                 methods[turn * (1 + kind % 3)],
                                 2 + turn * (kind % 2),
                                 runs};
            const Verdict verdict = judge(&trial, 1, true, arena);
            if (verdict_claims_groups(&verdict)) {
                print_message("Claimed in %s by %s\n", trial.population->name,
                              trial_method_names[trial.method]);
                claims++;
            }
        }
    }
    assert_true(runs >= 50 && claims <= runs / 50);
}

TEST(groups_well_apart_are_found) {
    size_t found = 0;
    for (size_t run = 0; run < 10; run++) {
        SCRATCH(arena);
        const size_t k = 2 + run % 4;
        const Trial trial = {&normal_groups, {800, 2 + run, k, 4.5}, TRIAL_KMEANS, k, run};
        found += judge(&trial, 1, true, arena).word == VERDICT_SEPARATED;
    }
    assert_true(found >= 9);
}

/* A mixture lays its ellipses across the bends, with empty space between them. */
TEST(the_bends_of_a_wave_are_not_groups) {
    size_t claims = 0;
    for (size_t run = 0; run < 20; run++) {
        SCRATCH(arena);
        const Trial trial = {
            population_named("wave"), {400, 2 + run % 3}, TRIAL_MIXTURE, 2 + run % 4, run};
        const Verdict verdict = judge(&trial, 1, true, arena);
        claims += verdict_claims_groups(&verdict);
    }
    assert_true(claims <= 1);
}

/* Its bends are true peaks of density, three times as high as the stretches between them. */
TEST(the_crowded_turns_of_a_thin_band_are_not_groups) {
    size_t claims = 0;
    for (size_t run = 0; run < 24; run++) {
        SCRATCH(arena);
        const bool by_path = run % 2 == 0;
        const Trial trial = {population_named(by_path ? "crowded wave" : "helix"),
                             {400, 2},
                             by_path ? TRIAL_HDBSCAN : TRIAL_KMEANS,
                             2 + run / 2 % 4,
                             run};
        const Verdict verdict = judge(&trial, 1, true, arena);
        claims += verdict_claims_groups(&verdict);
    }
    assert_true(claims <= 1);
}

/* Rows are densest where scores meet their floor and their ceiling, but not more numerous. */
TEST(the_ends_of_a_scale_are_not_groups) {
    for (size_t run = 0; run < 10; run++) {
        SCRATCH(arena);
        const Trial trial = {population_named("sliders"), {600, 12}, TRIAL_HDBSCAN, 2, run};
        const Verdict verdict = judge(&trial, 1, true, arena);
        assert_false(verdict_claims_groups(&verdict));
    }
}

TEST(a_straight_cut_through_both_moons_is_no_gap) {
    for (size_t run = 0; run < 6; run++) {
        SCRATCH(arena);
        const Trial trial = {&two_moons, {1000, 2, 2}, TRIAL_KMEANS, 2, run};
        const Verdict verdict = judge(&trial, 1, true, arena);
        assert_false(verdict_claims_groups(&verdict));
    }
}

TEST(cuts_through_two_rings_are_no_gaps) {
    for (size_t run = 0; run < 6; run++) {
        SCRATCH(arena);
        const Trial trial = {&two_rings, {600, 2, 2}, TRIAL_KMEANS, 2 + run, run};
        const Verdict verdict = judge(&trial, 1, true, arena);
        assert_false(verdict_claims_groups(&verdict));
    }
}

/* Two cells of a honeycomb meet along a side that is only half as long as they are wide. */
TEST(the_waists_between_many_cells_of_one_cloud_are_no_gaps) {
    for (size_t run = 0; run < 6; run++) {
        SCRATCH(arena);
        const Trial trial = {population_named(run % 2 == 0 ? "shell" : "box"),
                             {4000, 3},
                             TRIAL_KMEANS,
                             6 + 2 * run,
                             run};
        const Verdict verdict = judge(&trial, 1, true, arena);
        assert_false(verdict_claims_groups(&verdict));
    }
}

TEST(answers_that_pile_up_at_both_ends_of_a_scale_are_not_groups) {
    size_t claims = 0;
    for (size_t run = 0; run < 20; run++) {
        SCRATCH(arena);
        const Trial trial = {
            population_named("U-shaped Likert"), {400, 4 + run % 3 * 8}, TRIAL_KMEANS, 2, run};
        const Verdict verdict = judge(&trial, 1, true, arena);
        claims += verdict_claims_groups(&verdict);
    }
    assert_true(claims <= 1);
}

static GapPair gap_between_labels(const Matrix *rows, const int32_t *labels, Arena *arena) {
    Task task = task_start(1, NULL);
    const Solution solution = {{.scale = SCALE_NONE}, {.matrix = *rows}, labels, 2};
    Discreteness discreteness;
    Gaps gaps;
    assert_ok(discreteness_measure(SAMPLE_OF(*rows), arena, &discreteness, &task), &task.error);
    assert_ok(gap_assess(&solution, &discreteness, &(GapOptions){.by_density = true}, arena, &gaps,
                         &task),
              &task.error);
    return gaps.pairs[0];
}

/* Both have turns 1 apart. The coil is one band, labelled as if chance had cut it in two. */
TEST(two_sparse_rings_have_a_moat_and_one_coil_has_none) {
    SCRATCH(arena);
    const Matrix rings = matrix_create(arena, 300, 2);
    const Matrix coil = matrix_create(arena, 300, 2);
    int32_t *labels = ARENA_ARRAY(arena, int32_t, 300);
    Random random = random_stream(1, 0);
    for (size_t row = 0; row < 300; row++) {
        labels[row] = 1 + (int32_t)(row % 2);
        const double turn = random_uniform(&random);
        const double radius = 3 + labels[row] + 0.05 * random_normal(&random);
        for (size_t column = 0; column < 2; column++) {
            const double direction = cos(2 * M_PI * turn - M_PI_2 * (double)column);
            matrix_row(&rings, row)[column] = radius * direction;
            matrix_row(&coil, row)[column] = (radius + turn) * direction;
        }
    }

    const GapPair between_rings = gap_between_labels(&rings, labels, arena);
    assert_true(between_rings.rule == GAP_EMPTY_REGION);
    const GapPair in_coil = gap_between_labels(&coil, labels, arena);
    assert_false(gap_is_found(&in_coil));
}

static void check_paths(void) {
    SCRATCH(arena);
    const Trial rings = {&two_rings, {800, 2, 2}, TRIAL_SINGLE, 2, 1};
    const Trial moons = {&two_moons, {400, 2, 2}, TRIAL_HDBSCAN, 2, 1};
    assert_int_equal(judge(&rings, 1, true, arena).word, VERDICT_SEPARATED);
    assert_int_equal(judge(&moons, 1, true, arena).word, VERDICT_SEPARATED);
}

TEST(rings_and_moons_are_separated_at_every_kernel_level) {
    each_kernel_level(check_paths);
}

/* The shares of the windows follow from the normal distribution: .70 at 3 SD, and .35 at 4. */
TEST(the_valley_between_two_normal_groups_has_its_theoretical_depth) {
    const double depths[] = {0.70, 0.35};
    const Population classes = {"two normal classes", likert_classes.draw, NULL};
    for (size_t index = 0; index < 2; index++) {
        SCRATCH(arena);
        const Trial trial = {&classes, {12000, 2, 2, 3 + (double)index}, TRIAL_KMEANS, 2, 3};
        assert_near(judge(&trial, 2, true, arena).gaps.pairs[0].valley, depths[index], 0.05);
    }
    assert_near(gap_detectable_separation(1e6, 1e6, 1), 2.8, 0.05);
    assert_true(gap_detectable_separation(50, 50, 1) > 3.5);
}

TEST(a_verdict_is_the_same_on_any_number_of_threads) {
    SCRATCH(arena);
    const Trial trial = {&normal_groups, {300, 3, 3, 5}, TRIAL_KMEANS, 3, 9};
    const Verdict alone = judge(&trial, 1, false, arena);
    const Verdict shared = judge(&trial, 3, false, arena);

    assert_near(alone.excess.excess, shared.excess.excess, 0);
    assert_near(alone.stability.worst_jaccard, shared.stability.worst_jaccard, 0);
    assert_memory_equal(alone.gaps.pairs[0].profile, shared.gaps.pairs[0].profile,
                        sizeof alone.gaps.pairs[0].profile);
}
