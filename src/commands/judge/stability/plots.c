#include "study.h"

#include "commands/clustering.h"
#include "plot/charts.h"

static Status draw_bars(const PlotRequest *request, Figure *figure) {
    const StabilityStudy *study = RESULT_DETAIL(request->result, StabilityStudy);
    const PlotGroups groups =
        clustering_judged_groups(request->state, &study->judged, figure->arena);
    TRY(arena_check(figure->arena, &request->task->error));

    figure->title =
        arena_format(figure->arena, "%s: how well each cluster comes back", study->judged.name);
    chart_bars(figure, &(BarChart){.count = groups.count,
                                   .names = groups.names + 1,
                                   .values = study->real.jaccard,
                                   .colouring = BARS_BY_NAME,
                                   .value_label = "mean Jaccard index"});
    figure->x.low = 0;
    figure->x.high = 1.15;
    figure_add_rule(figure,
                    &(PlotRule){.at = STABILITY_STABLE, .vertical = true, .label = "stable"});
    if (study->has_twin && !isnan(study->twin.worst_jaccard)) {
        figure_add_note(figure,
                        arena_format(figure->arena, "a group-free twin's worst cluster gets %s",
                                     number_bounded(study->twin.worst_jaccard, 2).text));
    }
    return STATUS_OK;
}

/* By cluster, and within it from the steadiest row down. */
static bool comes_before(const StabilityStudy *study, size_t first, size_t second) {
    const uint32_t first_row = study->real.witnesses[first];
    const uint32_t second_row = study->real.witnesses[second];
    const int32_t *labels = study->judged.clustering.labels;

    if (labels[first_row] != labels[second_row]) {
        return labels[first_row] < labels[second_row];
    }
    return study->real.row_stability[first_row] > study->real.row_stability[second_row];
}

/* Names each cluster once, halfway down its rows. */
static void name_blocks(Figure *figure, const StabilityStudy *study, const PlotGroups *groups) {
    const Stability *stability = &study->real;
    const char *names[STABILITY_WITNESSES];
    PlotBand bands[STABILITY_WITNESSES];
    size_t blocks = 0;

    for (size_t begin = 0, end = 0; begin < stability->witness_count; begin = end) {
        const int32_t label = groups->labels[stability->witnesses[begin]];
        while (end < stability->witness_count &&
               groups->labels[stability->witnesses[end]] == label) {
            end++;
        }
        names[blocks] = groups->names[label];
        bands[blocks++] = (PlotBand){(double)begin - 0.5, (double)end - 0.5};
    }
    figure_name_axis(figure, &figure->y, names, blocks);
    figure->y.bands = ARENA_COPY(figure->arena, PlotBand, bands, blocks);
    figure->y.hidden = false;
}

static Status draw_consensus(const PlotRequest *request, Figure *figure) {
    const StabilityStudy *study = RESULT_DETAIL(request->result, StabilityStudy);
    const size_t count = study->real.witness_count;
    const PlotGroups groups =
        clustering_judged_groups(request->state, &study->judged, figure->arena);
    double *shares = ARENA_ARRAY(figure->arena, double, count *count);
    TRY(arena_check(figure->arena, &request->task->error));

    size_t order[STABILITY_WITNESSES];
    for (size_t witness = 0; witness < count; witness++) {
        size_t place = witness;
        for (; place > 0 && comes_before(study, witness, order[place - 1]); place--) {
            order[place] = order[place - 1];
        }
        order[place] = witness;
    }

    for (size_t row = 0; row < count; row++) {
        for (size_t column = 0; column < count; column++) {
            shares[row * count + column] =
                study->real.consensus[order[row] * count + order[column]];
        }
    }

    figure->title =
        arena_format(figure->arena, "%s: how often two rows share a cluster", study->judged.name);
    figure->y.label = arena_format(figure->arena, "%zu typical rows, by cluster", count);
    const PlotHeat heat = {count,          count, shares, .high = 1, .title = "share of runs",
                           .amounts = true};
    chart_heat_map(figure, &heat, NULL, NULL);
    name_blocks(figure, study, &groups);
    return STATUS_OK;
}

static Status draw_rows(const PlotRequest *request, Figure *figure) {
    const StabilityStudy *study = RESULT_DETAIL(request->result, StabilityStudy);
    const PlotGroups groups =
        clustering_judged_groups(request->state, &study->judged, figure->arena);
    PlotRequest shaded = *request;
    shaded.color = request->color != NULL ? request->color : request->result->columns[0];

    ClusterMap map;
    TRY(clustering_draw_rows(&shaded, &groups, figure, &map));
    figure->title =
        arena_format(figure->arena, "%s: how often each row keeps its cluster", study->judged.name);
    return STATUS_OK;
}

static const Legend bars_legend = {
    .caption = "How well each cluster came back",
};

static const Legend consensus_legend = {.caption = "How often two rows shared a cluster"};
static const Legend rows_legend = {.caption = "How often each row kept its cluster"};

const PlotKind stability_plots[] = {
    {"bars", draw_bars, &bars_legend},
    {"consensus", draw_consensus, &consensus_legend},
    {"scatter", draw_rows, &rows_legend},
    {0},
};
