#include "num/quantile.h"

#include "base/random.h"

#include <stdbool.h>

enum {
    INSERTION_LIMIT = 12,
};

static void insertion_sort(double *values, size_t count) {
    for (size_t sorted = 1; sorted < count; sorted++) {
        const double value = values[sorted];
        size_t place = sorted;
        for (; place > 0 && values[place - 1] > value; place--) {
            values[place] = values[place - 1];
        }
        values[place] = value;
    }
}

/* Moves the values below `pivot`, or also those equal to it, to the front, and counts them. Every
 * value is swapped, because a branch here would be mispredicted half of the time. */
static size_t partition(double *values, size_t count, double pivot, bool with_equal) {
    size_t front = 0;
    for (size_t index = 0; index < count; index++) {
        const double value = values[index];
        values[index] = values[front];
        values[front] = value;
        front += (size_t)(with_equal ? value <= pivot : value < pivot);
    }
    return front;
}

/* Leaves values[rank] in its sorted place, with nothing smaller after it. */
static void place_rank(double *values, size_t count, size_t rank) {
    for (uint64_t round = 0; count > INSERTION_LIMIT; round++) {
        const double pivot = values[random_derive(count, round) % count];
        size_t below = partition(values, count, pivot, false);
        if (rank < below) {
            count = below;
            continue;
        }
        if (below == 0) {
            below = partition(values, count, pivot, true);
            if (rank < below) {
                return;
            }
        }
        values += below;
        count -= below;
        rank -= below;
    }
    insertion_sort(values, count);
}

double quantile_select(double *values, size_t count, double share) {
    return quantile_at(values, count, share * (double)(count - 1));
}

double quantile_at(double *values, size_t count, double position) {
    const size_t rank = (size_t)position;
    const double weight = position - (double)rank;

    place_rank(values, count, rank);
    const double low = values[rank] + 0.0;
    if (weight == 0) {
        return low;
    }
    double high = values[rank + 1];
    for (size_t index = rank + 2; index < count; index++) {
        high = values[index] < high ? values[index] : high;
    }
    return low + 2 * weight * (high / 2 - low / 2);
}
