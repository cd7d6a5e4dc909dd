/* Taking rows through a fit's models, into a clustering, coordinates or scores of outlyingness. */
#include "placing.h"

#include "../cluster/outliers/outliers_report.h"
#include "base/text.h"
#include "commands/clustering.h"
#include "commands/scatter.h"
#include "learn/cluster/labels.h"
#include "writeup/prose.h"

enum {
    CLUSTERS_SHOWN = 20,
    OUTLIERS_LISTED = 10,
};

/* What the plot of coordinates says they are. */
typedef struct Placed {
    const char *source;
} Placed;

static bool has_weighted_shares(const Pipeline *pipeline, size_t clusters) {
    size_t rows = 0;
    for (size_t label = 0; label <= clusters; label++) {
        rows += pipeline->sizes[label];
    }
    for (size_t label = 0; label <= clusters; label++) {
        if (round(pipeline->shares[label] * (double)rows) != (double)pipeline->sizes[label]) {
            return true;
        }
    }
    return false;
}

static void report_sizes_beside_fit(Call *call, const Pipeline *pipeline, const Result *result) {
    const Clustering *clustering = result_clustering(result);
    const Sample *sample = &result->space.sample;
    const bool is_sampled = sample->weights != NULL && !sample_is_counted(sample);
    const size_t *sizes = labels_count_observations(clustering, sample, call->arena);
    const double *totals = labels_totals(clustering, sample, call->arena);
    const double total = sample_total(sample);
    if (totals == NULL) {
        return;
    }
    report_sizes(call->report, "sizes", sizes + 1, clustering->clusters);
    report_count(call->report, "noise", sizes[0]);
    if (sample->weights != NULL) {
        report_numbers(call->report, "weighted_sizes", totals + 1, clustering->clusters);
    }

    Grid *grid = report_grid(call->report, "sizes", NULL);
    grid_caption(grid, "Sizes of the clusters", NULL);
    grid_column(grid, "cluster", GRID_TEXT, 0);
    grid_column(grid, "rows", GRID_COUNT, 0);
    grid_column(grid, is_sampled ? "weighted share" : "share", GRID_PERCENT, 1);
    grid_column(grid, "share in the fit", GRID_PERCENT, 1);
    grid_show_at_most(grid, CLUSTERS_SHOWN);

    const char **shares = NULL;
    size_t count = 0;
    const bool has_noise = clustering->sizes[0] + pipeline->sizes[0] > 0;
    for (size_t label = has_noise ? 0 : 1; label <= clustering->clusters; label++) {
        const char *name = results_cluster_name(call->state, result, label, call->arena);
        const double share = totals[label] / total;
        grid_text(grid, mention_cluster(call->arena, result->serial, label, name));
        grid_number(grid, (double)sizes[label]);
        grid_number(grid, share);
        grid_number(grid, pipeline->shares[label]);
        if (label >= 1 && label <= CLUSTERS_SHOWN) {
            const char *words =
                arena_format(call->arena, "%.1f%% in Cluster %zu (%.1f%% when fitted)", 100 * share,
                             label, 100 * pipeline->shares[label]);
            ARENA_APPEND(call->arena, shares, count, words);
        }
    }
    if (count > 0) {
        report_prose(
            call->report, PROSE_RESULTS, "Of the present rows, the applied %s solution placed %s.",
            mention_text(call->arena, pipeline->method), prose_list(call->arena, shares, count));
    }
    if (sample->weights == NULL && has_weighted_shares(pipeline, clustering->clusters)) {
        report_aside(call->report, "The fit's shares are weighted and these rows' are not, so "
                                   "they can differ for that reason alone.");
        report_prose(call->report, PROSE_RESULTS, "Only the shares when fitted were weighted.");
    }
}

static Status add_probabilities(Call *call, const Model *model, const Matrix *matrix,
                                Result *result) {
    SCRATCH(scratch);
    const Matrix chances = matrix_create(call->arena, matrix->rows, model->outputs);
    const Posteriors *kept = ARENA_COPY(call->arena, Posteriors, &(Posteriors){chances}, 1);
    double *own = ARENA_ARRAY(scratch, double, matrix->rows);
    TRY(arena_check(scratch, call->error));
    TRY(arena_check(call->arena, call->error));
    TRY(model->type->weigh(model->parameters, matrix, chances.values, call->task));
    RESULT_KEEP(result, Posteriors, kept);

    for (size_t row = 0; row < matrix->rows; row++) {
        own[row] = matrix_row(&chances, row)[result_clustering(result)->labels[row] - 1];
    }
    result_add_column(result, "probability", own, 1);
    for (size_t cluster = 0; cluster < model->outputs; cluster++) {
        result_add_column(result, arena_format(scratch, "p%zu", cluster + 1),
                          chances.values + cluster, model->outputs);
    }
    report_aside(call->report, "%s.probability is each row's chance of being in its cluster.",
                 result->name);
    return STATUS_OK;
}

