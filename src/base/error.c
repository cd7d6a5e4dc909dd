#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

void error_set(Error *error, const char *format, ...) {
    /* The arguments may quote the message that is being replaced. */
    Error fresh;
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(fresh.message, sizeof fresh.message, format, arguments);
    va_end(arguments);
    *error = fresh;
}

void error_prefix(Error *error, const char *format, ...) {
    Error prefix;
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(prefix.message, sizeof prefix.message, format, arguments);
    va_end(arguments);
    error_set(error, "%s%s", prefix.message, error->message);
}
