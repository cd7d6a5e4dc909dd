/* The distributions of k classes form a secant variety of a Segre variety, and the model is
 * identified if that has as many dimensions as there are parameters. The exceptions are those of
 * Abo, Ottaviani and Peterson (2009); Chiantini, Ottaviani and Vannieuwenhoven (2014) confirmed
 * that tables of up to 15,000 patterns have no others. */
#include "learn/cluster/lca.h"

#include <math.h>

enum {
    LARGEST_ITEMS = 4, /* no sporadic exception has more */
};

static bool is_sporadic(const double *sizes, size_t items, double classes) {
    if (items == 3) {
        return sizes[0] == 4 && sizes[1] == 4 && sizes[2] == 3 && classes == 5;
    }
    return items == 4 && sizes[0] == sizes[1] && sizes[2] == 2 && classes == 2 * sizes[0] - 1;
}

bool lca_is_identified(const Codebook *codebook, size_t classes) {
    double largest[LARGEST_ITEMS] = {0}; /* from the most categories down */
    double patterns = 1;
    double free = 0; /* probabilities in a class */
    for (size_t item = 0; item < codebook->items; item++) {
        double size = (double)codebook_size(codebook, item);
        patterns *= size;
        free += size - 1;
        for (size_t rank = 0; rank < LARGEST_ITEMS; rank++) {
            const double displaced = fmin(largest[rank], size);
            largest[rank] = fmax(largest[rank], size);
            size = displaced;
        }
    }

    /* However many categories one item has, the others must tell the classes apart. */
    const double k = (double)classes;
    const double most_told_apart = patterns / largest[0] - (free - (largest[0] - 1));
    return k * (free + 1) <= patterns && k <= most_told_apart &&
           !is_sporadic(largest, codebook->items, k);
}
