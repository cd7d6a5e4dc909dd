/* The writers of each format. A write to the stream that fails is reported when it is committed. */
#pragma once

#include "table/write.h"

#include <stdio.h>

typedef struct Writing {
    FILE *stream;
    const ColumnList *columns;
    RowSet rows;
    Arena *arena;
    Adjustments *adjustments;
    Task *task;
} Writing;

typedef enum Package {
    PACKAGE_SPSS,
    PACKAGE_SPSS_ZIPPED,
    PACKAGE_STATA,
} Package;

MUST_CHECK Status write_delimited(const Writing *writing, char delimiter, bool is_gzipped);
MUST_CHECK Status write_parquet(const Writing *writing);
MUST_CHECK Status write_labelled(const Writing *writing, Package package);

/* A distinct name that the package allows for each column, in the writing's arena. Names that are
 * allowed as they stand are kept. */
MUST_CHECK Status write_legal_names(const Writing *writing, Package package, const char ***names);

/* UTF-8 text within a length as the package counts it. If it is longer, `gap` replaces its middle,
 * since the questions of a grid differ only at their end. */
const char *write_shortened(Arena *arena, const char *text, Package package, size_t longest,
                            const char *gap);
