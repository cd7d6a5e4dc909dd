/* Skewed traits that reach the features through ratings, or any other curve, suit neither a linear
 * factor nor a Gaussian copula, and classes would beat both. Read as categories, they need no such
 * form, so twins drawn that way show what classes can gain from them. */
#include "base/macros.h"
#include "base/random.h"
#include "learn/judge/discreteness.h"
#include "num/observed.h"
#include "rivals.h"

#include <math.h>

/* The shares of a column at which its bins end. They are narrow where its tails may be long. */
static const double cuts[] = {0.03, 0.12, 0.3, 0.5, 0.7, 0.88, 0.97};

/* The mean size of the columns' skewness, from which on they count as skewed. */
static const double PLAIN_SKEW = 0.75;

enum {
    MOST_ROWS = 1500, /* that the traits are fitted to */
    MOST_BINS = COUNT_OF(cuts) + 1,
};

/* Bin b has the sorted values from starts[b] up to starts[b + 1]. Equal values share a bin. */
typedef struct Bins {
    Observed observed;
    size_t count;
    size_t starts[MOST_BINS + 1];
} Bins;

static void cut(Bins *bins) {
    const Observed *observed = &bins->observed;
    size_t next = 0;
    for (size_t place = 1; place < observed->count; place++) {
        const double share = (double)place / (double)observed->count;
        if (next + 1 < MOST_BINS && share >= cuts[next] &&
            observed->values[place] > observed->values[place - 1]) {
            bins->starts[++bins->count] = place;
            while (next + 1 < MOST_BINS && share >= cuts[next]) {
                next++;
            }
        }
    }
    bins->starts[++bins->count] = observed->count;
}

static void replace_by_bins(const Bins *bins, size_t column, const Matrix *matrix) {
    for (size_t row = 0; row < matrix->rows; row++) {
        double *cell = matrix_row(matrix, row) + column;
        size_t bin = 0;
        while (bin + 1 < bins->count && *cell >= bins->observed.values[bins->starts[bin + 1]]) {
            bin++;
        }
        *cell = isnan(*cell) ? *cell : (double)bin;
    }
}

static void replace_by_values(const Bins *bins, Random *random, const Matrix *matrix) {
    for (size_t cell = 0; cell < matrix->rows * matrix->columns; cell++) {
        if (!isnan(matrix->values[cell])) {
            const Bins *own = &bins[cell % matrix->columns];
            const size_t *start = own->starts + (size_t)matrix->values[cell];
            matrix->values[cell] =
                own->observed.values[start[0] + random_below(random, start[1] - start[0])];
        }
    }
}

static double skewness(const Observed *observed) {
    const double mean = observed_mean(observed);
    const double spread = observed_sd(observed);
    double sum = 0;
    for (size_t index = 0; spread > 0 && index < observed->count; index++) {
        const double score = (observed->values[index] - mean) / spread;
        sum += observed->weights[index] * score * score * score;
    }
    return sum / observed->total;
}

Status trait_twins_are_needed(const Sample *sample, bool *needed, Task *task) {
    SCRATCH(scratch);
    Discreteness discreteness;
    TRY(discreteness_measure(sample, scratch, &discreteness, task));
    double skew = 0;
    for (size_t column = 0; column < sample->matrix.columns; column++) {
        Observed observed;
        TRY(observed_take(sample, column, scratch, &observed, &task->error));
        skew += observed.count > 0 ? fabs(skewness(&observed)) / (double)sample->matrix.columns : 0;
    }
    *needed = !sample_has_nominal(sample) && (discreteness.coarse || skew > PLAIN_SKEW);
    return STATUS_OK;
}

Status trait_twins_draw(const Sample *sample, size_t traits, uint64_t seed, const Matrix *rows,
                        size_t count, Task *task) {
    SCRATCH(scratch);
    const size_t fitted = size_min(sample->matrix.rows, MOST_ROWS);
    const uint32_t *chosen = sample_spread_rows(scratch, &(Sample){sample->matrix}, fitted);
    TRY(arena_check(scratch, &task->error));
    const Sample binned = sample_take_rows(scratch, sample, chosen, fitted);
    Bins *bins = ARENA_ARRAY(scratch, Bins, sample->matrix.columns);
    TRY(arena_check(scratch, &task->error));
    for (size_t column = 0; column < sample->matrix.columns; column++) {
        TRY(observed_take(sample, column, scratch, &bins[column].observed, &task->error));
        cut(&bins[column]);
        replace_by_bins(&bins[column], column, &binned.matrix);
    }

    /* A fit of one latent class lists the categories. */
    const LatentOptions lone = {
        .family = &lca_family, .classes = 1, .starts = 1, .max_iterations = 1};
    LatentFit fit;
    TRY(latent_maximise(&lone, &binned, seed, scratch, &fit, task));
    const LatentClasses *classes = fit.model.parameters;
    TRY(traits_draw(&binned, &classes->codebook, traits, seed, rows, count, task));

    Random random = random_stream(seed, 1);
    for (size_t set = 0; set < count; set++) {
        replace_by_values(bins, &random, &rows[set]);
    }
    return STATUS_OK;
}
