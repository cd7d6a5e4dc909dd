#include "table/features/shape.h"

#include "base/random.h"
#include "support/check.h"

#include <stdlib.h>

static Shape shape_of_numbers(const double *numbers, size_t count) {
    SCRATCH(scratch);
    const Column *column = column_of_numbers(scratch, "x", numbers, count);
    const RowSet rows = table_all_rows(scratch, &(Table){.rows = count});
    const Summary summary = summary_of(column, rows);
    Shape shape;
    Error error;
    assert_ok(shape_of(column, rows, &summary, &shape, &error), &error);
    return shape;
}

/* From pandas: Series([1, 2, 2, 3, 5, 11]).skew(), .kurt() and .quantile(). */
TEST(the_figures_are_those_of_pandas_on_any_offset_and_scale) {
    static const double forms[][2] = {{0, 1}, {1e12, 1}, {0, 1e200}, {5, 0.25}};
    for (size_t form = 0; form < 4; form++) {
        double numbers[] = {2, 11, 1, (double)NAN, 3, 2, 5};
        const double offset = forms[form][0];
        const double unit = forms[form][1];
        for (size_t index = 0; index < 7; index++) {
            numbers[index] = offset + unit * numbers[index];
        }
        const Shape shape = shape_of_numbers(numbers, 7);
        assert_near(shape.skew, 1.794461507691, 1e-9);
        assert_near(shape.kurtosis, 3.272058823529, 1e-9);
        assert_near((shape.quartiles[0] - offset) / unit, 2, 1e-12);
        assert_near((shape.quartiles[1] - offset) / unit, 2.5, 1e-12);
        assert_near((shape.quartiles[2] - offset) / unit, 4.5, 1e-12);
    }
    assert_true(isnan(shape_of_numbers((double[]){3, 3, 3, 3}, 4).skew));
}

static int compare(const void *first, const void *second) {
    return (*(const double *)first > *(const double *)second) -
           (*(const double *)first < *(const double *)second);
}

TEST(many_rows_agree_with_sorting_and_plain_sums) {
    SCRATCH(scratch);
    for (size_t trial = 0; trial < 20; trial++) {
        Random random = random_stream(3, trial);
        const size_t rows = 9000 + trial;
        double *numbers = ARENA_ARRAY(scratch, double, rows);
        double *sorted = ARENA_ARRAY(scratch, double, rows);
        size_t count = 0;
        for (size_t row = 0; row < rows; row++) {
            const double normal = random_normal(&random);
            const double kinds[] = {normal, exp(9 * normal), floor(4 * normal),
                                    normal > 1.5 ? normal : 0, (double)(row % 2) * 1e9 + normal};
            numbers[row] = row % 7 == 3 ? (double)NAN : kinds[trial % 5];
            sorted[count] = numbers[row];
            count += row % 7 != 3;
        }
        qsort(sorted, count, sizeof *sorted, compare);

        const Shape shape = shape_of_numbers(numbers, rows);
        for (size_t quartile = 0; quartile < 3; quartile++) {
            const size_t quarters = (quartile + 1) * (count - 1);
            const double *pair = sorted + quarters / 4;
            const double expected = pair[0] + (pair[1] - pair[0]) * (double)(quarters % 4) / 4;
            assert_near(shape.quartiles[quartile], expected, 1e-14 * fabs(expected));
        }

        const double n = (double)count;
        double mean = 0;
        double moments[3] = {0};
        for (size_t index = 0; index < count; index++) {
            mean += sorted[index] / n;
        }
        for (size_t index = 0; index < 3 * count; index++) {
            moments[index % 3] += pow(sorted[index / 3] - mean, (double)(2 + index % 3)) / n;
        }
        const double excess = moments[2] / (moments[0] * moments[0]) - 3;
        assert_near(shape.skew, moments[1] / pow(moments[0], 1.5) * sqrt(n * (n - 1)) / (n - 2),
                    1e-8);
        assert_near(shape.kurtosis, ((n + 1) * excess + 6) * (n - 1) / (n - 2) / (n - 3), 1e-6);
    }
}
