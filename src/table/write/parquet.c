/* Parquet, through a table in DuckDB's memory. The child answers with an Error, empty for none. */
#include "../outside/child.h"
#include "../outside/duckdb.h"
#include "base/memory.h"
#include "base/text.h"
#include "table/dictionary.h"
#include "writers.h"

#include <ctype.h>
#include <string.h>
#include <unistr.h>

enum {
    COLUMN_BYTES = 32 << 10, /* DuckDB's room for a column, however few its rows */
};

static const char *sql_type(const Column *column, RowSet rows) {
    if (column->numbers == NULL) {
        return "VARCHAR";
    }
    for (size_t item = 0; item < rows.count; item++) {
        const double number = column->numbers[rows.rows[item]];
        if (!isnan(number) && (number != floor(number) || fabs(number) > 0x1p53)) {
            return "DOUBLE";
        }
    }
    return "BIGINT";
}

static void add_name(Buffer *query, const char *name) {
    buffer_add(query, "\"");
    for (; *name != '\0'; name++) {
        buffer_append(query, *name == '"' ? "\"\"" : name, *name == '"' ? 2 : 1);
    }
    buffer_add(query, "\"");
}

static Status create_table(const Duckdb *duckdb, const Writing *writing) {
    BUFFER(query);
    buffer_add(query, "CREATE TABLE export (");
    for (size_t index = 0; index < writing->columns->count; index++) {
        const Column *column = writing->columns->columns[index];
        add_name(query, column->name);
        buffer_format(query, " %s%s", sql_type(column, writing->rows),
                      index + 1 < writing->columns->count ? ", " : ")");
    }
    TRY(buffer_check(query, &writing->task->error));
    return duckdb_run(duckdb, buffer_text(query), &(DuckResult){0}, &writing->task->error);
}

static int append_cell(const Duckdb *duckdb, void *appender, const Column *column, size_t row) {
    if (column_is_missing(column, row)) {
        return duckdb->append_null(appender);
    }
    return column->numbers != NULL
               ? duckdb->append_double(appender, column->numbers[row])
               : duckdb->append_varchar(appender, column->levels[column->codes[row]]);
}

static Status fill_table(const Duckdb *duckdb, const Writing *writing) {
    void *appender;
    int failed = duckdb->appender_create(duckdb->connection, NULL, "export", &appender);
    for (size_t item = 0; !failed && item < writing->rows.count; item++) {
        for (size_t index = 0; index < writing->columns->count; index++) {
            failed |= append_cell(duckdb, appender, writing->columns->columns[index],
                                  writing->rows.rows[item]);
        }
        failed |= duckdb->appender_end_row(appender);
    }
    return failed || duckdb->appender_close(appender) != 0
               ? FAIL(&writing->task->error, "it did not take a row")
               : STATUS_OK;
}

static Status copy_table(const Duckdb *duckdb, const Writing *writing, int file) {
    SCRATCH(scratch);
    TRY(create_table(duckdb, writing));
    TRY(fill_table(duckdb, writing));
    return duckdb_run(duckdb,
                      arena_format(scratch, "COPY export TO '%s' (FORMAT parquet, USE_TMP_FILE 0)",
                                   child_path(file).text),
                      &(DuckResult){0}, &writing->task->error);
}

/* DuckDB quotes the path that it was given, which means nothing to people, before the cause. */
static const char *words_after_path(const char *words, int file) {
    const ChildPath path = child_path(file);
    const char *found = strstr(words, path.text);
    if (found == NULL) {
        return words;
    }
    const char *rest = found + strlen(path.text);
    return rest + strspn(rest, "\"': ");
}

/* One thread, since the file's row groups would otherwise depend on how many there are. */
static void write_in_child(const void *context, int file, FILE *stream) {
    const Writing *writing = context;
    Error *cause = &writing->task->error;
    Error answer = {0};
    Duckdb duckdb;
    if (duckdb_start(&duckdb, 1, &answer) == STATUS_OK &&
        copy_table(&duckdb, writing, file) != STATUS_OK) {
        error_set(&answer,
                  "DuckDB could not write the file (%.400s). Free some space or memory, or export "
                  "as .csv.gz.",
                  words_after_path(cause->message, file));
    }
    fwrite(&answer, sizeof answer, 1, stream);
}

/* DuckDB would rename one of them. */
static Status refuse_names_alike(const Writing *writing) {
    SCRATCH(scratch);
    DICTIONARY(names, scratch);
    for (size_t index = 0; index < writing->columns->count; index++) {
        const char *name = writing->columns->columns[index]->name;
        const size_t length = strlen(name);
        char *folded = ARENA_COPY(scratch, char, name, length + 1);
        TRY(arena_check(scratch, &writing->task->error));
        for (size_t place = 0; place < length; place++) {
            folded[place] = isascii(name[place]) ? (char)tolower(name[place]) : name[place];
        }
        const uint32_t code = dictionary_add(names, folded, length);
        if (code > 0 && code <= index) {
            return FAIL(&writing->task->error,
                        "The names %s and %s differ only in letter case, which DuckDB cannot write "
                        "to Parquet. Rename one of them, or export as .csv.gz.",
                        writing->columns->columns[code - 1]->name, name);
        }
    }
    return arena_check(scratch, &writing->task->error);
}

static bool is_utf8(const char *text) {
    return u8_check((const uint8_t *)text, strlen(text)) == NULL;
}

/* Text from a file is UTF-8 by now, but what a command gave may not be. */
static Status require_utf8(const Column *column, Error *error) {
    bool is_sound = is_utf8(column->name);
    for (size_t code = 1; is_sound && code < column->level_count; code++) {
        is_sound = is_utf8(column->levels[code]);
    }
    return is_sound ? STATUS_OK
                    : FAIL(error,
                           "The name or a text of the column %s is not UTF-8, which Parquet needs. "
                           "Set your terminal to UTF-8, or save the script as that.",
                           column->name);
}

/* DuckDB keeps a text for each row that has it. */
static size_t column_bytes(const Column *column, RowSet rows) {
    size_t bytes = COLUMN_BYTES + rows.count * sizeof(double);
    for (size_t item = 0; column->numbers == NULL && item < rows.count; item++) {
        const size_t row = rows.rows[item];
        bytes += column_is_missing(column, row) ? 0 : strlen(column->levels[column->codes[row]]);
    }
    return bytes;
}

Status write_parquet(const Writing *writing) {
    Error *error = &writing->task->error;
    size_t bytes = 0;
    for (size_t index = 0; index < writing->columns->count; index++) {
        const Column *column = writing->columns->columns[index];
        TRY(task_check(writing->task));
        TRY(require_utf8(column, error));
        bytes += column_bytes(column, writing->rows);
    }
    TRY(refuse_names_alike(writing));
    TRY(memory_require(2 * (double)bytes, "Writing Parquet", "Export as .csv.gz.", error));

    CHILD(child);
    Error answer;
    size_t size = sizeof answer;
    TRY(child_start(child, &(ChildWork){write_in_child, writing, fileno(writing->stream), bytes},
                    error));
    TRY(child_read(child, &answer, &size, writing->task));
    if (size < sizeof answer) {
        return FAIL(error, "DuckDB stopped before it had written the file. Close other programs, "
                           "or export as .csv.gz.");
    }
    return answer.message[0] == '\0' ? STATUS_OK : FAIL(error, "%s", answer.message);
}
