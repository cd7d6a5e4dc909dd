#include "learn/cluster/outliers.h"

#include "base/macros.h"
#include "learn/reduce/embedding.h"
#include "learn/reduce/mds.h"
#include "null_scores.h"
#include "num/neighbours.h"

enum {
    NARROW_COLUMNS = 4,
    MOST_NARROW_ROWS = 50000,
    MOST_SKETCH_COLUMNS = 50,
};

/* Replaces each k-distance of zero by the distance to the nearest different row. */
static Status widen_piles(const Matrix *matrix, Metric metric, double *radii, Task *task) {
    SCRATCH(scratch);
    Distinct distinct;
    TRY(embedding_rows(matrix, metric, scratch, &distinct, task));
    if (distinct.matrix.rows == 1) {
        return STATUS_OK;
    }

    const NeighbourOptions options = {.k = 1, .metric = metric};
    Neighbours nearest;
    TRY(neighbours_find(&distinct.matrix, &options, scratch, &nearest, task));
    for (size_t row = 0; row < matrix->rows; row++) {
        radii[row] = radii[row] > 0 ? radii[row] : nearest.distances[distinct.of_row[row]];
    }
    return STATUS_OK;
}

static Status score_rows(const Matrix *matrix, Metric metric, const Neighbours *neighbours,
                         double *scores, Task *task) {
    SCRATCH(scratch);
    const size_t k = neighbours->k;
    double *radii = ARENA_ARRAY(scratch, double, matrix->rows);
    double *reaches = ARENA_ARRAY(scratch, double, matrix->rows); /* k / local density */
    TRY(arena_check(scratch, &task->error));

    bool has_piles = false;
    for (size_t row = 0; row < matrix->rows; row++) {
        radii[row] = neighbours->distances[(row + 1) * k - 1];
        has_piles |= radii[row] == 0;
    }
    if (has_piles) {
        TRY(widen_piles(matrix, metric, radii, task));
    }

    for (size_t row = 0; row < matrix->rows; row++) {
        for (size_t place = row * k; place < (row + 1) * k; place++) {
            const double radius = radii[neighbours->indices[place]];
            const double distance = neighbours->distances[place];
            reaches[row] += distance > radius ? distance : radius;
        }
    }
    for (size_t row = 0; row < matrix->rows; row++) {
        double sum = 0;
        for (size_t place = row * k; place < (row + 1) * k; place++) {
            const double reach = reaches[neighbours->indices[place]];
            sum += reach > 0 ? reaches[row] / reach : 1;
        }
        scores[row] = sum / (double)k;
    }
    return STATUS_OK;
}

static Status find_factors(const Matrix *matrix, const LocalOptions *options, Arena *arena,
                           Neighbours *neighbours, double *scores, Task *task) {
    const NeighbourOptions search = {.k = options->k, .metric = options->metric};
    TRY(neighbours_find(matrix, &search, arena, neighbours, task));
    return score_rows(matrix, options->metric, neighbours, scores, task);
}

static Status score_cloud(const void *options, const Matrix *cloud, double *scores, Task *task) {
    SCRATCH(scratch);
    Neighbours neighbours;
    return find_factors(cloud, options, scratch, &neighbours, scores, task);
}

/* The factors of normal data spread less in more dimensions, so no one limit suits all tables.
 * Only in a few dimensions does the number of rows still matter once there are thousands. */
static Status simulate_threshold(const Matrix *matrix, const LocalOptions *options,
                                 double *threshold, Task *task) {
    const size_t most = matrix->columns <= NARROW_COLUMNS ? MOST_NARROW_ROWS : NULL_SCORES;
    const size_t rows = size_min(matrix->rows, size_max(most, 10 * options->k));
    return null_scores_limit(matrix, &(NullModel){rows, options->seed, options, score_cloud},
                             threshold, task);
}

/* Normal data have no gaps or categories, so a general metric's rows are first given coordinates.
 */
static Status find_threshold(const Matrix *matrix, const LocalOptions *options, double *threshold,
                             Task *task) {
    if (!metric_is_general(options->metric)) {
        return simulate_threshold(matrix, options, threshold, task);
    }
    SCRATCH(scratch);
    Matrix places;
    LocalOptions euclidean = *options;
    euclidean.metric = METRIC_EUCLIDEAN;
    TRY(mds_sketch(matrix, options->metric, size_min(matrix->columns, MOST_SKETCH_COLUMNS), scratch,
                   &places, task));
    return simulate_threshold(&places, &euclidean, threshold, task);
}

Status outliers_local(const Matrix *matrix, const LocalOptions *options, size_t listed,
                      Arena *arena, Outliers *outliers, Task *task) {
    SCRATCH(scratch);
    const size_t k = options->k;
    *outliers = (Outliers){.scores = ARENA_ARRAY(arena, double, matrix->rows)};
    TRY(arena_check(arena, &task->error));

    Neighbours neighbours;
    TRY(find_factors(matrix, options, scratch, &neighbours, outliers->scores, task));
    TRY(find_threshold(matrix, options, &outliers->threshold, task));
    TRY(outliers_rank(matrix, listed, arena, outliers, &task->error));

    for (size_t rank = 0; rank < outliers->blame.rows; rank++) {
        const size_t row = outliers->top[rank];
        double *blame = matrix_row(&outliers->blame, rank);
        for (size_t place = row * k; place < (row + 1) * k; place++) {
            const double *other = matrix_row(matrix, neighbours.indices[place]);
            for (size_t column = 0; column < matrix->columns; column++) {
                const double difference = matrix_row(matrix, row)[column] - other[column];
                blame[column] += isnan(difference) ? 0 : difference / (double)k;
            }
        }
    }
    return STATUS_OK;
}
