#include "biff.h"

#include "../../bytes/signature.h"
#include "../styles.h"
#include "base/macros.h"
#include "base/text.h"

#include <stdlib.h>
#include <unistr.h>

typedef enum RecordType {
    RECORD_FORMULA = 0x006,
    RECORD_END = 0x00a,
    RECORD_DATE_1904 = 0x022,
    RECORD_PASSWORD = 0x02f,
    RECORD_CONTINUE = 0x03c,
    RECORD_COLUMN = 0x07d,
    RECORD_SHEET = 0x085,
    RECORD_SHORT_NUMBERS = 0x0bd,
    RECORD_RICH_TEXT = 0x0d6,
    RECORD_STYLE = 0x0e0,
    RECORD_MERGES = 0x0e5,
    RECORD_SHARED_TEXT = 0x0fd,
    RECORD_NUMBER = 0x203,
    RECORD_TEXT = 0x204,
    RECORD_TRUTH_OR_ERROR = 0x205,
    RECORD_FORMULA_TEXT = 0x207,
    RECORD_ROW = 0x208,
    RECORD_SHORT_NUMBER = 0x27e,
    RECORD_FORMAT = 0x41e,
    RECORD_BEGIN = 0x809,
    RECORD_UNKNOWN = 0xffff,
} RecordType;

enum {
    RECORD_HEADER = 4,
    UNICODE_VERSION = 0x600,
    VALUE_PLACE = 6, /* in a cell, after its row, column and style */
    ROW_IS_HIDDEN = 1 << 5,
};

typedef struct Record {
    size_t type;
    uint8_t *bytes;
    size_t size;
    size_t next; /* the offset of the one after it */
} Record;

typedef struct Gathering {
    const Biff *biff;
    Worksheet *sheet;
    BiffCells *cells;
    bool *hidden_rows;
} Gathering;

/* Moves on to the next record. False if there is no whole one. */
static bool advance(const Stream *stream, Record *record) {
    const size_t offset = record->next;
    if (offset + RECORD_HEADER > stream->size) {
        return false;
    }
    uint8_t *header = stream->bytes + offset;
    const size_t size = little_16(header + 2);
    *record =
        (Record){little_16(header), header + RECORD_HEADER, size, offset + RECORD_HEADER + size};
    return record->next <= stream->size;
}

/* These give 0 past the record's end. */
static size_t byte_at(const Record *record, size_t place) {
    return place < record->size ? record->bytes[place] : 0;
}

static size_t word_at(const Record *record, size_t place) {
    return byte_at(record, place) | byte_at(record, place + 1) << 8;
}

/* `count` characters from `place`. In each record, a byte before them says if they are wide. */
static void add_characters(const Biff *biff, Record record, size_t place, size_t count,
                           Buffer *text) {
    SCRATCH(scratch);
    uint16_t *units = ARENA_ARRAY(scratch, uint16_t, count);
    size_t taken = 0;
    do {
        const size_t width = biff->is_unicode ? 1 + (byte_at(&record, place++) & 1) : 1;
        for (; units != NULL && taken < count && place + width <= record.size; place += width) {
            units[taken++] = (uint16_t)(width == 2 ? word_at(&record, place) : record.bytes[place]);
        }
        place = 0;
    } while (taken < count && advance(&biff->stream, &record) && record.type == RECORD_CONTINUE);

    for (size_t unit = 0; unit < taken;) {
        ucs4_t character;
        unit += (size_t)u16_mbtouc(&character, units + unit, taken - unit);
        text_add_character(text, character >= ' ' || character == '\n' ? character : ' ');
    }
}

