/* Every limit on input. docs/limits.md lists them for users. */
#pragma once

#include <stddef.h>

#define LIMIT_ROWS ((size_t)100000000)
#define LIMIT_COLUMNS ((size_t)100000)
#define LIMIT_CELL_BYTES ((size_t)1 << 20)
#define LIMIT_LINE_BYTES ((size_t)64 << 20)
#define LIMIT_UNPACKED_BYTES ((size_t)8 << 30)
#define LIMIT_MODEL_BYTES ((size_t)4 << 30)
#define LIMIT_SCRIPT_BYTES ((size_t)16 << 20)
#define LIMIT_EXPRESSION_DEPTH ((size_t)200)
#define LIMIT_SOURCE_DEPTH ((size_t)16)
#define LIMIT_LIST_ITEMS ((size_t)100000)
#define LIMIT_BRACES 8
#define LIMIT_CROSS_COLUMNS 1000
#define LIMIT_CROSS_CELLS 1000000
#define LIMIT_SWEEP_VALUES ((size_t)200)
#define LIMIT_CLUSTERS 10000
#define LIMIT_CLUSTER_NAME 60 /* cells */
#define LIMIT_PAIR_WORK 4e12  /* distinct rows^2 * (features + 8) */
#define LIMIT_REPLICATES 10000
#define LIMIT_THREADS 1024
#define LIMIT_UNDO_BYTES ((size_t)1 << 30)
