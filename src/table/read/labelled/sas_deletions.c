/* The layout is that of Shotwell's "SAS7BDAT Database Binary Format". */
#include "sas_deletions.h"

#include "base/macros.h"
#include "base/text.h"

enum {
    /* Places in the file's header, and what they may hold. */
    WORD_SIZE_PLACE = 32,
    PADDING_PLACE = 35,
    BYTE_ORDER_PLACE = 37,
    HEADER_SIZE_PLACE = 196, /* the size of a page follows */
    IS_WIDE = 0x33,

    /* Places in a page, in words of 4 or 8 bytes. */
    UNUSED_BYTES_WORD = 3,
    PAGE_TYPE_WORD = 4, /* then the counts of its blocks and its pointers, of two bytes each */
    POINTER_WORDS = 3,  /* a subheader's offset, its size and its packing */

    /* Places in the first subheader. */
    ROW_BYTES_WORD = 5,
    ROWS_WORD = 6,
    DELETED_ROWS_WORD = 7,

    PAGE_HAS_DELETIONS = 0x80,
    PAGE_HAS_ROWS = 0x300,
    PAGE_IS_INDEX = 0x9000,

    PACKING_SKIPPED = 1,
    PACKING_DELETED = 5,
};

static const size_t sizes_signature = 0xf7f7f7f7;

typedef struct Scan {
    ByteStream *stream;
    Arena *arena;
    SasDeletions *found;
    bool is_big_endian;
    size_t word;
    size_t page_size;
    size_t row_bytes;
    size_t rows; /* the plain ones so far */
} Scan;

/* 0 past the file's end. */
static size_t number_at(const Scan *scan, size_t offset, size_t size) {
    uint8_t bytes[sizeof(size_t)] = {0};
    if (byte_stream_seek(scan->stream, offset)) {
        byte_stream_read(scan->stream, bytes, size);
    }
    size_t number = 0;
    for (size_t index = 0; index < size; index++) {
        number = number << 8 | bytes[scan->is_big_endian ? index : size - 1 - index];
    }
    return number;
}

static size_t word_at(const Scan *scan, size_t start, size_t index) {
    return number_at(scan, start + index * scan->word, scan->word);
}

static size_t pointer_place(const Scan *scan, size_t index) {
    return (PAGE_TYPE_WORD + POINTER_WORDS * index) * scan->word + 8;
}

static void scan_pointers(const Scan *scan, size_t page, size_t count) {
    for (size_t index = 0; index < count; index++) {
        const size_t place = pointer_place(scan, index) + 2 * scan->word;
        if (place < scan->page_size && number_at(scan, page + place, 1) == PACKING_DELETED) {
            ARENA_APPEND(scan->arena, scan->found->marks, scan->found->mark_count, page + place);
        }
    }
}

/* After the rows and the unused bytes comes a bit for each row, from the highest down. */
static void scan_flags(const Scan *scan, size_t page, size_t pointers, size_t rows) {
    const size_t first_row = (pointer_place(scan, pointers) + 7) / 8 * 8;
    const size_t flags =
        page + first_row + rows * scan->row_bytes + word_at(scan, page, UNUSED_BYTES_WORD);
    for (size_t row = 0; row < rows; row++) {
        if ((number_at(scan, flags + row / 8, 1) << row % 8 & 0x80) != 0) {
            ARENA_APPEND(scan->arena, scan->found->rows, scan->found->row_count, scan->rows + row);
        }
    }
}

static void scan_page(Scan *scan, size_t page) {
    const size_t counts = page + PAGE_TYPE_WORD * scan->word;
    const size_t type = number_at(scan, counts, 2);
    const size_t blocks = number_at(scan, counts + 2, 2);
    const size_t pointers = size_min(number_at(scan, counts + 4, 2), blocks);
    if ((type & PAGE_IS_INDEX) != 0) {
        return;
    }
    if ((type & PAGE_HAS_ROWS) == 0) {
        scan_pointers(scan, page, pointers);
        return;
    }
    if ((type & PAGE_HAS_DELETIONS) != 0) {
        scan_flags(scan, page, pointers, blocks - pointers);
    }
    scan->rows += blocks - pointers;
}

static Status scan_file(Scan *scan) {
    const Reader *reader = scan->stream->reader;
    const size_t file_size = scan->stream->source->size;
    scan->is_big_endian = number_at(scan, BYTE_ORDER_PLACE, 1) == 0;
    scan->word = number_at(scan, WORD_SIZE_PLACE, 1) == IS_WIDE ? 8 : 4;
    const size_t padding = number_at(scan, PADDING_PLACE, 1) == IS_WIDE ? 4 : 0;
    const size_t first_page = number_at(scan, HEADER_SIZE_PLACE + padding, 4);
    scan->page_size = number_at(scan, HEADER_SIZE_PLACE + padding + 4, 4);

    const size_t sizes = first_page + word_at(scan, first_page + pointer_place(scan, 0), 0);
    const size_t stated = word_at(scan, sizes, DELETED_ROWS_WORD);
    const size_t rows = word_at(scan, sizes, ROWS_WORD);
    const bool has_sizes =
        number_at(scan, sizes, 4) == sizes_signature || word_at(scan, sizes, 0) == sizes_signature;
    if (!has_sizes || stated == 0 || scan->page_size < pointer_place(scan, 1)) {
        return STATUS_OK;
    }

    scan->row_bytes = word_at(scan, sizes, ROW_BYTES_WORD);
    for (size_t page = first_page; page + scan->page_size <= file_size; page += scan->page_size) {
        scan_page(scan, page);
    }
    TRY(scan->stream->status);
    TRY(arena_check(scan->arena, &reader->task->error));
    if (scan->found->row_count + scan->found->mark_count != stated) {
        return FAIL(&reader->task->error,
                    "%s still holds %s deleted in SAS, but does not show which, or is cut off. "
                    "Copy the data set with a DATA step, which leaves them out.",
                    reader->name, text_count(scan->arena, stated, "row"));
    }
    scan->found->row_limit = rows - scan->found->mark_count;
    return stated < rows
               ? STATUS_OK
               : FAIL(&reader->task->error,
                      "Every row of %s was deleted in SAS. Check that it is the right file.",
                      reader->name);
}

Status sas_deletions_scan(ByteStream *stream, Arena *arena, SasDeletions *deletions) {
    *deletions = (SasDeletions){0};
    TRY(scan_file(&(Scan){stream, arena, deletions}));
    byte_stream_seek(stream, 0);
    return stream->status;
}

/* The place of the first that is not below `least`. */
static size_t first_from(const size_t *rising, size_t count, size_t least) {
    size_t low = 0;
    while (low < count) {
        const size_t middle = low + (count - low) / 2;
        if (rising[middle] < least) {
            low = middle + 1;
        } else {
            count = middle;
        }
    }
    return low;
}

void sas_deletions_amend(const SasDeletions *deletions, size_t offset, char *bytes, size_t size) {
    for (size_t index = first_from(deletions->marks, deletions->mark_count, offset);
         index < deletions->mark_count && deletions->marks[index] < offset + size; index++) {
        bytes[deletions->marks[index] - offset] = PACKING_SKIPPED;
    }
}

bool sas_deletions_have(const SasDeletions *deletions, size_t row) {
    const size_t index = first_from(deletions->rows, deletions->row_count, row);
    return index < deletions->row_count && deletions->rows[index] == row;
}
