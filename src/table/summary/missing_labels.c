/* Codes whose labels say that there is no answer: the second half of table/missing_codes.h. */
#include "table/missing_codes.h"

#include "base/macros.h"
#include "base/text.h"

#include <string.h>

enum {
    LONGEST_LABEL = 80,
};

/* As letters_of spells them: "weiß nicht" has lost its ß. */
static const char *const whole_labels[] = {
    "na",     "nap",     "iap",     "dk",       "dkna",    "dkref",    "dkrefused", "ref",
    "refuse", "refused", "refusal", "declined", "missing", "skipped",  "unknown",   "notsure",
    "unsure", "ka",      "nsp",     "refus",    "nsnc",    "notknown", "nodata",    "systemmissing",
};

static const char *const phrases[] = {
    "dontknow",       "donotknow",      "doesntknow",     "doesnotknow",     "dontremember",
    "refusedto",      "refusetoanswer", "refusedanswer",  "declinetoanswer", "declinedtoanswer",
    "declinetostate", "prefernot",      "rathernot",      "noanswer",        "notanswered",
    "noresponse",     "nonresponse",    "notapplicable",  "inapplicable",    "doesnotapply",
    "notasked",       "notstated",      "notascertained", "cantchoose",      "cantsay",
    "cannotsay",      "noopinion",      "missingvalue",   "missingdata",     "validskip",
    "legitimateskip", "weinicht",       "weissnicht",     "keineangabe",     "verweigert",
    "nesaitpas",      "nesaispas",      "sansrponse",     "refusderpondre",  "nosabe",
    "nocontesta",     "noresponde",     "weetniet",       "geenantwoord",
};

/* Only the ASCII letters, in lower case, up to a remark in brackets. */
static void letters_of(const char *label, char letters[LONGEST_LABEL + 1]) {
    size_t count = 0;
    for (; *label != '\0' && count < LONGEST_LABEL && (*label != '(' || count == 0); label++) {
        const char lower = (char)(*label | 0x20);
        if (lower >= 'a' && lower <= 'z') {
            letters[count++] = lower;
        }
    }
    letters[count] = '\0';
}

static bool means_no_answer(const char *label) {
    char letters[LONGEST_LABEL + 1];
    letters_of(label, letters);
    bool found = text_is_among(letters, whole_labels, COUNT_OF(whole_labels));
    for (size_t index = 0; index < COUNT_OF(phrases); index++) {
        found |= strstr(letters, phrases[index]) != NULL;
    }
    return found;
}

MissingCodes missing_codes_labelled(const Column *column, RowSet rows) {
    MissingCodes found = {.low = (double)NAN, .high = (double)NAN};
    for (size_t label = 0; column->numbers != NULL && label < column->label_count; label++) {
        if (!means_no_answer(column->labels[label].text)) {
            continue;
        }
        size_t cells = 0;
        for (size_t index = 0; index < rows.count; index++) {
            cells += column->numbers[rows.rows[index]] == column->labels[label].value;
        }
        if (cells > 0) {
            missing_codes_add(&found, column->labels[label].value);
            found.cells += cells;
        }
    }
    return found;
}
