#include "learn/cluster/kmedoids.h"

#include "base/limits.h"
#include "base/text.h"
#include "commands/clustering.h"
#include "session/space.h"
#include "table/summary.h"
#include "writeup/prose.h"

enum {
    MEDOIDS_SHOWN = 20,
};

static Status make_clusterer(Call *call, const Space *space, Clusterer *clusterer) {
    if (!call_has(call, "n_init")) {
        const size_t starts =
            kmedoids_usual_starts(space->sample.matrix.rows, space->sample.matrix.columns);
        call_settle_number(call, "n_init", (double)starts);
    }
    KmedoidsOptions options = {
        .clusters = call_size(call, "k"),
        .starts = call_size(call, "n_init"),
        .max_passes = call_size(call, "max_iter"),
        .sample_rows = call_size(call, "sample"),
    };
    TRY(call_metric(call, space, &options.metric));
    TRY(clustering_require_distinct(call, space, options.clusters));
    const KmedoidsOptions *kept = ARENA_COPY(call->arena, KmedoidsOptions, &options, 1);
    TRY(arena_check(call->arena, call->error));
    *clusterer = kmedoids_clusterer(kept);
    return STATUS_OK;
}

static Status draw_scatter(const PlotRequest *request, Figure *figure) {
    const Result *result = request->result;
    const Kmedoids *fit = RESULT_DETAIL(result, Kmedoids);
    const PlotGroups groups = scatter_clusters(request->state, result, figure->arena);
    const Matrix medoids =
        matrix_take_rows(figure->arena, &result->space.sample.matrix, fit->rows, groups.count);
    TRY(arena_check(figure->arena, &request->task->error));

    ClusterMap map;
    TRY(clustering_draw_rows(request, &groups, figure, &map));
    cluster_map_mark(&map, &medoids, "medoid", figure);
    return STATUS_OK;
}

static const PlotKind plots[] = {{"scatter", draw_scatter}, CLUSTERING_JUDGING_PLOTS, {0}};

/* The medoids as the table has them, text and all. */
static void fill_grid(Call *call, const Space *space, const ColumnList *columns,
                      const Kmedoids *fit, Grid *grid) {
    const size_t clusters = fit->clustering.clusters;
    const Column *label = state_label(call->state);
    grid_column(grid, "cluster", GRID_COUNT, 0);
    grid_column(grid, "row", GRID_EXACT, 0);
    if (label != NULL) {
        grid_column(grid, mention_column(call->arena, label), GRID_TEXT, 0);
    }
    for (size_t index = 0; index < columns->count; index++) {
        const Column *column = columns->columns[index];
        grid_column(grid, mention_column(call->arena, column),
                    column->numbers != NULL ? GRID_EXACT : GRID_TEXT, 0);
    }
    grid_show_at_most(grid, MEDOIDS_SHOWN);
    grid_mark_personal(grid);

    for (size_t cluster = 0; cluster < clusters; cluster++) {
        const size_t position = space->rows[fit->rows[cluster]];
        grid_number(grid, (double)cluster + 1);
        grid_number(grid, (double)table_row_number(&call->state->dataset->table, position));
        if (label != NULL) {
            grid_text(grid, state_row_name(call->state, position, call->arena));
        }
        for (size_t index = 0; index < columns->count; index++) {
            const Column *column = columns->columns[index];
            if (column->numbers != NULL) {
                grid_number(grid, column->numbers[position]);
            } else {
                grid_text(grid, column->levels[column->codes[position]]);
            }
        }
    }
}

/* Those on which the medoids differ most, for their range. Text counts by whether it is the first
 * medoid's. */
