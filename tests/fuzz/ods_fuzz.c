/* libFuzzer's entry to the XML of an OpenDocument spreadsheet, which must give an error or a sheet
 * with a line for each of its rows. */
#include "base/macros.h"
#include "table/read/workbook/ods.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static Status read_some(UNUSED const Reader *reader, void *context, char *room, size_t *size) {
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
    const Reader reader = {"fuzz", &(ReadOptions){0}, scratch,
                           &(Reading){.format = FORMAT_OPEN_DOCUMENT}, &task};
    Bytes left[] = {{(const char *)data, size}, {(const char *)data, size}};
    Workbook book = {&reader, scratch};
    Worksheet sheet = {.text = text, .arena = scratch};
    if (ods_list_sheets(&(XmlInput){read_some, &left[0], size}, &book) == STATUS_OK &&
        ods_convert(&reader, &(XmlInput){read_some, &left[1], size}, 0, &sheet) == STATUS_OK &&
        sheet.filled_rows > spool_lines(text) + 1) {
        abort();
    }
    return 0;
}
