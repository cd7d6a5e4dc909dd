#include "base/elementary.h"
#include "contrasts.h"
#include "num/distribution.h"

#include <math.h>

static const double interval_quantile = 0.975;

/* Of a group or a class, with values in the comparison's unit. */
typedef struct Moments {
    double count;
    double weight;
    double mean;
    double squares; /* weighted, about the mean */
    /* Of an assigned group: the sums of the variance weights times the powers of the deviations. */
    double powers[3];
} Moments;

typedef struct Comparison {
    size_t groups;
    double unit;
    Moments *assigned;
    Moments *classes;      /* the same, unless they were corrected */
    const Matrix *inverse; /* NULL unless they were */
} Comparison;

/* Values are taken in units of the largest, so that their squares stay representable. */
static double choose_unit(const double *values, size_t rows) {
    double largest = 0;
    for (size_t row = 0; row < rows; row++) {
        largest = fmax(largest, fabs(values[row]));
    }
    return largest > 0 ? real_exp2(floor(real_log2(largest))) : 1;
}

/* A running mean is exact for a group that does not vary, as a sum would not be. */
static void accumulate(const Membership *membership, const double *values, Comparison *comparison) {
    const int32_t *labels = membership->labels;
    for (size_t row = 0; row < membership->rows; row++) {
        if (labels[row] > 0 && !isnan(values[row])) {
            Moments *group = &comparison->assigned[labels[row] - 1];
            const double weight = membership_weight(membership, row);
            group->count += membership_count(membership, row);
            group->weight += weight;
            group->mean +=
                (values[row] / comparison->unit - group->mean) / (group->weight / weight);
        }
    }

    for (size_t row = 0; row < membership->rows; row++) {
        if (labels[row] > 0 && !isnan(values[row])) {
            Moments *group = &comparison->assigned[labels[row] - 1];
            const double deviation = values[row] / comparison->unit - group->mean;
            const double variance_weight = membership_variance_weight(membership, row);
            group->squares += membership_weight(membership, row) * deviation * deviation;
            group->powers[0] += variance_weight;
            group->powers[1] += variance_weight * deviation;
            group->powers[2] += variance_weight * deviation * deviation;
        }
    }
}

static bool is_compared(const Moments *group) {
    return group->count > 1;
}

static Moments correct_class(const Comparison *comparison, const Matrix *inverse, size_t target) {
    Moments class = {0};
    for (size_t label = 0; label < comparison->groups; label++) {
        const Moments *group = &comparison->assigned[label];
        const double share = matrix_row(inverse, label)[target];
        class.count += share * group->count;
        class.weight += share * group->weight;
        class.mean += share * group->weight * group->mean;
    }
    class.mean /= class.weight;

    for (size_t label = 0; label < comparison->groups; label++) {
        const Moments *group = &comparison->assigned[label];
        class.squares += matrix_row(inverse, label)[target] *
                         (group->squares + group->weight * real_square(group->mean - class.mean));
    }
    return class;
}

/* Some of the weights are negative, so a class with few values may be left with nothing. */
static void correct(Comparison *comparison, const Matrix *inverse, Moments *classes) {
    for (size_t class = 0; class < comparison->groups; class ++) {
        classes[class] = correct_class(comparison, inverse, class);
        if (!is_compared(&comparison->assigned[class]) || !is_compared(&classes[class]) ||
            classes[class].weight <= 0) {
            return;
        }
    }
    comparison->classes = classes;
    comparison->inverse = inverse;
}

static double eta_squared(const Moments *moments, size_t groups) {
    double sum = 0;
    double weight = 0;
    for (const Moments *group = moments; group < moments + groups; group++) {
        sum += is_compared(group) ? group->weight * group->mean : 0;
        weight += is_compared(group) ? group->weight : 0;
    }

    double between = 0;
    double within = 0;
    for (const Moments *group = moments; group < moments + groups; group++) {
        if (is_compared(group)) {
            between += group->weight * real_square(group->mean - sum / weight);
            within += group->squares;
        }
    }
    return between + within > 0 ? fmin(between / (between + within), 1) : (double)NAN;
}

/* The reciprocal of the squared standard error of an assigned group's mean. */
static double precision_of(const Moments *group) {
    return real_square(group->weight) * (group->count - 1) / (group->count * group->powers[2]);
}

static void test_means(const Moments *moments, size_t groups, Welch *welch) {
    double precision = 0;
    double sum = 0;
    for (const Moments *group = moments; group < moments + groups; group++) {
        if (is_compared(group)) {
            precision += precision_of(group);
            sum += precision_of(group) * group->mean;
        }
    }

    double spread = 0;
    double imbalance = 0;
    for (const Moments *group = moments; group < moments + groups; group++) {
        if (is_compared(group)) {
            spread += precision_of(group) * real_square(group->mean - sum / precision);
            imbalance += real_square(1 - precision_of(group) / precision) / (group->count - 1);
        }
    }

    const double k = (double)welch->compared;
    welch->upper_degrees = k - 1;
    welch->lower_degrees = (k * k - 1) / (3 * imbalance);
    welch->statistic = spread / (k - 1) / (1 + 2 * (k - 2) * imbalance / (k * k - 1));
    welch->p = distribution_f_above(welch->statistic, welch->upper_degrees, welch->lower_degrees);
}

