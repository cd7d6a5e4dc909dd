#include "commands/favours.h"

#include "writeup/prose.h"

Status favours_compare(Call *call, const LatentOptions *const *models, size_t count,
                       const LatentFit *fit, const Sample *sample, uint64_t seed,
                       Favouring *favouring) {
    const Status status = dimension_compare(models, count, fit, sample, seed, call->arena,
                                            &favouring->dimensions, call->task);
    favouring->obstacle =
        status == STATUS_FAILED ? arena_text(call->arena, call->error->message) : NULL;
    return status == STATUS_FAILED ? arena_check(call->arena, call->error) : status;
}

const char *favours_rival_words(const Dimensions *dimensions, size_t rival, Arena *arena) {
    const Rival *chosen = &dimensions->rivals[rival];
    if (chosen->factors == 0) {
        return "independent features";
    }
    if (dimensions->of_categories) {
        return prose_count(arena, chosen->factors, "latent trait");
    }
    return arena_format(arena, "%s%s", prose_count(arena, chosen->factors, "factor"),
                        chosen->is_shaped ? " of free shape" : "");
}

void favours_tabulate_rivals(Call *call, const Dimensions *dimensions) {
    Grid *grid = report_grid(call->report, "rivals", "Models without classes");
    grid_column(grid, "model", GRID_TEXT, 0);
    grid_column(grid, "held out", GRID_FIXED, 3);
    for (size_t rival = 0; rival < dimensions->rival_count; rival++) {
        grid_text(grid, favours_rival_words(dimensions, rival, call->arena));
        grid_number(grid, dimensions->rivals[rival].lead);
    }
    grid_hide(grid);
}

static void write_up_method(Call *call, const Dimensions *dimensions) {
    report_prose(
        call->report, PROSE_ANALYSIS,
        "To ask whether classes describe the data better than continuous dimensions, the class "
        "model and %s were compared by the log-likelihood of %s held-out rows, each predicted from "
        "four fifths of %s. Classes were favoured only if they led the best of those models, and "
        "led it by more than in simulated data with the same marginals and correlations "
        "(one-sided p < .025 for both).",
        dimensions->of_categories
            ? "nominal response models (Bock, 1972) with up to two latent traits"
            : "factor models, with heavy tails or up to two skewed factors allowed,",
        number_grouped(dimensions->held_out).text, number_grouped(dimensions->rows).text);
    if (dimensions->of_categories) {
        report_cite(call->report,
                    "Bock, R. D. (1972). Estimating item parameters and latent ability when "
                    "responses are scored in two or more nominal categories. *Psychometrika, "
                    "37*(1), 29-51.");
    }
}

static void say_answer(Call *call, const Dimensions *dimensions, const Contest *contest,
                       size_t classes) {
    const char *answer = contest->favours == FAVOURS_CLASSES     ? "Classes"
                         : contest->favours == FAVOURS_DIMENSION ? "A dimension"
                                                                 : "Neither is favoured";
    const char *manner = contest->p < DIMENSION_LEVEL       ? "better than"
                         : contest->p > 1 - DIMENSION_LEVEL ? "worse than"
                                                            : "about as well as";
    const char *ending =
        contest->twins_explain                ? ", but not clearly by more than in group-free twins"
        : contest->favours == FAVOURS_CLASSES ? ", and by more than in group-free twins"
                                              : "";
    const char *comparison = arena_format(
        call->arena, "%s %s (%+.3f in log-likelihood per row, SE %.3f)%s%s", manner,
        favours_rival_words(dimensions, dimensions->best, call->arena), contest->lead,
        contest->error, ending,
        *ending != '\0' ? arena_format(call->arena, " (%+.3f)", contest->twin_lead) : "");
    const char *subject =
        classes > 1 ? arena_format(call->arena, "%s classes", prose_number(call->arena, classes))
                    : "one class";

    report_say(call->report, "Classes or a dimension? %s: %s predict%s held-out rows %s.", answer,
               subject, classes > 1 ? "" : "s", comparison);
    report_prose(call->report, PROSE_RESULTS, "%s predicted held-out rows %s, which favoured %s.",
                 prose_capitalised(call->arena, subject), comparison,
                 contest->favours == FAVOURS_CLASSES     ? "classes over dimensions"
                 : contest->favours == FAVOURS_DIMENSION ? "dimensions over these classes"
                                                         : "neither classes nor dimensions");
}

void favours_report(Call *call, const Favouring *favouring, size_t model, size_t classes) {
    const Dimensions *dimensions = &favouring->dimensions;
    if (favouring->obstacle != NULL || isnan(dimensions->contests[model].lead)) {
        report_text(call->report, "favours", NULL);
        report_aside(call->report, "The classes were not set against factor models. %s",
                     favouring->obstacle ?: "They collapsed when some rows were held out.");
        return;
    }

    const Contest *contest = &dimensions->contests[model];
    report_text(call->report, "favours", dimension_word(contest->favours));
    report_count(call->report, "factors", dimensions->rivals[dimensions->best].factors);
    report_number(call->report, "lead", contest->lead);
    report_number(call->report, "lead_error", contest->error);
    report_number(call->report, "twin_lead", contest->twin_lead);
    say_answer(call, dimensions, contest, classes);
    write_up_method(call, dimensions);
    favours_tabulate_rivals(call, dimensions);
}

static const LatentFit *classes_of(const Result *result) {
    const LatentFit *fit = RESULT_DETAIL(result, LatentFit);
    return fit != NULL && fit->classes > 1 && !fit->degenerate ? fit : NULL;
}

Status favours_judge(Call *call, const Result *result, Favouring *favouring) {
    if (classes_of(result) == NULL) {
        return STATUS_OK;
    }
    const LatentOptions *model = latent_options_of(&result_partition(result)->clusterer);
    return favours_compare(call, &model, 1, classes_of(result), &result->space.sample,
                           call_seed(call), favouring);
}

void favours_explain(Call *call, const Result *result, const Favouring *favouring) {
    if (classes_of(result) == NULL) {
        report_text(call->report, "favours", NULL);
    } else {
        favours_report(call, favouring, 0, classes_of(result)->classes);
    }
}
