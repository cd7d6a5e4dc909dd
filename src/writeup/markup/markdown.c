#include "writeup/markup.h"

#include "base/macros.h"
#include "base/text.h"
#include "plot/document.h"

#include <ctype.h>
#include <string.h>

/* An underscore within a word is safe, and column names are full of them. A colon or a full stop
 * is escaped where it would make a link of an address. */
static bool is_markup(const char *text, const char *cursor) {
    const bool in_word = cursor > text && isalnum((unsigned char)cursor[-1]);
    switch (*cursor) {
    case '_':
        return !in_word || !isalnum((unsigned char)cursor[1]);
    case '-':
    case '+':
        return cursor == text && !isdigit((unsigned char)cursor[1 + (cursor[1] == '.')]);
    case ':':
        return cursor[1] == '/';
    case '.':
        return cursor - text >= 3 && strncmp(cursor - 3, "www", 3) == 0;
    default:
        return strchr("\\`*[]#|~$@", *cursor) != NULL;
    }
}

static void add_escaped(Buffer *page, const char *text) {
    for (const char *cursor = text; *cursor != '\0';) {
        if (*cursor == '<' || *cursor == '>' || (*cursor == '&' && cursor[1] != ' ')) {
            buffer_add(page, *cursor == '<' ? "&lt;" : *cursor == '>' ? "&gt;" : "&amp;");
            cursor++;
        } else {
            buffer_add(page, is_markup(text, cursor) ? "\\" : "");
            text_add_character(page, text_next_safe(&cursor, false));
        }
    }
}

static void add_heading(Manuscript *manuscript, int level, const char *text) {
    buffer_repeat(manuscript->text, "#", (size_t)level);
    buffer_add(manuscript->text, " ");
    add_escaped(manuscript->text, text);
    buffer_add(manuscript->text, "\n\n");
}

static void begin(Manuscript *manuscript) {
    add_heading(manuscript, 1, manuscript->title);
}

static void contents(Manuscript *manuscript, const Heading *headings, size_t count) {
    for (size_t index = 0; index < count; index++) {
        buffer_format(manuscript->text, "[%s](#%s)%s", headings[index].text, headings[index].anchor,
                      index + 1 < count ? " \u00b7\n" : "\n\n");
    }
}

static void heading(Manuscript *manuscript, const Heading *section) {
    add_heading(manuscript, 2, section->text);
}

static void subheading(Manuscript *manuscript, const char *text) {
    add_heading(manuscript, 3, text);
}

static void add_span(Buffer *page, Span span) {
    buffer_add(page, span.italic ? "*" : "");
    add_escaped(page, span.text);
    buffer_add(page, span.italic ? "*" : "");
}

static void paragraph(Manuscript *manuscript, ParagraphKind kind, const char *lead,
                      const char *text) {
    Buffer *page = manuscript->text;
    buffer_add(page, kind == PARAGRAPH_WARNING || kind == PARAGRAPH_VERDICT ? "> " : "");
    if (lead != NULL) {
        buffer_add(page, "**");
        add_escaped(page, lead);
        buffer_add(page, ".** ");
    }
    const Spans spans = markup_typeset(manuscript->arena, kind, text);
    for (size_t index = 0; index < spans.count; index++) {
        add_span(page, spans.items[index]);
    }
    buffer_add(page, "\n\n");
}

static void add_caption(Buffer *page, const Caption *caption) {
    buffer_format(page, "**%s.** ", caption->label);
    add_span(page, (Span){caption->title, true});
    buffer_add(page, "\n\n");
}

static void add_note(Buffer *page, const Caption *caption) {
    if (caption->note != NULL) {
        buffer_add(page, "*Note.* ");
        add_escaped(page, caption->note);
        buffer_add(page, "\n\n");
    }
}

/* The fence is longer than any run of backticks inside it. */
static void code(Manuscript *manuscript, const char *text) {
    Buffer *page = manuscript->text;
    size_t fence = 3;
    for (const char *run = strchr(text, '`'); run != NULL;
         run = strchr(run + strspn(run, "`"), '`')) {
        fence = size_max(fence, strspn(run, "`") + 1);
    }

    buffer_repeat(page, "`", fence);
    buffer_add(page, "\n");
    while (*text != '\0') {
        const bool ends_line = *text == '\n';
        const uint32_t character = text_next_safe(&text, false);
        text_add_character(page, ends_line ? '\n' : character);
    }
    buffer_add(page, text_ends_with(buffer_text(page), "\n") ? "" : "\n");
    buffer_repeat(page, "`", fence);
    buffer_add(page, "\n\n");
}

static void table(Manuscript *manuscript, const Grid *grid, size_t rows, const Caption *caption) {
    Buffer *page = manuscript->text;
    add_caption(page, caption);

    for (size_t line = 0; line <= rows; line++) {
        for (size_t column = 0; column < grid->column_count; column++) {
            NumberText storage;
            const char *stress = line > 0 && grid_is_bold(grid, line - 1, column) ? "**" : "";
            buffer_format(page, "| %s", stress);
            add_escaped(page, line == 0 ? grid->columns[column].heading
                                        : grid_cell_text(grid, line - 1, column, &storage));
            buffer_format(page, "%s ", stress);
        }
        buffer_add(page, "|\n");
        for (size_t column = 0; line == 0 && column < grid->column_count; column++) {
            buffer_add(page, grid->columns[column].format == GRID_TEXT ? "|:--" : "|--:");
        }
        buffer_add(page, line == 0 ? "|\n" : "");
    }
    buffer_add(page, "\n");
    add_note(page, caption);
}

static void add_link_target(Buffer *page, const char *name) {
    for (const unsigned char *byte = (const unsigned char *)name; *byte != '\0'; byte++) {
        const bool plain = *byte < 0x80 && (isalnum(*byte) || strchr("-_./", *byte) != NULL);
        buffer_format(page, plain ? "%c" : "%%%02X", *byte);
    }
}

/* As PNG, which every Markdown viewer and word processor takes. */
static Status figure(Manuscript *manuscript, const Figure *drawn, double height,
                     const Caption *caption, Task *task) {
    Arena *arena = manuscript->arena;
    BUFFER(bytes);
    const DocumentOptions options = {
        .format = DOCUMENT_PNG, .height = height, .dpi = 150, .task = task};
    TRY(document_draw(drawn, &options, bytes, &task->error));
    const Attachment picture = {arena_format(arena, "%s-figures/figure-%zu.png", manuscript->stem,
                                             manuscript->figure_count),
                                ARENA_COPY(arena, char, bytes->bytes, bytes->length),
                                bytes->length};
    ARENA_APPEND(arena, manuscript->attachments, manuscript->attachment_count, picture);

    add_caption(manuscript->text, caption);
    buffer_format(manuscript->text, "![%s](", caption->label);
    add_link_target(manuscript->text, picture.name);
    buffer_add(manuscript->text, ")\n\n");
    add_note(manuscript->text, caption);
    return arena_check(arena, &task->error);
}

static Status end(Manuscript *manuscript, Task *task) {
    buffer_truncate(manuscript->text, manuscript->text->length - 1);
    return buffer_check(manuscript->text, &task->error);
}

const Markup markdown_markup = {begin, contents, heading, subheading, paragraph,
                                code,  table,    figure,  end};
