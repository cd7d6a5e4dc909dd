#include "table/features/bookkeeping.h"

#include "base/macros.h"
#include "base/text.h"
#include "bookkeeping_names.h"
#include "table/lineage.h"
#include "table/personal.h"
#include "table/summary.h"

#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

enum {
    LONGEST_KEY = 62,
    MOST_CODES = 1000,
    HIGHEST_RATING = 10,
    FEWEST_BLOCKED_ROWS = 20,
    GLANCE = 50, /* rows and columns that show what kind of table it is */
};

/* ---- Names */

/* With a space after it, as in the rules' lists. Of a long name only the end is kept. */
typedef struct Key {
    char text[LONGEST_KEY + 2];
    size_t length;
} Key;

static Key key_of(const char *name) {
    Key key = {.length = 0};
    const size_t size = strlen(name);
    bool in_number = false;
    for (const char *cursor = name + size - size_min(size, LONGEST_KEY); *cursor; cursor++) {
        const bool is_digit = *cursor >= '0' && *cursor <= '9';
        const bool is_ascii = (*cursor & 0x80) == 0;
        if (is_digit && !in_number) {
            key.text[key.length++] = '#';
        } else if (!is_ascii) {
            key.text[key.length++] = *cursor;
        } else if (isalpha(*cursor)) {
            key.text[key.length++] = (char)(*cursor | 0x20);
        }
        in_number = is_digit;
    }
    key.text[key.length++] = ' ';
    return key;
}

static bool key_is_among(const Key *key, const char *keys) {
    for (const char *end; (end = strchr(keys, ' ')) != NULL; keys = end + 1) {
        const bool any_start = *keys == '*';
        const size_t length = (size_t)(end + 1 - keys) - any_start;
        if ((any_start ? length <= key->length : length == key->length) &&
            memcmp(keys + any_start, key->text + key->length - length, length) == 0) {
            return true;
        }
    }
    return false;
}

/* From the two characters before `space`, of a key that begins at `start`. */
static size_t ending_of(const char *start, const char *space) {
    const size_t last = space > start ? (size_t)space[-1] % 32 : 0;
    const size_t before = space > start + 1 ? (size_t)space[-2] % 32 : 0;
    return 32 * before + last;
}

/* The rules that list a name's key, as bits. */
static uint64_t rules_listing(const Origin *origin, const char *name) {
    if (name == NULL) {
        return 0;
    }
    const Key key = key_of(name);
    uint64_t left = origin->rules_by_ending[ending_of(key.text, key.text + key.length - 1)];
    uint64_t rules = 0;
    for (; left != 0; left &= left - 1) {
        const int index = __builtin_ctzll(left);
        rules |= (uint64_t)key_is_among(&key, naming_rules[index].keys) << index;
    }
    return rules;
}

static bool is_spelled_for(const NamingRule *rule, const char *name) {
    return rule->spelled == NULL || fnmatch(rule->spelled, name, 0) == 0;
}

static unsigned tools_marked_by(const Origin *origin, const char *name) {
    unsigned tools = 0;
    for (uint64_t rules = rules_listing(origin, name); rules != 0; rules &= rules - 1) {
        const NamingRule *rule = &naming_rules[__builtin_ctzll(rules)];
        tools |= is_spelled_for(rule, name) ? rule->marks : 0;
    }
    return tools;
}

Origin bookkeeping_origin(const Table *table) {
    Origin origin = {table, table->index != NULL ? TOOL_ASTERISM : 0, {0}};
    for (size_t index = 0; naming_rules[index].keys != NULL; index++) {
        const char *key = naming_rules[index].keys;
        for (const char *end; (end = strchr(key, ' ')) != NULL; key = end + 1) {
            origin.rules_by_ending[ending_of(key, end)] |= (uint64_t)1 << index;
        }
    }
    for (size_t index = 0; index < table->column_count; index++) {
        origin.tools |= tools_marked_by(&origin, table->columns[index]->name);
        origin.tools |= tools_marked_by(&origin, table->columns[index]->description);
    }
    return origin;
}

/* ---- Values. All the rows count, so that a filter changes no column's role. */

typedef struct Values {
    size_t count;
    size_t rises;    /* above the value before */
    size_t hundreds; /* equal to 100 */
    double low;
    double high;
    double mean;
    bool whole;
} Values;

static Values values_of(const Column *column, size_t rows) {
    Values values = {.low = HUGE_VAL, .high = -HUGE_VAL, .whole = true};
    double previous = -HUGE_VAL;
    double sum = 0;
    for (size_t row = 0; row < rows; row++) {
        const double value = column->numbers[row];
        if (!isnan(value)) {
            values.count++;
            values.rises += value > previous;
            values.hundreds += value == 100;
            values.low = value < values.low ? value : values.low;
            values.high = value > values.high ? value : values.high;
            values.whole &= value == floor(value);
            sum += value;
            previous = value;
        }
    }
    values.mean = sum / (double)values.count;
    return values;
}

