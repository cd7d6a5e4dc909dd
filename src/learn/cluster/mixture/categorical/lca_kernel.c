#include "lca_kernel.h"

#include "num/vector/logarithm.h"

/* Below this, a class that matters may have underflowed. */
static const double LEAST_TOTAL = 1e-250;

static void expand(const Patterns *patterns, const Quad *by_category, Quad *by_cell) {
    const Codebook *codebook = patterns->answers->codebook;
    const Quad ones = {1, 1, 1, 1};
    for (size_t index = 0; index < patterns->bundle_count; index++) {
        const Bundle bundle = patterns->bundles[index];
        Quad *table = by_cell + bundle.first_cell;
        table[0] = index == 0 ? by_category[0] : ones;

        size_t size = 1;
        for (size_t item = bundle.first_item; item < bundle.end_item; item++) {
            const Quad *probabilities = by_category + 1 + codebook->firsts[item];
            const size_t radix = answers_radix(patterns->answers, item);
            for (size_t code = radix; code-- > 0;) {
                const Quad factor =
                    code < codebook_size(codebook, item) ? probabilities[code] : ones;
                for (size_t cell = 0; cell < size; cell++) {
                    table[code * size + cell] = table[cell] * factor;
                }
            }
            size *= radix;
        }
    }
}

static void collapse(const Patterns *patterns, Quad *by_cell, Quad *by_category) {
    const Codebook *codebook = patterns->answers->codebook;
    for (size_t index = 0; index < patterns->bundle_count; index++) {
        const Bundle bundle = patterns->bundles[index];
        Quad *table = by_cell + bundle.first_cell;
        size_t size = bundle.cells;
        for (size_t item = bundle.end_item; item-- > bundle.first_item;) {
            Quad *counts = by_category + 1 + codebook->firsts[item];
            const size_t radix = answers_radix(patterns->answers, item);
            size /= radix;
            for (size_t code = 0; code < radix; code++) {
                Quad sum = {0};
                for (size_t cell = 0; cell < size; cell++) {
                    const Quad count = table[code * size + cell];
                    sum += count;
                    if (code > 0) {
                        table[cell] += count;
                    }
                }
                if (code < codebook_size(codebook, item)) {
                    counts[code] = sum;
                }
            }
        }
    }
    by_category[0] = by_cell[0];
}

/* ---- Expectation */

VECTOR_INLINE void multiply_block(const Patterns *patterns, const Quad *probabilities, size_t first,
                                  Quad *joint) {
    const uint8_t *cells = patterns->cells + first;
    Quad products[LCA_BLOCK];
    VECTOR_UNROLL
    for (size_t lane = 0; lane < LCA_BLOCK; lane++) {
        products[lane] = probabilities[cells[lane]];
    }
    for (size_t bundle = 1; bundle < patterns->bundle_count; bundle++) {
        const Quad *table = probabilities + patterns->bundles[bundle].first_cell;
        cells += patterns->room;
        VECTOR_UNROLL
        for (size_t lane = 0; lane < LCA_BLOCK; lane++) {
            products[lane] *= table[cells[lane]];
        }
    }
    VECTOR_UNROLL
    for (size_t lane = 0; lane < LCA_BLOCK; lane++) {
        joint[lane] = products[lane];
    }
}

VECTOR_INLINE double total_of(const LcaTile *tile, size_t row) {
    Quad sum = tile->joint[row];
    for (size_t quad = 1; quad < tile->quads; quad++) {
        sum += tile->joint[quad * LCA_TILE + row];
    }
    const TwoDoubles halves = (TwoDoubles){sum[0], sum[1]} + (TwoDoubles){sum[2], sum[3]};
    return halves[0] + halves[1];
}

/* Multiplies one pattern out again, raising its product by a power of two whenever it has sunk.
 * Returns the logarithm of the factor that this has left out. */
