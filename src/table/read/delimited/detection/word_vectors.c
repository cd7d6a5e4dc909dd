#include "word_vectors.h"

#include "../lines.h"
#include "base/number.h"

#include <stdlib.h>
#include <string.h>

static const char spaces[] = " \r\n";

/* 0 unless the line is two whole numbers. */
static size_t read_dimensions(const char *line) {
    static const char digits[] = "0123456789";
    const size_t length = strspn(line, digits);
    if (length == 0 || line[length] != ' ') {
        return 0;
    }
    const char *second = line + length + 1;
    const char *rest = second + strspn(second, digits);
    return rest[strspn(rest, spaces)] == '\0' ? strtoul(second, NULL, 10) : 0;
}

static bool is_word_and_vector(const char *line, size_t dimensions) {
    size_t fields = 0;
    for (; *line != '\0'; line += strspn(line, spaces), fields++) {
        const size_t length = strcspn(line, spaces);
        double value;
        if (number_parse(line, length, &value) != (fields > 0)) {
            return false;
        }
        line += length;
    }
    return fields == dimensions + 1;
}

bool word_vectors_detect(const Head *head, Arena *arena) {
    const size_t second = lines_skip(head->text, head->size, 1);
    const size_t third = lines_skip(head->text, head->size, 2);
    const size_t dimensions = read_dimensions(arena_slice(arena, head->text, second));

    /* Above two numbers, the line could as well be their names. */
    return dimensions > 2 &&
           is_word_and_vector(arena_slice(arena, head->text + second, third - second), dimensions);
}
