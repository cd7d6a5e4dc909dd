#include "num/scaling.h"

#include "num/quantile.h"
#include "support/check.h"

#include <math.h>
#include <stdlib.h>

static void assert_scaling(ScaleKind kind, double offset, double divisor) {
    SCRATCH(scratch);
    double values[] = {1, 7, 2, 7, 4, 7, 13, 7};
    const Matrix matrix = {4, 2, values};
    Task task = task_start(2, NULL);
    Scaling scaling;
    assert_ok(scaling_fit(SAMPLE_OF(matrix), kind, scratch, &scaling, &task), &task.error);
    assert_ok(scaling_apply(&scaling, &matrix, &matrix, &task), &task.error);

    assert_near(values[6], (13 - offset) / divisor, 1e-14);
    assert_near(values[7], kind == SCALE_NONE ? 7 : 0, 0);
}

TEST(each_kind_matches_its_definition_and_survives_a_constant) {
    assert_scaling(SCALE_Z, 5, sqrt((16 + 9 + 1 + 64) / 4.0));
    assert_scaling(SCALE_CENTER, 5, 1);
    assert_scaling(SCALE_MINMAX, 1, 12);
    assert_scaling(SCALE_ROBUST, 3, 6.25 - 1.75);
    assert_scaling(SCALE_NONE, 0, 1);
}

TEST(a_large_offset_costs_no_accuracy_across_blocks) {
    SCRATCH(scratch);
    const Matrix matrix = matrix_create(scratch, 10001, 1);
    for (size_t row = 0; row < matrix.rows; row++) {
        matrix.values[row] = 1e11 + (double)row;
    }
    Task task = task_start(2, NULL);
    Scaling scaling;
    assert_ok(scaling_fit(SAMPLE_OF(matrix), SCALE_Z, scratch, &scaling, &task), &task.error);
    assert_near(scaling.offsets[0], 1e11 + 5000, 0);
    assert_near(scaling.divisors[0], sqrt((10001.0 * 10001 - 1) / 12), 1e-9);
}

static int compare(const void *first, const void *second) {
    return (*(const double *)first > *(const double *)second) -
           (*(const double *)first < *(const double *)second);
}

TEST(quantiles_agree_with_sorting) {
    Random random = random_stream(1, 0);
    for (size_t trial = 0; trial < 600; trial++) {
        double values[300];
        const size_t count = 1 + random_below(&random, 300);
        for (size_t index = 0; index < count; index++) {
            values[index] = (double)random_below(&random, 1 + trial % 3 * trial);
        }
        const double share = (double)(trial % 9) / 8;
        const double selected = quantile_select(values, count, share);

        qsort(values, count, sizeof *values, compare);
        const double place = share * (double)(count - 1);
        const double low = values[(size_t)floor(place)];
        assert_near(selected, low + (place - floor(place)) * (values[(size_t)ceil(place)] - low),
                    0);
    }
}
