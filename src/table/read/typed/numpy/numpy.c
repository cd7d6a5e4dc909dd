/* NumPy's .npy. The first axis gives the rows, and the others the columns, as reshape(rows, -1)
 * would. Pieces that fit a cache are read and turned on all threads. */
#include "../formats.h"
#include "../typed.h"
#include "base/limits.h"
#include "base/macros.h"
#include "base/parallel.h"
#include "numpy_header.h"

enum {
    PIECE_BYTES = 256 << 10,
    ROW_MULTIPLE = 32, /* so that a piece fills whole cache lines of each column */
};

/* Where a column is within a row of its slab. */
typedef struct Place {
    PackedType type;
    size_t offset;
} Place;

/* The data are slabs of all the rows: one in C's order, and in Fortran's one for each item. */
typedef struct Array {
    const Reader *reader;
    const Source *source;
    const NumpyHeader *header;
    Drafts *drafts;
    Place *places; /* by column */
    size_t slabs;
    size_t slab_columns;
    size_t row_bytes; /* in a slab */
    size_t piece_rows;
    bool is_uniform; /* all its numbers are of one type, with nothing between them */
    Window *windows; /* by worker */
    atomic_bool needs_words;
} Array;

static const char *name_column(Arena *arena, const NumpyField *field, size_t number,
                               bool is_numbered, size_t half) {
    static const char *const halves[] = {".real", ".imag"};
    const char *suffix = field->is_complex ? halves[half] : "";
    if (*field->name == '\0') {
        return arena_format(arena, "V%zu%s", number, suffix);
    }
    return is_numbered ? arena_format(arena, "%s.%zu%s", field->name, number, suffix)
                       : arena_format(arena, "%s%s", field->name, suffix);
}

static void place_columns(const Array *array, size_t items) {
    const NumpyHeader *header = array->header;
    size_t column = 0;
    for (size_t item = 0; item < items; item++) {
        const size_t start = header->is_fortran ? 0 : item * header->item_size;
        for (size_t index = 0; index < header->field_count; index++) {
            const NumpyField *field = &header->fields[index];
            const size_t halves = field->is_complex ? 2 : 1;
            for (size_t part = 0; part < field->count * halves; part++, column++) {
                array->places[column] =
                    (Place){field->type, start + field->offset + part * field->type.size};
                array->drafts->items[column].name = name_column(
                    array->reader->arena, field, item * field->count + part / halves + 1,
                    items * field->count > 1, part % halves);
            }
        }
    }
}

/* The item, counted in C's order, that is this slab in Fortran's. */
static size_t item_of_slab(const NumpyHeader *header, size_t slab) {
    size_t item = 0;
    for (size_t axis = 1; header->is_fortran && axis < header->axes; axis++) {
        item = item * header->shape[axis] + slab % header->shape[axis];
        slab /= header->shape[axis];
    }
    return item;
}

static Status read_piece(Array *array, size_t piece, bool adds_words, Task *task) {
    const size_t rows = array->drafts->rows;
    const size_t slab_pieces = size_blocks(rows, array->piece_rows);
    const size_t slab = piece / slab_pieces;
    const size_t first_row = piece % slab_pieces * array->piece_rows;
    const size_t count = size_min(array->piece_rows, rows - first_row);
    Window *window = &array->windows[task->worker];
    Reader reader = *array->reader;
    reader.task = task;
    TRY(source_fetch(&reader, array->source,
                     array->header->data_offset + (slab * rows + first_row) * array->row_bytes,
                     count * array->row_bytes, window));

    const size_t first = item_of_slab(array->header, slab) * array->slab_columns;
    for (size_t column = first; column < first + array->slab_columns;) {
        const Place *place = &array->places[column];
        const PackedRun run = {place->type, window->text + place->offset, array->row_bytes, count};
        const size_t alike = array->is_uniform && !adds_words ? array->slab_columns : 1;
        Draft *draft = &array->drafts->items[column];
        if (adds_words) {
            packed_set(&run, draft, first_row);
        } else if (!packed_set_plain_rows(&run, alike, draft, first_row)) {
            atomic_store(&array->needs_words, true);
        }
        column += alike;
    }
    return STATUS_OK;
}

static Status read_plain_piece(void *context, size_t piece, UNUSED size_t end, Task *task) {
    return read_piece(context, piece, false, task);
}

static Status read_pieces(Array *array) {
    Task *task = array->reader->task;
    const size_t pieces = array->slabs * size_blocks(array->drafts->rows, array->piece_rows);
    TRY(parallel_blocks_staged(task, "reading", pieces, 1, read_plain_piece, array));
    for (size_t piece = 0; atomic_load(&array->needs_words) && piece < pieces; piece++) {
        TRY(read_piece(array, piece, true, task));
    }
    return STATUS_OK;
}

static Status check_size(const Reader *reader, const Source *source, const NumpyHeader *header,
                         size_t rows, size_t row_bytes) {
    const size_t stored = source->size - header->data_offset;
    const size_t needed = numpy_product(rows, row_bytes);
    if (stored < needed) {
        return reader_fail_damaged(
            reader, arena_format(reader->arena, "its array needs %s bytes, and has %s",
                                 number_grouped(needed).text, number_grouped(stored).text));
    }
    if (stored > needed) {
        reader_warn(reader, "More follows the first array, and was left out. Save each array to a "
                            "file of its own.");
    }
    return row_bytes <= LIMIT_LINE_BYTES
               ? STATUS_OK
               : reader_fail_limit(reader, LIMIT_LINE_BYTES >> 20, "MB in one row");
}

Status numpy_read(const Reader *reader, const Source *source) {
    SCRATCH(scratch);
    DRAFTS(drafts);
    NumpyHeader header;
    TRY(numpy_header_read(reader, source, scratch, &header));

    const size_t rows = header.axes > 0 ? header.shape[0] : 1;
    size_t items = 1;
    size_t item_columns = 0;
    for (size_t axis = 1; axis < header.axes; axis++) {
        items = numpy_product(items, header.shape[axis]);
    }
    for (size_t index = 0; index < header.field_count; index++) {
        item_columns += header.fields[index].count * (header.fields[index].is_complex ? 2 : 1);
    }
    const size_t columns = numpy_product(items, item_columns);
    TRY(check_size(reader, source, &header, rows, numpy_product(items, header.item_size)));
    TRY(typed_create(reader, columns, columns > 0 ? rows : 0, drafts));
    if (header.axes > 2) {
        reader_note(reader, "The array has %zu axes; all but the first became columns.",
                    header.axes);
    }

    const size_t slabs = header.is_fortran ? items : 1;
    const size_t row_bytes = items / slabs * header.item_size;
    Array array = {
        .reader = reader,
        .source = source,
        .header = &header,
        .drafts = drafts,
        .places = ARENA_ARRAY(scratch, Place, columns),
        .slabs = slabs,
        .slab_columns = columns / slabs,
        .row_bytes = row_bytes,
        .piece_rows = size_blocks(PIECE_BYTES, ROW_MULTIPLE * row_bytes) * ROW_MULTIPLE,
        .is_uniform =
            header.field_count == 1 && item_columns * header.fields->type.size == header.item_size,
        .windows = ARENA_ARRAY(scratch, Window, reader->task->threads),
    };
    TRY(arena_check(scratch, &reader->task->error));
    place_columns(&array, items);
    const Status status = read_pieces(&array);
    for (size_t worker = 0; worker < reader->task->threads; worker++) {
        window_free(&array.windows[worker]);
    }
    TRY(status);
    return typed_assemble(reader, drafts);
}
