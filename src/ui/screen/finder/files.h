/* The files of a folder, as items to choose from. */
#pragma once

#include "list.h"

#include <time.h>

typedef struct FileEntry {
    const char *name;
    bool is_folder;
} FileEntry;

/* What `open` can read, by the ending of its name. Up to NULL. */
extern const char *const files_data_endings[];
extern const char *const files_script_endings[];

bool files_has_ending(const char *name, const char *const *endings);

/* In their natural order, without "." and "..". None if the folder cannot be read. */
FileEntry *files_in(const char *folder, Arena *arena, size_t *count);

/* The command that opens the file or runs it; NULL if it is neither data nor a script, or hidden.
 */
const char *files_line(const FileEntry *file, Arena *arena);

/* When it was last changed; 0 if that cannot be told. */
time_t files_changed(const char *path);

/* Such as "18 kB, 2027-01-02 10:15". */
const char *files_describe(const char *path, Arena *arena);

/* Adds what could follow `typed`, which may begin with a folder: the files that have one of the
 * endings, the folders, and once part of a name has been typed the other files too. Returns that
 * part. */
const char *files_add(List *list, const char *typed, const char *const *endings);
