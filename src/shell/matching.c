#include "matching.h"

#include "base/macros.h"
#include "base/text.h"
#include "session/script.h"

/* What scikit-learn and R call our options. Either name will do. */
static const char *const familiar_names[][2] = {
    {"n_clusters", "k"},
    {"centers", "k"},
    {"n_components", "n"},
    {"n_components", "k"},
    {"random_state", "seed"},
    {"nstart", "n_init"},
    {"nfactors", "n"},
    {"sep", "delimiter"},
    {"colour", "color"},
    {"rotation", "rotate"},
    {"covariance_type", "covariance"},
    {"distance_threshold", "height"},
    {"n_iter", "max_iter"},
};

const Option *matching_option(const Command *command, const char *name) {
    const Option *option = command_option(command, name);
    for (size_t index = 0; option == NULL && index < COUNT_OF(familiar_names); index++) {
        if (text_equal(name, familiar_names[index][0])) {
            option = command_option(command, familiar_names[index][1]);
        }
    }
    return option;
}

bool matching_names_file(const Option *option) {
    return option->type == OPTION_DATA_FILE || option->type == OPTION_SCRIPT_FILE ||
           option->type == OPTION_OUTPUT_FILE || option->type == OPTION_FIT;
}

bool matching_takes_many(const Option *option) {
    return option->type == OPTION_COLUMNS || option->type == OPTION_WORDS;
}

static bool may_hold_spaces(const Option *option, const char *typed) {
    return option != NULL && (option->is_phrase || matching_names_file(option)) &&
           typed[0] != '\0' && !words_opens_quote(typed, typed) &&
           !(option->type == OPTION_OUTPUT_FILE && argument_has_ending(option, typed));
}

/* How many positionals are left for plain words to fill; SIZE_MAX if one takes any number. */
static size_t count_places(const Command *command, const Words *words) {
    size_t places = 0;
    for (const Option *option = command->options; option != NULL && option->name; option++) {
        bool is_open = option->positional && option->type != OPTION_EXPRESSION;
        for (size_t index = 0; index < words->count; index++) {
            const char *name = words->items[index].name;
            is_open &= name == NULL || matching_option(command, name) != option;
        }
        if (is_open && matching_takes_many(option)) {
            return SIZE_MAX;
        }
        places += is_open;
    }
    return places;
}

void matching_join_words(const Command *command, Words *words, Arena *arena) {
    const Option *last = NULL;
    for (const Option *option = command->options; option != NULL && option->name; option++) {
        last = option->positional && option->type != OPTION_EXPRESSION ? option : last;
    }
    size_t places = count_places(command, words);
    size_t kept = 0;
    for (size_t index = 0; index < words->count; index++) {
        Word word = words->items[index];
        places -= word.name == NULL && places > 0;
        const Option *option = word.name != NULL ? matching_option(command, word.name) : last;
        BUFFER(text);
        for (; places == 0 && may_hold_spaces(option, word.typed) && index + 1 < words->count &&
               words->items[index + 1].name == NULL;
             index++) {
            buffer_format(text, " %s", words_unquote(arena, words->items[index + 1].typed));
        }
        if (text->length > 0 || text->failed) {
            word.typed =
                script_quote(arena, arena_format(arena, "%s%s", words_unquote(arena, word.typed),
                                                 buffer_keep(text, arena)));
        }
        words->items[kept++] = word;
    }
    words->count = kept;
}
