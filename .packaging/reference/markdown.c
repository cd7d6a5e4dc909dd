#include "reference.h"

#include "base/buffer.h"
#include "shell/menus.h"
#include "shell/usage.h"

#include <stdio.h>
#include <string.h>

static const char *escape(const char *text, Arena *arena) {
    BUFFER(escaped);
    for (const char *cursor = text; *cursor != '\0'; cursor++) {
        buffer_add(escaped, strchr("\\`*|<[", *cursor) != NULL ? "\\" : "");
        buffer_append(escaped, cursor, 1);
    }
    return buffer_keep(escaped, arena);
}

static void write_contents(const Language *language, Arena *arena) {
    puts("| Menu | Question | Commands |\n|---|---|---|");
    for (Menu menu = 0; menu < MENUS; menu++) {
        const MenuSections sections = menu_sections(language, menu, arena);
        for (size_t index = 0; index < sections.count; index++) {
            const MenuSection *section = &sections.items[index];
            printf("| %s | %s |", index == 0 ? menu_name(menu) : "", section->question);
            for (size_t place = 0; place < section->count; place++) {
                const MenuEntry *entry = &section->entries[place];
                printf("%s [%s](#%s)", place > 0 ? "," : "", entry->label, entry->command->name);
            }
            puts(" |");
        }
    }
}

static void write_command(const Command *command, Arena *arena) {
    printf("\n### %s\n\n`%s`\n\n%s\n", command->name, usage_line(command, arena),
           escape(command->help ?: command->summary, arena));

    if (command_option_count(command) > 0) {
        puts("\n| Option | Meaning |\n|---|---|");
        for (const Option *option = command->options; option->name != NULL; option++) {
            printf("| `%s` | %s |\n", usage_option_name(option, arena),
                   escape(usage_option_help(option, arena), arena));
        }
    }
    if (command->keys != NULL) {
        printf("\nJSON keys: %s.\n", escape(command->keys, arena));
    }
    if (command->example != NULL) {
        printf("\n    %s\n", command->example);
    }
}

void reference_write_markdown(const Language *language, Arena *arena) {
    puts("<!-- make docs writes this page from the commands' declarations. -->\n"
         "# Commands\n\n"
         "`help COMMAND` shows the same in the program. Each example runs after "
         "`open sample:penguins`.\n"
         "[scripts.md](scripts.md) has the syntax, and [language.md](language.md) has COLS and "
         "EXPR.\n");
    write_contents(language, arena);

    for (Menu menu = 0; menu < MENUS; menu++) {
        const MenuSections sections = menu_sections(language, menu, arena);
        for (size_t index = 0; index < sections.count; index++) {
            const MenuSection *section = &sections.items[index];
            printf("\n## %s: %s\n", menu_name(menu), section->question);
            for (size_t place = 0; place < section->count; place++) {
                if (section->entries[place].line == NULL) {
                    write_command(section->entries[place].command, arena);
                }
            }
        }
    }
}
