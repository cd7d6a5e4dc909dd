/* The tests of one program, which register themselves. */
#pragma once

/* Defines a test. Tests run in the order of their lines. */
#define TEST(name)                                                                                 \
    static void name(void **state);                                                                \
    __attribute__((constructor(1000 + __LINE__))) static void register_##name(void) {              \
        registry_add(#name, name);                                                                 \
    }                                                                                              \
    static void name(void **state __attribute__((unused)))

void registry_add(const char *name, void (*test)(void **state));

/* Runs them all after `set_up`, which may be NULL. Only a program with a main of its own calls it.
 */
int registry_run(int (*set_up)(void **state));
