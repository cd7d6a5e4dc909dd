#include "base/file.h"

#include "base/path.h"
#include "base/ranks.h"
#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* In the units of text_offer: three slips. */
static const size_t likely_distance = 6;

static const char *nearest_file(Arena *arena, const char *path) {
    DIR *folder = opendir(path_folder(arena, path));
    if (folder == NULL) {
        return NULL;
    }
    Nearest nearest = {.word = path_name(path)};
    for (const struct dirent *entry = readdir(folder); entry != NULL; entry = readdir(folder)) {
        if (entry->d_name[0] != '.') {
            text_offer(&nearest, arena_text(arena, entry->d_name));
        }
    }
    closedir(folder);
    return nearest.distance <= likely_distance ? nearest.best : NULL;
}

Status file_fail_to_read(const char *path, int cause, Error *error) {
    if (cause != ENOENT) {
        return FAIL(error, "Cannot read %s: %s.", path, strerror(cause));
    }
    SCRATCH(scratch);
    const char *nearest = nearest_file(scratch, path);
    if (nearest != NULL) {
        return FAIL(error, "There is no such file as %s. Did you mean %s?", path, nearest);
    }
    return FAIL(error, "There is no such file as %s. Check its name and its folder.", path);
}

static Status fail_too_large(const char *path, size_t limit, Error *error) {
    return FAIL(error, "%s is over the limit of %zu MB. Split it, or leave some of it out.", path,
                limit >> 20);
}

/* A file's size is only a first guess, since pipes have none and files can grow. */
static Status read_all(int descriptor, const char *path, size_t limit, Arena *arena, Bytes *bytes,
                       Error *error) {
    struct stat status;
    const size_t expected = fstat(descriptor, &status) == 0 ? (size_t)status.st_size : 0;
    if (expected > limit) {
        return fail_too_large(path, limit, error);
    }

    SCRATCH(holder);
    size_t capacity = expected + BUFSIZ;
    char *data = ARENA_ARRAY(holder, char, capacity + 1);
    size_t size = 0;
    for (ssize_t count = -1; count != 0;) {
        TRY(arena_check(holder, error));
        count = read(descriptor, data + size, capacity - size);
        if (count < 0 && errno != EINTR) {
            return file_fail_to_read(path, errno, error);
        }
        size += count > 0 ? (size_t)count : 0;
        if (size > limit) {
            return fail_too_large(path, limit, error);
        }
        if (size == capacity) {
            SCRATCH(larger);
            capacity *= 2;
            char *moved = ARENA_ARRAY(larger, char, capacity + 1);
            TRY(arena_check(larger, error));
            data = memcpy(moved, data, size);
            arena_clear(holder);
            arena_adopt(holder, larger);
        }
    }
    arena_adopt(arena, holder);
    *bytes = (Bytes){.data = data, .size = size};
    return STATUS_OK;
}

Status file_read(const char *path, size_t limit, Arena *arena, Bytes *bytes, Error *error) {
    if (text_equal(path, "-")) {
        TRY(ranks_share_input(error));
        return read_all(STDIN_FILENO, "standard input", limit, arena, bytes, error);
    }
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return file_fail_to_read(path, errno, error);
    }
    const Status status = read_all(descriptor, path, limit, arena, bytes, error);
    close(descriptor);
    return status;
}

void file_make_folder(const char *path) {
    if (ranks_self() == 0) {
        mkdir(path, ACCESSPERMS);
    }
}

bool file_same(const char *first, const char *second) {
    struct stat first_status;
    struct stat second_status;
    return stat(first, &first_status) == 0 && stat(second, &second_status) == 0 &&
           first_status.st_dev == second_status.st_dev &&
           first_status.st_ino == second_status.st_ino;
}
