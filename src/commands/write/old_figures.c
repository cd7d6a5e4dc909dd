#include "old_figures.h"

#include "base/file.h"
#include "base/path.h"
#include "base/ranks.h"
#include "base/seal.h"
#include "base/text.h"

#include <dirent.h>
#include <endian.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

enum {
    LARGEST_FILE = 64 << 20,
    LISTED_NAMES = 4,
    PNG_SIGNATURE_BYTES = 8,
    PNG_HEADER_BYTES = 33,
    CHUNK_FRAME_BYTES = 12, /* a length, a type and a checksum */
};

static const char name_start[] = "figure-";
static const char credit[] = "\n\nMade with asterism ";

/* What follows the header in a report's PNG: 150 dpi, and then cairo's white background. libpng,
 * and so any program that saves the picture again, would put the background first. */
static const char first_chunks[] = "\0\0\0\x09pHYs\0\0\x17\x12\0\0\x17\x12\x01\x67\x9f\xd2\x52"
                                   "\0\0\0\x06"
                                   "bKGD";

/* N for figure-N.png, and otherwise 0. */
static size_t figure_number(const char *name) {
    if (!text_starts_with(name, name_start)) {
        return 0;
    }
    const char *digits = name + strlen(name_start);
    const bool fits = digits[0] != '0' && text_equal(digits + strspn(digits, "0123456789"), ".png");
    return fits ? strtoul(digits, NULL, 10) : 0;
}

static uint32_t big_endian_at(const char *bytes) {
    uint32_t value;
    memcpy(&value, bytes, sizeof value);
    return be32toh(value);
}

static bool has_whole_chunks(Bytes png) {
    size_t offset = PNG_SIGNATURE_BYTES;
    while (png.size - offset >= CHUNK_FRAME_BYTES) {
        const char *type = png.data + offset + 4;
        const size_t length = big_endian_at(png.data + offset);
        if (length > png.size - offset - CHUNK_FRAME_BYTES ||
            crc32_z(0, (const Bytef *)type, length + 4) != big_endian_at(type + 4 + length)) {
            return false;
        }
        offset += CHUNK_FRAME_BYTES + length;
    }
    return offset == png.size;
}

static bool read_regular(const char *path, Arena *arena, Bytes *bytes) {
    struct stat status;
    Error unreadable;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
           file_read(path, LARGEST_FILE, arena, bytes, &unreadable) == STATUS_OK;
}

static bool is_encoded_as_ours(const char *path) {
    SCRATCH(scratch);
    Bytes png;
    return read_regular(path, scratch, &png) && png.size > PNG_HEADER_BYTES + sizeof first_chunks &&
           memcmp(png.data + PNG_HEADER_BYTES, first_chunks, sizeof first_chunks - 1) == 0 &&
           has_whole_chunks(png);
}

static bool is_report(const char *path) {
    SCRATCH(scratch);
    Bytes page;
    return read_regular(path, scratch, &page) &&
           text_starts_with(strchrnul(page.data, '\n'), credit);
}

static int by_number(const void *first, const void *second) {
    return strverscmp(((const OldFigure *)first)->path, ((const OldFigure *)second)->path);
}

static void list_figures(OldFigures *figures, Arena *arena) {
    DIR *entries = opendir(figures->folder);
    if (entries == NULL) {
        return;
    }
    for (const struct dirent *entry = readdir(entries); entry != NULL; entry = readdir(entries)) {
        const char *path = arena_format(arena, "%s/%s", figures->folder, entry->d_name);
        struct stat status;
        if (figure_number(entry->d_name) > 0 && lstat(path, &status) == 0 &&
            S_ISREG(status.st_mode)) {
            ARENA_APPEND(arena, figures->items, figures->count, (OldFigure){.path = path});
        }
    }
    closedir(entries);
    if (figures->count > 1) {
        qsort(figures->items, figures->count, sizeof *figures->items, by_number);
    }
}

Status old_figures_find(const char *page, const char *folder, Arena *arena, OldFigures *figures,
                        Task *task) {
    *figures = (OldFigures){.folder = folder};
    if (ranks_self() == 0) {
        list_figures(figures, arena);
    }

    /* A report from release 0.1.0 or from another machine left no seals. Its figures are known by
     * the page beside them, by numbers that run on from 1, and by their encoding. */
    const bool lacks_seals = figures->count > 0 && !seal_is_on(page) && is_report(page);
    for (size_t index = 0; index < figures->count; index++) {
        OldFigure *figure = &figures->items[index];
        const char *name = path_name(figure->path);
        Seal seal;
        TRY(seal_compute(figure->path, name, &seal, task));
        const SealKind kind = seal_find(figure->path, &seal);
        figure->is_ours = kind == SEAL_ATTACHMENT ||
                          (kind == SEAL_NONE && lacks_seals && figure_number(name) == index + 1 &&
                           is_encoded_as_ours(figure->path));
    }
    return arena_check(arena, &task->error);
}

bool old_figures_replace(OldFigures *figures, const char *path) {
    for (size_t index = 0; index < figures->count; index++) {
        OldFigure *figure = &figures->items[index];
        if (text_equal(path_name(figure->path), path_name(path))) {
            figure->is_replaced = true;
            return figure->is_ours;
        }
    }
    return false;
}

void old_figures_remove(const OldFigures *figures, Report *report) {
    SCRATCH(scratch);
    const char **left = NULL;
    size_t left_count = 0;
    size_t removed = 0;
    for (size_t index = 0; index < figures->count; index++) {
        const OldFigure *figure = &figures->items[index];
        if (figure->is_replaced) {
            continue;
        }
        if (figure->is_ours && unlink(figure->path) == 0) {
            removed++;
        } else {
            ARENA_APPEND(scratch, left, left_count, path_name(figure->path));
        }
    }

    if (removed > 0) {
        rmdir(figures->folder); /* if it is empty now */
        report_aside(report, "Removed %s of the earlier report.",
                     text_count(scratch, removed, "figure"));
    }
    if (left_count > 0) {
        report_warn(report,
                    "%s also holds %s, which this report does not show. Look before you hand the "
                    "folder on.",
                    path_name(figures->folder),
                    text_list(scratch, left, left_count, "and", LISTED_NAMES));
    }
}
