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

static NeighbourUse use_of(const LocalOptions *options) {
    return options->exact ? NEIGHBOURS_EXACT : NEIGHBOURS_FOR_GROUPS;
}

static Status search(const Matrix *matrix, const LocalOptions *options, Arena *arena,
                     Neighbours *neighbours, Task *task) {
    const NeighbourOptions wanted = {options->k, options->metric, use_of(options)};
    return neighbours_find(matrix, &wanted, arena, neighbours, task);
}

/* Replaces each k-distance of zero by the distance to the nearest different row. The search is the
 * one just made, so a costly graph is only recalled. */
static Status widen_piles(const Matrix *matrix, const LocalOptions *options, double *radii,
                          Task *task) {
    SCRATCH(scratch);
    EmbeddingRows rows;
    TRY(embedding_rows(matrix, options->metric, scratch, &rows, task));
    if (embedding_points(&rows) == 1) {
        return STATUS_OK;
    }

    Neighbours nearest;
    TRY(embedding_neighbours(&rows, size_min(options->k, embedding_points(&rows) - 1),
                             use_of(options), scratch, &nearest, task));
    for (size_t row = 0; row < matrix->rows; row++) {
        radii[row] =
            radii[row] > 0 ? radii[row] : nearest.distances[rows.distinct.of_row[row] * nearest.k];
    }
    return STATUS_OK;
}

/* The fitted rows, with each one's k-distance, and the sum of its reachability distances. */
typedef struct Densities {
    double threshold;
    Metric metric;
    size_t k;
    Matrix rows;
    double *radii;
    double *reaches; /* k / local density */
} Densities;

static double find_reach(const Densities *fit, const Neighbours *neighbours, size_t row) {
    double reach = 0;
    for (size_t place = row * fit->k; place < (row + 1) * fit->k; place++) {
        const double radius = fit->radii[neighbours->indices[place]];
        const double distance = neighbours->distances[place];
        reach += distance > radius ? distance : radius;
    }
    return reach;
}

static void score_rows(const Densities *fit, const Neighbours *neighbours, double *scores) {
    for (size_t row = 0; row < neighbours->rows; row++) {
        const double own = find_reach(fit, neighbours, row);
        double sum = 0;
        for (size_t place = row * fit->k; place < (row + 1) * fit->k; place++) {
            const double reach = fit->reaches[neighbours->indices[place]];
            sum += reach > 0 ? own / reach : 1;
        }
        scores[row] = sum / (double)fit->k;
    }
}

static Status fit_densities(const Matrix *matrix, const LocalOptions *options,
                            const Neighbours *neighbours, Arena *arena, Densities *fit,
                            Task *task) {
    const size_t k = neighbours->k;
    *fit = (Densities){0,
                       options->metric,
                       k,
                       *matrix,
                       ARENA_ARRAY(arena, double, matrix->rows),
                       ARENA_ARRAY(arena, double, matrix->rows)};
    TRY(arena_check(arena, &task->error));

    bool has_piles = false;
    for (size_t row = 0; row < matrix->rows; row++) {
        fit->radii[row] = neighbours->distances[(row + 1) * k - 1];
        has_piles |= fit->radii[row] == 0;
    }
    if (has_piles) {
        TRY(widen_piles(matrix, options, fit->radii, task));
    }
    for (size_t row = 0; row < matrix->rows; row++) {
        fit->reaches[row] = find_reach(fit, neighbours, row);
    }
    return STATUS_OK;
}

