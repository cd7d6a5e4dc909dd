#include "../correlations.h"
#include "../loadings.h"
#include "base/text.h"
#include "bifactor_words.h"
#include "confirmed.h"
#include "fit_words.h"
#include "session/space.h"
#include "writeup/prose.h"

#include <string.h>

enum {
    NAMES_SHOWN = 8,
};

/* ---- Whether the rows are new to the structure */

/* Another table may be the same file again, which its sorted values show. */
static Status count_shared_rows(Call *call, const Result *earlier, size_t *shared) {
    const Space *now = &call->result->space;
    const Matrix *then = &earlier->space.sample.matrix;
    *shared = 0;
    if (earlier->dataset != call->result->dataset) {
        const bool is_same = then->rows == now->sample.matrix.rows &&
                             then->columns == now->sample.matrix.columns &&
                             memcmp(then->values, now->sample.matrix.values,
                                    then->rows * then->columns * sizeof(double)) == 0;
        *shared = is_same ? then->rows : 0;
        return STATUS_OK;
    }

    SCRATCH(scratch);
    bool *was_used = ARENA_ARRAY(scratch, bool, earlier->table_rows);
    TRY(arena_check(scratch, call->error));
    for (size_t row = 0; row < then->rows; row++) {
        was_used[earlier->space.rows[row]] = true;
    }
    for (size_t row = 0; row < now->sample.matrix.rows; row++) {
        *shared += was_used[now->rows[row]];
    }
    return STATUS_OK;
}

static bool explored(const Result *result, const ColumnList *items) {
    bool covers = loadings_are_in(result) && result->space.on == NULL && !result->twin;
    for (size_t item = 0; covers && item < items->count; item++) {
        const ColumnList *features = &result->space.features->columns;
        covers = false;
        for (size_t feature = 0; feature < features->count; feature++) {
            covers |= features->columns[feature]->variable == items->columns[item]->variable;
        }
    }
    return covers;
}

/* Of the results that could have suggested the structure, the one that saw most of these rows. */
static Status find_overlap(Call *call, const Scales *scales, const Result **source, size_t *most) {
    *source = scales->solution;
    *most = 0;
    if (*source != NULL) {
        return count_shared_rows(call, *source, most);
    }
    for (size_t index = 0; index < call->state->result_count; index++) {
        const Result *result = call->state->results[index].result;
        size_t shared = 0;
        TRY(explored(result, &scales->items) ? count_shared_rows(call, result, &shared)
                                             : STATUS_OK);
        *source = shared > *most ? result : *source;
        *most = shared > *most ? shared : *most;
    }
    return STATUS_OK;
}

static Status report_overlap(Call *call, const Scales *scales) {
    const Sample *sample = &call->result->space.sample;
    const Result *source;
    size_t shared;
    TRY(find_overlap(call, scales, &source, &shared));
    report_value(call->report, value_truth("same_rows", shared > 0));
    if (shared == 0) {
        if (source != NULL && source->dataset != call->result->dataset) {
            report_aside(call->report,
                         "%s was fitted to another table. Check that the two share no rows.",
                         source->name);
        } else if (source != NULL) {
            report_aside(call->report, "None of these rows went into %s.", source->name);
            report_prose(call->report, PROSE_ANALYSIS,
                         "None of its rows had been used to find that structure.");
        }
        return STATUS_OK;
    }

    const char *rows =
        shared == sample->matrix.rows
            ? "These same rows"
            : arena_format(call->arena, "Of these rows, %s", number_grouped(shared).text);
    report_warn(call->report,
                scales->solution != NULL
                    ? "%s suggested the structure (in %s), so its fit is flattering and confirms "
                      "nothing. Explore and confirm on different rows, with split and filter."
                    : "%s were explored (in %s), and if that suggested the scales, their fit is "
                      "flattering. Explore and confirm on different rows, with split and filter.",
                rows, prose_solution(call->arena, source));
    return STATUS_OK;
}

/* ---- The report */

