/* Choosing among the builds of a vector kernel.
 *
 * A file named *_kernel.c is compiled once for each level, on the types of num/vector.h. It ends
 * with a table of its functions, `const SumKernels KERNEL_NAME(sum_kernels) = {...};`. Its header
 * says `KERNEL_DECLARE(SumKernels, sum_kernels);`, and callers fetch the table once per job with
 * `KERNEL_CHOOSE(sum_kernels)`. */
#pragma once

#include <stdbool.h>

typedef enum KernelLevel {
    KERNEL_BASELINE, /* 16-byte vectors: SSE2 or NEON */
    KERNEL_AVX2,
    KERNEL_AVX512,
    KERNEL_LEVELS,
} KernelLevel;

/* Floats in the widest vector. Padding to this suits every level. */
enum {
    KERNEL_MOST_LANES = 16,
};

/* The best that this processor runs, or a lower one named in the variable ASTERISM_KERNELS. */
KernelLevel kernel_level(void);

/* Reads that variable. It is called as the program starts, and again only by tests. */
void kernel_choose_level(void);

bool kernel_level_runs(KernelLevel level);
const char *kernel_level_name(KernelLevel level);

#define KERNEL_JOIN(name, level) name##_##level
#define KERNEL_EXPAND(name, level) KERNEL_JOIN(name, level)
#define KERNEL_NAME(name) KERNEL_EXPAND(name, KERNEL_LEVEL)

#ifdef __x86_64__
#define KERNEL_DECLARE(Table, name) extern const Table name##_baseline, name##_avx2, name##_avx512
#define KERNEL_CHOOSE(name)                                                                        \
    ((__typeof__(&name##_baseline)[]){&name##_baseline, &name##_avx2,                              \
                                      &name##_avx512}[kernel_level()])
#else
#define KERNEL_DECLARE(Table, name) extern const Table name##_baseline
#define KERNEL_CHOOSE(name) (&name##_baseline)
#endif
