#include "cairo_canvas.h"

#include "base/memory.h"

#include <pthread.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>

/* Fontconfig keeps its configuration for good, by offsets that the leak checker cannot follow. */
const char *__lsan_default_suppressions(void) {
    return "leak:libfontconfig";
}
#endif

/* Pango aborts if it is refused memory or a thread, so it starts only with room for its fonts
 * and those threads' stacks. */
static const double BYTES_NEEDED = 70e6;

enum {
    THREADS_NEEDED = 6, /* it starts a short-lived one or two for each font that it looks up */
    TRIAL_STACK_BYTES = 256 << 10,
};

static void *pass_gate(void *gate) {
    pthread_mutex_lock(gate);
    pthread_mutex_unlock(gate);
    return NULL;
}

/* A shared server may cap a user's threads, and only trying tells how many are left. */
static Status require_threads(Error *error) {
    pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;
    pthread_t threads[THREADS_NEEDED];
    pthread_attr_t small;
    size_t count = 0;

    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, TRIAL_STACK_BYTES);
    pthread_mutex_lock(&gate);
    while (count < THREADS_NEEDED &&
           pthread_create(&threads[count], &small, pass_gate, &gate) == 0) {
        count++;
    }
    pthread_mutex_unlock(&gate);
    pthread_attr_destroy(&small);
    for (size_t index = 0; index < count; index++) {
        pthread_join(threads[index], NULL);
    }
    if (count < THREADS_NEEDED) {
        return FAIL(error, "A figure needs a few more threads than this account may start. Close "
                           "other programs, raise ulimit -u, or write a .txt figure.");
    }
    return STATUS_OK;
}

Status document_require_resources(Error *error) {
    TRY(memory_require(BYTES_NEEDED, "A figure", "Write a .txt figure instead.", error));
    return require_threads(error);
}
