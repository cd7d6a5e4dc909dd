/* libFuzzer's entry to a workbook's XML: the same bytes serve as its shared strings, its styles and
 * its worksheet, and must give an error or a table. */
#include "base/macros.h"
#include "table/read/delimited/delimited.h"
#include "table/read/workbook/styles.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static Status read_some(const Reader *reader, void *context, char *room, size_t *size) {
    (void)reader;
    Bytes *left = context;
    *size = size_min(*size, left->size);
    memcpy(room, left->data, *size);
    *left = (Bytes){left->data + *size, left->size - *size};
    return STATUS_OK;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    SCRATCH(scratch);
    SPOOL(text);
    Task task = task_start(1, NULL);
    Reading reading = {.format = FORMAT_EXCEL};
    const Reader reader = {"fuzz", &(ReadOptions){0}, scratch, &reading, &task};

    const Bytes whole = {(const char *)data, size};
    Bytes left[] = {whole, whole, whole};
    SharedParts parts = {.counts_from_1904 = size % 2 == 0, .awaits_calculation = size % 3 == 0};
    Worksheet sheet = {.text = text, .arena = scratch};
    if (worksheet_read_strings(&reader, &(XmlInput){read_some, &left[0], size}, scratch, &parts) !=
            STATUS_OK ||
        styles_read(&reader, &(XmlInput){read_some, &left[1], size}, scratch, &parts) !=
            STATUS_OK ||
        worksheet_convert(&reader, &(XmlInput){read_some, &left[2], size}, &parts, &sheet) !=
            STATUS_OK ||
        sheet.filled_rows == 0) {
        return 0;
    }

    Source source;
    if (spool_finish(&reader, text, &source) == STATUS_OK &&
        delimited_read(&reader, &source, &sheet.shape) == STATUS_OK &&
        (reading.table.rows > sheet.filled_rows ||
         reading.table.column_count > sheet.shape.width)) {
        abort();
    }
    return 0;
}
