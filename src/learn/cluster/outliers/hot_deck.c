#include "hot_deck.h"

/* `present` has room for a value from each row. An empty column is filled with zeros. */
static void fill_column(const Matrix *matrix, const Neighbours *neighbours, size_t column,
                        double *present, const Matrix *filled) {
    size_t count = 0;
    for (size_t row = 0; row < matrix->rows; row++) {
        present[count] = matrix_row(matrix, row)[column];
        count += isnan(present[count]) == 0;
    }
    for (size_t row = 0; row < matrix->rows; row++) {
        const uint32_t *donors = neighbours->indices + row * neighbours->k;
        double value = matrix_row(matrix, row)[column];
        for (size_t rank = 0; isnan(value) && rank < neighbours->k; rank++) {
            value = matrix_row(matrix, donors[rank])[column];
        }
        matrix_row(filled, row)[column] = !isnan(value) ? value
                                          : count > 0   ? present[row % count]
                                                        : 0;
    }
}

Status hot_deck_fill(const Matrix *matrix, const Neighbours *neighbours, Arena *arena,
                     Matrix *filled, Error *error) {
    SCRATCH(scratch);
    double *present = ARENA_ARRAY(scratch, double, matrix->rows);
    *filled = matrix_create(arena, matrix->rows, matrix->columns);
    TRY(arena_check(scratch, error));
    TRY(arena_check(arena, error));

    for (size_t column = 0; column < matrix->columns; column++) {
        fill_column(matrix, neighbours, column, present, filled);
    }
    return STATUS_OK;
}
