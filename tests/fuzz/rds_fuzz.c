/* libFuzzer's entry to R's .rds. */
#include "typed.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    return read_typed(rds_read, FORMAT_R, data, size);
}
