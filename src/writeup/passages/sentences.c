#include "sentences.h"

#include "base/text.h"
#include "session/resolve.h"

#include <string.h>

void sentences_add(Sentences *sentences, const char *text) {
    if (text[0] != '\0') {
        ARENA_APPEND(sentences->account->arena, sentences->items, sentences->count, text);
    }
}

static void withdraw(Sentences *sentences, const char *text) {
    size_t count = 0;
    for (size_t index = 0; index < sentences->count; index++) {
        sentences->items[count] = sentences->items[index];
        count += !text_equal(sentences->items[index], text);
    }
    sentences->count = count;
}

static bool was_said(const Sentences *sentences, const char *text) {
    for (size_t index = 0; sentences->earlier != NULL && index < sentences->earlier->count;
         index++) {
        if (strstr(sentences->earlier->items[index].text, text) != NULL) {
            return true;
        }
    }
    return false;
}

void sentences_add_section(Sentences *sentences, const Entry *entry, ProseSection section) {
    const Account *account = sentences->account;
    bool is_remark = section == PROSE_ANALYSIS && entry->command->menu == MENU_JUDGE;
    for (size_t index = 0; index < entry->step->prose_count; index++) {
        const Prose *prose = &entry->step->prose[index];
        if (prose->section == section) {
            const char *text = resolve_prose(account->state, prose, account->arena);
            withdraw(sentences, is_remark ? text : "");
            sentences_add(sentences, is_remark && was_said(sentences, text) ? "" : text);
            is_remark |= section == PROSE_MEASURES;
        }
    }
}

void sentences_add_definitions(Sentences *sentences, const Entry *entry) {
    const Account *account = sentences->account;
    for (size_t index = 0; index < entry->step->prose_count; index++) {
        const Prose *prose = &entry->step->prose[index];
        if (prose->section != PROSE_DEFINITION) {
            continue;
        }
        const char *text = resolve_prose(account->state, prose, account->arena);
        if (!was_said(sentences, text) &&
            !text_is_among(text, sentences->items, sentences->count)) {
            sentences_add(sentences, text);
        }
    }
}

const char *sentences_join(const Sentences *sentences) {
    BUFFER(text);
    for (size_t index = 0; index < sentences->count; index++) {
        buffer_format(text, "%s%s", index > 0 ? " " : "", sentences->items[index]);
    }
    return buffer_keep(text, sentences->account->arena);
}

void sentences_close(Passages *passages, const char *lead, Sentences *sentences) {
    if (sentences->count > 0) {
        const Passage passage = {lead, sentences_join(sentences)};
        ARENA_APPEND(sentences->account->arena, passages->items, passages->count, passage);
    }
    *sentences = (Sentences){sentences->account, sentences->earlier};
}
