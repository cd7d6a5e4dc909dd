/* A log-concave cloud has one peak in every projection, so along the line between two centroids
 * its middle window cannot hold fewer rows than both ends. */
#include "../centres.h"
#include "count.h"
#include "num/algebra.h"
#include "num/quantile.h"

#include <math.h>

enum {
    HALF_WINDOW = GAP_STEPS / 6,
    FIRST_MIDDLE = GAP_STEPS / 3,
    LAST_MIDDLE = 2 * GAP_STEPS / 3,
};

static const double shrinkage = 0.1;
static const double step_toll = 0.75; /* in standard errors of a count */
static const double tube_share = 0.9;
static const double negligible_share = 1e-10;

/* Rows in the span of the centroids, in units of the spread within clusters. */
typedef struct Cloud {
    Matrix points;
    double *lengths; /* squared */
    Matrix products; /* clusters by rows: each row's inner product with each centroid */
} Cloud;

typedef struct Span {
    const GapHalves *halves;
    Centres centres;
    double *origin;
    Matrix weights;
    Matrix centroids; /* from cluster 1 */
    Cloud training;
    Cloud held_out;
    double *offsets; /* room for one number for each training row */
} Span;

typedef struct Axis {
    size_t first; /* rows of the span's centroids */
    size_t second;
    double start; /* the first centroid's squared length */
    double shift;
    double length; /* squared, as is the radius */
    double radius;
} Axis;

/* How much of the correlations in a covariance matrix from so many rows is chance, by the oracle
 * approximating shrinkage of Chen, Wiesel, Eldar and Hero (2010). */
static double chance_share(const Matrix *covariance, size_t rows) {
    const double columns = (double)covariance->columns;
    double squares = 0;

    for (size_t first = 0; first < covariance->columns; first++) {
        const double *products = matrix_row(covariance, first);
        for (size_t second = 0; second < first; second++) {
            const double variances = products[first] * matrix_row(covariance, second)[second];
            squares += variances > 0 ? 2 * products[second] * products[second] / variances : 0;
        }
    }
    const double chance = (1 - 2 / columns) * (squares + columns) + columns * columns;
    const double seen = ((double)rows + 1 - 2 / columns) * squares;
    return chance < seen ? chance / seen : 1;
}

/* The pooled covariance within clusters. Chance correlations would tilt the axis, and are shrunk
 * away; then all is shrunk towards a sphere, so that it can be inverted. */
static Status pooled_covariance(const Span *span, Arena *arena, Matrix *pooled, Task *task) {
    const GapHalves *halves = span->halves;
    const size_t columns = halves->training.columns;
    SCRATCH(scratch);
    const Matrix residuals = matrix_create(scratch, halves->training.rows, columns);
    TRY(arena_check(scratch, &task->error));

    for (size_t row = 0; row < residuals.rows; row++) {
        const double *mean = matrix_row(&span->centres.means, (size_t)halves->labels[row]);
        for (size_t column = 0; halves->labels[row] != 0 && column < columns; column++) {
            matrix_row(&residuals, row)[column] =
                matrix_row(&halves->training, row)[column] - mean[column];
        }
    }
    TRY(algebra_gram(&residuals, NULL, arena, pooled, task));

    double trace = 0;
    for (size_t column = 0; column < columns; column++) {
        trace += matrix_row(pooled, column)[column];
    }
    const double kept = 1 - chance_share(pooled, residuals.rows - span->centres.sizes[0]);
    for (size_t index = 0; index < columns * columns; index++) {
        pooled->values[index] *= (1 - shrinkage) * (index % (columns + 1) == 0 ? 1 : kept);
    }
    for (size_t column = 0; column < columns; column++) {
        matrix_row(pooled, column)[column] += trace > 0 ? shrinkage * trace / (double)columns : 1;
    }
    return STATUS_OK;
}

/* The centroids less the first that exists, which becomes the origin. Missing ones stay there. */
static Matrix centroid_offsets(Span *span, Arena *arena) {
    const Matrix *means = &span->centres.means;
    const Matrix offsets = matrix_create(arena, span->halves->clusters, means->columns);

    for (size_t label = 1; offsets.values != NULL && label < means->rows; label++) {
        if (span->centres.sizes[label] == 0) {
            continue;
        }
        if (span->origin == NULL) {
            span->origin = matrix_row(means, label);
        }
        for (size_t column = 0; column < means->columns; column++) {
            matrix_row(&offsets, label - 1)[column] =
                matrix_row(means, label)[column] - span->origin[column];
        }
    }
    return offsets;
}

