/* The one place where a file takes another's place. */
#include "base/file.h"

#include "backup.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/random.h"
#include "base/ranks.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/xattr.h>
#include <unistd.h>

static const char access_list[] = "system.posix_acl_access";

static Status fail_to_write(const char *path, int cause, Error *error) {
    const char *cure = cause == ENOENT   ? "Make its folder first."
                       : cause == ENOSPC ? "Free some space, or write elsewhere."
                                         : "Choose another name or folder.";
    return FAIL(error, "Cannot write %s: %s. %s", path, strerror(cause), cure);
}

/* Nobody may read the new file who could not read the old. */
static void copy_permissions(int descriptor, const char *old_path, const struct stat *old) {
    const bool same_group = fchown(descriptor, old->st_uid, old->st_gid) == 0 ||
                            fchown(descriptor, (uid_t)-1, old->st_gid) == 0;
    const mode_t as_others = (old->st_mode & S_IRWXO) << 3;
    const mode_t allowed = same_group ? ACCESSPERMS : S_IRWXU | as_others | S_IRWXO;

    char list[BUFSIZ];
    const ssize_t size = getxattr(old_path, access_list, list, sizeof list);
    if (size > 0) {
        fsetxattr(descriptor, access_list, list, (size_t)size, 0);
    } else {
        fremovexattr(descriptor, access_list);
    }
    fchmod(descriptor, old->st_mode & allowed);
}

/* `old` is NULL where there is no file yet. */
static Status open_temporary(Output *output, const struct stat *old, Error *error) {
    Arena *arena = &output->arena;
    const uint64_t tag = random_derive((uint64_t)getpid(), (uint64_t)(1e9 * task_clock()));
    const char *path =
        arena_format(arena, "%s/.asterism-%08x", path_folder(arena, output->path), (unsigned)tag);
    TRY(arena_check(arena, error));

    const int descriptor =
        open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, old != NULL ? 0600 : DEFFILEMODE);
    if (descriptor < 0) {
        return fail_to_write(output->path, errno, error);
    }
    output->temporary_path = path;
    if (old != NULL) {
        copy_permissions(descriptor, output->path, old);
    }
    output->stream = fdopen(descriptor, "w");
    if (output->stream == NULL) {
        close(descriptor);
        return FAIL(error, OUT_OF_MEMORY);
    }
    return STATUS_OK;
}

Status output_open(Output *output, const char *path, Error *error) {
    if (ranks_self() > 0) {
        output->stream = fopen("/dev/null", "we");
        return output->stream != NULL ? STATUS_OK : fail_to_write(path, errno, error);
    }

    struct stat old;
    const bool replaces = stat(path, &old) == 0;
    if (replaces ? access(path, W_OK) != 0 : errno != ENOENT) {
        return fail_to_write(path, errno, error);
    }
    if (replaces && !S_ISREG(old.st_mode)) {
        return FAIL(error, "Cannot write %s: it is not a regular file. Choose another name.", path);
    }
    /* Through a symbolic link it is the target that is written, as a plain write would. */
    output->path = path_follow_links(&output->arena, path);
    return open_temporary(output, replaces ? &old : NULL, error);
}

static bool is_input(const OutputGuard *guard, const char *path) {
    for (size_t index = 0; guard != NULL && index < guard->input_count; index++) {
        if (file_same(guard->inputs[index], path)) {
            return true;
        }
    }
    return false;
}

/* Decides what becomes of the old file. That means reading it, so it is done while the task can
 * still be cancelled. */
static Status inspect_old_file(Output *output, Task *task) {
    const char *path = output->path;
    if (stat(path, &output->inspected) != 0 || output->inspected.st_size == 0 ||
        output->old_is_ours) {
        return STATUS_OK;
    }
    Seal old;
    TRY(seal_compute(path, path_name(path), &old, task));
    if (seal_equal(&old, &output->seal) || seal_find(path, &old) != SEAL_NONE) {
        return STATUS_OK;
    }
    if (is_input(task->guard, path)) {
        return FAIL(&task->error,
                    "%s holds data that this script goes on to read, and is not known as "
                    "asterism's own unchanged output, so it is not overwritten. Choose another "
                    "name, or delete the file first.",
                    path_name(path));
    }
    output->keeps_old = true;
    return backup_find(path, &old, &output->arena, &output->backup, task);
}

Status output_finish(Output *output, Task *task) {
    TRY(memory_check(&task->error));
    FILE *stream = output->stream;
    if (ranks_self() > 0 || stream == NULL) {
        return STATUS_OK;
    }
    if (fflush(stream) != 0 || ferror(stream) || fsync(fileno(stream)) != 0) {
        return fail_to_write(output->path, errno, &task->error);
    }
    output->stream = NULL;
    if (fclose(stream) != 0) {
        return fail_to_write(output->path, errno, &task->error);
    }

    TRY(seal_compute(output->temporary_path, path_name(output->path), &output->seal, task));
    TRY(inspect_old_file(output, task));
    seal_record(output->temporary_path, &output->seal,
                output->is_attachment ? SEAL_ATTACHMENT : SEAL_OUTPUT);
    return memory_check(&task->error);
}

static bool is_unchanged(const struct stat *before, const struct stat *now) {
    return before->st_ino == now->st_ino && before->st_size == now->st_size &&
           before->st_mtim.tv_sec == now->st_mtim.tv_sec &&
           before->st_mtim.tv_nsec == now->st_mtim.tv_nsec;
}

/* Another program may have written the file since it was inspected. */
static bool needs_backup(const Output *output) {
    struct stat now;
    if (stat(output->path, &now) != 0) {
        return false;
    }
    return !is_unchanged(&output->inspected, &now) || (output->keeps_old && output->backup == NULL);
}

static Status take_place(Output *output, Task *task) {
    const char *path = output->path;
    const bool makes_backup = needs_backup(output);
    const char *backup = makes_backup ? backup_make(path, &output->arena) : output->backup;
    if (makes_backup && backup == NULL) {
        const int cause = errno;
        TRY(arena_check(&output->arena, &task->error));
        return FAIL(&task->error,
                    "Cannot write %s, since what it holds cannot be kept beside it: %s. Choose "
                    "another name, or delete the file first.",
                    path, strerror(cause));
    }
    if (rename(output->temporary_path, path) != 0) {
        const Status status = fail_to_write(path, errno, &task->error);
        if (makes_backup) {
            backup_undo(path, backup);
        }
        return status;
    }
    output->temporary_path = NULL;

    OutputGuard *guard = task->guard;
    if (backup != NULL && guard != NULL) {
        ARENA_APPEND(guard->arena, guard->backups, guard->backup_count,
                     arena_text(guard->arena, backup));
    }
    return STATUS_OK;
}

/* No rank is still reading the old file when it goes, and none looks for the new one too soon. */
Status output_commit(Output *output, Task *task) {
    Error *error = &task->error;
    const Status finished = output_finish(output, task);
    TRY(ranks_agree(finished == STATUS_OK ? task_pledge(task) : finished, "flush", error));
    return ranks_agree(ranks_self() == 0 ? take_place(output, task) : STATUS_OK, "commit", error);
}

void output_discard(Output *output) {
    if (output->stream != NULL) {
        fclose(output->stream);
    }
    if (output->temporary_path != NULL) {
        unlink(output->temporary_path);
    }
    arena_clear(&output->arena);
    *output = (Output){0};
}

Status file_write(const char *path, const char *data, size_t size, Task *task) {
    OUTPUT(output);
    TRY(output_open(output, path, &task->error));
    fwrite(data, 1, size, output->stream);
    return output_commit(output, task);
}
