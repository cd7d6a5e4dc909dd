#include "learn/cluster/kmedoids.h"

#include "base/macros.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "base/random.h"
#include "learn/cluster/labels.h"
#include "pam.h"

#include <stdlib.h>
#include <string.h>

enum {
    LEAST_ROWS_PER_MEDOID = 5, /* in a sample */
    FEW_STARTS = 10,
    MOST_USUAL_STARTS = 100,
    WORK_PER_BLOCK = 1 << 22,
};

/* Starts, times the pairs of rows, times the columns and sixteen more. */
static const double STARTS_BUDGET = 1e9;

typedef struct Start {
    uint32_t *medoids; /* rising, once the start has run */
    size_t count;
    double cost;
    bool converged;
} Start;

typedef struct Problem {
    const KmedoidsOptions *options;
    uint64_t seed;
    Matrix prepared;
    size_t clusters;
    size_t searched_rows;
    Start *starts;
    const bool *eligible; /* the rows that may be medoids; NULL for all */

    /* All the rows in one random order, if the starts share a table of their distances. */
    PamSample shared;
    uint32_t *shared_rows;
} Problem;

/* Offers every row some medoids. A row takes one only if it is nearer than what it has. */
typedef struct Offer {
    const Matrix *rows;
    Matrix medoids;
    Metric metric;
    double *distances;
    int32_t *labels; /* from 1; may be NULL */
} Offer;

size_t kmedoids_usual_starts(size_t rows, size_t columns) {
    const double work = (double)rows * (double)rows * (double)(columns + 16);
    const size_t tens = (size_t)(STARTS_BUDGET / (work + 1) / 10);
    return size_min(size_max(10 * tens, FEW_STARTS), MOST_USUAL_STARTS);
}

static Status offer_to_range(void *context, size_t begin, size_t end, UNUSED Task *task) {
    const Offer *offer = context;
    for (size_t row = begin; row < end; row++) {
        size_t nearest = 0;
        double least = (double)INFINITY;
        for (size_t medoid = 0; medoid < offer->medoids.rows; medoid++) {
            const double surrogate =
                metric_surrogate(offer->metric, matrix_row(offer->rows, row),
                                 matrix_row(&offer->medoids, medoid), offer->rows->columns);
            nearest = surrogate < least ? medoid : nearest;
            least = surrogate < least ? surrogate : least;
        }

        const double distance = metric_from_surrogate(offer->metric, least);
        if (distance < offer->distances[row]) {
            offer->distances[row] = distance;
            if (offer->labels != NULL) {
                offer->labels[row] = (int32_t)nearest + 1;
            }
        }
    }
    return STATUS_OK;
}

/* With `afresh`, the rows first forget what they had. `cost` receives their summed distances. */
static Status make_offer(Offer offer, bool afresh, double *cost, Task *task) {
    for (size_t row = 0; afresh && row < offer.rows->rows; row++) {
        offer.distances[row] = (double)INFINITY;
    }
    const size_t block = size_blocks(WORK_PER_BLOCK, offer.medoids.rows * offer.rows->columns);
    TRY(parallel_blocks(task, offer.rows->rows, block, offer_to_range, &offer));

    *cost = 0;
    for (size_t row = 0; row < offer.rows->rows; row++) {
        *cost += offer.distances[row];
    }
    return STATUS_OK;
}

/* Returns the sum of the distances that are left. */
static double forget_ineligible(const Problem *problem, double *distances) {
    double sum = 0;
    for (size_t row = 0; row < problem->prepared.rows; row++) {
        distances[row] = problem->eligible[row] ? distances[row] : 0;
        sum += distances[row];
    }
    return sum;
}

/* Draws each medoid in proportion to its distance from those before, among all the rows, so that a
 * small, far cluster is not lost to a sample. */