/* With M the centroids and S the pooled covariance, M S^-1 M' = V' L V. Then S^-1 M' V' L^-1/2
 * takes a row to orthonormal coordinates in the whitened span of the centroids. */
static Status find_weights(Span *span, Arena *arena, Task *task) {
    const size_t clusters = span->halves->clusters;
    const Matrix offsets = centroid_offsets(span, arena);
    const Matrix products = matrix_create(arena, clusters, clusters);
    TRY(arena_check(arena, &task->error));
    const Matrix solved = matrix_copy(arena, &offsets);
    TRY(arena_check(arena, &task->error));

    Matrix pooled;
    TRY(pooled_covariance(span, arena, &pooled, task));
    if (!algebra_cholesky(&pooled)) {
        return FAIL(&task->error, "The features are too large or too small to measure a gap in. "
                                  "Scale them with `use ... scale=z`.");
    }
    algebra_cholesky_solve(&pooled, &solved);
    algebra_multiply(&solved, ALGEBRA_PLAIN, &offsets, ALGEBRA_TRANSPOSED, &products);

    Eigen eigen;
    TRY(algebra_eigen(&products, clusters, arena, &eigen, task));
    Matrix directions = {0, clusters, eigen.vectors.values};
    while (directions.rows < clusters &&
           eigen.values[directions.rows] > negligible_share * fabs(eigen.values[0])) {
        for (size_t cluster = 0; cluster < clusters; cluster++) {
            matrix_row(&directions, directions.rows)[cluster] /=
                sqrt(eigen.values[directions.rows]);
        }
        directions.rows++;
    }

    span->weights = matrix_create(arena, offsets.columns, directions.rows);
    span->centroids = matrix_create(arena, clusters, directions.rows);
    TRY(arena_check(arena, &task->error));
    if (directions.rows > 0) {
        algebra_multiply(&solved, ALGEBRA_TRANSPOSED, &directions, ALGEBRA_TRANSPOSED,
                         &span->weights);
        algebra_multiply(&offsets, ALGEBRA_PLAIN, &span->weights, ALGEBRA_PLAIN, &span->centroids);
    }
    return STATUS_OK;
}

static Status project_cloud(const Span *span, const Matrix *rows, Arena *arena, Cloud *cloud,
                            Task *task) {
    TRY(algebra_project(rows, span->origin, &span->weights, arena, &cloud->points, task));
    cloud->lengths = ARENA_ARRAY(arena, double, rows->rows);
    cloud->products = matrix_create(arena, span->centroids.rows, rows->rows);
    TRY(arena_check(arena, &task->error));

    algebra_multiply(&span->centroids, ALGEBRA_PLAIN, &cloud->points, ALGEBRA_TRANSPOSED,
                     &cloud->products);
    for (size_t row = 0; row < rows->rows; row++) {
        const double *point = matrix_row(&cloud->points, row);
        for (size_t column = 0; column < cloud->points.columns; column++) {
            cloud->lengths[row] += point[column] * point[column];
        }
    }
    return task_check(task);
}

static double centroid_product(const Span *span, size_t first, size_t second) {
    return algebra_dot(matrix_row(&span->centroids, first), matrix_row(&span->centroids, second),
                       span->centroids.columns);
}

/* Where a row lies along the axis, with the centroids at 0 and 1, and its squared distance off it.
 */
static double position_on(const Axis *axis, const Cloud *cloud, size_t row, double *offset) {
    const double first = matrix_row(&cloud->products, axis->first)[row];
    const double second = matrix_row(&cloud->products, axis->second)[row];
    const double position = (second - first - axis->shift) / axis->length;

    *offset = cloud->lengths[row] - 2 * first + axis->start - position * position * axis->length;
    return position;
}

/* With more than one dimension other clusters lie beside the axis, so only a tube around it is
 * counted. Rows are chosen by the tube, never by label: a union of two cells can invent a dip. */
static double tube_radius(const Span *span, const Axis *axis) {
    if (span->centroids.columns == 1) {
        return (double)INFINITY;
    }
    size_t count = 0;
    for (size_t row = 0; row < span->halves->training.rows; row++) {
        const size_t label = (size_t)span->halves->labels[row];
        if (label == axis->first + 1 || label == axis->second + 1) {
            position_on(axis, &span->training, row, &span->offsets[count++]);
        }
    }
    return quantile_select(span->offsets, count, tube_share) + negligible_share * axis->length;
}

