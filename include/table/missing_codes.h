/* Spotting numbers that probably stand for "no answer". */
#pragma once

#include "table/summary.h"

enum {
    MISSING_CODES_MOST = 32,
};

typedef struct MissingCodes {
    size_t count;
    double codes[MISSING_CODES_MOST]; /* rising */
    size_t cells;
    double low; /* of the other values */
    double high;
} MissingCodes;

/* A customary code (-99, 9, 999 and the like) that lies well apart from the other values, or a rare
 * 0 below what is otherwise a rating scale from 1. A guess, to be shown and never acted on.
 * `summary` is summary_of the same column and rows. At most one pass over them. */
MissingCodes missing_codes_suspect(const Column *column, RowSet rows, const Summary *summary);

bool missing_codes_is_customary(double value);

/* The values among the rows whose labels say "Refused", "Don't know" or the like. It has no `low`
 * or `high`. One pass over the rows for each such label. */
MissingCodes missing_codes_labelled(const Column *column, RowSet rows);

/* Puts a code in its place, unless it is there already or there is no room. */
void missing_codes_add(MissingCodes *codes, double code);

/* "-99,9", as the missing command reads them. */
const char *missing_codes_text(const MissingCodes *codes, Arena *arena);