static Status survey_global(Biff *biff, const Record *record, NumberStyle *formats,
                            Workbook *book) {
    BUFFER(code);
    if (record->type == RECORD_PASSWORD) {
        return signature_refuse(book->reader, "a workbook with a password", CURE_PASSWORD);
    }
    if (record->type == RECORD_SHEET) {
        ARENA_APPEND(book->arena, biff->starts, biff->start_count,
                     word_at(record, 0) | word_at(record, 2) << 16);
        return workbook_add_sheet(
            book, (Sheet){"", (byte_at(record, 4) & 3) != 0, byte_at(record, 5) == 0});
    }
    if (record->type == RECORD_BEGIN) {
        biff->is_unicode = word_at(record, 0) == UNICODE_VERSION;
    } else if (record->type == RECORD_DATE_1904) {
        biff->counts_from_1904 = word_at(record, 0) != 0;
    } else if (record->type == RECORD_FORMAT) {
        add_characters(biff, *record, biff->is_unicode ? 4 : 3,
                       biff->is_unicode ? word_at(record, 2) : byte_at(record, 2), code);
        formats[word_at(record, 0)] = styles_of_code(buffer_text(code));
    } else if (record->type == RECORD_STYLE && record->size >= 4) {
        ARENA_APPEND(book->arena, biff->styles, biff->style_count, formats[word_at(record, 2)]);
        memset(record->bytes + 2, 0, 2);
    }
    return STATUS_OK;
}

Status biff_survey(Biff *biff, Workbook *book) {
    SCRATCH(scratch);
    Error *error = &book->reader->task->error;
    NumberStyle *formats = styles_built_in(scratch);
    TRY(arena_check(scratch, error));

    Record record = {0};
    while (advance(&biff->stream, &record) && record.type != RECORD_END) {
        TRY(survey_global(biff, &record, formats, book));
    }
    for (size_t depth = 0; advance(&biff->stream, &record);) {
        depth += record.type == RECORD_BEGIN;
        if (depth > 1 || record.type == RECORD_RICH_TEXT) {
            const uint16_t type = htole16(depth > 1 ? RECORD_UNKNOWN : RECORD_TEXT);
            memcpy(record.bytes - RECORD_HEADER, &type, sizeof type);
        }
        depth -= record.type == RECORD_END && depth > 0;
    }
    return arena_check(book->arena, error);
}

static NumberStyle style_at(const Biff *biff, const Record *record, size_t place) {
    return word_at(record, place) < biff->style_count ? biff->styles[word_at(record, place)]
                                                      : STYLE_PLAIN;
}

static void add_cell(const Gathering *gathering, size_t row, size_t column, NumberStyle style,
                     const char *field) {
    gathering->sheet->percentages += style == STYLE_PERCENT;
    ARENA_APPEND(gathering->sheet->arena, gathering->cells->items, gathering->cells->count,
                 (BiffCell){(uint16_t)row, (uint16_t)column, false, style, field});
}

/* A text result is in a record of its own, perhaps after those of a shared or an array formula. */
static void add_formula_text(const Biff *biff, Record record, Buffer *field) {
    BUFFER(text);
    for (size_t tries = 0; tries < 2 && advance(&biff->stream, &record); tries++) {
        if (record.type == RECORD_FORMULA_TEXT) {
            add_characters(biff, record, 2, word_at(&record, 0), text);
            break;
        }
    }
    if (text->length > 0) {
        sheet_cell_add_plain_text(field, buffer_text(text));
    }
}

/* A result that is no number ends like a NaN, and starts with its kind. */
static void add_result(const Biff *biff, const Record *record, Buffer *field) {
    enum {
        TEXT,
        TRUTH,
        ERROR
    };
    const size_t kind = byte_at(record, VALUE_PLACE);
    if (word_at(record, VALUE_PLACE + 6) != 0xffff) {
        uint64_t bits = 0;
        double number;
        for (size_t place = sizeof bits; place-- > 0;) {
            bits = bits << 8 | byte_at(record, VALUE_PLACE + place);
        }
        memcpy(&number, &bits, sizeof number);
        if (isfinite(number)) {
            sheet_cell_add_number(field, number, style_at(biff, record, 4), biff->counts_from_1904);
        }
    } else if (kind == TEXT) {
        add_formula_text(biff, *record, field);
    } else if (kind == TRUTH || kind == ERROR) {
        buffer_add(field, kind == ERROR                      ? "#N/A"
                          : byte_at(record, VALUE_PLACE + 2) ? "TRUE"
                                                             : "FALSE");
    }
}

