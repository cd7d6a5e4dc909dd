#include "commands/class_comparison.h"

#include "writeup/prose.h"

Status class_comparison_make(Call *call, const LatentOptions *const *models, size_t count,
                             const LatentFit *fit, const Sample *sample, uint64_t seed,
                             ClassComparison *comparison) {
    const Status status = dimension_compare(models, count, fit, sample, seed, call->arena,
                                            &comparison->dimensions, call->task);
    comparison->obstacle =
        status == STATUS_FAILED ? arena_text(call->arena, call->error->message) : NULL;
    return status == STATUS_FAILED ? arena_check(call->arena, call->error) : status;
}

const char *class_comparison_rival_words(const Dimensions *dimensions, size_t rival, Arena *arena) {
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

static void tabulate_rivals(Call *call, const Dimensions *dimensions) {
    Grid *grid = report_grid(call->report, "rivals", "Models without classes");
    grid_column(grid, "model", GRID_TEXT, 0);
    grid_column(grid, "held out", GRID_FIXED, 3);
    for (size_t rival = 0; rival < dimensions->rival_count; rival++) {
        grid_text(grid, class_comparison_rival_words(dimensions, rival, call->arena));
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

/* "better than two factors (...), and by more than in group-free twins (...)". */
static const char *comparison_words(const Dimensions *dimensions, const Contest *contest,
                                    Arena *arena) {
    const char *manner = contest->p < DIMENSION_LEVEL       ? "better than"
                         : contest->p > 1 - DIMENSION_LEVEL ? "worse than"
                                                            : "about as well as";
    const char *twins =
        contest->twins_explain || contest->winner == WINNER_CLASSES
            ? arena_format(arena, ", %s by more than in group-free twins (%+.3f)",
                           contest->twins_explain ? "but not clearly" : "and", contest->twin_lead)
            : "";
    return arena_format(arena, "%s %s (%+.3f in log-likelihood per row, SE %.3f)%s", manner,
                        class_comparison_rival_words(dimensions, dimensions->best, arena),
                        contest->lead, contest->error, twins);
}

static const char *classes_words(size_t classes, Arena *arena) {
    return classes > 1 ? arena_format(arena, "%s classes", prose_number(arena, classes))
                       : "one class";
}

const Contest *class_comparison_contest(const ClassComparison *comparison, size_t model) {
    const Contest *contests = comparison->obstacle == NULL ? comparison->dimensions.contests : NULL;
    return contests != NULL && !isnan(contests[model].lead) ? &contests[model] : NULL;
}

void class_comparison_report(Call *call, const ClassComparison *comparison, size_t model) {
    static const char *const answers[] = {[WINNER_NEITHER] = "Neither is favoured",
                                          [WINNER_CLASSES] = "Classes",
                                          [WINNER_DIMENSION] = "A dimension"};
    const Dimensions *dimensions = &comparison->dimensions;
    const Contest *contest = class_comparison_contest(comparison, model);
    report_text(call->report, "favours", contest != NULL ? dimension_word(contest->winner) : NULL);
    if (contest == NULL) {
        if (comparison->obstacle != NULL || dimensions->contests != NULL) {
            report_aside(call->report, "The classes were not set against factor models. %s",
                         comparison->obstacle ?: "They collapsed when some rows were held out.");
        }
        return;
    }

    report_count(call->report, "factors", dimensions->rivals[dimensions->best].factors);
    report_number(call->report, "lead", contest->lead);
    report_number(call->report, "lead_error", contest->error);
    report_number(call->report, "twin_lead", contest->twin_lead);
    report_say(call->report, "Classes or a dimension? %s: %s predict%s held-out rows %s.",
               answers[contest->winner], classes_words(contest->classes, call->arena),
               contest->classes > 1 ? "" : "s", comparison_words(dimensions, contest, call->arena));
    tabulate_rivals(call, dimensions);
}

void class_comparison_write_up(Call *call, const ClassComparison *comparison, size_t model) {
    static const char *const answers[] = {[WINNER_NEITHER] = "neither classes nor dimensions",
                                          [WINNER_CLASSES] = "classes over dimensions",
                                          [WINNER_DIMENSION] = "dimensions over these classes"};
    const Contest *contest = class_comparison_contest(comparison, model);
    if (contest != NULL) {
        write_up_method(call, &comparison->dimensions);
        report_prose(call->report, PROSE_RESULTS,
                     "%s predicted held-out rows %s, which favoured %s.",
                     prose_capitalised(call->arena, classes_words(contest->classes, call->arena)),
                     comparison_words(&comparison->dimensions, contest, call->arena),
                     answers[contest->winner]);
    }
}

Status class_comparison_judge(Call *call, const Result *result, ClassComparison *comparison) {
    const LatentFit *fit = RESULT_DETAIL(result, LatentFit);
    if (fit == NULL || fit->classes < 2 || fit->degenerate) {
        return STATUS_OK;
    }
    const LatentOptions *model = latent_options_of(&result_partition(result)->clusterer);
    return class_comparison_make(call, &model, 1, fit, &result->space.sample, call_seed(call),
                                 comparison);
}
