/* How far two divisions of the same rows agree. Label 0, the noise, is one more class here. */
#pragma once

#include "base/arena.h"
#include "base/task.h"
#include "num/sample.h"

typedef struct CrossCell {
    uint32_t second;
    double count;
} CrossCell;

/* Only the cells that hold a row are kept, so memory is linear however many labels there are.
 * Counts and sizes are sums of the rows' weights. */
typedef struct CrossTable {
    double total;
    double effective_total; /* see sample_effective_size */
    double self_pairs;      /* the weight of the pairs that an observation makes with itself */
    size_t first_groups;    /* labels run from 0 to this */
    size_t second_groups;
    const double *first_sizes; /* by label */
    const double *second_sizes;
    const size_t *starts; /* label a of the first has cells[starts[a]] up to starts[a + 1] */
    const CrossCell *cells;
} CrossTable;

/* Linear in the rows and the labels. */
MUST_CHECK Status cross_table_build(const int32_t *first, const int32_t *second, size_t rows,
                                    size_t first_groups, size_t second_groups, Arena *arena,
                                    CrossTable *table, Error *error);

/* The same for the rows of a sample, of which it reads only the number and the weights. */
MUST_CHECK Status cross_table_weigh(const int32_t *first, const int32_t *second,
                                    const Sample *sample, size_t first_groups, size_t second_groups,
                                    Arena *arena, CrossTable *table, Error *error);

/* Hubert and Arabie's (1985) adjusted Rand index: 1 for equal divisions, about 0 for unrelated
 * ones. A pair of observations counts by the product of their weights. */
double agreement_ari(const CrossTable *table);

/* Adjusted mutual information (Vinh, Epps and Bailey, 2010), normalised by the mean of the
 * entropies, as in scikit-learn. The expectation is exact; it costs a hypergeometric sum for each
 * pair of distinct group sizes. Under sampling weights it is that of a sample of the effective
 * size. */
MUST_CHECK Status agreement_ami(const CrossTable *table, double *ami, Task *task);

/* The Jaccard index between group `first` and the group of the second division most like it, which
 * is never the noise. NaN if `first` is empty. */
double agreement_jaccard(const CrossTable *table, size_t first);

/* The same, but against all the groups that lie mostly within `first`, if together they do better.
 */
double agreement_jaccard_of_pieces(const CrossTable *table, size_t first);

/* Pairs groups one to one so that the most rows keep their group, by shortest augmenting paths
 * (the Hungarian method; Kuhn, 1955), in cubic time at worst. `renamed` has second_groups + 1
 * items, and gets each second label's first label, or -1 if it has no partner. Noise is paired with
 * noise. */
MUST_CHECK Status agreement_match(const CrossTable *table, int32_t *renamed, Task *task);

/* Purity (Manning, Raghavan and Schuetze, 2008): the share of rows whose label in one division is
 * the commonest within their group of the other, which is the first if `within_first`. */
MUST_CHECK Status agreement_purity(const CrossTable *table, bool within_first, double *purity,
                                   Error *error);

/* The rows that keep their group under a renaming from agreement_match. */
double agreement_kept(const CrossTable *table, const int32_t *renamed);
