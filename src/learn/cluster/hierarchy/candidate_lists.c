/* Finding a cluster's nearest among its leads (agglomerate.h). Under these linkages the gap to a
 * merged cluster is at least that to the nearer of its parts, so an old bound stays a bound. */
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
    WARD_LEADS = 16,
    LEADS_PER_COLUMN = 6,
    FEWEST_LEADS = 24,
    MOST_LEADS = 96,
    ALL_LEADS = 8000000, /* in a long table, which gives each site fewer */
};

/* A total that was cut short must give a gap beyond the horizon, however the division rounds. */
static const double limit_slack = 1 + 1e-12;

/* The more columns, the more clusters are about equally near, and the dearer a search. */
static size_t leads_per_site(const Agglomeration *all) {
    const size_t columns = all->centroids.columns;
    if (all->linkage == LINKAGE_WARD) {
        return columns <= NARROW_COLUMNS ? 1 : WARD_LEADS;
    }
    const size_t wanted = size_min(size_max(LEADS_PER_COLUMN * columns, FEWEST_LEADS), MOST_LEADS);
    return size_min(wanted, size_max(ALL_LEADS / all->sites->count, WARD_LEADS));
}

static Lead *leads_of(const Agglomeration *all, size_t site) {
    return all->leads + site * all->most_leads;
}

static Stretch whole_of(const Agglomeration *all, uint32_t cluster) {
    return (Stretch){cluster, all->clusters[cluster].last_site};
}

/* What a lead's total is divided by to give the gap. */
static double divisor(const Agglomeration *all, uint32_t own, uint32_t other) {
    return all->linkage == LINKAGE_AVERAGE ? all->clusters[own].size * all->clusters[other].size
                                           : 1;
}

void leads_set(const Agglomeration *all, uint32_t own, const uint32_t *others, const double *gaps,
               size_t count) {
    for (size_t place = 0, site = own; place < count; place++) {
        if (all->lead_counts[site] == all->most_leads) {
            site = all->next_site[site];
        }
        leads_of(all, site)[all->lead_counts[site]++] = (Lead){
            .bound = gaps[place],
            .total = gaps[place] * divisor(all, own, others[place]),
            .own = whole_of(all, own),
            .other = whole_of(all, others[place]),
        };
    }
    all->clusters[own].horizon = gaps[count - 1];
}

Status leads_start(Agglomeration *all, Arena *arena, Task *task) {
    SCRATCH(scratch);
    const size_t count = all->sites->count;
    const size_t length = size_min(leads_per_site(all), count - 1);
    TRY(memory_require(
        (double)(count * length) * (sizeof(Lead) + sizeof(uint32_t) + sizeof(double)),
        "This linkage", "Keep fewer rows with 'filter', or use linkage=single.", &task->error));

    uint32_t *others = arena_allocate(scratch, count, length * sizeof *others);
    double *gaps = arena_allocate(scratch, count, length * sizeof *gaps);
    all->kernels = KERNEL_CHOOSE(pairwise_kernels);
    all->most_leads = length;
    all->leads = arena_allocate(arena, count, length * sizeof(Lead));
    all->lead_counts = ARENA_ARRAY(arena, uint32_t, count);
    TRY(arena_check(scratch, &task->error));
    TRY(arena_check(arena, &task->error));
    TRY(neighbours_in_tree(&all->sites->tree, length, others, gaps, task));

    for (uint32_t site = 0; site < count; site++, others += length, gaps += length) {
        TRY(task_check(task));

        /* Ward's gap to a site with copies is greater still. */
        for (size_t place = 0; place < length; place++) {
            gaps[place] = all->linkage == LINKAGE_WARD
                              ? ward_gap(all->clusters[site].size, 1, gaps[place])
                              : metric_from_cost(all->sites->tree.points.metric, gaps[place]);
        }
        leads_set(all, site, others, gaps, length);
    }
    return STATUS_OK;
}

/* Sites along a cluster's list, from `first` to before `end`. */
typedef struct Span {
    uint32_t first;
    uint32_t end;
} Span;

/* Moves the front of the span into the batch; false if there was nothing left. */
static bool take_batch(const Agglomeration *all, Span *span, SiteBatch *batch) {
    size_t count = 0;
    for (; span->first != span->end && count < SITE_BATCH; count++) {
        batch->rows[count] = kdtree_row(&all->sites->tree, span->first);
        batch->copies[count] = sites_copies(all->sites, span->first);
        span->first = all->next_site[span->first];
    }
    batch->count = count;
    return count > 0;
}

/* Takes the pairs between two spans into the lead's total, until that passes `limit`. */
static void add_pairs(const Agglomeration *all, Span own, Span other, double limit, Lead *lead) {
    const Points *points = &all->sites->tree.points;
    SiteBatch first;
    SiteBatch second;

    while (other.first != other.end && lead->total <= limit && take_batch(all, &own, &first)) {
        for (Span rest = other; lead->total <= limit && take_batch(all, &rest, &second);) {
            const PairTotals totals =
                first.count <= second.count
                    ? all->kernels->cross(&first, &second, points->columns, points->metric)
                    : all->kernels->cross(&second, &first, points->columns, points->metric);
            lead->total = all->linkage == LINKAGE_AVERAGE ? lead->total + totals.sum
                                                          : fmax(lead->total, totals.greatest);
        }
    }
}

