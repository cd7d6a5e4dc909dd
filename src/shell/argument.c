/* Reading one value by its option's type. */
#include "shell/arguments.h"

#include "base/limits.h"
#include "base/path.h"
#include "base/text.h"
#include "session/script.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Every whole number up to here is exact in a double, and fits any count. */
static const double largest_integer = 1e15;

static const char *list_choices(const Option *option, Arena *arena) {
    size_t count = 0;
    while (option->choices[count] != NULL) {
        count++;
    }
    return text_list(arena, option->choices, count, "or", count);
}

static const char *describe_range(const Option *option, Arena *arena) {
    const char *kind = option->type == OPTION_INTEGER ? "a whole number" : "a number";
    const NumberText least = number_exact(option->least);
    const NumberText most = number_exact(option->most);

    if (option->unbounded) {
        return kind;
    }
    if (option->most == 0) {
        return arena_format(arena, option->above_least ? "%s above %s" : "%s of %s or more", kind,
                            least.text);
    }
    return arena_format(arena,
                        option->above_least ? "%s above %s and up to %s" : "%s from %s to %s", kind,
                        least.text, most.text);
}

const char *argument_expectation(const Option *option, Arena *arena) {
    static const char *const expectations[] = {
        [OPTION_TEXT] = "text",
        [OPTION_NUMBERS] = "a list of numbers",
        [OPTION_TEXTS] = "a list",
        [OPTION_COLUMN] = "a column",
        [OPTION_COLUMNS] = "columns",
        [OPTION_RESULT] = "a result",
        [OPTION_FIT] = "a result or a saved model",
        [OPTION_GROUPS] = "a clustering or a column",
        [OPTION_COMMAND] = "a command",
        [OPTION_PLOT] = "a kind of plot",
        [OPTION_DATA_FILE] = "a data file",
        [OPTION_SCRIPT_FILE] = "a script",
        [OPTION_EXPRESSION] = "an expression",
        [OPTION_WORDS] = "words",
    };
    switch (option->type) {
    case OPTION_INTEGER:
    case OPTION_NUMBER:
        return describe_range(option, arena);
    case OPTION_CHOICE:
        return list_choices(option, arena);
    case OPTION_OUTPUT_FILE:
        return arena_format(arena, "a file whose name ends in %s", list_choices(option, arena));
    default:
        return expectations[option->type];
    }
}

static bool is_in_range(const Option *option, double number) {
    if (option->type == OPTION_INTEGER &&
        (number != floor(number) || fabs(number) > largest_integer)) {
        return false;
    }
    const bool high_enough = option->above_least ? number > option->least : number >= option->least;
    return option->unbounded || (high_enough && (option->most == 0 || number <= option->most));
}

static Status parse_number(const Option *option, Arena *arena, Argument *argument, Error *error) {
    const char *text = argument->text;
    if (number_parse(text, strlen(text), &argument->number) &&
        is_in_range(option, argument->number)) {
        return STATUS_OK;
    }
    const bool is_word = isalpha((unsigned char)text[0]);
    const char *hint = strstr(text, "..") != NULL  ? " To try a range of values, use sweep."
                       : strchr(text, ',') != NULL ? " Write decimals with a point."
                       : is_word && option->fallback == NULL && !option->required
                           ? " For the usual value, leave it out."
                           : "";
    return FAIL(error, "%s must be %s, not \"%.80s\".%s", option->name,
                argument_expectation(option, arena), text, hint);
}

static Status parse_choice(const Option *option, Arena *arena, Argument *argument, Error *error) {
    Nearest nearest = {.word = argument->text};
    for (size_t index = 0; option->choices[index] != NULL; index++) {
        if (text_equal_ignoring_case(option->choices[index], argument->text)) {
            argument->text = option->choices[index];
            argument->number = (double)index;
            return STATUS_OK;
        }
        text_offer(&nearest, option->choices[index]);
    }
    return FAIL(error, "%s must be %s, not \"%.80s\".%s", option->name, list_choices(option, arena),
                argument->text, text_suggestion(arena, &nearest));
}

/* The step of a range that names none: 1, or else a round one that gives five to ten values. */
static double usual_step(double first, double last) {
    if (first == last || (first == floor(first) && last == floor(last))) {
        return 1;
    }
    const double least = fabs(last - first) / 10;
    const double power = pow(10, floor(log10(least)));
    const double factor = least / power;
    return power * (factor <= 1.000001 ? 1 : factor <= 2.000001 ? 2 : factor <= 5.000001 ? 5 : 10);
}

bool argument_parse_range(const char *item, double parts[static 3]) {
    size_t count = 0;
    for (const char *cursor = item; cursor != NULL; count++) {
        const char *dots = strstr(cursor, "..");
        const size_t length = dots != NULL ? (size_t)(dots - cursor) : strlen(cursor);
        if (count == 3 || !number_parse(cursor, length, &parts[count])) {
            return false;
        }
        cursor = dots != NULL ? dots + 2 : NULL;
    }
    parts[1] = count > 1 ? parts[1] : parts[0];
    parts[2] = count > 2 ? parts[2] : usual_step(parts[0], parts[1]);
    return parts[2] > 0;
}

/* Three steps of 0.1 should be 0.3, as typed. */
static double tidy(double number) {
    NumberText rounded;
    snprintf(rounded.text, sizeof rounded.text, "%.14g", number);
    return strtod(rounded.text, NULL);
}

