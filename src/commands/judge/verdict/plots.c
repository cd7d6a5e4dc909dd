#include "../solution.h"
#include "base/macros.h"
#include "base/random.h"
#include "base/text.h"
#include "commands/clustering.h"
#include "learn/judge/agreement.h"
#include "learn/reduce/pca.h"
#include "parts.h"
#include "plot/charts.h"
#include "session/resolve.h"
#include "session/space.h"

enum {
    MOST_MATCHED = 2 * PALETTE_GROUPS, /* clusters; nobody compares more by colour */
};

/* ---- The data beside a twin */

/* A single feature is spread upwards at random, so that its rows do not hide each other. */
static Matrix first_two_columns(const Matrix *features, Arena *arena) {
    const Matrix places = matrix_create(arena, features->rows, 2);
    Random random = random_stream(0, 0);

    for (size_t row = 0; places.values != NULL && row < features->rows; row++) {
        const double *values = matrix_row(features, row);
        matrix_row(&places, row)[0] = values[0];
        matrix_row(&places, row)[1] = features->columns > 1 ? values[1] : random_uniform(&random);
    }
    return places;
}

static Status place_on_components(const Matrix *real, const Matrix *twin, Arena *arena,
                                  Hearing *hearing, Task *task) {
    SCRATCH(scratch);
    Pca pca;
    Matrix scores;
    TRY(pca_fit(real, 2, scratch, &pca, task));
    if (pca.components == 0) {
        return STATUS_OK;
    }

    TRY(pca_project(&pca, real, scratch, &scores, task));
    hearing->real_places = first_two_columns(&scores, arena);
    TRY(pca_project(&pca, twin, scratch, &scores, task));
    hearing->twin_places = first_two_columns(&scores, arena);
    hearing->axis_titles[0] = "PC 1";
    hearing->axis_titles[1] = pca.components > 1 ? "PC 2" : NULL;
    return STATUS_OK;
}

Status verdict_place_twin(Call *call, const Solution *solution, Hearing *hearing) {
    const Matrix *real = &hearing->verdict.plain.filled;
    const bool from_distances = solution->features.holds == HOLDS_DISTANCES;
    SCRATCH(scratch);
    Solution repeated = *solution;
    repeated.procedure.clusterer = hearing->verdict.refitted ? solution->procedure.clusterer : NULL;
    repeated.features = from_distances ? hearing->verdict.plain.sample : solution->features;
    Solution twin;
    PlainRows plain_twin;
    TRY(solution_twin(&repeated, procedure_affordable_rows(&repeated.procedure, real->columns),
                      hearing->options.seed, scratch, &twin, call->task));
    TRY(plain_rows_draw(&twin.features, scratch, &plain_twin, call->task));
    hearing->twin_clusters = twin.clusters;
    if (twin.labels != NULL) {
        hearing->twin_labels =
            ARENA_COPY(call->arena, int32_t, twin.labels, twin.features.matrix.rows);
    }

    if (real->columns > 2 || from_distances) {
        TRY(place_on_components(real, &plain_twin.filled, call->arena, hearing, call->task));
    }
    if (hearing->axis_titles[0] == NULL) {
        const Space *space = &hearing->judged.space;
        const Space *origin =
            solution->procedure.reducer_count > 0 ? solution_origin(call->state, space) : space;
        const char *units = solution->procedure.scale == SCALE_NONE ? "" : " (scaled)";
        hearing->real_places = first_two_columns(real, call->arena);
        hearing->twin_places = first_two_columns(&plain_twin.filled, call->arena);
        for (size_t axis = 0; axis < size_min(real->columns, 2); axis++) {
            hearing->axis_titles[axis] = arena_format(
                call->arena, "%s%s", space_marked_title(origin, axis, call->arena), units);
        }
    }
    return arena_check(call->arena, call->error);
}

static PlotAxis shared_axis(const PlotRequest *request, size_t axis, Arena *arena) {
    const Hearing *hearing = RESULT_DETAIL(request->result, Hearing);
    const char *title = hearing->axis_titles[axis];
    const Matrix *both[] = {&hearing->real_places, &hearing->twin_places};
    double low = (double)INFINITY;
    double high = -low;
    for (size_t side = 0; side < 2; side++) {
        for (size_t row = 0; row < both[side]->rows; row++) {
            low = fmin(low, matrix_row(both[side], row)[axis]);
            high = fmax(high, matrix_row(both[side], row)[axis]);
        }
    }
    return (PlotAxis){
        .label = title != NULL ? resolve_text(request->state, AUDIENCE_OWNER, title, arena) : NULL,
        .low = low,
        .high = high,
        .hidden = title == NULL};
}

