#include "workbook.h"

#include "base/limits.h"
#include "base/text.h"
#include "delimited.h"
#include "styles.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zip.h>

enum {
    LISTED_SHEETS = 8,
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
    zip_t *archive;
    Sheet *sheets;
    size_t sheet_count;
    const char *strings_part;
    const char *styles_part;
    SharedParts parts;
} Workbook;

/* Declares `Part *name`, which is closed when the scope ends. */
typedef struct Part {
    zip_file_t *file;
    XmlInput input;
} Part;

#define PART(name)                                                                                 \
    Part name##_storage __attribute__((cleanup(close_part))) = {0};                                \
    Part *const name = &name##_storage

static void close_part(Part *part) {
    if (part->file != NULL) {
        zip_fclose(part->file);
    }
}

static Status fail_in_archive(const Reader *reader, const zip_error_t *error, const char *damage) {
    const int cause = zip_error_code_zip(error);
    if (cause == ZIP_ER_MEMORY) {
        return reader_fail_memory(reader);
    }
    if (cause == ZIP_ER_NOPASSWD || cause == ZIP_ER_COMPNOTSUPP || cause == ZIP_ER_ENCRNOTSUPP) {
        return FAIL(&reader->task->error,
                    "%s has a password, or is packed in an unusual way. Open it in a spreadsheet, "
                    "and save it again without one.",
                    reader->name);
    }
    return reader_fail_damaged(reader, damage);
}

static Status read_part(const Reader *reader, void *file, char *room, size_t *size) {
    const zip_int64_t count = zip_fread(file, room, *size);
    *size = (size_t)count;
    return count >= 0 ? STATUS_OK
                      : fail_in_archive(reader, zip_file_get_error(file), "the archive is corrupt");
}

static Status open_part(const Workbook *book, const char *name, Part *part) {
    zip_stat_t facts;
    if (zip_stat(book->archive, name, ZIP_FL_NOCASE, &facts) == 0) {
        part->file = zip_fopen_index(book->archive, facts.index, 0);
    }
    if (part->file == NULL) {
        return fail_in_archive(book->reader, zip_get_error(book->archive),
                               arena_format(book->arena, "it lacks %s", name));
    }
    if (facts.size > LIMIT_UNPACKED_BYTES) {
        return reader_fail_unpacked_size(book->reader);
    }
    part->input = (XmlInput){read_part, part->file, facts.size};
    return STATUS_OK;
}

static Status walk_part(Workbook *book, const char *name,
                        Status (*on_start)(XmlWalk *, const char *, const char **)) {
    PART(part);
    TRY(open_part(book, name, part));
    XmlWalk walk = {.reader = book->reader, .context = book, .on_start = on_start};
    TRY(xml_walk(&walk, &part->input));
    return arena_check(book->arena, &book->reader->task->error);
}

static Status note_sheet(XmlWalk *walk, const char *name, const char **attributes) {
    Workbook *book = walk->context;
    if (text_equal(name, "workbookPr") && *xml_attribute(attributes, "date1904") != '\0') {
        book->parts.counts_from_1904 = strchr("1t", *xml_attribute(attributes, "date1904")) != NULL;
    } else if (text_equal(name, "sheet")) {
        const Sheet sheet = {
            .name = arena_text(book->arena, xml_attribute(attributes, "name")),
            .relation = arena_text(book->arena, xml_attribute(attributes, "id")),
            .is_hidden = text_ends_with(xml_attribute(attributes, "state"), "hidden"),
        };
        ARENA_APPEND(book->arena, book->sheets, book->sheet_count, sheet);
    }
    return book->sheet_count > MOST_SHEETS ? reader_fail_limit(book->reader, MOST_SHEETS, "sheets")
                                           : STATUS_OK;
}

static Status note_relation(XmlWalk *walk, const char *name, const char **attributes) {
    Workbook *book = walk->context;
    if (!text_equal(name, "Relationship")) {
        return STATUS_OK;
    }
    const char *type = xml_attribute(attributes, "Type");
    const char *target = xml_attribute(attributes, "Target");
    const char *part = *target == '/' ? arena_text(book->arena, target + 1)
                                      : arena_format(book->arena, "xl/%s", target);

    book->strings_part = text_ends_with(type, "/sharedStrings") ? part : book->strings_part;
    book->styles_part = text_ends_with(type, "/styles") ? part : book->styles_part;
    for (size_t index = 0; text_ends_with(type, "/worksheet") && index < book->sheet_count;
         index++) {
        if (text_equal(book->sheets[index].relation, xml_attribute(attributes, "Id"))) {
            book->sheets[index].part = part;
        }
    }
    return STATUS_OK;
}

