/* Finding a cluster's nearest among its candidates (agglomerate.h). Under these linkages the
 * dissimilarity to a merged cluster is at least that to the nearer of its parts, so an old bound
 * stays a bound. */
#include "agglomerate.h"

#include "base/macros.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "num/neighbours.h"
#include "pairwise_kernel.h"

#include <string.h>

enum {
    SEEN_SLOTS = 512,
    BLOCK_CLUSTERS = 64,
    NARROW_COLUMNS = 12,
    WARD_CANDIDATES = 16,
    CANDIDATES_PER_COLUMN = 6,
    FEWEST_CANDIDATES = 24,
    MOST_CANDIDATES = 96,
    ALL_CANDIDATES = 8000000, /* in a long table, which gives each point fewer */
};

/* A total that was cut short must give a dissimilarity beyond the cutoff, however the division
 * rounds. */
static const double limit_slack = 1 + 1e-12;

/* The more columns, the more clusters are about equally near, and the dearer a search. */
static size_t candidates_per_point(const Agglomeration *all) {
    const size_t columns = all->centroids.columns;
    if (all->linkage == LINKAGE_WARD) {
        return columns <= NARROW_COLUMNS ? 1 : WARD_CANDIDATES;
    }
    const size_t wanted =
        size_min(size_max(CANDIDATES_PER_COLUMN * columns, FEWEST_CANDIDATES), MOST_CANDIDATES);
    return size_min(wanted, size_max(ALL_CANDIDATES / all->unique->count, WARD_CANDIDATES));
}

static Candidate *candidates_of(const Agglomeration *all, size_t point) {
    return all->candidates + point * all->most_candidates;
}

static Stretch whole_of(const Agglomeration *all, uint32_t cluster) {
    return (Stretch){cluster, all->clusters[cluster].last_point};
}

/* What a candidate's total is divided by to give the dissimilarity. */
static double divisor(const Agglomeration *all, uint32_t own, uint32_t other) {
    return all->linkage == LINKAGE_AVERAGE ? all->clusters[own].size * all->clusters[other].size
                                           : 1;
}

void candidate_lists_set(const Agglomeration *all, uint32_t own, const uint32_t *others,
                         const double *dissimilarities, size_t count) {
    for (size_t place = 0, point = own; place < count; place++) {
        if (all->candidate_counts[point] == all->most_candidates) {
            point = all->next_point[point];
        }
        candidates_of(all, point)[all->candidate_counts[point]++] = (Candidate){
            .bound = dissimilarities[place],
            .total = dissimilarities[place] * divisor(all, own, others[place]),
            .own = whole_of(all, own),
            .other = whole_of(all, others[place]),
        };
    }
    all->clusters[own].cutoff = dissimilarities[count - 1];
}

Status candidate_lists_start(Agglomeration *all, Arena *arena, Task *task) {
    SCRATCH(scratch);
    const size_t count = all->unique->count;
    const size_t length = size_min(candidates_per_point(all), count - 1);
    TRY(memory_require(
        (double)(count * length) * (sizeof(Candidate) + sizeof(uint32_t) + sizeof(double)),
        "This linkage", "Keep fewer rows with 'filter', or use linkage=single.", &task->error));

    uint32_t *others = arena_allocate(scratch, count, length * sizeof *others);
    double *dissimilarities = arena_allocate(scratch, count, length * sizeof *dissimilarities);
    all->kernels = KERNEL_CHOOSE(pairwise_kernels);
    all->most_candidates = length;
    all->candidates = arena_allocate(arena, count, length * sizeof(Candidate));
    all->candidate_counts = ARENA_ARRAY(arena, uint32_t, count);
    TRY(arena_check(scratch, &task->error));
    TRY(arena_check(arena, &task->error));
    TRY(unique_points_neighbours(
        all->unique, &(Neighbours){all->unique->count, length, others, dissimilarities}, task));

    for (uint32_t point = 0; point < count; point++, others += length, dissimilarities += length) {
        TRY(task_check(task));

        /* Ward's dissimilarity to a point with copies is greater still. */
        for (size_t place = 0; place < length; place++) {
            dissimilarities[place] =
                all->linkage == LINKAGE_WARD
                    ? ward_dissimilarity(all->clusters[point].size, 1, dissimilarities[place])
                    : metric_from_surrogate(all->unique->tree.points.metric,
                                            dissimilarities[place]);
        }
        candidate_lists_set(all, point, others, dissimilarities, length);
    }
    return STATUS_OK;
}

/* Points along a cluster's list, from `first` to before `end`. */
typedef struct Span {
    uint32_t first;
    uint32_t end;
} Span;

/* Moves the front of the span into the batch; false if there was nothing left. */
static bool take_batch(const Agglomeration *all, Span *span, PointBatch *batch) {
    size_t count = 0;
    for (; span->first != span->end && count < POINT_BATCH; count++) {
        batch->rows[count] = kdtree_row(&all->unique->tree, span->first);
        batch->copies[count] = unique_points_copies(all->unique, span->first);
        span->first = all->next_point[span->first];
    }
    batch->count = count;
    return count > 0;
}

