#include "explorer.h"

#include "base/macros.h"
#include "base/text.h"

#include <string.h>

enum {
    PAGE_STEP = 10,
    HELP_WIDTH = 80,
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

static const Binding *binding_of(const Command *command) {
    const size_t length = strlen(command->name);
    for (const Binding *binding = global_bindings; binding->keys[0] != 0; binding++) {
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

void overlay_open_menu(Explorer *explorer, Menu menu) {
    Overlay *overlay = &explorer->overlay;
    SCRATCH(scratch);
    begin(overlay, OVERLAY_MENU, command_menu_name(menu), explorer_offer);
    overlay->menu = menu;

    for (const Command *const *command = engine_language(explorer->engine)->commands;
         *command != NULL; command++) {
        const Binding *binding = binding_of(*command);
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

static void handle_menu_key(Explorer *explorer, int key) {
    const Menu menu = explorer->overlay.menu;
    if (key == KEY_LEFT || key == 'h' || key == KEY_BTAB) {
        overlay_open_menu(explorer, (menu + MENUS - 1) % MENUS);
    } else if (key == KEY_RIGHT || key == 'l' || key == '\t') {
        overlay_open_menu(explorer, (menu + 1) % MENUS);
    } else {
        /* The keys that a menu shows work while it is open. */
        overlay_close(&explorer->overlay);
        if (key != 'm' && key != KEY_F(10)) {
            explorer_handle_key(explorer, key);
        }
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

void overlay_handle_key(Explorer *explorer, int key) {
    Overlay *overlay = &explorer->overlay;
    const int steps = vertical_steps(key, overlay->kind != OVERLAY_CHOICE);

    if (overlay->kind == OVERLAY_QUESTION) {
        give_answer(explorer, key == 'y' || key == 'Y' ? overlay->value : NULL);
    } else if (steps != 0) {
        list_move(&overlay->shown, steps);
        overlay->first_line = (size_t)int_max(0, (int)overlay->first_line + steps);
    } else if (key == KEY_ESCAPE || overlay->kind == OVERLAY_HELP) {
        overlay_close(overlay);
    } else if (key == '\r' || key == '\n' || key == KEY_ENTER) {
        choose_selected(explorer);
    } else if (overlay->kind == OVERLAY_MENU) {
        handle_menu_key(explorer, key);
    } else {
        handle_typing(overlay, key);
    }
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

static Area centred(Area body, int width, int height) {
    return area_part(body, (body.width - width) / 2, (body.height - height) / 2, width, height);
}

static void draw_text(Explorer *explorer, Area body) {
    Overlay *overlay = &explorer->overlay;
    const bool is_help = overlay->kind == OVERLAY_HELP;
    const int width =
        int_min(body.width, is_help ? HELP_WIDTH : (int)text_width(overlay->title) + 8);
    SCRATCH(scratch);
    Page page = {
        .arena = scratch, .width = (size_t)int_max(1, width - 4), .ascii = body.style.ascii};
    if (is_help) {
        help_write(explorer, &page);
    } else {
        page_add_words(&page, TONE_WARNING, "", arena_format(scratch, "%s y/n", overlay->title));
    }

    overlay->frame = centred(body, width, (int)page.line_count + 2);
    const Area inside = area_part(overlay->frame, 2, 1, width - 4, overlay->frame.height - 2);
    const size_t hidden = page.line_count - size_min(page.line_count, (size_t)inside.height);
    overlay->first_line = size_min(overlay->first_line, hidden);
    paint_frame(overlay->frame, true, is_help ? "Help" : "Confirm");
    paint_page(inside, &page, overlay->first_line);
    if (overlay->first_line < hidden) {
        paint_footer(overlay->frame, PEN_FOCUS, area_glyph(body, "↓ more", "more below"), true);
    }
}

static void draw_list(Overlay *overlay, Area body) {
    const int width = int_clamp(list_width(&overlay->all) + 2, 36, int_min(body.width, HELP_WIDTH));
    const int height = (int)size_min(overlay->all.count, (size_t)body.height) + 2;
    overlay->frame =
        overlay->kind == OVERLAY_MENU
            ? area_part(body, int_min(bars_menu_column(overlay->menu), body.width - width), 0,
                        width, height)
            : centred(body, width, height);
    const Area heading = paint_frame(overlay->frame, true, overlay->title);
    paint_text(heading, PEN_WARNING, buffer_text(&overlay->typed));
    list_draw(&overlay->shown, area_inside(overlay->frame));
}

void overlay_draw(Explorer *explorer) {
    const Area screen = explorer->screen;
    const Area body = area_part(screen, 0, 1, screen.width, screen.height - 2);
    const OverlayKind kind = explorer->overlay.kind;
    if (kind == OVERLAY_HELP || kind == OVERLAY_QUESTION) {
        draw_text(explorer, body);
    } else if (kind != OVERLAY_NONE) {
        draw_list(&explorer->overlay, body);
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
