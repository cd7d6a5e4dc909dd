/* cmocka, with the assertions and made-up data that our tests share. */
#pragma once

#include "base/random.h"
#include "base/task.h"
#include "num/matrix.h"
#include "registry.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* cmocka leaves a failed test by longjmp, which static analysis cannot see without this. */
_Noreturn void check_fail(const char *file, int line, const char *format, ...) PRINTF_LIKE(3);

void check_status(Status status, const Error *error, const char *file, int line);
void check_failure(Status status, const Error *error, const char *part, const char *file, int line);
void check_near(double actual, double expected, double tolerance, const char *file, int line);
void check_contains(const char *text, const char *part, bool wanted, const char *file, int line);

#define assert_ok(status, error) check_status((status), (error), __FILE__, __LINE__)
#define assert_fails(status, error, part)                                                          \
    check_failure((status), (error), (part), __FILE__, __LINE__)
#define assert_near(actual, expected, tolerance)                                                   \
    check_near((actual), (expected), (tolerance), __FILE__, __LINE__)
#define assert_contains(text, part) check_contains((text), (part), true, __FILE__, __LINE__)
#define assert_lacks(text, part) check_contains((text), (part), false, __FILE__, __LINE__)

/* Runs `check` once at each kernel level that this machine can run. */
void each_kernel_level(void (*check)(void));

/* Standard normal noise around `groups` centres; row i is in group i % groups, and centre g lies
 * at g * separation on column g % columns. */
Matrix made_blobs(Arena *arena, size_t rows, size_t columns, size_t groups, double separation,
                  uint64_t seed);

/* The numbers of tests/fixtures/NAME, a CSV file with one header line. Other cells are NaN. */
Matrix fixture_matrix(Arena *arena, const char *name);