static Status place_medoids(const Problem *problem, Random *random, Offer offer, Start *start,
                            Task *task) {
    const Matrix *matrix = &problem->prepared;
    size_t drawn = random_below(random, matrix->rows);
    while (problem->eligible != NULL && !problem->eligible[drawn]) {
        drawn = random_below(random, matrix->rows);
    }
    double cost = 1;

    while (start->count < problem->clusters && cost > 0) {
        start->medoids[start->count++] = (uint32_t)drawn;
        offer.medoids = (Matrix){1, matrix->columns, matrix_row(matrix, drawn)};
        TRY(make_offer(offer, start->count == 1, &cost, task));
        if (problem->eligible != NULL) {
            cost = forget_ineligible(problem, offer.distances);
        }

        double remaining = random_uniform(random) * cost;
        for (size_t row = 0; row < matrix->rows && remaining >= 0; row++) {
            drawn = offer.distances[row] > 0 ? row : drawn;
            remaining -= offer.distances[row];
        }
    }
    return STATUS_OK;
}

static int compare_rows(const void *first, const void *second) {
    const uint32_t left = *(const uint32_t *)first;
    const uint32_t right = *(const uint32_t *)second;
    return (left > right) - (left < right);
}

static Status take_sample(const Problem *problem, const uint32_t *rows, Arena *arena,
                          PamSample *sample, Error *error) {
    const size_t count = problem->searched_rows;
    bool *eligible = ARENA_ARRAY(arena, bool, count);
    *sample = (PamSample){matrix_take_rows(arena, &problem->prepared, rows, count),
                          problem->options->metric, eligible};
    TRY(arena_check(arena, error));
    for (size_t index = 0; index < count; index++) {
        eligible[index] = problem->eligible == NULL || problem->eligible[rows[index]];
    }
    return STATUS_OK;
}

static Status share_rows(Problem *problem, Arena *arena, Task *task) {
    problem->shared_rows = ARENA_ARRAY(arena, uint32_t, problem->searched_rows);
    TRY(arena_check(arena, &task->error));
    Random random = random_stream(problem->seed, problem->options->starts);
    random_permutation(&random, problem->shared_rows, problem->searched_rows);

    TRY(take_sample(problem, problem->shared_rows, arena, &problem->shared, &task->error));
    return pam_tabulate(&problem->shared, arena, task);
}

/* `rows` are those of the sample, which has the start's medoids among them. */
static Status search_sample(const Problem *problem, const PamSample *sample, const uint32_t *rows,
                            size_t first, Start *start, Task *task) {
    for (size_t medoid = 0; medoid < start->count; medoid++) {
        uint32_t place = 0;
        while (rows[place] != start->medoids[medoid]) {
            place++;
        }
        start->medoids[medoid] = place;
    }
    TRY(pam_improve(sample, first, problem->options->max_passes, start->medoids, start->count,
                    &start->converged, task));
    for (size_t medoid = 0; medoid < start->count; medoid++) {
        start->medoids[medoid] = rows[start->medoids[medoid]];
    }
    qsort(start->medoids, start->count, sizeof *start->medoids, compare_rows);
    return STATUS_OK;
}

/* Searches the medoids and, in random order, as many other rows as there is room for. */
static Status improve_medoids(const Problem *problem, Random *random, Start *start, Task *task) {
    const size_t rows = problem->prepared.rows;
    if (problem->shared_rows != NULL) {
        return search_sample(problem, &problem->shared, problem->shared_rows,
                             random_below(random, rows), start, task);
    }
    SCRATCH(scratch);
    uint32_t *shuffled = ARENA_ARRAY(scratch, uint32_t, rows);
    bool *is_medoid = ARENA_ARRAY(scratch, bool, rows);
    uint32_t *searched = ARENA_ARRAY(scratch, uint32_t, problem->searched_rows);
    TRY(arena_check(scratch, &task->error));

    size_t count = 0;
    for (; count < start->count; count++) {
        searched[count] = start->medoids[count];
        is_medoid[searched[count]] = true;
    }
    random_permutation(random, shuffled, rows);
    for (size_t index = 0; count < problem->searched_rows; index++) {
        if (!is_medoid[shuffled[index]]) {
            searched[count++] = shuffled[index];
        }
    }

    PamSample sample;
    TRY(take_sample(problem, searched, scratch, &sample, &task->error));
    return search_sample(problem, &sample, searched, 0, start, task);
}

