#include "table/screening.h"

#include "base/macros.h"
#include "base/parallel.h"
#include "num/quantile.h"

#include <string.h>

enum {
    FEWEST_ROWS = 10,
    FEWEST_SKEWED_ROWS = 20,
    MOST_SAMPLED_ROWS = 2000,
    FEWEST_SAMPLED_ROWS = 60,
    SAMPLED_CELLS = 200000,
    MANY_COLUMNS = 256, /* among more, no one feature counts for much, and chance leaves gaps */
    MOST_NAMED_VALUES = 8,
    MOST_STRAGGLERS = 4, /* that a long tail leaves beyond a wide gap */
    MOST_PASSES = 8,
    WIDEST_RATING = 10,
};

/* Where West, Finch and Curran (1995) find that methods for normal data begin to fail. */
static const double severe_skew = 2;

/* The gap that makes a value wild, in ranges of all the others. A long tail leaves wide gaps of its
 * own accord, though only before its last few values: under Pareto's law the odds of a gap fall
 * geometrically with the number beyond it. Past the last gap even a common value is no measurement.
 */
static const double wide_gap = 2;
static const double wide_gap_in_a_tail = 10;
static const double absurd_gap = 100;

typedef struct Survey {
    const Features *features;
    RowSet rows;
    size_t sample_size;
    const uint32_t *sample_rows; /* spread evenly over the matrix, whatever the file's order */
    const uint32_t *counting;    /* 0, 1, 2 ... */
    Suspect *wild;               /* for each feature */
    bool *ratings;               /* likewise */
} Survey;

typedef struct Interval {
    double low;
    double high;
} Interval;

/* The sample's values that are not missing. */
static size_t take_sample(const Survey *survey, size_t column, double *values) {
    const double *numbers = survey->features->columns.columns[column]->numbers;
    size_t count = 0;
    for (size_t index = 0; index < survey->sample_size; index++) {
        values[count] = numbers[survey->sample_rows[index]];
        count += isnan(values[count]) ? 0 : 1;
    }
    return count;
}

/* Of the values within an interval; 0 if they do not vary. */
static double skew_within(const double *values, size_t count, size_t stride, Interval interval) {
    const double width = interval.high - interval.low;
    double sums[4] = {0};
    for (size_t index = 0; index < count; index++) {
        const double place = (values[index * stride] - interval.low) / width;
        if (place >= 0 && place <= 1) {
            sums[0] += 1;
            sums[1] += place;
            sums[2] += place * place;
            sums[3] += place * place * place;
        }
    }
    const double mean = sums[1] / sums[0];
    const double variance = sums[2] / sums[0] - mean * mean;
    const double third = sums[3] / sums[0] - mean * (3 * variance + mean * mean);
    return variance > 0 ? third / (variance * sqrt(variance)) : 0;
}

/* ---- Wild values */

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
    const bool has_tail = fabs(skew_within(sample, count, 1, bulk)) > severe_skew / 2;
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