static Status find_leading(Call *call, const Space *space, const ColumnList *columns,
                           const Kmedoids *fit, const Column **leading) {
    SCRATCH(scratch);
    const Matrix places = matrix_create(scratch, fit->clustering.clusters, columns->count);
    uint32_t *order = ARENA_ARRAY(scratch, uint32_t, columns->count);
    TRY(arena_check(scratch, call->error));

    const size_t first = space->rows[fit->rows[0]];
    for (size_t index = 0; index < columns->count; index++) {
        const Column *column = columns->columns[index];
        const Summary extent = summary_extent(column, call_rows(call));
        for (size_t cluster = 0; cluster < places.rows; cluster++) {
            const size_t position = space->rows[fit->rows[cluster]];
            const double place = column->numbers != NULL
                                     ? (column->numbers[position] - column->numbers[first]) /
                                           (extent.max - extent.min)
                                     : (double)(column->codes[position] != column->codes[first]);
            matrix_row(&places, cluster)[index] = isfinite(place) ? place : 0;
        }
    }
    TRY(clustering_rank_columns(call, &places, order));
    for (size_t rank = 0; rank < LEADING_COLUMNS; rank++) {
        leading[rank] = columns->columns[order[rank]];
    }
    return STATUS_OK;
}

static Status report_medoids(Call *call, const Space *space, const ColumnList *columns,
                             const Kmedoids *fit) {
    const size_t clusters = fit->clustering.clusters;
    size_t *numbers = ARENA_ARRAY(call->arena, size_t, clusters);
    TRY(arena_check(call->arena, call->error));
    for (size_t cluster = 0; cluster < clusters; cluster++) {
        numbers[cluster] =
            table_row_number(&call->state->dataset->table, space->rows[fit->rows[cluster]]);
    }
    report_sizes(call->report, "medoids", numbers, clusters);

    Grid *grid = report_grid(call->report, "medoids", "Medoids, each cluster's most central row");
    fill_grid(call, space, columns, fit, grid);
    if (columns->count <= CENTRE_COLUMNS_SHOWN || clusters < 2) {
        return STATUS_OK;
    }
    grid_hide(grid);
    const Column *leading[LEADING_COLUMNS];
    TRY(find_leading(call, space, columns, fit, leading));
    const char *title =
        arena_format(call->arena, "Medoids, on the %d of %s that differ most", LEADING_COLUMNS,
                     text_count(call->arena, columns->count, "feature"));
    fill_grid(call, space, &(ColumnList){LEADING_COLUMNS, leading}, fit,
              report_grid(call->report, "leading", title));
    return STATUS_OK;
}

static bool is_gower(const Space *space) {
    return space->features->scaling.kind == SCALE_GOWER;
}

static void report_fit(Call *call, const Space *space, const Kmedoids *fit) {
    Report *report = call->report;
    const double cost = fit->clustering.criterion;
    const bool sampled = fit->searched_rows < space->sample.matrix.rows;
    report_number(report, "cost", cost);
    report_value(report, value_truth("sampled", sampled));

    report_say(report, "Cost %s: the distance from a row to its medoid is %s on average.",
               number_brief(cost).text,
               number_brief(cost / (double)space->sample.matrix.rows).text);
    if (sampled) {
        report_say(report,
                   "Each start looked for medoids in a random sample of %s. The clusters and the "
                   "cost cover all %s.",
                   text_count(call->arena, fit->searched_rows, "row"),
                   number_grouped(space->sample.matrix.rows).text);
    }
    if (!fit->converged) {
        report_warn(report, "The medoids were still improving. Raise max_iter.");
    }
    if (is_gower(space) && call->state->choice.names == NULL) {
        report_aside(report, "To include text columns, name them with use.");
    }
}

