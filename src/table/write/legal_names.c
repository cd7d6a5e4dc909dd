#include "base/macros.h"
#include "base/text.h"
#include "table/dictionary.h"
#include "writers.h"

#include <stdlib.h>
#include <string.h>
#include <unicase.h>
#include <unictype.h>
#include <unistr.h>

enum {
    SPSS_NAME_BYTES = 64,
    STATA_NAME_CHARACTERS = 32,
    NUMBER_ROOM = 8, /* for an ending such as _123 */
};

static bool is_reserved_by_stata(const char *name) {
    static const char *const words[] = {
        "_all",  "_b",       "_coef",   "_cons",   "_n",    "_N",    "_pi",  "_pred",  "_r_b",
        "_r_ci", "_r_cri",   "_r_crlb", "_r_crub", "_r_df", "_r_lb", "_r_p", "_r_se",  "_r_ub",
        "_r_z",  "_r_z_abs", "_rc",     "_se",     "_skip", "alias", "byte", "double", "float",
        "if",    "in",       "int",     "long",    "strL",  "using", "with",
    };
    return text_is_among(name, words, COUNT_OF(words)) ||
           (text_starts_with(name, "str") && name[3] != '\0' &&
            name[3 + strspn(name + 3, "0123456789")] == '\0');
}

static bool is_reserved_by_spss(const char *name) {
    static const char *const words[] = {"ALL", "AND", "BY",  "EQ", "GE", "GT",  "LE",
                                        "LT",  "NE",  "NOT", "OR", "TO", "WITH"};
    return text_is_among_ignoring_case(name, words, COUNT_OF(words));
}

static bool may_start(ucs4_t character, Package package) {
    return uc_is_general_category_withtable(character, UC_CATEGORY_MASK_L) ||
           (character == '_' && package == PACKAGE_STATA);
}

static bool is_alphanumeric(ucs4_t character) {
    return uc_is_general_category_withtable(character, UC_CATEGORY_MASK_L | UC_CATEGORY_MASK_M |
                                                           UC_CATEGORY_MASK_Nd);
}

/* A full stop at the end of a name would end an SPSS command. */
static bool may_follow(ucs4_t character, ucs4_t next, Package package) {
    const bool is_sign =
        character == '@' || character == '#' || character == '$' ||
        (character == '.' && (next == '.' || next == '_' || is_alphanumeric(next)));
    return is_alphanumeric(character) || character == '_' || (is_sign && package != PACKAGE_STATA);
}

/* Each run of what is not allowed becomes an underscore. */
static const char *spell_legally(Arena *arena, const char *name, Package package) {
    BUFFER(spelled);
    bool has_gap = false;
    ucs4_t character;
    for (const uint8_t *rest = (const uint8_t *)name; (rest = u8_next(&character, rest)) != NULL;) {
        ucs4_t next;
        u8_next(&next, rest);
        const bool is_first = spelled->length == 0;
        if (is_first ? may_start(character, package) || is_alphanumeric(character)
                     : may_follow(character, next, package)) {
            buffer_add(spelled, has_gap                                      ? "_"
                                : is_first && !may_start(character, package) ? "v"
                                                                             : "");
            text_add_character(spelled, character);
            has_gap = false;
        } else {
            has_gap = !is_first;
        }
    }
    while (spelled->length > 0 && buffer_text(spelled)[spelled->length - 1] == '.') {
        buffer_truncate(spelled, spelled->length - 1);
    }

    const char *text = buffer_text(spelled);
    const bool is_reserved =
        package == PACKAGE_STATA ? is_reserved_by_stata(text) : is_reserved_by_spss(text);
    return arena_format(arena, "%s%s", *text == '\0' || is_reserved ? "v" : "",
                        buffer_keep(spelled, arena));
}

static const char *make_legal(Arena *arena, const char *name, Package package, size_t spare) {
    const size_t longest = package == PACKAGE_STATA ? STATA_NAME_CHARACTERS : SPSS_NAME_BYTES;
    return write_shortened(arena, spell_legally(arena, name, package), package, longest - spare,
                           "_");
}

/* SPSS does not tell capitals from small letters, nor PSPP one way to write a letter from another.
 * False if the name was taken. */
static bool claim(Dictionary *taken, const char *name, Package package) {
    const size_t count = taken->count;
    size_t length = strlen(name);
    uint8_t *folded = package != PACKAGE_STATA ? u8_casefold((const uint8_t *)name, length, NULL,
                                                             UNINORM_NFKD, NULL, &length)
                                               : NULL;
    const uint32_t code =
        dictionary_add(taken, folded != NULL ? (const char *)folded : name, length);
    free(folded);
    return code > count || taken->arena->refused_size != 0;
}

Status write_legal_names(const Writing *writing, Package package, const char ***names) {
    SCRATCH(scratch);
    DICTIONARY(taken, scratch);
    const ColumnList *columns = writing->columns;
    const char **chosen = *names = ARENA_ARRAY(writing->arena, const char *, columns->count);
    TRY(arena_check(writing->arena, &writing->task->error));

    for (size_t index = 0; index < columns->count; index++) {
        const char *name = columns->columns[index]->name;
        const char *legal = make_legal(scratch, name, package, 0);
        chosen[index] = text_equal(legal, name) && claim(taken, legal, package) ? name : NULL;
    }

    for (size_t index = 0; index < columns->count; index++) {
        if (chosen[index] != NULL) {
            continue;
        }
        const char *name = columns->columns[index]->name;
        chosen[index] = arena_text(writing->arena, make_legal(scratch, name, package, 0));
        for (size_t number = index + 1; !claim(taken, chosen[index], package); number++) {
            chosen[index] = arena_format(writing->arena, "%s_%zu",
                                         make_legal(scratch, name, package, NUMBER_ROOM), number);
            TRY(arena_check(writing->arena, &writing->task->error));
        }
        if (writing->adjustments->renamed++ == 0) {
            writing->adjustments->first_old_name = name;
            writing->adjustments->first_new_name = chosen[index];
        }
    }
    TRY(arena_check(scratch, &writing->task->error));
    return arena_check(writing->arena, &writing->task->error);
}