static const char *const meanings[] = {
    [VERDICT_SEPARATED] = "distinct groups",         [VERDICT_FEWER] = "not all shown apart",
    [VERDICT_SLICES] = "cuts through one cloud",     [VERDICT_SHAPE] = "structure, but no gap",
    [VERDICT_SCALE] = "a gap from the answer scale", [VERDICT_UNSTABLE] = "they do not repeat",
    [VERDICT_UNDECIDED] = "no clear answer",
};

static void add_cloud(Figure *figure, const PlotRequest *request, const char *title,
                      const Matrix *places, PlotPoints points) {
    Figure panel = {.arena = figure->arena,
                    .title = title,
                    .x = shared_axis(request, 0, figure->arena),
                    .y = shared_axis(request, 1, figure->arena)};
    points.count = places->rows;
    points.x = (PlotSeries){places->values, 2};
    points.y = (PlotSeries){places->values + 1, 2};
    figure_add_points(&panel, &points);

    /* The twin's clusters are nobody, and a second legend would only crowd the clouds. */
    panel.key_count = points.rows != NULL ? panel.key_count : 0;
    figure_add_panel(figure, &panel);
}

/* Row `label` is that cluster's mean place, and then its size. */
static Matrix find_centres(const Matrix *places, const PlotGroups *groups, Arena *arena) {
    const Matrix centres = matrix_create(arena, groups->count + 1, 3);
    for (size_t row = 0; centres.values != NULL && row < places->rows; row++) {
        double *centre = matrix_row(&centres, (size_t)groups->labels[row]);
        centre[2]++;
        for (size_t axis = 0; axis < 2; axis++) {
            centre[axis] += (matrix_row(places, row)[axis] - centre[axis]) / centre[2];
        }
    }
    return centres;
}

static int32_t nearest_centre(const Matrix *centres, const double *place) {
    size_t nearest = 0;
    double least = HUGE_VAL;
    for (size_t label = 1; label < centres->rows; label++) {
        const double *centre = matrix_row(centres, label);
        const double way[] = {place[0] - centre[0], place[1] - centre[1]};
        const double distance = way[0] * way[0] + way[1] * way[1];
        nearest = distance < least ? label : nearest;
        least = distance < least ? distance : least;
    }
    return (int32_t)nearest;
}

/* Numbers the twin's clusters after the real ones that lie where they do, so that the two plots can
 * be compared colour by colour. */
static Status match_twin(const Hearing *hearing, const PlotGroups *real, Arena *arena,
                         PlotGroups *twin, Task *task) {
    SCRATCH(scratch);
    const Matrix *places = &hearing->twin_places;
    const Matrix centres = find_centres(&hearing->real_places, real, scratch);
    int32_t *labels = ARENA_ARRAY(arena, int32_t, places->rows);
    int32_t *renamed = ARENA_ARRAY(scratch, int32_t, twin->count + 1);
    TRY(arena_check(arena, &task->error));
    TRY(arena_check(scratch, &task->error));
    for (size_t row = 0; row < places->rows; row++) {
        labels[row] = nearest_centre(&centres, matrix_row(places, row));
    }

    CrossTable table;
    TRY(cross_table_build(labels, twin->labels, places->rows, real->count, twin->count, scratch,
                          &table, &task->error));
    TRY(agreement_match(&table, renamed, task));
    int32_t last = (int32_t)real->count;
    for (size_t label = 1; label <= twin->count; label++) {
        renamed[label] = renamed[label] > 0 ? renamed[label] : ++last;
    }
    for (size_t row = 0; row < places->rows; row++) {
        labels[row] = twin->labels[row] > 0 ? renamed[twin->labels[row]] : 0;
    }
    twin->labels = labels;
    twin->count = (size_t)last;
    return STATUS_OK;
}

