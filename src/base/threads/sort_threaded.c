#include "base/sort_threaded.h"

#include "base/arena.h"
#include "base/macros.h"
#include "base/parallel.h"
#include "base/sort.h"

enum {
    BUCKETS = 256,
    SAMPLES = 4 * BUCKETS,
    BLOCK_ROWS = 1 << 15,
    SEARCHED_TOGETHER = 8,
};

typedef struct Sorting {
    const double *values;
    double sign;
    uint64_t floors[BUCKETS];    /* the least key of each bucket */
    uint8_t *buckets;            /* of each value */
    uint32_t (*places)[BUCKETS]; /* for each block: its count in each bucket, then where they go */
    size_t starts[BUCKETS + 1];
    uint64_t *keys;
    uint32_t *order;
} Sorting;

static void choose_floors(Sorting *sorting, size_t count) {
    uint64_t keys[2 * SAMPLES];
    uint32_t items[2 * SAMPLES] = {0};
    for (size_t sample = 0; sample < SAMPLES; sample++) {
        keys[sample] = sort_key(sorting->sign * sorting->values[sample * count / SAMPLES]);
    }
    sort_pairs(keys, items, SAMPLES, keys + SAMPLES, items + SAMPLES);
    for (size_t bucket = 1; bucket < BUCKETS; bucket++) {
        sorting->floors[bucket] = keys[bucket * (SAMPLES / BUCKETS)];
    }
}

/* Several binary searches go side by side, so that none waits for its own loads. */
static Status classify(void *context, size_t begin, size_t end, Task *task UNUSED) {
    const Sorting *sorting = context;
    uint32_t *counts = sorting->places[begin / BLOCK_ROWS];
    for (size_t first = begin; first < end; first += SEARCHED_TOGETHER) {
        uint64_t keys[SEARCHED_TOGETHER];
        size_t found[SEARCHED_TOGETHER] = {0};
        for (size_t lane = 0; lane < SEARCHED_TOGETHER; lane++) {
            keys[lane] = sort_key(sorting->sign * sorting->values[size_min(first + lane, end - 1)]);
        }
        for (size_t stride = BUCKETS / 2; stride > 0; stride /= 2) {
#pragma GCC unroll 8
            for (size_t lane = 0; lane < SEARCHED_TOGETHER; lane++) {
                found[lane] += stride * (keys[lane] >= sorting->floors[found[lane] + stride]);
            }
        }
        for (size_t lane = 0; lane < size_min(SEARCHED_TOGETHER, end - first); lane++) {
            sorting->buckets[first + lane] = (uint8_t)found[lane];
            counts[found[lane]]++;
        }
    }
    return STATUS_OK;
}

/* Blocks follow each other within a bucket, which keeps ties in order. */
static void assign_places(Sorting *sorting, size_t blocks) {
    uint32_t place = 0;
    for (size_t bucket = 0; bucket < BUCKETS; bucket++) {
        for (size_t block = 0; block < blocks; block++) {
            const uint32_t count = sorting->places[block][bucket];
            sorting->places[block][bucket] = place;
            place += count;
        }
        sorting->starts[bucket + 1] = place;
    }
}

static Status distribute(void *context, size_t begin, size_t end, Task *task UNUSED) {
    const Sorting *sorting = context;
    uint32_t *places = sorting->places[begin / BLOCK_ROWS];
    for (size_t index = begin; index < end; index++) {
        const uint32_t place = places[sorting->buckets[index]]++;
        sorting->keys[place] = sort_key(sorting->sign * sorting->values[index]);
        sorting->order[place] = (uint32_t)index;
    }
    return STATUS_OK;
}

static Status sort_bucket(void *context, size_t bucket, Task *task) {
    const Sorting *sorting = context;
    const size_t start = sorting->starts[bucket];
    const size_t count = sorting->starts[bucket + 1] - start;
    SCRATCH(scratch);
    uint64_t *spare_keys = ARENA_ARRAY(scratch, uint64_t, count);
    uint32_t *spare_items = ARENA_ARRAY(scratch, uint32_t, count);
    TRY(arena_check(scratch, &task->error));

    sort_pairs(sorting->keys + start, sorting->order + start, count, spare_keys, spare_items);
    return STATUS_OK;
}

Status sort_order_threaded(const double *values, size_t count, bool descending, uint32_t *order,
                           Task *task) {
    if (count == 0) {
        return STATUS_OK;
    }
    SCRATCH(scratch);
    const size_t blocks = size_blocks(count, BLOCK_ROWS);
    Sorting sorting = {
        .values = values,
        .sign = descending ? -1 : 1,
        .buckets = ARENA_ARRAY(scratch, uint8_t, count),
        .places = arena_allocate(scratch, blocks, sizeof *sorting.places),
        .keys = ARENA_ARRAY(scratch, uint64_t, count),
    };
    sorting.order = order;
    TRY(arena_check(scratch, &task->error));

    choose_floors(&sorting, count);
    TRY(parallel_blocks(task, count, BLOCK_ROWS, classify, &sorting));
    assign_places(&sorting, blocks);
    TRY(parallel_blocks(task, count, BLOCK_ROWS, distribute, &sorting));
    return parallel_each(task, BUCKETS, sort_bucket, &sorting);
}
