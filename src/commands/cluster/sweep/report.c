#include "report.h"

#include "base/text.h"
#include "commands/clustering.h"
#include "writeup/prose.h"

enum {
    VALUES_IN_WORDS = 10,
};

static void report_values(Report *report, const SweepDetail *model) {
    report_text(report, "option", model->option->name);
    report_numbers(report, "k", model->clusters, model->count);
    report_numbers(report, model->option->name, model->values, model->count);
    report_numbers(report, "clusters", model->clusters, model->count);
    report_numbers(report, "noise", model->noise, model->count);
    report_numbers(report, "silhouette", model->silhouettes, model->count);
    report_numbers(report, "inertia", model->inertias, model->count);
    if (model->criterion_name != NULL) {
        report_numbers(report, model->criterion_name, model->criteria, model->count);
    }
    report_number(report, "suggested", sweep_suggested_value(model));

    const char **models = NULL;
    size_t count = 0;
    for (size_t index = 0; model->variants != NULL && index < model->count; index++) {
        ARENA_APPEND(report->arena, models, count, model->variants[index]->words);
    }
    if (count > 0) {
        report_texts(report, "models", models, count);
        report_text(report, "suggested_model",
                    model->suggested < count ? models[model->suggested] : NULL);
    }
}

static const char *remark(const SweepDetail *model, const SweepScore *scores, size_t index) {
    if (scores[index].degenerate) {
        return sweep_has_bic(model) ? "collapsed" : "too few distinct rows";
    }
    return index == model->suggested ? "suggested" : "";
}

static void report_table(Report *report, const SweepDetail *model, const SweepScore *scores) {
    bool has_noise = false;
    for (size_t index = 0; index < model->count; index++) {
        has_noise |= scores[index].noise > 0;
    }
    const char *criterion = model->criterion_name != NULL ? model->criterion_name : "inertia";
    const double *criteria = model->criterion_name != NULL ? model->criteria : model->inertias;

    Grid *grid = report_grid(report, "sweep", NULL);
    grid_caption(grid, "Fit of each solution tried",
                 "Some value always comes out best, even in data without groups.");
    grid_column(grid, model->option->name, GRID_EXACT, 0);
    if (!sweep_is_over_k(model)) {
        grid_column(grid, "clusters", GRID_COUNT, 0);
    }
    if (has_noise) {
        grid_column(grid, "noise", GRID_COUNT, 0);
    }
    grid_column(grid, criterion, sweep_has_bic(model) ? GRID_FIXED : GRID_BRIEF, 2);
    grid_column(grid, "silhouette", GRID_BOUNDED, 3);
    grid_column(grid, "note", GRID_TEXT, 0);

    for (size_t index = 0; index < model->count; index++) {
        grid_number(grid, model->values[index]);
        if (!sweep_is_over_k(model)) {
            grid_number(grid, model->clusters[index]);
        }
        if (has_noise) {
            grid_number(grid, model->noise[index]);
        }
        grid_number(grid, criteria[index]);
        grid_number(grid, model->silhouettes[index]);
        grid_text(grid, remark(model, scores, index));
    }
}

static const char *values_tried(const SweepDetail *model, Arena *arena) {
    const char *values[VALUES_IN_WORDS];
    size_t count = 0;
    for (size_t rank = 0; rank < model->count; rank++) {
        const size_t index = model->order[rank];
        if (sweep_same_variant(model, index, 0) && count++ < VALUES_IN_WORDS) {
            values[count - 1] = arena_text(arena, number_exact(model->values[index]).text);
        }
    }
    if (count > VALUES_IN_WORDS) {
        return arena_format(
            arena, "%s to %s (%zu values)", number_exact(model->values[model->order[0]]).text,
            number_exact(model->values[model->order[model->count - 1]]).text, count);
    }
    return prose_list(arena, values, count);
}

/* What tells this sweep from another of its method, such as " (covariance = diag)"; or "". */
static const char *unusual_options(Call *call, const SweepDetail *model) {
    const Command *method = command_find(call->language, call_text(call, "method"));
    const char **texts = NULL;
    size_t count = 0;
    for (size_t index = 0; index < call->arguments.passed.count; index++) {
        const Word *word = &call->arguments.passed.items[index];
        const Option *option = command_option(method, word->name);
        if (option != NULL && option != model->option &&
            (option->fallback != NULL ? !text_equal(option->fallback, word->typed)
                                      : option->type == OPTION_CHOICE)) {
            ARENA_APPEND(call->arena, texts, count,
                         arena_format(call->arena, "%s = %s", option->name, word->typed));
        }
    }
    return count > 0 ? arena_format(call->arena, " (%s)", prose_list(call->arena, texts, count))
                     : "";
}

