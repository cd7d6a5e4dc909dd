#include "../explorer.h"

#include "base/text.h"
#include "finder.h"
#include "shell/usage.h"

#include <string.h>

static const Binding *binding_of(const Command *command, const Binding *bindings) {
    const size_t length = strlen(command->name);
    for (const Binding *binding = bindings; binding->keys[0] != 0; binding++) {
        if (binding->label != NULL && strlen(binding->label) == 1 && binding->command != NULL &&
            text_starts_with(binding->command, command->name) &&
            strcspn(binding->command, " ") == length) {
            return binding;
        }
    }
    return NULL;
}

void menu_choose_key(Explorer *explorer, const ListItem *item) {
    binding_act(explorer, item->subject);
}

static void choose_command(Explorer *explorer, const ListItem *item) {
    asking_begin(explorer, item->subject);
}

static void choose_line(Explorer *explorer, const ListItem *item) {
    prompt_run(explorer, item->value);
}

ListItem menu_item(const MenuEntry *entry, const Binding *bindings, Arena *arena) {
    const Command *command = entry->command;
    const Binding *binding = binding_of(command, bindings);
    ListItem item = {.label = entry->label,
                     .detail = entry->summary,
                     .value = entry->line ?: command->name,
                     .choose = choose_line};
    if (entry->line == NULL) {
        item.key = binding != NULL ? binding->label : NULL;
        item.note = arena_format(arena, "e.g. %s", usage_example(command));
        item.choose = binding != NULL ? menu_choose_key : choose_command;
        item.subject = binding != NULL ? (const void *)binding : command;
    }
    return item;
}

static void add_section(List *list, const MenuSection *section, const Binding *bindings) {
    SCRATCH(scratch);
    BUFFER(names);
    for (size_t index = 0; index < section->count; index++) {
        if (section->entries[index].line == NULL) {
            buffer_format(names, "%s%s", index > 0 ? " " : "", section->entries[index].label);
        }
    }
    list_add(list, (ListItem){section->question, buffer_text(names), .role = LIST_FOLD});

    for (size_t index = 0; index < section->count; index++) {
        ListItem item = menu_item(&section->entries[index], bindings, scratch);
        item.is_inner = true;
        list_add(list, item);
    }
}

void menu_open(Explorer *explorer, Menu menu, const Binding *bindings) {
    Overlay *overlay = &explorer->overlay;
    SCRATCH(scratch);
    const MenuSections sections = menu_sections(engine_language(explorer->engine), menu, scratch);
    overlay_begin(overlay, OVERLAY_MENU, menu_name(menu), NULL);
    overlay->menu = menu;
    for (size_t index = 0; index < sections.count; index++) {
        add_section(&overlay->list, &sections.items[index], bindings);
    }
    overlay_show_list(explorer);
}
