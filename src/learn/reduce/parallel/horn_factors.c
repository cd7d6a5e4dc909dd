/* Parallel analysis where the noise's whole correlation matrix is needed. */
#include "learn/reduce/horn.h"

#include "learn/reduce/extraction.h"
#include "noise.h"
#include "num/algebra.h"
#include "num/observed.h"

#include <string.h>

typedef struct Wanted {
    bool components;
    bool factors;
    const Observed *answers; /* of each column, for polychoric noise; otherwise NULL */
} Wanted;

/* Fills the components' eigenvalues and then the factors', and spoils the diagonal. */
static Status decompose(const Noise *noise, const Matrix *correlations, double *eigenvalues,
                        Task *task) {
    const Wanted *wanted = noise->context;
    SCRATCH(scratch);
    double *loadings = ARENA_ARRAY(scratch, double, noise->columns);
    Eigen eigen;
    TRY(arena_check(scratch, &task->error));
    if (wanted->components) {
        TRY(algebra_eigen(correlations, 0, scratch, &eigen, task));
        memcpy(eigenvalues, eigen.values, noise->rank * sizeof *eigenvalues);
    }
    if (!wanted->factors) {
        return STATUS_OK;
    }

    extraction_single_factor(correlations, loadings);
    for (size_t column = 0; column < noise->columns; column++) {
        matrix_row(correlations, column)[column] = loadings[column] * loadings[column];
    }
    TRY(algebra_eigen(correlations, 0, scratch, &eigen, task));
    memcpy(eigenvalues + noise->rank, eigen.values, noise->rank * sizeof *eigenvalues);
    return STATUS_OK;
}

static Status draw_normal(const Noise *noise, Random *random, Arena *arena, Matrix *correlations,
                          Task *task) {
    const Matrix root = matrix_create(arena, noise->columns, noise->rank);
    TRY(arena_check(arena, &task->error));
    for (size_t row = 0; row < root.rows; row++) {
        noise_draw_root_row(noise, row, random, matrix_row(&root, row));
    }
    const Matrix turned = matrix_transpose(arena, &root);
    TRY(arena_check(arena, &task->error));
    return algebra_gram(&turned, NULL, arena, correlations, task);
}

static Status draw_answers(const Noise *noise, Random *random, Arena *arena, Matrix *correlations,
                           Task *task) {
    const Observed *answers = ((const Wanted *)noise->context)->answers;
    const Matrix drawn = matrix_create(arena, noise->rows, noise->columns);
    TRY(arena_check(arena, &task->error));
    for (size_t row = 0; row < drawn.rows; row++) {
        for (size_t column = 0; column < drawn.columns; column++) {
            matrix_row(&drawn, row)[column] =
                answers[column].values[random_below(random, answers[column].count)];
        }
        TRY(task_check(task));
    }

    Covariance polychoric;
    TRY(noise_correlate(SAMPLE_OF(drawn), CORRELATION_POLYCHORIC, arena, &polychoric, task));
    *correlations = polychoric.matrix;
    return STATUS_OK;
}

static Status draw_noise(const void *context, size_t index, uint64_t seed, Arena *scratch,
                         void *record, Task *task) {
    const Noise *noise = context;
    const Wanted *wanted = noise->context;
    Random random = random_stream(seed, index);
    Matrix correlations;
    TRY(wanted->answers != NULL ? draw_answers(noise, &random, scratch, &correlations, task)
                                : draw_normal(noise, &random, scratch, &correlations, task));
    return decompose(noise, &correlations, record, task);
}

static Status take_answers(const Noise *noise, Arena *arena, Wanted *wanted, Task *task) {
    Observed *answers = ARENA_ARRAY(arena, Observed, noise->columns);
    TRY(arena_check(arena, &task->error));
    for (size_t column = 0; column < noise->columns; column++) {
        TRY(observed_gather(noise->sample, column, arena, &answers[column], &task->error));
        TRY(task_check(task));
    }
    wanted->answers = answers;
    return STATUS_OK;
}

Status horn_analyse_factors(const Sample *sample, HornOptions options, Arena *arena,
                            Horn *components, Horn *factors, Task *task) {
    Noise noise;
    Wanted wanted = {components != NULL, factors != NULL};
    TRY(noise_begin(sample, &noise, &task->error));
    if (wanted.factors && noise.columns < 3) {
        return FAIL(&task->error, "Common factors need at least 3 features. Choose more with use.");
    }

    SCRATCH(scratch);
    Covariance correlations;
    double *observed = ARENA_ARRAY(arena, double, 2 * noise.rank);
    noise.context = &wanted;
    noise.eigenvalues = matrix_create(scratch, 2 * noise.rank, options.runs);
    TRY(arena_check(arena, &task->error));
    TRY(arena_check(scratch, &task->error));
    TRY(noise_correlate(sample, options.correlation, scratch, &correlations, task));
    TRY(decompose(&noise, &correlations.matrix, observed, task));
    if (options.correlation == CORRELATION_POLYCHORIC) {
        TRY(take_answers(&noise, scratch, &wanted, task));
    }
    TRY(noise_run(&noise, draw_noise, options.seed, task));

    Horn *const analyses[] = {components, factors};
    for (size_t kind = 0; kind < 2; kind++) {
        if (analyses[kind] != NULL) {
            *analyses[kind] = (Horn){noise.rank, observed + kind * noise.rank, noise.rank,
                                     .treatment = correlations.treatment};
            TRY(noise_compare(matrix_row(&noise.eigenvalues, kind * noise.rank), options, arena,
                              analyses[kind], &task->error));
        }
    }
    return STATUS_OK;
}
