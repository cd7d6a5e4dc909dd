#include "package.h"

#include "../escape.h"
#include "base/embedded.h"
#include "base/text.h"

#include <zip.h>

#define DECLARATION "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n"

/* Every part is dated noon on 1 January 1980, in the bits of MS-DOS. */
enum {
    FIXED_TIME = 12 << 11,
    FIXED_DATE = 1 << 5 | 1,
};

typedef struct Parts {
    Arena *arena;
    Attachment *items;
    size_t count;
} Parts;

static void add_fixed(Parts *parts, const char *name, const char *source) {
    const EmbeddedFile *file = embedded_find(source);
    ARENA_APPEND(parts->arena, parts->items, parts->count,
                 (Attachment){name, file->data, file->size});
}

static void add_written(Parts *parts, const char *name, const Buffer *text) {
    ARENA_APPEND(parts->arena, parts->items, parts->count,
                 (Attachment){name, buffer_keep(text, parts->arena), text->length});
}

/* Without an author or a date. */
static void add_properties(Parts *parts, const char *title) {
    BUFFER(xml);
    buffer_add(
        xml, DECLARATION
        "<cp:coreProperties "
        "xmlns:cp=\"http://schemas.openxmlformats.org/package/2006/metadata/core-properties\" "
        "xmlns:dc=\"http://purl.org/dc/elements/1.1/\"><dc:title>");
    escape_add(xml, title);
    buffer_add(xml, "</dc:title></cp:coreProperties>\n");
    add_written(parts, "docProps/core.xml", xml);
}

static void relate(Buffer *xml, const char *id, const char *type, const char *target) {
    buffer_format(xml,
                  "<Relationship Id=\"%s\" Type=\"http://schemas.openxmlformats.org/"
                  "officeDocument/2006/relationships/%s\" Target=\"%s\"/>\n",
                  id, type, target);
}

static void add_relationships(Parts *parts, const Manuscript *manuscript) {
    BUFFER(xml);
    buffer_add(xml, DECLARATION
               "<Relationships "
               "xmlns=\"http://schemas.openxmlformats.org/package/2006/relationships\">\n");
    relate(xml, "styles", "styles", "styles.xml");
    relate(xml, "settings", "settings", "settings.xml");
    relate(xml, "header", "header", "header.xml");
    for (size_t index = 0; index < manuscript->attachment_count; index++) {
        relate(xml, arena_format(parts->arena, "picture%zu", index + 1), "image",
               manuscript->attachments[index].name);
    }
    buffer_add(xml, "</Relationships>\n");
    add_written(parts, "word/_rels/document.xml.rels", xml);
}

static Parts gather(const Manuscript *manuscript) {
    Parts parts = {manuscript->arena};
    add_fixed(&parts, "[Content_Types].xml", "report/content-types.xml");
    add_fixed(&parts, "_rels/.rels", "report/relationships.xml");
    add_written(&parts, "word/document.xml", manuscript->text);
    add_relationships(&parts, manuscript);
    add_fixed(&parts, "word/styles.xml", "report/styles.xml");
    add_fixed(&parts, "word/settings.xml", "report/settings.xml");
    add_fixed(&parts, "word/header.xml", "report/header.xml");
    add_properties(&parts, manuscript->title);
    for (size_t index = 0; index < manuscript->attachment_count; index++) {
        Attachment picture = manuscript->attachments[index];
        picture.name = arena_format(parts.arena, "word/%s", picture.name);
        ARENA_APPEND(parts.arena, parts.items, parts.count, picture);
    }
    return parts;
}

static bool pack_part(zip_t *zip, const Attachment *part) {
    zip_source_t *source = zip_source_buffer(zip, part->bytes, part->size, 0);
    const zip_int64_t index = source != NULL ? zip_file_add(zip, part->name, source, 0) : -1;
    if (index < 0) {
        zip_source_free(source);
        return false;
    }
    const zip_int32_t method = text_ends_with(part->name, ".png") ? ZIP_CM_STORE : ZIP_CM_DEFLATE;
    return zip_set_file_compression(zip, (zip_uint64_t)index, method, 0) == 0 &&
           zip_file_set_dostime(zip, (zip_uint64_t)index, FIXED_TIME, FIXED_DATE, 0) == 0;
}

static bool pack(const Parts *parts, zip_source_t *archive) {
    zip_t *zip = zip_open_from_source(archive, ZIP_TRUNCATE, NULL);
    if (zip == NULL) {
        return false;
    }
    zip_source_keep(archive); /* which closing would free */

    bool packed = true;
    for (size_t index = 0; packed && index < parts->count; index++) {
        packed = pack_part(zip, &parts->items[index]);
    }
    if (!packed || zip_close(zip) != 0) {
        zip_discard(zip);
        return false;
    }
    return true;
}

static bool read_back(zip_source_t *archive, Buffer *bytes) {
    if (zip_source_open(archive) != 0) {
        return false;
    }
    char piece[BUFSIZ];
    zip_int64_t size;
    while ((size = zip_source_read(archive, piece, sizeof piece)) > 0) {
        buffer_append(bytes, piece, (size_t)size);
    }
    return zip_source_close(archive) == 0 && size == 0;
}

Status package_write(Manuscript *manuscript, Task *task) {
    const Parts parts = gather(manuscript);
    TRY(arena_check(manuscript->arena, &task->error));
    buffer_truncate(manuscript->text, 0);
    manuscript->attachment_count = 0;

    /* The archive lies in memory, so nothing else can run out. */
    zip_source_t *archive = zip_source_buffer_create(NULL, 0, 0, NULL);
    manuscript->text->failed |=
        archive == NULL || !pack(&parts, archive) || !read_back(archive, manuscript->text);
    zip_source_free(archive);
    return buffer_check(manuscript->text, &task->error);
}
