/* t-SNE's gradient descent. */
#pragma once

#include "learn/graph.h"
#include "learn/reduce/tsne.h"
#include "num/distinct.h"

/* Moves the distinct rows on from `start`, which it overwrites, at `tsne->learning_rate`. Fills in
 * the coordinates, the divergence and `on_mesh`. */
MUST_CHECK Status tsne_descend(const Graph *graph, const Distinct *distinct, const Matrix *start,
                               const TsneOptions *options, Arena *arena, Tsne *tsne, Task *task);
