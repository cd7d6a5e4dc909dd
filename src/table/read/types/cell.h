/* What the text of one cell can mean. */
#pragma once

#include "table/read.h"

/* What cells show about a column's decimal mark. */
typedef enum MarkEvidence {
    SHOWS_POINT = 1,    /* 2.5 or 1,234.5 */
    SHOWS_COMMA = 2,    /* 2,5 or 1.234,5 */
    UNCLEAR_POINT = 4,  /* 1.234 */
    UNCLEAR_COMMA = 8,  /* 1,234 */
    SHOWS_SPELLING = 16 /* a number that would be written back differently, such as 1e3 */
} MarkEvidence;

/* How a number was dressed. */
typedef struct Numeral {
    double value;
    const char *unit; /* "%", a currency sign, " kg" or the like; or NULL */
    bool is_grouped;
    bool is_accounting; /* a negative number as (5) or 5- */
} Numeral;

/* Reads a number as people write it, with thousands marks, a percent sign or a unit. */
bool cell_number(const char *text, DecimalMark mark, Numeral *numeral);

/* Reads a number that a flag follows, such as "3670 p". */
bool cell_flagged_number(const char *text, DecimalMark mark, Numeral *numeral);

/* True if the text is a number, flagged or not, under either mark. Adds what it shows to
 * `evidence`. */
bool cell_may_be_number(const char *text, unsigned *evidence);

/* Some markers, such as "?" and "-", mean missing only `among_numbers`. */
bool cell_is_missing(const char *text, bool among_numbers, const Texts *further);

/* What statistical offices and Stata write where a number is lacking: ":", ": c", "..." or ".a". */
bool cell_is_placeholder(const char *text);

/* "None", "never" and the like. */
bool cell_means_zero(const char *text);

/* "Refused", "Don't know" and the like. */
bool cell_is_refusal(const char *text);

/* A date, a time of day or both, in any common order. */
bool cell_is_date(const char *text);

/* Digits that a number would not give back: 007, or more than 15 of them. */
bool cell_is_code(const char *text);

/* Several ticked boxes in one cell, such as 1,3,4. */
bool cell_is_list(const char *text);

/* Takes spaces of any kind off both ends. */
const char *cell_trim(const char *text, size_t *length);

/* True if the text is one of `count` words, in any letter case. */
bool cell_is_among(const char *text, size_t length, const char *const *words, size_t count);
