/* What a command returns. Text, JSON, the screen and the written report all render this.
 *
 * Nothing here can fail: a lack of memory marks the arena, which is checked when the command ends.
 * Any text may hold mentions (session/mention.h).
 */
#pragma once

#include "session/card.h"
#include "session/grid.h"
#include "session/value.h"

typedef struct Figure Figure;

typedef enum BlockKind {
    BLOCK_WORDS,
    BLOCK_ASIDE,    /* background, shown faintly */
    BLOCK_VERBATIM, /* lines that keep their layout */
    BLOCK_GRID,
    BLOCK_FIGURE,
    BLOCK_CARD, /* only ever the first; the words after it say the same in full */
} BlockKind;

typedef struct Block {
    BlockKind kind;
    union {
        const char *text;
        const Grid *grid;
        const Figure *figure;
        const Card *card;
    };
    const char *marked; /* the text with its mentions, or NULL */
    bool is_advice;     /* on what to type next, so a write-up leaves it out */
    size_t width;       /* of a figure, in cells; 0 to suit the page */
    size_t height;
} Block;

/* Where a sentence belongs in the write-up that `methods` assembles. */
typedef enum ProseSection {
    PROSE_DATA,       /* the rows, and those left out */
    PROSE_MEASURES,   /* scores, recoding, reliability */
    PROSE_ANALYSIS,   /* the method and its options */
    PROSE_DEFINITION, /* of a term in that; said once, however many analyses use it */
    PROSE_RESULTS,
    PROSE_REFERENCE, /* a source that the sentences cite, in APA style */
} ProseSection;

typedef struct Prose {
    ProseSection section;
    const char *marked; /* with its mentions, so it is read through session/resolve.h */
} Prose;

typedef struct Report {
    Arena *arena;
    Value *values;
    size_t value_count;
    Block *blocks;
    size_t block_count;
    const char **warnings;
    size_t warning_count;
    const char **marked_warnings;
    size_t marked_warning_count;
    Prose *prose;
    size_t prose_count;
    size_t rows_left_out; /* of those that the filter keeps, which a small pane must still tell */
} Report;

/* ---- For programs. A key that is set again is replaced. */

void report_value(Report *report, Value value);
void report_number(Report *report, const char *key, double number);
void report_count(Report *report, const char *key, size_t count);
void report_text(Report *report, const char *key, const char *text);
void report_numbers(Report *report, const char *key, const double *numbers, size_t count);
void report_sizes(Report *report, const char *key, const size_t *sizes, size_t count);
void report_texts(Report *report, const char *key, const char *const *texts, size_t count);
void report_matrix(Report *report, const char *key, const Matrix *matrix);

/* ---- For people. What is said first is the answer: it is emphasised, and should fit one line. */

void report_say(Report *report, const char *format, ...) PRINTF_LIKE(2);
void report_advise(Report *report, const char *format, ...) PRINTF_LIKE(2);
void report_aside(Report *report, const char *format, ...) PRINTF_LIKE(2);
void report_warn(Report *report, const char *format, ...) PRINTF_LIKE(2);
void report_verbatim(Report *report, const char *text);
/* A copy of it goes before all that has been said. */
void report_card(Report *report, const Card *card);
Grid *report_grid(Report *report, const char *name, const char *title);
void report_figure(Report *report, const Figure *figure, size_t width, size_t height);

/* What a screen shows of `report`, without its figures, apart from the memory of its result. */
void report_copy_shown(Report *copy, const Report *report);

/* ---- For the write-up: whole sentences in the past tense, as in a paper. */

void report_prose(Report *report, ProseSection section, const char *format, ...) PRINTF_LIKE(3);

/* An APA reference for a source that the sentences cite, with its italics between asterisks. */
void report_cite(Report *report, const char *reference);
