#include "table/simulation.h"

#include "base/elementary.h"
#include "base/macros.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "base/random.h"
#include "num/matrix.h"

enum {
    BLOCK_CELLS = 1 << 16,
    MOST_AXES = 32,
};

typedef struct Drawing {
    const Simulation *simulation;
    Matrix values;  /* one of its rows for each column of the table */
    Matrix centres; /* of blobs */
} Drawing;

size_t simulation_groups(const Simulation *simulation) {
    const SimulationKind kind = simulation->kind;
    const bool grouped =
        kind == SIMULATION_BLOBS || kind == SIMULATION_MOONS || kind == SIMULATION_RINGS;
    return grouped ? size_max(simulation->k, 1) : 1;
}

static double dot(const double *first, const double *second, size_t count) {
    double sum = 0;
    for (size_t index = 0; index < count; index++) {
        sum += first[index] * second[index];
    }
    return sum;
}

/* Random directions at right angles, by Gram-Schmidt, so that every column shares in the groups. */
static void draw_axes(const Matrix *axes, uint64_t seed) {
    Random random = random_stream(seed, UINT64_MAX);
    for (size_t axis = 0; axis < axes->rows; axis++) {
        double *direction = matrix_row(axes, axis);
        for (size_t column = 0; column < axes->columns; column++) {
            direction[column] = random_normal(&random);
        }
        for (size_t earlier = 0; earlier < axis; earlier++) {
            const double overlap = dot(direction, matrix_row(axes, earlier), axes->columns);
            for (size_t column = 0; column < axes->columns; column++) {
                direction[column] -= overlap * matrix_row(axes, earlier)[column];
            }
        }
        const double length = sqrt(dot(direction, direction, axes->columns));
        for (size_t column = 0; column < axes->columns; column++) {
            direction[column] /= length;
        }
    }
}

/* Places `count` points one unit from their nearest: at the corners of a regular simplex if the
 * axes suffice (Helmert's contrasts), and otherwise on a grid. */
static double centre_coordinate(size_t point, size_t count, size_t axis, size_t axes) {
    if (axes + 1 == count) {
        const double size = (double)axis + 1;
        const double contrast = point <= axis ? 1 : point == axis + 1 ? -size : 0;
        return contrast / sqrt(2 * size * (size + 1));
    }
    size_t side = 2;
    while (real_pow((double)side, (double)axes) < (double)count) {
        side++;
    }
    for (size_t earlier = 0; earlier < axis; earlier++) {
        point /= side;
    }
    return (double)(point % side);
}

static Status place_centres(Drawing *drawing, Arena *scratch, Task *task) {
    const Simulation *simulation = drawing->simulation;
    const size_t count = size_min(size_min(simulation->k - 1, simulation->columns), MOST_AXES);
    const Matrix axes = matrix_create(scratch, count, simulation->columns);
    drawing->centres = matrix_create(scratch, simulation->k, simulation->columns);
    TRY(arena_check(scratch, &task->error));
    draw_axes(&axes, simulation->seed);

    for (size_t group = 0; group < simulation->k; group++) {
        for (size_t axis = 0; axis < count; axis++) {
            const double reach =
                simulation->separation * centre_coordinate(group, simulation->k, axis, count);
            for (size_t column = 0; column < axes.columns; column++) {
                matrix_row(&drawing->centres, group)[column] +=
                    reach * matrix_row(&axes, axis)[column];
            }
        }
        TRY(task_check(task));
    }
    return STATUS_OK;
}

static void add_factors(const Simulation *simulation, Random *random, double *values) {
    size_t column = 0;
    for (size_t factor = 0; factor < simulation->k; factor++) {
        const double shared = random_normal(random);
        for (; column * simulation->k < (factor + 1) * simulation->columns; column++) {
            const double latent = M_SQRT1_2 * (shared + values[column]);
            const double answer = fmin(fmax(round(latent), -2), 2) + 3;
            values[column] = simulation->kind == SIMULATION_LIKERT ? answer : latent;
        }
    }
}

