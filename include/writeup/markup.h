/* The pieces of a written report, in HTML, Markdown or Word. Users' text stays text in each. */
#pragma once

#include "../../src/writeup/markup/typeset.h"
#include "base/buffer.h"
#include "session/report.h"

enum {
    MARKUP_ROWS_KEPT_TOGETHER = 25, /* a longer table may run over a printed page's end */
};

typedef enum ParagraphKind {
    PARAGRAPH_PLAIN,
    PARAGRAPH_FAINT,
    PARAGRAPH_WARNING,
    PARAGRAPH_VERDICT,
    PARAGRAPH_REFERENCE,
} ParagraphKind;

typedef struct Heading {
    const char *text;
    const char *anchor; /* as a Markdown viewer derives it from the text */
} Heading;

typedef struct Caption {
    const char *label; /* "Table 3" */
    const char *title;
    const char *note; /* may be NULL */
} Caption;

/* A file that goes beside the report. */
typedef struct Attachment {
    const char *name; /* from the report's folder */
    const char *bytes;
    size_t size;
} Attachment;

typedef struct Manuscript {
    Arena *arena;
    Buffer *text;
    const char *title;
    const char *stem; /* the report's file name without its extension */
    const struct Markup *format;
    const struct Nouns *nouns;
    size_t figure_count;
    size_t table_count;
    size_t bookmark_count;
    Attachment *attachments;
    size_t attachment_count;
} Manuscript;

typedef struct Markup {
    void (*begin)(Manuscript *manuscript);
    void (*contents)(Manuscript *manuscript, const Heading *headings, size_t count);
    void (*heading)(Manuscript *manuscript, const Heading *heading);
    void (*subheading)(Manuscript *manuscript, const char *text);
    /* `lead` is set in bold before the text, and may be NULL. */
    void (*paragraph)(Manuscript *manuscript, ParagraphKind kind, const char *lead,
                      const char *text);
    void (*code)(Manuscript *manuscript, const char *text);
    void (*table)(Manuscript *manuscript, const Grid *grid, size_t rows, const Caption *caption);
    /* `height` is in inches, or 0 to suit the figure. */
    Status (*figure)(Manuscript *manuscript, const Figure *figure, double height,
                     const Caption *caption, Task *task);
    /* Leaves the whole file in `text`. */
    Status (*end)(Manuscript *manuscript, Task *task);
} Markup;

static inline Spans markup_typeset(Arena *arena, ParagraphKind kind, const char *text) {
    return kind == PARAGRAPH_REFERENCE ? typeset_reference(arena, text)
                                       : typeset_sentences(arena, text);
}

extern const Markup docx_markup;
extern const Markup html_markup;
extern const Markup markdown_markup;

/* The manuscript's format, in its nouns. Only this markup takes texts that hold mentions. */
Markup markup_reworded(const Markup *format);
