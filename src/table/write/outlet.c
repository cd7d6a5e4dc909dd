#include "outlet.h"

#include <string.h>

enum {
    /* A segment's short name is its variable's first five bytes and one more, which repeats after
     * 36 segments. Its last two are spaces. */
    STEM_BYTES = 5,
    SHORT_NAME_BYTES = 8,

    RECORD_VARIABLE = 2,
    VARIABLE_RECORD_BYTES = 28, /* after its type; it ends with the short name */
};

static void write_base_36(size_t number, char *digits, size_t count) {
    for (; count > 0; number /= 36) {
        digits[--count] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"[number % 36];
    }
}

/* No real name that we write starts with @, and PSPP refuses one that is another's short name. */
readstat_variable_t *outlet_add_variable(const Outlet *outlet, readstat_type_t type, size_t width) {
    char stand_in[STEM_BYTES + 1] = {outlet->package == PACKAGE_STATA ? 'v' : '@'};
    write_base_36((size_t)outlet->writer->variables_count, stand_in + 1, STEM_BYTES - 1);
    return readstat_add_variable(outlet->writer, stand_in, type, width);
}

static void restore_names(const Outlet *outlet) {
    for (int index = 0; index < outlet->writer->variables_count; index++) {
        readstat_variable_t *variable = readstat_get_variable(outlet->writer, index);
        snprintf(variable->name, sizeof variable->name, "%s", outlet->names[index]);
    }
}

static void write_variable_record(Outlet *outlet, const void *bytes) {
    char record[VARIABLE_RECORD_BYTES];
    memcpy(record, bytes, sizeof record);
    char *name = record + sizeof record - SHORT_NAME_BYTES;
    if (name[STEM_BYTES] != ' ') {
        write_base_36(outlet->segments++, name + STEM_BYTES, SHORT_NAME_BYTES - STEM_BYTES);
    }
    fwrite_unlocked(record, 1, sizeof record, outlet->stream);
}

ssize_t outlet_write(const void *bytes, size_t size, void *context) {
    Outlet *outlet = context;
    if (!outlet->has_started) {
        restore_names(outlet);
        outlet->has_started = true;
    }

    if (outlet->awaits_variable && size == VARIABLE_RECORD_BYTES) {
        write_variable_record(outlet, bytes);
    } else {
        fwrite_unlocked(bytes, 1, size, outlet->stream);
    }
    outlet->awaits_variable = outlet->package != PACKAGE_STATA && size == sizeof(int32_t) &&
                              memcmp(bytes, &(int32_t){RECORD_VARIABLE}, size) == 0;
    return (ssize_t)size;
}
