#include "learn/reduce/factor.h"

#include "../correlations.h"
#include "../loadings.h"
#include "../scree.h"
#include "base/macros.h"
#include "base/text.h"
#include "bifactor_words.h"
#include "commands/congruences.h"
#include "fit_words.h"
#include "learn/reduce/confirmatory.h"
#include "retention.h"
#include "session/space.h"
#include "writeup/prose.h"

#include <math.h>

enum {
    NAMES_SHOWN = 8,
    FEWEST_BIFACTOR = 3,
    FEWEST_IN_GROUP = 3,
};

/* Kaiser's lowest acceptable KMO. */
static const double least_kmo = 0.5;

static const double least_group_loading = 0.2;

typedef struct FactorDetail {
    Loadings loadings;
    FactorOptions options;
    Factors factors;
} FactorDetail;

static Status draw_scree(const PlotRequest *request, Figure *figure) {
    const FactorDetail *model = RESULT_DETAIL(request->result, FactorDetail);
    const size_t features = model->loadings.values.rows;
    const Scree scree = {
        .eigenvalues = model->factors.source.eigenvalues,
        .count = features,
        .total = (double)features,
        .kept = model->options.count,
        .noise =
            model->options.correlation == CORRELATION_PEARSON ? scree_find_noise(request) : NULL,
    };
    return scree_draw(&scree, figure, &request->task->error);
}

static const Legend loadings_legend = {
    .caption = "Loadings on the factors",
};

static const Legend scatter_legend = {
    .caption = "Scores on the factors",
};

static const PlotKind plots[] = {
    {"loadings", loadings_draw_bars, &loadings_legend},
    {"heatmap", loadings_draw_heat_map},
    {"scatter", loadings_draw_scores, &scatter_legend},
    {"biplot", loadings_draw_biplot},
    {"scree", draw_scree},
    {0},
};

static Status choose_count(Call *call, const Space *space, size_t *count) {
    *count = call_has(call, "n") ? call_size(call, "n") : 1;
    if (call_has(call, "n") || space->sample.matrix.columns < 3 ||
        covariance_size(&space->sample) <= (double)space->sample.matrix.columns) {
        return STATUS_OK;
    }

    SCRATCH(scratch);
    Horn horn;
    const HornOptions options = scree_usual_horn(call_seed(call));
    TRY(horn_analyse(&space->sample, options, scratch, &horn, call->task));
    *count = size_max(horn.components, 1);
    call->facts.checks |= CHECK_DIMENSIONS;
    report_prose(call->report, PROSE_ANALYSIS,
                 "The number of factors was chosen by parallel analysis (Horn, 1965), against the "
                 "95th percentile of %zu sets of random data.",
                 options.runs);
    scree_cite_horn(call->report);
    if (horn.components == 0) {
        report_warn(call->report, "Parallel analysis finds nothing stronger than noise, so even "
                                  "this one factor may be chance.");
    }
    return STATUS_OK;
}

static const char *read_kmo(double kmo) {
    static const char *const readings[] = {"poor", "mediocre", "middling", "good", "excellent"};
    return kmo >= least_kmo ? readings[size_min((size_t)(kmo * 10) - 5, COUNT_OF(readings) - 1)]
                            : "too low";
}

static void report_adequacy(Call *call, const Adequacy *adequacy, size_t features) {
    Report *report = call->report;
    const Value bartlett[] = {
        value_number("chi_square", adequacy->chi_square),
        value_number("df", adequacy->degrees),
        value_number("p", adequacy->p),
    };
    report_number(report, "kmo", adequacy->kmo);
    report_numbers(report, "kmo_by_feature", adequacy->feature_kmo, features);
    report_value(report, value_record(call->arena, "bartlett", bartlett, COUNT_OF(bartlett)));

    const char *test = arena_format(
        call->arena, "chi-square(%.0f) = %.1f, p %s %s", adequacy->degrees, adequacy->chi_square,
        adequacy->p < 0.001 ? "<" : "=", number_bounded(fmax(adequacy->p, 0.001), 3).text);
    report_say(report, "KMO is %s (%s). Bartlett's test that nothing correlates: %s.",
               number_bounded(adequacy->kmo, 2).text, read_kmo(adequacy->kmo), test);
    report_prose(report, PROSE_RESULTS,
                 "The Kaiser-Meyer-Olkin measure of sampling adequacy (Kaiser, 1974) was %s, and "
                 "Bartlett's test of sphericity gave %s.",
                 number_bounded(adequacy->kmo, 2).text, test);
    report_cite(
        report,
        "Kaiser, H. F. (1974). An index of factorial simplicity. *Psychometrika, 39*(1), 31-36.");
    if (adequacy->kmo < least_kmo) {
        report_warn(report, "With a KMO under .50, the features share too little for factors to be "
                            "trusted.");
    }
}