static bool are_few_codes(const Values *values) {
    const double range = values->high - values->low;
    return values->whole && range < MOST_CODES &&
           (range <= HIGHEST_RATING || (values->low <= 1 && 2 * range <= (double)values->count));
}

/* Whether the rows come in blocks of like size that the column counts off from 0 or 1, as a file
 * sorted by subject or by group does. Sorted measurements skip values, or heap up on some; but any
 * sorted column of yes and no makes two blocks. */
static bool numbers_blocks(const Column *column) {
    const double *numbers = column->numbers;
    if (column->rows < FEWEST_BLOCKED_ROWS || (numbers[0] != 0 && numbers[0] != 1)) {
        return false;
    }
    size_t blocks = 1;
    size_t longest = 0;
    for (size_t row = 1, start = 0; row < column->rows; row++) {
        if (numbers[row] == numbers[row - 1] + 1) {
            blocks++;
            start = row;
        } else if (numbers[row] != numbers[row - 1]) {
            return false;
        }
        longest = size_max(longest, row + 1 - start);
    }
    return blocks > 2 && 2 * blocks <= column->rows && longest * blocks <= 2 * column->rows;
}

static bool holds_answers(const Origin *origin) {
    const Table *table = origin->table;
    size_t numeric = 0;
    size_t ratings = 0;
    for (size_t index = 0; index < size_min(table->column_count, GLANCE); index++) {
        if (table->columns[index]->type == COLUMN_NUMBER) {
            const Values values = values_of(table->columns[index], size_min(table->rows, GLANCE));
            numeric++;
            ratings += values.whole && values.low >= 0 && values.high <= HIGHEST_RATING;
        }
    }
    return (origin->tools & TOOL_ANY_SURVEY) != 0 || 2 * ratings > numeric;
}

/* Weights are made to average 1, and keep near it in a part of the sample. Among people's answers,
 * nobody's body weight comes close. */
static bool averages_about_one(const Origin *origin, const Values *values) {
    return values->low >= 0 && !values->whole &&
           (fabs(values->mean - 1) < 0.005 ||
            (values->mean > 0.5 && values->mean < 2.5 && holds_answers(origin)));
}

static bool shows(const Origin *origin, const Column *column, Evidence evidence) {
    if (evidence == ANY_VALUES || column->numbers == NULL) {
        return evidence == ANY_VALUES;
    }
    const Values values = values_of(column, column->rows);
    switch (evidence) {
    case FEW_CODES:
        return are_few_codes(&values);
    case COUNTING:
        return values.whole && 10 * values.rises >= 9 * values.count;
    case MOSTLY_COMPLETE:
        return values.low >= 0 && values.high == 100 && 2 * values.hundreds > values.count;
    case FORM_STATUS:
        return values.whole && values.low >= 0 &&
               (values.high == 2 || (values.high < 2 && (origin->tools & TOOL_REDCAP) != 0));
    case ABOUT_ONE:
        return averages_about_one(origin, &values);
    case AMONG_ANSWERS:
        return values.low >= 0 && holds_answers(origin);
    default:
        return values.whole;
    }
}

/* ---- Roles */

/* Older Qualtrics exports say what a column such as V7 is only in its description. */
static ColumnRole role_by(const Origin *origin, const Column *column, const char *name,
                          bool is_description) {
    for (uint64_t rules = rules_listing(origin, name); rules != 0; rules &= rules - 1) {
        const NamingRule *rule = &naming_rules[__builtin_ctzll(rules)];
        const bool applies = (rule->needs == 0 || (rule->needs & origin->tools) != 0) &&
                             (!is_description || rule->role == ROLE_PARADATA);
        if (applies && is_spelled_for(rule, name) && shows(origin, column, rule->evidence)) {
            return rule->role;
        }
    }
    return ROLE_MEASUREMENT;
}

ColumnRole bookkeeping_role(const Origin *origin, const Column *column) {
    if (column->type == COLUMN_ID) {
        return ROLE_INDEX;
    }
    if (column->is_weight || column->is_category) {
        return column->is_weight ? ROLE_WEIGHT : ROLE_LABEL;
    }
    ColumnRole role = role_by(origin, column, column->name, false);
    if (role == ROLE_MEASUREMENT && (origin->tools & TOOL_QUALTRICS) != 0) {
        role = role_by(origin, column, column->description, true);
    }
    const bool has_numbers = column->numbers != NULL;
    return role == ROLE_MEASUREMENT && has_numbers && personal_numbers(column) ? ROLE_INDEX : role;
}

