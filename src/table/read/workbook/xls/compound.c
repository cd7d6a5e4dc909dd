#include "compound.h"

#include "../../bytes/signature.h"
#include "base/macros.h"
#include "base/text.h"

enum {
    /* Places in the header. */
    SECTOR_SHIFT = 30,
    TABLE_SECTORS = 44,
    DIRECTORY_START = 48,
    SMALL_TABLE_START = 60,
    MORE_TABLE_SECTORS_START = 68,
    TABLE_SECTOR_LIST = 76,
    HEADER_BYTES = 512,

    /* Places in an entry of the directory, which starts with its name in UTF-16. */
    NAME_LETTERS = 32,
    ENTRY_START = 116,
    ENTRY_SIZE = 120,
    ENTRY_BYTES = 128,

    SMALL_SECTOR_BYTES = 64,
    LARGE_STREAM_BYTES = 4096, /* a smaller one is made of small sectors within the root's */
    LINK_BYTES = 4,
};

static const size_t chain_end = 0xfffffffe;

typedef struct Compound {
    const Reader *reader;
    Bytes file;
    Arena *arena;
    size_t sector_size;
    Stream table; /* of each sector's successor */
} Compound;

static Status fail_broken(const Compound *compound) {
    return reader_fail_damaged(compound->reader, "some of its sectors are missing");
}

/* The last piece may be short of a sector, but not of the stream's own bytes. */
static Status gather(const Compound *compound, Stream *stream) {
    stream->bytes = ARENA_ARRAY(compound->arena, uint8_t, stream->size);
    TRY(arena_check(compound->arena, &compound->reader->task->error));
    for (size_t done = 0; done < stream->size; done += stream->piece_size) {
        const size_t offset = stream->offsets[done / stream->piece_size];
        const size_t size = size_min(stream->piece_size, stream->size - done);
        if (offset + size > compound->file.size) {
            return fail_broken(compound);
        }
        memcpy(stream->bytes + done, compound->file.data + offset, size);
    }
    return STATUS_OK;
}

/* `size` is SIZE_MAX for a whole chain. Small sectors have a `root`, and a table of their own. */
static Status follow(const Compound *compound, const Stream *table, const Stream *root,
                     size_t sector, size_t size, Stream *stream) {
    const size_t piece_size = root != NULL ? SMALL_SECTOR_BYTES : compound->sector_size;
    size_t count = 0;
    *stream = (Stream){.piece_size = piece_size};
    for (; sector != chain_end && count * piece_size < size;
         sector = little_32(table->bytes + sector * LINK_BYTES)) {
        const size_t place = sector * piece_size;
        if (sector >= table->size / LINK_BYTES || count * piece_size > compound->file.size ||
            (root != NULL && place >= root->size)) {
            return fail_broken(compound);
        }
        ARENA_APPEND(compound->arena, stream->offsets, count,
                     root != NULL
                         ? root->offsets[place / root->piece_size] + place % root->piece_size
                         : place + piece_size);
        TRY(arena_check(compound->arena, &compound->reader->task->error));
    }
    stream->size = size_min(size, count * piece_size);
    return size == SIZE_MAX || stream->size == size ? gather(compound, stream)
                                                    : fail_broken(compound);
}

/* The header lists the table's first sectors. Each further list ends with the next one's sector. */
static Status gather_table(Compound *compound) {
    const Bytes file = compound->file;
    const size_t size = compound->sector_size;
    const size_t count = little_32(file.data + TABLE_SECTORS);
    if (count > file.size / size) {
        return fail_broken(compound);
    }
    compound->table = (Stream){.size = count * size,
                               .offsets = ARENA_ARRAY(compound->arena, size_t, count),
                               .piece_size = size};
    TRY(arena_check(compound->arena, &compound->reader->task->error));

    size_t next_list = little_32(file.data + MORE_TABLE_SECTORS_START);
    for (size_t index = 0, place = TABLE_SECTOR_LIST, end = HEADER_BYTES; index < count; index++) {
        if (place == end) {
            place = (next_list + 1) * size;
            end = place + size - LINK_BYTES;
            if (place + size > file.size) {
                return fail_broken(compound);
            }
            next_list = little_32(file.data + end);
        }
        compound->table.offsets[index] = (little_32(file.data + place) + 1) * size;
        place += LINK_BYTES;
    }
    return gather(compound, &compound->table);
}

/* NULL if there is none. */
static const uint8_t *find_entry(const Stream *directory, const char *wanted) {
    for (size_t offset = 0; offset + ENTRY_BYTES <= directory->size; offset += ENTRY_BYTES) {
        char name[NAME_LETTERS + 1] = {0};
        for (size_t letter = 0; letter < NAME_LETTERS; letter++) {
            name[letter] = (char)(directory->bytes[offset + 2 * letter] & 0x7f);
        }
        if (text_equal_ignoring_case(name, wanted)) {
            return directory->bytes + offset;
        }
    }
    return NULL;
}

static Status follow_entry(const Compound *compound, const Stream *directory, const uint8_t *entry,
                           Stream *stream) {
    const size_t start = little_32(entry + ENTRY_START);
    const size_t size = little_32(entry + ENTRY_SIZE);
    if (size >= LARGE_STREAM_BYTES) {
        return follow(compound, &compound->table, NULL, start, size, stream);
    }
    Stream root;
    Stream table;
    TRY(follow(compound, &compound->table, NULL, little_32(directory->bytes + ENTRY_START),
               little_32(directory->bytes + ENTRY_SIZE), &root));
    TRY(follow(compound, &compound->table, NULL, little_32(compound->file.data + SMALL_TABLE_START),
               SIZE_MAX, &table));
    return follow(compound, &table, &root, start, size, stream);
}

Status compound_find_workbook(const Reader *reader, Bytes file, Arena *arena, Stream *stream) {
    Compound compound = {reader, file, arena};
    const size_t shift = file.size >= HEADER_BYTES ? little_16(file.data + SECTOR_SHIFT) : 0;
    if (shift != 9 && shift != 12) {
        return fail_broken(&compound);
    }
    compound.sector_size = (size_t)1 << shift;
    Stream directory;
    TRY(gather_table(&compound));
    TRY(follow(&compound, &compound.table, NULL, little_32(file.data + DIRECTORY_START), SIZE_MAX,
               &directory));

    if (directory.size < ENTRY_BYTES) {
        return fail_broken(&compound);
    }
    const uint8_t *entry = find_entry(&directory, "Workbook") ?: find_entry(&directory, "Book");
    if (entry != NULL) {
        return follow_entry(&compound, &directory, entry, stream);
    }
    return find_entry(&directory, "EncryptedPackage") != NULL
               ? signature_refuse(reader, "a workbook with a password", CURE_PASSWORD)
               : signature_refuse(reader, "an Office document but no workbook", CURE_DOCUMENT);
}

void compound_store(const Stream *stream, char *file) {
    for (size_t done = 0; done < stream->size; done += stream->piece_size) {
        memcpy(file + stream->offsets[done / stream->piece_size], stream->bytes + done,
               size_min(stream->piece_size, stream->size - done));
    }
}
