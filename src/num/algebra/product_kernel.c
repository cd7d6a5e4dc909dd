#include "product_kernel.h"

#include "base/macros.h"
#include "num/vector.h"

/* A tile of sums stays in registers, and a panel of the right factor in the first cache. */
#define TILE_HEIGHT ((size_t)4)
#define PANEL_VECTORS ((size_t)(VECTOR_BYTES == 64 ? 4 : 2))
#define PANEL_WIDTH (PANEL_VECTORS * DOUBLE_LANES)
#define PANEL_DEPTH (2048 / PANEL_WIDTH)

/* Two spans at a time, so that an addition need not wait for the one before it. */
static double dot(const double *first, const double *second, size_t count) {
    Doubles sums[2 * VECTOR_PARTS] = {0};
    size_t index = 0;
    for (; index + 2 * DOUBLE_SPAN <= count; index += 2 * DOUBLE_SPAN) {
        VECTOR_UNROLL
        for (size_t part = 0; part < 2 * VECTOR_PARTS; part++) {
            const size_t place = index + part * DOUBLE_LANES;
            sums[part] += doubles_load(first + place) * doubles_load(second + place);
        }
    }
    VECTOR_UNROLL
    for (size_t part = 0; part < VECTOR_PARTS; part++) {
        sums[part] += sums[VECTOR_PARTS + part];
    }

    double rest = 0;
    for (; index < count; index++) {
        rest += first[index] * second[index];
    }
    return doubles_total(sums) + rest;
}

static void add_multiple(double *target, double factor, const double *source, size_t count) {
    size_t index = 0;
    for (; index + DOUBLE_LANES <= count; index += DOUBLE_LANES) {
        doubles_store(target + index,
                      doubles_load(target + index) + factor * doubles_load(source + index));
    }
    for (; index < count; index++) {
        target[index] += factor * source[index];
    }
}

/* A rectangle of the right factor, padded with zeros to whole vectors. */
typedef struct Panel {
    _Alignas(64) double values[PANEL_DEPTH][PANEL_WIDTH];
    size_t first_term;
    size_t terms;
    size_t first_column;
    size_t columns;
} Panel;

static void pack(const Factor *right, Panel *panel) {
    const size_t columns = panel->columns;
    const size_t across = right->across;
    const double *values =
        right->values + panel->first_term * right->down + panel->first_column * across;

    for (size_t term = 0; term < panel->terms; term++, values += right->down) {
        double *packed = panel->values[term];
        doubles_store(packed + (columns - 1) / DOUBLE_LANES * DOUBLE_LANES, (Doubles){0});
        size_t column = 0;
        for (; across == 1 && column + DOUBLE_LANES <= columns; column += DOUBLE_LANES) {
            doubles_store(packed + column, doubles_load(values + column));
        }
        for (; column < columns; column++) {
            packed[column] = values[column * across];
        }
    }
}

VECTOR_INLINE Doubles load_some(const double *values, size_t count) {
    if (count >= DOUBLE_LANES) {
        return doubles_load(values);
    }
    double some[DOUBLE_LANES] = {0};
    return doubles_load(memcpy(some, values, count * sizeof *some));
}

VECTOR_INLINE void store_some(double *values, Doubles vector, size_t count) {
    if (count >= DOUBLE_LANES) {
        doubles_store(values, vector);
    } else {
        double some[DOUBLE_LANES];
        doubles_store(some, vector);
        memcpy(values, some, count * sizeof *some);
    }
}

/* A tile that overhangs the last row repeats it, and so stores the same sums again. */
VECTOR_INLINE void add_tile(const Factor *left, const Panel *panel, size_t vectors, size_t top,
                            const Matrix *product) {
    const double *terms[TILE_HEIGHT];
    double *sums[TILE_HEIGHT];
    Doubles tile[TILE_HEIGHT][PANEL_VECTORS];
    VECTOR_UNROLL
    for (size_t line = 0; line < TILE_HEIGHT; line++) {
        const size_t row = size_min(top + line, product->rows - 1);
        terms[line] = left->values + row * left->down + panel->first_term * left->across;
        sums[line] = matrix_row(product, row) + panel->first_column;
        VECTOR_UNROLL
        for (size_t vector = 0; vector < vectors; vector++) {
            const size_t lane = vector * DOUBLE_LANES;
            tile[line][vector] = load_some(sums[line] + lane, panel->columns - lane);
        }
    }

    for (size_t term = 0; term < panel->terms; term++) {
        VECTOR_UNROLL
        for (size_t line = 0; line < TILE_HEIGHT; line++) {
            VECTOR_UNROLL
            for (size_t vector = 0; vector < vectors; vector++) {
                tile[line][vector] += terms[line][term * left->across] *
                                      doubles_load(panel->values[term] + vector * DOUBLE_LANES);
            }
        }
    }

    VECTOR_UNROLL
    for (size_t line = 0; line < TILE_HEIGHT; line++) {
        VECTOR_UNROLL
        for (size_t vector = 0; vector < vectors; vector++) {
            const size_t lane = vector * DOUBLE_LANES;
            store_some(sums[line] + lane, tile[line][vector], panel->columns - lane);
        }
    }
}

static void add_panel(const Factor *left, const Panel *panel, const Matrix *product) {
    const size_t vectors = size_blocks(panel->columns, DOUBLE_LANES);
    for (size_t top = 0; top < product->rows; top += TILE_HEIGHT) {
        VECTOR_UNROLL
        for (size_t constant = 1; constant <= PANEL_VECTORS; constant++) {
            if (constant == vectors) {
                add_tile(left, panel, constant, top, product);
            }
        }
    }
}

static void add_product(const Factor *left, const Factor *right, size_t inner,
                        const Matrix *product) {
    Panel panel;
    for (panel.first_term = 0; panel.first_term < inner; panel.first_term += PANEL_DEPTH) {
        panel.terms = size_min(PANEL_DEPTH, inner - panel.first_term);
        for (size_t column = 0; column < product->columns; column += PANEL_WIDTH) {
            panel.first_column = column;
            panel.columns = size_min(PANEL_WIDTH, product->columns - column);
            pack(right, &panel);
            add_panel(left, &panel, product);
        }
    }
}

const ProductKernels KERNEL_NAME(product_kernels) = {dot, add_multiple, add_product};
