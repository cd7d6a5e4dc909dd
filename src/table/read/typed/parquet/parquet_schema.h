/* A Parquet file's own tree of fields, for what DuckDB's description of it gets wrong. */
#pragma once

#include "../../../outside/duckdb.h"

typedef struct SchemaNode {
    const char *name; /* DuckDB changes one that is like another in all but letter case */
    size_t children;  /* which follow it, each with its own */
} SchemaNode;

typedef struct Schema {
    SchemaNode *nodes; /* the first is the root */
    size_t count;
    /* The name of a decimal of over 38 digits whose bytes are no multiple of 8, or NULL. DuckDB
     * multiplies its values by a power of 256. */
    const char *misread;
} Schema;

MUST_CHECK Status parquet_schema_read(const Duckdb *duckdb, const char *path, Arena *arena,
                                      Schema *schema, Error *error);

/* The node that follows this one and all that it holds. DuckDB has checked that the tree is whole.
 */
const SchemaNode *parquet_schema_skip(const SchemaNode *node);
