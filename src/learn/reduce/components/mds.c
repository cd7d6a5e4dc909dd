#include "learn/reduce/mds.h"

#include "base/macros.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "learn/reduce/pca.h"
#include "learn/reduce/projection.h"
#include "learn/reduce/signs.h"
#include "num/algebra.h"
#include "num/panel.h"

#include <string.h>

enum {
    SKETCH_LANDMARKS = 300,
    BLOCK_ROWS = 4 * PANEL_LANES,
};

/* An eigenvalue below this share of the largest is rounding. */
static const double least_eigenvalue = 1e-10;

/* Gower's (1968) formula for a further point: (means - its squared distances) * weights. */
typedef struct Landmarks {
    Metric metric;
    Matrix rows;
    const double *means; /* of each landmark's squared distances to them all */
    Matrix weights;      /* landmarks by coordinates */
} Landmarks;

typedef struct Placing {
    Metric metric;
    Matrix landmarks; /* like the rows, as from metric_prepare */
    Matrix rows;
    const Landmarks *model; /* NULL to give the squared distances themselves */
    Matrix output;
} Placing;

/* `squares` has a row of lanes for each landmark. */
static void place_panel(const Placing *job, size_t first, size_t count, const Matrix *squares,
                        const Matrix *places) {
    for (size_t cell = 0; cell < squares->rows * PANEL_LANES; cell++) {
        const double square = squares->values[cell] * squares->values[cell];
        squares->values[cell] =
            job->model != NULL ? job->model->means[cell / PANEL_LANES] - square : square;
    }
    if (job->model != NULL) {
        algebra_multiply(squares, ALGEBRA_TRANSPOSED, &job->model->weights, ALGEBRA_PLAIN, places);
        memcpy(matrix_row(&job->output, first), places->values,
               count * places->columns * sizeof(double));
        return;
    }
    for (size_t lane = 0; lane < count; lane++) {
        for (size_t landmark = 0; landmark < squares->rows; landmark++) {
            matrix_row(&job->output, first + lane)[landmark] = matrix_row(squares, landmark)[lane];
        }
    }
}

static Status place_range(void *context, size_t begin, size_t end, Task *task) {
    const Placing *job = context;
    SCRATCH(scratch);
    double *panel = matrix_create(scratch, PANEL_LANES, job->rows.columns).values;
    const Matrix squares = matrix_create(scratch, job->landmarks.rows, PANEL_LANES);
    const Matrix places = matrix_create(scratch, PANEL_LANES, job->output.columns);
    TRY(arena_check(scratch, &task->error));

    for (size_t first = begin; first < end; first += PANEL_LANES) {
        TRY(task_check(task));
        const size_t count = size_min(PANEL_LANES, end - first);
        for (size_t lane = 0; lane < count; lane++) {
            panel_set(panel, lane, matrix_row(&job->rows, first + lane), job->rows.columns);
        }
        metric_measure_panel(job->metric, panel, &job->landmarks, 0, squares.rows, squares.values);
        place_panel(job, first, count, &squares, &places);
    }
    return STATUS_OK;
}

static Status place_rows(Placing job, Arena *arena, Matrix *output, Task *task) {
    const size_t columns = job.model != NULL ? job.model->weights.columns : job.landmarks.rows;
    *output = job.output = matrix_create(arena, job.rows.rows, columns);
    TRY(arena_check(arena, &task->error));
    return parallel_blocks_staged(task, "measuring distances", job.rows.rows, BLOCK_ROWS,
                                  place_range, &job);
}

/* Turns squared distances into the products of centred coordinates, and fills the rows' `means`. */
static void centre_doubly(const Matrix *squares, double *means) {
    const size_t size = squares->rows;
    double overall = 0;
    for (size_t row = 0; row < size; row++) {
        for (size_t column = 0; column < size; column++) {
            means[row] += matrix_row(squares, row)[column];
        }
        means[row] /= (double)size;
        overall += means[row] / (double)size;
    }
    for (size_t row = 0; row < size; row++) {
        double *values = matrix_row(squares, row);
        for (size_t column = 0; column < size; column++) {
            values[column] = ((means[row] + means[column]) - overall - values[column]) / 2;
        }
    }
}