static void add_merges(const Record *record, Worksheet *sheet) {
    for (size_t place = 2; place + 8 <= record->size; place += 8) {
        const CellRange range = {
            .top = (uint32_t)word_at(record, place) + 1,
            .bottom = (uint32_t)word_at(record, place + 2) + 1,
            .left = (uint32_t)word_at(record, place + 4) + 1,
            .right = (uint32_t)word_at(record, place + 6) + 1,
        };
        ARENA_APPEND(sheet->arena, sheet->shape.merges, sheet->shape.merge_count, range);
    }
}

static void gather_record(const Gathering *gathering, const Record *record) {
    BUFFER(field);
    const Biff *biff = gathering->biff;
    Worksheet *sheet = gathering->sheet;
    const size_t row = word_at(record, 0);
    const size_t column = word_at(record, 2);
    switch (record->type) {
    case RECORD_NUMBER:
    case RECORD_SHORT_NUMBER:
        add_cell(gathering, row, column, style_at(biff, record, 4), NULL);
        break;
    case RECORD_SHORT_NUMBERS:
        for (size_t place = 4, index = 0; place + 8 <= record->size; place += 6, index++) {
            add_cell(gathering, row, column + index, style_at(biff, record, place), NULL);
        }
        break;
    case RECORD_SHARED_TEXT:
    case RECORD_TEXT:
        add_cell(gathering, row, column, STYLE_PLAIN, NULL);
        break;
    case RECORD_TRUTH_OR_ERROR:
        add_cell(gathering, row, column, STYLE_PLAIN,
                 byte_at(record, VALUE_PLACE + 1) ? "#N/A"
                 : byte_at(record, VALUE_PLACE)   ? "TRUE"
                                                  : "FALSE");
        break;
    case RECORD_FORMULA:
        add_result(biff, record, field);
        if (field->length > 0) {
            add_cell(gathering, row, column, style_at(biff, record, 4),
                     buffer_keep(field, sheet->arena));
        }
        break;
    case RECORD_ROW:
        gathering->hidden_rows[row] = (word_at(record, 12) & ROW_IS_HIDDEN) != 0;
        break;
    case RECORD_COLUMN:
        for (size_t index = word_at(record, 0); index <= size_min(word_at(record, 2), BIFF_COLUMNS);
             index++) {
            sheet->columns[index + 1].is_hidden = word_at(record, 8) & 1;
        }
        break;
    case RECORD_MERGES:
        add_merges(record, sheet);
        break;
    default:
        break;
    }
}

static int compare_cells(const void *first, const void *second) {
    const BiffCell *cells[] = {first, second};
    return cells[0]->row != cells[1]->row ? cells[0]->row - cells[1]->row
                                          : cells[0]->column - cells[1]->column;
}

Status biff_cells(const Reader *reader, const Biff *biff, size_t index, Worksheet *sheet,
                  BiffCells *cells) {
    const Gathering gathering = {biff, sheet, cells, ARENA_ARRAY(sheet->arena, bool, BIFF_ROWS)};
    TRY(arena_check(sheet->arena, &reader->task->error));
    *cells = (BiffCells){0};
    for (Record record = {.next = biff->starts[index]}; record.type != RECORD_END;) {
        if (!advance(&biff->stream, &record)) {
            return reader_fail_damaged(reader, "a sheet has no end");
        }
        gather_record(&gathering, &record);
        TRY(task_check(reader->task));
    }
    for (size_t cell = 0; cell < cells->count; cell++) {
        cells->items[cell].is_row_hidden = gathering.hidden_rows[cells->items[cell].row];
    }
    if (cells->count > 1) {
        qsort(cells->items, cells->count, sizeof *cells->items, compare_cells);
    }
    return arena_check(sheet->arena, &reader->task->error);
}