static Status score_cloud(const void *options, const Matrix *cloud, double *scores, Task *task) {
    SCRATCH(scratch);
    Neighbours neighbours;
    Densities fit;
    TRY(search(cloud, options, scratch, &neighbours, task));
    TRY(fit_densities(cloud, options, &neighbours, scratch, &fit, task));
    score_rows(&fit, &neighbours, scores);
    return STATUS_OK;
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

static void explain(const Densities *fit, const Matrix *matrix, const Neighbours *neighbours,
                    const Outliers *outliers) {
    for (size_t rank = 0; rank < outliers->blame.rows; rank++) {
        const size_t row = outliers->top[rank];
        double *blame = matrix_row(&outliers->blame, rank);
        for (size_t place = row * fit->k; place < (row + 1) * fit->k; place++) {
            const double *other = matrix_row(&fit->rows, neighbours->indices[place]);
            for (size_t column = 0; column < matrix->columns; column++) {
                const double difference = matrix_row(matrix, row)[column] - other[column];
                blame[column] += isnan(difference) ? 0 : difference / (double)fit->k;
            }
        }
    }
}

Status outliers_local(const Matrix *matrix, const LocalOptions *options, size_t listed,
                      Arena *arena, Outliers *outliers, Task *task) {
    SCRATCH(scratch);
    Densities *fit = ARENA_NEW(arena, Densities);
    *outliers = (Outliers){.scores = ARENA_ARRAY(arena, double, matrix->rows),
                           .fitted = {&local_outlier_model_type, fit, matrix->columns, 1}};
    TRY(arena_check(arena, &task->error));

    Neighbours neighbours;
    TRY(search(matrix, options, scratch, &neighbours, task));
    TRY(fit_densities(matrix, options, &neighbours, arena, fit, task));
    score_rows(fit, &neighbours, outliers->scores);
    outliers->approximate = neighbours.approximate;
    TRY(find_threshold(matrix, options, &outliers->threshold, task));
    TRY(outliers_rank(matrix, listed, arena, outliers, &task->error));
    explain(fit, matrix, &neighbours, outliers);
    return STATUS_OK;
}

/* New rows have their neighbours among the fitted ones, as in scikit-learn's novelty detection. */
static Status score_others(const void *parameters, const Matrix *matrix, size_t listed,
                           Arena *arena, Outliers *outliers, Task *task) {
    SCRATCH(scratch);
    const Densities *fit = parameters;
    *outliers = (Outliers){ARENA_ARRAY(arena, double, matrix->rows), fit->threshold};
    TRY(arena_check(arena, &task->error));

    Neighbours neighbours;
    TRY(neighbours_query(&fit->rows, matrix, fit->metric, fit->k, scratch, &neighbours, task));
    score_rows(fit, &neighbours, outliers->scores);
    TRY(outliers_rank(matrix, listed, arena, outliers, &task->error));
    explain(fit, matrix, &neighbours, outliers);
    return STATUS_OK;
}

static Status check_neighbours(void *parameters, UNUSED size_t inputs, UNUSED Arena *arena,
                               Task *task) {
    const Densities *fit = parameters;
    return fit->k <= fit->rows.rows && fit->metric != METRIC_PRECOMPUTED
               ? STATUS_OK
               : MODEL_DAMAGED(&task->error, "neighbors", "cannot be found among its rows");
}

const ModelType local_outlier_model_type = {
    .name = "local_outlier_factor",
    .size = sizeof(Densities),
    .fields =
        (const ModelField[]){
            {"threshold", MODEL_NUMBER, offsetof(Densities, threshold)},
            {"metric", MODEL_CHOICE, offsetof(Densities, metric), .choices = metric_saved_names},
            {"neighbors", MODEL_COUNT, offsetof(Densities, k)},
            {"rows", MODEL_MATRIX, offsetof(Densities, rows), .length = MODEL_ROWS,
             .columns = MODEL_INPUTS, .may_miss = true},
            {"radii", MODEL_NUMBERS, offsetof(Densities, radii), .length = MODEL_ROWS,
             .nonnegative = true},
            {"reaches", MODEL_NUMBERS, offsetof(Densities, reaches), .length = MODEL_ROWS,
             .nonnegative = true},
            {0},
        },
    .holds_rows = true,
    .score = score_others,
    .score_name = "local outlier factor",
    .sibling = &isolation_model_type,
    .complete = check_neighbours,
};
