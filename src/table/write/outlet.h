/* Where ReadStat's bytes go, and where the names that it would spoil are put right.
 *
 * An SPSS variable has a short name besides its real one, and so has each hidden segment of a text
 * of over 255 bytes. ReadStat cuts these from the real names, through characters and whether or not
 * they clash, and readers then lose columns. So each variable is added under a distinct stand-in,
 * from which ReadStat makes the short names before it writes anything, and gets its real name with
 * the first bytes. */
#pragma once

#include "writers.h"

#include <readstat.h>

/* Start with the first four members. */
typedef struct Outlet {
    FILE *stream;
    Package package;
    readstat_writer_t *writer;
    const char *const *names; /* by variable */

    bool has_started;
    bool awaits_variable; /* the last bytes were the type of a variable's record */
    size_t segments;
} Outlet;

/* Adds the next variable. */
readstat_variable_t *outlet_add_variable(const Outlet *outlet, readstat_type_t type, size_t width);

/* The data writer, whose context is the outlet. */
ssize_t outlet_write(const void *bytes, size_t size, void *context);
