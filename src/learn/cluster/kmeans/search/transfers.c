/* Hartigan, J. A. (1975). Clustering algorithms. Wiley. */
#include "transfers.h"

#include <string.h>

/* A gain must be more than rounding, or tied rows would go to and fro. */
static const double LEAST_GAIN = 1e-9;

typedef struct Partition {
    const Sample *sample;
    const Matrix *centroids;
    int32_t *labels;
    size_t *sizes;
    Matrix masses; /* as lloyd_mass gives them */
    double least_mass;
    size_t *changed_at; /* by cluster: the visit at which it last gained or lost a row */
} Partition;

/* The last value in a column leaves no sum of squares behind. */
static double leverage(const Partition *partition, double mass, double change) {
    return mass + change > partition->least_mass ? mass / (mass + change) : 0;
}

/* What the inertia would gain with a row, for each unit of its weight (`change`), or lose without
 * it (minus that). */
static double marginal_cost(const Partition *partition, const double *values, size_t cluster,
                            double change) {
    const double *centroid = matrix_row(partition->centroids, cluster);
    const double *masses = matrix_row(&partition->masses, cluster);
    const size_t columns = partition->centroids->columns;
    if (!partition->sample->has_missing) {
        return leverage(partition, masses[0], change) *
               metric_squared_distance(values, centroid, columns);
    }
    double cost = 0;
    for (size_t column = 0; column < columns; column++) {
        const double difference = values[column] - centroid[column];
        const double term = leverage(partition, masses[column], change) * difference * difference;
        cost += isnan(term) ? 0 : term;
    }
    return cost;
}

static void resize(const Partition *partition, const double *values, size_t cluster, double change,
                   size_t visit) {
    double *centroid = matrix_row(partition->centroids, cluster);
    double *masses = matrix_row(&partition->masses, cluster);
    partition->changed_at[cluster] = visit;
    for (size_t column = 0; column < partition->centroids->columns; column++) {
        masses[column] += isnan(values[column]) ? 0 : change;
        if (!isnan(values[column]) && masses[column] > partition->least_mass) {
            centroid[column] += change * (values[column] - centroid[column]) / masses[column];
        }
    }
}

/* Two clusters that are as they were at the row's last visit need no second look. */
static bool try_transfer(const Partition *partition, size_t row, size_t visit) {
    const double *values = matrix_row(&partition->sample->matrix, row);
    const double weight = sample_weight(partition->sample, row);
    const size_t own = (size_t)partition->labels[row];
    const size_t rows = partition->sample->matrix.rows;
    if (partition->sizes[own] < 2) {
        return false;
    }

    const bool own_changed = partition->changed_at[own] + rows >= visit;
    double least = marginal_cost(partition, values, own, -weight) * (1 - LEAST_GAIN);
    size_t best = own;
    for (size_t other = 0; other < partition->centroids->rows; other++) {
        if (other != own && (own_changed || partition->changed_at[other] + rows >= visit)) {
            const double cost = marginal_cost(partition, values, other, weight);
            best = cost < least ? other : best;
            least = cost < least ? cost : least;
        }
    }
    if (best != own) {
        resize(partition, values, own, -weight, visit);
        resize(partition, values, best, weight, visit);
        partition->sizes[own]--;
        partition->sizes[best]++;
        partition->labels[row] = (int32_t)best;
    }
    return best != own;
}

Status transfers_run(const Lloyd *lloyd, size_t most_passes, const Matrix *centroids, Task *task) {
    const size_t rows = lloyd->points->rows;
    SCRATCH(scratch);
    const Partition partition = {
        .sample = lloyd->sample,
        .centroids = centroids,
        .labels = ARENA_COPY(scratch, int32_t, lloyd->labels, rows),
        .sizes = ARENA_ARRAY(scratch, size_t, lloyd->clusters),
        .masses = matrix_create(scratch, lloyd->clusters, centroids->columns),
        .least_mass = lloyd->least_mass,
        .changed_at = ARENA_ARRAY(scratch, size_t, lloyd->clusters),
    };
    TRY(arena_check(scratch, &task->error));
    memcpy(centroids->values, lloyd->centroids.exact.values,
           lloyd->clusters * centroids->columns * sizeof(double));
    for (size_t cluster = 0; cluster < lloyd->clusters; cluster++) {
        partition.sizes[cluster] = lloyd_size(lloyd, cluster);
        for (size_t column = 0; column < centroids->columns; column++) {
            matrix_row(&partition.masses, cluster)[column] = lloyd_mass(lloyd, cluster, column);
        }
    }

    for (size_t visit = 0, idle = 0; idle < rows && visit < most_passes * rows; visit++) {
        idle = try_transfer(&partition, visit % rows, visit) ? 0 : idle + 1;
        TRY(task_check(task));
    }
    return STATUS_OK;
}
