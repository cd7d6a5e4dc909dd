#include "check.h"

#include <stdlib.h>

static struct CMUnitTest *tests;
static size_t test_count;

void registry_add(const char *name, void (*test)(void **state)) {
    struct CMUnitTest *grown = reallocarray(tests, test_count + 1, sizeof *tests);
    if (grown == NULL) {
        abort();
    }
    tests = grown;
    tests[test_count++] = (struct CMUnitTest){.name = name, .test_func = test};
}

int registry_run(int (*set_up)(void **state)) {
    return test_count == 0 ||
           _cmocka_run_group_tests("tests", tests, test_count, set_up, NULL) != 0;
}
