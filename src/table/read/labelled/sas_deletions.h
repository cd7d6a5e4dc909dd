/* Rows that were deleted in place stay in a .sas7bdat file, with a mark that ReadStat 1.1.8 does
 * not know: it gives plain ones as data, and stops at a packed one. */
#pragma once

#include "../bytes/byte_stream.h"

/* All zero for a file without any. */
typedef struct SasDeletions {
    size_t *rows; /* of a plain file, rising */
    size_t row_count;
    size_t *marks; /* where those of a packed file are, rising */
    size_t mark_count;
    size_t row_limit; /* how many ReadStat will come to */
} SasDeletions;

/* Fails unless it finds as many as the file states. Leaves the stream at its start. */
MUST_CHECK Status sas_deletions_scan(ByteStream *stream, Arena *arena, SasDeletions *deletions);

/* Changes bytes that ReadStat has asked for from `offset`, so that it passes over packed ones. */
void sas_deletions_amend(const SasDeletions *deletions, size_t offset, char *bytes, size_t size);

/* `row` is as ReadStat counts, from 0. */
bool sas_deletions_have(const SasDeletions *deletions, size_t row);
