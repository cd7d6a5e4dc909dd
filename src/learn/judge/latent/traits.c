#include "base/elementary.h"
#include "base/macros.h"
#include "base/random.h"
#include "num/distribution.h"
#include "trait_items.h"

#include <math.h>
#include <string.h>

enum {
    SQUARE_SIDE = 12, /* of which the nodes within a circle are kept */
    FEWEST_FIRST_STEPS = 8,
    MOST_STEPS = 60,
    MOST_SKEWS = 4,
    TURNS = 12, /* of two traits, in a whole circle */
};

static const double LINE_SPACING = 0.13;
static const double SQUARE_SPACING = 0.6;
static const double LEAST_GAIN = 2e-4; /* per row */
static const double FIRST_SLOPE = 0.3;
static const double SKEW_STEP = 0.3;

/* A trait is a rising function of a normal variable z: its rank, or (e^(skew z) - 1) / skew.
 */
typedef struct Shape {
    bool is_flat;
    double skew;
} Shape;

typedef struct Traits {
    const Sample *training;
    const TraitKernels *kernels;
    size_t traits;
    TraitItems items;
    TraitGrid grid;
    TraitTerm *terms; /* row after row */
    size_t *starts;
    float *lines;
    float *sums;
} Traits;

static double bend(Shape shape, double z) {
    return shape.is_flat     ? distribution_normal_below(z)
           : shape.skew != 0 ? real_exp(shape.skew * z) / shape.skew
                             : z;
}

static void place_on_line(TraitGrid *grid, Shape shape, double *weights) {
    grid->nodes = TRAITS_LINE_NODES;
    for (size_t node = 0; node < TRAITS_LINE_NODES; node++) {
        const double z = ((double)node - (TRAITS_LINE_NODES - 1) / 2.0) * LINE_SPACING;
        weights[node] = real_exp(-z * z / 2);
        grid->places[node][1] = bend(shape, z);
    }
}

static void place_in_disc(TraitGrid *grid, Shape shape, double *weights) {
    const double middle = (SQUARE_SIDE - 1) / 2.0;
    for (size_t across = 0; across < SQUARE_SIDE; across++) {
        for (size_t up = 0; up < SQUARE_SIDE; up++) {
            const double x = ((double)across - middle) * SQUARE_SPACING;
            const double y = ((double)up - middle) * SQUARE_SPACING;
            if (x * x + y * y < real_square(SQUARE_SPACING * SQUARE_SIDE / 2)) {
                weights[grid->nodes] = real_exp(-(x * x + y * y) / 2);
                grid->places[grid->nodes][1] = bend(shape, x);
                grid->places[grid->nodes++][2] = bend(shape, y);
            }
        }
    }
}

/* The mean and standard deviation of one trait over nodes with these weights. */
static void find_moments(const TraitGrid *grid, size_t term, const double *weights, double *mean,
                         double *deviation) {
    double sums[3] = {0};
    for (size_t node = 0; node < grid->nodes; node++) {
        sums[0] += weights[node];
        sums[1] += weights[node] * grid->places[node][term];
        sums[2] += weights[node] * real_square(grid->places[node][term]);
    }
    *mean = sums[1] / sums[0];
    *deviation = sqrt(fmax(sums[2] / sums[0] - *mean * *mean, 0));
}

/* Every trait has mean 0 and variance 1, whatever its shape. */
static void lay_grid(TraitGrid *grid, size_t traits, Shape shape) {
    double weights[TRAITS_DISC_NODES];
    *grid = (TraitGrid){.traits = traits};
    if (traits == TRAITS_MOST) {
        place_in_disc(grid, shape, weights);
    } else {
        place_on_line(grid, shape, weights);
    }

    double total = 0;
    for (size_t node = 0; node < grid->nodes; node++) {
        total += weights[node];
    }
    for (size_t node = 0; node < grid->nodes; node++) {
        grid->places[node][0] = 1;
        grid->priors[node] = (float)real_log2(weights[node] / total);
    }
    for (size_t term = 1; term <= traits; term++) {
        double mean;
        double deviation;
        find_moments(grid, term, weights, &mean, &deviation);
        for (size_t node = 0; node < grid->nodes; node++) {
            grid->places[node][term] = (grid->places[node][term] - mean) / deviation;
        }
    }
}

