/* Excel 5 to 2003. FreeXL decodes the texts and numbers in a child, and biff.h adds the rest. */
#include "../../transcript.h"
#include "../formats.h"
#include "base/macros.h"
#include "base/memory.h"
#include "biff.h"

#include <freexl.h>

typedef struct OldWorkbook {
    Biff biff;
    char *file;
    size_t size;
} OldWorkbook;

/* The child is asked for the cells of a sheet, or without any for the names of all. */
typedef struct Request {
    const Workbook *book;
    size_t sheet;
    const BiffCells *cells;
} Request;

static int put_cells(const Request *request, const void *handle, FILE *stream) {
    int outcome = freexl_select_active_worksheet(handle, (unsigned short)request->sheet);
    for (size_t index = 0; outcome == FREEXL_OK && index < request->cells->count; index++) {
        const BiffCell *cell = &request->cells->items[index];
        FreeXL_CellValue value = {0};
        if (cell->field != NULL) {
            continue;
        }
        outcome = freexl_get_cell_value(handle, cell->row, cell->column, &value);
        if (value.type == FREEXL_CELL_INT || value.type == FREEXL_CELL_DOUBLE) {
            transcript_put_tag(stream, TAG_NUMBER);
            transcript_put_number(stream, value.type == FREEXL_CELL_INT ? value.value.int_value
                                                                        : value.value.double_value);
        } else if (value.type == FREEXL_CELL_TEXT || value.type == FREEXL_CELL_SST_TEXT) {
            transcript_put_tag(stream, TAG_TEXT);
            transcript_put_text(stream, value.value.text_value);
        } else {
            transcript_put_tag(stream, TAG_BLANK);
        }
    }
    return outcome;
}

static int put_names(const Request *request, const void *handle, FILE *stream) {
    int outcome = FREEXL_OK;
    for (size_t index = 0; outcome == FREEXL_OK && index < request->book->sheet_count; index++) {
        const char *name = NULL;
        outcome = freexl_get_worksheet_name(handle, (unsigned short)index, &name);
        transcript_put_tag(stream, TAG_TEXT);
        transcript_put_text(stream, name);
    }
    return outcome;
}

static void answer_in_child(const void *context, UNUSED int file, FILE *stream) {
    const Request *request = context;
    const OldWorkbook *old = request->book->context;
    const void *handle;
    compound_store(&old->biff.stream, old->file);
    const ChildPath path = child_path(child_file_of(old->file, old->size));
    int outcome = (request->cells != NULL ? freexl_open : freexl_open_info)(path.text, &handle);
    if (outcome == FREEXL_OK) {
        outcome = (request->cells != NULL ? put_cells : put_names)(request, handle, stream);
    }
    transcript_put_tag(stream, outcome == FREEXL_OK ? TAG_END : TAG_BLANK);
}

static Status fail_undecoded(const Reader *reader) {
    return FAIL(&reader->task->error,
                "%s is damaged, or uses something that FreeXL cannot decode. Open it in a "
                "spreadsheet, and save it as .xlsx.",
                reader->name);
}

/* Fails unless the answer is whole. */
static Status ask(const Request *request, Transcript *answer) {
    const Reader *reader = request->book->reader;
    const OldWorkbook *old = request->book->context;
    Entry last = {.tag = TAG_FAILURE};
    TRY(transcript_make(reader, &(ChildWork){answer_in_child, request, -1, old->size}, answer));
    for (Entry entry; transcript_next(reader, answer, &entry);) {
        last = entry;
    }
    transcript_rewind(answer);
    TRY(answer->status);
    return last.tag == TAG_END ? STATUS_OK : fail_undecoded(reader);
}

static Status write_cell(SheetWriter *writer, const Biff *biff, const BiffCell *cell,
                         Transcript *answer) {
    Entry entry = {.tag = TAG_TEXT, .texts = {cell->field}};
    if (cell->field == NULL && !transcript_next(writer->reader, answer, &entry)) {
        TRY(answer->status);
        return fail_undecoded(writer->reader);
    }
    if (entry.tag == TAG_NUMBER ? !isfinite(entry.number) : *entry.texts[0] == '\0') {
        return STATUS_OK;
    }
    TRY(sheet_start_cell(writer, cell->row + 1U, cell->column + 1U, cell->is_row_hidden));
    if (cell->field != NULL) {
        buffer_add(writer->line, cell->field);
    } else if (entry.tag == TAG_NUMBER) {
        sheet_cell_add_number(writer->line, entry.number, cell->style, biff->counts_from_1904);
    } else {
        sheet_cell_add_plain_text(writer->line, entry.texts[0]);
    }
    return STATUS_OK;
}

static Status convert(const Workbook *book, size_t index, Worksheet *sheet) {
    BUFFER(line);
    TRANSCRIPT(answer);
    const OldWorkbook *old = book->context;
    SheetWriter writer = {book->reader, sheet, line};
    BiffCells cells;
    TRY(sheet_begin(&writer));
    TRY(biff_cells(book->reader, &old->biff, index, sheet, &cells));
    TRY(ask(&(Request){book, index, &cells}, answer));
    for (size_t cell = 0; cell < cells.count; cell++) {
        TRY(write_cell(&writer, &old->biff, &cells.items[cell], answer));
    }
    return sheet_end(&writer);
}

Status xls_read(const Reader *reader, const Source *source) {
    SCRATCH(scratch);
    WINDOW(window);
    TRANSCRIPT(names);
    TRY(memory_require(8 * (double)source->size, "Opening this file", "Save it as .xlsx or CSV.",
                       &reader->task->error));
    TRY(source_fetch(reader, source, 0, source->size, window));
    OldWorkbook old = {.file = window->text, .size = source->size};
    Workbook book = {reader, scratch, .convert = convert, .context = &old};
    TRY(compound_find_workbook(reader, (Bytes){old.file, old.size}, scratch, &old.biff.stream));
    TRY(biff_survey(&old.biff, &book));

    TRY(ask(&(Request){&book}, names));
    Entry name;
    for (size_t index = 0; index < book.sheet_count && transcript_next(reader, names, &name);
         index++) {
        book.sheets[index].name = arena_text(scratch, name.texts[0]);
    }
    return workbook_read(&book);
}
