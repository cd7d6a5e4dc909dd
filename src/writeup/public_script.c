#include "public_script.h"

#include "session/privacy.h"
#include "session/script.h"
#include "table/dictionary.h"

#include <string.h>

typedef struct Withholding {
    const Studies *studies;
    Dictionary *values; /* a value's code is its variable's number */
} Withholding;

static const char *word_value(void *context, const Mention *mention, Arena *arena) {
    const Withholding *withholding = context;
    const Studies *studies = withholding->studies;
    for (size_t index = 0; index < studies->count; index++) {
        if (privacy_allows(studies->items[index].account.state, mention->variable)) {
            return mention->text;
        }
    }
    if (mention->stand_in[0] != '\0') {
        return mention->stand_in;
    }
    return arena_format(
        arena, "$PERSON%zu",
        (size_t)dictionary_add(withholding->values, mention->text, strlen(mention->text)));
}

size_t public_script_write(Buffer *script, const History *history, const Studies *studies,
                           const char *folder) {
    SCRATCH(scratch);
    DICTIONARY(values, scratch);
    script_write_public(script, history, folder,
                        &(Wording){word_value, &(Withholding){studies, values}});
    script->failed |= scratch->refused_size != 0;
    return values->count;
}
