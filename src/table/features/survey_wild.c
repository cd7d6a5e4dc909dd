/* Missing codes, and values far from all the others. */
#include "survey.h"

#include "base/macros.h"
#include "num/quantile.h"

enum {
    FEWEST_ROWS = 10,
    MOST_NAMED_VALUES = 8,
    MOST_STRAGGLERS = 4, /* that a long tail leaves beyond a wide gap */
    MOST_PASSES = 8,
};

/* The gap that makes a value wild, in ranges of all the others. A long tail leaves wide gaps of its
 * own accord, though only before its last few values: under Pareto's law the odds of a gap fall
 * geometrically with the number beyond it. Past the last gap even a common value is no measurement.
 */
static const double wide_gap = 2;
static const double wide_gap_in_a_tail = 10;
static const double absurd_gap = 100;

static Interval reach_of(Interval bulk, double gap) {
    const double step = gap * (bulk.high - bulk.low);
    return (Interval){bulk.low - step, bulk.high + step};
}

static bool covers(Interval interval, const Summary *extent) {
    return extent->min >= interval.low && extent->max <= interval.high;
}

/* Lets the bulk take in what lies within `gap` of it, again and again. False once nothing is left
 * outside, or if it keeps on growing. */
static bool leaves_a_gap(const double *numbers, RowSet rows, const Summary *extent, double gap,
                         Interval *bulk) {
    for (size_t pass = 0; pass < MOST_PASSES && !covers(reach_of(*bulk, gap), extent); pass++) {
        const Interval reach = reach_of(*bulk, gap);
        Interval grown = *bulk;
        for (size_t index = 0; index < rows.count; index++) {
            const double value = numbers[rows.rows[index]];
            grown.low = value < grown.low && value >= reach.low ? value : grown.low;
            grown.high = value > grown.high && value <= reach.high ? value : grown.high;
        }
        if (grown.low == bulk->low && grown.high == bulk->high) {
            return true;
        }
        *bulk = grown;
    }
    return false;
}

static Suspect values_outside(const Column *column, RowSet rows, Interval bulk) {
    Suspect found = {column, {.low = bulk.low, .high = bulk.high}, -HUGE_VAL, HUGE_VAL};
    for (size_t index = 0; index < rows.count; index++) {
        const double value = column->numbers[rows.rows[index]];
        if (value < bulk.low || value > bulk.high) {
            missing_codes_add(&found.values, value);
            found.values.cells++;
            found.up_to = value < bulk.low && value > found.up_to ? value : found.up_to;
            found.from = value > bulk.high && value < found.from ? value : found.from;
        }
    }
    found.values.count = found.values.count > MOST_NAMED_VALUES ? 0 : found.values.count;
    return found;
}

/* The middle half, or where that is one value, from it to the median of the others. A single point
 * if those are too few to tell what is usual. Reorders the sample. */
static Interval core_of(double *sample, size_t count) {
    const Interval half = {quantile_select(sample, count, 0.25),
                           quantile_select(sample, count, 0.75)};
    if (half.low < half.high) {
        return half;
    }
    size_t others = 0;
    for (size_t index = 0; index < count; index++) {
        const double value = sample[index];
        sample[index] = sample[others];
        sample[others] = value;
        others += value != half.low;
    }
    if (others < FEWEST_ROWS && 10 * others < count) {
        return half;
    }
    const double median = quantile_select(sample, others, 0.5);
    return (Interval){fmin(half.low, median), fmax(half.high, median)};
}

/* Reorders the sample. */
static Suspect find_far_values(const Survey *survey, size_t index, double *sample, size_t count) {
    const Column *column = survey->features->columns.columns[index];
    const Summary *extent = &survey->features->extents[index];
    const RowSet sampled = {count, survey->counting};
    Interval bulk = core_of(sample, count);
    if (bulk.low == bulk.high || !leaves_a_gap(sample, sampled, extent, wide_gap, &bulk)) {
        return (Suspect){0};
    }

    const bool is_one_of_many = survey->features->columns.count > MANY_COLUMNS;
    const bool has_tail = fabs(survey_skew_within(sample, count, 1, bulk)) > severe_skew / 2;
    if (!leaves_a_gap(column->numbers, survey->rows, extent,
                      is_one_of_many ? wide_gap_in_a_tail : wide_gap, &bulk)) {
        return (Suspect){0};
    }
    const size_t few = size_max(2, extent->count / 20);
    Suspect found = values_outside(column, survey->rows, bulk);
    if (has_tail && (found.values.cells <= MOST_STRAGGLERS || found.values.cells > few)) {
        if (!leaves_a_gap(column->numbers, survey->rows, extent, wide_gap_in_a_tail, &bulk)) {
            return (Suspect){0};
        }
        found = values_outside(column, survey->rows, bulk);
    }

    /* Many rows with values of their own are a group, however far. */
    const bool are_codes = found.values.count > 0 && !covers(reach_of(bulk, absurd_gap), extent);
    return found.values.cells <= few || are_codes ? found : (Suspect){0};
}

