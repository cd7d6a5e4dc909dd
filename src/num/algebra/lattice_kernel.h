/* Finding a lattice, and the products of rows_kernel.h in its whole numbers of steps. */
#pragma once

#include "lattice.h"
#include "rows_kernel.h"

/* A multiple of every level's panel width. */
enum {
    LATTICE_PANEL_MULTIPLE = 2 * KERNEL_MOST_LANES,
};

/* The share of a step by which a value may miss its place while the step is being found. */
#define LATTICE_PLAY 1e-6

/* What some rows have shown of each column. The lists are padded as a lattice's are. */
typedef struct Spacing {
    const double *origins;
    double *steps; /* 0 while every value has been the origin */
    double *per_steps;
    double *lows;
    double *highs;
} Spacing;

typedef struct LatticeKernels {
    /* Takes a row into the lows and highs, and tells whether the steps so far reach all of it. */
    bool (*admit)(const Spacing *spacing, const double *values, size_t columns);

    /* Copies a window into panels of steps from its centre, with two rows to a word. False if a
     * value is off its place by more than the slack. */
    bool (*pack)(const Window *window, const Lattice *lattice, int32_t *panels);

    /* These two are as in RowKernels, for at most LATTICE_MOST_ROWS rows. */
    void (*add_columns)(const int32_t *panels, size_t columns, size_t rows, double *totals);
    void (*add_products)(const int32_t *down, size_t down_columns, const int32_t *across,
                         size_t across_columns, size_t rows, double *sums, size_t stride);
} LatticeKernels;

KERNEL_DECLARE(LatticeKernels, lattice_kernels);
