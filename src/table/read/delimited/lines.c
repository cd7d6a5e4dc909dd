#include "lines.h"

size_t lines_skip(const char *text, size_t size, size_t lines) {
    size_t index = 0;
    for (; index < size && lines > 0; index++) {
        const bool starts_pair = text[index] == '\r' && index + 1 < size && text[index + 1] == '\n';
        lines -= text[index] == '\n' || (text[index] == '\r' && !starts_pair);
    }
    return index;
}