static double multiply_raising(const Quad *probabilities, LcaTile *tile, size_t row) {
    const Patterns *patterns = tile->patterns;
    const Quad ones = {1, 1, 1, 1};
    double exponent = 0;
    for (size_t bundle = 0; bundle < patterns->bundle_count; bundle++) {
        const size_t cell = patterns->bundles[bundle].first_cell +
                            patterns->cells[bundle * patterns->room + tile->first + row];
        const bool sunk = bundle > 0 && total_of(tile, row) < 0x1p-300;
        exponent -= sunk ? 300 : 0;
        for (size_t quad = 0; quad < tile->quads; quad++) {
            Quad *joint = &tile->joint[quad * LCA_TILE + row];
            *joint = (bundle > 0 ? *joint : ones) * (sunk ? 0x1p300 : 1) *
                     probabilities[quad * patterns->cell_count + cell];
        }
    }
    return exponent * M_LN2;
}

static double expect(const Quad *probabilities, LcaTile *tile) {
    const Patterns patterns = *tile->patterns;
    const size_t count = tile->count;
    for (size_t quad = 0; quad < tile->quads; quad++) {
        for (size_t row = 0; row < count; row += LCA_BLOCK) {
            multiply_block(&patterns, probabilities + quad * patterns.cell_count, tile->first + row,
                           tile->joint + quad * LCA_TILE + row);
        }
    }

    memset(tile->log_likelihoods, 0, count * sizeof(double));
    for (size_t row = 0; row < count; row++) {
        tile->totals[row] = total_of(tile, row);
        if (__builtin_expect(tile->totals[row] < LEAST_TOTAL, false)) {
            tile->log_likelihoods[row] = multiply_raising(probabilities, tile, row);
            tile->totals[row] = total_of(tile, row);
        }
    }

    Doubles sums[VECTOR_PARTS] = {0};
    for (size_t row = 0; row < count; row += DOUBLE_SPAN) {
        VECTOR_UNROLL
        for (size_t part = 0; part < VECTOR_PARTS; part++) {
            const size_t lane = row + part * DOUBLE_LANES;
            const Doubles logarithm = doubles_load(tile->log_likelihoods + lane) +
                                      lanes_logarithm(doubles_load(tile->totals + lane));
            doubles_store(tile->log_likelihoods + lane, logarithm);
            sums[part] += logarithm * doubles_load(patterns.weights + tile->first + lane);
        }
    }
    return doubles_total(sums);
}

/* ---- Counts */

VECTOR_INLINE void count_block(const Patterns *patterns, size_t first, const Quad *joint,
                               const double *factors, Quad *counts) {
    Quad shares[LCA_BLOCK];
    VECTOR_UNROLL
    for (size_t lane = 0; lane < LCA_BLOCK; lane++) {
        shares[lane] = joint[lane] * factors[lane];
    }
    const uint8_t *cells = patterns->cells + first;
    for (size_t bundle = 0; bundle < patterns->bundle_count; bundle++, cells += patterns->room) {
        Quad *table = counts + patterns->bundles[bundle].first_cell;
        VECTOR_UNROLL
        for (size_t lane = 0; lane < LCA_BLOCK; lane++) {
            table[cells[lane]] += shares[lane];
        }
    }
}

static void count_tile(const LcaTile *tile, Quad *counts) {
    const Patterns patterns = *tile->patterns;
    double factors[LCA_TILE];
    for (size_t row = 0; row < tile->count; row += DOUBLE_LANES) {
        doubles_store(factors + row, doubles_load(patterns.weights + tile->first + row) /
                                         doubles_load(tile->totals + row));
    }
    for (size_t quad = 0; quad < tile->quads; quad++) {
        for (size_t row = 0; row < tile->count; row += LCA_BLOCK) {
            count_block(&patterns, tile->first + row, tile->joint + quad * LCA_TILE + row,
                        factors + row, counts + quad * patterns.cell_count);
        }
    }
}

const LcaKernels KERNEL_NAME(lca_kernels) = {
    .expand = expand,
    .collapse = collapse,
    .expect = expect,
    .count = count_tile,
};
