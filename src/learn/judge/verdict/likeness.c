#include "likeness.h"

#include "../centres.h"
#include "base/macros.h"
#include "base/sort.h"
#include "learn/reduce/pca.h"

/* Goodman and Kruskal's lambda: the share of errors that knowing the category saves. */
static const double copy_lambda = 0.95;

Status likeness_to_slices(const Solution *solution, double *ari, Task *task) {
    const size_t rows = solution->features.matrix.rows;
    SCRATCH(scratch);
    uint32_t *row_order = ARENA_ARRAY(scratch, uint32_t, rows);
    uint32_t *cluster_order = ARENA_ARRAY(scratch, uint32_t, solution->clusters);
    int32_t *slices = ARENA_ARRAY(scratch, int32_t, rows);
    TRY(arena_check(scratch, &task->error));

    Matrix scores;
    Centres centres;
    TRY(pca_scores(&solution->features.matrix, 1, scratch, &scores, NULL, task));
    TRY(centres_find(&scores, solution->labels, solution->clusters, scratch, &centres,
                     &task->error));
    TRY(sort_order(scores.values, rows, row_order, &task->error));
    TRY(sort_order(centres.means.values + 1, solution->clusters, cluster_order, &task->error));

    for (size_t rank = 0, slice = 0; rank < rows; rank++) {
        if (solution->labels[row_order[rank]] != 0) {
            const size_t label = cluster_order[slice] + 1;
            slices[row_order[rank]] = (int32_t)label;
            slice += --centres.sizes[label] == 0;
        }
    }

    CrossTable table;
    TRY(cross_table_build(solution->labels, slices, rows, solution->clusters, solution->clusters,
                          scratch, &table, &task->error));
    *ari = agreement_ari(&table);
    return STATUS_OK;
}

/* A number for each row's category, from which of the feature's columns is above its lowest value.
 */
static void number_categories(const Matrix *matrix, const Discreteness *discreteness, size_t begin,
                              size_t end, int32_t *categories) {
    for (size_t row = 0; row < matrix->rows; row++) {
        categories[row] = 0;
        for (size_t column = begin; column < end; column++) {
            if (matrix_row(matrix, row)[column] > discreteness->columns[column].steps[0].value) {
                categories[row] = (int32_t)(column - begin) + 1;
            }
        }
    }
}

static double lambda(const CrossTable *table) {
    double largest = 0;
    for (size_t label = 0; label <= table->second_groups; label++) {
        largest = fmax(largest, table->second_sizes[label]);
    }
    double right = 0;
    for (size_t category = 0; category <= table->first_groups; category++) {
        double most = 0;
        for (size_t cell = table->starts[category]; cell < table->starts[category + 1]; cell++) {
            most = fmax(most, table->cells[cell].count);
        }
        right += most;
    }
    return (right - largest) / fmax(table->total - largest, 1);
}

Status likeness_to_category(const Solution *solution, const Discreteness *discreteness,
                            size_t *column, Task *task) {
    const Sample *features = &solution->features;
    SCRATCH(scratch);
    int32_t *categories = ARENA_ARRAY(scratch, int32_t, features->matrix.rows);
    TRY(arena_check(scratch, &task->error));

    double best = copy_lambda;
    for (size_t begin = 0; begin < features->matrix.columns;
         begin = sample_feature_end(features, begin)) {
        if (discreteness->columns[begin].step_count != 2) {
            continue;
        }
        const size_t end = sample_feature_end(features, begin);
        SCRATCH(own);
        CrossTable table;
        number_categories(&features->matrix, discreteness, begin, end, categories);
        TRY(cross_table_build(categories, solution->labels, features->matrix.rows, end - begin,
                              solution->clusters, own, &table, &task->error));
        if (lambda(&table) > best) {
            best = lambda(&table);
            *column = begin;
        }
        TRY(task_check(task));
    }
    return STATUS_OK;
}
