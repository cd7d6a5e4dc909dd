#include "table/write.h"

#include "base/file.h"
#include "base/text.h"
#include "writers.h"

static Status write_format(const char *path, const Writing *writing) {
    if (text_ends_with(path, ".sav")) {
        return write_labelled(writing, PACKAGE_SPSS);
    }
    if (text_ends_with(path, ".zsav")) {
        return write_labelled(writing, PACKAGE_SPSS_ZIPPED);
    }
    if (text_ends_with(path, ".dta")) {
        return write_labelled(writing, PACKAGE_STATA);
    }
    return write_delimited(writing, text_ends_with(path, ".tsv") ? '\t' : ',');
}

Status write_table(const char *path, const ColumnList *columns, RowSet rows, Arena *arena,
                   Adjustments *adjustments, Task *task) {
    OUTPUT(output);
    TRY(output_open(output, path, &task->error));

    *adjustments = (Adjustments){0};
    const Writing writing = {output->stream, columns, rows, arena, adjustments, task};
    task_stage(task, "writing");
    TRY(write_format(path, &writing));
    TRY(task_check(task));
    return output_commit(output, task);
}
