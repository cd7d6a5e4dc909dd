/* What a long computation is given: threads, a way to be cancelled and watched, and its error. */
#pragma once

#include "base/error.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Work in progress on the rows of a method's matrix, valid only during the call that shows it. */
typedef struct Preview {
    size_t rows;
    size_t dimensions;
    const float *coordinates; /* rows by dimensions */
    const char *caption;
} Preview;

/* Whichever of the job and the interface first moves this from FATE_OPEN decides it for good. */
typedef enum TaskFate {
    FATE_OPEN,
    FATE_FINISHING,
    FATE_ABANDONED,
} TaskFate;

/* Shared between a job and the interface that watches it. */
typedef struct TaskMonitor {
    atomic_bool cancelled;
    _Atomic TaskFate fate;
    atomic_bool wants_preview;
    _Atomic(const char *) stage;   /* a string literal */
    _Atomic double progress;       /* of the stage, from 0 to 1 */
    atomic_size_t stage_number;    /* tells a stage from the next of the same name */
    _Atomic double under_way;      /* the share that is being worked on, or 0 if unknown */
    _Atomic double parts_ahead;    /* the share of the job's parts that have not begun */
    _Atomic(const char *) finding; /* a string literal, or NULL: what is known already */
    void (*show_preview)(void *context, const Preview *preview);
    void *preview_context;
} TaskMonitor;

typedef struct Task {
    TaskMonitor *monitor; /* NULL when nobody watches */
    size_t threads;
    size_t worker; /* in a parallel body: which thread this is, below the parent's `threads` */
    bool nested;   /* a part of a larger job, whose progress and previews go unseen */
    struct OutputGuard *guard; /* for the files that it writes (base/file.h); may be NULL */
    struct KeptGraphs *graphs; /* from earlier jobs (num/neighbours.h); NULL in a parallel body */
    Error error;
} Task;

/* Call on the thread that will do the work. 0 threads means task_default_threads(). */
Task task_start(size_t threads, TaskMonitor *monitor);

/* The cores that the affinity mask, the container's quota and the address space allow. */
size_t task_default_threads(void);

#define TASK_CANCELLED "Cancelled; nothing was changed."

/* STATUS_CANCELLED once the user has asked. One load, so check at least every 20 ms of work. */
MUST_CHECK Status task_check(Task *task);

/* Call before a deed that cannot be taken back, such as replacing a file. STATUS_CANCELLED if the
 * job has been abandoned; otherwise it no longer can be. */
MUST_CHECK Status task_pledge(Task *task);

/* Cancels the job, unless it has pledged to finish. If true, it is sure to leave no trace, so
 * nobody need wait for its end. */
bool task_abandon(TaskMonitor *monitor);

/* Names the stage that begins, with a string literal such as "finding neighbours". */
void task_stage(Task *task, const char *stage);

/* The same for a stage of `count` like steps, `abreast` at a time, each of which is reported when
 * it ends. Then the wait for the first of them already tells that a job is long. */
void task_stage_of_steps(Task *task, const char *stage, size_t count, size_t abreast);

/* For a job of `count` like parts, each with stages of its own: part `index` begins. */
void task_part(Task *task, size_t index, size_t count);

/* Gives the first part of the answer while the job goes on, as a short string literal. */
void task_announce(Task *task, const char *finding);

/* Reports that `done` of the stage's `total` are finished, and checks for cancellation. */
MUST_CHECK Status task_progress(Task *task, size_t done, size_t total);

/* The report alone, which the threads of a loop may make on the task that began it. */
void task_report(const Task *task, size_t done, size_t total);

/* True when the interface is ready for another frame; only then is one worth preparing. */
bool task_wants_preview(const Task *task);
void task_preview(Task *task, const Preview *preview);

/* Seconds on a clock that never steps back. */
double task_clock(void);
