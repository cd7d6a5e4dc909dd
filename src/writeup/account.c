#include "writeup/account.h"

#include "base/text.h"
#include "session/privacy.h"
#include "session/results.h"

#include <math.h>

/* What is known while the steps are walked from the latest to the first. */
typedef struct Walk {
    const State *state;
    const Kept *kept;       /* the latest filter in force that no later step accounts for */
    const Facts *reshaping; /* the earliest so far */
    size_t filters_told;    /* of those in force at that step */
    bool *needed; /* by serial: it made a column of the table, or one that a later entry read */
} Walk;

static void need_column(Walk *walk, ColumnId id) {
    if (column_id_maker(id) <= walk->state->serials) {
        walk->needed[column_id_maker(id)] = true;
    }
}

static bool is_needed(const Walk *walk, const Facts *facts) {
    bool needed = false;
    for (uint64_t serial = facts->serials_before + 1;
         serial <= facts->serials_after && serial <= walk->state->serials; serial++) {
        needed |= walk->needed[serial];
    }
    return needed;
}

static bool still_holds(Walk *walk, Entry *entry) {
    const Step *step = entry->step;
    if (step->facts.reshapes) {
        walk->reshaping = &step->facts;
        walk->filters_told = 0;
    }
    if (walk->reshaping != NULL && step->facts.filter != NULL) {
        return facts_take_filter(walk->reshaping, &step->facts, &walk->filters_told);
    }
    if (step->result_serial != 0) {
        const Result *found = results_by_serial(walk->state, step->result_serial);
        const bool fresh = found != NULL && results_staleness(walk->state, found) == NULL;
        entry->result = fresh ? found : NULL;
        return fresh || is_needed(walk, &step->facts);
    }
    if (walk->kept != NULL && step->facts.filter == walk->kept && walk->kept->previous != NULL) {
        entry->filter = walk->kept;
        walk->kept = walk->kept->previous;
        return true;
    }
    return step->facts.filter == NULL &&
           (!step->facts.writes_columns || is_needed(walk, &step->facts));
}

Account account_take(const History *history, size_t step_count, const State *state,
                     const Language *language, Arena *arena) {
    Account account = {arena, history, step_count, state, language};
    Entry *entries = ARENA_ARRAY(arena, Entry, step_count + 1);
    Walk walk = {state, state->kept, .needed = ARENA_ARRAY(arena, bool, state->serials + 1)};
    if (entries == NULL || walk.needed == NULL) {
        return account;
    }
    for (size_t index = 0; index < state->dataset->table.column_count; index++) {
        need_column(&walk, state->dataset->table.columns[index]->id);
    }

    for (size_t index = step_count; index-- > 0;) {
        const Step *step = &history->steps[index];
        Entry entry = {step, command_find(language, step->verb)};
        if (step->twin || step->origin != state->dataset->origin ||
            history_is_superseded(history, index) || !still_holds(&walk, &entry)) {
            continue;
        }
        for (size_t read = 0; read < step->facts.read.count; read++) {
            need_column(&walk, step->facts.read.ids[read]);
        }
        const Listed *withheld =
            entry.result != NULL ? privacy_first_withheld(state, &entry.result->listing) : NULL;
        if (withheld != NULL) {
            account.withheld = withheld;
            account.withheld_count++;
            account.withheld_checks |= step->facts.checks;
        } else {
            account.entries = &entries[step_count - ++account.count];
            *account.entries = entry;
        }
    }
    return account;
}

bool account_is_test_of(const Account *account, const Step *step, const Step *fit) {
    const Facts *facts = &step->facts;
    return (facts->checks != 0 || facts->subjects[1] != 0) && !step->twin &&
           facts->rows == fit->facts.rows && facts_have_subject(facts, fit->result_serial) &&
           !history_is_superseded(account->history, (size_t)(step - account->history->steps));
}

bool account_was_applied(const Account *account) {
    for (size_t later = 0; later < account->history->count; later++) {
        const Step *step = &account->history->steps[later];
        const bool applies = (step->facts.checks & CHECK_REPLICATION) && !step->twin;
        for (size_t index = 0; applies && index < account->count; index++) {
            if (facts_have_subject(&step->facts, account->entries[index].step->result_serial)) {
                return true;
            }
        }
    }
    return false;
}

double account_number(const Entry *entry, const char *key) {
    const Report *report = entry != NULL && entry->result != NULL ? entry->result->report : NULL;
    const Value *value =
        report != NULL ? value_find(report->values, report->value_count, key) : NULL;
    return value != NULL && value->kind == VALUE_NUMBER ? value->number : (double)NAN;
}

const Entry *account_entry_of(const Account *account, const Result *result) {
    for (size_t index = 0; result != NULL && index < account->count; index++) {
        const Entry *entry = &account->entries[index];
        if (entry->result != NULL && entry->result->serial == result->serial) {
            return entry;
        }
    }
    return NULL;
}

bool account_same_features(const Features *first, const Features *second) {
    if (first == NULL || second == NULL || first == second) {
        return first == second;
    }
    bool same = first->sample.matrix.columns == second->sample.matrix.columns &&
                first->sample.matrix.rows == second->sample.matrix.rows &&
                first->scaling.kind == second->scaling.kind && first->missing == second->missing &&
                first->transform.kind == second->transform.kind &&
                weights_equal(&first->weighting, &second->weighting);
    for (size_t column = 0; same && column < first->sample.matrix.columns; column++) {
        same = text_equal(first->names[column], second->names[column]);
    }
    return same;
}

const Entry *account_subject_of(const Account *account, const Entry *entry) {
    if (entry->result == NULL || entry->command->menu != MENU_JUDGE) {
        return NULL;
    }
    const Entry *first = account_entry_of(account, entry->result->subjects[0]);
    const Entry *second = account_entry_of(account, entry->result->subjects[1]);
    return first == NULL || (second != NULL && second > first) ? second : first;
}

const char *account_given_name(const Entry *entry) {
    const Step *step = entry->step;
    return text_equal(step->result_name, step->verb) ? NULL : step->result_name;
}

const char *account_heading(const Entry *entry, Arena *arena) {
    const char *heading = entry->result->topic.heading;
    const char *name = account_given_name(entry);
    return name != NULL ? arena_format(arena, "%s (%s)", heading, mention_text(arena, name))
                        : heading;
}
