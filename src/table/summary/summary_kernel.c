#include "summary_kernel.h"

#include "num/vector.h"

VECTOR_INLINE Longs is_present(Doubles values) {
    return doubles_abs(values) >= 0;
}

static void extend(const double *values, size_t count, Summary *summary) {
    Doubles lows = doubles_splat(summary->min);
    Doubles highs = doubles_splat(summary->max);
    Longs counts = {0};

    for (size_t index = 0; index < count; index += DOUBLE_LANES) {
        const Doubles vector = doubles_load(values + index);
        lows = doubles_min(vector, lows);
        highs = doubles_max(vector, highs);
        counts -= is_present(vector);
    }
    /* Adding zero makes one value of -0 and 0, of which each lane keeps the first that it met. */
    lows += 0.0;
    highs += 0.0;
    for (size_t lane = 0; lane < DOUBLE_LANES; lane++) {
        summary->min = lows[lane] < summary->min ? lows[lane] : summary->min;
        summary->max = highs[lane] > summary->max ? highs[lane] : summary->max;
        summary->count += (size_t)counts[lane];
    }
}

static double sum(const double *values, size_t count, double factor, bool *whole) {
    Doubles sums[VECTOR_PARTS] = {0};
    Longs fractions = {0};

    for (size_t index = 0; index < count; index += DOUBLE_SPAN) {
        VECTOR_UNROLL
        for (size_t part = 0; part < VECTOR_PARTS; part++) {
            const Doubles loaded = doubles_load(values + index + part * DOUBLE_LANES);
            const Doubles vector = (Doubles)((Longs)loaded & is_present(loaded));
            sums[part] += vector * factor;

            /* Adding 2^52 rounds to a whole number, and anything larger is one already. */
            const Doubles size = doubles_min(doubles_abs(vector), doubles_splat(0x1p52));
            fractions |= size + 0x1p52 - 0x1p52 != size;
        }
    }
    *whole &= longs_bits(fractions) == 0;
    return doubles_total(sums);
}

static double squares(const double *values, size_t count, double factor, double centre) {
    Doubles sums[VECTOR_PARTS] = {0};
    for (size_t index = 0; index < count; index += DOUBLE_SPAN) {
        VECTOR_UNROLL
        for (size_t part = 0; part < VECTOR_PARTS; part++) {
            const Doubles deviations =
                doubles_load(values + index + part * DOUBLE_LANES) * factor - centre;
            sums[part] += doubles_max(deviations * deviations, (Doubles){0});
        }
    }
    return doubles_total(sums);
}

static void powers(const double *values, size_t count, double factor, double centre, double *sums) {
    Doubles lanes[4][VECTOR_PARTS] = {0};
    for (size_t index = 0; index < count; index += DOUBLE_SPAN) {
        VECTOR_UNROLL
        for (size_t part = 0; part < VECTOR_PARTS; part++) {
            const Doubles loaded = doubles_load(values + index + part * DOUBLE_LANES);
            const Doubles deviations =
                (Doubles)((Longs)(loaded * factor - centre) & is_present(loaded));
            const Doubles squared = deviations * deviations;
            lanes[0][part] += deviations;
            lanes[1][part] += squared;
            lanes[2][part] += squared * deviations;
            lanes[3][part] += squared * squared;
        }
    }
    for (size_t power = 0; power < 4; power++) {
        sums[power] += doubles_total(lanes[power]);
    }
}

static void place(const double *values, size_t count, double low, double density, double last,
                  double *places) {
    for (size_t index = 0; index < count; index += DOUBLE_LANES) {
        const Doubles loaded = doubles_load(values + index);
        const Doubles held =
            doubles_min(doubles_max((loaded - low) * density, (Doubles){0}), doubles_splat(last));
        doubles_store(places + index,
                      doubles_select(is_present(loaded), held, doubles_splat(last + 1)));
    }
}

const SummaryKernels KERNEL_NAME(summary_kernels) = {extend, sum, squares, powers, place};
