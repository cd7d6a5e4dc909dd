#include "learn/reduce/pcr.h"
#include "table/personal.h"

#include "base/limits.h"
#include "base/macros.h"
#include "base/text.h"
#include "commands/circular.h"
#include "commands/scatter.h"
#include "plot/charts.h"
#include "session/advice.h"
#include "session/resolve.h"
#include "session/space.h"
#include "shell/call.h"
#include "table/groups.h"
#include "writeup/prose.h"

enum {
    DEFAULT_MOST_COMPONENTS = 50,
    MODELS_SHOWN = 15,
    LEAST_ROWS = 4,
};

static const double all_but_perfect = 1 - 1e-9;

typedef struct PcrDetail {
    const Column *target;
    const char *classes[2]; /* NULL for a numeric target */
    double *actual;         /* for each row of the space */
    double commonest_share; /* the accuracy of always guessing the larger class */
    double *counts;         /* 1, 2 ... */
    Pcr pcr;
} PcrDetail;

static Status draw_curve(const PlotRequest *request, const double *values, const char *label,
                         Figure *figure) {
    const PcrDetail *model = RESULT_DETAIL(request->result, PcrDetail);
    figure->title = arena_format(figure->arena, "Predicting %s in held-out rows",
                                 resolve_name(request->state, model->target, figure->arena));
    figure->x = (PlotAxis){.label = "components", .whole = true};
    figure->y.label = label;
    chart_curve(figure, model->counts, values, model->pcr.count, (double)model->pcr.best, "best");
    return STATUS_OK;
}

static Status draw_r2(const PlotRequest *request, Figure *figure) {
    return draw_curve(request, RESULT_DETAIL(request->result, PcrDetail)->pcr.r2, "R-squared",
                      figure);
}

static Status draw_mae(const PlotRequest *request, Figure *figure) {
    const PcrDetail *model = RESULT_DETAIL(request->result, PcrDetail);
    return draw_curve(request, model->pcr.mae, "mean absolute error", figure);
}

static Status draw_accuracy(const PlotRequest *request, Figure *figure) {
    const PcrDetail *model = RESULT_DETAIL(request->result, PcrDetail);
    figure_add_rule(figure,
                    &(PlotRule){model->commonest_share, .ink = INK_MUTED, .label = "guessing"});
    return draw_curve(request, model->pcr.accuracy, "accuracy", figure);
}

static Status draw_scatter(const PlotRequest *request, Figure *figure) {
    const PcrDetail *model = RESULT_DETAIL(request->result, PcrDetail);
    const char *name = resolve_name(request->state, model->target, figure->arena);
    const Scatter scatter = {
        .count = request->result->space.sample.matrix.rows,
        .rows = request->result->space.rows,
        .axes = {{model->pcr.predictions, 1}, {model->actual, 1}},
        .titles = {"predicted while held out", name},
    };
    figure->title = arena_format(figure->arena, "%s against its prediction", name);
    return scatter_draw(request, &scatter, figure);
}

static const PlotKind number_plots[] = {
    {"r2", draw_r2}, {"mae", draw_mae}, {"scatter", draw_scatter}, {0}};
static const PlotKind class_plots[] = {{"accuracy", draw_accuracy}, {"r2", draw_r2}, {0}};

/* A reduction that saw the target would hand it to every fold. */
static Status take_coordinates(Call *call, const Result *on, const Column *target,
                               ColumnList *coordinates) {
    if (column_list_holds(&on->space.features->columns, target)) {
        return FAIL(call->error,
                    "%s was made from %s, so predicting that from it would prove nothing. Leave "
                    "the target out with use, and run %s again.",
                    on->name, target->name, on->verb);
    }

    const Column **columns =
        ARENA_ARRAY(call->arena, const Column *, result_reduction(on)->coordinates.columns);
    TRY(arena_check(call->arena, call->error));
    for (size_t index = 0; index < result_reduction(on)->coordinates.columns; index++) {
        const char *name = arena_format(call->arena, "%s.%zu", on->name, index + 1);
        TRY(state_find_column(call->state, name, &columns[index], call->error));
    }
    *coordinates = (ColumnList){result_reduction(on)->coordinates.columns, columns};
    return STATUS_OK;
}

