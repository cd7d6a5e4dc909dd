#include "learn/judge/outcome.h"

#include "base/elementary.h"
#include "base/macros.h"
#include "num/distribution.h"

#include <math.h>

static const double interval_quantile = 0.975;

/* Values are taken in units of the largest, so that their squares stay representable. */
static double largest_size(const double *values, size_t rows) {
    double largest = 0;
    for (size_t row = 0; row < rows; row++) {
        largest = fmax(largest, fabs(values[row]));
    }
    return largest > 0 ? largest : 1;
}

/* Welford's updates, which leave each group's sum of squares in its `deviation`. */
static void accumulate(const double *values, const int32_t *labels, size_t rows, double unit,
                       GroupMean *groups) {
    for (size_t row = 0; row < rows; row++) {
        if (labels[row] > 0 && !isnan(values[row])) {
            GroupMean *group = &groups[labels[row] - 1];
            const double value = values[row] / unit;
            const double step = value - group->mean;
            group->mean += step / (double)++group->count;
            group->deviation += step * (value - group->mean);
        }
    }
}

static void measure_effect(Welch *welch, size_t groups) {
    double sum = 0;
    for (const GroupMean *group = welch->groups; group < welch->groups + groups; group++) {
        if (group->count > 1) {
            welch->compared++;
            welch->rows += group->count;
            welch->has_constant_group |= group->deviation == 0;
            sum += (double)group->count * group->mean;
        }
    }

    double between = 0;
    double within = 0;
    for (const GroupMean *group = welch->groups; group < welch->groups + groups; group++) {
        if (group->count > 1) {
            between += (double)group->count * real_square(group->mean - sum / (double)welch->rows);
            within += group->deviation;
        }
    }
    const bool defined = welch->compared > 1 && between + within > 0;
    welch->eta_squared = defined ? between / (between + within) : (double)NAN;
}

/* The reciprocal of the squared standard error of a group's mean. */
static double precision_of(const GroupMean *group) {
    return (double)group->count * (double)(group->count - 1) / group->deviation;
}

static void test_means(Welch *welch, size_t groups) {
    double precision = 0;
    double sum = 0;
    for (const GroupMean *group = welch->groups; group < welch->groups + groups; group++) {
        if (group->count > 1) {
            precision += precision_of(group);
            sum += precision_of(group) * group->mean;
        }
    }

    double spread = 0;
    double imbalance = 0;
    for (const GroupMean *group = welch->groups; group < welch->groups + groups; group++) {
        if (group->count > 1) {
            spread += precision_of(group) * real_square(group->mean - sum / precision);
            imbalance +=
                real_square(1 - precision_of(group) / precision) / (double)(group->count - 1);
        }
    }

    const double k = (double)welch->compared;
    welch->upper_degrees = k - 1;
    welch->lower_degrees = (k * k - 1) / (3 * imbalance);
    welch->statistic = spread / (k - 1) / (1 + 2 * (k - 2) * imbalance / (k * k - 1));
    welch->p = distribution_f_above(welch->statistic, welch->upper_degrees, welch->lower_degrees);
}

static void finish_group(GroupMean *group, double unit) {
    const double count = (double)group->count;
    const double none = (double)NAN;
    group->mean = group->count > 0 ? group->mean * unit : none;
    group->deviation = group->count > 1 ? sqrt(group->deviation / (count - 1)) * unit : none;

    const double margin = group->count > 1 ? distribution_t_quantile(interval_quantile, count - 1) *
                                                 group->deviation / sqrt(count)
                                           : none;
    group->low = group->mean - margin;
    group->high = group->mean + margin;
}

Status outcome_welch(const double *values, const int32_t *labels, size_t rows, size_t groups,
                     Arena *arena, Welch *welch, Error *error) {
    const double none = (double)NAN;
    *welch = (Welch){.groups = ARENA_ARRAY(arena, GroupMean, groups),
                     .statistic = none,
                     .upper_degrees = none,
                     .lower_degrees = none,
                     .p = none};
    TRY(arena_check(arena, error));

    const double unit = real_exp2(floor(real_log2(largest_size(values, rows))));
    accumulate(values, labels, rows, unit, welch->groups);
    measure_effect(welch, groups);
    if (welch->compared > 1 && !welch->has_constant_group) {
        test_means(welch, groups);
    }
    for (size_t group = 0; group < groups; group++) {
        finish_group(&welch->groups[group], unit);
    }
    return STATUS_OK;
}

static size_t count_filled(const size_t *sizes, size_t groups, size_t *smallest) {
    size_t filled = 0;
    *smallest = SIZE_MAX;
    for (size_t label = 0; label <= groups; label++) {
        if (sizes[label] > 0) {
            filled++;
            *smallest = size_min(*smallest, sizes[label]);
        }
    }
    return filled;
}

ChiSquare outcome_chi_square(const CrossTable *table) {
    size_t least_first;
    size_t least_second;
    const size_t firsts = count_filled(table->first_sizes, table->first_groups, &least_first);
    const size_t seconds = count_filled(table->second_sizes, table->second_groups, &least_second);
    if (firsts < 2 || seconds < 2) {
        const double none = (double)NAN;
        return (ChiSquare){none, none, none, none, none};
    }

    /* An empty cell adds what was expected of it, so those of one line are added together. */
    const double total = (double)table->total;
    double statistic = 0;
    for (size_t first = 0; first <= table->first_groups; first++) {
        const double share = (double)table->first_sizes[first] / total;
        size_t unseen = table->total;
        for (size_t cell = table->starts[first]; cell < table->starts[first + 1]; cell++) {
            const size_t size = table->second_sizes[table->cells[cell].second];
            const double expected = share * (double)size;
            statistic += real_square(table->cells[cell].count - expected) / expected;
            unseen -= size;
        }
        statistic += share * (double)unseen;
    }

    const double degrees = (double)(firsts - 1) * (double)(seconds - 1);
    return (ChiSquare){
        .statistic = statistic,
        .degrees = degrees,
        .p = distribution_chi_square_above(statistic, degrees),
        .cramers_v = sqrt(statistic / (total * (double)(size_min(firsts, seconds) - 1))),
        .least_expected = (double)least_first * (double)least_second / total,
    };
}
