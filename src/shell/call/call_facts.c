#include "call_facts.h"

#include "base/macros.h"
#include "call_repeat.h"

#include <xxhash.h>

static void note_arguments(const Arguments *arguments, Facts *facts, Arena *arena) {
    for (size_t index = 0; index < command_option_count(arguments->command); index++) {
        const Argument *value = &arguments->values[index];
        const char *text = value->text ?: value->typed;
        if (text != NULL) {
            const FactArgument argument = {arguments->command->options[index].name, text,
                                           value->marked ?: text};
            ARENA_APPEND(arena, facts->arguments, facts->argument_count, argument);
        }
    }
    for (size_t index = 0; index < arguments->passed.count; index++) {
        const Word *word = &arguments->passed.items[index];
        const char *text = words_unquote(arena, word->typed);
        const FactArgument argument = {word->name ?: "", text, text};
        ARENA_APPEND(arena, facts->arguments, facts->argument_count, argument);
    }
}

static void note_features(const Features *features, Facts *facts, Arena *arena) {
    const Weighting *weighting = &features->weighting;
    const uint64_t choices[] = {features->scaling.kind, features->transform.kind, features->missing,
                                weighting->kind,
                                weighting->column != NULL ? weighting->column->id : 0};
    facts->preparation = XXH3_64bits(choices, sizeof choices);
    facts->features = ARENA_ARRAY(arena, FactFeature, features->columns.count);
    for (size_t index = 0; facts->features != NULL && index < features->columns.count; index++) {
        const Column *column = features->columns.columns[index];
        facts->features[facts->feature_count++] =
            (FactFeature){column->id, column->variable, column->name};
    }
}

static void note_result(const Result *result, Facts *facts, Arena *arena) {
    if (result->space.features != NULL) {
        note_features(result->space.features, facts, arena);
    }
    for (size_t index = 0; index < COUNT_OF(result->subjects); index++) {
        if (result->subjects[index] != NULL) {
            facts->subjects[index] = result->subjects[index]->serial;
        }
    }
    facts->on = result->space.on != NULL ? result->space.on->serial : 0;
    facts->read = *result->lineage;
}

/* The columns that it wrote know what they were made from. */
static void note_columns(const Table *table, Facts *facts, Arena *arena) {
    const Column **written = NULL;
    size_t count = 0;
    for (size_t index = 0; index < table->column_count; index++) {
        if (column_id_maker(table->columns[index]->id) > facts->serials_before) {
            ARENA_APPEND(arena, written, count, table->columns[index]);
        }
    }
    const Lineage *read = count > 0 ? lineage_of(arena, &(ColumnList){count, written}) : NULL;
    if (read != NULL) {
        facts->writes_columns = true;
        facts->read = *read;
    }
}

static bool was_in_force(const Kept *kept, const Kept *before) {
    while (before != NULL && before != kept) {
        before = before->previous;
    }
    return before != NULL;
}

static const void *const *list_filters(const Kept *kept, Arena *arena) {
    const void **filters = NULL;
    size_t count = 0;
    for (; kept->previous != NULL; kept = kept->previous) {
        ARENA_APPEND(arena, filters, count, kept);
    }
    ARENA_APPEND(arena, filters, count, NULL);
    return filters;
}

Facts call_facts(const Call *call) {
    const State *before = call->session->state->real ?: call->session->state;
    const State *after = call->state->real ?: call->state;
    Facts facts = call->facts;
    facts.marked_line = call_marked_line(call);
    facts.checks |= call->arguments.command->checks;
    facts.serials_before = call->session->state->serials;
    facts.serials_after = call->state->serials;
    note_arguments(&call->arguments, &facts, call->arena);
    if (after->dataset == NULL) {
        return facts;
    }

    facts.opens_table =
        before->dataset == NULL || before->dataset->origin != after->dataset->origin;
    const bool is_real = before->real == NULL && after->real == NULL;
    facts.reshapes =
        !facts.opens_table && is_real && before->dataset->serial != after->dataset->serial;
    facts.reshaped_filters = facts.reshapes ? list_filters(before->kept, call->arena) : NULL;
    facts.rows = (facts.opens_table ? after : before)->kept->fingerprint;
    if (after->kept->previous != NULL && !was_in_force(after->kept, before->kept)) {
        facts.filter = after->kept;
    }
    if (call->result != NULL) {
        note_result(call->result, &facts, call->arena);
    } else if (!facts.opens_table && !facts.reshapes && after->dataset != before->dataset) {
        note_columns(&after->dataset->table, &facts, call->arena);
    }
    if (!facts.opens_table) {
        call_note_repeat(call, before, after, &facts.repeat);
    }
    return facts;
}
