/* Projection pursuit for a valley. Groups can hide behind a larger source of variance, as species
 * do behind size, where every method that goes by distance misses them. Once the rows are whitened
 * no direction is larger than another, and 2-means turns towards any that has two peaks. */
#include "base/elementary.h"
#include "base/macros.h"
#include "base/random.h"
#include "learn/reduce/pca.h"
#include "num/algebra.h"
#include "num/distribution.h"
#include "parts.h"

#include <math.h>
#include <string.h>

enum {
    ROWS_PER_COMPONENT = 15,
    MOST_COMPONENTS = 10,
    STARTS_PER_COMPONENT = 3,
    STEPS = 12,
    NOISE_SETS = 19,
};

static const double euler_constant = 0.5772;
static const double least_p = 1e-300;

typedef struct Pursuit {
    Matrix turned; /* whitened components by rows */
    double *scores;
    double *sides; /* 0 or 1 for each row */
    double *parted;
} Pursuit;

static Status whiten(const Matrix *rows, size_t components, Arena *arena, Pursuit *pursuit,
                     Task *task) {
    Pca pca;
    Matrix scores;
    *pursuit = (Pursuit){0};
    TRY(pca_fit(rows, components, arena, &pca, task));
    if (pca.components == 0) {
        return STATUS_OK;
    }
    TRY(pca_project(&pca, rows, arena, &scores, task));
    *pursuit =
        (Pursuit){matrix_transpose(arena, &scores), ARENA_ARRAY(arena, double, rows->rows),
                  ARENA_ARRAY(arena, double, rows->rows), ARENA_ARRAY(arena, double, rows->rows)};
    TRY(arena_check(arena, &task->error));

    for (size_t component = 0; component < pca.components; component++) {
        const double scale = 1 / sqrt(pca.variances[component]);
        for (size_t row = 0; row < rows->rows; row++) {
            matrix_row(&pursuit->turned, component)[row] *= scale;
        }
    }
    return STATUS_OK;
}

/* Scores the rows along `direction`, and counts those past `cut`. */
static size_t take_sides(const Pursuit *pursuit, const double *direction, double cut) {
    const size_t rows = pursuit->turned.columns;
    memset(pursuit->scores, 0, rows * sizeof(double));
    for (size_t component = 0; component < pursuit->turned.rows; component++) {
        algebra_add_multiple(pursuit->scores, direction[component],
                             matrix_row(&pursuit->turned, component), rows);
    }
    size_t past = 0;
    for (size_t row = 0; row < rows; row++) {
        pursuit->sides[row] = pursuit->scores[row] > cut;
        past += pursuit->scores[row] > cut;
    }
    return past;
}

/* Lloyd's algorithm. The rows' mean is zero, so both means lie along the sum of one side. */
static size_t settle(const Pursuit *pursuit, double *direction) {
    const size_t rows = pursuit->turned.columns;
    size_t past = take_sides(pursuit, direction, 0);

    for (size_t step = 0; step < STEPS && past > 0 && past < rows; step++) {
        algebra_apply(&pursuit->turned, pursuit->sides, direction);
        const double length = algebra_dot(direction, direction, pursuit->turned.rows);
        past = take_sides(pursuit, direction,
                          length * (1 / (double)past - 1 / (double)(rows - past)) / 2);
    }
    return past;
}

/* In standard errors. */
static double valley_depth(const Pursuit *pursuit, size_t past) {
    const size_t rows = pursuit->turned.columns;
    if (size_min(past, rows - past) < gap_limits.fewest_rows) {
        return 0;
    }
    size_t next[] = {0, rows - past};
    for (size_t row = 0; row < rows; row++) {
        pursuit->parted[next[pursuit->sides[row] > 0]++] = pursuit->scores[row];
    }
    GapPair pair = {0};
    valley_test(pursuit->parted, rows - past, rows, &pair);
    return pair.p < 0.5 ? -distribution_normal_quantile(fmax(pair.p, least_p)) : 0;
}

/* Starts from each component, and then at random. `labels` may be NULL. */
static Status search(const Matrix *rows, size_t components, int32_t *labels, double *deepest,
                     Task *task) {
    SCRATCH(scratch);
    Pursuit pursuit;
    TRY(whiten(rows, components, scratch, &pursuit, task));
    Random random = random_stream(0, 0);

    *deepest = 0;
    for (size_t start = 0; start < STARTS_PER_COMPONENT * pursuit.turned.rows; start++) {
        double direction[MOST_COMPONENTS];
        for (size_t component = 0; component < pursuit.turned.rows; component++) {
            direction[component] =
                start < pursuit.turned.rows ? (double)(component == start) : random_normal(&random);
        }
        const double depth = valley_depth(&pursuit, settle(&pursuit, direction));
        for (size_t row = 0; labels != NULL && depth > *deepest && row < rows->rows; row++) {
            labels[row] = 1 + (pursuit.sides[row] > 0);
        }
        *deepest = fmax(*deepest, depth);
    }
    return task_check(task);
}

/* The depth that noise passes with this chance. The deepest of many valleys follows Gumbel's
 * distribution, which is fitted to a few sets by its mean and variance. */
static Status depth_beyond_noise(size_t rows, size_t components, double chance, double *beyond,
                                 Task *task) {
    SCRATCH(scratch);
    const Matrix noise = matrix_create(scratch, rows, components);
    TRY(arena_check(scratch, &task->error));

    double sum = 0;
    double squares = 0;
    for (size_t set = 0; set < NOISE_SETS; set++) {
        Random random = random_stream(1, set);
        for (size_t cell = 0; cell < rows * components; cell++) {
            noise.values[cell] = random_normal(&random);
        }
        double depth;
        TRY(search(&noise, components, NULL, &depth, task));
        sum += depth;
        squares += depth * depth;
    }
    const double variance = (squares - sum * sum / NOISE_SETS) / (NOISE_SETS - 1);
    const double scale = sqrt(6 * fmax(variance, 0)) / M_PI;
    *beyond = sum / NOISE_SETS - scale * (euler_constant + real_log(chance));
    return STATUS_OK;
}

Status pursuit_split(const Matrix *rows, size_t searches, int32_t *labels, Task *task) {
    const size_t components = size_min(size_min(rows->columns, MOST_COMPONENTS),
                                       size_max(rows->rows / ROWS_PER_COMPONENT, 2));
    double depth;
    const double chance = gap_limits.level / (gap_limits.discovery_toll * (double)searches);
    double needed = -distribution_normal_quantile(chance);
    TRY(search(rows, components, labels, &depth, task));
    if (depth > needed) {
        TRY(depth_beyond_noise(rows->rows, components, chance, &needed, task));
    }
    if (depth <= needed) {
        memset(labels, 0, rows->rows * sizeof *labels);
    }
    return STATUS_OK;
}