/* Of describe's guesses, those that are safe enough to interrupt with: not a 0 just below a scale,
 * nor the 8 or 9 that ends a thinning tail of counts. */
static bool is_plain_code(const MissingCodes *codes, const double *sample, size_t count) {
    size_t at_the_top = 0;
    for (size_t index = 0; index < count; index++) {
        at_the_top += sample[index] == codes->high;
    }
    for (size_t index = 0; index < codes->count; index++) {
        const double code = codes->codes[index];
        const bool may_be_a_count = code > codes->high && code < WIDEST_RATING;
        if (may_be_a_count ? codes->low <= 1 && 20 * at_the_top >= count
                           : code != 0 || codes->low != 1) {
            return true;
        }
    }
    return false;
}

static MissingCodes find_codes(const Survey *survey, size_t column, double *sample, size_t count) {
    const Column *whole = survey->features->columns.columns[column];
    const Summary *extent = &survey->features->extents[column];
    if (!missing_codes_is_customary(extent->min) && !missing_codes_is_customary(extent->max)) {
        return (MissingCodes){0};
    }

    sample[count] = extent->min;
    sample[count + 1] = extent->max;
    const Column sampled = {.type = whole->type, .rows = count + 2, .numbers = sample};
    const RowSet rows = {sampled.rows, survey->counting};
    Summary summary = summary_of(&sampled, rows);
    MissingCodes codes = missing_codes_suspect(&sampled, rows, &summary);
    if (is_plain_code(&codes, sample, count)) {
        summary = summary_of(whole, survey->rows);
        codes = missing_codes_suspect(whole, survey->rows, &summary);
    }
    return is_plain_code(&codes, sample, count) ? codes : (MissingCodes){0};
}

/* The only negative number of a column, when it is large and whole and recurs, as -200 may. */
static MissingCodes find_lone_negative(const Survey *survey, size_t column, const double *sample,
                                       size_t count) {
    const Summary *extent = &survey->features->extents[column];
    size_t negatives = 0;
    size_t copies = 0;
    for (size_t index = 0; index < count; index++) {
        negatives += sample[index] < 0;
        copies += sample[index] == extent->min;
    }
    if (copies < 2 || copies != negatives || extent->min >= -WIDEST_RATING ||
        extent->min != floor(extent->min) || extent->min == -extent->max) {
        return (MissingCodes){0};
    }
    const Column *whole = survey->features->columns.columns[column];
    const MissingCodes found = values_outside(whole, survey->rows, (Interval){0, HUGE_VAL}).values;
    return found.count == 1 ? found : (MissingCodes){0};
}

/* A few whole numbers with none left out have neither a gap nor a tail. */
static bool is_rating(const double *sample, size_t count, const Summary *extent) {
    if (extent->max - extent->min > WIDEST_RATING || extent->min != floor(extent->min)) {
        return false;
    }
    unsigned steps = 0;
    bool whole = true;
    for (size_t index = 0; index < count; index++) {
        const int step = (int)(sample[index] - extent->min);
        whole &= step == sample[index] - extent->min;
        steps |= 1U << step;
    }
    return whole && steps + 1 == 2U << (int)ceil(extent->max - extent->min);
}

Status survey_find_wild(void *context, size_t column, Task *task) {
    const Survey *survey = context;
    double sample[MOST_SAMPLED_ROWS + 2];
    const size_t count = survey_sample(survey, column, sample);
    if (count < FEWEST_ROWS) {
        return STATUS_OK;
    }
    Suspect *wild = &survey->wild[column];
    wild->column = survey->features->columns.columns[column];
    wild->values = find_codes(survey, column, sample, count);
    survey->ratings[column] = is_rating(sample, count, &survey->features->extents[column]);
    if (survey->ratings[column]) {
        return task_check(task);
    }
    if (wild->values.cells == 0) {
        wild->values = find_lone_negative(survey, column, sample, count);
    }
    if (wild->values.cells == 0 && survey->features->transform.kind != TRANSFORM_RANK) {
        *wild = find_far_values(survey, column, sample, count);
    }
    return task_check(task);
}
