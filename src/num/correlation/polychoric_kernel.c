#include "polychoric_kernel.h"

/* A kernel only because the oldest x86 processors have no instruction that counts bits. */
static size_t count_shared(const uint64_t *first, const uint64_t *second, size_t words) {
    size_t count = 0;
#pragma GCC unroll 4
    for (size_t word = 0; word < words; word++) {
        count += (size_t)__builtin_popcountll(first[word] & second[word]);
    }
    return count;
}

const PolychoricKernels KERNEL_NAME(polychoric_kernels) = {count_shared};
