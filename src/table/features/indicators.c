#include "table/features/indicators.h"

#include "base/memory.h"
#include "base/text.h"
#include "table/groups.h"

#include <stdlib.h>
#include <string.h>

bool features_is_nominal(const Preparation *preparation, const Column *column) {
    return column->numbers == NULL ||
           text_is_among(column->name, preparation->categories, preparation->category_count);
}

double indicators_number(const Column *source, const char *level) {
    for (size_t index = 0; index < source->label_count; index++) {
        if (text_equal(source->labels[index].text, level)) {
            return source->labels[index].value;
        }
    }
    char *end;
    const double number = strtod(level, &end);
    return end > level && *end == '\0' ? number : (double)NAN;
}

const Column *indicators_make(const Column *source, const char *value, Arena *arena) {
    double *numbers = ARENA_ARRAY(arena, double, source->rows);
    if (numbers == NULL) {
        return NULL;
    }
    const bool is_text = source->numbers == NULL;
    const double wanted = is_text ? column_code(source, value) : indicators_number(source, value);

    for (size_t row = 0; row < source->rows; row++) {
        const double found = is_text ? source->codes[row] : source->numbers[row];
        numbers[row] = column_is_missing(source, row) ? (double)NAN : (double)(found == wanted);
    }
    const char *name = arena_format(arena, "%s=%s", source->name, value);
    Column *indicator = column_of_numbers(arena, name, numbers, source->rows);
    if (indicator != NULL) {
        indicator->id = source->id;
        indicator->variable = source->variable;
        indicator->lineage = source->lineage;
        indicator->level = arena_text(arena, value);
        arena_hold(arena, source->arena);
    }
    return indicator;
}

static Status find_values(const Column *column, RowSet rows, Arena *arena, Groups *groups,
                          Error *error) {
    TRY(groups_build(column, rows, arena, groups, error));
    if (groups->count == 0 || groups->count > INDICATORS_MOST_VALUES) {
        return FAIL(error,
                    "%s has %s different values, and a column of categories needs from 1 to %d. "
                    "Leave it out.",
                    column->name, number_grouped(groups->count).text, INDICATORS_MOST_VALUES);
    }
    return memory_require((double)groups->count * (double)(column->rows * sizeof(double)),
                          "Turning categories into numbers",
                          "Leave out the categories with the most values.", error);
}

/* A label that two numbers share serves only the first. */
static const char *level_of(const Column *column, const Groups *groups, size_t group,
                            Arena *arena) {
    const bool is_clear = groups->values == NULL ||
                          indicators_number(column, groups->names[group]) == groups->values[group];
    return is_clear ? groups->names[group]
                    : arena_text(arena, number_exact(groups->values[group]).text);
}

Status indicators_expand(const ColumnList *columns, const Preparation *preparation, RowSet rows,
                         Arena *arena, ColumnList *numeric, Error *error) {
    const Column **expanded = NULL;
    size_t count = 0;

    for (size_t position = 0; position < columns->count; position++) {
        const Column *column = columns->columns[position];
        SCRATCH(scratch);
        Groups groups = {.count = 1};
        const bool is_nominal = features_is_nominal(preparation, column);
        if (is_nominal) {
            TRY(find_values(column, rows, scratch, &groups, error));
        }
        for (size_t group = 0; group < groups.count; group++) {
            const Column *made =
                is_nominal ? indicators_make(column, level_of(column, &groups, group, arena), arena)
                           : column;
            ARENA_APPEND(arena, expanded, count, made);
        }
        TRY(arena_check(arena, error));
    }
    *numeric = (ColumnList){count, expanded};
    return STATUS_OK;
}
