#include "learn/judge/careless.h"

#include "base/elementary.h"
#include "base/memory.h"
#include "consistency.h"

#include <math.h>

enum {
    /* Each fits the attentive model again, with less weight on the rows that look careless. */
    PASSES = 3,
    ROWS_PER_CHECK = 4096,
};

/* Weights must be positive. */
static const double least_trust = 1e-6;

/* A row's spread is estimated as if it had so many more answers of the usual spread. Random rows
 * are held more firmly to that of even guessing, or honest middling answers would look random. */
static const double usual_attentive = 4;
static const double usual_random = 100;

typedef struct Screening {
    const Sample *answers;
    double prior;
    Habits habits;
    Distance *distances;
    CarelessKind *kinds;
    double *trust; /* each row's chance of being attentive, or next to none for a straight line */
    const Matrix *indices;
} Screening;

static Status measure_mahalanobis(const Screening *screening, Normal *normal, Arena *arena,
                                  Task *task) {
    const Matrix *answers = &screening->answers->matrix;
    const double total = sample_total(screening->answers);
    TRY(normal_invert(normal, 0, arena, task));
    const bool exists = normal->precision.values != NULL;
    TRY(exists ? normal_measure(normal, answers, screening->distances, task) : STATUS_OK);

    for (size_t row = 0; row < answers->rows; row++) {
        matrix_row(screening->indices, row)[CARELESS_MAHALANOBIS] =
            exists ? screening->distances[row].squared * (total - 1) / total : (double)NAN;
    }
    return STATUS_OK;
}

/* The correlations are shrunk as by one uncorrelated row for each item, so that a small sample
 * serves too; and further if, pair by pair, they contradict each other. */
static Status fit_attentive(const Screening *screening, Arena *arena, Normal *normal, double *total,
                            Task *task) {
    Sample trusted = *screening->answers;
    double *weights = ARENA_ARRAY(arena, double, trusted.matrix.rows);
    TRY(arena_check(arena, &task->error));
    for (size_t row = 0; row < trusted.matrix.rows; row++) {
        weights[row] = screening->trust[row] * sample_weight(screening->answers, row);
    }
    trusted.weights = weights;
    *total = sample_total(&trusted);
    TRY(normal_estimate(&trusted, arena, normal, task));

    const double items = (double)trusted.matrix.columns;
    TRY(normal_invert(normal, items / (items + *total), arena, task));
    while (normal->precision.values == NULL) {
        TRY(normal_invert(normal, fmin(2 * normal->shrinkage, 1), arena, task));
    }
    return STATUS_OK;
}

/* -2 log likelihood, less a constant, of standard scores with this sum of squares. */
static double misfit_of(double squares, double cells, double usual) {
    return (cells + usual) * real_log((squares + usual) / (cells + usual));
}

/* The log of the likelihood of random answers over that of attentive ones. `share` is the row's own
 * part in the attentive model, which is taken out again. */
static double log_odds_of(const Distance *distance, const Scatter *scatter, double share) {
    const double cells = (double)distance->cells;
    const double left = fmax(1 - share * distance->squared, least_trust);
    const double attentive = misfit_of(distance->squared / left, cells, usual_attentive) +
                             distance->log_determinant + real_log(left);
    const double variance = scatter->even_squares / cells;
    const double random = misfit_of(scatter->squares / variance, cells, usual_random) +
                          cells * real_log(variance) + 2 * scatter->log_ranges;
    return (attentive - random) / 2;
}

static Status weigh_rows(const Screening *screening, Arena *arena, Normal *normal, Task *task) {
    const Sample *answers = screening->answers;
    double total;
    TRY(fit_attentive(screening, arena, normal, &total, task));
    TRY(normal_measure(normal, &answers->matrix, screening->distances, task));

    const double odds_against = (1 - screening->prior) / screening->prior;
    for (size_t row = 0; row < answers->matrix.rows; row++) {
        const double own = sample_is_counted(answers) ? 1 : sample_weight(answers, row);
        const double share = own * screening->trust[row] * (1 - normal->shrinkage) / total;
        const double log_odds =
            log_odds_of(screening->distances + row, screening->habits.scatters + row, share);
        const double chance = 1 / (1 + odds_against * real_exp(-log_odds));
        matrix_row(screening->indices, row)[CARELESS_RANDOM] = chance;
        if (screening->kinds[row] != CARELESS_STRAIGHT) {
            screening->trust[row] = fmax(1 - chance, least_trust);
        }
        TRY(row % ROWS_PER_CHECK == 0 ? task_check(task) : STATUS_OK);
    }
    return STATUS_OK;
}

