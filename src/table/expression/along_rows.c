/* The steps whose value in one row depends on other rows, such as ranks, totals and lags. */
#include "program.h"

#include "base/macros.h"
#include "base/sort.h"
#include "base/sort_threaded.h"

/* The rows of one series, in the table's order. */
typedef struct Series {
    const uint32_t *rows;
    size_t count;
    const double *values; /* these two by row of the table */
    double *results;
} Series;

/* Here the rows go by rising value. Ties share the mean of their ranks. */
static void rank(const Series *series) {
    const uint32_t *rows = series->rows;
    for (size_t first = 0, end; first < series->count; first = end) {
        const double value = series->values[rows[first]];
        end = first + 1;
        while (end < series->count && series->values[rows[end]] == value) {
            end++;
        }
        for (size_t place = first; place < end; place++) {
            series->results[rows[place]] = isnan(value) ? value : (double)(first + end + 1) / 2;
        }
    }
}

/* Of the first `count` rows, which go by rising value, so the file's order changes no sum. */
static double figure_of(const Series *series, size_t count, Operation operation) {
    const double *values = series->values;
    const uint32_t *rows = series->rows;
    if (operation == OPERATION_COLUMN_MIN || operation == OPERATION_COLUMN_MAX) {
        return values[rows[operation == OPERATION_COLUMN_MIN ? 0 : count - 1]];
    }
    if (operation == OPERATION_COLUMN_MEDIAN) {
        return values[rows[(count - 1) / 2]] / 2 + values[rows[count / 2]] / 2;
    }
    double sum = 0;
    for (size_t place = 0; place < count; place++) {
        sum += values[rows[place]];
    }
    return isinf(sum) ? HUGE_VAL : operation == OPERATION_COLUMN_SUM ? sum : sum / (double)count;
}

/* Missing values come last, and are passed over. */
static void summarise(const Series *series, Operation operation) {
    size_t count = series->count;
    while (count > 0 && isnan(series->values[series->rows[count - 1]])) {
        count--;
    }
    const double figure = count > 0 ? figure_of(series, count, operation) : (double)NAN;
    for (size_t place = 0; place < series->count; place++) {
        series->results[series->rows[place]] = figure;
    }
}

static void lag(const Series *series, double reach) {
    for (size_t place = 0; place < series->count; place++) {
        const double source = (double)place - reach;
        series->results[series->rows[place]] = source >= 0 && source < (double)series->count
                                                   ? series->values[series->rows[(size_t)source]]
                                                   : (double)NAN;
    }
}

/* A window is the end of one block of `width` rows and the start of the next (van Herk, 1992). So
 * nothing is ever subtracted, and a wild or missing value spoils only the windows that hold it. */
static void roll(const Series *series, size_t width) {
    const uint32_t *rows = series->rows;
    for (size_t start = 0; start < series->count; start += width) {
        const size_t end = size_min(start + width, series->count);
        double sum = 0;
        for (size_t place = start; place < end; place++) {
            sum += series->values[rows[place]];
            series->results[rows[place]] = place + 1 >= width ? sum : (double)NAN;
        }

        sum = 0;
        for (size_t back = 1; start > 0 && back < width; back++) {
            sum += series->values[rows[start - back]];
            if (start + width - 1 - back < end) {
                series->results[rows[start + width - 1 - back]] += sum;
            }
        }
        for (size_t place = start; place < end; place++) {
            const double total = series->results[rows[place]];
            series->results[rows[place]] = isinf(total) ? HUGE_VAL : total / (double)width;
        }
    }
}

Status program_along_rows(Operation operation, const double *values, double reach,
                          const double *series, size_t rows, double *results, Task *task) {
    SCRATCH(scratch);
    uint32_t *order = ARENA_ARRAY(scratch, uint32_t, 2 * rows);
    uint64_t *keys = series != NULL ? ARENA_ARRAY(scratch, uint64_t, 2 * rows) : NULL;
    TRY(arena_check(scratch, &task->error));

    for (size_t row = 0; row < rows; row++) {
        order[row] = (uint32_t)row;
    }
    if (!operation_has_reach(operation)) {
        TRY(sort_order_threaded(values, rows, false, order, task));
    }
    if (keys != NULL) {
        for (size_t place = 0; place < rows; place++) {
            keys[place] = sort_key(series[order[place]]);
        }
        sort_pairs(keys, order, rows, keys + rows, order + rows);
    }

    Series one = {.values = values};
    one.results = results;
    for (size_t first = 0, end; first < rows; first = end) {
        TRY(task_check(task));
        end = keys != NULL ? first + 1 : rows;
        while (end < rows && keys[end] == keys[first]) {
            end++;
        }
        one.rows = order + first;
        one.count = end - first;
        if (series != NULL && isnan(series[order[first]])) {
            lag(&one, HUGE_VAL); /* all missing */
        } else if (operation == OPERATION_RANK) {
            rank(&one);
        } else if (operation == OPERATION_LAG) {
            lag(&one, reach);
        } else if (operation == OPERATION_ROLLING_MEAN) {
            roll(&one, (size_t)reach);
        } else {
            summarise(&one, operation);
        }
    }
    return STATUS_OK;
}
