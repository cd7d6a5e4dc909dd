#include "../overlay.h"

const Binding *overlay_hints(const Overlay *overlay) {
    static const Binding menu[] = {{{KEY_DOWN}, "←→↑↓", .hint = "move"},
                                   {{'\r'}, "Enter", .hint = "opens or runs"},
                                   {{';'}, ";", .hint = "find by name"},
                                   {{KEY_ESCAPE}, "Esc", .hint = "closes"},
                                   {{0}}};
    static const Binding one[] = {{{KEY_DOWN}, "↑↓", .hint = "move"},
                                  {{'\r'}, "Enter", .hint = "chooses"},
                                  {{KEY_ESCAPE}, "Esc", .hint = "closes"},
                                  {{0}}};
    static const Binding completed[] = {{{KEY_DOWN}, "↑↓", .hint = "move"},
                                        {{'\r'}, "Enter", .hint = "chooses"},
                                        {{'\t'}, "Tab", .hint = "completes, to add options"},
                                        {{KEY_ESCAPE}, "Esc", .hint = "closes"},
                                        {{0}}};
    static const Binding several[] = {{{'\r'}, "Enter", .hint = "chooses"},
                                      {{'\t'}, "Tab", .hint = "ticks several"},
                                      {{KEY_CONTROL('a')}, "Ctrl-A", .hint = "ticks all found"},
                                      {{KEY_ESCAPE}, "Esc", .hint = "closes"},
                                      {{0}}};
    static const Binding naming[] = {{{'\r'}, "Enter", .hint = "names it and goes on"},
                                     {{KEY_DOWN}, "↑↓", .hint = "another"},
                                     {{KEY_CONTROL('u')}, "Ctrl-U", .hint = "clears"},
                                     {{KEY_ESCAPE}, "Esc", .hint = "closes"},
                                     {{0}}};
    static const Binding help[] = {
        {{KEY_DOWN}, "↑↓", .hint = "scroll"}, {{KEY_ESCAPE}, "Esc", .hint = "closes"}, {{0}}};
    static const Binding question[] = {
        {{'y'}, "y", .hint = "yes"}, {{'n'}, "n", .hint = "no"}, {{0}}};

    switch (overlay->kind) {
    case OVERLAY_MENU:
        return menu;
    case OVERLAY_CHOICE:
        return overlay->separator != NULL ? several : overlay->fill != NULL ? completed : one;
    case OVERLAY_NAMING:
        return naming;
    default:
        return overlay->kind == OVERLAY_HELP ? help : question;
    }
}