static Status run_start(void *context, size_t index, Task *task) {
    const Problem *problem = context;
    Start *start = &problem->starts[index];
    Random random = random_stream(problem->seed, index);
    SCRATCH(scratch);
    Offer offer = {.rows = &problem->prepared,
                   .metric = problem->options->metric,
                   .distances = ARENA_ARRAY(scratch, double, problem->prepared.rows)};
    TRY(arena_check(scratch, &task->error));

    TRY(place_medoids(problem, &random, offer, start, task));
    TRY(improve_medoids(problem, &random, start, task));

    offer.medoids = matrix_take_rows(scratch, &problem->prepared, start->medoids, start->count);
    TRY(arena_check(scratch, &task->error));
    return make_offer(offer, true, &start->cost, task);
}

static Status report_start(const Problem *problem, const Start *start, Arena *arena, Kmedoids *fit,
                           Task *task) {
    const Matrix *matrix = &problem->prepared;
    SCRATCH(scratch);
    const Offer offer = {matrix, matrix_take_rows(arena, matrix, start->medoids, start->count),
                         problem->options->metric, ARENA_ARRAY(scratch, double, matrix->rows),
                         ARENA_ARRAY(arena, int32_t, matrix->rows)};
    int32_t *numbers = ARENA_ARRAY(arena, int32_t, start->count + 1);
    uint32_t *rows = ARENA_ARRAY(arena, uint32_t, start->count);
    double *costs = ARENA_ARRAY(arena, double, start->count);
    TRY(arena_check(scratch, &task->error));
    TRY(arena_check(arena, &task->error));

    *fit = (Kmedoids){.rows = rows,
                      .costs = costs,
                      .medoids = {offer.metric, offer.medoids, numbers + 1},
                      .searched_rows = problem->searched_rows,
                      .converged = start->converged};
    double cost;
    TRY(make_offer(offer, true, &cost, task));
    TRY(labels_normalise(offer.labels, matrix->rows, start->count, numbers, arena, &fit->clustering,
                         &task->error));

    /* The medoids are apart, so each has at least itself, and a number. */
    for (size_t medoid = 0; medoid < start->count; medoid++) {
        rows[numbers[medoid + 1] - 1] = start->medoids[medoid];
    }
    for (size_t row = 0; row < matrix->rows; row++) {
        costs[offer.labels[row] - 1] += offer.distances[row];
    }
    fit->clustering.criterion = cost;
    fit->clustering.degenerate = start->count < problem->options->clusters;
    return STATUS_OK;
}

Status kmedoids_fit(const KmedoidsOptions *options, const Matrix *matrix, uint64_t seed,
                    Arena *arena, Kmedoids *fit, Task *task) {
    if (matrix->rows == 0 || options->clusters == 0 || options->starts == 0) {
        return FAIL(&task->error, "k-medoids needs at least one row, one cluster and one start.");
    }
    const size_t clusters = size_min(options->clusters, matrix->rows);
    const size_t searched =
        size_min(matrix->rows, size_max(options->sample_rows, LEAST_ROWS_PER_MEDOID * clusters));
    const double start_bytes = 16.0 * (double)(matrix->rows + searched * (matrix->columns + 4));
    TRY(memory_require(start_bytes * (double)size_min(task->threads, options->starts), "k-medoids",
                       "Lower sample=, or keep fewer rows or columns.", &task->error));

    SCRATCH(scratch);
    Problem problem = {options,  seed,     {0},
                       clusters, searched, ARENA_ARRAY(scratch, Start, options->starts)};
    TRY(arena_check(scratch, &task->error));
    TRY(metric_prepare(options->metric, matrix, scratch, &problem.prepared, task));
    if (metric_is_general(options->metric)) {
        problem.eligible = metric_mark_full_rows(matrix, scratch);
    }
    if (options->starts > 1 && searched == matrix->rows && pam_table_pays(&problem.prepared)) {
        TRY(share_rows(&problem, scratch, task));
    }
    for (size_t start = 0; start < options->starts; start++) {
        problem.starts[start].medoids = ARENA_ARRAY(scratch, uint32_t, clusters);
    }
    TRY(arena_check(scratch, &task->error));
    TRY(parallel_each_staged(task, "swapping medoids", options->starts, run_start, &problem));

    const Start *best = &problem.starts[0];
    for (size_t index = 1; index < options->starts; index++) {
        best = problem.starts[index].cost < best->cost ? &problem.starts[index] : best;
    }
    return report_start(&problem, best, arena, fit, task);
}

