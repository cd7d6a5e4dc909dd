/* Stable sorting of row numbers by a key, in linear time. */
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* A key that sorts as the number does, with the two zeros equal and NaN last. */
static inline uint64_t sort_key(double value) {
    if (value != value) {
        return UINT64_MAX;
    }
    uint64_t bits;
    value += 0.0;
    memcpy(&bits, &value, sizeof bits);
    return bits >> 63 ? ~bits : bits | (uint64_t)1 << 63;
}

/* Sorts `keys` in rising order and moves `items` with them. The spares have room for `count`. */
void sort_pairs(uint64_t *keys, uint32_t *items, size_t count, uint64_t *spare_keys,
                uint32_t *spare_items);

/* Fills `order` with the positions of `values` from the smallest up; ties keep their order. */
MUST_CHECK Status sort_order(const double *values, size_t count, uint32_t *order, Error *error);

/* The same from the largest down, with NaN still last. */
MUST_CHECK Status sort_order_falling(const double *values, size_t count, uint32_t *order,
                                     Error *error);

/* Puts the values themselves in rising order. */
MUST_CHECK Status sort_numbers(double *values, size_t count, Error *error);

/* For qsort and bsearch, on doubles that are not NaN. */
int sort_compare_numbers(const void *first, const void *second);

/* A counting sort of `items`, or for NULL of their positions, by keys below `buckets`. `starts`
 * holds buckets + 2 zeros. Afterwards bucket b lies in `sorted` from starts[b] to starts[b + 1]. */
void sort_into_buckets(const uint32_t *keys, const uint32_t *items, size_t count, size_t buckets,
                       uint32_t *starts, uint32_t *sorted);
