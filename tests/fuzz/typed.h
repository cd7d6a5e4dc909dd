/* What the fuzzers of the typed formats share. */
#pragma once

#include "table/read/typed/formats.h"

#include <stdlib.h>
#include <string.h>
#include <unistr.h>

static inline bool is_sound_text(const char *text) {
    return u8_check((const uint8_t *)text, strlen(text)) == NULL;
}

/* Aborts unless the bytes give an error, or a table of finite numbers and UTF-8. */
static inline int read_typed(Status (*read)(const Reader *, const Source *), FileFormat format,
                             const uint8_t *data, size_t size) {
    SCRATCH(scratch);
    Task task = task_start(1, NULL);
    Reading reading = {.format = format};
    const Reader reader = {"fuzz", &(ReadOptions){0}, scratch, &reading, &task};
    bool is_sound = true;
    if (size == 0 ||
        read(&reader, &(Source){.data = (const char *)data, .size = size}) != STATUS_OK) {
        return 0;
    }
    for (size_t index = 0; index < reading.table.column_count; index++) {
        const Column *column = reading.table.columns[index];
        is_sound &= column->rows == reading.table.rows && is_sound_text(column->name);
        for (size_t row = 0; row < column->rows; row++) {
            is_sound &= column->numbers != NULL ? !isinf(column->numbers[row])
                                                : is_sound_text(column->levels[column->codes[row]]);
        }
    }
    if (!is_sound) {
        abort();
    }
    return 0;
}
