#include "explorer.h"

#include "base/macros.h"
#include "base/text.h"

#include <string.h>

enum {
    PAGE_STEP = 10,
    TEXTS_SHOWN = 3,
    WIDEST_TEXT = 16,
    LONGEST_TYPED = 4096,
};

void overlay_close(Overlay *overlay) {
    list_clear(&overlay->list);
    arena_clear(&overlay->arena);
    buffer_free(&overlay->typed);
    *overlay = (Overlay){.menu = overlay->menu};
}

void overlay_begin(Overlay *overlay, OverlayKind kind, const char *title, PromptAnswer answer) {
    overlay_close(overlay);
    overlay->kind = kind;
    overlay->title = arena_text(&overlay->arena, title);
    overlay->answer = answer;
}

void overlay_show_list(Explorer *explorer) {
    Overlay *overlay = &explorer->overlay;
    List *list = &overlay->list;
    const char *typed = buffer_text(&overlay->typed);
    const char *sought = typed;
    if (overlay->fill != NULL) {
        list_clear(list);
        sought = overlay->fill(explorer, list, typed);
    }
    if (overlay->takes_typed &&
        (list->count == 0 || list->items[list->count - 1].role != LIST_TYPED)) {
        list_add(list, (ListItem){.kind = "as typed", .role = LIST_TYPED});
    }
    list_narrow(list, typed, sought);
}

ListItem overlay_column_item(const Column *column, Arena *arena) {
    BUFFER(detail);
    buffer_add(detail, column_type_name(column->type));
    for (size_t level = 1;
         column->numbers == NULL && level < size_min(column->level_count, TEXTS_SHOWN + 1);
         level++) {
        buffer_add(detail, level > 1 ? ", " : ": ");
        text_add_fitted(detail, column->levels[level], WIDEST_TEXT, false);
    }
    return (ListItem){column->name, column->description ?: buffer_keep(detail, arena), NULL,
                      column->name};
}

void overlay_choose_column(Explorer *explorer, const char *title, bool only_axes, const char *none,
                           PromptAnswer answer) {
    Overlay *overlay = &explorer->overlay;
    const Table *table = &explorer->data.sheet.table;
    SCRATCH(scratch);
    overlay_begin(overlay, OVERLAY_CHOICE, title, answer);

    if (none != NULL) {
        list_add(&overlay->list, (ListItem){.label = none, .value = ""});
    }
    for (size_t index = 0; index < table->column_count; index++) {
        const Column *column = table->columns[index];
        if (column->numbers != NULL || column->type == COLUMN_DATE || !only_axes) {
            list_add(&overlay->list, overlay_column_item(column, scratch));
        }
    }
    overlay_show_list(explorer);
}

void overlay_ask(Explorer *explorer, const char *question, PromptAnswer answer, const char *value) {
    Overlay *overlay = &explorer->overlay;
    overlay_begin(overlay, OVERLAY_QUESTION, question, answer);
    overlay->value = arena_text(&overlay->arena, value);
}

/* The answer may open another overlay, so this one is closed first. */
static void give_answer(Explorer *explorer, const ListItem *item) {
    SCRATCH(scratch);
    const PromptAnswer answer = explorer->overlay.answer;
    const ListItem chosen = {.value = arena_text(scratch, item->value),
                             .choose = item->choose,
                             .subject = item->subject};
    overlay_close(&explorer->overlay);
    if (chosen.choose != NULL) {
        chosen.choose(explorer, &chosen);
    } else {
        answer(explorer, chosen.value);
    }
}

static void complete(Explorer *explorer, const ListItem *item) {
    if (item != NULL && item->completion != NULL) {
        buffer_truncate(&explorer->overlay.typed, 0);
        buffer_add(&explorer->overlay.typed, item->completion);
        overlay_show_list(explorer);
    }
}

static void choose_selected(Explorer *explorer) {
    Overlay *overlay = &explorer->overlay;
    const ListItem *item = list_enter(&overlay->list);
    BUFFER(ticked);
    for (size_t index = 0; index < overlay->list.count; index++) {
        const ListItem *each = &overlay->list.items[index];
        if (each->is_ticked) {
            buffer_add(ticked, ticked->length > 0 ? overlay->separator : "");
            buffer_add(ticked, each->value);
        }
    }

    if (ticked->length > 0) {
        give_answer(explorer, &(ListItem){.value = buffer_text(ticked)});
    } else if (item != NULL && item->value != NULL) {
        give_answer(explorer, item);
    } else {
        complete(explorer, item);
    }
}

static void set_tick(ListItem *item, bool ticked) {
    item->is_ticked = ticked && item->role == LIST_CHOICE && item->value[0] != '\0';
}

