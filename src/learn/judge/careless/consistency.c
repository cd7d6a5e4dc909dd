#include "consistency.h"

#include "base/parallel.h"
#include "learn/reduce/centrality.h"
#include "num/correlation.h"

#include <math.h>
#include <string.h>

enum {
    ROWS_PER_BLOCK = 512,
};

typedef struct Search {
    const Matrix *answers;
    const CarelessKey *key;
    const Ranges *ranges;
    const uint32_t *halves; /* for each item, twice its scale, and 1 more for an even one */
    const Matrix *indices;
} Search;

/* `work` has four rows, of two numbers for each scale and for none. */
static double consistency_of(const Search *search, const double *row, const Matrix *work) {
    const Ranges *ranges = search->ranges;
    double *sums = matrix_row(work, 0);
    double *counts = matrix_row(work, 1);
    memset(sums, 0, 2 * work->columns * sizeof *sums);
    for (size_t item = 0; item < search->answers->columns; item++) {
        if (!isnan(row[item])) {
            sums[search->halves[item]] += search->key->reversed[item]
                                              ? ranges->lows[item] + ranges->highs[item] - row[item]
                                              : row[item];
            counts[search->halves[item]]++;
        }
    }

    double *odd = matrix_row(work, 2);
    double *even = matrix_row(work, 3);
    size_t scales = 0;
    for (size_t half = 2; half < work->columns; half += 2) {
        odd[scales] = sums[half] / counts[half];
        even[scales] = sums[half + 1] / counts[half + 1];
        scales += counts[half] > 0 && counts[half + 1] > 0;
    }
    const double r =
        scales >= CARELESS_FEWEST_SCALES ? correlation_pearson(odd, even, scales) : (double)NAN;
    return r < -1.0 / 3 ? -1 : 2 * r / (1 + r);
}

static Status measure_block(void *context, size_t begin, size_t end, Task *task) {
    const Search *search = context;
    SCRATCH(scratch);
    const Matrix work = matrix_create(scratch, 4, 2 * (search->key->scale_count + 1));
    TRY(arena_check(scratch, &task->error));
    for (size_t row = begin; row < end; row++) {
        matrix_row(search->indices, row)[CARELESS_EVENODD] =
            consistency_of(search, matrix_row(search->answers, row), &work);
    }
    return STATUS_OK;
}

Status consistency_measure(const Matrix *answers, const CarelessKey *key, const Ranges *ranges,
                           const Matrix *indices, Task *task) {
    SCRATCH(scratch);
    uint32_t *halves = ARENA_ARRAY(scratch, uint32_t, answers->columns);
    uint32_t *seen = ARENA_ARRAY(scratch, uint32_t, key->scale_count + 1);
    TRY(arena_check(scratch, &task->error));
    for (size_t item = 0; item < answers->columns; item++) {
        halves[item] = 2 * (uint32_t)key->scales[item] + seen[key->scales[item]]++ % 2;
    }
    return parallel_blocks(task, answers->rows, ROWS_PER_BLOCK, measure_block,
                           &(Search){answers, key, ranges, halves, indices});
}

/* Signs are taken from the item that is most strongly tied to the scale. */
static void find_reversed(const Matrix *correlations, const int32_t *scales, int32_t scale,
                          bool *reversed) {
    const size_t count = correlations->rows;
    const double *anchor = correlations->values;
    double strongest = 0;
    for (size_t item = 0; item < count; item++) {
        double strength = 0;
        for (size_t other = 0; scales[item] == scale && other < count; other++) {
            strength += scales[other] == scale ? fabs(matrix_row(correlations, item)[other]) : 0;
        }
        anchor = strength > strongest ? matrix_row(correlations, item) : anchor;
        strongest = fmax(strongest, strength);
    }

    double balance = 0;
    for (size_t item = 0; item < count; item++) {
        balance += scales[item] != scale ? 0 : anchor[item] < 0 ? -1 : 1;
    }
    for (size_t item = 0; item < count; item++) {
        reversed[item] |= scales[item] == scale && (anchor[item] < 0) != (balance < 0);
    }
}

Status consistency_complete_key(const Normal *normal, Arena *arena, CarelessKey *key, Task *task) {
    const Matrix *correlations = &normal->correlations;
    const size_t count = correlations->rows;
    if (key->scales == NULL) {
        SCRATCH(scratch);
        const Matrix ties = matrix_copy(scratch, &normal->precision);
        TRY(arena_check(scratch, &task->error));
        correlation_from_covariance(&ties);
        for (size_t cell = 0; cell < count * count; cell++) {
            ties.values[cell] = cell % (count + 1) == 0 ? 0 : ties.values[cell];
        }
        Clustering scales;
        TRY(centrality_communities(&ties, arena, &scales, task));
        key->scales = scales.labels;
        key->scale_count = scales.clusters;
    }
    if (key->reversed == NULL) {
        bool *reversed = ARENA_ARRAY(arena, bool, count);
        TRY(arena_check(arena, &task->error));
        for (size_t scale = 1; scale <= key->scale_count; scale++) {
            find_reversed(correlations, key->scales, (int32_t)scale, reversed);
        }
        key->reversed = reversed;
    }
    return STATUS_OK;
}