/* How near the other values came. */
static void write_up_scores(Call *call, const SweepDetail *model) {
    const char *others[VALUES_IN_WORDS];
    size_t count = 0;
    for (size_t rank = 0;
         model->variants == NULL && model->count <= VALUES_IN_WORDS && rank < model->count;
         rank++) {
        const size_t index = model->order[rank];
        const double score =
            sweep_has_bic(model) ? model->criteria[index] : model->silhouettes[index];
        const NumberText text =
            sweep_has_bic(model) ? number_fixed(score, 2) : number_bounded(score, 3);
        if (index != model->suggested && !isnan(score)) {
            others[count++] =
                arena_format(call->arena, "%s (%s = %s)", text.text, model->option->name,
                             number_exact(model->values[index]).text);
        }
    }
    if (count > 0) {
        report_prose(call->report, PROSE_RESULTS, "The other%s had %s.", count > 1 ? "s" : "",
                     prose_list(call->arena, others, count));
    }
}

static void report_suggestion(Call *call, const SweepDetail *model) {
    Report *report = call->report;
    const char *name = model->option->name;
    if (model->suggested == model->count) {
        report_say(report, "No value of %s can be suggested: %s.", name,
                   sweep_has_bic(model) ? "every fit collapsed"
                                        : "none puts most of the rows into two or more clusters");
        return;
    }

    const char *value =
        arena_format(call->arena, "%s%s", number_exact(sweep_suggested_value(model)).text,
                     sweep_variant_words(model, model->suggested, call->arena));
    const double silhouette = model->silhouettes[model->suggested];
    const char *finding =
        sweep_has_bic(model)
            ? arena_format(call->arena, "the lowest BIC, %s",
                           number_fixed(model->criteria[model->suggested], 2).text)
            : arena_format(call->arena, "the highest mean silhouette, %s (%s)",
                           number_bounded(silhouette, 3).text, silhouette_reading(silhouette));
    report_say(report, "%s=%s has %s.", name, value, finding);
    report_say(report, "That is only a guide: some value always comes out best, even in data "
                       "without groups.");
    report_prose(report, PROSE_RESULTS, "Among the %s solutions tried%s, %s = %s had %s.",
                 command_topic(model->method).method, unusual_options(call, model), name, value,
                 finding);
    write_up_scores(call, model);
}

static void report_collapses(Call *call, const SweepDetail *model, const SweepScore *scores) {
    double *collapsed = NULL;
    const char **texts = NULL;
    size_t count = 0;
    size_t text_total = 0;
    for (size_t index = 0; index < model->count; index++) {
        if (scores[index].degenerate) {
            const double value = model->values[index];
            ARENA_APPEND(call->arena, collapsed, count, value);
            ARENA_APPEND(call->arena, texts, text_total,
                         arena_format(call->arena, "%s%s", number_exact(value).text,
                                      sweep_variant_words(model, index, call->arena)));
        }
    }
    report_numbers(call->report, "collapsed", collapsed, count);
    if (count > 0) {
        report_warn(call->report,
                    "At %s=%s the fit collapsed, with a variance near zero. Such a fit has no "
                    "meaningful BIC, and cannot be suggested.",
                    model->option->name, text_list(call->arena, texts, text_total, "and", 10));
    }
}

void sweep_report(Call *call, const SweepPlan *plan, const SweepDetail *model,
                  const SweepScore *scores) {
    Report *report = call->report;
    const char *distances =
        clustering_distance_words(&plan->space, plan->fits[0].clusterer.metric, call->arena);
    report_prose(
        report, PROSE_ANALYSIS,
        "To choose %s, %s solutions%s with %s = %s were compared by %smean silhouette width "
        "(Rousseeuw, 1987) on %s.",
        sweep_is_over_k(model) ? "the number of clusters" : model->option->name,
        command_topic(model->method).method, unusual_options(call, model), model->option->name,
        values_tried(model, call->arena), sweep_has_bic(model) ? "BIC and " : "",
        prose_distances(call->arena, &plan->space, plan->fits[0].clusterer.metric));
    clustering_cite_silhouette(report);

    report_values(report, model);
    report_suggestion(call, model);
    if (sweep_has_bic(model)) {
        report_collapses(call, model, scores);
    }
    report_table(report, model, scores);
    report_aside(report, "%s by %s.%s",
                 scores[0].sampled ? "Silhouettes are estimated from a sample of rows,"
                                   : "Silhouettes are measured",
                 distances, sweep_has_bic(model) ? " A lower BIC is better." : "");
}

void sweep_report_classes(Call *call, const SweepDetail *model, const SweepScore *scores,
                          const FitTable *table) {
    report_prose(
        call->report, PROSE_ANALYSIS,
        "To choose the number of classes, %s solutions%s with k = %s were compared by BIC, "
        "with AIC, sample-size adjusted BIC and entropy beside it.",
        command_topic(model->method).method, unusual_options(call, model),
        values_tried(model, call->arena));
    report_values(call->report, model);
    report_suggestion(call, model);
    report_collapses(call, model, scores);
    fit_table_report(call, model, table);
}
