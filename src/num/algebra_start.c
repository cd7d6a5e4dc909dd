/* OpenBLAS under a limit on address space (ulimit -v or -d).
 *
 * It maps a large buffer for each core as it loads, and another for each thread that calls it at
 * once. When a mapping fails it tries again for ever, so all are settled before any work begins. */
#include "algebra_turn.h"
#include "base/limits.h"
#include "base/macros.h"
#include "base/memory.h"
#include "base/task.h"

#include <stdint.h>
#include <string.h>
#include <unistd.h>

enum {
    MOST_VARIABLES = 4096,
};

void *blas_memory_alloc(int position) __attribute__((weak));
void blas_memory_free(void *buffer) __attribute__((weak));
int blas_thread_shutdown_(void) __attribute__((weak));

static _Noreturn void refuse_to_start(void) {
    static const char message[] = "asterism: The limit on memory is below the 300 MB that it needs "
                                  "to start. Raise it with ulimit -v or ulimit -d.\n";
    _exit(write(STDERR_FILENO, message, sizeof message - 1) < 0 ? 2 : 1);
}

/* The variable spares the buffers for the cores, but the C library has not started yet and would
 * forget a setenv. So the program starts again with it. */
static void before_loading(int count, char **words, char **environment) {
    static char one_thread[] = "OMP_NUM_THREADS=1";
    const size_t limit = memory_address_limit();
    if (limit < LIMIT_LEAST_ADDRESS_BYTES) {
        refuse_to_start();
    }
    if (limit == SIZE_MAX || count == 0 ||
        (environment[0] != NULL && strcmp(environment[0], one_thread) == 0)) {
        return;
    }

    char *variables[MOST_VARIABLES + 2] = {one_thread};
    for (size_t index = 0; index < MOST_VARIABLES && environment[index] != NULL; index++) {
        variables[index + 1] = environment[index];
    }
    char program[4096] = "";
    if (readlink("/proc/self/exe", program, sizeof program - 1) > 0) {
        execve(program, words, variables);
    }
}

typedef void Initialiser(int count, char **words, char **environment);
__attribute__((section(".preinit_array"), used)) static Initialiser *const first = before_loading;

/* A buffer stays mapped once it has been given back. The one for OpenBLAS's own threads, which
 * never run, serves too. */
__attribute__((constructor)) static void map_buffers(void) {
    if (memory_address_limit() == SIZE_MAX || blas_memory_alloc == NULL) {
        return;
    }
    if (blas_thread_shutdown_ != NULL) {
        blas_thread_shutdown_();
    }
    void *buffers[LIMIT_THREADS];
    const size_t count = size_min(task_default_threads(), algebra_count_turns());
    for (size_t index = 0; index < count; index++) {
        buffers[index] = blas_memory_alloc(0);
    }
    for (size_t index = 0; index < count; index++) {
        blas_memory_free(buffers[index]);
    }
}
