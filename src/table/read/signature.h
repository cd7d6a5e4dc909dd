/* Knowing a file's format by its first bytes, which must be followed by a zero byte. */
#pragma once

#include "reader.h"

enum {
    SIGNATURE_SIZE = 16,
};

bool signature_is_gzip(const char *start);
bool signature_is_text(const char *start);

/* Fails for a format that cannot be read, and for text under another format's ending. */
MUST_CHECK Status signature_recognise(const Reader *reader, const char *start, FileFormat *format);
