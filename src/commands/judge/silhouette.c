#include "learn/judge/silhouette.h"

#include "base/text.h"
#include "commands/clustering.h"
#include "commands/judged.h"
#include "session/space.h"
#include "writeup/prose.h"

enum {
    CLUSTERS_SHOWN = 20,
};

typedef struct SilhouetteDetail {
    Judged judged;
    Metric metric;
    Silhouette silhouette;
} SilhouetteDetail;

static Status draw_widths(const PlotRequest *request, Figure *figure) {
    const SilhouetteDetail *model = RESULT_DETAIL(request->result, SilhouetteDetail);
    const PlotGroups groups =
        clustering_judged_groups(request->state, &model->judged, figure->arena);
    clustering_chart_silhouette(&model->silhouette, &model->judged.space, model->metric, &groups,
                                figure);
    return STATUS_OK;
}

static const PlotKind plots[] = {{"silhouette", draw_widths, &clustering_silhouette_legend}, {0}};

/* A clustering is judged by its own distance, unless the user or another space says otherwise. */
static Status choose_metric(Call *call, Judged *judged, Metric *metric) {
    const Space *space = &judged->space;
    const bool in_own_space = judged->result != NULL && !call_has(call, "on");
    if (in_own_space && !call_given(call, "metric")) {
        const Metric own =
            space_chosen_metric(space, result_partition(judged->result)->clusterer.metric);
        call_settle_text(call, "metric", metric_names[own]);
        *metric = space_metric(space, own);
        return STATUS_OK;
    }
    if (in_own_space && !space_suits_metric(space, (Metric)call_choice(call, "metric"))) {
        Space prepared;
        TRY(call_space(call, &prepared));
        TRY(judged_move(call, judged, &prepared));
        call_note_space(call, space);
    }
    return call_metric(call, space, metric);
}

static Status add_columns(Result *result, const Silhouette *silhouette, Error *error) {
    SCRATCH(scratch);
    double *neighbours = ARENA_ARRAY(scratch, double, result->space.sample.matrix.rows);
    TRY(arena_check(scratch, error));
    for (size_t row = 0; row < result->space.sample.matrix.rows; row++) {
        const int32_t neighbour = silhouette->neighbours[row];
        neighbours[row] = neighbour > 0 ? (double)neighbour : (double)NAN;
    }

    result_add_column(result, NULL, silhouette->widths, 1);
    /* A plain column's groups have names, which a number would only obscure. */
    if (result->subjects[0] != NULL) {
        result_add_column(result, "neighbour", neighbours, 1);
    }
    return STATUS_OK;
}

static void report_clusters(Report *report, const SilhouetteDetail *model) {
    const Clustering *clustering = &model->judged.clustering;
    Grid *grid = report_grid(report, "silhouettes", NULL);
    grid_caption(
        grid, "Mean silhouette width of each cluster",
        "Under .25 is no substantial structure, to .50 weak, to .70 reasonable, and above that "
        "strong.");
    grid_column(grid, "cluster", GRID_TEXT, 0);
    grid_column(grid, "rows", GRID_COUNT, 0);
    grid_column(grid, "silhouette", GRID_BOUNDED, 3);
    grid_show_at_most(grid, CLUSTERS_SHOWN);

    for (size_t label = 1; label <= clustering->clusters; label++) {
        grid_text(grid, judged_mention_group(report->arena, &model->judged, label,
                                             model->judged.group_names[label]));
        grid_number(grid, (double)model->judged.observations[label]);
        grid_number(grid, model->silhouette.by_cluster[label - 1]);
    }
}

