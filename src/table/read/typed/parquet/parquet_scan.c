#include "parquet_scan.h"

#include "../../../outside/child.h"
#include "../../../outside/duckdb.h"
#include "../typed.h"
#include "base/limits.h"
#include "base/macros.h"
#include "base/text.h"
#include "parquet_schema.h"

#include <inttypes.h>

enum {
    MESSAGE_ROWS = 128, /* of lists, so that they are turned within a cache */
};

/* What a column is fetched as. */
typedef enum Form {
    FORM_NUMBERS,
    FORM_WHOLE_NUMBERS, /* of 64 bits */
    FORM_DIGITS,        /* of wider ones */
    FORM_TEXTS,
    FORM_FLOAT_LISTS,
    FORM_LISTS,
} Form;

typedef struct Field {
    const char *name;
    const char *type;
    const SchemaNode *node;
} Field;

typedef struct Fields {
    Field *items;
    size_t count;
} Fields;

typedef struct Scan {
    const Reader *reader;
    FILE *stream;
    Arena *arena;
    Duckdb duckdb;
    const char *table; /* as SQL names the file, with its structures taken apart */
    Form *forms;
    size_t count;
    Buffer *query;
} Scan;

static const char pandas_index[] = "__index_level_0__";
static const PackedType doubles = {PACKED_FLOAT, sizeof(double)};

static void send(const Scan *scan, Message message, const void *bytes) {
    fwrite_unlocked(&message, sizeof message, 1, scan->stream);
    fwrite_unlocked(bytes, 1, message.size, scan->stream);
}

static void send_text(const Scan *scan, MessageKind kind, size_t column, const char *text) {
    send(scan, (Message){.kind = kind, .column = column, .size = strlen(text)}, text);
}

static bool is_number_type(const char *type, size_t length) {
    static const char *const types[] = {"TINYINT",   "SMALLINT", "INTEGER", "BIGINT", "UTINYINT",
                                        "USMALLINT", "UINTEGER", "UBIGINT", "FLOAT",  "DOUBLE"};
    SCRATCH(scratch);
    const char *name = arena_slice(scratch, type, length);
    return text_is_among(name, types, COUNT_OF(types)) ||
           (text_starts_with(name, "DECIMAL(") && text_ends_with(name, ")"));
}

static Form form_of(const char *type) {
    const size_t length = strlen(type);
    if (text_equal(type, "BIGINT")) {
        return FORM_WHOLE_NUMBERS;
    }
    if (text_equal(type, "UBIGINT") ||
        (text_starts_with(type, "DECIMAL(") && text_ends_with(type, ",0)"))) {
        return FORM_DIGITS;
    }
    if (text_ends_with(type, "[]") && is_number_type(type, length - strlen("[]"))) {
        return text_equal(type, "FLOAT[]") ? FORM_FLOAT_LISTS : FORM_LISTS;
    }
    return is_number_type(type, length) ? FORM_NUMBERS : FORM_TEXTS;
}

/* Columns go by position, so nothing from the file becomes SQL. Times with a zone are in UTC.
 * A long decimal comes to the nearest double only by way of its digits. */
static void add_column(Scan *scan, const Fields *fields, size_t index) {
    const char *name = fields->items[index].name;
    const char *type = fields->items[index].type;
    static const char *const casts[] = {
        [FORM_NUMBERS] = "DOUBLE", [FORM_WHOLE_NUMBERS] = "BIGINT", [FORM_DIGITS] = "VARCHAR",
        [FORM_TEXTS] = "VARCHAR",  [FORM_FLOAT_LISTS] = "FLOAT[]",  [FORM_LISTS] = "DOUBLE[]",
    };
    const bool keeps_list = text_ends_with(type, "[]") && draft_is_kept_as_text(scan->reader, name);
    const Form form = keeps_list ? FORM_TEXTS : form_of(type);
    const size_t position = index + 1;
    buffer_add(scan->query, scan->count > 0 ? ", " : "SELECT ");
    if (text_equal(type, "BOOLEAN")) {
        buffer_format(scan->query, "upper(#%zu::VARCHAR)", position);
    } else if (text_starts_with(type, "TIMESTAMP") && !text_ends_with(type, "]")) {
        buffer_format(scan->query, "make_timestamp(epoch_us(#%zu))::VARCHAR", position);
    } else if (text_starts_with(type, "DECIMAL(") && (form == FORM_NUMBERS || form == FORM_LISTS)) {
        buffer_format(scan->query, "#%zu::VARCHAR%s::%s", position, form == FORM_LISTS ? "[]" : "",
                      casts[form]);
    } else {
        buffer_format(scan->query, "#%zu::%s", position, casts[form]);
    }
    send_text(scan, form == FORM_TEXTS ? MESSAGE_TEXT_NAME : MESSAGE_NAME, scan->count,
              text_equal(name, pandas_index) ? "rownames" : name);
    ARENA_APPEND(scan->arena, scan->forms, scan->count, form);
}

