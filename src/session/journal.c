#include "session/journal.h"

#include "base/path.h"
#include "base/text.h"
#include "session/fingerprint.h"
#include "session/script.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

static const char name_mark[] = "\n# unsaved work on ";

static Status choose_path(Journal *journal, Error *error) {
    if (journal->path != NULL) {
        return STATUS_OK;
    }
    const char *folder = path_state_folder(&journal->arena);
    if (folder == NULL) {
        return FAIL(error, "there is no writable folder for it under XDG_STATE_HOME or HOME");
    }
    /* The host is named since a cluster's machines share home folders. */
    char host[64] = "";
    gethostname(host, sizeof host - 1);
    journal->path = arena_format(&journal->arena, "%s/journal-%lld-%s-%d.aster", folder,
                                 (long long)time(NULL), host, (int)getpid());
    return arena_check(&journal->arena, error);
}

static void release(Journal *journal) {
    if (journal->exists) {
        close(journal->descriptor);
    }
    journal->exists = false;
}

/* The new file is locked before it takes the name. It is not synced: a kill cannot lose what the
 * kernel has taken, and a key should not wait for a disk. */
static Status replace_file(Journal *journal, const Buffer *script, Error *error) {
    TRY(choose_path(journal, error));
    SCRATCH(scratch);
    const char *temporary = arena_format(scratch, "%s.new", journal->path);
    const int descriptor = open(temporary, O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    if (descriptor < 0) {
        return FAIL(error, "%s", strerror(errno));
    }

    errno = ENOSPC;
    flock(descriptor, LOCK_EX | LOCK_NB);
    if (write(descriptor, script->bytes, script->length) != (ssize_t)script->length ||
        rename(temporary, journal->path) != 0) {
        error_set(error, "%s", strerror(errno));
        close(descriptor);
        unlink(temporary);
        return STATUS_FAILED;
    }
    release(journal);
    journal->descriptor = descriptor;
    journal->exists = true;
    return STATUS_OK;
}

/* A later release spells out more options, and its results may have other fingerprints. */
static bool says_the_same(const char *line, const char *earlier) {
    const char *end = strchrnul(earlier, '\n');
    static const char fingerprint[] = " " FINGERPRINT_OPTION "=";
    end = memmem(earlier, (size_t)(end - earlier), fingerprint, strlen(fingerprint)) ?: end;
    const size_t length = (size_t)(end - earlier);
    if (strncmp(line, earlier, length) != 0) {
        return false;
    }
    const char *rest = line + length;
    const size_t name = *rest == ' ' ? strspn(rest + 1, "abcdefghijklmnopqrstuvwxyz_") : 0;
    return *rest == '\n' || (name > 0 && rest[1 + name] == '=' && rest[2 + name] != '=');
}

/* The first lines differ by release, and are passed over. */
static bool continues(const char *script, const char *earlier) {
    const char *end = strstr(earlier, name_mark);
    for (earlier = strchrnul(earlier, '\n'); end != NULL && earlier < end;
         earlier = strchr(earlier + 1, '\n')) {
        script = strchr(script, '\n');
        if (script == NULL || !says_the_same(++script, earlier + 1)) {
            return false;
        }
    }
    return end != NULL;
}

/* Work that has been recovered, or done again, need not be offered any more. */
static void forget_continued(const char *script) {
    SCRATCH(scratch);
    size_t count;
    const Leftover *leftovers = journal_leftovers(scratch, &count);
    for (size_t index = 0; index < count; index++) {
        if (continues(script, leftovers[index].script)) {
            unlink(leftovers[index].path);
        }
    }
}

Status journal_update(Journal *journal, const Session *session, bool just_saved, Error *error) {
    const History *history = &session->history;
    const Dataset *dataset = session->state->dataset;
    BUFFER(script);
    script_write(script, history, NULL);
    buffer_add(script, name_mark);
    text_add_fitted(script, dataset != NULL ? dataset->name : "", SIZE_MAX, false);
    buffer_add(script, "\n");
    TRY(buffer_check(script, error));

    const uint64_t fingerprint = XXH3_64bits(script->bytes, script->length);
    journal->saved = just_saved ? fingerprint : journal->saved;
    const bool has_work = history->count > 1 && fingerprint != journal->saved;

    if (has_work && (!journal->exists || fingerprint != journal->written)) {
        if (replace_file(journal, script, error) != STATUS_OK) {
            error_prefix(error, "Work cannot be kept for recovery, so save it often: ");
            return STATUS_FAILED;
        }
        journal->written = fingerprint;
        forget_continued(buffer_text(script));
    } else if (!has_work && journal->exists) {
        unlink(journal->path);
        release(journal);
    }
    return STATUS_OK;
}

bool journal_close(Journal *journal) {
    const bool leaves_work = journal->exists;
    release(journal);
    arena_clear(&journal->arena);
    return leaves_work;
}

static bool is_left(const char *path, time_t *changed) {
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) {
        return false;
    }
    struct stat status;
    const bool in_use = flock(descriptor, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    const bool left = !in_use && fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) &&
                      status.st_nlink > 0;
    *changed = left ? status.st_mtime : 0;
    close(descriptor);
    return left;
}

void journal_parse(const char *script, Arena *arena, Leftover *leftover) {
    const char *mark = strstr(script, name_mark);
    const char *name = mark != NULL ? mark + strlen(name_mark) : "unknown data";
    leftover->name = arena_slice(arena, name, strcspn(name, "\n"));
    leftover->script = script;
    leftover->commands = 0;
    for (const char *end = strchr(script, '\n'); end != NULL; end = strchr(end + 1, '\n')) {
        leftover->commands += strchr("#\n", end[1]) == NULL;
    }
}

static int newer_first(const void *first, const void *second) {
    const Leftover *one = first;
    const Leftover *other = second;
    return one->time != other->time ? (one->time < other->time ? 1 : -1)
                                    : strcmp(other->path, one->path);
}

const Leftover *journal_leftovers(Arena *arena, size_t *count) {
    const char *folder = path_state_folder(arena);
    DIR *entries = folder != NULL ? opendir(folder) : NULL;
    Leftover *leftovers = NULL;
    *count = 0;
    if (entries == NULL) {
        return NULL;
    }

    for (const struct dirent *entry = readdir(entries); entry != NULL; entry = readdir(entries)) {
        Leftover leftover = {.path = arena_format(arena, "%s/%s", folder, entry->d_name)};
        const char *script;
        Error unreadable;
        if (text_starts_with(entry->d_name, "journal-") &&
            text_ends_with(entry->d_name, ".aster") && is_left(leftover.path, &leftover.time) &&
            script_read(leftover.path, arena, &script, &unreadable) == STATUS_OK) {
            journal_parse(script, arena, &leftover);
            ARENA_APPEND(arena, leftovers, *count, leftover);
        }
    }
    closedir(entries);
    if (*count > 1) {
        qsort(leftovers, *count, sizeof *leftovers, newer_first);
    }
    return leftovers;
}

const char *journal_describe(const Leftover *leftover, Arena *arena) {
    struct tm local;
    char when[32] = "";
    if (localtime_r(&leftover->time, &local) != NULL) {
        strftime(when, sizeof when, "%Y-%m-%d %H:%M", &local);
    }
    return arena_format(arena, "%s, %s", text_count(arena, leftover->commands, "command"), when);
}
