#include "base/parallel.h"

#include "base/macros.h"
#include "base/memory.h"
#include "team.h"

#include <pthread.h>

typedef struct Loop {
    Task *parent;
    bool shows_progress;
    size_t count;
    ParallelItem body;
    void *context;
    atomic_size_t next;
    atomic_size_t refused_size; /* on any thread */
    pthread_mutex_t failure_lock;
    size_t failed_index;
    Status status;
} Loop;

typedef struct Ranges {
    size_t count;
    size_t block_size;
    ParallelRange body;
    void *context;
} Ranges;

/* Items are handed out in order, so every item below a failed one has started and will report. */
static void record_failure(Loop *loop, size_t index, Status status, const Error *error) {
    atomic_store(&loop->next, loop->count);
    pthread_mutex_lock(&loop->failure_lock);
    if (index < loop->failed_index) {
        loop->failed_index = index;
        loop->status = status;
        loop->parent->error = *error;
    }
    pthread_mutex_unlock(&loop->failure_lock);
}

static void work(void *context, size_t worker) {
    Loop *loop = context;
    const Task *parent = loop->parent;
    const bool alone = loop->count == 1;
    Task task;

    /* Field by field, to spare short loops the clearing of the whole message. */
    task.monitor = parent->monitor;
    task.threads = alone ? parent->threads : 1;
    task.worker = worker;
    task.guard = NULL;
    task.graphs = NULL;
    task.nested = parent->nested || !alone;
    task.error.message[0] = '\0';

    for (size_t index = loop->next++; index < loop->count; index = loop->next++) {
        Status status = task_check(&task);
        if (status == STATUS_OK) {
            status = loop->body(loop->context, index, &task);
        }
        if (status != STATUS_OK) {
            record_failure(loop, index, status, &task.error);
        } else if (loop->shows_progress) {
            task_report(parent, index + 1, loop->count);
        }
    }

    const size_t refused_size = memory_take_refusal();
    if (refused_size != 0) {
        loop->refused_size = refused_size;
    }
}

static Status run_loop(Task *task, bool shows_progress, size_t count, ParallelItem body,
                       void *context) {
    Loop loop = {
        .parent = task,
        .shows_progress = shows_progress,
        .count = count,
        .body = body,
        .context = context,
        .failure_lock = PTHREAD_MUTEX_INITIALIZER,
        .failed_index = count,
    };
    team_run(size_min(task->threads, count), work, &loop);
    memory_note_refusal(loop.refused_size);
    return loop.status;
}

Status parallel_each_staged(Task *task, const char *stage, size_t count, ParallelItem body,
                            void *context) {
    if (stage != NULL) {
        task_stage_of_steps(task, stage, count, task->threads);
    }
    return run_loop(task, stage != NULL, count, body, context);
}

Status parallel_each(Task *task, size_t count, ParallelItem body, void *context) {
    return run_loop(task, false, count, body, context);
}

static Status run_range(void *context, size_t index, Task *task) {
    const Ranges *ranges = context;
    const size_t begin = index * ranges->block_size;
    const size_t end = size_min(begin + ranges->block_size, ranges->count);
    return ranges->body(ranges->context, begin, end, task);
}

/* Blocks are brief, so a long wait for the first is one for the disk or for memory, and no sign of
 * a long job. */
Status parallel_blocks_staged(Task *task, const char *stage, size_t count, size_t block_size,
                              ParallelRange body, void *context) {
    Ranges ranges = {.count = count, .block_size = block_size, .body = body, .context = context};
    if (stage != NULL) {
        task_stage(task, stage);
    }
    return run_loop(task, stage != NULL, size_blocks(count, block_size), run_range, &ranges);
}

Status parallel_blocks(Task *task, size_t count, size_t block_size, ParallelRange body,
                       void *context) {
    return parallel_blocks_staged(task, NULL, count, block_size, body, context);
}
