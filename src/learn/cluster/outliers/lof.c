#include "learn/cluster/outliers.h"

#include "base/macros.h"
#include "fuller_rows.h"
#include "hot_deck.h"
#include "learn/cluster/dendrogram.h"
#include "learn/reduce/embedding.h"
#include "learn/reduce/mds.h"
#include "null_scores.h"
#include "num/neighbours.h"

enum {
    NARROW_COLUMNS = 4,
    MOST_NARROW_ROWS = 50000,
    MOST_SKETCH_COLUMNS = 50,
    FULLEST_PART = 2, /* the limit must hold for the fuller half of the rows by themselves */
};

static NeighbourUse use_of(const LocalOptions *options) {
    return options->exact ? NEIGHBOURS_EXACT : NEIGHBOURS_FOR_GROUPS;
}

/* Only a general metric meets missing cells, and a table of distances has none. */
static bool may_miss(Metric metric) {
    return metric_is_general(metric) && metric != METRIC_PRECOMPUTED;
}

static Status choose_search(const Matrix *matrix, Metric metric, bool *among_fuller, Error *error) {
    *among_fuller = false;
    return may_miss(metric) ? fuller_rows_are_needed(matrix, metric, among_fuller, error)
                            : STATUS_OK;
}

typedef struct Search {
    LocalOptions options;
    bool among_fuller;
} Search;

typedef struct Graph {
    Neighbours neighbours;
    Fullness fullness; /* all zero unless they are among fuller rows */
} Graph;

static Status find_graph(const Matrix *matrix, const Search *search, Arena *arena, Graph *graph,
                         Task *task) {
    const LocalOptions *options = &search->options;
    *graph = (Graph){0};
    if (!search->among_fuller) {
        const NeighbourOptions wanted = {options->k, options->metric, use_of(options)};
        return neighbours_find(matrix, &wanted, arena, &graph->neighbours, task);
    }
    TRY(fuller_rows_rank(matrix, options->metric, options->k, arena, &graph->fullness,
                         &task->error));
    return fuller_rows_search(matrix, &graph->fullness, NULL, options->metric, options->k, arena,
                              &graph->neighbours, task);
}

/* Replaces each k-distance of zero by the distance to the nearest different row. Among all rows the
 * search is the one just made, so a costly graph is only recalled. */
static Status widen_piles(const Matrix *matrix, const LocalOptions *options, double *radii,
                          Task *task) {
    SCRATCH(scratch);
    bool has_piles = false;
    for (size_t row = 0; row < matrix->rows; row++) {
        has_piles |= radii[row] == 0;
    }
    if (!has_piles) {
        return STATUS_OK;
    }

    EmbeddingRows rows;
    TRY(embedding_rows(matrix, options->metric, scratch, &rows, task));
    if (embedding_points(&rows) == 1) {
        return STATUS_OK;
    }

    Neighbours nearest;
    TRY(embedding_neighbours(&rows, size_min(options->k, embedding_points(&rows) - 1),
                             use_of(options), scratch, &nearest, task));
    for (size_t row = 0; row < matrix->rows; row++) {
        radii[row] =
            radii[row] > 0 ? radii[row] : nearest.distances[rows.distinct.of_row[row] * nearest.k];
    }
    return STATUS_OK;
}

/* The same among the full rows alone, so that the others have no part in their factors. */
static Status widen_full_piles(const Matrix *matrix, const LocalOptions *options,
                               const Fullness *fullness, double *radii, Task *task) {
    SCRATCH(scratch);
    const Matrix full = matrix_take_rows(scratch, matrix, fullness->order, fullness->full);
    double *own = ARENA_ARRAY(scratch, double, fullness->full);
    TRY(arena_check(scratch, &task->error));

    for (size_t place = 0; place < full.rows; place++) {
        own[place] = radii[fullness->order[place]];
    }
    TRY(widen_piles(&full, options, own, task));
    for (size_t place = 0; place < full.rows; place++) {
        radii[fullness->order[place]] = own[place];
    }
    return STATUS_OK;
}

/* The fitted rows, with each one's k-distance, and the sum of its reachability distances. */
typedef struct Densities {
    double threshold;
    Metric metric;
    size_t k;
    Matrix rows;
    double *radii;
    double *reaches; /* k / local density */
} Densities;

static double find_reach(const Densities *fit, const Neighbours *neighbours, size_t row) {
    double reach = 0;
    for (size_t place = row * fit->k; place < (row + 1) * fit->k; place++) {
        const double radius = fit->radii[neighbours->indices[place]];
        const double distance = neighbours->distances[place];
        reach += distance > radius ? distance : radius;
    }
    return reach;
}

static void score_rows(const Densities *fit, const Neighbours *neighbours, double *scores) {
    for (size_t row = 0; row < neighbours->rows; row++) {
        const double own = find_reach(fit, neighbours, row);
        double sum = 0;
        for (size_t place = row * fit->k; place < (row + 1) * fit->k; place++) {
            const double reach = fit->reaches[neighbours->indices[place]];
            sum += reach > 0 ? own / reach : 1;
        }
        scores[row] = sum / (double)fit->k;
    }
}