/* Keeps the positive `values`, each times `factor`. */
static Status keep_spectrum(const double *values, size_t count, double factor, Arena *arena,
                            Mds *mds, Error *error) {
    double *kept = ARENA_ARRAY(arena, double, count);
    TRY(arena_check(arena, error));
    for (size_t axis = 0; axis < count; axis++) {
        if (values[axis] > least_eigenvalue * values[0]) {
            kept[mds->rank++] = values[axis] * factor;
        } else if (-values[axis] > least_eigenvalue * values[0]) {
            mds->negative_total -= values[axis] * factor;
        }
        mds->positive_total += fmax(values[axis], 0) * factor;
    }
    mds->eigenvalues = kept;
    return STATUS_OK;
}

static Status scale_landmarks(const Placing *job, size_t dimensions, Arena *arena, Landmarks *model,
                              Mds *mds, Task *task) {
    SCRATCH(scratch);
    const size_t count = job->landmarks.rows;
    double *means = ARENA_ARRAY(arena, double, count);
    Matrix products;
    Eigen eigen;
    TRY(place_rows((Placing){job->metric, job->landmarks, job->landmarks}, scratch, &products,
                   task));
    TRY(arena_check(arena, &task->error));
    centre_doubly(&products, means);
    task_stage(task, "finding the axes");
    TRY(algebra_eigen(&products, size_min(dimensions, count), scratch, &eigen, task));
    TRY(keep_spectrum(eigen.values, count, (double)job->rows.rows / (double)count, arena, mds,
                      &task->error));

    eigen.vectors.rows = size_min(dimensions, mds->rank);
    model->means = means;
    model->weights = matrix_transpose(arena, &eigen.vectors);
    TRY(arena_check(arena, &task->error));
    signs_normalise(&model->weights);
    for (size_t axis = 0; axis < eigen.vectors.rows; axis++) {
        eigen.values[axis] = 1 / (2 * sqrt(eigen.values[axis]));
    }
    projection_scale_columns(&model->weights, eigen.values);
    return STATUS_OK;
}

static Status fit_by_landmarks(const Matrix *matrix, const MdsOptions *options, Arena *arena,
                               Mds *mds, Task *task) {
    const size_t count = size_min(options->landmarks, matrix->rows);
    TRY(memory_require(3 * (double)count * (double)count * sizeof(double),
                       "Scaling the distances between all rows",
                       "Leave out exact=yes, or keep fewer rows with filter.", &task->error));
    SCRATCH(scratch);
    uint32_t *chosen = ARENA_ARRAY(scratch, uint32_t, count);
    TRY(arena_check(scratch, &task->error));
    for (size_t index = 0; index < count; index++) {
        chosen[index] = (uint32_t)((2 * index + 1) * matrix->rows / (2 * count));
    }

    Landmarks *model = ARENA_NEW(arena, Landmarks);
    Placing job = {.metric = options->metric, .model = model};
    TRY(metric_prepare(job.metric, matrix, scratch, &job.rows, task));
    job.landmarks = matrix_take_rows(scratch, &job.rows, chosen, count);
    TRY(arena_check(scratch, &task->error));
    TRY(arena_check(arena, &task->error));

    mds->landmarks = count;
    TRY(scale_landmarks(&job, options->dimensions, arena, model, mds, task));
    if (mds->rank == 0) {
        return STATUS_OK;
    }
    if (job.metric != METRIC_PRECOMPUTED) {
        model->metric = job.metric;
        model->rows = matrix_take_rows(arena, matrix, chosen, count);
        mds->model = (Model){&mds_model_type, model, matrix->columns, model->weights.columns};
    }
    return place_rows(job, arena, &mds->coordinates, task);
}

