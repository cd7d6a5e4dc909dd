#include "identity.h"

#include "base/macros.h"
#include "base/sort.h"
#include "base/text.h"
#include "cell.h"

#include <ctype.h>

enum {
    LONGEST_LABEL = 60,
    FEWEST_COUNTED_ROWS = 20, /* below this, 1, 2, 3 may well be measures */
};

static bool is_named(const char *name, const char *const *words, size_t count) {
    return cell_is_among(name, strlen(name), words, count);
}

static bool is_letter(char byte) {
    return (byte & 0x80) != 0 || isalpha((unsigned char)byte);
}

static bool is_capital(char byte) {
    return byte >= 'A' && byte <= 'Z';
}

/* Where the last word starts, in snake_case, camelCase or plain words. */
static const char *last_word(const char *name) {
    const char *start = name + strlen(name);
    while (start > name && is_letter(start[-1]) &&
           !(is_capital(start[0]) && !is_capital(start[-1]))) {
        start--;
    }
    return start;
}

bool identity_by_name(const Draft *draft) {
    static const char *const words[] = {"id", "uuid", "guid"};
    const bool has_fractions = (draft->plain_evidence & ~(unsigned)SHOWS_SPELLING) != 0;
    return !has_fractions && draft->label_count == 0 &&
           is_named(last_word(draft->name), words, COUNT_OF(words));
}

bool identity_fits_numbers(const Draft *draft, size_t rows) {
    for (size_t row = 0; draft->words.count > 0 && row < rows; row++) {
        const char *word = draft_word(draft, row);
        if (word != NULL && !cell_is_missing(word, false, &(Texts){0})) {
            return false;
        }
    }
    return draft->plain_evidence == 0;
}

static bool lies_within(const Draft *draft, size_t rows, double lowest, double highest) {
    for (size_t row = 0; row < rows; row++) {
        if (draft->cells[row] < lowest || draft->cells[row] > highest) {
            return false;
        }
    }
    return draft->plain_count > 0;
}

bool identity_is_timestamp(const Draft *draft, size_t rows) {
    static const char *const days[] = {"date", "dob", "datum"};
    static const char *const moments[] = {"timestamp", "time", "datetime", "at", "ts", "epoch"};
    const char *word = last_word(draft->name);
    const bool names_day = is_named(word, days, COUNT_OF(days)) ||
                           cell_is_among(draft->name, strcspn(draft->name, " _."), days, 1);
    if (!names_day && !is_named(word, moments, COUNT_OF(moments))) {
        return false;
    }
    /* Seconds or milliseconds since 1970; a spreadsheet's days since 1900; or 20240131. */
    return lies_within(draft, rows, 6e8, 4e9) || lies_within(draft, rows, 6e11, 4e12) ||
           (names_day &&
            (lies_within(draft, rows, 1e4, 7e4) || lies_within(draft, rows, 19e6, 21e6)));
}

static bool may_name_id(const Drafts *drafts, const Draft *draft) {
    static const char *const names[] = {
        "rownames", "rowname", "row.names", "row_names", "row",         "Unnamed: 0", "...1",
        "index",    "idx",     "subject",   "subj",      "participant", "respondent", "case",
        "person",   "patient", "record",    "obs",       "no",          "no.",        "nr",
        "#",        "seqn",    "serial",    "ppn",       "pid",         "uid",        "sid",
    };
    static const char *const owners[] = {
        "case",    "user",    "subj",   "participant", "respondent", "response", "person",
        "patient", "student", "record", "row",         "sample",     "customer",
    };
    static const char *const endings[] = {"id", "no", "nr", "num", "number", "code"};
    const char *name = draft->name;
    if (draft->was_unnamed) {
        return drafts->has_header && draft == &drafts->items[0];
    }
    for (size_t owner = 0; owner < COUNT_OF(owners); owner++) {
        const size_t length = strlen(owners[owner]);
        if (strlen(name) > length && cell_is_among(name, length, &owners[owner], 1)) {
            const char *rest = name + length + (strncmp(name + length, "ect", 3) == 0 ? 3 : 0);
            if (is_named(rest + strspn(rest, " _."), endings, COUNT_OF(endings))) {
                return true;
            }
        }
    }
    return is_named(name, names, COUNT_OF(names)) ||
           (strcspn(name, " _.") == 2 && cell_is_among(name, 2, endings, 1));
}

