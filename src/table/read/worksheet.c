#include "worksheet.h"

#include "base/limits.h"
#include "base/macros.h"
#include "base/text.h"
#include "moment.h"
#include "records.h"

#include <stdlib.h>
#include <string.h>

/* Excel's own limits. */
enum {
    MOST_ROWS = 1 << 20,
    MOST_COLUMNS = 1 << 14,
};

typedef enum StoredAs {
    STORED_NUMBER,
    STORED_DATE,
    STORED_SHARED,
    STORED_BOOLEAN,
    STORED_TEXT,
} StoredAs;

typedef struct Conversion {
    const SharedParts *parts;
    Worksheet *sheet;
    Buffer *line;
    size_t row; /* from 1; so is `column` */
    size_t column;
    size_t written; /* the last column on the line */
    StoredAs stored;
    bool has_formula;
    bool is_phonetic;
} Conversion;

typedef struct Strings {
    Arena *arena;
    Texts *texts;
    bool is_phonetic;
} Strings;

static bool is_letter_named(const char *name, char letter) {
    return name[0] == letter && name[1] == '\0';
}

/* Japanese text carries a guide to its sound, which is no part of it. */
static void follow_text(XmlWalk *walk, const char *name, bool starts, bool *is_phonetic) {
    if (is_letter_named(name, 'v') || is_letter_named(name, 't')) {
        walk->is_collecting = starts && !*is_phonetic;
    } else if (name[0] == 'r' && text_equal(name, "rPh")) {
        *is_phonetic = starts;
    }
}

static Status start_string(XmlWalk *walk, const char *name, const char **attributes) {
    (void)attributes;
    Strings *strings = walk->context;
    follow_text(walk, name, true, &strings->is_phonetic);
    return STATUS_OK;
}

static Status end_string(XmlWalk *walk, const char *name) {
    Strings *strings = walk->context;
    follow_text(walk, name, false, &strings->is_phonetic);
    if (text_equal(name, "si")) {
        ARENA_APPEND(strings->arena, strings->texts->items, strings->texts->count,
                     buffer_keep(walk->text, strings->arena));
        buffer_truncate(walk->text, 0);
    }
    return arena_check(strings->arena, &walk->reader->task->error);
}

Status worksheet_read_strings(const Reader *reader, const XmlInput *input, Arena *arena,
                              SharedParts *parts) {
    BUFFER(text);
    Strings strings = {.arena = arena, .texts = &parts->strings};
    XmlWalk walk = {reader, &strings, start_string, end_string, text, false};
    return xml_walk(&walk, input);
}

static Status end_rows_before(const Reader *reader, Conversion *conversion, size_t row) {
    if (row <= conversion->row || row > MOST_ROWS) {
        return reader_fail_damaged(reader, "its rows are out of order");
    }
    Buffer *line = conversion->line;
    buffer_repeat(line, "\n", row - size_max(conversion->row, 1));
    TRY(buffer_check(line, &reader->task->error));
    TRY(spool_append(reader, conversion->sheet->text, buffer_text(line), line->length));
    buffer_truncate(line, 0);

    conversion->row = row;
    conversion->column = 0;
    conversion->written = 0;
    return STATUS_OK;
}

static Status start_cell(const Reader *reader, Conversion *conversion, const char **attributes) {
    size_t column = 0;
    for (const char *letter = xml_attribute(attributes, "r");
         *letter >= 'A' && *letter <= 'Z' && column <= MOST_COLUMNS; letter++) {
        column = 26 * column + (size_t)(*letter - 'A' + 1);
    }
    column = column > 0 ? column : conversion->column + 1;
    if (conversion->row == 0 || column <= conversion->column || column > MOST_COLUMNS) {
        return reader_fail_damaged(reader, "its cells are out of order");
    }
    conversion->column = column;
    conversion->has_formula = false;

    const char *type = xml_attribute(attributes, "t");
    if (type[0] == '\0' || is_letter_named(type, 'n')) {
        const size_t style = strtoul(xml_attribute(attributes, "s"), NULL, 10);
        const SharedParts *parts = conversion->parts;
        const bool is_date = style < parts->style_count && parts->is_date_style[style];
        conversion->stored = is_date ? STORED_DATE : STORED_NUMBER;
    } else {
        conversion->stored = is_letter_named(type, 's')   ? STORED_SHARED
                             : is_letter_named(type, 'b') ? STORED_BOOLEAN
                                                          : STORED_TEXT;
    }
    return STATUS_OK;
}

