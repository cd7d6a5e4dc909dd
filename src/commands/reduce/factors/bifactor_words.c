#include "bifactor_words.h"

#include "base/macros.h"
#include "base/text.h"
#include "learn/reduce/bifactor.h"
#include "writeup/prose.h"

/* Rules of thumb, at what rounds to .80 and .70, and to .50 and .20. */
static const double dominant_omega = 0.795;
static const double dominant_common = 0.695;
static const double ample_own = 0.495;
static const double notable_own = 0.195;

typedef enum Worth {
    WORTH_MUCH,
    WORTH_SOME,
    WORTH_LITTLE,
} Worth;

static const char *const worth_words[] = {"much", "something", "little"};

static Worth worth_of(const BifactorScale *scale) {
    return scale->own >= ample_own     ? WORTH_MUCH
           : scale->own >= notable_own ? WORTH_SOME
                                       : WORTH_LITTLE;
}

static const char *read_total(const BifactorScale *total) {
    if (total->general >= dominant_omega && total->common >= dominant_common) {
        return "mostly one thing";
    }
    return total->general >= dominant_omega ? "more than one thing, though their total mostly "
                                              "reflects the general factor"
                                            : "more than one thing, even as a total";
}

/* "a (.31) and b (.25) add something, while c (.08) adds little". */
static const char *read_subscales(const BifactorScale *scales, const char *const *names,
                                  size_t count, bool is_past, Arena *arena) {
    const char *clauses[COUNT_OF(worth_words)];
    size_t clause_count = 0;
    for (Worth worth = WORTH_MUCH; worth <= WORTH_LITTLE; worth++) {
        const char **named = NULL;
        size_t found = 0;
        for (size_t factor = 1; factor < count; factor++) {
            if (scales[factor].items > 0 && worth_of(&scales[factor]) == worth) {
                ARENA_APPEND(arena, named, found,
                             arena_format(arena, "%s (%s)", names[factor],
                                          number_bounded(scales[factor].own, 2).text));
            }
        }
        if (found > 0) {
            const char *verb = is_past ? "added" : found > 1 ? "add" : "adds";
            clauses[clause_count++] = arena_format(
                arena, "%s %s %s", prose_list(arena, named, found), verb, worth_words[worth]);
        }
    }
    BUFFER(text);
    for (size_t index = 0; index < clause_count; index++) {
        buffer_format(text, "%s%s",
                      index == 0                 ? ""
                      : index + 1 < clause_count ? ", "
                                                 : ", while ",
                      clauses[index]);
    }
    return buffer_keep(text, arena);
}

static void report_table(Call *call, const BifactorScale *scales, const char *const *names,
                         size_t count) {
    Grid *grid = report_grid(call->report, "omega", "Reliability of the total and the subscales");
    grid_caption(grid, NULL,
                 "Omega is the reliable share of a score's variance; the next columns give the "
                 "parts due to the general factor and to the score's own. ECV is the factor's "
                 "share of the common variance.");
    grid_column(grid, "factor", GRID_TEXT, 0);
    grid_column(grid, "items", GRID_COUNT, 0);
    grid_column(grid, "omega", GRID_BOUNDED, 2);
    grid_column(grid, "general", GRID_BOUNDED, 2);
    grid_column(grid, "own", GRID_BOUNDED, 2);
    grid_column(grid, "ECV", GRID_BOUNDED, 2);
    for (size_t factor = 0; factor < count; factor++) {
        const BifactorScale *scale = &scales[factor];
        const double cells[] = {(double)scale->items, scale->omega, scale->general,
                                factor > 0 ? scale->own : (double)NAN, scale->common};
        grid_text(grid, names[factor]);
        grid_numbers(grid, cells, COUNT_OF(cells));
    }
}

Status bifactor_words_report(Call *call, const Matrix *loadings, const Matrix *keys,
                             const char *const *names) {
    const size_t count = loadings->columns;
    Report *report = call->report;
    SCRATCH(scratch);
    BifactorScale *scales = ARENA_ARRAY(scratch, BifactorScale, count);
    double *own = ARENA_ARRAY(call->arena, double, count - 1);
    TRY(arena_check(scratch, call->error));
    TRY(arena_check(call->arena, call->error));
    TRY(bifactor_scales(loadings, keys, scales, call->error));

    for (size_t factor = 1; factor < count; factor++) {
        own[factor - 1] = scales[factor].own;
    }
    report_number(report, "omega", scales[0].omega);
    report_number(report, "omega_hierarchical", scales[0].general);
    report_number(report, "ecv", scales[0].common);
    report_numbers(report, "omega_subscales", own, count - 1);

    const char *figures = arena_format(
        scratch, "omega hierarchical = %s, explained common variance = %s",
        number_bounded(scales[0].general, 2).text, number_bounded(scales[0].common, 2).text);
    report_say(report,
               "The items measure %s (%s). To one general score, %s, going by the share of each "
               "subscale's variance that is its own.",
               read_total(scales), figures, read_subscales(scales, names, count, false, scratch));
    report_prose(report, PROSE_RESULTS,
                 "By the indices of Rodriguez et al. (2016), the items appeared to measure %s "
                 "(%s). To one general score, %s, judged by omega hierarchical of the subscales.",
                 read_total(scales), figures, read_subscales(scales, names, count, true, scratch));
    report_cite(report,
                "Rodriguez, A., Reise, S. P., & Haviland, M. G. (2016). Evaluating bifactor "
                "models: Calculating and interpreting statistical indices. *Psychological "
                "Methods, 21*(2), 137-150.");
    report_table(call, scales, names, count);
    return STATUS_OK;
}
