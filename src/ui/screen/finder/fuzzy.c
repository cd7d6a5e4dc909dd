#include "fuzzy.h"

#include "base/macros.h"
#include "base/text.h"

#include <ctype.h>
#include <limits.h>
#include <string.h>
#include <strings.h>

/* From the weakest kind of match. Scattered letters lose a point for each gap between them. */
enum {
    SCORE_KEYWORD = 10,
    SCORE_SCATTERED = 30,
    SCORE_DETAIL = 40,
    SCORE_WITHIN = 50,
    SCORE_WORD = 60,
    SCORE_PREFIX = 80,
    SCORE_WHOLE = 100,
    LIT_BYTES = 64,
};

typedef struct Word {
    const char *bytes;
    size_t length;
} Word;

static uint64_t light(size_t begin, size_t length) {
    uint64_t lit = 0;
    for (size_t place = begin; place < size_min(begin + length, LIT_BYTES); place++) {
        lit |= UINT64_C(1) << place;
    }
    return lit;
}

static bool starts_word(const char *text, const char *place) {
    return place == text || !isalnum((unsigned char)place[-1]) ||
           (islower((unsigned char)place[-1]) && isupper((unsigned char)place[0]));
}

/* NULL if it is not there. */
static const char *find(const char *text, Word word, bool at_word_start) {
    for (const char *place = text; *place != '\0'; place++) {
        if (strncasecmp(place, word.bytes, word.length) == 0 &&
            (!at_word_start || starts_word(text, place))) {
            return place;
        }
    }
    return NULL;
}

/* A hyphen may be missing from the label, as in k-means. */
static FuzzyMatch match_scattered(const char *label, Word word) {
    FuzzyMatch match = {SCORE_SCATTERED};
    const char *rest = label;
    for (const char *next = word.bytes; next < word.bytes + word.length;) {
        Word letter = {next};
        text_next_safe(&next, false);
        letter.length = (size_t)(next - letter.bytes);

        const char *found = find(rest, letter, false);
        if (found != NULL) {
            match.score -= found != rest && match.score > SCORE_KEYWORD + 1;
            match.lit |= light((size_t)(found - label), letter.length);
            rest = found + letter.length;
        } else if (letter.bytes[0] != '-' || rest == label) {
            return (FuzzyMatch){0};
        }
    }
    return match;
}

static FuzzyMatch match_word(Word word, const char *label, const char *detail,
                             const char *keywords) {
    const char *at_word = find(label, word, true);
    const char *found = at_word ?: find(label, word, false);
    if (found != NULL) {
        const int score = found != label               ? (at_word ? SCORE_WORD : SCORE_WITHIN)
                          : label[word.length] == '\0' ? SCORE_WHOLE
                                                       : SCORE_PREFIX;
        return (FuzzyMatch){score, light((size_t)(found - label), word.length)};
    }
    if (find(detail, word, true) != NULL) {
        return (FuzzyMatch){SCORE_DETAIL};
    }
    const FuzzyMatch scattered = match_scattered(label, word);
    return scattered.score == 0 && find(keywords, word, true) != NULL ? (FuzzyMatch){SCORE_KEYWORD}
                                                                      : scattered;
}

FuzzyMatch fuzzy_match(const char *typed, const char *label, const char *detail,
                       const char *keywords) {
    if (text_equal_ignoring_case(typed, label)) {
        return (FuzzyMatch){INT_MAX - !text_equal(typed, label), light(0, strlen(label))};
    }
    FuzzyMatch all = {1};
    for (typed += strspn(typed, " "); *typed != '\0'; typed += strspn(typed, " ")) {
        const Word word = {typed, strcspn(typed, " ")};
        const FuzzyMatch match = match_word(word, label, detail, keywords);
        if (match.score == 0) {
            return match;
        }
        all.score += match.score;
        all.lit |= match.lit;
        typed += word.length;
    }
    return all;
}
