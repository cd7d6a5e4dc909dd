#include "latent.h"

#include "base/text.h"
#include "writeup/prose.h"

#include <math.h>

enum {
    MOST_TABLED_CLASSES = 200,
    CLASSES_SHOWN = 10,
};

/* With a larger tolerance, overlapping components are often still on the move. */
static const double LOOSE_TOLERANCE = 1e-5;

Status latent_call_clusterer(Call *call, const Space *space, const struct LatentFamily *family,
                             const void *form, size_t usual_starts, Clusterer *clusterer) {
    if (!call_has(call, "n_init")) {
        call_settle_number(call, "n_init", (double)usual_starts);
    }
    const LatentOptions options = {
        .family = family,
        .form = form,
        .classes = call_size(call, "k"),
        .starts = call_size(call, "n_init"),
        .max_iterations = call_size(call, "max_iter"),
        .tolerance = call_number(call, "tol"),
    };
    TRY(clustering_require_distinct(call, space, options.classes));
    *clusterer = latent_clusterer(ARENA_COPY(call->arena, LatentOptions, &options, 1));
    return arena_check(call->arena, call->error);
}

/* ---- The fit */

static void write_up(Call *call, const Space *space, const LatentOptions *options,
                     const char *model, const char *noun) {
    const Sample *sample = &space->sample;
    const bool is_sampled = sample->weights != NULL && !sample_is_counted(sample);
    report_prose(
        call->report, PROSE_ANALYSIS,
        "%s was fitted to %s by %s%smaximum likelihood, with the EM algorithm (Dempster et "
        "al., 1977), from %s with seed %s. Each row was assigned to the likeliest %s.",
        model, prose_space(call->arena, space), sample->has_missing ? "full-information " : "",
        is_sampled ? "weighted " : "",
        options->starts > 1
            ? arena_format(call->arena, "%zu starts, of which the best were run to the end,",
                           options->starts)
            : "one start",
        call_text(call, "seed"), noun);
    report_cite(call->report,
                "Dempster, A. P., Laird, N. M., & Rubin, D. B. (1977). Maximum likelihood from "
                "incomplete data via the EM algorithm. *Journal of the Royal Statistical Society: "
                "Series B (Methodological), 39*(1), 1-22.");
}

static void report_search(Call *call, const LatentOptions *options, const LatentFit *fit) {
    Report *report = call->report;
    report_count(report, "replicated", fit->replicated);
    report_count(report, "iterations", fit->iterations);
    report_value(report, value_truth("converged", fit->converged));
    if (!fit->converged) {
        report_warn(report, "The likelihood was still rising after %s.%s",
                    text_count(call->arena, fit->iterations, "iteration"),
                    fit->iterations < options->max_iterations ? "" : " Raise max_iter.");
    }
    if (fit->classes == 1 || fit->clustering.degenerate) {
        return;
    }

    if (fit->converged && options->tolerance > LOOSE_TOLERANCE) {
        report_warn(report,
                    "tol=%s can stop a fit well short of its maximum. Leave out tol, max_iter and "
                    "n_init to finish it.",
                    call_text(call, "tol"));
    }
    if (options->starts == 1) {
        return;
    }
    report_prose(report, PROSE_RESULTS, "This solution was reached by %zu of the starts.",
                 fit->replicated);
    if (2 * fit->degenerate_starts > options->starts) {
        report_aside(
            report,
            "%zu of %zu starts collapsed and were set aside, as happens when many rows share "
            "a value or the rows are too few. What is left may miss plain groups. Try "
            "lpa with equal variances, or a lower k.",
            fit->degenerate_starts, options->starts);
    }
    if (fit->replicated > 1) {
        report_say(report, "%zu of %zu starts reached this fit.", fit->replicated, options->starts);
    } else {
        report_warn(report,
                    "Only 1 of %zu starts reached this fit, so another seed may find a better one. "
                    "That is usual when k is more than the data support. Lower k, or raise n_init.",
                    options->starts);
    }
}

