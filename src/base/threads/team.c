#include "team.h"

#include "base/limits.h"
#include "base/task.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>

/* A few times the cost of waking a thread, which bridges the gaps between a fit's short loops. */
static const double spin_seconds = 100e-6;

typedef struct Loop {
    TeamWork work;
    void *context;
    size_t workers;
    atomic_size_t joined;
} Loop;

/* Posting a semaphore never blocks, whereas the mutex of a condition variable could be held by a
 * helper that is not running. */
typedef struct Team {
    _Atomic(Loop *) loop; /* NULL between loops */
    atomic_size_t helping;
    atomic_bool dismissed;
    sem_t wanted; /* counts the helpers that are asked to look for a loop */
    sem_t idle;   /* posted whenever `helping` falls to 0 */
    size_t helper_count;
    pthread_t helpers[LIMIT_THREADS];
} Team;

static pthread_once_t key_once = PTHREAD_ONCE_INIT;
static pthread_key_t team_key;

/* Spares the other hardware thread of the core. */
static void relax(void) {
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
}

/* A signal ends the wait early, so callers look again at what they are waiting for. */
static void spin_then_wait(sem_t *semaphore) {
    const double deadline = task_clock() + spin_seconds;
    while (sem_trywait(semaphore) != 0) {
        if (task_clock() >= deadline) {
            sem_wait(semaphore);
            return;
        }
        relax();
    }
}

/* A helper is counted before it looks, so that the loop cannot end between the look and the work.
 */
static void join_loop(Team *team) {
    team->helping++;
    Loop *loop = team->loop;
    const size_t worker = loop != NULL ? ++loop->joined : 0;
    if (loop != NULL && worker < loop->workers) {
        loop->work(loop->context, worker);
    }
    if (--team->helping == 0) {
        sem_post(&team->idle);
    }
}

static void *help(void *context) {
    Team *team = context;
    while (!team->dismissed) {
        spin_then_wait(&team->wanted);
        join_loop(team);
    }
    return NULL;
}

static Team *create_team(void) {
    Team *team = calloc(1, sizeof *team);
    if (team != NULL) {
        sem_init(&team->wanted, 0, 0);
        sem_init(&team->idle, 0, 0);
    }
    return team;
}

static void dismiss(void *context) {
    Team *team = context;
    team->dismissed = true;
    for (size_t index = 0; index < team->helper_count; index++) {
        sem_post(&team->wanted);
    }
    for (size_t index = 0; index < team->helper_count; index++) {
        pthread_join(team->helpers[index], NULL);
    }
    sem_destroy(&team->wanted);
    sem_destroy(&team->idle);
    free(team);
}

static void create_key(void) {
    pthread_key_create(&team_key, dismiss);
}

/* The calling thread's team, with as many of `helpers` as can be had; NULL without memory. */
static Team *gather(size_t helpers) {
    pthread_once(&key_once, create_key);
    Team *team = pthread_getspecific(team_key);
    if (team == NULL) {
        team = create_team();
        pthread_setspecific(team_key, team);
    }
    while (team != NULL && team->helper_count < helpers && team->helper_count < LIMIT_THREADS &&
           pthread_create(&team->helpers[team->helper_count], NULL, help, team) == 0) {
        team->helper_count++;
    }
    return team;
}

/* Requests that no helper took up during an earlier loop serve for this one. */
static void request_helpers(Team *team, size_t count) {
    int pending = 0;
    sem_getvalue(&team->wanted, &pending);
    for (size_t requests = (size_t)pending; requests < count; requests++) {
        sem_post(&team->wanted);
    }
}

static void wait_for_helpers(Team *team) {
    while (sem_trywait(&team->idle) == 0) {
        /* Earlier posts say nothing of those who are helping now. */
    }
    while (team->helping > 0) {
        spin_then_wait(&team->idle);
    }
}

void team_run(size_t workers, TeamWork work, void *context) {
    Team *team = workers > 1 ? gather(workers - 1) : NULL;
    if (team == NULL || team->loop != NULL) {
        work(context, 0);
        return;
    }

    Loop loop = {.work = work, .context = context, .workers = workers};
    team->loop = &loop;
    request_helpers(team, workers - 1);
    work(context, 0);

    team->loop = NULL;
    wait_for_helpers(team);
}
