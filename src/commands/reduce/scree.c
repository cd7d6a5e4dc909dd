#include "scree.h"

#include "base/macros.h"
#include "base/text.h"
#include "correlations.h"
#include "plot/figure.h"
#include "writeup/prose.h"

#include <inttypes.h>

enum {
    /* A longer tail would squeeze the elbow into the corner. */
    USUALLY_SHOWN = 30,
    SHOWN_PAST_KEPT = 5,
};

static void mark_kept(const Scree *scree, Figure *panel) {
    if (scree->kept < scree->count) {
        const PlotRule rule = {
            .at = (double)scree->kept + 0.5,
            .vertical = true,
            .ink = INK_MUTED,
            .label = arena_format(panel->arena, "keep %zu", scree->kept),
        };
        figure_add_rule(panel, &rule);
    }
}

void scree_cite_horn(Report *report) {
    report_cite(report, "Horn, J. L. (1965). A rationale and test for the number of factors in "
                        "factor analysis. *Psychometrika, 30*(2), 179-185.");
}

void scree_describe_horn(Call *call, HornOptions options, const char *what) {
    const double percentile = 100 * options.share;
    const bool is_whole = fabs(percentile - round(percentile)) < 1e-9;
    report_prose(call->report, PROSE_ANALYSIS,
                 "In a parallel analysis (Horn, 1965) of the %s, the eigenvalues of the %s "
                 "were compared with the %s quantile of those from %s of %s, simulated with seed "
                 "%" PRIu64 ".",
                 correlations_cite(call, options.correlation), what,
                 number_bounded(options.share, is_whole ? 2 : 4).text,
                 prose_count(call->arena, options.runs, "set"),
                 options.correlation == CORRELATION_POLYCHORIC
                     ? "independent answers with the same distributions"
                     : "uncorrelated normal data",
                 options.seed);
    scree_cite_horn(call->report);
}

Status scree_draw(const Scree *scree, Figure *figure, Error *error) {
    const size_t wanted = scree->kept < scree->count ? scree->kept + SHOWN_PAST_KEPT : 0;
    const size_t shown = size_min(scree->count, size_max(USUALLY_SHOWN, wanted));
    double *cumulative = ARENA_ARRAY(figure->arena, double, shown);
    TRY(arena_check(figure->arena, error));
    for (size_t axis = 0; axis < shown; axis++) {
        const double before = axis > 0 ? cumulative[axis - 1] : 0;
        cumulative[axis] = before + 100 * (scree->eigenvalues[axis] / scree->total);
    }

    const PlotAxis across = {.label = scree->noun ?: "component", .whole = true};
    Figure sizes = {.arena = figure->arena, .x = across, .y = {"eigenvalue", .from_zero = true}};
    Figure shares = {.arena = figure->arena, .x = across, .y = {"cumulative %", 0, 100}};
    mark_kept(scree, &sizes);
    mark_kept(scree, &shares);
    if (scree->noise != NULL) {
        figure_add_line(&sizes, &(PlotLine){size_min(shown, scree->noise->compared),
                                            .y = {scree->noise->noise_limits}, .ink = INK_ACCENT,
                                            .dashed = true, .name = "noise"});
    }
    figure_add_line(&sizes,
                    &(PlotLine){shown, .y = {scree->eigenvalues}, .ink = INK_PRIMARY,
                                .dotted = true, .name = scree->noise != NULL ? "data" : NULL});
    figure_add_line(&shares,
                    &(PlotLine){shown, .y = {cumulative}, .ink = INK_PRIMARY, .dotted = true});

    figure->title = scree->noise != NULL ? "Scree plot with parallel analysis" : "Scree plot";
    figure_add_panel(figure, &sizes);
    /* Eigenvalues of common variance turn negative, and then add up to no share. */
    if (shown == 0 || scree->eigenvalues[shown - 1] > -1e-9 * scree->total) {
        figure_add_panel(figure, &shares);
    }
    if (shown < scree->count) {
        figure_add_note(figure, arena_format(figure->arena, "the first %zu of %zu %ss", shown,
                                             scree->count, across.label));
    }
    return STATUS_OK;
}

const Horn *scree_find_noise(const PlotRequest *request) {
    for (size_t index = request->state->result_count; index-- > 0;) {
        const Result *result = request->state->results[index].result;
        const Horn *horn = RESULT_DETAIL(result, Horn);
        if (horn != NULL &&
            result->space.sample.matrix.values == request->result->space.sample.matrix.values) {
            return horn;
        }
    }
    return NULL;
}