/* The features, or the coordinates that on= names, which stay as they are. */
static Status take_predictors(Call *call, const Column *target, ColumnList *columns,
                              Preparation *preparation, const char **description) {
    if (!call_has(call, "on")) {
        *preparation = call->state->choice.preparation;
        return call_feature_columns(call, columns);
    }
    Space space;
    TRY(call_space(call, &space));
    *description = space.description;
    *preparation = (Preparation){.scale = SCALE_NONE, .missing = MISSING_DROP};
    return take_coordinates(call, space.on, target, columns);
}

/* The predictors without the target, over the rows that have a target. */
static Status take_space(Call *call, const Column *target, Space *space) {
    ColumnList chosen;
    Preparation preparation;
    const char *description = NULL;
    TRY(take_predictors(call, target, &chosen, &preparation, &description));
    const RowSet kept = call_rows(call);
    const Column **columns = ARENA_ARRAY(call->arena, const Column *, chosen.count);
    uint32_t *rows = ARENA_ARRAY(call->arena, uint32_t, kept.count);
    Features *features = ARENA_NEW(call->arena, Features);
    TRY(arena_check(call->arena, call->error));

    ColumnList others = {0, columns};
    for (size_t index = 0; index < chosen.count; index++) {
        const Result *owner = results_owner(call->state, chosen.columns[index]);
        TRY(owner != NULL ? results_require_fresh(call->state, owner, call->error) : STATUS_OK);
        if (chosen.columns[index] != target &&
            features_is_nominal(&preparation, chosen.columns[index])) {
            return FAIL(call->error,
                        "pcr needs numbers, but the feature %s holds %s. Choose again with use.",
                        chosen.columns[index]->name,
                        chosen.columns[index]->numbers == NULL ? "text" : "categories");
        }
        if (chosen.columns[index] != target) {
            columns[others.count++] = chosen.columns[index];
            arena_hold(call->arena, chosen.columns[index]->arena);
        }
    }
    RowSet known = {0, rows};
    for (size_t index = 0; index < kept.count; index++) {
        rows[known.count] = kept.rows[index];
        known.count += !column_is_missing(target, kept.rows[index]);
    }
    if (others.count == 0 || known.count == 0) {
        return FAIL(call->error,
                    others.count == 0 ? "%s cannot predict itself. Choose other features with use."
                                      : "%s has no values among these rows. Choose another target.",
                    target->name);
    }

    TRY(features_build(&others, known, preparation, call->arena, features, call->task));
    TRY(call_require_sample(call, &features->sample));
    *space = space_of_features(features, call->arena);
    space->description = description ?: space->description;
    call_note_space(call, space);
    if (description == NULL) {
        TRY(advice_on_features(call->state, &chosen, features, call->subject, call->report,
                               call->task));
        call->facts.advice_count = call->report->marked_warning_count;
    }
    return STATUS_OK;
}

static Status take_target(Call *call, const Space *space, PcrDetail *model) {
    const Column *target = model->target;
    const size_t rows = space->sample.matrix.rows;
    SCRATCH(scratch);
    Groups groups;
    model->actual = ARENA_ARRAY(call->arena, double, rows);
    TRY(arena_check(call->arena, call->error));
    TRY(groups_build(target, (RowSet){rows, space->rows}, scratch, &groups, call->error));

    if (groups.count < 2 || !summary_varies(target, (RowSet){rows, space->rows})) {
        return FAIL(call->error,
                    "%s is the same in all these rows, so there is nothing to predict.",
                    target->name);
    }
    if (groups.count > 2 && target->numbers == NULL) {
        return FAIL(call->error,
                    "The target must be numbers or two classes, but %s has %zu class%s. Keep two "
                    "with filter, or make a column of two with let.",
                    target->name, groups.count, groups.count == 1 ? "" : "es");
    }
    for (size_t row = 0; row < rows; row++) {
        model->actual[row] =
            groups.count == 2 ? groups.members[row] : target->numbers[space->rows[row]];
    }

    for (size_t group = 0; groups.count == 2 && group < 2; group++) {
        if (groups.sizes[group] < 2) {
            return FAIL(call->error,
                        "Only 1 row has %s = %s. Cross-validation needs at least 2 of "
                        "each class.",
                        target->name, groups.names[group]);
        }
        model->classes[group] = arena_text(call->arena, groups.names[group]);
        model->commonest_share =
            fmax(model->commonest_share, (double)groups.sizes[group] / (double)rows);
    }
    return STATUS_OK;
}

