#include "mixture_kernel.h"

#include "base/elementary.h"
#include "base/macros.h"
#include "num/vector.h"

#include <float.h>

/* Sums of BLOCK_HEIGHT by BLOCK_VECTORS vectors fill twelve of the sixteen registers. */
enum {
    BLOCK_HEIGHT = 4,
    BLOCK_VECTORS = 3,
};

#define BLOCK_WIDTH (BLOCK_VECTORS * DOUBLE_LANES)

/* A responsibility below this cannot show in a sum that holds even one whole row. */
static const double NEGLIGIBLE = 1e-17;

/* ---- Expectation, with rows in lanes */

/* e^x for x <= 0, as 2^n e^r with |r| <= ln(2) / 2. Where that would underflow it is 0. */
VECTOR_INLINE Doubles exponential(Doubles x) {
    static const double series[] = {
        1.0 / 479001600,
        1.0 / 39916800,
        1.0 / 3628800,
        1.0 / 362880,
        1.0 / 40320,
        1.0 / 5040,
        1.0 / 720,
        1.0 / 120,
        1.0 / 24,
        1.0 / 6,
        1.0 / 2,
        1,
        1,
    };
    const double lowest = -690;
    const double rounder = 0x1.8p52 + 1023; /* leaves n plus the exponent's bias in the low bits */

    const Longs in_range = x > lowest;
    x = doubles_max(x, doubles_splat(lowest));
    const Doubles biased = x * M_LOG2E + rounder;
    const Doubles rest = x - (biased - rounder) * M_LN2;

    Doubles sum = doubles_splat(series[0]);
    VECTOR_UNROLL
    for (size_t term = 1; term < COUNT_OF(series); term++) {
        sum = sum * rest + series[term];
    }
    const Doubles power = (Doubles)(((Longs)biased & 2047) << 52);
    return (Doubles)((Longs)(sum * power) & in_range);
}

/* Adds the squares of `height` whitened coordinates, from `first` on, to `squares`. */
VECTOR_INLINE void add_whitened(const double *whitener, size_t columns, size_t first, size_t height,
                                const double *deviations, Doubles *squares) {
    Doubles sums[BLOCK_HEIGHT][BLOCK_VECTORS] = {0};
    for (size_t column = 0; column < first + height; column++) {
        VECTOR_UNROLL
        for (size_t line = 0; line < height; line++) {
            const Doubles weight = doubles_splat(whitener[(first + line) * columns + column]);
            VECTOR_UNROLL
            for (size_t vector = 0; vector < BLOCK_VECTORS; vector++) {
                const double *values = deviations + column * BLOCK_WIDTH + vector * DOUBLE_LANES;
                sums[line][vector] += weight * doubles_load(values);
            }
        }
    }

    VECTOR_UNROLL
    for (size_t line = 0; line < height; line++) {
        VECTOR_UNROLL
        for (size_t vector = 0; vector < BLOCK_VECTORS; vector++) {
            squares[vector] += sums[line][vector] * sums[line][vector];
        }
    }
}

/* The squared Mahalanobis distances of BLOCK_WIDTH rows from a component. */
VECTOR_INLINE void measure_block(const Mixture *mixture, size_t component, const MixtureTile *tile,
                                 size_t first_row, Doubles *squares) {
    const size_t columns = mixture->columns;
    const double *mean = matrix_row(&mixture->means, component);
    const double *whitener = matrix_row(&mixture->whiteners, component);
    const bool correlated = gmm_has_correlations(mixture->shape);
    const double *values = tile->by_column + first_row;
    double *deviations = tile->deviations;

    for (size_t column = 0; column < columns; column++) {
        VECTOR_UNROLL
        for (size_t vector = 0; vector < BLOCK_VECTORS; vector++) {
            const size_t lane = vector * DOUBLE_LANES;
            const Doubles deviation =
                doubles_load(values + column * MIXTURE_TILE + lane) - mean[column];
            if (correlated) {
                doubles_store(deviations + column * BLOCK_WIDTH + lane, deviation);
            } else {
                const Doubles whitened = deviation * whitener[column];
                squares[vector] += whitened * whitened;
            }
        }
    }
    if (!correlated) {
        return;
    }

    /* The odd coordinates go first, where the triangle is narrowest. */
    size_t first = 0;
    for (; first < columns % BLOCK_HEIGHT; first++) {
        add_whitened(whitener, columns, first, 1, deviations, squares);
    }
    for (; first < columns; first += BLOCK_HEIGHT) {
        add_whitened(whitener, columns, first, BLOCK_HEIGHT, deviations, squares);
    }
}

