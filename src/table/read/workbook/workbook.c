#include "workbook.h"

#include "../delimited/delimited.h"
#include "base/text.h"

#include <stdlib.h>

enum {
    LISTED_NAMES = 8,
    MOST_SHEETS = 10000,
};

Status workbook_add_sheet(Workbook *book, Sheet sheet) {
    ARENA_APPEND(book->arena, book->sheets, book->sheet_count, sheet);
    return book->sheet_count > MOST_SHEETS ? reader_fail_limit(book->reader, MOST_SHEETS, "sheets")
                                           : arena_check(book->arena, &book->reader->task->error);
}

static Status convert_sheet(const Workbook *book, size_t index, Worksheet *sheet) {
    arena_clear(sheet->arena);
    *sheet = (Worksheet){.text = sheet->text, .arena = sheet->arena};
    return book->sheets[index].has_cells ? book->convert(book, index, sheet) : STATUS_OK;
}

static const char *list_sheets(const Workbook *book, size_t left_out) {
    Texts names = {0};
    for (size_t index = 0; index < book->sheet_count; index++) {
        if (index != left_out) {
            ARENA_APPEND(book->arena, names.items, names.count, book->sheets[index].name);
        }
    }
    return text_list(book->arena, names.items, names.count, "and", LISTED_NAMES);
}

static Status find_named_sheet(const Workbook *book, const char *name, size_t *found) {
    for (*found = 0; *found < book->sheet_count; ++*found) {
        if (text_equal_ignoring_case(book->sheets[*found].name, name)) {
            return STATUS_OK;
        }
    }
    char *end;
    *found = strtoul(name, &end, 10) - 1;
    if (*end == '\0' && *found < book->sheet_count) {
        return STATUS_OK;
    }
    return FAIL(&book->reader->task->error, "%s has no sheet called %s. Its sheets are %s.",
                book->reader->name, name, list_sheets(book, SIZE_MAX));
}

/* A sheet of notes has one column; it is taken only if no sheet has more. */
static Status convert_first_table(const Workbook *book, size_t *found, Worksheet *sheet) {
    size_t longest = 0;
    *found = SIZE_MAX;
    for (size_t index = 0; index < book->sheet_count; index++) {
        if (book->sheets[index].is_hidden || !book->sheets[index].has_cells) {
            continue;
        }
        TRY(convert_sheet(book, index, sheet));
        if (sheet->shape.width > 2 || (sheet->shape.width == 2 && sheet->filled_rows > 1)) {
            *found = index;
            return STATUS_OK;
        }
        if (*found == SIZE_MAX || sheet->filled_rows > longest) {
            longest = sheet->filled_rows;
            *found = index;
        }
    }
    if (*found == SIZE_MAX) {
        return FAIL(&book->reader->task->error,
                    "%s has only charts and hidden sheets: %s. Choose one with sheet=.",
                    book->reader->name, list_sheets(book, SIZE_MAX));
    }
    return convert_sheet(book, *found, sheet);
}

static void report_hidden(const Reader *reader, const Worksheet *sheet) {
    size_t columns = 0;
    for (size_t column = 1; column <= sheet->shape.width; column++) {
        columns += sheet->columns[column].is_hidden && sheet->columns[column].is_filled;
    }
    if (sheet->hidden_rows > 0) {
        reader_warn(reader,
                    "The sheet has %s hidden, by hand or by a filter; all were read. To leave rows "
                    "out, use filter.",
                    text_count(reader->arena, sheet->hidden_rows, "row"));
    }
    if (columns > 0) {
        reader_warn(reader,
                    "The sheet has %s hidden; all were read. The command use chooses among them.",
                    text_count(reader->arena, columns, "column"));
    }
}

/* Where the table differs from what a spreadsheet shows. */
static void report_sheet(const Reader *reader, const Worksheet *sheet) {
    static const char cure[] =
        "Open the workbook in a spreadsheet, recalculate it and save it again.";
    if (sheet->uncomputed > 0) {
        reader_warn(reader,
                    "No value was saved for %s, now missing: the program that wrote the file did "
                    "not calculate them. %s",
                    text_count(reader->arena, sheet->uncomputed, "formula"), cure);
    }
    if (sheet->unconfirmed > 0) {
        reader_warn(reader,
                    "The file asks to be recalculated, so the values saved for %s may be out of "
                    "date. %s",
                    text_count(reader->arena, sheet->unconfirmed, "formula"), cure);
    }
    if (sheet->percentages > 0) {
        reader_note(reader, "Percentages were read as they are stored, so 12%% is 0.12.");
    }
    report_hidden(reader, sheet);
}

Status workbook_read(const Workbook *book) {
    const Reader *reader = book->reader;
    SCRATCH(scratch);
    SPOOL(text);
    Worksheet sheet = {.text = text, .arena = scratch};
    if (book->sheet_count == 0) {
        return reader_fail_damaged(reader, "it has no sheets");
    }

    size_t index;
    if (reader->options->sheet != NULL) {
        TRY(find_named_sheet(book, reader->options->sheet, &index));
        TRY(convert_sheet(book, index, &sheet));
    } else {
        TRY(convert_first_table(book, &index, &sheet));
    }
    const char *name = arena_text(reader->arena, book->sheets[index].name);
    reader->reading->decided.sheet = name;
    if (sheet.filled_rows == 0) {
        return FAIL(&reader->task->error,
                    "The sheet %s of %s is empty. Choose another with sheet=.", name, reader->name);
    }
    if (book->sheet_count > 1 && reader->options->sheet == NULL) {
        reader_note(reader, "The workbook also has %s (sheet= chooses).", list_sheets(book, index));
    }
    report_sheet(reader, &sheet);

    Source source;
    TRY(spool_finish(reader, text, &source));
    return delimited_read(reader, &source, &sheet.shape);
}