static void report_problems(Call *call, const Space *space, const FactorDetail *model) {
    const Factors *factors = &model->factors;
    const size_t features = space->sample.matrix.columns;
    const char **heywood = ARENA_ARRAY(call->arena, const char *, features);
    size_t count = 0;
    for (size_t feature = 0; heywood != NULL && feature < features; feature++) {
        if (factors->heywood[feature]) {
            heywood[count++] = space_mention(space, feature, call->arena);
        }
    }

    report_texts(call->report, "heywood", heywood, count);
    report_value(call->report, value_truth("converged", factors->converged));
    if (count > 0) {
        report_warn(call->report,
                    "A Heywood case: the factors claim all the variance of %s, or more, which real "
                    "measurements do not allow. Try fewer factors, or leave out near-duplicates.",
                    text_list(call->arena, heywood, count, "and", NAMES_SHOWN));
    }
    if (factors->fit.degrees < 0) {
        report_warn(
            call->report,
            "%zu features cannot pin down %zu factors: the model is not identified, and other "
            "loadings fit just as well. The limit is n=%zu.",
            features, model->options.count, factor_most_identified(features));
    }
    if (!factors->converged) {
        report_warn(call->report, "The fit did not converge. Try fewer factors.");
    }
    correlations_warn_if_smoothed(call, &factors->source);
}

static void report_variances(Call *call, const FactorDetail *model) {
    Grid *grid = report_grid(call->report, "variance", NULL);
    grid_caption(grid, "Variance explained by each factor", NULL);
    grid_column(grid, "factor", GRID_TEXT, 0);
    grid_column(grid, "sum of squares", GRID_FIXED, 3);
    grid_column(grid, "variance", GRID_PERCENT, 1);
    grid_column(grid, "strongest features", GRID_TEXT, 0);
    for (size_t factor = 0; factor < model->options.count; factor++) {
        grid_text(grid, result_mention_axis(call->result, factor, call->arena));
        grid_number(grid, model->factors.rotation.squares[factor]);
        grid_number(grid, model->loadings.shares[factor]);
        grid_text(grid, loadings_strongest(call->result, factor, call->arena));
    }
    report_numbers(call->report, "sums_of_squares", model->factors.rotation.squares,
                   model->options.count);
    report_numbers(call->report, "explained_variance_ratio", model->loadings.shares,
                   model->options.count);
}

static void say_finding(Call *call, const FactorDetail *model) {
    Report *report = call->report;
    const bool several = model->options.count > 1;
    const char *count = text_count(call->arena, model->options.count, "factor");
    const NumberText residual = number_bounded(model->factors.residual, 3);
    double total = 0;
    for (size_t factor = 0; factor < model->options.count; factor++) {
        total += 100 * model->loadings.shares[factor];
    }

    report_number(report, "rmsr", model->factors.residual);
    report_say(report, "%s explain%s %.1f%% of the variance.", count, several ? "" : "s", total);
    report_say(report, "%s the %s correlations by %s (root mean square).",
               several ? "They miss" : "It misses", correlations_name(model->options.correlation),
               residual.text);
    report_prose(report, PROSE_ANALYSIS,
                 "In an exploratory factor analysis, %s %s extracted from the %s by %s.",
                 prose_count(call->arena, model->options.count, "factor"), several ? "were" : "was",
                 correlations_cite(call, model->options.correlation),
                 fit_words_extraction(report, model->options.extraction));
    report_prose(
        report, PROSE_RESULTS,
        "%s explained %.1f%% of the variance, with a root mean square residual of %s.",
        prose_capitalised(call->arena, prose_count(call->arena, model->options.count, "factor")),
        total, residual.text);
}

