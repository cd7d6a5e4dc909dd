#include "caveats.h"

#include "base/text.h"
#include "session/results.h"
#include "session/retell.h"
#include "writeup/prose.h"

#include <math.h>
#include <string.h>

static uint64_t serial_of(const Result *result) {
    return result != NULL ? result->serial : 0;
}

/* The comparison of this method over a range of k, on the same numbers; or NULL. */
static const Entry *find_sweep(const Account *account, const Result *result) {
    for (size_t index = account->count; index-- > 0;) {
        const Entry *entry = &account->entries[index];
        if (entry->result != NULL && text_equal(entry->step->verb, "sweep") &&
            text_equal(account_option(account, entry->step, "method"), result->verb) &&
            account_option(account, entry->step, "k")[0] != '\0' &&
            serial_of(entry->result->space.on) == serial_of(result->space.on) &&
            account_same_features(entry->result->space.features, result->space.features)) {
            return entry;
        }
    }
    return NULL;
}

static bool was_given_k(const Account *account, const Entry *entry) {
    return entry->result != NULL && entry->result->clusterer.fit != NULL &&
           account_option(account, entry->step, "k")[0] != '\0';
}

const char *caveats_choice_of_k(const Account *account, const Entry *entry) {
    const Entry *sweep = was_given_k(account, entry) ? find_sweep(account, entry->result) : NULL;
    const double favoured = account_number(sweep, "suggested");
    if (isnan(favoured)) {
        return "";
    }
    const size_t k = entry->result->clustering.clusters;
    const char *solution = prose_solution(account->arena, entry->result);
    return (size_t)favoured == k
               ? arena_format(account->arena,
                              "The choice of k = %zu for %s followed the comparison.", k, solution)
               : arena_format(account->arena,
                              "The choice of k = %zu for %s was the analyst's, as the comparison "
                              "favoured k = %.0f.",
                              k, solution, favoured);
}

/* Such as "k = 4" or "k = 4 with seed = 1"; "" if the two were run alike. */
static const char *differences(const Arguments *earlier, const Arguments *final, Arena *arena) {
    BUFFER(text);
    for (size_t index = 0; index < command_option_count(final->command); index++) {
        const char *name = final->command->options[index].name;
        const char *value = earlier->values[index].text;
        /* step= only shows a method at work. */
        if (value != NULL && !text_equal(value, final->values[index].text ?: "") &&
            !text_equal(name, "step")) {
            buffer_format(text, "%s%s = %s", text->length > 0 ? " with " : "", name, value);
        }
    }
    return buffer_keep(text, arena);
}

static bool is_among(const char *text, const char *const *texts, size_t count) {
    for (size_t index = 0; index < count; index++) {
        if (text_equal(texts[index], text)) {
            return true;
        }
    }
    return false;
}

const char *caveats_other_values(const Account *account, const Entry *entry) {
    const History *history = account->history;
    const Step *step = entry->step;
    Arguments final;
    if (entry->command->menu == MENU_JUDGE || text_equal(step->verb, "nearest") ||
        !account_parse(account, step, &final)) {
        return "";
    }

    const char **tried = NULL;
    size_t count = 0;
    for (const Step *other = history->steps; other < step; other++) {
        Arguments arguments;
        count = text_equal(other->verb, "filter") ? 0 : count; /* those were other rows */
        if (other->dataset != step->dataset || other->twin ||
            history_is_superseded(history, (size_t)(other - history->steps)) ||
            !text_equal(other->verb, step->verb) ||
            !text_equal(other->result_name, step->result_name) ||
            !account_parse(account, other, &arguments)) {
            continue;
        }
        const char *values = differences(&arguments, &final, account->arena);
        if (values[0] != '\0' && !is_among(values, tried, count)) {
            ARENA_APPEND(account->arena, tried, count, values);
        }
    }
    return count == 0 ? ""
                      : arena_format(account->arena, "Earlier %s runs, not reported here, used %s.",
                                     entry->result->topic.method,
                                     prose_list(account->arena, tried, count));
}

const char *caveats_names(const Account *account, const Result *result) {
    Arena *arena = account->arena;
    const char **names = NULL;
    size_t count = 0;
    for (size_t label = 1; result->cluster_names != NULL && label <= result->clustering.clusters;
         label++) {
        if (result->cluster_names[label] != NULL) {
            const char *name =
                arena_format(arena, "Cluster %zu %s\"%s\"", label, count == 0 ? "was named " : "",
                             result->cluster_names[label]);
            ARENA_APPEND(arena, names, count, name);
        }
    }
    const Entry *verdict = account_find(account, "verdict", result);
    const bool confirmed = verdict != NULL && verdict->result->confirms_groups;
    return count == 0 ? ""
                      : arena_format(arena, "%s%s.", prose_list(arena, names, count),
                                     confirmed ? ""
                                               : "; such names are provisional, as the clusters "
                                                 "were not shown to be distinct groups");
}