static TextList split_list(const char *typed, const char *separators, Arena *arena) {
    const char **items = NULL;
    size_t count = 0;
    for (const char *cursor = typed; *cursor != '\0';) {
        cursor += strspn(cursor, " \t");
        const char *end = words_find_bare(cursor, separators);
        if (end > cursor) {
            const char *item = arena_slice(arena, cursor, (size_t)(end - cursor));
            ARENA_APPEND(arena, items, count, words_unquote(arena, item));
        }
        cursor = *end != '\0' ? end + 1 : end;
    }
    return (TextList){count, items};
}

Status argument_parse_numbers(const char *name, const char *text, Arena *arena, NumberList *list,
                              Error *error) {
    const TextList items = split_list(text, ", ", arena);
    double *values = NULL;
    size_t count = 0;

    for (size_t index = 0; index < items.count; index++) {
        double range[3] = {0};
        if (!argument_parse_range(items.items[index], range)) {
            return FAIL(error, "%s takes numbers and ranges, such as 1,3 or 2..10, not \"%.80s\".",
                        name, items.items[index]);
        }
        if (range[1] < range[0]) {
            return FAIL(error, "The range %.80s runs backwards. Put the smaller number first.",
                        items.items[index]);
        }
        const double steps = floor((range[1] - range[0]) / range[2] + 1e-9);
        if (!(steps + (double)count < (double)LIMIT_LIST_ITEMS)) {
            return FAIL(error, "%s has more than the limit of %s values. Give a shorter range.",
                        name, number_grouped(LIMIT_LIST_ITEMS).text);
        }
        for (size_t step = 0; step <= (size_t)steps; step++) {
            const double value = step == 0 ? range[0] : tidy(range[0] + (double)step * range[2]);
            ARENA_APPEND(arena, values, count, value);
        }
    }
    TRY(arena_check(arena, error));
    if (count == 0) {
        return FAIL(error, "%s needs at least one number.", name);
    }
    *list = (NumberList){count, values};
    return STATUS_OK;
}

/* People quote names as they would any text, but COLS knows only backticks. */
static const char *backtick_names(const char *typed, Arena *arena) {
    BUFFER(text);
    for (const char *cursor = typed; *cursor != '\0';) {
        const char *end = words_find_bare(cursor, " ,:");
        const char *item = arena_slice(arena, cursor, (size_t)(end - cursor));
        const size_t sign = item[0] == '-';
        if (item[sign] == '"' || item[sign] == '\'') {
            buffer_append(text, item, sign);
            item = script_quote_name(arena, words_unquote(arena, item + sign));
        }
        buffer_add(text, item);
        buffer_append(text, end, *end != '\0');
        cursor = *end != '\0' ? end + 1 : end;
    }
    return buffer_keep(text, arena);
}

bool argument_has_ending(const Option *option, const char *name) {
    const char *const *ending = option->choices;
    while (*ending != NULL && !text_ends_with(name, *ending)) {
        ending++;
    }
    return *ending != NULL;
}

static Status parse_file(const Option *option, const char *folder, Arena *arena, Argument *argument,
                         Error *error) {
    const char *name = argument->text;
    if (option->type == OPTION_OUTPUT_FILE) {
        /* Standard output takes CSV. */
        if (text_equal(name, "-") && argument_has_ending(option, ".csv")) {
            return STATUS_OK;
        }
        if (!argument_has_ending(option, name)) {
            return FAIL(error,
                        "The name %.200s must end in %s, so that no other kind of file is "
                        "overwritten.",
                        name, list_choices(option, arena));
        }
    }
    const bool is_special = text_equal(name, "-") || strncasecmp(name, "sample:", 7) == 0;
    if (option->type != OPTION_DATA_FILE || !is_special) {
        argument->text = path_resolve(arena, folder, name);
        argument->is_path = true;
    }
    return STATUS_OK;
}

Status argument_parse(const Option *option, const char *typed, const char *folder, Arena *arena,
                      Argument *argument, Error *error) {
    *argument = (Argument){.typed = typed, .text = words_unquote(arena, typed)};
    if (typed[0] == '\0') {
        return FAIL(error, "%s= needs a value: %s.", option->name,
                    argument_expectation(option, arena));
    }

    switch (option->type) {
    case OPTION_INTEGER:
    case OPTION_NUMBER:
        return parse_number(option, arena, argument, error);
    case OPTION_CHOICE:
        return parse_choice(option, arena, argument, error);
    case OPTION_NUMBERS:
        return argument_parse_numbers(option->name, argument->text, arena, &argument->numbers,
                                      error);
    case OPTION_TEXTS:
    case OPTION_WORDS:
        argument->texts = split_list(typed, option->type == OPTION_WORDS ? ", " : ",", arena);
        break;
    case OPTION_COLUMNS:
        argument->text = backtick_names(typed, arena);
        break;
    case OPTION_EXPRESSION:
        argument->text = typed;
        break;
    case OPTION_FIT:
        return text_ends_with(argument->text, option->choices[0])
                   ? parse_file(option, folder, arena, argument, error)
                   : STATUS_OK;
    case OPTION_DATA_FILE:
    case OPTION_SCRIPT_FILE:
    case OPTION_OUTPUT_FILE:
        return parse_file(option, folder, arena, argument, error);
    default:
        break;
    }
    if (argument->texts.count > LIMIT_LIST_ITEMS) {
        return FAIL(error, "%s has more than the limit of %s values. Give a shorter list.",
                    option->name, number_grouped(LIMIT_LIST_ITEMS).text);
    }
    return STATUS_OK;
}
