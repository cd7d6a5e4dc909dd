#include "map.h"

#include "base/macros.h"
#include "base/number.h"
#include "base/text.h"
#include "commands/scatter.h"
#include "learn/reduce/trust.h"
#include "session/space.h"
#include "writeup/prose.h"

static Status draw_map(const PlotRequest *request, Figure *figure) {
    const Result *result = request->result;
    const Map *map = RESULT_DETAIL(result, Map);
    Scatter scatter = scatter_of_coordinates(result);
    scatter.equal_aspect = true;
    if (map->coordinates.columns == 3 && scatter_keeps_axes(request)) {
        scatter.axes[2] = (PlotSeries){map->coordinates.values + 2, 3};
        scatter.titles[2] = result_reduction(result)->coordinate_names[2];
    }

    figure->title = map->title;
    figure->stretch = 2;
    figure_add_note(figure, "Gaps and sizes here are not measurements.");
    return scatter_draw(request, &scatter, figure);
}

static const PlotKind *make_plots(Arena *arena, const Map *map, const char *distances) {
    const Legend legend = {
        .caption = arena_format(arena, "The rows on a %s map of their %s distances", map->method,
                                distances),
        .note = "Rows that are near on the map tend to be near in the data. Its "
                "gaps, sizes and axes are not measurements.",
    };
    const PlotKind plots[] = {{"scatter", draw_map, ARENA_COPY(arena, Legend, &legend, 1)}, {0}};
    return ARENA_COPY(arena, PlotKind, plots, COUNT_OF(plots));
}

Status map_find_rows(Call *call, const Space *space, Arena *arena, EmbeddingRows *rows) {
    Metric metric;
    TRY(call_metric(call, space, &metric));
    return embedding_rows(&space->sample.matrix, metric, arena, rows, call->task);
}

static void report_trust(Call *call, const Map *map, const char *distances, const Trust *trust) {
    Report *report = call->report;
    report_number(report, "trustworthiness", trust->value);
    report_count(report, "trustworthiness_neighbors", trust->neighbours);
    report_count(report, "trustworthiness_rows", trust->checked);

    const NumberText value = number_bounded(trust->value, 3);
    const char *neighbours = text_count(call->arena, trust->neighbours, "neighbour");
    const char *sample = "";
    if (trust->checked < map->coordinates.rows) {
        sample = arena_format(
            call->arena, ", estimated from a sample of %s rows (standard error %s)",
            number_grouped(trust->checked).text, number_bounded(trust->standard_error, 4).text);
    }
    report_say(report, "The %s map has a trustworthiness of %s at %s%s.", map->method, value.text,
               neighbours, sample);
    report_aside(report,
                 "At 1, rows that are neighbours on the map are always neighbours in the data; a "
                 "random map scores about .5. Gaps and sizes on the map are not measurements.");

    report_prose(
        report, PROSE_RESULTS,
        "The %s map of %s distances had a trustworthiness (Venna & Kaski, 2001) of %s at %s%s.",
        map->method, distances, value.text,
        prose_count(call->arena, trust->neighbours, "neighbour"), sample);
    if (map->coordinates.rows > TRUST_MOST_RANKED_ROWS) {
        report_prose(report, PROSE_DEFINITION,
                     "For a map's trustworthiness, the rank of each neighbour was estimated among "
                     "evenly spaced rows, since there were more than %s.",
                     number_grouped(TRUST_MOST_RANKED_ROWS).text);
    }
    report_cite(report, "Venna, J., & Kaski, S. (2001). Neighborhood preservation in nonlinear "
                        "projection methods: An experimental study. In *Artificial Neural "
                        "Networks: ICANN 2001* (pp. 485-491). Springer.");
}

Status map_keep(Call *call, const Space *space, const EmbeddingRows *rows, const Map *map) {
    Trust trust;
    TRY(trust_measure(&rows->prepared, rows->metric, &map->coordinates, call_seed(call), &trust,
                      call->task));

    const char *distances = space_metric_word(space, rows->metric);
    Result *result;
    TRY(call_begin_result(call, space, &result));
    TRY(result_set_coordinates(result, map->coordinates, call->task));
    RESULT_KEEP(result, Map, map);
    result->plots = make_plots(call->arena, map, distances);
    result->as.reduction.reducer = map->reducer;

    report_trust(call, map, distances, &trust);
    report_count(call->report, "distinct_rows", embedding_points(rows));
    if (embedding_points(rows) < space->sample.matrix.rows) {
        report_aside(call->report, "Identical rows share a point: %s rows make %s.",
                     number_grouped(space->sample.matrix.rows).text,
                     text_count(call->arena, embedding_points(rows), "point"));
    }
    graphs_report_search(call->report, map->approximate);
    return STATUS_OK;
}
