#include "base/text.h"
#include "commands/clustering.h"
#include "commands/scatter.h"
#include "session/space.h"
#include "table/features/indicators.h"
#include "writeup/prose.h"

enum {
    CLUSTERS_SHOWN = 20,
};

static const char *list_commands_with_models(Call *call) {
    const char **names = NULL;
    size_t count = 0;
    for (const Command *const *command = call->language->commands; *command != NULL; command++) {
        if ((*command)->model != NULL) {
            ARENA_APPEND(call->arena, names, count, (*command)->name);
        }
    }
    return prose_list(call->arena, names, count);
}

static Status require_models(Call *call, const Result *fit) {
    for (const Result *step = fit; step != NULL; step = step->space.on) {
        if (step->model.type == NULL) {
            return FAIL(call->error, "%s has no rule for placing new rows. Those that have are %s.",
                        step->verb, list_commands_with_models(call));
        }
    }
    return STATUS_OK;
}

static const Column *find_by_name(Call *call, const Table *table, const char *name) {
    const size_t position = table_position(table, name);
    return position < table->column_count ? table->columns[position]
                                          : indicators_find(table, name, call->arena);
}

/* In the fit's own table a feature is the same variable, whatever it is called by now. Another
 * table may have it under its present name, or under the one that it was fitted by. */
static const Column *find_feature(Call *call, const Table *table, const Result *fit, size_t index) {
    const Column *fitted = fit->space.features->columns.columns[index];
    const Column *same = fit->dataset == call->state->dataset->serial
                             ? state_find_variable(call->state, fitted->variable)
                             : NULL;
    if (same != NULL) {
        return fitted->level != NULL ? indicators_make(same, fitted->level, call->arena) : same;
    }
    return find_by_name(call, table, fitted->name)
               ?: find_by_name(call, table, fit->fitted_names[index]);
}

static Status find_column(Call *call, const Table *table, const Result *fit, size_t index,
                          const Column **column) {
    const char *name = fit->space.features->names[index];
    *column = find_feature(call, table, fit, index);
    TRY(arena_check(call->arena, call->error));
    if (*column == NULL) {
        return FAIL(call->error,
                    "%s was fitted on a column called %s, which these data lack. Make it with "
                    "rename, let or score.",
                    fit->name, name);
    }
    const Result *owner = results_owner(call->state, *column);
    return owner != NULL ? results_require_fresh(call->state, owner, call->error) : STATUS_OK;
}

static void warn_of_values_without_logs(Call *call, const Features *features) {
    const Column **columns = NULL;
    size_t count = 0;
    for (size_t index = 0; index < features->columns.count; index++) {
        if (transform_is_plain_log(&features->transform, index) &&
            features->extents[index].min <= 0) {
            ARENA_APPEND(call->arena, columns, count, features->columns.columns[index]);
        }
    }
    if (count > 0) {
        report_warn(call->report,
                    "Zeros or negative values in %s have no logarithm, and were taken as the "
                    "smallest value that the fit saw.",
                    column_list_text(call->arena, &(ColumnList){count, columns}));
    }
}

/* The present rows, with the fit's columns and the fit's scaling. */
static Status present_space(Call *call, const Result *fit, Space *space) {
    const Features *fitted = fit->space.features;
    const Table *table = call_table(call);
    const size_t count = fitted->columns.count;
    const Column **columns = ARENA_ARRAY(call->arena, const Column *, count);
    Features *features = ARENA_NEW(call->arena, Features);
    TRY(arena_check(call->arena, call->error));

    for (size_t index = 0; index < count; index++) {
        TRY(find_column(call, table, fit, index, &columns[index]));
        arena_hold(call->arena, columns[index]->arena);
    }
    TRY(features_build_like(fitted, &(ColumnList){count, columns}, call_rows(call), call->arena,
                            features, call->task));
    warn_of_values_without_logs(call, features);

    *space = space_of_features(features, call->arena);
    space->description = arena_format(call->arena, "%s, scaled as for %s",
                                      text_count(call->arena, count, "feature"), fit->name);
    call_note_space(call, space);
    return STATUS_OK;
}

/* Takes features through the reductions that end with `last`, from the earliest on. */
static Status reduce(Call *call, const Result *last, Matrix *matrix) {
    for (const Result *done = NULL; done != last;) {
        const Result *step = last;
        while (step->space.on != done) {
            step = step->space.on;
        }
        const Matrix input = *matrix;
        TRY(model_project(&step->model, &input, call->arena, matrix, call->task));
        done = step;
    }
    return STATUS_OK;
}

