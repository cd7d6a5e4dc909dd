#include "table/features/shape.h"

#include "../summary/summary_runs.h"
#include "num/quantile.h"
#include "num/scaling.h"

enum {
    QUARTILES = 3,
    CELLS = 2048,
    SAMPLED_ROWS = 256,
    FEWEST_MESHED_ROWS = 2 * CELLS, /* fewer are quicker to select from directly */
};

/* Equal cells over the middle of the values; the first and the last reach on for ever. Counting the
 * values in each tells which few cells hold the quartiles, and only those are searched. */
typedef struct Mesh {
    double low;
    double density;
    size_t counts[CELLS + 1]; /* and then the missing values */
} Mesh;

/* Sums of the first four powers of the deviations, each times `factor`. */
typedef struct Moments {
    double mean;
    double factor;
    double sums[4];
} Moments;

static inline void moments_add(Moments *moments, double value, double times) {
    const double z = value * moments->factor - moments->mean * moments->factor;
    moments->sums[0] += times * z;
    moments->sums[1] += times * z * z;
    moments->sums[2] += times * z * z * z;
    moments->sums[3] += times * z * z * z * z;
}

/* The moments are moved to the exact mean, of which a large offset leaves the summary's too few
 * digits. */
static void set_moments(const Moments *moments, const Summary *summary, Shape *shape) {
    const double n = (double)summary->count;
    const double shift = moments->sums[0] / n;
    const double raw2 = moments->sums[1] / n;
    const double raw3 = moments->sums[2] / n;
    const double m2 = raw2 - shift * shift;
    const double m3 = raw3 - shift * (3 * raw2 - 2 * shift * shift);
    const double m4 =
        moments->sums[3] / n - shift * (4 * raw3 - shift * (6 * raw2 - 3 * shift * shift));

    const bool varies = scaling_has_spread(summary->min, summary->max);
    if (varies && n >= 3) {
        shape->skew = m3 / (m2 * sqrt(m2)) * sqrt(n * (n - 1)) / (n - 2);
    }
    if (varies && n >= 4) {
        shape->kurtosis = ((n + 1) * (m4 / (m2 * m2) - 3) + 6) * (n - 1) / ((n - 2) * (n - 3));
    }
}

static double position_of(size_t quartile, const Summary *summary) {
    return (double)(quartile + 1) / 4 * (double)(summary->count - 1);
}

/* The bin that holds the value of this rank. */
static size_t bin_of_rank(const size_t *counts, size_t rank) {
    size_t bin = 0;
    for (size_t seen = counts[0]; seen <= rank; seen += counts[bin]) {
        bin++;
    }
    return bin;
}

/* For answers on a short scale, the summary has counted each value already. */
static void measure_counted(const Summary *summary, Moments *moments, Shape *shape) {
    for (size_t bin = 0; bin < summary->bin_count; bin++) {
        moments_add(moments, summary->min + (double)bin, (double)summary->bins[bin]);
    }
    for (size_t quartile = 0; quartile < QUARTILES; quartile++) {
        const double position = position_of(quartile, summary);
        const double below = (double)bin_of_rank(summary->bins, (size_t)position);
        const double above = (double)bin_of_rank(summary->bins, (size_t)ceil(position));
        shape->quartiles[quartile] =
            summary->min + (below + (position - floor(position)) * (above - below));
    }
}

static Status measure_directly(const double *numbers, RowSet rows, const Summary *summary,
                               Moments *moments, Shape *shape, Error *error) {
    SCRATCH(scratch);
    double *values = ARENA_ARRAY(scratch, double, summary->count);
    TRY(arena_check(scratch, error));
    for (size_t index = 0, count = 0; index < rows.count; index++) {
        if (!isnan(numbers[rows.rows[index]])) {
            values[count] = numbers[rows.rows[index]];
            moments_add(moments, values[count++], 1);
        }
    }
    for (size_t quartile = 0; quartile < QUARTILES; quartile++) {
        shape->quartiles[quartile] =
            quantile_at(values, summary->count, position_of(quartile, summary));
    }
    return STATUS_OK;
}

/* A poor choice of the middle costs time, and changes no answer. */
static void lay_mesh(const double *numbers, RowSet rows, const Summary *summary, Mesh *mesh) {
    double sample[SAMPLED_ROWS + 2] = {summary->min, summary->max};
    size_t count = 2;
    for (size_t index = 0; index < SAMPLED_ROWS; index++) {
        const double value = numbers[rows.rows[index * rows.count / SAMPLED_ROWS]];
        if (!isnan(value)) {
            sample[count++] = value;
        }
    }
    mesh->low = quantile_select(sample, count, 0.1);
    const double density = CELLS / (quantile_select(sample, count, 0.9) - mesh->low);
    mesh->density = isnormal(density) ? density : 1;
}

