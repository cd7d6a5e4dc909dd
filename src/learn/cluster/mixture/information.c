/* The observed information, by differences of the exact gradient (Jamshidian & Jennrich, 2000). It
 * costs a pass over the rows for each free parameter, and the sandwich rows * parameters^2 more. */
#include "information.h"

#include "base/macros.h"
#include "base/parallel.h"
#include "family.h"
#include "num/algebra.h"

#include <math.h>
#include <string.h>

enum {
    BLOCK_ROWS = 1024,
};

static const double STEP = 1e-6; /* of a cell's scale */

/* Where the others explain all but this share of a parameter's information, the rest is error. */
static const double LEAST_TOLERANCE = 1e-5;

Status likelihood_begin(const LatentFit *fit, size_t width, size_t cells, Arena *arena,
                        Likelihood *likelihood, Error *error) {
    *likelihood = (Likelihood){
        .model = fit->model.parameters,
        .cells = cells,
        .width = width,
        .estimates = ARENA_ARRAY(arena, double, cells),
        .scales = ARENA_ARRAY(arena, double, cells),
        .follows = ARENA_ARRAY(arena, uint32_t, cells),
        .balances = ARENA_ARRAY(arena, uint32_t, cells),
    };
    TRY(arena_check(arena, error));
    for (size_t cell = 0; cell < cells; cell++) {
        likelihood->follows[cell] = likelihood->balances[cell] = LIKELIHOOD_NONE;
    }
    memcpy(likelihood->estimates, fit->weights, fit->classes * sizeof(double));
    likelihood_free_distribution(likelihood, 0, fit->classes, fit->rows);
    return STATUS_OK;
}

void likelihood_free_cell(Likelihood *likelihood, size_t cell) {
    likelihood->follows[cell] = (uint32_t)likelihood->free++;
}

void likelihood_free_distribution(Likelihood *likelihood, size_t first, size_t count, double rows) {
    const double *estimates = likelihood->estimates;
    size_t largest = first;
    for (size_t cell = first; cell < first + count; cell++) {
        largest = estimates[cell] > estimates[largest] ? cell : largest;
    }
    for (size_t cell = first; cell < first + count; cell++) {
        if (cell != largest && !latent_is_on_boundary(estimates[cell], rows)) {
            likelihood->scales[cell] = estimates[cell];
            likelihood->balances[likelihood->free] = (uint32_t)largest;
            likelihood_free_cell(likelihood, cell);
        }
    }
}

/* ---- The information */

typedef struct Slopes {
    const Likelihood *likelihood;
    const Sample *sample;
    const void *rows;
    double *at_estimates;
    Matrix lines; /* by parameter or by row */
    size_t first_row;
} Slopes;

/* The gradient by the free parameters. */
static Status find_slopes(const Likelihood *likelihood, const void *rows, const double *at,
                          double *slopes, Task *task) {
    SCRATCH(scratch);
    double *gradient = ARENA_ARRAY(scratch, double, likelihood->cells);
    TRY(arena_check(scratch, &task->error));
    TRY(likelihood->gradient(likelihood->model, rows, at, gradient, task));

    for (size_t free = 0; free < likelihood->free; free++) {
        const uint32_t balance = likelihood->balances[free];
        slopes[free] = balance != LIKELIHOOD_NONE ? -gradient[balance] : 0;
    }
    for (size_t cell = 0; cell < likelihood->cells; cell++) {
        if (likelihood->follows[cell] != LIKELIHOOD_NONE) {
            slopes[likelihood->follows[cell]] += gradient[cell];
        }
    }
    return STATUS_OK;
}

static Status find_bends(void *context, size_t free, Task *task) {
    const Slopes *slopes = context;
    const Likelihood *likelihood = slopes->likelihood;
    SCRATCH(scratch);
    double *at = ARENA_COPY(scratch, double, likelihood->estimates, likelihood->cells);
    TRY(arena_check(scratch, &task->error));

    double step = 0;
    for (size_t cell = 0; cell < likelihood->cells; cell++) {
        if (likelihood->follows[cell] == free) {
            at[cell] += step > 0 ? step : STEP * likelihood->scales[cell];
            step = at[cell] - likelihood->estimates[cell];
        }
    }
    if (likelihood->balances[free] != LIKELIHOOD_NONE) {
        at[likelihood->balances[free]] -= step;
    }

    double *bends = matrix_row(&slopes->lines, free);
    TRY(find_slopes(likelihood, slopes->rows, at, bends, task));
    for (size_t other = 0; other < likelihood->free; other++) {
        bends[other] = (slopes->at_estimates[other] - bends[other]) / step;
    }
    return STATUS_OK;
}

static Status find_information(const Likelihood *likelihood, const Sample *sample,
                               const Matrix *information, Task *task) {
    SCRATCH(scratch);
    void *rows;
    TRY(likelihood->read(likelihood->model, sample, scratch, &rows, task));
    Slopes slopes = {likelihood, sample, rows, ARENA_ARRAY(scratch, double, likelihood->free),
                     *information};
    TRY(arena_check(scratch, &task->error));
    TRY(find_slopes(likelihood, rows, likelihood->estimates, slopes.at_estimates, task));
    TRY(parallel_each_staged(task, "finding standard errors", likelihood->free, find_bends,
                             &slopes));

    for (size_t line = 0; line < information->rows; line++) {
        for (size_t column = 0; column < line; column++) {
            double *below = matrix_row(information, line) + column;
            *below = (*below + matrix_row(information, column)[line]) / 2;
        }
    }
    return STATUS_OK;
}

