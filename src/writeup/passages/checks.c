#include "checks.h"

#include "base/text.h"
#include "writeup/prose.h"

#include <string.h>

typedef bool (*EntryTest)(const Account *account, const Entry *entry);

static bool is_clustering(const Account *account, const Entry *entry) {
    (void)account;
    return entry->result != NULL && result_partition(entry->result)->clusterer.fit != NULL;
}

static bool is_factoring(const Account *account, const Entry *entry) {
    (void)account;
    return entry->result != NULL && entry->command->role == ROLE_FACTORING;
}

static bool is_fit(const Account *account, const Entry *entry) {
    return is_clustering(account, entry) || is_factoring(account, entry);
}

/* A name, a seed or the number of starts makes no other model, and the coordinates are compared by
 * their serial. */
static bool shapes_the_model(const char *option) {
    return !text_equal(option, "as") && !text_equal(option, "seed") &&
           !text_equal(option, "n_init") && !text_equal(option, "on");
}

/* A comparison may try several choices of an option, as in variances=equal,varying. */
static bool is_listed(const char *choice, const char *list) {
    SCRATCH(scratch);
    bool found = text_equal_ignoring_case(list, choice);
    for (const char *rest = list; !found && *rest != '\0'; rest += *rest == ',') {
        const size_t length = strcspn(rest, ",");
        found = text_equal_ignoring_case(arena_format(scratch, "%.*s", (int)length, rest), choice);
        rest += length;
    }
    return found;
}

static bool compares(const Facts *comparison, const Step *fit) {
    bool same = comparison->compared != NULL && text_equal(comparison->compared, fit->verb) &&
                facts_same_space(comparison, &fit->facts);
    for (size_t index = 0; same && index < fit->facts.argument_count; index++) {
        const FactArgument *argument = &fit->facts.arguments[index];
        const char *tried = facts_argument(comparison, argument->name);
        same = tried == NULL || is_listed(argument->text, tried) ||
               text_equal(argument->name, comparison->varied) || !shapes_the_model(argument->name);
    }
    return same;
}

const Entry *checks_find_comparison(const Account *account, const Entry *fit) {
    for (size_t index = account->count; index-- > 0;) {
        const Entry *entry = &account->entries[index];
        if (entry->result != NULL && compares(&entry->step->facts, fit->step)) {
            return entry;
        }
    }
    return NULL;
}

bool checks_was_given_k(const Entry *fit) {
    return is_clustering(NULL, fit) && facts_argument(&fit->step->facts, "k") != NULL;
}

/* Whether some step made the check of this result, which it may name by its column too. */
static bool was_judged(const Account *account, const Entry *fit, Check check) {
    const Column *labels = result_labels(fit->result);
    const Step *end = account->history->steps + account->step_count;
    for (const Step *step = fit->step + 1; step < end; step++) {
        if ((step->facts.checks & check) && account_is_test_of(account, step, fit->step)) {
            return true;
        }
    }
    for (const Entry *entry = fit + 1; entry < account->entries + account->count; entry++) {
        const Facts *facts = &entry->step->facts;
        if ((facts->checks & check) && entry->result != NULL && facts->subjects[0] == 0 &&
            labels != NULL && lineage_holds(&facts->read, labels->id)) {
            return true;
        }
    }
    return false;
}

static bool was_made(const Account *account, Check check) {
    unsigned checks = account->withheld_checks;
    for (size_t index = 0; index < account->count; index++) {
        checks |= account->entries[index].step->facts.checks;
    }
    return (checks & check) != 0;
}

static bool was_once_made(const Account *account, Check check) {
    bool made = false;
    for (size_t index = 0; index < account->step_count; index++) {
        const Step *step = &account->history->steps[index];
        made |= (step->facts.checks & check) && !step->twin &&
                step->origin == account->state->dataset->origin;
    }
    return made;
}

/* ---- What each result should have had */

static bool was_screened(const Account *account, const Entry *fit) {
    for (size_t index = 0; index < account->count; index++) {
        const Facts *facts = &account->entries[index].step->facts;
        if ((facts->checks & CHECK_OUTLIERS) && facts_cover_features(facts, &fit->step->facts)) {
            return true;
        }
    }
    return false;
}

static bool has_checked_dimensions(const Account *account, const Entry *fit) {
    const Facts *own = &fit->step->facts;
    for (size_t index = 0; index < account->count; index++) {
        const Facts *facts = &account->entries[index].step->facts;
        if ((facts->checks & CHECK_DIMENSIONS) && facts->on == own->on &&
            facts->feature_count == own->feature_count && facts_cover_features(facts, own)) {
            return true;
        }
    }
    return false;
}

