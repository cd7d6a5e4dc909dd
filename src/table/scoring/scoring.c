#include "table/scoring.h"

#include "base/parallel.h"
#include "scoring_kernel.h"

enum {
    BLOCK_ROWS = 1024,
};

/* A variance this small beside those it was computed from is rounding error. */
static const double negligible = 1e-12;

typedef struct Moments {
    double mean;
    double variance;
    double covariance; /* with the total */
} Moments;

typedef struct Work {
    const ScoringKey *key;
    const ScoringKernels *kernels;
    double *scores;
    double *totals; /* NaN where a row is not complete */
    RowSet complete;
    Moments *moments; /* of each item as answered, and last of the total */
} Work;

static Status score_block(void *context, size_t begin, size_t end, Task *task) {
    const Work *work = context;
    const ScoringKey *key = work->key;
    const double items = (double)key->items.count;
    double sums[BLOCK_ROWS] = {0};
    double answered[BLOCK_ROWS] = {0};

    for (size_t item = 0; item < key->items.count; item++) {
        work->kernels->add_item(key, item, begin, end - begin, sums, answered);
    }
    for (size_t index = 0; index < end - begin; index++) {
        const bool complete = answered[index] == items;
        const double sum = complete ? sums[index] : sums[index] * items / answered[index];
        const double score = key->rule == SCORE_SUM ? sum : sums[index] / answered[index];
        const bool scored = answered[index] >= (double)key->least_answered;
        if (scored && isinf(score)) {
            return FAIL(&task->error, "The items hold values too large to add up. If those stand "
                                      "for missing answers, say so with missing.");
        }
        work->scores[begin + index] = scored ? score : (double)NAN;
        work->totals[begin + index] = scored && complete ? sum : (double)NAN;
    }
    return task_check(task);
}

/* One pass, measured from the first row so that the sums of squares do not cancel. */
static Status measure_item(void *context, size_t item, Task *task) {
    const Work *work = context;
    const ColumnList *items = &work->key->items;
    const double *values = item < items->count ? items->columns[item]->numbers : work->totals;
    const uint32_t *rows = work->complete.rows;
    const double first = values[rows[0]];
    const double first_total = work->totals[rows[0]];
    double sum = 0;
    double total_sum = 0;
    double squares = 0;
    double products = 0;

    for (size_t index = 0; index < work->complete.count; index++) {
        const double value = values[rows[index]] - first;
        const double total = work->totals[rows[index]] - first_total;
        sum += value;
        total_sum += total;
        squares += value * value;
        products += value * total;
    }
    const double count = (double)work->complete.count;
    work->moments[item] = (Moments){
        .mean = first + sum / count,
        .variance = (squares - sum * sum / count) / (count - 1),
        .covariance = (products - sum * total_sum / count) / (count - 1),
    };
    return task_check(task);
}

static double cronbach_alpha(size_t items, double item_variances, double total_variance) {
    if (items < 2 || !(total_variance > negligible * item_variances) || isinf(total_variance)) {
        return (double)NAN;
    }
    return (double)items / (double)(items - 1) * (1 - item_variances / total_variance);
}

static double analyse_items(const Work *work, ItemAnalysis *analyses) {
    const ScoringKey *key = work->key;
    const size_t count = key->items.count;
    const double total_variance = work->moments[count].variance;
    double item_variances = 0;
    for (size_t item = 0; item < count; item++) {
        item_variances += work->moments[item].variance;
    }

    for (size_t item = 0; item < count; item++) {
        const Moments *moments = &work->moments[item];
        const double covariance = key->reversed[item] ? -moments->covariance : moments->covariance;
        const double rest_variance = total_variance - 2 * covariance + moments->variance;
        const bool both_vary = moments->variance > 0 && rest_variance > negligible * item_variances;
        const double correlation =
            (covariance - moments->variance) / (sqrt(moments->variance) * sqrt(rest_variance));

        analyses[item] = (ItemAnalysis){
            .mean = key->reversed[item] ? key->low + key->high - moments->mean : moments->mean,
            .sd = isfinite(moments->variance) ? sqrt(moments->variance) : (double)NAN,
            .correlation = both_vary ? correlation : (double)NAN,
            .alpha_without =
                cronbach_alpha(count - 1, item_variances - moments->variance, rest_variance),
        };
    }
    return cronbach_alpha(count, item_variances, total_variance);
}

Status scoring_run(const ScoringKey *key, RowSet rows, Arena *arena, Scoring *scoring, Task *task) {
    const size_t table_rows = key->items.columns[0]->rows;
    SCRATCH(scratch);
    uint32_t *complete = ARENA_ARRAY(scratch, uint32_t, rows.count);
    ItemAnalysis *analyses = ARENA_ARRAY(arena, ItemAnalysis, key->items.count);
    Work work = {
        .key = key,
        .kernels = KERNEL_CHOOSE(scoring_kernels),
        .scores = ARENA_ARRAY(arena, double, table_rows),
        .totals = ARENA_ARRAY(scratch, double, table_rows),
        .complete.rows = complete,
        .moments = ARENA_ARRAY(scratch, Moments, key->items.count + 1),
    };
    TRY(arena_check(arena, &task->error));
    TRY(arena_check(scratch, &task->error));
    TRY(parallel_blocks(task, table_rows, BLOCK_ROWS, score_block, &work));

    size_t scored = 0;
    for (size_t index = 0; index < rows.count; index++) {
        complete[work.complete.count] = rows.rows[index];
        work.complete.count += isnan(work.totals[rows.rows[index]]) ? 0 : 1;
        scored += isnan(work.scores[rows.rows[index]]) ? 0 : 1;
    }
    if (work.complete.count > 0) {
        TRY(parallel_each(task, key->items.count + 1, measure_item, &work));
    } else {
        for (size_t item = 0; item <= key->items.count; item++) {
            work.moments[item] = (Moments){(double)NAN, (double)NAN, (double)NAN};
        }
    }

    *scoring = (Scoring){
        .scores = work.scores,
        .complete_rows = work.complete.count,
        .partial_rows = scored - work.complete.count,
        .alpha = analyse_items(&work, analyses),
        .items = analyses,
    };
    return STATUS_OK;
}

Status scoring_analyse(const ScoringKey *key, const Matrix *covariance, const double *means,
                       Arena *arena, Scoring *scoring, Error *error) {
    const size_t count = key->items.count;
    SCRATCH(scratch);
    const Work work = {.key = key, .moments = ARENA_ARRAY(scratch, Moments, count + 1)};
    ItemAnalysis *analyses = ARENA_ARRAY(arena, ItemAnalysis, count);
    TRY(arena_check(scratch, error));
    TRY(arena_check(arena, error));

    for (size_t item = 0; item < count; item++) {
        const double *values = matrix_row(covariance, item);
        double with_total = 0;
        for (size_t other = 0; other < count; other++) {
            with_total += key->reversed[other] ? -values[other] : values[other];
        }
        work.moments[item] = (Moments){means[item], values[item], with_total};
        work.moments[count].variance += key->reversed[item] ? -with_total : with_total;
    }
    scoring->alpha = analyse_items(&work, analyses);
    scoring->items = analyses;
    return STATUS_OK;
}
