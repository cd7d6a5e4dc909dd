#include "base/elementary.h"
#include "base/macros.h"
#include "base/parallel.h"
#include "lca_pass.h"
#include "num/algebra.h"

#include <math.h>
#include <string.h>

typedef struct Pairs {
    const LatentFit *fit;
    const Answers *answers;
    const Sample *sample;
    const double *totals; /* by class: its share of every row, summed */
    Matrix residuals;
} Pairs;

/* Counts two items' joint answers, and what each class has of the rows that answer both. */
static void cross(const Pairs *pairs, size_t first, size_t second, double *counts, double *totals) {
    const Answers *answers = pairs->answers;
    const size_t rows = answers->rows;
    const size_t height = codebook_size(answers->codebook, first);
    const size_t width = codebook_size(answers->codebook, second);
    const uint8_t *down = answers->codes + first * rows;
    const uint8_t *across = answers->codes + second * rows;
    memset(counts, 0, height * width * sizeof *counts);
    memcpy(totals, pairs->totals, pairs->fit->classes * sizeof *totals);
    for (size_t row = 0; row < rows; row++) {
        const double weight = sample_weight(pairs->sample, row);
        if (down[row] < height && across[row] < width) {
            counts[down[row] * width + across[row]] += weight;
        } else {
            algebra_add_multiple(totals, -weight, matrix_row(&pairs->fit->probabilities, row),
                                 pairs->fit->classes);
        }
    }
}

static double residual_of(const LatentClasses *model, size_t first, size_t second,
                          const double *counts, const double *totals) {
    const Codebook *codebook = &model->codebook;
    const size_t height = codebook_size(codebook, first);
    const size_t width = codebook_size(codebook, second);
    double rows = 0;
    double pearson = 0;
    for (size_t cell = 0; cell < height * width; cell++) {
        double expected = 0;
        for (size_t class = 0; class < model->probabilities.rows; class ++) {
            const double *probabilities = matrix_row(&model->probabilities, class);
            expected += totals[class] * probabilities[codebook->firsts[first] + cell / width] *
                        probabilities[codebook->firsts[second] + cell % width];
        }
        rows += counts[cell];
        pearson += real_square(counts[cell] - expected) / expected;
    }
    return rows > 0 ? pearson / (double)codebook_pair_degrees(codebook, first, second)
                    : (double)NAN;
}

static Status pair_with_earlier(void *context, size_t item, Task *task) {
    const Pairs *pairs = context;
    const LatentClasses *model = pairs->fit->model.parameters;
    SCRATCH(scratch);
    double *counts =
        ARENA_ARRAY(scratch, double, codebook_size(&model->codebook, item) * LCA_MOST_CATEGORIES);
    double *totals = ARENA_ARRAY(scratch, double, pairs->fit->classes);
    TRY(arena_check(scratch, &task->error));

    matrix_row(&pairs->residuals, item)[item] = (double)NAN;
    for (size_t other = 0; other < item; other++) {
        TRY(task_check(task));
        cross(pairs, item, other, counts, totals);
        matrix_row(&pairs->residuals, item)[other] = matrix_row(&pairs->residuals, other)[item] =
            residual_of(model, item, other, counts, totals);
    }
    return STATUS_OK;
}

static Status compare_patterns(const LatentFit *fit, const Answers *answers, LcaMisfit *misfit,
                               Task *task) {
    SCRATCH(scratch);
    Patterns patterns;
    LcaPass pass;
    TRY(patterns_find(answers, scratch, &patterns, task));
    TRY(lca_pass_create(&patterns, fit->classes, scratch, &pass, task));
    const Matrix probabilities = matrix_create(scratch, patterns.count, fit->classes);
    double *log_likelihoods = ARENA_ARRAY(scratch, double, patterns.count);
    TRY(arena_check(scratch, &task->error));
    lca_pass_load(&pass, fit->model.parameters);
    TRY(lca_pass_score(&pass, &probabilities, log_likelihoods, task));

    misfit->g_squared = 0;
    misfit->chi_square = -fit->rows;
    for (size_t pattern = 0; pattern < patterns.count; pattern++) {
        const double observed = patterns.weights[pattern];
        const double log_ratio = real_log(observed / fit->rows) - log_likelihoods[pattern];
        misfit->g_squared += 2 * observed * log_ratio;
        misfit->chi_square += observed * real_exp(log_ratio);
    }
    return STATUS_OK;
}

Status lca_misfit(const LatentFit *fit, const Sample *sample, Arena *arena, LcaMisfit *misfit,
                  Task *task) {
    const Codebook *codebook = &((const LatentClasses *)fit->model.parameters)->codebook;
    const size_t paired = codebook->items <= LCA_MOST_PAIRED_ITEMS ? codebook->items : 0;
    *misfit = (LcaMisfit){1, (double)NAN, (double)NAN, matrix_create(arena, paired, paired)};
    SCRATCH(scratch);
    double *totals = ARENA_ARRAY(scratch, double, fit->classes);
    TRY(arena_check(arena, &task->error));
    TRY(arena_check(scratch, &task->error));
    for (size_t item = 0; item < codebook->items; item++) {
        misfit->patterns *= (double)codebook_size(codebook, item);
    }
    for (size_t row = 0; row < sample->matrix.rows; row++) {
        algebra_add_multiple(totals, sample_weight(sample, row),
                             matrix_row(&fit->probabilities, row), fit->classes);
    }

    Answers answers;
    TRY(answers_read(codebook, sample, scratch, &answers, task));
    Pairs pairs = {fit, &answers, sample, totals, misfit->residuals};
    TRY(parallel_each_staged(task, "comparing pairs of items", paired, pair_with_earlier, &pairs));
    return sample->has_missing ? STATUS_OK : compare_patterns(fit, &answers, misfit, task);
}
