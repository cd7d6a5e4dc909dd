#include "learn/cluster/labels.h"

#include "base/sort.h"

#include <math.h>

Status labels_normalise(int32_t *labels, size_t rows, size_t highest, int32_t *renumbered,
                        Arena *arena, Clustering *clustering, Error *error) {
    return labels_normalise_weighted(labels, NULL, rows, highest, renumbered, arena, clustering,
                                     error);
}

double *labels_totals(const Clustering *clustering, const Sample *sample, Arena *arena) {
    double *totals = ARENA_ARRAY(arena, double, clustering->clusters + 1);
    for (size_t row = 0; totals != NULL && row < sample->matrix.rows; row++) {
        if (clustering->labels[row] >= 0) {
            totals[clustering->labels[row]] += sample_weight(sample, row);
        }
    }
    return totals;
}

size_t *labels_count_observations(const Clustering *clustering, const Sample *sample,
                                  Arena *arena) {
    if (!sample_is_counted(sample)) {
        return clustering->sizes;
    }
    const double *totals = labels_totals(clustering, sample, arena);
    size_t *sizes = ARENA_ARRAY(arena, size_t, clustering->clusters + 1);
    for (size_t label = 0; totals != NULL && sizes != NULL && label <= clustering->clusters;
         label++) {
        sizes[label] = (size_t)totals[label];
    }
    return sizes ?: clustering->sizes;
}

Status labels_normalise_weighted(int32_t *labels, const double *weights, size_t rows,
                                 size_t highest, int32_t *renumbered, Arena *arena,
                                 Clustering *clustering, Error *error) {
    SCRATCH(scratch);
    double *totals = ARENA_ARRAY(scratch, double, highest + 1);
    size_t *counts = ARENA_ARRAY(scratch, size_t, highest + 1);
    uint64_t *keys = ARENA_ARRAY(scratch, uint64_t, 2 * highest);
    uint32_t *order = ARENA_ARRAY(scratch, uint32_t, 2 * highest);
    int32_t *numbers = ARENA_ARRAY(scratch, int32_t, highest + 1);
    TRY(arena_check(scratch, error));

    size_t clusters = 0;
    for (size_t row = 0; row < rows; row++) {
        totals[labels[row]] += weights != NULL ? weights[row] : 1;
        if (counts[labels[row]]++ == 0 && labels[row] != 0) {
            order[clusters++] = (uint32_t)labels[row];
        }
    }
    for (size_t index = 0; index < clusters; index++) {
        keys[index] = sort_key(-totals[order[index]]);
    }
    sort_pairs(keys, order, clusters, keys + highest, order + highest);

    size_t *sizes = ARENA_ARRAY(arena, size_t, clusters + 1);
    TRY(arena_check(arena, error));
    sizes[0] = counts[0];
    for (size_t index = 0; index < clusters; index++) {
        numbers[order[index]] = (int32_t)index + 1;
        sizes[index + 1] = counts[order[index]];
    }
    for (size_t row = 0; row < rows; row++) {
        labels[row] = numbers[labels[row]];
    }
    if (renumbered != NULL) {
        memcpy(renumbered, numbers, (highest + 1) * sizeof *numbers);
    }
    *clustering = (Clustering){
        .labels = labels, .clusters = clusters, .sizes = sizes, .criterion = (double)NAN};
    return STATUS_OK;
}
