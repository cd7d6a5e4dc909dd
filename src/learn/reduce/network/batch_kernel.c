/* Whatever decides the course of the descent is asked of all the lanes together, so that it does
 * not depend on the vector's width. */
#include "batch_kernel.h"

#include "num/vector.h"

enum {
    MOST_ROUNDS = 500,
    ABREAST = 4, /* rows of covariances that share a pass over the coefficients */
};

/* A feature's part in a regression. It is active if it has a coefficient at some penalty. */
typedef enum Standing {
    IDLE,
    ACTIVE,
    REGRESSED,
} Standing;

#define EACH_PART VECTOR_UNROLL for (size_t part = 0; part < VECTOR_PARTS; part++)

/* One feature's lasso. */
typedef struct Regression {
    size_t count;
    const float *targets;
    const Lanes *penalties;
    const Lanes *covariances;
    Lanes *coefficients;
    Lanes *fitted;
    uint32_t *standings;
    uint32_t *turns;
    uint32_t *features; /* the active ones */
    size_t active;
} Regression;

VECTOR_INLINE Floats get(const Lanes *lanes, size_t part) {
    return floats_load(lanes->at + part * FLOAT_LANES);
}

VECTOR_INLINE void put(Lanes *lanes, size_t part, Floats values) {
    floats_store(lanes->at + part * FLOAT_LANES, values);
}

VECTOR_INLINE bool any_above(Floats values, float limit) {
    return floats_bits_above(values, floats_splat(limit)) != 0;
}

VECTOR_INLINE bool is_used(const Lanes *coefficient) {
    Floats largest = {0};
    EACH_PART {
        largest = floats_max(largest, floats_abs(get(coefficient, part)));
    }
    return any_above(largest, 0);
}

/* Covariances move towards the correlations in step with the penalty, which keeps them positive
 * definite. */
static void advance(Batch *batch, const Lanes *penalties) {
    const float pace = 1 / batch->penalties.at[BATCH_LANES - 1];
    batch->penalties = *penalties;

    for (size_t cell = 0; cell < batch->count * batch->count; cell++) {
        const float target = batch->correlations[cell];
        const float slope = (batch->covariances[cell].at[BATCH_LANES - 1] - target) * pace;
        const Floats coefficient = floats_splat(batch->coefficients[cell].at[BATCH_LANES - 1]);
        EACH_PART {
            put(&batch->covariances[cell], part, target + slope * get(penalties, part));
            put(&batch->coefficients[cell], part, coefficient);
        }
    }
}

/* Moves the coefficients of up to ABREAST `others` to their best values, one after another, and
 * gives the size of the largest move. */
VECTOR_INLINE Floats step(const Regression *lasso, const uint32_t *others, size_t count,
                          size_t part) {
    const Lanes *rows[ABREAST];
    Floats sums[ABREAST] = {0};
    VECTOR_UNROLL
    for (size_t turn = 0; turn < ABREAST; turn++) {
        rows[turn] = lasso->covariances + others[turn < count ? turn : 0] * lasso->count;
    }
    for (size_t place = 0; place < lasso->active; place++) {
        const size_t feature = lasso->features[place];
        const Floats coefficient = get(lasso->coefficients + feature, part);
        VECTOR_UNROLL
        for (size_t turn = 0; turn < ABREAST; turn++) {
            sums[turn] += get(rows[turn] + feature, part) * coefficient;
        }
    }

    const Floats limit = get(lasso->penalties, part);
    Floats moved = {0};
    VECTOR_UNROLL
    for (size_t turn = 0; turn < ABREAST; turn++) {
        if (turn == count) {
            break;
        }
        const size_t other = others[turn];
        const Floats before = get(lasso->coefficients + other, part);
        const Floats residual = lasso->targets[other] - sums[turn];
        const Floats change = floats_max(floats_min(-before, residual + limit), residual - limit);
        put(lasso->coefficients + other, part, before + change);
        put(lasso->fitted + other, part, sums[turn] + change);
        moved = floats_max(moved, floats_abs(change));
        VECTOR_UNROLL
        for (size_t later = turn + 1; later < ABREAST; later++) {
            sums[later] += get(rows[later] + other, part) * change;
        }
    }
    return moved;
}

/* Lists the features of this standing, in the next order. */
VECTOR_INLINE size_t list_turns(Batch *batch, const uint32_t *standings, Standing wanted,
                                uint32_t *turns) {
    const uint32_t *order = batch->orders + batch->rounds++ % BATCH_ORDERS * batch->count;
    size_t count = 0;
    for (size_t place = 0; place < batch->count; place++) {
        turns[count] = order[place];
        count += standings[order[place]] == wanted;
    }
    return count;
}

/* A round over the active features. Tells whether any moved by more than `tolerance`. */
VECTOR_INLINE bool descend(const Regression *lasso, Batch *batch, float tolerance) {
    const size_t count = list_turns(batch, lasso->standings, ACTIVE, lasso->turns);
    Floats moved = {0};
    for (size_t first = 0; first < count; first += ABREAST) {
        for (size_t part = 0; part < VECTOR_PARTS; part++) {
            moved = floats_max(moved, step(lasso, lasso->turns + first, count - first, part));
        }
    }
    return any_above(moved, tolerance);
}

