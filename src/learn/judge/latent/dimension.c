/* The rivals of numbers are factors with normal or Student's tails, and one or two of free
 * shape. Fifths of the rows are held out in turn, and no row counts for more than 10 in the
 * lead. Ratings and skewed features also get twins drawn from one and two latent traits, and the
 * kind that suits the classes best counts. */
#include "learn/judge/dimension.h"

#include "base/elementary.h"
#include "base/macros.h"
#include "learn/judge/twin.h"
#include "learn/replicate.h"
#include "num/distribution.h"
#include "num/observed.h"
#include "rivals.h"

#include <math.h>
#include <string.h>

enum {
    PARTS = 5,
    ENOUGH_HELD_OUT = 1600, /* rows, after which no more parts are held out in turn */
    STARTS = 8,
    ITERATIONS = 100,
};

static const double TOLERANCE = 1e-5;

static const size_t factor_counts[] = {0, 1, 2, 3, 4, 5, 6, 8, 10, 15};

/* The targets of a fold are its held-out rows, and then a whole twin of each kind. */
typedef struct Fold {
    Sample training;
    Sample targets;
    size_t held_out;
    Matrix scores; /* of the targets, with a line for each rival and then each model */
} Fold;

typedef struct Tournament {
    const LatentOptions *const *models;
    size_t model_count;
    uint64_t seed;
    const Codebook *codebook; /* NULL for numbers */
    double *centres;          /* by which the rivals standardise numbers */
    double *spreads;
    Fold folds[PARTS];
    size_t fold_count;
    size_t twin_kinds; /* the copula's, and for some numbers also those of one and two traits */
    Dimensions *dimensions;
} Tournament;

const char *dimension_word(Winner winner) {
    static const char *const words[] = {
        [WINNER_NEITHER] = "neither",
        [WINNER_CLASSES] = "classes",
        [WINNER_DIMENSION] = "dimension",
    };
    return words[winner];
}

/* ---- The rows */

/* Evenly through the sorted rows. Rows that were counted together come apart. */
static Status thin(const Sample *sample, Arena *arena, Sample *thinned, Error *error) {
    Sample counted = *sample;
    Sample source = *sample;
    *(sample_is_counted(sample) ? &source.weights : &counted.weights) = NULL;
    const size_t count = (size_t)fmin(sample_total(&counted), DIMENSION_MOST_ROWS);
    if (count < DIMENSION_FEWEST_ROWS || sample->matrix.columns > DIMENSION_MOST_COLUMNS) {
        return FAIL(error, "That takes at least %d rows, and at most %d columns.",
                    DIMENSION_FEWEST_ROWS, DIMENSION_MOST_COLUMNS);
    }

    const uint32_t *rows = sample_spread_rows(arena, &counted, count);
    TRY(arena_check(arena, error));
    *thinned = sample_take_rows(arena, &source, rows, count);
    return arena_check(arena, error);
}

static Status make_fold(const Sample *sample, const uint32_t *order, size_t part, size_t twins,
                        Arena *arena, Fold *fold, Error *error) {
    const size_t rows = sample->matrix.rows;
    uint32_t *training = ARENA_ARRAY(arena, uint32_t, rows);
    uint32_t *targets = ARENA_ARRAY(arena, uint32_t, (1 + twins) * rows);
    TRY(arena_check(arena, error));
    size_t trained = 0;
    for (uint32_t row = 0; row < rows; row++) {
        *(order[row] % PARTS == part ? &targets[fold->held_out++] : &training[trained++]) = row;
    }
    for (size_t place = 0; place < twins * rows; place++) {
        targets[fold->held_out + place] = (uint32_t)(place % rows);
    }

    fold->training = sample_take_rows(arena, sample, training, trained);
    fold->targets = sample_take_rows(arena, sample, targets, fold->held_out + twins * rows);
    return arena_check(arena, error);
}

/* Those of a `kind` from 1. */
static Matrix twin_rows(const Fold *fold, size_t kind, size_t rows) {
    const Matrix *targets = &fold->targets.matrix;
    return (Matrix){rows, targets->columns,
                    matrix_row(targets, fold->held_out + (kind - 1) * rows)};
}

