#include "backup.h"

#include "base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *numbered_name(Arena *arena, const char *path, size_t number) {
    return number == 1 ? arena_format(arena, "%s~", path)
                       : arena_format(arena, "%s~%zu~", path, number);
}

Status backup_find(const char *path, const Seal *seal, Arena *arena, const char **backup,
                   Task *task) {
    struct stat file;
    *backup = NULL;
    if (stat(path, &file) != 0) {
        return STATUS_OK;
    }
    for (size_t number = 1; *backup == NULL; number++) {
        const char *name = numbered_name(arena, path, number);
        struct stat earlier;
        if (lstat(name, &earlier) != 0) {
            break;
        }
        if (S_ISREG(earlier.st_mode) && earlier.st_size == file.st_size) {
            Seal earlier_seal;
            TRY(seal_compute(name, path_name(path), &earlier_seal, task));
            *backup = seal_equal(&earlier_seal, seal) ? name : NULL;
        }
    }
    return arena_check(arena, &task->error);
}

/* rename would replace whatever has the name, so an empty file reserves it first. */
static bool move_to_free_name(const char *path, const char *name) {
    const int descriptor = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (descriptor < 0) {
        return false;
    }
    close(descriptor);
    if (rename(path, name) == 0) {
        return true;
    }
    const int cause = errno;
    unlink(name);
    errno = cause;
    return false;
}

const char *backup_make(const char *path, Arena *arena) {
    for (size_t number = 1;; number++) {
        const char *name = numbered_name(arena, path, number);
        if (link(path, name) == 0 || (errno != EEXIST && move_to_free_name(path, name))) {
            return name;
        }
        if (errno != EEXIST) {
            return NULL;
        }
    }
}

void backup_undo(const char *path, const char *backup) {
    struct stat file;
    struct stat kept;
    if (lstat(path, &file) != 0) {
        rename(backup, path);
    } else if (lstat(backup, &kept) == 0 && kept.st_ino == file.st_ino) {
        unlink(backup);
    }
}
