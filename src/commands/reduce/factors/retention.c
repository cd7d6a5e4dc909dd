#include "retention.h"

#include "../correlations.h"
#include "../scree.h"
#include "base/macros.h"
#include "base/text.h"
#include "fit_words.h"
#include "learn/reduce/velicer.h"
#include "learn/replicate.h"
#include "retention_plots.h"
#include "writeup/prose.h"

#include <stddef.h>

enum {
    USUAL_MOST = 8,
    SIZES_NAMED = 10,
};

/* ---- The criteria */

/* The sizes asked for that can be identified, rising and each once. */
static Status take_sizes(Call *call, size_t features, const NumberList *asked,
                         Retention *retention) {
    const size_t most = factor_most_identified(features);
    double *sizes = NULL;
    bool *is_asked = ARENA_ARRAY(call->arena, bool, most + 1);
    TRY(arena_check(call->arena, call->error));

    bool has_excess = false;
    for (size_t index = 0; index < asked->count; index++) {
        const size_t size = (size_t)asked->values[index];
        has_excess |= size > most;
        is_asked[size > most ? 0 : size] = true;
    }
    for (size_t size = 1; size <= most; size++) {
        if (asked->count > 0 ? is_asked[size] : size <= USUAL_MOST) {
            ARENA_APPEND(call->arena, sizes, retention->count, (double)size);
        }
    }
    TRY(arena_check(call->arena, call->error));
    retention->sizes = sizes;

    if (retention->count == 0) {
        return FAIL(call->error, "%zu features can pin down at most %s. Use n=1..%zu.", features,
                    text_count(call->arena, most, "factor"), most);
    }
    if (has_excess) {
        report_warn(call->report,
                    "With more than %s the model is not identified by %zu features, so the sweep "
                    "goes no further.",
                    text_count(call->arena, most, "factor"), features);
    }
    return STATUS_OK;
}

typedef struct Trials {
    const Invertible *source;
    ExtractionMethod method;
    const Retention *retention;
} Trials;

static Status run_trial(const void *context, size_t index, UNUSED uint64_t seed,
                        UNUSED Arena *scratch, void *record, Task *task) {
    const Trials *trials = context;
    return factor_try(trials->source, (size_t)trials->retention->sizes[index], trials->method,
                      record, task);
}

static void collect_trial(void *context, size_t index, const void *record) {
    const Trials *trials = context;
    trials->retention->trials[index] = *(const FactorTrial *)record;
}

static Status fit_sizes(Call *call, const Invertible *source, ExtractionMethod method,
                        Retention *retention) {
    retention->trials = ARENA_ARRAY(call->arena, FactorTrial, retention->count);
    retention->bics = ARENA_ARRAY(call->arena, double, retention->count);
    retention->rmseas = ARENA_ARRAY(call->arena, double, retention->count);
    TRY(arena_check(call->arena, call->error));
    const Replicates replicates = {
        .stage = "fitting factors",
        .count = retention->count,
        .context = &(Trials){source, method, retention},
        .run = run_trial,
        .record_size = sizeof(FactorTrial),
        .collect = collect_trial,
    };
    TRY(replicates_run(&replicates, call->task));

    double lowest = HUGE_VAL;
    retention->lowest_bic = (double)NAN;
    for (size_t index = 0; index < retention->count; index++) {
        const ModelFit *fit = &retention->trials[index].fit;
        retention->bics[index] = fit->bic;
        retention->rmseas[index] = fit->rmsea;
        retention->lowest_bic = fit->bic < lowest ? retention->sizes[index] : retention->lowest_bic;
        lowest = fmin(lowest, fit->bic);
    }
    return STATUS_OK;
}

/* The lowest is sought among all sizes up to the last, also those that were not asked for. */
static Status average_partials(Call *call, const Invertible *source, Retention *retention) {
    const size_t most = (size_t)retention->sizes[retention->count - 1];
    SCRATCH(scratch);
    double *averages = ARENA_ARRAY(scratch, double, most + 1);
    retention->averages = ARENA_ARRAY(call->arena, double, retention->count);
    TRY(arena_check(scratch, call->error));
    TRY(arena_check(call->arena, call->error));
    TRY(velicer_averages(&source->correlations, most, averages, call->task));

    for (size_t size = 1; size <= most; size++) {
        if (averages[size] < averages[retention->least_average]) {
            retention->least_average = size;
        }
    }
    for (size_t index = 0; index < retention->count; index++) {
        retention->averages[index] = averages[(size_t)retention->sizes[index]];
    }
    return STATUS_OK;
}

