#include "learn/cluster/hclust.h"

#include "base/macros.h"
#include "links.h"

bool hclust_allows_ward(Metric metric) {
    return metric_unshared(metric) == METRIC_EUCLIDEAN || metric == METRIC_PRECOMPUTED;
}

Status hclust_check(const HclustOptions *options, Error *error) {
    if (options->linkage == LINKAGE_WARD && !hclust_allows_ward(options->metric)) {
        return FAIL(error,
                    "Ward's linkage minimises variance, which only Euclidean distances measure. "
                    "For this metric choose linkage=average or linkage=complete.");
    }
    return STATUS_OK;
}

Status hclust_build(const Matrix *matrix, const HclustOptions *options, Arena *arena,
                    Dendrogram *tree, Task *task) {
    SCRATCH(scratch);
    UniquePoints unique;
    TRY(hclust_check(options, &task->error));
    TRY(unique_points_build(matrix, options->metric, "Hierarchical clustering", scratch, &unique,
                            task));
    Link *links = ARENA_ARRAY(scratch, Link, unique.count);
    double *cores = ARENA_ARRAY(scratch, double, unique.count);
    TRY(arena_check(scratch, &task->error));

    TRY(options->linkage == LINKAGE_SINGLE
            ? links_spanning(&unique, 1, cores, links, task)
            : links_agglomerated(&unique, options->linkage, links, task));
    return links_to_dendrogram(&unique, links, NULL, arena, tree, task);
}

Status hclust_cut(const Dendrogram *tree, const HclustOptions *options, Arena *arena,
                  Clustering *clustering, Error *error) {
    const size_t clusters = options->k > 0 ? size_min(options->k, tree->distinct)
                                           : dendrogram_clusters_at(tree, options->height);
    TRY(dendrogram_cut(tree, clusters, arena, clustering, error));
    clustering->degenerate = clusters < options->k;
    return STATUS_OK;
}

Status hclust_order(const Matrix *matrix, uint32_t *order, Task *task) {
    SCRATCH(scratch);
    Dendrogram tree;
    uint32_t *pending = ARENA_ARRAY(scratch, uint32_t, matrix->rows);
    TRY(hclust_build(matrix, &(HclustOptions){.linkage = LINKAGE_WARD}, scratch, &tree, task));
    TRY(arena_check(scratch, &task->error));

    pending[0] = (uint32_t)(2 * tree.leaves - 2);
    for (size_t count = 1; count > 0;) {
        const uint32_t node = pending[--count];
        if (node < tree.leaves) {
            *order++ = node;
        } else {
            pending[count++] = tree.merges[node - tree.leaves].right;
            pending[count++] = tree.merges[node - tree.leaves].left;
        }
    }
    return STATUS_OK;
}

static bool same_tree(const HclustOptions *first, const HclustOptions *second) {
    return first->linkage == second->linkage && first->metric == second->metric;
}

static Status refit_series(const void *const *options, size_t count, const Sample *sample,
                           Arena *arena, Clustering *clusterings, Task *task) {
    SCRATCH(scratch);
    Dendrogram tree = {0};
    for (size_t index = 0; index < count; index++) {
        if (index == 0 || !same_tree(options[index - 1], options[index])) {
            TRY(hclust_build(&sample->matrix, options[index], scratch, &tree, task));
        }
        TRY(task_check(task));
        TRY(hclust_cut(&tree, options[index], arena, &clusterings[index], &task->error));
    }
    return STATUS_OK;
}

static Status refit(const void *options, const Sample *sample, UNUSED uint64_t seed, Arena *arena,
                    Clustering *clustering, Task *task) {
    return refit_series(&options, 1, sample, arena, clustering, task);
}

Clusterer hclust_clusterer(const HclustOptions *options) {
    const bool pairwise =
        options->linkage == LINKAGE_AVERAGE || options->linkage == LINKAGE_COMPLETE;
    return (Clusterer){
        .fit = refit,
        .fit_series = refit_series,
        .options = options,
        .shape = options->linkage == LINKAGE_SINGLE ? CLUSTER_CONNECTED : CLUSTER_COMPACT,
        .cost = pairwise ? REFIT_SLOW : REFIT_MODERATE,
        .metric = options->metric,
    };
}