static Status read_shared_parts(Workbook *book) {
    TRY(walk_part(book, "xl/workbook.xml", note_sheet));
    TRY(walk_part(book, "xl/_rels/workbook.xml.rels", note_relation));
    if (book->strings_part != NULL) {
        PART(part);
        TRY(open_part(book, book->strings_part, part));
        TRY(worksheet_read_strings(book->reader, &part->input, book->arena, &book->parts));
    }
    if (book->styles_part != NULL) {
        PART(part);
        TRY(open_part(book, book->styles_part, part));
        TRY(styles_read(book->reader, &part->input, book->arena, &book->parts));
    }
    return STATUS_OK;
}

static Status convert_sheet(const Workbook *book, size_t index, Worksheet *sheet) {
    spool_clear(sheet->text);
    *sheet = (Worksheet){.text = sheet->text};
    if (book->sheets[index].part == NULL) {
        return STATUS_OK;
    }
    PART(part);
    TRY(open_part(book, book->sheets[index].part, part));
    return worksheet_convert(book->reader, &part->input, &book->parts, sheet);
}

static const char *list_sheets(const Workbook *book, size_t left_out) {
    Texts names = {0};
    for (size_t index = 0; index < book->sheet_count; index++) {
        if (index != left_out) {
            ARENA_APPEND(book->arena, names.items, names.count, book->sheets[index].name);
        }
    }
    return text_list(book->arena, names.items, names.count, "and", LISTED_SHEETS);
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
        if (sheet->width > 2 || (sheet->width == 2 && sheet->filled_rows > 1)) {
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

static Status read_sheet(Workbook *book) {
    const Reader *reader = book->reader;
    if (zip_name_locate(book->archive, "xl/workbook.xml", ZIP_FL_NOCASE) < 0) {
        return FAIL(&reader->task->error,
                    "%s is a zip archive, but not an .xlsx workbook. Unpack it, or save it as "
                    ".xlsx or CSV.",
                    reader->name);
    }
    task_stage(reader->task, "unpacking");
    TRY(read_shared_parts(book));
    if (book->sheet_count == 0) {
        return reader_fail_damaged(reader, "it has no sheets");
    }

    SPOOL(text);
    Worksheet sheet = {.text = text};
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
    if (sheet.uncomputed > 0) {
        reader_warn(reader,
                    "No value was saved for %s, now missing. Open the workbook in a spreadsheet "
                    "and save it again.",
                    text_count(reader->arena, sheet.uncomputed, "formula"));
    }
    Source source;
    TRY(spool_finish(reader, text, &source));
    return delimited_read(reader, &source, &(SheetShape){.width = sheet.width});
}

/* NULL on failure. libzip closes the stream that it is given, so that gets its own descriptor. */
static zip_source_t *open_bytes(const Source *source, zip_error_t *error) {
    if (source->data != NULL) {
        return zip_source_buffer_create(source->data, source->size, 0, error);
    }
    const int descriptor = fcntl(source->descriptor, F_DUPFD_CLOEXEC, 0);
    FILE *stream = fdopen(descriptor, "r");
    if (stream == NULL) {
        zip_error_set(error, ZIP_ER_MEMORY, errno);
        close(descriptor);
        return NULL;
    }
    zip_source_t *bytes = zip_source_filep_create(stream, 0, (zip_int64_t)source->size, error);
    if (bytes == NULL) {
        fclose(stream);
    }
    return bytes;
}

Status workbook_read(const Reader *reader, const Source *source) {
    SCRATCH(scratch);
    zip_error_t error __attribute__((cleanup(zip_error_fini)));
    zip_error_init(&error);
    zip_source_t *bytes = open_bytes(source, &error);
    Workbook book = {
        .reader = reader,
        .arena = scratch,
        .archive = bytes != NULL ? zip_open_from_source(bytes, ZIP_RDONLY, &error) : NULL,
    };
    if (book.archive == NULL) {
        zip_source_free(bytes);
        return fail_in_archive(reader, &error, "the archive has no whole list of contents");
    }
    const Status status = read_sheet(&book);
    zip_discard(book.archive);
    return status;
}