static Status find_wild(void *context, size_t column, Task *task) {
    const Survey *survey = context;
    double sample[MOST_SAMPLED_ROWS + 2];
    const size_t count = take_sample(survey, column, sample);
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

/* ---- Skew */

/* The sample of some features spread evenly over all, as it would be with its wild values gone. */
static Matrix tamed_sample(const Survey *survey, const size_t *columns, size_t count,
                           Arena *arena) {
    const Features *features = survey->features;
    const Matrix matrix = matrix_create(arena, survey->sample_size, count);
    for (size_t place = 0; matrix.values != NULL && place < count; place++) {
        const size_t column = columns[place];
        const MissingCodes *wild = &survey->wild[column].values;
        double sample[MOST_SAMPLED_ROWS];
        size_t kept = 0;
        for (size_t index = 0, taken = take_sample(survey, column, sample); index < taken;
             index++) {
            sample[kept] = sample[index];
            kept += wild->cells == 0 || (sample[kept] >= wild->low && sample[kept] <= wild->high);
        }
        for (size_t row = 0; row < matrix.rows; row++) {
            matrix_row(&matrix, row)[place] =
                kept > 0 ? sample[row * kept / matrix.rows] : features->extents[column].min;
        }
    }
    return matrix;
}

/* A few steps of a rating or a count have no tail that could pull a result along. */
static bool is_short_scale(const Matrix *sample, size_t column, Interval extent) {
    bool whole = extent.high - extent.low <= WIDEST_RATING;
    for (size_t row = 0; whole && row < sample->rows; row++) {
        whole = matrix_row(sample, row)[column] == floor(matrix_row(sample, row)[column]);
    }
    return whole;
}

static Interval extent_of(const Matrix *sample, size_t column) {
    Interval extent = {HUGE_VAL, -HUGE_VAL};
    for (size_t row = 0; row < sample->rows; row++) {
        const double value = matrix_row(sample, row)[column];
        extent.low = value < extent.low ? value : extent.low;
        extent.high = value > extent.high ? value : extent.high;
    }
    return extent;
}

/* Which columns of the sample would be severely skewed under a transform. */
static Status mark_skewed(const Matrix *sample, TransformKind kind, bool *skewed, Task *task) {
    SCRATCH(scratch);
    const Matrix changed = matrix_copy(scratch, sample);
    Transform transform;
    TRY(arena_check(scratch, &task->error));
    TRY(transform_fit(&changed, kind, scratch, &transform, task));
    for (size_t column = 0; column < sample->columns; column++) {
        const double skew = skew_within(changed.values + column, changed.rows, changed.columns,
                                        extent_of(&changed, column));
        skewed[column] =
            fabs(skew) > severe_skew && !is_short_scale(sample, column, extent_of(sample, column));
    }
    return STATUS_OK;
}

static Status find_skew(const Survey *survey, Arena *arena, Screening *screening, Task *task) {
    const Features *features = survey->features;
    const size_t tried = size_min(features->columns.count, MANY_COLUMNS);
    size_t columns[MANY_COLUMNS];
    size_t count = 0;
    for (size_t place = 0; place < tried; place++) {
        columns[count] = place * features->columns.count / tried;
        count += !survey->ratings[columns[count]];
    }
    if (count == 0) {
        return STATUS_OK;
    }
    SCRATCH(scratch);
    const Matrix sample = tamed_sample(survey, columns, count, scratch);
    TRY(arena_check(scratch, &task->error));

    bool now[MANY_COLUMNS] = {0};
    TRY(mark_skewed(&sample, features->transform.kind, now, task));
    if (memchr(now, true, count) == NULL) {
        return STATUS_OK;
    }
    bool as_logs[MANY_COLUMNS] = {0};
    bool as_ranks[MANY_COLUMNS] = {0};
    TRY(mark_skewed(&sample, TRANSFORM_LOG, as_logs, task));
    TRY(mark_skewed(&sample, TRANSFORM_RANK, as_ranks, task));

    const Column **curable = NULL;
    size_t curable_count = 0;
    screening->cure = TRANSFORM_LOG;
    for (size_t place = 0; place < count; place++) {
        if (now[place] && !as_ranks[place]) {
            ARENA_APPEND(arena, curable, curable_count, features->columns.columns[columns[place]]);
        }
        screening->cure = as_logs[place] && !as_ranks[place] ? TRANSFORM_RANK : screening->cure;
    }
    screening->more_are_skewed = tried < features->columns.count;
    if (curable_count * (screening->more_are_skewed ? 4 : 30) >= tried) {
        screening->skewed = (ColumnList){curable_count, curable};
    }
    return arena_check(arena, &task->error);
}

Status screening_of(const Features *features, RowSet rows, Arena *arena, Screening *screening,
                    Task *task) {
    const Matrix *matrix = &features->sample.matrix;
    const size_t affordable = size_max(SAMPLED_CELLS / matrix->columns, FEWEST_SAMPLED_ROWS);
    const size_t size = size_min(matrix->rows, size_min(affordable, MOST_SAMPLED_ROWS));
    uint32_t sample_rows[MOST_SAMPLED_ROWS];
    uint32_t counting[MOST_SAMPLED_ROWS + 2];
    for (size_t index = 0; index < size; index++) {
        sample_rows[index] = features->rows[(2 * index + 1) * matrix->rows / (2 * size)];
    }
    for (uint32_t index = 0; index < size + 2; index++) {
        counting[index] = index;
    }

    SCRATCH(scratch);
    Survey survey = {
        .features = features,
        .rows = rows,
        .sample_size = size,
        .sample_rows = sample_rows,
        .counting = counting,
        .wild = ARENA_ARRAY(scratch, Suspect, matrix->columns),
        .ratings = ARENA_ARRAY(scratch, bool, matrix->columns),
    };
    TRY(arena_check(scratch, &task->error));
    TRY(parallel_each(task, matrix->columns, find_wild, &survey));

    *screening = (Screening){0};
    for (size_t column = 0; column < matrix->columns; column++) {
        if (survey.wild[column].values.cells > 0) {
            ARENA_APPEND(arena, screening->wild.items, screening->wild.count, survey.wild[column]);
        }
    }
    if (size >= FEWEST_SKEWED_ROWS && features->transform.kind != TRANSFORM_RANK) {
        TRY(find_skew(&survey, arena, screening, task));
    }
    return arena_check(arena, &task->error);
}
