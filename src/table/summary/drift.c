#include "table/drift.h"

#include "base/elementary.h"
#include "base/macros.h"
#include "base/parallel.h"
#include "base/sort.h"

#include <float.h>

/* The most that rows of the old population may draw a warning, over all columns together. */
static const double false_alarms = 0.005;

/* What a normal column shows when it moves by 0.38 SD. Large tables prove far smaller changes. */
static const double least_distance = 0.15;

typedef struct Survey {
    const ColumnList *columns;
    RowSet rows;
    const Baseline *old;
    Baseline *baselines;
    Drift *drifts;
} Survey;

typedef struct Sorted {
    double *values;
    size_t count;
} Sorted;

static Status sort_column(const Column *column, RowSet rows, Arena *arena, Sorted *sorted,
                          Error *error) {
    const size_t taken = size_min(rows.count, DRIFT_MOST_ROWS);
    *sorted = (Sorted){ARENA_ARRAY(arena, double, taken), 0};
    TRY(arena_check(arena, error));
    for (size_t index = 0; index < taken; index++) {
        const double value = column->numbers[rows.rows[index * rows.count / taken]];
        sorted->values[sorted->count] = value;
        sorted->count += isnan(value) ? 0 : 1;
    }
    return sort_numbers(sorted->values, sorted->count, error);
}

static double share_below(const Sorted *sorted, double cut) {
    size_t low = 0;
    for (size_t high = sorted->count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (sorted->values[middle] < cut) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return (double)low / (double)sorted->count;
}

static double share_up_to(const Sorted *sorted, double cut) {
    return share_below(sorted, nextafter(cut, HUGE_VAL));
}

static Status find_baseline(void *context, size_t index, Task *task) {
    const Survey *survey = context;
    const Column *column = survey->columns->columns[index];
    Baseline *baseline = &survey->baselines[index];
    SCRATCH(scratch);
    Sorted sorted;
    TRY(sort_column(column, survey->rows, scratch, &sorted, &task->error));

    baseline->count = sorted.count;
    for (size_t cut = 0; sorted.count > 0 && cut < DRIFT_CUTS; cut++) {
        const double value = sorted.values[(cut + 1) * sorted.count / (DRIFT_CUTS + 1)];
        baseline->cuts[cut] = value;
        baseline->below[cut] = share_below(&sorted, value);
        baseline->up_to[cut] = share_up_to(&sorted, value);
    }
    double low = DBL_MAX;
    double high = -DBL_MAX;
    for (size_t row = 0; row < survey->rows.count; row++) {
        low = fmin(low, column->numbers[survey->rows.rows[row]]);
        high = fmax(high, column->numbers[survey->rows.rows[row]]);
    }
    baseline->low = fmax(low - (high / 2 - low / 2), -DBL_MAX);
    baseline->high = fmin(high + (high / 2 - low / 2), DBL_MAX);
    return STATUS_OK;
}

Status drift_baselines(const ColumnList *columns, RowSet rows, Arena *arena,
                       const Baseline **baselines, Task *task) {
    Survey survey = {columns, rows, .baselines = ARENA_ARRAY(arena, Baseline, columns->count)};
    TRY(arena_check(arena, &task->error));
    *baselines = survey.baselines;
    return parallel_each(task, columns->count, find_baseline, &survey);
}

/* Smirnov's limit, with the chance shared out among the columns. */
static double chance_distance(size_t old_count, size_t new_count, size_t columns) {
    return sqrt(real_log(2 * (double)columns / false_alarms) / 2 *
                (1 / (double)old_count + 1 / (double)new_count));
}

static Status find_drift(void *context, size_t index, Task *task) {
    const Survey *survey = context;
    const Baseline *old = &survey->old[index];
    Drift *drift = &survey->drifts[index];
    SCRATCH(scratch);
    Sorted sorted;
    TRY(sort_column(survey->columns->columns[index], survey->rows, scratch, &sorted, &task->error));
    if (sorted.count == 0 || old->count == 0) {
        return STATUS_OK;
    }

    for (size_t cut = 0; cut < DRIFT_CUTS; cut++) {
        const double under = fabs(share_below(&sorted, old->cuts[cut]) - old->below[cut]);
        const double over = fabs(share_up_to(&sorted, old->cuts[cut]) - old->up_to[cut]);
        drift->distance = fmax(drift->distance, fmax(under, over));
    }
    drift->beyond = share_below(&sorted, old->low) + 1 - share_up_to(&sorted, old->high);
    drift->median = sorted.values[sorted.count / 2];

    /* A few rows prove nothing by their shares, but can still lie where no old row came near. */
    const double limit = chance_distance(old->count, sorted.count, survey->columns->count);
    drift->is_marked = drift->distance > fmax(limit, least_distance) || drift->beyond > 0.5;
    return STATUS_OK;
}

Status drift_measure(const ColumnList *columns, RowSet rows, const Baseline *baselines,
                     Arena *arena, const Drift **drifts, Task *task) {
    Survey survey = {columns, rows, baselines, .drifts = ARENA_ARRAY(arena, Drift, columns->count)};
    TRY(arena_check(arena, &task->error));
    *drifts = survey.drifts;
    return parallel_each(task, columns->count, find_drift, &survey);
}
