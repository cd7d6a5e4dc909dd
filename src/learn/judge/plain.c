#include "learn/judge/plain.h"

#include "base/macros.h"
#include "base/parallel.h"
#include "base/random.h"
#include "learn/reduce/mds.h"

#include <math.h>

enum {
    DONORS = 128,
    BLOCK_ROWS = 256,
    MOST_REPEATED_ROWS = 100000, /* unless the table itself has more */
    HALVINGS = 40,
    DIMENSIONS = 30, /* as many as a discriminant axis reads */
};

/* Of the total sampling weight. Without it, one huge weight would leave hardly any rows. */
static const double trimmed_share = 0.05;

typedef struct HotDeck {
    const Matrix *matrix;
    Matrix filled;
} HotDeck;

/* The mean over the cells that both have, or infinity without any. */
static double shared_square(const double *first, const double *second, size_t columns) {
    double sum = 0;
    double shared = 0;
    for (size_t column = 0; column < columns; column++) {
        const double difference = first[column] - second[column];
        sum += isnan(difference) ? 0 : difference * difference;
        shared += !isnan(difference);
    }
    return shared > 0 ? sum / shared : HUGE_VAL;
}

static bool is_complete(const double *values, size_t columns) {
    bool complete = true;
    for (size_t column = 0; column < columns; column++) {
        complete &= !isnan(values[column]);
    }
    return complete;
}

/* A category's indicators are missing together, so they come from one donor. `nearest` is spare. */
static void fill_row(const HotDeck *deck, size_t row, double *nearest) {
    const size_t columns = deck->matrix->columns;
    const size_t rows = deck->matrix->rows;
    const double *own = matrix_row(deck->matrix, row);
    double *filled = matrix_row(&deck->filled, row);
    Random random = random_stream(0, row);

    for (size_t donor = 0; donor < DONORS || !is_complete(filled, columns); donor++) {
        const double *other = matrix_row(deck->matrix, random_below(&random, rows));
        const double square = shared_square(own, other, columns);
        for (size_t column = 0; column < columns; column++) {
            if (isnan(own[column]) && !isnan(other[column]) &&
                (isnan(filled[column]) || square < nearest[column])) {
                filled[column] = other[column];
                nearest[column] = square;
            }
        }
    }
}

static Status fill_rows(void *context, size_t begin, size_t end, Task *task) {
    const HotDeck *deck = context;
    SCRATCH(scratch);
    double *nearest = ARENA_ARRAY(scratch, double, deck->matrix->columns);
    TRY(arena_check(scratch, &task->error));

    for (size_t row = begin; row < end; row++) {
        if (!is_complete(matrix_row(deck->matrix, row), deck->matrix->columns)) {
            fill_row(deck, row, nearest);
        }
    }
    return STATUS_OK;
}

/* A feature that no row has sets no rows apart, and could find no donor. */
static void zero_empty_columns(const Matrix *matrix) {
    for (size_t column = 0; column < matrix->columns; column++) {
        size_t first = 0;
        while (first < matrix->rows && isnan(matrix_row(matrix, first)[column])) {
            first++;
        }
        for (size_t row = 0; first == matrix->rows && row < matrix->rows; row++) {
            matrix_row(matrix, row)[column] = 0;
        }
    }
}

static Status fill(const Matrix *matrix, Arena *arena, Matrix *filled, Task *task) {
    HotDeck deck = {matrix, matrix_copy(arena, matrix)};
    TRY(arena_check(arena, &task->error));
    zero_empty_columns(&deck.filled);
    *filled = deck.filled;
    return parallel_blocks(task, matrix->rows, BLOCK_ROWS, fill_rows, &deck);
}

static double total_up_to(const Sample *sample, double cap) {
    double total = 0;
    for (size_t row = 0; row < sample->matrix.rows; row++) {
        total += fmin(sample->weights[row], cap);
    }
    return total;
}

/* The lowest cap on the weights that trims no more than it may, by bisection. */
static double trimming_cap(const Sample *sample) {
    const double total = sample_total(sample);
    double low = 0;
    double high = total;
    for (size_t halving = 0; halving < HALVINGS; halving++) {
        const double cap = (low + high) / 2;
        *(total_up_to(sample, cap) < (1 - trimmed_share) * total ? &low : &high) = cap;
    }
    return high;
}

/* No row is drawn twice, since a copy is no further evidence. */
static uint32_t *thin_by_weight(const Sample *sample, Arena *arena, size_t *count) {
    const double cap = trimming_cap(sample);
    uint32_t *rows = ARENA_ARRAY(arena, uint32_t, sample->matrix.rows);
    Random random = random_stream(1, 0);

    *count = 0;
    for (uint32_t row = 0; rows != NULL && row < sample->matrix.rows; row++) {
        rows[*count] = row;
        *count += random_uniform(&random) * cap <= sample->weights[row];
    }
    return rows;
}

static uint32_t *repeat_by_weight(const Sample *sample, Arena *arena, size_t *count) {
    const size_t most = size_max(MOST_REPEATED_ROWS, sample->matrix.rows);
    *count = (size_t)fmin(sample_total(sample), (double)most);
    return sample_spread_rows(arena, sample, *count);
}

static Status place(const Matrix *distances, Arena *arena, Matrix *coordinates, Task *task) {
    const MdsOptions options = {DIMENSIONS, METRIC_PRECOMPUTED, MDS_LANDMARKS};
    Mds mds;
    TRY(mds_fit(distances, &options, arena, &mds, task));
    *coordinates = mds.coordinates;
    return STATUS_OK;
}

Status plain_rows_draw(const Sample *sample, Arena *arena, PlainRows *plain, Task *task) {
    *plain = (PlainRows){sample->matrix};
    if (sample->holds == HOLDS_DISTANCES) {
        TRY(place(&sample->matrix, arena, &plain->filled, task));
    } else if (sample->has_missing) {
        TRY(fill(&sample->matrix, arena, &plain->filled, task));
    }
    plain->sample = (Sample){plain->filled, sample->columns};
    if (sample->weights == NULL) {
        return STATUS_OK;
    }

    size_t count;
    plain->rows =
        (sample_is_counted(sample) ? repeat_by_weight : thin_by_weight)(sample, arena, &count);
    TRY(arena_check(arena, &task->error));
    plain->sample = sample_take_rows(arena, &plain->sample, plain->rows, count);
    return arena_check(arena, &task->error);
}