static Status fit_densities(const Matrix *matrix, const LocalOptions *options, const Graph *graph,
                            Arena *arena, Densities *fit, Task *task) {
    const Neighbours *neighbours = &graph->neighbours;
    const size_t k = neighbours->k;
    *fit = (Densities){0,
                       options->metric,
                       k,
                       *matrix,
                       ARENA_ARRAY(arena, double, matrix->rows),
                       ARENA_ARRAY(arena, double, matrix->rows)};
    TRY(arena_check(arena, &task->error));

    for (size_t row = 0; row < matrix->rows; row++) {
        fit->radii[row] = neighbours->distances[(row + 1) * k - 1];
    }
    if (graph->fullness.full > 0) {
        TRY(widen_full_piles(matrix, options, &graph->fullness, fit->radii, task));
    }
    TRY(widen_piles(matrix, options, fit->radii, task));
    for (size_t row = 0; row < matrix->rows; row++) {
        fit->reaches[row] = find_reach(fit, neighbours, row);
    }
    return STATUS_OK;
}

static Status score_cloud(const void *context, const Matrix *cloud, double *scores, Task *task) {
    SCRATCH(scratch);
    const Search *search = context;
    Graph graph;
    Densities fit;
    TRY(find_graph(cloud, search, scratch, &graph, task));
    TRY(fit_densities(cloud, &search->options, &graph, scratch, &fit, task));
    score_rows(&fit, &graph.neighbours, scores);
    return STATUS_OK;
}

/* The factors of normal data spread less in more dimensions, so no one limit suits all tables.
 * Only in a few dimensions does the number of rows still matter once there are thousands. */
static Status simulate_limit(const Matrix *shape, const Matrix *patterns, const Search *search,
                             double *limit, Task *task) {
    const size_t most = shape->columns <= NARROW_COLUMNS ? MOST_NARROW_ROWS : NULL_SCORES;
    const size_t rows = size_min(shape->rows, size_max(most, 10 * search->options.k));
    const NullModel model = {rows, search->options.seed, search, score_cloud, patterns};
    return null_scores_limit(shape, &model, limit, task);
}

/* Normal data cannot be measured as presences or as given distances, so these rows are first given
 * coordinates. */
static Status simulate_on_sketch(const Matrix *matrix, const LocalOptions *options, double *limit,
                                 Task *task) {
    SCRATCH(scratch);
    Matrix places;
    Search euclidean = {*options};
    euclidean.options.metric = METRIC_EUCLIDEAN;
    TRY(mds_sketch(matrix, options->metric, size_min(matrix->columns, MOST_SKETCH_COLUMNS), scratch,
                   &places, task));
    return simulate_limit(&places, NULL, &euclidean, limit, task);
}

/* `shape` is `matrix` with a value in every cell. Gower's distance is Manhattan's on its coding. */
static Status find_limit(const Matrix *matrix, const Matrix *shape, Search search, double *limit,
                         Task *task) {
    const Metric metric = search.options.metric;
    if (metric == METRIC_JACCARD || metric == METRIC_PRECOMPUTED) {
        return simulate_on_sketch(matrix, &search.options, limit, task);
    }
    search.options.metric = metric_for_rows(
        metric == METRIC_GOWER ? METRIC_MANHATTAN : metric_unshared(metric), matrix);
    search.among_fuller &= may_miss(search.options.metric);
    return simulate_limit(shape, matrix, &search, limit, task);
}

/* The factors of sparse rows spread less, so a limit for all rows together would spend their share
 * of the flags on the fullest. */
static Status raise_for_fullest(const Matrix *matrix, const Matrix *shape, const Search *search,
                                const Fullness *fullness, double *threshold, Task *task) {
    SCRATCH(scratch);
    const size_t count = size_max(fullness->full, matrix->rows / FULLEST_PART);
    const Matrix rows = matrix_take_rows(scratch, matrix, fullness->order, count);
    const Matrix rows_shape = matrix_take_rows(scratch, shape, fullness->order, count);
    TRY(arena_check(scratch, &task->error));

    double limit;
    TRY(find_limit(&rows, &rows_shape, *search, &limit, task));
    *threshold = fmax(*threshold, limit);
    return STATUS_OK;
}

static Status find_threshold(const Matrix *matrix, const Search *search, const Graph *graph,
                             double *threshold, Task *task) {
    SCRATCH(scratch);
    Matrix shape = *matrix;
    if (may_miss(search->options.metric)) {
        TRY(hot_deck_fill(matrix, &graph->neighbours, scratch, &shape, &task->error));
    }
    TRY(find_limit(matrix, &shape, *search, threshold, task));
    return search->among_fuller
               ? raise_for_fullest(matrix, &shape, search, &graph->fullness, threshold, task)
               : STATUS_OK;
}

static double tied_share(const Neighbours *neighbours) {
    size_t tied = 0;
    for (size_t row = 0; row < neighbours->rows; row++) {
        const double *distances = neighbours->distances + row * neighbours->k;
        for (size_t rank = 1; rank < neighbours->k; rank++) {
            tied += distances[rank] == 0 || dendrogram_ties(distances[rank - 1], distances[rank]);
        }
    }
    return (double)tied / (double)size_max(neighbours->rows * (neighbours->k - 1), 1);
}

