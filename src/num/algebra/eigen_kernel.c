#include "eigen_kernel.h"

#include "num/vector.h"

#define ROWS_ABREAST ((size_t)2)
#define PANEL_VECTORS (EIGEN_PANEL_WIDTH / DOUBLE_LANES)

_Static_assert(EIGEN_SPAN == DOUBLE_SPAN, "A diagonal square is one span wide");

/* A few rows of the triangle, with their own values of the reflections' vectors. */
typedef struct Rows {
    double *values[ROWS_ABREAST];
    double last_normal[ROWS_ABREAST];
    double last_image[ROWS_ABREAST];
    double next_normal[ROWS_ABREAST];
    Doubles products[ROWS_ABREAST][VECTOR_PARTS];
} Rows;

/* Left of the diagonal square, each value also stands for its mirror image. */
VECTOR_INLINE void reflect_span(Rows *rows, size_t first, Reflection last, Reflection next,
                                bool mirrored) {
    VECTOR_UNROLL
    for (size_t part = 0; part < VECTOR_PARTS; part++) {
        const size_t column = first + part * DOUBLE_LANES;
        const Doubles last_normal = doubles_load(last.normal + column);
        const Doubles last_image = doubles_load(last.image + column);
        const Doubles next_normal = doubles_load(next.normal + column);
        Doubles next_image = doubles_load(next.image + column);

        VECTOR_UNROLL
        for (size_t line = 0; line < ROWS_ABREAST; line++) {
            const Doubles values =
                doubles_load(rows->values[line] + column) -
                (rows->last_normal[line] * last_image + rows->last_image[line] * last_normal);
            doubles_store(rows->values[line] + column, values);
            rows->products[line][part] += values * next_normal;
            next_image += rows->next_normal[line] * values;
        }
        if (mirrored) {
            doubles_store(next.image + column, next_image);
        }
    }
}

static void reflect_matrix(const Matrix *triangle, size_t count, const Reflection *given_last,
                           const Reflection *given_next) {
    /* Copies, which the compiler knows that no store to a value can change. */
    const Reflection last = *given_last;
    const Reflection next = *given_next;

    for (size_t top = 0; top < count; top += ROWS_ABREAST) {
        Rows rows = {0};
        VECTOR_UNROLL
        for (size_t line = 0; line < ROWS_ABREAST; line++) {
            rows.values[line] = matrix_row(triangle, top + line);
            rows.last_normal[line] = last.normal[top + line];
            rows.last_image[line] = last.image[top + line];
            rows.next_normal[line] = next.normal[top + line];
        }

        const size_t square = top / EIGEN_SPAN * EIGEN_SPAN;
        for (size_t first = 0; first < square; first += EIGEN_SPAN) {
            reflect_span(&rows, first, last, next, true);
        }
        reflect_span(&rows, square, last, next, false);

        VECTOR_UNROLL
        for (size_t line = 0; line < ROWS_ABREAST; line++) {
            next.image[top + line] += doubles_total(rows.products[line]);
        }
    }
}

static void reflect_panel(double *panel, const double *normal, size_t rows) {
    Doubles heights[PANEL_VECTORS] = {0};
    for (size_t row = 0; row < rows; row++) {
        const double *values = panel + row * EIGEN_PANEL_WIDTH;
        VECTOR_UNROLL
        for (size_t vector = 0; vector < PANEL_VECTORS; vector++) {
            heights[vector] += normal[row] * doubles_load(values + vector * DOUBLE_LANES);
        }
    }

    for (size_t row = 0; row < rows; row++) {
        const double weight = normal[row];
        VECTOR_UNROLL
        for (size_t vector = 0; vector < PANEL_VECTORS; vector++) {
            double *values = panel + row * EIGEN_PANEL_WIDTH + vector * DOUBLE_LANES;
            doubles_store(values, doubles_load(values) - weight * heights[vector]);
        }
    }
}

/* Each rotation hands its lower row on to the next, so that row stays in registers. */
static void rotate_panel(double *panel, const Givens *rotations, size_t count) {
    Doubles upper[PANEL_VECTORS];
    VECTOR_UNROLL
    for (size_t vector = 0; vector < PANEL_VECTORS; vector++) {
        upper[vector] = doubles_load(panel + vector * DOUBLE_LANES);
    }

    for (size_t index = 0; index < count; index++, panel += EIGEN_PANEL_WIDTH) {
        const Givens turn = rotations[index];
        VECTOR_UNROLL
        for (size_t vector = 0; vector < PANEL_VECTORS; vector++) {
            double *values = panel + vector * DOUBLE_LANES;
            const Doubles lower = doubles_load(values + EIGEN_PANEL_WIDTH);
            doubles_store(values, turn.cosine * upper[vector] + turn.sine * lower);
            upper[vector] = turn.cosine * lower - turn.sine * upper[vector];
        }
    }

    VECTOR_UNROLL
    for (size_t vector = 0; vector < PANEL_VECTORS; vector++) {
        doubles_store(panel + vector * DOUBLE_LANES, upper[vector]);
    }
}

const EigenKernels KERNEL_NAME(eigen_kernels) = {reflect_matrix, reflect_panel, rotate_panel};
