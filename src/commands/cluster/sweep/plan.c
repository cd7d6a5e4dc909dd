#include "plan.h"

#include "base/limits.h"
#include "base/text.h"
#include "commands/clustering.h"
#include "variants.h"

#include <string.h>

static const char *const USUAL_RANGE = "1..10";

static Status find_method(Call *call, const Command **method) {
    const char *name = call_text(call, "method");
    *method = command_find(call->language, name);
    if (*method != NULL && (*method)->clusterer != NULL) {
        return STATUS_OK;
    }

    const char **names = NULL;
    size_t count = 0;
    Nearest nearest = {.word = name};
    for (const Command *const *command = call->language->commands; *command != NULL; command++) {
        if ((*command)->clusterer != NULL || (*command)->sweep != NULL) {
            text_offer(&nearest, (*command)->name);
            ARENA_APPEND(call->arena, names, count, (*command)->name);
        }
    }
    return FAIL(call->error, "%.80s is not a clustering method.%s sweep takes %s.", name,
                text_suggestion(call->arena, &nearest),
                text_list(call->arena, names, count, "or", count));
}

/* The numeric option that a word gives several values, or NULL. */
static const Option *ranged_option(const Command *method, const Word *word) {
    const Option *option = command_option(method, word->name);
    const bool numeric =
        option != NULL && (option->type == OPTION_INTEGER || option->type == OPTION_NUMBER);
    return numeric && (strstr(word->typed, "..") || strchr(word->typed, ',')) ? option : NULL;
}

static bool names_a_cut(const Command *method, const Words *words) {
    const Option *k = command_option(method, "k");
    for (size_t index = 0; index < words->count; index++) {
        const Option *option = command_option(method, words->items[index].name);
        if (option != NULL && (option == k || option->excludes != NULL ||
                               (k->excludes != NULL && text_equal(k->excludes, option->name)))) {
            return true;
        }
    }
    return false;
}

/* Parts the words meant for the method into the range and the others. */
static Status find_range(Call *call, SweepPlan *plan, const char **range, Words *words) {
    Words given = {0};
    if (call_has(call, "k")) {
        const char *typed = arguments_find(&call->arguments, "k")->typed;
        ARENA_APPEND(call->arena, given.items, given.count, (Word){.name = "k", .typed = typed});
    }
    for (size_t index = 0; index < call->arguments.passed.count; index++) {
        ARENA_APPEND(call->arena, given.items, given.count, call->arguments.passed.items[index]);
    }

    *range = USUAL_RANGE;
    for (size_t index = 0; index < given.count; index++) {
        const Option *option = ranged_option(plan->method, &given.items[index]);
        if (option != NULL && plan->option != NULL) {
            return FAIL(call->error, "Both %s= and %s= have several values. Sweep one at a time.",
                        plan->option->name, option->name);
        }
        if (option != NULL) {
            plan->option = option;
            *range = words_unquote(call->arena, given.items[index].typed);
        } else {
            ARENA_APPEND(call->arena, words->items, words->count, given.items[index]);
        }
    }

    /* Across models, one k is enough. It was the first word. */
    if (plan->option == NULL && call_has(call, "k") && words->count > 0 &&
        variants_are_several(plan->method, words)) {
        plan->option = command_option(plan->method, "k");
        *range = words->items[0].typed;
        *words = (Words){.items = words->items + 1, .count = words->count - 1};
    }

    const bool has_k = command_option(plan->method, "k") != NULL;
    if (plan->option == NULL && has_k && !names_a_cut(plan->method, words)) {
        plan->option = command_option(plan->method, "k");
        call_settle_typed(call, "k", USUAL_RANGE);
    }
    return arena_check(call->arena, call->error);
}

/* The method's call, with `last` in place of the range. */
static Status nest_method(Call *call, const Command *method, const Words *words, const char *last,
                          Call *inner) {
    BUFFER(statement);
    buffer_add(statement, method->name);
    for (size_t index = 0; index < words->count; index++) {
        buffer_format(statement, " %s=%s", words->items[index].name, words->items[index].typed);
    }
    buffer_format(statement, " %s", last);
    TRY(buffer_check(statement, call->error));
    return call_nest(call, buffer_text(statement), inner);
}

static Status nest_value(Call *call, const SweepPlan *plan, const Words *words, size_t index,
                         Call *inner) {
    const char *last = arena_format(call->arena, "%s=%s", plan->option->name,
                                    number_exact(plan->values.values[index]).text);
    return nest_method(call, plan->method, words, last, inner);
}

static Status read_values(Call *call, SweepPlan *plan, const char *range, const Words *words) {
    if (plan->option == NULL) {
        /* A misspelt option is the likelier slip, and the method has the better message for it. */
        Call inner;
        TRY(nest_method(call, plan->method, words, "", &inner));
        const Option *first = &plan->method->options[0];
        return FAIL(call->error, "Give one option a range of values, such as: sweep %s %s=%s",
                    plan->method->name, first->name,
                    first->type == OPTION_INTEGER ? "2..10" : "0.2..1..0.1");
    }

    TRY(argument_parse_numbers(plan->option->name, range, call->arena, &plan->values, call->error));
    if (plan->values.count > LIMIT_SWEEP_VALUES) {
        return FAIL(call->error,
                    "That is %s values, and a sweep takes at most %zu. Add a step, as in "
                    "10..500..10.",
                    number_grouped(plan->values.count).text, LIMIT_SWEEP_VALUES);
    }
    return STATUS_OK;
}

