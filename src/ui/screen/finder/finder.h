/* The two ways to everything: menus, which lead by the question, and the finder, by a few letters.
 * Both show each command with its key among `bindings`, which must last. */
#pragma once

#include "list.h"
#include "shell/menus.h"

void menu_open(Explorer *explorer, Menu menu, const Binding *bindings);

/* An item that does what the entry's key does, or else asks for the command's words. */
ListItem menu_item(const MenuEntry *entry, const Binding *bindings, Arena *arena);

/* Presses the key whose binding is the item's subject. */
void menu_choose_key(Explorer *explorer, const ListItem *item);

void finder_open(Explorer *explorer, const Binding *bindings);