static Status draw_twins(const Sample *sample, uint64_t seed, const Tournament *tournament,
                         Task *task) {
    const size_t rows = sample->matrix.rows;
    SCRATCH(scratch);
    TwinModel copula;
    TRY(twin_fit(sample, seed, scratch, &copula, task));
    for (size_t part = 0; part < tournament->fold_count; part++) {
        Sample twin;
        TRY(twin_draw(&copula, random_derive(seed, part), scratch, &twin, task));
        memcpy(twin_rows(&tournament->folds[part], 1, rows).values, twin.matrix.values,
               rows * twin.matrix.columns * sizeof(double));
    }

    for (size_t traits = 1; traits < tournament->twin_kinds; traits++) {
        Matrix twins[PARTS];
        for (size_t part = 0; part < tournament->fold_count; part++) {
            twins[part] = twin_rows(&tournament->folds[part], 1 + traits, rows);
        }
        TRY(trait_twins_draw(sample, traits, ~seed + traits, twins, tournament->fold_count, task));
    }
    return STATUS_OK;
}

static Status make_folds(const Sample *sample, uint64_t seed, Arena *arena, Tournament *tournament,
                         Task *task) {
    Dimensions *dimensions = tournament->dimensions;
    uint32_t *order = ARENA_ARRAY(arena, uint32_t, sample->matrix.rows);
    TRY(arena_check(arena, &task->error));
    Random random = random_stream(seed, PARTS);
    random_permutation(&random, order, sample->matrix.rows);
    bool has_traits = false;
    TRY(dimensions->of_categories ? STATUS_OK : trait_twins_are_needed(sample, &has_traits, task));
    tournament->twin_kinds = has_traits ? 1 + TRAITS_MOST : 1;

    for (size_t part = 0; part < PARTS && dimensions->held_out < ENOUGH_HELD_OUT; part++) {
        Fold *fold = &tournament->folds[tournament->fold_count++];
        TRY(make_fold(sample, order, part, tournament->twin_kinds, arena, fold, &task->error));
        fold->scores = matrix_create(arena, dimensions->rival_count + tournament->model_count,
                                     fold->targets.matrix.rows);
        dimensions->held_out += fold->held_out;
    }
    TRY(arena_check(arena, &task->error));
    return draw_twins(sample, seed, tournament, task);
}

static Status measure_columns(const Sample *sample, Arena *arena, Tournament *tournament,
                              Error *error) {
    tournament->centres = ARENA_ARRAY(arena, double, sample->matrix.columns);
    tournament->spreads = ARENA_ARRAY(arena, double, sample->matrix.columns);
    TRY(arena_check(arena, error));
    for (size_t column = 0; column < sample->matrix.columns; column++) {
        SCRATCH(scratch);
        Observed observed;
        TRY(observed_take(sample, column, scratch, &observed, error));
        const double spread = observed.count > 1 ? observed_sd(&observed) : 0;
        tournament->centres[column] = observed.count > 0 ? observed_mean(&observed) : 0;
        tournament->spreads[column] = spread > 0 ? spread : 1;
    }
    return STATUS_OK;
}

/* ---- The fits */

static void list_rivals(size_t columns, Dimensions *dimensions) {
    const size_t most = dimensions->of_categories ? TRAITS_MOST : columns - 1;
    for (size_t index = 0; index < COUNT_OF(factor_counts); index++) {
        const size_t factors = factor_counts[index];
        const bool has_traits = factors >= 1 && factors <= TRAITS_MOST;
        if (factors <= most && !(has_traits && dimensions->of_categories)) {
            dimensions->rivals[dimensions->rival_count++] = (Rival){.factors = factors};
        }
        if (has_traits && (factors <= most || factors == 1)) {
            dimensions->rivals[dimensions->rival_count++] =
                (Rival){.factors = factors, .is_shaped = true};
        }
    }
}

static Sample standardise(const Tournament *tournament, const Sample *sample, Arena *arena) {
    Sample standard = *sample;
    const size_t columns = sample->matrix.columns;
    standard.matrix = matrix_copy(arena, &sample->matrix);
    for (size_t row = 0; standard.matrix.values != NULL && row < sample->matrix.rows; row++) {
        double *values = matrix_row(&standard.matrix, row);
        for (size_t column = 0; column < columns; column++) {
            values[column] =
                (values[column] - tournament->centres[column]) / tournament->spreads[column];
        }
    }
    return standard;
}

