#include "learn/cluster/lca.h"

#include "base/macros.h"
#include "base/memory.h"
#include "lca_likelihood.h"
#include "lca_model.h"
#include "num/algebra.h"

#include <math.h>
#include <string.h>

enum {
    FEWEST_USUAL_STARTS = 40,
    MOST_USUAL_STARTS = 500,
};

/* The usual starts, times the root of the answers. */
static const double STARTS_BUDGET = 30000;

size_t lca_usual_starts(size_t rows, size_t items) {
    const size_t tens = (size_t)(STARTS_BUDGET / sqrt((double)rows * (double)items) / 10);
    return size_min(size_max(10 * tens, FEWEST_USUAL_STARTS), MOST_USUAL_STARTS);
}

static Status search(const LcaModel *model, const EmOptions *options, uint64_t seed, Arena *arena,
                     EmFit *fit, Task *task) {
    const EmModel whole = lca_model_for_em(model);
    size_t count;
    const uint32_t *rows =
        em_sifting_rows(options, whole.rows, whole.parameter_count, seed, arena, &count);
    TRY(arena_check(arena, &task->error));
    if (count == 0) {
        return em_search(&whole, NULL, options, seed, arena, fit, task);
    }

    Patterns some;
    TRY(patterns_take(model->patterns, rows, count, arena, &some, &task->error));
    LcaModel thinned = *model;
    thinned.patterns = &some;
    const EmModel sample = lca_model_for_em(&thinned);
    return em_search(&whole, &sample, options, seed, arena, fit, task);
}

static Status maximise(const LatentOptions *options, const Sample *sample, uint64_t seed,
                       Arena *arena, EmFit *outcome, LatentFit *fit, Task *task) {
    const size_t count = options->classes;
    const EmOptions effort = latent_effort(options);
    LatentClasses *classes = ARENA_NEW(arena, LatentClasses);
    TRY(arena_check(arena, &task->error));
    const Codebook *codebook = &classes->codebook;
    TRY(codebook_build(sample, arena, &classes->codebook, task));
    TRY(memory_require(
        8.0 * (double)count * (double)(sample->matrix.rows + 32 * codebook->categories),
        "The latent class model", "Try a lower k, or fewer rows or items.", &task->error));
    classes->weights = ARENA_ARRAY(arena, double, count);
    classes->probabilities = matrix_create(arena, count, codebook->categories);
    TRY(arena_check(arena, &task->error));

    SCRATCH(scratch);
    Answers answers;
    Patterns patterns;
    LcaModel model;
    TRY(answers_read(codebook, sample, scratch, &answers, task));
    TRY(patterns_find(&answers, scratch, &patterns, task));
    TRY(lca_model_create(&patterns, count, scratch, &model, task));
    TRY(search(&model, &effort, seed, scratch, outcome, task));
    TRY(lca_model_read(&model, outcome->best.parameters, classes, task));

    fit->model = (Model){&lca_model_type, classes, sample->matrix.columns, count};
    fit->weights = classes->weights;
    fit->parameters = (count - 1) + count * (codebook->categories - codebook->items);
    return STATUS_OK;
}

static void give_scores(const Patterns *patterns, const Matrix *probabilities,
                        const double *log_likelihoods, RowScores scores) {
    const size_t classes = probabilities->columns;
    for (size_t row = 0; row < patterns->answers->rows; row++) {
        const double *shares = matrix_row(probabilities, patterns->of_row[row]);
        size_t likeliest = 0;
        for (size_t class = 1; class < classes; class ++) {
            likeliest = shares[class] > shares[likeliest] ? class : likeliest;
        }
        if (scores.labels != NULL) {
            scores.labels[row] = (int32_t)likeliest + 1;
        }
        if (scores.probabilities != NULL) {
            memcpy(scores.probabilities + row * classes, shares, classes * sizeof *shares);
        }
        if (scores.log_likelihoods != NULL) {
            scores.log_likelihoods[row] = log_likelihoods[patterns->of_row[row]];
        }
    }
}

static Status score_rows(const void *parameters, const Sample *sample, RowScores scores,
                         Task *task) {
    const LatentClasses *model = parameters;
    SCRATCH(scratch);
    Answers answers;
    Patterns patterns;
    LcaPass pass;
    TRY(answers_read(&model->codebook, sample, scratch, &answers, task));
    TRY(patterns_find(&answers, scratch, &patterns, task));
    TRY(lca_pass_create(&patterns, model->probabilities.rows, scratch, &pass, task));
    const Matrix probabilities = matrix_create(scratch, patterns.count, pass.classes);
    double *log_likelihoods = ARENA_ARRAY(scratch, double, patterns.count);
    TRY(arena_check(scratch, &task->error));

    lca_pass_load(&pass, model);
    TRY(lca_pass_score(&pass, &probabilities, log_likelihoods, task));
    give_scores(&patterns, &probabilities, log_likelihoods, scores);
    if (scores.total != NULL) {
        *scores.total = algebra_dot(log_likelihoods, patterns.weights, patterns.count);
    }
    return STATUS_OK;
}

