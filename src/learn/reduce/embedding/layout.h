/* A map in the making: positions of the distinct rows, in whatever order suits the method. */
#pragma once

#include "learn/reduce/embedding.h"

typedef struct Layout {
    const Distinct *distinct;
    size_t dimensions;
    size_t stride;
    float *planes;         /* point p is at planes[axis * stride + p] */
    const uint32_t *order; /* point p stands for the distinct row order[p] */
} Layout;

/* Fails in the name of `method` if there are too few points to map. */
MUST_CHECK Status layout_check_rows(const EmbeddingRows *rows, const char *method, Error *error);

/* Shows every row's position if the task wants a preview, as "`unit` `done` of `total`". Also
 * reports progress and checks for cancellation. */
MUST_CHECK Status layout_show(const Layout *layout, const char *unit, size_t done, size_t total,
                              Task *task);

/* The coordinates of every row, centred on the distinct ones. */
MUST_CHECK Status layout_finish(const Layout *layout, Arena *arena, Matrix *coordinates,
                                Task *task);
