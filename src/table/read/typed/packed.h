/* Binary numbers of any width and byte order, as cells. */
#pragma once

#include "../draft.h"

typedef enum PackedKind {
    PACKED_SIGNED,
    PACKED_UNSIGNED,
    PACKED_FLOAT,
} PackedKind;

typedef struct PackedType {
    PackedKind kind;
    size_t size;     /* 1, 2, 4 or 8; a float is not of 1 */
    bool is_swapped; /* from this machine's order */
} PackedType;

/* `count` numbers, each `stride` bytes after the last. */
typedef struct PackedRun {
    PackedType type;
    const char *bytes;
    size_t stride;
    size_t count;
} PackedRun;

/* Sets the cells of `columns` drafts, whose numbers stand side by side from those of the first, on
 * any thread. False if some need a word (typed.h), and so packed_set. */
bool packed_set_plain_rows(const PackedRun *first, size_t columns, const Draft *drafts,
                           size_t first_row);

/* Sets the draft's cells from `first_row`, with words where they are needed. */
void packed_set(const PackedRun *run, Draft *draft, size_t first_row);
