/* Each category of a column becomes a list of bits, one for each row. */
#include "methods.h"

#include "base/macros.h"
#include "base/parallel.h"
#include "polychoric.h"
#include "polychoric_kernel.h"

#include <math.h>

enum {
    ABREAST = 8, /* columns in a cache line */
    WORD_BITS = 64,
    ROWS_PER_CHECK = 4096,
};

typedef struct Answers {
    size_t count; /* one more than the most if the column has too many */
    double values[CORRELATION_MOST_CATEGORIES]; /* from the lowest up */
    uint64_t *bits;                             /* a list for each value */
    Thresholds thresholds;
} Answers;

typedef double PairMeasure(const CrossTable *counts, const Thresholds *down,
                           const Thresholds *across);

typedef struct Survey {
    const PolychoricKernels *kernels;
    const Matrix *matrix;
    const double *weights; /* or NULL */
    size_t words;
    Answers *answers;
    PairMeasure *measure;
    const Matrix *correlations; /* or what else is measured */
} Survey;

static size_t count_lower(const Answers *answers, double value) {
    size_t lower = 0;
    for (size_t index = 0; index < answers->count; index++) {
        lower += answers->values[index] < value;
    }
    return lower;
}

static void note_value(Answers *answers, double value) {
    if (isnan(value) || answers->count > CORRELATION_MOST_CATEGORIES) {
        return;
    }
    const size_t place = count_lower(answers, value);
    if ((place < answers->count && answers->values[place] == value) ||
        ++answers->count > CORRELATION_MOST_CATEGORIES) {
        return;
    }
    for (size_t index = answers->count - 1; index > place; index--) {
        answers->values[index] = answers->values[index - 1];
    }
    answers->values[place] = value;
}

static Status find_values(void *context, size_t begin, size_t end, Task *task) {
    const Survey *survey = context;
    const Answers *first = &survey->answers[begin];
    for (size_t row = 0; row < survey->matrix->rows && first->count <= CORRELATION_MOST_CATEGORIES;
         row++) {
        for (size_t column = begin; column < end; column++) {
            note_value(&survey->answers[column], matrix_row(survey->matrix, row)[column]);
        }
        TRY(row % ROWS_PER_CHECK == 0 ? task_check(task) : STATUS_OK);
    }
    return STATUS_OK;
}

static Status begin_survey(const Matrix *matrix, Arena *arena, Survey *survey, size_t *continuous,
                           Task *task) {
    *survey = (Survey){
        .kernels = KERNEL_CHOOSE(polychoric_kernels),
        .matrix = matrix,
        .words = size_blocks(matrix->rows, WORD_BITS),
        .answers = ARENA_ARRAY(arena, Answers, matrix->columns),
    };
    TRY(arena_check(arena, &task->error));
    TRY(parallel_blocks(task, matrix->columns, ABREAST, find_values, survey));

    size_t column = 0;
    while (column < matrix->columns &&
           survey->answers[column].count <= CORRELATION_MOST_CATEGORIES) {
        column++;
    }
    *continuous = column;
    return STATUS_OK;
}

Status correlation_first_continuous(const Matrix *matrix, size_t *column, Task *task) {
    SCRATCH(scratch);
    Survey survey;
    return begin_survey(matrix, scratch, &survey, column, task);
}

/* The number of rows that are in both lists, or their weight. */
static double count_shared(const Survey *survey, const uint64_t *first, const uint64_t *second) {
    if (survey->weights == NULL) {
        return (double)survey->kernels->count_shared(first, second, survey->words);
    }
    double total = 0;
    for (size_t word = 0; word < survey->words; word++) {
        for (uint64_t bits = first[word] & second[word]; bits != 0; bits &= bits - 1) {
            total += survey->weights[word * WORD_BITS + (size_t)__builtin_ctzll(bits)];
        }
    }
    return total;
}

static Status mark_rows(void *context, size_t begin, size_t end, Task *task) {
    const Survey *survey = context;
    const size_t words = survey->words;
    for (size_t row = 0; row < survey->matrix->rows; row++) {
        for (size_t column = begin; column < end; column++) {
            const Answers *answers = &survey->answers[column];
            const double value = matrix_row(survey->matrix, row)[column];
            if (!isnan(value)) {
                uint64_t *bits = answers->bits + count_lower(answers, value) * words;
                bits[row / WORD_BITS] |= (uint64_t)1 << row % WORD_BITS;
            }
        }
        TRY(row % ROWS_PER_CHECK == 0 ? task_check(task) : STATUS_OK);
    }

    for (Answers *answers = survey->answers + begin; answers < survey->answers + end; answers++) {
        double counts[CORRELATION_MOST_CATEGORIES];
        for (size_t category = 0; category < answers->count; category++) {
            const uint64_t *bits = answers->bits + category * words;
            counts[category] = count_shared(survey, bits, bits);
        }
        answers->thresholds = polychoric_thresholds(counts, answers->count);
    }
    return STATUS_OK;
}

static double correlate_pair(const Survey *survey, const Answers *down, const Answers *across) {
    const size_t words = survey->words;
    CrossTable table = {0};
    for (size_t row = 0; row < down->count; row++) {
        for (size_t column = 0; column < across->count; column++) {
            table.cells[row][column] =
                count_shared(survey, down->bits + row * words, across->bits + column * words);
        }
    }
    return survey->measure(&table, &down->thresholds, &across->thresholds);
}

static Status correlate_with_later(void *context, size_t first, Task *task) {
    const Survey *survey = context;
    const Answers *answers = survey->answers;
    matrix_row(survey->correlations, first)[first] = answers[first].count > 1 ? 1 : (double)NAN;

    for (size_t second = first + 1; second < survey->matrix->columns; second++) {
        const double correlation = correlate_pair(survey, &answers[first], &answers[second]);
        matrix_row(survey->correlations, first)[second] = correlation;
        matrix_row(survey->correlations, second)[first] = correlation;
        TRY(task_check(task));
    }
    return STATUS_OK;
}

static Status measure_pairs(const Sample *sample, PairMeasure *measure, Arena *arena,
                            Matrix *correlations, Task *task) {
    const Matrix *matrix = &sample->matrix;
    SCRATCH(scratch);
    Survey survey;
    size_t continuous;
    TRY(begin_survey(matrix, scratch, &survey, &continuous, task));
    if (continuous < matrix->columns) {
        return FAIL(&task->error,
                    "Polychoric correlations are for answers with at most %d different values, but "
                    "feature %zu has more.",
                    CORRELATION_MOST_CATEGORIES, continuous + 1);
    }

    for (size_t column = 0; column < matrix->columns; column++) {
        Answers *answers = &survey.answers[column];
        answers->bits = arena_allocate(scratch, answers->count, survey.words * sizeof(uint64_t));
    }
    *correlations = matrix_create(arena, matrix->columns, matrix->columns);
    survey.weights = sample->weights;
    survey.measure = measure;
    survey.correlations = correlations;
    TRY(arena_check(scratch, &task->error));
    TRY(arena_check(arena, &task->error));

    TRY(parallel_blocks(task, matrix->columns, ABREAST, mark_rows, &survey));
    return parallel_each_staged(task, "correlating", matrix->columns, correlate_with_later,
                                &survey);
}

Status correlation_polychoric(const Sample *sample, Arena *arena, Matrix *correlations,
                              Task *task) {
    return measure_pairs(sample, polychoric_estimate, arena, correlations, task);
}

Status correlation_polychoric_variances(const Sample *sample, Arena *arena, Matrix *variances,
                                        Task *task) {
    return measure_pairs(sample, polychoric_variance, arena, variances, task);
}
