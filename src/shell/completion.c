#include "shell/completion.h"

#include "base/embedded.h"
#include "base/text.h"
#include "session/script.h"
#include "shell/words.h"

#include <string.h>
#include <strings.h>

typedef struct Search {
    const Language *language;
    const State *state;
    const char *word;
    bool in_backticks;
    Arena *arena;
    Completion found;
} Search;

static void offer_as(Search *search, const char *name, const char *typed) {
    if (strncasecmp(name, search->word, strlen(search->word)) == 0) {
        ARENA_APPEND(search->arena, search->found.words, search->found.count, typed);
    }
}

static void offer(Search *search, const char *word) {
    offer_as(search, word, word);
}

static void offer_commands(Search *search, bool only_clusterings) {
    for (const Command *const *command = search->language->commands; *command != NULL; command++) {
        if (!only_clusterings || (*command)->clusterer != NULL) {
            offer(search, (*command)->name);
        }
    }
}

static void offer_columns(Search *search) {
    if (search->state->dataset == NULL) {
        return;
    }
    const Table table = state_table(search->state, search->arena);
    for (size_t index = 0; index < table.column_count; index++) {
        const char *name = table.columns[index]->name;
        const char *quoted = script_quote_name(search->arena, name);
        if (search->in_backticks && quoted[0] == '`') {
            quoted = arena_slice(search->arena, quoted + 1, strlen(quoted) - 2);
        }
        offer_as(search, name, quoted);
    }
}

static void offer_kinds(Search *search, const PlotKind *kinds) {
    for (; kinds != NULL && kinds->name != NULL; kinds++) {
        offer(search, kinds->name);
    }
}

static void offer_results(Search *search, bool their_plots) {
    for (size_t index = 0; index < search->state->result_count; index++) {
        const Result *result = search->state->results[index].result;
        if (their_plots) {
            offer_kinds(search, result->plots);
        } else {
            offer(search, result->name);
        }
    }
}

static void offer_samples(Search *search) {
    static const char folder[] = "samples/";
    for (const EmbeddedFile *file = embedded_files; file->path != NULL; file++) {
        if (text_starts_with(file->path, folder)) {
            const char *name = file->path + strlen(folder);
            offer(search,
                  arena_format(search->arena, "sample:%.*s", (int)strcspn(name, "."), name));
        }
    }
}

static void offer_values(Search *search, const Command *command, const Option *option) {
    switch (option->type) {
    case OPTION_CHOICE:
        for (const char *const *choice = option->choices; *choice != NULL; choice++) {
            offer(search, *choice);
        }
        break;
    case OPTION_COLUMN:
    case OPTION_COLUMNS:
    case OPTION_GROUPS:
    case OPTION_EXPRESSION:
        offer_columns(search);
        break;
    case OPTION_PLOT:
        offer_kinds(search, search->language->data_plots);
        /* fall through */
    case OPTION_RESULT:
        offer_results(search, option->type == OPTION_PLOT);
        break;
    case OPTION_FIT:
        offer_results(search, false);
        search->found.files = search->found.count == 0;
        break;
    case OPTION_COMMAND:
        offer_commands(search, command->passes_options);
        break;
    case OPTION_DATA_FILE:
        offer_samples(search);
        /* fall through */
    case OPTION_SCRIPT_FILE:
    case OPTION_OUTPUT_FILE:
        search->found.files = true;
        break;
    default:
        break;
    }
}

static void offer_option_names(Search *search, const Command *command, const Words *words) {
    for (const Option *option = command->options; option != NULL && option->name; option++) {
        bool given = option->positional;
        for (size_t index = 0; index < words->count; index++) {
            given |= words->items[index].name && text_equal(words->items[index].name, option->name);
        }
        if (!given) {
            offer(search, arena_format(search->arena, "%s=", option->name));
        }
    }
}

/* The positional that the next plain word would fill, or NULL. The verb is the first word. */
static const Option *next_positional(const Command *command, const Words *words) {
    size_t plain = 0;
    for (size_t index = 1; index < words->count; index++) {
        plain += words->items[index].name == NULL;
    }
    for (const Option *option = command->options; option != NULL && option->name; option++) {
        const bool takes_many = option->type == OPTION_COLUMNS || option->type == OPTION_EXPRESSION;
        if (option->positional && (plain-- == 0 || takes_many)) {
            return option;
        }
    }
    return NULL;
}

static bool takes_expression(const Command *command) {
    const size_t count = command_option_count(command);
    return count > 0 && command->options[count - 1].type == OPTION_EXPRESSION;
}

static void offer_arguments(Search *search, const Command *command, const char *statement) {
    Words words;
    Error unclosed_quote;
    if (takes_expression(command)) {
        offer_columns(search);
        return;
    }
    if (words_split(statement, search->arena, &words, &unclosed_quote) != STATUS_OK) {
        search->found.files = true;
        return;
    }

    const Command *passed_to = command->passes_options && words.count > 1
                                   ? command_find(search->language, words.items[1].typed)
                                   : NULL;
    const char *name = words.items[words.count - 1].name;
    if (name != NULL && !text_ends_with(statement, " ")) {
        const Option *option = command_option(command, name);
        option = option == NULL && passed_to != NULL ? command_option(passed_to, name) : option;
        if (option != NULL) {
            offer_values(search, command, option);
        }
        return;
    }

    const Option *positional = next_positional(command, &words);
    if (positional != NULL) {
        offer_values(search, command, positional);
    }
    if (!search->in_backticks && (positional == NULL || !positional->required || words.count > 1)) {
        offer_option_names(search, passed_to != NULL ? passed_to : command, &words);
    }
}

static const char *last_statement(const char *line) {
    for (const char *end = words_find_bare(line, ";\n"); *end != '\0';
         end = words_find_bare(line, ";\n")) {
        line = end + 1;
    }
    return line + strspn(line, " \t");
}

const Command *completion_command(const Language *language, const char *line, Arena *arena) {
    const char *statement = last_statement(line);
    return command_find(language, arena_slice(arena, statement, strcspn(statement, " \t")));
}

Completion completion_find(const Language *language, const State *state, const char *before,
                           const char *word, Arena *arena) {
    const char *statement = last_statement(before);
    const Command *command = completion_command(language, before, arena);
    Search search = {language, state, word, text_ends_with(before, "`"), arena, {0}};

    if (*statement == '\0') {
        offer_commands(&search, false);
    } else if (command != NULL) {
        offer_arguments(&search, command,
                        arena_slice(arena, statement, strlen(statement) - search.in_backticks));
    }
    return search.found;
}
