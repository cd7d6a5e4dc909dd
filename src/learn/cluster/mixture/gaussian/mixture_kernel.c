#include "mixture_kernel.h"

#include "base/macros.h"
#include "num/vector/logarithm.h"

#include <float.h>

/* Sums of BLOCK_HEIGHT by BLOCK_VECTORS vectors leave registers for their factors and a product. */
enum {
    BLOCK_HEIGHT = 4,
    BLOCK_VECTORS = 2,
    ROW_VECTORS = 6, /* of rows whose densities are found together */
    NARROW_COLUMNS =
        16, /* up to so many, it costs more to gather rows than to pass over them all */
};

#define BLOCK_WIDTH (BLOCK_VECTORS * DOUBLE_LANES)

/* A responsibility below this cannot show in a sum that holds even one whole row. */
static const double NEGLIGIBLE = 1e-17;

/* ---- Expectation, with rows in lanes */

/* A tile is read in whole spans, of which the last may reach into the padding. */
VECTOR_INLINE size_t spanned_rows(const MixtureTile *tile) {
    return size_blocks(tile->count, DOUBLE_SPAN) * DOUBLE_SPAN;
}

VECTOR_INLINE void store_densities(double log_scale, const Doubles *squares, double *densities) {
    VECTOR_UNROLL
    for (size_t vector = 0; vector < ROW_VECTORS; vector++) {
        const Doubles finite = doubles_min(squares[vector], doubles_splat(DBL_MAX));
        doubles_store(densities + vector * DOUBLE_LANES, log_scale - 0.5 * finite);
    }
}

static void measure_upright(const Mixture *mixture, size_t component, const MixtureTile *tile) {
    const size_t rows = spanned_rows(tile);
    const size_t columns = mixture->columns;
    const double *mean = matrix_row(&mixture->means, component);
    const double *whitener = matrix_row(&mixture->whiteners, component);
    const double log_scale = mixture->log_scales[component];
    const double *by_column = tile->by_column;
    double *densities = tile->responsibilities + component * MIXTURE_TILE;
    for (size_t row = 0; row < rows; row += ROW_VECTORS * DOUBLE_LANES) {
        Doubles squares[ROW_VECTORS] = {0};
        for (size_t column = 0; column < columns; column++) {
            const double *values = by_column + column * MIXTURE_TILE + row;
            VECTOR_UNROLL
            for (size_t vector = 0; vector < ROW_VECTORS; vector++) {
                const Doubles whitened =
                    (mean[column] - doubles_load(values + vector * DOUBLE_LANES)) *
                    whitener[column];
                squares[vector] += whitened * whitened;
            }
        }
        store_densities(log_scale, squares, densities + row);
    }
}

/* One whitened coordinate at a time, from the deviations so far. */
static void measure_correlated(const Mixture *mixture, size_t component, const MixtureTile *tile) {
    const size_t rows = spanned_rows(tile);
    const size_t columns = mixture->columns;
    const double *mean = matrix_row(&mixture->means, component);
    const double *whitener = matrix_row(&mixture->whiteners, component);
    const double log_scale = mixture->log_scales[component];
    const double *by_column = tile->by_column;
    Doubles *deviations = (Doubles *)(void *)tile->deviations;
    double *densities = tile->responsibilities + component * MIXTURE_TILE;
    for (size_t row = 0; row < rows; row += ROW_VECTORS * DOUBLE_LANES) {
        Doubles squares[ROW_VECTORS] = {0};
        for (size_t line = 0; line < columns; line++) {
            const double *weights = whitener + line * columns;
            const double *values = by_column + line * MIXTURE_TILE + row;
            const Doubles centre = doubles_splat(mean[line]);
            const Doubles own = doubles_splat(weights[line]);
            Doubles sums[ROW_VECTORS];
            VECTOR_UNROLL
            for (size_t vector = 0; vector < ROW_VECTORS; vector++) {
                const Doubles deviation = centre - doubles_load(values + vector * DOUBLE_LANES);
                deviations[line * ROW_VECTORS + vector] = deviation;
                sums[vector] = own * deviation;
            }
            for (size_t column = 0; column < line; column++) {
                VECTOR_UNROLL
                for (size_t vector = 0; vector < ROW_VECTORS; vector++) {
                    sums[vector] += weights[column] * deviations[column * ROW_VECTORS + vector];
                }
            }
            VECTOR_UNROLL
            for (size_t vector = 0; vector < ROW_VECTORS; vector++) {
                squares[vector] += sums[vector] * sums[vector];
            }
        }
        store_densities(log_scale, squares, densities + row);
    }
}

static void find_log_densities(const Mixture *mixture, size_t component, const MixtureTile *tile) {
    if (gmm_has_correlations(mixture->shape)) {
        measure_correlated(mixture, component, tile);
    } else {
        measure_upright(mixture, component, tile);
    }
}