static bool has_reasoned_k(const Account *account, const Entry *fit) {
    return !checks_was_given_k(fit) || checks_find_comparison(account, fit) != NULL;
}

static bool has_silhouette(const Account *account, const Entry *fit) {
    return was_judged(account, fit, CHECK_SILHOUETTE) ||
           checks_find_comparison(account, fit) != NULL ||
           result_clustering(fit->result)->clusters < 2;
}

static bool was_resampled(const Account *account, const Entry *fit) {
    return was_judged(account, fit, CHECK_RESAMPLING) ||
           result_clustering(fit->result)->clusters < 2;
}

static bool was_tested_for_gaps(const Account *account, const Entry *fit) {
    return (fit->step->facts.checks & CHECK_GAPS) || was_judged(account, fit, CHECK_GAPS);
}

static bool was_validated(const Account *account, const Entry *fit) {
    return was_judged(account, fit, CHECK_VALIDATION);
}

/* ---- The sentences */

typedef struct Expectation {
    EntryTest applies;
    EntryTest is_met;
    const char *before; /* the results that lack it */
    const char *after;
    Check check;       /* if no step at all made this one, */
    const char *never; /* this sentence serves instead, */
    const char *stale; /* or this one if only steps that no longer hold did; may be NULL */
} Expectation;

static const Expectation gap_test = {is_clustering, was_tested_for_gaps,
                                     "No test for gaps was made for",
                                     ", so those clusters are not evidence of distinct groups"};

static const Expectation *const expectations[] = {
    &(Expectation){
        is_fit, was_screened, "The screening for outliers did not cover the features of", "",
        CHECK_OUTLIERS, "The rows were not screened for outliers.",
        "An earlier screening for outliers, on other rows or values, was not repeated on these."},
    &(Expectation){
        is_factoring, has_checked_dimensions, "No parallel analysis was run on the features of", "",
        CHECK_DIMENSIONS, "The number of dimensions was not checked by parallel analysis.",
        "An earlier parallel analysis, on other rows or values, was not repeated on these."},
    &(Expectation){is_clustering, has_reasoned_k,
                   "The number of clusters was set by the analyst: no systematic comparison "
                   "under the same options was made for",
                   ""},
    &(Expectation){is_clustering, has_silhouette, "No mean silhouette width is reported for", ""},
    &(Expectation){is_clustering, was_resampled, "Stability under resampling was not assessed for",
                   ""},
    &gap_test,
    &(Expectation){is_clustering, was_validated, "No other variable was used to validate", "",
                   CHECK_VALIDATION, "The clusters were not validated against any other variable."},
    NULL,
};

static const char *tell_lack(const Account *account, const Expectation *expectation) {
    Arena *arena = account->arena;
    const char **names = NULL;
    size_t count = 0;
    size_t candidates = 0;
    for (size_t index = 0; index < account->count; index++) {
        const Entry *entry = &account->entries[index];
        if (expectation->applies(account, entry)) {
            candidates++;
            if (!expectation->is_met(account, entry)) {
                ARENA_APPEND(arena, names, count, prose_solution(arena, entry->result));
            }
        }
    }
    if (count == 0) {
        return "";
    }
    if (expectation->never != NULL && count == candidates &&
        !was_made(account, expectation->check)) {
        return expectation->stale != NULL && was_once_made(account, expectation->check)
                   ? expectation->stale
                   : expectation->never;
    }
    return arena_format(arena, "%s %s%s.", expectation->before,
                        count > 1 && count == candidates
                            ? "any of the solutions"
                            : text_list(arena, names, count, "or", count),
                        expectation->after);
}

static const char *tell_lack_of_replication(const Account *account) {
    bool clustered = false;
    for (size_t index = 0; index < account->count; index++) {
        clustered |= is_clustering(account, &account->entries[index]);
    }
    if (!clustered || was_made(account, CHECK_REPLICATION) || account_was_applied(account)) {
        return "";
    }
    return account->others.count > 0 ? "No solution was applied to the rows of another sample."
                                     : "Replication in a second sample was not attempted.";
}

static void add_sentence(Buffer *text, const char *sentence) {
    buffer_format(text, "%s%s", text->length > 0 && sentence[0] != '\0' ? " " : "", sentence);
}

const char *checks_untested(const Account *account) {
    return tell_lack(account, &gap_test);
}

const char *checks_not_run(const Account *account) {
    BUFFER(text);
    for (const Expectation *const *next = expectations; *next != NULL; next++) {
        add_sentence(text, tell_lack(account, *next));
    }
    add_sentence(text, tell_lack_of_replication(account));
    return buffer_keep(text, account->arena);
}
