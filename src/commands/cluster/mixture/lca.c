#include "learn/cluster/lca.h"

#include "base/text.h"
#include "items.h"
#include "plot/charts.h"
#include "writeup/prose.h"

enum {
    MOST_RATINGS = 11, /* as on a scale from 0 to 10 */
    NAMES_SHOWN = 4,
};

static Status draw_residuals(const PlotRequest *request, Figure *figure) {
    const LatentProfiles *profiles = RESULT_DETAIL(request->result, LatentProfiles);
    const Matrix *residuals = &profiles->residuals;
    figure->title = arena_format(figure->arena, "%s: bivariate residuals", request->result->name);
    if (residuals->rows < 2) {
        figure_add_note(figure, arena_format(figure->arena, "these need from 2 to %d items",
                                             LCA_MOST_PAIRED_ITEMS));
        return STATUS_OK;
    }
    const PlotHeat heat = {residuals->rows, residuals->columns, residuals->values,
                           .title = "residual", .amounts = true};
    chart_heat_map(figure, &heat, profiles->items, profiles->items);
    figure_add_note(figure, "about 1 or less where the classes explain a pair");
    return STATUS_OK;
}

static const Legend profile_legend = {
    .caption = "Item-response probabilities of the latent classes",
    .note = "Any bars are 95% confidence intervals.",
};

static const Legend residuals_legend = {.caption = "Bivariate residuals of the items"};

static const PlotKind plots[] = {
    {"profile", latent_draw_profiles, &profile_legend},
    {"residuals", draw_residuals, &residuals_legend},
    {"scatter", clustering_draw_scatter},
    {0},
};

static Status check_items(Call *call, const Space *space) {
    if (space->features->fills != NULL && space->features->incomplete_rows > 0) {
        return FAIL(call->error, "lca reads categories, which have no mean or median to fill a gap "
                                 "with. Choose use missing=keep, so that every answer counts.");
    }
    const char **fine = NULL;
    size_t count = 0;
    for (size_t column = 0; column < space->sample.matrix.columns; column++) {
        double values[LCA_MOST_CATEGORIES + 1];
        const size_t size = sample_kind(&space->sample, column) != FEATURE_NOMINAL
                                ? lca_list_values(&space->sample.matrix, column, values)
                                : 0;
        if (size > LCA_MOST_CATEGORIES) {
            return FAIL(call->error,
                        "%s has over %d different values, and lca reads each as a category. Leave "
                        "it out with use, band it with recode, or fit measurements with lpa.",
                        space->names[column], LCA_MOST_CATEGORIES);
        }
        if (size > MOST_RATINGS) {
            ARENA_APPEND(call->arena, fine, count,
                         arena_format(call->arena, "%s (%zu)", space->names[column], size));
        }
        TRY(task_check(call->task));
    }
    if (count > 0) {
        report_warn(call->report,
                    "Each value is a category to lca, and there are many in %s. Band them with "
                    "recode, or fit measurements with lpa.",
                    text_list(call->arena, fine, count, "and", NAMES_SHOWN));
    }
    return STATUS_OK;
}

static Status make_clusterer(Call *call, const Space *space, Clusterer *clusterer) {
    const Sample *sample = &space->sample;
    TRY(check_items(call, space));
    return latent_call_clusterer(
        call, space, &lca_family, NULL,
        lca_usual_starts(sample->matrix.rows, sample_feature_count(sample)), clusterer);
}

static const char *model_words(Call *call) {
    const size_t classes = call_size(call, "k");
    return arena_format(
        call->arena,
        "A latent class model of %s class%s, with every value an unordered category "
        "and the items independent within a class,",
        prose_number(call->arena, classes), classes > 1 ? "es" : "");
}

static Status run(Call *call) {
    Space space;
    Clusterer clusterer;
    const LatentFit *fit;
    LatentErrors errors = {0};
    TRY(call_space(call, &space));
    TRY(make_clusterer(call, &space, &clusterer));
    TRY(latent_call_fit(call, &space, clusterer, model_words(call), "class", &fit));
    /* The information cannot be relied on to show this: a ridge may end on the boundary. */
    if (lca_is_identified(&((const LatentClasses *)fit->model.parameters)->codebook,
                          fit->classes)) {
        TRY(latent_call_errors(call, &space, fit, &errors));
    } else {
        report_value(call->report, value_truth("identified", false));
    }

    LatentProfiles *profiles = ARENA_NEW(call->arena, LatentProfiles);
    TRY(arena_check(call->arena, call->error));
    *profiles = (LatentProfiles){.title = "answers in each cluster",
                                 .value_label = "probability",
                                 .are_probabilities = true};
    TRY(items_report_probabilities(call, &space, fit, &errors, profiles));
    TRY(items_report_misfit(call, &space, fit, profiles));
    RESULT_KEEP(call->result, LatentProfiles, profiles);
    call->result->plots = plots;
    return latent_report_classes(call, &space, fit, &errors);
}

const Command command_lca = {
    .name = "lca",
    .menu = MENU_CLUSTER,
    .question = QUESTION_TYPES,
    .topic = {.heading = "Latent class analysis", .method = "latent class"},
    .summary = "Latent classes: types behind answers",
    .help =
        "Latent class analysis. Every feature is read as categories, whether text or codes. "
        "Without use, the features are the columns of categories and short ratings. "
        "Each row belongs to one of k unseen classes, within which the answers are independent. "
        "Gives each class's share and probabilities with standard errors, and each row's "
        "probabilities. With use missing=keep, every answer counts. Compare values of k with "
        "sweep lca.",
    .example = "use species island sex; lca k=2",
    .quicker = "lower n_init= or k=, or se=no",
    .keys = LATENT_KEYS ", weights_se, names, probabilities, probabilities_se, items, "
                        "bivariate_residuals, g_squared, chi_square, df, boundary, identified",
    .options =
        (const Option[]){
            {"k", OPTION_INTEGER, "How many classes to fit", "2", .least = 1,
             .most = LIMIT_CLUSTERS},
            LATENT_OPTION_SE,
            LATENT_SEARCH_OPTIONS,
            OPTION_SEED,
            OPTION_COLORS,
            OPTION_AS,
            {0},
        },
    .takes = TAKES_MISSING | TAKES_WEIGHTS | TAKES_NOMINAL,
    .defaults = DEFAULTS_CATEGORIES,
    .reads_categories = true,
    .run = run,
    .model = &lca_model_type,
    .clusterer = make_clusterer,
};