static void write_up(Call *call, const Space *space, const KmedoidsOptions *options,
                     const Kmedoids *fit) {
    const char *sampling = fit->searched_rows == space->sample.matrix.rows
                               ? ""
                               : arena_format(call->arena, ", each on a random sample of %s,",
                                              text_count(call->arena, fit->searched_rows, "row"));
    report_prose(call->report, PROSE_ANALYSIS,
                 "The rows were divided into %s by k-medoids on %s, using the FasterPAM "
                 "algorithm (Schubert & Rousseeuw, 2021). The best of %s%s was kept, with seed %s.",
                 prose_count(call->arena, options->clusters, "cluster"),
                 prose_distances(call->arena, space, options->metric),
                 prose_count(call->arena, options->starts, "start"), sampling,
                 call_text(call, "seed"));
    report_cite(call->report, "Schubert, E., & Rousseeuw, P. J. (2021). Fast and eager k-medoids "
                              "clustering: O(k) runtime improvement of the PAM, CLARA, and CLARANS "
                              "algorithms. *Information Systems, 101*, Article 101804.");
}

static Status run(Call *call) {
    Space space;
    Clusterer clusterer;
    TRY(call_space(call, &space));
    TRY(make_clusterer(call, &space, &clusterer));

    Kmedoids *fit = ARENA_NEW(call->arena, Kmedoids);
    TRY(arena_check(call->arena, call->error));
    TRY(kmedoids_fit(clusterer.options, &space.sample.matrix, call_seed(call), call->arena, fit,
                     call->task));
    if (fit->clustering.degenerate) {
        return FAIL(call->error, "By %s distance there are only %s. Try k=%zu or fewer.",
                    call_text(call, "metric"),
                    text_count(call->arena, fit->clustering.clusters, "distinct row"),
                    fit->clustering.clusters);
    }

    Result *result;
    write_up(call, &space, clusterer.options, fit);
    TRY(clustering_keep(call, &space, fit->clustering, clusterer, &result));
    RESULT_KEEP(result, Kmedoids, fit);
    result->plots = plots;
    const bool has_features = space.sample.holds == HOLDS_ROWS;
    result->model = has_features ? kmedoids_model(&fit->medoids) : (Model){0};

    report_fit(call, &space, fit);
    const ColumnList columns = space.features->sample.holds == HOLDS_ROWS
                                   ? space_source_columns(call->state, space.features, call->arena)
                                   : (ColumnList){0};
    TRY(report_medoids(call, &space, &columns, fit));
    clustering_report_sizes(call, &fit->clustering,
                            &(SizeColumn){"cost", GRID_BRIEF, 0, fit->costs}, 1);
    return STATUS_OK;
}

const Command command_kmedoids = {
    .name = "kmedoids",
    .menu = MENU_CLUSTER,
    .question = QUESTION_PARTITION,
    .topic = {.heading = "k-medoids clustering", .method = "k-medoids"},
    .summary = "Clusters around k typical rows",
    .help = "Picks k real rows, the medoids, so that all rows are as near as can be to one of "
            "them. Outliers sway it less than k-means, and it takes any distance, such as "
            "Gower's for features that include categories.",
    .example = "use bill_length_mm body_mass_g island sex; kmedoids k=3 metric=gower",
    .quicker = "kmeans, or lower n_init= or k=",
    .keys = "cost, sizes, medoids, sampled",
    .options =
        (const Option[]){
            {"k", OPTION_INTEGER, "How many clusters to look for", "8", .least = 1,
             .most = LIMIT_CLUSTERS},
            OPTION_METRIC,
            {"n_init", OPTION_INTEGER,
             "How many starts to try; by default 10 to 100, by the table's size", .least = 1,
             .most = LIMIT_REPLICATES, .folded = true},
            {"sample", OPTION_INTEGER, "The most rows that a start looks for medoids in", "5000",
             .least = 10, .most = LIMIT_ROWS, .step = 1000, .folded = true},
            {"max_iter", OPTION_INTEGER, "The most passes over those rows", "100", .least = 1,
             .most = 1000000, .folded = true},
            OPTION_SEED,
            OPTION_ON,
            OPTION_COLORS,
            OPTION_AS,
            {0},
        },
    .takes = TAKES_METRIC,
    .run = run,
    .model = &kmedoids_model_type,
    .clusterer = make_clusterer,
};
