/* What can lie over the panes: a menu, a list to choose from, help, or a question. */
#pragma once

#include "list.h"
#include "panes/prompt.h"
#include "shell/menus.h"

typedef enum OverlayKind {
    OVERLAY_NONE,
    OVERLAY_MENU,
    OVERLAY_CHOICE,
    OVERLAY_HELP,
    OVERLAY_QUESTION,
} OverlayKind;

typedef struct Overlay {
    OverlayKind kind;
    Menu menu; /* the last one opened */
    List all;
    List shown;   /* those that match what has been typed */
    Buffer typed; /* to narrow the list */
    const char *title;
    const char *value; /* what a yes passes on */
    PromptAnswer answer;
    size_t first_line; /* of help */
    Area frame;
} Overlay;

/* Each command is shown with its key among `bindings`. */
void overlay_open_menu(Explorer *explorer, Menu menu, const Binding *bindings);

/* `answer` gets the column's name. With `none`, that is offered first, and gives "". */
void overlay_choose_column(Explorer *explorer, const char *title, bool only_numbers,
                           const char *none, PromptAnswer answer);

/* `answer` gets `value` if the user says yes. */
void overlay_ask(Explorer *explorer, const char *question, PromptAnswer answer, const char *value);

void overlay_close(Overlay *overlay);

/* False for a key that leads out of the open menu, which is left to the caller. */
bool overlay_handle_key(Explorer *explorer, int key);
void overlay_scroll(Explorer *explorer, int steps);
void overlay_click(Explorer *explorer, int column, int line);
void overlay_draw(Explorer *explorer);
const char *overlay_hint(const Overlay *overlay);

/* The keys of the focused pane and of the whole screen. */
void help_write(Explorer *explorer, Page *page);
