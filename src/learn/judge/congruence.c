#include "learn/judge/congruence.h"

#include "base/macros.h"
#include "base/memory.h"
#include "learn/judge/agreement.h"
#include "learn/judge/draw.h"
#include "learn/replicate.h"
#include "num/algebra.h"

#include <math.h>
#include <string.h>

static double column_length(const Matrix *matrix, size_t column) {
    double squares = 0;
    for (size_t row = 0; row < matrix->rows; row++) {
        squares += matrix_row(matrix, row)[column] * matrix_row(matrix, row)[column];
    }
    return sqrt(squares);
}

static void fill_table(const Matrix *first, const Matrix *second, double *lengths,
                       const Matrix *table) {
    algebra_multiply(first, ALGEBRA_TRANSPOSED, second, ALGEBRA_PLAIN, table);
    for (size_t column = 0; column < table->columns; column++) {
        lengths[column] = column_length(second, column);
    }
    for (size_t row = 0; row < table->rows; row++) {
        const double length = column_length(first, row);
        for (size_t column = 0; column < table->columns; column++) {
            double *value = matrix_row(table, row) + column;
            *value = *value != 0 ? fmin(fmax(*value / length / lengths[column], -1), 1) : 0;
        }
    }
}

Status congruence_measure(const Matrix *first, const Matrix *second, Arena *arena,
                          Congruence *congruence, Task *task) {
    const size_t rows = first->columns;
    const size_t columns = second->columns;
    SCRATCH(scratch);
    double *lengths = ARENA_ARRAY(scratch, double, columns);
    size_t *starts = ARENA_ARRAY(scratch, size_t, rows + 2);
    CrossCell *cells = ARENA_ARRAY(scratch, CrossCell, rows * columns);
    int32_t *renamed = ARENA_ARRAY(scratch, int32_t, columns + 1);
    *congruence = (Congruence){matrix_create(arena, rows, columns),
                               ARENA_ARRAY(arena, int32_t, rows), ARENA_ARRAY(arena, double, rows)};
    TRY(arena_check(scratch, &task->error));
    TRY(arena_check(arena, &task->error));
    fill_table(first, second, lengths, &congruence->table);

    for (size_t cell = 0; cell < rows * columns; cell++) {
        const double size = fabs(congruence->table.values[cell]);
        cells[cell] = (CrossCell){(uint32_t)(cell % columns + 1), isnan(size) ? 0 : size};
    }
    for (size_t row = 0; row < rows; row++) {
        starts[row + 2] = (row + 1) * columns;
        congruence->partners[row] = -1;
        congruence->sizes[row] = (double)NAN;
    }
    const CrossTable table = {
        .first_groups = rows, .second_groups = columns, .starts = starts, .cells = cells};
    TRY(agreement_match(&table, renamed, task));

    for (size_t column = 0; column < columns; column++) {
        if (renamed[column + 1] > 0) {
            const size_t row = (size_t)renamed[column + 1] - 1;
            congruence->partners[row] = (int32_t)column;
            congruence->sizes[row] = fabs(matrix_row(&congruence->table, row)[column]);
        }
    }
    return STATUS_OK;
}

typedef struct Resampling {
    const Sample *sample;
    LoadingsMethod method;
    size_t observations;
    Matrix whole;
    Matrix sizes; /* a row for each resample that could be fitted */
} Resampling;

/* The record has each factor's congruence, or starts with NaN. */
static Status run_resample(const void *context, UNUSED size_t index, uint64_t seed, Arena *scratch,
                           void *record, Task *task) {
    const Resampling *work = context;
    double *sizes = record;
    Random random = random_stream(seed, 0);
    const Sample resample = draw_observations(
        scratch, work->sample,
        draw_with_repeats(scratch, &random, work->observations, work->observations),
        work->observations);
    TRY(arena_check(scratch, &task->error));

    Matrix loadings;
    if (work->method.fit(work->method.options, &resample, scratch, &loadings, task) != STATUS_OK) {
        sizes[0] = (double)NAN;
        TRY(memory_check(&task->error));
        return task_check(task);
    }
    Congruence congruence;
    TRY(congruence_measure(&work->whole, &loadings, scratch, &congruence, task));
    for (size_t factor = 0; factor < work->whole.columns; factor++) {
        sizes[factor] = congruence.partners[factor] >= 0 ? congruence.sizes[factor] : 0;
    }
    return STATUS_OK;
}

static void collect_resample(void *context, UNUSED size_t index, const void *record) {
    Resampling *work = context;
    const double *sizes = record;
    if (!isnan(sizes[0])) {
        memcpy(matrix_row(&work->sizes, work->sizes.rows++), sizes,
               work->sizes.columns * sizeof *sizes);
    }
}

Status congruence_resample(const Sample *sample, LoadingsMethod method, size_t runs, uint64_t seed,
                           Arena *arena, CongruenceStudy *study, Task *task) {
    SCRATCH(scratch);
    Resampling work = {sample, method};
    TRY(draw_count_observations(sample, &work.observations, &task->error));
    TRY(method.fit(method.options, sample, scratch, &work.whole, task));
    work.sizes = matrix_create(scratch, runs, work.whole.columns);
    work.sizes.rows = 0;
    TRY(arena_check(scratch, &task->error));

    const Replicates replicates = {
        .stage = "resampling",
        .count = runs,
        .seed = seed,
        .context = &work,
        .run = run_resample,
        .record_size = work.whole.columns * sizeof(double),
        .collect = collect_resample,
    };
    TRY(replicates_run(&replicates, task));
    *study = (CongruenceStudy){matrix_transpose(arena, &work.sizes), runs - work.sizes.rows};
    return arena_check(arena, &task->error);
}