/* ---- The report */

static void report_index(Call *call, const Retention *retention, const char *key, size_t offset) {
    double *values = ARENA_ARRAY(call->arena, double, retention->count);
    for (size_t index = 0; values != NULL && index < retention->count; index++) {
        values[index] = *(const double *)((const char *)&retention->trials[index].fit + offset);
    }
    report_numbers(call->report, key, values, values != NULL ? retention->count : 0);
}

static void report_values(Call *call, const Retention *retention) {
    Report *report = call->report;
    report_text(report, "option", "n");
    report_numbers(report, "n", retention->sizes, retention->count);
    report_index(call, retention, "chi_square", offsetof(ModelFit, chi_square));
    report_index(call, retention, "df", offsetof(ModelFit, degrees));
    report_index(call, retention, "rmsea", offsetof(ModelFit, rmsea));
    report_index(call, retention, "rmsea_low", offsetof(ModelFit, rmsea_low));
    report_index(call, retention, "rmsea_high", offsetof(ModelFit, rmsea_high));
    report_index(call, retention, "tli", offsetof(ModelFit, tli));
    report_index(call, retention, "bic", offsetof(ModelFit, bic));
    report_numbers(report, "map", retention->averages, retention->count);
    report_count(report, "components", retention->components.components);
    report_count(report, "factors", retention->factors.components);
    report_count(report, "lowest_map", retention->least_average);
    report_number(report, "lowest_bic", retention->lowest_bic);
    report_count(report, "suggested", retention->components.components);
}

static double margin_over_noise(const Horn *horn, size_t size) {
    return size <= horn->compared ? horn->observed[size - 1] - horn->noise_limits[size - 1]
                                  : (double)NAN;
}

static void report_table(Call *call, const Retention *retention) {
    static const char note[] =
        "PA comp. and PA common are the margins by which a component's and a common factor's "
        "eigenvalue pass those of noise. Lower RMSEA, BIC and MAP are better, and a higher TLI.";
    Grid *grid = report_grid(call->report, "sweep", NULL);
    grid_caption(grid, "Fit of each number of factors", note);
    grid_column(grid, "n", GRID_COUNT, 0);
    grid_column(grid, "chi-square", GRID_FIXED, 1);
    grid_column(grid, "df", GRID_COUNT, 0);
    grid_column(grid, "RMSEA", GRID_BOUNDED, 3);
    grid_column(grid, "TLI", GRID_BOUNDED, 3);
    grid_column(grid, "BIC", GRID_FIXED, 1);
    grid_column(grid, "MAP", GRID_BOUNDED, 4);
    grid_column(grid, "PA comp.", GRID_FIXED, 2);
    grid_column(grid, "PA common", GRID_FIXED, 2);

    for (size_t index = 0; index < retention->count; index++) {
        const ModelFit *fit = &retention->trials[index].fit;
        const size_t size = (size_t)retention->sizes[index];
        const double cells[] = {
            (double)size,
            fit->chi_square,
            fit->degrees,
            fit->rmsea,
            fit->tli,
            fit->bic,
            retention->averages[index],
            margin_over_noise(&retention->components, size),
            margin_over_noise(&retention->factors, size),
        };
        grid_numbers(grid, cells, COUNT_OF(cells));
    }
    report_aside(call->report, "%s", note);
}

