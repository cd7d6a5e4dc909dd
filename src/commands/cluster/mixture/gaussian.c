#include "gaussian.h"

#include "base/text.h"
#include "plot/charts.h"

/* The square root of chi-square's 95% point at two degrees of freedom. */
static const double ELLIPSE_RADIUS = 2.447746830680816;

static const Mixture *mixture_of(const LatentFit *fit) {
    return fit->model.parameters;
}

Status gaussian_clusterer(Call *call, const Space *space, GmmShape shape, Clusterer *clusterer) {
    const Matrix *matrix = &space->sample.matrix;
    const GmmForm form = {shape, call_number(call, "reg_covar")};
    return latent_call_clusterer(call, space, &gmm_family,
                                 ARENA_COPY(call->arena, GmmForm, &form, 1),
                                 gmm_usual_starts(shape, matrix->rows, matrix->columns), clusterer);
}

static void add_ellipses(const Mixture *mixture, const ClusterMap *map, Figure *figure) {
    const double *across = matrix_row(&map->weights, 0);
    const double *up = matrix_row(&map->weights, 1);
    for (size_t component = 0; component < mixture->components; component++) {
        const double *mean = matrix_row(&mixture->means, component);
        const double covariance[3] = {
            mixture_covariance_along(mixture, component, across, across),
            mixture_covariance_along(mixture, component, across, up),
            mixture_covariance_along(mixture, component, up, up),
        };
        chart_ellipse(figure, cluster_map_place(map, 0, mean), cluster_map_place(map, 1, mean),
                      covariance, ELLIPSE_RADIUS, component + 1);
    }
    figure_add_note(figure, "each ellipse holds 95% of its component");
}

Status gaussian_draw_scatter(const PlotRequest *request, Figure *figure) {
    const LatentFit *fit = RESULT_DETAIL(request->result, LatentFit);
    const PlotGroups groups = scatter_clusters(request->state, request->result, figure->arena);
    ClusterMap map;
    TRY(clustering_draw_rows(request, &groups, figure, &map));
    if (map.axes == 2) {
        add_ellipses(mixture_of(fit), &map, figure);
    }
    cluster_map_mark(&map, &mixture_of(fit)->means, "mean", figure);
    if (fit->clustering.degenerate) {
        figure_add_note(figure, "this fit collapsed");
    }
    return STATUS_OK;
}

void gaussian_report_collapse(Call *call, const LatentFit *fit, const char *noun,
                              const char *simpler) {
    report_value(call->report, value_truth("collapsed", fit->degenerate));
    const char **collapsed = NULL;
    size_t count = 0;
    for (size_t component = 0; component < fit->classes; component++) {
        if (mixture_of(fit)->collapsed[component]) {
            ARENA_APPEND(call->arena, collapsed, count,
                         arena_format(call->arena, "%zu", component + 1));
        }
    }
    if (count == 0) {
        return;
    }
    report_warn(call->report,
                "This fit collapsed: %s%s %s ha%s almost no variance in some direction, as happens "
                "when rows share an answer or are too few, or a column repeats others. It lies on "
                "the boundary, where its likelihood and BIC mean nothing. Try a lower k, %s, or "
                "other columns.",
                noun, count > 1 ? "s" : "", text_list(call->arena, collapsed, count, "and", 8),
                count > 1 ? "ve" : "s", simpler);
    report_prose(call->report, PROSE_RESULTS, "The fit was degenerate, with a variance near zero.");
}
