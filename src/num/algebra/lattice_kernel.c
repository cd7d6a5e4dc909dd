#include "lattice_kernel.h"

#include "base/macros.h"
#include "num/vector/shorts.h"

/* A tile of sums stays in registers: PANEL_VECTORS wide and STRIP high. */
#define PANEL_VECTORS ((size_t)2)
#define PANEL (PANEL_VECTORS * FLOAT_LANES)
#define STRIP ((size_t)4)

/* Added to a small number, this rounds it, and leaves it as an integer in the sum's low bits. */
static const double rounder = 0x1.8p52;

/* The values from `column` on, with zeros past the last. */
VECTOR_INLINE Doubles load_within(const double *values, size_t column, size_t columns) {
    if (column + DOUBLE_LANES <= columns) {
        return doubles_load(values + column);
    }
    double tail[DOUBLE_LANES] = {0};
    for (size_t lane = 0; column + lane < columns; lane++) {
        tail[lane] = values[column + lane];
    }
    return doubles_load(tail);
}

static bool admit(const Spacing *shared, const double *values, size_t columns) {
    const Spacing spacing = *shared;
    Longs reached = ~(Longs){0};

    for (size_t column = 0; column < columns; column += DOUBLE_LANES) {
        const Doubles value = load_within(values, column, columns);
        const Doubles step = doubles_load(spacing.steps + column);
        const Doubles offset = value - doubles_load(spacing.origins + column);
        const Doubles count = offset * doubles_load(spacing.per_steps + column) + rounder - rounder;
        reached &= doubles_abs(offset - count * step) <= LATTICE_PLAY * step;

        double *low = spacing.lows + column;
        double *high = spacing.highs + column;
        doubles_store(low, doubles_min(value, doubles_load(low)));
        doubles_store(high, doubles_max(value, doubles_load(high)));
    }
    return longs_bits(~reached) == 0;
}

/* The number of steps is in the low bits of each lane. */
VECTOR_INLINE Longs count_steps(const Lattice *lattice, size_t column, Doubles value,
                                Longs *placed) {
    const Doubles offset = value - doubles_load(lattice->centres + column);
    const Doubles shifted = offset * doubles_load(lattice->per_steps + column) + rounder;
    const Doubles miss = (rounder - shifted) * doubles_load(lattice->steps + column) + offset;
    *placed &= doubles_abs(miss) <= doubles_load(lattice->slacks + column);
    return (Longs)shifted & UINT16_MAX;
}

static bool pack(const Window *window, const Lattice *shared, int32_t *panels) {
    const Lattice lattice = *shared;
    const size_t pairs = size_blocks(window->rows, 2);
    const size_t first = window->first_column;
    const size_t end = first + window->columns;
    Longs placed = ~(Longs){0};

    for (size_t pair = 0; pair < pairs; pair++) {
        const double *upper = matrix_row(window->matrix, window->first_row + 2 * pair);
        const double *lower =
            2 * pair + 1 < window->rows ? upper + window->matrix->columns : lattice.centres;
        int32_t *packed = panels + pair * PANEL;

        for (size_t left = first; left < end; left += PANEL, packed += pairs * PANEL) {
            VECTOR_UNROLL
            for (size_t lane = 0; lane < PANEL; lane += DOUBLE_LANES) {
                const size_t column = left + lane;
                const Longs low =
                    count_steps(&lattice, column, load_within(upper, column, end), &placed);
                const Longs high =
                    count_steps(&lattice, column, load_within(lower, column, end), &placed);
                const HalfInts words = __builtin_convertvector(low | high << 16, HalfInts);
                memcpy(packed + lane, &words, sizeof words);
            }
        }
    }
    return longs_bits(~placed) == 0;
}

static void add_columns(const int32_t *panels, size_t columns, size_t rows, double *totals) {
    const size_t pairs = size_blocks(rows, 2);
    const Ints ones = ints_splat(1 << 16 | 1);
    for (size_t left = 0; left < columns; left += FLOAT_LANES) {
        const int32_t *words = panels + left / PANEL * PANEL * pairs + left % PANEL;
        Ints sums = {0};
        for (size_t pair = 0; pair < pairs; pair++) {
            sums += shorts_multiply_pairs(ints_load(words + pair * PANEL), ones);
        }
        ints_add_to_doubles(totals + left, sums);
    }
}

VECTOR_INLINE void add_tile(const int32_t *strip, const int32_t *panel, size_t pairs, double *sums,
                            size_t stride) {
    Ints tile[STRIP][PANEL_VECTORS] = {0};
    VECTOR_UNROLL
    for (size_t down = 0; down < STRIP; down++) {
        VECTOR_UNROLL
        for (size_t across = 0; across < PANEL; across += DOUBLE_LANES) {
            __builtin_prefetch(sums + down * stride + across);
        }
    }

    for (size_t pair = 0; pair < pairs; pair++) {
        VECTOR_UNROLL
        for (size_t down = 0; down < STRIP; down++) {
            const Ints factors = ints_splat(strip[pair * PANEL + down]);
            VECTOR_UNROLL
            for (size_t across = 0; across < PANEL_VECTORS; across++) {
                const Ints values = ints_load(panel + pair * PANEL + across * FLOAT_LANES);
                tile[down][across] += shorts_multiply_pairs(factors, values);
            }
        }
    }

    VECTOR_UNROLL
    for (size_t down = 0; down < STRIP; down++) {
        VECTOR_UNROLL
        for (size_t across = 0; across < PANEL_VECTORS; across++) {
            ints_add_to_doubles(sums + down * stride + across * FLOAT_LANES, tile[down][across]);
        }
    }
}

static void add_products(const int32_t *down, size_t down_columns, const int32_t *across,
                         size_t across_columns, size_t rows, double *sums, size_t stride) {
    const size_t pairs = size_blocks(rows, 2);
    for (size_t left = 0; left < across_columns; left += PANEL) {
        for (size_t top = down == across ? left : 0; top < down_columns; top += STRIP) {
            add_tile(down + top / PANEL * PANEL * pairs + top % PANEL, across + left * pairs, pairs,
                     sums + top * stride + left, stride);
        }
    }
}

const LatticeKernels KERNEL_NAME(lattice_kernels) = {admit, pack, add_columns, add_products};
