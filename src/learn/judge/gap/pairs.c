/* Which pairs of clusters are tested, and by which rule each is decided. */
#include "base/sort.h"
#include "num/neighbours.h"
#include "parts.h"

enum {
    /* With more clusters, only pairs that have no third one between them are tested. */
    MOST_FOR_ALL_PAIRS = 12,
};

/* A valley this sure needs no second opinion. */
static const double certain_p = 1e-4;

typedef struct Pairing {
    const GapSpace *space;
    const int32_t *labels;
    const GapOptions *options;
    Centres centres;
} Pairing;

static bool leaves_out(const Pairing *pairing, GapRule rule) {
    return (pairing->options->without >> rule & 1) != 0;
}

static Status set_tiny_aside(const int32_t *labels, size_t rows, size_t clusters, Gaps *gaps,
                             Error *error) {
    SCRATCH(scratch);
    size_t *sizes = ARENA_ARRAY(scratch, size_t, clusters + 1);
    TRY(arena_check(scratch, error));
    for (size_t row = 0; row < rows; row++) {
        sizes[labels[row]]++;
    }

    for (size_t label = 1; label <= clusters; label++) {
        const bool tiny = sizes[label] < gap_limits.fewest_rows;
        gaps->sets[label] = tiny ? GAP_SET_ASIDE : label;
        gaps->judged += !tiny;
    }
    return STATUS_OK;
}

/* Noise is whatever lay in thin places, so leaving it out would dig the gap. */
static Status label_noise(const Matrix *space, const Gaps *gaps, int32_t *labels, Task *task) {
    SCRATCH(scratch);
    uint32_t *noise = ARENA_ARRAY(scratch, uint32_t, space->rows);
    uint32_t *members = ARENA_ARRAY(scratch, uint32_t, space->rows);
    TRY(arena_check(scratch, &task->error));
    size_t noise_count = 0;
    size_t member_count = 0;
    for (uint32_t row = 0; row < space->rows; row++) {
        if (labels[row] == 0) {
            noise[noise_count++] = row;
        } else if (gaps->sets[labels[row]] == GAP_SET_ASIDE) {
            labels[row] = 0;
        } else {
            members[member_count++] = row;
        }
    }
    if (noise_count == 0) {
        return STATUS_OK;
    }

    const Matrix queries = matrix_take_rows(scratch, space, noise, noise_count);
    const Matrix known = matrix_take_rows(scratch, space, members, member_count);
    TRY(arena_check(scratch, &task->error));
    Neighbours nearest;
    TRY(neighbours_query(&known, &queries, METRIC_EUCLIDEAN, 1, scratch, &nearest, task));
    for (size_t index = 0; index < noise_count; index++) {
        labels[noise[index]] = labels[members[nearest.indices[index]]];
    }
    return STATUS_OK;
}

static GapRule judge_valley(const Pairing *pairing, const GapRows *both, const GapPair *pair) {
    if (pair->p > gap_limits.level * gap_limits.close) {
        return GAP_CHANCE;
    }
    if (pair->valley > gap_limits.valley && !leaves_out(pairing, GAP_SHALLOW)) {
        return GAP_SHALLOW;
    }
    const GapSpace *space = pairing->space;
    const bool is_short = (double)both->count < gap_limits.band_pair * (double)space->rows.rows;
    const bool may_be_bend =
        space->width < (is_short ? gap_limits.band_short_width : gap_limits.band_width) &&
        pair->valley > space->width - gap_limits.band_thinnest &&
        pair->empty < gap_limits.band_broken;
    return may_be_bend && !leaves_out(pairing, GAP_BAND) ? GAP_BAND : GAP_VALLEY;
}

static Status look_for_waist(const Pairing *pairing, const GapRows *both, GapPair *pair,
                             Task *task) {
    const Matrix *space = &pairing->space->rows;
    SCRATCH(scratch);
    const GapRows facing = gap_rows_facing(scratch, space, &pairing->centres, pair, both);
    TRY(arena_check(scratch, &task->error));
    const double share = fmin((double)facing.first_count / (double)both->first_count,
                              (double)(facing.count - facing.first_count) /
                                  (double)(both->count - both->first_count));
    if (share >= gap_limits.facing && facing.count < both->count) {
        GapPair core = *pair;
        TRY(axis_test(space, &facing, &core, task));
        pair->rule = core.middle > gap_limits.valley * core.end ? GAP_WAIST : pair->rule;
    }
    return STATUS_OK;
}

