#include "workbook.h"

#include "../delimited/delimited.h"
#include "../signature.h"
#include "archive.h"
#include "base/text.h"
#include "styles.h"

#include <stdlib.h>

enum {
    LISTED_NAMES = 8,
    MOST_SHEETS = 10000,
};

typedef struct Sheet {
    const char *name;
    const char *relation;
    const char *part; /* NULL for a sheet that holds only a chart */
    bool is_hidden;
} Sheet;

typedef struct Workbook {
    const Reader *reader;
    Arena *arena;
    const Archive *archive;
    Sheet *sheets;
    size_t sheet_count;
    SharedParts parts;
} Workbook;

static Status note_element(XmlWalk *walk, const char *name, const char **attributes) {
    Workbook *book = walk->context;
    if (text_equal(name, "workbookPr")) {
        book->parts.counts_from_1904 |= xml_flag(attributes, "date1904", false);
    } else if (text_equal(name, "calcPr")) {
        book->parts.awaits_calculation = xml_flag(attributes, "fullCalcOnLoad", false) ||
                                         !xml_flag(attributes, "calcOnSave", true);
    } else if (text_equal(name, "sheet")) {
        BUFFER(title);
        sheet_cell_unescape(title, xml_attribute(attributes, "name"));
        const Sheet sheet = {
            .name = buffer_keep(title, book->arena),
            .relation = arena_text(book->arena, xml_attribute(attributes, "id")),
            .is_hidden = text_ends_with(xml_attribute(attributes, "state"), "hidden"),
        };
        ARENA_APPEND(book->arena, book->sheets, book->sheet_count, sheet);
    }
    return book->sheet_count > MOST_SHEETS ? reader_fail_limit(book->reader, MOST_SHEETS, "sheets")
                                           : arena_check(book->arena, &book->reader->task->error);
}

static Status fail_as_other_format(const Workbook *book, const char *main_part) {
    const Archive *archive = book->archive;
    const Reader *reader = book->reader;
    if (archive_has(archive, "xl/workbook.bin")) {
        return signature_refuse(reader, "a binary Excel workbook (.xlsb)", CURE_SPREADSHEET);
    }
    if (archive_has(archive, "content.xml") && archive_has(archive, "mimetype")) {
        return signature_refuse(reader, "an OpenDocument file, such as .ods", CURE_SPREADSHEET);
    }
    if (archive_has(archive, "Index/Document.iwa")) {
        return signature_refuse(reader, "an Apple Numbers or Pages file", CURE_ITS_PROGRAM);
    }
    if (text_starts_with(main_part, "word/") || archive_has(archive, "word/document.xml")) {
        return signature_refuse(reader, "a Word document", CURE_DOCUMENT);
    }
    if (text_starts_with(main_part, "ppt/")) {
        return signature_refuse(reader, "a PowerPoint presentation", CURE_DOCUMENT);
    }
    if (text_ends_with(archive_first_name(archive), ".npy")) {
        return signature_refuse(reader, "a NumPy archive (.npz)", CURE_NUMPY);
    }
    return signature_refuse(reader, "a zip archive",
                            "Unpack it with unzip, and open the file that it holds.");
}

/* Reads the list of sheets from the main part, whose name it gives. */
static Status read_main_part(Workbook *book, const char **name) {
    Relationships relationships;
    TRY(archive_relationships(book->archive, "", book->arena, &relationships));
    *name = "xl/workbook.xml";
    for (size_t index = 0; index < relationships.count; index++) {
        if (text_equal(relationships.items[index].type, "officeDocument")) {
            *name = relationships.items[index].part;
        }
    }
    const bool is_other = text_starts_with(*name, "word/") || text_starts_with(*name, "ppt/") ||
                          text_ends_with(*name, ".bin");
    if (is_other || (relationships.count == 0 && !archive_has(book->archive, *name))) {
        return fail_as_other_format(book, *name);
    }

    PART(part);
    TRY(archive_open_part(book->archive, *name, part));
    XmlWalk walk = {.reader = book->reader, .context = book, .on_start = note_element};
    return xml_walk(&walk, &part->input);
}

static Status follow_relationship(Workbook *book, const Relationship *relationship) {
    if (text_equal(relationship->type, "worksheet")) {
        for (size_t index = 0; index < book->sheet_count; index++) {
            if (text_equal(book->sheets[index].relation, relationship->id)) {
                book->sheets[index].part = relationship->part;
            }
        }
        return task_check(book->reader->task);
    }

    /* Some writers name the shared strings even when they save none. */
    PART(part);
    if (text_equal(relationship->type, "sharedStrings") &&
        archive_has(book->archive, relationship->part)) {
        TRY(archive_open_part(book->archive, relationship->part, part));
        return worksheet_read_strings(book->reader, &part->input, book->arena, &book->parts);
    }
    if (text_equal(relationship->type, "styles")) {
        TRY(archive_open_part(book->archive, relationship->part, part));
        return styles_read(book->reader, &part->input, book->arena, &book->parts);
    }
    return STATUS_OK;
}

static Status read_shared_parts(Workbook *book) {
    const char *main_part;
    Relationships relationships;
    TRY(read_main_part(book, &main_part));
    TRY(archive_relationships(book->archive, main_part, book->arena, &relationships));
    if (relationships.count == 0) {
        return reader_fail_damaged(book->reader, "nothing says where its sheets are");
    }
    for (size_t index = 0; index < relationships.count; index++) {
        TRY(follow_relationship(book, &relationships.items[index]));
    }
    return STATUS_OK;
}

static Status convert_sheet(const Workbook *book, size_t index, Worksheet *sheet) {
    arena_clear(sheet->arena);
    *sheet = (Worksheet){.text = sheet->text, .arena = sheet->arena};
    for (bool is_due = book->sheets[index].part != NULL; is_due; is_due = sheet->needs_repeat) {
        PART(part);
        TRY(archive_open_part(book->archive, book->sheets[index].part, part));
        TRY(worksheet_convert(book->reader, &part->input, &book->parts, sheet));
    }
    return STATUS_OK;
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
        if (book->sheets[index].is_hidden || book->sheets[index].part == NULL) {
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

static Status read_sheet(Workbook *book) {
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

Status workbook_read(const Reader *reader, const Source *source) {
    SCRATCH(scratch);
    ARCHIVE(archive);
    Workbook book = {.reader = reader, .arena = scratch, .archive = archive};
    TRY(archive_open(reader, source, archive));
    task_stage(reader->task, "unpacking");
    TRY(read_shared_parts(&book));
    return read_sheet(&book);
}
