#include "transfers.h"

#include <string.h>

/* A gain must be more than rounding, or tied rows would go to and fro. */
static const double LEAST_GAIN = 1e-9;

typedef struct Partition {
    const Matrix *matrix;
    const Matrix *centroids;
    int32_t *labels;
    double *sizes;
    size_t *changed_at; /* by cluster: the visit at which it last gained or lost a row */
} Partition;

/* What the inertia would gain with a row (`change` 1), or lose without it (-1). */
static double marginal_cost(const Partition *partition, const double *values, size_t cluster,
                            double change) {
    const double size = partition->sizes[cluster];
    return size / (size + change) *
           metric_squared_distance(values, matrix_row(partition->centroids, cluster),
                                   partition->matrix->columns);
}

static void resize(const Partition *partition, const double *values, size_t cluster, double change,
                   size_t visit) {
    double *centroid = matrix_row(partition->centroids, cluster);
    partition->sizes[cluster] += change;
    partition->changed_at[cluster] = visit;
    for (size_t column = 0; column < partition->matrix->columns; column++) {
        centroid[column] +=
            change * (values[column] - centroid[column]) / partition->sizes[cluster];
    }
}

/* Two clusters that are as they were at the row's last visit need no second look. */
static bool try_transfer(const Partition *partition, size_t row, size_t visit) {
    const double *values = matrix_row(partition->matrix, row);
    const size_t own = (size_t)partition->labels[row];
    const size_t rows = partition->matrix->rows;
    if (partition->sizes[own] < 2) {
        return false;
    }

    const bool own_changed = partition->changed_at[own] + rows >= visit;
    double least = marginal_cost(partition, values, own, -1) * (1 - LEAST_GAIN);
    size_t best = own;
    for (size_t other = 0; other < partition->centroids->rows; other++) {
        if (other != own && (own_changed || partition->changed_at[other] + rows >= visit)) {
            const double cost = marginal_cost(partition, values, other, 1);
            best = cost < least ? other : best;
            least = cost < least ? cost : least;
        }
    }
    if (best != own) {
        resize(partition, values, own, -1, visit);
        resize(partition, values, best, 1, visit);
        partition->labels[row] = (int32_t)best;
    }
    return best != own;
}

Status transfers_run(const Lloyd *lloyd, size_t most_passes, const Matrix *centroids, Task *task) {
    const size_t rows = lloyd->points->rows;
    SCRATCH(scratch);
    const Partition partition = {
        .matrix = &lloyd->points->exact,
        .centroids = centroids,
        .labels = ARENA_COPY(scratch, int32_t, lloyd->labels, rows),
        .sizes = ARENA_ARRAY(scratch, double, lloyd->clusters),
        .changed_at = ARENA_ARRAY(scratch, size_t, lloyd->clusters),
    };
    TRY(arena_check(scratch, &task->error));
    memcpy(centroids->values, lloyd->centroids.exact.values,
           lloyd->clusters * centroids->columns * sizeof(double));
    for (size_t cluster = 0; cluster < lloyd->clusters; cluster++) {
        partition.sizes[cluster] = (double)lloyd_size(lloyd, cluster);
    }

    for (size_t visit = 0, idle = 0; idle < rows && visit < most_passes * rows; visit++) {
        idle = try_transfer(&partition, visit % rows, visit) ? 0 : idle + 1;
        TRY(task_check(task));
    }
    return STATUS_OK;
}
