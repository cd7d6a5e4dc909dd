/* R's .rds: a data frame or another list of columns, a matrix, dense or sparse, a vector, or the
 * result of dist. */
#include "../../types/vectors.h"
#include "../formats.h"
#include "../typed.h"
#include "base/macros.h"
#include "base/text.h"
#include "rds_column.h"

#include <string.h>

static Status fail_no_table(const Reader *reader) {
    return FAIL(&reader->task->error,
                "%s holds no data frame or matrix, but another kind of R object. Save a table, "
                "with saveRDS(as.data.frame(x), file) or saveRDS(as.matrix(x), file).",
                reader->name);
}

static Status fail_column(const Reader *reader, const char *name) {
    return FAIL(&reader->task->error,
                "Column %s of %s is neither a plain vector with a value for each row nor a list of "
                "numeric vectors. In R, convert it or leave it out, and save the table again.",
                name, reader->name);
}

static bool is_vector(const RObject *object) {
    return object != NULL &&
           (object->type == R_STRINGS || object->is_spelled || rds_has_numbers(object));
}

/* The attribute's number at `index`, or 0. */
static Status find_size(RFile *file, const RObject *attribute, size_t index, size_t *size) {
    double number = 0;
    if (rds_has_numbers(attribute) && index < attribute->length) {
        rds_seek(file, attribute);
        for (size_t place = 0; place <= index; place++) {
            TRY(rds_take_number(file, attribute, place, &number));
        }
    }
    *size = number > 0 && number <= UINT32_MAX ? (size_t)number : 0;
    return STATUS_OK;
}

static const RObject *axis_names(const RObject *matrix, size_t axis) {
    const RObject *names = rds_attribute(matrix, "dimnames") ?: rds_attribute(matrix, "Dimnames");
    return names != NULL && names->type == R_LIST && axis < names->length ? names->items[axis]
                                                                          : NULL;
}

static Status set_list(RFile *file, const RObject *list, Drafts *drafts, size_t index, size_t row) {
    const Reader *reader = file->stream.reader;
    const bool is_text = draft_is_kept_as_text(reader, drafts->items[index].name);
    BUFFER(text);
    TRY(is_text ? STATUS_OK
                : vectors_expect(reader, drafts, index, list->length, row + 1, drafts->rows));
    Draft *draft = &drafts->items[index];
    rds_seek(file, list);
    for (size_t element = 0; element < list->length; element++) {
        double number;
        TRY(rds_take_number(file, list, element, &number));
        if (is_text) {
            buffer_format(text, "%s%s%s", element > 0 ? ", " : "[",
                          isfinite(number) ? number_exact(number).text : "NA",
                          element + 1 < list->length ? "" : "]");
        } else {
            typed_set_number(&drafts->items[draft->spread.first + element], row, number);
        }
    }
    return typed_set_text(reader, draft, row, buffer_text(text), text->length);
}

static Status fill_lists(RFile *file, const RObject *lists, Drafts *drafts, size_t index) {
    for (size_t row = 0; row < drafts->rows; row++) {
        const RObject *list = lists->items[row];
        if (list != NULL && !rds_has_numbers(list)) {
            return fail_column(file->stream.reader, drafts->items[index].name);
        }
        const bool is_missing = list == NULL || list->length <= (list->type == R_LOGICALS);
        TRY(is_missing ? STATUS_OK : set_list(file, list, drafts, index, row));
    }
    return STATUS_OK;
}