static Status send_shape(const Scan *scan, size_t columns, Error *error) {
    DuckResult result;
    void *chunk = NULL;
    const char *query = arena_format(scan->arena, "SELECT count(*) FROM %s", scan->table);
    TRY(duckdb_run(&scan->duckdb, query, &result, error));
    TRY(duckdb_next(&scan->duckdb, &result, &chunk, error));
    const size_t *rows = duckdb_data(&scan->duckdb, chunk, 0);
    send(scan, (Message){.kind = MESSAGE_SHAPE, .column = columns, .rows = *rows}, "");
    return STATUS_OK;
}

static const char *text_at(const Scan *scan, void *chunk, size_t row) {
    const DuckText *texts = duckdb_data(&scan->duckdb, chunk, 0);
    return arena_slice(scan->arena, duckdb_text(&texts[row]), texts[row].length);
}

/* Adds the columns that `selection` makes of the table, which are the children of `parent`. */
static Status describe(const Scan *scan, const char *selection, const SchemaNode *parent,
                       const char *prefix, Fields *fields, Error *error) {
    const SchemaNode *node = parent + 1;
    const size_t first = fields->count;
    DuckResult result;
    void *chunk = NULL;
    const char *query =
        arena_format(scan->arena, "SELECT column_type FROM (DESCRIBE SELECT %s FROM %s)", selection,
                     scan->table);
    TRY(duckdb_run(&scan->duckdb, query, &result, error));
    do {
        TRY(duckdb_next(&scan->duckdb, &result, &chunk, error));
        for (size_t row = 0; row < scan->duckdb.data_chunk_get_size(chunk); row++) {
            if (fields->count - first == parent->children) {
                return FAIL(error, "it has fields that its schema lacks");
            }
            const Field field = {arena_format(scan->arena, "%s%s", prefix, node->name),
                                 text_at(scan, chunk, row), node};
            ARENA_APPEND(scan->arena, fields->items, fields->count, field);
            node = parquet_schema_skip(node);
        }
    } while (chunk != NULL);
    return arena_check(scan->arena, error);
}

/* Puts each structure's fields in its place, as OUTER.INNER, unless text= names it. */
static Status open_structures(Scan *scan, Fields *fields, bool *found, Error *error) {
    BUFFER(selection);
    Fields opened = {0};
    *found = false;
    for (size_t index = 0; index < fields->count; index++) {
        const Field field = fields->items[index];
        const bool opens = text_starts_with(field.type, "STRUCT(") &&
                           text_ends_with(field.type, ")") &&
                           !draft_is_kept_as_text(scan->reader, field.name);
        const char *term = arena_format(scan->arena, opens ? "unnest(#%zu)" : "#%zu", index + 1);
        buffer_format(selection, "%s%s", index > 0 ? ", " : "", term);
        if (opens) {
            TRY(describe(scan, term, field.node, arena_format(scan->arena, "%s.", field.name),
                         &opened, error));
        } else {
            ARENA_APPEND(scan->arena, opened.items, opened.count, field);
        }
        *found |= opens;
    }
    if (*found) {
        scan->table =
            arena_format(scan->arena, "(SELECT %s FROM %s)", buffer_text(selection), scan->table);
        *fields = opened;
    }
    TRY(buffer_check(selection, error));
    return arena_check(scan->arena, error);
}

