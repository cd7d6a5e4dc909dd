/* Walking the k-d tree with a packet of queries, which share the tests of its boxes. */
#pragma once

#include "num/kdtree.h"

enum {
    PACKET_SIZE = 32, /* a set of queries is one word of bits */
};

typedef struct Packet {
    size_t count;
    KdQuery queries[PACKET_SIZE];
    double *columns; /* room for each column of PACKET_SIZE rows */
    Points packed;   /* like the tree's points, with room for PACKET_SIZE rows */
} Packet;

typedef struct KdKernels {
    Status (*walk)(const KdTree *tree, const KdJob *job, Packet *packet, Task *task);
} KdKernels;

KERNEL_DECLARE(KdKernels, kd_kernels);