/* Missing values stay missing, so that each fold fills them in from its own training rows. */
static Status cross_validate(Call *call, const Space *space, PcrDetail *model) {
    const Features *features = space->features;
    SCRATCH(scratch);
    Matrix raw;
    TRY(features_raw(features, scratch, &raw, call->task));
    for (size_t column = 0; features->incomplete_rows > 0 && column < raw.columns; column++) {
        for (size_t row = 0; row < raw.rows; row++) {
            matrix_row(&raw, row)[column] =
                features->columns.columns[column]->numbers[space->rows[row]];
        }
    }

    const PcrOptions options = {
        .most_components = call_has(call, "n") ? call_size(call, "n") : DEFAULT_MOST_COMPONENTS,
        .folds = call_size(call, "folds"),
        .seed = call_seed(call),
        .transform = features->transform.kind,
        .scale = features->scaling.kind,
        .fills_median = features->missing == MISSING_MEDIAN,
        .two_classes = model->classes[0] != NULL,
    };
    TRY(pcr_fit(&raw, model->actual, options, call->arena, &model->pcr, call->task));
    if (call_has(call, "n") && model->pcr.count < options.most_components) {
        report_warn(call->report,
                    "The training rows have rank %zu, so no more components were tried.",
                    model->pcr.count);
    }
    call_settle_number(call, "n", (double)model->pcr.count);
    return STATUS_OK;
}

static void say_finding(Call *call, const PcrDetail *model) {
    const Pcr *pcr = &model->pcr;
    Report *report = call->report;
    const size_t best = pcr->best - 1;
    const char *name = mention_column(call->arena, model->target);
    const char *count = text_count(call->arena, pcr->best, "component");
    const char *merit =
        pcr->accuracy != NULL
            ? arena_format(call->arena,
                           "accuracy %.1f%%, against %.1f%% for always guessing the "
                           "larger class",
                           100 * pcr->accuracy[best], 100 * model->commonest_share)
            : arena_format(call->arena, "R-squared = %s, mean absolute error = %s",
                           number_bounded(pcr->r2[best], 3).text,
                           number_brief(pcr->mae[best]).text);

    report_say(report, "In held-out rows, %s is best predicted by %s.", name, count);
    report_say(report, "%s.", prose_capitalised(call->arena, merit));
    if (pcr->r2[best] <= 0) {
        report_say(report, "That is no better than ignoring the features.");
    }
    if (pcr->accuracy == NULL && pcr->r2[best] > all_but_perfect) {
        report_warn(report,
                    "%s follows exactly from the features, as a total does from its items. If one "
                    "of them was computed from it, leave that one out with use.",
                    name);
    }
    if (pcr->accuracy != NULL) {
        report_aside(report, "Logistic regression for the chance of %s rather than %s.",
                     model->classes[1], model->classes[0]);
    }
    report_prose(report, PROSE_ANALYSIS,
                 "The variable %s was predicted from principal components by %s regression. Models "
                 "were compared by %zu-fold cross-validation with seed %s, the scaling and the "
                 "components being fitted within each fold.",
                 name, pcr->accuracy != NULL ? "ridge-penalised logistic" : "linear",
                 call_size(call, "folds"), call_text(call, "seed"));
    report_prose(report, PROSE_RESULTS, "In held-out rows, %s was best predicted by %s (%s).", name,
                 prose_count(call->arena, pcr->best, "principal component"), merit);
}

/* Holding rows out is no safeguard if each row's target is in its own features. */
static void report_circularity(Call *call, const Space *space, const Column *target) {
    const ColumnList *features = &space->features->columns;
    const char *name = mention_column(call->arena, target);
    const char *reason =
        circular_by_lineage(call, target, features, lineage_of(call->arena, features));
    report_value(call->report, value_truth("circular", reason != NULL));
    if (reason != NULL) {
        report_warn(call->report,
                    "This is circular: %s %s, so it is predicted by construction. Choose other "
                    "features with use.",
                    name, reason);
        report_prose(call->report, PROSE_RESULTS, "This shows no real prediction, because %s %s.",
                     name, reason);
    }
}