/* Each step is a loop of its own, so that the long sums of many rows overlap. */
static void divide_by_peaks(const Mixture *mixture, const MixtureTile *tile, double *totals) {
    const size_t rows = spanned_rows(tile);
    const size_t end = mixture->components * MIXTURE_TILE;
    double *values = tile->responsibilities;
    double *peaks = tile->peaks;
    for (size_t row = 0; row < rows; row += DOUBLE_LANES) {
        Doubles highest = doubles_load(values + row);
        for (size_t place = row + MIXTURE_TILE; place < end; place += MIXTURE_TILE) {
            highest = doubles_max(highest, doubles_load(values + place));
        }
        doubles_store(peaks + row, highest);
        doubles_store(totals + row, doubles_splat(0));
    }
    for (double *line = values; line < values + end; line += MIXTURE_TILE) {
        for (size_t row = 0; row < rows; row += DOUBLE_SPAN) {
            VECTOR_UNROLL
            for (size_t part = 0; part < VECTOR_PARTS; part++) {
                const size_t place = row + part * DOUBLE_LANES;
                const Doubles density =
                    lanes_exponential(doubles_load(line + place) - doubles_load(peaks + place));
                doubles_store(line + place, density);
                doubles_store(totals + place, doubles_load(totals + place) + density);
            }
        }
    }
}

/* A row's total is from 1 to k, so a lane's product is safe, and spares logarithms. */
static double sum_log_likelihoods(const MixtureTile *tile, const double *totals) {
    Doubles sums[VECTOR_PARTS];
    for (size_t part = 0; part < VECTOR_PARTS; part++) {
        Doubles sum = {0};
        Doubles product = doubles_splat(1);
        for (size_t row = part * DOUBLE_LANES; row < spanned_rows(tile); row += DOUBLE_SPAN) {
            const Doubles weight = doubles_load(tile->weights + row);
            const Doubles total = doubles_load(totals + row);
            sum += weight * doubles_load(tile->peaks + row);
            if (tile->has_weights) {
                sum += weight * lanes_logarithm(total);
            } else {
                product *= doubles_max(weight * total, doubles_splat(1));
            }
        }
        sums[part] = sum + lanes_logarithm(product);
    }
    return doubles_total(sums);
}

static double share_out(const Mixture *mixture, const MixtureTile *tile) {
    double totals[MIXTURE_TILE];
    divide_by_peaks(mixture, tile, totals);

    const size_t rows = spanned_rows(tile);
    const size_t end = mixture->components * MIXTURE_TILE;
    double *values = tile->responsibilities;
    for (size_t row = 0; row < rows; row += DOUBLE_LANES) {
        const Doubles share = doubles_load(tile->weights + row) / doubles_load(totals + row);
        for (size_t place = row; place < end; place += MIXTURE_TILE) {
            doubles_store(values + place, doubles_load(values + place) * share);
        }
    }
    return sum_log_likelihoods(tile, totals);
}

/* ---- Moments, with rows in lanes */

/* For `count` columns from `first`. */
VECTOR_INLINE void add_squares(const MixtureTile *tile, const double *responsibilities,
                               const double *mean, size_t first, size_t count, double *firsts,
                               double *squares) {
    Doubles sums[2][2][VECTOR_PARTS] = {0};
    for (size_t row = 0; row < spanned_rows(tile); row += DOUBLE_SPAN) {
        VECTOR_UNROLL
        for (size_t part = 0; part < VECTOR_PARTS; part++) {
            const size_t lane = row + part * DOUBLE_LANES;
            const Doubles responsibility = doubles_load(responsibilities + lane);
            VECTOR_UNROLL
            for (size_t index = 0; index < count; index++) {
                const double *values = tile->by_column + (first + index) * MIXTURE_TILE;
                const Doubles deviation = doubles_load(values + lane) - mean[first + index];
                const Doubles weighted = responsibility * deviation;
                sums[index][0][part] += weighted;
                sums[index][1][part] += weighted * deviation;
            }
        }
    }
    VECTOR_UNROLL
    for (size_t index = 0; index < count; index++) {
        firsts[first + index] += doubles_total(sums[index][0]);
        squares[first + index] += doubles_total(sums[index][1]);
    }
}

static void add_upright_moments(const Mixture *mixture, size_t component, const MixtureTile *tile,
                                double *firsts, double *squares) {
    const double *responsibilities = tile->responsibilities + component * MIXTURE_TILE;
    const double *mean = matrix_row(&mixture->means, component);
    size_t column = 0;
    for (; column + 2 <= mixture->columns; column += 2) {
        add_squares(tile, responsibilities, mean, column, 2, firsts, squares);
    }
    if (column < mixture->columns) {
        add_squares(tile, responsibilities, mean, column, 1, firsts, squares);
    }
}

