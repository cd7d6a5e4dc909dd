#include "base/elementary.h"
#include "base/macros.h"
#include "base/sort.h"
#include "contrasts.h"
#include "num/algebra.h"
#include "num/distribution.h"

#include <math.h>

typedef struct Margin {
    double *totals;
    size_t filled;
    double least;
} Margin;

/* Groups by categories, over the rows that have both. */
typedef struct Tally {
    const Membership *membership;
    const int32_t *categories;
    size_t category_count;
    uint32_t *rows; /* group after group */
    uint32_t *starts;
    Margin groups;
    Margin across;
    double total;
    double design_effect;

    Matrix counts;
    Matrix classes; /* the counts, corrected if they can be */
    double *sizes;  /* of those classes */
    bool corrected;
} Tally;

static void finish_margin(Margin *margin, size_t count) {
    margin->least = (double)INFINITY;
    for (size_t index = 0; index < count; index++) {
        if (margin->totals[index] > 0) {
            margin->filled++;
            margin->least = fmin(margin->least, margin->totals[index]);
        }
    }
}

static Status sort_rows(Tally *tally, Arena *arena, size_t *observations, Error *error) {
    const Membership *membership = tally->membership;
    const size_t groups = membership->groups;
    uint32_t *keys = ARENA_ARRAY(arena, uint32_t, membership->rows);
    tally->rows = ARENA_ARRAY(arena, uint32_t, membership->rows);
    tally->starts = ARENA_ARRAY(arena, uint32_t, groups + 3);
    tally->groups.totals = ARENA_ARRAY(arena, double, groups);
    tally->across.totals = ARENA_ARRAY(arena, double, tally->category_count);
    TRY(arena_check(arena, error));

    double count = 0;
    for (size_t row = 0; row < membership->rows; row++) {
        keys[row] = (uint32_t)groups;
        if (membership->labels[row] > 0 && tally->categories[row] > 0) {
            const double weight = membership_weight(membership, row);
            keys[row] = (uint32_t)membership->labels[row] - 1;
            tally->groups.totals[keys[row]] += weight;
            tally->across.totals[tally->categories[row] - 1] += weight;
            tally->total += weight;
            count += membership_count(membership, row);
        }
    }
    *observations = (size_t)round(count);
    sort_into_buckets(keys, NULL, membership->rows, groups + 1, tally->starts, tally->rows);
    finish_margin(&tally->groups, groups);
    finish_margin(&tally->across, tally->category_count);
    return STATUS_OK;
}

/* Under independence each row adds to the statistic's expectation in proportion to the odds against
 * its group and its category, so this is the variance that the weights give over that of counts. */
static double mean_design_effect(const Tally *tally) {
    const Membership *membership = tally->membership;
    double weighted = 0;
    double counted = 0;
    for (size_t place = 0; place < tally->starts[membership->groups]; place++) {
        const size_t row = tally->rows[place];
        const double odds = (tally->total / tally->groups.totals[membership->labels[row] - 1] - 1) *
                            (tally->total / tally->across.totals[tally->categories[row] - 1] - 1);
        weighted += membership_variance_weight(membership, row) * odds;
        counted += membership_weight(membership, row) * odds;
    }
    return weighted / counted;
}

/* Visits only the cells that hold a row, each once, and leaves `cells` as zeros again. An empty
 * cell adds what was expected of it. */
static double group_statistic(const Tally *tally, size_t group, double *cells) {
    for (size_t place = tally->starts[group]; place < tally->starts[group + 1]; place++) {
        const size_t row = tally->rows[place];
        cells[tally->categories[row] - 1] += membership_weight(tally->membership, row);
    }

    const double share = tally->groups.totals[group] / tally->total;
    double unseen = tally->total;
    double statistic = 0;
    for (size_t place = tally->starts[group]; place < tally->starts[group + 1]; place++) {
        const size_t category = (size_t)tally->categories[tally->rows[place]] - 1;
        if (cells[category] > 0) {
            const double expected = share * tally->across.totals[category];
            statistic += real_square(cells[category] - expected) / expected;
            unseen -= tally->across.totals[category];
            if (tally->counts.values != NULL) {
                matrix_row(&tally->counts, group)[category] = cells[category];
            }
            cells[category] = 0;
        }
    }
    return statistic + share * fmax(unseen, 0);
}

static double row_total(const Matrix *matrix, size_t row) {
    double total = 0;
    for (size_t column = 0; column < matrix->columns; column++) {
        total += matrix_row(matrix, row)[column];
    }
    return total;
}

static void correct(Tally *tally, const Matrix *classes) {
    algebra_multiply(&tally->membership->inverse, ALGEBRA_TRANSPOSED, &tally->counts, ALGEBRA_PLAIN,
                     classes);
    for (size_t class = 0; class < classes->rows; class ++) {
        if (tally->groups.totals[class] == 0 || row_total(classes, class) <= 0) {
            return;
        }
    }
    tally->classes = *classes;
    tally->corrected = true;
}

/* The correction can take a rare category below zero, which is read as zero. */
static void fill_shares(const Matrix *classes, const Matrix *shares) {
    for (size_t class = 0; class < classes->rows; class ++) {
        double *line = matrix_row(shares, class);
        for (size_t category = 0; category < classes->columns; category++) {
            line[category] = fmax(matrix_row(classes, class)[category], 0);
        }
        const double total = row_total(shares, class);
        for (size_t category = 0; category < classes->columns; category++) {
            line[category] /= total;
        }
    }
}