static void find_log_densities(const Mixture *mixture, size_t component, const MixtureTile *tile) {
    for (size_t row = 0; row < tile->count; row += BLOCK_WIDTH) {
        Doubles squares[BLOCK_VECTORS] = {0};
        measure_block(mixture, component, tile, row, squares);

        double *densities = tile->responsibilities + component * MIXTURE_TILE + row;
        VECTOR_UNROLL
        for (size_t vector = 0; vector < BLOCK_VECTORS; vector++) {
            const Doubles finite = doubles_min(squares[vector], doubles_splat(DBL_MAX));
            doubles_store(densities + vector * DOUBLE_LANES,
                          mixture->log_scales[component] - 0.5 * finite);
        }
    }
}

static double share_out(const Mixture *mixture, const MixtureTile *tile) {
    /* A row's total is from 1 to k, so half a tile's product is safe, and spares logarithms. */
    double log_likelihood = 0;
    double products[2] = {1, 1};
    const size_t end = mixture->components * MIXTURE_TILE;

    for (size_t row = 0; row < tile->count; row += DOUBLE_LANES) {
        double *values = tile->responsibilities + row;
        Doubles highest = doubles_load(values);
        for (size_t offset = MIXTURE_TILE; offset < end; offset += MIXTURE_TILE) {
            highest = doubles_max(highest, doubles_load(values + offset));
        }

        doubles_store(tile->peaks + row, highest);

        Doubles total = {0};
        for (size_t offset = 0; offset < end; offset += MIXTURE_TILE) {
            const Doubles density = exponential(doubles_load(values + offset) - highest);
            doubles_store(values + offset, density);
            total += density;
        }
        const Doubles share = 1 / total;
        for (size_t offset = 0; offset < end; offset += MIXTURE_TILE) {
            doubles_store(values + offset, doubles_load(values + offset) * share);
        }

        for (size_t lane = 0; lane < size_min(DOUBLE_LANES, tile->count - row); lane++) {
            log_likelihood += highest[lane];
            products[lane % 2] *= total[lane];
        }
    }
    return log_likelihood + real_log(products[0]) + real_log(products[1]);
}

/* ---- Moments, with columns in lanes */

/* Writes out the deviations of the rows that matter to a component, plain and weighted, and adds
 * up their weight. Returns how many there are. */
static size_t gather_rows(const Mixture *mixture, size_t component, const MixtureTile *tile,
                          double *weight) {
    const double *responsibilities = tile->responsibilities + component * MIXTURE_TILE;
    uint8_t members[MIXTURE_TILE] = {0};
    size_t count = 0;
    for (size_t row = 0; row < tile->count; row++) {
        members[count] = (uint8_t)row;
        count += responsibilities[row] > NEGLIGIBLE;
    }

    const size_t columns = mixture->columns;
    const size_t stride = tile->stride;
    const double *mean = matrix_row(&mixture->means, component);
    double total = 0;
    for (size_t index = 0; index < count; index++) {
        const double responsibility = responsibilities[members[index]];
        const double *values = tile->rows + members[index] * columns;
        double *plain = tile->gathered + index * stride;
        double *weighted = tile->weighted + index * stride;

        size_t column = 0;
        for (; column + DOUBLE_LANES <= columns; column += DOUBLE_LANES) {
            const Doubles deviation = doubles_load(values + column) - doubles_load(mean + column);
            doubles_store(plain + column, deviation);
            doubles_store(weighted + column, deviation * responsibility);
        }
        for (; column < columns; column++) {
            const double deviation = values[column] - mean[column];
            plain[column] = deviation;
            weighted[column] = deviation * responsibility;
        }
        total += responsibility;
    }
    *weight += total;
    return count;
}

