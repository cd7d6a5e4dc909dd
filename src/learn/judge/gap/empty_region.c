/* A gap of any shape, as between two rings: an empty region, which reports call a moat. A crossing
 * leads from a row to the nearest row of the other cluster, and rows are counted in a ball on its
 * middle. Every such ball must be nearly empty, and all of them together must be emptier than
 * chance leaves the thinnest place of one cloud. */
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

typedef struct Region {
    Matrix rows;
    Matrix sides[2];   /* each cluster's part of those */
    Neighbours across; /* from each row of the first side */
    uint32_t *order;   /* of the first side's crossings, from the shortest */
    Matrix middles;    /* in that order */
    double radii[BALLS];
} Region;

typedef struct Tally {
    double found;
    double expected;
    double p;
} Tally;

static double distance(const Region *region, const double *first, const double *second) {
    return metric_distance(METRIC_EUCLIDEAN, first, second, region->rows.columns);
}

static Status take_sides(const Matrix *flat, const GapRows *both, Arena *arena, Region *region,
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
    region->rows = matrix_take_rows(arena, flat, chosen, count);
    TRY(arena_check(arena, error));
    region->sides[0] = (Matrix){first_count, flat->columns, region->rows.values};
    region->sides[1] =
        (Matrix){count - first_count, flat->columns, matrix_row(&region->rows, first_count)};
    return STATUS_OK;
}

static Status find_crossings(Region *region, Arena *arena, Task *task) {
    const Matrix sides[] = {region->sides[0], region->sides[1]};
    TRY(neighbours_query(&sides[1], &sides[0], METRIC_EUCLIDEAN, 1, arena, &region->across, task));
    region->order = ARENA_ARRAY(arena, uint32_t, sides[0].rows);
    region->middles =
        matrix_create(arena, size_min(sides[0].rows, MOST_CROSSINGS), sides[0].columns);
    TRY(arena_check(arena, &task->error));
    TRY(sort_order(region->across.distances, sides[0].rows, region->order, &task->error));

    for (size_t index = 0; index < region->middles.rows; index++) {
        const double *from = matrix_row(&sides[0], region->order[index]);
        const double *to = matrix_row(&sides[1], region->across.indices[region->order[index]]);
        for (size_t column = 0; column < sides[0].columns; column++) {
            matrix_row(&region->middles, index)[column] = (from[column] + to[column]) / 2;
        }
    }
    return STATUS_OK;
}

/* Widens the radii to those of one bank. A ball for which it has too few rows is infinite. */
static void widen_radii(Region *region, const Matrix *side, double *distances) {
    const size_t probes = size_min(PROBES, side->rows);
    double reaches[BALLS][PROBES] = {0};

    for (size_t probe = 0; probe < probes; probe++) {
        const double *centre = matrix_row(side, probe * side->rows / probes);
        for (size_t row = 0; row < side->rows; row++) {
            distances[row] = distance(region, centre, matrix_row(side, row));
        }
        /* Each selection leaves the nearer rows in front, for the next. */
        for (size_t ball = BALLS, left = side->rows; ball-- > 0;) {
            const size_t rank = ball_rows[ball];
            reaches[ball][probe] =
                rank < left ? quantile_at(distances, left, (double)rank) : HUGE_VAL;
            left = size_min(left, rank + 1);
        }
    }
    for (size_t ball = 0; ball < BALLS; ball++) {
        const bool fits = isfinite(reaches[ball][0]);
        region->radii[ball] = fmax(region->radii[ball],
                                   fits ? quantile_select(reaches[ball], probes, 0.5) : HUGE_VAL);
    }
}

static double count_within(const Region *region, const Matrix *rows, const double *centre,
                           double radius) {
    size_t count = 0;
    for (size_t row = 0; row < rows->rows; row++) {
        count += metric_squared_distance(centre, matrix_row(rows, row), region->rows.columns) <=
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
static Tally count_balls(const Region *region, size_t ball, size_t all_rows, Matrix apart) {
    const double radius = region->radii[ball];
    const double usual = (double)ball_rows[ball];
    const double *lengths = region->across.distances;
    const double longest = fmax(gap_limits.region_length * lengths[region->order[0]], 2 * radius);
    Tally tally = {.p = 1};

    apart.rows = 0;
    for (size_t index = 0; index < region->middles.rows && lengths[region->order[index]] <= longest;
         index++) {
        const double *middle = matrix_row(&region->middles, index);
        const double count = count_within(region, &region->rows, middle, radius);
        if (count > gap_limits.region_ball * usual) {
            return tally;
        }
        if (count_within(region, &apart, middle, 2 * radius) == 0) {
            memcpy(matrix_row(&apart, apart.rows++), middle, apart.columns * sizeof(double));
            tally.found += count;
            tally.expected += usual;
        }
    }
    /* The method could have cut at any of the places that a ball might lie. */
    const double places = (double)all_rows / usual;
    tally.p = places * poisson_at_most(tally.found, gap_limits.region_total * tally.expected);
    return tally;
}

/* The picture of the region is each row's distance from the other cluster, to the left or the
 * right. */
static Status draw_profile(const Region *region, Arena *arena, double *scores, GapPair *pair,
                           Task *task) {
    const size_t first_count = region->sides[0].rows;
    Neighbours back;
    TRY(neighbours_query(&region->sides[0], &region->sides[1], METRIC_EUCLIDEAN, 1, arena, &back,
                         task));
    for (size_t row = 0; row < region->rows.rows; row++) {
        scores[row] =
            row < first_count ? -region->across.distances[row] : back.distances[row - first_count];
    }
    valley_count(scores, first_count, region->rows.rows, pair);
    return STATUS_OK;
}

Status empty_region_test(const Matrix *flat, const GapRows *rows, double toll, GapPair *pair,
                         Task *task) {
    SCRATCH(scratch);
    Region region = {0};
    TRY(take_sides(flat, rows, scratch, &region, &task->error));
    if (region.sides[0].rows == 0 || region.sides[1].rows == 0) {
        return STATUS_OK;
    }
    TRY(find_crossings(&region, scratch, task));
    double *spare = ARENA_ARRAY(scratch, double, region.rows.rows);
    const Matrix apart = matrix_copy(scratch, &region.middles);
    TRY(arena_check(scratch, &task->error));
    widen_radii(&region, &region.sides[0], spare);
    widen_radii(&region, &region.sides[1], spare);

    Tally best = {.p = 1};
    for (size_t ball = 0; ball < BALLS && isfinite(region.radii[ball]); ball++) {
        const Tally tally =
            count_balls(&region, ball, flat->rows * region.rows.rows / rows->count, apart);
        best = tally.p < best.p ? tally : best;
    }
    best.p *= toll;
    if (best.p > gap_limits.level * gap_limits.close || (gap_is_found(pair) && best.p >= pair->p)) {
        return STATUS_OK;
    }
    TRY(draw_profile(&region, scratch, spare, pair, task));
    pair->rule = GAP_EMPTY_REGION;
    pair->middle = best.found;
    pair->end = best.expected;
    pair->valley = (best.found + 0.5) / (best.expected + 0.5);
    pair->p = best.p;
    pair->own_side = 1;
    return STATUS_OK;
}
