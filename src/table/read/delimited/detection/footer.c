#include "footer.h"

#include "../../types/cell.h"
#include "../records.h"
#include "base/macros.h"
#include "base/text.h"

#include <strings.h>

enum {
    MOST_ROWS = 50,
    JUDGED_ROWS = 100,
};

/* The first cell that is not blank, if it is a word; otherwise "". */
static const char *leading_word(const Drafts *drafts, size_t row, size_t *filled) {
    const char *leading = NULL;
    *filled = 0;
    for (size_t index = 0; index < drafts->count; index++) {
        const char *word = draft_word(&drafts->items[index], row);
        if ((word == NULL || *word != '\0') && (*filled)++ == 0) {
            leading = word;
        }
    }
    return leading != NULL ? leading : "";
}

static bool is_remark(const char *text) {
    static const char *const starts[] = {
        "source:", "sources:", "note:",     "notes:",       "note.",          "# ",         "* ",
        "```",     "\u00a9",   "copyright", "last updated", "data extracted", "data from ",
    };
    for (size_t index = 0; index < COUNT_OF(starts); index++) {
        if (strncasecmp(text, starts[index], strlen(starts[index])) == 0) {
            return true;
        }
    }
    return false;
}

static bool names_summary(const char *text) {
    static const char *const words[] = {"total", "totals", "grand total", "sum", "mean", "average"};
    return cell_is_among(text, strcspn(text, ":"), words, COUNT_OF(words));
}

/* True if some cell of the row is, but for rounding, the sum or the mean of the data above it. */
static bool summarises(const Drafts *drafts, size_t data_rows, size_t row) {
    for (size_t index = 0; index < drafts->count; index++) {
        const double *cells = drafts->items[index].cells;
        double sum = 0;
        double count = 0;
        for (size_t above = 0; !isnan(cells[row]) && above < data_rows; above++) {
            sum += isnan(cells[above]) ? 0 : cells[above];
            count += !isnan(cells[above]);
        }
        const double tolerance = 0.002 * fabs(cells[row]);
        if (count > 1 &&
            (fabs(sum - cells[row]) < tolerance || fabs(sum / count - cells[row]) < tolerance)) {
            return true;
        }
    }
    return false;
}

static bool is_number(const Draft *draft, size_t row) {
    const char *word = draft_word(draft, row);
    unsigned evidence = 0;
    return word == NULL || cell_may_be_number(word, &evidence);
}

static bool is_phrase(const Draft *draft, size_t row) {
    const char *word = draft_word(draft, row);
    return !is_number(draft, row) && !cell_is_missing(word, true, &(Texts){0}) &&
           !cell_is_placeholder(word) && !cell_is_refusal(word) && !cell_means_zero(word);
}

/* True if, in the first rows, the column holds more numbers than phrases. */
static bool is_numeric(const Draft *draft, size_t rows) {
    size_t numbers = 0;
    size_t phrases = 0;
    for (size_t row = 0; row < size_min(rows, JUDGED_ROWS); row++) {
        numbers += is_number(draft, row);
        phrases += is_phrase(draft, row);
    }
    return numbers > phrases;
}

/* What a row near the end holds, as far as it tells notes from data. */
typedef struct Ending {
    const char *leading;
    size_t filled;
    size_t numbers;
    size_t misplaced; /* phrases in numeric columns */
} Ending;

static Ending read_ending(const Drafts *drafts, size_t data_rows, size_t row) {
    Ending ending = {0};
    ending.leading = leading_word(drafts, row, &ending.filled);
    for (size_t index = 0; index < drafts->count; index++) {
        const Draft *draft = &drafts->items[index];
        ending.numbers += is_number(draft, row);
        ending.misplaced += is_phrase(draft, row) && is_numeric(draft, data_rows);
    }
    return ending;
}

/* The empty lines, or empty rows, between a row and the one before it. */
static size_t gap_above(const Drafts *drafts, size_t row) {
    size_t lines = drafts->lines[row] - drafts->lines[row - 1] - 1;
    for (size_t index = 0; lines > 0 && index < drafts->count; index++) {
        const char *word = draft_word(&drafts->items[index], row - 1);
        lines -= word != NULL ? size_min(lines, records_count_lines(word, strlen(word))) : 0;
    }
    return lines;
}

