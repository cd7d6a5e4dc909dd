#include "parquet_schema.h"

static void add_nodes(const Duckdb *duckdb, void *chunk, Arena *arena, Schema *schema) {
    const DuckText *names = duckdb_data(duckdb, chunk, 0);
    const size_t *children = duckdb_data(duckdb, chunk, 1);
    const bool *is_misread = duckdb_data(duckdb, chunk, 2);
    for (size_t row = 0; row < duckdb->data_chunk_get_size(chunk); row++) {
        const SchemaNode node = {arena_slice(arena, duckdb_text(&names[row]), names[row].length),
                                 children[row]};
        ARENA_APPEND(arena, schema->nodes, schema->count, node);
        schema->misread = is_misread[row] ? node.name : schema->misread;
    }
}

Status parquet_schema_read(const Duckdb *duckdb, const char *path, Arena *arena, Schema *schema,
                           Error *error) {
    const char *query = arena_format(
        arena,
        "SELECT name, coalesce(num_children, 0)::UBIGINT, coalesce(\"precision\", 0) > 38 AND "
        "coalesce(type_length::BIGINT, 1) %% 8 <> 0 FROM parquet_schema('%s')",
        path);
    DuckResult result;
    void *chunk = NULL;
    *schema = (Schema){0};
    TRY(duckdb_run(duckdb, query, &result, error));
    for (;;) {
        TRY(duckdb_next(duckdb, &result, &chunk, error));
        if (chunk == NULL) {
            return arena_check(arena, error);
        }
        add_nodes(duckdb, chunk, arena, schema);
    }
}

const SchemaNode *parquet_schema_skip(const SchemaNode *node) {
    for (size_t owed = 1; owed > 0; node++) {
        owed += node->children - 1;
    }
    return node;
}