/* A model can have more clusters than its fit filled: a component that was no row's likeliest. */
static size_t fitted_size(const Result *fit, size_t label) {
    return label <= result_clustering(fit)->clusters ? result_clustering(fit)->sizes[label] : 0;
}

static const char *const *fitted_cluster_names(const Result *fit, Arena *arena) {
    const char **names = result_partition(fit)->cluster_names != NULL
                             ? ARENA_ARRAY(arena, const char *, fit->model.outputs + 1)
                             : NULL;
    for (size_t label = 0; names != NULL && label <= result_clustering(fit)->clusters; label++) {
        names[label] = result_partition(fit)->cluster_names[label];
    }
    return names;
}

static void report_sizes_beside_fit(Call *call, const Result *fit, const Result *result) {
    const Clustering *clustering = result_clustering(result);
    report_sizes(call->report, "sizes", clustering->sizes + 1, clustering->clusters);

    Grid *grid = report_grid(call->report, "sizes", NULL);
    grid_caption(grid, "Sizes of the clusters", NULL);
    grid_column(grid, "cluster", GRID_TEXT, 0);
    grid_column(grid, "rows", GRID_COUNT, 0);
    grid_column(grid, "share", GRID_PERCENT, 1);
    grid_column(grid, "share in the fit", GRID_PERCENT, 1);
    grid_show_at_most(grid, CLUSTERS_SHOWN);
    for (size_t label = 1; label <= clustering->clusters; label++) {
        const char *name = results_cluster_name(call->state, result, label, call->arena);
        grid_text(grid, mention_cluster(call->arena, result->serial, label, name));
        grid_number(grid, (double)clustering->sizes[label]);
        grid_number(grid,
                    (double)clustering->sizes[label] / (double)result->space.sample.matrix.rows);
        grid_number(grid, (double)fitted_size(fit, label) / (double)fit->space.sample.matrix.rows);
    }
    report_aside(
        call->report,
        "To see whether the solution replicates, run %s on these rows, then compare %s %s.",
        fit->verb, result->name, fit->verb);
}

/* The clusters keep the fit's numbers and names, whatever their sizes here. */
static Status place_in_clusters(Call *call, const Result *fit, Result *result) {
    Matrix matrix = result->space.sample.matrix;
    const Clustering clustering = {
        .labels = ARENA_ARRAY(call->arena, int32_t, matrix.rows),
        .clusters = fit->model.outputs,
        .sizes = ARENA_ARRAY(call->arena, size_t, fit->model.outputs + 1),
        .criterion = (double)NAN,
    };
    TRY(arena_check(call->arena, call->error));
    TRY(reduce(call, fit->space.on, &matrix));
    TRY(model_label(&fit->model, &matrix, clustering.labels, call->task));

    for (size_t row = 0; row < matrix.rows; row++) {
        clustering.sizes[clustering.labels[row]]++;
    }
    result_set_clustering(result, clustering);
    result->as.partition.cluster_names = fitted_cluster_names(fit, call->arena);
    result->as.partition.clusterer.metric = result_partition(fit)->clusterer.metric;
    result->plots = clustering_plots;
    report_sizes_beside_fit(call, fit, result);
    return STATUS_OK;
}

static Status draw_scores(const PlotRequest *request, Figure *figure) {
    const Scatter scatter = scatter_of_coordinates(request->result);
    figure->title = arena_format(figure->arena, "%s: rows placed by %s", request->result->name,
                                 RESULT_DETAIL(request->result, Result)->name);
    return scatter_draw(request, &scatter, figure);
}

static const PlotKind score_plots[] = {{"scatter", draw_scores}, {0}};

static Status place_on_axes(Call *call, const Result *fit, Result *result) {
    Matrix coordinates = result->space.sample.matrix;
    TRY(reduce(call, fit, &coordinates));

    TRY(result_set_coordinates(result, coordinates, call->task));
    RESULT_KEEP(result, Result, fit);
    result->plots = score_plots;
    report_aside(call->report, "Their scores are the columns %s.1 onwards.", result->name);
    return STATUS_OK;
}