static Status start_element(XmlWalk *walk, const char *name, const char **attributes) {
    Conversion *conversion = walk->context;
    if (is_letter_named(name, 'c')) {
        buffer_truncate(walk->text, 0);
        return start_cell(walk->reader, conversion, attributes);
    }
    if (name[0] == 'r' && text_equal(name, "row")) {
        const char *number = xml_attribute(attributes, "r");
        return end_rows_before(walk->reader, conversion,
                               *number != '\0' ? strtoul(number, NULL, 10) : conversion->row + 1);
    }
    conversion->has_formula |= is_letter_named(name, 'f');
    follow_text(walk, name, true, &conversion->is_phonetic);
    return STATUS_OK;
}

/* Excel writes a CR as _x000D_, before the LF that says the same. */
static void add_quoted(Buffer *line, const char *text) {
    static const char escaped_return[] = "_x000D_";
    static const char line_break[] = {SHEET_BREAK, '\0'};
    static const char opening[] = {'"', SHEET_TEXT, '\0'};
    const bool is_only_digits = text[strspn(text, "0123456789")] == '\0';
    buffer_add(line, is_only_digits ? "\"" : opening);
    while (*text != '\0') {
        const size_t length = strcspn(text, "\"\r\n_");
        buffer_append(line, text, length);
        text += length;
        if (text_starts_with(text, escaped_return)) {
            text += strlen(escaped_return);
        } else if (*text != '\0') {
            buffer_add(line, *text == '"' ? "\"\"" : *text == '_' ? "_" : line_break);
            text += 1 + (text[0] == '\r' && text[1] == '\n');
        }
    }
    buffer_add(line, "\"");
}

/* Excel counts 29 February 1900, a day that never was. */
static NumberText date_text(double days, bool counts_from_1904) {
    if (days >= 0 && days < 1) {
        return moment_text(days * SECONDS_PER_DAY, MOMENT_DURATION);
    }
    const double days_to_1970 = counts_from_1904 ? 24107 : days < 61 ? 25568 : 25569;
    return moment_text((days - days_to_1970) * SECONDS_PER_DAY, MOMENT_DATE);
}

static Status add_value(const Reader *reader, const Conversion *conversion, const Buffer *value) {
    const char *text = buffer_text(value);
    const Texts *strings = &conversion->parts->strings;
    double number = 0;
    const bool is_number =
        conversion->stored != STORED_TEXT && number_parse(text, value->length, &number);

    if (conversion->stored == STORED_SHARED) {
        if (!is_number || number < 0 || number >= (double)strings->count) {
            return reader_fail_damaged(reader, "a cell refers to text that is not there");
        }
        add_quoted(conversion->line, strings->items[(size_t)number]);
    } else if (!is_number) {
        add_quoted(conversion->line, text);
    } else if (conversion->stored == STORED_BOOLEAN) {
        buffer_add(conversion->line, number != 0 ? "TRUE" : "FALSE");
    } else if (conversion->stored == STORED_DATE) {
        buffer_add(conversion->line, date_text(number, conversion->parts->counts_from_1904).text);
    } else {
        /* Excel stores 5.1 as 5.0999999999999996. */
        buffer_add(conversion->line, number_exact(number).text);
    }
    return STATUS_OK;
}

static Status end_element(XmlWalk *walk, const char *name) {
    Conversion *conversion = walk->context;
    Worksheet *sheet = conversion->sheet;
    if (!is_letter_named(name, 'c')) {
        follow_text(walk, name, false, &conversion->is_phonetic);
        return STATUS_OK;
    }
    if (walk->text->length == 0 || conversion->column <= conversion->written) {
        sheet->uncomputed += conversion->has_formula && conversion->stored != STORED_TEXT;
        return STATUS_OK;
    }

    sheet->filled_rows += conversion->written == 0;
    buffer_repeat(conversion->line, ",", conversion->column - size_max(conversion->written, 1));
    conversion->written = conversion->column;
    sheet->width = size_max(sheet->width, conversion->column);
    if (conversion->line->length > LIMIT_LINE_BYTES) {
        return reader_fail_limit(walk->reader, LIMIT_LINE_BYTES >> 20, "MB in one row");
    }
    return add_value(walk->reader, conversion, walk->text);
}

Status worksheet_convert(const Reader *reader, const XmlInput *input, const SharedParts *parts,
                         Worksheet *sheet) {
    BUFFER(value);
    BUFFER(line);
    Conversion conversion = {.parts = parts, .sheet = sheet, .line = line};
    XmlWalk walk = {reader, &conversion, start_element, end_element, value, false};
    TRY(xml_walk(&walk, input));
    TRY(buffer_check(line, &reader->task->error));
    return spool_append(reader, sheet->text, buffer_text(line), line->length);
}
