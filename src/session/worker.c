#include "session/worker.h"

#include "base/task.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

static void *serve(void *context) {
    Worker *worker = context;
    for (;;) {
        while (sem_wait(&worker->requests) != 0) {
        }
        if (worker->job == NULL) {
            return NULL;
        }
        worker->job(worker->context);
        worker->finished = true;
        eventfd_write(worker->descriptor, 1);
    }
}

Status worker_start(Worker *worker, Error *error) {
    *worker = (Worker){.descriptor = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)};
    if (worker->descriptor < 0) {
        return FAIL(error, "Cannot start: %s. Raise the limit on open files.", strerror(errno));
    }
    sem_init(&worker->requests, 0, 0);

    /* Signals from outside belong to the interface's thread; the worker's team inherits its mask.
     */
    static const int outside[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGWINCH, SIGTSTP, SIGCONT};
    sigset_t blocked;
    sigset_t previous;
    sigemptyset(&blocked);
    for (size_t index = 0; index < sizeof outside / sizeof *outside; index++) {
        sigaddset(&blocked, outside[index]);
    }
    pthread_sigmask(SIG_BLOCK, &blocked, &previous);
    const int cause = pthread_create(&worker->thread, NULL, serve, worker);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);

    if (cause != 0) {
        close(worker->descriptor);
        return FAIL(error, "Cannot start a thread: %s. Raise the limits on memory and processes.",
                    strerror(cause));
    }
    return STATUS_OK;
}

void worker_run(Worker *worker, void (*job)(void *context), void *context) {
    worker->job = job;
    worker->context = context;
    worker->running = job != NULL;
    sem_post(&worker->requests);
}

bool worker_take_finished(Worker *worker) {
    eventfd_t wakes;
    eventfd_read(worker->descriptor, &wakes);
    const bool finished = atomic_exchange(&worker->finished, false);
    worker->running &= !finished;
    return finished;
}

bool worker_await(Worker *worker, double seconds) {
    const double deadline = task_clock() + seconds;
    while (worker->running && !worker->finished) {
        const double left = deadline - task_clock();
        if (left <= 0) {
            return false;
        }
        eventfd_t wakes;
        poll(&(struct pollfd){.fd = worker->descriptor, .events = POLLIN}, 1,
             (int)ceil(1e3 * fmin(left, 1)));
        eventfd_read(worker->descriptor, &wakes);
    }
    return true;
}

void worker_stop(Worker *worker) {
    worker_await(worker, HUGE_VAL);
    worker_run(worker, NULL, NULL);
    pthread_join(worker->thread, NULL);
    sem_destroy(&worker->requests);
    close(worker->descriptor);
    neighbours_forget(&worker->graphs);
}
