#include "bending.h"

#include "num/metric.h"

#include <math.h>

enum {
    BINS = 12, /* from half an axis before the first mean to half an axis past the second */
};

/* Sums for a one-way analysis of variance over the bins. */
typedef struct Binned {
    double sums[BINS];
    double squares;
} Binned;

static void add_value(Binned *binned, size_t bin, double value) {
    binned->sums[bin] += value;
    binned->squares += value * value;
}

/* Adjusted, so that it is about 0 by chance however few the rows are. */
static double explained_share(const Binned *variables, size_t count, const double *rows) {
    double between = 0;
    double total = 0;
    double all_rows = 0;
    double filled_bins = 0;
    for (size_t bin = 0; bin < BINS; bin++) {
        all_rows += rows[bin];
        filled_bins += rows[bin] > 0;
    }

    for (const Binned *variable = variables; variable < variables + count; variable++) {
        double sum = 0;
        for (size_t bin = 0; bin < BINS; bin++) {
            between += rows[bin] > 0 ? variable->sums[bin] * variable->sums[bin] / rows[bin] : 0;
            sum += variable->sums[bin];
        }
        between -= sum * sum / all_rows;
        total += variable->squares - sum * sum / all_rows;
    }
    if (!(total > 0) || all_rows <= filled_bins) {
        return 0;
    }
    return 1 - (1 - between / total) * (all_rows - 1) / (all_rows - filled_bins);
}

double bending_measure(const Matrix *space, const int32_t *labels, const Centres *centres,
                       size_t first, size_t second) {
    const size_t columns = space->columns;
    const double *start = matrix_row(&centres->means, first);
    const double *end = matrix_row(&centres->means, second);
    const double length = metric_cost(METRIC_EUCLIDEAN, start, end, columns);
    Binned offsets[BENDING_DIMENSIONS] = {0};
    Binned distances = {0};
    double rows[BINS] = {0};

    for (size_t row = 0; length > 0 && columns > 1 && row < space->rows; row++) {
        if ((size_t)labels[row] != first && (size_t)labels[row] != second) {
            continue;
        }
        const double *values = matrix_row(space, row);
        double place = 0;
        for (size_t column = 0; column < columns; column++) {
            place += (values[column] - start[column]) * (end[column] - start[column]) / length;
        }

        const size_t bin = (size_t)fmax(0, fmin((place + 0.5) * BINS / 2, BINS - 1));
        double squares = 0;
        for (size_t column = 0; column < columns; column++) {
            const double offset =
                values[column] - start[column] - place * (end[column] - start[column]);
            add_value(&offsets[column], bin, offset);
            squares += offset * offset;
        }
        add_value(&distances, bin, sqrt(squares));
        rows[bin]++;
    }
    return fmax(explained_share(offsets, columns, rows), explained_share(&distances, 1, rows));
}
