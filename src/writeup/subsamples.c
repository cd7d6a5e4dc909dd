#include "subsamples.h"

#include "session/results.h"

size_t subsamples_shared_rows(const Kept *first, const Kept *second) {
    size_t shared = 0;
    for (size_t left = 0, right = 0; left < first->rows.count && right < second->rows.count;) {
        const uint32_t one = first->rows.rows[left];
        const uint32_t other = second->rows.rows[right];
        shared += one == other;
        left += one <= other;
        right += other <= one;
    }
    return shared;
}

static bool has_results(const State *state) {
    for (size_t index = 0; index < state->result_count; index++) {
        if (results_staleness(state, state->results[index].result) == NULL) {
            return true;
        }
    }
    return false;
}

/* The moments at which rows that had just been analysed were left, and the last if it has results.
 */
static Moments find_analysed(const History *history, size_t opening, Moment last, Arena *arena) {
    Moments moments = {0};
    bool was_analysed = false;
    for (size_t index = opening; index < last.step_count; index++) {
        const Step *step = &history->steps[index];
        const uint64_t next_rows =
            index + 1 < last.step_count ? step[1].facts.rows : last.state->kept->fingerprint;
        was_analysed |= step->result_serial != 0 && !step->twin;
        if (next_rows == step->facts.rows || !was_analysed) {
            continue;
        }
        was_analysed = false;
        moments.lacks_some |= step->before == NULL;
        if (step->before != NULL && has_results(step->before)) {
            ARENA_APPEND(arena, moments.items, moments.count, (Moment){index, step->before});
        }
    }
    if (has_results(last.state)) {
        ARENA_APPEND(arena, moments.items, moments.count, last);
    }
    return moments;
}

static bool are_apart(const Moment *first, const Moment *second) {
    return subsamples_shared_rows(first->state->kept, second->state->kept) == 0;
}

static bool has_counterpart(const Moments *moments, const Moment *moment) {
    for (size_t index = 0; index < moments->count; index++) {
        if (are_apart(moment, &moments->items[index])) {
            return true;
        }
    }
    return false;
}

/* A later analysis of some of a sample's rows, say without its outliers, takes its place. */
static bool was_redone(const Moments *moments, size_t index) {
    for (size_t later = index + 1; later < moments->count; later++) {
        if (!are_apart(&moments->items[index], &moments->items[later]) &&
            has_counterpart(moments, &moments->items[later])) {
            return true;
        }
    }
    return false;
}

Moments subsamples_find(const History *history, size_t opening, Moment last, Arena *arena) {
    const Moments analysed = find_analysed(history, opening, last, arena);
    Moments samples = {.lacks_some = analysed.lacks_some};
    for (size_t index = 0; index < analysed.count; index++) {
        const Moment *moment = &analysed.items[index];
        if (moment->state == last.state ||
            (has_counterpart(&analysed, moment) && !was_redone(&analysed, index))) {
            ARENA_APPEND(arena, samples.items, samples.count, *moment);
        }
    }
    if (samples.count < 2) {
        samples.count = 0;
        ARENA_APPEND(arena, samples.items, samples.count, last);
    }
    return samples;
}