VECTOR_INLINE void enlist_if_used(Regression *lasso, size_t other) {
    const bool used = is_used(lasso->coefficients + other);
    lasso->standings[other] = used ? ACTIVE : IDLE;
    lasso->features[lasso->active] = (uint32_t)other;
    lasso->active += used;
}

/* The same over the idle ones, which become active if they move. */
VECTOR_INLINE bool admit(Regression *lasso, Batch *batch, float tolerance) {
    const size_t count = list_turns(batch, lasso->standings, IDLE, lasso->turns);
    Floats moved = {0};
    for (size_t first = 0; first < count; first += ABREAST) {
        Floats move = {0};
        for (size_t part = 0; part < VECTOR_PARTS; part++) {
            move = floats_max(move, step(lasso, lasso->turns + first, count - first, part));
        }
        for (size_t turn = first; any_above(move, 0) && turn < first + ABREAST && turn < count;
             turn++) {
            enlist_if_used(lasso, lasso->turns[turn]);
        }
        moved = floats_max(moved, move);
    }
    return any_above(moved, tolerance);
}

static float keep_fitted(const Batch *batch, size_t feature, const Lanes *fitted) {
    Floats largest = {0};
    for (size_t other = 0; other < batch->count; other++) {
        Lanes *covariance = &batch->covariances[feature * batch->count + other];
        if (other != feature) {
            EACH_PART {
                const Floats change = get(fitted + other, part) - get(covariance, part);
                largest = floats_max(largest, floats_abs(change));
            }
            *covariance = batch->covariances[other * batch->count + feature] = fitted[other];
        }
    }
    return -floats_least(-largest);
}

static float regress(Batch *batch, size_t feature, float tolerance) {
    const size_t count = batch->count;
    Regression lasso = {
        .count = count,
        .targets = batch->correlations + feature * count,
        .penalties = &batch->penalties,
        .covariances = batch->covariances,
        .coefficients = batch->coefficients + feature * count,
        .fitted = batch->factor,
        .standings = batch->lists,
        .turns = batch->lists + count,
        .features = batch->lists + 2 * count,
    };
    for (size_t other = 0; other < count; other++) {
        enlist_if_used(&lasso, other);
    }
    lasso.standings[feature] = REGRESSED;

    for (size_t round = 0; round < MOST_ROUNDS; round++) {
        if (!descend(&lasso, batch, tolerance) && !admit(&lasso, batch, tolerance)) {
            return keep_fitted(batch, feature, lasso.fitted);
        }
    }
    return INFINITY;
}

VECTOR_INLINE Floats dot(const Lanes *first, const Lanes *second, size_t count, size_t part) {
    Floats sum = {0};
    for (size_t index = 0; index < count; index++) {
        sum += get(first + index, part) * get(second + index, part);
    }
    return sum;
}

/* A row of the precision, up to the diagonal. An edge needs both of its regressions. */
VECTOR_INLINE void invert_row(const Batch *batch, size_t row, size_t part, BatchScores *scores) {
    const size_t count = batch->count;
    const Lanes *coefficients = batch->coefficients + row * count;
    const Floats own = 1 / (1 - dot(coefficients, batch->covariances + row * count, count, part));
    Floats trace = own;
    Floats edges = get(&scores->edges, part);
    put(&batch->precision[row * count + row], part, own);

    for (size_t column = 0; column < row; column++) {
        const Floats forward = get(coefficients + column, part) * own;
        const Floats backward = get(&batch->coefficients[column * count + row], part) *
                                get(&batch->precision[column * count + column], part);
        const Ints joined = forward * backward > 0;
        const Floats value = floats_select(joined, (forward + backward) * -0.5F, (Floats){0});
        put(&batch->precision[row * count + column], part, value);
        trace += 2 * batch->correlations[row * count + column] * value;
        edges += floats_select(joined, floats_splat(1), (Floats){0});
    }
    put(&scores->edges, part, edges);
    for (size_t lane = 0; lane < FLOAT_LANES; lane++) {
        scores->traces[part * FLOAT_LANES + lane] += (double)trace[lane];
    }
}

/* L goes below the diagonal. The first row, past its diagonal, has room for this row of L D. */
VECTOR_INLINE void factor_row(const Batch *batch, size_t row, size_t part) {
    const size_t count = batch->count;
    Lanes *lower = batch->factor + row * count;
    Lanes *scaled = batch->factor + 1;
    for (size_t column = 0; column <= row; column++) {
        const Lanes *earlier = batch->factor + column * count;
        const Floats left =
            get(&batch->precision[row * count + column], part) - dot(scaled, earlier, column, part);
        if (column < row) {
            put(scaled + column, part, left);
        }
        put(lower + column, part, column < row ? left / get(earlier + column, part) : left);
    }
}

static void score(const Batch *batch, BatchScores *scores) {
    *scores = (BatchScores){0};
    for (size_t part = 0; part < VECTOR_PARTS; part++) {
        for (size_t row = 0; row < batch->count; row++) {
            invert_row(batch, row, part, scores);
            factor_row(batch, row, part);
        }
    }
}

const BatchKernels KERNEL_NAME(batch_kernels) = {advance, regress, score};
