#include "session/results.h"

#include "base/macros.h"
#include "base/text.h"

#include <string.h>

const Result *results_find(const State *state, const char *name) {
    const Result *found = NULL;
    for (size_t index = 0; index < state->result_count; index++) {
        const Result *result = state->results[index].result;
        if (text_equal(result->name, name)) {
            return result;
        }
        found = text_equal_ignoring_case(result->name, name) ? result : found;
    }
    return found;
}

Status results_require(const State *state, const char *name, const Result **result, Error *error) {
    *result = results_find(state, name);
    if (*result != NULL) {
        return STATUS_OK;
    }
    if (state->result_count == 0) {
        return FAIL(error, "There is no result called %s, nor any other yet. Run it first.", name);
    }
    Nearest nearest = {.word = name};
    for (size_t index = 0; index < state->result_count; index++) {
        text_offer(&nearest, state->results[index].result->name);
    }
    return FAIL(error, "There is no result called %s. The nearest is %s; results lists them all.",
                name, nearest.best);
}

const Result *results_latest(const State *state, bool (*suits)(const Result *result)) {
    for (size_t index = state->result_count; index-- > 0;) {
        const Result *result = state->results[index].result;
        if (result->dataset == state->dataset->serial && (suits == NULL || suits(result))) {
            return result;
        }
    }
    return NULL;
}

const Result *results_judgement(const State *state, const Result *subject, const char *verb) {
    for (size_t index = state->result_count; index-- > 0;) {
        const Result *result = state->results[index].result;
        if (text_equal(result->verb, verb) && result->subjects[0] != NULL &&
            result->subjects[0]->serial == subject->serial &&
            results_staleness(state, result) == NULL) {
            return result;
        }
    }
    return NULL;
}

const Result *results_owner(const State *state, const Column *column) {
    for (size_t index = 0; index < state->result_count; index++) {
        const Result *result = state->results[index].result;
        for (size_t own = 0; own < result->column_count; own++) {
            if (result->columns[own] == column) {
                return result;
            }
        }
    }
    return NULL;
}

static ResultEntry *find_serial(const State *state, uint64_t serial) {
    for (size_t index = 0; index < state->result_count; index++) {
        if (state->results[index].result->serial == serial) {
            return &state->results[index];
        }
    }
    return NULL;
}

const Result *results_by_serial(const State *state, uint64_t serial) {
    const ResultEntry *entry = find_serial(state, serial);
    return entry != NULL ? entry->result : NULL;
}

static bool built_on(const Result *result, const Result *other) {
    const Result *const inputs[] = {result->space.on, result->subjects[0], result->subjects[1]};
    for (size_t index = 0; index < COUNT_OF(inputs); index++) {
        if (inputs[index] != NULL && inputs[index]->serial == other->serial) {
            return true;
        }
    }
    return false;
}

const char *results_staleness(const State *state, const Result *result) {
    if (result->dataset != state->dataset->serial) {
        return result->dataset >= state->dataset->origin && result->dataset < state->dataset->serial
                   ? "the table was reshaped"
                   : "another table was opened";
    }
    if (result->twin != (state->real != NULL)) {
        return "twin data were swapped in";
    }
    if (result->kept != state->kept->fingerprint) {
        return "the filter changed";
    }
    const ResultEntry *entry = find_serial(state, result->serial);
    return entry == NULL || entry->input_replaced ? "what it was made from changed" : NULL;
}

static bool is_screening(const Result *result) {
    for (size_t own = 0; own < result->column_count; own++) {
        if (text_ends_with(result->columns[own]->name, ".flag")) {
            return true;
        }
    }
    return false;
}

bool results_chose_rows(const State *state, const Result *result) {
    const ResultEntry *entry = find_serial(state, result->serial);
    bool is_read = false;
    for (const Kept *kept = state->kept; kept != NULL; kept = kept->previous) {
        if (kept->fingerprint == result->kept) {
            return is_read && is_screening(result) && entry != NULL && !entry->input_replaced;
        }
        for (size_t own = 0; own < result->column_count; own++) {
            is_read |= lineage_holds(&kept->read, result->columns[own]->id);
        }
    }
    return false;
}

