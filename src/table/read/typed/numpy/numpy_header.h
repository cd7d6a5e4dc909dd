/* The header of a .npy file: a Python literal with the array's type, order and shape
 * (numpy.lib.format, versions 1 to 3). */
#pragma once

#include "../../bytes/source.h"
#include "../packed.h"

enum {
    NUMPY_MOST_AXES = 64,
};

/* A named part of each item, or the whole of it. */
typedef struct NumpyField {
    const char *name; /* "" for the whole */
    PackedType type;  /* of a complex number's halves */
    bool is_complex;
    size_t offset;
    size_t count; /* above 1 for an array within the item */
} NumpyField;

typedef struct NumpyHeader {
    NumpyField *fields;
    size_t field_count;
    size_t item_size;
    bool is_fortran; /* the first axis varies fastest */
    size_t shape[NUMPY_MOST_AXES];
    size_t axes;
    size_t data_offset;
} NumpyHeader;

/* Fails for anything but numbers. Sizes that overflow become SIZE_MAX. */
MUST_CHECK Status numpy_header_read(const Reader *reader, const Source *source, Arena *arena,
                                    NumpyHeader *header);

static inline size_t numpy_product(size_t first, size_t second) {
    size_t product;
    return __builtin_mul_overflow(first, second, &product) ? SIZE_MAX : product;
}
