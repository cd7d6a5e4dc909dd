#include "writeup/studies.h"

#include "base/text.h"
#include "passages/caveats.h"
#include "session/privacy.h"
#include "subsamples.h"

/* Plots name their rows by the label, and open finds one by itself where it can. A label that was
 * given up by the time of `last` names nobody in an earlier sample either. */
static const State *without_private_label(const State *state, const State *last, Arena *arena) {
    Dataset *dataset = ARENA_COPY(arena, Dataset, state->dataset, 1);
    State *shown = ARENA_COPY(arena, State, state, 1);
    if (dataset == NULL || shown == NULL) {
        return state;
    }
    const Column *label = state_label(state);
    if (label == NULL || !privacy_allows(state, label->variable) ||
        !privacy_allows(last, label->variable)) {
        dataset->label = NULL;
    }
    shown->dataset = dataset;
    return shown;
}

static bool has_results(const Account *account) {
    for (size_t index = 0; index < account->count; index++) {
        if (account->entries[index].result != NULL) {
            return true;
        }
    }
    return false;
}

static bool applies_from(const Account *later, const Account *earlier) {
    for (size_t index = 0; index < later->count; index++) {
        const Facts *facts = &later->entries[index].step->facts;
        for (size_t fit = 0; (facts->checks & CHECK_REPLICATION) && fit < earlier->count; fit++) {
            if (facts_have_subject(facts, earlier->entries[fit].step->result_serial)) {
                return true;
            }
        }
    }
    return false;
}

static void name_samples(Study *samples, size_t count, Arena *arena) {
    for (size_t index = 0; count > 1 && index < count; index++) {
        samples[index].sample = arena_format(arena, "Sample %zu", index + 1);
    }
    if (count == 2 && applies_from(&samples[1].account, &samples[0].account)) {
        samples[0].sample = "Discovery sample";
        samples[1].sample = "Replication sample";
    }
}

static Entry *entry_of_step(const Account *account, const Step *step) {
    for (size_t index = 0; index < account->count; index++) {
        if (account->entries[index].step == step) {
            return &account->entries[index];
        }
    }
    return NULL;
}

/* The filter that set a sample apart from the others, or NULL. */
static const Entry *find_split(const Account *account) {
    for (size_t index = 0; index < account->count; index++) {
        const Entry *entry = &account->entries[index];
        if (entry->filter != NULL && caveats_rows_apart(account, entry->filter) > 0) {
            return entry;
        }
    }
    return NULL;
}

/* Steps that came before the split, and hold in every sample, are told once. */
static void pool(Study *samples, size_t count, Arena *arena) {
    const Account *first = &samples[0].account;
    const Entry *split = count > 1 ? find_split(first) : NULL;
    if (split == NULL) {
        return;
    }
    Account *pooled = &samples[0].pooled;
    *pooled = *first;
    pooled->entries = NULL;
    pooled->count = 0;
    for (const Entry *entry = first->entries; entry < split; entry++) {
        bool is_shared = entry->result == NULL;
        for (size_t index = 1; index < count; index++) {
            is_shared &= entry_of_step(&samples[index].account, entry->step) != NULL;
        }
        if (is_shared) {
            ARENA_APPEND(arena, pooled->entries, pooled->count, *entry);
        }
        for (size_t index = 0; is_shared && index < count; index++) {
            entry_of_step(&samples[index].account, entry->step)->is_told_above = true;
        }
    }
    samples[0].pooled_method = writeup_compose_pooled(pooled, split->filter->previous);
}

/* A score serves the later samples too, but its statistics are not theirs. */
static void credit_scores(const Account *earlier, const Account *later) {
    for (Entry *entry = later->entries; entry < later->entries + later->count; entry++) {
        entry->is_told_above |=
            entry->command->role == ROLE_SCORING && entry_of_step(earlier, entry->step) != NULL;
    }
}