static void add_shape(const Drawing *drawing, size_t group, Random *random, double *values) {
    const Simulation *simulation = drawing->simulation;
    const double angle = M_PI * random_uniform(random);

    switch (simulation->kind) {
    case SIMULATION_NOISE:
        break;
    case SIMULATION_FACTOR:
    case SIMULATION_LIKERT:
        add_factors(simulation, random, values);
        break;
    case SIMULATION_BLOBS:
        for (size_t column = 0; column < simulation->columns; column++) {
            values[column] += matrix_row(&drawing->centres, group)[column];
        }
        break;
    case SIMULATION_MOONS:
        /* Half circles of radius 1, placed so, come within one half of each other. */
        values[0] +=
            2 * simulation->separation * (group == 0 ? real_cos(angle) : 1 - real_cos(angle));
        values[1] +=
            2 * simulation->separation * (group == 0 ? real_sin(angle) : 0.5 - real_sin(angle));
        break;
    case SIMULATION_RINGS:
        values[0] += simulation->separation * (double)(group + 1) * real_cos(2 * angle);
        values[1] += simulation->separation * (double)(group + 1) * real_sin(2 * angle);
        break;
    }
}

static Status draw_rows(void *context, size_t begin, size_t end, Task *task) {
    const Drawing *drawing = context;
    const Simulation *simulation = drawing->simulation;
    SCRATCH(scratch);
    double *values = ARENA_ARRAY(scratch, double, simulation->columns);
    TRY(arena_check(scratch, &task->error));

    for (size_t row = begin; row < end; row++) {
        Random random = random_stream(simulation->seed, row);
        for (size_t column = 0; column < simulation->columns; column++) {
            values[column] = random_normal(&random);
        }
        add_shape(drawing, row % simulation_groups(simulation), &random, values);
        for (size_t column = 0; column < simulation->columns; column++) {
            matrix_row(&drawing->values, column)[row] = values[column];
        }
    }
    return STATUS_OK;
}

static const Column *group_column(const Simulation *simulation, Arena *arena) {
    const size_t groups = simulation_groups(simulation);
    uint32_t *codes = ARENA_ARRAY(arena, uint32_t, simulation->rows);
    const char **levels = ARENA_ARRAY(arena, const char *, groups + 1);
    if (codes == NULL || levels == NULL) {
        return NULL;
    }
    levels[0] = "";
    for (size_t group = 1; group <= groups; group++) {
        levels[group] = arena_format(arena, "g%zu", group);
    }
    for (size_t row = 0; row < simulation->rows; row++) {
        codes[row] = (uint32_t)(row % groups) + 1;
    }
    const Column column = {
        .arena = arena,
        .name = "group",
        .description = "The group that the row was drawn from",
        .type = COLUMN_TEXT,
        .rows = simulation->rows,
        .codes = codes,
        .levels = levels,
        .level_count = groups + 1,
    };
    return ARENA_COPY(arena, Column, &column, 1);
}

Status simulation_make(const Simulation *simulation, Arena *arena, Table *table, Task *task) {
    const size_t count = simulation->columns;
    TRY(memory_require((double)(simulation->rows + simulation->k) * (double)(count + 1) *
                           sizeof(double),
                       "The simulated table", "Choose a smaller n or p.", &task->error));
    SCRATCH(scratch);
    Drawing drawing = {simulation, matrix_create(arena, count, simulation->rows), {0}};
    const Column **columns = ARENA_ARRAY(arena, const Column *, count + 1);
    TRY(arena_check(arena, &task->error));

    if (simulation->kind == SIMULATION_BLOBS) {
        TRY(place_centres(&drawing, scratch, task));
    }
    TRY(parallel_blocks_staged(task, "drawing rows", simulation->rows,
                               size_blocks(BLOCK_CELLS, count), draw_rows, &drawing));

    for (size_t column = 0; column < count; column++) {
        columns[column] = column_of_numbers(arena, arena_format(scratch, "x%zu", column + 1),
                                            matrix_row(&drawing.values, column), simulation->rows);
    }
    columns[count] = group_column(simulation, arena);
    *table = (Table){.rows = simulation->rows, .column_count = count + 1, .columns = columns};
    TRY(arena_check(scratch, &task->error));
    return arena_check(arena, &task->error);
}