const char *caveats_scored_earlier(const Account *account) {
    const History *history = account->history;
    const Step *scored = NULL;
    for (size_t index = account->count; index-- > 0;) {
        const Step *step = account->entries[index].step;
        scored = text_equal(step->verb, "score") ? step : scored;
    }
    for (const Step *step = scored; step != NULL && step < history->steps + history->count;
         step++) {
        if (text_equal(step->verb, "filter")) {
            return "These statistics describe the rows in use when each score was computed, "
                   "which was before the selection of rows was final.";
        }
    }
    return "";
}

const char *caveats_withheld(const Account *account) {
    Arena *arena = account->arena;
    if (account->withheld == NULL) {
        return "";
    }
    return arena_format(
        arena, "%s left out here, because the values of %s could identify people.",
        account->withheld_count == 1
            ? "One further result is"
            : arena_format(arena, "A further %zu results are", account->withheld_count),
        retell_text(account->state, AUDIENCE_PUBLIC, account->withheld->mention, arena));
}

/* A verdict that was withheld tested nothing. */
static bool has_verdict(const Account *account, const Result *result) {
    return !isnan(account_number(account_find(account, "verdict", result), "groups"));
}

static bool has_silhouette(const Account *account, const Result *result) {
    return account_find(account, "silhouette", result) != NULL ||
           find_sweep(account, result) != NULL || result->clustering.clusters < 2;
}

static bool was_resampled(const Account *account, const Result *result) {
    for (size_t index = 0; index < account->count; index++) {
        const Entry *entry = &account->entries[index];
        if (text_equal(entry->step->verb, "stability") &&
            results_depends_on(entry->result, result)) {
            const char *by = account_option(account, entry->step, "by");
            if (!text_equal(by, "seed") && !text_equal(by, "method")) {
                return true;
            }
        }
    }
    return has_verdict(account, result);
}

static bool has_reasoned_k(const Account *account, const Result *result) {
    return find_sweep(account, result) != NULL ||
           !was_given_k(account, account_entry_of(account, result));
}

/* Adds a sentence that names the clusterings which lack a check, if any do. */
static void add_lacking(Buffer *text, const Account *account,
                        bool (*has_check)(const Account *, const Result *), const char *before,
                        const char *after) {
    const char **names = NULL;
    size_t count = 0;
    size_t clusterings = 0;
    for (size_t index = 0; index < account->count; index++) {
        const Result *result = account->entries[index].result;
        clusterings += result != NULL && result->clusterer.fit != NULL;
        if (result != NULL && result->clusterer.fit != NULL && !has_check(account, result)) {
            ARENA_APPEND(account->arena, names, count, prose_solution(account->arena, result));
        }
    }
    if (count > 0) {
        buffer_format(text, "%s%s %s%s.", text->length > 0 ? " " : "", before,
                      count > 1 && count == clusterings
                          ? "any of the solutions"
                          : text_list(account->arena, names, count, "or", count),
                      after);
    }
}

static void add_untested(Buffer *text, const Account *account) {
    add_lacking(text, account, has_verdict,
                "No test for gaps, and no comparison with group-free data, was made for",
                ", so those clusters are not evidence of distinct groups");
}

const char *caveats_untested(const Account *account) {
    BUFFER(text);
    add_untested(text, account);
    return buffer_keep(text, account->arena);
}

static void add_unless_run(Buffer *text, const Account *account, const char *verb,
                           const char *sentence) {
    if (account_find(account, verb, NULL) == NULL) {
        buffer_format(text, "%s%s", text->length > 0 ? " " : "", sentence);
    }
}

const char *caveats_unchecked(const Account *account) {
    BUFFER(text);
    bool clustered = false;
    for (size_t index = 0; index < account->count; index++) {
        const Result *result = account->entries[index].result;
        clustered |= result != NULL && result->clusterer.fit != NULL;
    }
    const bool factored =
        account_find(account, "pca", NULL) != NULL || account_find(account, "factor", NULL) != NULL;

    if (clustered || factored) {
        add_unless_run(text, account, "outliers", "The rows were not screened for outliers.");
    }
    if (factored) {
        add_unless_run(text, account, "parallel",
                       "The number of dimensions was not checked by parallel analysis.");
    }
    add_lacking(text, account, has_reasoned_k,
                "The number of clusters was set by the analyst, without a systematic comparison, "
                "for",
                "");
    add_lacking(text, account, has_silhouette, "No silhouette was computed for", "");
    add_lacking(text, account, was_resampled, "Stability under resampling was not assessed for",
                "");
    add_untested(text, account);
    if (clustered && account->withheld == NULL && account_find(account, "compare", NULL) == NULL) {
        add_unless_run(text, account, "outcome",
                       "The clusters were not validated against any other variable.");
    }
    if (clustered) {
        add_unless_run(text, account, "apply", "Replication in a second sample was not attempted.");
    }
    return buffer_keep(text, account->arena);
}
