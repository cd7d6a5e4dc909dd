/* Lists of the nearest points, one in each lane of a vector, for kdtree_kernel.c.
 *
 * In a few dimensions most of a search goes into keeping its list in order. Here a point is offered
 * to a vector of lists at once, and without a branch. */
#pragma once

#include "kdtree_kernel.h"
#include "num/vector.h"

typedef struct Entries {
    Doubles surrogates;
    Doubles rows;
} Entries;

VECTOR_INLINE Entries entries_load(const double *place) {
    return (Entries){doubles_load(place), doubles_load(place + PACKET_SIZE)};
}

VECTOR_INLINE Longs entries_precede(Entries first, Entries second) {
    return (first.surrogates < second.surrogates) |
           ((first.surrogates == second.surrogates) & (first.rows < second.rows));
}

/* `lists` is the first lane's place in Packet.lists. In each lane the first entry that yields takes
 * the offered one, and every later one takes the entry before it. */
VECTOR_INLINE void lane_lists_insert(double *lists, size_t k, Entries offered) {
    Entries carried = offered;
    for (double *place = lists; place < lists + k * LIST_STEP; place += LIST_STEP) {
        const Entries held = entries_load(place);
        const Longs yields = entries_precede(offered, held);
        doubles_store(place, doubles_select(yields, carried.surrogates, held.surrogates));
        doubles_store(place + PACKET_SIZE, doubles_select(yields, carried.rows, held.rows));
        carried = (Entries){doubles_select(yields, held.surrogates, offered.surrogates),
                            doubles_select(yields, held.rows, offered.rows)};
    }
}

/* Offers a leaf's points to the vector of queries from `first` on, and returns their new bounds.
 * With so few columns these sums are metric_surrogate's, to the bit. */
VECTOR_INLINE Doubles lane_lists_scan(const KdTree *tree, const KdNode *leaf, const Packet *packet,
                                      size_t first, size_t k, bool manhattan) {
    double *lists = packet->lists + first;
    const double *last = lists + (k - 1) * LIST_STEP;
    for (size_t position = leaf->begin; position < leaf->end; position++) {
        const double *row = kdtree_row(tree, position);
        Doubles sums = {0};
        for (size_t column = 0; column < tree->points.columns; column++) {
            const Doubles difference =
                doubles_load(packet->columns + column * PACKET_SIZE + first) - row[column];
            sums += manhattan ? doubles_abs(difference) : difference * difference;
        }
        if (longs_bits(sums <= doubles_load(last)) != 0) {
            lane_lists_insert(lists, k, (Entries){sums, doubles_splat(tree->rows[position])});
        }
    }
    return doubles_load(last);
}
