#include "writeup/markup.h"

#include "base/embedded.h"
#include "escape.h"
#include "plot/document.h"

static void add_element(Buffer *page, const char *tag, const char *attributes, const char *text) {
    buffer_format(page, "<%s%s>", tag, attributes);
    escape_add(page, text);
    buffer_format(page, "</%s>", tag);
}

/* The policy keeps the page off the network and free of scripts, whatever it holds. */
static void begin(Manuscript *manuscript) {
    Buffer *page = manuscript->text;
    buffer_add(page, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                     "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                     "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
                     "img-src data:; style-src 'unsafe-inline'\">\n");
    add_element(page, "title", "", manuscript->title);
    buffer_format(page, "\n<style>\n%s</style>\n</head>\n<body>\n<main>\n",
                  embedded_find("report/style.css")->data);
    add_element(page, "h1", "", manuscript->title);
    buffer_add(page, "\n");
}

static void contents(Manuscript *manuscript, const Heading *headings, size_t count) {
    buffer_add(manuscript->text, "<nav aria-label=\"Contents\">\n");
    for (size_t index = 0; index < count; index++) {
        buffer_format(manuscript->text, "<a href=\"#%s\">%s</a>\n", headings[index].anchor,
                      headings[index].text);
    }
    buffer_add(manuscript->text, "</nav>\n");
}

static void heading(Manuscript *manuscript, const Heading *section) {
    buffer_format(manuscript->text, "<h2 id=\"%s\">%s</h2>\n", section->anchor, section->text);
}

static void subheading(Manuscript *manuscript, const char *text) {
    add_element(manuscript->text, "h3", "", text);
    buffer_add(manuscript->text, "\n");
}

static void paragraph(Manuscript *manuscript, ParagraphKind kind, const char *lead,
                      const char *text) {
    static const char *const openings[] = {
        [PARAGRAPH_PLAIN] = "<p>",
        [PARAGRAPH_FAINT] = "<p class=\"faint\">",
        [PARAGRAPH_WARNING] = "<p class=\"warning\">",
        [PARAGRAPH_VERDICT] = "<p class=\"verdict\">",
        [PARAGRAPH_REFERENCE] = "<p class=\"reference\">",
    };
    Buffer *page = manuscript->text;
    buffer_add(page, openings[kind]);
    if (lead != NULL) {
        add_element(page, "strong", "", arena_format(manuscript->arena, "%s.", lead));
        buffer_add(page, " ");
    }
    const Spans spans = markup_typeset(manuscript->arena, kind, text);
    for (size_t index = 0; index < spans.count; index++) {
        if (spans.items[index].italic) {
            add_element(page, "i", "", spans.items[index].text);
        } else {
            escape_add(page, spans.items[index].text);
        }
    }
    buffer_add(page, "</p>\n");
}

static void open_exhibit(Buffer *page, const char *opening, const Caption *caption) {
    buffer_format(page, "%s<figcaption><strong>%s</strong> ", opening, caption->label);
    add_element(page, "i", "", caption->title);
    buffer_add(page, "</figcaption>\n");
}

static void close_exhibit(Buffer *page, const Caption *caption) {
    if (caption->note != NULL) {
        buffer_add(page, "<p class=\"note\"><i>Note.</i> ");
        escape_add(page, caption->note);
        buffer_add(page, "</p>");
    }
    buffer_add(page, "</figure>\n");
}

static void code(Manuscript *manuscript, const char *text) {
    add_element(manuscript->text, "pre", "", text);
    buffer_add(manuscript->text, "\n");
}

static void table(Manuscript *manuscript, const Grid *grid, size_t rows, const Caption *caption) {
    Buffer *page = manuscript->text;
    open_exhibit(page, rows > MARKUP_ROWS_KEPT_TOGETHER ? "<figure class=\"long\">" : "<figure>",
                 caption);
    buffer_add(page, "<div class=\"table\"><table>");

    for (size_t line = 0; line <= rows; line++) {
        buffer_add(page, line == 0 ? "\n<thead><tr>" : "<tr>");
        for (size_t column = 0; column < grid->column_count; column++) {
            NumberText storage;
            const bool is_bold = line > 0 && grid_is_bold(grid, line - 1, column);
            add_element(page, line == 0 ? "th" : "td",
                        grid->columns[column].format == GRID_TEXT ? " class=\"text\""
                        : is_bold                                 ? " style=\"font-weight:bold\""
                                                                  : "",
                        line == 0 ? grid->columns[column].heading
                                  : grid_cell_text(grid, line - 1, column, &storage));
        }
        buffer_add(page, line == 0 ? "</tr></thead><tbody>\n" : "</tr>\n");
    }
    buffer_add(page, "</tbody></table></div>\n");
    close_exhibit(page, caption);
}

static Status figure(Manuscript *manuscript, const Figure *drawn, double height,
                     const Caption *caption, Task *task) {
    Buffer *page = manuscript->text;
    const DocumentOptions options = {
        .format = DOCUMENT_SVG,
        .height = height,
        .dpi = 200,
        .inline_id = arena_format(manuscript->arena, "figure%zux", manuscript->figure_count),
        .task = task,
    };
    open_exhibit(page, "<figure>", caption);
    buffer_add(page, "<div role=\"img\" aria-label=\"");
    escape_add(page, caption->title);
    buffer_add(page, "\">\n");
    TRY(document_draw(drawn, &options, page, &task->error));
    buffer_add(page, "</div>");
    close_exhibit(page, caption);
    return STATUS_OK;
}

static Status end(Manuscript *manuscript, Task *task) {
    buffer_add(manuscript->text, "</main>\n</body>\n</html>\n");
    return buffer_check(manuscript->text, &task->error);
}

const Markup html_markup = {begin, contents, heading, subheading, paragraph,
                            code,  table,    figure,  end};
