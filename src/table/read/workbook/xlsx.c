/* Excel's .xlsx: finding the parts of its archive. */
#include "../bytes/signature.h"
#include "archive.h"
#include "base/text.h"
#include "formats.h"
#include "styles.h"
#include "workbook.h"

typedef struct Link {
    const char *relation;
    const char *part;
} Link;

typedef struct Package {
    Workbook book;
    const Archive *archive;
    Link *links; /* by sheet */
    size_t link_count;
    SharedParts parts;
} Package;

static Status note_element(XmlWalk *walk, const char *name, const char **attributes) {
    Package *package = walk->context;
    if (text_equal(name, "workbookPr")) {
        package->parts.counts_from_1904 |= xml_flag(attributes, "date1904", false);
    } else if (text_equal(name, "calcPr")) {
        package->parts.awaits_calculation = xml_flag(attributes, "fullCalcOnLoad", false) ||
                                            !xml_flag(attributes, "calcOnSave", true);
    } else if (text_equal(name, "sheet")) {
        BUFFER(title);
        sheet_cell_unescape(title, xml_attribute(attributes, "name"));
        const Sheet sheet = {
            .name = buffer_keep(title, package->book.arena),
            .is_hidden = text_ends_with(xml_attribute(attributes, "state"), "hidden"),
        };
        ARENA_APPEND(package->book.arena, package->links, package->link_count,
                     (Link){arena_text(package->book.arena, xml_attribute(attributes, "id"))});
        return workbook_add_sheet(&package->book, sheet);
    }
    return STATUS_OK;
}

static Status fail_as_other_format(const Package *package, const char *main_part) {
    const Archive *archive = package->archive;
    const Reader *reader = package->book.reader;
    if (archive_has(archive, "xl/workbook.bin")) {
        return signature_refuse(reader, "a binary Excel workbook (.xlsb)", CURE_SPREADSHEET);
    }
    if (archive_has(archive, "content.xml") && archive_has(archive, "mimetype")) {
        return signature_refuse(reader, "an OpenDocument file of another kind than .ods",
                                CURE_DOCUMENT);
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
static Status read_main_part(Package *package, const char **name) {
    Relationships relationships;
    TRY(archive_relationships(package->archive, "", package->book.arena, &relationships));
    *name = "xl/workbook.xml";
    for (size_t index = 0; index < relationships.count; index++) {
        if (text_equal(relationships.items[index].type, "officeDocument")) {
            *name = relationships.items[index].part;
        }
    }
    const bool is_other = text_starts_with(*name, "word/") || text_starts_with(*name, "ppt/") ||
                          text_ends_with(*name, ".bin");
    if (is_other || (relationships.count == 0 && !archive_has(package->archive, *name))) {
        return fail_as_other_format(package, *name);
    }

    PART(part);
    TRY(archive_open_part(package->archive, *name, part));
    XmlWalk walk = {.reader = package->book.reader, .context = package, .on_start = note_element};
    return xml_walk(&walk, &part->input);
}

static Status follow_relationship(Package *package, const Relationship *relationship) {
    if (text_equal(relationship->type, "worksheet")) {
        for (size_t index = 0; index < package->book.sheet_count; index++) {
            if (text_equal(package->links[index].relation, relationship->id)) {
                package->links[index].part = relationship->part;
                package->book.sheets[index].has_cells = true;
            }
        }
        return task_check(package->book.reader->task);
    }

    /* Some writers name the shared strings even when they save none. */
    PART(part);
    if (text_equal(relationship->type, "sharedStrings") &&
        archive_has(package->archive, relationship->part)) {
        TRY(archive_open_part(package->archive, relationship->part, part));
        return worksheet_read_strings(package->book.reader, &part->input, package->book.arena,
                                      &package->parts);
    }
    if (text_equal(relationship->type, "styles")) {
        TRY(archive_open_part(package->archive, relationship->part, part));
        return styles_read(package->book.reader, &part->input, package->book.arena,
                           &package->parts);
    }
    return STATUS_OK;
}

static Status read_shared_parts(Package *package) {
    const char *main_part;
    Relationships relationships;
    TRY(read_main_part(package, &main_part));
    TRY(archive_relationships(package->archive, main_part, package->book.arena, &relationships));
    if (relationships.count == 0) {
        return reader_fail_damaged(package->book.reader, "nothing says where its sheets are");
    }
    for (size_t index = 0; index < relationships.count; index++) {
        TRY(follow_relationship(package, &relationships.items[index]));
    }
    return STATUS_OK;
}

static Status convert(const Workbook *book, size_t index, Worksheet *sheet) {
    const Package *package = book->context;
    do {
        PART(part);
        TRY(archive_open_part(package->archive, package->links[index].part, part));
        TRY(worksheet_convert(book->reader, &part->input, &package->parts, sheet));
    } while (sheet->needs_repeat);
    return STATUS_OK;
}

Status xlsx_read(const Reader *reader, const Source *source) {
    SCRATCH(scratch);
    ARCHIVE(archive);
    Package package = {{reader, scratch, .convert = convert, .context = &package}, archive};
    TRY(archive_open(reader, source, archive));
    task_stage(reader->task, "unpacking");
    TRY(read_shared_parts(&package));
    return workbook_read(&package.book);
}
