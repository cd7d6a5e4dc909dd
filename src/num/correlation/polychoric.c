/* The search runs over z = atanh(correlation). The chance that both variables lie below a pair of
 * cuts is a product at z = 0, and its slope in z has a closed form (Plackett's identity), so each
 * step of the search integrates that slope from the step before. */
#include "polychoric.h"

#include "base/elementary.h"
#include "base/macros.h"
#include "num/distribution.h"

#include <math.h>

enum {
    MOST_STEPS = 100,
};

static const double farthest_z = 4.9517;
static const double longest_panel = 0.25;
static const double z_tolerance = 1e-9;

/* A cell's chance is a difference of four numbers near 1, and is noise below this. */
static const double least_chance = 1e-14;

/* The five-point Gauss-Legendre rule on -1..1. */
static const double nodes[] = {-0.906179845938664, -0.538469310105683, 0, 0.538469310105683,
                               0.906179845938664};
static const double node_weights[] = {0.236926885056189, 0.478628670499366, 0.568888888888889,
                                      0.478628670499366, 0.236926885056189};

typedef struct Search {
    const Thresholds *down;
    const Thresholds *across;
    CrossTable counts;
    double z;
    CrossTable below; /* at z, for each pair of cuts */
} Search;

Thresholds polychoric_thresholds(const double *counts, size_t categories) {
    double total = 0;
    for (size_t category = 0; category < categories; category++) {
        total += counts[category];
    }

    Thresholds thresholds = {.categories = categories, .cuts = {-(double)INFINITY}};
    double below = 0;
    for (size_t category = 0; category < categories; category++) {
        below += counts[category];
        thresholds.cuts[category + 1] = distribution_normal_quantile(below / total);
    }
    return thresholds;
}

/* The first and second derivatives of `below` at z. They vanish at the infinite cuts. */
static void differentiate(const Search *search, double z, CrossTable *slopes, CrossTable *bends) {
    const double sine = real_sinh(z);
    const double cosine = real_cosh(z);

    for (size_t row = 1; row < search->down->categories; row++) {
        for (size_t column = 1; column < search->across->categories; column++) {
            const double h = search->down->cuts[row];
            const double k = search->across->cuts[column];
            const double difference = h * cosine - k * sine;
            const double slope =
                real_exp(-(difference * difference + k * k) / 2) / (2 * M_PI * cosine);
            slopes->cells[row][column] = slope;
            bends->cells[row][column] =
                -slope * (sine / cosine + difference * (h * sine - k * cosine));
        }
    }
}

static void move_to(Search *search, double z) {
    const size_t panels = (size_t)ceil(fabs(z - search->z) / longest_panel);
    const double half = (z - search->z) / (double)(2 * panels);
    CrossTable slopes = {0};
    CrossTable bends;

    for (size_t panel = 0; panel < panels; panel++) {
        for (size_t node = 0; node < COUNT_OF(nodes); node++) {
            const double place = search->z + half * ((double)(2 * panel + 1) + nodes[node]);
            differentiate(search, place, &slopes, &bends);
            for (size_t row = 1; row < search->down->categories; row++) {
                for (size_t column = 1; column < search->across->categories; column++) {
                    search->below.cells[row][column] +=
                        half * node_weights[node] * slopes.cells[row][column];
                }
            }
        }
    }
    search->z = z;
}

static double within_cell(const CrossTable *table, size_t row, size_t column) {
    return table->cells[row + 1][column + 1] - table->cells[row][column + 1] -
           table->cells[row + 1][column] + table->cells[row][column];
}

/* The slope and the curvature of the log-likelihood. */
static void likelihood_shape(const Search *search, double *slope, double *curvature) {
    CrossTable slopes = {0};
    CrossTable bends = {0};
    differentiate(search, search->z, &slopes, &bends);

    *slope = 0;
    *curvature = 0;
    for (size_t row = 0; row < search->down->categories; row++) {
        for (size_t column = 0; column < search->across->categories; column++) {
            const double count = search->counts.cells[row][column];
            const double chance = within_cell(&search->below, row, column);
            if (count == 0) {
                continue;
            }
            if (chance < least_chance) {
                *slope = -search->z;
                *curvature = 0;
                return;
            }
            const double ratio = within_cell(&slopes, row, column) / chance;
            *slope += count * ratio;
            *curvature += count * (within_cell(&bends, row, column) / chance - ratio * ratio);
        }
    }
}

static bool both_vary(const Search *search) {
    unsigned rows = 0;
    unsigned columns = 0;
    for (size_t row = 0; row < search->down->categories; row++) {
        for (size_t column = 0; column < search->across->categories; column++) {
            const unsigned seen = search->counts.cells[row][column] > 0;
            rows |= seen << row;
            columns |= seen << column;
        }
    }
    return __builtin_popcount(rows) > 1 && __builtin_popcount(columns) > 1;
}

/* One empty cell of four would force a correlation of 1 or -1, so it counts as half a row. */
static void fill_empty_cells(Search *search) {
    for (size_t cell = 0; cell < 4; cell++) {
        double *count = &search->counts.cells[cell / 2][cell % 2];
        *count = fmax(*count, 0.5);
    }
}