static void report_models(Call *call, const PcrDetail *model) {
    const Pcr *pcr = &model->pcr;
    report_numbers(call->report, "n", model->counts, pcr->count);
    report_numbers(call->report, "r2", pcr->r2, pcr->count);
    report_numbers(call->report, "mae", pcr->mae, pcr->count);
    report_count(call->report, "best_n", pcr->best);
    report_texts(call->report, "names", call->result->space.names,
                 call->result->space.sample.matrix.columns);

    Grid *grid = report_grid(call->report, "models", NULL);
    grid_caption(grid, "Accuracy in held-out rows, by the number of components", NULL);
    grid_column(grid, "components", GRID_COUNT, 0);
    grid_column(grid, "R-squared", GRID_BOUNDED, 3);
    grid_column(grid, "mean absolute error", GRID_BRIEF, 0);
    grid_show_at_most(grid, size_max(MODELS_SHOWN, pcr->best));
    if (pcr->accuracy != NULL) {
        report_numbers(call->report, "accuracy", pcr->accuracy, pcr->count);
        grid_column(grid, "accuracy", GRID_PERCENT, 1);
    }
    for (size_t index = 0; index < pcr->count; index++) {
        grid_numbers(grid, (const double[]){model->counts[index], pcr->r2[index], pcr->mae[index]},
                     3);
        if (pcr->accuracy != NULL) {
            grid_number(grid, pcr->accuracy[index]);
        }
    }
}

static Status run(Call *call) {
    PcrDetail *model = ARENA_NEW(call->arena, PcrDetail);
    TRY(arena_check(call->arena, call->error));
    Space space;
    TRY(call_column(call, "target", &model->target));
    TRY(take_space(call, model->target, &space));
    if (personal_column(model->target)) {
        call_note_listed(call, model->target);
    }
    const size_t rows = space.sample.matrix.rows;
    if (rows < LEAST_ROWS) {
        return FAIL(call->error, "Cross-validation needs at least %d rows, but has %zu.",
                    LEAST_ROWS, rows);
    }
    if (call_size(call, "folds") > rows) {
        return FAIL(call->error,
                    "Each fold needs a row, and there are %zu. Use folds=%zu or fewer.", rows,
                    rows);
    }
    TRY(take_target(call, &space, model));
    TRY(cross_validate(call, &space, model));

    Result *result;
    model->counts = ARENA_ARRAY(call->arena, double, model->pcr.count);
    TRY(call_begin_result(call, &space, &result));
    for (size_t index = 0; index < model->pcr.count; index++) {
        model->counts[index] = (double)index + 1;
    }
    result_add_read(result, model->target);
    result_add_column(result, NULL, model->pcr.predictions, 1);
    RESULT_KEEP(result, PcrDetail, model);
    result->plots = model->pcr.accuracy != NULL ? class_plots : number_plots;

    say_finding(call, model);
    report_circularity(call, &space, model->target);
    report_models(call, model);
    return STATUS_OK;
}

const Command command_pcr = {
    .name = "pcr",
    .menu = MENU_REDUCE,
    .question = QUESTION_FEATURES,
    .topic = {.heading = "Principal component regression"},
    .summary = "How many components predict a column?",
    .help =
        "Predicts a target from the first 1, 2, 3 ... principal components of the other features, "
        "and scores each model on rows that it has not seen. A target with two classes gets "
        "logistic regression. The best model's held-out predictions become the column pcr.",
    .example = "pcr body_mass_g",
    .keys = "n, r2, mae, best_n, accuracy, names, circular",
    .options =
        (const Option[]){
            {"folds", OPTION_INTEGER, "Into how many parts the rows are split", "5", .least = 2,
             .most = LIMIT_REPLICATES},
            {"target", OPTION_COLUMN, "The column to predict", .positional = true,
             .required = true},
            {"n", OPTION_INTEGER, "The most components to try; by default all, up to 50",
             .least = 1},
            OPTION_ON,
            OPTION_SEED,
            OPTION_AS,
            {0},
        },
    .role = ROLE_TEST,
    .run = run,
};
