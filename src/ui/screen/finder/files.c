#include "files.h"

#include "base/path.h"
#include "base/text.h"
#include "session/script.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

const char *const files_data_endings[] = {
    ".csv",   ".tsv",    ".tab",  ".txt",      ".dat", ".gz",  ".xz",      ".bz2",
    ".jsonl", ".ndjson", ".xlsx", ".xls",      ".ods", ".npy", ".parquet", ".rds",
    ".sav",   ".zsav",   ".dta",  ".sas7bdat", ".xpt", NULL};
const char *const files_script_endings[] = {".aster", NULL};

bool files_has_ending(const char *name, const char *const *endings) {
    while (*endings != NULL && !text_ends_with(name, *endings)) {
        endings++;
    }
    return *endings != NULL;
}

static bool is_folder(const char *folder, const struct dirent *entry) {
    SCRATCH(scratch);
    struct stat status;
    if (entry->d_type != DT_LNK && entry->d_type != DT_UNKNOWN) {
        return entry->d_type == DT_DIR;
    }
    return stat(arena_format(scratch, "%s/%s", folder, entry->d_name), &status) == 0 &&
           S_ISDIR(status.st_mode);
}

FileEntry *files_in(const char *folder, Arena *arena, size_t *count) {
    FileEntry *files = NULL;
    struct dirent **entries = NULL;
    const int found = scandir(folder, &entries, NULL, versionsort);
    *count = 0;
    for (int index = 0; index < found; index++) {
        const char *name = entries[index]->d_name;
        if (!text_equal(name, ".") && !text_equal(name, "..")) {
            ARENA_APPEND(arena, files, *count,
                         (FileEntry){arena_text(arena, name), is_folder(folder, entries[index])});
        }
        free(entries[index]);
    }
    free(entries);
    return files;
}

const char *files_line(const FileEntry *file, Arena *arena) {
    const bool is_script = files_has_ending(file->name, files_script_endings);
    if (file->is_folder || file->name[0] == '.' ||
        !(is_script || files_has_ending(file->name, files_data_endings))) {
        return NULL;
    }
    return arena_format(arena, "%s %s", is_script ? "source" : "open",
                        script_quote(arena, file->name));
}

time_t files_changed(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? status.st_mtime : 0;
}

const char *files_describe(const char *path, Arena *arena) {
    struct stat status;
    struct tm local;
    char when[32];
    if (stat(path, &status) != 0 || localtime_r(&status.st_mtime, &local) == NULL ||
        strftime(when, sizeof when, "%Y-%m-%d %H:%M", &local) == 0) {
        return "";
    }
    const double kilobytes = ceil((double)status.st_size / 1e3);
    return kilobytes < 1e3 ? arena_format(arena, "%.0f kB, %s", kilobytes, when)
                           : arena_format(arena, "%.1f MB, %s", kilobytes / 1e3, when);
}

typedef enum FileRank {
    RANK_WANTED,
    RANK_FOLDER,
    RANK_OTHER,
} FileRank;

static void add_entry(List *list, const char *folder, const FileEntry *file) {
    SCRATCH(scratch);
    const char *label = arena_format(scratch, "%s%s", file->name, file->is_folder ? "/" : "");
    const char *path = arena_format(scratch, "%s%s", folder, label);
    list_add(list, (ListItem){.label = label,
                              .value = file->is_folder ? NULL : script_quote(scratch, path),
                              .kind = file->is_folder ? "folder" : "file",
                              .completion = path});
}

const char *files_add(List *list, const char *typed, const char *const *endings) {
    SCRATCH(scratch);
    const char *slash = strrchr(typed, '/');
    const char *sought = slash != NULL ? slash + 1 : typed;
    const char *folder = arena_slice(scratch, typed, (size_t)(sought - typed));
    size_t count;
    const FileEntry *files =
        files_in(path_resolve(scratch, NULL, slash != NULL ? folder : "."), scratch, &count);

    for (FileRank rank = 0; rank <= (sought[0] != '\0' ? RANK_OTHER : RANK_FOLDER); rank++) {
        for (size_t index = 0; index < count; index++) {
            const FileEntry *file = &files[index];
            const FileRank own = file->is_folder                         ? RANK_FOLDER
                                 : files_has_ending(file->name, endings) ? RANK_WANTED
                                                                         : RANK_OTHER;
            if (own == rank && (file->name[0] != '.' || sought[0] == '.')) {
                add_entry(list, folder, file);
            }
        }
    }
    add_entry(list, folder, &(FileEntry){"..", true});
    return sought;
}
