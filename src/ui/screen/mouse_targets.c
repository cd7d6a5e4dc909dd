#include "explorer.h"

void mouse_clear(Mouse *mouse) {
    arena_clear(&mouse->arena);
    mouse->targets = NULL;
    mouse->target_count = 0;
}

void mouse_add_target(Explorer *explorer, Area area, MouseAct act, int argument) {
    Mouse *mouse = &explorer->mouse;
    ARENA_APPEND(&mouse->arena, mouse->targets, mouse->target_count,
                 (MouseTarget){area, act, argument});
}

void mouse_add_text(Explorer *explorer, Area before, Area after, MouseAct act, int argument) {
    mouse_add_target(explorer, area_part(before, 0, 0, after.left - before.left, 1), act, argument);
}
