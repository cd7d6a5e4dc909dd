#include "archive.h"

#include "base/limits.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>
#include <zip.h>

enum {
    MOST_RELATIONSHIPS = 50000,
};

typedef struct Listing {
    Arena *arena;
    const char *folder; /* of the part whose list this is, with its last slash */
    Relationships *relationships;
} Listing;

static Status fail_in_archive(const Reader *reader, const zip_error_t *error, const char *damage) {
    const int cause = zip_error_code_zip(error);
    if (cause == ZIP_ER_MEMORY) {
        return reader_fail_memory(reader);
    }
    if (cause == ZIP_ER_NOPASSWD || cause == ZIP_ER_COMPNOTSUPP || cause == ZIP_ER_ENCRNOTSUPP) {
        return FAIL(&reader->task->error,
                    "%s has a password, or is packed in an unusual way. Open it in a spreadsheet, "
                    "and save it again without one.",
                    reader->name);
    }
    return reader_fail_damaged(reader, damage);
}

/* NULL on failure. libzip closes the stream that it is given, so that gets its own descriptor. */
static zip_source_t *open_bytes(const Source *source, zip_error_t *error) {
    if (source->data != NULL) {
        return zip_source_buffer_create(source->data, source->size, 0, error);
    }
    const int descriptor = fcntl(source->descriptor, F_DUPFD_CLOEXEC, 0);
    FILE *stream = fdopen(descriptor, "r");
    if (stream == NULL) {
        zip_error_set(error, ZIP_ER_MEMORY, errno);
        close(descriptor);
        return NULL;
    }
    zip_source_t *bytes = zip_source_filep_create(stream, 0, (zip_int64_t)source->size, error);
    if (bytes == NULL) {
        fclose(stream);
    }
    return bytes;
}

Status archive_open(const Reader *reader, const Source *source, Archive *archive) {
    zip_error_t error __attribute__((cleanup(zip_error_fini)));
    zip_error_init(&error);
    zip_source_t *bytes = open_bytes(source, &error);
    archive->reader = reader;
    archive->zip = bytes != NULL ? zip_open_from_source(bytes, ZIP_RDONLY, &error) : NULL;
    if (archive->zip == NULL) {
        zip_source_free(bytes);
        return fail_in_archive(reader, &error, "the archive has no whole list of contents");
    }
    return STATUS_OK;
}

void archive_close(Archive *archive) {
    if (archive->zip != NULL) {
        zip_discard(archive->zip);
    }
}

bool archive_has(const Archive *archive, const char *name) {
    return zip_name_locate(archive->zip, name, ZIP_FL_NOCASE) >= 0;
}

const char *archive_first_name(const Archive *archive) {
    const char *name = zip_get_name(archive->zip, 0, ZIP_FL_ENC_RAW);
    return name != NULL ? name : "";
}

static Status read_part(const Reader *reader, void *file, char *room, size_t *size) {
    const zip_int64_t count = zip_fread(file, room, *size);
    *size = (size_t)count;
    return count >= 0 ? STATUS_OK
                      : fail_in_archive(reader, zip_file_get_error(file), "the archive is corrupt");
}

Status archive_open_part(const Archive *archive, const char *name, Part *part) {
    SCRATCH(scratch);
    zip_stat_t facts;
    if (zip_stat(archive->zip, name, ZIP_FL_NOCASE, &facts) == 0) {
        part->file = zip_fopen_index(archive->zip, facts.index, 0);
    }
    if (part->file == NULL) {
        return fail_in_archive(archive->reader, zip_get_error(archive->zip),
                               arena_format(scratch, "it lacks %s", name));
    }
    if (facts.size > LIMIT_UNPACKED_BYTES) {
        return reader_fail_unpacked_size(archive->reader);
    }
    part->input = (XmlInput){read_part, part->file, facts.size};
    return STATUS_OK;
}

void archive_close_part(Part *part) {
    if (part->file != NULL) {
        zip_fclose(part->file);
    }
}

static size_t folder_length(const char *name, size_t length) {
    const char *slash = memrchr(name, '/', length);
    return slash != NULL ? (size_t)(slash + 1 - name) : 0;
}

/* A target is a relative reference, as RFC 3986 has it. */
static const char *resolve(Arena *arena, const char *folder, const char *target) {
    BUFFER(name);
    buffer_add(name, *target == '/' ? "" : folder);
    while (*target != '\0') {
        const size_t length = strcspn(target, "/");
        const size_t with_slash = length + (target[length] == '/');
        if (text_starts_with(target, "../") && name->length > 0) {
            buffer_truncate(name, folder_length(buffer_text(name), name->length - 1));
        } else if (length > 0 && !text_starts_with(target, "./")) {
            buffer_append(name, target, with_slash);
        }
        target += with_slash;
    }
    return buffer_keep(name, arena);
}

static Status note_relationship(XmlWalk *walk, const char *name, const char **attributes) {
    const Listing *listing = walk->context;
    Relationships *list = listing->relationships;
    if (!text_equal(name, "Relationship")) {
        return STATUS_OK;
    }
    if (list->count == MOST_RELATIONSHIPS) {
        return reader_fail_limit(walk->reader, MOST_RELATIONSHIPS, "parts");
    }
    const char *type = xml_attribute(attributes, "Type");
    const Relationship relationship = {
        .id = arena_text(listing->arena, xml_attribute(attributes, "Id")),
        .type = arena_text(listing->arena, type + folder_length(type, strlen(type))),
        .part = resolve(listing->arena, listing->folder, xml_attribute(attributes, "Target")),
    };
    ARENA_APPEND(listing->arena, list->items, list->count, relationship);
    return arena_check(listing->arena, &walk->reader->task->error);
}

Status archive_relationships(const Archive *archive, const char *name, Arena *arena,
                             Relationships *relationships) {
    const size_t length = folder_length(name, strlen(name));
    Listing listing = {arena, arena_slice(arena, name, length), relationships};
    const char *list_name = arena_format(arena, "%s_rels/%s.rels", listing.folder, name + length);
    *relationships = (Relationships){0};
    TRY(arena_check(arena, &archive->reader->task->error));
    if (!archive_has(archive, list_name)) {
        return STATUS_OK;
    }

    PART(part);
    TRY(archive_open_part(archive, list_name, part));
    XmlWalk walk = {.reader = archive->reader, .context = &listing, .on_start = note_relationship};
    return xml_walk(&walk, &part->input);
}
