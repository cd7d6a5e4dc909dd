/* A worksheet's cell as a field of comma-separated text. */
#pragma once

#include "base/buffer.h"

/* How a cell's style shows a number. */
typedef enum NumberStyle {
    STYLE_PLAIN,
    STYLE_PERCENT,
    STYLE_DATE,
    STYLE_CLOCK, /* a time without its date */
    STYLE_ELAPSED,
} NumberStyle;

/* Appends text with its escapes decoded: _x000B_ is U+000B (ECMA-376, part 1, 22.9.2.19). */
void sheet_cell_unescape(Buffer *decoded, const char *text);

/* These append a field to the line. */
void sheet_cell_add_text(Buffer *line, const char *text); /* with escapes */
void sheet_cell_add_plain_text(Buffer *line, const char *text);
void sheet_cell_add_number(Buffer *line, double number, NumberStyle style, bool counts_from_1904);

/* For a date that is stored in ISO 8601, which comes out as one that is stored as a number does. */
void sheet_cell_add_date(Buffer *line, const char *text, NumberStyle style);
