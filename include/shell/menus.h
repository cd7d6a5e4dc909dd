/* The commands, arranged by the question that each answers. The menus, help and the reference all
 * follow this. */
#pragma once

#include "shell/command.h"

typedef struct MenuEntry {
    const Command *command;
    const char *line; /* of one of its shortcuts; NULL for the command itself */
    const char *label;
    const char *summary;
} MenuEntry;

typedef struct MenuSection {
    const char *question;
    MenuEntry *entries;
    size_t count;
} MenuSection;

typedef struct MenuSections {
    MenuSection *items;
    size_t count;
} MenuSections;

const char *menu_name(Menu menu);

/* No section is empty. */
MenuSections menu_sections(const Language *language, Menu menu, Arena *arena);
