#include "base/buffer.h"
#include "base/macros.h"
#include "base/parallel.h"
#include "gzip.h"
#include "table/formula.h"
#include "writers.h"

#include <string.h>

enum {
    BLOCK_CELLS = 1 << 15,
    BLOCKS_PER_THREAD = 4, /* between two writes */
    STAGED_BYTES = 4096,
};

typedef struct Batch {
    const Writing *writing;
    char delimiter;
    size_t first_row;
    size_t block_rows;
    GzipBlock *blocks;
    Gzip *gzip; /* NULL for plain text */
} Batch;

/* Any usual delimiter is quoted, since the program that opens the file may expect another. */
static void add_text(Buffer *buffer, const char *text) {
    const size_t length = strlen(text);
    const bool is_guarded = formula_needs_guard(text);
    const bool is_padded = length > 0 && (text[0] == ' ' || text[length - 1] == ' ');
    if (!is_guarded && !is_padded && text[strcspn(text, ",;\t|\"\r\n")] == '\0') {
        buffer_append(buffer, text, length);
        return;
    }

    buffer_add(buffer, is_guarded ? "\"'" : "\"");
    for (const char *quote = strchr(text, '"'); quote != NULL; quote = strchr(text, '"')) {
        buffer_append(buffer, text, (size_t)(quote + 1 - text));
        buffer_add(buffer, "\"");
        text = quote + 1;
    }
    buffer_add(buffer, text);
    buffer_add(buffer, "\"");
}

static Status finish_block(const Batch *batch, GzipBlock *block, Error *error) {
    TRY(buffer_check(&block->bytes, error));
    return batch->gzip != NULL ? gzip_pack(block, error) : STATUS_OK;
}

/* Numbers are staged, which spares the buffer a call for each. */
static Status format_block(void *context, size_t begin, size_t end, Task *task) {
    const Batch *batch = context;
    const ColumnList *columns = batch->writing->columns;
    GzipBlock *block = &batch->blocks[begin / batch->block_rows];
    Buffer *buffer = &block->bytes;
    char staged[STAGED_BYTES + sizeof(NumberText) + 1];
    size_t length = 0;

    for (size_t item = batch->first_row + begin; item < batch->first_row + end; item++) {
        const size_t row = batch->writing->rows.rows[item];
        for (size_t index = 0; index < columns->count; index++) {
            const Column *column = columns->columns[index];
            if (column->numbers == NULL || length >= STAGED_BYTES) {
                buffer_append(buffer, staged, length);
                length = 0;
            }
            if (column->numbers == NULL) {
                add_text(buffer, column->levels[column->codes[row]]);
            } else if (!isnan(column->numbers[row])) {
                length += number_write(column->numbers[row], staged + length);
            }
            staged[length++] = batch->delimiter;
        }
        staged[length - 1] = '\n';
    }
    buffer_append(buffer, staged, length);
    return finish_block(batch, block, &task->error);
}

static void write_block(const Batch *batch, GzipBlock *block) {
    if (batch->gzip != NULL) {
        gzip_count(batch->gzip, block);
    }
    fwrite(buffer_text(&block->bytes), 1, block->bytes.length, batch->writing->stream);
    buffer_truncate(&block->bytes, 0);
}

static Status write_header(const Batch *batch) {
    const ColumnList *columns = batch->writing->columns;
    GzipBlock *header = &batch->blocks[0];
    for (size_t index = 0; index < columns->count; index++) {
        add_text(&header->bytes, columns->columns[index]->name);
        buffer_append(&header->bytes, index + 1 < columns->count ? &batch->delimiter : "\n", 1);
    }
    TRY(finish_block(batch, header, &batch->writing->task->error));
    write_block(batch, header);
    return STATUS_OK;
}

static Status write_batches(Batch *batch, size_t block_count) {
    const Writing *writing = batch->writing;
    const size_t batch_rows = block_count * batch->block_rows;
    TRY(write_header(batch));
    for (; batch->first_row < writing->rows.count && !ferror(writing->stream);
         batch->first_row += batch_rows) {
        const size_t rows = size_min(batch_rows, writing->rows.count - batch->first_row);
        TRY(parallel_blocks(writing->task, rows, batch->block_rows, format_block, batch));
        for (size_t block = 0; block < size_blocks(rows, batch->block_rows); block++) {
            write_block(batch, &batch->blocks[block]);
        }
        TRY(task_progress(writing->task, batch->first_row + rows, writing->rows.count));
    }
    return STATUS_OK;
}

Status write_delimited(const Writing *writing, char delimiter, bool is_gzipped) {
    SCRATCH(scratch);
    Gzip gzip = {0};
    const size_t block_count = BLOCKS_PER_THREAD * writing->task->threads;
    Batch batch = {
        .writing = writing,
        .delimiter = delimiter,
        .block_rows = size_blocks(BLOCK_CELLS, size_max(writing->columns->count, 1)),
        .blocks = ARENA_ARRAY(scratch, GzipBlock, block_count),
        .gzip = is_gzipped ? &gzip : NULL,
    };
    TRY(arena_check(scratch, &writing->task->error));

    if (is_gzipped) {
        gzip_start(writing->stream);
    }
    const Status status = write_batches(&batch, block_count);
    if (is_gzipped) {
        gzip_end(&gzip, writing->stream);
    }
    for (size_t block = 0; block < block_count; block++) {
        buffer_free(&batch.blocks[block].bytes);
    }
    return status;
}