static Status test_pair(const Pairing *pairing, GapPair *pair, Task *task) {
    const GapSpace *space = pairing->space;
    SCRATCH(scratch);
    const GapRows both = gap_rows_of(scratch, pairing->labels, space->rows.rows, pair);
    TRY(arena_check(scratch, &task->error));

    /* An empty region's p already allows for a cut in the thinnest place. */
    const double toll = fmax(gap_limits.discovery_toll * (double)pairing->options->searches, 1);
    TRY(axis_test(&space->rows, &both, pair, task));
    pair->p =
        fmin(pair->p * toll * (pairing->options->by_density ? gap_limits.density_toll : 1), 1);
    pair->rule = judge_valley(pairing, &both, pair);
    if (pair->rule == GAP_VALLEY && !leaves_out(pairing, GAP_WAIST)) {
        TRY(look_for_waist(pairing, &both, pair, task));
    }

    /* Between the values of a coarse scale there are empty regions everywhere, and a line has no
     * other ways. */
    const bool certain = gap_is_found(pair) && pair->p < certain_p;
    if (!certain && !space->coarse && space->rows.columns > 1 &&
        !leaves_out(pairing, GAP_EMPTY_REGION)) {
        TRY(empty_region_test(&space->flat, &both, toll, pair, task));
    }
    return STATUS_OK;
}

/* The squared distances between the clusters' means, with those set aside infinitely far. */
static Matrix measure_centres(const Centres *centres, Arena *arena) {
    const size_t clusters = centres->means.rows - 1;
    const Matrix squares = centres_squared_distances(
        arena, &(Matrix){clusters, centres->means.columns, matrix_row(&centres->means, 1)});

    for (size_t cell = 0; squares.values != NULL && cell < clusters * clusters; cell++) {
        if (centres->sizes[cell / clusters + 1] == 0 || centres->sizes[cell % clusters + 1] == 0) {
            squares.values[cell] = HUGE_VAL;
        }
    }
    return squares;
}

Status gap_test_pairs(const GapSpace *space, int32_t *labels, size_t clusters,
                      const GapOptions *options, Arena *arena, Gaps *gaps, Task *task) {
    *gaps = (Gaps){.rows = space->rows.rows, .sets = ARENA_ARRAY(arena, size_t, clusters + 1)};
    TRY(arena_check(arena, &task->error));
    TRY(set_tiny_aside(labels, gaps->rows, clusters, gaps, &task->error));
    if (gaps->judged < 2) {
        return STATUS_OK;
    }
    TRY(label_noise(&space->rows, gaps, labels, task));

    SCRATCH(scratch);
    Pairing pairing = {space, labels, options};
    TRY(centres_find(&space->rows, labels, clusters, scratch, &pairing.centres, &task->error));
    const Matrix squares = measure_centres(&pairing.centres, scratch);
    uint32_t *order = ARENA_ARRAY(scratch, uint32_t, clusters * clusters);
    TRY(arena_check(scratch, &task->error));
    TRY(sort_order(squares.values, clusters * clusters, order, &task->error));

    for (size_t rank = 0; rank < clusters * clusters && isfinite(squares.values[order[rank]]);
         rank++) {
        GapPair pair = {order[rank] / clusters + 1, order[rank] % clusters + 1};
        if (pair.first >= pair.second || gaps->sets[pair.first] == gaps->sets[pair.second] ||
            (clusters > MOST_FOR_ALL_PAIRS &&
             !centres_are_neighbours(&squares, pair.first - 1, pair.second - 1))) {
            continue;
        }
        TRY(task_check(task));
        TRY(test_pair(&pairing, &pair, task));
        ARENA_APPEND(arena, gaps->pairs, gaps->pair_count, pair);
        if (!gap_is_found(&pair)) {
            sets_join(gaps->sets, clusters, &pair);
        }
    }
    return arena_check(arena, &task->error);
}
