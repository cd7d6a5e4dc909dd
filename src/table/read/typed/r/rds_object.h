/* R's serialisation in XDR, versions 2 and 3 ("R Internals", section 1.8), as a tree. Values stay
 * in the file, and nothing is evaluated.
 *
 * librdata would not serve: it refuses list columns and most compact (ALTREP) vectors, drops
 * labels, and misreads dates stored as integers and text made by as.character. */
#pragma once

#include "../../bytes/byte_stream.h"
#include "base/buffer.h"

/* By R's own numbers. The others are passed over. */
typedef enum RType {
    R_SYMBOL = 1,
    R_PAIRS = 2,
    R_STRING = 9,
    R_LOGICALS = 10,
    R_INTEGERS = 13,
    R_DOUBLES = 14,
    R_STRINGS = 16,
    R_LIST = 19,
} RType;

/* NULL is R's NULL. */
typedef struct RObject RObject;
struct RObject {
    RType type;
    size_t length;
    size_t offset; /* of a vector's values */
    const RObject *attributes;
    const RObject **items; /* of a list or pairs */
    const char **tags;     /* of pairs */
    const char *name;      /* of a symbol */

    bool is_sequence; /* its numbers are not stored, but go from `start` by `step` */
    double start;
    double step;
    bool is_spelled; /* its numbers stand for their text */
};

/* Start with the stream and the arena. */
typedef struct RFile {
    ByteStream stream;
    Arena *arena;
    const char *encoding; /* of texts that name none */
    const RObject **references;
    size_t reference_count;
} RFile;

MUST_CHECK Status rds_parse(RFile *file, const RObject **object);

/* NULL if it has none of that name. */
const RObject *rds_attribute(const RObject *object, const char *name);

bool rds_has_numbers(const RObject *object);

/* Values are taken in order, from where the stream was put by rds_seek. NA is NaN, or empty. */
void rds_seek(RFile *file, const RObject *vector);
MUST_CHECK Status rds_take_number(RFile *file, const RObject *vector, size_t index, double *number);
MUST_CHECK Status rds_take_text(RFile *file, const RObject *vector, size_t index, Buffer *text);

/* All of a vector's values as texts, in the arena; none if it is no vector. */
MUST_CHECK Status rds_texts(RFile *file, const RObject *vector, Arena *arena, Texts *texts);
