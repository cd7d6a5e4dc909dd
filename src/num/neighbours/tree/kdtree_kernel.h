/* Walking the k-d tree with a packet of queries, which share the tests of its boxes. */
#pragma once

#include "num/kdtree.h"

enum {
    PACKET_SIZE = 32, /* a set of queries is one word of bits */
    LIST_STEP = 2 * PACKET_SIZE,
};

typedef struct Packet {
    size_t count;
    KdQuery queries[PACKET_SIZE];
    double *columns; /* room for each column of PACKET_SIZE rows */
    Points packed;   /* like the tree's points, with room for PACKET_SIZE rows */
    double *lists;   /* for KdJob.listed: by rank, each query's surrogate and then each one's row */
} Packet;

typedef struct KdKernels {
    Status (*walk)(const KdTree *tree, const KdJob *job, Packet *packet, Task *task);
} KdKernels;

KERNEL_DECLARE(KdKernels, kd_kernels);
