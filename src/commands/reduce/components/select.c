#include "../loadings.h"
#include "base/text.h"
#include "learn/reduce/subset.h"
#include "plot/figure.h"
#include "select_target.h"
#include "session/space.h"
#include "writeup/prose.h"

enum {
    NAMES_SAID = 8,
};

static Status draw_coverage(const PlotRequest *request, Figure *figure) {
    const Subset *subset = RESULT_DETAIL(request->result, Subset);
    const Matrix shares = matrix_create(figure->arena, 2, subset->count);
    TRY(arena_check(figure->arena, &request->task->error));
    for (size_t step = 0; step < subset->count; step++) {
        matrix_row(&shares, 0)[step] = subset->ceilings != NULL ? 100 * subset->ceilings[step] : 0;
        matrix_row(&shares, 1)[step] = 100 * subset->covered[step];
    }

    figure->title =
        subset->ceilings != NULL ? "Variance covered" : "Variance of the target predicted";
    figure->x = (PlotAxis){.label = "how many", .whole = true};
    figure->y = (PlotAxis){.label = "% of the variance", .low = 0, .high = 100};
    if (subset->ceilings != NULL) {
        figure_add_line(figure,
                        &(PlotLine){subset->count, .y = {matrix_row(&shares, 0)}, .ink = INK_ACCENT,
                                    .dashed = true, .name = "components"});
    }
    figure_add_line(figure, &(PlotLine){subset->count, .y = {matrix_row(&shares, 1)},
                                        .ink = INK_PRIMARY, .dotted = true, .name = "features"});
    for (size_t step = 0; step < subset->count; step++) {
        figure_add_text(figure, &(PlotText){(double)step + 1, matrix_row(&shares, 1)[step],
                                            result_reduction(request->result)->axis_titles[step],
                                            INK_TEXT});
    }
    return STATUS_OK;
}

static const Legend scatter_legend = {.caption = "The rows on the selected features"};

static const PlotKind plots[] = {
    {"coverage", draw_coverage}, {"scatter", loadings_draw_scores, &scatter_legend}, {0}};

static void report_tables(Call *call, const Space *space, const Subset *subset) {
    Grid *grid = report_grid(call->report, "selection", "Share of the variance covered so far");
    grid_column(grid, "column", GRID_TEXT, 0);
    grid_column(grid, "feature", GRID_TEXT, 0);
    grid_column(grid, "by features", GRID_PERCENT, 1);
    grid_column(grid, "by components", GRID_PERCENT, 1);
    for (size_t step = 0; step < subset->count; step++) {
        grid_text(grid, result_reduction(call->result)->coordinate_names[step]);
        grid_text(grid, space_mention(space, subset->features[step], call->arena));
        grid_number(grid, subset->covered[step]);
        grid_number(grid, subset->ceilings[step]);
    }

    grid = report_grid(call->report, "explained", "How well the chosen features predict each one");
    grid_column(grid, "feature", GRID_TEXT, 0);
    grid_column(grid, "r2", GRID_BOUNDED, 2);
    grid_hide(grid);
    for (size_t feature = 0; feature < space->sample.matrix.columns; feature++) {
        grid_text(grid, space_mention(space, feature, call->arena));
        grid_number(grid, subset->explained[feature]);
    }
}

static void say_finding(Call *call, const Subset *subset, const char *const *names) {
    Report *report = call->report;
    const double covered = 100 * subset->covered[subset->count - 1];
    const double ceiling = 100 * subset->ceilings[subset->count - 1];
    const char *list = text_list(call->arena, names, subset->count, "and", NAMES_SAID);
    const char *components = text_count(call->arena, subset->count, "principal component");
    report_texts(report, "names", names, subset->count);
    report_numbers(report, "covered", subset->covered, subset->count);
    report_numbers(report, "covered_by_components", subset->ceilings, subset->count);

    report_say(report, "%s cover%s %.1f%% of the variance.", list, subset->count > 1 ? "" : "s",
               covered);
    report_say(report, "%s would cover %.1f%%.", components, ceiling);
    report_prose(report, PROSE_ANALYSIS,
                 "Forward selection was used to keep %s, each step adding the one that best "
                 "predicted the whole set by linear regression.",
                 prose_count(call->arena, subset->count, "feature"));
    report_prose(
        report, PROSE_RESULTS,
        "Forward selection kept %s, which covered %.1f%% of the variance, against %.1f%% for %s.",
        prose_names(call->arena, names, subset->count), covered, ceiling,
        prose_count(call->arena, subset->count, "principal component"));
}