static void report_finding(Call *call, const SilhouetteDetail *model) {
    Report *report = call->report;
    const Judged *judged = &model->judged;
    const Silhouette *silhouette = &model->silhouette;
    const size_t noise = judged->observations[0];
    const NumberText rows = number_grouped((size_t)round(sample_total(&judged->space.sample)));
    const NumberText mean = number_bounded(silhouette->mean, 3);
    const char *distances = clustering_distance_words(&judged->space, model->metric, call->arena);
    const char *without = noise == 0 ? ""
                                     : arena_format(call->arena, " (%s of %s noise, left out)",
                                                    number_grouped(noise).text, rows.text);

    report_say(report, "The mean silhouette of %s is %s%s: %s.", judged->mention, mean.text,
               without, silhouette_reading(silhouette->mean));
    if (silhouette->sampled) {
        report_say(report,
                   "This is an estimate, with a 95%% interval from %s to %s: a sample of %s was "
                   "measured against all %s.",
                   number_bounded(silhouette->mean - silhouette->margin, 3).text,
                   number_bounded(silhouette->mean + silhouette->margin, 3).text,
                   text_count(call->arena, silhouette->scored_rows, "row"), rows.text);
    }
    if (silhouette->negatives > 0) {
        report_say(report, "%s of the %s scored lie%s nearer to another cluster.",
                   number_grouped(silhouette->negatives).text,
                   text_count(call->arena, silhouette->observations, "row"),
                   silhouette->negatives == 1 ? "s" : "");
    }
    report_clusters(report, model);
    report_aside(report,
                 "Under .25 is no substantial structure, to .5 weak, to .7 reasonable, and above "
                 "that strong. Measured by %s.",
                 distances);

    report_prose(report, PROSE_ANALYSIS,
                 "Separation was measured by the mean silhouette width (Rousseeuw, 1987) on %s.",
                 prose_distances(call->arena, &judged->space, model->metric));
    report_prose(
        report, PROSE_RESULTS, "The mean silhouette width of %s was %s%s%s, which indicates %s.",
        judged_prose(call->arena, judged), mean.text,
        silhouette->sampled ? arena_format(call->arena, " in a random sample of %s",
                                           text_count(call->arena, silhouette->scored_rows, "row"))
                            : "",
        noise > 0 ? " without the noise" : "", silhouette_reading(silhouette->mean));
    clustering_cite_silhouette(report);
}

static void report_values(Report *report, const SilhouetteDetail *model) {
    const Clustering *clustering = &model->judged.clustering;
    const Silhouette *silhouette = &model->silhouette;
    report_number(report, "mean", silhouette->mean);
    report_numbers(report, "by_cluster", silhouette->by_cluster, clustering->clusters);
    report_texts(report, "groups", model->judged.group_names + 1, clustering->clusters);
    report_text(report, "reading",
                isnan(silhouette->mean) ? NULL : silhouette_reading(silhouette->mean));
    report_count(report, "noise", model->judged.observations[0]);
    report_value(report, value_truth("sampled", silhouette->sampled));
    report_number(report, "margin", silhouette->margin);
}

static Status run(Call *call) {
    SilhouetteDetail *model = ARENA_NEW(call->arena, SilhouetteDetail);
    TRY(arena_check(call->arena, call->error));
    const Judged *judged = &model->judged;
    TRY(judged_take(call, &model->judged));

    TRY(choose_metric(call, &model->judged, &model->metric));
    const SilhouetteOptions options = {.metric = model->metric,
                                       .seed = call_seed(call),
                                       .keeps_rows = true,
                                       .weights = judged->space.sample.weights,
                                       .weight_kind = judged->space.sample.weight_kind};
    TRY(silhouette_score(&judged->space.sample.matrix, &judged->clustering, 1, &options,
                         call->arena, &model->silhouette, call->task));

    Result *result;
    TRY(call_begin_result(call, &judged->space, &result));
    judged_attach(judged, result);
    RESULT_KEEP(result, SilhouetteDetail, model);
    result->plots = plots;
    TRY(add_columns(result, &model->silhouette, call->error));

    report_values(call->report, model);
    if (isnan(model->silhouette.mean)) {
        report_say(call->report,
                   "The silhouette of %s is undefined: it compares each row's cluster with "
                   "another, and %s.",
                   judged->name,
                   judged->clustering.clusters == 0 ? "every row is noise" : "there is only one");
    } else {
        report_finding(call, model);
    }
    return STATUS_OK;
}

const Command command_silhouette = {
    .name = "silhouette",
    .menu = MENU_JUDGE,
    .question = QUESTION_REAL,
    .topic = {.heading = "Silhouettes"},
    .summary = "How well each row fits its cluster",
    .help = "Compares each row's mean distance to its own cluster with that to the nearest other. "
            "A width near 1 is well inside, 0 is on the border, and below 0 is misplaced. The "
            "widths become a column. Noise is left out. Exact up to 100,000 rows.",
    .example = "kmeans k=3; silhouette",
    .keys = "mean, by_cluster, groups, reading, noise, sampled, margin",
    .options =
        (const Option[]){
            OPTION_OF,
            {"metric", OPTION_CHOICE, "The distance, if not the clustering's own",
             .choices = metric_names},
            OPTION_NOISE,
            OPTION_ON,
            OPTION_SEED,
            OPTION_AS,
            {0},
        },
    .checks = CHECK_SILHOUETTE,
    .takes = TAKES_METRIC | TAKES_WEIGHTS,
    .follows_subject = true,
    .run = run,
};
