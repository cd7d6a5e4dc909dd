/* A report as lines of safe text for a given width. Every interface shows reports through this. */
#pragma once

#include "base/buffer.h"
#include "session/report.h"

typedef enum Tone {
    TONE_PLAIN,
    TONE_FAINT,
    TONE_ANSWER,
    TONE_HEADING,
    TONE_COLUMNS, /* the headings of a grid */
    TONE_COMMAND,
    TONE_WARNING,
    TONE_ERROR,
    TONE_YES,
    TONE_PARTLY,
    TONE_NO,
    TONE_BANNER_YES, /* from here on, a screen gives the whole line the tone */
    TONE_BANNER_PARTLY,
    TONE_BANNER_NO,
} Tone;

/* Bytes of a line's text, which may reach past its end. */
typedef struct PageSpan {
    size_t begin;
    size_t end;
    Tone tone;
} PageSpan;

typedef struct PageLine {
    const char *text;
    Tone tone;
    const PageSpan *spans; /* parts with a tone of their own, in order */
    size_t span_count;
} PageLine;

typedef struct Page {
    Arena *arena;
    size_t width;
    bool ascii;
    bool has_keys; /* it is on the full screen, so advice may name them */
    PageLine *lines;
    size_t line_count;
} Page;

/* A stretch of a line in one tone. Start with {0}. */
typedef struct PageRun {
    size_t begin;
    size_t end;
    Tone tone;
} PageRun;

/* Moves on to the line's next run. False at its end. */
bool page_next_run(const PageLine *line, PageRun *run);

/* Wraps the text. `lead` starts the first line, and the others are indented as far. */
void page_add_words(Page *page, Tone tone, const char *lead, const char *text);

/* One line, cut to the page's width. */
void page_add_line(Page *page, Tone tone, const char *text);

/* A grid that is too wide goes on below, with the columns that name its rows repeated. */
void page_add_grid(Page *page, const Grid *grid);

void page_add_card(Page *page, const Card *card);

/* One cell of a tiny histogram, for a share of the full height. Only 0 is blank. */
const char *page_bar(double share, bool ascii);

/* Adds what the report opens with, if that is its answer. Returns the first block of the rest. */
size_t page_add_answer(Page *page, const Report *report);

/* Adds one of the blocks after the answer, set off from the one before it. */
void page_add_reason(Page *page, const Report *report, size_t index);

/* Figures are left to the caller. */
void page_add_block(Page *page, const Block *block);
void page_add_warnings(Page *page, const Report *report);