static void describe_model(Call *call, const Scales *scales) {
    Arena *arena = call->arena;
    const Matrix *keys = &scales->structure.keys;
    const size_t first = scales->structure.is_bifactor ? 1 : 0;
    const char *factors = prose_count(arena, keys->columns - first, "factor");
    const char *source =
        scales->solution != NULL
            ? arena_format(arena,
                           "Each item was assigned to the factor on which it loaded most in %s",
                           prose_solution(arena, scales->solution))
            : arena_format(arena, "The items of %s each loaded on their scale's factor",
                           prose_list(arena, scales->names + first, keys->columns - first));
    report_prose(
        call->report, PROSE_ANALYSIS,
        "A confirmatory model with %s%s was fitted to %s by maximum likelihood (J\u00f6reskog, "
        "1969), with standard errors from the expected information. %s, and %s.",
        first > 0 ? "a general factor and " : "", factors, prose_count(arena, keys->rows, "item"),
        source,
        first > 0           ? "neither factors nor residuals could correlate"
        : keys->columns > 1 ? "factors could correlate, but residuals could not"
                            : "residuals could not correlate");
    report_cite(call->report,
                "J\u00f6reskog, K. G. (1969). A general approach to confirmatory maximum "
                "likelihood factor analysis. *Psychometrika, 34*(2), 183-202.");
}

/* Whether real measurements could have these estimates. */
static bool is_proper(const Confirmation *fit) {
    bool proper = fit->are_factors_possible;
    for (size_t item = 0; item < fit->loadings.rows; item++) {
        proper &= fit->unique[item] >= 0;
    }
    return proper;
}

static void say_finding(Call *call, const Confirmed *confirmed) {
    const Confirmation *confirmation = &confirmed->confirmation;
    const ModelFit *fit = &confirmation->fit;
    const Structure *structure = &confirmed->scales.structure;
    Report *report = call->report;
    const char *model = arena_format(
        call->arena, "%s%s", structure->is_bifactor ? "a general factor and " : "",
        structure->is_bifactor ? arena_format(call->arena, "%zu more", structure->keys.columns - 1)
                               : text_count(call->arena, structure->keys.columns, "factor"));
    fit_words_report_values(report, fit);
    report_number(report, "srmr", confirmation->srmr);

    if (!confirmation->is_identified || !confirmation->converged || isnan(fit->p)) {
        const char *reason = !confirmation->converged       ? "did not converge"
                             : !confirmation->is_identified ? "is not identified"
                                                            : "has no degrees of freedom";
        report_say(report, "The model of %s %s, so its fit cannot be judged.", model, reason);
        report_prose(report, PROSE_RESULTS,
                     "The fit of the confirmatory model could not be judged.");
        return;
    }
    const char *indices =
        arena_format(call->arena, "%s, SRMR = %s", fit_words_indices(fit, call->arena),
                     number_bounded(confirmation->srmr, 3).text);
    report_say(report, "The fit of %s to %s is %s.", model,
               text_count(call->arena, structure->keys.rows, "item"), fit_words_reading(fit));
    report_say(report, "%s.", indices);
    report_prose(report, PROSE_RESULTS,
                 "By conventional cut-offs the fit of the %s model of %s and %s was %s, %s.",
                 structure->is_bifactor ? "bifactor" : "confirmatory",
                 prose_count(call->arena, structure->keys.rows, "item"),
                 prose_count(call->arena, structure->keys.columns, "factor"),
                 fit_words_reading(fit), indices);
    fit_words_give_marks(report, fit);
    if (!is_proper(confirmation)) {
        report_say(report,
                   "But the solution is improper, so the model cannot be accepted as it is.");
        report_prose(report, PROSE_RESULTS,
                     "The solution was improper, so the model could not be accepted.");
    }
}

static void report_problems(Call *call, const Confirmed *confirmed) {
    const Confirmation *fit = &confirmed->confirmation;
    Report *report = call->report;
    const char **heywood = NULL;
    size_t count = 0;
    for (size_t item = 0; item < fit->loadings.rows; item++) {
        if (fit->unique[item] < 0) {
            ARENA_APPEND(call->arena, heywood, count,
                         space_mention(&call->result->space, item, call->arena));
        }
    }
    report_texts(report, "heywood", heywood, count);
    report_value(report, value_truth("converged", fit->converged));
    report_value(report, value_truth("identified", fit->is_identified));

    /* Identification is judged at the estimates, so it says nothing where those ran away. */
    if (!fit->is_identified && fit->converged) {
        report_warn(report,
                    "The model is not identified: other loadings fit just as well, so these "
                    "have no standard errors. %s",
                    confirmed->scales.structure.is_bifactor
                        ? "Beside a general factor, a subscale needs three items that share "
                          "something more. Join or leave out those that do not."
                        : "A scale needs three items, or two and a correlation with another; for a "
                          "total and its subscales, name the subscales and add general=yes.");
    }
    if (!fit->converged) {
        report_warn(report,
                    "The fit did not converge, so its estimates are not to be trusted. Look "
                    "for a scale whose items hardly correlate, or try factor.");
    }
    if (count > 0) {
        report_warn(
            report,
            "A Heywood case: the factors claim more than all the variance of %s, which real "
            "measurements do not allow. The model may be wrong, or the rows too few.",
            text_list(call->arena, heywood, count, "and", NAMES_SHOWN));
    }
    if (!fit->are_factors_possible) {
        report_warn(report, "The correlations among the factors are not positive definite, so some "
                            "scales cannot be told apart. Try joining them.");
    }
}

