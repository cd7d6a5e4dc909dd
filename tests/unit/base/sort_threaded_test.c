#include "support/check.h"

#include "base/random.h"
#include "base/sort_threaded.h"

#include <math.h>

static void check_order(const double *values, size_t count, bool descending, size_t threads) {
    SCRATCH(scratch);
    uint32_t *order = ARENA_ARRAY(scratch, uint32_t, count);
    Task task = task_start(threads, NULL);
    assert_ok(sort_order_threaded(values, count, descending, order, &task), &task.error);

    /* The order is strict, so no position can come twice. */
    for (size_t index = 1; index < count; index++) {
        const double first = values[order[index - 1]];
        const double second = values[order[index]];
        const bool tied = first == second || (isnan(first) && isnan(second));
        const bool precedes = isnan(second) || (descending ? first > second : first < second);
        assert_true(order[index] < count && (tied ? order[index - 1] < order[index] : precedes));
    }
}

TEST(ties_keep_their_order_and_missing_values_come_last_either_way) {
    static const size_t counts[] = {0, 1, 7, 1000, 70001};
    static const double special[] = {NAN, -0.0, 0.0, 1e300, -1e-300, 3, -INFINITY};
    for (size_t trial = 0; trial < 15; trial++) {
        SCRATCH(scratch);
        Random random = random_stream(trial, 0);
        const size_t count = counts[trial % 5];
        double *values = ARENA_ARRAY(scratch, double, count);
        for (size_t index = 0; index < count; index++) {
            const bool is_tied = random_below(&random, 2) < trial / 5;
            values[index] = is_tied ? special[random_below(&random, 7)] : random_normal(&random);
        }
        check_order(values, count, false, 1);
        check_order(values, count, true, 3);
    }
}