/* A sentence, a detail such as "Last updated:, 2026" or a line of a legend. */
static bool could_be_note(const Drafts *drafts, const Ending *ending) {
    if (is_remark(ending->leading) || text_ends_with(ending->leading, ":")) {
        return ending->numbers <= 1;
    }
    return ending->misplaced > ending->numbers ||
           (ending->numbers == 0 && (ending->filled == 1 || 2 * ending->filled < drafts->count));
}

/* A row with nothing but its name is data, unless it stands apart, or is a sentence where the other
 * rows have delimiters or numbers. */
static bool starts_notes(const Drafts *drafts, const bool *is_short, size_t row,
                         const Ending *ending) {
    if (gap_above(drafts, row) > (row > 1 ? gap_above(drafts, row - 1) : 0)) {
        return ending->filled == 1 || ending->misplaced > ending->numbers ||
               is_remark(ending->leading) || text_ends_with(ending->leading, ":");
    }
    const bool is_sentence = ending->filled == 1 && strchr(ending->leading, ' ') != NULL;
    const bool is_cut_off = is_short != NULL && is_short[row] && !is_short[row - 1];
    return (is_remark(ending->leading) && (ending->filled == 1 || ending->misplaced > 0)) ||
           (is_sentence &&
            (is_cut_off || (ending->misplaced > 0 && is_phrase(&drafts->items[0], row))));
}

static size_t count_rows_above_notes(const Drafts *drafts, const bool *is_short) {
    size_t data_rows = drafts->rows;
    for (size_t row = drafts->rows; row-- > 1 && drafts->rows - row <= MOST_ROWS;) {
        const Ending ending = read_ending(drafts, (row + 1) / 2, row);
        if (!could_be_note(drafts, &ending)) {
            break;
        }
        data_rows = starts_notes(drafts, is_short, row, &ending) ? row : data_rows;
    }
    return data_rows;
}

static size_t count_data_rows(const Reader *reader, const Drafts *drafts, const bool *is_short) {
    const size_t above_notes =
        drafts->count > 1 ? count_rows_above_notes(drafts, is_short) : drafts->rows;
    size_t data_rows = above_notes;
    size_t filled;
    while (data_rows > 1 && drafts->rows - data_rows < MOST_ROWS && drafts->count > 1) {
        const char *word = leading_word(drafts, data_rows - 1, &filled);
        if (!names_summary(word) && (filled > 1 || !is_remark(word))) {
            break;
        }
        data_rows--;
    }

    for (size_t row = above_notes; row-- > data_rows;) {
        const char *word = leading_word(drafts, row, &filled);
        if (filled > 1 && !summarises(drafts, data_rows, row)) {
            reader_warn(reader,
                        "The row \"%s\" on %s %u was read as data. If it is a summary, footer=%zu "
                        "leaves it out.",
                        word, reader_place(reader), drafts->lines[row], drafts->rows - row);
            data_rows = row + 1;
            break;
        }
    }
    if (data_rows < drafts->rows) {
        reader_warn(
            reader,
            "Left out %s of totals or notes, from \"%.40s\" on %s %u (footer=0 keeps them).",
            text_count(reader->arena, drafts->rows - data_rows, "row"),
            leading_word(drafts, data_rows, &filled), reader_place(reader),
            drafts->lines[data_rows]);
    }
    return data_rows;
}

void footer_remove(const Reader *reader, Drafts *drafts, const bool *is_short) {
    const Extent given = reader->options->footer;
    const size_t rows = given.known ? drafts->rows - size_min(given.count, drafts->rows)
                                    : count_data_rows(reader, drafts, is_short);
    for (size_t index = 0; index < drafts->count; index++) {
        for (size_t row = rows; row < drafts->rows; row++) {
            drafts->items[index].plain_count -= isnan(drafts->items[index].cells[row]) ? 0 : 1;
        }
    }
    reader->reading->decided.footer =
        (Extent){given.known || rows < drafts->rows, drafts->rows - rows};
    drafts->rows = rows;
}