static Status report_confirmation(Call *call, const Confirmed *confirmed,
                                  const Invertible *source) {
    const Confirmation *fit = &confirmed->confirmation;
    const Sample *sample = &call->result->space.sample;
    describe_model(call, &confirmed->scales);
    say_finding(call, confirmed);
    if (confirmed->scales.structure.is_bifactor && fit->is_identified && fit->converged &&
        is_proper(fit)) {
        TRY(bifactor_words_report(call, &fit->loadings, &confirmed->scales.structure.keys,
                                  confirmed->scales.names));
    }
    confirmed_report_tables(call, confirmed);
    report_problems(call, confirmed);
    correlations_warn_if_smoothed(call, source);
    TRY(report_overlap(call, &confirmed->scales));
    correlations_tell_basis(call, sample, source->treatment);
    fit_words_qualify(call, sample, true);
    return STATUS_OK;
}

static Status run(Call *call) {
    Confirmed *confirmed = ARENA_NEW(call->arena, Confirmed);
    TRY(arena_check(call->arena, call->error));
    const Scales *scales = &confirmed->scales;
    Space space;
    TRY(scales_take(call, &confirmed->scales));
    TRY(call_space_of(call, &scales->items, &space));
    if (space.features->constants.count > 0) {
        return FAIL(call->error,
                    "Among these rows there is no variance in %s, so no factor can explain it. "
                    "Leave it out of its scale.",
                    column_list_text(call->arena, &space.features->constants));
    }

    SCRATCH(scratch);
    Invertible source;
    TRY(invertible_correlations(&space.sample, CORRELATION_PEARSON, "Confirmatory factor analysis",
                                space.names, scratch, &source, call->task));
    TRY(confirmatory_fit(&source.correlations, (double)source.rows, &scales->structure, call->arena,
                         &confirmed->confirmation, call->task));

    Result *result;
    TRY(call_begin_result(call, &space, &result));
    RESULT_KEEP(result, Confirmed, confirmed);
    result->plots = confirmed_plots;
    if (scales->solution != NULL) {
        result_add_subject(result, scales->solution);
    }
    for (size_t index = 0; index < scales->scores.count; index++) {
        result_add_read(result, scales->scores.columns[index]);
    }
    return report_confirmation(call, confirmed, &source);
}

const Command command_confirm = {
    .name = "confirm",
    .menu = MENU_REDUCE,
    .question = QUESTION_ITEMS,
    .topic = {.heading = "Confirmatory factor analysis", .method = "confirmatory factor"},
    .summary = "Test whether items form the scales expected",
    .help =
        "Fits a factor to each scale by maximum likelihood, and says how well that model fits, "
        "and where it does not. A scale is one made by score, or its items as one word, such as "
        "q1:q5. With of=, each item goes to the factor on which it loaded most, and that result "
        "may be from other rows, as it should be. general=yes asks whether the scales add "
        "anything to one general score.",
    .example = "open sample:bfi; score nervous N1:N5; confirm nervous A1:A5",
    .keys = "chi_square, df, p, cfi, tli, rmsea, rmsea_interval, srmr, names, factors, loadings, "
            "errors, correlations, misfits, cross_loadings, heywood, converged, identified, "
            "same_rows, omega_hierarchical, ecv",
    .options =
        (const Option[]){
            {"scales", OPTION_COLUMNS, "The scales", .positional = true, .asked = true},
            {"of", OPTION_RESULT, "A factor or pca result; without scales, the latest",
             .excludes = "scales"},
            {"general", OPTION_CHOICE, "Add a general factor, for a bifactor model", "no",
             .choices = CHOICES("no", "yes")},
            OPTION_AS,
            {0},
        },
    .takes = TAKES_MISSING | TAKES_WEIGHTS | TAKES_CORRELATIONS,
    .role = ROLE_TEST,
    .needs_real_data = true,
    .run = run,
};