static void say_finding(Call *call, const Retention *retention, size_t features) {
    Arena *arena = call->arena;
    const double last = retention->sizes[retention->count - 1];
    const bool could_go_on = last < (double)factor_most_identified(features);
    const char *edge = could_go_on ? " (the most tried)" : "";
    const char *lowest = arena_format(arena, "lowest at %zu%s", retention->least_average,
                                      (double)retention->least_average == last ? edge : "");
    if (!isnan(retention->lowest_bic)) {
        lowest = arena_format(arena, "%s, and BIC at %.0f%s", lowest, retention->lowest_bic,
                              retention->lowest_bic == last ? edge : "");
    }

    report_say(call->report, "Parallel analysis keeps %s, or %s.",
               text_count(arena, retention->components.components, "component"),
               text_count(arena, retention->factors.components, "common factor"));
    report_say(call->report, "MAP is %s.", lowest);
    report_aside(call->report,
                 "With many rows, BIC and common factors count minor factors too. "
                 "Keep those that you can interpret, and that stability finds again.");
    report_prose(call->report, PROSE_RESULTS,
                 "Parallel analysis suggested %s and %s. The minimum average partial was %s.",
                 prose_count(arena, retention->components.components, "component"),
                 prose_count(arena, retention->factors.components, "common factor"), lowest);
}

static void report_problems(Call *call, const Retention *retention) {
    const char **heywood = NULL;
    const char **unsettled = NULL;
    size_t heywood_count = 0;
    size_t unsettled_count = 0;
    for (size_t index = 0; index < retention->count; index++) {
        const char *size = arena_format(call->arena, "%.0f", retention->sizes[index]);
        if (retention->trials[index].has_heywood) {
            ARENA_APPEND(call->arena, heywood, heywood_count, size);
        }
        if (!retention->trials[index].converged) {
            ARENA_APPEND(call->arena, unsettled, unsettled_count, size);
        }
    }
    if (heywood_count > 0) {
        report_warn(call->report,
                    "There is a Heywood case at n = %s: the factors claim all the variance of some "
                    "feature. That often means too many factors.",
                    text_list(call->arena, heywood, heywood_count, "and", SIZES_NAMED));
    }
    if (unsettled_count > 0) {
        report_warn(call->report, "The fit did not converge at n = %s. Do not rely on its indices.",
                    text_list(call->arena, unsettled, unsettled_count, "and", SIZES_NAMED));
    }
}

static void describe_method(Call *call, const Retention *retention, ExtractionMethod method,
                            HornOptions horn) {
    report_prose(
        call->report, PROSE_ANALYSIS,
        "To choose the number of factors, %s with up to %s were fitted by %s, and compared "
        "by RMSEA, TLI, BIC, and Velicer's (1976) minimum average partial.",
        prose_count(call->arena, retention->count, "model"),
        prose_count(call->arena, (size_t)retention->sizes[retention->count - 1], "factor"),
        fit_words_extraction(call->report, method));
    report_cite(call->report,
                "Velicer, W. F. (1976). Determining the number of components from the "
                "matrix of partial correlations. *Psychometrika, 41*(3), 321-327.");
    scree_describe_horn(call, horn, "principal components and common factors");
}

Status retention_sweep(Call *call, Call *method, const Space *space, const NumberList *sizes) {
    const Sample *sample = &space->sample;
    const ExtractionMethod extraction = (ExtractionMethod)call_choice(method, "method");
    HornOptions horn = scree_usual_horn(call_seed(method));
    SCRATCH(scratch);
    Invertible source;
    Retention *retention = ARENA_NEW(call->arena, Retention);
    TRY(arena_check(call->arena, call->error));
    TRY(correlations_take_method(method, "correlation", &sample->matrix, space->names,
                                 &horn.correlation));
    TRY(factor_correlate(sample, horn.correlation, space->names, scratch, &source, call->task));

    TRY(take_sizes(call, sample->matrix.columns, sizes, retention));
    TRY(fit_sizes(call, &source, extraction, retention));
    TRY(average_partials(call, &source, retention));
    TRY(horn_analyse_factors(sample, horn, call->arena, &retention->components, &retention->factors,
                             call->task));

    Result *result;
    TRY(call_begin_result(call, space, &result));
    RESULT_KEEP(result, Retention, retention);
    result->plots = retention_plots;
    call->facts.checks |= CHECK_DIMENSIONS;
    describe_method(call, retention, extraction, horn);
    report_values(call, retention);
    say_finding(call, retention, sample->matrix.columns);
    report_table(call, retention);
    report_problems(call, retention);
    correlations_warn_if_smoothed(call, &source);
    correlations_tell_basis(call, sample, source.treatment);
    fit_words_qualify(call, sample, horn.correlation == CORRELATION_PEARSON);
    return STATUS_OK;
}
