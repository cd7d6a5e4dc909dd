#include "learn/reduce/mds.h"

#include "../scree.h"
#include "base/limits.h"
#include "base/text.h"
#include "commands/scatter.h"
#include "shell/call.h"
#include "writeup/prose.h"

enum {
    DIMENSIONS_SHOWN = 10,
};

/* From this share of the positive eigenvalues on, the negative ones are worth a word. */
static const double notable_negative = 0.01;

static Status draw_scatter(const PlotRequest *request, Figure *figure) {
    Scatter scatter = scatter_of_coordinates(request->result);
    scatter.equal_aspect = true;
    figure->stretch = 2;
    figure->title = arena_format(figure->arena, "%s: near points are alike", request->result->name);
    return scatter_draw(request, &scatter, figure);
}

static Status draw_scree(const PlotRequest *request, Figure *figure) {
    const Mds *mds = RESULT_DETAIL(request->result, Mds);
    const Scree scree = {mds->eigenvalues, mds->rank, mds->positive_total, mds->coordinates.columns,
                         NULL};
    return scree_draw(&scree, figure, &request->task->error);
}

static const Legend scatter_legend = {
    .caption = "The rows on their principal coordinates",
    .note = "Distances on the map approximate those in the data. Each axis gives its share of the "
            "variance.",
};

static const PlotKind plots[] = {
    {"scatter", draw_scatter, &scatter_legend},
    {"scree", draw_scree},
    {0},
};

static Status report_dimensions(Call *call, const Mds *mds) {
    const size_t count = mds->coordinates.columns;
    double *shares = ARENA_ARRAY(call->arena, double, count);
    const char **titles = ARENA_ARRAY(call->arena, const char *, count);
    TRY(arena_check(call->arena, call->error));

    Grid *grid = report_grid(call->report, "variance", NULL);
    grid_caption(grid, "Variance along each principal coordinate",
                 "As a share of the positive eigenvalues.");
    grid_column(grid, "coordinate", GRID_TEXT, 0);
    grid_column(grid, "eigenvalue", GRID_BRIEF, 0);
    grid_column(grid, "variance", GRID_PERCENT, 1);
    grid_column(grid, "cumulative", GRID_PERCENT, 1);
    grid_show_at_most(grid, DIMENSIONS_SHOWN);

    double cumulative = 0;
    for (size_t axis = 0; axis < count; axis++) {
        shares[axis] = mds->eigenvalues[axis] / mds->positive_total;
        cumulative += shares[axis];
        titles[axis] = arena_format(call->arena, "%s (%.1f%%)",
                                    result_reduction(call->result)->coordinate_names[axis],
                                    100 * shares[axis]);
        grid_text(grid, result_mention_axis(call->result, axis, call->arena));
        grid_numbers(grid, (const double[]){mds->eigenvalues[axis], shares[axis], cumulative}, 3);
    }
    call->result->as.reduction.axis_titles = titles;
    report_numbers(call->report, "explained_variance_ratio", shares, count);
    report_numbers(call->report, "eigenvalues", mds->eigenvalues, count);
    report_count(call->report, "n", count);
    return STATUS_OK;
}

static void say_finding(Call *call, const Mds *mds) {
    const size_t count = mds->coordinates.columns;
    double share = 0;
    for (size_t axis = 0; axis < count; axis++) {
        share += mds->eigenvalues[axis] / mds->positive_total;
    }
    report_say(call->report, "%s keep%s %.1f%% of the variance in the distances.",
               text_count(call->arena, count, "coordinate"), count > 1 ? "" : "s", 100 * share);
    report_prose(
        call->report, PROSE_RESULTS,
        "%s accounted for %.1f%% of the sum of the positive eigenvalues.",
        prose_capitalised(call->arena, prose_count(call->arena, count, "principal coordinate")),
        100 * share);

    const double negative = mds->negative_total / mds->positive_total;
    report_number(call->report, "negative", negative);
    if (negative >= notable_negative) {
        report_say(call->report,
                   "No map can hold these distances exactly: the negative eigenvalues add up to "
                   "%.0f%% of the positive ones, and were left out.",
                   100 * negative);
        report_prose(call->report, PROSE_RESULTS,
                     "The negative eigenvalues came to %.0f%% of that sum.", 100 * negative);
    }
}

