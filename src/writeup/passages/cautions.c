#include "cautions.h"

#include "base/text.h"
#include "session/resolve.h"
#include "writeup/prose.h"

#include <string.h>

static bool reads_alike(const Step *first, const Step *second) {
    const Facts *facts = &first->facts;
    return facts->feature_count > 0 && !first->twin && facts->rows == second->facts.rows &&
           facts_same_space(facts, &second->facts);
}

/* Features draw their warnings once, perhaps from an analysis that is no longer reported. The first
 * entry on those features inherits them. */
static TextList inherited_advice(const Account *account, const Entry *entry) {
    for (const Entry *earlier = account->entries; earlier < entry; earlier++) {
        if (reads_alike(earlier->step, entry->step)) {
            return (TextList){0};
        }
    }
    for (const Step *step = account->history->steps; step < entry->step; step++) {
        if (step->facts.advice_count > 0 && reads_alike(step, entry->step)) {
            return (TextList){step->facts.advice_count, step->facts.warnings};
        }
    }
    return (TextList){0};
}

static TextList warnings_of(const Account *account, const Entry *entry) {
    const TextList inherited = inherited_advice(account, entry);
    const Facts *facts = &entry->step->facts;
    const char **texts = NULL;
    size_t count = 0;
    for (size_t index = 0; index < inherited.count + facts->warning_count; index++) {
        const char *marked = index < inherited.count ? inherited.items[index]
                                                     : facts->warnings[index - inherited.count];
        const char *text = resolve_text(account->state, AUDIENCE_PUBLIC, marked, account->arena);
        ARENA_APPEND(account->arena, texts, count, text);
    }
    return (TextList){count, texts};
}

static bool drew(const Account *account, const Entry *entry, const char *warning) {
    const TextList warnings = warnings_of(account, entry);
    for (size_t index = 0; index < warnings.count; index++) {
        if (text_equal(mention_plain(account->arena, warnings.items[index]), warning)) {
            return true;
        }
    }
    return false;
}

/* The analyses that drew one warning. */
typedef struct Sharers {
    const Entry *first;
    const char **headings;
    size_t count;
    size_t others; /* that did not */
} Sharers;

static Sharers find_sharers(const Account *account, const char *warning) {
    Sharers sharers = {0};
    for (size_t index = 0; index < account->count; index++) {
        const Entry *entry = &account->entries[index];
        if (entry->result != NULL && drew(account, entry, warning)) {
            const char *heading = account_heading(entry, account->arena);
            ARENA_APPEND(account->arena, sharers.headings, sharers.count, heading);
            sharers.first = sharers.first ?: entry;
        } else {
            sharers.others += entry->result != NULL;
        }
    }
    return sharers;
}

static const char *without_advice(const char *warning, Arena *arena) {
    const char *end = strstr(warning, ". ");
    return end != NULL ? arena_slice(arena, warning, (size_t)(end + 1 - warning)) : warning;
}

bool cautions_is_shared(const Account *account, const char *warning) {
    return find_sharers(account, warning).count > 1;
}

void cautions_add_own(Sentences *sentences, const Entry *entry) {
    const Account *account = sentences->account;
    Arena *arena = account->arena;
    const TextList warnings = warnings_of(account, entry);
    for (size_t index = 0; index < warnings.count; index++) {
        const char *warning = warnings.items[index];
        if (entry->result == NULL || !cautions_is_shared(account, mention_plain(arena, warning))) {
            sentences_add(sentences,
                          arena_format(arena, "Caution: %s", without_advice(warning, arena)));
        }
    }
}

static const char *name_sharers(const Sharers *sharers, Arena *arena) {
    return sharers->others == 0 && sharers->count > 2
               ? "all of the analyses"
               : prose_list(arena, sharers->headings, sharers->count);
}

void cautions_add_shared(const Account *account, bool with_advice, Passages *passages) {
    Arena *arena = account->arena;
    for (const Entry *entry = account->entries; entry < account->entries + account->count;
         entry++) {
        const TextList warnings = warnings_of(account, entry);
        for (size_t index = 0; index < warnings.count; index++) {
            const char *warning = warnings.items[index];
            const Sharers sharers = find_sharers(account, mention_plain(arena, warning));
            if (sharers.count > 1 && sharers.first == entry) {
                const Passage passage = {
                    "Caution",
                    arena_format(arena, "For %s: %s", name_sharers(&sharers, arena),
                                 with_advice ? warning : without_advice(warning, arena))};
                ARENA_APPEND(arena, passages->items, passages->count, passage);
            }
        }
    }
}