static void compose_samples(Study *samples, size_t count, Arena *arena) {
    name_samples(samples, count, arena);
    pool(samples, count, arena);
    for (size_t index = 0; index < count; index++) {
        for (size_t earlier = 0; earlier < index; earlier++) {
            credit_scores(&samples[earlier].account, &samples[index].account);
        }
        samples[index].writeup = writeup_compose(&samples[index].account);
    }
}

/* Adds the samples of the table that was opened at one step and left at `last`. */
static void add_table(Studies *studies, const History *history, size_t opening, Moment last,
                      const Language *language, Arena *arena) {
    const Moments samples = subsamples_find(history, opening, last, arena);
    const size_t first = studies->count;
    studies->lacks_some |= samples.lacks_some;

    for (size_t index = 0; index < samples.count; index++) {
        const Moment *moment = &samples.items[index];
        const State *shown = without_private_label(moment->state, last.state, arena);
        Account account = account_take(history, moment->step_count, shown, language, arena);
        for (size_t other = 0; other < samples.count; other++) {
            const Kept *rows = samples.items[other].state->kept;
            if (other != index) {
                ARENA_APPEND(arena, account.others.items, account.others.count, rows);
            }
        }
        if (last.step_count == history->count || has_results(&account)) {
            const Study study = {.account = account};
            ARENA_APPEND(arena, studies->items, studies->count, study);
        }
    }
    if (studies->count > first) {
        compose_samples(&studies->items[first], studies->count - first, arena);
    }
}

/* The same sheet of the same file, or without a file the same arguments. */
static bool have_one_source(const Step *first, const Step *second) {
    if (first->line.path != NULL && second->line.path != NULL) {
        return text_equal(first->line.path, second->line.path) &&
               text_equal(facts_argument(&first->facts, "sheet") ?: "",
                          facts_argument(&second->facts, "sheet") ?: "");
    }
    bool same = first->facts.argument_count == second->facts.argument_count;
    for (size_t index = 0; same && index < first->facts.argument_count; index++) {
        const FactArgument *argument = &first->facts.arguments[index];
        same = text_equal(argument->text, facts_argument(&second->facts, argument->name) ?: "");
    }
    return same;
}

static bool is_opened_again(const History *history, size_t opening) {
    for (size_t later = opening + 1; later < history->count; later++) {
        if (history->steps[later].facts.opens_table &&
            have_one_source(&history->steps[opening], &history->steps[later])) {
            return true;
        }
    }
    return false;
}

static uint64_t table_of(const Study *study) {
    return study->account.state->dataset->serial;
}

static void label_studies(Studies *studies, Arena *arena) {
    for (size_t index = 0, table = 0; index < studies->count; index++) {
        Study *study = &studies->items[index];
        table += index == 0 || table_of(study) != table_of(study - 1);
        if (table_of(&studies->items[0]) == table_of(&studies->items[studies->count - 1])) {
            study->label = study->sample;
        } else {
            study->table = arena_format(arena, "Study %zu", table);
            study->label = arena_format(arena, "%s%s%s", study->table,
                                        study->sample != NULL ? ", " : "", study->sample ?: "");
        }
    }
}

Studies studies_take(const History *history, const State *state, const Language *language,
                     bool only_last, Arena *arena) {
    Studies studies = {0};
    size_t opening = 0;
    bool was_analysed = false;
    for (size_t index = 0; index < history->count; index++) {
        const Step *step = &history->steps[index];
        if (!step->facts.opens_table) {
            was_analysed |= step->result_serial != 0 && !step->twin;
            continue;
        }
        if (!only_last && was_analysed && !is_opened_again(history, opening)) {
            studies.lacks_some |= step->before == NULL;
            if (step->before != NULL) {
                const Moment last = {index, step->before->real ?: step->before};
                add_table(&studies, history, opening, last, language, arena);
            }
        }
        opening = index;
        was_analysed = false;
    }
    add_table(&studies, history, opening, (Moment){history->count, state}, language, arena);
    label_studies(&studies, arena);
    return studies;
}
