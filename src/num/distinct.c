#include "num/distinct.h"

#include "base/macros.h"
#include "base/parallel.h"
#include "base/sort.h"

enum {
    LOOK_AHEAD = 16,
    BLOCK_VALUES = 1 << 17,
    CHECK_INTERVAL = 4096,
};

/* A sum of terms that are mixed apart, so that no multiplication waits for another. */
static uint32_t hash_row(const double *row, size_t columns) {
    const uint64_t golden = 0x9E3779B97F4A7C15U;
    uint64_t hash = 0;
    for (size_t column = 0; column < columns; column++) {
        const uint64_t salt = (2 * column + 1) * golden;
        const unsigned __int128 product = (unsigned __int128)(sort_key(row[column]) ^ salt) * salt;
        hash += (uint64_t)product ^ (uint64_t)(product >> 64);
    }
    return (uint32_t)((hash * golden) >> 32);
}

typedef struct Hashing {
    const Matrix *matrix;
    uint32_t *hashes;
} Hashing;

static Status hash_rows(void *context, size_t begin, size_t end, UNUSED Task *task) {
    const Hashing *job = context;
    for (size_t row = begin; row < end; row++) {
        job->hashes[row] = hash_row(matrix_row(job->matrix, row), job->matrix->columns);
    }
    return STATUS_OK;
}

bool distinct_rows_equal(const double *first, const double *second, size_t columns) {
    for (size_t column = 0; column < columns; column++) {
        if (sort_key(first[column]) != sort_key(second[column])) {
            return false;
        }
    }
    return true;
}

/* Numbers the rows, and lists the first row to have each number. */
static Status number_rows(const Matrix *matrix, uint32_t *of_row, uint32_t *firsts, size_t *count,
                          Task *task) {
    SCRATCH(scratch);
    size_t mask = 15;
    while (mask < 2 * matrix->rows) {
        mask = 2 * mask + 1;
    }
    uint32_t *slots = ARENA_ARRAY(scratch, uint32_t, mask + 1); /* a first row, plus one */
    uint32_t *hashes = ARENA_ARRAY(scratch, uint32_t, matrix->rows + LOOK_AHEAD);
    TRY(arena_check(scratch, &task->error));

    TRY(parallel_blocks(task, matrix->rows, size_blocks(BLOCK_VALUES, matrix->columns + 1),
                        hash_rows, &(Hashing){matrix, hashes}));
    for (size_t row = 0; row < matrix->rows; row++) {
        if (row % CHECK_INTERVAL == 0) {
            TRY(task_check(task));
        }
        __builtin_prefetch(slots + (hashes[row + LOOK_AHEAD] & mask));

        size_t slot = hashes[row] & mask;
        while (slots[slot] != 0 &&
               (hashes[slots[slot] - 1] != hashes[row] ||
                !distinct_rows_equal(matrix_row(matrix, slots[slot] - 1), matrix_row(matrix, row),
                                     matrix->columns))) {
            slot = (slot + 1) & mask;
        }
        if (slots[slot] == 0) {
            slots[slot] = (uint32_t)row + 1;
            firsts[*count] = (uint32_t)row;
            of_row[row] = (uint32_t)(*count)++;
        } else {
            of_row[row] = of_row[slots[slot] - 1];
        }
    }
    return STATUS_OK;
}

Status distinct_find(const Matrix *matrix, Arena *arena, Distinct *distinct, Task *task) {
    uint32_t *of_row = ARENA_ARRAY(arena, uint32_t, matrix->rows);
    uint32_t *members = ARENA_ARRAY(arena, uint32_t, matrix->rows);
    TRY(arena_check(arena, &task->error));

    size_t count = 0;
    TRY(number_rows(matrix, of_row, members, &count, task));

    uint32_t *starts = ARENA_ARRAY(arena, uint32_t, count + 2);
    const Matrix rows =
        count == matrix->rows ? *matrix : matrix_take_rows(arena, matrix, members, count);
    TRY(arena_check(arena, &task->error));

    sort_into_buckets(of_row, NULL, matrix->rows, count, starts, members);
    *distinct = (Distinct){rows, of_row, starts, members};
    return STATUS_OK;
}