static void report_fit(Call *call, const Space *space, const FactorDetail *model) {
    const ModelFit *fit = &model->factors.fit;
    fit_words_report_values(call->report, fit);
    report_number(call->report, "bic", fit->bic);
    if (isnan(fit->p)) {
        if (fit->degrees == 0) {
            report_aside(call->report, "With no degrees of freedom, the fit cannot be tested.");
        }
        return;
    }
    const char *indices =
        arena_format(call->arena, "%s, BIC = %s", fit_words_indices(fit, call->arena),
                     number_fixed(fit->bic, 1).text);
    report_say(call->report, "The fit is %s: %s.", fit_words_reading(fit), indices);
    report_prose(call->report, PROSE_RESULTS, "By conventional cut-offs the fit was %s, %s.",
                 fit_words_reading(fit), indices);
    fit_words_give_marks(call->report, fit);
    fit_words_qualify(call, &space->sample, model->options.correlation == CORRELATION_PEARSON);
}

/* The rotation has as many group factors as it is asked for, whether or not the items do. */
static void warn_of_thin_groups(Call *call, const Matrix *pattern) {
    const char **thin = NULL;
    size_t count = 0;
    for (size_t factor = 1; factor < pattern->columns; factor++) {
        size_t markers = 0;
        for (size_t feature = 0; feature < pattern->rows; feature++) {
            markers += fabs(matrix_row(pattern, feature)[factor]) >= least_group_loading;
        }
        if (markers < FEWEST_IN_GROUP) {
            ARENA_APPEND(call->arena, thin, count,
                         result_mention_axis(call->result, factor, call->arena));
        }
    }
    if (count > 0) {
        report_warn(call->report,
                    "Under three features load .20 on %s, which is too few for a subscale. Try "
                    "fewer factors, or test known subscales with confirm and general=yes.",
                    text_list(call->arena, thin, count, "or", NAMES_SHOWN));
    }
}

static Status report_factors(Call *call, const Space *space, const FactorDetail *model) {
    const Factors *factors = &model->factors;
    const Rotation *rotation = &factors->rotation;
    say_finding(call, model);
    report_fit(call, space, model);
    if (loadings_have_general(&model->loadings)) {
        const Structure simple = confirmatory_simplify(&rotation->pattern, true, call->arena);
        TRY(arena_check(call->arena, call->error));
        TRY(bifactor_words_report(call, &rotation->pattern, &simple.keys,
                                  loadings_mentions(call->result, call->arena)));
        warn_of_thin_groups(call, &rotation->pattern);
    }
    report_adequacy(call, &factors->adequacy, space->sample.matrix.columns);
    report_problems(call, space, model);
    report_variances(call, model);
    loadings_report_rotation(call, model->options.rotation, &rotation->correlations,
                             rotation->converged);

    report_numbers(call->report, "communalities", factors->communalities,
                   space->sample.matrix.columns);
    loadings_report(call, (const FeatureColumn[]){{"communality", factors->communalities},
                                                  {"KMO", factors->adequacy.feature_kmo},
                                                  {0}});
    loadings_export(call, "weights", &factors->projection.weights);
    if (rotation_is_oblique(model->options.rotation.kind)) {
        report_matrix(call->report, "structure", &rotation->structure);
        loadings_export(call, "structure", &rotation->structure);
    }
    return STATUS_OK;
}

static Status take_flips(Call *call, FactorOptions *options) {
    const NumberList numbers =
        call_has(call, "flip") ? call_numbers(call, "flip") : (NumberList){0};
    bool *flipped = ARENA_ARRAY(call->arena, bool, options->count);
    TRY(arena_check(call->arena, call->error));
    for (size_t index = 0; index < numbers.count; index++) {
        const double number = numbers.values[index];
        if (number != floor(number) || number > (double)options->count) {
            return FAIL(call->error, "There is no factor %s to flip. Choose from 1 to %zu.",
                        number_exact(number).text, options->count);
        }
        flipped[(size_t)number - 1] = true;
    }
    options->rotation.flipped = flipped;
    return STATUS_OK;
}