/* ---- The uncertainty of a class's mean, or of the difference between two */

typedef struct Uncertainty {
    double error;
    double degrees; /* Satterthwaite's */
} Uncertainty;

/* The part of the variance that comes from the rows of one assigned group. */
static double variance_from(const Comparison *comparison, size_t label, const size_t *classes,
                            size_t count) {
    const Moments *group = &comparison->assigned[label];
    double slope = 0;
    double offset = 0;
    for (size_t side = 0; side < count; side++) {
        const Moments *class = &comparison->classes[classes[side]];
        const double share = comparison->inverse != NULL
                                 ? matrix_row(comparison->inverse, label)[classes[side]]
                                 : (double)(label == classes[side]);
        const double influence = (side == 0 ? share : -share) / class->weight;
        slope += influence;
        offset += influence * (group->mean - class->mean);
    }

    const double sum = slope * slope * group->powers[2] + 2 * slope * offset * group->powers[1] +
                       offset * offset * group->powers[0];
    return sum * group->count / (group->count - 1);
}

static Uncertainty uncertainty_of(const Comparison *comparison, const size_t *classes,
                                  size_t count) {
    const bool mixed = comparison->inverse != NULL;
    double variance = 0;
    double unsteadiness = 0;
    for (size_t source = 0; source < (mixed ? comparison->groups : count); source++) {
        const size_t label = mixed ? source : classes[source];
        const double part = variance_from(comparison, label, classes, count);
        variance += part;
        unsteadiness += part * part / (comparison->assigned[label].count - 1);
    }
    return (Uncertainty){sqrt(variance) * comparison->unit,
                         unsteadiness > 0 ? variance * variance / unsteadiness : 1};
}

static double margin_of(Uncertainty uncertainty) {
    return distribution_t_quantile(interval_quantile, uncertainty.degrees) * uncertainty.error;
}

/* NaN where the correction's negative weights have left less than none. */
static double variance_of(const Moments *class) {
    return class->squares >= 0 ? class->squares / class->weight * class->count / (class->count - 1)
                               : (double)NAN;
}

static GroupMean describe_class(const Comparison *comparison, size_t index) {
    const Moments *class = &comparison->classes[index];
    const double none = (double)NAN;
    const double mean = class->count > 0 ? class->mean * comparison->unit : none;
    const double margin =
        is_compared(class) ? margin_of(uncertainty_of(comparison, &index, 1)) : none;
    return (GroupMean){
        .count = (size_t)round(comparison->assigned[index].count),
        .mean = mean,
        .deviation = is_compared(class) ? sqrt(variance_of(class)) * comparison->unit : none,
        .low = mean - margin,
        .high = mean + margin,
    };
}

static bool contrast_means(const void *context, Contrast *contrast) {
    const Comparison *comparison = context;
    const size_t classes[] = {contrast->first - 1, contrast->second - 1};
    const Moments *first = &comparison->classes[classes[0]];
    const Moments *second = &comparison->classes[classes[1]];
    if (!is_compared(first) || !is_compared(second)) {
        return false;
    }

    const Uncertainty uncertainty = uncertainty_of(comparison, classes, 2);
    contrast->difference = (first->mean - second->mean) * comparison->unit;
    if (uncertainty.error > 0) {
        contrast->low = contrast->difference - margin_of(uncertainty);
        contrast->high = contrast->difference + margin_of(uncertainty);
        contrast->effect =
            (first->mean - second->mean) / sqrt((variance_of(first) + variance_of(second)) / 2);
        contrast->statistic = contrast->difference / uncertainty.error;
        contrast->degrees = uncertainty.degrees;
        contrast->p = distribution_f_above(real_square(contrast->statistic), 1, contrast->degrees);
    }
    return true;
}

Status outcome_welch(const Membership *membership, const double *values, Arena *arena, Welch *welch,
                     Error *error) {
    const double none = (double)NAN;
    const size_t groups = membership->groups;
    *welch = (Welch){.groups = ARENA_ARRAY(arena, GroupMean, groups),
                     .statistic = none,
                     .upper_degrees = none,
                     .lower_degrees = none,
                     .p = none};
    SCRATCH(scratch);
    Moments *moments = ARENA_ARRAY(scratch, Moments, 2 * groups);
    TRY(arena_check(arena, error));
    TRY(arena_check(scratch, error));

    Comparison comparison = {groups, choose_unit(values, membership->rows), moments, moments};
    accumulate(membership, values, &comparison);
    if (membership_is_uncertain(membership)) {
        correct(&comparison, &membership->inverse, moments + groups);
    }
    welch->corrected = comparison.inverse != NULL;

    for (size_t group = 0; group < groups; group++) {
        welch->groups[group] = describe_class(&comparison, group);
        if (is_compared(&moments[group])) {
            welch->compared++;
            welch->rows += welch->groups[group].count;
            welch->has_constant_group |= moments[group].squares == 0;
        }
    }
    welch->eta_squared = welch->compared > 1 ? eta_squared(comparison.classes, groups) : none;
    welch->assigned_eta_squared = welch->compared > 1 ? eta_squared(moments, groups) : none;
    if (welch->compared > 1 && !welch->has_constant_group) {
        test_means(moments, groups, welch);
    }
    return contrasts_list(groups, contrast_means, &comparison, arena, &welch->contrasts, error);
}
