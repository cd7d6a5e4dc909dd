#include "table/personal.h"

#include "base/text.h"
#include "words.h"

#include <ctype.h>
#include <string.h>

enum {
    FEWEST_PERSONS = 3, /* two values are yes and no, or two conditions */
    MANY_VALUES = 20,
    LAST_CODES = 3, /* as 9997, 9998 and 9999 stand for kinds of missing answer */
    MOST_WAVES = 5, /* the rows that one person is likely to have */
};

static bool few_share_each(size_t values, size_t rows) {
    return values >= MANY_VALUES && rows <= MOST_WAVES * values;
}

static bool heading_names_people(Topic topic, size_t values) {
    return topic == TOPIC_NAME ||
           ((topic == TOPIC_PERSON || topic == TOPIC_SERIAL) && values >= FEWEST_PERSONS);
}

/* ---- Texts */

static bool is_address(const char *text) {
    const char *at = strchr(text, '@');
    return at != NULL && at > text && isalnum((unsigned char)at[1]) && strchr(at, '.') != NULL;
}

static bool texts_identify(const Column *column, bool by_rarity) {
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
        values += counts[code] > 0;
        unshared += counts[code] == 1;
    }
    const Topic topic = words_topic(column->name);
    const bool are_rare = few_share_each(values, column->rows - counts[0]) ||
                          (values >= FEWEST_PERSONS && 2 * unshared > values);
    const bool heading_suffices = by_rarity || topic != TOPIC_PERSON;
    if ((heading_suffices && heading_names_people(topic, values)) || (by_rarity && are_rare)) {
        return true;
    }

    size_t names = 0;
    size_t proper = 0;
    size_t numbered = 0;
    for (size_t code = 1; code < column->level_count; code++) {
        const char *text = column->levels[code];
        if (counts[code] > 0 && is_address(text)) {
            return true;
        }
        names += counts[code] > 0 && words_are_a_name(text);
        proper += counts[code] > 0 && words_are_proper(text);
        numbered += counts[code] > 0 && strpbrk(text, "0123456789") != NULL;
    }
    /* No list holds every given name, so a quarter of the values is enough. */
    return (4 * names >= values && names >= (values > 2 ? 2 : 1)) ||
           (heading_names_people(topic, values) && 2 * proper > values) ||
           ((topic == TOPIC_LINE || topic == TOPIC_POSTCODE) && 2 * numbered > values);
}

/* ---- Numbers */

static bool labels_identify(const Column *column, bool by_rarity) {
    const size_t values = column->label_count;
    size_t names = 0;
    for (size_t index = 0; index < values; index++) {
        names += words_are_a_name(column->labels[index].text);
    }
    const bool are_rare = (values >= FEWEST_PERSONS && 2 * values > column->rows) ||
                          few_share_each(values, column->rows);
    return (values > 0 && heading_names_people(words_topic(column->name), values)) ||
           (names >= 2 && 4 * names >= values) || (by_rarity && are_rare);
}

/* A number below this is a rating, an age or a count of minutes, under the same heading. */
static double least_identifier(Topic topic) {
    switch (topic) {
    case TOPIC_NAME:
        return 1;
    case TOPIC_SERIAL:
        return 11;
    case TOPIC_POSTCODE:
    case TOPIC_PERSON:
        return 1e3;
    case TOPIC_LINE:
        return 1e5;
    default:
        return HUGE_VAL;
    }
}

/* Under any heading, many unrounded numbers that all have the same 9 to 12 digits were issued, not
 * measured. Smaller ones among them may be codes for a missing value. */
bool personal_numbers(const Column *column) {
    static const double powers[] = {1e8, 1e9, 1e10, 1e11, 1e12};
    enum {
        LENGTHS = sizeof powers / sizeof *powers - 1
    };
    const double least = fmin(least_identifier(words_topic(column->name)),
                              least_identifier(words_topic(column->description ?: "")));
    size_t count = 0;
    size_t large = 0;
    size_t small = 0;
    size_t unrounded[LENGTHS] = {0};
    for (size_t row = 0; row < column->rows; row++) {
        const double value = column->numbers[row];
        if (!(value > 0)) {
            continue;
        }
        small += value < powers[0];
        if (value != floor(value) || (isinf(least) && 10 * small > column->rows)) {
            return false;
        }
        count++;
        large += value >= least;
        for (size_t length = 0; length < LENGTHS && value >= powers[length]; length++) {
            unrounded[length] += value < powers[length + 1] && (uint64_t)value % 100 != 0;
        }
    }
    for (size_t length = 0; count >= MANY_VALUES && length < LENGTHS; length++) {
        if (10 * unrounded[length] >= 9 * count) {
            return true;
        }
    }
    return 2 * large > count;
}

static bool values_identify(const Column *column, bool by_rarity) {
    return column->numbers == NULL ? texts_identify(column, by_rarity)
                                   : labels_identify(column, by_rarity) || personal_numbers(column);
}

bool personal_column(const Column *column) {
    return column->type == COLUMN_ID || values_identify(column, true);
}

bool personal_by_content(const Column *column) {
    return values_identify(column, false);
}

bool personal_list(const Column *column, size_t values, size_t rows) {
    return 2 * values > rows ||
           (values >= MANY_VALUES && words_topic(column->name) != TOPIC_OTHER) ||
           personal_column(column);
}

/* ---- What was typed */

static bool is_round(uint64_t number) {
    while (number % 10 == 0) {
        number /= 10;
    }
    return number < 10;
}

bool personal_could_tell(const char *typed) {
    double number;
    if (!number_parse(typed, strlen(typed), &number)) {
        return true;
    }
    if (!(number >= 1e3 && number < 1e18)) {
        return false;
    }
    for (uint64_t step = 0; step <= LAST_CODES; step++) {
        if (is_round((uint64_t)number + step)) {
            return false;
        }
    }
    return true;
}

bool personal_is_value(const Column *column, const char *typed) {
    if (!personal_could_tell(typed)) {
        return false;
    }
    for (size_t code = 1; code < column->level_count; code++) {
        if (text_equal_ignoring_case(column->levels[code], typed)) {
            return true;
        }
    }
    for (size_t index = 0; index < column->label_count; index++) {
        if (text_equal_ignoring_case(column->labels[index].text, typed)) {
            return true;
        }
    }
    double number;
    const bool is_number = column->numbers != NULL && number_parse(typed, strlen(typed), &number);
    for (size_t row = 0; is_number && row < column->rows; row++) {
        if (column->numbers[row] == number) {
            return true;
        }
    }
    return false;
}

bool personal_text(const char *text) {
    return is_address(text) || words_are_a_name(text);
}