static Status draw_twin(const PlotRequest *request, Figure *figure) {
    const Hearing *hearing = RESULT_DETAIL(request->result, Hearing);
    const Judged *judged = &hearing->judged;
    const PlotGroups groups = clustering_judged_groups(request->state, judged, figure->arena);
    PlotGroups twin_groups = {hearing->twin_labels, hearing->twin_clusters, NULL, "twin"};
    TRY(arena_check(figure->arena, &request->task->error));
    if (twin_groups.labels != NULL && groups.count <= MOST_MATCHED) {
        TRY(match_twin(hearing, &groups, figure->arena, &twin_groups, request->task));
    }

    const VerdictWord word = hearing->verdict.word;
    figure->title = arena_format(figure->arena, "%s: %s (%s)", judged->name, meanings[word],
                                 verdict_word(word));
    figure->panel_columns = 2;
    figure->shared_axes = true;
    add_cloud(figure, request, "the data", &hearing->real_places,
              (PlotPoints){.groups = groups, .rows = judged->space.rows});
    add_cloud(figure, request, "a group-free twin", &hearing->twin_places,
              (PlotPoints){.groups = twin_groups});
    if (hearing->twin_places.rows < hearing->real_places.rows) {
        figure_add_note(figure, arena_format(figure->arena, "the twin has only %s rows",
                                             number_grouped(hearing->twin_places.rows).text));
    }
    return STATUS_OK;
}

/* ---- The gap between each pair */

static Status draw_gaps(const PlotRequest *request, Figure *figure) {
    const Hearing *hearing = RESULT_DETAIL(request->result, Hearing);
    const PlotGroups groups =
        clustering_judged_groups(request->state, &hearing->judged, figure->arena);
    TRY(arena_check(figure->arena, &request->task->error));
    return gaps_draw(&hearing->verdict.gaps, &groups, hearing->judged.name, figure,
                     &request->task->error);
}

/* ---- The data among all the twins */

static Status draw_excess(const PlotRequest *request, Figure *figure) {
    const Hearing *hearing = RESULT_DETAIL(request->result, Hearing);
    const Excess *excess = &hearing->verdict.excess;

    figure->title = arena_format(figure->arena, "%s: the fit beside %s", hearing->judged.name,
                                 text_count(figure->arena, excess->twins, "group-free twin"));
    figure->x.label = "a twin's looseness, where the data's is 1";
    figure->y.label = "twins";
    chart_histogram(figure, (PlotSeries){excess->ratios, 1}, excess->twins, NULL);
    figure_add_rule(figure, &(PlotRule){.at = 1, .vertical = true, .label = "the data"});
    return STATUS_OK;
}

/* ---- The rows alone, when there was nothing to test */

static Status draw_rows(const PlotRequest *request, Figure *figure) {
    const Judged *judged = &RESULT_DETAIL(request->result, Hearing)->judged;
    const PlotGroups groups = clustering_judged_groups(request->state, judged, figure->arena);
    ClusterMap map;
    TRY(clustering_draw_rows(request, &groups, figure, &map));
    figure->title = arena_format(figure->arena, "%s: not tested", judged->name);
    return STATUS_OK;
}

static const Legend twin_legend = {
    .caption = "The data beside a group-free twin",
    .note =
        "The twin is simulated, with the same distributions and correlations but no added groups. "
        "What also appears in it is no discovery.",
};

static const Legend fit_legend = {
    .caption = "Fit of the data among that of the twins",
    .note = "Clusters that beat group-free data lie outside the twins' range.",
    .usual = true,
    .height = 3,
};

static const Legend rows_legend = {.caption = "The rows by cluster, which were not tested"};

const PlotKind *verdict_plots(const Verdict *verdict) {
    static const PlotKind refitted[] = {{"twin", draw_twin, &twin_legend},
                                        {"gap", draw_gaps, &gaps_legend},
                                        {"fit", draw_excess, &fit_legend},
                                        {0}};
    static const PlotKind labelled[] = {
        {"twin", draw_twin, &twin_legend}, {"gap", draw_gaps, &gaps_legend}, {0}};
    static const PlotKind withheld[] = {{"scatter", draw_rows, &rows_legend}, {0}};

    if (verdict_is_withheld(verdict)) {
        return withheld;
    }
    return verdict->refitted ? refitted : labelled;
}
