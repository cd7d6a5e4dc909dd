#include "reader.h"

#include "base/limits.h"

static void add_sentence(Arena *arena, Texts *list, const char *sentence) {
    ARENA_APPEND(arena, list->items, list->count, sentence);
}

void reader_note(const Reader *reader, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_sentence(reader->arena, &reader->reading->notes,
                 arena_format_list(reader->arena, format, arguments));
    va_end(arguments);
}

void reader_warn(const Reader *reader, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_sentence(reader->arena, &reader->reading->warnings,
                 arena_format_list(reader->arena, format, arguments));
    va_end(arguments);
}

const char *reader_place(const Reader *reader) {
    const FileFormat format = reader->reading->format;
    return format == FORMAT_DELIMITED || format == FORMAT_JSON_LINES ? "line" : "row";
}

Status reader_fail_damaged(const Reader *reader, const char *cause) {
    return FAIL(&reader->task->error, "%s is damaged or cut off (%s). Save or download it again.",
                reader->name, cause);
}

Status reader_fail_limit(const Reader *reader, size_t limit, const char *things) {
    return FAIL(&reader->task->error,
                "%s is over the limit of %s %s. Split it, or leave some of it out.", reader->name,
                number_grouped(limit).text, things);
}

Status reader_fail_long_cell(const Reader *reader, size_t line) {
    return FAIL(&reader->task->error,
                "A cell on line %zu of %s is over the limit of %zu MB. Shorten it, or look there "
                "for a quote that is not closed.",
                line, reader->name, LIMIT_CELL_BYTES >> 20);
}

Status reader_fail_large_cell(const Reader *reader) {
    return reader_fail_limit(reader, LIMIT_CELL_BYTES >> 20, "MB in one cell");
}

Status reader_fail_unpacked_size(const Reader *reader) {
    return FAIL(&reader->task->error,
                "%s is over the limit of %zu GB when unpacked. Split it, or save it as plain CSV, "
                "which may be larger.",
                reader->name, LIMIT_UNPACKED_BYTES >> 30);
}

Status reader_fail_memory(const Reader *reader) {
    return FAIL(&reader->task->error,
                "Out of memory while reading %s. Close other programs, or split the file.",
                reader->name);
}

Status reader_fail_changed(const Reader *reader) {
    return FAIL(&reader->task->error,
                "%s changed while it was being read. Wait until it is saved, and open it again.",
                reader->name);
}

Status reader_fail_no_rows(const Reader *reader) {
    return FAIL(&reader->task->error,
                "%s has no rows of data. If its only row is data and not names, add header=0.",
                reader->name);
}
