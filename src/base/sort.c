#include "base/sort.h"

#include "base/arena.h"

enum {
    INSERTION_LIMIT = 40,
    DIGIT_BITS = 8,
    DIGIT_VALUES = 1 << DIGIT_BITS,
};

static void insertion_sort(uint64_t *keys, uint32_t *items, size_t count) {
    for (size_t sorted = 1; sorted < count; sorted++) {
        const uint64_t key = keys[sorted];
        const uint32_t item = items[sorted];
        size_t place = sorted;

        for (; place > 0 && keys[place - 1] > key; place--) {
            keys[place] = keys[place - 1];
            items[place] = items[place - 1];
        }
        keys[place] = key;
        items[place] = item;
    }
}

/* A radix sort from the highest bit in which the keys differ, so recursion is at most 8 deep. */
void sort_pairs(uint64_t *keys, uint32_t *items, size_t count, uint64_t *spare_keys,
                uint32_t *spare_items) {
    if (count <= INSERTION_LIMIT) {
        insertion_sort(keys, items, count);
        return;
    }
    uint64_t differing = 0;
    for (size_t index = 0; index < count; index++) {
        differing |= keys[index] ^ keys[0];
    }
    if (differing == 0) {
        return;
    }
    const int width = 64 - __builtin_clzll(differing);
    const int shift = width > DIGIT_BITS ? width - DIGIT_BITS : 0;

    size_t ends[DIGIT_VALUES + 1] = {0};
    for (size_t index = 0; index < count; index++) {
        ends[(keys[index] >> shift) % DIGIT_VALUES + 1]++;
    }
    for (size_t digit = 1; digit < DIGIT_VALUES; digit++) {
        ends[digit] += ends[digit - 1];
    }
    for (size_t index = 0; index < count; index++) {
        const size_t place = ends[(keys[index] >> shift) % DIGIT_VALUES]++;
        spare_keys[place] = keys[index];
        spare_items[place] = items[index];
    }
    memcpy(keys, spare_keys, count * sizeof *keys);
    memcpy(items, spare_items, count * sizeof *items);

    for (size_t digit = 0, begin = 0; digit < DIGIT_VALUES; begin = ends[digit++]) {
        if (ends[digit] - begin > 1) {
            sort_pairs(keys + begin, items + begin, ends[digit] - begin, spare_keys, spare_items);
        }
    }
}

static Status order_by(double sign, const double *values, size_t count, uint32_t *order,
                       Error *error) {
    SCRATCH(scratch);
    uint64_t *keys = ARENA_ARRAY(scratch, uint64_t, 2 * count);
    uint32_t *spare_items = ARENA_ARRAY(scratch, uint32_t, count);
    TRY(arena_check(scratch, error));

    for (size_t index = 0; index < count; index++) {
        keys[index] = sort_key(sign * values[index]);
        order[index] = (uint32_t)index;
    }
    sort_pairs(keys, order, count, keys + count, spare_items);
    return STATUS_OK;
}

Status sort_order(const double *values, size_t count, uint32_t *order, Error *error) {
    return order_by(1, values, count, order, error);
}

Status sort_order_falling(const double *values, size_t count, uint32_t *order, Error *error) {
    return order_by(-1, values, count, order, error);
}

Status sort_numbers(double *values, size_t count, Error *error) {
    SCRATCH(scratch);
    const double *unsorted = ARENA_COPY(scratch, double, values, count);
    uint32_t *order = ARENA_ARRAY(scratch, uint32_t, count);
    TRY(arena_check(scratch, error));

    TRY(sort_order(unsorted, count, order, error));
    for (size_t index = 0; index < count; index++) {
        values[index] = unsorted[order[index]];
    }
    return STATUS_OK;
}

int sort_compare_numbers(const void *first, const void *second) {
    const double left = *(const double *)first;
    const double right = *(const double *)second;
    return (left > right) - (left < right);
}

void sort_into_buckets(const uint32_t *keys, const uint32_t *items, size_t count, size_t buckets,
                       uint32_t *starts, uint32_t *sorted) {
    /* The counts go two places up, so that placing the items leaves the starts. */
    for (size_t index = 0; index < count; index++) {
        starts[keys[index] + 2]++;
    }
    for (size_t bucket = 0; bucket < buckets; bucket++) {
        starts[bucket + 2] += starts[bucket + 1];
    }
    for (size_t index = 0; index < count; index++) {
        sorted[starts[keys[index] + 1]++] = items != NULL ? items[index] : (uint32_t)index;
    }
}
