#include "table/groups.h"

#include "base/sort.h"

#include <stdlib.h>

enum {
    SLOTS_PER_ROW = 4, /* whole numbers this dense are looked up, and not sorted */
};

/* Gives each row its group, and each group one of its rows as an example. */
typedef struct Grouping {
    const Column *column;
    RowSet rows;
    int32_t *members;
    uint32_t *examples;
    size_t count;
} Grouping;

/* False unless the values are whole and close together. */
static bool group_whole_numbers(Grouping *grouping, Arena *scratch) {
    const RowSet rows = grouping->rows;
    const double *numbers = grouping->column->numbers;
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
    for (size_t index = 0; index < rows.count; index++) {
        const double value = numbers[rows.rows[index]];
        low = value < low ? value : low;
        high = value > high ? value : high;
    }
    const bool is_dense = high >= low && high - low < SLOTS_PER_ROW * (double)rows.count;
    const size_t slot_count = is_dense ? (size_t)(high - low) + 2 : 0;
    uint32_t *slots = is_dense ? ARENA_ARRAY(scratch, uint32_t, slot_count) : NULL;
    if (slots == NULL) {
        return false;
    }

    for (size_t index = 0; index < rows.count; index++) {
        const double value = numbers[rows.rows[index]];
        const int32_t slot = isnan(value) ? GROUP_MISSING : (int32_t)(value - low);
        if (slot != GROUP_MISSING && low + slot != value) {
            return false;
        }
        grouping->members[index] = slot;
        slots[slot - GROUP_MISSING] = rows.rows[index] + 1;
    }
    slots[0] = 0;
    for (size_t slot = 1; slot < slot_count; slot++) {
        if (slots[slot] != 0) {
            grouping->examples[grouping->count++] = slots[slot] - 1;
            slots[slot] = (uint32_t)grouping->count;
        }
    }
    for (size_t index = 0; index < rows.count; index++) {
        const uint32_t place = slots[grouping->members[index] - GROUP_MISSING];
        grouping->members[index] = (int32_t)place + GROUP_MISSING;
    }
    return true;
}

/* `keys` has one for each row, and as many to spare. That of NaN means no group. */
static Status group_keys(Grouping *grouping, uint64_t *keys, Arena *scratch, Error *error) {
    const RowSet rows = grouping->rows;
    uint32_t *order = ARENA_ARRAY(scratch, uint32_t, 2 * rows.count);
    TRY(arena_check(scratch, error));

    size_t present = 0;
    for (size_t index = 0; index < rows.count; index++) {
        grouping->members[index] = GROUP_MISSING;
        keys[present] = keys[index];
        order[present] = (uint32_t)index;
        present += keys[index] != sort_key((double)NAN);
    }
    sort_pairs(keys, order, present, keys + rows.count, order + rows.count);

    for (size_t place = 0; place < present; place++) {
        if (place == 0 || keys[place] != keys[place - 1]) {
            grouping->examples[grouping->count++] = rows.rows[order[place]];
        }
        grouping->members[order[place]] = (int32_t)grouping->count - 1;
    }
    return STATUS_OK;
}

static Status group_numbers(Grouping *grouping, Arena *scratch, Error *error) {
    if (group_whole_numbers(grouping, scratch)) {
        return STATUS_OK;
    }
    const RowSet rows = grouping->rows;
    uint64_t *keys = ARENA_ARRAY(scratch, uint64_t, 2 * rows.count);
    TRY(arena_check(scratch, error));
    for (size_t index = 0; index < rows.count; index++) {
        keys[index] = sort_key(grouping->column->numbers[rows.rows[index]]);
    }
    return group_keys(grouping, keys, scratch, error);
}

static int compare_examples(const void *first, const void *second, void *context) {
    const Column *column = ((const Grouping *)context)->column;
    return strverscmp(column->levels[column->codes[*(const uint32_t *)first]],
                      column->levels[column->codes[*(const uint32_t *)second]]);
}

/* IDs are mostly a prefix and a number, so the number is tried first as a key for a radix sort. */
static Status sort_examples(Grouping *grouping, Arena *scratch, Error *error) {
    const size_t count = grouping->count;
    uint32_t *examples = grouping->examples;
    uint64_t *keys = ARENA_ARRAY(scratch, uint64_t, 2 * count);
    uint32_t *spare = ARENA_ARRAY(scratch, uint32_t, count);
    TRY(arena_check(scratch, error));

    for (size_t group = 0; group < count; group++) {
        const char *text = grouping->column->levels[grouping->column->codes[examples[group]]];
        for (; *text != '\0'; text++) {
            keys[group] = *text >= '0' && *text <= '9' ? 10 * keys[group] + (uint64_t)(*text - '0')
                                                       : keys[group];
        }
    }
    sort_pairs(keys, examples, count, keys + count, spare);

    size_t sorted = 1;
    while (sorted < count &&
           compare_examples(&examples[sorted - 1], &examples[sorted], grouping) < 0) {
        sorted++;
    }
    if (sorted < count) {
        qsort_r(examples, count, sizeof *examples, compare_examples, grouping);
    }
    return STATUS_OK;
}

