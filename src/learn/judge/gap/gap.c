#include "learn/judge/gap.h"

#include "base/macros.h"
#include "base/random.h"
#include "num/distribution.h"
#include "review.h"
#include "split.h"

#include <math.h>

enum {
    PATH_ROWS = 20000,
    MOST_TENTHS = 120,
};

static const double detection_power = 0.8;

/* Sets are numbered in the order of their lowest labels. */
static void join_sets(Gaps *gaps, size_t clusters) {
    size_t *sets = gaps->sets;
    for (size_t label = 1; label <= clusters; label++) {
        sets[label] = label - 1;
    }
    gaps->set_count = clusters;

    for (size_t index = 0; index < gaps->pair_count; index++) {
        const GapPair *pair = &gaps->pairs[index];
        const size_t kept = size_min(sets[pair->first], sets[pair->second]);
        const size_t lost = size_max(sets[pair->first], sets[pair->second]);
        if (pair->separated || kept == lost) {
            continue;
        }
        for (size_t label = 1; label <= clusters; label++) {
            sets[label] = sets[label] == lost ? kept : sets[label] - (sets[label] > lost);
        }
        gaps->set_count--;
    }
}

Status gap_assess(const Solution *solution, const Discreteness *discreteness, GapRoute route,
                  size_t most_rows, uint64_t seed, Arena *arena, Gaps *gaps, Task *task) {
    *gaps = (Gaps){.route = route, .sets = ARENA_ARRAY(arena, size_t, solution->clusters + 1)};
    TRY(gap_list_pairs(solution, seed, arena, gaps, task));

    SCRATCH(scratch);
    Solution sample;
    TRY(solution_sample(solution, route == GAP_PATH ? size_min(most_rows, PATH_ROWS) : most_rows,
                        random_derive(seed, 0), scratch, &sample, &task->error));
    TRY(gap_split_and_count(&sample, discreteness, random_derive(seed, 1), gaps, task));
    if (route == GAP_PATH) {
        TRY(gap_look_for_bands(&sample, random_derive(seed, 4), gaps, task));
        TRY(gap_look_for_moats(&sample, discreteness, random_derive(seed, 3), gaps, task));
    }
    join_sets(gaps, solution->clusters);

    if (gaps->set_count > 1) {
        TRY(route == GAP_AXIS
                ? gap_look_for_bends(solution, discreteness, random_derive(seed, 2), gaps, task)
                : gap_look_for_bulges(&sample, discreteness, random_derive(seed, 2), gaps, task));
        join_sets(gaps, solution->clusters);
    }
    return STATUS_OK;
}

/* The rows expected in the window at `place`, from groups at 0 and 1 that are `separation` apart.
 */
static double expected_window(double first_size, double second_size, double separation,
                              double place) {
    const double low = (place - 1.0 / 6) * separation;
    const double high = (place + 1.0 / 6) * separation;
    return first_size * (distribution_normal_below(high) - distribution_normal_below(low)) +
           second_size * (distribution_normal_below(high - separation) -
                          distribution_normal_below(low - separation));
}

double gap_detectable_separation(double first_size, double second_size, size_t pairs) {
    const double needed = -distribution_normal_quantile(GAP_LEVEL / (double)pairs);
    const double margin = distribution_normal_quantile(detection_power);

    for (size_t tenths = 1; tenths <= MOST_TENTHS; tenths++) {
        const double separation = (double)tenths / 10;
        const double end = fmin(expected_window(first_size, second_size, separation, 0),
                                expected_window(first_size, second_size, separation, 1));
        double middle = (double)INFINITY;
        for (size_t step = GAP_STEPS / 3; step <= 2 * GAP_STEPS / 3; step++) {
            middle = fmin(middle, expected_window(first_size, second_size, separation,
                                                  (double)step / GAP_STEPS));
        }

        const double noise = sqrt(middle + end);
        if (middle + margin * noise <= GAP_VALLEY * end &&
            end - middle >= (needed + margin) * noise) {
            return separation;
        }
    }
    return (double)NAN;
}
