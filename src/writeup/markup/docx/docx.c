/* A report in WordprocessingML (ECMA-376, Part 1). Its looks are the styles of
 * data/report/styles.xml. Word refuses a file whose elements are not in the schema's order. */
#include "writeup/markup.h"

#include "../escape.h"
#include "base/macros.h"
#include "base/text.h"
#include "columns.h"
#include "package.h"
#include "plot/document.h"

#include <ctype.h>
#include <string.h>

#define SCHEMAS "http://schemas.openxmlformats.org/"
#define BOLD "<w:rStyle w:val=\"Strong\"/>"
#define ITALIC "<w:rStyle w:val=\"Emphasis\"/>"
#define KEEP_WITH_NEXT "<w:keepNext/>"

enum {
    DOTS_IN_INCH = 300,
    UNITS_IN_INCH = 914400, /* DrawingML's */
    TALLEST_PICTURE = 15 * UNITS_IN_INCH / 2,
    PNG_WIDTH_OFFSET = 16,
    PNG_HEIGHT_OFFSET = 20,
};

static void add_run(Buffer *page, const char *properties, const char *text) {
    buffer_add(page, "<w:r>");
    if (properties[0] != '\0') {
        buffer_format(page, "<w:rPr>%s</w:rPr>", properties);
    }
    buffer_add(page, "<w:t xml:space=\"preserve\">");
    escape_add(page, text);
    buffer_add(page, "</w:t></w:r>");
}

static bool is_minus_sign(const char *text, const char *cursor) {
    return *cursor == '-' && (cursor == text || cursor[-1] == ' ' || cursor[-1] == '(') &&
           isdigit((unsigned char)cursor[1 + (cursor[1] == '.')]);
}

/* Word breaks a line after any hyphen, but not after a true minus sign. */
static const char *with_minus_signs(const char *text, Arena *arena) {
    BUFFER(set);
    for (const char *cursor = text; *cursor != '\0'; cursor++) {
        if (is_minus_sign(text, cursor)) {
            buffer_add(set, "\u2212");
        } else {
            buffer_append(set, cursor, 1);
        }
    }
    return buffer_keep(set, arena);
}

static void open_paragraph(Buffer *page, const char *style, const char *properties) {
    buffer_format(page, "<w:p><w:pPr><w:pStyle w:val=\"%s\"/>%s</w:pPr>", style, properties);
}

static void close_paragraph(Buffer *page) {
    buffer_add(page, "</w:p>\n");
}

static void add_plain_paragraph(Buffer *page, const char *style, const char *text) {
    open_paragraph(page, style, "");
    add_run(page, "", text);
    close_paragraph(page);
}

static void begin(Manuscript *manuscript) {
    buffer_add(manuscript->text, "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n"
                                 "<w:document xmlns:w=\"" SCHEMAS "wordprocessingml/2006/main\" "
                                 "xmlns:r=\"" SCHEMAS "officeDocument/2006/relationships\" "
                                 "xmlns:wp=\"" SCHEMAS "drawingml/2006/wordprocessingDrawing\" "
                                 "xmlns:a=\"" SCHEMAS "drawingml/2006/main\" "
                                 "xmlns:pic=\"" SCHEMAS "drawingml/2006/picture\"><w:body>\n");
    add_plain_paragraph(manuscript->text, "Title", manuscript->title);
}

/* Word allows no hyphen in a bookmark's name. */
static const char *bookmark_of(const Heading *section, Arena *arena) {
    BUFFER(name);
    for (const char *cursor = section->anchor; *cursor != '\0'; cursor++) {
        buffer_append(name, *cursor == '-' ? "_" : cursor, 1);
    }
    return buffer_keep(name, arena);
}

static void contents(Manuscript *manuscript, const Heading *headings, size_t count) {
    Buffer *page = manuscript->text;
    open_paragraph(page, "Remark", "");
    for (size_t index = 0; index < count; index++) {
        if (index > 0) {
            add_run(page, "", "\u2003 ");
        }
        buffer_format(page, "<w:hyperlink w:anchor=\"%s\">",
                      bookmark_of(&headings[index], manuscript->arena));
        add_run(page, "<w:rStyle w:val=\"Hyperlink\"/>", headings[index].text);
        buffer_add(page, "</w:hyperlink>");
    }
    close_paragraph(page);
}

static void heading(Manuscript *manuscript, const Heading *section) {
    Buffer *page = manuscript->text;
    const size_t id = manuscript->bookmark_count++;
    open_paragraph(page, "Heading1", "");
    buffer_format(page, "<w:bookmarkStart w:id=\"%zu\" w:name=\"%s\"/>", id,
                  bookmark_of(section, manuscript->arena));
    add_run(page, "", section->text);
    buffer_format(page, "<w:bookmarkEnd w:id=\"%zu\"/>", id);
    close_paragraph(page);
}

static void subheading(Manuscript *manuscript, const char *text) {
    add_plain_paragraph(manuscript->text, "Heading2", text);
}