Status results_require_fresh(const State *state, const Result *result, Error *error) {
    const char *reason = results_staleness(state, result);
    if (reason == NULL) {
        return STATUS_OK;
    }
    return FAIL(error, "The result %s is stale: %s. Run it again (%s), or undo the change.",
                result->name, reason, result->line);
}

static bool reads(const Result *result, const Column *column) {
    const Features *features = result->space.features;
    const Column *weight = features != NULL ? features->weighting.column : NULL;
    return column_list_holds(&(ColumnList){result->read_count, result->read}, column) ||
           (features != NULL && column_list_holds(&features->columns, column)) ||
           (weight != NULL && weight->id == column->id);
}

bool results_depends_on(const Result *result, const Result *other) {
    bool depends = built_on(result, other);
    for (size_t index = 0; !depends && index < other->column_count; index++) {
        depends = reads(result, other->columns[index]);
    }
    return depends;
}

/* A result stands after those that it was made from, so one pass reaches every descendant. */
static void retire_descendants(State *state, size_t position) {
    bool *reached = ARENA_ARRAY(state->arena, bool, state->result_count);
    if (reached == NULL) {
        return;
    }
    reached[position] = true;
    for (size_t later = position + 1; later < state->result_count; later++) {
        ResultEntry *entry = &state->results[later];
        for (size_t earlier = position; earlier < later && !reached[later]; earlier++) {
            reached[later] = reached[earlier] &&
                             results_depends_on(entry->result, state->results[earlier].result);
        }
        entry->input_replaced |= reached[later];
    }
}

void results_retire_column(State *state, const Column *column) {
    for (size_t index = 0; index < state->result_count; index++) {
        ResultEntry *entry = &state->results[index];
        if (!entry->input_replaced && reads(entry->result, column)) {
            entry->input_replaced = true;
            retire_descendants(state, index);
        }
    }
}

void results_put(State *state, const Result *result) {
    ResultEntry *original = find_serial(state, result->serial);
    if (original != NULL) {
        original->result = result;
        return;
    }

    for (size_t index = 0; index < state->result_count; index++) {
        if (text_equal(state->results[index].result->name, result->name)) {
            retire_descendants(state, index);
            memmove(&state->results[index], &state->results[index + 1],
                    (state->result_count - index - 1) * sizeof *state->results);
            state->results[state->result_count - 1] = (ResultEntry){.result = result};
            return;
        }
    }
    ARENA_APPEND(state->arena, state->results, state->result_count,
                 (ResultEntry){.result = result});
}

static uint64_t serial_of(const Result *result) {
    return result != NULL ? result->serial : 0;
}

static bool ask_the_same(const Result *first, const Result *second) {
    const Lineage *read = first->lineage;
    const Features *features = first->space.features;
    const Features *others = second->space.features;
    return text_equal(first->line, second->line) && first->kept == second->kept &&
           serial_of(first->subjects[0]) == serial_of(second->subjects[0]) &&
           serial_of(first->subjects[1]) == serial_of(second->subjects[1]) &&
           read->count == second->lineage->count &&
           (read->count == 0 ||
            memcmp(read->ids, second->lineage->ids, read->count * sizeof *read->ids) == 0) &&
           (features == NULL || others == NULL ||
            (features->scaling.kind == others->scaling.kind &&
             features->transform.kind == others->transform.kind &&
             features->missing == others->missing &&
             weights_equal(&features->weighting, &others->weighting)));
}

static bool is_worth_keeping(const ResultEntry *entry, const Result *next) {
    const Result *result = entry->result;
    return !entry->input_replaced && result->dataset == next->dataset && !result->twin &&
           !next->twin && !ask_the_same(result, next);
}

