#include "algebra_turn.h"

#include "base/macros.h"

#include <cblas.h>
#include <semaphore.h>
#include <stdlib.h>
#include <string.h>

/* The buffers number 50, or twice MAX_THREADS if that is more, and OpenBLAS may keep MAX_THREADS of
 * them for threads of its own. */
enum {
    LEAST_TURNS = 25,
};

/* Like the buffers, this belongs to the process. */
static sem_t turns;

size_t algebra_count_turns(void) {
    static const char key[] = "MAX_THREADS=";
    const char *setting = strstr(openblas_get_config(), key);
    return size_max(setting != NULL ? strtoul(setting + strlen(key), NULL, 10) : 0, LEAST_TURNS);
}

__attribute__((constructor)) static void create_turns(void) {
    sem_init(&turns, 0, (unsigned)algebra_count_turns());
}

int algebra_begin_turn(void) {
    while (sem_wait(&turns) != 0) {
        /* A signal came first. */
    }
    return 0;
}

void algebra_end_turn(const int *turn) {
    (void)turn;
    sem_post(&turns);
}
