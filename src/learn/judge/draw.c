#include "learn/judge/draw.h"

#include "base/limits.h"
#include "base/number.h"

enum {
    USUAL_COPIES = 4,
};

/* Selection sampling: a row is taken with the chance that the places left have among the rows
 * left. */
uint32_t *draw_split(Arena *arena, Random *random, size_t rows, size_t count) {
    uint32_t *drawn = ARENA_ARRAY(arena, uint32_t, rows);
    size_t taken = 0;

    for (size_t row = 0; drawn != NULL && row < rows; row++) {
        const bool take = random_below(random, rows - row) < count - taken;
        drawn[take ? taken : count + row - taken] = (uint32_t)row;
        taken += take;
    }
    return drawn;
}

uint32_t *draw_with_repeats(Arena *arena, Random *random, size_t rows, size_t count) {
    uint32_t *copies = ARENA_ARRAY(arena, uint32_t, rows);
    uint32_t *drawn = ARENA_ARRAY(arena, uint32_t, count + USUAL_COPIES);
    if (copies == NULL || drawn == NULL) {
        return NULL;
    }
    for (size_t draw = 0; draw < count; draw++) {
        copies[random_below(random, rows)]++;
    }

    /* Writing a few copies whether or not they are wanted avoids a branch that cannot be
     * predicted; the next row overwrites the surplus. */
    uint32_t *next = drawn;
    for (size_t row = 0; row < rows; row++) {
        for (size_t copy = 0; copy < USUAL_COPIES; copy++) {
            next[copy] = (uint32_t)row;
        }
        for (size_t copy = USUAL_COPIES; copy < copies[row]; copy++) {
            next[copy] = (uint32_t)row;
        }
        next += copies[row];
    }
    return drawn;
}

Status draw_count_observations(const Sample *sample, size_t *count, Error *error) {
    const double total =
        sample_is_counted(sample) ? sample_total(sample) : (double)sample->matrix.rows;
    if (total > (double)LIMIT_ROWS) {
        return FAIL(error,
                    "The frequencies add up to more than the %s observations that can be "
                    "resampled. If they are sampling weights, say so with use weights=sampling.",
                    number_grouped(LIMIT_ROWS).text);
    }
    *count = (size_t)total;
    return STATUS_OK;
}

Sample draw_observations(Arena *arena, const Sample *sample, const uint32_t *drawn, size_t count) {
    if (!sample_is_counted(sample)) {
        return drawn != NULL ? sample_take_rows(arena, sample, drawn, count) : (Sample){0};
    }
    uint32_t *rows = ARENA_ARRAY(arena, uint32_t, sample->matrix.rows);
    double *counts = ARENA_ARRAY(arena, double, sample->matrix.rows);
    if (drawn == NULL || rows == NULL || counts == NULL) {
        return (Sample){0};
    }

    size_t taken = 0;
    for (size_t row = 0, end = 0, next = 0; row < sample->matrix.rows; row++) {
        for (end += (size_t)sample->weights[row]; next < count && drawn[next] < end; next++) {
            counts[taken]++;
        }
        rows[taken] = (uint32_t)row;
        taken += counts[taken] > 0;
    }
    Sample resample = sample_take_rows(arena, sample, rows, taken);
    resample.weights = counts;
    return resample;
}

int32_t *draw_labels(Arena *arena, const int32_t *labels, const uint32_t *rows, size_t count) {
    int32_t *taken = ARENA_ARRAY(arena, int32_t, count);
    for (size_t index = 0; taken != NULL && index < count; index++) {
        taken[index] = labels[rows[index]];
    }
    return taken;
}