/* Adds the products of one weighted column with `count` plain ones. */
VECTOR_INLINE void add_row_products(const double *weighted, const double *plain, size_t rows,
                                    size_t count, double *seconds) {
    Doubles sums[BLOCK_HEIGHT][VECTOR_PARTS] = {0};
    for (size_t row = 0; row < rows; row += DOUBLE_SPAN) {
        VECTOR_UNROLL
        for (size_t part = 0; part < VECTOR_PARTS; part++) {
            const size_t lane = row + part * DOUBLE_LANES;
            const Doubles factor = doubles_load(weighted + lane);
            VECTOR_UNROLL
            for (size_t index = 0; index < count; index++) {
                sums[index][part] += factor * doubles_load(plain + index * MIXTURE_TILE + lane);
            }
        }
    }
    VECTOR_UNROLL
    for (size_t index = 0; index < count; index++) {
        seconds[index] += doubles_total(sums[index]);
    }
}

static void add_narrow_moments(const Mixture *mixture, size_t component, const MixtureTile *tile,
                               double *firsts, double *seconds) {
    const size_t rows = spanned_rows(tile);
    const double *responsibilities = tile->responsibilities + component * MIXTURE_TILE;
    double *plain = tile->deviations;
    double *weighted = tile->weighted;
    for (size_t line = 0; line < mixture->columns; line++, seconds += tile->stride) {
        const double mean = matrix_row(&mixture->means, component)[line];
        const double *values = tile->by_column + line * MIXTURE_TILE;
        Doubles sums[2][VECTOR_PARTS] = {0};
        for (size_t row = 0; row < rows; row += DOUBLE_SPAN) {
            VECTOR_UNROLL
            for (size_t part = 0; part < VECTOR_PARTS; part++) {
                const size_t lane = row + part * DOUBLE_LANES;
                const Doubles deviation = doubles_load(values + lane) - mean;
                const Doubles product = deviation * doubles_load(responsibilities + lane);
                doubles_store(plain + line * MIXTURE_TILE + lane, deviation);
                doubles_store(weighted + lane, product);
                sums[0][part] += product;
                sums[1][part] += product * deviation;
            }
        }
        firsts[line] += doubles_total(sums[0]);
        seconds[line] += doubles_total(sums[1]);

        size_t column = 0;
        for (; column + BLOCK_HEIGHT <= line; column += BLOCK_HEIGHT) {
            add_row_products(weighted, plain + column * MIXTURE_TILE, rows, BLOCK_HEIGHT,
                             seconds + column);
        }
        if (line - column == 3) {
            add_row_products(weighted, plain + column * MIXTURE_TILE, rows, 3, seconds + column);
        } else if (line - column == 2) {
            add_row_products(weighted, plain + column * MIXTURE_TILE, rows, 2, seconds + column);
        } else if (line - column == 1) {
            add_row_products(weighted, plain + column * MIXTURE_TILE, rows, 1, seconds + column);
        }
    }
}

/* ---- Moments of many correlated columns, with those in lanes */

/* Writes out the deviations of the rows that matter to a component, plain and weighted, and
 * returns how many there are. */
static size_t gather_rows(const Mixture *mixture, size_t component, const MixtureTile *tile) {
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
    }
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
        for (; column + DOUBLE_LANES < end; column += BLOCK_WIDTH) {
            add_products(tile, count, line, column, BLOCK_VECTORS, seconds);
        }
        if (column < end) {
            add_products(tile, count, line, column, 1, seconds);
        }
    }
}

static void add_columns(const MixtureTile *tile, size_t count, size_t columns, double *firsts) {
    for (size_t column = 0; column < columns; column += DOUBLE_LANES) {
        Doubles sum = {0};
        for (size_t place = column; place < count * tile->stride; place += tile->stride) {
            sum += doubles_load(tile->weighted + place);
        }
        doubles_store(firsts + column, doubles_load(firsts + column) + sum);
    }
}

static void add_moments(const Mixture *mixture, size_t component, const MixtureTile *tile,
                        const Moments *moments) {
    const double *responsibilities = tile->responsibilities + component * MIXTURE_TILE;
    Doubles weights[VECTOR_PARTS] = {0};
    for (size_t row = 0; row < spanned_rows(tile); row += DOUBLE_SPAN) {
        VECTOR_UNROLL
        for (size_t part = 0; part < VECTOR_PARTS; part++) {
            weights[part] += doubles_load(responsibilities + row + part * DOUBLE_LANES);
        }
    }
    const double weight = doubles_total(weights);
    if (weight <= NEGLIGIBLE) {
        return;
    }
    moments->weights[component] += weight;

    const size_t stride = tile->stride;
    double *firsts = moments->firsts + component * stride;
    if (!gmm_has_correlations(mixture->shape)) {
        add_upright_moments(mixture, component, tile, firsts,
                            moments->seconds + component * stride);
        return;
    }
    double *seconds = moments->seconds + component * stride * stride;
    if (mixture->columns <= NARROW_COLUMNS) {
        add_narrow_moments(mixture, component, tile, firsts, seconds);
        return;
    }
    const size_t count = gather_rows(mixture, component, tile);
    add_columns(tile, count, mixture->columns, firsts);
    add_triangle(tile, count, mixture->columns, seconds);
}

const MixtureKernels KERNEL_NAME(mixture_kernels) = {
    .find_log_densities = find_log_densities,
    .share_out = share_out,
    .add_moments = add_moments,
};
