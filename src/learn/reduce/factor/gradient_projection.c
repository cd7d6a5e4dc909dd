/* Jennrich's gradient projection (2002), with the steps of limited-memory BFGS. */
#include "base/elementary.h"
#include "criteria.h"

#include "base/macros.h"
#include "num/algebra.h"

#include <math.h>
#include <string.h>

enum {
    MOST_ITERATIONS = 5000,
    MOST_HALVINGS = 50,
    MEMORY = 12,
};

/* For the length of the gradient, as a share of the loadings' fourth powers. */
static const double tolerance = 1e-8;
static const double acceptable = 1e-5;

static const double longest_step = 0.5;
static const double least_fall = 1e-4; /* as a share of what the slope promises */

typedef struct Position {
    Matrix transform;
    Matrix gradient; /* along the matrices whose columns have length 1 */
    double criterion;
} Position;

typedef struct Search {
    const Matrix *loadings;
    Criterion criterion;
    Matrix pattern;
    Matrix slopes;
    Matrix products;
    Position here;
    Position trial;
    double *direction; /* uphill */

    /* The latest steps, and what each did to the gradient, in rings of MEMORY rows. */
    Matrix moves;
    Matrix bends;
    size_t remembered;
    double length; /* of a step, for each unit of slope */
} Search;

static Status evaluate(const Search *search, Position *position, Task *task) {
    const size_t size = search->loadings->columns;
    SCRATCH(scratch);
    Matrix inverse;
    TRY(algebra_inverse(&position->transform, scratch, &inverse, &task->error));
    algebra_multiply(search->loadings, ALGEBRA_PLAIN, &inverse, ALGEBRA_TRANSPOSED,
                     &search->pattern);
    position->criterion = search->criterion(&search->pattern, &search->slopes);

    algebra_multiply(&search->slopes, ALGEBRA_TRANSPOSED, &search->pattern, ALGEBRA_PLAIN,
                     &search->products);
    algebra_multiply(&inverse, ALGEBRA_TRANSPOSED, &search->products, ALGEBRA_PLAIN,
                     &position->gradient);
    for (size_t column = 0; column < size; column++) {
        const double along =
            criteria_column_product(&position->transform, &position->gradient, column);
        for (size_t row = 0; row < size; row++) {
            double *slope = matrix_row(&position->gradient, row) + column;
            *slope = along * matrix_row(&position->transform, row)[column] - *slope;
        }
    }
    return task_check(task);
}

/* Nocedal's two loops: the gradient, divided by the curvature that the latest steps have met. */
static void find_direction(const Search *search) {
    const size_t cells = search->moves.columns;
    const size_t count = size_min(search->remembered, MEMORY);
    double *direction = search->direction;
    double curvatures[MEMORY];
    double shares[MEMORY];

    memcpy(direction, search->here.gradient.values, cells * sizeof *direction);
    for (size_t age = 0; age < count; age++) {
        const double *move = matrix_row(&search->moves, (search->remembered - 1 - age) % MEMORY);
        const double *bend = matrix_row(&search->bends, (search->remembered - 1 - age) % MEMORY);
        curvatures[age] = algebra_dot(move, bend, cells);
        shares[age] = algebra_dot(move, direction, cells) / curvatures[age];
        algebra_add_multiple(direction, -shares[age], bend, cells);
    }
    for (size_t cell = 0; cell < cells; cell++) {
        direction[cell] *= search->length;
    }
    for (size_t age = count; age-- > 0;) {
        const double *move = matrix_row(&search->moves, (search->remembered - 1 - age) % MEMORY);
        const double *bend = matrix_row(&search->bends, (search->remembered - 1 - age) % MEMORY);
        const double share = algebra_dot(bend, direction, cells) / curvatures[age];
        algebra_add_multiple(direction, shares[age] - share, move, cells);
    }
}

