#include "writeup/studies.h"

#include "base/text.h"
#include "session/privacy.h"
#include "shell/words.h"

#include <string.h>

static bool has_results(const Account *account) {
    for (size_t index = 0; index < account->count; index++) {
        if (account->entries[index].result != NULL) {
            return true;
        }
    }
    return false;
}

/* `state` is where the first `steps` steps had led. */
static void add_study(Studies *studies, const History *history, size_t steps, const State *state,
                      const Language *language, Arena *arena) {
    History *so_far = ARENA_COPY(arena, History, history, 1);
    Dataset *dataset = ARENA_COPY(arena, Dataset, state->dataset, 1);
    State *shown = ARENA_COPY(arena, State, state, 1);
    if (so_far == NULL || dataset == NULL || shown == NULL) {
        return;
    }
    so_far->count = steps;
    /* Plots name their rows by the label, and open finds one by itself where it can. */
    const Column *label = state_label(state);
    dataset->label =
        label != NULL && privacy_allows(state, label->variable) ? dataset->label : NULL;
    shown->dataset = dataset;

    const Account account = account_take(so_far, shown, language, arena);
    if (steps == history->count || has_results(&account)) {
        const Study study = {NULL, account, writeup_compose(&account)};
        ARENA_APPEND(arena, studies->items, studies->count, study);
    }
}

static bool opens_table(const Step *step) {
    return text_equal(step->verb, "open") || text_equal(step->verb, "simulate");
}

static const char *sheet_of(const Line *line, Arena *arena) {
    const char *sheet = strstr(line->tail ?: "", "sheet=") ?: "";
    return arena_slice(arena, sheet, (size_t)(words_find_bare(sheet, " ") - sheet));
}

static bool is_opened_again(const History *history, size_t index, Arena *arena) {
    const Line *line = &history->steps[index].line;
    for (const Step *later = &history->steps[index + 1]; later < &history->steps[history->count];
         later++) {
        if (text_equal(later->line.head, line->head) &&
            text_equal(later->line.path ?: "", line->path ?: "") &&
            text_equal(sheet_of(&later->line, arena), sheet_of(line, arena))) {
            return true;
        }
    }
    return false;
}

Studies studies_take(const History *history, const State *state, const Language *language,
                     bool only_last, Arena *arena) {
    Studies studies = {0};
    size_t opening = 0;
    bool was_analysed = false;
    for (size_t index = 0; !only_last && index < history->count; index++) {
        const Step *step = &history->steps[index];
        if (!opens_table(step)) {
            was_analysed |= step->result_serial != 0 && !step->twin;
            continue;
        }
        if (was_analysed && !is_opened_again(history, opening, arena)) {
            studies.lacks_some |= step->before == NULL;
            if (step->before != NULL) {
                add_study(&studies, history, index, step->before->real ?: step->before, language,
                          arena);
            }
        }
        opening = index;
        was_analysed = false;
    }
    add_study(&studies, history, history->count, state, language, arena);

    for (size_t index = 0; studies.count > 1 && index < studies.count; index++) {
        studies.items[index].label = arena_format(arena, "Study %zu", index + 1);
    }
    return studies;
}
