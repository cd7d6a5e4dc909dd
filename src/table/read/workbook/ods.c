#include "ods.h"

#include "../bytes/signature.h"
#include "../moment.h"
#include "archive.h"
#include "base/limits.h"
#include "base/macros.h"
#include "base/text.h"
#include "formats.h"
#include "sheet_cell.h"
#include "table/dictionary.h"

#include <stdlib.h>
#include <string.h>

static const char content_name[] = "content.xml";

typedef struct Listing {
    Workbook *book;
    Buffer *style; /* the name of the one being defined */
    Dictionary *hiding_styles;
    size_t depth; /* in tables, which a drawing may hold too */
    bool is_spreadsheet;
} Listing;

/* A cell or a row, which may stand for several alike. */
typedef struct Run {
    size_t first; /* from 1 */
    size_t count;
} Run;

typedef struct Conversion {
    SheetWriter writer;
    size_t sheets_left; /* before the one that is wanted */
    size_t depth;       /* in tables */
    size_t aside_depth; /* in comments and drawings, whose text is not the cell's */
    bool is_wanted;
    size_t described_columns;

    Run row;
    bool is_row_hidden;
    Run cell;
    Buffer *field; /* of the cell, if its attributes give its value */
    bool has_formula;
    bool has_type;
    size_t paragraphs;
} Conversion;

static Status list_start(XmlWalk *walk, const char *name, const char **attributes) {
    Listing *listing = walk->context;
    listing->is_spreadsheet |= text_equal(name, "spreadsheet");
    if (text_equal(name, "style")) {
        buffer_truncate(listing->style, 0);
        buffer_add(listing->style, xml_attribute(attributes, "name"));
    } else if (text_equal(name, "table-properties") && !xml_flag(attributes, "display", true)) {
        dictionary_add(listing->hiding_styles, buffer_text(listing->style), listing->style->length);
    } else if (text_equal(name, "table") && listing->depth++ == 0 && listing->is_spreadsheet) {
        const char *style = xml_attribute(attributes, "style-name");
        const Sheet sheet = {
            .name = arena_text(listing->book->arena, xml_attribute(attributes, "name")),
            .is_hidden = dictionary_find(listing->hiding_styles, style, strlen(style)) != 0,
            .has_cells = true,
        };
        return workbook_add_sheet(listing->book, sheet);
    }
    return STATUS_OK;
}

static Status list_end(XmlWalk *walk, const char *name) {
    ((Listing *)walk->context)->depth -= text_equal(name, "table");
    return STATUS_OK;
}

Status ods_list_sheets(const XmlInput *content, Workbook *book) {
    BUFFER(style);
    DICTIONARY(hiding_styles, book->arena);
    Listing listing = {book, style, hiding_styles};
    TRY(xml_walk(&(XmlWalk){book->reader, &listing, list_start, list_end}, content));
    return listing.is_spreadsheet
               ? STATUS_OK
               : signature_refuse(book->reader, "an OpenDocument text or drawing", CURE_DOCUMENT);
}

static size_t count_of(const char **attributes, const char *name) {
    return size_max(size_min(strtoul(xml_attribute(attributes, name), NULL, 10), LIMIT_ROWS), 1);
}

static bool is_hidden(const char **attributes) {
    const char *visibility = xml_attribute(attributes, "visibility");
    return *visibility != '\0' && !text_equal(visibility, "visible");
}

/* ISO 8601's PT30H05M00.5S, perhaps with days or a sign. NaN for anything else. */
static double duration_seconds(const char *text) {
    static const char letters[] = "DHMS";
    static const double units[] = {SECONDS_PER_DAY, 3600, 60, 1};
    const bool is_negative = *text == '-';
    double seconds = 0;
    for (text += is_negative; *(text += strspn(text, "PT")) != '\0';) {
        const size_t length = strcspn(text, letters);
        double number;
        if (text[length] == '\0' || !number_parse(text, length, &number)) {
            return (double)NAN;
        }
        seconds += number * units[strchr(letters, text[length]) - letters];
        text += length + 1;
    }
    return is_negative ? -seconds : seconds;
}

/* LibreOffice says so in a second value-type, of its own namespace. */
static bool is_error(const char **attributes) {
    for (; attributes[0] != NULL; attributes += 2) {
        if (text_equal(attributes[1], "error") && text_ends_with(attributes[0], ":value-type")) {
            return true;
        }
    }
    return false;
}

