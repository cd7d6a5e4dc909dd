#include "shell/stepping.h"

#include "base/text.h"
#include "session/results.h"
#include "session/script.h"

#include <stdlib.h>
#include <string.h>

enum {
    RANGE_FIRST,
    RANGE_LAST,
    RANGE_STEP,
    RANGE_PARTS,
};

static bool read_range(const char *typed, double range[static RANGE_PARTS]) {
    return typed != NULL && strstr(typed, "..") != NULL && argument_parse_range(typed, range);
}

static bool is_single(const Option *option) {
    return option->type == OPTION_INTEGER || option->type == OPTION_NUMBER ||
           option->type == OPTION_CHOICE || option->type == OPTION_COMMAND ||
           text_equal(option->name, "on");
}

static void add_dials(Dials *dials, const Option *option, const char **typed, bool ranges,
                      Arena *arena) {
    Dial dial = {option->name, *typed != NULL ? words_unquote(arena, *typed) : NULL,
                 option->help, option,
                 typed,        DIAL_WHOLE};
    double range[RANGE_PARTS];
    const bool is_range =
        (is_single(option) || option->type == OPTION_NUMBERS) && read_range(*typed, range);
    if (is_range && ranges) {
        dial.part = DIAL_RANGE_END;
        dial.help = "The values to try; arrows move the last";
        ARENA_APPEND(arena, dials->items, dials->count, dial);
        dial.part = DIAL_RANGE_START;
        dial.name = "from";
        dial.value = arena_format(arena, "%.12g", range[RANGE_FIRST]);
        dial.help = "The first value to try";
        ARENA_APPEND(arena, dials->items, dials->count, dial);
    } else if (!is_range && !ranges && is_single(option) && strchr(*typed ?: "", ',') == NULL) {
        ARENA_APPEND(arena, dials->items, dials->count, dial);
    }
}

/* The command that takes the options which this one passes on, or NULL. */
static const Command *find_inner(const Language *language, const Arguments *arguments) {
    for (size_t index = 0; index < command_option_count(arguments->command); index++) {
        const char *name = arguments->values[index].text;
        if (arguments->command->options[index].type == OPTION_COMMAND && name != NULL) {
            return command_find(language, name);
        }
    }
    return NULL;
}

static bool suits_method(const Option *option, const char *method) {
    bool suits = option->methods == NULL;
    for (const char *const *each = option->methods; !suits && *each != NULL; each++) {
        suits = text_equal(*each, method);
    }
    return suits;
}

Dials stepping_dials(const Language *language, Arguments *arguments, Arena *arena) {
    Dials dials = {.language = language, .arguments = arguments};
    const Command *command = arguments->command;
    const Command *inner = find_inner(language, arguments);

    for (int ranges = 1; ranges >= 0; ranges--) {
        for (size_t index = 0; index < command_option_count(command); index++) {
            const Option *option = &command->options[index];
            if (inner == NULL || suits_method(option, inner->name)) {
                add_dials(&dials, option, &arguments->values[index].typed, ranges, arena);
            }
        }
        for (size_t index = 0; inner != NULL && index < arguments->passed.count; index++) {
            Word *word = &arguments->passed.items[index];
            const Option *option = command_option(inner, word->name);
            if (option != NULL) {
                add_dials(&dials, option, &word->typed, ranges, arena);
            }
        }
    }
    return dials;
}

/* A round number near a tenth of the value. Going down, it is that of the values just below. */
static double usual_step(double value, int direction) {
    const double size = fabs(value) * (direction < 0 ? 0.999 : 1.001);
    if (size == 0) {
        return 0.1;
    }
    const double power = pow(10, floor(log10(size)));
    return power * (size < 2 * power ? 0.1 : size < 5 * power ? 0.2 : 0.5);
}

/* Lands on a multiple of the step, so that values that the data chose become round. */
static double next_number(const Option *option, double value, int direction) {
    const double step = option->step > 0                 ? option->step
                        : option->type == OPTION_INTEGER ? 1
                                                         : usual_step(value, direction);
    const double steps = value / step;
    return step * (direction > 0 ? floor(steps + 1e-6) + 1 : ceil(steps - 1e-6) - 1);
}

