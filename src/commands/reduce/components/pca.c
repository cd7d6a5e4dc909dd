#include "../correlations.h"
#include "../loadings.h"
#include "../scree.h"
#include "base/macros.h"
#include "base/text.h"
#include "commands/congruences.h"
#include "learn/reduce/components.h"
#include "pca_steps.h"
#include "writeup/prose.h"

#include <math.h>

enum {
    COMPONENTS_SHOWN = 10,
    SHARES_SAID = 3,
};

typedef struct PcaDetail {
    Loadings loadings;
    ComponentOptions options;
    Components components;
    /* Of the correlation matrix if the features are z-scored, or else of their covariances. */
    Scree scree;
    bool of_correlations;
    PcaStep step;
} PcaDetail;

static Status draw_scree(const PlotRequest *request, Figure *figure) {
    const PcaDetail *model = RESULT_DETAIL(request->result, PcaDetail);
    Scree scree = model->scree;
    scree.noise = model->of_correlations ? scree_find_noise(request) : NULL;
    return scree_draw(&scree, figure, &request->task->error);
}

static Status draw_steps(const PlotRequest *request, Figure *figure) {
    const PcaDetail *model = RESULT_DETAIL(request->result, PcaDetail);
    return pca_steps_draw(request, model->step, figure);
}

static const Legend scatter_legend = {
    .caption = "Scores on the principal components",
    .note = "Each axis gives its share of the variance.",
};

static const Legend scree_legend = {
    .note = "Components that rise above the noise are worth keeping.",
    .usual = true,
    .height = 3,
};

static const Legend loadings_legend = {
    .caption = "Loadings on the principal components",
    .usual = true,
};

static const PlotKind plots[] = {
    {"scatter", loadings_draw_scores, &scatter_legend},
    {"scree", draw_scree, &scree_legend},
    {"loadings", loadings_draw_bars, &loadings_legend},
    {"heatmap", loadings_draw_heat_map},
    {"biplot", loadings_draw_biplot},
    {0},
};

/* Without the scatter, so that the first step takes its place on the screen. */
static const PlotKind step_plots[] = {
    {"steps", draw_steps},
    {"scree", draw_scree, &scree_legend},
    {"loadings", loadings_draw_bars, &loadings_legend},
    {"heatmap", loadings_draw_heat_map},
    {"biplot", loadings_draw_biplot},
    {0},
};

/* As in scikit-learn, an n below 1 is a share of the variance. */
static Status take_options(Call *call, const Space *space, ComponentOptions *options) {
    const Matrix *matrix = &space->sample.matrix;
    const double n = call_has(call, "n") ? call_number(call, "n") : 0;
    if (n > 1 && n != floor(n)) {
        return FAIL(call->error,
                    "n must be a whole number of components, or a share of the variance below 1, "
                    "such as n=0.9. It is %s.",
                    number_exact(n).text);
    }
    if (n > (double)matrix->columns) {
        return FAIL(call->error,
                    "There cannot be more components than features, and there are %zu. Use n=%zu "
                    "or fewer.",
                    matrix->columns, size_min(matrix->columns, size_max(matrix->rows, 2) - 1));
    }
    *options = (ComponentOptions){
        .count = (size_t)n,
        .share = n < 1 ? n : 0,
        .whiten = text_equal(call_text(call, "whiten"), "yes"),
        .rotation = loadings_take_rotation(call),
        .of_scores = space->on == NULL && space->features->scaling.kind == SCALE_Z,
    };
    return STATUS_OK;
}

/* z-scores have divisor n, so the variances of their components need it too. */
static Status describe(Call *call, PcaDetail *model) {
    const Components *components = &model->components;
    const Pca *pca = &components->pca;
    double *eigenvalues = ARENA_ARRAY(call->arena, double, pca->rank);
    TRY(arena_check(call->arena, call->error));

    model->of_correlations = model->options.of_scores;
    const double unit = model->of_correlations ? (double)(pca->rows - 1) / (double)pca->rows : 1;
    for (size_t axis = 0; axis < pca->rank; axis++) {
        eigenvalues[axis] = pca->variances[axis] * unit;
    }
    model->scree =
        (Scree){eigenvalues, pca->rank, pca->total_variance * unit, pca->components, NULL};

    const bool weights = text_equal(call_text(call, "loadings"), "weights");
    const bool oblique = rotation_is_oblique(model->options.rotation.kind) && pca->components > 1;
    model->loadings = (Loadings){
        .noun = "component",
        .measure = weights   ? "weight"
                   : oblique ? "pattern coefficient"
                             : "correlation",
        .values = weights ? components->projection.weights : components->pattern,
        .shares = components->shares,
        .bounded = !weights,
        .rotation = model->options.rotation.kind,
    };
    return STATUS_OK;
}

