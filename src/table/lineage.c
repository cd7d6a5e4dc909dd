#include "table/lineage.h"

#include <stdlib.h>

static int compare_ids(const void *first, const void *second) {
    const ColumnId one = *(const ColumnId *)first;
    const ColumnId other = *(const ColumnId *)second;
    return (one > other) - (one < other);
}

/* The columns of one result share a lineage, which need be taken only once. */
static const Lineage *further_lineage(const ColumnList *sources, size_t index) {
    const Lineage *lineage = sources->columns[index]->lineage;
    return index > 0 && lineage == sources->columns[index - 1]->lineage ? NULL : lineage;
}

static size_t keep_distinct(ColumnId *ids, size_t count) {
    size_t rising = 1;
    while (rising < count && ids[rising - 1] <= ids[rising]) {
        rising++;
    }
    if (rising < count) {
        qsort(ids, count, sizeof *ids, compare_ids);
    }
    size_t kept = 0;
    for (size_t index = 0; index < count; index++) {
        if (ids[index] != 0 && (kept == 0 || ids[index] != ids[kept - 1])) {
            ids[kept++] = ids[index];
        }
    }
    return kept;
}

Lineage *lineage_of(Arena *arena, const ColumnList *sources) {
    size_t most = sources->count;
    for (size_t index = 0; index < sources->count; index++) {
        const Lineage *further = further_lineage(sources, index);
        most += further != NULL ? further->count : 0;
    }
    Lineage *lineage = ARENA_NEW(arena, Lineage);
    ColumnId *ids = ARENA_ARRAY(arena, ColumnId, most);
    if (lineage == NULL || ids == NULL) {
        return NULL;
    }

    size_t count = 0;
    for (size_t index = 0; index < sources->count; index++) {
        const Lineage *further = further_lineage(sources, index);
        ids[count++] = sources->columns[index]->id;
        for (size_t place = 0; further != NULL && place < further->count; place++) {
            ids[count++] = further->ids[place];
        }
        lineage->fitted |= further != NULL && further->fitted;
    }
    lineage->ids = ids;
    lineage->count = keep_distinct(ids, count);
    return lineage;
}

bool lineage_holds(const Lineage *lineage, ColumnId id) {
    return lineage != NULL && lineage->count > 0 &&
           bsearch(&id, lineage->ids, lineage->count, sizeof id, compare_ids) != NULL;
}

bool lineage_rests_on(const Column *column, ColumnId id) {
    return column->id == id || lineage_holds(column->lineage, id);
}
