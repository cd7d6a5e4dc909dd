#include "writeup/account.h"

#include "base/text.h"
#include "session/privacy.h"
#include "session/results.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

bool account_parse(const Account *account, const Step *step, Arguments *arguments) {
    Error unreadable;
    return step->line.path == NULL &&
           arguments_parse(account->language, step->line.head, NULL, account->arena, arguments,
                           &unreadable) == STATUS_OK;
}

const char *account_option(const Account *account, const Step *step, const char *name) {
    Arguments arguments;
    if (!account_parse(account, step, &arguments) ||
        command_option(arguments.command, name) == NULL) {
        return "";
    }
    return arguments_find(&arguments, name)->text ?: "";
}

/* Only those that come later count, and only if nothing was made from this one in between. */
static bool is_overwritten(const Account *account, size_t index) {
    const History *history = account->history;
    const char *name = account_option(account, &history->steps[index], "name");
    for (size_t later = index + 1; later < history->count; later++) {
        const Step *step = &history->steps[later];
        const char *mention = strstr(step->line.head + strlen(step->verb), name);
        const bool makes = text_equal(step->verb, "let") || text_equal(step->verb, "score");
        if (mention == NULL || step->twin) {
            continue;
        }
        if (makes && text_equal(account_option(account, step, "name"), name)) {
            return strstr(account_option(account, step, "expression"), name) == NULL &&
                   strstr(account_option(account, step, "items"), name) == NULL;
        }
        if (step->changes && step->result_serial == 0 && !text_equal(step->verb, "use")) {
            return false;
        }
    }
    return false;
}

static bool mentions(const char *condition, const char *name) {
    for (const char *at = strstr(condition, name); at != NULL; at = strstr(at + 1, name)) {
        const char after = at[strlen(name)];
        if ((at == condition || strchr(" (!`", at[-1]) != NULL) && !isalnum((unsigned char)after) &&
            after != '_') {
            return true;
        }
    }
    return false;
}

/* As in `outliers; filter outliers.flag == 0`. The entries so far are those of later steps. */
static bool chose_rows(const Account *account, const Step *step) {
    const History *history = account->history;
    const Step *replacement = step + 1;
    while (replacement < history->steps + history->count &&
           (replacement->twin || !text_equal(replacement->result_name, step->result_name))) {
        replacement++;
    }
    for (size_t index = 0; index < account->count; index++) {
        const Step *later = account->entries[index].step;
        if (later < replacement && text_equal(later->verb, "filter") &&
            mentions(account_option(account, later, "condition"), step->result_name)) {
            return true;
        }
    }
    return false;
}

/* `*kept` is the latest filter in force that no later step accounts for. */
static bool still_holds(const Account *account, size_t index, const Kept **kept,
                        const Result **result) {
    const State *state = account->state;
    const Step *step = &account->history->steps[index];
    if (step->twin || step->dataset != state->dataset->serial ||
        history_is_superseded(account->history, index)) {
        return false;
    }
    if (step->result_serial != 0) {
        const Result *found = results_find(state, step->result_name);
        const bool fresh = found != NULL && found->serial == step->result_serial &&
                           results_staleness(state, found) == NULL;
        *result = fresh ? found : NULL;
        return fresh || chose_rows(account, step);
    }
    if (text_equal(step->verb, "filter")) {
        const bool in_force =
            (*kept)->previous != NULL &&
            text_equal(account_option(account, step, "condition"), (*kept)->condition);
        *kept = in_force ? (*kept)->previous : *kept;
        return in_force;
    }
    return !(text_equal(step->verb, "let") || text_equal(step->verb, "score")) ||
           !is_overwritten(account, index);
}

Account account_take(const History *history, const State *state, const Language *language,
                     Arena *arena) {
    Account account = {arena, history, state, language};
    Entry *entries = ARENA_ARRAY(arena, Entry, history->count + 1);
    const Kept *kept = state->kept;

    for (size_t index = history->count; entries != NULL && index-- > 0;) {
        const Step *step = &history->steps[index];
        const Result *result = NULL;
        if (!still_holds(&account, index, &kept, &result)) {
            continue;
        }
        const Listed *withheld =
            result != NULL ? privacy_first_withheld(state, &result->listing) : NULL;
        if (withheld != NULL) {
            account.withheld = withheld;
            account.withheld_count++;
        } else {
            account.entries = &entries[history->count - ++account.count];
            *account.entries = (Entry){step, command_find(language, step->verb), result};
        }
    }
    return account;
}

const Entry *account_find(const Account *account, const char *verb, const Result *subject) {
    for (size_t index = account->count; index-- > 0;) {
        const Entry *entry = &account->entries[index];
        if (text_equal(entry->step->verb, verb) &&
            (subject == NULL ||
             (entry->result != NULL && results_depends_on(entry->result, subject)))) {
            return entry;
        }
    }
    return NULL;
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
                first->transform.kind == second->transform.kind;
    for (size_t column = 0; same && column < first->sample.matrix.columns; column++) {
        same = text_equal(first->names[column], second->names[column]);
    }
    return same;
}