/* pandas stores its index last, but shows it first. */
static Status send_names(Scan *scan, const Fields *fields, Error *error) {
    const bool ends_in_index =
        fields->count > 0 && text_equal(fields->items[fields->count - 1].name, pandas_index);
    for (size_t place = 0; place < fields->count; place++) {
        add_column(scan, fields, (place + fields->count - ends_in_index) % fields->count);
    }
    buffer_format(scan->query, " FROM %s", scan->table);
    TRY(arena_check(scan->arena, error));
    return buffer_check(scan->query, error);
}

/* Writes NaN over the vector's missing floats, from `begin` to `end`. */
static void blank_floats(const Scan *scan, void *vector, size_t size, size_t begin, size_t end) {
    const uint64_t *validity = scan->duckdb.vector_get_validity(vector);
    char *bytes = scan->duckdb.vector_get_data(vector);
    for (size_t index = begin; validity != NULL && index < end; index++) {
        if (!duckdb_is_valid(validity, index)) {
            memset(bytes + index * size, 0xff, size);
        }
    }
}

static void send_numbers(const Scan *scan, void *vector, Message message) {
    blank_floats(scan, vector, sizeof(double), 0, message.rows);
    message.kind = MESSAGE_NUMBERS;
    message.type = doubles;
    message.size = message.rows * sizeof(double);
    send(scan, message, scan->duckdb.vector_get_data(vector));
}

/* They are doubles with NaN for the missing, except that each large one follows as it is. */
static void send_whole_numbers(const Scan *scan, void *vector, Message message) {
    SCRATCH(scratch);
    const uint64_t *validity = scan->duckdb.vector_get_validity(vector);
    const int64_t *values = scan->duckdb.vector_get_data(vector);
    double *numbers = ARENA_ARRAY(scratch, double, message.rows);
    for (size_t row = 0; row < message.rows; row++) {
        numbers[row] = duckdb_is_valid(validity, row) ? (double)values[row] : (double)NAN;
    }
    message.kind = MESSAGE_NUMBERS;
    for (size_t begin = 0, end; begin < message.rows; begin = end) {
        const bool is_large = fabs(numbers[begin]) > (double)TYPED_LARGEST_WHOLE;
        for (end = begin + 1; end < message.rows &&
                              (fabs(numbers[end]) > (double)TYPED_LARGEST_WHOLE) == is_large;) {
            end++;
        }
        Message run = message;
        run.first_row += begin;
        run.rows = end - begin;
        run.type = is_large ? (PackedType){PACKED_SIGNED, sizeof(int64_t)} : doubles;
        run.size = run.rows * run.type.size;
        send(scan, run, is_large ? (const void *)&values[begin] : &numbers[begin]);
    }
}

static void send_texts(const Scan *scan, void *vector, Message message) {
    const uint64_t *validity = scan->duckdb.vector_get_validity(vector);
    const DuckText *texts = scan->duckdb.vector_get_data(vector);
    message.kind = MESSAGE_TEXTS;
    for (size_t row = 0; row < message.rows; row++) {
        message.size += sizeof(uint32_t) + (duckdb_is_valid(validity, row) ? texts[row].length : 0);
    }
    fwrite_unlocked(&message, sizeof message, 1, scan->stream);
    for (size_t row = 0; row < message.rows; row++) {
        const DuckText *text = duckdb_is_valid(validity, row) ? &texts[row] : &(DuckText){0};
        fwrite_unlocked(&text->length, sizeof text->length, 1, scan->stream);
        fwrite_unlocked(duckdb_text(text), 1, text->length, scan->stream);
    }
}

