/* The model of k-means, which gives a row to its nearest centroid. */
#include "learn/cluster/kmeans.h"

#include "lloyd.h"
#include "num/covariance.h"

/* A row with missing cells is measured on the others, scaled up to them all. */
static double distance_to(const double *centroid, const double *row, size_t columns) {
    double squares = 0;
    size_t present = 0;
    for (size_t column = 0; column < columns; column++) {
        const double difference = row[column] - centroid[column];
        squares += isnan(difference) ? 0 : difference * difference;
        present += isnan(difference) ? 0 : 1;
    }
    return sqrt(squares * ((double)columns / (double)present));
}

static Status label_rows(const void *model, const Matrix *matrix, int32_t *labels,
                         double *distances, Task *task) {
    const Matrix *centroids = model;
    SCRATCH(scratch);
    Points frame;
    Points points;
    TRY(points_pack(centroids, METRIC_EUCLIDEAN, scratch, &frame, task));
    Sample sample = {.matrix = *matrix};
    for (size_t cell = 0; cell < matrix->rows * matrix->columns; cell++) {
        sample.has_missing |= isnan(matrix->values[cell]) != 0;
    }
    Matrix filled;
    TRY(covariance_fill_with_means(&sample, scratch, &filled, task));
    TRY(points_pack_like(&frame, &filled, scratch, &points, task));
    const Points marked = lloyd_mark_missing(&sample, &points, scratch);
    Lloyd lloyd = lloyd_create(&sample, &marked, centroids->rows, LLOYD_HAMERLY, scratch);
    TRY(arena_check(scratch, &task->error));

    lloyd_start(&lloyd, centroids);
    TRY(lloyd_assign(&lloyd, task));
    for (size_t row = 0; row < matrix->rows; row++) {
        labels[row] = lloyd.labels[row] + 1;
        distances[row] = distance_to(matrix_row(centroids, (size_t)lloyd.labels[row]),
                                     matrix_row(matrix, row), matrix->columns);
    }
    return STATUS_OK;
}

const ModelType kmeans_model_type = {
    .name = "centroids",
    .size = sizeof(Matrix),
    .fields =
        (const ModelField[]){
            {"centroids", MODEL_MATRIX, 0, .length = MODEL_OUTPUTS, .columns = MODEL_INPUTS},
            {0},
        },
    .measure = label_rows,
    .measures_from = "its cluster's centroid",
};

Model kmeans_model(const Matrix *centroids) {
    return (Model){&kmeans_model_type, centroids, centroids->columns, centroids->rows};
}
