#include "commands/feature_sets.h"

#include "base/text.h"

enum {
    MEMBERS_SHOWN = 40,
    SETS_SHOWN = 12,
};

/* The items of a lone score, or else the listed columns themselves. */
static Lineage members_of(const ColumnList *listed, Arena *arena, bool *is_score) {
    const Lineage *lineage = listed->columns[0]->lineage;
    *is_score = listed->count == 1 && lineage != NULL && lineage->items != NULL;
    if (*is_score) {
        return *lineage;
    }
    ScaleItem *items = ARENA_ARRAY(arena, ScaleItem, listed->count);
    for (size_t index = 0; items != NULL && index < listed->count; index++) {
        items[index].variable = listed->columns[index]->variable;
    }
    return (Lineage){.items = items, .item_count = items != NULL ? listed->count : 0};
}

static const ScaleItem *find_member(const Lineage *members, const Column *feature) {
    for (size_t index = 0; index < members->item_count; index++) {
        if (members->items[index].variable == feature->variable) {
            return members->items + index;
        }
    }
    return NULL;
}

typedef struct Sorting {
    const char *option;
    const ColumnList *features;
    int32_t *labels;
    bool *reversed;
    size_t scores; /* among the sets */
} Sorting;

static Status take_set(Call *call, size_t label, Sorting *sorting) {
    const TextList texts = call_texts(call, sorting->option);
    const char *text = texts.items[label - 1];
    SCRATCH(scratch);
    ColumnList listed;
    bool is_score;
    TRY(state_select_columns(call->state, text, scratch, &listed, call->error));
    const Lineage members = members_of(&listed, scratch, &is_score);
    TRY(arena_check(scratch, call->error));
    sorting->scores += is_score;

    size_t found = 0;
    for (size_t index = 0; index < sorting->features->count; index++) {
        const Column *feature = sorting->features->columns[index];
        const ScaleItem *member = find_member(&members, feature);
        if (member != NULL && sorting->labels[index] != 0) {
            return FAIL(call->error, "%s is in both %.80s and %.80s. List it once in %s=.",
                        feature->name, texts.items[sorting->labels[index] - 1], text,
                        sorting->option);
        }
        if (member != NULL) {
            sorting->labels[index] = (int32_t)label;
            sorting->reversed[index] = member->reversed;
            found++;
        }
    }
    if (found == 0) {
        return FAIL(call->error,
                    "%.80s holds none of the columns that are analysed. Give %s= sets of them, "
                    "such as A1:A5,B1:B5, or scales made from them by score.",
                    text, sorting->option);
    }
    return STATUS_OK;
}

Status feature_sets_take(Call *call, const char *option, const ColumnList *features,
                         FeatureSets *sets) {
    const TextList texts = call_texts(call, option);
    Sorting sorting = {option, features, ARENA_ARRAY(call->arena, int32_t, features->count),
                       ARENA_ARRAY(call->arena, bool, features->count)};
    const char **names = ARENA_ARRAY(call->arena, const char *, texts.count + 1);
    TRY(arena_check(call->arena, call->error));

    for (size_t label = 1; label <= texts.count; label++) {
        TRY(take_set(call, label, &sorting));
        names[label] = arena_text(call->arena, texts.items[label - 1]);
    }
    *sets = (FeatureSets){texts.count, sorting.labels, names,
                          sorting.scores == texts.count ? sorting.reversed : NULL};
    return arena_check(call->arena, call->error);
}

/* Its position in the table, or the number of columns. */
static size_t smallest_scale_of(const Table *table, const Column *feature) {
    size_t smallest = table->column_count;
    size_t fewest = SIZE_MAX;
    for (size_t position = 0; position < table->column_count; position++) {
        const Lineage *scale = table->columns[position]->lineage;
        if (scale != NULL && scale->items != NULL && scale->item_count < fewest &&
            find_member(scale, feature) != NULL) {
            smallest = position;
            fewest = scale->item_count;
        }
    }
    return smallest;
}

FeatureSets feature_sets_of_scales(const Table *table, const ColumnList *features, Arena *arena) {
    int32_t *labels = ARENA_ARRAY(arena, int32_t, features->count);
    int32_t *by_position = ARENA_ARRAY(arena, int32_t, table->column_count + 1);
    const char **names = ARENA_ARRAY(arena, const char *, features->count + 1);
    if (labels == NULL || by_position == NULL || names == NULL) {
        return (FeatureSets){0};
    }

    size_t count = 0;
    for (size_t index = 0; index < features->count; index++) {
        const size_t position = smallest_scale_of(table, features->columns[index]);
        if (position < table->column_count && by_position[position] == 0) {
            by_position[position] = (int32_t)++count;
            names[count] = table->columns[position]->name;
        }
        labels[index] = by_position[position];
    }
    return (FeatureSets){count, labels, names};
}

const char *feature_sets_name(const FeatureSets *sets, size_t label, Arena *arena) {
    return label == 0            ? ""
           : sets->names != NULL ? mention_text(arena, sets->names[label])
                                 : arena_format(arena, "%zu", label);
}

Grid *feature_sets_report(Call *call, const FeatureSets *sets, const char *const *names,
                          size_t count, const char *key, const char *noun) {
    SCRATCH(scratch);
    double *labels = ARENA_ARRAY(scratch, double, count);
    const char **members = ARENA_ARRAY(scratch, const char *, count);
    if (labels == NULL || members == NULL) {
        return NULL;
    }
    Grid *grid = report_grid(call->report, key, NULL);
    grid_column(grid, noun, GRID_TEXT, 0);
    grid_column(grid, "members", GRID_TEXT, 0);
    grid_show_at_most(grid, SETS_SHOWN);

    for (size_t label = 1; label <= sets->count; label++) {
        size_t size = 0;
        for (size_t index = 0; index < count; index++) {
            labels[index] = sets->labels[index];
            members[size] = names[index];
            size += (size_t)sets->labels[index] == label;
        }
        grid_text(grid, feature_sets_name(sets, label, scratch));
        grid_text(grid, text_list(scratch, members, size, "and", MEMBERS_SHOWN));
    }
    report_numbers(call->report, key, labels, count);
    return grid;
}
