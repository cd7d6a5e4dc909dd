/* Are there any groups in these rows, and how many? The usual methods and a search for valleys
 * propose clusterings, the gap test judges each at a stricter level, and the search goes on inside
 * every group that it confirms. Nothing depends on a seed. */
#pragma once

#include "learn/judge/gap.h"
#include "learn/judge/plain.h"

enum {
    DISCOVER_MOST_ROWS =
        2000, /* that are searched; the others follow their neighbours among them */
};

typedef enum DiscoverSource {
    DISCOVER_KMEANS,
    DISCOVER_WARD,
    DISCOVER_MIXTURE,
    DISCOVER_SINGLE,
    DISCOVER_DENSITY,
    DISCOVER_VALLEYS,
    DISCOVER_SOURCES,
} DiscoverSource;

typedef struct Discovery {
    Clustering clustering; /* one cluster if no gap was found */
    Gaps gaps;             /* between those clusters, by gap_assess on all the rows */
    bool coarse;           /* as in Discreteness */
    bool only_coarse;      /* there were gaps, but twins had them too */

    PlainRows plain;             /* what the gap test read */
    size_t rows;                 /* that were searched */
    size_t tried;                /* clusterings */
    bool used[DISCOVER_SOURCES]; /* which methods proposed the boundaries */
} Discovery;

/* Costs a few dozen small fits for each group that is found,
 * and then a gap test and a search for neighbours on all the rows. If `sample` holds coordinates,
 * `origin` has the same rows' features and the reductions between; otherwise it may be NULL. */
MUST_CHECK Status discover_groups(const Sample *sample, const Solution *origin, Arena *arena,
                                  Discovery *discovery, Task *task);

/* "k-means", "Ward's method" and so on. */
const char *discover_source_name(DiscoverSource source);

Clusterer discover_clusterer(void);