static Status group_texts(Grouping *grouping, Arena *scratch, Error *error) {
    const RowSet rows = grouping->rows;
    const uint32_t *codes = grouping->column->codes;
    int32_t *group_of_code = ARENA_ARRAY(scratch, int32_t, grouping->column->level_count);
    TRY(arena_check(scratch, error));

    group_of_code[0] = GROUP_MISSING;
    for (size_t index = 0; index < rows.count; index++) {
        if (group_of_code[codes[rows.rows[index]]] == 0) {
            group_of_code[codes[rows.rows[index]]] = 1;
            grouping->examples[grouping->count++] = rows.rows[index];
        }
    }
    TRY(sort_examples(grouping, scratch, error));

    for (size_t group = 0; group < grouping->count; group++) {
        group_of_code[codes[grouping->examples[group]]] = (int32_t)group;
    }
    for (size_t index = 0; index < rows.count; index++) {
        grouping->members[index] = group_of_code[codes[rows.rows[index]]];
    }
    return STATUS_OK;
}

Status groups_number(const Column *column, RowSet rows, Arena *arena, Numbering *numbering,
                     Error *error) {
    SCRATCH(scratch);
    Grouping grouping = {
        .column = column,
        .rows = rows,
        .members = ARENA_ARRAY(arena, int32_t, rows.count),
        .examples = ARENA_ARRAY(arena, uint32_t, rows.count),
    };
    TRY(arena_check(arena, error));
    TRY(column->numbers != NULL ? group_numbers(&grouping, scratch, error)
                                : group_texts(&grouping, scratch, error));
    *numbering = (Numbering){grouping.count, grouping.members, grouping.examples};
    return STATUS_OK;
}

Status groups_number_by_several(const ColumnList *columns, RowSet rows, Arena *arena,
                                Numbering *numbering, Task *task) {
    TRY(groups_number(columns->columns[0], rows, arena, numbering, &task->error));
    for (size_t column = 1; column < columns->count; column++) {
        SCRATCH(scratch);
        Numbering next;
        TRY(task_check(task));
        TRY(groups_number(columns->columns[column], rows, scratch, &next, &task->error));
        uint64_t *keys = ARENA_ARRAY(scratch, uint64_t, 2 * rows.count);
        TRY(arena_check(scratch, &task->error));

        for (size_t index = 0; index < rows.count; index++) {
            const int32_t major = numbering->members[index];
            const int32_t minor = next.members[index];
            keys[index] = major == GROUP_MISSING || minor == GROUP_MISSING
                              ? sort_key((double)NAN)
                              : (uint64_t)major * next.count + (uint64_t)minor;
        }
        Grouping grouping = {NULL, rows, numbering->members, numbering->examples};
        TRY(group_keys(&grouping, keys, scratch, &task->error));
        numbering->count = grouping.count;
    }
    return STATUS_OK;
}

Status groups_build(const Column *column, RowSet rows, Arena *arena, Groups *groups, Error *error) {
    Numbering grouping;
    TRY(groups_number(column, rows, arena, &grouping, error));

    const bool numeric = column->numbers != NULL;
    const char **names = ARENA_ARRAY(arena, const char *, grouping.count);
    double *values = numeric ? ARENA_ARRAY(arena, double, grouping.count) : NULL;
    size_t *tallies = ARENA_ARRAY(arena, size_t, grouping.count + 1);
    TRY(arena_check(arena, error));

    for (size_t group = 0; group < grouping.count; group++) {
        const uint32_t row = grouping.examples[group];
        const char *label = NULL;
        if (numeric) {
            values[group] = column->numbers[row] + 0.0;
            label = column_value_label(column, values[group]);
        }
        NumberText storage;
        names[group] =
            arena_text(arena, label != NULL ? label : column_text(column, row, &storage));
    }
    for (size_t index = 0; index < rows.count; index++) {
        tallies[grouping.members[index] - GROUP_MISSING]++;
    }
    *groups = (Groups){grouping.count, names, values, tallies + 1, grouping.members, tallies[0]};
    return arena_check(arena, error);
}
