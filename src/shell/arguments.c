/* Matching a statement's words to its command's options, and spelling them out again. */
#include "shell/arguments.h"

#include "base/text.h"
#include "matching.h"
#include "session/fingerprint.h"
#include "shell/usage.h"

#include <assert.h>
#include <string.h>

typedef struct Parser {
    const Command *command;
    const char **typed; /* for each option */
    Arguments *arguments;
    Arena *arena;
    Error *error;
} Parser;

static Status fail_unknown_option(const Parser *parser, const char *name) {
    const Command *command = parser->command;
    const char **names = NULL;
    size_t count = 0;
    Nearest nearest = {.word = name};
    for (const Option *option = command->options; option != NULL && option->name; option++) {
        if (!option->positional) {
            text_offer(&nearest, option->name);
            ARENA_APPEND(parser->arena, names, count, option->name);
        }
    }

    if (count == 0) {
        return FAIL(parser->error, "%s has no option %.80s=. Write: %s", command->name, name,
                    usage_line(command, parser->arena));
    }
    return FAIL(parser->error, "%s has no option %.80s=. Did you mean %s=? It takes %s.",
                command->name, name, nearest.best,
                text_list(parser->arena, names, count, "and", count));
}

/* A script puts the words in another order and adds more. So none may lean on its neighbours, as a
 * stray =, an open brace or a lone apostrophe would. */
static Status check_stands_alone(const Parser *parser, const char *typed, bool named) {
    SCRATCH(scratch);
    const char *probe = arena_format(scratch, "w %s%s z='}'", named ? "n=" : "", typed);
    const char *rest = probe;
    const char *start;
    size_t line = 0;
    size_t length;
    Words words;
    if (typed[0] == '\0' || (words_next_statement(&rest, &line, &start, &length) && *rest == '\0' &&
                             words_split(probe, scratch, &words, parser->error) == STATUS_OK &&
                             words.count == 3 && text_equal(words.items[1].typed, typed))) {
        return STATUS_OK;
    }
    return FAIL(parser->error,
                "It is not clear where %.80s begins and ends. If it is meant as it stands, put it "
                "in double quotes.",
                typed);
}

static bool has_plain_word(const Words *words) {
    bool found = false;
    for (size_t index = 0; index < words->count; index++) {
        found |= words->items[index].name == NULL;
    }
    return found;
}

/* In `sweep factor method=ml`, sweep has its own method, so the other is factor's. */
static Status take_named(const Parser *parser, const Words *words, const Word *word) {
    const Option *option = matching_option(parser->command, word->name);
    if (option != NULL && option->positional && parser->command->passes_options &&
        has_plain_word(words)) {
        option = NULL;
    }
    TRY(check_stands_alone(parser, word->typed, option == NULL || !option->positional));
    if (option == NULL && parser->command->passes_options) {
        Words *passed = &parser->arguments->passed;
        ARENA_APPEND(parser->arena, passed->items, passed->count, *word);
        return STATUS_OK;
    }
    if (option == NULL) {
        return fail_unknown_option(parser, word->name);
    }
    const char **typed = &parser->typed[option - parser->command->options];
    if (*typed != NULL) {
        return FAIL(parser->error, "%s= is given twice. Keep one of them.", option->name);
    }
    *typed = word->typed;
    return STATUS_OK;
}

static Status take_plain(const Parser *parser, const Words *words) {
    const Command *command = parser->command;
    const size_t count = command_option_count(command);
    size_t position = 0;
    BUFFER(many);

    for (size_t index = 0; index < words->count; index++) {
        const Word *word = &words->items[index];
        if (word->name != NULL) {
            continue;
        }
        while (position < count &&
               (!command->options[position].positional || parser->typed[position] != NULL ||
                command->options[position].type == OPTION_EXPRESSION)) {
            position++;
        }
        if (position == count) {
            return FAIL(parser->error,
                        "%s does not expect \"%.80s\". Options are written name=value, and text "
                        "with spaces goes in quotes: %s",
                        command->name, word->typed, usage_line(command, parser->arena));
        }
        TRY(check_stands_alone(parser, word->typed, false));
        if (matching_takes_many(&command->options[position])) {
            buffer_format(many, "%s%s", many->length > 0 ? " " : "", word->typed);
        } else {
            parser->typed[position] = word->typed;
        }
    }
    if (many->length > 0 || many->failed) {
        parser->typed[position] = buffer_keep(many, parser->arena);
    }
    return STATUS_OK;
}

