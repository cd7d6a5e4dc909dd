#include "lasso_kernel.h"

#include "num/vector.h"

enum {
    ABREAST = 4, /* rows of covariances that share a pass over the fitted values */
};

static void refresh(const Lasso *given) {
    const Lasso lasso = *given;
    size_t count = 0;
    for (size_t other = 0; other < lasso.count; other++) {
        lasso.chosen[count] = (uint32_t)other;
        count += lasso.coefficients[other] != 0;
    }
    memset(lasso.fitted, 0, lasso.stride * sizeof *lasso.fitted);
    memset(lasso.moved, 0, lasso.stride * sizeof *lasso.moved);

    for (size_t first = 0; first < count; first += ABREAST) {
        const double *rows[ABREAST];
        Doubles factors[ABREAST];
        VECTOR_UNROLL
        for (size_t lane = 0; lane < ABREAST; lane++) {
            const size_t other = first + lane < count ? lasso.chosen[first + lane] : lasso.feature;
            rows[lane] = lasso.covariances + other * lasso.stride;
            factors[lane] = doubles_splat(lasso.coefficients[other]);
        }
        for (size_t index = 0; index < lasso.stride; index += DOUBLE_LANES) {
            Doubles sum = doubles_load(lasso.fitted + index);
            VECTOR_UNROLL
            for (size_t lane = 0; lane < ABREAST; lane++) {
                sum += factors[lane] * doubles_load(rows[lane] + index);
            }
            doubles_store(lasso.fitted + index, sum);
        }
    }
}

/* Lists, in the given order, the features that are in the regression or would enter it. */
VECTOR_INLINE size_t choose(const Lasso *lasso, const uint32_t *order) {
    size_t count = 0;
    for (size_t turn = 0; turn < lasso->count; turn++) {
        const uint32_t other = order[turn];
        const double left =
            lasso->targets[other] - lasso->fitted[other] - (double)lasso->moved[other];
        const bool wanted = (lasso->coefficients[other] != 0) | (fabs(left) > lasso->penalty);
        lasso->chosen[count] = other;
        count += wanted & (other != lasso->feature);
    }
    return count;
}

/* Moves a coefficient to its best value, given the part `moved` of its fitted value. */
VECTOR_INLINE double step(const Lasso *lasso, size_t other, float moved) {
    const double before = lasso->coefficients[other];
    const double unshrunk = lasso->targets[other] + before - lasso->fitted[other] - (double)moved;
    const Doubles limit = doubles_splat(lasso->penalty);
    const double after =
        unshrunk - doubles_max(doubles_min(doubles_splat(unshrunk), limit), -limit)[0];
    lasso->coefficients[other] = after;
    return after - before;
}

static double descend(const Lasso *given, const uint32_t *order) {
    const Lasso lasso = *given;
    const size_t count = choose(&lasso, order);
    double largest = 0;

    for (size_t first = 0; first < count; first += ABREAST) {
        const float *rows[ABREAST];
        float changes[ABREAST] = {0};
        VECTOR_UNROLL
        for (size_t lane = 0; lane < ABREAST; lane++) {
            const size_t other = lasso.chosen[first + lane < count ? first + lane : first];
            rows[lane] = lasso.rough_covariances + other * lasso.stride;
            float moved = lasso.moved[other];
            VECTOR_UNROLL
            for (size_t earlier = 0; earlier < lane; earlier++) {
                moved += changes[earlier] * rows[earlier][other];
            }
            const double change = first + lane < count ? step(&lasso, other, moved) : 0;
            changes[lane] = (float)change;
            largest = fabs(change) > largest ? fabs(change) : largest;
        }

        for (size_t index = 0; index < lasso.stride; index += FLOAT_LANES) {
            Floats sum = floats_load(lasso.moved + index);
            VECTOR_UNROLL
            for (size_t lane = 0; lane < ABREAST; lane++) {
                sum += changes[lane] * floats_load(rows[lane] + index);
            }
            floats_store(lasso.moved + index, sum);
        }
    }
    return largest;
}

const LassoKernels KERNEL_NAME(lasso_kernels) = {refresh, descend};
