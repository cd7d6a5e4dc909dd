/* libFuzzer's entry to JSON lines, and to lists in their texts. */
#include "typed.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    return read_typed(json_lines_read, FORMAT_JSON_LINES, data, size);
}
