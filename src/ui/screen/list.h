/* A list to choose from: the start page, a menu, the columns. */
#pragma once

#include "terminal/paint.h"

/* An item without a value is a heading. */
typedef struct ListItem {
    const char *label;
    const char *detail;
    const char *key;
    const char *value;
} ListItem;

typedef struct List {
    Arena arena;
    ListItem *items;
    size_t count;
    size_t selected;
    size_t top;
} List;

/* The texts are copied. */
void list_add(List *list, ListItem item);
void list_clear(List *list);

/* Moves by `steps` items, passing over headings and stopping at the ends. */
void list_move(List *list, int steps);

/* NULL if there is nothing to choose. */
const ListItem *list_selected(const List *list);

/* The width that would show every item whole. */
int list_width(const List *list);
void list_draw(List *list, Area area);

/* Selects the item on a line of the area that it was drawn in. False if none is there. */
bool list_point(List *list, int line);
