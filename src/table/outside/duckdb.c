#include "duckdb.h"

#include "base/macros.h"
#include "base/number.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

static const char library_name[] = "libduckdb.so";

/* In a namespace of its own, since it brings a newer C++ library than the one that we may have. */
static void *open_library(const char *path) {
    return dlmopen(LM_ID_NEWLM, path, RTLD_LAZY);
}

/* ASTERISM_DUCKDB names the library, or its folder. */
static Status find_library(void **library, Error *error) {
    SCRATCH(scratch);
    const char *named = getenv("ASTERISM_DUCKDB") ?: "";
    const char *conda = getenv("CONDA_PREFIX") ?: "";
    const char *cause = "";
    *library = NULL;
    if (*named != '\0') {
        *library = open_library(arena_format(scratch, "%s/%s", named, library_name))
                       ?: open_library(named);
        cause = arena_format(scratch, " (ASTERISM_DUCKDB: %.300s)", dlerror() ?: "");
    }
    *library = *library ?: open_library(library_name);
    if (*library == NULL && *conda != '\0') {
        *library = open_library(arena_format(scratch, "%s/lib/%s", conda, library_name));
    }
    if (*library == NULL) {
        return FAIL(error,
                    "Parquet needs DuckDB's library, %s, which was not found%s. Get it with conda "
                    "install -c conda-forge libduckdb, or from DuckDB's releases, and set "
                    "ASTERISM_DUCKDB to its path.",
                    library_name, cause);
    }
    return STATUS_OK;
}

static Status find_function(void *library, const char *name, void *function, Error *error) {
    void *address = dlsym(library, name);
    memcpy(function, &address, sizeof address);
    return address != NULL ? STATUS_OK
                           : FAIL(error,
                                  "The DuckDB library that was found lacks %s. Set ASTERISM_DUCKDB "
                                  "to a %s of version 1.0 or later.",
                                  name, library_name);
}

static Status load(Duckdb *duckdb, Error *error) {
#define DUCKDB_ENTRY(Result, name, ...) {"duckdb_" #name, (void *)&duckdb->name},
    const struct {
        const char *name;
        void *function;
    } entries[] = {DUCKDB_FUNCTIONS(DUCKDB_ENTRY)};

    void *library;
    TRY(find_library(&library, error));
    for (size_t index = 0; index < COUNT_OF(entries); index++) {
        TRY(find_function(library, entries[index].name, entries[index].function, error));
    }
    return STATUS_OK;
}

Status duckdb_start(Duckdb *duckdb, size_t threads, Error *error) {
    const NumberText thread_count = number_exact((double)threads);
    const char *const settings[][2] = {
        {"autoinstall_known_extensions", "false"},
        {"autoload_known_extensions", "false"},
        {"temp_directory", ""},
        {"threads", thread_count.text},
    };
    TRY(load(duckdb, error));

    void *config;
    void *database;
    char *message = NULL;
    bool failed = duckdb->create_config(&config) != 0;
    for (size_t index = 0; index < COUNT_OF(settings); index++) {
        failed = failed || duckdb->set_config(config, settings[index][0], settings[index][1]) != 0;
    }
    if (failed || duckdb->open_ext(NULL, &database, config, &message) != 0 ||
        duckdb->connect(database, &duckdb->connection) != 0) {
        return FAIL(error,
                    "DuckDB, which Parquet needs, did not start (%.300s). Close other programs, or "
                    "set ASTERISM_DUCKDB to another %s.",
                    message ?: "it refused a setting", library_name);
    }
    return STATUS_OK;
}

static Status fail_with(const char *message, Error *error) {
    message = message ?: "DuckDB gave no cause";
    return FAIL(error, "%.*s", (int)size_min(strcspn(message, "\n"), 300), message);
}

Status duckdb_run(const Duckdb *duckdb, const char *query, DuckResult *result, Error *error) {
    void *statement = NULL;
    if (duckdb->prepare(duckdb->connection, query, &statement) != 0) {
        return fail_with(duckdb->prepare_error(statement), error);
    }
    *result = (DuckResult){0};
    return duckdb->execute_prepared_streaming(statement, result) == 0
               ? STATUS_OK
               : fail_with(duckdb->result_error(result), error);
}

Status duckdb_next(const Duckdb *duckdb, DuckResult *result, void **chunk, Error *error) {
    duckdb->destroy_data_chunk(chunk);
    *chunk = duckdb->stream_fetch_chunk(*result);
    const char *message = *chunk == NULL ? duckdb->result_error(result) : NULL;
    return message == NULL ? STATUS_OK : fail_with(message, error);
}