static bool has_distinct_texts(const Column *column) {
    return column->numbers == NULL && column->level_count == column->rows + 1;
}

static Status has_distinct_whole_numbers(const Column *column, bool *answer, Error *error) {
    bool rises = true;
    *answer = true;
    for (size_t row = 0; *answer && row < column->rows; row++) {
        *answer = column->numbers[row] == floor(column->numbers[row]);
        rises &= row == 0 || column->numbers[row] > column->numbers[row - 1];
    }
    if (!*answer || rises) {
        return STATUS_OK;
    }

    SCRATCH(scratch);
    uint32_t *order = ARENA_ARRAY(scratch, uint32_t, column->rows);
    TRY(arena_check(scratch, error));
    TRY(sort_order(column->numbers, column->rows, order, error));
    for (size_t rank = 1; *answer && rank < column->rows; rank++) {
        *answer = column->numbers[order[rank]] != column->numbers[order[rank - 1]];
    }
    return STATUS_OK;
}

/* A first column that only counts the rows, beside several others, under a name that is no axis. */
static bool counts_rows(const Drafts *drafts, const Draft *draft) {
    static const char *const axes[] = {"x", "x1", "a", "t", "time", "day", "week", "age", "dose"};
    const double *numbers = draft->column.numbers;
    const bool is_axis = is_named(draft->name, axes, COUNT_OF(axes)) &&
                         !(text_equal(draft->name, "X") && drafts->count > 3); /* R's index */
    if (draft != &drafts->items[0] || drafts->count < 3 || drafts->rows < FEWEST_COUNTED_ROWS ||
        is_axis || (numbers[0] != 0 && numbers[0] != 1)) {
        return false;
    }
    for (size_t row = 1; row < drafts->rows; row++) {
        if (numbers[row] != numbers[row - 1] + 1) {
            return false;
        }
    }
    return true;
}

Status identity_by_values(const Drafts *drafts, Draft *draft, Error *error) {
    Column *column = &draft->column;
    const bool is_open = draft->declared == DECLARED_NOTHING || draft->declared == DECLARED_STRING;
    bool is_id = false;
    if (is_open && column->type == COLUMN_TEXT) {
        is_id = has_distinct_texts(column) && may_name_id(drafts, draft);
    } else if (is_open && column->type == COLUMN_NUMBER && column->label_count == 0) {
        is_id = counts_rows(drafts, draft);
        if (!is_id && may_name_id(drafts, draft)) {
            TRY(has_distinct_whole_numbers(column, &is_id, error));
        }
    }
    column->type = is_id ? COLUMN_ID : column->type;
    return STATUS_OK;
}

bool identity_is_row_index(const Drafts *drafts) {
    const Draft *first = &drafts->items[0];
    if (drafts->count < 2 || !text_equal(first->name, "row") || first->plain_evidence != 0 ||
        first->declared != DECLARED_NOTHING) {
        return false;
    }
    double previous = 0;
    for (size_t row = 0; row < drafts->rows; row++) {
        const double number = first->cells[row];
        if (!(number > previous) || number != floor(number) || number > UINT32_MAX) {
            return false;
        }
        previous = number;
    }
    return true;
}

const Column *identity_find_label(const Table *table) {
    for (size_t index = 0; table->rows > 1 && index < table->column_count; index++) {
        const Column *column = table->columns[index];
        bool suits = column->type != COLUMN_DATE && has_distinct_texts(column);
        for (size_t code = 1; suits && code < column->level_count; code++) {
            suits = strlen(column->levels[code]) <= LONGEST_LABEL;
        }
        if (suits) {
            return column;
        }
    }
    return NULL;
}
