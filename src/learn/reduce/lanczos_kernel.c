#include "lanczos_kernel.h"

#include "num/vector.h"

static void add_image(const float *rows, size_t length, const float *vector, float factor,
                      float *image) {
    Floats products[LANCZOS_ABREAST] = {0};
    for (size_t index = 0; index < length; index += FLOAT_LANES) {
        const Floats values = floats_load(vector + index);
        VECTOR_UNROLL
        for (size_t row = 0; row < LANCZOS_ABREAST; row++) {
            products[row] = floats_multiply_add(floats_load(rows + row * length + index), values,
                                                products[row]);
        }
    }
    VECTOR_UNROLL
    for (size_t row = 0; row < LANCZOS_ABREAST; row++) {
        products[row] = floats_splat(factor * floats_sum(products[row]));
    }

    for (size_t index = 0; index < length; index += FLOAT_LANES) {
        Floats sum = floats_load(image + index);
        VECTOR_UNROLL
        for (size_t row = 0; row < LANCZOS_ABREAST; row++) {
            sum = floats_multiply_add(floats_load(rows + row * length + index), products[row], sum);
        }
        floats_store(image + index, sum);
    }
}

const LanczosKernels KERNEL_NAME(lanczos_kernels) = {add_image};
