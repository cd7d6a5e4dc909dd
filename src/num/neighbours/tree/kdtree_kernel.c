#include "kdtree_kernel.h"

#include "lane_lists.h"
#include "num/tile.h"

enum {
    MOST_DEPTH = 34,
    WHOLE_NODE_TALLY = 128, /* a smaller tally is reached sooner by scanning a few leaves */
};

/* Room for the rounding of boxes' surrogates, and of weights and limits kept in single precision.
 */
static const double box_slack = 1 + 1e-9;
static const double float_slack = 1 + 1e-6;

typedef struct Walk {
    const KdTree *tree;
    const KdJob *job;
    Packet *packet;
    uint32_t open; /* the queries that have not ended */
    double bounds[PACKET_SIZE];
    double inners[PACKET_SIZE]; /* the surrogates within which points may be tallied */
    double weights[PACKET_SIZE];
    int32_t groups[PACKET_SIZE];
} Walk;

VECTOR_INLINE size_t first_of(uint32_t bits) {
    return (size_t)__builtin_ctz(bits);
}

static void load_packet(Walk *walk) {
    Packet *packet = walk->packet;
    const Points *packed = &packet->packed;

    for (size_t index = 0; index < packet->count; index++) {
        const KdQuery *query = &packet->queries[index];
        for (size_t column = 0; column < packed->columns; column++) {
            packet->columns[column * PACKET_SIZE + index] = query->row[column];
        }
        packed->norms[index] = points_pack_row(packed, query->row, points_at(packed, index));
        walk->bounds[index] = query->bound;
        walk->inners[index] = walk->job->visit != NULL ? query->inner : query->bound;
        walk->weights[index] = walk->tree->weights != NULL ? (double)query->weight : 1;
        walk->groups[index] = query->group;
        walk->open |= (uint32_t)1 << index;
    }
}

/* The surrogate from a vector of queries to the nearest point of a box, or to its farthest corner.
 */
VECTOR_INLINE Doubles box_surrogates(const double *values, const double *box, size_t columns,
                                     bool manhattan, bool farthest) {
    Doubles surrogates = {0};
    for (size_t column = 0; column < columns; column++) {
        const Doubles value = doubles_load(values + column * PACKET_SIZE);
        const Doubles low = doubles_splat(box[2 * column]);
        const Doubles high = doubles_splat(box[2 * column + 1]);
        const Doubles difference = farthest ? doubles_max(value - low, high - value)
                                            : value - doubles_min(doubles_max(value, low), high);
        surrogates += manhattan ? doubles_abs(difference) : difference * difference;
    }
    return surrogates;
}

/* Those of `active` whose bound reaches the node's box, or if `farthest` whose inner surrogate
 * covers all of it. */
VECTOR_INLINE uint32_t test_box(const Walk *walk, size_t node, uint32_t active, bool manhattan,
                                bool farthest) {
    const KdTree *tree = walk->tree;
    const double *box = kdtree_box(tree, node);
    const double weight = (double)tree->nodes[node].largest_weight;
    const double slack = farthest ? 1 / box_slack : tree->weights ? float_slack : box_slack;
    const uint32_t lanes = (1U << DOUBLE_LANES) - 1;
    uint32_t passed = 0;

    for (uint32_t left = active; left != 0;) {
        const size_t first = first_of(left) / DOUBLE_LANES * DOUBLE_LANES;
        const Doubles surrogates = box_surrogates(walk->packet->columns + first, box,
                                                  tree->points.columns, manhattan, farthest);
        const Doubles limits = doubles_load((farthest ? walk->inners : walk->bounds) + first) *
                               slack * (doubles_load(walk->weights + first) + weight);
        passed |= longs_bits(surrogates <= limits) << first;
        left &= ~(lanes << first);
    }
    return passed & active;
}

VECTOR_INLINE uint32_t outside_group(const Walk *walk, int32_t group) {
    if (walk->tree->groups == NULL || group == KD_MIXED) {
        return UINT32_MAX;
    }
    uint32_t outside = 0;
    for (size_t first = 0; first < PACKET_SIZE && group != KD_HIDDEN; first += FLOAT_LANES) {
        outside |= ints_bits(ints_load(walk->groups + first) != group) << first;
    }
    return outside;
}

