#include "base/task.h"

#include "base/limits.h"
#include "base/macros.h"
#include "base/memory.h"
#include "system.h"

#include <math.h>
#include <omp.h>
#include <time.h>

/* A thread's stack, its share of malloc and its buffer in OpenBLAS take 200 MB of address space.
 * Under a limit on that, threads may have a third of it. */
static const double address_bytes_per_thread = 600e6;

size_t task_default_threads(void) {
    const double quota = system_core_quota("");
    const double room = fmax(1, (double)memory_address_limit() / address_bytes_per_thread);
    return (size_t)fmin(fmin(omp_get_num_procs(), LIMIT_THREADS), fmin(ceil(quota), room));
}

void task_confine_libraries(void) {
    omp_set_num_threads(1);
}

Task task_start(size_t threads, TaskMonitor *monitor) {
    task_confine_libraries();
    /* OpenBLAS has buffers for no more than this under a limit (num/algebra_start.c). */
    if (threads == 0) {
        threads = task_default_threads();
    } else if (memory_address_limit() != SIZE_MAX) {
        threads = size_min(threads, task_default_threads());
    }
    return (Task){.monitor = monitor, .threads = threads};
}

static Status fail_cancelled(Task *task) {
    error_set(&task->error, TASK_CANCELLED);
    return STATUS_CANCELLED;
}

Status task_check(Task *task) {
    if (task->monitor == NULL ||
        !atomic_load_explicit(&task->monitor->cancelled, memory_order_relaxed)) {
        return STATUS_OK;
    }
    return fail_cancelled(task);
}

/* False if the other side came first. */
static bool decide(TaskMonitor *monitor, TaskFate wanted) {
    TaskFate found = FATE_OPEN;
    return atomic_compare_exchange_strong(&monitor->fate, &found, wanted) || found == wanted;
}

Status task_pledge(Task *task) {
    const bool finishes = task->monitor == NULL || decide(task->monitor, FATE_FINISHING);
    return finishes ? STATUS_OK : fail_cancelled(task);
}

bool task_abandon(TaskMonitor *monitor) {
    const bool abandoned = decide(monitor, FATE_ABANDONED);
    if (abandoned) {
        monitor->cancelled = true;
    }
    return abandoned;
}

static bool is_watched(const Task *task) {
    return task->monitor != NULL && !task->nested;
}

void task_stage(Task *task, const char *stage) {
    if (is_watched(task)) {
        task->monitor->progress = 0;
        task->monitor->stage = stage;
    }
}

Status task_progress(Task *task, size_t done, size_t total) {
    if (is_watched(task) && total > 0) {
        task->monitor->progress = (double)done / (double)total;
    }
    return task_check(task);
}

bool task_wants_preview(const Task *task) {
    return is_watched(task) && task->monitor->wants_preview;
}

void task_preview(Task *task, const Preview *preview) {
    if (is_watched(task) && atomic_exchange(&task->monitor->wants_preview, false)) {
        task->monitor->show_preview(task->monitor->preview_context, preview);
    }
}

double task_clock(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
