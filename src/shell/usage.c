#include "shell/usage.h"

#include "base/text.h"
#include "shell/arguments.h"
#include "shell/menus.h"

#include <ctype.h>
#include <string.h>

const char *usage_option_name(const Option *option, Arena *arena) {
    if (!option->positional) {
        return arena_format(arena, "%s=", option->name);
    }
    if (option->type == OPTION_COLUMNS || option->type == OPTION_EXPRESSION) {
        return option->type == OPTION_COLUMNS ? "COLS" : "EXPR";
    }
    BUFFER(name);
    for (const char *letter = option->name; *letter != '\0'; letter++) {
        buffer_format(name, "%c", toupper((unsigned char)*letter));
    }
    return buffer_keep(name, arena);
}

const char *usage_line(const Command *command, Arena *arena) {
    const size_t count = command_option_count(command);
    BUFFER(line);
    buffer_add(line, command->name);

    for (size_t index = 0; index < count; index++) {
        const Option *option = &command->options[index];
        if (option->positional) {
            buffer_add(line, option->type == OPTION_EXPRESSION && index > 0 ? " =" : "");
            buffer_format(line, option->required ? " %s" : " [%s]",
                          usage_option_name(option, arena));
        }
    }
    for (size_t index = 0; index < count; index++) {
        if (!command->options[index].positional) {
            buffer_format(line, " %s=", command->options[index].name);
        }
    }
    return buffer_keep(line, arena);
}

const char *usage_option_help(const Option *option, Arena *arena) {
    const bool has_range = option->type == OPTION_INTEGER || option->type == OPTION_NUMBER ||
                           option->type == OPTION_CHOICE || option->type == OPTION_OUTPUT_FILE;
    BUFFER(help);
    buffer_add(help, option->help);
    if (has_range && !text_equal(option->name, "seed")) {
        buffer_format(help, ": %s", argument_expectation(option, arena));
    }
    if (option->fallback != NULL) {
        buffer_format(help, " (default %s)", option->fallback);
    }
    return buffer_keep(help, arena);
}

const char *usage_example(const Command *command) {
    const char *example = command->example;
    while (!text_starts_with(example, command->name) && strstr(example, "; ") != NULL) {
        example = strstr(example, "; ") + 2;
    }
    return example;
}

void usage_describe(const Command *command, Report *report) {
    const char *line = usage_line(command, report->arena);
    report_text(report, "usage", line);
    report_text(report, "summary", command->summary);
    report_text(report, "example", command->example);
    report_say(report, "%s", line);
    report_say(report, "%s", command->help != NULL ? command->help : command->summary);

    if (command_option_count(command) > 0) {
        Grid *grid = report_grid(report, "options", NULL);
        grid_column(grid, "", GRID_TEXT, 0);
        grid_column(grid, "", GRID_TEXT, 0);
        for (const Option *option = command->options; option->name != NULL; option++) {
            grid_text(grid, usage_option_name(option, report->arena));
            grid_text(grid, usage_option_help(option, report->arena));
        }
    }
    if (command->example != NULL) {
        report_aside(report, "Example: %s", command->example);
    }
    if (command->keys != NULL) {
        report_aside(report, "JSON keys: %s", command->keys);
    }
}

static void list_section(const MenuSection *section, const char *menu, Report *report) {
    Grid *grid = report_grid(report, "commands",
                             arena_format(report->arena, "%s: %s", menu, section->question));
    grid_column(grid, "", GRID_TEXT, 0);
    grid_column(grid, "", GRID_TEXT, 0);
    for (size_t index = 0; index < section->count; index++) {
        const MenuEntry *entry = &section->entries[index];
        grid_text(grid, arena_format(report->arena, "  %-13s", entry->label));
        grid_text(grid, entry->summary);
    }
}

void usage_list(const Language *language, Report *report) {
    for (Menu menu = 0; menu < MENUS; menu++) {
        const MenuSections sections = menu_sections(language, menu, report->arena);
        for (size_t index = 0; index < sections.count; index++) {
            list_section(&sections.items[index], menu_name(menu), report);
        }
    }

    const char **names = NULL;
    size_t count = 0;
    for (const Command *const *command = language->commands; *command != NULL; command++) {
        ARENA_APPEND(report->arena, names, count, (*command)->name);
    }
    report_texts(report, "commands", names, count);
    report_aside(report,
                 "help COMMAND gives its options and an example; help syntax, the grammar.");
}
