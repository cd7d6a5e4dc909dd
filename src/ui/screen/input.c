/* The way from any key or click to what it does. */
#include "explorer.h"

#include "base/text.h"
#include "finder/finder.h"
#include "finder/naming.h"

static bool press_own(Explorer *explorer, int key) {
    const Session *session = engine_session(explorer->engine);
    SCRATCH(scratch);
    const char *name = key > KEY_F0 ? arena_format(scratch, "F%d", key - KEY_F0)
                       : key < ' '  ? arena_format(scratch, "C-%c", key + 'a' - 1)
                                    : arena_format(scratch, "%c", key < KEY_MIN ? key : 0);
    for (size_t index = session->binding_count; index-- > 0;) {
        if (text_equal(session->bindings[index].key, name)) {
            prompt_offer(explorer, session->bindings[index].commands);
            return true;
        }
    }
    return false;
}

void explorer_interrupt(Explorer *explorer) {
    if (engine_is_busy(explorer->engine)) {
        engine_cancel(explorer->engine);
    } else if (explorer->prompt.open || explorer->overlay.kind != OVERLAY_NONE) {
        prompt_close(explorer);
        overlay_close(&explorer->overlay);
    } else {
        explorer_notify(explorer, "Nothing is running. Press q to quit.");
    }
}

static void handle_menu_key(Explorer *explorer, int key) {
    const Menu menu = explorer->overlay.menu;
    if (key == KEY_LEFT || key == 'h' || key == KEY_BTAB) {
        menu_open(explorer, (menu + MENUS - 1) % MENUS, global_bindings);
    } else if (key == KEY_RIGHT || key == 'l' || key == '\t') {
        menu_open(explorer, (menu + 1) % MENUS, global_bindings);
    } else {
        /* The keys that a menu shows work while it is open. */
        overlay_close(&explorer->overlay);
        if (key != 'm' && key != KEY_F(10)) {
            explorer_handle_key(explorer, key);
        }
    }
}

static void paste(Explorer *explorer) {
    BUFFER(pasted);
    prompt_read_paste(explorer, pasted);
    if (overlay_takes_text(&explorer->overlay)) {
        overlay_paste(explorer, buffer_text(pasted));
    } else {
        overlay_close(&explorer->overlay);
        prompt_insert(explorer, buffer_text(pasted));
    }
}

/* Such a step leaves the bottom line alone, to keep it cheap on a slow link. */
static bool steps_through_table(const Explorer *explorer, int key) {
    return explorer->focus == PANE_DATA &&
           (key == KEY_UP || key == KEY_DOWN || key == 'k' || key == 'j');
}

void explorer_handle_key(Explorer *explorer, int key) {
    if (key == KEY_RING_WHEN_IDLE) {
        explorer->rings_owed++;
        return;
    }
    if (key == KEY_POINTER || key == KEY_OLD_POINTER) {
        explorer_arrange(explorer);
        mouse_handle(explorer, key);
        return;
    }
    if (!steps_through_table(explorer, key)) {
        buffer_truncate(&explorer->notice, 0);
    }
    explorer_arrange(explorer);

    if (key == KEY_CONTROL('c')) {
        explorer_interrupt(explorer);
    } else if (key == KEY_CONTROL('z')) {
        terminal_suspend(&explorer->terminal);
    } else if (key == KEY_PASTE_BEGIN) {
        paste(explorer);
    } else if (explorer->overlay.kind == OVERLAY_NAMING) {
        naming_handle_key(explorer, key);
    } else if (explorer->overlay.kind != OVERLAY_NONE) {
        if (!overlay_handle_key(explorer, key)) {
            handle_menu_key(explorer, key);
        }
    } else if (explorer->prompt.open) {
        const int next = prompt_handle_key(explorer, key);
        if (next != KEY_NOTHING) {
            explorer_handle_key(explorer, next);
        }
    } else if (key != 0 && !lesson_take_choice(explorer, key) && !press_own(explorer, key) &&
               !bindings_press(explorer, pane_named(explorer->focus)->bindings, key)) {
        bindings_press(explorer, global_bindings, key);
    }
    selection_follow_cursor(explorer);
}