/* Once the method has settled those that the table's shape decides, unless they could differ from
 * one variant to the next. */
static void pin_defaults(Call *call, const SweepPlan *plan, const Call *inner) {
    const Command *method = inner->arguments.command;
    Words *passed = &call->arguments.passed;
    for (size_t index = 0; index < command_option_count(method); index++) {
        const Option *option = &method->options[index];
        const Argument *argument = &inner->arguments.values[index];
        if (argument->given || argument->typed == NULL ||
            (plan->variants != NULL && option->fallback == NULL)) {
            continue;
        }
        if (text_equal(option->name, "k")) {
            call_settle_typed(call, "k", argument->typed);
        } else {
            const Word word = {.name = option->name,
                               .typed = arena_text(call->arena, argument->typed)};
            ARENA_APPEND(call->arena, passed->items, passed->count, word);
        }
    }
}

static Status stop_at_distinct_rows(Call *call, SweepPlan *plan) {
    size_t distinct;
    TRY(clustering_count_distinct(&plan->space, &distinct, call->task));
    double *kept = ARENA_ARRAY(call->arena, double, plan->values.count);
    TRY(arena_check(call->arena, call->error));

    size_t count = 0;
    for (size_t index = 0; index < plan->values.count; index++) {
        if (plan->values.values[index] <= (double)distinct) {
            kept[count++] = plan->values.values[index];
        }
    }
    if (count == 0) {
        return clustering_require_distinct(call, &plan->space, (size_t)plan->values.values[0]);
    }
    if (count < plan->values.count) {
        report_warn(call->report, "The sweep goes no further than k=%zu, as the data have only %s.",
                    distinct, text_count(call->arena, distinct, "distinct row"));
    }
    plan->values = (NumberList){count, kept};
    return STATUS_OK;
}

/* Runs through the values once for each variant. */
static Status plan_fits(Call *call, const Variants *variants, SweepPlan *plan) {
    const size_t each = plan->values.count;
    const size_t count = each * variants->count;
    double *values = ARENA_ARRAY(call->arena, double, count);
    const SweepVariant **chosen = ARENA_ARRAY(call->arena, const SweepVariant *, count);
    plan->fits = ARENA_ARRAY(call->arena, SweepFit, count);
    TRY(arena_check(call->arena, call->error));
    plan->variants = variants->count > 1 ? chosen : NULL;
    plan->varied = variants->count > 1 ? variants->varied : NULL;

    Call inner;
    for (size_t index = 0; index < count; index++) {
        values[index] = plan->values.values[index % each];
        chosen[index] = &variants->items[index / each];
        TRY(nest_value(call, plan, &variants->words[index / each], index % each, &inner));
        TRY(call_clusterer(&inner, &plan->space, &plan->fits[index].clusterer));
        plan->fits[index].seed = call_seed(&inner);
    }
    plan->values = (NumberList){count, values};
    pin_defaults(call, plan, &inner);
    return STATUS_OK;
}

Status sweep_plan(Call *call, SweepPlan *plan) {
    *plan = (SweepPlan){0};
    Words words = {0};
    const char *range;
    TRY(find_method(call, &plan->method));
    TRY(find_range(call, plan, &range, &words));
    TRY(read_values(call, plan, range, &words));

    Call inner;
    Variants variants;
    TRY(variants_list(call, plan->method, &words, plan->values.count, &variants));
    TRY(nest_value(call, plan, &variants.words[0], 0, &inner));
    TRY(call_space_for(call, &inner, &plan->space));
    if (text_equal(plan->option->name, "k")) {
        TRY(stop_at_distinct_rows(call, plan));
    }
    return plan_fits(call, &variants, plan);
}

Status sweep_hand_over(Call *call, const Command *method) {
    SweepPlan plan = {.method = method};
    Words words = {0};
    const char *range;
    TRY(find_range(call, &plan, &range, &words));
    if (plan.option != NULL && plan.option != &method->options[0]) {
        return FAIL(call->error, "sweep %s takes a range only for %s=.", method->name,
                    method->options[0].name);
    }

    Call inner;
    TRY(plan.option != NULL ? read_values(call, &plan, range, &words) : STATUS_OK);
    for (size_t index = 0; plan.option != NULL && index < plan.values.count; index++) {
        TRY(nest_value(call, &plan, &words, index, &inner));
    }
    TRY(plan.option == NULL ? nest_method(call, method, &words, "", &inner) : STATUS_OK);
    if (plan.option == NULL && call_has(&inner, method->options[0].name)) {
        plan.values =
            (NumberList){1, &arguments_find(&inner.arguments, method->options[0].name)->number};
    }
    TRY(call_space_for(call, &inner, &plan.space));
    TRY(method->sweep(call, &inner, &plan.space, &plan.values));
    pin_defaults(call, &plan, &inner);
    call->facts.compared = method->name;
    call->facts.varied = method->options[0].name;
    return STATUS_OK;
}