/* The mean square contingency of every `step`th class from `first` to `last`. */
static double contingency(const Tally *tally, const Matrix *shares, size_t first, size_t last,
                          size_t step) {
    double total = 0;
    for (size_t class = first; class <= last; class += step) {
        total += tally->sizes[class];
    }

    double sum = 0;
    for (size_t category = 0; category < shares->columns; category++) {
        double mean = 0;
        double mean_square = 0;
        for (size_t class = first; class <= last; class += step) {
            const double share = matrix_row(shares, class)[category];
            mean += tally->sizes[class] / total * share;
            mean_square += tally->sizes[class] / total * share * share;
        }
        sum += mean > 0 ? fmax(mean_square / mean - mean, 0) : 0;
    }
    return sum;
}

static double share_in(const Tally *tally, size_t label, size_t class) {
    return tally->corrected ? matrix_row(&tally->membership->inverse, label)[class]
                            : (double)(label == class);
}

typedef struct Pairing {
    const Tally *tally;
    const Matrix *shares;
} Pairing;

/* The differences between two classes' shares, over their variances if the two were alike. For
 * certain labels this is Pearson's statistic for those two groups alone. */
static bool contrast_shares(const void *context, Contrast *contrast) {
    const Pairing *pairing = context;
    const Tally *tally = pairing->tally;
    const size_t pair[] = {contrast->first - 1, contrast->second - 1};
    const double sizes[] = {tally->sizes[pair[0]], tally->sizes[pair[1]]};
    if (sizes[0] == 0 || sizes[1] == 0) {
        return false;
    }

    double parts[OUTCOME_MOST_CONTRASTED];
    double pooled_total = 0;
    double variance = 0;
    for (size_t label = 0; label < tally->counts.rows; label++) {
        const double first = share_in(tally, label, pair[0]);
        const double second = share_in(tally, label, pair[1]);
        parts[label] = fabs(first) + fabs(second);
        pooled_total += parts[label] * tally->groups.totals[label];
        variance += real_square(first / sizes[0] - second / sizes[1]) * tally->groups.totals[label];
    }

    double statistic = 0;
    double degrees = -1;
    for (size_t category = 0; category < tally->category_count; category++) {
        double pooled = 0;
        for (size_t label = 0; label < tally->counts.rows; label++) {
            pooled += parts[label] * matrix_row(&tally->counts, label)[category] / pooled_total;
        }
        const double difference = matrix_row(&tally->classes, pair[0])[category] / sizes[0] -
                                  matrix_row(&tally->classes, pair[1])[category] / sizes[1];
        statistic += pooled > 0 ? difference * difference / (pooled * variance) : 0;
        degrees += pooled > 0;
    }

    if (degrees > 0) {
        contrast->effect =
            sqrt(contingency(tally, pairing->shares, pair[0], pair[1], pair[1] - pair[0]));
        contrast->statistic = statistic / tally->design_effect;
        contrast->degrees = degrees;
        contrast->p = distribution_chi_square_above(contrast->statistic, degrees);
    }
    return true;
}

static Status describe_classes(Tally *tally, Arena *arena, ChiSquare *test, Error *error) {
    const size_t groups = tally->counts.rows;
    const Matrix classes = matrix_create(arena, groups, tally->category_count);
    test->shares = matrix_create(arena, groups, tally->category_count);
    tally->sizes = ARENA_ARRAY(arena, double, groups);
    TRY(arena_check(arena, error));

    test->counts = tally->counts;
    tally->classes = tally->counts;
    if (membership_is_uncertain(tally->membership)) {
        correct(tally, &classes);
    }
    for (size_t class = 0; class < groups; class ++) {
        tally->sizes[class] = row_total(&tally->classes, class);
    }
    fill_shares(&tally->classes, &test->shares);
    if (tally->corrected) {
        const size_t fewer = size_min(groups, tally->across.filled);
        test->corrected = true;
        test->cramers_v =
            sqrt(contingency(tally, &test->shares, 0, groups - 1, 1) / (double)(fewer - 1));
    }
    return contrasts_list(groups, contrast_shares, &(Pairing){tally, &test->shares}, arena,
                          &test->contrasts, error);
}

Status outcome_chi_square(const Membership *membership, const int32_t *categories, size_t count,
                          Arena *arena, ChiSquare *test, Error *error) {
    const double none = (double)NAN;
    *test = (ChiSquare){.statistic = none, .degrees = none, .p = none, .cramers_v = none};
    Tally tally = {.membership = membership, .categories = categories, .category_count = count};
    SCRATCH(scratch);
    double *cells = ARENA_ARRAY(scratch, double, count);
    TRY(sort_rows(&tally, scratch, &test->rows, error));
    if (tally.groups.filled < 2 || tally.across.filled < 2) {
        return STATUS_OK;
    }
    if (membership->groups * count <= OUTCOME_MOST_CELLS) {
        tally.counts = matrix_create(arena, membership->groups, count);
        TRY(arena_check(arena, error));
    }

    double pearson = 0;
    for (size_t group = 0; group < membership->groups; group++) {
        pearson += group_statistic(&tally, group, cells);
    }
    const size_t fewer = size_min(tally.groups.filled, tally.across.filled);
    tally.design_effect = mean_design_effect(&tally);
    test->statistic = pearson / tally.design_effect;
    test->degrees = (double)(tally.groups.filled - 1) * (double)(tally.across.filled - 1);
    test->p = distribution_chi_square_above(test->statistic, test->degrees);
    test->cramers_v = sqrt(pearson / (tally.total * (double)(fewer - 1)));
    test->assigned_cramers_v = test->cramers_v;
    test->least_expected =
        tally.groups.least * tally.across.least / tally.total / tally.design_effect;
    return tally.counts.values != NULL ? describe_classes(&tally, arena, test, error) : STATUS_OK;
}