/* Spoils the information, of which it reads the lower triangle. */
static Status invert(const Matrix *information, Arena *arena, Matrix *covariance, bool *identified,
                     Task *task) {
    const size_t size = information->rows;
    double *diagonal = ARENA_ARRAY(arena, double, size);
    TRY(arena_check(arena, &task->error));
    for (size_t line = 0; line < size; line++) {
        diagonal[line] = matrix_row(information, line)[line];
    }
    *identified = algebra_cholesky(information);
    if (!*identified) {
        return STATUS_OK;
    }
    TRY(task_check(task));
    algebra_invert_lower(information);
    TRY(algebra_gram(information, NULL, arena, covariance, task));
    for (size_t line = 0; line < size; line++) {
        *identified &= diagonal[line] * matrix_row(covariance, line)[line] * LEAST_TOLERANCE < 1;
    }
    return STATUS_OK;
}

/* ---- The sandwich */

static Status find_row_slopes(void *context, size_t index, Task *task) {
    const Slopes *slopes = context;
    const Likelihood *likelihood = slopes->likelihood;
    const uint32_t row = (uint32_t)(slopes->first_row + index);
    SCRATCH(scratch);
    const Sample one = sample_take_rows(scratch, slopes->sample, &row, 1);
    TRY(arena_check(scratch, &task->error));

    void *rows;
    TRY(likelihood->read(likelihood->model, &one, scratch, &rows, task));
    return find_slopes(likelihood, rows, likelihood->estimates, matrix_row(&slopes->lines, index),
                       task);
}

/* V B V, where B sums the products of each row's weighted slopes. */
static Status make_robust(const Likelihood *likelihood, const Sample *sample, Arena *arena,
                          Matrix *covariance, Task *task) {
    const size_t size = likelihood->free;
    const Matrix products = matrix_create(arena, size, size);
    Slopes slopes = {likelihood, sample, .lines = matrix_create(arena, BLOCK_ROWS, size)};
    TRY(arena_check(arena, &task->error));

    for (; slopes.first_row < sample->matrix.rows; slopes.first_row += BLOCK_ROWS) {
        SCRATCH(scratch);
        Matrix part;
        slopes.lines.rows = size_min(BLOCK_ROWS, sample->matrix.rows - slopes.first_row);
        TRY(task_progress(task, slopes.first_row, sample->matrix.rows));
        TRY(parallel_each(task, slopes.lines.rows, find_row_slopes, &slopes));
        TRY(algebra_gram(&slopes.lines, NULL, scratch, &part, task));
        algebra_add_multiple(products.values, 1, part.values, size * size);
    }

    const Matrix plain = *covariance;
    Matrix half;
    TRY(algebra_project(&plain, NULL, &products, arena, &half, task));
    return algebra_project(&half, NULL, &plain, arena, covariance, task);
}

/* ---- The errors */

static void read_errors(const Likelihood *likelihood, const Matrix *covariance, double *errors) {
    const uint32_t *balances = likelihood->balances;
    for (size_t cell = 0; cell < likelihood->cells; cell++) {
        const uint32_t free = likelihood->follows[cell];
        errors[cell] = free != LIKELIHOOD_NONE ? matrix_row(covariance, free)[free] : 0;
    }
    for (size_t free = 0; free < likelihood->free; free++) {
        for (size_t other = 0; balances[free] != LIKELIHOOD_NONE && other < likelihood->free;
             other++) {
            errors[balances[free]] +=
                balances[other] == balances[free] ? matrix_row(covariance, free)[other] : 0;
        }
    }
    for (size_t cell = 0; cell < likelihood->cells; cell++) {
        errors[cell] = errors[cell] > 0 ? sqrt(errors[cell]) : (double)NAN;
    }
}

Status latent_errors(const LatentFit *fit, const Sample *sample, Arena *arena, LatentErrors *errors,
                     Task *task) {
    SCRATCH(scratch);
    Likelihood likelihood;
    TRY(fit->family->describe(fit, scratch, &likelihood, task));
    const Matrix information = matrix_create(scratch, likelihood.free, likelihood.free);
    double *by_cell = ARENA_ARRAY(arena, double, likelihood.cells);
    TRY(arena_check(scratch, &task->error));
    TRY(arena_check(arena, &task->error));

    Matrix covariance;
    *errors = (LatentErrors){.robust = sample->weights != NULL && !sample_is_counted(sample)};
    TRY(find_information(&likelihood, sample, &information, task));
    TRY(invert(&information, scratch, &covariance, &errors->found, task));
    if (!errors->found) {
        return STATUS_OK;
    }
    TRY(errors->robust ? make_robust(&likelihood, sample, scratch, &covariance, task) : STATUS_OK);
    read_errors(&likelihood, &covariance, by_cell);

    const size_t classes = fit->classes;
    errors->weights = by_cell;
    errors->profiles = (Matrix){classes, likelihood.width, by_cell + classes};
    errors->covariances = (Matrix){classes, likelihood.cells / classes - 1 - likelihood.width,
                                   errors->profiles.values + classes * likelihood.width};
    return STATUS_OK;
}