/* "Never" to every symptom is an honest answer. So a string at an end of the scale is excused if
 * its squared distance from the attentive model is under half of an average one. `kept` has room
 * for a row. */
static Status judge_string(const Screening *screening, const Normal *normal, size_t row,
                           const Matrix *kept, CarelessKind *kind, Task *task) {
    const Stretch string = screening->habits.strings[row];
    const Ranges *ranges = &screening->habits.ranges;
    bool is_lowest = true;
    bool is_highest = true;
    for (size_t item = 0; item < kept->columns; item++) {
        const bool within = item >= string.begin && item < string.end &&
                            matrix_row(&screening->answers->matrix, row)[item] == string.answer;
        kept->values[item] = within ? string.answer : (double)NAN;
        is_lowest &= !within || string.answer == ranges->lows[item];
        is_highest &= !within || string.answer == ranges->highs[item];
    }

    Distance distance = {.squared = HUGE_VAL};
    TRY(is_lowest || is_highest ? normal_measure(normal, kept, &distance, task) : STATUS_OK);
    *kind = 2 * distance.squared <= (double)distance.cells ? CARELESS_AT_END : CARELESS_STRAIGHT;
    return STATUS_OK;
}

/* Against a model of the rows that have none. */
static Status judge_strings(const Screening *screening, Task *task) {
    const size_t rows = screening->indices->rows;
    SCRATCH(scratch);
    const Matrix kept = matrix_create(scratch, 1, screening->answers->matrix.columns);
    TRY(arena_check(scratch, &task->error));
    for (size_t row = 0; row < rows; row++) {
        screening->trust[row] = screening->habits.strings[row].end > 0 ? least_trust : 1;
    }

    Normal normal;
    double total;
    TRY(fit_attentive(screening, scratch, &normal, &total, task));
    for (size_t row = 0; row < rows; row++) {
        if (screening->habits.strings[row].end > 0) {
            TRY(judge_string(screening, &normal, row, &kept, screening->kinds + row, task));
            screening->trust[row] = screening->kinds[row] == CARELESS_STRAIGHT ? least_trust : 1;
        }
    }
    return STATUS_OK;
}

/* Leaves the last attentive model in `normal`. */
static Status find_random(const Screening *screening, Arena *arena, Normal *normal, Task *task) {
    for (size_t pass = 0; pass < PASSES; pass++) {
        TRY(weigh_rows(screening, arena, normal, task));
    }
    for (size_t row = 0; row < screening->indices->rows; row++) {
        if (screening->kinds[row] != CARELESS_STRAIGHT &&
            screening->distances[row].cells >= CARELESS_FEWEST_ANSWERS &&
            matrix_row(screening->indices, row)[CARELESS_RANDOM] > 0.5) {
            screening->kinds[row] = CARELESS_AT_RANDOM;
        }
    }
    return STATUS_OK;
}

Status careless_screen(const Sample *answers, CarelessKey key, double prior, Arena *arena,
                       Careless *careless, Task *task) {
    const size_t rows = answers->matrix.rows;
    const double items = (double)answers->matrix.columns;
    TRY(memory_require(((double)rows + 40 * items) * items * sizeof(double), "The screening",
                       "Name fewer items.", &task->error));
    SCRATCH(scratch);
    CarelessKind *kinds = ARENA_ARRAY(arena, CarelessKind, rows);
    *careless = (Careless){matrix_create(arena, rows, CARELESS_INDICES), kinds, key};
    Screening screening = {
        .answers = answers,
        .prior = prior,
        .kinds = kinds,
        .distances = ARENA_ARRAY(scratch, Distance, rows),
        .trust = ARENA_ARRAY(scratch, double, rows),
        .indices = &careless->indices,
    };
    TRY(arena_check(arena, &task->error));
    TRY(arena_check(scratch, &task->error));

    Normal normal;
    TRY(normal_estimate(answers, scratch, &normal, task));
    task_stage(task, "screening the answers");
    TRY(habits_find(&answers->matrix, &careless->indices, scratch, &screening.habits, task));
    TRY(measure_mahalanobis(&screening, &normal, scratch, task));
    careless->is_singular = normal.precision.values == NULL;

    TRY(judge_strings(&screening, task));
    TRY(find_random(&screening, scratch, &normal, task));
    TRY(consistency_complete_key(&normal, arena, &careless->key, task));
    return consistency_measure(&answers->matrix, &careless->key, &screening.habits.ranges,
                               &careless->indices, task);
}
