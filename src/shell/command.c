#include "shell/command.h"

#include "base/text.h"

const Command *command_find(const Language *language, const char *name) {
    for (const Command *const *command = language->commands; *command != NULL; command++) {
        if (text_equal_ignoring_case((*command)->name, name)) {
            return *command;
        }
    }
    return NULL;
}

const Command *command_in_role(const Language *language, Role role) {
    const Command *const *command = language->commands;
    while (*command != NULL && (*command)->role != role) {
        command++;
    }
    return *command;
}

Status command_require(const Language *language, const char *name, const Command **command,
                       Error *error) {
    *command = command_find(language, name);
    if (*command != NULL) {
        return STATUS_OK;
    }
    Nearest nearest = {.word = name};
    for (const Command *const *known = language->commands; *known != NULL; known++) {
        text_offer(&nearest, (*known)->name);
    }
    return FAIL(error, "There is no command %.80s. Did you mean %s? help lists them all.", name,
                nearest.best);
}

size_t command_option_count(const Command *command) {
    size_t count = 0;
    while (command->options != NULL && command->options[count].name != NULL) {
        count++;
    }
    return count;
}

const Option *command_option(const Command *command, const char *name) {
    for (const Option *option = command->options; option != NULL && option->name; option++) {
        if (text_equal_ignoring_case(option->name, name)) {
            return option;
        }
    }
    return NULL;
}

bool command_options_clash(const Option *first, const Option *second) {
    return (first->excludes != NULL && text_equal(first->excludes, second->name)) ||
           (second->excludes != NULL && text_equal(second->excludes, first->name));
}

Topic command_topic(const Command *command) {
    const Topic *own = &command->topic;
    return (Topic){own->heading ?: command->name, own->method ?: command->name,
                   own->axis ?: "dimension", own->flagged ?: "outliers"};
}

const char *command_quicker(const Command *command) {
    return command->quicker ?: "work on fewer rows or columns";
}

bool command_takes(const Command *command, OptionType type) {
    for (size_t index = 0; index < command_option_count(command); index++) {
        if (command->options[index].type == type) {
            return true;
        }
    }
    return false;
}
