/* DuckDB's C library, which reads and writes Parquet. Debian lacks it and its header, so the little
 * that we call is declared here, as versions 1.0 to 1.5 have it.
 *
 * It is loaded only in a child process (child.h), whose end releases whatever it made. */
#pragma once

#include "base/buffer.h"

#include <stdint.h>

typedef struct DuckResult {
    uint64_t opaque[6];
} DuckResult;

typedef struct DuckText {
    uint32_t length;
    union {
        char inside[12]; /* if it fits */
        struct __attribute__((packed)) {
            char prefix[4];
            const char *outside;
        };
    };
} DuckText;

typedef struct DuckList {
    uint64_t offset;
    uint64_t length;
} DuckList;

/* Each is duckdb_NAME. Handles are pointers, and an int is 0 for success. */
#define DUCKDB_FUNCTIONS(DECLARE)                                                                  \
    DECLARE(int, create_config, void **config)                                                     \
    DECLARE(int, set_config, void *config, const char *name, const char *value)                    \
    DECLARE(int, open_ext, const char *path, void **database, void *config, char **message)        \
    DECLARE(int, connect, void *database, void **connection)                                       \
    DECLARE(int, prepare, void *connection, const char *query, void **statement)                   \
    DECLARE(const char *, prepare_error, void *statement)                                          \
    DECLARE(int, execute_prepared_streaming, void *statement, DuckResult *result)                  \
    DECLARE(const char *, result_error, DuckResult *result)                                        \
    DECLARE(void *, stream_fetch_chunk, DuckResult result)                                         \
    DECLARE(void, destroy_data_chunk, void **chunk)                                                \
    DECLARE(uint64_t, data_chunk_get_size, void *chunk)                                            \
    DECLARE(void *, data_chunk_get_vector, void *chunk, uint64_t column)                           \
    DECLARE(void *, vector_get_data, void *vector)                                                 \
    DECLARE(const uint64_t *, vector_get_validity, void *vector)                                   \
    DECLARE(void *, list_vector_get_child, void *vector)                                           \
    DECLARE(int, appender_create, void *connection, const char *schema, const char *table,         \
            void **appender)                                                                       \
    DECLARE(int, append_double, void *appender, double value)                                      \
    DECLARE(int, append_varchar, void *appender, const char *text)                                 \
    DECLARE(int, append_null, void *appender)                                                      \
    DECLARE(int, appender_end_row, void *appender)                                                 \
    DECLARE(int, appender_close, void *appender)

typedef struct Duckdb {
#define DUCKDB_MEMBER(Result, name, ...) Result (*name)(__VA_ARGS__);
    DUCKDB_FUNCTIONS(DUCKDB_MEMBER)
    void *connection;
} Duckdb;

/* Loads the library, and opens a database in memory that downloads nothing and writes no file of
 * its own. Without the library, the error says how to get it. */
MUST_CHECK Status duckdb_start(Duckdb *duckdb, size_t threads, Error *error);

/* The result's rows come as they are fetched. The error is DuckDB's own first line. */
MUST_CHECK Status duckdb_run(const Duckdb *duckdb, const char *query, DuckResult *result,
                             Error *error);

/* `*chunk` is NULL or the previous one, and becomes NULL after the last. */
MUST_CHECK Status duckdb_next(const Duckdb *duckdb, DuckResult *result, void **chunk, Error *error);

static inline void *duckdb_data(const Duckdb *duckdb, void *chunk, size_t column) {
    return duckdb->vector_get_data(duckdb->data_chunk_get_vector(chunk, column));
}

static inline bool duckdb_is_valid(const uint64_t *validity, size_t index) {
    return validity == NULL || (validity[index / 64] >> index % 64 & 1) != 0;
}

static inline const char *duckdb_text(const DuckText *text) {
    return text->length <= sizeof text->inside ? text->inside : text->outside;
}
