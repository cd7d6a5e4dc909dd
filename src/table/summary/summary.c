#include "table/summary.h"

#include "base/macros.h"
#include "base/parallel.h"
#include "num/scaling.h"
#include "summary_runs.h"

#include <float.h>

typedef struct Batch {
    const ColumnList *columns;
    RowSet rows;
    Summary *summaries;
} Batch;

Summary summary_extent(const Column *column, RowSet rows) {
    Summary summary = {.min = HUGE_VAL, .max = -HUGE_VAL, .mean = (double)NAN, .sd = (double)NAN};

    if (column->numbers != NULL) {
        const SummaryKernels *kernels = KERNEL_CHOOSE(summary_kernels);
        Runs runs;
        for (runs_start(&runs, column, rows); runs_next(&runs);) {
            kernels->extend(runs.values, runs.count, &summary);
        }
    } else {
        for (size_t index = 0; index < rows.count; index++) {
            summary.count += column->codes[rows.rows[index]] != 0;
        }
    }
    summary.missing = rows.count - summary.count;
    const bool measured = summary.min <= summary.max;
    summary.min = measured ? summary.min + 0.0 : (double)NAN;
    summary.max = measured ? summary.max + 0.0 : (double)NAN;
    return summary;
}

bool summary_varies(const Column *column, RowSet rows) {
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
    for (size_t index = 0; index < rows.count; index++) {
        const uint32_t row = rows.rows[index];
        const double value = column->numbers != NULL ? column->numbers[row] : column->codes[row];
        if ((value < low || value > high) && !column_is_missing(column, row)) {
            low = value < low ? value : low;
            high = value > high ? value : high;
            if (scaling_has_spread(low, high)) {
                return true;
            }
        }
    }
    return false;
}

ColumnList summary_varying(const ColumnList *columns, RowSet rows, Arena *arena) {
    const Column **varying = NULL;
    size_t count = 0;
    for (size_t index = 0; index < columns->count; index++) {
        if (summary_varies(columns->columns[index], rows)) {
            ARENA_APPEND(arena, varying, count, columns->columns[index]);
        }
    }
    return (ColumnList){count, varying};
}

/* `low` is the scaled minimum, and `density` the bins in one scaled unit. */
static void count_bins(const Runs *runs, double factor, double low, double density, size_t *bins) {
    for (size_t index = 0; index < runs->count; index++) {
        const double place = (runs->values[index] * factor - low) * density;
        if (!isnan(place)) {
            bins[(int)place]++;
        }
    }
}

Summary summary_of(const Column *column, RowSet rows) {
    Summary summary = summary_extent(column, rows);
    if (isnan(summary.min)) {
        return summary;
    }
    const SummaryKernels *kernels = KERNEL_CHOOSE(summary_kernels);
    Runs runs;

    /* A power of two, so scaling by it is exact. */
    const double factor = ldexp(1, -ilogb(fmax(fmax(-summary.min, summary.max), DBL_MIN)));
    const double low = summary.min * factor;
    const double high = summary.max * factor;
    double sum = 0;
    summary.whole = true;
    for (runs_start(&runs, column, rows); runs_next(&runs);) {
        sum += kernels->sum(runs.values, runs.count, factor, &summary.whole);
    }
    const double centre = fmin(fmax(sum / (double)summary.count, low), high);

    const double range = summary.max - summary.min;
    const bool by_value = range == 0 || summary_counts_each_value(&summary);
    summary.bin_count = by_value ? (size_t)range + 1 : SUMMARY_BINS;
    const double density = by_value ? 1 / factor : SUMMARY_BINS / (high - low);

    size_t bins[SUMMARY_BINS + 1] = {0};
    double squares = 0;
    for (runs_start(&runs, column, rows); runs_next(&runs);) {
        squares += kernels->squares(runs.values, runs.count, factor, centre);
        count_bins(&runs, factor, low, density, bins);
    }
    for (size_t bin = 0; bin <= SUMMARY_BINS; bin++) {
        summary.bins[size_min(bin, SUMMARY_BINS - 1)] += bins[bin];
    }

    const double sd = sqrt(squares / (double)(summary.count - 1)) / factor;
    summary.mean = centre / factor;
    summary.sd = isfinite(sd) ? sd : (double)NAN;
    if (summary.count > 1 && !scaling_has_spread(summary.min, summary.max)) {
        summary.sd = 0;
    }
    return summary;
}

static Status summarise_column(void *context, size_t index, Task *task) {
    const Batch *batch = context;
    batch->summaries[index] = summary_of(batch->columns->columns[index], batch->rows);
    return task_check(task);
}

Status summary_each(const ColumnList *columns, RowSet rows, Arena *arena, const Summary **summaries,
                    Task *task) {
    Batch batch = {columns, rows, ARENA_ARRAY(arena, Summary, columns->count)};
    TRY(arena_check(arena, &task->error));
    *summaries = batch.summaries;
    return parallel_each(task, columns->count, summarise_column, &batch);
}