/* Begins the result, with the chosen features as its coordinates. */
static Status keep(Call *call, const Space *space, const Subset *subset, Reducer reducer,
                   const char ***mentioned) {
    Matrix coordinates;
    Result *result;
    const char **names = ARENA_ARRAY(call->arena, const char *, subset->count);
    const char **mentions = ARENA_ARRAY(call->arena, const char *, subset->count);
    TRY(projection_apply(&subset->projection, &space->sample.matrix, call->arena, &coordinates,
                         call->task));
    TRY(call_begin_result(call, space, &result));
    TRY(result_set_coordinates(result, coordinates, call->task));
    TRY(arena_check(call->arena, call->error));
    for (size_t step = 0; step < subset->count; step++) {
        names[step] = space->names[subset->features[step]];
        mentions[step] = space_mention(space, subset->features[step], call->arena);
    }
    result->as.reduction.axis_titles = names;
    RESULT_KEEP(result, Subset, subset);
    result->plots = plots;
    result->as.reduction.reducer = reducer;
    result->model = projection_model(&subset->projection);
    *mentioned = mentions;
    return STATUS_OK;
}

static Status run_for_target(Call *call) {
    Space space;
    Target target;
    const char **mentions;
    TRY(select_for_target(call, &space, &target));
    const Subset *subset = &target.predictors->subset;
    TRY(keep(call, &space, subset, subset_fixed_reducer(subset), &mentions));
    result_add_read(call->result, target.column);
    select_report_target(call, &space, &target, mentions);
    return STATUS_OK;
}

static Status run(Call *call) {
    if (call_has(call, "target")) {
        return run_for_target(call);
    }
    Space space;
    const char **mentions;
    TRY(call_space(call, &space));
    Subset *subset = ARENA_NEW(call->arena, Subset);
    TRY(arena_check(call->arena, call->error));
    const size_t count = call_has(call, "n") ? call_size(call, "n") : 0;
    TRY(subset_fit(&space.sample.matrix, count, call->arena, subset, call->task));
    TRY(keep(call, &space, subset, subset_reducer(&subset->count), &mentions));

    say_finding(call, subset, mentions);
    report_tables(call, &space, subset);
    if (count == 0) {
        call_settle_number(call, "n", (double)subset->count);
        report_aside(call->report, "Stopped on reaching %.0f%%; n= sets the number.",
                     100 * SUBSET_DEFAULT_SHARE);
    }
    return STATUS_OK;
}

const Command command_select = {
    .name = "select",
    .menu = MENU_REDUCE,
    .question = QUESTION_FEATURES,
    .topic = {.heading = "Feature selection",
              .method = "feature selection",
              .axis = "selected feature"},
    .summary = "Keep features that cover the rest, or a target",
    .help =
        "Chooses a few of the original features from which the others can best be predicted, as "
        "when shortening a questionnaire. They cover less variance than as many components, but "
        "keep their meaning. With target=, it instead chooses those that best predict that column "
        "of numbers or categories, by linear regression, and without n= stops when a step gains no "
        "more than chance. Analyse them alone with on=select.",
    .example = "select n=2; select n=2 target=species",
    .keys = "names, covered, covered_by_components",
    .options =
        (const Option[]){
            {"n", OPTION_INTEGER, "How many features; by default enough for 80% of the variance",
             .least = 1},
            {"target", OPTION_COLUMN, "A column to predict, in place of the other features"},
            {"kind", OPTION_CHOICE, "What the target holds, if that is not plain",
             .choices = CHOICES("numbers", "categories")},
            OPTION_ON,
            OPTION_AS,
            {0},
        },
    .run = run,
    .model = &projection_model_type,
};