static void report_criteria(Call *call, const LatentFit *fit) {
    Report *report = call->report;
    report_number(report, "log_likelihood", fit->log_likelihood);
    report_number(report, "bic", fit->bic);
    report_number(report, "aic", fit->aic);
    report_number(report, "sabic", fit->sabic);
    report_count(report, "parameters", fit->parameters);
    report_number(report, "entropy", fit->entropy);
    report_numbers(report, "weights", fit->weights, fit->classes);

    report_say(report, "BIC %s (lower is better), from a log-likelihood of %s and %s.",
               number_fixed(fit->bic, 2).text, number_fixed(fit->log_likelihood, 2).text,
               text_count(call->arena, fit->parameters, "parameter"));
    report_aside(report, "AIC %s; sample-size adjusted BIC %s.", number_fixed(fit->aic, 2).text,
                 number_fixed(fit->sabic, 2).text);
    report_prose(report, PROSE_RESULTS,
                 "Its log-likelihood was %s with %s, giving a Bayesian information criterion (BIC) "
                 "of %s (AIC = %s, sample-size adjusted BIC = %s).",
                 number_fixed(fit->log_likelihood, 2).text,
                 prose_count(call->arena, fit->parameters, "parameter"),
                 number_fixed(fit->bic, 2).text, number_fixed(fit->aic, 2).text,
                 number_fixed(fit->sabic, 2).text);
    if (!isnan(fit->entropy)) {
        const NumberText entropy = number_bounded(fit->entropy, 2);
        report_say(report, "Entropy %s, where 1 means that every row's cluster is certain.",
                   entropy.text);
        report_prose(report, PROSE_RESULTS, "Relative entropy was %s.", entropy.text);
    }
}

static void warn_of_excess(Call *call, const Space *space, const LatentFit *fit, const char *noun) {
    const size_t unused = fit->classes - fit->clustering.clusters;
    if (unused > 0) {
        report_warn(call->report, "%s of the %zu is no row's likeliest. Try a lower k.",
                    unused > 1 ? arena_format(call->arena, "Each of the last %zu", unused)
                               : arena_format(call->arena, "The last %s", noun),
                    fit->classes);
    }
    if ((double)fit->parameters > sample_total(&space->sample)) {
        report_warn(
            call->report,
            "Too many parameters: %s for %s, so the estimates follow chance. Try a lower k, "
            "a simpler model or fewer features.",
            number_grouped(fit->parameters).text,
            text_count(call->arena, (size_t)round(fit->rows), "row"));
        report_prose(call->report, PROSE_RESULTS, "The model had more parameters than rows.");
    }
}

Status latent_call_fit(Call *call, const Space *space, Clusterer clusterer, const char *model,
                       const char *noun, const LatentFit **kept) {
    const LatentOptions *options = clusterer.options;
    LatentFit *fit = ARENA_NEW(call->arena, LatentFit);
    TRY(arena_check(call->arena, call->error));
    TRY(latent_fit(options, &space->sample, call_seed(call), call->arena, fit, call->task));

    Result *result;
    write_up(call, space, options, model, noun);
    TRY(clustering_keep(call, space, fit->clustering, clusterer, &result));
    RESULT_KEEP(result, LatentFit, fit);
    result->model = fit->model;
    for (size_t class = 0; class < fit->classes; class ++) {
        result_add_column(result, arena_format(call->arena, "p%zu", class + 1),
                          fit->probabilities.values + class, fit->classes);
    }

    report_criteria(call, fit);
    report_search(call, options, fit);
    warn_of_excess(call, space, fit, noun);
    *kept = fit;
    return STATUS_OK;
}

/* ---- Standard errors */

Status latent_call_errors(Call *call, const Space *space, const LatentFit *fit,
                          LatentErrors *errors) {
    Report *report = call->report;
    *errors = (LatentErrors){0};
    if (call_choice(call, "se") == 0 || fit->degenerate) {
        return STATUS_OK;
    }
    if (fit->parameters > LATENT_MOST_ERRORS) {
        report_aside(report, "There are no standard errors for a model of over %s parameters.",
                     number_grouped(LATENT_MOST_ERRORS).text);
        return STATUS_OK;
    }

    TRY(latent_errors(fit, &space->sample, call->arena, errors, call->task));
    report_value(report, value_truth("identified", errors->found));
    if (!errors->found) {
        report_warn(report,
                    "This solution is not identified: other estimates nearby fit as well, so there "
                    "are no standard errors. Try a lower k%s.",
                    fit->converged ? "" : ", or raise max_iter");
        report_prose(report, PROSE_RESULTS,
                     "The information matrix was singular, so the solution was not identified.");
        return STATUS_OK;
    }
    report_numbers(report, "weights_se", errors->weights, fit->classes);
    report_prose(report, PROSE_ANALYSIS, "Standard errors came from %s.",
                 errors->robust ? "the sandwich estimator, which allows for the weights but not "
                                  "for strata or clusters"
                                : "the observed information");
    return STATUS_OK;
}

/* ---- Tables */

