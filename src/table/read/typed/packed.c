#include "packed.h"

#include "base/macros.h"
#include "packed_kernel.h"
#include "typed.h"

#include <inttypes.h>
#include <stdio.h>

typedef union Packed {
    char bytes[sizeof(double)];
    int8_t signed_8;
    int16_t signed_16;
    int32_t signed_32;
    int64_t signed_64;
    uint8_t unsigned_8;
    uint16_t unsigned_16;
    uint32_t unsigned_32;
    uint64_t unsigned_64;
    float float_32;
    double float_64;
} Packed;

#define INLINE static inline __attribute__((always_inline))

INLINE Packed load(const char *bytes, PackedType type) {
    Packed packed;
    memcpy(packed.bytes, bytes, type.size);
    for (size_t index = 0; type.is_swapped && index < type.size; index++) {
        packed.bytes[index] = bytes[type.size - 1 - index];
    }
    return packed;
}

/* IEEE 754's binary16: a sign, five bits of exponent and ten of fraction. */
INLINE double from_half(uint16_t bits) {
    const unsigned exponent = bits >> 10 & 31U;
    const int64_t fraction = bits & 1023;
    const double size = exponent == 31  ? (fraction == 0 ? (double)INFINITY : (double)NAN)
                        : exponent == 0 ? (double)fraction * 0x1p-24
                                        : (double)((1024 + fraction) << exponent) * 0x1p-25;
    return bits >> 15 ? -size : size;
}

INLINE double value_of(const Packed *packed, PackedType type) {
    if (type.kind == PACKED_FLOAT) {
        return type.size == 2   ? from_half(packed->unsigned_16)
               : type.size == 4 ? (double)packed->float_32
                                : packed->float_64;
    }
    if (type.kind == PACKED_SIGNED) {
        return type.size == 1   ? (double)packed->signed_8
               : type.size == 2 ? (double)packed->signed_16
               : type.size == 4 ? (double)packed->signed_32
                                : (double)packed->signed_64;
    }
    return type.size == 1   ? (double)packed->unsigned_8
           : type.size == 2 ? (double)packed->unsigned_16
           : type.size == 4 ? (double)packed->unsigned_32
                            : (double)packed->unsigned_64;
}

INLINE bool convert(const PackedRun *run, PackedType type, double *cells) {
    const double largest = type.kind == PACKED_FLOAT ? __DBL_MAX__ : (double)TYPED_LARGEST_WHOLE;
    const char *bytes = run->bytes;
    const size_t stride = run->stride;
    const size_t count = run->count;
    bool is_plain = true;
    for (size_t index = 0; index < count; index++) {
        const Packed packed = load(bytes + index * stride, type);
        cells[index] = value_of(&packed, type);
        if (__builtin_expect(!(fabs(cells[index]) <= largest), false)) {
            is_plain &= isnan(cells[index]);
            cells[index] = draft_word_cell(0);
        }
    }
    return is_plain;
}

/* The usual types get loops of their own, without the choices. */
/* False if some cells need a word (typed.h), and so packed_set. */
static bool set_plain(const PackedRun *run, double *cells) {
    static const PackedType usual[] = {{PACKED_FLOAT, 4},  {PACKED_FLOAT, 8},
                                       {PACKED_FLOAT, 2},  {PACKED_UNSIGNED, 1},
                                       {PACKED_SIGNED, 4}, {PACKED_SIGNED, 8}};
    const PackedType type = run->type;
#pragma GCC unroll 6
    for (size_t index = 0; index < COUNT_OF(usual); index++) {
        if (!type.is_swapped && type.kind == usual[index].kind && type.size == usual[index].size) {
            return convert(run, usual[index], cells);
        }
    }
    return convert(run, type, cells);
}

static PackedRun part_of(const PackedRun *first, size_t column, size_t begin, size_t end) {
    return (PackedRun){first->type,
                       first->bytes + begin * first->stride + column * first->type.size,
                       first->stride, end - begin};
}

/* The kernel takes the whole tiles, from a row that starts a cache line. */
bool packed_set_plain_rows(const PackedRun *first, size_t columns, const Draft *drafts,
                           size_t first_row) {
    const PackedType type = first->type;
    const bool suits_kernel = type.kind == PACKED_FLOAT && !type.is_swapped &&
                              first->count >= 2 * (size_t)PACKED_TILE &&
                              (type.size == sizeof(float) || type.size == sizeof(double));
    const size_t tiled_columns = suits_kernel ? columns - columns % PACKED_TILE : 0;
    const size_t top = suits_kernel ? -first_row % PACKED_TILE : 0;
    const size_t bottom = first->count - (first->count - top) % PACKED_TILE;
    const PackedRun tiles = part_of(first, 0, top, bottom);
    bool is_plain =
        KERNEL_CHOOSE(packed_kernels)->turn(&tiles, tiled_columns, drafts, first_row + top);

    for (size_t column = 0; column < columns; column++) {
        double *cells = drafts[column].cells + first_row;
        const PackedRun above = part_of(first, column, 0, column < tiled_columns ? top : bottom);
        const PackedRun below = part_of(first, column, bottom, first->count);
        is_plain &= above.count == 0 || set_plain(&above, cells);
        is_plain &= below.count == 0 || set_plain(&below, cells + bottom);
    }
    return is_plain;
}

void packed_set(const PackedRun *run, Draft *draft, size_t first_row) {
    if (set_plain(run, draft->cells + first_row)) {
        return;
    }
    for (size_t index = 0; index < run->count; index++) {
        const Packed packed = load(run->bytes + index * run->stride, run->type);
        const size_t row = first_row + index;
        if (run->type.kind == PACKED_FLOAT) {
            typed_set_number(draft, row, value_of(&packed, run->type));
        } else if (run->type.kind == PACKED_SIGNED || packed.signed_64 >= 0) {
            typed_set_whole(draft, row, packed.signed_64);
        } else {
            NumberText digits;
            snprintf(digits.text, sizeof digits.text, "%" PRIu64, packed.unsigned_64);
            draft->cells[row] =
                draft_word_cell(dictionary_add(&draft->words, digits.text, strlen(digits.text)));
        }
    }
}
