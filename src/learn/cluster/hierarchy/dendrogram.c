#include "learn/cluster/dendrogram.h"

#include "../sets.h"
#include "base/sort_threaded.h"
#include "learn/cluster/labels.h"
#include "links.h"

#include <math.h>
#include <string.h>

/* Heights that differ by less than this share are taken to be equal. */
static const double height_tolerance = 1e-10;

/* Links between rows: first those that attach copies, then those between points. */
static void list_row_links(const UniquePoints *unique, const Link *links, const double *floors,
                           Link *row_links) {
    for (size_t point = 0; unique->count < unique->rows && point < unique->count; point++) {
        const uint32_t *rows = unique_points_rows(unique, point);
        for (size_t copy = 1; copy < unique_points_copies(unique, point); copy++) {
            *row_links++ = (Link){rows[0], rows[copy], floors != NULL ? floors[point] : 0};
        }
    }
    for (size_t index = 0; index + 1 < unique->count; index++) {
        row_links[index] =
            (Link){unique_points_rows(unique, links[index].first)[0],
                   unique_points_rows(unique, links[index].second)[0], links[index].height};
    }
}

Status links_to_dendrogram(const UniquePoints *unique, const Link *links, const double *floors,
                           Arena *arena, Dendrogram *tree, Task *task) {
    SCRATCH(scratch);
    const size_t count = unique->rows - 1;
    Link *row_links = ARENA_ARRAY(scratch, Link, count);
    double *heights = ARENA_ARRAY(scratch, double, count);
    uint32_t *order = ARENA_ARRAY(scratch, uint32_t, count);
    uint32_t *parents = sets_create(scratch, unique->rows);
    uint32_t *nodes = sets_create(scratch, unique->rows); /* the latest node of each set's root */
    *tree = (Dendrogram){unique->rows, unique->count, ARENA_ARRAY(arena, Merge, count)};
    TRY(arena_check(scratch, &task->error));
    TRY(arena_check(arena, &task->error));

    list_row_links(unique, links, floors, row_links);
    for (size_t index = 0; index < count; index++) {
        heights[index] = row_links[index].height;
    }
    TRY(sort_order_threaded(heights, count, false, order, task));

    /* Gathered first, so that these scattered reads need not wait for the sets. */
    for (size_t index = 0; index < count; index++) {
        const Link *link = &row_links[order[index]];
        tree->merges[index] = (Merge){link->first, link->second, link->height};
    }
    for (size_t index = 0; index < count; index++) {
        Merge *merge = &tree->merges[index];
        const uint32_t one = sets_find(parents, merge->left);
        const uint32_t other = sets_find(parents, merge->right);
        merge->left = nodes[one] < nodes[other] ? nodes[one] : nodes[other];
        merge->right = nodes[one] < nodes[other] ? nodes[other] : nodes[one];

        sets_join(parents, one, other);
        nodes[parents[one]] = (uint32_t)(unique->rows + index);
    }
    return STATUS_OK;
}

Status dendrogram_cut(const Dendrogram *tree, size_t clusters, Arena *arena, Clustering *clustering,
                      Error *error) {
    SCRATCH(scratch);
    int32_t *of_node = ARENA_ARRAY(scratch, int32_t, 2 * tree->leaves);
    int32_t *labels = ARENA_ARRAY(arena, int32_t, tree->leaves);
    TRY(arena_check(scratch, error));
    TRY(arena_check(arena, error));

    /* From the root down: at a merge that is undone, one part takes a new label. */
    int32_t highest = 1;
    of_node[2 * tree->leaves - 2] = highest;
    for (size_t index = tree->leaves - 1; index-- > 0;) {
        const int32_t label = of_node[tree->leaves + index];
        of_node[tree->merges[index].left] = label;
        of_node[tree->merges[index].right] = (size_t)highest < clusters ? ++highest : label;
    }

    memcpy(labels, of_node, tree->leaves * sizeof *labels);
    return labels_normalise(labels, tree->leaves, clusters, NULL, arena, clustering, error);
}

size_t dendrogram_clusters_at(const Dendrogram *tree, double height) {
    size_t clusters = 1;
    while (clusters < tree->leaves &&
           tree->merges[tree->leaves - 1 - clusters].height > height * (1 + height_tolerance)) {
        clusters++;
    }
    return clusters;
}

bool dendrogram_ties(double lower, double higher) {
    return higher - lower < higher * height_tolerance;
}

double dendrogram_highest_cut_below(double height) {
    double cut = height / (1 + height_tolerance);
    while (cut > 0 && cut * (1 + height_tolerance) >= height) {
        cut = nextafter(cut, 0);
    }
    return cut;
}

double dendrogram_tied_share(const Dendrogram *tree) {
    size_t positive = 0;
    size_t tied = 0;
    for (size_t index = 0; index + 1 < tree->leaves; index++) {
        positive += tree->merges[index].height > 0;
        tied += index > 0 &&
                dendrogram_ties(tree->merges[index - 1].height, tree->merges[index].height);
    }
    return tied == 0 ? 0 : (double)tied / (double)positive;
}