/* Its z is NaN if either margin has a single category. */
static Search find_likeliest(const CrossTable *counts, const Thresholds *down,
                             const Thresholds *across) {
    Search search = {.down = down, .across = across, .counts = *counts};
    if (!both_vary(&search)) {
        search.z = NAN;
        return search;
    }
    if (down->categories == 2 && across->categories == 2) {
        fill_empty_cells(&search);
    }
    for (size_t row = 1; row <= down->categories; row++) {
        const double share = distribution_normal_below(down->cuts[row]);
        for (size_t column = 1; column <= across->categories; column++) {
            search.below.cells[row][column] =
                share * distribution_normal_below(across->cuts[column]);
        }
    }

    /* Newton's method, falling back on bisection when a step would leave the bracket. */
    double low = -farthest_z;
    double high = farthest_z;
    for (size_t step = 0; step < MOST_STEPS; step++) {
        double slope;
        double curvature;
        likelihood_shape(&search, &slope, &curvature);
        *(slope > 0 ? &low : &high) = search.z;

        double next = search.z - slope / curvature;
        if (!(curvature < 0 && next >= low && next <= high)) {
            next = (low + high) / 2;
        }
        if (fabs(next - search.z) < z_tolerance) {
            break;
        }
        move_to(&search, next);
    }
    return search;
}

double polychoric_estimate(const CrossTable *counts, const Thresholds *down,
                           const Thresholds *across) {
    return real_tanh(find_likeliest(counts, down, across).z);
}

/* ---- The sampling variance, from each cell's influence on the estimate */

static Search transposed(const Search *search) {
    Search turned = {.down = search->across, .across = search->down, .z = search->z};
    for (size_t row = 0; row <= search->down->categories; row++) {
        for (size_t column = 0; column <= search->across->categories; column++) {
            turned.counts.cells[column][row] = search->counts.cells[row][column];
            turned.below.cells[column][row] = search->below.cells[row][column];
        }
    }
    return turned;
}

/* How the likelihood's slope changes with the share of the rows below one cut of `down`. Only the
 * two rows of cells beside that cut feel it. */
static double pull_of_cut(const Search *search, const CrossTable *slopes, size_t cut) {
    const double sine = real_sinh(search->z);
    const double cosine = real_cosh(search->z);
    const double h = search->down->cuts[cut];
    const double density = real_exp(-h * h / 2) / sqrt(2 * M_PI);
    CrossTable below_change = {0};
    CrossTable slope_change = {0};
    below_change.cells[cut][search->across->categories] = 1;
    for (size_t column = 1; column < search->across->categories; column++) {
        const double k = search->across->cuts[column];
        below_change.cells[cut][column] = distribution_normal_below(k * cosine - h * sine);
        slope_change.cells[cut][column] =
            -slopes->cells[cut][column] * (h * cosine - k * sine) * cosine / density;
    }

    double pull = 0;
    for (size_t row = cut - 1; row <= cut; row++) {
        for (size_t column = 0; column < search->across->categories; column++) {
            const double count = search->counts.cells[row][column];
            const double chance = within_cell(&search->below, row, column);
            const double change =
                within_cell(&slope_change, row, column) -
                within_cell(slopes, row, column) * within_cell(&below_change, row, column) / chance;
            pull += count > 0 ? count * change / chance : 0;
        }
    }
    return pull;
}

/* For each category of `down`, the sum of that over the cuts above it. */
static void sum_pulls(const Search *search, double *pulls) {
    CrossTable slopes = {0};
    CrossTable bends;
    differentiate(search, search->z, &slopes, &bends);
    pulls[search->down->categories - 1] = 0;
    for (size_t cut = search->down->categories - 1; cut > 0; cut--) {
        pulls[cut - 1] = pulls[cut] + pull_of_cut(search, &slopes, cut);
    }
}

double polychoric_variance(const CrossTable *counts, const Thresholds *down,
                           const Thresholds *across) {
    const Search search = find_likeliest(counts, down, across);
    if (!(fabs(search.z) < farthest_z - longest_panel)) {
        return NAN;
    }
    double slope;
    double curvature;
    double down_pulls[CORRELATION_MOST_CATEGORIES];
    double across_pulls[CORRELATION_MOST_CATEGORIES];
    CrossTable slopes = {0};
    CrossTable bends;
    const Search turned = transposed(&search);
    likelihood_shape(&search, &slope, &curvature);
    differentiate(&search, search.z, &slopes, &bends);
    sum_pulls(&search, down_pulls);
    sum_pulls(&turned, across_pulls);

    double total = 0;
    for (size_t cell = 0; cell < down->categories * across->categories; cell++) {
        total += search.counts.cells[cell / across->categories][cell % across->categories];
    }
    double mean = 0;
    double square = 0;
    for (size_t row = 0; row < down->categories; row++) {
        for (size_t column = 0; column < across->categories; column++) {
            const double share = search.counts.cells[row][column] / total;
            if (share > 0) {
                const double own =
                    within_cell(&slopes, row, column) / within_cell(&search.below, row, column);
                const double influence =
                    (total * own + down_pulls[row] + across_pulls[column]) / curvature;
                mean += share * influence;
                square += share * influence * influence;
            }
        }
    }
    return curvature < 0 ? square - mean * mean : (double)NAN;
}
