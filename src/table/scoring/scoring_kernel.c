#include "scoring_kernel.h"

#include "num/vector.h"

static void add_item(const ScoringKey *key, size_t item, size_t begin, size_t count, double *sums,
                     double *answered) {
    const double *numbers = key->items.columns[item]->numbers + begin;
    const double low = key->low;
    const double high = key->high;
    const double origin = key->reversed[item] ? low + high : 0;
    const double direction = key->reversed[item] ? -1 : 1;

    for (size_t index = 0; index < count; index += DOUBLE_LANES) {
        Doubles answers;
        if (count - index >= DOUBLE_LANES) {
            answers = doubles_load(numbers + index);
        } else {
            double last[DOUBLE_LANES] = {0};
            answers = doubles_load(memcpy(last, numbers + index, (count - index) * sizeof *last));
        }
        const Longs valid = (answers >= low) & (answers <= high);
        const Longs outside = (answers < low) | (answers > high);

        /* A value with every bit set is NaN, which spoils the row's sum. */
        const Doubles points = (Doubles)((valid & (Longs)(origin + direction * answers)) | outside);
        const Doubles ones = (Doubles)(valid & (Longs)doubles_splat(1));
        doubles_store(sums + index, doubles_load(sums + index) + points);
        doubles_store(answered + index, doubles_load(answered + index) + ones);
    }
}

const ScoringKernels KERNEL_NAME(scoring_kernels) = {add_item};
