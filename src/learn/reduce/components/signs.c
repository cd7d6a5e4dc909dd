#include "learn/reduce/signs.h"

#include <math.h>

static const double tie_tolerance = 1e-7;

double signs_of_column(const Matrix *matrix, size_t column) {
    double largest = 0;
    for (size_t row = 0; row < matrix->rows; row++) {
        const double size = fabs(matrix_row(matrix, row)[column]);
        largest = size > largest ? size : largest;
    }

    for (size_t row = 0; row < matrix->rows; row++) {
        const double value = matrix_row(matrix, row)[column];
        if (fabs(value) >= largest * (1 - tie_tolerance)) {
            return value < 0 ? -1 : 1;
        }
    }
    return 1;
}

void signs_normalise(const Matrix *matrix) {
    for (size_t column = 0; column < matrix->columns; column++) {
        const double sign = signs_of_column(matrix, column);
        for (size_t row = 0; row < matrix->rows; row++) {
            double *value = matrix_row(matrix, row) + column;
            *value = *value * sign + 0.0;
        }
    }
}
