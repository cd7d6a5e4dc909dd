/* libFuzzer's entry to our part of .xls: the bytes serve as a compound file, and else as the
 * records of its workbook. They must give an error, or cells in order. */
#include "table/read/workbook/xls/biff.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    SCRATCH(scratch);
    SPOOL(text);
    BUFFER(line);
    Task task = task_start(1, NULL);
    const Reader reader = {"fuzz", &(ReadOptions){0}, scratch,
                           &(Reading){.format = FORMAT_OLD_EXCEL}, &task};
    char *file = ARENA_COPY(scratch, char, data, size);
    Biff biff = {0};
    if (compound_find_workbook(&reader, (Bytes){file, size}, scratch, &biff.stream) == STATUS_OK) {
        compound_store(&biff.stream, file);
    } else {
        biff.stream = (Stream){(uint8_t *)file, size};
    }

    Workbook book = {&reader, scratch};
    Worksheet sheet = {.text = text, .arena = scratch};
    BiffCells cells;
    if (biff_survey(&biff, &book) != STATUS_OK || book.sheet_count == 0 ||
        sheet_begin(&(SheetWriter){&reader, &sheet, line}) != STATUS_OK ||
        biff_cells(&reader, &biff, book.sheet_count - 1, &sheet, &cells) != STATUS_OK) {
        return 0;
    }
    for (size_t index = 1; index < cells.count; index++) {
        if (cells.items[index].row < cells.items[index - 1].row) {
            abort();
        }
    }
    return 0;
}
