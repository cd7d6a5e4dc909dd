/* A column's cells, counted by what they could be. */
#pragma once

#include "../draft.h"
#include "cell.h"

enum {
    TALLY_FEW_KINDS = 5,
};

/* What a word means if its column is one of numbers. */
typedef enum Sense {
    SENSE_MISSING,
    SENSE_SIGN,        /* missing only among numbers, such as "?" */
    SENSE_PLACEHOLDER, /* the same, in the way of a statistical office */
    SENSE_NUMBER,
    SENSE_FLAGGED,
    SENSE_GIVEN, /* a number by the option words= */
    SENSE_STRAY,
} Sense;

typedef struct Count {
    size_t cells;
    size_t kinds;
} Count;

typedef struct Tally {
    size_t numbers;
    size_t codes;       /* numbers such as 007, which a number would not give back */
    size_t faint_codes; /* such as 05, which may be a slip in a column of measures */
    size_t with_unit;
    size_t given;
    bool has_fractions;

    Count flagged;
    Count placeholders;
    Count nones;         /* the word itself, which programs also write for no value */
    Count zeros;         /* other words that may mean 0 */
    Count refusals;      /* and other ways to give no answer */
    Count words;         /* all other strays */
    size_t dates;        /* among the words */
    size_t near_numbers; /* among the words, such as 3x and inf */

    double unit_size; /* the sums of the sizes of the words that are numbers */
    double bare_size;
    double distinct[2 * TALLY_FEW_KINDS + 1]; /* their first values */
    size_t distinct_count;
} Tally;

/* Reads a word by the draft's mark and unit. The numeral is set for any sense that has a value. */
Sense tally_sense(const Reader *reader, const Draft *draft, const char *word, Numeral *numeral);

/* Also sets the draft's unit, and how its numbers are dressed. */
MUST_CHECK Status tally_draft(const Reader *reader, const Drafts *drafts, Draft *draft,
                              Tally *tally);

/* True if there are more than `count` different numbers, which is up to twice TALLY_FEW_KINDS. */
bool tally_has_more_values(const Tally *tally, const Draft *draft, size_t rows, size_t count);