bool bookkeeping_may_be_label(const Origin *origin, const Column *column) {
    const Key key = key_of(column->name);
    for (const NamingRule *hint = naming_hints; hint->keys != NULL; hint++) {
        if (key_is_among(&key, hint->keys) && shows(origin, column, hint->evidence)) {
            return true;
        }
    }
    return numbers_blocks(column);
}

static Status fail_without_measurements(const Roles *roles, RowSet rows, Error *error) {
    if (rows.count < 2) {
        return FAIL(error, "An analysis needs at least 2 rows, and there is %s.",
                    rows.count == 0 ? "none" : "only 1");
    }
    SCRATCH(scratch);
    const Column **others = NULL;
    size_t count = 0;
    for (ColumnRole role = 0; role < COLUMN_ROLES; role++) {
        const ColumnList *list = &roles->columns[role];
        for (size_t index = 0; list->columns != NULL && index < list->count; index++) {
            ARENA_APPEND(scratch, others, count, list->columns[index]);
        }
    }
    if (count == 0) {
        return FAIL(error, "No column holds numbers that vary, so there is nothing to analyse. "
                           "To analyse text as categories, name it with use. Answers that have an "
                           "order can become numbers with levels.");
    }
    return FAIL(error,
                "The only numbers that vary are labels or bookkeeping (%s), so there is nothing to "
                "analyse. Name columns with use, which takes text as categories. Answers that have "
                "an order can become numbers with levels.",
                column_list_text(scratch, &(ColumnList){count, others}));
}

static bool adds_up_any(const Column *column, const ColumnList *items) {
    const Lineage *lineage = column->lineage;
    for (size_t index = 0; lineage != NULL && lineage->items != NULL && index < items->count;
         index++) {
        if (lineage_holds(lineage, items->columns[index]->id)) {
            return true;
        }
    }
    return false;
}

Status bookkeeping_sort(const Table *table, RowSet rows, Arena *arena, Roles *roles, Error *error) {
    const Origin origin = bookkeeping_origin(table);
    const Column **lists[COLUMN_ROLES] = {0};
    *roles = (Roles){0};
    for (size_t position = 0; position < table->column_count; position++) {
        const Column *column = table->columns[position];
        if (column->numbers != NULL && column->type != COLUMN_DATE &&
            summary_varies(column, rows)) {
            const ColumnRole role = adds_up_any(column, &roles->columns[ROLE_MEASUREMENT])
                                        ? ROLE_SCORE
                                        : bookkeeping_role(&origin, column);
            ARENA_APPEND(arena, lists[role], roles->columns[role].count, column);
            roles->columns[role].columns = lists[role];
        }
    }
    TRY(arena_check(arena, error));

    if (roles->columns[ROLE_MEASUREMENT].count == 0) {
        roles->columns[ROLE_MEASUREMENT] = roles->columns[ROLE_RESULT];
        roles->columns[ROLE_RESULT] = (ColumnList){0};
    }
    return roles->columns[ROLE_MEASUREMENT].count > 0
               ? STATUS_OK
               : fail_without_measurements(roles, rows, error);
}

/* ---- Categories */

bool bookkeeping_holds_codes(const Column *column, RowSet rows) {
    double codes[BOOKKEEPING_MOST_CATEGORIES];
    size_t count = 0;
    for (size_t index = 0; index < rows.count; index++) {
        const uint32_t row = rows.rows[index];
        const double value = column->numbers != NULL ? column->numbers[row] : column->codes[row];
        size_t place = 0;
        while (place < count && codes[place] != value) {
            place++;
        }
        if (place == count && !column_is_missing(column, row)) {
            if (count == BOOKKEEPING_MOST_CATEGORIES || value != floor(value)) {
                return false;
            }
            codes[count++] = value;
        }
    }
    return true;
}

/* What a file declares to be a category is no measurement, but it is an answer. */
static bool is_answer(const Origin *origin, const Column *column) {
    const bool is_text = column->type == COLUMN_TEXT && !personal_column(column);
    return (is_text || column->type == COLUMN_NUMBER) &&
           (column->is_category || bookkeeping_role(origin, column) == ROLE_MEASUREMENT);
}

ColumnList bookkeeping_categories(const Table *table, RowSet rows, const Column *weight,
                                  Arena *arena) {
    const Origin origin = bookkeeping_origin(table);
    const RowSet all = table_all_rows(arena, table);
    const Column **columns = NULL;
    size_t count = 0;
    for (size_t position = 0; all.rows != NULL && position < table->column_count; position++) {
        const Column *column = table->columns[position];
        if (column != weight && is_answer(&origin, column) && summary_varies(column, rows) &&
            bookkeeping_holds_codes(column, all) &&
            !adds_up_any(column, &(ColumnList){count, columns})) {
            ARENA_APPEND(arena, columns, count, column);
        }
    }
    return (ColumnList){count, columns};
}