VECTOR_INLINE void add_to_tally(Walk *walk, size_t index, size_t begin, size_t end) {
    KdQuery *query = &walk->packet->queries[index];
    query->tally += walk->job->totals[end] - walk->job->totals[begin];
    if (query->tally >= walk->job->enough) {
        walk->open &= ~((uint32_t)1 << index);
    }
}

/* `sure` are among the `hits`, and need no second look. */
static void tally_hits(Walk *walk, size_t index, size_t first, uint32_t hits, uint32_t sure) {
    const Points *points = &walk->tree->points;
    const uint32_t *totals = walk->job->totals;
    KdQuery *query = &walk->packet->queries[index];

    if (first + TILE_WIDTH <= points->rows &&
        totals[first + TILE_WIDTH] - totals[first] == TILE_WIDTH) {
        query->tally += (size_t)__builtin_popcount(sure);
        add_to_tally(walk, index, first, first);
        hits &= ~sure;
    }
    for (; hits != 0; hits &= hits - 1) {
        const size_t position = first + first_of(hits);
        if ((sure >> first_of(hits) & 1) != 0 ||
            metric_surrogate(points->metric, query->row, kdtree_row(walk->tree, position),
                             points->columns) <= query->bound) {
            add_to_tally(walk, index, position, position + 1);
        }
    }
}

static void visit_hits(Walk *walk, size_t index, size_t first, uint32_t hits) {
    const KdTree *tree = walk->tree;
    KdQuery *query = &walk->packet->queries[index];

    for (; hits != 0 && query->bound >= 0; hits &= hits - 1) {
        const size_t position = first + first_of(hits);
        const double surrogate = metric_surrogate(tree->points.metric, query->row,
                                                  kdtree_row(tree, position), tree->points.columns);
        if (tree->weights != NULL || surrogate <= query->bound) {
            walk->job->visit(walk->job->context, query, position, surrogate);
        }
    }
    walk->bounds[index] = query->bound;
    if (query->bound < 0) {
        walk->open &= ~((uint32_t)1 << index);
    }
}

VECTOR_INLINE float packed_bound(const Walk *walk, double surrogate) {
    return points_pack_surrogate(&walk->tree->points, surrogate * float_slack);
}

/* Which of a query's surrogates in the tile may be within its bound, for points that it can see. */
VECTOR_INLINE uint32_t screen(const Walk *walk, size_t index, const Floats *surrogates,
                              size_t first, float bound, float error) {
    const KdTree *tree = walk->tree;
    uint32_t hits = 0;
    VECTOR_UNROLL
    for (size_t vector = 0; vector < TILE_VECTORS; vector++) {
        const size_t position = first + vector * FLOAT_LANES;
        Floats limits = floats_splat(bound);
        if (tree->weights != NULL) {
            limits *= floats_load(tree->weights + position) + (float)walk->weights[index];
        }
        Ints passed = surrogates[vector] <= limits + error;
        if (tree->groups != NULL) {
            const Ints groups = ints_load(tree->groups + position);
            passed &= (groups != walk->groups[index]) & (groups != KD_HIDDEN);
        }
        hits |= ints_bits(passed) << (vector * FLOAT_LANES);
    }
    return hits;
}

/* Scans a leaf for `count` queries; the spare places of `chosen` repeat one of them. */
VECTOR_INLINE void scan_leaf(Walk *walk, const KdNode *leaf, const size_t *chosen, size_t count,
                             bool manhattan) {
    const Points *points = &walk->tree->points;
    TileQueries queries;
    float bounds[TILE_ROWS];
    float errors[TILE_ROWS];
    float inners[TILE_ROWS];
    uint32_t members = 0;

    VECTOR_UNROLL
    for (size_t row = 0; row < TILE_ROWS; row++) {
        queries.values[row] = points_at(&walk->packet->packed, chosen[row]);
        queries.norms[row] = walk->packet->packed.norms[chosen[row]];
        bounds[row] = packed_bound(walk, walk->bounds[chosen[row]]);
        errors[row] = points_error(points, queries.norms[row], leaf->largest_norm);
        inners[row] = packed_bound(walk, walk->inners[chosen[row]]) * 0.99999F - errors[row];
        members |= (uint32_t)1 << chosen[row];
    }

    for (size_t first = leaf->begin; first < leaf->end && (walk->open & members) != 0;
         first += TILE_WIDTH) {
        const Tile tile = manhattan ? tile_manhattan(&queries, points, first)
                                    : tile_screen_squared(&queries, points, first);
        uint32_t hits[TILE_ROWS];
        uint32_t sure[TILE_ROWS] = {0};
        uint32_t any = 0;
        VECTOR_UNROLL
        for (size_t row = 0; row < TILE_ROWS; row++) {
            hits[row] =
                screen(walk, chosen[row], tile.surrogates[row], first, bounds[row], errors[row]);
            any |= hits[row];
            if (walk->job->totals != NULL) {
                sure[row] = hits[row] & tile_within(&tile, row, inners[row]);
            }
        }

        for (size_t row = 0; any != 0 && row < count; row++) {
            const uint32_t visited = walk->job->visit != NULL ? hits[row] & ~sure[row] : 0;
            if (walk->job->totals != NULL) {
                tally_hits(walk, chosen[row], first, hits[row] & ~visited, sure[row]);
            }
            if (visited != 0) {
                visit_hits(walk, chosen[row], first, visited);
                bounds[row] = packed_bound(walk, walk->bounds[chosen[row]]);
            }
        }
    }
}

