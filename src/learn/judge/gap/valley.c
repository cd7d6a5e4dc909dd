/* A valley in one dimension. A density with one peak falls, or stays level, on at least one side of
 * any cut. So a valley is a cut from which the rows grow denser both ways: on each side they lie,
 * on average, past the middle of a stretch that reaches into the cluster (cf. Dümbgen and Walther,
 * 2008). */
#include "base/macros.h"
#include "num/distribution.h"
#include "num/quantile.h"
#include "parts.h"

#include <math.h>

enum {
    REACHES = COUNT_OF(gap_limits.reaches),
    MOST_TENTHS = 120,
};

/* A third, a half and two thirds of the way from one median to the other. */
static const size_t cut_steps[] = {GAP_STEPS / 3, GAP_STEPS / 2, 2 * GAP_STEPS / 3};

static const double detection_power = 0.8;

static double window_count(const GapPair *pair, size_t step) {
    const double *bins = pair->profile + GAP_MARGIN + step - GAP_WINDOW / 2;
    double count = 0;
    for (size_t bin = 0; bin < GAP_WINDOW; bin++) {
        count += bins[bin];
    }
    return count;
}

static double longest_empty_share(const GapPair *pair) {
    size_t longest = 0;
    for (size_t step = 0, run = 0; step < GAP_STEPS; step++) {
        run = pair->profile[GAP_MARGIN + step] == 0 ? run + 1 : 0;
        longest = size_max(longest, run);
    }
    return (double)longest / GAP_STEPS;
}

static double share_on_own_side(const double *scores, size_t first_count, size_t count,
                                double cut) {
    size_t first = 0;
    size_t second = 0;
    for (size_t row = 0; row < count; row++) {
        first += row < first_count && scores[row] < cut;
        second += row >= first_count && scores[row] >= cut;
    }
    return fmin((double)first / (double)first_count,
                (double)second / (double)(count - first_count));
}

/* Puts the medians at 0 and 1. False if the second is not the higher. */
static bool standardise(double *scores, size_t first_count, size_t count) {
    if (first_count == 0 || first_count == count) {
        return false;
    }
    const double low = quantile_select(scores, first_count, 0.5);
    const double span = quantile_select(scores + first_count, count - first_count, 0.5) - low;
    for (size_t row = 0; span > 0 && row < count; row++) {
        scores[row] = (scores[row] - low) / span;
    }
    return span > 0;
}

void valley_count(double *scores, size_t first_count, size_t count, GapPair *pair) {
    *pair = (GapPair){pair->first, pair->second, GAP_CHANCE, .valley = 1, .p = 1, .place = 0.5};
    if (!standardise(scores, first_count, count)) {
        return;
    }
    for (size_t row = 0; row < count; row++) {
        const double bin = scores[row] * GAP_STEPS + GAP_MARGIN;
        if (bin >= 0 && bin < GAP_PROFILE) {
            pair->profile[(size_t)bin]++;
        }
    }

    size_t emptiest = GAP_STEPS / 2;
    for (size_t cut = 0; cut < COUNT_OF(cut_steps); cut++) {
        if (window_count(pair, cut_steps[cut]) < window_count(pair, emptiest)) {
            emptiest = cut_steps[cut];
        }
    }
    pair->place = (double)emptiest / GAP_STEPS;
    pair->middle = window_count(pair, emptiest);
    pair->end = fmin(window_count(pair, 0), window_count(pair, GAP_STEPS));
    pair->valley = (pair->middle + 0.5) / (pair->end + 0.5);
    pair->empty = longest_empty_share(pair);
    pair->own_side = share_on_own_side(scores, first_count, count, pair->place);
}

/* In standard errors, how far the rows from `cut` to `end` lie past the middle of that stretch. */
static double rise(const double *scores, size_t count, double cut, double end) {
    const double scale = 1 / (end - cut);
    double sum = 0;
    double rows = 0;
    for (size_t row = 0; row < count; row++) {
        const double way = (scores[row] - cut) * scale;
        const bool inside = (way > 0) & (scores[row] != end) & (way < 1);
        sum += inside ? way - 0.5 : 0;
        rows += inside;
    }
    return rows > 0 ? sum / sqrt(rows / 12) : 0;
}