/* Leaves the field empty for a cell whose value is its paragraphs. */
static void add_stored_value(Buffer *field, const char *type, const char **attributes) {
    const char *value = xml_attribute(attributes, "value");
    const double seconds = text_equal(type, "time")
                               ? duration_seconds(xml_attribute(attributes, "time-value"))
                               : (double)NAN;
    double number;
    if (is_error(attributes)) {
        buffer_add(field, "#N/A");
    } else if (text_equal(type, "boolean")) {
        buffer_add(field, xml_flag(attributes, "boolean-value", false) ? "TRUE" : "FALSE");
    } else if (text_equal(type, "date")) {
        sheet_cell_add_date(field, xml_attribute(attributes, "date-value"), STYLE_DATE);
    } else if (moment_fits(seconds)) {
        buffer_add(field, moment_text(seconds, MOMENT_DURATION).text);
    } else if (!text_equal(type, "string") && number_parse(value, strlen(value), &number)) {
        sheet_cell_add_number(field, number, STYLE_PLAIN, false);
    } else if (*xml_attribute(attributes, "string-value") != '\0') {
        sheet_cell_add_plain_text(field, xml_attribute(attributes, "string-value"));
    }
}

static Status start_cell(XmlWalk *walk, const char **attributes) {
    Conversion *conversion = walk->context;
    Worksheet *sheet = conversion->writer.sheet;
    const char *type = xml_attribute(attributes, "value-type");
    conversion->cell = (Run){conversion->cell.first + conversion->cell.count,
                             count_of(attributes, "number-columns-repeated")};
    conversion->has_formula = *xml_attribute(attributes, "formula") != '\0';
    conversion->has_type = *type != '\0';
    conversion->paragraphs = 0;
    sheet->percentages += text_equal(type, "percentage");
    buffer_truncate(walk->text, 0);
    buffer_truncate(conversion->field, 0);
    add_stored_value(conversion->field, type, attributes);

    const size_t top = conversion->row.first;
    const size_t left = conversion->cell.first;
    const size_t bottom = top + count_of(attributes, "number-rows-spanned") - 1;
    const size_t right = left + count_of(attributes, "number-columns-spanned") - 1;
    if ((bottom > top || right > left) && bottom <= LIMIT_ROWS && right <= SHEET_COLUMNS) {
        ARENA_APPEND(sheet->arena, sheet->shape.merges, sheet->shape.merge_count,
                     (CellRange){(uint32_t)top, (uint32_t)left, (uint32_t)bottom, (uint32_t)right});
    }
    return arena_check(sheet->arena, &walk->reader->task->error);
}

static Status end_cell(XmlWalk *walk) {
    Conversion *conversion = walk->context;
    Buffer *field = conversion->field;
    if (field->length == 0 && walk->text->length > 0) {
        sheet_cell_add_plain_text(field, buffer_text(walk->text));
    }
    TRY(buffer_check(field, &walk->reader->task->error));
    conversion->writer.sheet->uncomputed +=
        conversion->has_formula && !conversion->has_type && conversion->paragraphs == 0;
    for (size_t index = 0; field->length > 0 && index < conversion->cell.count; index++) {
        TRY(sheet_start_cell(&conversion->writer, conversion->row.first,
                             conversion->cell.first + index, conversion->is_row_hidden));
        buffer_append(conversion->writer.line, buffer_text(field), field->length);
    }
    return STATUS_OK;
}

static void start_text(XmlWalk *walk, const char *name, const char **attributes) {
    Conversion *conversion = walk->context;
    if (text_equal(name, "p")) {
        buffer_add(walk->text, conversion->paragraphs++ > 0 ? "\n" : "");
        walk->is_collecting = true;
    } else if (walk->text->length > LIMIT_CELL_BYTES) {
        return; /* it is refused as it stands */
    } else if (text_equal(name, "s")) {
        buffer_repeat(walk->text, " ", size_min(count_of(attributes, "c"), LIMIT_CELL_BYTES + 1));
    } else if (text_equal(name, "tab") || text_equal(name, "line-break")) {
        buffer_add(walk->text, *name == 't' ? "\t" : "\n");
    }
}

