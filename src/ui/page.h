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
} Tone;

/* Bytes of a line's text, which may reach past its end. */
typedef struct PageSpan {
    size_t begin;
    size_t end;
} PageSpan;

typedef struct PageLine {
    const char *text;
    Tone tone;
    const PageSpan *faint; /* parts that are faint whatever the tone, in order */
    size_t faint_count;
} PageLine;

typedef struct Page {
    Arena *arena;
    size_t width;
    bool ascii;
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

/* A grid that is too wide goes on below, with its first column repeated. */
void page_add_grid(Page *page, const Grid *grid);

/* Adds what the report opens with, if that is its answer. Returns the first block of the rest. */
size_t page_add_answer(Page *page, const Report *report);

/* Figures are left to the caller. */
void page_add_block(Page *page, const Block *block);
void page_add_warnings(Page *page, const Report *report);