/* Ticks all that are on show, or takes their ticks away if each has one already. */
static void tick_all(List *list) {
    bool changed = false;
    for (size_t line = 0; line < list->line_count; line++) {
        ListItem *item = &list->items[list->lines[line].item];
        const bool before = item->is_ticked;
        set_tick(item, true);
        changed |= item->is_ticked != before;
    }
    for (size_t line = 0; !changed && line < list->line_count; line++) {
        set_tick(&list->items[list->lines[line].item], false);
    }
}

static void press_tab(Explorer *explorer) {
    List *list = &explorer->overlay.list;
    ListItem *item = list_selected(list);
    if (explorer->overlay.separator == NULL) {
        complete(explorer, item);
    } else if (item != NULL) {
        set_tick(item, !item->is_ticked);
        list_move(list, 1);
    }
}

/* Where the last character begins, or the last word with the separators after it. */
static size_t last_piece(const char *text, bool word) {
    size_t start = 0;
    for (const char *cursor = text; *cursor != '\0'; text_next_safe(&cursor, false)) {
        if (!word || (cursor > text && strchr(" /", cursor[-1]) && *cursor != ' ')) {
            start = (size_t)(cursor - text);
        }
    }
    return start;
}

void overlay_edit(Explorer *explorer, int key) {
    Buffer *typed = &explorer->overlay.typed;
    const size_t before = typed->length;
    if (key == KEY_BACKSPACE || key == '\177' || key == KEY_CONTROL('h') ||
        key == KEY_CONTROL('w')) {
        buffer_truncate(typed, last_piece(buffer_text(typed), key == KEY_CONTROL('w')));
    } else if (key == KEY_CONTROL('u')) {
        buffer_truncate(typed, 0);
    } else if (key >= ' ' && key < KEY_MIN && typed->length < LONGEST_TYPED) {
        buffer_append(typed, &(char){(char)key}, 1);
    }
    if (typed->length != before) {
        overlay_show_list(explorer);
    }
}

void overlay_paste(Explorer *explorer, const char *text) {
    Buffer *typed = &explorer->overlay.typed;
    const size_t length = strcspn(text, "\n");
    if (typed->length + length <= LONGEST_TYPED) {
        buffer_append(typed, text, length);
        overlay_show_list(explorer);
    }
}

/* Letters move only where they are not being typed. */
static int vertical_steps(int key, bool letters_move) {
    switch (letters_move || key >= KEY_MIN || key < ' ' ? key : 0) {
    case KEY_UP:
    case KEY_CONTROL('p'):
    case 'k':
        return -1;
    case KEY_DOWN:
    case KEY_CONTROL('n'):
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

void overlay_scroll(Explorer *explorer, int steps) {
    Overlay *overlay = &explorer->overlay;
    list_move(&overlay->list, steps);
    if (overlay->kind == OVERLAY_HELP) {
        overlay->place = (size_t)int_max(0, (int)overlay->place + steps);
    }
}

bool overlay_handle_key(Explorer *explorer, int key) {
    Overlay *overlay = &explorer->overlay;
    const bool is_question = overlay->kind == OVERLAY_QUESTION;
    const int steps = is_question ? 0 : vertical_steps(key, overlay->kind != OVERLAY_CHOICE);

    if (is_question && (key == 'y' || key == 'Y')) {
        give_answer(explorer, &(ListItem){.value = overlay->value});
    } else if (steps != 0) {
        overlay_scroll(explorer, steps);
    } else if (key == KEY_ESCAPE || overlay->kind == OVERLAY_HELP || is_question) {
        overlay_close(overlay);
    } else if (key == '\r' || key == '\n' || key == KEY_ENTER) {
        choose_selected(explorer);
    } else if (overlay->kind == OVERLAY_MENU) {
        return false;
    } else if (key == '\t') {
        press_tab(explorer);
    } else if (key == KEY_CONTROL('a') && overlay->separator != NULL) {
        tick_all(&overlay->list);
    } else {
        overlay_edit(explorer, key);
    }
    return true;
}

/* Where several may be chosen, a click ticks. */
void overlay_click(Explorer *explorer, int column, int line) {
    Overlay *overlay = &explorer->overlay;
    if (!area_holds(overlay->frame, column, line)) {
        overlay_close(overlay);
    } else if (area_holds(overlay->items, column, line) &&
               list_point(&overlay->list, line - overlay->items.top)) {
        overlay_handle_key(explorer, overlay->separator != NULL ? '\t' : '\r');
    }
}

void overlay_draw_typed(const Overlay *overlay, Area line) {
    const char *text = buffer_text(&overlay->typed);
    for (int excess = (int)text_width(text) + 1 - line.width; excess > 0 && *text != '\0';) {
        excess -= (int)text_character_width(text_next_safe(&text, false));
    }
    paint_text(paint_text(line, PEN_BOLD, text), (Pen){INK_DEFAULT, A_REVERSE}, " ");
}
