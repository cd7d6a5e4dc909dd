/* Stores that pass the caches by, for *_kernel.c files that fill far more memory than those hold.
 */
#pragma once

#include "num/vector.h"

/* `values` is aligned for a vector. Fill whole cache lines, and end with vector_end_streams. */
VECTOR_INLINE void doubles_stream(double *values, Doubles vector) {
#ifdef VECTOR_X86
    VECTOR_X86(stream_pd)(values, vector);
#else
    doubles_store(values, vector);
#endif
}

/* Before another thread may read what was streamed. */
VECTOR_INLINE void vector_end_streams(void) {
#ifdef VECTOR_X86
    _mm_sfence();
#endif
}
