#include "relocation.h"

#include "base/macros.h"
#include "base/parallel.h"
#include "num/algebra.h"

#include <string.h>

enum {
    CHOICES = 2, /* of a pair to join, and again of a cluster to split */
    TRIAL_ROWS = 512,
    TRIAL_ROUNDS = 5,
};

_Static_assert(CHOICES *CHOICES == RELOCATION_VARIANTS, "each join goes with each split");

typedef struct Join {
    size_t kept;
    size_t freed;
    double cost;
} Join;

typedef struct Splits {
    const Lloyd *lloyd;
    const size_t *sizes;
    Matrix halves; /* two centroids for each cluster */
    double *gains; /* what splitting it would take from the inertia */
} Splits;

/* Ward's criterion: what joining two clusters adds to the inertia. */
static double joining_cost(const Matrix *centroids, const size_t *sizes, size_t first,
                           size_t second) {
    const double weight = 1 / (1 / (double)sizes[first] + 1 / (double)sizes[second]);
    return weight * metric_squared_distance(matrix_row(centroids, first),
                                            matrix_row(centroids, second), centroids->columns);
}

static Status find_cheapest_joins(const Matrix *centroids, const size_t *sizes, Join *joins,
                                  Task *task) {
    joins[0] = joins[1] = (Join){0, 1, (double)INFINITY};
    for (size_t freed = 1; freed < centroids->rows; freed++) {
        TRY(task_check(task));
        for (size_t kept = 0; kept < freed; kept++) {
            const Join join = {kept, freed, joining_cost(centroids, sizes, kept, freed)};
            if (join.cost < joins[0].cost) {
                joins[1] = joins[0];
                joins[0] = join;
            } else if (join.cost < joins[1].cost) {
                joins[1] = join;
            }
        }
    }
    return STATUS_OK;
}

/* Evenly spaced rows of a cluster, at most TRIAL_ROWS of them. Returns how many. */
static size_t take_members(const Splits *splits, size_t cluster, const double **members) {
    const Lloyd *lloyd = splits->lloyd;
    const size_t size = splits->sizes[cluster];
    const size_t count = size_min(size, TRIAL_ROWS);

    for (size_t row = 0, seen = 0; seen < size; row++) {
        if ((size_t)lloyd->labels[row] == cluster) {
            members[seen++ * count / size] = matrix_row(&lloyd->points->exact, row);
        }
    }
    return count;
}

/* One round of 2-means. `sums` is as large as `halves`. A half without rows stays where it is. */
static void move_halves(const double *const *members, size_t count, const Matrix *halves,
                        const Matrix *sums, size_t *sizes) {
    const size_t columns = halves->columns;
    memset(sums->values, 0, 2 * columns * sizeof(double));
    sizes[0] = sizes[1] = 0;

    for (size_t index = 0; index < count; index++) {
        const double *member = members[index];
        const size_t half = metric_squared_distance(member, matrix_row(halves, 1), columns) <
                            metric_squared_distance(member, matrix_row(halves, 0), columns);
        algebra_add_multiple(matrix_row(sums, half), 1, member, columns);
        sizes[half]++;
    }
    for (size_t half = 0; half < 2; half++) {
        for (size_t column = 0; sizes[half] > 0 && column < columns; column++) {
            matrix_row(halves, half)[column] = matrix_row(sums, half)[column] / (double)sizes[half];
        }
    }
}

/* The halves start at the farthest member and at its mirror image in the centroid. */
static Status try_split(void *context, size_t cluster, Task *task) {
    const Splits *splits = context;
    const size_t columns = splits->halves.columns;
    const double *centroid = matrix_row(&splits->lloyd->centroids.exact, cluster);
    const double *members[TRIAL_ROWS];
    const size_t count = take_members(splits, cluster, members);

    const double *farthest = centroid;
    double highest = 0;
    for (size_t index = 0; index < count; index++) {
        const double squared = metric_squared_distance(members[index], centroid, columns);
        farthest = squared > highest ? members[index] : farthest;
        highest = fmax(highest, squared);
    }
    const Matrix halves = {2, columns, matrix_row(&splits->halves, 2 * cluster)};
    for (size_t column = 0; column < columns; column++) {
        matrix_row(&halves, 0)[column] = farthest[column];
        matrix_row(&halves, 1)[column] = 2 * centroid[column] - farthest[column];
    }

    SCRATCH(scratch);
    const Matrix sums = matrix_create(scratch, 2, columns);
    TRY(arena_check(scratch, &task->error));
    size_t sizes[2];
    for (size_t round = 0; round < TRIAL_ROUNDS; round++) {
        TRY(task_check(task));
        move_halves(members, count, &halves, &sums, sizes);
    }
    const double rows_per_member = (double)splits->sizes[cluster] / (double)size_max(count, 1);
    splits->gains[cluster] = joining_cost(&halves, sizes, 0, 1) * rows_per_member;
    return STATUS_OK;
}

/* The best cluster to split outside the join and other than `passed`; `passed` if there is none. */
static size_t find_best_split(const double *gains, size_t clusters, Join join, size_t passed) {
    size_t best = passed;
    for (size_t cluster = 0; cluster < clusters; cluster++) {
        const bool free = cluster != join.kept && cluster != join.freed && cluster != passed;
        if (free && (best == passed || gains[cluster] > gains[best])) {
            best = cluster;
        }
    }
    return best;
}

static void relocate(const Matrix *centroids, const Splits *splits, Join join, size_t split) {
    const size_t *sizes = splits->sizes;
    const double share = (double)sizes[join.freed] / (double)(sizes[join.kept] + sizes[join.freed]);
    double *kept = matrix_row(centroids, join.kept);
    double *freed = matrix_row(centroids, join.freed);

    for (size_t column = 0; column < centroids->columns; column++) {
        kept[column] += share * (freed[column] - kept[column]);
        freed[column] = matrix_row(&splits->halves, 2 * split)[column];
        matrix_row(centroids, split)[column] = matrix_row(&splits->halves, 2 * split + 1)[column];
    }
}

Status relocation_propose(const Lloyd *lloyd, const Matrix *proposals, Task *task) {
    const Matrix *centroids = &lloyd->centroids.exact;
    SCRATCH(scratch);
    size_t *sizes = ARENA_ARRAY(scratch, size_t, centroids->rows);
    Splits splits = {lloyd, sizes, matrix_create(scratch, 2 * centroids->rows, centroids->columns),
                     ARENA_ARRAY(scratch, double, centroids->rows)};
    TRY(arena_check(scratch, &task->error));
    for (size_t cluster = 0; cluster < centroids->rows; cluster++) {
        sizes[cluster] = lloyd_size(lloyd, cluster);
    }

    Join joins[CHOICES];
    TRY(find_cheapest_joins(centroids, sizes, joins, task));
    TRY(parallel_each(task, centroids->rows, try_split, &splits));

    for (size_t choice = 0; choice < CHOICES; choice++) {
        size_t split = centroids->rows;
        for (size_t turn = 0; turn < CHOICES; turn++) {
            const Matrix *proposal = &proposals[choice * CHOICES + turn];
            split = find_best_split(splits.gains, centroids->rows, joins[choice], split);
            memcpy(proposal->values, centroids->values,
                   centroids->rows * centroids->columns * sizeof(double));
            relocate(proposal, &splits, joins[choice], split);
        }
    }
    return STATUS_OK;
}