static const char *mention_class(const Call *call, size_t class) {
    return mention_cluster(call->arena, call->result->serial, class + 1,
                           arena_format(call->arena, "%zu", class + 1));
}

void latent_grid_columns(const Call *call, Grid *grid, size_t classes, bool with_errors,
                         GridFormat format, int decimals) {
    for (size_t class = 0; class < classes; class ++) {
        grid_column(grid, mention_class(call, class), format, decimals);
        if (with_errors) {
            grid_column(grid, arena_format(call->arena, "SE %zu", class + 1), format, decimals);
        }
    }
}

/* For each cluster, the mean of its rows' probabilities of every class, and of their own. */
static void average_probabilities(const LatentFit *fit, const Sample *sample, const Matrix *table,
                                  double *own, double *totals) {
    for (size_t row = 0; row < sample->matrix.rows; row++) {
        totals[fit->clustering.labels[row] - 1] += sample_weight(sample, row);
    }
    for (size_t row = 0; row < sample->matrix.rows; row++) {
        const size_t cluster = (size_t)fit->clustering.labels[row] - 1;
        const double share = sample_weight(sample, row) / totals[cluster];
        const double *probabilities = matrix_row(&fit->probabilities, row);
        own[cluster] += share * probabilities[cluster];
        for (size_t class = 0; class < table->columns; class ++) {
            matrix_row(table, cluster)[class] += share * probabilities[class];
        }
    }
}

static void report_averages(Call *call, const Matrix *table) {
    report_matrix(call->report, "average_probabilities", table);
    Grid *grid = report_grid(call->report, "classification",
                             "Average probability of each cluster, among the rows assigned to one");
    grid_caption(grid, "Average posterior probabilities by assigned cluster",
                 "Each line averages the rows whose likeliest cluster it names. Values near 1 on "
                 "the diagonal mean that the clusters are told apart well.");
    grid_column(grid, "assigned to", GRID_TEXT, 0);
    latent_grid_columns(call, grid, table->columns, false, GRID_BOUNDED, 3);
    for (size_t cluster = 0; cluster < table->rows; cluster++) {
        grid_text(grid, mention_class(call, cluster));
        grid_numbers(grid, matrix_row(table, cluster), table->columns);
    }
    if (table->columns == 1 || table->columns > CLASSES_SHOWN) {
        grid_hide(grid);
    }
}

/* These differ from the shares of the rows assigned, and are what papers report. */
static void write_up_weights(Call *call, const LatentFit *fit, const LatentErrors *errors) {
    const char *weights[CLASSES_SHOWN];
    if (fit->classes < 2 || fit->classes > CLASSES_SHOWN || fit->degenerate) {
        return;
    }
    for (size_t class = 0; class < fit->classes; class ++) {
        const char *error = errors->found && !isnan(errors->weights[class])
                                ? arena_format(call->arena, " (SE = %s)",
                                               number_bounded(errors->weights[class], 3).text)
                                : "";
        weights[class] =
            arena_format(call->arena, "%s%s", number_bounded(fit->weights[class], 3).text, error);
    }
    report_prose(call->report, PROSE_RESULTS, "The estimated proportions were %s.",
                 prose_list(call->arena, weights, fit->classes));
}

Status latent_report_classes(Call *call, const Space *space, const LatentFit *fit,
                             const LatentErrors *errors) {
    const size_t clusters = fit->clustering.clusters;
    const size_t tabled = fit->classes <= MOST_TABLED_CLASSES ? fit->classes : 0;
    const Matrix table = matrix_create(call->arena, clusters, tabled);
    double *own = ARENA_ARRAY(call->arena, double, clusters);
    double *totals = ARENA_ARRAY(call->arena, double, clusters);
    TRY(arena_check(call->arena, call->error));
    average_probabilities(fit, &space->sample, &table, own, totals);
    if (tabled > 0) {
        report_averages(call, &table);
    }

    write_up_weights(call, fit, errors);

    SizeColumn columns[3] = {{"weight", GRID_BOUNDED, 3, fit->weights}};
    size_t count = 1;
    if (errors->found) {
        columns[count++] = (SizeColumn){"SE", GRID_BOUNDED, 3, errors->weights};
    }
    columns[count++] = (SizeColumn){"mean probability", GRID_BOUNDED, 3, own};
    clustering_report_sizes(call, &fit->clustering, columns, count);
    report_aside(call->report, "Each row's probabilities are the columns %s.p1 and so on.",
                 call->result->name);
    return STATUS_OK;
}