static void restore_units(const Tournament *tournament, const Matrix *targets,
                          const Matrix *scores) {
    for (size_t column = 0; column < targets->columns; column++) {
        const double stretch = real_log(tournament->spreads[column]);
        for (size_t line = 0; line < scores->rows; line++) {
            for (size_t row = 0; row < targets->rows; row++) {
                matrix_row(scores, line)[row] -=
                    isnan(matrix_row(targets, row)[column]) ? 0 : stretch;
            }
        }
    }
}

static Status score_rivals(const Tournament *tournament, const Fold *fold, const Matrix *scores,
                           Arena *scratch, Task *task) {
    const Codebook *codebook = tournament->codebook;
    Sample training = fold->training;
    Sample targets = fold->targets;
    Covariance covariance;
    if (codebook == NULL) {
        training = standardise(tournament, &training, scratch);
        targets = standardise(tournament, &targets, scratch);
        TRY(arena_check(scratch, &task->error));
        TRY(covariance_of_sample(&training, scratch, &covariance, task));
    }

    for (size_t index = 0; index < scores->rows; index++) {
        const Rival *rival = &tournament->dimensions->rivals[index];
        double *line = matrix_row(scores, index);
        TRY(codebook != NULL || rival->is_shaped
                ? traits_score(&training, codebook, rival->factors, &targets, line, task)
                : factors_score(&training, &covariance, rival->factors, &targets, line, task));
    }
    if (codebook == NULL) {
        restore_units(tournament, &targets.matrix, scores);
    }
    return STATUS_OK;
}

static Status score_model(LatentOptions model, const Fold *fold, uint64_t seed, double *scores,
                          Arena *scratch, Task *task) {
    model.starts = size_min(model.starts, STARTS);
    model.max_iterations = size_min(model.max_iterations, ITERATIONS);
    model.tolerance = fmax(model.tolerance, TOLERANCE);
    LatentFit fit;
    TRY(latent_maximise(&model, &fold->training, seed, scratch, &fit, task));
    TRY(latent_score_rows(&fit, &fold->targets, scores, task));
    scores[0] = fit.degenerate ? (double)NAN : scores[0];
    return STATUS_OK;
}

/* Each fold has a replicate for all the rivals, which come first, and one for each model. */
static Status run_entry(const void *context, size_t index, uint64_t seed, Arena *scratch,
                        void *record, Task *task) {
    const Tournament *tournament = context;
    const Fold *fold = &tournament->folds[index % tournament->fold_count];
    const size_t entry = index / tournament->fold_count;
    const Matrix scores = {tournament->dimensions->rival_count, fold->scores.columns, record};
    if (entry == 0) {
        return score_rivals(tournament, fold, &scores, scratch, task);
    }

    /* A model's starts follow from its classes, and not from its place among the entries, so it
     * scores the same alone as in any table. */
    const LatentOptions *model = tournament->models[entry - 1];
    seed = random_derive(tournament->seed,
                         model->classes * tournament->fold_count + index % tournament->fold_count);
    return score_model(*model, fold, seed, record, scratch, task);
}

static void collect_entry(void *context, size_t index, const void *record) {
    const Tournament *tournament = context;
    const Matrix *scores = &tournament->folds[index % tournament->fold_count].scores;
    const size_t entry = index / tournament->fold_count;
    const size_t rivals = tournament->dimensions->rival_count;
    memcpy(matrix_row(scores, entry == 0 ? 0 : rivals + entry - 1), record,
           (entry == 0 ? rivals : 1) * scores->columns * sizeof(double));
}

/* ---- The outcome */

typedef struct Estimate {
    double mean;
    double variance; /* of that */
} Estimate;

/* Of one line's lead over another, in the held-out rows, or in the twins of a `kind` from 1. */
static Estimate estimate_lead(const Tournament *tournament, size_t line, size_t other,
                              size_t kind) {
    const size_t rows = tournament->dimensions->rows;
    double sums[2] = {0};
    double squares[3] = {0};
    for (const Fold *fold = tournament->folds; fold < tournament->folds + tournament->fold_count;
         fold++) {
        const double *scores = matrix_row(&fold->scores, line);
        const double *others = matrix_row(&fold->scores, other);
        const size_t end = fold->held_out + kind * rows;
        for (size_t row = kind > 0 ? end - rows : 0; row < end; row++) {
            const double gap = scores[row] - others[row];
            const double lead =
                fabs(gap) > DIMENSION_MOST_LEAD ? copysign(DIMENSION_MOST_LEAD, gap) : gap;
            const double weight = sample_weight(&fold->targets, row);
            sums[0] += weight;
            sums[1] += weight * lead;
            squares[0] += weight * weight;
            squares[1] += weight * weight * lead;
            squares[2] += weight * weight * lead * lead;
        }
    }
    const double mean = sums[1] / sums[0];
    const double spread = squares[2] - 2 * mean * squares[1] + mean * mean * squares[0];
    return (Estimate){mean, fabs(spread) / real_square(sums[0])};
}