static void fill_profile(const Axis *axis, const Cloud *cloud, double *profile) {
    for (size_t row = 0; row < cloud->points.rows; row++) {
        double offset;
        const double bin = position_on(axis, cloud, row, &offset) * GAP_STEPS + GAP_MARGIN;
        if (offset <= axis->radius && bin >= 0 && bin < GAP_PROFILE) {
            profile[(size_t)bin]++;
        }
    }
}

static double window_count(const double *profile, size_t step) {
    double count = 0;
    for (size_t bin = GAP_MARGIN + step - HALF_WINDOW; bin < GAP_MARGIN + step + HALF_WINDOW;
         bin++) {
        count += profile[bin];
    }
    return count;
}

/* Few rows leave the emptiest place to chance, so each step away from halfway must earn its
 * keep. */
static size_t emptiest_step(const double *profile) {
    const size_t halfway = GAP_STEPS / 2;
    const double toll = step_toll * sqrt(window_count(profile, halfway) + 1);
    size_t emptiest = halfway;
    double least = window_count(profile, halfway);

    for (size_t step = FIRST_MIDDLE; step <= LAST_MIDDLE; step++) {
        const double cost =
            window_count(profile, step) + toll * fabs((double)step - (double)halfway);
        if (cost < least) {
            emptiest = step;
            least = cost;
        }
    }
    return emptiest;
}

static void count_pair(const Span *span, const GapPair *pair, GapCount *count) {
    Axis axis = {.first = pair->first - 1, .second = pair->second - 1};
    axis.start = centroid_product(span, axis.first, axis.first);
    axis.shift = centroid_product(span, axis.first, axis.second) - axis.start;
    axis.length = centroid_product(span, axis.second, axis.second) - axis.start - 2 * axis.shift;
    if (span->centres.sizes[pair->first] == 0 || span->centres.sizes[pair->second] == 0 ||
        !(axis.length > 0)) {
        return;
    }
    axis.radius = tube_radius(span, &axis);

    double training[GAP_PROFILE] = {0};
    fill_profile(&axis, &span->training, training);
    const size_t emptiest = emptiest_step(training);

    fill_profile(&axis, &span->held_out, count->profile);
    count->ends[0] = window_count(count->profile, 0);
    count->ends[1] = window_count(count->profile, GAP_STEPS);
    count->windows[0] = 1;
    count->windows[1] = 1;
    count->middle = window_count(count->profile, emptiest);
    count->place = (double)emptiest / GAP_STEPS;
}

static void find_sides(const Span *span, double *nearest) {
    const Cloud *cloud = &span->held_out;
    int32_t *sides = span->halves->sides;

    for (size_t cluster = 0; cluster < span->centroids.rows; cluster++) {
        const double length = centroid_product(span, cluster, cluster);
        for (size_t row = 0; span->centres.sizes[cluster + 1] > 0 && row < cloud->points.rows;
             row++) {
            const double distance = length - 2 * matrix_row(&cloud->products, cluster)[row];
            if (sides[row] == 0 || distance < nearest[row]) {
                nearest[row] = distance;
                sides[row] = (int32_t)cluster + 1;
            }
        }
    }
}

Status gap_count_axes(const GapHalves *halves, GapCount *counts, Task *task) {
    SCRATCH(scratch);
    Span span = {.halves = halves, .offsets = ARENA_ARRAY(scratch, double, halves->training.rows)};
    double *nearest = ARENA_ARRAY(scratch, double, halves->held_out.rows);
    TRY(centres_find(&halves->training, halves->labels, halves->clusters, scratch, &span.centres,
                     &task->error));

    TRY(find_weights(&span, scratch, task));
    if (span.centroids.columns == 0) {
        return STATUS_OK;
    }
    TRY(project_cloud(&span, &halves->training, scratch, &span.training, task));
    TRY(project_cloud(&span, &halves->held_out, scratch, &span.held_out, task));

    for (size_t pair = 0; pair < halves->pair_count; pair++) {
        TRY(task_check(task));
        count_pair(&span, &halves->pairs[pair], &counts[pair]);
    }
    find_sides(&span, nearest);
    return STATUS_OK;
}
