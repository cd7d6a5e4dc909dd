#include "learn/judge/profile.h"

#include "base/macros.h"
#include "base/parallel.h"
#include "base/sort.h"
#include "num/scaling.h"

#include <math.h>

typedef struct Measuring {
    const ProfileColumns *columns;
    const Clustering *clustering;
    Profile *profile;
} Measuring;

/* By label. Values are measured from an origin and in a unit that keep their squares finite. */
typedef struct Totals {
    double count;
    double sum;
    double squares; /* about the label's own mean */
} Totals;

static double mean_of(Totals totals) {
    return totals.count > 0 ? totals.sum / totals.count : (double)NAN;
}

static double sd_of(Totals totals) {
    return totals.count > 0 ? sqrt(totals.squares / totals.count) : (double)NAN;
}

/* Pools the labels from `first` on; `between` receives the squares of their means. */
static Totals pool(const Totals *totals, size_t first, size_t last, double *between) {
    Totals pooled = {0};
    for (size_t label = first; label <= last; label++) {
        pooled.count += totals[label].count;
        pooled.sum += totals[label].sum;
        pooled.squares += totals[label].squares;
    }
    *between = 0;
    for (size_t label = first; label <= last; label++) {
        const double deviation =
            totals[label].count > 0 ? mean_of(totals[label]) - mean_of(pooled) : 0;
        *between += totals[label].count * deviation * deviation;
    }
    pooled.squares += *between;
    return pooled;
}

static void fill_column(const Profile *profile, size_t column, const Totals *totals, double origin,
                        double unit) {
    const size_t clusters = profile->means.rows;
    double between;
    const Totals all = pool(totals, 0, clusters, &between);
    const double sd = sd_of(all);
    profile->overall[column] = origin + unit * mean_of(all);
    profile->sds[column] = unit * sd;

    const Totals clustered = pool(totals, 1, clusters, &between);
    profile->explained[column] = clustered.squares > 0 ? between / clustered.squares : (double)NAN;

    for (size_t cluster = 0; cluster < clusters; cluster++) {
        const double mean = mean_of(totals[cluster + 1]);
        matrix_row(&profile->means, cluster)[column] = origin + unit * mean;
        matrix_row(&profile->spreads, cluster)[column] = unit * sd_of(totals[cluster + 1]);
        matrix_row(&profile->z, cluster)[column] =
            sd > 0 ? (mean - mean_of(all)) / sd : (double)NAN;
    }
}

static Status measure_column(void *context, size_t column, Task *task) {
    const Measuring *job = context;
    const double *numbers = job->columns->values[column];
    const size_t rows = job->columns->rows;
    const int32_t *labels = job->clustering->labels;
    const double *weights = job->columns->weights;

    SCRATCH(scratch);
    double *values = ARENA_ARRAY(scratch, double, rows);
    Totals *totals = ARENA_ARRAY(scratch, Totals, job->clustering->clusters + 1);
    TRY(arena_check(scratch, &task->error));

    double low = (double)INFINITY;
    double high = -(double)INFINITY;
    for (size_t row = 0; row < rows; row++) {
        values[row] = labels[row] >= 0 ? numbers[job->columns->positions[row]] : (double)NAN;
        low = values[row] < low ? values[row] : low;
        high = values[row] > high ? values[row] : high;
    }
    const bool varies = scaling_has_spread(low, high);
    const double origin = fmax(low, fmin(high, 0));
    const double reach = fmax(high - origin, origin - low);
    const double unit = reach > 1e-300 ? ldexp(1, ilogb(reach)) : 1;

    for (size_t row = 0; row < rows; row++) {
        values[row] = (values[row] - origin) * (varies ? 1 / unit : 0);
        if (!isnan(values[row])) {
            const double weight = weights != NULL ? weights[row] : 1;
            totals[labels[row]].count += weight;
            totals[labels[row]].sum += weight * values[row];
        }
    }
    for (size_t row = 0; row < rows; row++) {
        if (!isnan(values[row])) {
            const double deviation = values[row] - mean_of(totals[labels[row]]);
            totals[labels[row]].squares +=
                (weights != NULL ? weights[row] : 1) * deviation * deviation;
        }
    }
    fill_column(job->profile, column, totals, origin, unit);
    return STATUS_OK;
}

Status profile_fit(const ProfileColumns *columns, const Clustering *clustering, Arena *arena,
                   Profile *profile, Task *task) {
    *profile = (Profile){
        .names = columns->names,
        .means = matrix_create(arena, clustering->clusters, columns->count),
        .spreads = matrix_create(arena, clustering->clusters, columns->count),
        .z = matrix_create(arena, clustering->clusters, columns->count),
        .overall = ARENA_ARRAY(arena, double, columns->count),
        .sds = ARENA_ARRAY(arena, double, columns->count),
        .explained = ARENA_ARRAY(arena, double, columns->count),
    };
    TRY(arena_check(arena, &task->error));

    Measuring job = {columns, clustering, profile};
    return parallel_each(task, columns->count, measure_column, &job);
}

Status profile_markers(const Profile *profile, size_t most, Arena *arena, Markers *markers,
                       Error *error) {
    SCRATCH(scratch);
    const Matrix *z = &profile->z;
    double *highest = ARENA_ARRAY(scratch, double, z->columns);
    uint32_t *owners = ARENA_ARRAY(scratch, uint32_t, z->columns);
    uint32_t *order = ARENA_ARRAY(scratch, uint32_t, z->columns);
    size_t *filled = ARENA_ARRAY(scratch, size_t, z->rows);
    *markers = (Markers){ARENA_ARRAY(arena, size_t, z->rows + 1),
                         ARENA_ARRAY(arena, uint32_t, z->columns)};
    TRY(arena_check(scratch, error));
    TRY(arena_check(arena, error));

    for (uint32_t cluster = 0; cluster < z->rows; cluster++) {
        for (size_t column = 0; column < z->columns; column++) {
            if (matrix_row(z, cluster)[column] > highest[column]) {
                highest[column] = matrix_row(z, cluster)[column];
                owners[column] = cluster;
            }
        }
    }
    for (size_t column = 0; column < z->columns; column++) {
        markers->starts[owners[column] + 1] += highest[column] > 0;
    }
    for (size_t cluster = 0; cluster < z->rows; cluster++) {
        markers->starts[cluster + 1] =
            markers->starts[cluster] + size_min(markers->starts[cluster + 1], most);
    }

    TRY(sort_order_falling(highest, z->columns, order, error));
    for (size_t rank = 0; rank < z->columns && highest[order[rank]] > 0; rank++) {
        const size_t owner = owners[order[rank]];
        if (filled[owner] < most) {
            markers->columns[markers->starts[owner] + filled[owner]++] = order[rank];
        }
    }
    return STATUS_OK;
}