static Status fit_by_components(const Matrix *matrix, size_t dimensions, Arena *arena, Mds *mds,
                                Task *task) {
    Pca pca;
    Projection *projection = ARENA_NEW(arena, Projection);
    TRY(pca_fit(matrix, dimensions, arena, &pca, task));
    TRY(keep_spectrum(pca.variances, pca.rank, (double)matrix->rows - 1, arena, mds, &task->error));
    if (pca.rank == 0) {
        return STATUS_OK;
    }
    mds->rank = size_max(mds->rank, pca.components);
    *projection = (Projection){pca.means, pca.weights};
    mds->model = projection_model(projection);
    return projection_apply(projection, matrix, arena, &mds->coordinates, task);
}

Status mds_fit(const Matrix *matrix, const MdsOptions *options, Arena *arena, Mds *mds,
               Task *task) {
    *mds = (Mds){.landmarks = matrix->rows};
    return options->metric == METRIC_EUCLIDEAN
               ? fit_by_components(matrix, options->dimensions, arena, mds, task)
               : fit_by_landmarks(matrix, options, arena, mds, task);
}

/* Always with as many columns as were asked for. */
static Status fit_padded(const Matrix *matrix, const MdsOptions *options, Arena *arena,
                         Matrix *coordinates, Task *task) {
    SCRATCH(scratch);
    Mds mds;
    TRY(mds_fit(matrix, options, scratch, &mds, task));
    *coordinates = matrix_create(arena, matrix->rows, options->dimensions);
    TRY(arena_check(arena, &task->error));
    for (size_t row = 0; row < mds.coordinates.rows; row++) {
        memcpy(matrix_row(coordinates, row), matrix_row(&mds.coordinates, row),
               mds.coordinates.columns * sizeof(double));
    }
    return STATUS_OK;
}

Status mds_sketch(const Matrix *matrix, Metric metric, size_t count, Arena *arena, Matrix *scores,
                  Task *task) {
    const MdsOptions options = {count, metric, SKETCH_LANDMARKS};
    return fit_padded(matrix, &options, arena, scores, task);
}

static Status reduce(const void *options, const Sample *sample, UNUSED uint64_t seed, Arena *arena,
                     Matrix *coordinates, Task *task) {
    return fit_padded(&sample->matrix, options, arena, coordinates, task);
}

Reducer mds_reducer(const MdsOptions *options) {
    return (Reducer){.fit = reduce, .options = options};
}

static Status project(const void *parameters, const Matrix *matrix, Arena *arena,
                      Matrix *coordinates, Task *task) {
    SCRATCH(scratch);
    const Landmarks *model = parameters;
    Placing job = {.metric = metric_for_rows(model->metric, matrix), .model = model};
    TRY(metric_prepare(job.metric, &model->rows, scratch, &job.landmarks, task));
    TRY(metric_prepare(job.metric, matrix, scratch, &job.rows, task));
    return place_rows(job, arena, coordinates, task);
}

static Status check_landmarks(void *parameters, UNUSED size_t inputs, UNUSED Arena *arena,
                              Task *task) {
    const Landmarks *model = parameters;
    TRY(model_check_rows(model->metric, &model->rows, "landmarks", &task->error));
    return model->rows.rows > 0 ? STATUS_OK : MODEL_DAMAGED(&task->error, "landmarks", "is empty");
}

const ModelType mds_model_type = {
    .name = "classical_scaling",
    .size = sizeof(Landmarks),
    .fields =
        (const ModelField[]){
            {"metric", MODEL_CHOICE, offsetof(Landmarks, metric), .choices = metric_saved_names},
            {"landmarks", MODEL_MATRIX, offsetof(Landmarks, rows), .length = MODEL_ROWS,
             .columns = MODEL_INPUTS, .may_miss = true},
            {"means", MODEL_NUMBERS, offsetof(Landmarks, means), .length = MODEL_ROWS},
            {"weights", MODEL_MATRIX, offsetof(Landmarks, weights), .length = MODEL_ROWS,
             .columns = MODEL_OUTPUTS},
            {0},
        },
    .holds_rows = true,
    .project = project,
    .complete = check_landmarks,
};