static Status prepare(Traits *model, size_t traits, Arena *arena, Error *error) {
    const Matrix *rows = &model->training->matrix;
    TraitItems *items = &model->items;
    model->traits = traits;
    items->count = items->codebook != NULL ? items->codebook->categories : rows->columns;
    const size_t lines = trait_items_lines(items);
    const size_t most_terms = items->codebook != NULL ? items->codebook->items : lines;
    items->responses = ARENA_ARRAY(arena, Response, items->count);
    model->terms = ARENA_ARRAY(arena, TraitTerm, rows->rows * most_terms + lines);
    model->starts = ARENA_ARRAY(arena, size_t, rows->rows + 1);
    model->lines = ARENA_ARRAY(arena, float, lines *TRAITS_DISC_NODES);
    model->sums = ARENA_ARRAY(arena, float, lines *TRAITS_DISC_NODES);
    TRY(arena_check(arena, error));

    for (size_t row = 0; row < rows->rows; row++) {
        const size_t start = model->starts[row];
        model->starts[row + 1] =
            start + trait_items_terms(items, matrix_row(rows, row), model->terms + start);
    }

    /* From any slopes, EM turns to the leading components as the power method does. */
    Random random = random_stream(0, 0);
    for (size_t index = 0; index < items->count; index++) {
        items->responses[index].variance = 1;
        for (size_t term = 1; term <= traits; term++) {
            items->responses[index].coefficients[term] = FIRST_SLOPE * random_normal(&random);
        }
    }
    return STATUS_OK;
}

static double logarithm_of(TraitLikelihood likelihood) {
    return M_LN2 * (double)likelihood.highest + real_log((double)likelihood.total);
}

/* Fills the sums, and gives the mean log-likelihood. */
static Status expect(const Traits *model, double *mean, Task *task) {
    const TraitTable table = {model->grid.nodes, model->grid.priors, model->lines, model->sums};
    trait_items_tabulate(&model->items, &model->grid, model->lines);
    memset(model->sums, 0, trait_items_lines(&model->items) * table.nodes * sizeof(float));

    double total = 0;
    for (size_t row = 0; row < model->training->matrix.rows; row++) {
        const size_t start = model->starts[row];
        const double weight = sample_weight(model->training, row);
        total += weight * logarithm_of(model->kernels->weigh_row(&table, model->terms + start,
                                                                 model->starts[row + 1] - start,
                                                                 (float)weight));
    }
    *mean = total / sample_total(model->training);
    return task_check(task);
}

/* EM is slow to move or stretch a trait as a whole, so that is done at once, as in the parameter
 * expansion of Liu, Rubin and Wu (1998). */
static void restandardise(const Traits *model) {
    const TraitItems *items = &model->items;
    const size_t stride = trait_items_lines(items) / items->count * model->grid.nodes;
    double weights[TRAITS_DISC_NODES] = {0};
    for (size_t index = 0; index < items->count; index++) {
        for (size_t node = 0; node < model->grid.nodes; node++) {
            weights[node] += (double)model->sums[index * stride + node];
        }
    }

    for (size_t term = 1; term <= model->grid.traits; term++) {
        double mean;
        double deviation;
        find_moments(&model->grid, term, weights, &mean, &deviation);
        for (size_t index = 0; index < items->count; index++) {
            double *coefficients = items->responses[index].coefficients;
            coefficients[0] += coefficients[term] * mean;
            coefficients[term] *= deviation;
        }
    }
}

static Status climb(Traits *model, Shape shape, double *height, Task *task) {
    const bool is_normal = !shape.is_flat && shape.skew == 0;
    lay_grid(&model->grid, model->traits, shape);
    *height = -(double)INFINITY;
    for (size_t step = 0; step < MOST_STEPS; step++) {
        const double before = *height;
        TRY(expect(model, height, task));
        trait_items_improve(&model->items, &model->grid, model->sums);
        if (is_normal) {
            restandardise(model);
        }
        if (*height - before < LEAST_GAIN && (!is_normal || step >= FEWEST_FIRST_STEPS)) {
            break;
        }
    }
    return STATUS_OK;
}

/* The likeliest fit so far. */
typedef struct Leader {
    Shape shape;
    double height;
    Response *responses;
} Leader;

/* Starts from the leader, and leaves the model with the leader's responses. */
static Status try_shape(Traits *model, Shape shape, Leader *leader, bool *improved, Task *task) {
    const size_t bytes = model->items.count * sizeof(Response);
    double height;
    TRY(climb(model, shape, &height, task));
    *improved = height > leader->height;
    if (*improved) {
        memcpy(leader->responses, model->items.responses, bytes);
        leader->shape = shape;
        leader->height = height;
    }
    memcpy(model->items.responses, leader->responses, bytes);
    return STATUS_OK;
}

static void turn(const TraitItems *items, double angle) {
    for (size_t index = 0; index < items->count; index++) {
        double *slopes = items->responses[index].coefficients + 1;
        const double first = slopes[0] * real_cos(angle) - slopes[1] * real_sin(angle);
        slopes[1] = slopes[0] * real_sin(angle) + slopes[1] * real_cos(angle);
        slopes[0] = first;
    }
}

/* Two normal traits fit alike however they are turned, but skewed ones must face the right way. */
static Status skew_pair(Traits *model, Leader *leader, Task *task) {
    const Shape skewed = {.skew = 2 * SKEW_STEP};
    double highest = -(double)INFINITY;
    double best = 0;
    lay_grid(&model->grid, model->traits, skewed);
    for (size_t step = 0; step < TURNS; step++) {
        double height;
        TRY(expect(model, &height, task));
        best = height > highest ? (double)step : best;
        highest = fmax(highest, height);
        turn(&model->items, 2 * M_PI / TURNS);
    }

    bool improved;
    turn(&model->items, best * 2 * M_PI / TURNS);
    return try_shape(model, skewed, leader, &improved, task);
}

