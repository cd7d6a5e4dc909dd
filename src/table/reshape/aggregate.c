#include "table/reshape.h"

#include "base/macros.h"
#include "base/parallel.h"
#include "base/sort.h"
#include "num/observed.h"
#include "num/quantile.h"
#include "table/dates.h"
#include "table/lineage.h"
#include "table/names.h"

enum {
    ROWS_BETWEEN_CHECKS = 1 << 18,
};

const char *const statistic_names[] = {"sum",   "mean", "median",   "min", "max",
                                       "first", "last", "distinct", NULL};

const char *const statistic_words[STATISTICS] = {
    "sum",     "mean",        "median",     "minimum",
    "maximum", "first value", "last value", "number of distinct values",
};

typedef struct Job {
    const Numbering *groups;
    RowSet rows;
    const double *weights; /* or NULL */
    const Aggregate *aggregates;
    double **numbers;  /* for each aggregate that computes its values */
    uint32_t **picked; /* for each that takes them from some row */
} Job;

typedef struct Total {
    double sum;
    double error;
} Total;

static bool picks_a_row(Statistic statistic) {
    return statistic >= STATISTIC_MIN && statistic <= STATISTIC_LAST;
}

/* A row without a group counts for a spare one before the first, which saves a branch. */
static Status add_up(const Job *job, const Aggregate *aggregate, double *results, Task *task) {
    SCRATCH(scratch);
    Total *totals = ARENA_ARRAY(scratch, Total, job->groups->count + 1);
    double *counts = ARENA_ARRAY(scratch, double, job->groups->count + 1);
    TRY(arena_check(scratch, &task->error));
    const double *numbers = aggregate->source->numbers;
    const int32_t *members = job->groups->members;

    for (size_t begin = 0; begin < job->rows.count; begin += ROWS_BETWEEN_CHECKS) {
        TRY(task_check(task));
        const size_t end = size_min(begin + ROWS_BETWEEN_CHECKS, job->rows.count);
        for (size_t index = begin; index < end; index++) {
            const double weight = job->weights != NULL ? job->weights[index] : 1;
            const double value = weight * numbers[job->rows.rows[index]];
            const int32_t slot = isnan(value) ? 0 : members[index] - GROUP_MISSING;
            Total *total = &totals[slot];
            const double sum = total->sum + value;
            const double taken = sum - total->sum;
            total->error += (total->sum - (sum - taken)) + (value - taken);
            total->sum = sum;
            counts[slot] += weight;
        }
    }

    for (size_t group = 0; group < job->groups->count; group++) {
        const double sum = totals[group + 1].sum + totals[group + 1].error;
        const double count = counts[group + 1];
        if (!isfinite(sum)) {
            return FAIL(&task->error, "%s is too large to add up. Divide it first, with recode.",
                        names_quote(scratch, aggregate->source->name));
        }
        results[group] = count == 0                              ? (double)NAN
                         : aggregate->statistic == STATISTIC_SUM ? sum
                                                                 : sum / count;
    }
    return STATUS_OK;
}

static Status count_distinct(double *values, size_t count, double *distinct, Error *error) {
    TRY(sort_numbers(values, count, error));
    *distinct = count > 0;
    for (size_t index = 1; index < count; index++) {
        *distinct += values[index] != values[index - 1];
    }
    return STATUS_OK;
}

static Status find_median(double *values, const double *weights, size_t count, double *median,
                          Error *error) {
    if (count == 0 || weights == NULL) {
        *median = count > 0 ? quantile_select(values, count, 0.5) : (double)NAN;
        return STATUS_OK;
    }
    SCRATCH(scratch);
    Observed observed;
    TRY(observed_take(&(Sample){{count, 1, values}, .weights = weights}, 0, scratch, &observed,
                      error));
    *median = observed_quantile(&observed, 0.5);
    return STATUS_OK;
}

/* The median and the number of distinct values need each group's values side by side. */
static Status look_at_each(const Job *job, const Aggregate *aggregate, double *results,
                           Task *task) {
    SCRATCH(scratch);
    const Column *source = aggregate->source;
    const int32_t *members = job->groups->members;
    uint32_t *ends = ARENA_ARRAY(scratch, uint32_t, job->groups->count + 1);
    double *values = ARENA_ARRAY(scratch, double, job->rows.count);
    double *weights = job->weights != NULL ? ARENA_ARRAY(scratch, double, job->rows.count) : NULL;
    TRY(arena_check(scratch, &task->error));

    for (size_t index = 0; index < job->rows.count; index++) {
        const bool counts =
            members[index] != GROUP_MISSING && !column_is_missing(source, job->rows.rows[index]);
        ends[members[index] + 1] += counts;
    }
    for (size_t group = 0; group < job->groups->count; group++) {
        ends[group + 1] += ends[group];
    }
    TRY(task_check(task));
    for (size_t index = 0; index < job->rows.count; index++) {
        const uint32_t row = job->rows.rows[index];
        if (members[index] != GROUP_MISSING && !column_is_missing(source, row)) {
            if (weights != NULL) {
                weights[ends[members[index]]] = job->weights[index];
            }
            values[ends[members[index]]++] =
                source->numbers != NULL ? source->numbers[row] : source->codes[row];
        }
    }

    for (size_t group = 0, start = 0; group < job->groups->count; start = ends[group++]) {
        const size_t count = ends[group] - start;
        TRY(task_check(task));
        if (aggregate->statistic == STATISTIC_DISTINCT) {
            TRY(count_distinct(values + start, count, &results[group], &task->error));
        } else {
            TRY(find_median(values + start, weights != NULL ? weights + start : NULL, count,
                            &results[group], &task->error));
        }
    }
    return STATUS_OK;
}

