/* A gap of any shape, as between two rings. A crossing leads from a row to the nearest row of the
 * other cluster, and rows are counted in a ball on its middle. Every such ball must be nearly
 * empty, and all of them together must be emptier than chance leaves the thinnest place of one
 * cloud. */
#include "base/elementary.h"
#include "base/macros.h"
#include "base/sort.h"
#include "learn/judge/draw.h"
#include "num/metric.h"
#include "num/neighbours.h"
#include "num/quantile.h"
#include "parts.h"

#include <math.h>

enum {
    MOST_ROWS = 1500,
    MOST_CROSSINGS = 200,
    PROBES = 24,
};

/* Balls are tried in the sizes that hold this many rows around a usual row of the sparser cluster.
 */
static const size_t ball_rows[] = {4, 6, 8, 12, 16, 24, 32, 48, 64, 96};

enum {
    BALLS = COUNT_OF(ball_rows),
};

typedef struct Moat {
    Matrix rows;
    Matrix banks[2];   /* each cluster's part of those */
    Neighbours across; /* from each row of the first bank */
    uint32_t *order;   /* of the first bank's crossings, from the shortest */
    Matrix middles;    /* in that order */
    double radii[BALLS];
} Moat;

typedef struct Tally {
    double found;
    double expected;
    double p;
} Tally;

static double distance(const Moat *moat, const double *first, const double *second) {
    return metric_distance(METRIC_EUCLIDEAN, first, second, moat->rows.columns);
}

static Status take_banks(const Matrix *flat, const GapRows *both, Arena *arena, Moat *moat,
                         Error *error) {
    const size_t count = size_min(both->count, MOST_ROWS);
    Random random = random_stream(0, 0);
    uint32_t *chosen = draw_split(arena, &random, both->count, count);
    TRY(arena_check(arena, error));

    size_t first_count = 0;
    for (size_t index = 0; index < count; index++) {
        first_count += chosen[index] < both->first_count;
        chosen[index] = both->rows[chosen[index]];
    }
    moat->rows = matrix_take_rows(arena, flat, chosen, count);
    TRY(arena_check(arena, error));
    moat->banks[0] = (Matrix){first_count, flat->columns, moat->rows.values};
    moat->banks[1] =
        (Matrix){count - first_count, flat->columns, matrix_row(&moat->rows, first_count)};
    return STATUS_OK;
}

static Status find_crossings(Moat *moat, Arena *arena, Task *task) {
    const Matrix banks[] = {moat->banks[0], moat->banks[1]};
    TRY(neighbours_query(&banks[1], &banks[0], METRIC_EUCLIDEAN, 1, arena, &moat->across, task));
    moat->order = ARENA_ARRAY(arena, uint32_t, banks[0].rows);
    moat->middles = matrix_create(arena, size_min(banks[0].rows, MOST_CROSSINGS), banks[0].columns);
    TRY(arena_check(arena, &task->error));
    TRY(sort_order(moat->across.distances, banks[0].rows, moat->order, &task->error));

    for (size_t index = 0; index < moat->middles.rows; index++) {
        const double *from = matrix_row(&banks[0], moat->order[index]);
        const double *to = matrix_row(&banks[1], moat->across.indices[moat->order[index]]);
        for (size_t column = 0; column < banks[0].columns; column++) {
            matrix_row(&moat->middles, index)[column] = (from[column] + to[column]) / 2;
        }
    }
    return STATUS_OK;
}

/* Widens the radii to those of one bank. A ball for which it has too few rows is infinite. */
static void widen_radii(Moat *moat, const Matrix *bank, double *distances) {
    const size_t probes = size_min(PROBES, bank->rows);
    double reaches[BALLS][PROBES] = {0};

    for (size_t probe = 0; probe < probes; probe++) {
        const double *centre = matrix_row(bank, probe * bank->rows / probes);
        for (size_t row = 0; row < bank->rows; row++) {
            distances[row] = distance(moat, centre, matrix_row(bank, row));
        }
        /* Each selection leaves the nearer rows in front, for the next. */
        for (size_t ball = BALLS, left = bank->rows; ball-- > 0;) {
            const size_t rank = ball_rows[ball];
            reaches[ball][probe] =
                rank < left ? quantile_at(distances, left, (double)rank) : HUGE_VAL;
            left = size_min(left, rank + 1);
        }
    }
    for (size_t ball = 0; ball < BALLS; ball++) {
        const bool fits = isfinite(reaches[ball][0]);
        moat->radii[ball] =
            fmax(moat->radii[ball], fits ? quantile_select(reaches[ball], probes, 0.5) : HUGE_VAL);
    }
}

