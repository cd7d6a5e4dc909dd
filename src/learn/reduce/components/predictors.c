#include "learn/reduce/subset.h"

#include "base/macros.h"
#include "base/parallel.h"
#include "num/algebra.h"
#include "num/distribution.h"

#include <math.h>

enum {
    FEATURES_PER_BLOCK = 8,
};

static const double tie_tolerance = 1e-9;
static const double significance = 0.05;

/* What is left of a feature below this share of its squares is rounding. */
static const double exhausted_share = 1e-10;

/* Everything is of what the features have left after regression on the chosen ones. */
typedef struct Search {
    Matrix features; /* centred, each as a row; these stay whole */
    double *whole;   /* their sums of squares */
    double *squares;
    Matrix products;  /* with the responses, whose own squares add up to `freedom` */
    double freedom;   /* 1 for a number, and one less than the categories */
    double **factors; /* for each step, every feature's product with the direction that it added */
    size_t steps;
    size_t chosen; /* the latest */
} Search;

/* One response of length 1, or each category's indicator divided by the root of its size. */
static Status find_products(const SubsetTarget *target, const uint32_t *rows, Arena *arena,
                            Search *search, Task *task) {
    const size_t count = search->features.columns;
    const size_t responses = size_max(target->classes, 1);
    double *lengths = ARENA_ARRAY(arena, double, responses);
    search->products = matrix_create(arena, search->features.rows, responses);
    TRY(arena_check(arena, &task->error));

    double mean = 0;
    for (size_t index = 0; target->classes == 0 && index < count; index++) {
        mean += (target->values[rows[index]] - mean) / (double)(index + 1);
    }
    for (size_t index = 0; index < count; index++) {
        const double value = target->values[rows[index]] - mean;
        lengths[target->classes > 0 ? (size_t)value : 0] += target->classes > 0 ? 1 : value * value;
    }
    search->freedom = target->classes > 0 ? (double)target->classes - 1 : 1;
    if (search->freedom == 0 || !(lengths[0] > 0 && isfinite(lengths[0]))) {
        return FAIL(&task->error, "The target does not vary in these rows, or is too large to "
                                  "compute with. Choose another.");
    }

    for (size_t feature = 0; feature < search->features.rows; feature++) {
        TRY(task_check(task));
        const double *own = matrix_row(&search->features, feature);
        double *products = matrix_row(&search->products, feature);
        for (size_t index = 0; index < count; index++) {
            const double value = target->values[rows[index]] - mean;
            products[target->classes > 0 ? (size_t)value : 0] +=
                own[index] * (target->classes > 0 ? 1 : value);
        }
        for (size_t response = 0; response < responses; response++) {
            products[response] /= sqrt(lengths[response]);
        }
    }
    return STATUS_OK;
}

static Status begin(const Matrix *matrix, const SubsetTarget *target, Arena *arena, Search *search,
                    Task *task) {
    uint32_t *rows = ARENA_ARRAY(arena, uint32_t, matrix->rows);
    *search = (Search){
        .whole = ARENA_ARRAY(arena, double, matrix->columns),
        .squares = ARENA_ARRAY(arena, double, matrix->columns),
        .factors = ARENA_ARRAY(arena, double *, matrix->columns),
    };
    TRY(arena_check(arena, &task->error));
    size_t count = 0;
    for (uint32_t row = 0; row < matrix->rows; row++) {
        rows[count] = row;
        count += isnan(target->values[row]) ? 0 : 1;
    }
    if (count < 3) {
        return FAIL(&task->error, "Fewer than 3 of these rows have a target. Choose another.");
    }

    SCRATCH(scratch);
    Matrix taken = *matrix;
    if (count < matrix->rows) {
        TRY(matrix_take_rows_large(matrix, rows, count, scratch, &taken, task));
    }
    TRY(matrix_transpose_large(&taken, arena, &search->features, task));
    for (size_t feature = 0; feature < matrix->columns; feature++) {
        TRY(task_check(task));
        double *own = matrix_row(&search->features, feature);
        const double first = own[0];
        double sum = 0;
        for (size_t index = 0; index < count; index++) {
            sum += own[index] -= first;
        }
        for (size_t index = 0; index < count; index++) {
            own[index] -= sum / (double)count;
        }
        search->whole[feature] = algebra_dot(own, own, count);
        search->squares[feature] = target->barred[feature] ? 0 : search->whole[feature];
    }
    return find_products(target, rows, arena, search, task);
}

