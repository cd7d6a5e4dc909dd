/* Two departures from scikit-learn. Where links tie, a row that bridges two clusters goes to the
 * nearer, and not by the order of the rows. A pile of min_samples identical rows is infinitely
 * dense: its rows get strength 1, and the rest of its cluster is measured against the highest
 * finite density, where scikit-learn gives them 0. */
#include "learn/cluster/hdbscan.h"

#include "../hierarchy/links.h"
#include "base/macros.h"
#include "learn/cluster/labels.h"

/* Where a node of the dendrogram stands in the condensed tree. */
typedef struct Standing {
    uint32_t size;
    uint32_t branch;
    double lambda; /* at which it fell out of that branch, if it is too small to be one */
} Standing;

/* Mutual reachability ties all the time, so this looks at the plain distances, by which the links
 * are sorted. A sample of neighbouring pairs is enough. */
static double tied_share(const UniquePoints *unique, const Link *links) {
    const Points *points = &unique->tree.points;
    size_t tied = 0;
    size_t count = 0;
    for (size_t index = 1; index + 1 < unique->count; index += size_blocks(unique->count, 4096)) {
        tied += dendrogram_ties(
            points_exact_surrogate(points, links[index - 1].first, links[index - 1].second),
            points_exact_surrogate(points, links[index].first, links[index].second));
        count++;
    }
    return (double)tied / (double)size_max(count, 1);
}

Status hdbscan_reach(const Matrix *matrix, const HdbscanOptions *options, Arena *arena,
                     Reachability *reachability, Task *task) {
    SCRATCH(scratch);
    UniquePoints unique;
    const size_t min_samples = options->min_samples ?: options->min_cluster_size;
    TRY(unique_points_for_density(matrix, options->metric, min_samples, options->exact, "HDBSCAN",
                                  scratch, &unique, task));
    Link *links = ARENA_ARRAY(scratch, Link, unique.count);
    double *cores = ARENA_ARRAY(scratch, double, unique.count);
    TRY(arena_check(scratch, &task->error));

    TRY(links_spanning(&unique, size_min(min_samples, unique.rows), cores, links, task));
    reachability->approximate = unique.lists.approximate;
    reachability->tied_share = tied_share(&unique, links);
    return links_to_dendrogram(&unique, links, cores, arena, &reachability->tree, task);
}

static void leave_branch(Branch *branch, size_t rows, double lambda) {
    if (lambda > branch->birth) {
        branch->stability += (double)rows * (lambda - branch->birth);
    }
    if (isfinite(lambda)) {
        branch->death = lambda;
    }
}

/* Undoes one merge. A branch splits only if both parts are large enough; a smaller part falls out.
 */
static void undo_merge(Hdbscan *fit, const Standing *whole, Standing *const parts[2], double lambda,
                       size_t least) {
    const bool splits = parts[0]->size >= least && parts[1]->size >= least;
    Branch *branch = &fit->branches[whole->branch];
    if (splits) {
        branch->first_child = fit->branch_count;
    }

    for (size_t side = 0; side < 2; side++) {
        Standing *part = parts[side];
        part->branch = whole->branch;
        part->lambda = whole->size < least ? whole->lambda : lambda;
        if (whole->size >= least && (splits || part->size < least)) {
            leave_branch(branch, part->size, lambda);
        }
        if (splits) {
            part->branch = (uint32_t)fit->branch_count++;
            fit->branches[part->branch] = (Branch){
                .parent = whole->branch, .size = part->size, .birth = lambda, .death = lambda};
        }
    }
}

static Status condense(const Dendrogram *tree, size_t least, Hdbscan *fit, Error *error) {
    SCRATCH(scratch);
    const size_t rows = tree->leaves;
    Standing *nodes = ARENA_ARRAY(scratch, Standing, 2 * rows);
    TRY(arena_check(scratch, error));

    for (size_t row = 0; row < rows; row++) {
        nodes[row].size = 1;
    }
    for (size_t index = 0; index + 1 < rows; index++) {
        const Merge *merge = &tree->merges[index];
        nodes[rows + index].size = nodes[merge->left].size + nodes[merge->right].size;
    }

    fit->branches[fit->branch_count++] = (Branch){.size = rows};
    for (size_t index = rows - 1; index-- > 0;) {
        const Merge *merge = &tree->merges[index];
        Standing *const parts[2] = {&nodes[merge->left], &nodes[merge->right]};
        undo_merge(fit, &nodes[rows + index], parts,
                   merge->height > 0 ? 1 / merge->height : (double)INFINITY, least);
    }

    for (size_t row = 0; row < rows; row++) {
        fit->branch_of[row] = nodes[row].branch;
        fit->lambdas[row] = nodes[row].lambda;
    }
    return STATUS_OK;
}