static Status take_options(Call *call, const Space *space, FactorOptions *options) {
    options->rotation = loadings_take_rotation(call);
    options->extraction = (ExtractionMethod)call_choice(call, "method");
    TRY(correlations_take_method(call, "correlation", &space->sample.matrix, space->names,
                                 &options->correlation));
    TRY(choose_count(call, space, &options->count));
    if (options->rotation.kind == ROTATION_BIFACTOR && !call_has(call, "n")) {
        options->count = size_max(options->count + 1, FEWEST_BIFACTOR);
    }
    if (options->rotation.kind == ROTATION_BIFACTOR && options->count < FEWEST_BIFACTOR) {
        return FAIL(call->error, "A bifactor solution has a general factor and at least two more, "
                                 "all counted in n. Use n=3 or more.");
    }
    return options->count < space->sample.matrix.columns ? take_flips(call, options) : STATUS_OK;
}

static Status run(Call *call) {
    Space space;
    TRY(call_space(call, &space));
    FactorDetail *model = ARENA_NEW(call->arena, FactorDetail);
    TRY(arena_check(call->arena, call->error));
    FactorOptions *options = &model->options;
    const bool advised = !call_has(call, "n");
    TRY(take_options(call, &space, options));
    TRY(factor_fit(&space.sample, space.names, *options, call->arena, &model->factors, call->task));

    double *shares = ARENA_ARRAY(call->arena, double, options->count);
    TRY(arena_check(call->arena, call->error));
    for (size_t factor = 0; factor < options->count; factor++) {
        shares[factor] =
            model->factors.rotation.squares[factor] / (double)space.sample.matrix.columns;
    }
    const bool oblique = rotation_is_oblique(options->rotation.kind) && options->count > 1;
    model->loadings = (Loadings){"factor",
                                 oblique ? "pattern coefficient" : "correlation",
                                 model->factors.rotation.pattern,
                                 shares,
                                 true,
                                 options->rotation.kind};

    Result *result;
    TRY(loadings_begin_result(call, &space, &model->loadings, &model->factors.projection, &result));
    RESULT_KEEP(result, FactorDetail, model);
    result->plots = plots;
    result->as.reduction.reducer = factor_reducer(options);
    TRY(report_factors(call, &space, model));
    correlations_tell_basis(call, &space.sample, model->factors.source.treatment);
    if (advised) {
        report_aside(call->report, "Parallel analysis chose the number of %sfactors; n= sets it.",
                     loadings_have_general(&model->loadings) ? "group " : "");
    }
    return STATUS_OK;
}

static Status study_stability(Call *call, const Result *subject) {
    const FactorDetail *model = RESULT_DETAIL(subject, FactorDetail);
    return congruences_study(call, subject,
                             (LoadingsMethod){factor_refit_loadings, &model->options});
}

const Command command_factor = {
    .name = "factor",
    .menu = MENU_REDUCE,
    .question = QUESTION_ITEMS,
    .topic = {.heading = "Factor analysis", .method = "factor", .axis = "factor"},
    .summary = "Exploratory factor analysis",
    .help =
        "Explains the correlations between features by a few hidden factors, and tests how well "
        "they "
        "fit. Unlike PCA it leaves each feature some variance of its own; the rest is its "
        "communality. Each row's regression scores become the columns factor.1, factor.2 and so "
        "on. rotate=bifactor makes the first factor general, and says whether the others add "
        "anything to it.",
    .example = "factor n=1",
    .quicker = "pca, or a small n=",
    .keys = "communalities, loadings, kmo, bartlett, correlations, sums_of_squares, heywood, rmsr, "
            "names, chi_square, df, p, rmsea, rmsea_interval, cfi, tli, bic, cross_loadings, "
            "converged, omega_hierarchical, ecv",
    .options =
        (const Option[]){
            {"n", OPTION_INTEGER, "How many factors; by default as parallel analysis advises",
             .least = 1},
            OPTION_ROTATE("oblimin", LOADINGS_ROTATIONS, "bifactor"),
            {"method", OPTION_CHOICE, "Minimum residuals, maximum likelihood or principal axes",
             "minres", .choices = CHOICES("minres", "ml", "paf")},
            OPTION_CORRELATION("correlation"),
            OPTION_KAISER,
            {"flip", OPTION_NUMBERS, "The factors whose signs to reverse", .least = 1},
            OPTION_SEED,
            OPTION_ON,
            OPTION_AS,
            {0},
        },
    .role = ROLE_FACTORING,
    .takes = TAKES_MISSING | TAKES_WEIGHTS | TAKES_CORRELATIONS,
    .run = run,
    .sweep = retention_sweep,
    .stability = study_stability,
    .model = &projection_model_type,
};