static Status fit_clustering(const void *options, const Sample *sample, uint64_t seed, Arena *arena,
                             Clustering *clustering, Task *task) {
    Kmedoids fit;
    TRY(kmedoids_fit(options, &sample->matrix, seed, arena, &fit, task));
    *clustering = fit.clustering;
    return STATUS_OK;
}

static Status refit(const void *options, const Sample *sample, uint64_t seed, Arena *arena,
                    Clustering *clustering, Task *task) {
    KmedoidsOptions light = *(const KmedoidsOptions *)options;
    light.starts = size_min(light.starts, FEW_STARTS);
    return fit_clustering(&light, sample, seed, arena, clustering, task);
}

Clusterer kmedoids_clusterer(const KmedoidsOptions *options) {
    return (Clusterer){
        .fit = fit_clustering,
        .refit = refit,
        .options = options,
        .shape = CLUSTER_COMPACT,
        .cost = REFIT_SLOW,
        .metric = options->metric,
        .uses_seed = true,
        .criterion_name = "cost",
    };
}

/* Without the column that metric_prepare may add. */
static size_t count_inputs(const Medoids *medoids) {
    const bool plain = medoids->metric == METRIC_EUCLIDEAN || medoids->metric == METRIC_MANHATTAN;
    return medoids->prepared.columns - !plain;
}

/* For new rows with missing cells, when the fit's own had none. */
static Status prepare_again(const Medoids *medoids, Metric metric, Arena *arena, Matrix *prepared,
                            Task *task) {
    const Matrix rows = matrix_create(arena, medoids->prepared.rows, count_inputs(medoids));
    TRY(arena_check(arena, &task->error));
    for (size_t row = 0; row < rows.rows; row++) {
        memcpy(matrix_row(&rows, row), matrix_row(&medoids->prepared, row),
               rows.columns * sizeof(double));
    }
    return metric_prepare(metric, &rows, arena, prepared, task);
}

static Status label_rows(const void *model, const Matrix *matrix, int32_t *labels,
                         double *distances, Task *task) {
    const Medoids *medoids = model;
    SCRATCH(scratch);
    Matrix prepared;
    Offer offer = {&prepared, medoids->prepared, metric_for_rows(medoids->metric, matrix), NULL,
                   labels};
    offer.distances = distances;
    TRY(metric_prepare(offer.metric, matrix, scratch, &prepared, task));
    if (offer.metric != medoids->metric) {
        TRY(prepare_again(medoids, offer.metric, scratch, &offer.medoids, task));
    }

    double cost;
    TRY(make_offer(offer, true, &cost, task));
    for (size_t row = 0; row < matrix->rows; row++) {
        labels[row] = medoids->labels[labels[row] - 1];
    }
    return STATUS_OK;
}

static Status check_width(void *parameters, size_t inputs, UNUSED Arena *arena, Task *task) {
    const Medoids *medoids = parameters;
    const Matrix *rows = &medoids->prepared;
    TRY(model_check_rows(medoids->metric, rows, "medoids", &task->error));
    bool suits = count_inputs(medoids) == inputs;
    for (size_t row = 0; suits && inputs < rows->columns && row < rows->rows; row++) {
        suits = !isnan(matrix_row(rows, row)[inputs]);
    }
    return suits ? STATUS_OK
                 : MODEL_DAMAGED(&task->error, "medoids", "does not suit its inputs and metric");
}

const ModelType kmedoids_model_type = {
    .name = "medoids",
    .size = sizeof(Medoids),
    .fields =
        (const ModelField[]){
            {"metric", MODEL_CHOICE, offsetof(Medoids, metric), .choices = metric_saved_names},
            {"medoids", MODEL_MATRIX, offsetof(Medoids, prepared), .length = MODEL_OUTPUTS,
             .columns = MODEL_WIDTH, .may_miss = true},
            {"labels", MODEL_LABELS, offsetof(Medoids, labels), .length = MODEL_OUTPUTS},
            {0},
        },
    .holds_rows = true,
    .measure = label_rows,
    .measures_from = "its cluster's medoid",
    .complete = check_width,
};

Model kmedoids_model(const Medoids *medoids) {
    return (Model){&kmedoids_model_type, medoids, count_inputs(medoids), medoids->prepared.rows};
}
