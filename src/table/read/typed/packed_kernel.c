#include "packed_kernel.h"

#include "num/vector/stream.h"
#include "num/vector/transpose.h"

/* Marks the lanes that are infinite. Any NaN becomes a blank, whatever its other bits. */
VECTOR_INLINE void store(double *cells, Doubles values, Longs *infinite) {
    const Doubles sizes = doubles_abs(values);
    *infinite |= sizes > __DBL_MAX__;
    doubles_stream(cells,
                   doubles_select(sizes <= __DBL_MAX__, values, doubles_splat(draft_word_cell(0))));
}

VECTOR_INLINE void turn_floats(const char *bytes, size_t stride, const Draft *drafts, size_t row,
                               Longs *infinite) {
    float tile[PACKED_TILE][PACKED_TILE];
    VECTOR_UNROLL
    for (size_t top = 0; top < PACKED_TILE; top += 4) {
        VECTOR_UNROLL
        for (size_t left = 0; left < PACKED_TILE; left += FLOAT_LANES) {
            Floats rows[4];
            VECTOR_UNROLL
            for (size_t index = 0; index < 4; index++) {
                memcpy(&rows[index], bytes + (top + index) * stride + left * sizeof(float),
                       sizeof *rows);
            }
            floats_store_transposed((float *)tile + left * PACKED_TILE + top, PACKED_TILE, rows);
        }
    }
    for (size_t column = 0; column < PACKED_TILE; column++) {
        double *cells = drafts[column].cells + row;
        VECTOR_UNROLL
        for (size_t top = 0; top < PACKED_TILE; top += DOUBLE_LANES) {
            store(cells + top, doubles_load_floats(&tile[column][top]), infinite);
        }
    }
}

VECTOR_INLINE void turn_doubles(const char *bytes, size_t stride, const Draft *drafts, size_t row,
                                Longs *infinite) {
    for (size_t column = 0; column < PACKED_TILE; column++) {
        double *cells = drafts[column].cells + row;
        VECTOR_UNROLL
        for (size_t top = 0; top < PACKED_TILE; top += DOUBLE_LANES) {
            Doubles values = {0};
            VECTOR_UNROLL
            for (size_t lane = 0; lane < DOUBLE_LANES; lane++) {
                double value;
                memcpy(&value, bytes + (top + lane) * stride + column * sizeof value, sizeof value);
                values[lane] = value;
            }
            store(cells + top, values, infinite);
        }
    }
}

static bool turn(const PackedRun *first, size_t columns, const Draft *drafts, size_t first_row) {
    const size_t size = first->type.size;
    Longs infinite = {0};
    for (size_t left = 0; left < columns; left += PACKED_TILE) {
        for (size_t top = 0; top < first->count; top += PACKED_TILE) {
            const char *bytes = first->bytes + top * first->stride + left * size;
            if (size == sizeof(float)) {
                turn_floats(bytes, first->stride, drafts + left, first_row + top, &infinite);
            } else {
                turn_doubles(bytes, first->stride, drafts + left, first_row + top, &infinite);
            }
        }
    }
    vector_end_streams();
    return longs_bits(infinite) == 0;
}

const PackedKernels KERNEL_NAME(packed_kernels) = {turn};
