/* libFuzzer's entry to the command grammar: any text must give errors, or statements that mean the
 * same once a script has spelled them out. A variable's value never changes a statement's shape. */
#include "base/text.h"
#include "commands/list.h"
#include "session/script.h"
#include "shell/arguments.h"
#include "shell/completion.h"
#include "shell/engine/variables.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const char *const variables[] = {
    "A=3", "B=x y; quit # z", "C=\"'`\\", "D=a=b\nquit", "E=", "F=1,2,", "G={", "H=$A", NULL,
};

static const Column plain = {.name = "a", .rows = 1, .numbers = (const double[]){1}};
static const Column odd = {.name = "b `c`", .rows = 1, .numbers = (const double[]){2}};
static const Table table = {
    .rows = 1,
    .column_count = 2,
    .columns = (const Column *const[]){&plain, &odd},
};

static void require(bool holds, const char *problem, const char *typed, const char *became) {
    if (!holds) {
        fprintf(stderr, "%s\n  typed:  [%s]\n  became: [%s]\n", problem, typed, became);
        abort();
    }
}

static bool is_one_statement(const char *text) {
    const char *cursor = text;
    const char *start;
    size_t line = 0;
    size_t length;
    return words_next_statement(&cursor, &line, &start, &length) && *cursor == '\0';
}

static bool parse(const char *statement, Arena *arena, Arguments *arguments) {
    const char *filled;
    Error error;
    return variables_fill(statement, variables, arena, &filled, &error) == STATUS_OK &&
           arguments_parse(commands_language(), filled, "/folder", arena, arguments, &error) ==
               STATUS_OK;
}

static bool same_value(const Argument *first, const Argument *second) {
    if (first->text == NULL || second->text == NULL) {
        return first->text == second->text;
    }
    return text_equal(first->text, second->text) && first->texts.count == second->texts.count;
}

static void check_statement(const char *statement) {
    SCRATCH(scratch);
    Arguments typed;
    if (!parse(statement, scratch, &typed)) {
        return;
    }
    const Line line = arguments_line(&typed, scratch);
    const char *saved = script_protect_dollars(scratch, script_line(scratch, &line, NULL));
    Arguments replayed;
    require(is_one_statement(saved), "It is no longer one statement.", statement, saved);
    require(parse(saved, scratch, &replayed), "It no longer parses.", statement, saved);

    for (size_t index = 0; index < command_option_count(typed.command); index++) {
        require(same_value(&typed.values[index], &replayed.values[index]), "A value changed.",
                statement, saved);
    }
    require(typed.passed.count == replayed.passed.count, "An option was lost.", statement, saved);
}

static void complete(const char *text, size_t split) {
    SCRATCH(scratch);
    State *state = state_begin(NULL);
    state_open(state, "fuzz", &table, NULL);
    const Completion found = completion_find(
        commands_language(), state, arena_slice(scratch, text, split), text + split, scratch);
    for (size_t index = 0; index < found.count; index++) {
        require(found.words[index][0] != '\0', "An empty word is offered.", text, "");
    }
    arena_release(state->arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    SCRATCH(scratch);
    const char *text = arena_slice(scratch, (const char *)data, size);
    const char *cursor = text;
    const char *start;
    size_t line = 0;
    size_t length;
    while (words_next_statement(&cursor, &line, &start, &length)) {
        check_statement(arena_slice(scratch, start, length));
    }

    length = strlen(text);
    complete(text, length);
    complete(text, length - (length > 0));
    return 0;
}