/* Each of these gives the new value as typed, or NULL for none. */
static const char *step_number(const Option *option, const Argument *argument, int steps,
                               const Result *result, Arena *arena) {
    const Report *report = result != NULL ? result->report : &(Report){0};
    const Value *reported = value_find(report->values, report->value_count, option->name);
    const bool was_reported =
        reported && reported->kind == VALUE_NUMBER && !isnan(reported->number);
    if (argument->typed == NULL && !was_reported) {
        const double first =
            option->above_least ? next_number(option, option->least, 1) : option->least;
        return steps > 0 ? arena_format(arena, "%.12g", first) : NULL;
    }

    double value = argument->typed != NULL ? argument->number : reported->number;
    for (int step = 0; step < abs(steps); step++) {
        const double next = next_number(option, value, steps);
        if (!option->unbounded && next < option->least && value == option->least &&
            !option->fallback && !option->required && step == 0 && !was_reported) {
            return NULL;
        }
        if (option->unbounded || !option->above_least || next > option->least) {
            value = option->unbounded ? next
                                      : fmin(fmax(next, option->least),
                                             option->most != 0 ? option->most : HUGE_VAL);
        }
    }
    return arena_format(arena, "%.12g", value);
}

static const char *step_choice(const Option *option, const Argument *argument, int steps) {
    int last = 0;
    while (option->choices[last + 1] != NULL) {
        last++;
    }
    const int first = option->fallback != NULL || option->required ? 0 : -1;
    const int wanted = (argument->typed != NULL ? (int)argument->number : -1) + steps;
    const int chosen = wanted < first ? first : wanted > last ? last : wanted;
    return chosen >= 0 ? option->choices[chosen] : NULL;
}

/* Goes from the features through the fresh results that have coordinates. */
static const char *step_source(const Argument *argument, int steps, const State *state,
                               const Result *own) {
    const char *previous = NULL;
    bool passed = argument->typed == NULL;
    for (size_t index = 0; index < state->result_count; index++) {
        const Result *result = state->results[index].result;
        if (!result_has_coordinates(result) || result == own || results_staleness(state, result)) {
            continue;
        }
        if (passed && steps > 0) {
            return result->name;
        }
        passed = passed || text_equal(result->name, argument->text);
        previous = passed ? previous : result->name;
    }
    return steps > 0 ? argument->typed : previous;
}

/* The ends keep at least a step apart, and within the option's own range. */
static const char *step_range(const Dial *dial, int steps, Arena *arena) {
    const Option *option = dial->option;
    double range[RANGE_PARTS];
    if (!read_range(*dial->typed, range)) {
        return *dial->typed;
    }
    double *end = &range[dial->part == DIAL_RANGE_END ? RANGE_LAST : RANGE_FIRST];
    const double slack = 1e-6 * range[RANGE_STEP];

    for (int step = 0; step < abs(steps); step++) {
        const double before = *end;
        *end += steps > 0 ? range[RANGE_STEP] : -range[RANGE_STEP];
        *end = fabs(*end) < slack ? 0 : *end;
        const bool too_low = *end < option->least + (option->above_least ? slack : -slack);
        const bool too_high = option->most != 0 && *end > option->most + slack;
        if ((!option->unbounded && (too_low || too_high)) ||
            range[RANGE_LAST] - range[RANGE_FIRST] < range[RANGE_STEP] - slack) {
            *end = before;
        }
    }
    const bool is_whole = range[RANGE_STEP] == 1 && range[RANGE_FIRST] == floor(range[RANGE_FIRST]);
    return arena_format(arena, "%.12g..%.12g%s", range[RANGE_FIRST], range[RANGE_LAST],
                        is_whole ? "" : arena_format(arena, "..%.12g", range[RANGE_STEP]));
}