static void paragraph(Manuscript *manuscript, ParagraphKind kind, const char *lead,
                      const char *text) {
    static const char *const styles[] = {
        [PARAGRAPH_PLAIN] = "BodyText",         [PARAGRAPH_FAINT] = "Remark",
        [PARAGRAPH_WARNING] = "Caution",        [PARAGRAPH_VERDICT] = "Verdict",
        [PARAGRAPH_REFERENCE] = "Bibliography",
    };
    Buffer *page = manuscript->text;
    open_paragraph(page, styles[kind], "");
    if (lead != NULL) {
        add_run(page, BOLD, arena_format(manuscript->arena, "%s. ", lead));
    }
    const Spans spans = markup_typeset(manuscript->arena, kind, text);
    for (size_t index = 0; index < spans.count; index++) {
        add_run(page, spans.items[index].italic ? ITALIC : "",
                with_minus_signs(spans.items[index].text, manuscript->arena));
    }
    close_paragraph(page);
}

/* A single command stays with the findings that follow it. */
static void code(Manuscript *manuscript, const char *text) {
    const char *properties = strchr(text, '\n') == NULL ? KEEP_WITH_NEXT : "";
    while (*text != '\0') {
        const size_t length = strcspn(text, "\n");
        open_paragraph(manuscript->text, "Code", properties);
        add_run(manuscript->text, "", arena_slice(manuscript->arena, text, length));
        close_paragraph(manuscript->text);
        text += length + (text[length] == '\n');
    }
}

/* ---- Tables and figures */

/* The number is a field, so Word can refer to it, and renumber it in another document. */
static void add_caption(Manuscript *manuscript, const Caption *caption) {
    Buffer *page = manuscript->text;
    const char *number = strchr(caption->label, ' ') + 1;
    const char *noun =
        arena_slice(manuscript->arena, caption->label, (size_t)(number - caption->label));
    open_paragraph(page, "Caption", "");
    add_run(page, BOLD, noun);
    buffer_format(page, "<w:fldSimple w:instr=\" SEQ %s\\* ARABIC \">", noun);
    add_run(page, BOLD, number);
    buffer_add(page, "</w:fldSimple><w:r><w:br/></w:r>");
    add_run(page, ITALIC, caption->title);
    close_paragraph(page);
}

static void add_note(Buffer *page, const Caption *caption) {
    if (caption->note != NULL) {
        open_paragraph(page, "Note", "");
        add_run(page, ITALIC, "Note. ");
        add_run(page, "", caption->note);
        close_paragraph(page);
    }
}

static void open_table(Manuscript *manuscript, const Columns *columns, size_t count,
                       const Caption *caption) {
    Buffer *page = manuscript->text;
    buffer_format(page,
                  "<w:tbl><w:tblPr><w:tblStyle w:val=\"APATable\"/>"
                  "<w:tblW w:w=\"%d\" w:type=\"dxa\"/><w:tblLayout w:type=\"fixed\"/>"
                  "<w:tblCellMar><w:left w:w=\"%zu\" w:type=\"dxa\"/>"
                  "<w:right w:w=\"%zu\" w:type=\"dxa\"/></w:tblCellMar>"
                  "<w:tblLook w:val=\"0620\"/><w:tblCaption w:val=\"%s\"/></w:tblPr><w:tblGrid>",
                  TEXT_WIDTH, columns->margin, columns->margin, caption->label);
    for (size_t column = 0; column < count; column++) {
        buffer_format(page, "<w:gridCol w:w=\"%zu\"/>", columns->widths[column]);
    }
    buffer_add(page, "</w:tblGrid>\n");
}

static const char *style_of(const Grid *grid, size_t column) {
    if (columns_follows_numbers(grid, column)) {
        return "TableRemark";
    }
    return grid->columns[column].format == GRID_TEXT ? "TableText" : "TableNumber";
}

static void table(Manuscript *manuscript, const Grid *grid, size_t rows, const Caption *caption) {
    Buffer *page = manuscript->text;
    const Columns columns = columns_fit(grid, rows, manuscript->arena);
    if (columns.widths == NULL) {
        return;
    }
    const char *type =
        columns.type_size < TABLE_TYPE_SIZE
            ? arena_format(manuscript->arena, "<w:sz w:val=\"%zu\"/>", columns.type_size)
            : "";
    add_caption(manuscript, caption);
    open_table(manuscript, &columns, grid->column_count, caption);

    for (size_t line = 0; line <= rows; line++) {
        const bool keeps =
            line == rows ? caption->note != NULL : line == 0 || rows <= MARKUP_ROWS_KEPT_TOGETHER;
        buffer_format(page, "<w:tr><w:trPr><w:cantSplit/>%s</w:trPr>",
                      line == 0 ? "<w:tblHeader/>" : "");
        for (size_t column = 0; column < grid->column_count; column++) {
            NumberText storage;
            buffer_format(page, "<w:tc><w:tcPr><w:tcW w:w=\"%zu\" w:type=\"dxa\"/></w:tcPr>",
                          columns.widths[column]);
            open_paragraph(page, style_of(grid, column), keeps ? KEEP_WITH_NEXT : "");
            const char *text = line == 0 ? grid->columns[column].heading
                                         : grid_cell_text(grid, line - 1, column, &storage);
            const bool is_number = line > 0 && grid->columns[column].format != GRID_TEXT;
            const bool is_bold = is_number && grid_is_bold(grid, line - 1, column);
            add_run(page, is_bold ? arena_format(manuscript->arena, "<w:b/>%s", type) : type,
                    is_number ? with_minus_signs(text, manuscript->arena) : text);
            buffer_add(page, "</w:p></w:tc>");
        }
        buffer_add(page, "</w:tr>\n");
    }
    buffer_add(page, "</w:tbl>\n");
    add_note(page, caption);
}