static Status days_of_levels(const Column *column, Arena *arena, double **days, Error *error) {
    DateOrder order;
    TRY(dates_find_order(column->levels, column->level_count, names_quote(arena, column->name),
                         &order, error));
    *days = ARENA_ARRAY(arena, double, column->level_count);
    TRY(arena_check(arena, error));
    for (size_t code = 0; code < column->level_count; code++) {
        (*days)[code] = dates_days(column->levels[code], order);
    }
    return STATUS_OK;
}

/* Each group takes the row with the highest merit, and of equals the first. */
static Status pick_rows(const Job *job, const Aggregate *aggregate, uint32_t *picked, Task *task) {
    SCRATCH(scratch);
    const Column *source = aggregate->source;
    const Statistic statistic = aggregate->statistic;
    const bool by_value = statistic == STATISTIC_MIN || statistic == STATISTIC_MAX;
    const double sign = statistic == STATISTIC_MIN || statistic == STATISTIC_FIRST ? -1 : 1;
    double *best = ARENA_ARRAY(scratch, double, job->groups->count);
    double *days = NULL;
    TRY(arena_check(scratch, &task->error));
    if (by_value && source->numbers == NULL) {
        TRY(days_of_levels(source, scratch, &days, &task->error));
    }

    for (size_t group = 0; group < job->groups->count; group++) {
        best[group] = -HUGE_VAL;
        picked[group] = RESHAPE_NO_ROW;
    }
    for (size_t index = 0; index < job->rows.count; index++) {
        const uint32_t row = job->rows.rows[index];
        const int32_t group = job->groups->members[index];
        if (group == GROUP_MISSING || column_is_missing(source, row)) {
            continue;
        }
        const double merit = sign * (!by_value                 ? row
                                     : source->numbers != NULL ? source->numbers[row]
                                                               : days[source->codes[row]]);
        picked[group] = merit > best[group] ? row : picked[group];
        best[group] = merit > best[group] ? merit : best[group];
    }
    return STATUS_OK;
}

static Status compute(void *context, size_t index, Task *task) {
    const Job *job = context;
    const Aggregate *aggregate = &job->aggregates[index];
    if (picks_a_row(aggregate->statistic)) {
        return pick_rows(job, aggregate, job->picked[index], task);
    }
    return aggregate->statistic <= STATISTIC_MEAN
               ? add_up(job, aggregate, job->numbers[index], task)
               : look_at_each(job, aggregate, job->numbers[index], task);
}

static Status require_suitable(const Aggregate *aggregate, Error *error) {
    const Column *source = aggregate->source;
    const bool is_date = source->type == COLUMN_DATE;
    if (source->numbers != NULL || aggregate->statistic >= STATISTIC_FIRST ||
        (is_date && picks_a_row(aggregate->statistic))) {
        return STATUS_OK;
    }
    SCRATCH(scratch);
    const char *name = names_quote(scratch, source->name);
    return FAIL(error, "%s holds %s, which %s no %s. Take %s.", name, is_date ? "dates" : "text",
                is_date ? "have" : "has", statistic_names[aggregate->statistic],
                is_date ? arena_format(scratch, "their min or max, or first let d = days(%s)", name)
                        : "its first or last, or count its distinct values");
}

Status reshape_aggregate(const Numbering *groups, RowSet rows, const double *weights,
                         Aggregate *aggregates, size_t count, Arena *arena, Task *task) {
    SCRATCH(scratch);
    Job job = {groups,
               rows,
               weights,
               aggregates,
               ARENA_ARRAY(scratch, double *, count),
               ARENA_ARRAY(scratch, uint32_t *, count)};
    TRY(arena_check(scratch, &task->error));
    for (size_t index = 0; index < count; index++) {
        TRY(require_suitable(&aggregates[index], &task->error));
        if (picks_a_row(aggregates[index].statistic)) {
            job.picked[index] = ARENA_ARRAY(scratch, uint32_t, groups->count);
        } else {
            job.numbers[index] = ARENA_ARRAY(arena, double, groups->count);
        }
    }
    TRY(arena_check(scratch, &task->error));
    TRY(arena_check(arena, &task->error));
    TRY(parallel_each_staged(task, "summarising", count, compute, &job));

    for (size_t index = 0; index < count; index++) {
        const Column *source = aggregates[index].source;
        Column *column = aggregates[index].column =
            job.picked[index] != NULL
                ? reshape_take(source, job.picked[index], groups->count, (double)NAN, arena)
                : column_of_numbers(arena, "", job.numbers[index], groups->count);
        TRY(arena_check(arena, &task->error));
        column->name = arena_format(arena, "%s_%s", source->name,
                                    statistic_names[aggregates[index].statistic]);
        column->lineage = lineage_of(arena, &(ColumnList){1, &source});
    }
    return arena_check(arena, &task->error);
}

Column *reshape_count(const Numbering *groups, RowSet rows, const double *weights, Arena *arena) {
    double *counts = ARENA_ARRAY(arena, double, groups->count + 1);
    if (counts == NULL) {
        return NULL;
    }
    for (size_t index = 0; index < rows.count; index++) {
        counts[groups->members[index] - GROUP_MISSING] += weights != NULL ? weights[index] : 1;
    }
    return column_of_numbers(arena, "n", counts + 1, groups->count);
}
