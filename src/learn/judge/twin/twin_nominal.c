#include "twin_nominal.h"

#include <math.h>
#include <string.h>

/* The twin's rows by their rank on one indicator. */
typedef struct Queue {
    uint32_t *rows;
    size_t left; /* the highest of these is next */
    double mark; /* what the indicator has in its category; outside it has 0 */
} Queue;

static Queue line_up(const Matrix *real, size_t column, const int32_t *ranks, Arena *arena) {
    Queue queue = {.rows = ARENA_ARRAY(arena, uint32_t, real->rows), .left = real->rows};
    for (size_t row = 0; queue.rows != NULL && row < real->rows; row++) {
        queue.rows[ranks[column * real->rows + row]] = (uint32_t)row;
        queue.mark = fmax(queue.mark, matrix_row(real, row)[column]);
    }
    return queue;
}

/* A row that was filled in with means has no category, and goes with the last. */
static Queue *queue_for(Queue *queues, size_t count, const double *indicators) {
    size_t index = 0;
    while (index + 1 < count &&
           (indicators[index] == 0 || indicators[index] < queues[index].mark)) {
        index++;
    }
    return &queues[index];
}

static uint32_t serve_next(Queue *queue, bool *served) {
    do {
        queue->left--;
    } while (served[queue->rows[queue->left]]);
    served[queue->rows[queue->left]] = true;
    return queue->rows[queue->left];
}

static Status deal_feature(const Sample *sample, size_t first, const int32_t *ranks,
                           const Matrix *twin, Task *task) {
    const Matrix *real = &sample->matrix;
    const size_t count = sample_feature_end(sample, first) - first;
    SCRATCH(scratch);
    Queue *queues = ARENA_ARRAY(scratch, Queue, count);
    bool *served = ARENA_ARRAY(scratch, bool, real->rows);
    TRY(arena_check(scratch, &task->error));

    for (size_t index = 0; index < count; index++) {
        queues[index] = line_up(real, first + index, ranks, scratch);
        TRY(task_check(task));
    }
    TRY(arena_check(scratch, &task->error));
    for (size_t row = 0; row < real->rows; row++) {
        served[row] = isnan(matrix_row(real, row)[first]);
    }

    /* To the real rows any queue is a random order, so no category has the first choice. */
    for (size_t turn = 0; turn < real->rows; turn++) {
        const double *indicators = matrix_row(real, queues[0].rows[turn]) + first;
        if (!isnan(indicators[0])) {
            const uint32_t row = serve_next(queue_for(queues, count, indicators), served);
            memcpy(matrix_row(twin, row) + first, indicators, count * sizeof *indicators);
        }
    }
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