/* The share of the target that the best feature would add; negative if none is left. */
static double choose(Search *search, size_t *on_offer) {
    double best = -1;
    *on_offer = 0;
    for (size_t feature = 0; feature < search->features.rows; feature++) {
        if (search->squares[feature] > exhausted_share * search->whole[feature]) {
            const double *products = matrix_row(&search->products, feature);
            const double gain = algebra_dot(products, products, search->products.columns) /
                                search->squares[feature] / search->freedom;
            ++*on_offer;
            if (gain > best * (1 + tie_tolerance)) {
                best = gain;
                search->chosen = feature;
            }
        }
    }
    return best;
}

static Status regress_range(void *context, size_t begin, size_t end, UNUSED Task *task) {
    const Search *search = context;
    const size_t chosen = search->chosen;
    const double length = sqrt(search->squares[chosen]);
    for (size_t feature = begin; feature < end; feature++) {
        if (feature == chosen) {
            continue;
        }
        double product =
            algebra_dot(matrix_row(&search->features, feature),
                        matrix_row(&search->features, chosen), search->features.columns);
        for (size_t step = 0; step < search->steps; step++) {
            product -= search->factors[step][feature] * search->factors[step][chosen];
        }
        const double factor = search->factors[search->steps][feature] = product / length;
        search->squares[feature] -= factor * factor;
        algebra_add_multiple(matrix_row(&search->products, feature), -factor / length,
                             matrix_row(&search->products, chosen), search->products.columns);
    }
    return STATUS_OK;
}

static Status regress_out(Search *search, Arena *arena, Task *task) {
    search->factors[search->steps] = ARENA_ARRAY(arena, double, search->features.rows);
    TRY(arena_check(arena, &task->error));
    TRY(parallel_blocks(task, search->features.rows, FEATURES_PER_BLOCK, regress_range, search));
    search->squares[search->chosen] = 0;
    search->steps++;
    return STATUS_OK;
}

static bool convinces(const Search *search, double gain, double share, size_t on_offer) {
    const double spare_rows = (double)search->features.columns - (double)search->steps - 2;
    const double left = fmax(1 - share - gain, exhausted_share);
    return spare_rows >= 1 &&
           distribution_f_above(gain / left * spare_rows, search->freedom,
                                search->freedom * spare_rows) < significance / (double)on_offer;
}

Status subset_predict(const Matrix *matrix, const SubsetTarget *target, size_t count, Arena *arena,
                      Predictors *predictors, Task *task) {
    SCRATCH(scratch);
    Search search;
    uint32_t *features = ARENA_ARRAY(arena, uint32_t, matrix->columns);
    double *covered = ARENA_ARRAY(arena, double, matrix->columns);
    TRY(arena_check(arena, &task->error));
    task_stage(task, "choosing features");
    TRY(begin(matrix, target, scratch, &search, task));

    size_t convincing = 0;
    for (double share = 0; count == 0 || search.steps < count;) {
        size_t on_offer;
        const double gain = choose(&search, &on_offer);
        convincing +=
            gain >= 0 && convincing == search.steps && convinces(&search, gain, share, on_offer);
        if (gain < 0 || (count == 0 && search.steps > 0 && convincing <= search.steps)) {
            break;
        }
        share += gain;
        features[search.steps] = (uint32_t)search.chosen;
        covered[search.steps] = fmin(share, 1);
        TRY(regress_out(&search, scratch, task));
        TRY(task_progress(task, search.steps, count));
    }
    if (search.steps < size_max(count, 1)) {
        return FAIL(&task->error,
                    "Apart from the target, these features have rank %zu. Ask for no more than "
                    "that with n=, or choose more with use.",
                    search.steps);
    }

    const Matrix picks = matrix_create(arena, matrix->columns, search.steps);
    TRY(arena_check(arena, &task->error));
    for (size_t step = 0; step < search.steps; step++) {
        matrix_row(&picks, features[step])[step] = 1;
    }
    *predictors = (Predictors){{search.steps, features, covered, .projection = {NULL, picks}},
                               search.features.columns,
                               convincing};
    return STATUS_OK;
}

static Status pick(const void *options, const Sample *sample, UNUSED uint64_t seed, Arena *arena,
                   Matrix *coordinates, Task *task) {
    const Subset *subset = options;
    return projection_apply(&subset->projection, &sample->matrix, arena, coordinates, task);
}

Reducer subset_fixed_reducer(const Subset *subset) {
    return (Reducer){.fit = pick, .options = subset};
}