/* A fit to other rows is stale, and so in no write-up of its own. Its method is told here. */
static void describe_first_sample(Call *call, const Result *fit) {
    const Features *features = fit->space.features;
    report_prose(
        call->report, PROSE_ANALYSIS,
        "A solution had first been obtained in another sample of %s, from %s (%s), as follows.",
        text_count(call->arena, features->sample.matrix.rows, "row"),
        prose_names(call->arena, features->names, features->sample.matrix.columns),
        space_preparation_words(features->transform.kind, features->scaling.kind, call->arena));
    for (const Prose *prose = fit->report->prose;
         prose < fit->report->prose + fit->report->prose_count; prose++) {
        if (prose->section == PROSE_ANALYSIS || prose->section == PROSE_REFERENCE) {
            report_prose(call->report, prose->section, "%s", prose->marked);
        }
    }
}

static void write_up(Call *call, const Result *fit, const Result *result) {
    Arena *arena = call->arena;
    const size_t rows = result->space.sample.matrix.rows;
    const size_t incomplete = call_rows(call).count - rows;
    const bool earlier = results_staleness(call->state, fit) != NULL;
    const char *solution = earlier ? "that solution" : prose_solution(arena, fit);
    if (earlier) {
        describe_first_sample(call, fit);
    }
    report_prose(call->report, PROSE_ANALYSIS,
                 "%s was applied to the present %s%s without refitting, keeping its own scaling.",
                 prose_capitalised(arena, solution), text_count(arena, rows, "row"),
                 incomplete > 0 ? arena_format(arena, " (after deleting %s with a missing value)",
                                               prose_count(arena, incomplete, "row"))
                                : "");

    const char **shares = NULL;
    size_t count = 0;
    for (size_t label = 1; label <= result_clustering(result)->clusters && label <= CLUSTERS_SHOWN;
         label++) {
        const char *share = arena_format(
            arena, "%.1f%% in Cluster %zu (%.1f%% when fitted)",
            100 * (double)result_clustering(result)->sizes[label] / (double)rows, label,
            100 * (double)fitted_size(fit, label) / (double)fit->space.sample.matrix.rows);
        ARENA_APPEND(arena, shares, count, share);
    }
    if (count > 0) {
        report_prose(call->report, PROSE_RESULTS,
                     "Of the present rows, the applied %s solution placed %s.", fit->topic.method,
                     prose_list(arena, shares, count));
    }
}

static Status run(Call *call) {
    const Result *fit;
    Space space;
    TRY(results_require(call->state, call_text(call, "fit"), &fit, call->error));
    TRY(require_models(call, fit));
    TRY(present_space(call, fit, &space));

    /* The fit is no subject: fitting afresh to these rows must not make their placing stale. */
    Result *result;
    TRY(call_begin_result(call, &space, &result));
    arena_hold(call->arena, fit->arena);
    for (size_t index = 0; index < fit->listing.count; index++) {
        listing_add(&call->listing, fit->listing.items[index], call->arena);
    }
    if (fit->dataset != result->dataset || fit->kept != result->kept) {
        call->facts.checks |= CHECK_REPLICATION;
        call->facts.subjects[0] = fit->serial;
    }
    call->departs = fit->dataset != result->dataset && !fit->is_as_saved;

    const char *rows = text_count(call->arena, space.sample.matrix.rows, "row");
    const char *fitted_rows = text_count(call->arena, fit->space.sample.matrix.rows, "row");
    report_count(call->report, "rows", space.sample.matrix.rows);
    report_say(call->report, "Placed %s by %s, as it was fitted and scaled on %s.", rows,
               result_is_clustering(fit) ? mention_column_as(call->arena, result_labels(fit),
                                                             prose_solution(call->arena, fit))
                                         : fit->name,
               fitted_rows);
    TRY(result_is_clustering(fit) ? place_in_clusters(call, fit, result)
                                  : place_on_axes(call, fit, result));
    write_up(call, fit, result);
    return STATUS_OK;
}

const Command command_apply = {
    .name = "apply",
    .menu = MENU_JUDGE,
    .topic = {.heading = "An earlier solution applied", .method = "applied"},
    .summary = "Place other rows by an earlier fit",
    .help = "After another filter or open, places the present rows by a fitted pca, factor, ica, "
            "select or clustering, with that fit's own scaling and without refitting. "
            "Comparing this with a fresh fit of the same rows shows whether a solution replicates.",
    .example = "kmeans k=3; filter sex == \"female\"; apply kmeans",
    .keys = "rows, sizes",
    .options =
        (const Option[]){
            {"fit", OPTION_RESULT, "The result to place the rows by", .positional = true,
             .required = true},
            OPTION_AS,
            {0},
        },
    .role = ROLE_PLACING,
    .run = run,
};
