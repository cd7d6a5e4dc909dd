#include "session/privacy.h"

#include "base/text.h"

#include <ctype.h>
#include <string.h>

enum {
    FEWEST_PERSONS = 3, /* two values are yes and no, or two conditions */
    MANY_VALUES = 20,
    MOST_WAVES = 5, /* the rows that one person is likely to have */
    LONGEST_WORD = 16,
};

static const char *const persons[] = {
    "participant", "respondent", "subject",  "patient",   "student", "pupil", "person",
    "user",        "customer",   "employee", "teacher",   "client",  "child", "member",
    "rater",       "author",     "donor",    "recipient", NULL,
};
static const char *const particulars[] = {
    "email",    "mail",     "phone",    "telephone", "address",  "surname", "forename", "firstname",
    "lastname", "fullname", "username", "nickname",  "initials", "ssn",     "ip",       NULL,
};
static const char *const kinds_of_name[] = {"", "first", "last", "full", "given", "family", NULL};

static bool is_among(const char *word, const char *const *words) {
    while (*words != NULL && !text_equal_ignoring_case(word, *words)) {
        words++;
    }
    return *words != NULL;
}

/* Copies the word that ends the first `length` bytes, in snake_case, camelCase or plain words, and
 * returns where it starts. */
static size_t take_last_word(const char *name, size_t length, char word[static LONGEST_WORD + 1]) {
    const unsigned char *bytes = (const unsigned char *)name;
    while (length > 0 && !isalpha(bytes[length - 1])) {
        length--;
    }
    size_t start = length;
    while (start > 0 && length - start < LONGEST_WORD && isalpha(bytes[start - 1]) &&
           !(start < length && isupper(bytes[start]) && islower(bytes[start - 1]))) {
        start--;
    }
    *(char *)mempcpy(word, name + start, length - start) = '\0';
    return start;
}

/* The last word says what a column holds: patient_name names people, and patient_age does not. */
static bool has_personal_heading(const Column *column) {
    char last[LONGEST_WORD + 1];
    char before[LONGEST_WORD + 1];
    take_last_word(column->name, take_last_word(column->name, strlen(column->name), last), before);
    if (text_equal_ignoring_case(last, "name")) {
        return is_among(before, kinds_of_name) || is_among(before, persons);
    }
    return is_among(last, persons) || is_among(last, particulars);
}

static bool is_address(const char *text) {
    const char *at = strchr(text, '@');
    return at != NULL && at > text && isalnum((unsigned char)at[1]) && strchr(at, '.') != NULL;
}

static bool few_share_each(size_t values, size_t rows) {
    return values >= MANY_VALUES && rows <= MOST_WAVES * values;
}

static bool texts_identify(const Column *column) {
    SCRATCH(scratch);
    uint32_t *counts = ARENA_ARRAY(scratch, uint32_t, column->level_count);
    if (counts == NULL) {
        return true;
    }
    for (size_t row = 0; row < column->rows; row++) {
        counts[column->codes[row]]++;
    }

    size_t values = 0;
    size_t unshared = 0;
    for (size_t code = 1; code < column->level_count; code++) {
        if (counts[code] > 0 && is_address(column->levels[code])) {
            return true;
        }
        values += counts[code] > 0;
        unshared += counts[code] == 1;
    }
    return values >= FEWEST_PERSONS && (has_personal_heading(column) || 2 * unshared > values ||
                                        few_share_each(values, column->rows - counts[0]));
}

static bool labels_identify(const Column *column) {
    const size_t values = column->label_count;
    return values >= FEWEST_PERSONS && (has_personal_heading(column) || 2 * values > column->rows ||
                                        few_share_each(values, column->rows));
}

bool privacy_identifies(const Column *column) {
    return column->type == COLUMN_ID ||
           (column->numbers == NULL ? texts_identify(column) : labels_identify(column));
}

bool privacy_list_identifies(const Column *column, size_t values, size_t rows) {
    return 2 * values > rows || (values >= MANY_VALUES && has_personal_heading(column)) ||
           privacy_identifies(column);
}

bool privacy_allows(const State *state, ColumnId variable) {
    const Dataset *dataset = state->dataset;
    if (variable == 0) {
        return false;
    }
    if (dataset->is_public && column_id_maker(variable) == dataset->serial) {
        return true;
    }
    const Column *label = dataset->label_was_chosen ? state_label(state) : NULL;
    return label != NULL && label->variable == variable;
}

bool privacy_withholds(const State *state, const Column *column) {
    return !privacy_allows(state, column->variable) && privacy_identifies(column);
}

const Listed *privacy_first_withheld(const State *state, const Listing *listing) {
    for (size_t index = 0; index < listing->count; index++) {
        if (!privacy_allows(state, listing->items[index].variable)) {
            return &listing->items[index];
        }
    }
    return NULL;
}
