#include "caveats.h"

#include "../subsamples.h"
#include "base/text.h"
#include "checks.h"
#include "session/resolve.h"
#include "session/results.h"
#include "writeup/prose.h"

#include <math.h>
#include <string.h>

/* The options that a comparison of several models favoured, as "variances=equal covariances=zero",
 * if the fit has others; or else NULL. */
static const char *other_model_favoured(const Entry *sweep, const Entry *fit, Arena *arena) {
    const Report *report = sweep->result->report;
    const Value *favoured = value_find(report->values, report->value_count, "suggested_model");
    const Facts *facts = &fit->step->facts;
    for (size_t index = 0; favoured != NULL && index < facts->argument_count; index++) {
        const FactArgument *argument = &facts->arguments[index];
        const char *words = arena_format(arena, " %s ", favoured->text);
        if (strstr(words, arena_format(arena, " %s=", argument->name)) != NULL &&
            strcasestr(words, arena_format(arena, " %s=%s ", argument->name, argument->text)) ==
                NULL) {
            return favoured->text;
        }
    }
    return NULL;
}

const char *caveats_choice_of_k(const Account *account, const Entry *entry) {
    const Entry *sweep = checks_was_given_k(entry) ? checks_find_comparison(account, entry) : NULL;
    const bool is_over_k = sweep != NULL && text_equal(sweep->step->facts.varied, "k");
    const double favoured = account_number(is_over_k ? sweep : NULL, "suggested");
    if (!is_over_k || isnan(favoured)) {
        return "";
    }
    const size_t k = result_clustering(entry->result)->clusters;
    const char *solution = prose_solution(account->arena, entry->result);
    const char *other = other_model_favoured(sweep, entry, account->arena);
    if (other != NULL) {
        return arena_format(account->arena,
                            "The choice of the model for %s was the analyst's: the comparison "
                            "favoured k = %.0f with %s.",
                            solution, favoured, other);
    }
    return (size_t)favoured == k
               ? arena_format(account->arena,
                              "The choice of k = %zu for %s followed the comparison.", k, solution)
               : arena_format(account->arena,
                              "The choice of k = %zu for %s was the analyst's: the comparison "
                              "under the same options favoured k = %.0f.",
                              k, solution, favoured);
}

/* Such as "k = 4" or "k = 4 with seed = 1"; "" if the two were run alike. */
static const char *differences(const Account *account, const Step *earlier, const Step *final) {
    if (!text_equal(earlier->verb, final->verb)) {
        return "another method";
    }
    if (earlier->facts.rows != final->facts.rows) {
        return "other rows";
    }
    BUFFER(text);
    for (size_t index = 0; index < earlier->facts.argument_count; index++) {
        const FactArgument *argument = &earlier->facts.arguments[index];
        /* step= only shows a method at work. */
        if (!text_equal(argument->text, facts_argument(&final->facts, argument->name) ?: "") &&
            !text_equal(argument->name, "step")) {
            buffer_format(
                text, "%s%s = %s", text->length > 0 ? " with " : "", argument->name,
                resolve_text(account->state, AUDIENCE_PUBLIC, argument->marked, account->arena));
        }
    }
    if (!facts_same_space(&earlier->facts, &final->facts)) {
        buffer_format(text, "%sother features or scaling", text->length > 0 ? " on " : "");
    }
    return buffer_keep(text, account->arena);
}

static bool is_among(const char *text, const char *const *texts, size_t count) {
    for (size_t index = 0; index < count; index++) {
        if (text_equal(texts[index], text)) {
            return true;
        }
    }
    return false;
}

static bool is_told_elsewhere(const Account *account, const Step *step) {
    bool told = false;
    for (size_t index = 0; index < account->others.count; index++) {
        told |= account->others.items[index]->fingerprint == step->facts.rows;
    }
    for (size_t index = 0; index < account->count; index++) {
        const Step *other = account->entries[index].step;
        told |= other == step || ((other->facts.checks & CHECK_REPLICATION) &&
                                  facts_have_subject(&other->facts, step->result_serial));
    }
    return told;
}

static bool is_untold(const Account *account, const Step *step) {
    return step->origin == account->state->dataset->origin && !step->twin &&
           !history_is_superseded(account->history, (size_t)(step - account->history->steps)) &&
           !is_told_elsewhere(account, step);
}

static bool is_fitting(const Command *command) {
    return command->menu != MENU_JUDGE && command->role != ROLE_LOOKUP;
}

static size_t count_tests_of(const Account *account, const Step *fit) {
    size_t count = 0;
    for (const Step *step = fit; step < account->history->steps + account->step_count; step++) {
        count += account_is_test_of(account, step, fit);
    }
    return count;
}

const char *caveats_other_values(const Account *account, const Entry *entry) {
    Arena *arena = account->arena;
    if (!is_fitting(entry->command)) {
        return "";
    }

    const char **tried = NULL;
    size_t count = 0;
    size_t fits = 0;
    size_t tests = 0;
    for (const Step *other = account->history->steps; other < entry->step; other++) {
        if (!text_equal(other->result_name, entry->step->result_name) ||
            !is_untold(account, other)) {
            continue;
        }
        const char *values = differences(account, other, entry->step);
        const size_t own_tests = count_tests_of(account, other);
        if (values[0] == '\0' && own_tests == 0) {
            continue;
        }
        fits++;
        tests += own_tests;
        values = values[0] != '\0' ? values : "the same options";
        if (!is_among(values, tried, count)) {
            ARENA_APPEND(arena, tried, count, values);
        }
    }
    if (fits == 0) {
        return "";
    }
    const char *noun = arena_format(arena, "earlier %s fit", entry->result->topic.method);
    return arena_format(
        arena, "The analyst tried and replaced %s, not reported here%s, which used %s.",
        prose_count(arena, fits, noun),
        tests > 0 ? arena_format(arena, " (nor %s %s of %s)", tests > 1 ? "are" : "is",
                                 prose_count(arena, tests, "test"), fits > 1 ? "them" : "it")
                  : "",
        prose_list(arena, tried, count));
}