static void write_up(Call *call, const Space *space, const MdsOptions *options, const Mds *mds) {
    Report *report = call->report;
    const bool approximate = mds->landmarks < space->sample.matrix.rows;
    report_value(report, value_truth("approximate", approximate));
    report_prose(report, PROSE_ANALYSIS,
                 "The rows were mapped by classical multidimensional scaling (Torgerson, 1952) of "
                 "%s.",
                 prose_distances(call->arena, space, options->metric));
    report_cite(report, "Torgerson, W. S. (1952). Multidimensional scaling: I. Theory and method. "
                        "*Psychometrika, 17*(4), 401-419.");
    if (!approximate) {
        return;
    }
    const NumberText landmarks = number_grouped(mds->landmarks);
    report_aside(
        report,
        "On a table this large the result is approximate: %s rows were scaled, and all "
        "were placed by their distances to those. Add exact=yes to scale them all, slowly.",
        landmarks.text);
    report_prose(report, PROSE_ANALYSIS,
                 "The axes were estimated from %s landmark rows (de Silva & Tenenbaum, 2004).",
                 landmarks.text);
    report_cite(report, "de Silva, V., & Tenenbaum, J. B. (2004). *Sparse multidimensional scaling "
                        "using landmark points* [Technical report]. Stanford University.");
}

static Status run(Call *call) {
    Space space;
    TRY(call_space(call, &space));
    MdsOptions *options = ARENA_NEW(call->arena, MdsOptions);
    Mds *mds = ARENA_NEW(call->arena, Mds);
    TRY(arena_check(call->arena, call->error));

    const bool exact = text_equal(call_text(call, "exact"), "yes") ||
                       space.sample.matrix.rows <= MDS_MOST_EXACT_ROWS;
    options->dimensions = call_size(call, "n");
    options->landmarks = exact ? SIZE_MAX : MDS_LANDMARKS;
    TRY(call_metric(call, &space, &options->metric));
    TRY(mds_fit(&space.sample.matrix, options, call->arena, mds, call->task));
    if (mds->rank == 0) {
        return FAIL(call->error,
                    "All the distances are 0, so there is nothing to map. Choose other "
                    "features or another metric.");
    }
    if (mds->rank < options->dimensions) {
        report_warn(call->report, "These distances span only %s, so there are not %zu.",
                    text_count(call->arena, mds->rank, "dimension"), options->dimensions);
        options->dimensions = mds->rank;
        call_settle_number(call, "n", (double)mds->rank);
    }

    Result *result;
    TRY(call_begin_result(call, &space, &result));
    TRY(result_set_coordinates(result, mds->coordinates, call->task));
    RESULT_KEEP(result, Mds, mds);
    result->plots = plots;
    result->model = mds->model;
    result->as.reduction.reducer = mds_reducer(options);

    say_finding(call, mds);
    TRY(report_dimensions(call, mds));
    write_up(call, &space, options, mds);
    return STATUS_OK;
}

const Command command_mds = {
    .name = "mds",
    .menu = MENU_REDUCE,
    .question = QUESTION_MAP,
    .topic = {.heading = "Multidimensional scaling",
              .method = "multidimensional scaling",
              .axis = "principal coordinate"},
    .summary = "A map that keeps the distances",
    .help = "Classical scaling, or principal coordinates: places the rows so that their distances "
            "on the map are close to those under any metric, or in a table of distances. The "
            "coordinates become the columns mds.1, mds.2 and so on, which any method can read with "
            "on=mds. With Euclidean distances they are the principal components.",
    .example = "mds n=2 metric=manhattan",
    .quicker = "pca, or exact=no",
    .keys = "explained_variance_ratio, eigenvalues, negative, approximate, n",
    .options =
        (const Option[]){
            {"n", OPTION_INTEGER, "How many dimensions", "2", .least = 1, .most = LIMIT_LIST_ITEMS},
            OPTION_METRIC,
            {"exact", OPTION_CHOICE, "Scale all the rows of a large table too, slowly", "no",
             .choices = CHOICES("no", "yes"), .folded = true},
            OPTION_ON,
            OPTION_AS,
            {0},
        },
    .takes = TAKES_METRIC,
    .run = run,
    .model = &mds_model_type,
};
