#include "em_meter.h"

#include "base/macros.h"

/* Stands between a climb and its model. */
typedef struct Metered {
    EmMeter *meter;
    const EmModel *model;
    void *workspace;
    size_t due;
} Metered;

void em_meter_begin(EmMeter *meter, const char *stage, size_t work, Task *task) {
    meter->watched = task;
    meter->work = work;
    meter->done = 0;
    task_stage(task, stage);
}

static void count_iterations(Metered *metered, size_t iterations) {
    EmMeter *meter = metered->meter;
    const size_t counted = size_min(iterations, metered->due);
    metered->due -= counted;
    const size_t rows = counted * metered->model->rows;
    task_report(meter->watched, atomic_fetch_add(&meter->done, rows) + rows, meter->work);
}

static Status step(void *context, const double *from, double *to, EmScore *score, Task *task) {
    Metered *metered = context;
    TRY(metered->model->step(metered->workspace, from, to, score, task));
    count_iterations(metered, 1);
    return STATUS_OK;
}

Status em_meter_climb(EmMeter *meter, size_t due, const EmModel *model, void *workspace,
                      EmLimits limits, EmRun *run, Task *task) {
    Metered metered = {meter, model, workspace, due};
    EmModel counting = *model;
    counting.step = step;
    TRY(em_climb(&counting, &metered, limits, run, task));
    count_iterations(&metered, metered.due);
    return STATUS_OK;
}
