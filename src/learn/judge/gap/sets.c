/* From pairs to sets of clusters. Two sets have a gap only if every pair across them has, so the
 * boundaries that matter are those of the spanning tree of the weakest pairs. */
#include "base/elementary.h"
#include "num/distribution.h"
#include "parts.h"

#include <math.h>

static void begin_again(size_t *sets, size_t clusters) {
    for (size_t label = 1; label <= clusters; label++) {
        sets[label] = sets[label] == GAP_SET_ASIDE ? GAP_SET_ASIDE : label;
    }
}

bool sets_join(size_t *sets, size_t clusters, const GapPair *pair) {
    const size_t first = sets[pair->first];
    const size_t second = sets[pair->second];
    for (size_t label = 1; label <= clusters; label++) {
        if (sets[label] == first || sets[label] == second) {
            sets[label] = first < second ? first : second;
        }
    }
    return first != second;
}

static double weakness(const GapPair *pair) {
    return gap_is_found(pair) ? pair->p : 1;
}

/* Kruskal's algorithm. Gives the boundaries' p-values from the highest down. */
static void list_boundaries(const Gaps *gaps, size_t clusters, double *ps) {
    begin_again(gaps->sets, clusters);
    for (size_t boundary = 0; boundary + 1 < gaps->judged; boundary++) {
        const GapPair *weakest = NULL;
        for (const GapPair *pair = gaps->pairs; pair < gaps->pairs + gaps->pair_count; pair++) {
            if (gaps->sets[pair->first] != gaps->sets[pair->second] &&
                (weakest == NULL || weakness(pair) > weakness(weakest))) {
                weakest = pair;
            }
        }
        ps[boundary] = weakest != NULL ? weakness(weakest) : 1;
        if (weakest != NULL) {
            sets_join(gaps->sets, clusters, weakest);
        }
    }
}

/* How many hold, by the rule of Benjamini and Hochberg (1995). */
static size_t count_confirmed(const double *ps, size_t count, double level) {
    size_t confirmed = count;
    while (confirmed > 0 && ps[count - confirmed] > level * (double)confirmed / (double)count) {
        confirmed--;
    }
    return confirmed;
}

/* Numbers the sets from 0, in the order of their lowest labels. */
static void number_sets(Gaps *gaps, size_t clusters) {
    gaps->set_count = 0;
    for (size_t label = 1; label <= clusters; label++) {
        const size_t lowest = gaps->sets[label];
        if (lowest != GAP_SET_ASIDE) {
            gaps->sets[label] = lowest == label ? gaps->set_count++ : gaps->sets[lowest];
        }
    }
}

void gap_join(Gaps *gaps, size_t clusters) {
    const size_t count = gaps->judged > 0 ? gaps->judged - 1 : 0;
    double ps[GAP_MOST_CLUSTERS] = {0};
    list_boundaries(gaps, clusters, ps);

    const size_t confirmed = count_confirmed(ps, count, gap_limits.level);
    gaps->weakest = confirmed > 0 ? ps[count - confirmed] : 1;
    gaps->close = count_confirmed(ps, count, gap_limits.level / gap_limits.close) !=
                  count_confirmed(ps, count, gap_limits.level * gap_limits.close);

    /* Where no boundary holds, a pair has a gap only if its p would have made one hold. */
    const double highest =
        confirmed > 0 ? gaps->weakest : gap_limits.level / fmax((double)count, 1);
    begin_again(gaps->sets, clusters);
    for (GapPair *pair = gaps->pairs; pair < gaps->pairs + gaps->pair_count; pair++) {
        if (gap_is_found(pair) && pair->p > highest) {
            pair->rule = GAP_CHANCE;
        }
        if (!gap_is_found(pair)) {
            sets_join(gaps->sets, clusters, pair);
        }
    }
    number_sets(gaps, clusters);
}

/* The lower bound of its confidence interval. */
static double lowest_valley(const GapPair *pair) {
    const double error = sqrt(1 / (pair->middle + 0.5) + 1 / (pair->end + 0.5));
    return pair->valley * real_exp(distribution_normal_quantile(gap_limits.level) * error);
}

bool gap_is_ruled_out(const Gaps *gaps, size_t clusters) {
    size_t sets[GAP_MOST_CLUSTERS + 1] = {0};
    size_t left = gaps->judged;
    begin_again(sets, clusters);
    for (const GapPair *pair = gaps->pairs; pair < gaps->pairs + gaps->pair_count; pair++) {
        left -= lowest_valley(pair) > gap_limits.valley && sets_join(sets, clusters, pair);
    }
    return left == 1;
}

bool gap_any_decided(const Gaps *gaps, GapRule rule) {
    bool any = false;
    for (size_t index = 0; index < gaps->pair_count; index++) {
        any = any || gaps->pairs[index].rule == rule;
    }
    return any;
}

bool gap_cuts_a_cluster(const Gaps *gaps) {
    bool cuts = false;
    for (const GapPair *pair = gaps->pairs; pair < gaps->pairs + gaps->pair_count; pair++) {
        cuts = cuts || (gaps->sets[pair->first] != gaps->sets[pair->second] &&
                        pair->own_side < gap_limits.own_side);
    }
    return cuts;
}
