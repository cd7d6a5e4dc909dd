#include "public_script.h"

#include "session/privacy.h"
#include "session/script.h"
#include "table/dictionary.h"

#include <string.h>

typedef struct Withholding {
    const Studies *studies;
    Dictionary *values; /* a value's code is its variable's number */
    Dictionary *folders;
} Withholding;

static const char *name_variable(const char *stem, Dictionary *texts, const char *text,
                                 Arena *arena) {
    return arena_format(arena, "$%s%zu", stem, (size_t)dictionary_add(texts, text, strlen(text)));
}

static const char *word_value(void *context, const Mention *mention, Arena *arena) {
    const Withholding *withholding = context;
    const Studies *studies = withholding->studies;
    if (mention->kind == MENTION_FOLDER) {
        return name_variable("FOLDER", withholding->folders, mention->text, arena);
    }
    for (size_t index = 0; index < studies->count; index++) {
        if (privacy_allows(studies->items[index].account.state, mention->variable)) {
            return mention->text;
        }
    }
    if (mention->stand_in[0] != '\0') {
        return mention->stand_in;
    }
    return name_variable("PERSON", withholding->values, mention->text, arena);
}

Withheld public_script_write(Buffer *script, const History *history, const Studies *studies,
                             const char *folder) {
    SCRATCH(scratch);
    DICTIONARY(values, scratch);
    DICTIONARY(folders, scratch);
    script_write_public(script, history, folder,
                        &(Wording){word_value, &(Withholding){studies, values, folders}});
    script->failed |= scratch->refused_size != 0;
    return (Withheld){values->count, folders->count};
}
