#include "twin_nominal.h"

#include <math.h>
#include <string.h>

/* One feature's indicators, which move together from a real row to a row of the twin. */
typedef struct Deal {
    const Matrix *real;
    const Matrix *twin;
    size_t begin;
    size_t end;
    bool *dealt;     /* for each real row */
    bool *served;    /* for each row of the twin */
    uint32_t *queue; /* the twin's rows, with the next to be served last */
} Deal;

/* Deals out the real rows that are left and have at least `least` in `column`. */
static void deal_rows(const Deal *deal, size_t column, double least) {
    size_t place = deal->twin->rows;
    for (size_t row = 0; row < deal->real->rows; row++) {
        const double *values = matrix_row(deal->real, row);
        if (deal->dealt[row] || values[column] < least) {
            continue;
        }
        do {
            place--;
        } while (deal->served[deal->queue[place]]);

        memcpy(matrix_row(deal->twin, deal->queue[place]) + deal->begin, values + deal->begin,
               (deal->end - deal->begin) * sizeof *values);
        deal->dealt[row] = true;
        deal->served[deal->queue[place]] = true;
    }
}

/* Whatever the coding, an indicator is at its highest in the rows of its category. */
static void deal_category(const Deal *deal, size_t column) {
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
    for (size_t row = 0; row < deal->real->rows; row++) {
        const double value = matrix_row(deal->real, row)[column];
        low = value < low ? value : low;
        high = value > high ? value : high;
    }
    if (low < high) {
        deal_rows(deal, column, high);
    }
}

static Status deal_feature(const Sample *real, size_t begin, const int32_t *ranks,
                           const Matrix *twin, Task *task) {
    const size_t rows = twin->rows;
    SCRATCH(scratch);
    const Deal deal = {
        .real = &real->matrix,
        .twin = twin,
        .begin = begin,
        .end = sample_feature_end(real, begin),
        .dealt = ARENA_ARRAY(scratch, bool, rows),
        .served = ARENA_ARRAY(scratch, bool, rows),
        .queue = ARENA_ARRAY(scratch, uint32_t, rows),
    };
    TRY(arena_check(scratch, &task->error));
    for (size_t row = 0; row < rows; row++) {
        deal.dealt[row] = deal.served[row] = isnan(matrix_row(deal.real, row)[begin]);
    }

    for (size_t column = begin; column < deal.end; column++) {
        TRY(task_check(task));
        for (size_t row = 0; row < rows; row++) {
            deal.queue[ranks[column * rows + row]] = (uint32_t)row;
        }
        deal_category(&deal, column);
    }

    /* Rows that were filled in with means belong to no category. */
    deal_rows(&deal, begin, -HUGE_VAL);
    return STATUS_OK;
}

Status twin_deal_categories(const Sample *real, const int32_t *ranks, const Matrix *twin,
                            Task *task) {
    for (size_t column = 0; column < twin->columns; column = sample_feature_end(real, column)) {
        if (sample_kind(real, column) == FEATURE_NOMINAL) {
            TRY(deal_feature(real, column, ranks, twin, task));
        }
    }
    return STATUS_OK;
}
