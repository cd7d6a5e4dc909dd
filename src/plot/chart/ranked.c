#include "ranked.h"

#include "base/macros.h"
#include "base/sort.h"

enum {
    USUAL_BUCKET = 256,
    MOST_BUCKETS = 8192, /* in all, so that dealing stays in the cache */
};

typedef struct Dealer {
    const PlotGroups *groups;
    size_t buckets;
    double low;
    double gain;
} Dealer;

static inline size_t bucket_of(Dealer dealer, size_t item, double value) {
    const size_t bucket = (size_t)(int64_t)((value - dealer.low) * dealer.gain);
    return groups_at(dealer.groups, item) * dealer.buckets + size_min(bucket, dealer.buckets - 1);
}

bool ranked_make(PlotSeries values, size_t count, const PlotGroups *groups, Arena *arena,
                 Ranked *ranked) {
    const size_t buckets =
        size_max(size_min(count / USUAL_BUCKET, MOST_BUCKETS) / (groups->count + 1), 1);
    const size_t total = buckets * (groups->count + 1);
    size_t *starts = ARENA_ARRAY(arena, size_t, total + 2);
    double *dealt = ARENA_ARRAY(arena, double, count);
    *ranked = (Ranked){buckets, starts, dealt, ARENA_ARRAY(arena, bool, total), arena};
    if (starts == NULL || dealt == NULL || ranked->sorted == NULL) {
        return false;
    }

    const Range range = range_widened(range_of_series(values, count));
    const PlotGroups division = *groups;
    const Dealer dealer = {&division, buckets, range.low,
                           (double)buckets / (range.high - range.low)};
    for (size_t item = 0; item < count; item++) {
        const double value = plot_series_at(values, item);
        if (plot_is_drawable(value)) {
            starts[bucket_of(dealer, item, value) + 2]++;
        }
    }

    /* Each start is kept one place late, so that filling its bucket moves it to the next's. */
    for (size_t bucket = 0; bucket < total; bucket++) {
        starts[bucket + 2] += starts[bucket + 1];
    }
    for (size_t item = 0; item < count; item++) {
        const double value = plot_series_at(values, item);
        if (plot_is_drawable(value)) {
            dealt[starts[bucket_of(dealer, item, value) + 1]++] = value;
        }
    }
    return true;
}

static void sort_bucket(const Ranked *ranked, size_t bucket) {
    double *values = ranked->values + ranked->starts[bucket];
    const size_t count = ranked->starts[bucket + 1] - ranked->starts[bucket];
    const Range range = range_of_series((PlotSeries){values, 1}, count);
    ranked->sorted[bucket] = true;
    if (range.low == range.high) { /* as on a rating scale */
        return;
    }

    SCRATCH(scratch);
    uint64_t *keys = ARENA_ARRAY(scratch, uint64_t, 2 * count);
    uint32_t *order = ARENA_ARRAY(scratch, uint32_t, 2 * count);
    const double *unsorted = ARENA_COPY(scratch, double, values, count);
    if (keys == NULL || order == NULL || unsorted == NULL) {
        arena_adopt(ranked->arena, scratch);
        return;
    }
    for (size_t item = 0; item < count; item++) {
        keys[item] = sort_key(values[item]);
        order[item] = (uint32_t)item;
    }
    sort_pairs(keys, order, count, keys + count, order + count);
    for (size_t item = 0; item < count; item++) {
        values[item] = unsorted[order[item]];
    }
}

size_t ranked_size(const Ranked *ranked, size_t group) {
    return ranked->starts[(group + 1) * ranked->buckets] - ranked->starts[group * ranked->buckets];
}

double ranked_at(const Ranked *ranked, size_t group, size_t rank) {
    size_t bucket = group * ranked->buckets;
    const size_t place = ranked->starts[bucket] + rank;
    for (size_t end = bucket + ranked->buckets; bucket + 1 < end;) {
        const size_t middle = (bucket + end) / 2;
        *(ranked->starts[middle] <= place ? &bucket : &end) = middle;
    }
    if (!ranked->sorted[bucket]) {
        sort_bucket(ranked, bucket);
    }
    return ranked->values[place];
}

double ranked_quantile(const Ranked *ranked, size_t group, double share) {
    const size_t last = ranked_size(ranked, group) - 1;
    const double position = share * (double)last;
    const size_t rank = (size_t)position;
    const double below = ranked_at(ranked, group, rank);
    const double above = ranked_at(ranked, group, size_min(rank + 1, last));
    return below + (above - below) * (position - (double)rank);
}

size_t ranked_below(const Ranked *ranked, size_t group, double limit) {
    size_t below = 0;
    for (size_t end = ranked_size(ranked, group); below < end;) {
        const size_t middle = (below + end) / 2;
        if (ranked_at(ranked, group, middle) < limit) {
            below = middle + 1;
        } else {
            end = middle;
        }
    }
    return below;
}