/* Labels each branch with the number of the chosen branch that covers it. */
static Status choose_branches(const Hdbscan *fit, HdbscanSelection selection, Error *error) {
    SCRATCH(scratch);
    double *best = ARENA_ARRAY(scratch, double, fit->branch_count);
    TRY(arena_check(scratch, error));

    for (size_t index = fit->branch_count - 1; index > 0; index--) {
        Branch *branch = &fit->branches[index];
        const size_t child = branch->first_child;
        const double below = child == 0 ? 0 : best[child] + best[child + 1];
        branch->chosen =
            child == 0 || (selection == HDBSCAN_EXCESS_OF_MASS && branch->stability >= below);
        best[index] = branch->chosen ? branch->stability : below;
    }
    for (size_t index = 1; index < fit->branch_count; index++) {
        Branch *branch = &fit->branches[index];
        const int32_t inherited = fit->branches[branch->parent].label;
        branch->chosen = branch->chosen && inherited == 0;
        branch->label = branch->chosen ? (int32_t)index : inherited;
    }
    return STATUS_OK;
}

Status hdbscan_select(const Dendrogram *tree, const HdbscanOptions *options, Arena *arena,
                      Hdbscan *fit, Error *error) {
    SCRATCH(scratch);
    const size_t rows = tree->leaves;
    const size_t most_branches = 2 * (rows / options->min_cluster_size) + 1;
    int32_t *labels = ARENA_ARRAY(arena, int32_t, rows);
    int32_t *renumbered = ARENA_ARRAY(scratch, int32_t, most_branches + 1);
    *fit = (Hdbscan){
        .branches = ARENA_ARRAY(arena, Branch, most_branches),
        .reaches = ARENA_ARRAY(arena, double, most_branches),
        .strengths = ARENA_ARRAY(arena, double, rows),
        .branch_of = ARENA_ARRAY(arena, uint32_t, rows),
        .lambdas = ARENA_ARRAY(arena, double, rows),
    };
    TRY(arena_check(scratch, error));
    TRY(arena_check(arena, error));

    TRY(condense(tree, options->min_cluster_size, fit, error));
    TRY(choose_branches(fit, options->selection, error));
    for (size_t row = 0; row < rows; row++) {
        labels[row] = fit->branches[fit->branch_of[row]].label;
        if (labels[row] != 0) {
            const double death = fit->branches[labels[row]].death;
            fit->strengths[row] = fit->lambdas[row] >= death ? 1 : fit->lambdas[row] / death;
        }
    }

    TRY(labels_normalise(labels, rows, fit->branch_count, renumbered, arena, &fit->clustering,
                         error));
    for (size_t index = 0; index < fit->branch_count; index++) {
        Branch *branch = &fit->branches[index];
        branch->label = renumbered[branch->label];
        if (branch->chosen) {
            fit->reaches[branch->label] = 1 / branch->birth;
        }
    }
    return STATUS_OK;
}

static Status refit(const void *options, const Sample *sample, UNUSED uint64_t seed, Arena *arena,
                    Clustering *clustering, Task *task) {
    SCRATCH(scratch);
    Reachability reachability;
    Hdbscan fit;
    TRY(hdbscan_reach(&sample->matrix, options, scratch, &reachability, task));
    TRY(hdbscan_select(&reachability.tree, options, arena, &fit, &task->error));
    *clustering = fit.clustering;
    return STATUS_OK;
}

Clusterer hdbscan_clusterer(const HdbscanOptions *options) {
    return (Clusterer){
        .fit = refit, .options = options, .shape = CLUSTER_CONNECTED, .metric = options->metric};
}
