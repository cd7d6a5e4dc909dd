/* A workbook's zip archive, whose XML parts name each other in lists of relationships (ECMA-376,
 * part 2). */
#pragma once

#include "../bytes/source.h"
#include "xml.h"

typedef struct Archive {
    const Reader *reader;
    struct zip *zip;
} Archive;

/* Declares `Archive *name`, which is closed when the scope ends. */
#define ARCHIVE(name)                                                                              \
    Archive name##_storage __attribute__((cleanup(archive_close))) = {0};                          \
    Archive *const name = &name##_storage

MUST_CHECK Status archive_open(const Reader *reader, const Source *source, Archive *archive);
void archive_close(Archive *archive);

bool archive_has(const Archive *archive, const char *name);

/* The name of the first entry, or "". */
const char *archive_first_name(const Archive *archive);

typedef struct Part {
    struct zip_file *file;
    XmlInput input;
} Part;

/* Declares `Part *name`, which is closed when the scope ends. */
#define PART(name)                                                                                 \
    Part name##_storage __attribute__((cleanup(archive_close_part))) = {0};                        \
    Part *const name = &name##_storage

MUST_CHECK Status archive_open_part(const Archive *archive, const char *name, Part *part);
void archive_close_part(Part *part);

typedef struct Relationship {
    const char *id;
    const char *type; /* its last word, on which strict and transitional workbooks agree */
    const char *part; /* from the archive's root */
} Relationship;

typedef struct Relationships {
    size_t count;
    Relationship *items;
} Relationships;

/* Those of a part, or for "" of the archive itself. There may be none. */
MUST_CHECK Status archive_relationships(const Archive *archive, const char *name, Arena *arena,
                                        Relationships *relationships);