/* A message for each run of lists that have one length and follow each other in memory. */
static void send_lists(const Scan *scan, void *vector, size_t size, Message message) {
    const uint64_t *validity = scan->duckdb.vector_get_validity(vector);
    const DuckList *lists = scan->duckdb.vector_get_data(vector);
    void *elements = scan->duckdb.list_vector_get_child(vector);
    message.kind = MESSAGE_LISTS;
    message.type = (PackedType){PACKED_FLOAT, size};
    for (size_t begin = 0, end; begin < message.rows; begin = end) {
        const DuckList first = duckdb_is_valid(validity, begin) ? lists[begin] : (DuckList){0};
        size_t next = first.offset + first.length;
        for (end = begin + 1;
             end < message.rows && end % MESSAGE_ROWS != 0 && duckdb_is_valid(validity, end) &&
             lists[end].offset == next && lists[end].length == first.length;
             end++) {
            next += first.length;
        }
        blank_floats(scan, elements, size, first.offset, next);
        Message run = message;
        run.first_row += begin;
        run.rows = end - begin;
        run.length = first.length;
        run.size = (next - first.offset) * size;
        const char *bytes = scan->duckdb.vector_get_data(elements);
        send(scan, run, run.size > 0 ? bytes + first.offset * size : "");
    }
}

static void send_column(const Scan *scan, void *chunk, Message message) {
    void *vector = scan->duckdb.data_chunk_get_vector(chunk, message.column);
    const Form form = scan->forms[message.column];
    if (form == FORM_NUMBERS) {
        send_numbers(scan, vector, message);
    } else if (form == FORM_WHOLE_NUMBERS) {
        send_whole_numbers(scan, vector, message);
    } else if (form == FORM_TEXTS || form == FORM_DIGITS) {
        send_texts(scan, vector, message);
    } else {
        send_lists(scan, vector, form == FORM_LISTS ? sizeof(double) : sizeof(float), message);
    }
}

static Status send_table(Scan *scan, const Schema *schema, Error *error) {
    DuckResult result;
    void *chunk = NULL;
    Fields fields = {0};
    TRY(describe(scan, "*", schema->nodes, "", &fields, error));
    for (bool goes_on = true; goes_on;) {
        TRY(open_structures(scan, &fields, &goes_on, error));
    }
    TRY(send_shape(scan, fields.count, error));
    TRY(send_names(scan, &fields, error));
    TRY(duckdb_run(&scan->duckdb, buffer_text(scan->query), &result, error));
    for (size_t first_row = 0;;) {
        TRY(duckdb_next(&scan->duckdb, &result, &chunk, error));
        if (chunk == NULL) {
            send(scan, (Message){.kind = MESSAGE_END, .first_row = first_row}, "");
            return STATUS_OK;
        }
        const size_t rows = scan->duckdb.data_chunk_get_size(chunk);
        for (size_t column = 0; column < scan->count; column++) {
            send_column(scan, chunk,
                        (Message){.column = column, .first_row = first_row, .rows = rows});
        }
        first_row += rows;
    }
}

static Status send_file(Scan *scan, const char *path, Error *error) {
    Schema schema;
    TRY(parquet_schema_read(&scan->duckdb, path, scan->arena, &schema, error));
    if (schema.misread == NULL) {
        return send_table(scan, &schema, error);
    }
    send_text(scan, MESSAGE_REFUSAL, 0,
              arena_format(scan->arena,
                           "DuckDB would misread the decimals of over 38 digits in %s. Store them "
                           "as doubles, or with at most 38 digits.",
                           schema.misread));
    return STATUS_OK;
}

void parquet_scan(const void *context, int file, FILE *stream) {
    SCRATCH(scratch);
    BUFFER(query);
    const ParquetFile *parquet = context;
    const Source *source = parquet->source;
    const ChildPath path =
        child_path(source->data != NULL ? child_file_of(source->data, source->size) : file);
    Scan scan = {
        .reader = parquet->reader,
        .stream = stream,
        .arena = scratch,
        .table = arena_format(scratch, "read_parquet('%s')", path.text),
        .query = query,
    };
    Error error;
    if (duckdb_start(&scan.duckdb, parquet->reader->task->threads, &error) != STATUS_OK) {
        send_text(&scan, MESSAGE_REFUSAL, 0, error.message);
    } else if (send_file(&scan, path.text, &error) != STATUS_OK) {
        send_text(&scan, MESSAGE_DAMAGE, 0, error.message);
    }
}
