#include "bending.h"

#include "num/algebra.h"

#include <math.h>

enum {
    BINS = 12, /* from half an axis before the first mean to half an axis past the second */
};

static const double shrinkage = 0.05;

/* Two clusters, and the weights that give a row's place between their means, from 0 to 1. */
typedef struct Chord {
    const Matrix *space;
    const int32_t *labels;
    size_t clusters[2];
    const double *means[2];
    double step[BENDING_DIMENSIONS];
    double weights[BENDING_DIMENSIONS];
} Chord;

/* Sums for a one-way analysis of variance over the bins. */
typedef struct Binned {
    double rows[BINS];
    double sums[BINS][BENDING_DIMENSIONS];
    double squares;
} Binned;

static void add_values(Binned *binned, size_t bin, const double *values, size_t count) {
    binned->rows[bin]++;
    for (size_t index = 0; index < count; index++) {
        binned->sums[bin][index] += values[index];
        binned->squares += values[index] * values[index];
    }
}

/* Adjusted, so that it is about 0 by chance however few the rows are. */
static double explained_share(const Binned *binned) {
    double sums[BENDING_DIMENSIONS] = {0};
    double within = binned->squares;
    double rows = 0;
    double filled_bins = 0;

    for (size_t bin = 0; bin < BINS; bin++) {
        if (binned->rows[bin] > 0) {
            const double *own = binned->sums[bin];
            within -= algebra_dot(own, own, BENDING_DIMENSIONS) / binned->rows[bin];
            algebra_add_multiple(sums, 1, own, BENDING_DIMENSIONS);
            rows += binned->rows[bin];
            filled_bins++;
        }
    }
    if (rows <= filled_bins) {
        return 0;
    }
    const double total = binned->squares - algebra_dot(sums, sums, BENDING_DIMENSIONS) / rows;
    return total > 0 ? 1 - within / (rows - filled_bins) / (total / (rows - 1)) : 0;
}

static bool is_on(const Chord *chord, size_t row) {
    const size_t label = (size_t)chord->labels[row];
    return label == chord->clusters[0] || label == chord->clusters[1];
}

/* Fisher's discriminant, along which two groups of one tilted shape do not seem to wind. False if
 * the means coincide or the rows have no spread. */
static bool find_weights(Chord *chord) {
    const size_t columns = chord->space->columns;
    double products[BENDING_DIMENSIONS * BENDING_DIMENSIONS] = {0};
    const Matrix pooled = {columns, columns, products};
    double trace = 0;

    for (size_t row = 0; row < chord->space->rows; row++) {
        const double *mean = chord->means[(size_t)chord->labels[row] == chord->clusters[1]];
        const double *values = matrix_row(chord->space, row);
        for (size_t first = 0; is_on(chord, row) && first < columns; first++) {
            const double residual = values[first] - mean[first];
            trace += residual * residual;
            for (size_t second = 0; second < columns; second++) {
                products[first * columns + second] += residual * (values[second] - mean[second]);
            }
        }
    }
    for (size_t column = 0; column < columns; column++) {
        products[column * columns + column] += shrinkage * trace / (double)columns;
        chord->step[column] = chord->means[1][column] - chord->means[0][column];
        chord->weights[column] = chord->step[column];
    }
    if (!algebra_cholesky(&pooled)) {
        return false;
    }

    algebra_cholesky_solve(&pooled, &(Matrix){1, columns, chord->weights});
    const double length = algebra_dot(chord->weights, chord->step, columns);
    for (size_t column = 0; length > 0 && column < columns; column++) {
        chord->weights[column] /= length;
    }
    return length > 0;
}

double bending_measure(const Matrix *space, const int32_t *labels, const Centres *centres,
                       size_t first, size_t second) {
    const size_t columns = space->columns;
    Chord chord = {
        .space = space,
        .labels = labels,
        .clusters = {first, second},
        .means = {matrix_row(&centres->means, first), matrix_row(&centres->means, second)},
    };
    if (columns == 1 || !find_weights(&chord)) {
        return 0;
    }

    Binned offsets = {0};
    Binned distances = {0};
    for (size_t row = 0; row < space->rows; row++) {
        if (!is_on(&chord, row)) {
            continue;
        }
        double offset[BENDING_DIMENSIONS];
        for (size_t column = 0; column < columns; column++) {
            offset[column] = matrix_row(space, row)[column] - chord.means[0][column];
        }
        const double place = algebra_dot(offset, chord.weights, columns);
        algebra_add_multiple(offset, -place, chord.step, columns);
        const double distance = sqrt(algebra_dot(offset, offset, columns));

        /* A ring is widest halfway. Folding there ignores one group's being wider than the other.
         */
        const size_t bin = (size_t)fmax(0, fmin((place + 0.5) * BINS / 2, BINS - 1));
        add_values(&offsets, bin, offset, columns);
        add_values(&distances, bin < BINS / 2 ? bin : BINS - 1 - bin, &distance, 1);
    }
    return fmax(explained_share(&offsets), explained_share(&distances));
}