/* Goes through the clustering methods that take the range being swept. */
static const char *step_method(const Dials *dials, const Argument *argument, int steps) {
    const char *previous = argument->typed;
    bool passed = false;
    for (const Command *const *each = dials->language->commands; *each != NULL; each++) {
        if ((*each)->clusterer == NULL ||
            command_option(*each, dials->items[0].option->name) == NULL) {
            continue;
        }
        if (passed && steps > 0) {
            return (*each)->name;
        }
        passed = passed || *each == command_find(dials->language, argument->text);
        previous = passed ? previous : (*each)->name;
    }
    return steps > 0 ? argument->typed : previous;
}

static const char *step_whole(const Dials *dials, const Dial *dial, int steps, const State *state,
                              const Result *result, Arena *arena) {
    Argument argument = {0};
    Error unreadable;
    if (*dial->typed != NULL && argument_parse(dial->option, *dial->typed, NULL, arena, &argument,
                                               &unreadable) != STATUS_OK) {
        return *dial->typed;
    }
    switch (dial->option->type) {
    case OPTION_CHOICE:
        return step_choice(dial->option, &argument, steps);
    case OPTION_RESULT:
        return step_source(&argument, steps, state, result);
    case OPTION_COMMAND:
        return step_method(dials, &argument, steps);
    default:
        return step_number(dial->option, &argument, steps, result, arena);
    }
}

/* Clears the options that cannot stand with the dial's new value. */
static void clear_excluded(const Arguments *arguments, const Dial *dial) {
    for (size_t index = 0; index < command_option_count(arguments->command); index++) {
        const Option *other = &arguments->command->options[index];
        if (command_options_clash(dial->option, other) ||
            (dial->option->type == OPTION_COMMAND && !suits_method(other, *dial->typed))) {
            arguments->values[index] = (Argument){0};
        }
    }
}

/* Another method has options of its own, so only the range goes on to it. */
static void prune_passed(Words *passed, bool for_another) {
    size_t kept = 0;
    for (size_t index = 0; index < passed->count; index++) {
        const Word word = passed->items[index];
        if (word.typed != NULL && (!for_another || strstr(word.typed, "..") != NULL)) {
            passed->items[kept++] = word;
        }
    }
    passed->count = kept;
}

bool stepping_apply(const Dials *dials, size_t index, int steps, const State *state,
                    const Result *result, Arena *arena) {
    const Dial *dial = &dials->items[index];
    const char *typed = dial->part == DIAL_WHOLE
                            ? step_whole(dials, dial, steps, state, result, arena)
                            : step_range(dial, steps, arena);
    if (text_equal(typed ?: "", *dial->typed ?: "")) {
        return false;
    }
    *dial->typed = typed;
    clear_excluded(dials->arguments, dial);
    prune_passed(&dials->arguments->passed, dial->option->type == OPTION_COMMAND);
    return true;
}

/* A folded option without a default was settled by the data or the session. */
static bool is_worth_telling(const Option *option, const char *typed) {
    return option->fallback != NULL ? !text_equal(typed, option->fallback) : !option->folded;
}

const char *stepping_summary(const Language *language, const char *line, Arena *arena) {
    Arguments arguments;
    Error unreadable;
    if (arguments_parse(language, line, NULL, arena, &arguments, &unreadable) != STATUS_OK) {
        return line;
    }
    for (size_t index = 0; index < command_option_count(arguments.command); index++) {
        const Option *option = &arguments.command->options[index];
        const char **typed = &arguments.values[index].typed;
        const bool leads = option->positional || (index == 0 && !option->folded);
        if (!leads && !is_worth_telling(option, *typed ?: "")) {
            *typed = NULL;
        }
    }

    const Command *inner = find_inner(language, &arguments);
    for (size_t index = 0; inner != NULL && index < arguments.passed.count; index++) {
        Word *word = &arguments.passed.items[index];
        const Option *option = command_option(inner, word->name);
        if (option != NULL && !is_worth_telling(option, word->typed)) {
            word->typed = NULL;
        }
    }
    prune_passed(&arguments.passed, false);
    const Line summary = arguments_line(&arguments, arena);
    return script_line(arena, &summary, NULL);
}
