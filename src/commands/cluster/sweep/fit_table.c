#include "fit_table.h"

#include "base/macros.h"
#include "base/random.h"
#include "learn/cluster/lca.h"

/* The fits themselves, for as long as the sweep runs. */
typedef struct Fitted {
    const LatentOptions **options;
    LatentFit *fits;
} Fitted;

bool fit_table_suits(const SweepPlan *plan) {
    return latent_options_of(&plan->fits[0].clusterer) != NULL &&
           text_equal(plan->option->name, "k");
}

Status fit_table_refuse(Call *call, const SweepPlan *plan) {
    for (const Option *option = call->arguments.command->options; option->name != NULL; option++) {
        if (option->methods != NULL && call_has(call, option->name)) {
            return FAIL(call->error,
                        "%s= compares latent class models over k, as in: sweep lpa k=1..6 "
                        "blrt=yes. Leave it out.",
                        option->name);
        }
    }
    if (plan->variants != NULL) {
        return FAIL(call->error, "Only latent class models over k can be swept across several "
                                 "choices. Give each option one value.");
    }
    return STATUS_OK;
}

static bool is_asked(const Call *call, const char *name, bool otherwise) {
    return call_has(call, name) ? text_equal(call_text(call, name), "yes") : otherwise;
}

/* Each has the seed that its own command would use, so that a user can repeat it. */
static Status fit_lines(const SweepPlan *plan, Arena *arena, Fitted *fitted, Task *task) {
    fitted->options = ARENA_ARRAY(arena, const LatentOptions *, plan->values.count);
    fitted->fits = ARENA_ARRAY(arena, LatentFit, plan->values.count);
    TRY(arena_check(arena, &task->error));
    for (size_t line = 0; line < plan->values.count; line++) {
        fitted->options[line] = latent_options_of(&plan->fits[line].clusterer);
        task_part(task, line, plan->values.count);
        TRY(latent_fit(fitted->options[line], &plan->space.sample, plan->fits[line].seed, arena,
                       &fitted->fits[line], task));
    }
    return STATUS_OK;
}

/* The same model with one class fewer, which is fitted now if the sweep has no line for it. */
static Status find_smaller(const SweepPlan *plan, const Fitted *fitted, size_t line, Arena *arena,
                           LatentFit *smaller, Task *task) {
    LatentOptions options = *fitted->options[line];
    options.classes--;
    for (size_t other = 0; other < plan->values.count; other++) {
        if (fitted->options[other]->classes == options.classes &&
            (plan->variants == NULL || plan->variants[other] == plan->variants[line])) {
            *smaller = fitted->fits[other];
            return STATUS_OK;
        }
    }
    return latent_maximise(&options, &plan->space.sample, plan->fits[line].seed, arena, smaller,
                           task);
}

static Status test_line(Call *call, const SweepPlan *plan, const Fitted *fitted, size_t line,
                        FitTable *table) {
    const LatentOptions *search = fitted->options[line];
    const BlrtOptions options = {
        .draws = table->most_draws,
        .starts = call_has(call, "draw_init") ? call_size(call, "draw_init") : BLRT_USUAL_STARTS,
        .may_stop = !call_has(call, "draws"),
        .seed = random_derive(plan->fits[line].seed, search->classes)};
    SCRATCH(scratch);
    LatentFit smaller;
    TRY(find_smaller(plan, fitted, line, scratch, &smaller, call->task));
    return blrt_test(search, &smaller, &fitted->fits[line], &plan->space.sample, &options,
                     &table->lines[line].blrt, call->task);
}

/* Distances between sets of answers, or between incomplete rows, would add nothing to the table. */
static Status score_lines(const SweepPlan *plan, const Fitted *fitted, const FitTable *table,
                          SweepScore *scores, Task *task) {
    SCRATCH(scratch);
    Clustering *clusterings = ARENA_ARRAY(scratch, Clustering, table->count);
    TRY(arena_check(scratch, &task->error));
    for (size_t line = 0; line < table->count; line++) {
        clusterings[line] = fitted->fits[line].clustering;
        scores[line] = sweep_score_alone(&clusterings[line]);
    }
    return table->has_silhouettes ? sweep_score(&plan->space.sample, plan->fits, clusterings,
                                                table->count, scores, task)
                                  : STATUS_OK;
}

static FitLine line_of(const LatentOptions *options, const LatentFit *fit) {
    FitLine line = {*fit, options->starts, {.ratio = (double)NAN, .p = (double)NAN}};
    const LatentClasses *classes = fit->family == &lca_family ? fit->model.parameters : NULL;
    line.is_identified = classes == NULL || lca_is_identified(&classes->codebook, fit->classes);
    line.fit.model = (Model){0};
    line.fit.weights = NULL;
    line.fit.clustering = (Clustering){0};
    line.fit.probabilities = (Matrix){0};
    return line;
}

Status fit_table_build(Call *call, const SweepPlan *plan, SweepScore *scores, FitTable *table) {
    const Sample *sample = &plan->space.sample;
    const size_t draws = call_has(call, "draws") ? call_size(call, "draws") : BLRT_USUAL_DRAWS;
    SCRATCH(scratch);
    Fitted fitted;
    TRY(fit_lines(plan, scratch, &fitted, call->task));
    *table = (FitTable){
        .lines = ARENA_ARRAY(call->arena, FitLine, plan->values.count),
        .count = plan->values.count,
        .most_draws = is_asked(call, "blrt", call_has(call, "draws")) ? draws : 0,
        .is_sampling_weighted = sample->weights != NULL && !sample_is_counted(sample),
        .has_missing = sample->has_missing,
        .has_silhouettes = fitted.fits[0].family != &lca_family && !sample->has_missing,
    };
    TRY(arena_check(call->arena, call->error));

    for (size_t line = 0; line < table->count; line++) {
        table->lines[line] = line_of(fitted.options[line], &fitted.fits[line]);
        if (table->most_draws > 0 && fitted.options[line]->classes > 1) {
            TRY(test_line(call, plan, &fitted, line, table));
        }
    }
    if (is_asked(call, "dimension", true)) {
        TRY(class_comparison_make(call, fitted.options, table->count, &fitted.fits[0], sample,
                                  plan->fits[0].seed, &table->class_comparison));
    }
    return score_lines(plan, &fitted, table, scores, call->task);
}
