#include "gaps_kernel.h"

#include "base/macros.h"
#include "num/vector.h"

#define PANEL_VECTORS (GAPS_PANEL / DOUBLE_LANES)

enum {
    ROWS_AHEAD = 16,
    FETCHED_COLUMNS = 64,
};

/* So that rounding an expiry to single precision never puts it off. */
static const double early = 1 - 1e-6;

typedef struct Nearest {
    int32_t label;
    double least; /* squared distances */
    double second;
} Nearest;

VECTOR_INLINE void add_column(Doubles sums[PANEL_VECTORS], double value, const double *centroids) {
    VECTOR_UNROLL
    for (size_t part = 0; part < PANEL_VECTORS; part++) {
        const Doubles difference = value - doubles_load(centroids + part * DOUBLE_LANES);
        const Doubles square = difference * difference;
        sums[part] += (Doubles)((Longs)square & (square >= 0)); /* which NaN is not */
    }
}

/* Even and odd columns have sums of their own, so that no addition waits for the last. */
VECTOR_INLINE void measure_panel(const double *values, size_t columns, const double *panel,
                                 double *squares) {
    Doubles even[PANEL_VECTORS] = {0};
    Doubles odd[PANEL_VECTORS] = {0};
    size_t column = 0;
    for (; column + 1 < columns; column += 2) {
        add_column(even, values[column], panel + column * GAPS_PANEL);
        add_column(odd, values[column + 1], panel + (column + 1) * GAPS_PANEL);
    }
    if (column < columns) {
        add_column(even, values[column], panel + column * GAPS_PANEL);
    }
    VECTOR_UNROLL
    for (size_t part = 0; part < PANEL_VECTORS; part++) {
        doubles_store(squares + part * DOUBLE_LANES, even[part] + odd[part]);
    }
}

VECTOR_INLINE Nearest find_nearest(const double *values, size_t columns, const double *panels,
                                   size_t clusters) {
    Nearest nearest = {0, (double)INFINITY, (double)INFINITY};
    for (size_t first = 0; first < clusters; first += GAPS_PANEL) {
        double squares[GAPS_PANEL];
        measure_panel(values, columns, panels + first * columns, squares);
        for (size_t lane = 0; lane < size_min(GAPS_PANEL, clusters - first); lane++) {
            const bool is_nearer = squares[lane] < nearest.least;
            const double beaten = is_nearer ? nearest.least : squares[lane];
            nearest.second = beaten < nearest.second ? beaten : nearest.second;
            nearest.label = is_nearer ? (int32_t)(first + lane) : nearest.label;
            nearest.least = is_nearer ? squares[lane] : nearest.least;
        }
    }
    return nearest;
}

VECTOR_INLINE void add_to_tally(const Tally *tally, const Matrix *anchors, int32_t label,
                                const double *values, double weight) {
    const size_t columns = anchors->columns;
    const double *anchor = matrix_row(anchors, (size_t)label);
    double *sums = tally->sums + (size_t)label * columns;
    double *masses = tally->masses + (size_t)label * columns;
#pragma omp simd
    for (size_t column = 0; column < columns; column++) {
        const double term = weight * (values[column] - anchor[column]);
        sums[column] += isnan(term) ? 0 : term;
        masses[column] += isnan(term) ? 0 : weight;
    }
}

VECTOR_INLINE void fetch_row(const Matrix *matrix, size_t row) {
    for (size_t column = 0; column < size_min(matrix->columns, FETCHED_COLUMNS);
         column += DOUBLE_SPAN) {
        __builtin_prefetch(matrix_row(matrix, row) + column);
    }
}

/* Hamerly's bound holds here too, since a centroid moves no further in some columns than in all. */
static size_t assign_rows(const Assignment *assignment, const double *panels, size_t begin,
                          size_t end, const Tally *tally) {
    const Sample *sample = assignment->sample;
    size_t changed = 0;
    for (size_t row = begin; row < end; row++) {
        const size_t later = size_min(row + ROWS_AHEAD, end - 1);
        if ((double)assignment->expiries[later] <= assignment->drift) {
            fetch_row(&sample->matrix, later);
        }
        if ((double)assignment->expiries[row] > assignment->drift) {
            continue;
        }
        const double *values = matrix_row(&sample->matrix, row);
        const Nearest nearest =
            find_nearest(values, sample->matrix.columns, panels, assignment->centroids->rows);
        const double lead =
            (sqrt(nearest.second) - sqrt(nearest.least)) * assignment->points->scale;
        assignment->expiries[row] = (float)((assignment->drift + lead) * early);

        const int32_t former = assignment->labels[row];
        if (nearest.label == former) {
            continue;
        }
        if (former >= 0) {
            tally->counts[former]--;
            add_to_tally(tally, assignment->anchors, former, values, -sample_weight(sample, row));
        }
        tally->counts[nearest.label]++;
        add_to_tally(tally, assignment->anchors, nearest.label, values, sample_weight(sample, row));
        assignment->labels[row] = nearest.label;
        changed++;
    }
    return changed;
}

const GapsKernels KERNEL_NAME(gaps_kernels) = {.assign = assign_rows};