/* The clusters keep the fit's numbers and names, whatever their sizes here. */
static Status place_in_clusters(Call *call, const Placing *placing, const Matrix *matrix) {
    SCRATCH(scratch);
    const Pipeline *pipeline = &placing->pipeline;
    const Model *model = pipeline_last(pipeline);
    const Clustering clustering = {
        .labels = ARENA_ARRAY(call->arena, int32_t, matrix->rows),
        .clusters = model->outputs,
        .sizes = ARENA_ARRAY(call->arena, size_t, model->outputs + 1),
        .criterion = (double)NAN,
    };
    double *distances = ARENA_ARRAY(scratch, double, matrix->rows);
    TRY(arena_check(call->arena, call->error));
    TRY(arena_check(scratch, call->error));
    TRY(model_measure(model, matrix, clustering.labels, distances, call->task));
    for (size_t row = 0; row < matrix->rows; row++) {
        clustering.sizes[clustering.labels[row]]++;
    }

    Result *result;
    TRY(call_begin_result(call, &placing->space, &result));
    result_set_clustering(result, clustering);
    result->as.partition.cluster_names = pipeline->names;
    result->as.partition.clusterer.metric = pipeline->metric;
    result->plots = clustering_plots;
    report_sizes_beside_fit(call, pipeline, result);

    if (model->type->measure != NULL) {
        result_add_column(result, "distance", distances, 1);
        report_aside(call->report, "%s.distance is how far each row lies from %s.", result->name,
                     model->type->measures_from);
    }
    return model->type->weigh != NULL ? add_probabilities(call, model, matrix, result) : STATUS_OK;
}

static Status draw_scores(const PlotRequest *request, Figure *figure) {
    const Scatter scatter = scatter_of_coordinates(request->result);
    figure->title = arena_format(figure->arena, "%s: rows placed by %s", request->result->name,
                                 RESULT_DETAIL(request->result, Placed)->source);
    return scatter_draw(request, &scatter, figure);
}

static const Legend scores_legend = {.caption = "The rows as placed by the earlier fit"};

static const PlotKind score_plots[] = {{"scatter", draw_scores, &scores_legend}, {0}};

static Status place_on_axes(Call *call, const Placing *placing, const Matrix *matrix) {
    const Pipeline *pipeline = &placing->pipeline;
    const Placed *placed = ARENA_COPY(call->arena, Placed, &(Placed){placing->source}, 1);
    Matrix coordinates;
    Result *result;
    TRY(model_project(pipeline_last(pipeline), matrix, call->arena, &coordinates, call->task));
    TRY(call_begin_result(call, &placing->space, &result));
    TRY(result_set_coordinates(result, coordinates, call->task));
    RESULT_KEEP(result, Placed, placed);
    result->plots = score_plots;

    report_aside(call->report, "Their scores are the columns %s.1 onwards.", result->name);
    for (size_t axis = 1; axis <= coordinates.columns; axis++) {
        if (pipeline->names[axis] != NULL) {
            report_aside(call->report, "%s.%zu is %s.", result->name, axis, pipeline->names[axis]);
        }
    }
    return STATUS_OK;
}

/* A method that read a reduction blames its coordinates, which this result does not show. Instead,
 * each feature answers for its distance from the old median. */
static Status blame_features(const Placing *placing, Arena *arena, Outliers *outliers,
                             Error *error) {
    const Features *features = placing->space.features;
    outliers->blame = matrix_create(arena, outliers->blame.rows, features->columns.count);
    TRY(arena_check(arena, error));
    for (size_t rank = 0; rank < outliers->blame.rows; rank++) {
        const size_t row = features->rows[outliers->top[rank]];
        for (size_t column = 0; column < features->columns.count; column++) {
            const Baseline *old = &placing->pipeline.baselines[column];
            const double blame =
                (features->columns.columns[column]->numbers[row] - old->cuts[DRIFT_MEDIAN]) /
                (old->high - old->low);
            matrix_row(&outliers->blame, rank)[column] = isfinite(blame) ? blame : 0;
        }
    }
    return STATUS_OK;
}

static Status score_rows(Call *call, const Placing *placing, const Matrix *matrix) {
    const Model *model = pipeline_last(&placing->pipeline);
    OutlierDetail *detail = ARENA_NEW(call->arena, OutlierDetail);
    TRY(arena_check(call->arena, call->error));
    *detail = (OutlierDetail){
        .score_name = model->type->score_name,
        .method = model->type->score_name,
        .baseline = "beside the rows of the fit",
        .rule = "the limit of the fit",
        .excess = "More likely these rows differ as a whole from those of the fit, or its limit "
                  "did not suit those either.",
    };
    TRY(model->type->score(model->parameters, matrix, OUTLIERS_LISTED, call->arena,
                           &detail->outliers, call->task));
    if (placing->pipeline.model_count > 1) {
        TRY(blame_features(placing, call->arena, &detail->outliers, call->error));
    }
    TRY(outliers_keep(call, &placing->space, detail));

    /* Here "rows" is a count, so the list of that name takes another. */
    const Value *listed = value_find(call->report->values, call->report->value_count, "rows");
    if (listed != NULL) {
        report_numbers(call->report, "top", listed->numbers, listed->count);
    }
    return STATUS_OK;
}

Status placing_place(Call *call, const Placing *placing) {
    SCRATCH(scratch);
    const Pipeline *pipeline = &placing->pipeline;
    const Model *last = pipeline_last(pipeline);
    Matrix matrix = placing->space.sample.matrix;
    for (const Model *model = pipeline->models; model < last; model++) {
        const Matrix input = matrix;
        TRY(model_project(model, &input, scratch, &matrix, call->task));
    }
    return model_is_clustering(last)     ? place_in_clusters(call, placing, &matrix)
           : last->type->project != NULL ? place_on_axes(call, placing, &matrix)
                                         : score_rows(call, placing, &matrix);
}
