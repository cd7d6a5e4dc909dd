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
    FIRST_GUESS_STARTS = 10,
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
    const size_t columns = model->rows.matrix.columns;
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

static Status find_scales(const GmmForm *form, GmmModel *model, Arena *arena, Task *task) {
    const Matrix *matrix = &model->filled.matrix;
    double *widths = ARENA_ARRAY(arena, double, matrix->columns);
    double *ridges = ARENA_ARRAY(arena, double, matrix->columns);
    double *floors = ARENA_ARRAY(arena, double, matrix->columns);
    TRY(arena_check(arena, &task->error));

    for (size_t column = 0; column < matrix->columns; column++) {
        TRY(task_check(task));
        widths[column] = packed_width(matrix, column);
        const double unit = fmin(widths[column] * widths[column], 1);
        ridges[column] = form->ridge * unit;
        floors[column] = fmin(form->ridge, HIGHEST_FLOOR) * unit;
    }
    model->ridges = (Ridges){ridges, form->ridge > 0 ? GMM_ROUNDING_SHARE : 0};
    model->floors = floors;
    return find_units(model, widths, arena, &task->error);
}

/* ---- The rows */

/* Rows that lack the same cells share their algebra if they are neighbours. */
static Status group_by_missing(const Sample *sample, Arena *arena, Sample *grouped, Error *error) {
    const Matrix *matrix = &sample->matrix;
    SCRATCH(scratch);
    uint64_t *keys = ARENA_ARRAY(scratch, uint64_t, 2 * matrix->rows);
    uint32_t *order = ARENA_ARRAY(scratch, uint32_t, 2 * matrix->rows);
    TRY(arena_check(scratch, error));

    for (uint32_t row = 0; row < matrix->rows; row++) {
        order[row] = row;
        for (size_t column = 0; column < matrix->columns; column++) {
            keys[row] += isnan(matrix_row(matrix, row)[column]) ? random_derive(0, column) : 0;
        }
    }
    sort_pairs(keys, order, matrix->rows, keys + matrix->rows, order + matrix->rows);
    *grouped = sample_take_rows(arena, sample, order, matrix->rows);
    return arena_check(arena, error);
}

static void fill_with_mean(const Matrix *matrix, size_t column) {
    double sum = 0;
    double count = 0;
    for (size_t row = 0; row < matrix->rows; row++) {
        const double value = matrix_row(matrix, row)[column];
        sum += isnan(value) ? 0 : value;
        count += isnan(value) ? 0 : 1;
    }
    for (size_t row = 0; row < matrix->rows; row++) {
        double *value = matrix_row(matrix, row) + column;
        *value = isnan(*value) ? sum / fmax(count, 1) : *value;
    }
}

static Status lay_out(const Sample *sample, Arena *arena, GmmModel *model, Task *task) {
    if (!sample->has_missing) {
        TRY(mixture_rows_create(sample, arena, &model->rows, task));
        model->filled = model->rows;
        return STATUS_OK;
    }
    Sample grouped;
    TRY(group_by_missing(sample, arena, &grouped, &task->error));
    TRY(mixture_rows_create(&grouped, arena, &model->rows, task));

    const Sample filled = {matrix_copy(arena, &grouped.matrix), .weights = grouped.weights};
    TRY(arena_check(arena, &task->error));
    for (size_t column = 0; column < filled.matrix.columns; column++) {
        TRY(task_check(task));
        fill_with_mean(&filled.matrix, column);
    }
    return mixture_rows_create(&filled, arena, &model->filled, task);
}

/* Leaves the covariance unfactored. */
static Status fit_whole(GmmModel *model, Arena *arena, Task *task) {
    const Matrix *matrix = &model->filled.matrix;
    SCRATCH(scratch);
    int32_t *labels = ARENA_ARRAY(scratch, int32_t, matrix->rows);
    const Mixture whole = mixture_create(model->shape, 1, matrix->columns, arena);
    model->whole = ARENA_COPY(arena, Mixture, &whole, 1);
    TRY(arena_check(scratch, &task->error));
    TRY(arena_check(arena, &task->error));
    for (size_t row = 0; row < matrix->rows; row++) {
        labels[row] = 1;
    }

    TRY(algebra_means(matrix, whole.means.values, task));
    return gmm_fit_labelled(model, labels, &whole, task);
}

Status gmm_model_create(const LatentOptions *options, const Sample *sample, uint64_t seed,
                        Arena *arena, GmmModel *model, Task *task) {
    const GmmForm *form = options->form;
    Kmeans *guess = ARENA_NEW(arena, Kmeans);
    TRY(arena_check(arena, &task->error));

    *model = (GmmModel){.shape = form->shape, .guess = guess};
    TRY(lay_out(sample, arena, model, task));
    TRY(gmm_guess(&model->filled.matrix, options->classes,
                  options->classes == 1 || options->hasty ? 1 : FIRST_GUESS_STARTS,
                  random_derive(seed, 0), arena, guess, task));
    model->components = guess->centroids.rows;
    TRY(find_scales(form, model, arena, task));
    return latent_effort(options).starts > 1 ? fit_whole(model, arena, task) : STATUS_OK;
}

Status gmm_model_thin(const GmmModel *model, const uint32_t *rows, size_t count, Arena *arena,
                      GmmModel *thinned, Task *task) {
    const Sample all = {model->rows.matrix,
                        .weights = model->rows.weighted ? model->rows.weights : NULL,
                        .has_missing = model->rows.missing != NULL};
    const Sample some = sample_take_rows(arena, &all, rows, count);
    TRY(arena_check(arena, &task->error));

    *thinned = *model;
    thinned->guess = NULL;
    return lay_out(&some, arena, thinned, task);
}

/* ---- Steps */

static Status prepare(const void *context, Arena *arena, void **made, Task *task) {
    const GmmModel *model = context;
    GmmWorkspace *workspace = ARENA_NEW(arena, GmmWorkspace);
    const Mixture mixture =
        mixture_create(model->shape, model->components, model->rows.matrix.columns, arena);
    TRY(arena_check(arena, &task->error));

    *workspace = (GmmWorkspace){.model = model, .mixture = mixture};
    *made = workspace;
    return mixture_pass_create(&mixture, &model->rows, arena, &workspace->pass, task);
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
    const size_t columns = model->rows.matrix.columns;
    const size_t cells = gmm_has_correlations(model->shape) ? columns * columns : columns;
    return (EmModel){
        .context = model,
        .rows = model->rows.matrix.rows,
        .weight = model->rows.total_weight,
        .parameter_count = model->components * (1 + columns + cells),
        .units = model->units,
        .prepare = prepare,
        .start = gmm_start,
        .vary = gmm_vary,
        .step = step,
    };
}
