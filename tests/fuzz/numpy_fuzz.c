/* libFuzzer's entry to NumPy's .npy. */
#include "typed.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    return read_typed(numpy_read, FORMAT_NUMPY, data, size);
}
