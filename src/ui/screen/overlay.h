/* What can lie over the panes: a menu, the finder, a cluster to name, help, or a question. */
#pragma once

#include "finder/list.h"
#include "panes/prompt.h"
#include "shell/menus.h"

typedef enum OverlayKind {
    OVERLAY_NONE,
    OVERLAY_MENU,
    OVERLAY_CHOICE, /* the finder, on whatever it has been given */
    OVERLAY_NAMING,
    OVERLAY_HELP,
    OVERLAY_QUESTION,
} OverlayKind;

/* Adds the items that suit what has been typed, and returns the part of that to look for. */
typedef const char *(*OverlayFill)(Explorer *explorer, List *list, const char *typed);

typedef struct Overlay {
    OverlayKind kind;
    Menu menu; /* the last one opened */
    Arena arena;
    const char *title;
    const char *value; /* what a yes passes on, or the result that is being named */
    PromptAnswer answer;
    Buffer typed;

    List list;
    OverlayFill fill;        /* NULL where the items do not depend on what is typed */
    const Binding *bindings; /* for that */
    bool takes_typed;        /* as an answer, as it stands */
    const char *separator;   /* where several items may be ticked, between their values */

    size_t place; /* the first line of help, or the cluster that is being named, from 0 */
    Area frame;
    Area items; /* where the list was drawn */
} Overlay;

/* To choose from a list: begin, add its items or set `fill`, and show it. */
void overlay_begin(Overlay *overlay, OverlayKind kind, const char *title, PromptAnswer answer);
void overlay_show_list(Explorer *explorer);

/* With its description, or else its type and the first of its texts. */
ListItem overlay_column_item(const Column *column, Arena *arena);

/* `answer` gets the column's name. With `none`, that is offered first, and gives "". */
void overlay_choose_column(Explorer *explorer, const char *title, bool only_axes, const char *none,
                           PromptAnswer answer);

/* `answer` gets `value` if the user says yes. */
void overlay_ask(Explorer *explorer, const char *question, PromptAnswer answer, const char *value);

void overlay_close(Overlay *overlay);

static inline bool overlay_takes_text(const Overlay *overlay) {
    return overlay->kind == OVERLAY_CHOICE || overlay->kind == OVERLAY_NAMING;
}

/* Types a character, or erases as a shell does. */
void overlay_edit(Explorer *explorer, int key);

/* Types the first line of the text. */
void overlay_paste(Explorer *explorer, const char *text);

/* False for a key that leads out of the open menu, which is left to the caller. */
bool overlay_handle_key(Explorer *explorer, int key);
void overlay_scroll(Explorer *explorer, int steps);
void overlay_click(Explorer *explorer, int column, int line);
void overlay_draw(Explorer *explorer);

/* The end of what has been typed, with a cursor. */
void overlay_draw_typed(const Overlay *overlay, Area line);

/* For the bottom line. They only name the keys, which the overlay handles itself. */
const Binding *overlay_hints(const Overlay *overlay);

/* The keys of the focused pane and of the whole screen. */
void help_write(Explorer *explorer, Page *page);