/* `cells` has room for the rows and a run's padding. */
static void count_cells(const Column *column, RowSet rows, Mesh *mesh, Moments *moments,
                        uint16_t *cells) {
    const SummaryKernels *kernels = KERNEL_CHOOSE(summary_kernels);
    Runs runs;
    for (runs_start(&runs, column, rows); runs_next(&runs); cells += runs.count) {
        double places[RUN_LENGTH];
        kernels->powers(runs.values, runs.count, moments->factor, moments->mean * moments->factor,
                        moments->sums);
        kernels->place(runs.values, runs.count, mesh->low, mesh->density, CELLS - 1, places);
        for (size_t index = 0; index < runs.count; index++) {
            cells[index] = (uint16_t)places[index];
            mesh->counts[cells[index]]++;
        }
    }
}

static Status measure_by_mesh(const Column *column, RowSet rows, const Summary *summary,
                              Moments *moments, Shape *shape, Error *error) {
    SCRATCH(scratch);
    uint16_t *cells = ARENA_ARRAY(scratch, uint16_t, rows.count + KERNEL_MOST_LANES);
    TRY(arena_check(scratch, error));
    Mesh mesh = {0};
    lay_mesh(column->numbers, rows, summary, &mesh);
    count_cells(column, rows, &mesh, moments, cells);

    bool wanted[CELLS + 1] = {0};
    size_t firsts[QUARTILES];
    for (size_t quartile = 0; quartile < QUARTILES; quartile++) {
        const double position = position_of(quartile, summary);
        firsts[quartile] = bin_of_rank(mesh.counts, (size_t)position);
        wanted[firsts[quartile]] = true;
        wanted[bin_of_rank(mesh.counts, (size_t)ceil(position))] = true;
    }
    size_t total = 0;
    size_t skipped[QUARTILES] = {0};
    for (size_t cell = 0; cell < CELLS; cell++) {
        total += wanted[cell] ? mesh.counts[cell] : 0;
        for (size_t quartile = 0; !wanted[cell] && quartile < QUARTILES; quartile++) {
            skipped[quartile] += cell < firsts[quartile] ? mesh.counts[cell] : 0;
        }
    }

    double *values = ARENA_ARRAY(scratch, double, total);
    TRY(arena_check(scratch, error));
    for (size_t index = 0, count = 0; count < total; index++) {
        if (wanted[cells[index]]) {
            values[count++] = column->numbers[rows.rows[index]];
        }
    }
    for (size_t quartile = 0; quartile < QUARTILES; quartile++) {
        shape->quartiles[quartile] =
            quantile_at(values, total, position_of(quartile, summary) - (double)skipped[quartile]);
    }
    return STATUS_OK;
}

Status shape_of(const Column *column, RowSet rows, const Summary *summary, Shape *shape,
                Error *error) {
    const double none = (double)NAN;
    *shape = (Shape){{none, none, none}, none, none};
    if (isnan(summary->min)) {
        return STATUS_OK;
    }

    /* A power of two near the SD, so that scaling by it is exact. */
    Moments moments = {
        .mean = summary->mean,
        .factor = isnormal(summary->sd) ? ldexp(1, -ilogb(summary->sd)) : none,
    };
    if (summary_counts_each_value(summary)) {
        measure_counted(summary, &moments, shape);
    } else if (rows.count < FEWEST_MESHED_ROWS) {
        TRY(measure_directly(column->numbers, rows, summary, &moments, shape, error));
    } else {
        TRY(measure_by_mesh(column, rows, summary, &moments, shape, error));
    }
    set_moments(&moments, summary, shape);
    return STATUS_OK;
}

Status shape_weighted(const Column *column, RowSet rows, const Weighting *weighting,
                      Summary *summary, Shape *shape, Error *error) {
    *summary = summary_extent(column, rows);
    *shape = (Shape){{NAN, NAN, NAN}, NAN, NAN};
    summary->mean = summary->sd = NAN;
    summary->missing = 0;
    for (size_t index = 0; index < rows.count; index++) {
        const uint32_t row = rows.rows[index];
        summary->missing += column_is_missing(column, row) ? weights_repeats(weighting, row) : 0;
    }
    summary->count = weights_count(weighting, rows) - summary->missing;
    if (column->numbers == NULL || summary->count == 0) {
        return STATUS_OK;
    }

    SCRATCH(scratch);
    Observed observed;
    TRY(weights_observe(weighting, column, rows, scratch, &observed, error));
    summary->mean = observed_mean(&observed);
    summary->sd = observed_sd(&observed);
    Moments moments = {.mean = summary->mean, .factor = 1 / summary->sd};
    for (size_t rank = 0; rank < observed.count; rank++) {
        moments_add(&moments, observed.values[rank], observed.weights[rank]);
    }
    set_moments(&moments, summary, shape);
    for (size_t quartile = 0; quartile < QUARTILES; quartile++) {
        shape->quartiles[quartile] = observed_quantile(&observed, (double)(quartile + 1) / 4);
    }
    return STATUS_OK;
}