/* Both sides must rise, but a clear one may make up a little for the other. */
static double both_rise(double first, double second) {
    const double weaker = fmin(first, second);
    return (weaker + fmin(fmax(first, second), weaker + gap_limits.lead)) * M_SQRT1_2;
}

void valley_test(double *scores, size_t first_count, size_t count, GapPair *pair) {
    const size_t second_count = count - first_count;
    valley_count(scores, first_count, count, pair);
    if (pair->end == 0) {
        return;
    }
    double ends[2][REACHES];
    for (size_t reach = 0; reach < REACHES; reach++) {
        const double share = gap_limits.reaches[reach];
        const double first_last = (double)first_count - 1;
        const double second_last = (double)second_count - 1;
        ends[0][reach] = quantile_at(scores, first_count, first_last - ceil(share * first_last));
        ends[1][reach] = quantile_at(scores + first_count, second_count, ceil(share * second_last));
    }

    double best = -(double)INFINITY;
    for (size_t cut = 0; cut < COUNT_OF(cut_steps); cut++) {
        double rises[2] = {-(double)INFINITY, -(double)INFINITY};
        for (size_t side = 0; side < 2; side++) {
            for (size_t reach = 0; reach < REACHES; reach++) {
                rises[side] =
                    fmax(rises[side], rise(scores, count, (double)cut_steps[cut] / GAP_STEPS,
                                           ends[side][reach]));
            }
        }
        best = fmax(best, both_rise(rises[0], rises[1]));
    }
    pair->p = distribution_normal_below(gap_limits.search_toll - best);
}

/* ---- What the test expects of two normal groups, at 0 and `separation` */

typedef struct Groups {
    double sizes[2];
    double separation;
} Groups;

static double expected_rows(const Groups *groups, double low, double high) {
    double rows = 0;
    for (size_t group = 0; group < 2; group++) {
        const double mean = (double)group * groups->separation;
        rows += groups->sizes[group] *
                (distribution_normal_below(high - mean) - distribution_normal_below(low - mean));
    }
    return rows;
}

static double expected_rise(const Groups *groups, double cut, double end) {
    double sum = 0;
    for (size_t part = 0; part < GAP_STEPS; part++) {
        const double from = cut + (end - cut) * (double)part / GAP_STEPS;
        const double rows = fabs(expected_rows(groups, from, from + (end - cut) / GAP_STEPS));
        sum += rows * (((double)part + 0.5) / GAP_STEPS - 0.5);
    }
    return sum / sqrt(fabs(expected_rows(groups, cut, end)) / 12);
}

double gap_detectable_separation(double first_size, double second_size, size_t boundaries) {
    const double needed = gap_limits.search_toll + distribution_normal_quantile(detection_power) -
                          distribution_normal_quantile(gap_limits.level / (double)boundaries);
    const double reach = distribution_normal_quantile(gap_limits.reaches[0]);

    for (size_t tenths = 1; tenths <= MOST_TENTHS; tenths++) {
        const Groups groups = {{first_size, second_size}, (double)tenths / 10};
        const double step = groups.separation / GAP_STEPS;
        const double half = step * GAP_WINDOW / 2;
        const double end =
            fmin(expected_rows(&groups, -half, half),
                 expected_rows(&groups, groups.separation - half, groups.separation + half));

        for (size_t index = 0; index < COUNT_OF(cut_steps); index++) {
            const double cut = (double)cut_steps[index] * step;
            if (expected_rows(&groups, cut - half, cut + half) <= gap_limits.valley * end &&
                both_rise(expected_rise(&groups, cut, -reach),
                          expected_rise(&groups, cut, groups.separation + reach)) >= needed) {
                return groups.separation;
            }
        }
    }
    return (double)NAN;
}