static Status shape_lone(Traits *model, Leader *leader, Task *task) {
    bool improved;
    for (int side = -1; side <= 1 && leader->shape.skew == 0; side += 2) {
        improved = true;
        for (int steps = 1; improved && steps <= MOST_SKEWS; steps++) {
            const Shape skewed = {.skew = side * steps * SKEW_STEP};
            TRY(try_shape(model, skewed, leader, &improved, task));
        }
    }
    return fabs(leader->shape.skew) <= SKEW_STEP
               ? try_shape(model, (Shape){.is_flat = true}, leader, &improved, task)
               : STATUS_OK;
}

static Status choose_shape(Traits *model, Arena *arena, Task *task) {
    Leader leader = {.height = -(double)INFINITY,
                     .responses = ARENA_ARRAY(arena, Response, model->items.count)};
    TRY(arena_check(arena, &task->error));
    bool improved;
    TRY(try_shape(model, leader.shape, &leader, &improved, task));
    if (model->traits > 0) {
        TRY(model->traits == 1 ? shape_lone(model, &leader, task)
                               : skew_pair(model, &leader, task));
    }
    lay_grid(&model->grid, model->traits, leader.shape);
    return STATUS_OK;
}

/* Leaves the lines of the fitted model. */
static Status fit(Traits *model, size_t traits, Arena *arena, Task *task) {
    TRY(prepare(model, traits, arena, &task->error));
    TRY(choose_shape(model, arena, task));
    trait_items_tabulate(&model->items, &model->grid, model->lines);
    return STATUS_OK;
}

/* As in a class model, a category that the fit never saw is left out of its row's likelihood. */
static void blank_unseen(const Traits *model) {
    const size_t nodes = model->grid.nodes;
    for (size_t line = 0; model->items.codebook != NULL && line < model->items.count; line++) {
        bool seen = false;
        for (size_t node = 0; node < nodes; node++) {
            seen |= model->sums[line * nodes + node] > 0;
        }
        if (!seen) {
            memset(model->lines + line * nodes, 0, nodes * sizeof(float));
        }
    }
}

Status traits_score(const Sample *training, const Codebook *codebook, size_t traits,
                    const Sample *targets, double *scores, Task *task) {
    SCRATCH(scratch);
    Traits model = {.training = training,
                    .kernels = KERNEL_CHOOSE(trait_kernels),
                    .items = {.codebook = codebook}};
    TRY(fit(&model, traits, scratch, task));

    blank_unseen(&model);
    const TraitTable table = {model.grid.nodes, model.grid.priors, model.lines, NULL};
    for (size_t row = 0; row < targets->matrix.rows; row++) {
        const size_t count =
            trait_items_terms(&model.items, matrix_row(&targets->matrix, row), model.terms);
        scores[row] = logarithm_of(model.kernels->weigh_row(&table, model.terms, count, 0));
    }
    return STATUS_OK;
}

/* One of `count` outcomes, whose chances are `stride` apart as logarithms to base 2. */
static size_t draw_outcome(const float *logarithms, size_t count, size_t stride, Random *random) {
    double rest = random_uniform(random);
    size_t outcome = 0;
    while (outcome + 1 < count && (rest -= real_exp2((double)logarithms[outcome * stride])) >= 0) {
        outcome++;
    }
    return outcome;
}

static void draw_row(const Traits *model, Random *random, double *row) {
    const Codebook *codebook = model->items.codebook;
    const size_t nodes = model->grid.nodes;
    const size_t node = draw_outcome(model->grid.priors, nodes, 1, random);
    for (size_t item = 0; item < codebook->items; item++) {
        const size_t first = codebook->firsts[item];
        const size_t category = first + draw_outcome(model->lines + first * nodes + node,
                                                     codebook_size(codebook, item), nodes, random);
        double *cell = &row[(size_t)codebook->columns[category]];
        *cell = isnan(*cell) ? *cell : codebook->values[category];
    }
}

Status traits_draw(const Sample *sample, const Codebook *codebook, size_t traits, uint64_t seed,
                   const Matrix *rows, size_t count, Task *task) {
    SCRATCH(scratch);
    Traits model = {.training = sample,
                    .kernels = KERNEL_CHOOSE(trait_kernels),
                    .items = {.codebook = codebook}};
    TRY(fit(&model, traits, scratch, task));

    Random random = random_stream(seed, 0);
    for (const Matrix *set = rows; set < rows + count; set++) {
        for (size_t row = 0; row < set->rows; row++) {
            draw_row(&model, &random, matrix_row(set, row));
        }
        TRY(task_check(task));
    }
    return STATUS_OK;
}
