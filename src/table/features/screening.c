#include "table/features/screening.h"

#include "base/macros.h"
#include "base/parallel.h"
#include "survey.h"

#include <string.h>

enum {
    FEWEST_SKEWED_ROWS = 20,
    FEWEST_SAMPLED_ROWS = 60,
    SAMPLED_CELLS = 200000,
};

/* A feature that weighs less than this, beside the average one, decides nothing. */
static const double least_influence = 0.5;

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
        for (size_t index = 0, taken = survey_sample(survey, column, sample); index < taken;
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
        const double skew = survey_skew_within(changed.values + column, changed.rows,
                                               changed.columns, extent_of(&changed, column));
        skewed[column] =
            fabs(skew) > severe_skew && !is_short_scale(sample, column, extent_of(sample, column));
    }
    return STATUS_OK;
}

/* What each of these columns weighs in a distance: its variance once scaled, over their mean. */
static void measure_influence(const Matrix *scaled, const size_t *columns, size_t count,
                              double *influence) {
    double counts[MANY_COLUMNS] = {0};
    double means[MANY_COLUMNS] = {0};
    double squares[MANY_COLUMNS] = {0};
    for (size_t row = 0; row < scaled->rows; row++) {
        for (size_t place = 0; place < count; place++) {
            const double value = matrix_row(scaled, row)[columns[place]];
            if (!isnan(value)) {
                const double deviation = value - means[place];
                means[place] += deviation / ++counts[place];
                squares[place] += deviation * (value - means[place]);
            }
        }
    }
    double total = 0;
    for (size_t place = 0; place < count; place++) {
        influence[place] = squares[place] / counts[place];
        total += influence[place];
    }
    for (size_t place = 0; place < count; place++) {
        influence[place] *= (double)count / total;
    }
}

static Status find_skew(const Survey *survey, Arena *arena, Screening *screening, Task *task) {
    const Features *features = survey->features;
    const size_t tried = size_min(features->columns.count, MANY_COLUMNS);
    size_t spread[MANY_COLUMNS] = {0};
    size_t columns[MANY_COLUMNS] = {0}; /* those of them that are no ratings, */
    size_t places[MANY_COLUMNS] = {0};  /* and where they stand among them */
    size_t count = 0;
    for (size_t place = 0; place < tried; place++) {
        spread[place] = place * features->columns.count / tried;
        columns[count] = spread[place];
        places[count] = place;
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

    double influence[MANY_COLUMNS] = {0};
    measure_influence(&features->sample.matrix, spread, tried, influence);

    const Column **curable = NULL;
    size_t curable_count = 0;
    double curable_influence = 0;
    screening->cure = TRANSFORM_LOG;
    for (size_t place = 0; place < count; place++) {
        if (now[place] && !as_ranks[place] && influence[places[place]] >= least_influence) {
            curable_influence += influence[places[place]];
            ARENA_APPEND(arena, curable, curable_count, features->columns.columns[columns[place]]);
        }
        screening->cure = as_logs[place] && !as_ranks[place] ? TRANSFORM_RANK : screening->cure;
    }
    screening->more_are_skewed = tried < features->columns.count;
    if (round(curable_influence * (screening->more_are_skewed ? 4 : 30)) >= (double)tried) {
        screening->skewed = (ColumnList){curable_count, curable};
    }
    return arena_check(arena, &task->error);
}

/* Where most measurements are 0, as with genes or baskets, a 0 is no code for a missing one. */
static bool is_sparse(const Survey *survey) {
    size_t cells = 0;
    size_t zeros = 0;
    for (size_t column = 0; column < survey->features->columns.count; column++) {
        double sample[MOST_SAMPLED_ROWS];
        const size_t count = survey->ratings[column] ? 0 : survey_sample(survey, column, sample);
        for (size_t index = 0; index < count; index++) {
            zeros += sample[index] == 0;
        }
        cells += count;
    }
    return 2 * zeros > cells;
}

/* Rows that came at length 1 are directions. None is extreme, and a transform would turn them. */
static bool holds_directions(const Features *features) {
    const Matrix *matrix = &features->sample.matrix;
    bool are_units = features->scaling.kind == SCALE_NONE && matrix->columns > 1;
    for (size_t row = 0; are_units && row < size_min(matrix->rows, MOST_SAMPLED_ROWS); row++) {
        double squares = 0;
        for (size_t column = 0; column < matrix->columns; column++) {
            squares += matrix_row(matrix, row)[column] * matrix_row(matrix, row)[column];
        }
        are_units = squares == 0 || scaling_is_unit_length(squares);
    }
    return are_units;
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
    TRY(parallel_each(task, matrix->columns, survey_find_wild, &survey));

    *screening = (Screening){0};
    const bool zeros_are_usual = is_sparse(&survey);
    for (size_t column = 0; column < matrix->columns; column++) {
        const MissingCodes *values = &survey.wild[column].values;
        const bool are_zeros = values->count == 1 && values->codes[0] == 0;
        if (values->cells > 0 && !(are_zeros && zeros_are_usual)) {
            ARENA_APPEND(arena, screening->wild.items, screening->wild.count, survey.wild[column]);
        }
    }
    if (size >= FEWEST_SKEWED_ROWS && features->transform.kind != TRANSFORM_RANK &&
        !holds_directions(features)) {
        TRY(find_skew(&survey, arena, screening, task));
    }
    return arena_check(arena, &task->error);
}
