#include "pane.h"

#include "base/macros.h"
#include "base/text.h"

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
