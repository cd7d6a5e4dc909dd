#include "base/task.h"

#include "base/limits.h"
#include "base/memory.h"
#include "system.h"

#include <math.h>
#include <sched.h>
#include <time.h>

/* Under a limit on address space, the threads' stacks of 8 MB may take a small part of it. */
static const double address_bytes_per_thread = 100e6;

static double allowed_cores(void) {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : LIMIT_THREADS;
}

size_t task_default_threads(void) {
    const double quota = system_core_quota("");
    const double room = fmax(1, (double)memory_address_limit() / address_bytes_per_thread);
    return (size_t)fmin(fmin(allowed_cores(), LIMIT_THREADS), fmin(ceil(quota), room));
}

Task task_start(size_t threads, TaskMonitor *monitor) {
    return (Task){.monitor = monitor, .threads = threads > 0 ? threads : task_default_threads()};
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
    task_stage_of_steps(task, stage, 0, 0);
}

void task_stage_of_steps(Task *task, const char *stage, size_t count, size_t abreast) {
    if (is_watched(task)) {
        task->monitor->stage_number++;
        task->monitor->progress = 0;
        task->monitor->under_way = count > 0 ? (double)abreast / (double)count : 0;
        task->monitor->stage = stage;
    }
}

void task_part(Task *task, size_t index, size_t count) {
    if (is_watched(task)) {
        task->monitor->parts_ahead = 1 - (double)(index + 1) / (double)count;
    }
}

void task_announce(Task *task, const char *finding) {
    if (is_watched(task)) {
        task->monitor->finding = finding;
    }
}

void task_report(const Task *task, size_t done, size_t total) {
    if (is_watched(task) && total > 0) {
        task->monitor->progress = (double)done / (double)total;
    }
}

Status task_progress(Task *task, size_t done, size_t total) {
    task_report(task, done, total);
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
