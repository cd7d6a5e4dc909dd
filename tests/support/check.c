#include "support/check.h"

#include "base/file.h"
#include "base/number.h"
#include "num/kernel.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void check_fail(const char *file, int line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    _fail(file, line);
    abort();
}

void check_status(Status status, const Error *error, const char *file, int line) {
    if (status != STATUS_OK) {
        check_fail(file, line, "Failed: %s", error->message);
    }
}

void check_failure(Status status, const Error *error, const char *part, const char *file,
                   int line) {
    if (status == STATUS_OK) {
        check_fail(file, line, "Succeeded, but should have failed with \"%s\"", part);
    }
    check_contains(error->message, part, true, file, line);
}

void check_near(double actual, double expected, double tolerance, const char *file, int line) {
    if (!(fabs(actual - expected) <= tolerance)) {
        check_fail(file, line, "%.12g is not within %g of %.12g", actual, tolerance, expected);
    }
}

void check_contains(const char *text, const char *part, bool wanted, const char *file, int line) {
    if (text == NULL || (strstr(text, part) != NULL) != wanted) {
        check_fail(file, line, "\"%s\" should %sbe in:\n%s", part, wanted ? "" : "not ",
                   text != NULL ? text : "(nothing)");
    }
}

void each_kernel_level(void (*check)(void)) {
    for (KernelLevel level = 0; level < KERNEL_LEVELS && kernel_level_runs(level); level++) {
        setenv("ASTERISM_KERNELS", kernel_level_name(level), 1);
        kernel_choose_level();
        check();
    }
    unsetenv("ASTERISM_KERNELS");
    kernel_choose_level();
}

Matrix made_blobs(Arena *arena, size_t rows, size_t columns, size_t groups, double separation,
                  uint64_t seed) {
    Matrix matrix = matrix_create(arena, rows, columns);
    Random random = random_stream(seed, 0);
    for (size_t row = 0; row < rows; row++) {
        size_t group = row % groups;
        for (size_t column = 0; column < columns; column++) {
            double centre = column == group % columns ? (double)group * separation : 0;
            matrix_row(&matrix, row)[column] = centre + random_normal(&random);
        }
    }
    return matrix;
}

Matrix fixture_matrix(Arena *arena, const char *name) {
    Bytes bytes;
    Error error;
    const char *path = arena_format(arena, "tests/fixtures/%s", name);
    assert_ok(file_read(path, SIZE_MAX, arena, &bytes, &error), &error);

    const char *cursor = bytes.data;
    size_t columns = 1;
    for (; *cursor != '\n'; cursor++) {
        columns += *cursor == ',';
    }

    double *values = NULL;
    size_t count = 0;
    while (*cursor != '\0' && *++cursor != '\0') {
        size_t length = strcspn(cursor, ",\n");
        double value;
        ARENA_APPEND(arena, values, count, number_parse(cursor, length, &value) ? value : NAN);
        cursor += length;
    }
    return (Matrix){count / columns, columns, values};
}
