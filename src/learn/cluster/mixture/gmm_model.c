#include "gmm_model.h"

#include "base/macros.h"
#include "base/random.h"
#include "base/sort.h"
#include "num/algebra.h"
#include "num/quantile.h"

#include <math.h>
#include <stdlib.h>

enum {
    SPACING_ROWS = 256,
};

/* A larger ridge is the user's own remedy for a collapse, and no sign of one. */
static const double HIGHEST_FLOOR = 1e-6;

/* ---- The scale of each column */

static double column_range(const Matrix *matrix, size_t column) {
    double least = (double)INFINITY;
    double most = -(double)INFINITY;
    for (size_t row = 0; row < matrix->rows; row++) {
        least = fmin(least, matrix_row(matrix, row)[column]);
        most = fmax(most, matrix_row(matrix, row)[column]);
    }
    return most > least ? most - least : 1;
}

/* How wide the values would lie if every spacing between neighbours were the median one. That is
 * two or three SDs of a normal column, and unlike the SD it takes no notice of how far apart the
 * groups are, or of a wild value. */
static double packed_width(const Matrix *matrix, size_t column) {
    double values[SPACING_ROWS];
    const size_t count = size_min(matrix->rows, SPACING_ROWS);
    Random random = random_stream(0, 0);
    for (size_t index = 0; index < count; index++) {
        const size_t row = count < matrix->rows ? random_below(&random, matrix->rows) : index;
        values[index] = matrix_row(matrix, row)[column];
    }
    qsort(values, count, sizeof *values, sort_compare_numbers);

    size_t spacings = 0;
    for (size_t index = 1; index < count; index++) {
        const double spacing = values[index] - values[index - 1];
        if (spacing > GMM_ROUNDING * fabs(values[index])) {
            values[spacings++] = spacing;
        }
    }
    return spacings > 0 ? (double)spacings * quantile_select(values, spacings, 0.5)
                        : column_range(matrix, column);
}

/* Half a column's width for a mean, and the product of two for a covariance. */
static Status find_units(GmmModel *model, const double *widths, Arena *arena, Error *error) {
    const size_t columns = model->matrix.columns;
    SCRATCH(scratch);
    const Mixture units = mixture_create(model->shape, model->components, columns, scratch);
    double *parameters = ARENA_ARRAY(arena, double, mixture_parameter_count(&units));
    TRY(arena_check(scratch, error));
    TRY(arena_check(arena, error));

    for (size_t component = 0; component < model->components; component++) {
        units.weights[component] = 1;
        for (size_t cell = 0; cell < units.covariances.columns; cell++) {
            const size_t column = cell % columns;
            const size_t line = gmm_has_correlations(model->shape) ? cell / columns : column;
            matrix_row(&units.means, component)[column] = widths[column] / 2;
            matrix_row(&units.covariances, component)[cell] = widths[line] * widths[column] / 4;
        }
    }
    mixture_write(&units, parameters);
    model->units = parameters;
    return STATUS_OK;
}

/* Leaves the covariance unfactored. */
static Status fit_whole(const GmmModel *model, Arena *arena, Mixture *whole, Task *task) {
    const Matrix *matrix = &model->matrix;
    SCRATCH(scratch);
    int32_t *labels = ARENA_ARRAY(scratch, int32_t, matrix->rows);
    *whole = mixture_create(model->shape, 1, matrix->columns, arena);
    TRY(arena_check(scratch, &task->error));
    TRY(arena_check(arena, &task->error));
    for (size_t row = 0; row < matrix->rows; row++) {
        labels[row] = 1;
    }

    MixturePass pass;
    TRY(algebra_means(matrix, whole->means.values, task));
    TRY(mixture_pass_create(whole, matrix, scratch, &pass, task));
    TRY(mixture_sum_labelled(&pass, whole, labels, task));
    return mixture_maximise(&pass, &model->ridges, whole, task);
}

Status gmm_model_create(const GmmForm *form, size_t starts, const Matrix *matrix,
                        const Kmeans *guess, Arena *arena, GmmModel *model, Task *task) {
    double *widths = ARENA_ARRAY(arena, double, matrix->columns);
    double *ridges = ARENA_ARRAY(arena, double, matrix->columns);
    double *floors = ARENA_ARRAY(arena, double, matrix->columns);
    Mixture *whole = ARENA_NEW(arena, Mixture);
    TRY(arena_check(arena, &task->error));

    for (size_t column = 0; column < matrix->columns; column++) {
        TRY(task_check(task));
        widths[column] = packed_width(matrix, column);
        const double unit = fmin(widths[column] * widths[column], 1);
        ridges[column] = form->ridge * unit;
        floors[column] = fmin(form->ridge, HIGHEST_FLOOR) * unit;
    }
    *model = (GmmModel){
        .shape = form->shape,
        .components = guess->centroids.rows,
        .matrix = *matrix,
        .ridges = {ridges, form->ridge > 0 ? GMM_ROUNDING_SHARE : 0},
        .floors = floors,
        .guess = guess,
    };
    TRY(find_units(model, widths, arena, &task->error));
    if (starts == 1) {
        return STATUS_OK;
    }
    model->whole = whole;
    return fit_whole(model, arena, whole, task);
}

/* ---- Steps */

static Status prepare(const void *context, Arena *arena, void **made, Task *task) {
    const GmmModel *model = context;
    GmmWorkspace *workspace = ARENA_NEW(arena, GmmWorkspace);
    const Mixture mixture =
        mixture_create(model->shape, model->components, model->matrix.columns, arena);
    TRY(arena_check(arena, &task->error));

    *workspace = (GmmWorkspace){.model = model, .mixture = mixture};
    *made = workspace;
    return mixture_pass_create(&mixture, &model->matrix, arena, &workspace->pass, task);
}

static Status step(void *context, const double *from, double *to, EmScore *score, Task *task) {
    GmmWorkspace *workspace = context;
    Mixture *mixture = &workspace->mixture;
    bool singular;
    mixture_read(mixture, from);
    TRY(mixture_factor(mixture, &singular, task));
    if (singular) {
        *score = (EmScore){EM_INVALID, -(double)INFINITY};
        return STATUS_OK;
    }

    score->health = EM_SOUND;
    for (size_t component = 0; component < mixture->components; component++) {
        if (gmm_model_has_collapsed(workspace->model, mixture, component) ||
            gmm_model_is_redundant(workspace->model, mixture, component)) {
            score->health = EM_DEGENERATE;
        }
    }
    TRY(mixture_expect(&workspace->pass, mixture, &score->log_likelihood, task));
    TRY(mixture_maximise(&workspace->pass, &workspace->model->ridges, mixture, task));
    mixture_write(mixture, to);
    return STATUS_OK;
}

EmModel gmm_model_for_em(const GmmModel *model) {
    const size_t columns = model->matrix.columns;
    const size_t cells = gmm_has_correlations(model->shape) ? columns * columns : columns;
    return (EmModel){
        .context = model,
        .rows = model->matrix.rows,
        .parameter_count = model->components * (1 + columns + cells),
        .units = model->units,
        .prepare = prepare,
        .start = gmm_start,
        .vary = gmm_vary,
        .step = step,
    };
}
