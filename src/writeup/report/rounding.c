#include "rounding.h"

#include <math.h>

enum {
    USUAL_DECIMALS = 2,
    MOST_DECIMALS = 6,
    DIGITS_OF_SCALE = 3,
    DIGITS_OF_LEAST = 2,
};

static const double largest_written_out = 1e9;

/* The sizes of the numbers in one column, zeros aside. */
typedef struct Sizes {
    double least;
    double greatest;
    bool has_negatives;
    bool has_fractions;
} Sizes;

/* That show `digits` significant digits of a number of this size. */
static int decimals_for(double size, int digits) {
    int decimals = digits - 1;
    for (; size >= 10 && decimals > 0; size /= 10) {
        decimals--;
    }
    for (; size < 1 && decimals <= MOST_DECIMALS; size *= 10) {
        decimals++;
    }
    return decimals;
}

static double number_at(const Grid *grid, size_t row, size_t column) {
    const GridCell *cell = grid_cell(grid, row, column);
    return cell->text == NULL ? cell->number : (double)NAN;
}

/* A line's scale is that of its largest number, since a mean may lie near zero on any scale. */
static double finest_scale(const Grid *grid) {
    double finest = HUGE_VAL;
    for (size_t row = 0; row < grid_rows(grid); row++) {
        double scale = 0;
        for (size_t column = 0; column < grid->column_count; column++) {
            if (grid->columns[column].format == GRID_BRIEF) {
                scale = fmax(scale, fabs(number_at(grid, row, column)));
            }
        }
        finest = scale > 0 ? fmin(finest, scale) : finest;
    }
    return finest;
}

static Sizes sizes_of(const Grid *grid, size_t column) {
    Sizes sizes = {.least = HUGE_VAL};
    for (size_t row = 0; row < grid_rows(grid); row++) {
        const double number = number_at(grid, row, column);
        if (!isnan(number) && number != 0) {
            sizes.least = fmin(sizes.least, fabs(number));
            sizes.greatest = fmax(sizes.greatest, fabs(number));
            sizes.has_negatives |= number < 0;
            sizes.has_fractions |= number != floor(number);
        }
    }
    return sizes;
}

/* A column whose lines are on scales too far apart keeps its significant digits. */
static void fix_decimals(GridColumn *column, const Sizes *sizes, double scale) {
    int decimals = decimals_for(scale, DIGITS_OF_SCALE);
    if (sizes->least < 100 && decimals < USUAL_DECIMALS) {
        decimals = USUAL_DECIMALS;
    }
    /* A small SD is not zero, as a small centroid nearly is. */
    const int of_least = sizes->has_negatives ? 0 : decimals_for(sizes->least, DIGITS_OF_LEAST);
    decimals = of_least > decimals ? of_least : decimals;
    if (decimals <= MOST_DECIMALS && sizes->greatest < largest_written_out) {
        column->format = GRID_FIXED;
        column->decimals = decimals;
    }
}

const Grid *rounding_apply(const Grid *grid, size_t rows, Arena *arena) {
    Grid shown = *grid;
    shown.cell_count = rows * grid->column_count;
    const double scale = finest_scale(&shown);
    shown.columns = ARENA_COPY(arena, GridColumn, grid->columns, grid->column_count);
    shown.cells = ARENA_COPY(arena, GridCell, grid->cells, shown.cell_count);
    if (shown.columns == NULL || shown.cells == NULL) {
        return grid;
    }
    for (size_t index = 0; index < shown.column_count; index++) {
        GridColumn *column = &shown.columns[index];
        const Sizes sizes = sizes_of(&shown, index);
        if (column->format == GRID_BRIEF && sizes.has_fractions) {
            fix_decimals(column, &sizes, scale);
        }
        const bool is_p = column->format == GRID_P;
        for (size_t row = 0; (is_p || column->format == GRID_BOUNDED) && row < rows; row++) {
            const double number = number_at(&shown, row, index);
            if (!isnan(number)) {
                const NumberText digits = number_bounded(number, is_p ? 3 : column->decimals);
                shown.cells[row * shown.column_count + index].text =
                    is_p && number < 0.001 ? "< .001" : arena_text(arena, digits.text);
            }
        }
    }
    return ARENA_COPY(arena, Grid, &shown, 1) ?: grid;
}