/* When every component is kept, their total of 100% tells nothing. */
static void say_finding(Call *call, const PcaDetail *model) {
    const Pca *pca = &model->components.pca;
    const double all_but_rounding = 99.95;
    const char *shares[SHARES_SAID];
    const size_t said = size_min(SHARES_SAID, pca->components);
    double total = 0;
    for (size_t axis = 0; axis < pca->components; axis++) {
        total += 100 * model->components.shares[axis];
    }
    for (size_t axis = 0; axis < said; axis++) {
        shares[axis] = arena_format(call->arena, "%.1f%%", 100 * model->components.shares[axis]);
    }

    const char *count = text_count(call->arena, pca->components, "component");
    const char *each = "";
    if (said > 1) {
        each =
            arena_format(call->arena, " (%s%s)", said < pca->components ? "the first three: " : "",
                         text_list(call->arena, shares, said, "and", said));
    }
    if (said > 1 && said == pca->components && total > all_but_rounding) {
        report_say(call->report, "The %s explain %s of the variance.", count,
                   text_list(call->arena, shares, said, "and", said));
    } else if (said > 1 && total > all_but_rounding) {
        report_say(call->report, "The first %zu of %s explain %s of the variance.", said, count,
                   text_list(call->arena, shares, said, "and", said));
    } else {
        report_say(call->report, "%s explain%s %.1f%% of the variance%s.", count,
                   said > 1 ? "" : "s", total, each);
    }
    report_prose(
        call->report, PROSE_ANALYSIS,
        "A principal component analysis (Jolliffe & Cadima, 2016) was run on the %s matrix of %s.",
        model->of_correlations ? "correlation" : "covariance",
        prose_space(call->arena, &call->result->space));
    if (said > 1 && total > all_but_rounding) {
        report_prose(call->report, PROSE_RESULTS, "The first %s explained %s of the variance.",
                     prose_count(call->arena, said, "principal component"),
                     prose_list(call->arena, shares, said));
    } else {
        report_prose(call->report, PROSE_RESULTS,
                     "%s %s retained, explaining %.1f%% of the variance.",
                     prose_capitalised(call->arena, prose_count(call->arena, pca->components,
                                                                "principal component")),
                     said > 1 ? "were" : "was", total);
    }
    report_cite(call->report, "Jolliffe, I. T., & Cadima, J. (2016). Principal component analysis: "
                              "A review and recent developments. *Philosophical Transactions of "
                              "the Royal Society A, 374*(2065), Article 20150202.");
}

static void explain_count(Call *call, const PcaDetail *model) {
    const Pca *pca = &model->components.pca;
    const size_t features = pca->weights.rows;
    if (model->options.count > pca->components) {
        report_warn(call->report,
                    "These %zu rows of %s have rank %zu: they vary in only that many "
                    "directions, so there %s %s, not %zu.",
                    pca->rows, text_count(call->arena, features, "feature"), pca->rank,
                    pca->components == 1 ? "is" : "are",
                    text_count(call->arena, pca->components, "component"), model->options.count);
    } else if (model->options.count > 0) {
        return;
    } else if (model->options.share > 0) {
        report_aside(call->report,
                     "Kept the fewest components that explain over %s%% of the variance.",
                     number_brief(100 * model->options.share).text);
    } else if (model->options.rotation.kind != ROTATION_NONE) {
        report_aside(call->report, "Kept the components with more variance than the average "
                                   "feature, and at least 2. parallel advises on n.");
    } else if (pca->components < pca->rank) {
        report_aside(call->report, "Kept the first %zu components; n= gives more.",
                     pca->components);
    } else if (pca->rank < features) {
        report_aside(call->report,
                     "These %zu rows of %zu features have rank %zu: they vary in only that many "
                     "directions.",
                     pca->rows, features, pca->rank);
    }
}