static Status reorder(const uint32_t *order, Arena *arena, LatentFit *fit, Task *task) {
    const LatentClasses *found = fit->model.parameters;
    const LatentClasses ordered = {
        .codebook = found->codebook,
        .weights =
            matrix_take_rows(arena, &(Matrix){fit->classes, 1, found->weights}, order, fit->classes)
                .values,
        .probabilities = matrix_take_rows(arena, &found->probabilities, order, fit->classes),
    };
    fit->model.parameters = ARENA_COPY(arena, LatentClasses, &ordered, 1);
    fit->weights = ordered.weights;
    return arena_check(arena, &task->error);
}

static Status draw_rows(const void *parameters, const uint32_t *classes, Random *random,
                        const Matrix *rows, Task *task) {
    const LatentClasses *model = parameters;
    const Codebook *codebook = &model->codebook;
    for (size_t row = 0; row < rows->rows; row++) {
        const double *probabilities = matrix_row(&model->probabilities, classes[row]);
        double *values = memset(matrix_row(rows, row), 0, rows->columns * sizeof(double));
        for (size_t item = 0; item < codebook->items; item++) {
            const size_t first = codebook->firsts[item];
            const size_t category =
                first + latent_draw(probabilities + first, codebook_size(codebook, item), random);
            values[(size_t)codebook->columns[category]] = codebook->values[category];
        }
        TRY(task_check(task));
    }
    return STATUS_OK;
}

const LatentFamily lca_family = {
    .maximise = maximise,
    .score = score_rows,
    .reorder = reorder,
    .draw = draw_rows,
    .describe = lca_describe,
};

/* ---- The saved model */

static void recognise(const void *model, const Matrix *matrix, size_t column, bool *known) {
    const Codebook *codebook = &((const LatentClasses *)model)->codebook;
    for (size_t category = 0; category < codebook->categories; category++) {
        for (size_t row = 0; codebook->columns[category] == (double)column && row < matrix->rows;
             row++) {
            known[row] |= matrix_row(matrix, row)[column] == codebook->values[category];
        }
    }
}

static Status weigh_rows(const void *model, const Matrix *matrix, double *probabilities,
                         Task *task) {
    RowScores scores = {0};
    scores.probabilities = probabilities;
    return score_rows(model, SAMPLE_OF(*matrix), scores, task);
}

static Status label_rows(const void *model, const Matrix *matrix, int32_t *labels, Task *task) {
    RowScores scores = {0};
    scores.labels = labels;
    return score_rows(model, SAMPLE_OF(*matrix), scores, task);
}

static Status check_probabilities(const double *values, size_t count, const char *field,
                                  Error *error) {
    for (size_t index = 0; index < count; index++) {
        if (values[index] < LCA_LEAST_PROBABILITY / 1e6 || values[index] > 1) {
            return MODEL_DAMAGED(error, field, "needs numbers above 0, up to 1");
        }
    }
    return STATUS_OK;
}

static Status complete_codebook(void *parameters, size_t inputs, Arena *arena, Task *task) {
    LatentClasses *model = parameters;
    Codebook *codebook = &model->codebook;
    Error *error = &task->error;
    const size_t classes = model->probabilities.rows;
    codebook->categories = model->probabilities.columns;

    double item = -1;
    size_t size = 0;
    for (size_t category = 0; category < codebook->categories; category++) {
        const bool begins = codebook->item_of[category] == item + 1;
        item += begins;
        size = begins ? 1 : size + 1;
        if (codebook->item_of[category] != item || size > LCA_MOST_CATEGORIES) {
            return MODEL_DAMAGED(error, "items", "does not count up from 0");
        }
        if (codebook->columns[category] >= (double)inputs) {
            return MODEL_DAMAGED(error, "columns", "names one beyond its inputs");
        }
    }
    TRY(check_probabilities(model->weights, classes, "weights", error));
    TRY(check_probabilities(model->probabilities.values, classes * codebook->categories,
                            "probabilities", error));
    return codebook_index(codebook, arena, error);
}

const ModelType lca_model_type = {
    .name = "latent_classes",
    .size = sizeof(LatentClasses),
    .fields =
        (const ModelField[]){
            {"weights", MODEL_NUMBERS, offsetof(LatentClasses, weights), .length = MODEL_OUTPUTS},
            {"probabilities", MODEL_MATRIX, offsetof(LatentClasses, probabilities),
             .length = MODEL_OUTPUTS, .columns = MODEL_WIDTH},
            {"items", MODEL_NUMBERS, offsetof(LatentClasses, codebook.item_of),
             .length = MODEL_WIDTH, .nonnegative = true},
            {"columns", MODEL_NUMBERS, offsetof(LatentClasses, codebook.columns),
             .length = MODEL_WIDTH, .nonnegative = true},
            {"values", MODEL_NUMBERS, offsetof(LatentClasses, codebook.values),
             .length = MODEL_WIDTH},
            {0},
        },
    .label = label_rows,
    .weigh = weigh_rows,
    .recognise = recognise,
    .complete = complete_codebook,
};
