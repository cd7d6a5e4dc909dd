/* Columns as they were read, before their types are decided. Every format is read into these.
 *
 * A cell is a double: a plain number, or a NaN whose low bits are the code of a word. Code 0 is a
 * blank. So a column of numbers is written once, in its final place. */
#pragma once

#include "reader.h"
#include "table/dictionary.h"

#include <string.h>

/* What an option or the file itself says a column is. */
typedef enum Declared {
    DECLARED_NOTHING,
    DECLARED_NUMBER,
    DECLARED_STRING, /* by the file: text, dates or IDs, but no numbers */
    DECLARED_TEXT,
    DECLARED_ID,
} Declared;

/* Which of the usual words for missing mean that in a column of text. */
typedef enum Markers {
    MARKERS_ALL,
    MARKERS_EVEN_AMONG_CODES,
    MARKERS_BUT_NA,
    MARKERS_NONE,
} Markers;

typedef struct WordCount {
    const char *text;
    size_t cells;
} WordCount;

typedef struct WordCounts {
    size_t count;
    WordCount *items;
} WordCounts;

/* Where the numbers of a draft's lists go: to `length` drafts from the one at `first`. */
typedef struct Spread {
    size_t first;
    size_t length; /* 0 for a draft without lists */
    size_t line;   /* of the first list */
} Spread;

typedef struct Draft {
    const char *name;
    const char *description;
    size_t field; /* its place in the file */
    bool was_unnamed;
    bool was_repeated;
    Declared declared;
    const ValueLabel *labels;
    size_t label_count;
    const TextLabel *text_labels;
    size_t text_label_count;
    bool is_weight;
    bool is_ordered;
    bool is_element; /* of another draft's lists */
    Spread spread;

    double *cells;
    Dictionary words;
    size_t plain_count;
    unsigned plain_evidence; /* MarkEvidence of the plain numbers, each read by its own mark */
    bool wants_spelling;     /* is to be read again, with every cell as a word */

    unsigned evidence; /* of all its numbers; 0 unless it has mostly numbers */
    bool has_lists;
    DecimalMark mark;
    ColumnType type;
    bool keeps_text;
    const char *unit; /* that most of its numbers carry, or NULL */
    bool is_grouped;
    bool is_accounting;
    bool has_numbers;
    bool is_mixed;        /* many of its cells are numbers, and many are not */
    PercentScale percent; /* settled only where some numbers have the sign and others lack it */
    Markers markers;

    WordCounts strays; /* these three were found among its numbers */
    WordCounts signs;
    WordCount flagged; /* the first, and how many cells have a flag */
    Texts quoted;      /* the items of the options that it holds */
    Column column;
} Draft;

typedef struct Drafts Drafts;
struct Drafts {
    size_t count;
    Draft *items;
    size_t rows;
    size_t stride;      /* the room in each draft */
    uint32_t *lines;    /* of each row, in the file */
    Arena *word_arenas; /* one for each thread, which the table's arena adopts */
    size_t thread_count;

    bool has_header;
    char delimiter;     /* 0 where the file stores numbers as numbers */
    bool prefers_point; /* commas among digits are more likely lists than decimals */

    /* Reads again the drafts that want their spelling; NULL where numbers have none. */
    Status (*respell)(void *context, Drafts *drafts);
    void *context;
};

/* Declares `Drafts *name`, which is freed when the scope ends. */
#define DRAFTS(name)                                                                               \
    Drafts name##_storage __attribute__((cleanup(drafts_free))) = {0};                             \
    Drafts *const name = &name##_storage

static inline double draft_word_cell(uint32_t code) {
    const uint64_t bits = (uint64_t)0x7ff8 << 48 | code;
    double cell;
    memcpy(&cell, &bits, sizeof cell);
    return cell;
}

static inline uint32_t draft_cell_code(double cell) {
    uint64_t bits;
    memcpy(&bits, &cell, sizeof bits);
    return (uint32_t)bits;
}

/* For loops over a draft's words, of which there may be millions. */
static inline MUST_CHECK Status draft_check(const Reader *reader, size_t step) {
    return step % 4096 == 0 ? task_check(reader->task) : STATUS_OK;
}

/* Fails unless a table of this size is within the limits and the memory there is. */
MUST_CHECK Status drafts_require(const Reader *reader, size_t count, size_t rows);

/* Makes room for `rows` cells in each of `count` drafts, in the reader's arena. */
MUST_CHECK Status drafts_create(const Reader *reader, size_t count, size_t rows, Drafts *drafts);

/* Adds `count` drafts, whose first `blank_rows` are blank. The drafts may move, but no cells do. */
MUST_CHECK Status drafts_append(const Reader *reader, size_t count, size_t blank_rows,
                                Drafts *drafts);
void drafts_free(Drafts *drafts);

/* By rising value, as a column needs them. */
void draft_sort_labels(ValueLabel *labels, size_t count);

/* True if text= names it. */
bool draft_is_kept_as_text(const Reader *reader, const char *name);

/* True if the text has the form in which export writes it. */
bool drafts_are_export(const Reader *reader, const Drafts *drafts);

/* The word in a cell; "" for a blank, and NULL for a plain number. */
const char *draft_word(const Draft *draft, size_t row);

/* How often each word occurs, by code. NULL if memory ran out. */
uint32_t *draft_count_words(const Draft *draft, size_t rows, Arena *arena);

/* Runs `body` on each draft, on all threads. It may add words, and use `draft->words.arena`. */
typedef Status (*DraftStep)(const Reader *reader, const Drafts *drafts, Draft *draft);
MUST_CHECK Status drafts_each(const Reader *reader, Drafts *drafts, DraftStep body);

/* "a", "a and b", "a, b, c and 5 more": the drafts that pass the test. NULL if none does. */
const char *drafts_list(const Reader *reader, const Drafts *drafts, bool (*test)(const Draft *));