/* Adds the products of BLOCK_HEIGHT columns from `line` with `vectors` vectors from `column`. */
VECTOR_INLINE void add_products(const MixtureTile *tile, size_t count, size_t line, size_t column,
                                size_t vectors, double *seconds) {
    const size_t stride = tile->stride;
    Doubles sums[BLOCK_HEIGHT][BLOCK_VECTORS] = {0};
    for (size_t start = 0; start < count * stride; start += stride) {
        VECTOR_UNROLL
        for (size_t down = 0; down < BLOCK_HEIGHT; down++) {
            const Doubles weighted = doubles_splat(tile->weighted[start + line + down]);
            VECTOR_UNROLL
            for (size_t vector = 0; vector < vectors; vector++) {
                const double *plain = tile->gathered + start + column + vector * DOUBLE_LANES;
                sums[down][vector] += weighted * doubles_load(plain);
            }
        }
    }

    VECTOR_UNROLL
    for (size_t down = 0; down < BLOCK_HEIGHT; down++) {
        VECTOR_UNROLL
        for (size_t vector = 0; vector < vectors; vector++) {
            double *place = seconds + (line + down) * stride + column + vector * DOUBLE_LANES;
            doubles_store(place, doubles_load(place) + sums[down][vector]);
        }
    }
}

static void add_triangle(const MixtureTile *tile, size_t count, size_t columns, double *seconds) {
    for (size_t line = 0; line < columns; line += BLOCK_HEIGHT) {
        const size_t end = size_min(line + BLOCK_HEIGHT, columns);
        size_t column = 0;
        for (; column + 2 * DOUBLE_LANES < end; column += BLOCK_WIDTH) {
            add_products(tile, count, line, column, BLOCK_VECTORS, seconds);
        }
        if (column + DOUBLE_LANES < end) {
            add_products(tile, count, line, column, 2, seconds);
        } else if (column < end) {
            add_products(tile, count, line, column, 1, seconds);
        }
    }
}

/* Adds each column's sum to `firsts` and, unless that is NULL, its sum of squares to `squares`. */
VECTOR_INLINE void add_columns(const MixtureTile *tile, size_t count, size_t columns,
                               double *firsts, double *squares) {
    for (size_t column = 0; column < columns; column += DOUBLE_LANES) {
        Doubles sum = {0};
        Doubles square = {0};
        for (size_t place = column; place < count * tile->stride; place += tile->stride) {
            const Doubles weighted = doubles_load(tile->weighted + place);
            sum += weighted;
            square += weighted * doubles_load(tile->gathered + place);
        }
        doubles_store(firsts + column, doubles_load(firsts + column) + sum);
        if (squares != NULL) {
            doubles_store(squares + column, doubles_load(squares + column) + square);
        }
    }
}

static void add_moments(const Mixture *mixture, size_t component, const MixtureTile *tile,
                        const Moments *moments) {
    const size_t stride = tile->stride;
    const size_t count = gather_rows(mixture, component, tile, &moments->weights[component]);
    if (count == 0) {
        return;
    }

    double *firsts = moments->firsts + component * stride;
    if (gmm_has_correlations(mixture->shape)) {
        add_columns(tile, count, mixture->columns, firsts, NULL);
        add_triangle(tile, count, mixture->columns, moments->seconds + component * stride * stride);
    } else {
        add_columns(tile, count, mixture->columns, firsts, moments->seconds + component * stride);
    }
}

const MixtureKernels KERNEL_NAME(mixture_kernels) = {
    .find_log_densities = find_log_densities,
    .share_out = share_out,
    .add_moments = add_moments,
};
