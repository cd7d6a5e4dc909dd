/* OpenBLAS has a fixed number of buffers. When more threads than that call it at once, it prints a
 * warning, and may then end the program. So its callers take turns. */
#pragma once

#include <stddef.h>

/* Holds a turn until the scope ends. Nothing in the scope may ask for another, or wait for a thread
 * that does. Routines on vectors alone need no buffer. */
#define TAKE_BLAS_TURN                                                                             \
    __attribute__((cleanup(algebra_end_turn), unused)) const int turn = algebra_begin_turn()

/* How many threads can have a turn at once. Not for several threads at a time. */
size_t algebra_count_turns(void);

int algebra_begin_turn(void);
void algebra_end_turn(const int *turn);