VECTOR_INLINE void scan_for_all(Walk *walk, const KdNode *leaf, uint32_t active, bool manhattan) {
    while (active != 0) {
        size_t chosen[TILE_ROWS];
        size_t count = 0;
        const size_t spare = first_of(active);
        VECTOR_UNROLL
        for (size_t row = 0; row < TILE_ROWS; row++) {
            chosen[row] = active != 0 ? first_of(active) : spare;
            count += active != 0;
            active &= active - 1;
        }
        scan_leaf(walk, leaf, chosen, count, manhattan);
    }
}

VECTOR_INLINE void list_for_all(Walk *walk, const KdNode *leaf, uint32_t active, bool manhattan) {
    for (size_t first = 0; first < PACKET_SIZE; first += DOUBLE_LANES) {
        if ((active >> first) % (1U << DOUBLE_LANES) != 0) {
            doubles_store(walk->bounds + first,
                          lane_lists_scan(walk->tree, leaf, walk->packet, first, walk->job->listed,
                                          manhattan));
        }
    }
}

/* The child on the side of the first active query. */
VECTOR_INLINE size_t nearer_child(const Walk *walk, size_t node, uint32_t active) {
    const size_t column = walk->tree->nodes[node].split_column;
    const double value = walk->packet->columns[column * PACKET_SIZE + first_of(active)];
    const double left_end = kdtree_box(walk->tree, 2 * node)[2 * column + 1];
    const double right_start = kdtree_box(walk->tree, 2 * node + 1)[2 * column];
    return 2 * node + (value - left_end > right_start - value);
}

VECTOR_INLINE Status walk_tree(Walk *walk, bool manhattan, Task *task) {
    const KdTree *tree = walk->tree;
    size_t nodes[MOST_DEPTH] = {KD_ROOT};
    uint32_t actives[MOST_DEPTH] = {walk->open};

    for (size_t depth = 1; depth > 0 && walk->open != 0;) {
        const size_t index = nodes[--depth];
        const KdNode *node = &tree->nodes[index];
        uint32_t active = actives[depth] & walk->open & outside_group(walk, node->group);
        active = test_box(walk, index, active, manhattan, false);

        if (walk->job->enough >= WHOLE_NODE_TALLY) {
            uint32_t covering = test_box(walk, index, active, manhattan, true);
            for (active &= ~covering; covering != 0; covering &= covering - 1) {
                add_to_tally(walk, first_of(covering), node->begin, node->end);
            }
        }
        if (active == 0) {
            continue;
        }

        if (index < tree->leaves) {
            const size_t nearer = nearer_child(walk, index, active);
            nodes[depth] = nearer ^ 1;
            actives[depth++] = active;
            nodes[depth] = nearer;
            actives[depth++] = active;
            continue;
        }

        TRY(task_check(task));
        if (walk->job->listed > 0) {
            list_for_all(walk, node, active, manhattan);
        } else {
            scan_for_all(walk, node, active, manhattan);
        }
    }
    return STATUS_OK;
}

static Status walk_packet(const KdTree *tree, const KdJob *job, Packet *packet, Task *task) {
    Walk walk = {.tree = tree, .job = job, .packet = packet};
    load_packet(&walk);
    return tree->points.metric == METRIC_MANHATTAN ? walk_tree(&walk, true, task)
                                                   : walk_tree(&walk, false, task);
}

const KdKernels KERNEL_NAME(kd_kernels) = {walk_packet};
