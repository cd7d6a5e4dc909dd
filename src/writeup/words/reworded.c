/* A markup that puts the user's nouns into whatever it hands on to the manuscript's format. */
#include "writeup/markup.h"
#include "writeup/nouns.h"

static const char *reword(const Manuscript *manuscript, const char *text) {
    return nouns_reword(manuscript->nouns, text, manuscript->arena);
}

static Caption reword_caption(const Manuscript *manuscript, const Caption *caption) {
    return (Caption){caption->label, reword(manuscript, caption->title),
                     reword(manuscript, caption->note)};
}

static void subheading(Manuscript *manuscript, const char *text) {
    manuscript->format->subheading(manuscript, reword(manuscript, text));
}

static void paragraph(Manuscript *manuscript, ParagraphKind kind, const char *lead,
                      const char *text) {
    manuscript->format->paragraph(manuscript, kind, reword(manuscript, lead),
                                  kind == PARAGRAPH_REFERENCE ? text : reword(manuscript, text));
}

static void code(Manuscript *manuscript, const char *text) {
    manuscript->format->code(manuscript, mention_plain(manuscript->arena, text));
}

static void table(Manuscript *manuscript, const Grid *grid, size_t rows, const Caption *caption) {
    const Caption reworded = reword_caption(manuscript, caption);
    manuscript->format->table(
        manuscript, nouns_reword_grid(manuscript->nouns, grid, manuscript->arena), rows, &reworded);
}

static Status figure(Manuscript *manuscript, const Figure *drawn, double height,
                     const Caption *caption, Task *task) {
    const Caption reworded = reword_caption(manuscript, caption);
    return manuscript->format->figure(
        manuscript, nouns_reword_figure(manuscript->nouns, drawn, manuscript->arena), height,
        &reworded, task);
}

Markup markup_reworded(const Markup *format) {
    Markup markup = *format;
    markup.subheading = subheading;
    markup.paragraph = paragraph;
    markup.code = code;
    markup.table = table;
    markup.figure = figure;
    return markup;
}
