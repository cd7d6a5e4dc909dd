#include "learn/judge/taxometric.h"
#include "learn/judge/taxometric/taxometric_kernel.h"
#include "support/check.h"
#include "support/populations.h"

#include <string.h>

static Matrix sample_of(const char *name, Arena *arena) {
    return population_sample(population_named(name), &(Design){1000, 4}, 1, arena);
}

static Taxometric taxometric_of(const Matrix *indicators, double base_rate, Arena *arena) {
    Task task = task_start(2, NULL);
    Taxometric taxometric;
    assert_ok(taxometric_fit(indicators, &(TaxometricOptions){50, base_rate, 1}, arena, &taxometric,
                             &task),
              &task.error);
    return taxometric;
}

TEST(taxometrics_tell_a_taxon_from_a_dimension) {
    SCRATCH(arena);
    const Matrix taxon = sample_of("noise", arena);
    for (size_t cell = 0; cell < 300 * taxon.columns; cell++) {
        taxon.values[cell] += cell % 4 == 3 ? -2 : 2;
    }
    const Taxometric classes = taxometric_of(&taxon, 0, arena);
    assert_near(classes.base_rate, 0.3, 0.07);
    assert_near(classes.mean_validity, 2, 0.25);
    assert_true(classes.reversed[3] && !classes.reversed[0]);
    for (size_t method = 0; method < TAXOMETRIC_METHODS; method++) {
        assert_true(classes.fits[method].ccfi > 0.65);
    }

    const char *const kinds[] = {"one factor", "lognormal", "Likert"};
    for (size_t kind = 0; kind < 3; kind++) {
        const Matrix dimension = sample_of(kinds[kind], arena);
        assert_true(taxometric_of(&dimension, 0, arena).ccfi < TAXOMETRIC_DIMENSIONAL);
    }
}

/* Four indicators of a taxon, or for the second set of a dimension. */
static Matrix fixture_indicators(size_t set, Arena *arena) {
    const Matrix both = fixture_matrix(arena, "judge/indicators.csv");
    const Matrix indicators = matrix_create(arena, both.rows, 4);
    for (size_t row = 0; row < both.rows; row++) {
        memcpy(matrix_row(&indicators, row), matrix_row(&both, row) + 4 * set, 4 * sizeof(double));
    }
    return indicators;
}

/* Scores are binned differently for the two densities. */
static void check_curves(void) {
    const double tolerances[] = {1e-4, 1e-5, 0.003};
    SCRATCH(arena);
    const Matrix indicators = fixture_indicators(0, arena);
    const Matrix expected = fixture_matrix(arena, "judge/curves.csv");
    const Taxometric taxometric = taxometric_of(&indicators, 0.3, arena);

    for (size_t method = 0; method < TAXOMETRIC_METHODS; method++) {
        for (size_t point = 0; point < TAXOMETRIC_POINTS; point++) {
            assert_near(taxometric.fits[method].curve[point], matrix_row(&expected, point)[method],
                        tolerances[method]);
        }
    }
}

TEST(the_curves_are_those_of_plain_r_at_every_kernel_level) {
    each_kernel_level(check_curves);
}

TEST(the_ccfi_is_near_that_of_plain_r) {
    SCRATCH(arena);
    const Matrix expected = fixture_matrix(arena, "judge/ccfi.csv");
    for (size_t set = 0; set < 2; set++) {
        const Matrix indicators = fixture_indicators(set, arena);
        const double *by_method = matrix_row(&expected, set);
        assert_near(taxometric_of(&indicators, 0.3, arena).ccfi,
                    (by_method[0] + by_method[1] + by_method[2]) / 3, 0.08);
    }
}

static void check_moments(void) {
    enum {
        ROWS = 9,
        COLUMNS = 37,
        STRIDE = 48
    };
    const uint32_t chosen[] = {7, 0, 3, 8};
    float values[ROWS * STRIDE] = {0};
    for (size_t cell = 0; cell < (size_t)ROWS * COLUMNS; cell++) {
        values[cell / COLUMNS * STRIDE + cell % COLUMNS] = (float)(cell * cell % 23) - 11;
    }
    float sums[STRIDE];
    float products[STRIDE * STRIDE];
    KERNEL_CHOOSE(taxometric_kernels)
        ->moments(&(Indicators){ROWS, COLUMNS, STRIDE, values}, chosen, 4, sums, products);

    for (size_t first = 0; first < COLUMNS; first++) {
        for (size_t second = first; second < COLUMNS; second++) {
            double sum = 0;
            double product = 0;
            for (size_t index = 0; index < 4; index++) {
                const float *row = values + (size_t)chosen[index] * STRIDE;
                sum += (double)row[first];
                product += (double)(row[first] * row[second]);
            }
            assert_near((double)sums[first], sum, 0);
            assert_near((double)products[first * STRIDE + second], product, 0);
        }
    }
}

TEST(the_moments_of_many_columns_are_their_plain_sums) {
    each_kernel_level(check_moments);
}
