#include "table/write.h"

#include "base/file.h"
#include "base/text.h"
#include "writers.h"

bool write_keeps_labels(const char *path) {
    return text_ends_with(path, ".sav") || text_ends_with(path, ".zsav") ||
           text_ends_with(path, ".dta");
}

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
    if (text_ends_with(path, ".parquet")) {
        return write_parquet(writing);
    }
    const bool has_tabs = text_ends_with(path, ".tsv") || text_ends_with(path, ".tsv.gz");
    return write_delimited(writing, has_tabs ? '\t' : ',', text_ends_with(path, ".gz"));
}

Status write_table(const char *path, const ColumnList *columns, RowSet rows, Arena *arena,
                   Adjustments *adjustments, Task *task) {
    Writing writing = {stdout, columns, rows, arena, adjustments, task};
    *adjustments = (Adjustments){0};
    task_stage(task, "writing");
    if (text_equal(path, "-")) {
        return write_delimited(&writing, ',', false);
    }

    OUTPUT(output);
    TRY(output_open(output, path, &task->error));
    writing.stream = output->stream;
    TRY(write_format(path, &writing));
    TRY(task_check(task));
    return output_commit(output, task);
}