static void place_trial(const Search *search, double length) {
    const Matrix *transform = &search->trial.transform;
    const size_t size = transform->rows;
    memcpy(transform->values, search->here.transform.values, size * size * sizeof(double));
    algebra_add_multiple(transform->values, -length, search->direction, size * size);
    criteria_normalise_columns(transform);
}

/* Halves the step until the trial is low enough. */
static Status try_direction(Search *search, bool *improved, Task *task) {
    const size_t cells = search->moves.columns;
    const double slope = algebra_dot(search->direction, search->here.gradient.values, cells);
    double length =
        fmin(1, longest_step / sqrt(algebra_dot(search->direction, search->direction, cells)));

    *improved = false;
    for (size_t halving = 0; !*improved && halving < MOST_HALVINGS; halving++) {
        place_trial(search, length);
        TRY(evaluate(search, &search->trial, task));
        *improved = search->here.criterion - search->trial.criterion > least_fall * length * slope;
        length /= 2;
    }
    return STATUS_OK;
}

/* Where the criterion curves downwards, what was learnt of it no longer holds. */
static void accept_trial(Search *search) {
    const size_t cells = search->moves.columns;
    const Position before = search->here;
    const Position after = search->trial;
    double *move = matrix_row(&search->moves, search->remembered % MEMORY);
    double *bend = matrix_row(&search->bends, search->remembered % MEMORY);
    for (size_t cell = 0; cell < cells; cell++) {
        move[cell] = after.transform.values[cell] - before.transform.values[cell];
        bend[cell] = after.gradient.values[cell] - before.gradient.values[cell];
    }

    const double curvature = algebra_dot(move, bend, cells);
    search->remembered = curvature > 0 ? search->remembered + 1 : 0;
    search->length =
        curvature > 0 ? curvature / algebra_dot(bend, bend, cells) : 2 * search->length;
    search->here = after;
    search->trial = before;
}

static double fourth_powers(const Matrix *loadings) {
    double sum = 0;
    for (size_t row = 0; row < loadings->rows; row++) {
        const double *values = matrix_row(loadings, row);
        sum += real_square(algebra_dot(values, values, loadings->columns));
    }
    return sum;
}

static double steepness(const Position *position) {
    const Matrix *gradient = &position->gradient;
    return sqrt(algebra_dot(gradient->values, gradient->values, gradient->rows * gradient->rows));
}

Status gradient_projection_search(const Matrix *loadings, Criterion criterion,
                                  const Matrix *transform, double *value, bool *converged,
                                  Task *task) {
    const size_t size = transform->rows;
    const double scale = fourth_powers(loadings);
    SCRATCH(scratch);
    Search search = {
        .loadings = loadings,
        .criterion = criterion,
        .pattern = matrix_create(scratch, loadings->rows, size),
        .slopes = matrix_create(scratch, loadings->rows, size),
        .products = matrix_create(scratch, size, size),
        .here = {matrix_copy(scratch, transform), matrix_create(scratch, size, size), 0},
        .trial = {matrix_create(scratch, size, size), matrix_create(scratch, size, size), 0},
        .direction = matrix_create(scratch, size, size).values,
        .moves = matrix_create(scratch, MEMORY, size * size),
        .bends = matrix_create(scratch, MEMORY, size * size),
        .length = 1 / scale,
    };
    TRY(arena_check(scratch, &task->error));
    TRY(evaluate(&search, &search.here, task));

    for (size_t iteration = 0;
         iteration < MOST_ITERATIONS && steepness(&search.here) > tolerance * scale; iteration++) {
        bool improved;
        find_direction(&search);
        TRY(try_direction(&search, &improved, task));
        if (improved) {
            accept_trial(&search);
        } else if (search.remembered > 0) {
            search.remembered = 0;
        } else {
            break;
        }
    }

    memcpy(transform->values, search.here.transform.values, size * size * sizeof(double));
    *value = search.here.criterion;
    *converged = steepness(&search.here) <= acceptable * scale;
    return STATUS_OK;
}
