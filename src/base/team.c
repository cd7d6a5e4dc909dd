#include "team.h"

#include "base/limits.h"
#include "base/task.h"

#include <linux/futex.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

/* A few times the cost of waking a thread, which bridges the gaps between a fit's short loops. */
static const double spin_seconds = 100e-6;

typedef struct Bell {
    atomic_uint rings;
    atomic_uint sleepers;
} Bell;

typedef struct Shift {
    TeamWork work;
    void *context;
    size_t workers;
    atomic_size_t joined;
} Shift;

typedef struct Team {
    _Atomic(Shift *) shift; /* NULL between loops */
    atomic_size_t helping;
    atomic_bool dismissed;
    Bell opened;
    Bell left;
    size_t helper_count;
    pthread_t helpers[LIMIT_THREADS];
} Team;

static pthread_once_t key_once = PTHREAD_ONCE_INIT;
static pthread_key_t team_key;

static void bell_ring(Bell *bell, size_t most_woken) {
    bell->rings++;
    if (bell->sleepers > 0) {
        syscall(SYS_futex, &bell->rings, FUTEX_WAKE_PRIVATE, (int)most_woken, NULL, NULL, 0);
    }
}

/* Spares the other hardware thread of the core. */
static void relax(void) {
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
}

/* Returns once the bell has rung since `heard` was read from it. */
static void bell_await(Bell *bell, unsigned heard) {
    const double deadline = task_clock() + spin_seconds;
    while (bell->rings == heard && task_clock() < deadline) {
        relax();
    }
    while (bell->rings == heard) {
        bell->sleepers++;
        syscall(SYS_futex, &bell->rings, FUTEX_WAIT_PRIVATE, heard, NULL, NULL, 0);
        bell->sleepers--;
    }
}

/* A helper is counted before it looks, so that the shift cannot end between the look and the work.
 */
static void join_shift(Team *team) {
    team->helping++;
    Shift *shift = team->shift;
    const size_t worker = shift != NULL ? ++shift->joined : 0;
    if (shift != NULL && worker < shift->workers) {
        shift->work(shift->context, worker);
    }
    if (--team->helping == 0) {
        bell_ring(&team->left, 1);
    }
}

static void *help(void *context) {
    Team *team = context;
    for (unsigned heard = team->opened.rings; !team->dismissed; heard = team->opened.rings) {
        join_shift(team);
        bell_await(&team->opened, heard);
    }
    return NULL;
}

static void dismiss(void *context) {
    Team *team = context;
    team->dismissed = true;
    bell_ring(&team->opened, team->helper_count);
    for (size_t index = 0; index < team->helper_count; index++) {
        pthread_join(team->helpers[index], NULL);
    }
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
        team = calloc(1, sizeof *team);
        pthread_setspecific(team_key, team);
    }
    while (team != NULL && team->helper_count < helpers && team->helper_count < LIMIT_THREADS &&
           pthread_create(&team->helpers[team->helper_count], NULL, help, team) == 0) {
        team->helper_count++;
    }
    return team;
}

void team_run(size_t workers, TeamWork work, void *context) {
    Team *team = workers > 1 ? gather(workers - 1) : NULL;
    if (team == NULL || team->shift != NULL) {
        work(context, 0);
        return;
    }

    Shift shift = {.work = work, .context = context, .workers = workers};
    team->shift = &shift;
    bell_ring(&team->opened, workers - 1);
    work(context, 0);

    team->shift = NULL;
    for (unsigned heard = team->left.rings; team->helping > 0; heard = team->left.rings) {
        bell_await(&team->left, heard);
    }
}
