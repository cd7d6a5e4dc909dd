/* What ReadStat 1.1.8 gets wrong in the dictionary that starts an SPSS file. */
#pragma once

#include "../bytes/byte_stream.h"

typedef struct SpssDictionary {
    /* A name that iconv knows, or NULL. ReadStat heeds only the number of the code page, which many
     * files leave at "ASCII", and has the wrong names for the Far Eastern ones. */
    const char *encoding;
    size_t widths_offset; /* of the list of texts over 255 bytes wide; 0 if there is none */
} SpssDictionary;

/* Leaves the stream at its start. */
SpssDictionary spss_dictionary_scan(ByteStream *stream, Arena *arena);

/* Changes bytes that ReadStat has asked for from `offset`, where it would stumble on them. */
void spss_dictionary_amend(const SpssDictionary *dictionary, size_t offset, char *bytes,
                           size_t size);