/* Such as verdict_gmm, outcome_gmm_2 or sweep_1. */
static const char *spare_name(const State *state, const Result *result, Arena *arena) {
    const Result *subject = result->subjects[0];
    const char *stem =
        subject != NULL ? arena_format(arena, "%s_%s", result->name, subject->name) : result->name;
    const Table *table = &state->dataset->table;
    const char *name = stem;
    for (size_t number = subject != NULL ? 2 : 1;
         arena->refused_size == 0 &&
         (results_find(state, name) != NULL || table_position(table, name) < table->column_count);
         number++) {
        name = arena_format(arena, "%s_%zu", stem, number);
    }
    return name;
}

static void set_aside(State *state, size_t position) {
    ResultEntry *entry = &state->results[position];
    Arena *arena = state_new_part(state);
    Result *copy = arena != NULL ? ARENA_COPY(arena, Result, entry->result, 1) : NULL;
    if (copy != NULL) {
        arena_hold(arena, copy->arena);
        retire_descendants(state, position);
        copy->arena = arena;
        copy->name = spare_name(state, entry->result, arena);
        copy->column_count = 0;
        *entry = (ResultEntry){.result = copy, .is_set_aside = true};
    }
    if (arena != NULL && arena->refused_size != 0) {
        state->arena->refused_size = arena->refused_size;
    }
}

void results_set_aside(State *state, const Result *result) {
    size_t count = 0;
    for (size_t index = 0; index < state->result_count; index++) {
        const ResultEntry *entry = &state->results[index];
        if (!entry->is_set_aside || is_worth_keeping(entry, result)) {
            state->results[count++] = *entry;
        }
    }
    state->result_count = count;

    for (size_t index = 0; index < count; index++) {
        const ResultEntry *entry = &state->results[index];
        if (text_equal(entry->result->name, result->name) &&
            text_equal(entry->result->verb, result->verb) && is_worth_keeping(entry, result)) {
            set_aside(state, index);
        }
    }
}

bool results_is_confirmed(const State *state, const Result *result) {
    const Result *confirming = NULL;
    for (size_t index = 0; index < state->result_count; index++) {
        const Result *judge = state->results[index].result;
        if (built_on(judge, result) && results_staleness(state, judge) == NULL &&
            (result_judgement(judge)->confirms_groups ||
             (confirming != NULL && text_equal(judge->verb, confirming->verb)))) {
            confirming = result_judgement(judge)->confirms_groups ? judge : NULL;
        }
    }
    return confirming != NULL || result_partition(result)->is_confirmed;
}

const char *results_given_name(const State *state, const Result *result, size_t label) {
    /* Names are given after the fact, so a judge's own pointer to its subject lacks them. */
    const ResultEntry *entry = find_serial(state, result->serial);
    const char *const *names =
        result_partition(entry != NULL ? entry->result : result)->cluster_names;
    return names != NULL ? names[label] : NULL;
}

const char *results_cluster_name(const State *state, const Result *result, size_t label,
                                 Arena *arena) {
    if (label == 0) {
        return "noise";
    }
    const char *name = results_given_name(state, result, label);
    if (name == NULL) {
        return arena_format(arena, "%zu", label);
    }
    return arena_format(arena, "%zu %s%s", label, name,
                        results_is_confirmed(state, result) ? "" : " (provisional)");
}

const char *results_axis_name(const State *state, ColumnId variable) {
    const ResultEntry *entry = find_serial(state, column_id_maker(variable));
    const Result *result = entry != NULL ? entry->result : NULL;
    const size_t axis = variable - column_id(column_id_maker(variable), 0);
    return result != NULL && axis < result_reduction(result)->coordinates.columns &&
                   !text_equal(result_reduction(result)->coordinate_names[axis],
                               result->columns[axis]->name)
               ? result_reduction(result)->coordinate_names[axis]
               : NULL;
}

bool results_can_plot(const State *state, const Result *result) {
    return result->plots != NULL && result->dataset == state->dataset->serial;
}
