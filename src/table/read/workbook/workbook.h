/* Choosing one of a workbook's sheets, in any format, and reading its table. */
#pragma once

#include "sheet.h"

typedef struct Sheet {
    const char *name;
    bool is_hidden;
    bool has_cells; /* and not only a chart */
} Sheet;

typedef struct Workbook Workbook;
struct Workbook {
    const Reader *reader;
    Arena *arena;
    Sheet *sheets;
    size_t sheet_count;
    Status (*convert)(const Workbook *book, size_t index, Worksheet *sheet);
    void *context;
};

MUST_CHECK Status workbook_add_sheet(Workbook *book, Sheet sheet);
MUST_CHECK Status workbook_read(const Workbook *book);
