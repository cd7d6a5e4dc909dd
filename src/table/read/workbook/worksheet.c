#include "worksheet.h"

#include "base/macros.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_ROWS = 1 << 20, /* Excel's own limit */
};

typedef enum StoredAs {
    STORED_NUMBER,
    STORED_DATE,
    STORED_SHARED,
    STORED_BOOLEAN,
    STORED_ERROR,
    STORED_TEXT,
} StoredAs;

typedef struct Conversion {
    const SharedParts *parts;
    Worksheet *sheet;
    SheetWriter writer;
    size_t row; /* from 1; so is `column` */
    size_t column;
    bool is_row_hidden;
    bool is_past_rows; /* drawings further down have elements called row and col too */
    StoredAs stored;
    NumberStyle style;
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

static Status start_string(XmlWalk *walk, const char *name, UNUSED const char **attributes) {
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

static Status start_row(const Reader *reader, Conversion *conversion, size_t row) {
    if (row <= conversion->row || row > MOST_ROWS) {
        return reader_fail_damaged(reader, "its rows are out of order");
    }
    conversion->row = row;
    conversion->column = 0;
    return STATUS_OK;
}

/* Takes the letters of a reference such as AB12. 0 if there are none. */
static size_t take_column(const char **reference) {
    size_t column = 0;
    for (; **reference >= 'A' && **reference <= 'Z' && column <= SHEET_COLUMNS; ++*reference) {
        column = 26 * column + (size_t)(**reference - 'A' + 1);
    }
    return column;
}

/* "B2:C5". False for anything else. */
static bool parse_range(const char *reference, CellRange *range) {
    char *end;
    const size_t left = take_column(&reference);
    const size_t top = strtoul(reference, &end, 10);
    reference = end + (*end == ':');
    const size_t right = take_column(&reference);
    const size_t bottom = strtoul(reference, &end, 10);
    *range = (CellRange){(uint32_t)top, (uint32_t)left, (uint32_t)bottom, (uint32_t)right};
    return left > 0 && left <= right && right <= SHEET_COLUMNS && top > 0 && top <= bottom &&
           bottom <= MOST_ROWS;
}

static StoredAs stored_as(const char *type) {
    return type[0] == '\0' || is_letter_named(type, 'n') ? STORED_NUMBER
           : is_letter_named(type, 's')                  ? STORED_SHARED
           : is_letter_named(type, 'b')                  ? STORED_BOOLEAN
           : is_letter_named(type, 'd')                  ? STORED_DATE
           : is_letter_named(type, 'e')                  ? STORED_ERROR
                                                         : STORED_TEXT;
}

static Status start_cell(const Reader *reader, Conversion *conversion, const char **attributes) {
    size_t column = take_column(&(const char *){xml_attribute(attributes, "r")});
    column = column > 0 ? column : conversion->column + 1;
    if (conversion->row == 0 || column <= conversion->column || column > SHEET_COLUMNS) {
        return reader_fail_damaged(reader, "its cells are out of order");
    }
    const SharedParts *parts = conversion->parts;
    const size_t style = strtoul(xml_attribute(attributes, "s"), NULL, 10);

    conversion->column = column;
    conversion->has_formula = conversion->row <= conversion->sheet->columns[column].array_end;
    conversion->stored = stored_as(xml_attribute(attributes, "t"));
    conversion->style = style < parts->style_count ? parts->styles[style] : STYLE_PLAIN;
    return STATUS_OK;
}

static void start_formula(Conversion *conversion, const char **attributes) {
    CellRange range;
    conversion->has_formula = true;
    if (text_equal(xml_attribute(attributes, "t"), "array") &&
        parse_range(xml_attribute(attributes, "ref"), &range)) {
        for (size_t column = range.left; column <= range.right; column++) {
            conversion->sheet->columns[column].array_end = range.bottom;
        }
    }
}

static void note_hidden_columns(Worksheet *sheet, const char **attributes) {
    const size_t last =
        size_min(strtoul(xml_attribute(attributes, "max"), NULL, 10), SHEET_COLUMNS);
    for (size_t column = strtoul(xml_attribute(attributes, "min"), NULL, 10); column <= last;
         column++) {
        sheet->columns[column].is_hidden = true;
    }
}

static Status note_merge(const Reader *reader, Worksheet *sheet, const char **attributes) {
    CellRange range;
    if (parse_range(xml_attribute(attributes, "ref"), &range)) {
        ARENA_APPEND(sheet->arena, sheet->shape.merges, sheet->shape.merge_count, range);
    }
    return arena_check(sheet->arena, &reader->task->error);
}

static Status start_element(XmlWalk *walk, const char *name, const char **attributes) {
    Conversion *conversion = walk->context;
    if (name[0] == 'm' && text_equal(name, "mergeCell")) {
        return note_merge(walk->reader, conversion->sheet, attributes);
    }
    if (conversion->is_past_rows) {
        return STATUS_OK;
    }
    if (is_letter_named(name, 'c')) {
        buffer_truncate(walk->text, 0);
        return start_cell(walk->reader, conversion, attributes);
    }
    if (name[0] == 'r' && text_equal(name, "row")) {
        const char *number = xml_attribute(attributes, "r");
        conversion->is_row_hidden = xml_flag(attributes, "hidden", false);
        return start_row(walk->reader, conversion,
                         *number != '\0' ? strtoul(number, NULL, 10) : conversion->row + 1);
    }

    if (is_letter_named(name, 'f')) {
        start_formula(conversion, attributes);
    } else if (name[0] == 'i' && text_equal(name, "is")) {
        buffer_truncate(walk->text, 0); /* a <v> before it says the same */
    } else if (name[0] == 'c' && text_equal(name, "col") && xml_flag(attributes, "hidden", false)) {
        note_hidden_columns(conversion->sheet, attributes);
    }
    follow_text(walk, name, true, &conversion->is_phonetic);
    return STATUS_OK;
}

static Status add_value(const Reader *reader, const Conversion *conversion, const Buffer *value) {
    const char *text = buffer_text(value);
    const SharedParts *parts = conversion->parts;
    Buffer *line = conversion->writer.line;
    double number = 0;
    const bool is_number =
        conversion->stored != STORED_TEXT && number_parse(text, value->length, &number);

    if (conversion->stored == STORED_SHARED) {
        if (!is_number || number < 0 || number >= (double)parts->strings.count) {
            return reader_fail_damaged(reader, "a cell refers to text that is not there");
        }
        sheet_cell_add_text(line, parts->strings.items[(size_t)number]);
    } else if (conversion->stored == STORED_ERROR) {
        buffer_add(line, "#N/A"); /* each version of Excel brings new ones */
    } else if (conversion->stored == STORED_BOOLEAN) {
        buffer_add(line, number != 0 || text_equal(text, "true") ? "TRUE" : "FALSE");
    } else if (is_number) {
        conversion->sheet->percentages += conversion->style == STYLE_PERCENT;
        sheet_cell_add_number(line, number, conversion->style, parts->counts_from_1904);
    } else if (conversion->stored == STORED_DATE) {
        sheet_cell_add_date(line, text, conversion->style);
    } else {
        sheet_cell_add_text(line, text);
    }
    return STATUS_OK;
}

/* Counts a formula, and says whether what was saved with it is its result. */
static bool judge_formula(const Conversion *conversion, const char *value) {
    Worksheet *sheet = conversion->sheet;
    SheetColumn *column = &sheet->columns[conversion->column];
    if (*value == '\0') {
        sheet->uncomputed += conversion->stored != STORED_TEXT;
        return false;
    }
    if (!conversion->parts->awaits_calculation) {
        return true;
    }
    if (!column->has_results && text_equal(value, "0")) {
        column->has_dropped_zeros = true;
        sheet->uncomputed++;
        return false;
    }
    column->has_results |= conversion->stored == STORED_NUMBER;
    sheet->needs_repeat |= column->has_results && column->has_dropped_zeros;
    sheet->unconfirmed++;
    return true;
}

static Status end_cell(const Reader *reader, Conversion *conversion, const Buffer *value) {
    SheetWriter *writer = &conversion->writer;
    if (conversion->column == 0 ||
        (conversion->row == writer->row && conversion->column <= writer->column) ||
        !(conversion->has_formula ? judge_formula(conversion, buffer_text(value))
                                  : value->length > 0)) {
        return STATUS_OK;
    }
    TRY(sheet_start_cell(writer, conversion->row, conversion->column, conversion->is_row_hidden));
    return add_value(reader, conversion, value);
}

static Status end_element(XmlWalk *walk, const char *name) {
    Conversion *conversion = walk->context;
    if (is_letter_named(name, 'c') && !conversion->is_past_rows) {
        return end_cell(walk->reader, conversion, walk->text);
    }
    conversion->is_past_rows |= name[0] == 's' && text_equal(name, "sheetData");
    follow_text(walk, name, false, &conversion->is_phonetic);
    return STATUS_OK;
}

Status worksheet_convert(const Reader *reader, const XmlInput *input, const SharedParts *parts,
                         Worksheet *sheet) {
    BUFFER(value);
    BUFFER(line);
    Conversion conversion = {.parts = parts, .sheet = sheet, .writer = {reader, sheet, line}};
    XmlWalk walk = {reader, &conversion, start_element, end_element, value, false};
    TRY(sheet_begin(&conversion.writer));
    TRY(xml_walk(&walk, input));
    return sheet_end(&conversion.writer);
}
