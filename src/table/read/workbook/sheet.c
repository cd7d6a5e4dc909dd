#include "sheet.h"

#include "base/limits.h"
#include "base/macros.h"

/* Only what was learnt about the formulas outlasts an earlier conversion. */
Status sheet_begin(SheetWriter *writer) {
    Worksheet *sheet = writer->sheet;
    SheetColumn *columns = ARENA_ARRAY(sheet->arena, SheetColumn, SHEET_COLUMNS + 1);
    TRY(arena_check(sheet->arena, &writer->reader->task->error));
    for (size_t column = 1; column <= sheet->shape.width; column++) {
        columns[column].has_results = sheet->columns[column].has_results;
    }
    spool_clear(sheet->text);
    *sheet = (Worksheet){.text = sheet->text, .arena = sheet->arena, .columns = columns};
    return STATUS_OK;
}

static Status store_line(const SheetWriter *writer) {
    const Buffer *line = writer->line;
    TRY(buffer_check(line, &writer->reader->task->error));
    return spool_append(writer->reader, writer->sheet->text, buffer_text(line), line->length);
}

static Status check_row(const Reader *reader, size_t row) {
    return row <= SHEET_ROWS ? task_check(reader->task)
                             : reader_fail_limit(reader, SHEET_ROWS, "rows in a sheet");
}

Status sheet_start_cell(SheetWriter *writer, size_t row, size_t column, bool is_row_hidden) {
    const Reader *reader = writer->reader;
    Worksheet *sheet = writer->sheet;
    if (column > SHEET_COLUMNS) {
        return reader_fail_limit(reader, SHEET_COLUMNS, "columns in a sheet");
    }
    if (row < writer->row || (row == writer->row && column <= writer->column)) {
        return reader_fail_damaged(reader, "its cells are out of order");
    }
    if (row > writer->row) {
        TRY(check_row(reader, row));
        buffer_repeat(writer->line, "\n", row - size_max(writer->row, 1));
        TRY(store_line(writer));
        buffer_truncate(writer->line, 0);
        writer->row = row;
        writer->column = 1;
        sheet->filled_rows++;
        sheet->hidden_rows += is_row_hidden;
    }
    sheet->columns[column].is_filled = true;
    sheet->shape.width = size_max(sheet->shape.width, column);
    buffer_repeat(writer->line, ",", column - writer->column);
    writer->column = column;
    return writer->line->length <= LIMIT_LINE_BYTES
               ? STATUS_OK
               : reader_fail_limit(reader, LIMIT_LINE_BYTES >> 20, "MB in one row");
}

Status sheet_repeat_row(SheetWriter *writer, size_t times, bool is_row_hidden) {
    const size_t length = writer->line->length;
    TRY(check_row(writer->reader, writer->row + times));
    if ((double)times * (double)length > (double)LIMIT_UNPACKED_BYTES) {
        return reader_fail_unpacked_size(writer->reader);
    }
    buffer_add(writer->line, "\n");
    for (size_t time = 0; time < times; time++) {
        TRY(check_row(writer->reader, ++writer->row));
        TRY(store_line(writer));
    }
    buffer_truncate(writer->line, length);
    writer->sheet->filled_rows += times;
    writer->sheet->hidden_rows += is_row_hidden ? times : 0;
    return STATUS_OK;
}

Status sheet_end(const SheetWriter *writer) {
    return store_line(writer);
}
