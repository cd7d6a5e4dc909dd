#include "learn/judge/typical.h"

#include "base/macros.h"
#include "base/parallel.h"
#include "base/sort.h"
#include "num/algebra.h"
#include "num/panel.h"

enum {
    MOST_COMPARED = 500,
};

/* The rows of one cluster. */
typedef struct Members {
    const Sample *sample;
    Metric metric;
    Matrix prepared; /* all the sample's rows */
    const uint32_t *rows;
    size_t count;
    double *distances;

    Matrix references;    /* the rows, or the mean, that they are compared with */
    const double *shares; /* of each reference */
} Members;

static Status refer_to_mean(Members *members, Arena *arena, Task *task) {
    static const double whole = 1;
    const Matrix mean = matrix_create(arena, 1, members->prepared.columns);
    TRY(arena_check(arena, &task->error));

    double total = 0;
    for (size_t index = 0; index < members->count; index++) {
        TRY(task_check(task));
        const double weight = sample_weight(members->sample, members->rows[index]);
        algebra_add_multiple(mean.values, weight,
                             matrix_row(&members->prepared, members->rows[index]), mean.columns);
        total += weight;
    }
    const double length = sqrt(algebra_dot(mean.values, mean.values, mean.columns));
    const double divisor = members->metric != METRIC_EUCLIDEAN && length > 0 ? length : total;
    for (size_t column = 0; column < mean.columns; column++) {
        mean.values[column] /= divisor;
    }
    members->references = mean;
    members->shares = &whole;
    return STATUS_OK;
}

static Status refer_to_rows(Members *members, Arena *arena, Task *task) {
    const size_t count = size_min(members->count, MOST_COMPARED);
    uint32_t rows[MOST_COMPARED];
    double *shares = ARENA_ARRAY(arena, double, count);
    TRY(arena_check(arena, &task->error));

    double total = 0;
    for (size_t index = 0; index < count; index++) {
        rows[index] = members->rows[(2 * index + 1) * members->count / (2 * count)];
        total += shares[index] = sample_weight(members->sample, rows[index]);
    }
    for (size_t index = 0; index < count; index++) {
        shares[index] /= total;
    }
    members->references = matrix_take_rows(arena, &members->prepared, rows, count);
    members->shares = shares;
    return arena_check(arena, &task->error);
}

static Status measure_panel(void *context, size_t begin, size_t end, Task *task) {
    const Members *members = context;
    const Matrix *references = &members->references;
    SCRATCH(scratch);
    double *panel = matrix_create(scratch, PANEL_LANES, references->columns).values;
    const Matrix found = matrix_create(scratch, references->rows, PANEL_LANES);
    TRY(arena_check(scratch, &task->error));

    for (size_t index = begin; index < end; index++) {
        panel_set(panel, index - begin, matrix_row(&members->prepared, members->rows[index]),
                  references->columns);
    }
    metric_measure_panel(members->metric, panel, references, 0, references->rows, found.values);
    double means[PANEL_LANES] = {0};
    for (size_t reference = 0; reference < references->rows; reference++) {
        algebra_add_multiple(means, members->shares[reference], matrix_row(&found, reference),
                             PANEL_LANES);
    }
    for (size_t index = begin; index < end; index++) {
        members->distances[members->rows[index]] = means[index - begin];
    }
    return STATUS_OK;
}

static Status measure_cluster(Members members, Task *task) {
    SCRATCH(scratch);
    TRY(metric_is_own_surrogate(members.metric) ? refer_to_rows(&members, scratch, task)
                                                : refer_to_mean(&members, scratch, task));
    return parallel_blocks(task, members.count, PANEL_LANES, measure_panel, &members);
}

Status typical_distances(const Sample *sample, Metric metric, const Clustering *clustering,
                         double *distances, Task *task) {
    SCRATCH(scratch);
    const size_t rows = sample->matrix.rows;
    Members members = {.sample = sample, .metric = metric, .distances = distances};
    uint32_t *sorted = ARENA_ARRAY(scratch, uint32_t, rows);
    uint32_t *starts = ARENA_ARRAY(scratch, uint32_t, clustering->clusters + 3);
    TRY(arena_check(scratch, &task->error));
    TRY(metric_prepare(metric, &sample->matrix, scratch, &members.prepared, task));
    sort_into_buckets((const uint32_t *)clustering->labels, NULL, rows, clustering->clusters + 1,
                      starts, sorted);

    for (size_t index = 0; index < starts[1]; index++) {
        distances[sorted[index]] = (double)NAN;
    }
    task_stage(task, "finding typical rows");
    for (size_t label = 1; label <= clustering->clusters; label++) {
        TRY(task_progress(task, starts[label], rows));
        members.rows = sorted + starts[label];
        members.count = starts[label + 1] - starts[label];
        TRY(members.count > 0 ? measure_cluster(members, task) : STATUS_OK);
    }

    const bool *is_full =
        sample->has_missing ? metric_mark_full_rows(&sample->matrix, scratch) : NULL;
    for (size_t index = starts[1]; is_full != NULL && index < rows; index++) {
        distances[sorted[index]] =
            is_full[sorted[index]] ? distances[sorted[index]] : (double)INFINITY;
    }
    return arena_check(scratch, &task->error);
}