/* More factors must earn their place by a standard error, or noise would choose among equals. */
static void rank_rivals(const Tournament *tournament) {
    Dimensions *dimensions = tournament->dimensions;
    for (size_t index = 1; index < dimensions->rival_count; index++) {
        const Estimate lead = estimate_lead(tournament, index, dimensions->best, 0);
        const bool larger =
            dimensions->rivals[index].factors > dimensions->rivals[dimensions->best].factors;
        if (lead.mean > (larger ? sqrt(lead.variance) : 0)) {
            dimensions->best = index;
        }
    }
    for (size_t index = 0; index < dimensions->rival_count; index++) {
        dimensions->rivals[index].lead = estimate_lead(tournament, index, dimensions->best, 0).mean;
    }
}

static Contest judge_model(const Tournament *tournament, size_t model) {
    const Dimensions *dimensions = tournament->dimensions;
    const size_t line = dimensions->rival_count + model;
    const Estimate real = estimate_lead(tournament, line, dimensions->best, 0);
    Estimate twin = {-(double)INFINITY, 0};
    for (size_t kind = 1; kind <= tournament->twin_kinds; kind++) {
        const Estimate other = estimate_lead(tournament, line, dimensions->best, kind);
        twin = other.mean > twin.mean ? other : twin;
    }

    Contest contest = {
        .classes = tournament->models[model]->classes,
        .lead = real.mean,
        .error = sqrt(real.variance),
        .twin_lead = isnan(real.mean) ? real.mean : twin.mean,
        .p = distribution_normal_below(-real.mean / sqrt(real.variance)),
        .twin_p = distribution_normal_below((twin.mean - real.mean) /
                                            sqrt(real.variance + twin.variance)),
    };

    if (contest.p < DIMENSION_LEVEL && contest.classes > 1) {
        contest.twins_explain = !(contest.twin_p < DIMENSION_LEVEL);
        contest.winner = contest.twins_explain ? WINNER_NEITHER : WINNER_CLASSES;
    } else if (contest.p > 1 - DIMENSION_LEVEL &&
               dimensions->rivals[dimensions->best].factors > 0) {
        contest.winner = WINNER_DIMENSION;
    }
    return contest;
}

Status dimension_compare(const LatentOptions *const *models, size_t count, const LatentFit *fit,
                         const Sample *sample, uint64_t seed, Arena *arena, Dimensions *dimensions,
                         Task *task) {
    const LatentClasses *classes = fit->family == &lca_family ? fit->model.parameters : NULL;
    *dimensions = (Dimensions){.of_categories = classes != NULL,
                               .contests = ARENA_ARRAY(arena, Contest, count)};
    TRY(arena_check(arena, &task->error));
    Tournament tournament = {.models = models,
                             .model_count = count,
                             .codebook = classes != NULL ? &classes->codebook : NULL,
                             .seed = seed,
                             .dimensions = dimensions};
    SCRATCH(scratch);
    Sample thinned;
    TRY(thin(sample, scratch, &thinned, &task->error));
    dimensions->rows = thinned.matrix.rows;
    list_rivals(thinned.matrix.columns, dimensions);
    TRY(measure_columns(&thinned, scratch, &tournament, &task->error));
    TRY(make_folds(&thinned, seed, scratch, &tournament, task));

    /* The first fold is the largest. */
    const Replicates entries = {
        .stage = "setting classes against factors",
        .count = tournament.fold_count * (1 + count),
        .seed = seed,
        .context = &tournament,
        .run = run_entry,
        .record_size =
            dimensions->rival_count * tournament.folds[0].scores.columns * sizeof(double),
        .collect = collect_entry,
    };
    TRY(replicates_run(&entries, task));

    rank_rivals(&tournament);
    for (size_t model = 0; model < count; model++) {
        dimensions->contests[model] = judge_model(&tournament, model);
    }
    return STATUS_OK;
}