static double count_within(const Moat *moat, const Matrix *rows, const double *centre,
                           double radius) {
    size_t count = 0;
    for (size_t row = 0; row < rows->rows; row++) {
        count += metric_squared_distance(centre, matrix_row(rows, row), moat->rows.columns) <=
                 radius * radius;
    }
    return (double)count;
}

static double poisson_at_most(double count, double mean) {
    double term = real_exp(-mean);
    double sum = term;
    for (size_t next = 1; (double)next <= count; next++) {
        term *= mean / (double)next;
        sum += term;
    }
    return sum;
}

/* `apart` has room for the middles. Only balls that do not overlap are added up. */
static Tally count_balls(const Moat *moat, size_t ball, size_t all_rows, Matrix apart) {
    const double radius = moat->radii[ball];
    const double usual = (double)ball_rows[ball];
    const double *lengths = moat->across.distances;
    const double longest = fmax(gap_limits.moat_length * lengths[moat->order[0]], 2 * radius);
    Tally tally = {.p = 1};

    apart.rows = 0;
    for (size_t index = 0; index < moat->middles.rows && lengths[moat->order[index]] <= longest;
         index++) {
        const double *middle = matrix_row(&moat->middles, index);
        const double count = count_within(moat, &moat->rows, middle, radius);
        if (count > gap_limits.moat_ball * usual) {
            return tally;
        }
        if (count_within(moat, &apart, middle, 2 * radius) == 0) {
            memcpy(matrix_row(&apart, apart.rows++), middle, apart.columns * sizeof(double));
            tally.found += count;
            tally.expected += usual;
        }
    }
    /* The method could have cut at any of the places that a ball might lie. */
    const double places = (double)all_rows / usual;
    tally.p = places * poisson_at_most(tally.found, gap_limits.moat_total * tally.expected);
    return tally;
}

/* The picture of a moat is each row's distance from the other cluster, to the left or the right. */
static Status draw_profile(const Moat *moat, Arena *arena, double *scores, GapPair *pair,
                           Task *task) {
    const size_t first_count = moat->banks[0].rows;
    Neighbours back;
    TRY(neighbours_query(&moat->banks[0], &moat->banks[1], METRIC_EUCLIDEAN, 1, arena, &back,
                         task));
    for (size_t row = 0; row < moat->rows.rows; row++) {
        scores[row] =
            row < first_count ? -moat->across.distances[row] : back.distances[row - first_count];
    }
    valley_count(scores, first_count, moat->rows.rows, pair);
    return STATUS_OK;
}

Status moat_test(const Matrix *flat, const GapRows *rows, double toll, GapPair *pair, Task *task) {
    SCRATCH(scratch);
    Moat moat = {0};
    TRY(take_banks(flat, rows, scratch, &moat, &task->error));
    if (moat.banks[0].rows == 0 || moat.banks[1].rows == 0) {
        return STATUS_OK;
    }
    TRY(find_crossings(&moat, scratch, task));
    double *spare = ARENA_ARRAY(scratch, double, moat.rows.rows);
    const Matrix apart = matrix_copy(scratch, &moat.middles);
    TRY(arena_check(scratch, &task->error));
    widen_radii(&moat, &moat.banks[0], spare);
    widen_radii(&moat, &moat.banks[1], spare);

    Tally best = {.p = 1};
    for (size_t ball = 0; ball < BALLS && isfinite(moat.radii[ball]); ball++) {
        const Tally tally =
            count_balls(&moat, ball, flat->rows * moat.rows.rows / rows->count, apart);
        best = tally.p < best.p ? tally : best;
    }
    best.p *= toll;
    if (best.p > gap_limits.level * gap_limits.close || (gap_is_found(pair) && best.p >= pair->p)) {
        return STATUS_OK;
    }
    TRY(draw_profile(&moat, scratch, spare, pair, task));
    pair->rule = GAP_MOAT;
    pair->middle = best.found;
    pair->end = best.expected;
    pair->valley = (best.found + 0.5) / (best.expected + 0.5);
    pair->p = best.p;
    pair->own_side = 1;
    return STATUS_OK;
}
