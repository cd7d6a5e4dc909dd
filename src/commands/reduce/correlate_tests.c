#include "correlate_tests.h"

#include "base/elementary.h"
#include "base/memory.h"
#include "base/text.h"
#include "num/significance.h"
#include "writeup/prose.h"

#include <math.h>

enum {
    PAIRS_PER_CHECK = 4096,
    /* Five matrices with their copies for programs, and half a line of the table. */
    BYTES_PER_CELL = 12 * sizeof(double) + 8 * sizeof(GridCell),
};

static const double level = 0.05;

typedef struct Tests {
    Matrix sizes;
    Matrix variances; /* only of polychoric correlations */
    Matrix p;
    Matrix adjusted;
    size_t significant;
} Tests;

Status correlate_require_testable(Call *call, const Sample *sample) {
    if (sample->holds == HOLDS_CORRELATIONS && sample->observations == 0) {
        return FAIL(call->error, "Intervals need to know how many observations are behind these "
                                 "correlations. Open the table again with n=.");
    }
    return memory_require(BYTES_PER_CELL * real_square((double)sample->matrix.columns),
                          "The table of intervals", "Name fewer columns.", call->error);
}

static Status test_pairs(const Pairs *pairs, CorrelationMethod method, Arena *arena, Tests *tests,
                         Task *task) {
    double *p = ARENA_ARRAY(arena, double, pairs->count);
    tests->p = matrix_copy(arena, &pairs->lows);
    tests->adjusted = matrix_copy(arena, &pairs->lows);
    TRY(arena_check(arena, &task->error));

    for (size_t place = 0; place < pairs->count; place++) {
        const size_t cell = pairs->cells[place];
        const double value = pairs->values.values[cell];
        const double size = tests->sizes.values[cell];
        const Significance test =
            method == CORRELATION_POLYCHORIC
                ? significance_by_variance(value, tests->variances.values[cell] / (size - 3))
                : significance_of(value, size, method);
        pairs_set(&pairs->lows, cell, test.low);
        pairs_set(&pairs->highs, cell, test.high);
        pairs_set(&tests->p, cell, test.p);
        p[place] = test.p;
        TRY(place % PAIRS_PER_CHECK == 0 ? task_check(task) : STATUS_OK);
    }
    TRY(significance_holm(p, pairs->count, &task->error));
    for (size_t place = 0; place < pairs->count; place++) {
        pairs_set(&tests->adjusted, pairs->cells[place], p[place]);
        tests->significant += p[place] < level;
    }
    return STATUS_OK;
}

static void say_finding(Call *call, const Pairs *pairs, const Tests *tests) {
    Report *report = call->report;
    if (pairs->count > 1) {
        const char *share =
            arena_format(call->arena, "%s of the %s", number_grouped(tests->significant).text,
                         text_count(call->arena, pairs->count, "correlation"));
        report_say(report, "Allowing for their number, p is under .05 for %s.", share);
        report_prose(report, PROSE_RESULTS, "After adjustment, p was below .05 for %s.", share);
        report_prose(report, PROSE_ANALYSIS,
                     "The p values were adjusted for their number by Holm's (1979) method.");
        report_cite(report, "Holm, S. (1979). A simple sequentially rejective multiple test "
                            "procedure. *Scandinavian Journal of Statistics, 6*(2), 65-70.");
    } else if (pairs->count == 1 && !isnan(pairs->lows.values[pairs->cells[0]])) {
        const size_t cell = pairs->cells[0];
        const char *figures = arena_format(call->arena, "95%% CI [%s, %s], %s",
                                           number_bounded(pairs->lows.values[cell], 2).text,
                                           number_bounded(pairs->highs.values[cell], 2).text,
                                           prose_p(call->arena, tests->p.values[cell]));
        report_say(report, "%s.", figures);
        report_prose(report, PROSE_RESULTS, "It had a %s.", figures);
    }
}

static void write_up_method(Call *call, const Sample *sample, CorrelationMethod method) {
    const bool ranked = method == CORRELATION_SPEARMAN;
    if (method == CORRELATION_POLYCHORIC) {
        report_prose(call->report, PROSE_ANALYSIS,
                     "Intervals and two-sided p values came from Fisher's z transformation, with "
                     "sandwich standard errors that allowed for the estimated thresholds.");
    } else {
        report_prose(
            call->report, PROSE_ANALYSIS,
            "Intervals came from Fisher's z transformation%s, and two-sided p values from the "
            "t distribution.",
            ranked ? " with the standard error of Bonett and Wright (2000)" : "");
    }
    if (ranked) {
        report_cite(call->report, "Bonett, D. G., & Wright, T. A. (2000). Sample size requirements "
                                  "for estimating Pearson, Kendall and Spearman correlations. "
                                  "*Psychometrika, 65*(1), 23-28.");
    }
    if (sample->weights != NULL && !sample_is_counted(sample)) {
        report_aside(call->report, "n is each pair's effective size under the weights. Strata and "
                                   "clusters of the survey's design are not allowed for.");
    }
}

Status correlate_report_tests(Call *call, const Sample *sample, CorrelationMethod method,
                              const Matrix *correlations, const char *const *names, Pairs *pairs) {
    SCRATCH(scratch);
    Tests tests = {0};
    TRY(pairs_begin(correlations, call->arena, pairs, call->error));
    TRY(significance_pair_sizes(sample, scratch, &tests.sizes, call->task));
    if (method == CORRELATION_POLYCHORIC) {
        TRY(correlation_polychoric_variances(sample, scratch, &tests.variances, call->task));
    }
    TRY(test_pairs(pairs, method, scratch, &tests, call->task));

    write_up_method(call, sample, method);
    say_finding(call, pairs, &tests);
    report_matrix(call->report, "n", &tests.sizes);
    report_matrix(call->report, "p", &tests.p);
    report_matrix(call->report, "p_holm", &tests.adjusted);
    Grid *grid = pairs_report(call->report, pairs, "pairs", "r");
    grid_caption(grid, "Correlations with confidence intervals, from the strongest down",
                 "Holm's p allows for the number of pairs; the intervals do not.");
    grid_column(grid, "n", GRID_COUNT, 0);
    grid_column(grid, "p", GRID_P, 0);
    grid_column(grid, "Holm p", GRID_P, 0);
    for (size_t place = 0; place < pairs->count; place++) {
        const size_t cell = pairs->cells[place];
        pairs_add_line(grid, pairs, names, cell);
        grid_number(grid, round(tests.sizes.values[cell]));
        grid_number(grid, tests.p.values[cell]);
        grid_number(grid, tests.adjusted.values[cell]);
        TRY(place % PAIRS_PER_CHECK == 0 ? task_check(call->task) : STATUS_OK);
    }
    return STATUS_OK;
}
