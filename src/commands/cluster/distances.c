#include "distances.h"

#include "base/text.h"
#include "num/distinct.h"

#include <float.h>

/* Measurements that are merely rounded stay below these; answers on short scales do not. */
static const double many_repeats = 0.1;
static const double many_ties = 0.25;

/* So that a saved model holds no row that it does not need. */
static Status keep_eligible(NearestNeighbour *rule, const bool *eligible, Arena *arena,
                            Error *error) {
    SCRATCH(scratch);
    uint32_t *rows = ARENA_ARRAY(scratch, uint32_t, rule->rows.rows);
    int32_t *labels = ARENA_ARRAY(arena, int32_t, rule->rows.rows);
    TRY(arena_check(scratch, error));
    TRY(arena_check(arena, error));

    size_t count = 0;
    for (uint32_t row = 0; row < rule->rows.rows; row++) {
        if (eligible[row]) {
            labels[count] = rule->labels[row];
            rows[count++] = row;
        }
    }
    rule->rows = matrix_take_rows(arena, &rule->rows, rows, count);
    rule->labels = labels;
    return arena_check(arena, error);
}

/* A nominal feature counts once, however many columns it has. */
static Status count_answers(NearestNeighbour *rule, const Sample *sample, Arena *arena,
                            Error *error) {
    double *answered = ARENA_ARRAY(arena, double, rule->rows.rows);
    TRY(arena_check(arena, error));

    const double features = (double)sample_feature_count(sample);
    for (size_t row = 0; row < rule->rows.rows; row++) {
        for (size_t column = 0; column < rule->rows.columns;
             column = sample_feature_end(sample, column)) {
            answered[row] += isnan(matrix_row(&rule->rows, row)[column]) ? 0 : 1;
        }
        answered[row] /= features;
    }
    rule->answered = answered;
    return STATUS_OK;
}

Status distances_keep_model(Result *result, const bool *eligible, const double *radii,
                            Error *error) {
    if (result->space.sample.holds == HOLDS_DISTANCES) {
        return STATUS_OK;
    }
    const size_t clusters = result_clustering(result)->clusters;
    NearestNeighbour *rule = ARENA_NEW(result->arena, NearestNeighbour);
    double *finite = radii != NULL ? ARENA_ARRAY(result->arena, double, clusters) : NULL;
    TRY(arena_check(result->arena, error));

    /* JSON has no infinity. */
    for (size_t cluster = 0; radii != NULL && cluster < clusters; cluster++) {
        finite[cluster] = fmin(radii[cluster], DBL_MAX);
    }
    /* A method that filled the missing cells for itself has a metric that knows none. */
    const Sample *sample = &result->space.sample;
    const Metric metric = result_partition(result)->clusterer.metric;
    *rule = (NearestNeighbour){sample->has_missing ? metric_shared(metric) : metric, sample->matrix,
                               result_clustering(result)->labels, finite};
    if (eligible != NULL) {
        TRY(keep_eligible(rule, eligible, result->arena, error));
    }
    if (sample->has_missing) {
        TRY(count_answers(rule, sample, result->arena, error));
    }
    result->model = nearest_neighbour_model(rule, clusters);
    return STATUS_OK;
}

static bool often_repeat(size_t rows, size_t distinct) {
    return (double)(rows - distinct) > many_repeats * (double)rows;
}

void distances_warn_of_ties(Call *call, const Dendrogram *tree, double share) {
    if (share >= many_ties || (share > 0 && often_repeat(tree->leaves, tree->distinct))) {
        report_warn(call->report,
                    "Ties make this result fragile: %.0f%% of the merges were at the same distance "
                    "as another. The order of your rows changes nothing, but another program could "
                    "break the ties differently and find other clusters. Check with stability.",
                    ceil(100 * share));
    }
}

/* How many clusters have no two different rows. */
static size_t count_single_patterns(const Matrix *matrix, const Clustering *clustering,
                                    Arena *arena) {
    const double **firsts = ARENA_ARRAY(arena, const double *, clustering->clusters + 1);
    bool *varies = ARENA_ARRAY(arena, bool, clustering->clusters + 1);
    if (firsts == NULL || varies == NULL) {
        return 0;
    }

    size_t count = clustering->clusters;
    for (size_t row = 0; row < matrix->rows; row++) {
        const int32_t label = clustering->labels[row];
        const double *values = matrix_row(matrix, row);
        firsts[label] = firsts[label] ?: values;
        if (label != 0 && !varies[label] &&
            !distinct_rows_equal(firsts[label], values, matrix->columns)) {
            varies[label] = true;
            count--;
        }
    }
    return count;
}

void distances_warn_of_repeats(Call *call, const Space *space, const Clustering *clustering,
                               size_t distinct) {
    const size_t rows = space->sample.matrix.rows;
    const size_t patterns =
        distinct < rows ? count_single_patterns(&space->sample.matrix, clustering, call->arena) : 0;
    if (!often_repeat(rows, distinct) && (patterns == 0 || rows - distinct < 5)) {
        return;
    }

    const char *detail =
        patterns == 0
            ? ""
            : arena_format(call->arena,
                           ", and %zu of the %s %s nothing but copies of "
                           "one row",
                           patterns, text_count(call->arena, clustering->clusters, "cluster"),
                           patterns == 1 ? "is" : "are");
    report_warn(call->report,
                "Repeated rows look dense whether or not they are a group. Only %s of the %s are "
                "distinct%s. Scale scores repeat less than single items do.",
                number_grouped(distinct).text, text_count(call->arena, rows, "row"), detail);
}
