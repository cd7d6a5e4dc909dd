#include "learn/judge/discreteness.h"

#include "base/macros.h"
#include "base/parallel.h"
#include "base/random.h"
#include "learn/judge/twin.h"

#include <math.h>
#include <string.h>

enum {
    SHORT_SCALE_STEPS = 11,
    SHORT_SCALE_ROWS_PER_STEP = 3,
    ALWAYS_STEPS = 50,
    MOST_STEPS = 1000,
    FINE_CELLS_PER_ROW = 100,
    BLOCK_ROWS = 1024,
};

static const double piled_share = 0.15;

/* The first steps of a logarithm or a square root of counts grow by less than this. */
static const double widest_step_ratio = 2.5;

typedef struct Survey {
    const Matrix *matrix;
    ColumnScale *columns;
} Survey;

typedef struct Jitter {
    const Discreteness *discreteness;
    Matrix matrix;
    uint64_t seed;
} Jitter;

/* The last step that is not above `value`, or the first. There is at least one. */
static size_t step_at(const ColumnScale *column, double value) {
    size_t step = 0;
    for (size_t left = column->step_count; left > 1; left -= left / 2) {
        step += column->steps[step + left / 2].value <= value ? left / 2 : 0;
    }
    return step;
}

static size_t room_for_steps(const Matrix *matrix) {
    return size_min(MOST_STEPS, size_max(matrix->rows / 2, ALWAYS_STEPS));
}

static void list_steps(const Matrix *matrix, size_t index, ColumnScale *column) {
    column->steps[0].value = matrix->values[index];
    column->step_count = 1;

    for (size_t row = 1; row < matrix->rows; row++) {
        const double value = matrix_row(matrix, row)[index];
        size_t step = step_at(column, value);
        if (column->steps[step].value == value) {
            continue;
        }
        if (column->step_count == room_for_steps(matrix)) {
            column->step_count = 0;
            return;
        }
        step += column->steps[step].value < value;
        memmove(column->steps + step + 1, column->steps + step,
                (column->step_count++ - step) * sizeof *column->steps);
        column->steps[step].value = value;
    }
}

/* Each value reaches halfway to the next, unless the space between them is far wider than those
 * beside it: that is a gap in the data, not a step of the scale. */
static void widen_steps(ColumnScale *column) {
    ScaleStep *steps = column->steps;
    const size_t last = column->step_count - 1;

    steps[0].low = steps[0].value;
    steps[last].high = steps[last].value;
    for (size_t step = 0; step < last; step++) {
        const double space = steps[step + 1].value - steps[step].value;
        const double before = step > 0 ? steps[step].value - steps[step - 1].value : 0;
        const double after = step + 1 < last ? steps[step + 2].value - steps[step + 1].value : 0;
        const double beside = fmax(before, after);
        const double width = beside > 0 && space > widest_step_ratio * beside ? beside : space;

        steps[step].high = steps[step].value + width / 2;
        steps[step + 1].low = steps[step + 1].value - width / 2;
    }
    steps[0].low = 2 * steps[0].value - steps[0].high;
    steps[last].high = 2 * steps[last].value - steps[last].low;
}

static double share_at_the_bounds(const Matrix *matrix, size_t column) {
    double low = matrix->values[column];
    double high = low;
    size_t at_low = 0;
    size_t at_high = 0;

    for (size_t row = 0; row < matrix->rows; row++) {
        const double value = matrix_row(matrix, row)[column];
        at_low = value < low ? 1 : at_low + (value == low);
        at_high = value > high ? 1 : at_high + (value == high);
        low = value < low ? value : low;
        high = value > high ? value : high;
    }
    return ((double)(at_low + at_high) - 2) / (double)matrix->rows;
}

static Status measure_column(void *context, size_t index, Task *task) {
    const Survey *survey = context;
    ColumnScale *column = &survey->columns[index];

    list_steps(survey->matrix, index, column);
    if (column->step_count > 0) {
        widen_steps(column);
    }
    column->bound_share = share_at_the_bounds(survey->matrix, index);
    return task_check(task);
}

Status discreteness_measure(const Sample *sample, Arena *arena, Discreteness *discreteness,
                            Task *task) {
    const Matrix *matrix = &sample->matrix;
    Survey survey = {matrix, ARENA_ARRAY(arena, ColumnScale, matrix->columns)};
    ScaleStep *steps = ARENA_ARRAY(arena, ScaleStep, matrix->columns * room_for_steps(matrix));
    TRY(arena_check(arena, &task->error));
    for (size_t index = 0; index < matrix->columns; index++) {
        survey.columns[index].steps = steps + index * room_for_steps(matrix);
    }
    TRY(parallel_each(task, matrix->columns, measure_column, &survey));

    *discreteness = (Discreteness){.columns = survey.columns};
    double cells = 1; /* of the grid on which rows can lie */
    for (size_t index = 0; index < matrix->columns; index++) {
        const ColumnScale *column = &survey.columns[index];
        const bool is_short =
            column->step_count > 0 &&
            column->step_count <=
                size_min(SHORT_SCALE_STEPS, matrix->rows / SHORT_SCALE_ROWS_PER_STEP);
        cells *= (double)(column->step_count > 0 ? column->step_count : matrix->rows);
        discreteness->short_columns += is_short;
        discreteness->piled_columns += !is_short && column->bound_share >= piled_share;
    }

    /* Categories lie apart by their coding, so one nominal feature is enough to make a gap. */
    discreteness->are_items =
        sample_has_nominal(sample) || 2 * discreteness->short_columns >= matrix->columns;
    const bool has_steps =
        discreteness->are_items ||
        2 * (discreteness->short_columns + discreteness->piled_columns) >= matrix->columns;
    discreteness->coarse = has_steps && matrix->columns <= TWIN_MOST_COLUMNS;
    discreteness->is_fine = !has_steps && cells >= FINE_CELLS_PER_ROW * (double)matrix->rows;
    return STATUS_OK;
}

static Status jitter_rows(void *context, size_t begin, size_t end, Task *task) {
    const Jitter *jitter = context;
    Random random = random_stream(jitter->seed, begin);

    for (size_t index = 0; index < jitter->matrix.columns; index++) {
        const ColumnScale *column = &jitter->discreteness->columns[index];
        for (size_t row = begin; column->step_count > 0 && row < end; row++) {
            double *value = matrix_row(&jitter->matrix, row) + index;
            const ScaleStep *step = &column->steps[step_at(column, *value)];
            const double moved = step->low + random_uniform(&random) * (step->high - step->low);
            *value = isnan(*value) ? *value : moved;
        }
    }
    return task_check(task);
}

Status discreteness_jitter(const Discreteness *discreteness, const Matrix *matrix, uint64_t seed,
                           Arena *arena, Matrix *jittered, Task *task) {
    Jitter jitter = {discreteness, matrix_copy(arena, matrix), seed};
    TRY(arena_check(arena, &task->error));

    *jittered = jitter.matrix;
    return parallel_blocks(task, matrix->rows, BLOCK_ROWS, jitter_rows, &jitter);
}
