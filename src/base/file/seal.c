#include "base/seal.h"

#include "base/macros.h"
#include "base/path.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/xattr.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    CHUNK_BYTES = 1 << 18,
    LIST_BYTES = 1 << 20, /* some 30,000 records; a full list becomes the older of the two */
};

static const char attribute[] = "user.asterism.seal";
static const char *const lists[] = {"seals", "seals.old"};
static const char kind_letters[] = {[SEAL_OUTPUT] = 'O', [SEAL_ATTACHMENT] = 'A'};

/* The kind's letter, the digits and a newline. */
typedef struct Record {
    char text[sizeof(Seal) + 2];
} Record;

static Status hash_file(int descriptor, const char *name, Seal *seal, Task *task) {
    SCRATCH(scratch);
    char *chunk = ARENA_ARRAY(scratch, char, CHUNK_BYTES);
    TRY(arena_check(scratch, &task->error));

    XXH3_state_t state;
    XXH3_128bits_reset(&state);
    XXH3_128bits_update(&state, name, strlen(name) + 1);
    ssize_t count;
    while ((count = TEMP_FAILURE_RETRY(read(descriptor, chunk, CHUNK_BYTES))) > 0) {
        XXH3_128bits_update(&state, chunk, (size_t)count);
        TRY(task_check(task));
    }
    if (count == 0) {
        const XXH128_hash_t hash = XXH3_128bits_digest(&state);
        snprintf(seal->digits, sizeof seal->digits, "%016" PRIx64 "%016" PRIx64, hash.high64,
                 hash.low64);
    }
    return STATUS_OK;
}

Status seal_compute(const char *path, const char *name, Seal *seal, Task *task) {
    *seal = (Seal){""};
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) {
        return STATUS_OK;
    }
    const Status status = hash_file(descriptor, name, seal, task);
    close(descriptor);
    return status;
}

bool seal_equal(const Seal *first, const Seal *second) {
    return first->digits[0] != '\0' && text_equal(first->digits, second->digits);
}

static Record record_of(const Seal *seal, SealKind kind) {
    Record record;
    snprintf(record.text, sizeof record.text, "%c%s\n", kind_letters[kind], seal->digits);
    return record;
}

/* One appending write, so that runs side by side keep each other's records. */
static void add_to_list(const Record *record) {
    SCRATCH(scratch);
    const char *folder = path_state_folder(scratch);
    if (folder == NULL) {
        return;
    }
    const char *path = arena_format(scratch, "%s/%s", folder, lists[0]);
    const int descriptor = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
    if (descriptor < 0) {
        return;
    }
    if (write(descriptor, record->text, strlen(record->text)) > 0 &&
        lseek(descriptor, 0, SEEK_CUR) > LIST_BYTES) {
        rename(path, arena_format(scratch, "%s/%s", folder, lists[1]));
    }
    close(descriptor);
}

void seal_record(const char *path, const Seal *seal, SealKind kind) {
    if (seal->digits[0] != '\0') {
        const Record record = record_of(seal, kind);
        setxattr(path, attribute, record.text, strlen(record.text), 0);
        add_to_list(&record);
    }
}

static SealKind kind_in(const Record *record, const Seal *seal) {
    if (strncmp(record->text + 1, seal->digits, sizeof seal->digits - 1) != 0) {
        return SEAL_NONE;
    }
    return record->text[0] == kind_letters[SEAL_ATTACHMENT] ? SEAL_ATTACHMENT : SEAL_OUTPUT;
}

/* The latest record counts. */
static SealKind find_in_list(const char *path, const Seal *seal) {
    FILE *list = fopen(path, "re");
    if (list == NULL) {
        return SEAL_NONE;
    }
    SealKind kind = SEAL_NONE;
    for (Record record; fgets(record.text, sizeof record.text, list) != NULL;) {
        kind = kind_in(&record, seal) ?: kind;
    }
    fclose(list);
    return kind;
}

SealKind seal_find(const char *path, const Seal *seal) {
    if (seal->digits[0] == '\0') {
        return SEAL_NONE;
    }
    Record record = {""};
    getxattr(path, attribute, record.text, sizeof record.text - 1);
    SealKind kind = kind_in(&record, seal);

    SCRATCH(scratch);
    const char *folder = kind == SEAL_NONE ? path_state_folder(scratch) : NULL;
    for (size_t index = 0; folder != NULL && kind == SEAL_NONE && index < COUNT_OF(lists);
         index++) {
        kind = find_in_list(arena_format(scratch, "%s/%s", folder, lists[index]), seal);
    }
    return kind;
}

bool seal_is_on(const char *path) {
    return getxattr(path, attribute, NULL, 0) > 0;
}
