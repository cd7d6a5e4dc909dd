/* The thread that runs one job at a time, and wakes the interface when it has ended. */
#pragma once

#include "base/error.h"
#include "num/neighbours.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdbool.h>

typedef struct Worker {
    pthread_t thread;
    sem_t requests;
    int descriptor; /* readable once a job has ended */
    void (*job)(void *context);
    void *context;
    bool running; /* until worker_take_finished has said otherwise */
    atomic_bool finished;
    KeptGraphs graphs; /* from one job to the next; only jobs touch them */
} Worker;

MUST_CHECK Status worker_start(Worker *worker, Error *error);

/* The worker must be idle. */
void worker_run(Worker *worker, void (*job)(void *context), void *context);

/* Clears the descriptor. True once for each job that has ended. */
bool worker_take_finished(Worker *worker);

/* Whether any running job has ended within the time, which may be infinite. It is not taken. */
bool worker_await(Worker *worker, double seconds);

/* Waits for any running job. */
void worker_stop(Worker *worker);
