#include "num/kernel.h"

#include "base/text.h"

#include <stdlib.h>

const char *kernel_level_name(KernelLevel level) {
    static const char *const names[KERNEL_LEVELS] = {"baseline", "avx2", "avx512"};
    return names[level];
}

#ifdef __x86_64__
static bool runs_avx2(void) {
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
           __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
}

static bool runs_avx512(void) {
#ifdef EMULATE_AVX512
    return runs_avx2();
#else
    return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
           __builtin_cpu_supports("avx512cd") && __builtin_cpu_supports("avx512dq") &&
           __builtin_cpu_supports("avx512vl");
#endif
}
#endif

bool kernel_level_runs(KernelLevel level) {
#ifdef __x86_64__
    if (level != KERNEL_BASELINE) {
        return level == KERNEL_AVX2 ? runs_avx2() : runs_avx512();
    }
#endif
    return level == KERNEL_BASELINE;
}

static KernelLevel level_in_use;

__attribute__((constructor)) void kernel_choose_level(void) {
#ifdef EMULATE_AVX512
    /* Emulation is slow, so it runs only when asked for by name. */
    const char *wanted = getenv("ASTERISM_KERNELS") ?: "avx2";
#else
    const char *wanted = getenv("ASTERISM_KERNELS") ?: "";
#endif
    KernelLevel level = KERNEL_BASELINE;
    while (!text_equal(wanted, kernel_level_name(level)) && level + 1 < KERNEL_LEVELS &&
           kernel_level_runs(level + 1)) {
        level++;
    }
    level_in_use = level;
}

KernelLevel kernel_level(void) {
    return level_in_use;
}
