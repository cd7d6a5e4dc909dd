#include "english.h"

#include "base/macros.h"
#include "base/text.h"

#include <ctype.h>
#include <string.h>

static const Noun irregular_words[] = {
    {"person", "people"},       {"man", "men"},         {"mouse", "mice"},
    {"goose", "geese"},         {"tooth", "teeth"},     {"leaf", "leaves"},
    {"calf", "calves"},         {"wolf", "wolves"},     {"index", "indices"},
    {"matrix", "matrices"},     {"locus", "loci"},      {"stimulus", "stimuli"},
    {"nucleus", "nuclei"},      {"genus", "genera"},    {"criterion", "criteria"},
    {"spectrum", "spectra"},    {"taxon", "taxa"},      {"bacterium", "bacteria"},
    {"larva", "larvae"},        {"species", "species"}, {"series", "series"},
    {"sheep", "sheep"},         {"deer", "deer"},       {"aircraft", "aircraft"},
    {"movie", "movies"},        {"cookie", "cookies"},  {"iris", "irises"},
    {"virus", "viruses"},       {"fetus", "fetuses"},   {"bus", "buses"},
    {"campus", "campuses"},     {"niche", "niches"},    {"quiz", "quizzes"},
    {"diagnosis", "diagnoses"}, {"tomato", "tomatoes"}, {"potato", "potatoes"},
};

/* The first that fits is taken. */
static const Noun endings[] = {
    {"child", "children"}, {"woman", "women"}, {"fish", "fish"}, {"ysis", "yses"}, {"ss", "sses"},
    {"sh", "shes"},        {"ch", "ches"},     {"x", "xes"},     {"ay", "ays"},    {"ey", "eys"},
    {"oy", "oys"},         {"y", "ies"},       {"", "s"},
};

static Noun inflect(const char *word, const char *ending, const Noun *forms, Arena *arena) {
    size_t stem = strlen(word) - strlen(ending);
    size_t shared = 0; /* letters that keep the case in which they were typed */
    while (forms->singular[shared] != '\0' && forms->singular[shared] == forms->plural[shared]) {
        shared++;
    }
    stem += shared;
    return (Noun){arena_format(arena, "%.*s%s", (int)stem, word, forms->singular + shared),
                  arena_format(arena, "%.*s%s", (int)stem, word, forms->plural + shared)};
}

Noun english_noun(const char *word, Arena *arena) {
    const char *space = strrchr(word, ' ');
    const char *last = space != NULL ? space + 1 : word;
    for (size_t index = 0; index < COUNT_OF(irregular_words); index++) {
        const Noun *forms = &irregular_words[index];
        if (text_equal_ignoring_case(last, forms->singular) ||
            text_equal_ignoring_case(last, forms->plural)) {
            return inflect(word, last, forms, arena);
        }
    }
    const Noun *forms = endings;
    while (!text_ends_with(last, forms->plural) && !text_ends_with(last, forms->singular)) {
        forms++;
    }
    return inflect(word, text_ends_with(last, forms->plural) ? forms->plural : forms->singular,
                   forms, arena);
}

const char *english_article(const char *word) {
    /* The first that fits is taken. */
    static const char *const beginnings[][2] = {
        {"hour", "an"}, {"hono", "an"}, {"heir", "an"}, {"unin", "an"}, {"unid", "an"},
        {"uni", "a"},   {"us", "a"},    {"uti", "a"},   {"uri", "a"},   {"eu", "a"},
        {"ewe", "a"},   {"one", "a"},   {"x-", "an"},
    };
    const bool is_spelt_out = isupper((unsigned char)word[1]);
    for (size_t index = 0; !is_spelt_out && index < COUNT_OF(beginnings); index++) {
        if (strncasecmp(word, beginnings[index][0], strlen(beginnings[index][0])) == 0) {
            return beginnings[index][1];
        }
    }
    const char *vowel_sounds = is_spelt_out ? "aefhilmnorsx" : "aeiou";
    return strchr(vowel_sounds, tolower((unsigned char)word[0])) != NULL ? "an" : "a";
}
