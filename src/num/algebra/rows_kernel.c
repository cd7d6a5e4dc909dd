#include "rows_kernel.h"

#include "base/macros.h"
#include "num/vector.h"

/* A tile of sums stays in registers: PANEL_VECTORS wide and STRIP high. Of 16 registers that
 * leaves 7, for a row of the panel, a factor and a product, which is not fused. */
#define PANEL_VECTORS ((size_t)3)
#define PANEL (PANEL_VECTORS * DOUBLE_LANES)
#define STRIP (DOUBLE_LANES > 4 ? DOUBLE_LANES : 3)

#define PROJECTED_ROWS ((size_t)(DOUBLE_LANES > 4 ? 4 : 3))

static void pack(const Window *window, double *panels) {
    const size_t whole = window->columns / PANEL * PANEL;
    const size_t rows = window->rows;
    const size_t columns = window->columns;
    const double *centre = window->centre + window->first_column;

    for (size_t row = 0; row < rows; row++) {
        const double *values =
            matrix_row(window->matrix, window->first_row + row) + window->first_column;
        double *packed = panels + row * PANEL;
        for (size_t first = 0; first < whole; first += PANEL, packed += rows * PANEL) {
            VECTOR_UNROLL
            for (size_t lane = 0; lane < PANEL; lane += DOUBLE_LANES) {
                doubles_store(packed + lane, doubles_load(values + first + lane) -
                                                 doubles_load(centre + first + lane));
            }
        }
        if (whole < columns) {
            memset(packed, 0, PANEL * sizeof *packed);
            for (size_t column = whole; column < columns; column++) {
                packed[column - whole] = values[column] - centre[column];
            }
        }
    }
}

static void add_columns(const double *panels, size_t columns, size_t rows, double *totals) {
    for (size_t left = 0; left < columns; left += PANEL) {
        Doubles sums[PANEL_VECTORS] = {0};
        for (size_t row = 0; row < rows; row++) {
            VECTOR_UNROLL
            for (size_t across = 0; across < PANEL_VECTORS; across++) {
                sums[across] +=
                    doubles_load(panels + left * rows + row * PANEL + across * DOUBLE_LANES);
            }
        }
        VECTOR_UNROLL
        for (size_t across = 0; across < PANEL_VECTORS; across++) {
            double *total = totals + left + across * DOUBLE_LANES;
            doubles_store(total, doubles_load(total) + sums[across]);
        }
    }
}

VECTOR_INLINE void add_tile(const double *strip, const double *panel, size_t rows, size_t vectors,
                            double *sums, size_t stride) {
    Doubles tile[STRIP][PANEL_VECTORS] = {0};
    VECTOR_UNROLL
    for (size_t down = 0; down < STRIP; down++) {
        VECTOR_UNROLL
        for (size_t across = 0; across < vectors; across++) {
            __builtin_prefetch(sums + down * stride + across * DOUBLE_LANES);
        }
    }

#pragma GCC unroll 4
    for (size_t row = 0; row < rows; row++) {
        VECTOR_UNROLL
        for (size_t down = 0; down < STRIP; down++) {
            const Doubles factor = doubles_splat(strip[row * PANEL + down]);
            VECTOR_UNROLL
            for (size_t across = 0; across < vectors; across++) {
                const Doubles values = doubles_load(panel + row * PANEL + across * DOUBLE_LANES);
                tile[down][across] += factor * values;
            }
        }
    }

    VECTOR_UNROLL
    for (size_t down = 0; down < STRIP; down++) {
        VECTOR_UNROLL
        for (size_t across = 0; across < vectors; across++) {
            double *sum = sums + down * stride + across * DOUBLE_LANES;
            doubles_store(sum, doubles_load(sum) + tile[down][across]);
        }
    }
}

static void add_products(const double *down, size_t down_columns, const double *across,
                         size_t across_columns, size_t rows, double *sums, size_t stride) {
    for (size_t left = 0; left < across_columns; left += PANEL) {
        const double *panel = across + left * rows;
        for (size_t top = down == across ? left : 0; top < down_columns; top += STRIP) {
            const double *strip = down + top / PANEL * PANEL * rows + top % PANEL;
            double *corner = sums + top * stride + left;
            const size_t needed = down == across ? top + STRIP - left : PANEL;
            if (needed <= DOUBLE_LANES) {
                add_tile(strip, panel, rows, 1, corner, stride);
            } else if (needed <= 2 * DOUBLE_LANES) {
                add_tile(strip, panel, rows, 2, corner, stride);
            } else {
                add_tile(strip, panel, rows, PANEL_VECTORS, corner, stride);
            }
        }
    }
}

VECTOR_INLINE void project_tile(const double *const *rows, const double *centre,
                                const Matrix *weights, size_t left, size_t vectors,
                                double (*products)[PANEL]) {
    Doubles tile[PROJECTED_ROWS][PANEL_VECTORS] = {0};
    for (size_t feature = 0; feature < weights->rows; feature++) {
        const double *own = matrix_row(weights, feature) + left;
        VECTOR_UNROLL
        for (size_t row = 0; row < PROJECTED_ROWS; row++) {
            const Doubles factor =
                doubles_splat(rows[row][feature]) - doubles_splat(centre[feature]);
            VECTOR_UNROLL
            for (size_t across = 0; across < vectors; across++) {
                tile[row][across] += factor * doubles_load(own + across * DOUBLE_LANES);
            }
        }
    }

    VECTOR_UNROLL
    for (size_t row = 0; row < PROJECTED_ROWS; row++) {
        VECTOR_UNROLL
        for (size_t across = 0; across < vectors; across++) {
            doubles_store(products[row] + across * DOUBLE_LANES, tile[row][across]);
        }
    }
}

static void project(const Window *window, const Matrix *weights, const Matrix *product) {
    const size_t end = window->first_row + window->rows;
    for (size_t left = 0; left < product->columns; left += PANEL) {
        const size_t width = size_min(PANEL, product->columns - left);
        for (size_t top = window->first_row; top < end; top += PROJECTED_ROWS) {
            const double *rows[PROJECTED_ROWS];
            double products[PROJECTED_ROWS][PANEL];
            for (size_t row = 0; row < PROJECTED_ROWS; row++) {
                rows[row] = matrix_row(window->matrix, size_min(top + row, end - 1));
            }

            if (width <= DOUBLE_LANES) {
                project_tile(rows, window->centre, weights, left, 1, products);
            } else if (width <= 2 * DOUBLE_LANES) {
                project_tile(rows, window->centre, weights, left, 2, products);
            } else {
                project_tile(rows, window->centre, weights, left, PANEL_VECTORS, products);
            }
            for (size_t row = 0; row < size_min(PROJECTED_ROWS, end - top); row++) {
                double *target = matrix_row(product, top + row) + left;
#pragma omp simd
                for (size_t column = 0; column < width; column++) {
                    target[column] = products[row][column];
                }
            }
        }
    }
}

const RowKernels KERNEL_NAME(row_kernels) = {pack, add_columns, add_products, project};
