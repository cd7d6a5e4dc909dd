/* The data sets that are built into the program; data/README.md has their sources. */
#pragma once

#include "base/embedded.h"
#include "base/error.h"

#include <stdbool.h>

typedef struct BundledTable {
    const char *name;
    const char *description; /* one line */
    const char *credit;
    const char *citation;      /* as a paper's text has it; NULL for a simulated sample */
    const char *references[3]; /* for report_cite, up to NULL */
    bool simulated;
    const char *items;        /* the columns to analyse, if they are not all the numeric ones */
    const char *label_column; /* names the rows; NULL if none does */
} BundledTable;

/* Up to an entry whose name is NULL. */
extern const BundledTable samples[];

/* Ignores case. The error suggests the nearest name and lists them all. */
MUST_CHECK Status samples_find(const char *name, const BundledTable **sample, Error *error);

/* Comma-separated UTF-8 with one header line, and empty cells where values are missing. */
const EmbeddedFile *samples_file(const BundledTable *sample);
