/* A dendrogram as it is folded to fit. */
#pragma once

#include "../layer.h"
#include "plot/cells.h"

/* A node that holds some of the leaves on show. It is a tip until it is opened. */
typedef struct Branch {
    size_t node;
    size_t first_leaf; /* its place among all the leaves, from the top */
    size_t parts[2];   /* among the branches; 0 for one that is out of sight */
    bool open;
    double place; /* down the side, where the tips are at 0, 1 ... */
} Branch;

/* The branches that tree_unfold draws, from the root on. Check the arena. */
const Branch *tree_branches(const TreeLayer *tree, PlotList leaves, size_t slots, Arena *arena,
                            size_t *count);

double tree_height(const TreeLayer *tree, size_t node);
