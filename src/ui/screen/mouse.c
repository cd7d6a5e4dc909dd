#include "explorer.h"

#include "terminal/pointer.h"

enum {
    WHEEL_LINES = 3,
};

static const MouseTarget *target_at(const Mouse *mouse, Pointer pointer) {
    for (size_t index = mouse->target_count; index-- > 0;) {
        if (area_holds(mouse->targets[index].area, pointer.column, pointer.line)) {
            return &mouse->targets[index];
        }
    }
    return NULL;
}

/* PANES if there is none. */
static PaneName pane_at(const Explorer *explorer, Pointer pointer) {
    PaneName name = 0;
    while (name < PANES && !area_holds(explorer->frames[name], pointer.column, pointer.line)) {
        name++;
    }
    return name;
}

static bool is_same_area(Area first, Area second) {
    return first.left == second.left && first.top == second.top && first.width == second.width &&
           first.height == second.height;
}

/* A pane that moves as it takes the focus is no longer under the pointer, so no drag begins. */
static void press_in_pane(Explorer *explorer, PaneName name, Pointer pointer) {
    const Area frame = explorer->frames[name];
    const Pane *pane = pane_named(name);
    Mouse *mouse = &explorer->mouse;
    if (pane->click != NULL) {
        pane->click(explorer, pointer.column - frame.left, pointer.line - frame.top);
    }
    explorer_arrange(explorer);
    mouse->is_held = is_same_area(frame, explorer->frames[name]) &&
                     area_holds(area_inside(frame), pointer.column, pointer.line);
    mouse->has_moved = false;
}

static void press(Explorer *explorer, Pointer pointer) {
    const MouseTarget *target = target_at(&explorer->mouse, pointer);
    const bool is_covered = explorer->overlay.kind != OVERLAY_NONE;
    const PaneName name = is_covered ? PANES : pane_at(explorer, pointer);
    explorer->mouse.is_held = false;
    explorer->mouse.column = pointer.column;
    explorer->mouse.line = pointer.line;
    if (name < PANES) {
        prompt_close(explorer);
        explorer_focus(explorer, name);
    }

    if (target != NULL) {
        target->act(explorer, target->argument);
    } else if (is_covered) {
        overlay_click(explorer, pointer.column, pointer.line);
    } else if (name < PANES) {
        press_in_pane(explorer, name, pointer);
    }
}

static void drag(Explorer *explorer, Pointer pointer) {
    Mouse *mouse = &explorer->mouse;
    const Area frame = explorer->frames[explorer->focus];
    const Pane *pane = pane_named(explorer->focus);
    const bool ends = pointer.action == POINTER_RELEASE;
    mouse->has_moved |= pointer.column != mouse->column || pointer.line != mouse->line;
    if (mouse->is_held && mouse->has_moved && pane->drag != NULL) {
        pane->drag(explorer, pointer.column - frame.left, pointer.line - frame.top, ends);
    }
    mouse->is_held &= !ends;
}

/* It turns what is under the pointer, and leaves the focus, and so the layout, alone. */
static void turn_wheel(Explorer *explorer, Pointer pointer) {
    const bool up = pointer.action == POINTER_WHEEL_UP;
    const PaneName name = pane_at(explorer, pointer);
    if (explorer->overlay.kind != OVERLAY_NONE) {
        overlay_scroll(explorer, up ? -1 : 1);
    } else if (name < PANES && pane_named(name)->wheel != NULL) {
        const Area frame = explorer->frames[name];
        pane_named(name)->wheel(explorer, pointer.column - frame.left, pointer.line - frame.top,
                                up);
    } else if (name < PANES) {
        const bool is_list = name == PANE_PARAMETERS || name == PANE_START;
        for (int line = 0; line < (is_list ? 1 : WHEEL_LINES); line++) {
            bindings_press(explorer, pane_named(name)->bindings, up ? KEY_UP : KEY_DOWN);
        }
    }
}

void mouse_handle(Explorer *explorer, int key) {
    const Pointer pointer = pointer_read(&explorer->terminal, key);
    if (pointer.action == POINTER_PRESS) {
        buffer_truncate(&explorer->notice, 0);
        press(explorer, pointer);
    } else if (pointer.action == POINTER_DRAG || pointer.action == POINTER_RELEASE) {
        drag(explorer, pointer);
    } else if (pointer.action != POINTER_NOTHING) {
        turn_wheel(explorer, pointer);
    }
}
