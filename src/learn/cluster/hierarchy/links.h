/* The ways of joining points into a tree, and the dendrogram that their links make. */
#pragma once

#include "../unique_points.h"
#include "learn/cluster/dendrogram.h"
#include "learn/cluster/hclust.h"

/* The clusters that hold these two points merge at this distance. */
typedef struct Link {
    uint32_t first;
    uint32_t second;
    double height;
} Link;

static inline double link_reachability(const Link *link, const double *cores) {
    const double core =
        cores[link->first] > cores[link->second] ? cores[link->first] : cores[link->second];
    return link->height > core ? link->height : core;
}

/* Of equally high links, the earlier merges first. The copies of a point join it at its height in
 * `floors`, or at zero if that is NULL, before anything else that high. */
MUST_CHECK Status links_to_dendrogram(const UniquePoints *unique, const Link *links,
                                      const double *floors, Arena *arena, Dendrogram *tree,
                                      Task *task);

/* The minimum spanning tree under mutual reachability: the greatest of two points' distance and
 * their core distances at `min_samples`, which go into `cores`. With min_samples 1 this is single
 * linkage. Of equally heavy links, those between nearer points are preferred; the links come in
 * order of that plain distance. */
MUST_CHECK Status links_spanning_tree(UniquePoints *unique, size_t min_samples, double *cores,
                                      Link *links, Task *task);

/* Nearly the same, from the points' lists in place of their k-d tree. */
MUST_CHECK Status links_spanning_graph(const UniquePoints *unique, size_t min_samples,
                                       double *cores, Link *links, Task *task);

MUST_CHECK static inline Status links_spanning(UniquePoints *unique, size_t min_samples,
                                               double *cores, Link *links, Task *task) {
    return unique->lists.approximate ? links_spanning_graph(unique, min_samples, cores, links, task)
                                     : links_spanning_tree(unique, min_samples, cores, links, task);
}

/* Ward, average or complete linkage. */
MUST_CHECK Status links_agglomerated(UniquePoints *unique, Linkage linkage, Link *links,
                                     Task *task);