static void explain(const Densities *fit, const Matrix *matrix, const Neighbours *neighbours,
                    const Outliers *outliers) {
    for (size_t rank = 0; rank < outliers->blame.rows; rank++) {
        const size_t row = outliers->top[rank];
        double *blame = matrix_row(&outliers->blame, rank);
        for (size_t place = row * fit->k; place < (row + 1) * fit->k; place++) {
            const double *other = matrix_row(&fit->rows, neighbours->indices[place]);
            for (size_t column = 0; column < matrix->columns; column++) {
                const double difference = matrix_row(matrix, row)[column] - other[column];
                blame[column] += isnan(difference) ? 0 : difference / (double)fit->k;
            }
        }
    }
}

Status outliers_local(const Matrix *matrix, const LocalOptions *options, size_t listed,
                      Arena *arena, Outliers *outliers, LocalNotes *notes, Task *task) {
    SCRATCH(scratch);
    Densities *fit = ARENA_NEW(arena, Densities);
    *outliers = (Outliers){.scores = ARENA_ARRAY(arena, double, matrix->rows),
                           .fitted = {&local_outlier_model_type, fit, matrix->columns, 1}};
    TRY(arena_check(arena, &task->error));

    Search search = {*options};
    Graph graph;
    TRY(choose_search(matrix, options->metric, &search.among_fuller, &task->error));
    TRY(find_graph(matrix, &search, scratch, &graph, task));
    TRY(fit_densities(matrix, options, &graph, arena, fit, task));
    score_rows(fit, &graph.neighbours, outliers->scores);
    outliers->approximate = graph.neighbours.approximate;
    *notes = (LocalNotes){search.among_fuller, tied_share(&graph.neighbours)};

    TRY(find_threshold(matrix, &search, &graph, &outliers->threshold, task));
    TRY(outliers_rank(matrix, listed, arena, outliers, &task->error));
    explain(fit, matrix, &graph.neighbours, outliers);
    return STATUS_OK;
}

/* The fitted rows settle whose neighbours they may be, as they did in the fit. */
static Status query_fitted(const Densities *fit, const Matrix *queries, Arena *arena,
                           Neighbours *neighbours, Task *task) {
    bool among_fuller;
    TRY(choose_search(&fit->rows, fit->metric, &among_fuller, &task->error));
    if (!among_fuller) {
        return neighbours_query(&fit->rows, queries, fit->metric, fit->k, arena, neighbours, task);
    }
    Fullness fullness;
    TRY(fuller_rows_rank(&fit->rows, fit->metric, fit->k, arena, &fullness, &task->error));
    return fuller_rows_search(&fit->rows, &fullness, queries, fit->metric, fit->k, arena,
                              neighbours, task);
}

/* New rows have their neighbours among the fitted ones, as in scikit-learn's novelty detection. */
static Status score_others(const void *parameters, const Matrix *matrix, size_t listed,
                           Arena *arena, Outliers *outliers, Task *task) {
    SCRATCH(scratch);
    const Densities *fit = parameters;
    *outliers = (Outliers){ARENA_ARRAY(arena, double, matrix->rows), fit->threshold};
    TRY(arena_check(arena, &task->error));

    Neighbours neighbours;
    TRY(query_fitted(fit, matrix, scratch, &neighbours, task));
    score_rows(fit, &neighbours, outliers->scores);
    TRY(outliers_rank(matrix, listed, arena, outliers, &task->error));
    explain(fit, matrix, &neighbours, outliers);
    return STATUS_OK;
}

static Status check_neighbours(void *parameters, UNUSED size_t inputs, UNUSED Arena *arena,
                               Task *task) {
    const Densities *fit = parameters;
    return fit->k <= fit->rows.rows && fit->metric != METRIC_PRECOMPUTED
               ? STATUS_OK
               : MODEL_DAMAGED(&task->error, "neighbors", "cannot be found among its rows");
}

const ModelType local_outlier_model_type = {
    .name = "local_outlier_factor",
    .size = sizeof(Densities),
    .fields =
        (const ModelField[]){
            {"threshold", MODEL_NUMBER, offsetof(Densities, threshold)},
            {"metric", MODEL_CHOICE, offsetof(Densities, metric), .choices = metric_saved_names},
            {"neighbors", MODEL_COUNT, offsetof(Densities, k)},
            {"rows", MODEL_MATRIX, offsetof(Densities, rows), .length = MODEL_ROWS,
             .columns = MODEL_INPUTS, .may_miss = true},
            {"radii", MODEL_NUMBERS, offsetof(Densities, radii), .length = MODEL_ROWS,
             .nonnegative = true},
            {"reaches", MODEL_NUMBERS, offsetof(Densities, reaches), .length = MODEL_ROWS,
             .nonnegative = true},
            {0},
        },
    .holds_rows = true,
    .score = score_others,
    .score_name = "local outlier factor",
    .sibling = &isolation_model_type,
    .complete = check_neighbours,
};