static size_t side_of(const Buffer *png, size_t offset) {
    size_t dots = 0;
    for (size_t index = 0; index < sizeof(uint32_t); index++) {
        dots = dots << 8 | (unsigned char)png->bytes[offset + index];
    }
    return dots * (UNITS_IN_INCH / DOTS_IN_INCH);
}

/* A tall picture shrinks, to share a page with its caption. */
static const char *extent_of(const Buffer *png, Arena *arena) {
    const size_t height = side_of(png, PNG_HEIGHT_OFFSET);
    const size_t shown = size_min(height, TALLEST_PICTURE);
    return arena_format(arena, "cx=\"%zu\" cy=\"%zu\"",
                        side_of(png, PNG_WIDTH_OFFSET) * shown / height, shown);
}

static void add_drawing(Buffer *page, size_t number, const char *extent, const Caption *caption) {
    buffer_format(page,
                  "<w:r><w:drawing><wp:inline><wp:extent %s/>"
                  "<wp:docPr id=\"%zu\" name=\"%s\" descr=\"",
                  extent, number, caption->label);
    escape_add(page, caption->title);
    buffer_format(
        page,
        "\"/><wp:cNvGraphicFramePr><a:graphicFrameLocks noChangeAspect=\"1\"/>"
        "</wp:cNvGraphicFramePr>"
        "<a:graphic><a:graphicData uri=\"" SCHEMAS "drawingml/2006/picture\"><pic:pic>"
        "<pic:nvPicPr><pic:cNvPr id=\"%zu\" name=\"%s\"/><pic:cNvPicPr/></pic:nvPicPr>"
        "<pic:blipFill><a:blip r:embed=\"picture%zu\"/><a:stretch><a:fillRect/></a:stretch>"
        "</pic:blipFill>"
        "<pic:spPr><a:xfrm><a:off x=\"0\" y=\"0\"/><a:ext %s/></a:xfrm>"
        "<a:prstGeom prst=\"rect\"><a:avLst/></a:prstGeom></pic:spPr>"
        "</pic:pic></a:graphicData></a:graphic></wp:inline></w:drawing></w:r>",
        number, caption->label, number, extent);
}

static Status figure(Manuscript *manuscript, const Figure *drawn, double height,
                     const Caption *caption, Task *task) {
    Arena *arena = manuscript->arena;
    Buffer *page = manuscript->text;
    BUFFER(png);
    const DocumentOptions options = {
        .format = DOCUMENT_PNG, .height = height, .dpi = DOTS_IN_INCH, .task = task};
    TRY(document_draw(drawn, &options, png, &task->error));
    const size_t number = manuscript->attachment_count + 1;
    const Attachment picture = {arena_format(arena, "media/figure-%zu.png", number),
                                ARENA_COPY(arena, char, png->bytes, png->length), png->length};
    ARENA_APPEND(arena, manuscript->attachments, manuscript->attachment_count, picture);

    add_caption(manuscript, caption);
    open_paragraph(page, "Figure", caption->note != NULL ? KEEP_WITH_NEXT : "");
    add_drawing(page, number, extent_of(png, arena), caption);
    close_paragraph(page);
    add_note(page, caption);
    return arena_check(arena, &task->error);
}

/* Letter paper, with APA's margins of an inch. */
static Status end(Manuscript *manuscript, Task *task) {
    buffer_add(manuscript->text,
               "<w:sectPr><w:headerReference w:type=\"default\" r:id=\"header\"/>"
               "<w:pgSz w:w=\"12240\" w:h=\"15840\"/>"
               "<w:pgMar w:top=\"1440\" w:right=\"1440\" w:bottom=\"1440\" w:left=\"1440\" "
               "w:header=\"720\" w:footer=\"720\" w:gutter=\"0\"/></w:sectPr>\n"
               "</w:body></w:document>\n");
    return package_write(manuscript, task);
}

const Markup docx_markup = {begin, contents, heading, subheading, paragraph,
                            code,  table,    figure,  end};