/* Takes a command's expression off the end of `*text`. */
static Status take_expression(const Parser *parser, const char **text) {
    const Command *command = parser->command;
    for (size_t index = 0; index < command_option_count(command); index++) {
        if (command->options[index].type != OPTION_EXPRESSION) {
            continue;
        }
        const char *sign = index > 0 ? words_find_bare(*text, "=") : *text;
        if (index > 0 && (sign[0] == '\0' || sign[1] == '=')) {
            return FAIL(parser->error, "%s needs one = before its expression. Write: %s",
                        command->name, usage_line(command, parser->arena));
        }
        const char *expression = sign + (index > 0);
        expression += strspn(expression, " \t");
        parser->typed[index] = strchr(";#", *expression) == NULL ? expression : NULL;
        *text = arena_slice(parser->arena, *text, (size_t)(sign - *text));
    }
    return STATUS_OK;
}

static bool is_excluded(const Parser *parser, const Option *option) {
    const Command *command = parser->command;
    for (size_t index = 0; index < command_option_count(command); index++) {
        if (command_options_clash(option, &command->options[index]) &&
            parser->typed[index] != NULL) {
            return true;
        }
    }
    return false;
}

static Status read_value(const Parser *parser, size_t index, const char *folder) {
    const Command *command = parser->command;
    const Option *option = &command->options[index];
    Argument *argument = &parser->arguments->values[index];
    const char *typed = parser->typed[index];

    if (typed == NULL && option->required) {
        return FAIL(parser->error, "%s needs its %s: %s. Write: %s", command->name, option->name,
                    argument_expectation(option, parser->arena),
                    usage_line(command, parser->arena));
    }
    if (typed != NULL && option->excludes != NULL &&
        parser->typed[command_option(command, option->excludes) - command->options] != NULL) {
        return FAIL(parser->error, "Give either %s= or %s=, not both.", option->name,
                    option->excludes);
    }
    if (typed == NULL && (option->fallback == NULL || is_excluded(parser, option))) {
        return STATUS_OK;
    }
    TRY(argument_parse(option, typed != NULL ? typed : option->fallback, folder, parser->arena,
                       argument, parser->error));
    argument->given = typed != NULL;
    return STATUS_OK;
}

/* Any statement may have one, and it is no option of the command. */
static void take_fingerprint(const Parser *parser, const char *words, const Word *word) {
    Arguments *arguments = parser->arguments;
    const char *start = words + word->offset;
    const char *value = start + strcspn(start, "=") + 1;
    const size_t before = strlen(arguments->statement) - strlen(start);
    arguments->fingerprint = word->typed;
    arguments->statement =
        arena_format(parser->arena, "%.*s%s", (int)before - 1, arguments->statement,
                     value + strspn(value, " \t\r") + strlen(word->typed));
}

static bool is_fingerprint(const Parser *parser, const Word *word) {
    return text_equal(word->name, FINGERPRINT_OPTION) && word->typed[0] != '\0' &&
           parser->arguments->fingerprint == NULL &&
           !command_takes(parser->command, OPTION_EXPRESSION);
}

Status arguments_parse(const Language *language, const char *statement, const char *folder,
                       Arena *arena, Arguments *arguments, Error *error) {
    const size_t verb_length = strcspn(statement, " \t");
    const char *rest = statement + verb_length;
    *arguments = (Arguments){.statement = statement};
    const char *verb = arena_slice(arena, statement, verb_length);
    TRY(arena_check(arena, error));
    TRY(command_require(language, verb, &arguments->command, error));

    const size_t count = command_option_count(arguments->command);
    const Parser parser = {arguments->command, ARENA_ARRAY(arena, const char *, count), arguments,
                           arena, error};
    arguments->values = ARENA_ARRAY(arena, Argument, count);
    TRY(arena_check(arena, error));

    Words words;
    TRY(take_expression(&parser, &rest));
    TRY(words_split(rest, arena, &words, error));
    matching_join_words(arguments->command, &words, arena);
    for (size_t index = 0; index < words.count; index++) {
        const Word *word = &words.items[index];
        if (word->name != NULL && is_fingerprint(&parser, word)) {
            take_fingerprint(&parser, rest, word);
        } else if (word->name != NULL) {
            TRY(take_named(&parser, &words, word));
        }
    }
    TRY(take_plain(&parser, &words));
    TRY(arena_check(arena, error));

    for (size_t index = 0; index < count; index++) {
        TRY(read_value(&parser, index, folder));
    }
    return arena_check(arena, error);
}

