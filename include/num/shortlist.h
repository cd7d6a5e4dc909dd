/* The k best candidates so far, in order of surrogate and then of index. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Shortlist {
    uint32_t *indices;
    double *surrogates;
    size_t count;
    size_t capacity;
} Shortlist;

static inline bool shortlist_beats(const Shortlist *list, size_t place, uint32_t index,
                                   double surrogate) {
    return surrogate < list->surrogates[place] ||
           (surrogate == list->surrogates[place] && index < list->indices[place]);
}

/* False if the list is full of better candidates. */
static inline bool shortlist_offer(Shortlist *list, uint32_t index, double surrogate) {
    if (list->count < list->capacity) {
        list->count++;
    } else if (!shortlist_beats(list, list->count - 1, index, surrogate)) {
        return false;
    }

    size_t place = list->count - 1;
    for (; place > 0 && shortlist_beats(list, place - 1, index, surrogate); place--) {
        list->indices[place] = list->indices[place - 1];
        list->surrogates[place] = list->surrogates[place - 1];
    }
    list->indices[place] = index;
    list->surrogates[place] = surrogate;
    return true;
}
