#include "explorer.h"

#include "base/text.h"

#include <string.h>

enum {
    PAGE_STEP = 10,
};

void overlay_close(Overlay *overlay) {
    list_clear(&overlay->all);
    list_clear(&overlay->shown);
    buffer_free(&overlay->typed);
    *overlay = (Overlay){.menu = overlay->menu};
}

static void begin(Overlay *overlay, OverlayKind kind, const char *title, PromptAnswer answer) {
    overlay_close(overlay);
    overlay->kind = kind;
    overlay->title = arena_text(&overlay->all.arena, title);
    overlay->answer = answer;
}

static void narrow(Overlay *overlay) {
    list_clear(&overlay->shown);
    for (size_t index = 0; index < overlay->all.count; index++) {
        if (strcasestr(overlay->all.items[index].label, buffer_text(&overlay->typed)) != NULL) {
            list_add(&overlay->shown, overlay->all.items[index]);
        }
    }
}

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

/* A command that needs words, or whose point is its words, waits in the prompt for them. A
 * clustering starts from a k that is easy to read, and the arrows do the rest. */
static const char *menu_command(const Command *command, Arena *arena) {
    const Option *first = command->options;
    const bool needs_words =
        first != NULL && (first->required || command->menu == MENU_SHOW ||
                          (first->positional && command->effect == EFFECT_CHANGES));
    if (command->clusterer != NULL && text_equal(first != NULL ? first->name : "", "k")) {
        return arena_format(arena, "%s k=3", command->name);
    }
    return needs_words ? arena_format(arena, "%s ", command->name) : command->name;
}

void overlay_open_menu(Explorer *explorer, Menu menu, const Binding *bindings) {
    Overlay *overlay = &explorer->overlay;
    SCRATCH(scratch);
    begin(overlay, OVERLAY_MENU, menu_name(menu), prompt_offer);
    overlay->menu = menu;

    for (const Command *const *command = engine_language(explorer->engine)->commands;
         *command != NULL; command++) {
        const Binding *binding = binding_of(*command, bindings);
        if ((*command)->menu == menu) {
            list_add(&overlay->all,
                     (ListItem){(*command)->name, (*command)->summary,
                                binding ? binding->label : NULL,
                                binding ? binding->command : menu_command(*command, scratch)});
        }
    }
    narrow(overlay);
}

void overlay_choose_column(Explorer *explorer, const char *title, bool only_numbers,
                           const char *none, PromptAnswer answer) {
    Overlay *overlay = &explorer->overlay;
    const Table *table = &explorer->data.sheet.table;
    begin(overlay, OVERLAY_CHOICE, title, answer);

    if (none != NULL) {
        list_add(&overlay->all, (ListItem){.label = none, .value = ""});
    }
    for (size_t index = 0; index < table->column_count; index++) {
        const Column *column = table->columns[index];
        if (column->numbers != NULL || !only_numbers) {
            const char *detail = column->description ?: column_type_name(column->type);
            list_add(&overlay->all, (ListItem){column->name, detail, NULL, column->name});
        }
    }
    narrow(overlay);
}

void overlay_ask(Explorer *explorer, const char *question, PromptAnswer answer, const char *value) {
    Overlay *overlay = &explorer->overlay;
    begin(overlay, OVERLAY_QUESTION, question, answer);
    overlay->value = arena_text(&overlay->all.arena, value);
}

static void give_answer(Explorer *explorer, const char *value) {
    SCRATCH(scratch);
    const PromptAnswer answer = explorer->overlay.answer;
    const char *copy = arena_optional_text(scratch, value);
    overlay_close(&explorer->overlay);
    if (copy != NULL) {
        answer(explorer, copy);
    }
}

static void choose_selected(Explorer *explorer) {
    const ListItem *item = list_selected(&explorer->overlay.shown);
    give_answer(explorer, item != NULL ? item->value : NULL);
}

/* Letters move only where they are not being typed. */
static int vertical_steps(int key, bool letters_move) {
    switch (letters_move || key >= KEY_MIN ? key : 0) {
    case KEY_UP:
    case 'k':
        return -1;
    case KEY_DOWN:
    case 'j':
        return 1;
    case KEY_PPAGE:
        return -PAGE_STEP;
    case KEY_NPAGE:
    case ' ':
        return PAGE_STEP;
    default:
        return 0;
    }
}

static void handle_typing(Overlay *overlay, int key) {
    if (key == KEY_BACKSPACE || key == '\177' || key == KEY_CONTROL('h')) {
        const char *typed = buffer_text(&overlay->typed);
        size_t last = 0;
        for (const char *cursor = typed; *cursor != '\0'; text_next_safe(&cursor, false)) {
            last = (size_t)(cursor - typed);
        }
        buffer_truncate(&overlay->typed, last);
    } else if (key >= ' ' && key < KEY_MIN) {
        buffer_append(&overlay->typed, &(char){(char)key}, 1);
    }
    narrow(overlay);
}

void overlay_scroll(Explorer *explorer, int steps) {
    Overlay *overlay = &explorer->overlay;
    list_move(&overlay->shown, steps);
    overlay->first_line = (size_t)int_max(0, (int)overlay->first_line + steps);
}

bool overlay_handle_key(Explorer *explorer, int key) {
    Overlay *overlay = &explorer->overlay;
    const int steps = vertical_steps(key, overlay->kind != OVERLAY_CHOICE);

    if (overlay->kind == OVERLAY_QUESTION) {
        give_answer(explorer, key == 'y' || key == 'Y' ? overlay->value : NULL);
    } else if (steps != 0) {
        overlay_scroll(explorer, steps);
    } else if (key == KEY_ESCAPE || overlay->kind == OVERLAY_HELP) {
        overlay_close(overlay);
    } else if (key == '\r' || key == '\n' || key == KEY_ENTER) {
        choose_selected(explorer);
    } else if (overlay->kind == OVERLAY_MENU) {
        return false;
    } else {
        handle_typing(overlay, key);
    }
    return true;
}

void overlay_click(Explorer *explorer, int column, int line) {
    Overlay *overlay = &explorer->overlay;
    const Area inside = area_inside(overlay->frame);
    if (area_holds(inside, column, line) && list_point(&overlay->shown, line - inside.top)) {
        choose_selected(explorer);
    } else {
        overlay_close(overlay);
    }
}

const char *overlay_hint(const Overlay *overlay) {
    static const char *const hints[] = {
        [OVERLAY_MENU] = "Arrows move, Enter runs, Esc closes",
        [OVERLAY_CHOICE] = "Type to narrow the list; arrows move, Enter chooses, Esc closes",
        [OVERLAY_HELP] = "Arrows scroll; any other key closes",
        [OVERLAY_QUESTION] = "y for yes; any other key for no",
    };
    return hints[overlay->kind];
}