static void report_variances(Call *call, const PcaDetail *model, bool rotated) {
    const Components *components = &model->components;
    const size_t count = components->pca.components;
    double *squares = ARENA_ARRAY(call->arena, double, count);
    Grid *grid = report_grid(call->report, "variance", NULL);
    grid_caption(grid, "Variance explained by each principal component", NULL);
    grid_column(grid, "component", GRID_TEXT, 0);
    grid_column(grid, rotated ? "sum of squares" : "eigenvalue", GRID_BRIEF, 0);
    grid_column(grid, "variance", GRID_PERCENT, 1);
    grid_column(grid, "cumulative", GRID_PERCENT, 1);
    grid_column(grid, "strongest features", GRID_TEXT, 0);
    grid_show_at_most(grid, COMPONENTS_SHOWN);

    double cumulative = 0;
    for (size_t axis = 0; squares != NULL && axis < count; axis++) {
        squares[axis] = components->shares[axis] * model->scree.total;
        cumulative += components->shares[axis];
        grid_text(grid, result_mention_axis(call->result, axis, call->arena));
        grid_numbers(grid, (const double[]){squares[axis], components->shares[axis], cumulative},
                     3);
        grid_text(grid, loadings_strongest(call->result, axis, call->arena));
    }

    report_numbers(call->report, "explained_variance_ratio", components->shares, count);
    report_numbers(call->report, "eigenvalues", model->scree.eigenvalues, count);
    report_numbers(call->report, "sums_of_squares", squares, squares != NULL ? count : 0);
}

static Status run(Call *call) {
    Space space;
    TRY(call_space(call, &space));
    PcaDetail *model = ARENA_NEW(call->arena, PcaDetail);
    TRY(arena_check(call->arena, call->error));
    TRY(take_options(call, &space, &model->options));
    model->step = (PcaStep)call_choice(call, "step");
    if (model->step != PCA_STEP_OFF) {
        TRY(sample_require(&space.sample, TAKES_NO_MORE, "pca step=", call->error));
    }
    if (model->step != PCA_STEP_OFF && space.sample.matrix.columns < 2) {
        return FAIL(call->error, "The steps are drawn for 2 features. Choose another with use.");
    }

    const Components *components = &model->components;
    TRY(components_fit_sample(&space.sample, model->options, call->arena, &model->components,
                              call->task));
    TRY(describe(call, model));
    Result *result;
    TRY(loadings_begin_result(call, &space, &model->loadings, &components->projection, &result));
    RESULT_KEEP(result, PcaDetail, model);
    result->plots = model->step == PCA_STEP_OFF ? plots : step_plots;
    result->as.reduction.reducer = components_reducer(&model->options);

    say_finding(call, model);
    explain_count(call, model);
    correlations_tell_basis(call, &space.sample, components->treatment);
    report_variances(call, model, components->correlations.rows > 0);
    loadings_report_rotation(call, model->options.rotation, &components->correlations,
                             components->converged);
    loadings_report(call, NULL);
    loadings_export(call, "weights", &components->projection.weights);
    if (rotation_is_oblique(model->options.rotation.kind)) {
        report_matrix(call->report, "structure", &components->structure);
        loadings_export(call, "structure", &components->structure);
    }

    /* Refits keep as many components as this one did. */
    model->options.count = components->pca.components;
    return STATUS_OK;
}

static Status study_stability(Call *call, const Result *subject) {
    const PcaDetail *model = RESULT_DETAIL(subject, PcaDetail);
    return congruences_study(call, subject,
                             (LoadingsMethod){components_refit_loadings, &model->options});
}

const Command command_pca = {
    .name = "pca",
    .menu = MENU_REDUCE,
    .question = QUESTION_COMPONENTS,
    .topic = {.heading = "Principal component analysis",
              .method = "principal component",
              .axis = "principal component"},
    .summary = "Principal components",
    .help = "Finds the directions in which the rows vary most, so that a few components can stand "
            "for many features. The loadings say how each feature correlates with each component, "
            "and each row's scores become the columns pca.1, pca.2 and so on. With step=, the plot "
            "shows one stage of the computation on two features.",
    .example = "pca n=2",
    .keys = "explained_variance_ratio, eigenvalues, loadings, sums_of_squares, names, n",
    .options =
        (const Option[]){
            {"n", OPTION_NUMBER,
             "How many components, or below 1 what share of the variance; by default all, up to "
             "100",
             .above_least = true, .step = 1},
            OPTION_ROTATE("none", LOADINGS_ROTATIONS),
            {"step", OPTION_CHOICE, "Show a stage of the computation on two features", "off",
             .choices = CHOICES("off", "raw", "centred", "scaled", "rotated", "projected")},
            {"loadings", OPTION_CHOICE,
             "Correlations with the features, or the scores' raw weights", "correlations",
             .choices = CHOICES("correlations", "weights"), .folded = true},
            OPTION_KAISER,
            {"whiten", OPTION_CHOICE, "Give the scores variance 1, as rotated ones always have",
             "no", .choices = CHOICES("no", "yes"), .folded = true},
            OPTION_ON,
            OPTION_AS,
            {0},
        },
    .role = ROLE_FACTORING,
    .takes = TAKES_MISSING | TAKES_WEIGHTS | TAKES_CORRELATIONS,
    .run = run,
    .stability = study_stability,
    .model = &projection_model_type,
};
