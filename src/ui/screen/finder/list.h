/* A list to choose from: the start page, a menu, or what the finder has found. */
#pragma once

#include "../panes/pane.h"
#include "fuzzy.h"

typedef enum ListRole {
    LIST_CHOICE,
    LIST_FOLD,  /* opens and closes over the inner items that follow it */
    LIST_TYPED, /* stands for whatever has been typed */
    LIST_GAP,   /* an empty line */
} ListRole;

typedef struct ListItem ListItem;

/* Any text but the label may be NULL. */
struct ListItem {
    const char *label;
    const char *detail;
    const char *key;
    const char *value;
    const char *kind;       /* shown where there is no key */
    const char *keywords;   /* searched, but not shown */
    const char *note;       /* shown while it is selected */
    const char *completion; /* what Tab types; so does Enter, if it has no value */

    void (*choose)(Explorer *explorer,
                   const ListItem *item); /* if not the usual way; it may read the value */
    const void *subject;                  /* and this */

    ListRole role;
    bool is_inner;
    bool is_open;
    bool is_ticked;
};

typedef struct ListLine {
    size_t item;
    FuzzyMatch match;
} ListLine;

typedef struct List {
    Arena arena;
    ListItem *items;
    size_t count;
    ListLine *lines; /* those on show, with room for all */
    size_t line_count;
    size_t selected; /* among the lines */
    size_t top;
} List;

/* The texts are copied. Nothing is on show until the list has been narrowed. */
void list_add(List *list, ListItem item);
void list_clear(List *list);

/* Shows what matches `sought`, the best first, or for "" all that is not folded away. That is the
 * end of `typed`, or all of it. */
void list_narrow(List *list, const char *typed, const char *sought);

/* Moves by `steps` lines, stopping at the ends. */
void list_move(List *list, int steps);

/* NULL if there is nothing to choose. */
ListItem *list_selected(const List *list);

/* Opens the selected fold and goes into it, or closes the one that the selection is in. */
void list_set_fold(List *list, bool open);

/* The selected item, or NULL if that was a fold, which has then opened or closed. */
const ListItem *list_enter(List *list);

/* Selects the item on a line of the area that it was drawn in. False if none is there. */
bool list_point(List *list, int line);

/* The width that would show every item whole. */
int list_width(const List *list);

/* Says on the frame if there is more below. */
void list_draw(List *list, Area area, Area frame);