/* Brings the total up to date, unless the gap turns out to lie beyond the horizon. */
static void extend_total(const Agglomeration *all, uint32_t own, uint32_t other, Lead *lead) {
    const double limit = all->clusters[own].horizon * divisor(all, own, other) * limit_slack;
    const uint32_t own_after = all->next_site[lead->own.last];
    const uint32_t other_after = all->next_site[lead->other.last];
    const Span measured = {lead->own.first, own_after};
    const Span whole = {other, NO_CLUSTER};

    add_pairs(all, (Span){own, lead->own.first}, whole, limit, lead);
    add_pairs(all, (Span){own_after, NO_CLUSTER}, whole, limit, lead);
    add_pairs(all, measured, (Span){other, lead->other.first}, limit, lead);
    add_pairs(all, measured, (Span){other_after, NO_CLUSTER}, limit, lead);
}

static void measure_lead(const Agglomeration *all, uint32_t own, uint32_t other, Lead *lead) {
    if (all->linkage == LINKAGE_WARD) {
        const double cost = metric_cost(METRIC_EUCLIDEAN, matrix_row(&all->centroids, own),
                                        matrix_row(&all->centroids, other), all->centroids.columns);
        lead->bound = ward_gap(all->clusters[own].size, all->clusters[other].size, cost);
    } else {
        extend_total(all, own, other, lead);
        lead->bound = lead->total / divisor(all, own, other);
    }
    lead->own = whole_of(all, own);
    lead->other = whole_of(all, other);
}

/* Measures the leads that could beat the nearest so far, and drops those that lead nowhere new. */
static void follow_list(const Agglomeration *all, uint32_t site, uint32_t *seen) {
    const uint32_t own = all->owners[site];
    Cluster *cluster = &all->clusters[own];
    Lead *leads = leads_of(all, site);
    uint32_t kept = 0;

    for (size_t place = 0; place < all->lead_counts[site]; place++) {
        Lead lead = leads[place];
        const uint32_t other = all->owners[lead.other.first];
        if (other == own || seen[other % SEEN_SLOTS] == other) {
            continue;
        }
        if (lead.bound < cluster->gap || cluster->nearest == NO_CLUSTER) {
            seen[other % SEEN_SLOTS] = other;
            measure_lead(all, own, other, &lead);
            if (lead.bound < cluster->gap ||
                (lead.bound == cluster->gap && other < cluster->nearest)) {
                cluster->gap = lead.bound;
                cluster->nearest = other;
            }
        }
        leads[kept] = lead;
        kept += lead.bound <= cluster->horizon;
    }
    all->lead_counts[site] = kept;
}

static Status follow_range(void *context, size_t begin, size_t end, Task *task) {
    const Agglomeration *all = context;
    for (size_t item = begin; item < end; item++) {
        const uint32_t own = all->queue[item];
        uint32_t seen[SEEN_SLOTS];
        memset(seen, 0xFF, sizeof seen);

        all->clusters[own].gap = all->clusters[own].horizon;
        for (uint32_t site = own; site != NO_CLUSTER; site = all->next_site[site]) {
            TRY(task_check(task));
            follow_list(all, site, seen);
        }
    }
    return STATUS_OK;
}

Status leads_follow(Agglomeration *all, Task *task) {
    return parallel_blocks(task, all->queue_length, BLOCK_CLUSTERS, follow_range, all);
}

/* The least gap from a merged cluster, given those from a part and from the rest, which makes up
 * `share` of it. */
static double merged_bound(Linkage linkage, double part, double rest, double share) {
    return linkage == LINKAGE_COMPLETE ? fmax(part, rest) : part + share * (rest - part);
}

/* The other part may be as near as its horizon to where this part's leads go. */
static void lower_bounds(const Agglomeration *all, uint32_t part, double horizon, double share) {
    for (uint32_t site = part; site != NO_CLUSTER; site = all->next_site[site]) {
        Lead *leads = leads_of(all, site);
        for (size_t place = 0; place < all->lead_counts[site]; place++) {
            if (leads[place].bound > horizon) {
                leads[place].bound = merged_bound(all->linkage, leads[place].bound, horizon, share);
            }
        }
    }
}

void leads_unite(const Agglomeration *all, uint32_t kept, uint32_t gone) {
    Cluster *whole = &all->clusters[kept];
    const Cluster *part = &all->clusters[gone];
    const double share = part->size / (whole->size + part->size);

    if (whole->horizon > part->horizon) {
        lower_bounds(all, kept, part->horizon, share);
    } else {
        lower_bounds(all, gone, whole->horizon, 1 - share);
    }
    whole->horizon = merged_bound(all->linkage, whole->horizon, part->horizon, share);
}