static Status add_column(RFile *file, const RObject *column, const char *name, Drafts *drafts) {
    const Reader *reader = file->stream.reader;
    const size_t rows = drafts->rows;
    const size_t index = drafts->count;
    TRY(drafts_append(reader, 1, rows, drafts));
    drafts->items[index].name = name;
    if (column != NULL && column->type == R_LIST && column->length == rows) {
        return fill_lists(file, column, drafts, index);
    }
    if (is_vector(column) && column->length == rows) {
        return rds_fill_columns(file, column, rows, &drafts->items[index]);
    }

    size_t matrix_rows;
    TRY(find_size(file, rds_attribute(column, "dim"), 0, &matrix_rows));
    if (!rds_has_numbers(column) || matrix_rows != rows || column->length % rows != 0 ||
        column->length == 0) {
        return fail_column(reader, name);
    }
    TRY(vectors_expect(reader, drafts, index, column->length / rows, 1, 0));
    return rds_fill_columns(file, column, rows, &drafts->items[index + 1]);
}

/* Rows that are only numbered have no names. */
static Status start_table(RFile *file, size_t rows, const RObject *row_names, Drafts *drafts) {
    TRY(typed_create(file->stream.reader, 0, rows, drafts));
    return is_vector(row_names) && !rds_has_numbers(row_names) && row_names->length == rows
               ? add_column(file, row_names, "rownames", drafts)
               : STATUS_OK;
}

static const char *name_at(const Reader *reader, const Texts *names, size_t index) {
    return index < names->count && *names->items[index] != '\0'
               ? names->items[index]
               : arena_format(reader->arena, "V%zu", index + 1);
}

static Status read_frame(RFile *file, const RObject *frame, Drafts *drafts) {
    const Reader *reader = file->stream.reader;
    const RObject *row_names = rds_attribute(frame, "row.names");
    const RObject *first = frame->length > 0 ? frame->items[0] : NULL;
    for (size_t index = 0; row_names == NULL && index < frame->length; index++) {
        if (!is_vector(frame->items[index]) || frame->items[index]->length != first->length) {
            return fail_no_table(reader);
        }
    }
    size_t rows;
    Texts names;
    TRY(find_size(file, rds_attribute(first, "dim"), 0, &rows));
    TRY(rds_texts(file, rds_attribute(frame, "names"), reader->arena, &names));
    TRY(start_table(file, rows > 0 || first == NULL ? rows : first->length, row_names, drafts));
    for (size_t index = 0; index < frame->length; index++) {
        TRY(add_column(file, frame->items[index], name_at(reader, &names, index), drafts));
        TRY(task_progress(reader->task, index, frame->length));
    }
    return STATUS_OK;
}

static Status add_named_drafts(RFile *file, size_t count, const RObject *names, Drafts *drafts) {
    const Reader *reader = file->stream.reader;
    Texts texts;
    TRY(rds_texts(file, names, reader->arena, &texts));
    TRY(drafts_append(reader, count, 0, drafts));
    for (size_t index = 0; index < count; index++) {
        drafts->items[drafts->count - count + index].name = name_at(reader, &texts, index);
    }
    return STATUS_OK;
}

static Status read_matrix(RFile *file, const RObject *matrix, Drafts *drafts) {
    size_t rows;
    TRY(find_size(file, rds_attribute(matrix, "dim"), 0, &rows));
    rows = rows > 0 ? rows : matrix->length;
    TRY(start_table(file, rows, axis_names(matrix, 0) ?: rds_attribute(matrix, "names"), drafts));
    if (matrix->length == 0 || matrix->length % rows != 0) {
        return fail_no_table(file->stream.reader);
    }
    const size_t first = drafts->count;
    TRY(add_named_drafts(file, matrix->length / rows, axis_names(matrix, 1), drafts));
    return rds_fill_columns(file, matrix, rows, &drafts->items[first]);
}

/* It stores what is below the diagonal, column by column. */
static Status read_distances(RFile *file, const RObject *triangle, size_t size, Drafts *drafts) {
    const RObject *names = rds_attribute(triangle, "Labels");
    TRY(start_table(file, size, names, drafts));
    TRY(add_named_drafts(file, size, names, drafts));
    Draft *columns = &drafts->items[drafts->count - size];
    rds_seek(file, triangle);
    for (size_t column = 0, index = 0; column < size; column++) {
        columns[column].cells[column] = 0;
        for (size_t row = column + 1; row < size; row++) {
            double distance;
            TRY(rds_take_number(file, triangle, index++, &distance));
            typed_set_number(&columns[column], row, distance);
            typed_set_number(&columns[row], column, distance);
        }
    }
    return STATUS_OK;
}

