#include "learn/reduce/projection.h"

#include "num/algebra.h"
#include "num/covariance.h"

#include <string.h>

static const double tie_tolerance = 1e-9;

/* A missing cell made its row's coordinates NaN. At its column's mean it adds nothing to them. */
static Status project_incomplete(const Projection *projection, const Matrix *matrix,
                                 const Matrix *coordinates, Task *task) {
    for (size_t row = 0; row < matrix->rows && coordinates->columns > 0; row++) {
        double *place = matrix_row(coordinates, row);
        if (!isnan(place[0])) {
            continue;
        }
        TRY(task_check(task));
        memset(place, 0, coordinates->columns * sizeof *place);
        for (size_t column = 0; column < matrix->columns; column++) {
            const double mean = projection->means != NULL ? projection->means[column] : 0;
            const double deviation = matrix_row(matrix, row)[column] - mean;
            algebra_add_multiple(place, isnan(deviation) ? 0 : deviation,
                                 matrix_row(&projection->weights, column), coordinates->columns);
        }
    }
    return STATUS_OK;
}

Status projection_apply(const Projection *projection, const Matrix *matrix, Arena *arena,
                        Matrix *coordinates, Task *task) {
    SCRATCH(scratch);
    Matrix completed = *matrix;
    if (projection->covariance.values != NULL) {
        completed = matrix_copy(scratch, matrix);
        TRY(arena_check(scratch, &task->error));
        TRY(covariance_fill_missing(&projection->covariance, projection->means, &completed, task));
    }
    TRY(algebra_project(&completed, projection->means, &projection->weights, arena, coordinates,
                        task));
    return project_incomplete(projection, &completed, coordinates, task);
}

static Status place(const void *model, const Matrix *matrix, Arena *arena, Matrix *coordinates,
                    Task *task) {
    return projection_apply(model, matrix, arena, coordinates, task);
}

const ModelType projection_model_type = {
    .name = "linear_projection",
    .size = sizeof(Projection),
    .fields =
        (const ModelField[]){
            {"means", MODEL_NUMBERS, offsetof(Projection, means), .length = MODEL_INPUTS,
             .optional = true},
            {"weights", MODEL_MATRIX, offsetof(Projection, weights), .length = MODEL_INPUTS,
             .columns = MODEL_OUTPUTS},
            {"covariance", MODEL_MATRIX, offsetof(Projection, covariance), .length = MODEL_INPUTS,
             .columns = MODEL_INPUTS, .optional = true},
            {0},
        },
    .project = place,
};

Model projection_model(const Projection *projection) {
    return (Model){&projection_model_type, projection, projection->weights.rows,
                   projection->weights.columns};
}

void projection_scale_rows(const Matrix *matrix, const double *factors) {
    for (size_t row = 0; row < matrix->rows; row++) {
        for (size_t column = 0; column < matrix->columns; column++) {
            matrix_row(matrix, row)[column] *= factors[row];
        }
    }
}

void projection_scale_columns(const Matrix *matrix, const double *factors) {
    for (size_t row = 0; row < matrix->rows; row++) {
        for (size_t column = 0; column < matrix->columns; column++) {
            matrix_row(matrix, row)[column] *= factors[column];
        }
    }
}

Matrix projection_arrange_columns(Arena *arena, const Matrix *matrix, const uint32_t *order,
                                  const double *signs) {
    const Matrix arranged = matrix_create(arena, matrix->rows, matrix->columns);
    for (size_t row = 0; arranged.values != NULL && row < matrix->rows; row++) {
        for (size_t column = 0; column < matrix->columns; column++) {
            const size_t source = order[column];
            matrix_row(&arranged, row)[column] = matrix_row(matrix, row)[source] * signs[source];
        }
    }
    return arranged;
}

void projection_order_by_size(const double *sizes, size_t count, uint32_t *order) {
    for (size_t index = 0; index < count; index++) {
        size_t slot = index;
        while (slot > 0 && sizes[index] > sizes[order[slot - 1]] * (1 + tie_tolerance)) {
            order[slot] = order[slot - 1];
            slot--;
        }
        order[slot] = (uint32_t)index;
    }
}
