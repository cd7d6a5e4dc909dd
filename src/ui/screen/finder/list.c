#include "list.h"

#include "base/macros.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

void list_add(List *list, ListItem item) {
    Arena *arena = &list->arena;
    const char **const shown[] = {&item.label, &item.detail,   &item.key,
                                  &item.kind,  &item.keywords, &item.note};
    for (size_t index = 0; index < COUNT_OF(shown); index++) {
        *shown[index] = *shown[index] != NULL ? arena_text(arena, *shown[index]) : "";
    }
    item.value = arena_optional_text(arena, item.value);
    item.completion = arena_optional_text(arena, item.completion);

    size_t room = list->count;
    ARENA_APPEND(arena, list->lines, room, (ListLine){0});
    if (room > list->count) {
        ARENA_APPEND(arena, list->items, list->count, item);
    }
}

void list_clear(List *list) {
    arena_clear(&list->arena);
    *list = (List){0};
}

static void show_unfolded(List *list) {
    bool is_open = true;
    list->line_count = 0;
    for (size_t index = 0; index < list->count; index++) {
        const ListItem *item = &list->items[index];
        is_open = item->role == LIST_FOLD ? item->is_open : is_open;
        if (item->role != LIST_TYPED && (is_open || !item->is_inner)) {
            list->lines[list->line_count++] = (ListLine){index};
        }
    }
}

static int compare_lines(const void *first, const void *second) {
    const ListLine *one = first;
    const ListLine *other = second;
    if (one->match.score != other->match.score) {
        return one->match.score > other->match.score ? -1 : 1;
    }
    return one->item < other->item ? -1 : one->item > other->item;
}

/* What was typed comes last, unless it has options and so is plainly meant as it stands. */
static void show_matches(List *list, const char *typed, const char *sought) {
    list->line_count = 0;
    for (size_t index = 0; index < list->count; index++) {
        ListItem *item = &list->items[index];
        FuzzyMatch match = {0};
        if (item->role == LIST_TYPED) {
            item->label = item->value = arena_text(&list->arena, typed);
            match.score = strchr(typed, '=') != NULL ? INT_MAX / 2 : -1;
        } else if (item->role == LIST_CHOICE) {
            match = fuzzy_match(sought, item->label, item->detail, item->keywords);
        }
        if (match.score != 0) {
            list->lines[list->line_count++] = (ListLine){index, match};
        }
    }
    if (list->line_count > 1) {
        qsort(list->lines, list->line_count, sizeof *list->lines, compare_lines);
    }
}

void list_narrow(List *list, const char *typed, const char *sought) {
    if (sought[0] == '\0') {
        show_unfolded(list);
    } else {
        show_matches(list, typed, sought);
    }
    list->selected = list->top = 0;
}

static ListItem *item_on(const List *list, size_t line) {
    ListItem *item = line < list->line_count ? &list->items[list->lines[line].item] : NULL;
    return item != NULL && item->role != LIST_GAP ? item : NULL;
}

void list_move(List *list, int steps) {
    int remaining = abs(steps);
    for (size_t line = list->selected; remaining > 0;) {
        line = steps > 0 ? line + 1 : line - 1;
        if (line >= list->line_count) {
            break;
        }
        if (item_on(list, line) != NULL) {
            list->selected = line;
            remaining--;
        }
    }
}

ListItem *list_selected(const List *list) {
    return item_on(list, list->selected);
}

void list_set_fold(List *list, bool open) {
    while (!open && list->selected > 0 && list_selected(list) != NULL &&
           list_selected(list)->is_inner) {
        list->selected--;
    }
    ListItem *fold = list_selected(list);
    if (fold != NULL && fold->role == LIST_FOLD) {
        fold->is_open = open;
        show_unfolded(list);
        list_move(list, open);
    }
}

const ListItem *list_enter(List *list) {
    const ListItem *item = list_selected(list);
    if (item != NULL && item->role == LIST_FOLD) {
        list_set_fold(list, !item->is_open);
        return NULL;
    }
    return item;
}

bool list_point(List *list, int line) {
    const bool exists = line >= 0 && item_on(list, list->top + (size_t)line) != NULL;
    list->selected = exists ? list->top + (size_t)line : list->selected;
    return exists;
}
