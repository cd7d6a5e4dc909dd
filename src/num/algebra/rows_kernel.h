/* Products that read the rows of a table once, centring them on the way. */
#pragma once

#include "num/kernel.h"
#include "num/matrix.h"

/* A multiple of every level's panel width, to which the sums of a Gram matrix are padded. */
enum {
    ALGEBRA_PANEL_MULTIPLE = 24,
};

/* A rectangle of a matrix, less `centre`, which has a value for each of the matrix's columns. */
typedef struct Window {
    const Matrix *matrix;
    const double *centre;
    size_t first_row;
    size_t rows;
    size_t first_column;
    size_t columns;
} Window;

typedef struct RowKernels {
    /* Copies a window into panels: a few columns each, row after row, padded with zeros. */
    void (*pack)(const Window *window, double *panels);

    /* Adds the sum of each packed column, padding included, to `totals`. */
    void (*add_columns)(const double *panels, size_t columns, size_t rows, double *totals);

    /* sums += down' across, for two packed windows of `rows` rows. If they are the same window,
     * only the lower triangle is sure to be filled. */
    void (*add_products)(const double *down, size_t down_columns, const double *across,
                         size_t across_columns, size_t rows, double *sums, size_t stride);

    /* Fills the window's rows of `product` with window * weights, whose columns are padded to a
     * multiple of KERNEL_MOST_LANES / 2. The window has all its matrix's columns. */
    void (*project)(const Window *window, const Matrix *weights, const Matrix *product);
} RowKernels;

KERNEL_DECLARE(RowKernels, row_kernels);