bool arguments_file_word(const Command *command, const char *statement, Arena *arena,
                         const Option **option, const char **typed) {
    const size_t count = command != NULL ? command_option_count(command) : 0;
    size_t position = 0;
    size_t plain_before = 0;
    for (; position < count && !matching_names_file(&command->options[position]); position++) {
        plain_before += command->options[position].positional;
    }
    Words words;
    Error unparsed;
    if (position == count ||
        words_split(statement + strcspn(statement, " \t"), arena, &words, &unparsed) != STATUS_OK) {
        return false;
    }

    matching_join_words(command, &words, arena);
    *option = &command->options[position];
    *typed = NULL;
    for (size_t index = 0, plain = 0; index < words.count; index++) {
        const Word *word = &words.items[index];
        if (word->name != NULL ? text_equal(word->name, (*option)->name)
                               : (*option)->positional && plain++ == plain_before && !*typed) {
            *typed = word->typed;
        }
    }
    return *typed != NULL;
}

Argument *arguments_find(const Arguments *arguments, const char *name) {
    const Option *option = command_option(arguments->command, name);
    assert(option != NULL);
    return &arguments->values[option - arguments->command->options];
}

const char *arguments_path(const Arguments *arguments, OptionType type) {
    for (size_t index = 0; index < command_option_count(arguments->command); index++) {
        if (arguments->command->options[index].type == type && arguments->values[index].is_path) {
            return arguments->values[index].text;
        }
    }
    return NULL;
}

const char *arguments_data_source(const Arguments *arguments) {
    for (size_t index = 0; index < command_option_count(arguments->command); index++) {
        if (arguments->command->options[index].type == OPTION_DATA_FILE &&
            text_equal(arguments->values[index].text ?: "", "-")) {
            return ARGUMENT_INPUT_PATH;
        }
    }
    return arguments_path(arguments, OPTION_DATA_FILE);
}

static void add_passed(Buffer *text, const Words *passed) {
    for (size_t index = 0; index < passed->count; index++) {
        buffer_format(text, " %s=%s", passed->items[index].name, passed->items[index].typed);
    }
}

Line arguments_line(const Arguments *arguments, Arena *arena) {
    const Command *command = arguments->command;
    const size_t count = command_option_count(command);
    Line line = {.tail = ""};
    BUFFER(text);
    buffer_add(text, command->name);

    /* Positionals come first. One that follows a missing one needs its name. */
    bool has_gap = false;
    for (size_t turn = 0; turn < 2 * count; turn++) {
        const size_t index = turn < count ? turn : turn - count;
        const Option *option = &command->options[index];
        const Argument *argument = &arguments->values[index];
        if (option->positional != (turn < count) || argument->typed == NULL) {
            has_gap |= turn < count && option->positional;
            continue;
        }

        if (option->type == OPTION_EXPRESSION) {
            buffer_add(text, turn > 0 ? " = " : " ");
        } else if (option->positional && !has_gap) {
            buffer_add(text, " ");
        } else {
            buffer_format(text, " %s=", option->name);
        }
        if (argument->is_path && line.path == NULL) {
            line = (Line){.head = buffer_keep(text, arena), .path = argument->text};
            buffer_truncate(text, 0);
        } else {
            buffer_add(text, argument->typed);
        }
    }
    add_passed(text, &arguments->passed);
    *(line.path != NULL ? &line.tail : &line.head) = buffer_keep(text, arena);
    return line;
}