/* Takes the pairs between two spans into the candidate's total, until that passes `limit`. */
static void add_pairs(const Agglomeration *all, Span own, Span other, double limit,
                      Candidate *candidate) {
    const Points *points = &all->unique->tree.points;
    PointBatch first;
    PointBatch second;

    while (other.first != other.end && candidate->total <= limit && take_batch(all, &own, &first)) {
        for (Span rest = other; candidate->total <= limit && take_batch(all, &rest, &second);) {
            const PairTotals totals =
                first.count <= second.count
                    ? all->kernels->cross(&first, &second, points->columns, points->metric)
                    : all->kernels->cross(&second, &first, points->columns, points->metric);
            candidate->total = all->linkage == LINKAGE_AVERAGE
                                   ? candidate->total + totals.sum
                                   : fmax(candidate->total, totals.greatest);
        }
    }
}

/* Brings the total up to date, unless the dissimilarity turns out to lie beyond the cutoff. */
static void extend_total(const Agglomeration *all, uint32_t own, uint32_t other,
                         Candidate *candidate) {
    const double limit = all->clusters[own].cutoff * divisor(all, own, other) * limit_slack;
    const uint32_t own_after = all->next_point[candidate->own.last];
    const uint32_t other_after = all->next_point[candidate->other.last];
    const Span measured = {candidate->own.first, own_after};
    const Span whole = {other, NO_CLUSTER};

    add_pairs(all, (Span){own, candidate->own.first}, whole, limit, candidate);
    add_pairs(all, (Span){own_after, NO_CLUSTER}, whole, limit, candidate);
    add_pairs(all, measured, (Span){other, candidate->other.first}, limit, candidate);
    add_pairs(all, measured, (Span){other_after, NO_CLUSTER}, limit, candidate);
}

static void measure_candidate(const Agglomeration *all, uint32_t own, uint32_t other,
                              Candidate *candidate) {
    if (all->linkage == LINKAGE_WARD) {
        const double squared =
            metric_squared_distance(matrix_row(&all->centroids, own),
                                    matrix_row(&all->centroids, other), all->centroids.columns);
        candidate->bound =
            ward_dissimilarity(all->clusters[own].size, all->clusters[other].size, squared);
    } else {
        extend_total(all, own, other, candidate);
        candidate->bound = candidate->total / divisor(all, own, other);
    }
    candidate->own = whole_of(all, own);
    candidate->other = whole_of(all, other);
}

/* Measures the candidates that could beat the nearest so far, and drops those that repeat another
 * or lie within the cluster. */
static void search_list(const Agglomeration *all, uint32_t point, uint32_t *seen) {
    const uint32_t own = all->owners[point];
    Cluster *cluster = &all->clusters[own];
    Candidate *candidates = candidates_of(all, point);
    uint32_t kept = 0;

    for (size_t place = 0; place < all->candidate_counts[point]; place++) {
        Candidate candidate = candidates[place];
        const uint32_t other = all->owners[candidate.other.first];
        if (other == own || seen[other % SEEN_SLOTS] == other) {
            continue;
        }
        if (candidate.bound < cluster->dissimilarity || cluster->nearest == NO_CLUSTER) {
            seen[other % SEEN_SLOTS] = other;
            measure_candidate(all, own, other, &candidate);
            if (candidate.bound < cluster->dissimilarity ||
                (candidate.bound == cluster->dissimilarity && other < cluster->nearest)) {
                cluster->dissimilarity = candidate.bound;
                cluster->nearest = other;
            }
        }
        candidates[kept] = candidate;
        kept += candidate.bound <= cluster->cutoff;
    }
    all->candidate_counts[point] = kept;
}

static Status search_range(void *context, size_t begin, size_t end, Task *task) {
    const Agglomeration *all = context;
    for (size_t item = begin; item < end; item++) {
        const uint32_t own = all->queue[item];
        uint32_t seen[SEEN_SLOTS];
        memset(seen, 0xFF, sizeof seen);

        all->clusters[own].dissimilarity = all->clusters[own].cutoff;
        for (uint32_t point = own; point != NO_CLUSTER; point = all->next_point[point]) {
            TRY(task_check(task));
            search_list(all, point, seen);
        }
    }
    return STATUS_OK;
}

Status candidate_lists_search(Agglomeration *all, Task *task) {
    return parallel_blocks(task, all->queue_length, BLOCK_CLUSTERS, search_range, all);
}

/* The least dissimilarity from a merged cluster, given those from a part and from the rest, which
 * makes up `share` of it. */
static double merged_bound(Linkage linkage, double part, double rest, double share) {
    return linkage == LINKAGE_COMPLETE ? fmax(part, rest) : part + share * (rest - part);
}

/* The other part may be as near as its cutoff to this part's candidates. */
static void lower_bounds(const Agglomeration *all, uint32_t part, double cutoff, double share) {
    for (uint32_t point = part; point != NO_CLUSTER; point = all->next_point[point]) {
        Candidate *candidates = candidates_of(all, point);
        for (size_t place = 0; place < all->candidate_counts[point]; place++) {
            if (candidates[place].bound > cutoff) {
                candidates[place].bound =
                    merged_bound(all->linkage, candidates[place].bound, cutoff, share);
            }
        }
    }
}

void candidate_lists_unite(const Agglomeration *all, uint32_t kept, uint32_t gone) {
    Cluster *whole = &all->clusters[kept];
    const Cluster *part = &all->clusters[gone];
    const double share = part->size / (whole->size + part->size);

    if (whole->cutoff > part->cutoff) {
        lower_bounds(all, kept, part->cutoff, share);
    } else {
        lower_bounds(all, gone, whole->cutoff, 1 - share);
    }
    whole->cutoff = merged_bound(all->linkage, whole->cutoff, part->cutoff, share);
}