static void describe_columns(Conversion *conversion, const char **attributes) {
    const size_t end =
        size_min(conversion->described_columns + count_of(attributes, "number-columns-repeated"),
                 SHEET_COLUMNS);
    while (conversion->described_columns < end) {
        conversion->writer.sheet->columns[++conversion->described_columns].is_hidden =
            is_hidden(attributes);
    }
}

static bool is_cell(const char *name) {
    return text_equal(name, "table-cell") || text_equal(name, "covered-table-cell");
}

/* Whatever a cell holds besides its paragraphs. */
static bool is_aside(const char *name) {
    static const char *const names[] = {"annotation", "frame", "custom-shape", "g",
                                        "shapes",     "rect",  "caption"};
    return text_is_among(name, names, COUNT_OF(names));
}

static Status convert_start(XmlWalk *walk, const char *name, const char **attributes) {
    Conversion *conversion = walk->context;
    if (text_equal(name, "table") && conversion->depth++ == 0) {
        conversion->is_wanted = conversion->sheets_left-- == 0;
    }
    if (!conversion->is_wanted || conversion->depth != 1) {
        return STATUS_OK;
    }
    if (conversion->aside_depth == 0 && is_cell(name)) {
        return start_cell(walk, attributes);
    }
    if (conversion->aside_depth > 0 || is_aside(name)) {
        conversion->aside_depth++;
    } else if (text_equal(name, "table-row")) {
        conversion->row = (Run){conversion->row.first + conversion->row.count,
                                count_of(attributes, "number-rows-repeated")};
        conversion->cell = (Run){1, 0};
        conversion->is_row_hidden = is_hidden(attributes);
    } else if (text_equal(name, "table-column")) {
        describe_columns(conversion, attributes);
    } else {
        start_text(walk, name, attributes);
    }
    return STATUS_OK;
}

static Status convert_end(XmlWalk *walk, const char *name) {
    Conversion *conversion = walk->context;
    const bool counts = conversion->is_wanted && conversion->depth == 1;
    conversion->depth -= text_equal(name, "table");
    if (!counts) {
        return STATUS_OK;
    }
    if (conversion->aside_depth > 0) {
        conversion->aside_depth--;
    } else if (is_cell(name)) {
        return end_cell(walk);
    } else if (text_equal(name, "p")) {
        walk->is_collecting = false;
    } else if (text_equal(name, "table-row") && conversion->writer.row == conversion->row.first) {
        return sheet_repeat_row(&conversion->writer, conversion->row.count - 1,
                                conversion->is_row_hidden);
    }
    return STATUS_OK;
}

Status ods_convert(const Reader *reader, const XmlInput *content, size_t index, Worksheet *sheet) {
    BUFFER(text);
    BUFFER(field);
    BUFFER(line);
    Conversion conversion = {.writer = {reader, sheet, line},
                             .sheets_left = index,
                             .row = {1},
                             .cell = {1},
                             .field = field};
    TRY(sheet_begin(&conversion.writer));
    TRY(xml_walk(&(XmlWalk){reader, &conversion, convert_start, convert_end, text}, content));
    return sheet_end(&conversion.writer);
}

static Status convert_part(const Workbook *book, size_t index, Worksheet *sheet) {
    PART(part);
    TRY(archive_open_part(book->context, content_name, part));
    return ods_convert(book->reader, &part->input, index, sheet);
}

static Status refuse_password(UNUSED XmlWalk *walk, const char *name,
                              UNUSED const char **attributes) {
    return text_equal(name, "encryption-data")
               ? signature_refuse(walk->reader, "a workbook with a password", CURE_PASSWORD)
               : STATUS_OK;
}

Status ods_read(const Reader *reader, const Source *source) {
    static const char manifest_name[] = "META-INF/manifest.xml";
    SCRATCH(scratch);
    ARCHIVE(archive);
    PART(manifest);
    PART(content);
    Workbook book = {reader, scratch, .convert = convert_part, .context = archive};
    TRY(archive_open(reader, source, archive));
    task_stage(reader->task, "unpacking");
    if (archive_has(archive, manifest_name)) {
        TRY(archive_open_part(archive, manifest_name, manifest));
        TRY(xml_walk(&(XmlWalk){reader, .on_start = refuse_password}, &manifest->input));
    }
    TRY(archive_open_part(archive, content_name, content));
    TRY(ods_list_sheets(&content->input, &book));
    return workbook_read(&book);
}
