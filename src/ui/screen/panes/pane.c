#include "pane.h"

#include "base/macros.h"
#include "base/text.h"
#include "prompt.h"

#include <string.h>

const Pane *pane_named(PaneName name) {
    static const Pane *const panes[PANES] = {&data_pane,   &parameters_pane, &plot_pane,
                                             &output_pane, &lesson_pane,     &start_pane};
    return panes[name];
}

const char *binding_label(const Binding *binding, Area area, Arena *arena) {
    static const char *const arrows[][2] = {
        {"←→↑↓", "Arrows"}, {"←→", "Left/Right"}, {"↑↓", "Up/Down"}};
    for (size_t index = 0; area.style.ascii && index < COUNT_OF(arrows); index++) {
        if (text_starts_with(binding->label, arrows[index][0])) {
            return arena_format(arena, "%s%s", arrows[index][1],
                                binding->label + strlen(arrows[index][0]));
        }
    }
    return binding->label;
}

void binding_act(Explorer *explorer, const Binding *binding) {
    if (binding->act != NULL) {
        binding->act(explorer, binding->argument);
    } else {
        prompt_offer(explorer, binding->command);
    }
}

bool bindings_press(Explorer *explorer, const Binding *bindings, int key) {
    for (const Binding *binding = bindings; binding->keys[0] != 0; binding++) {
        if (key != binding->keys[0] && key != binding->keys[1] && key != binding->keys[2]) {
            continue;
        }
        binding_act(explorer, binding);
        return true;
    }
    return false;
}