static Status take_indexes(RFile *file, const RObject *vector, size_t most, Arena *arena,
                           uint32_t **indexes) {
    *indexes = ARENA_ARRAY(arena, uint32_t, vector->length);
    TRY(arena_check(arena, &file->stream.reader->task->error));
    rds_seek(file, vector);
    for (size_t place = 0; place < vector->length; place++) {
        double number;
        TRY(rds_take_number(file, vector, place, &number));
        if (!(number >= 0 && number <= (double)size_min(most, UINT32_MAX))) {
            return reader_fail_damaged(file->stream.reader, "it has a value outside its matrix");
        }
        (*indexes)[place] = (uint32_t)number;
    }
    return STATUS_OK;
}

/* The Matrix package's dgCMatrix: the values x, their rows i, and where each column starts, p. */
static Status read_sparse(RFile *file, const RObject *matrix, Drafts *drafts) {
    const RObject *values = rds_attribute(matrix, "x");
    const RObject *row_vector = rds_attribute(matrix, "i");
    const RObject *start_vector = rds_attribute(matrix, "p");
    if (!rds_has_numbers(values) || !rds_has_numbers(row_vector) ||
        !rds_has_numbers(start_vector) || row_vector->length != values->length ||
        start_vector->length < 2) {
        return fail_no_table(file->stream.reader);
    }
    const size_t count = start_vector->length - 1;
    size_t rows;
    TRY(find_size(file, rds_attribute(matrix, "Dim"), 0, &rows));
    TRY(start_table(file, rows, axis_names(matrix, 0), drafts));
    TRY(add_named_drafts(file, count, axis_names(matrix, 1), drafts));

    SCRATCH(scratch);
    uint32_t *places;
    uint32_t *starts;
    TRY(take_indexes(file, row_vector, rows - 1, scratch, &places));
    TRY(take_indexes(file, start_vector, values->length, scratch, &starts));
    rds_seek(file, values);
    for (size_t column = 0, index = 0; column < count; column++) {
        Draft *draft = &drafts->items[drafts->count - count + column];
        TRY(task_progress(file->stream.reader->task, column, count));
        memset(draft->cells, 0, rows * sizeof *draft->cells);
        for (; index < starts[column + 1]; index++) {
            double value;
            TRY(rds_take_number(file, values, index, &value));
            typed_set_number(draft, places[index], value);
        }
    }
    return STATUS_OK;
}

static Status read_object(RFile *file, const RObject *object, Drafts *drafts) {
    Texts classes;
    TRY(rds_texts(file, rds_attribute(object, "class"), file->arena, &classes));
    if (text_is_among("dgCMatrix", classes.items, classes.count)) {
        return read_sparse(file, object, drafts);
    }
    size_t size;
    TRY(find_size(file, rds_attribute(object, "Size"), 0, &size));
    if (rds_has_numbers(object) && size > 1 && object->length == size * (size - 1) / 2) {
        return read_distances(file, object, size, drafts);
    }
    if (object != NULL && object->type == R_LIST) {
        return read_frame(file, object, drafts);
    }
    return is_vector(object) ? read_matrix(file, object, drafts)
                             : fail_no_table(file->stream.reader);
}

Status rds_read(const Reader *reader, const Source *source) {
    SCRATCH(scratch);
    WINDOW(window);
    DRAFTS(drafts);
    RFile file = {{reader, source, window}, scratch};
    const RObject *object;
    task_stage(reader->task, "reading");
    TRY(rds_parse(&file, &object));
    TRY(read_object(&file, object, drafts));
    return typed_assemble(reader, drafts);
}