/* Stale, and counted with no fit that took its name. */
static bool was_abandoned(const Account *account, const Step *step) {
    const Result *result = results_by_serial(account->state, step->result_serial);
    bool abandoned = result == NULL || results_staleness(account->state, result) != NULL;
    for (size_t index = 0; index < account->count; index++) {
        const Entry *entry = &account->entries[index];
        abandoned &=
            entry->result == NULL || !text_equal(entry->step->result_name, step->result_name);
    }
    return abandoned && is_untold(account, step);
}

const char *caveats_abandoned(const Account *account) {
    size_t fits = 0;
    for (size_t index = 0; index < account->step_count; index++) {
        const Step *step = &account->history->steps[index];
        fits += step->result_serial != 0 &&
                is_fitting(command_find(account->language, step->verb)) &&
                was_abandoned(account, step);
    }
    return fits == 0 ? ""
                     : arena_format(account->arena,
                                    "The analyst also ran %s, not reported here, on rows or values "
                                    "that were later changed.",
                                    prose_count(account->arena, fits, "fit"));
}

const char *caveats_names(const Account *account, const Result *result) {
    Arena *arena = account->arena;
    const char **names = NULL;
    size_t count = 0;
    for (size_t label = 1; result_partition(result)->cluster_names != NULL &&
                           label <= result_clustering(result)->clusters;
         label++) {
        if (result_partition(result)->cluster_names[label] != NULL) {
            const char *name =
                arena_format(arena, "Cluster %zu %s\"%s\"", label, count == 0 ? "was named " : "",
                             result_partition(result)->cluster_names[label]);
            ARENA_APPEND(arena, names, count, name);
        }
    }
    const bool confirmed = results_is_confirmed(account->state, result);
    return count == 0 ? ""
                      : arena_format(arena, "%s%s.", prose_list(arena, names, count),
                                     confirmed ? ""
                                               : "; such names are provisional, as the clusters "
                                                 "were not shown to be distinct groups");
}

const char *caveats_scored_earlier(const Account *account, const Kept *rows) {
    for (size_t index = 0; index < account->count; index++) {
        const Entry *entry = &account->entries[index];
        if (entry->command->role == ROLE_SCORING && !entry->is_told_above &&
            entry->step->facts.rows != rows->fingerprint) {
            return "These statistics describe the rows in use when each score was computed, "
                   "which was before the selection of rows was final.";
        }
    }
    return "";
}

const char *caveats_scored_above(const Account *account) {
    for (size_t index = 0; index < account->count; index++) {
        const Entry *entry = &account->entries[index];
        if (entry->command->role == ROLE_SCORING && entry->is_told_above) {
            return "The reliability of the scores that are described above was not "
                   "estimated in this sample alone.";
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
        resolve_text(account->state, AUDIENCE_PUBLIC, account->withheld->mention, arena));
}

const char *caveats_own_features(const Account *account, const Entry *entry) {
    Arena *arena = account->arena;
    const Facts *facts = &entry->step->facts;
    const char **names = ARENA_ARRAY(arena, const char *, facts->feature_count);
    if (names == NULL || facts->feature_count == 0) {
        return "";
    }
    for (size_t index = 0; index < facts->feature_count; index++) {
        const FactFeature *feature = &facts->features[index];
        names[index] = state_new_name(account->state, feature->variable) ?: feature->name;
    }
    return arena_format(arena, "That %s used %s: %s.",
                        facts->checks & CHECK_OUTLIERS ? "screening" : "analysis",
                        prose_count(arena, facts->feature_count, "feature"),
                        prose_names(arena, names, facts->feature_count));
}

size_t caveats_rows_apart(const Account *account, const Kept *filter) {
    size_t apart = 0;
    for (size_t index = 0; index < account->others.count; index++) {
        const Kept *other = account->others.items[index];
        if (subsamples_shared_rows(filter, other) == 0) {
            apart += subsamples_shared_rows(filter->previous, other);
        }
    }
    return apart;
}

const char *caveats_sample_apart(const Account *account, const Entry *entry) {
    Arena *arena = account->arena;
    const Kept *kept = entry->filter;
    const size_t apart = kept != NULL ? caveats_rows_apart(account, kept) : 0;
    if (apart == 0) {
        return "";
    }
    const size_t rest = kept->previous->rows.count - kept->rows.count;
    const char *condition = resolve_text(account->state, AUDIENCE_PUBLIC, kept->words, arena);
    return arena_format(arena, "Rows formed this sample if %s (N = %s). %s analysed apart.",
                        condition, number_grouped(kept->rows.count).text,
                        apart == rest
                            ? arena_format(arena, "The other %s were", number_grouped(rest).text)
                            : arena_format(arena, "Of the other %s, %s were",
                                           number_grouped(rest).text, number_grouped(apart).text));
}
