#include "lanczos_kernel.h"

#include "num/vector.h"

static void add_image(const float *rows, size_t length, const float *vector, float factor,
                      float *image) {
    Floats products[LANCZOS_ABREAST][VECTOR_PARTS] = {0};
    for (size_t span = 0; span < length; span += FLOAT_SPAN) {
        VECTOR_UNROLL
        for (size_t part = 0; part < VECTOR_PARTS; part++) {
            const size_t index = span + part * FLOAT_LANES;
            const Floats values = floats_load(vector + index);
            VECTOR_UNROLL
            for (size_t row = 0; row < LANCZOS_ABREAST; row++) {
                products[row][part] += floats_load(rows + row * length + index) * values;
            }
        }
    }
    float shares[LANCZOS_ABREAST];
    VECTOR_UNROLL
    for (size_t row = 0; row < LANCZOS_ABREAST; row++) {
        shares[row] = factor * floats_total(products[row]);
    }

    for (size_t index = 0; index < length; index += FLOAT_LANES) {
        Floats sum = floats_load(image + index);
        VECTOR_UNROLL
        for (size_t row = 0; row < LANCZOS_ABREAST; row++) {
            sum += floats_load(rows + row * length + index) * shares[row];
        }
        floats_store(image + index, sum);
    }
}

const LanczosKernels KERNEL_NAME(lanczos_kernels) = {add_image};
