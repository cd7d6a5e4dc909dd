#include "learn/reduce/components.h"
#include "learn/reduce/factor.h"
#include "learn/reduce/horn.h"
#include "learn/reduce/ica.h"
#include "learn/reduce/ica/ica_kernel.h"
#include "learn/reduce/network.h"
#include "learn/reduce/parallel/lanczos.h"
#include "num/algebra.h"
#include "support/check.h"

#include <math.h>

/* The cosines of the discrete cosine transform are orthonormal, and past the first sum to zero. */
static double basis(size_t size, size_t which, size_t place) {
    return sqrt(2 / (double)size) *
           cos(M_PI * (double)(which + 1) * ((double)place + 0.5) / (double)size);
}

static Matrix with_singular_values(Arena *arena, size_t rows, size_t columns, const double *values,
                                   size_t count) {
    const Matrix matrix = matrix_create(arena, rows, columns);
    for (size_t cell = 0; cell < rows * columns; cell++) {
        for (size_t axis = 0; axis < count; axis++) {
            matrix.values[cell] += values[axis] * basis(rows, axis, cell / columns) *
                                   basis(columns, axis, cell % columns);
        }
    }
    return matrix;
}

TEST(weak_components_are_exact_on_tall_and_wide_tables) {
    const double values[] = {1, 0.3, 1e-3, 1e-6, 1e-8, 1e-10};
    const size_t shapes[][2] = {{300, 9}, {9, 300}, {12, 12}};
    for (size_t shape = 0; shape < 3; shape++) {
        SCRATCH(scratch);
        Task task = task_start(2, NULL);
        const Matrix matrix =
            with_singular_values(scratch, shapes[shape][0], shapes[shape][1], values, 6);
        Pca pca;
        assert_ok(pca_fit(&matrix, SIZE_MAX, scratch, &pca, &task), &task.error);
        assert_int_equal(pca.rank, 6);
        assert_int_equal(pca.components, 6);

        for (size_t axis = 0; axis < 6; axis++) {
            const double allowed = 1e-11 + 1e-15 / values[axis];
            const double found = sqrt(pca.variances[axis] * (double)(matrix.rows - 1));
            assert_near(found / values[axis], 1, allowed);
            for (size_t feature = 0; feature < matrix.columns; feature++) {
                assert_near(fabs(matrix_row(&pca.weights, feature)[axis]),
                            fabs(basis(matrix.columns, axis, feature)), allowed);
            }
        }
    }
}

TEST(a_large_offset_adds_no_component) {
    SCRATCH(scratch);
    Task task = task_start(1, NULL);
    const Matrix matrix = with_singular_values(scratch, 200, 5, (double[]){30, 10}, 2);
    for (size_t cell = 0; cell < matrix.rows * matrix.columns; cell++) {
        matrix.values[cell] += 1e9;
    }
    Pca pca;
    assert_ok(pca_fit(&matrix, SIZE_MAX, scratch, &pca, &task), &task.error);
    assert_int_equal(pca.rank, 2);
    assert_near(pca.variances[1] * 199, 100, 1e-4);
}

TEST(scores_beyond_the_rank_are_zero) {
    for (size_t rows = 1; rows < 6; rows++) {
        SCRATCH(scratch);
        Task task = task_start(1, NULL);
        const Matrix same = {rows, 3,
                             (double[15]){0.1, 2, 3, 0.1, 2, 3, 0.1, 2, 3, 0.1, 2, 3, 0.1, 2, 3}};
        Matrix scores;
        double shares[2];
        assert_ok(pca_scores(&same, 2, scratch, &scores, shares, &task), &task.error);
        assert_true(scores.columns == 2 && scores.values[1] == 0 && shares[0] == 0);
    }
}

static Rotation rotated(Arena *arena, const Matrix *loadings, RotationKind kind, bool kaiser) {
    Task task = task_start(1, NULL);
    Rotation rotation;
    assert_ok(rotation_fit(loadings, (RotationOptions){kind, kaiser}, arena, &rotation, &task),
              &task.error);
    assert_true(rotation.converged);
    return rotation;
}

TEST(varimax_differs_with_kaiser_normalisation_and_survives_a_zero_row) {
    SCRATCH(scratch);
    double values[] = {0.8, 0.4, 0.7, 0.5, 0.6, -0.6, 0.3, -0.1, 0, 0};
    const Rotation with = rotated(scratch, &(Matrix){4, 2, values}, ROTATION_VARIMAX, true);
    const Rotation without = rotated(scratch, &(Matrix){4, 2, values}, ROTATION_VARIMAX, false);
    assert_near(fabs(with.pattern.values[0]), 0.8610, 5e-5);
    assert_near(fabs(with.pattern.values[1]), 0.2421, 5e-5);
    assert_near(fabs(without.pattern.values[0]), 0.8787, 5e-5);
    assert_near(fabs(without.pattern.values[1]), 0.1671, 5e-5);

    for (size_t choice = 0; choice < 4; choice++) {
        const Rotation padded =
            rotated(scratch, &(Matrix){5, 2, values}, ROTATION_VARIMAX + choice / 2, choice % 2);
        for (size_t cell = 0; cell < 10; cell++) {
            assert_true(isfinite(padded.pattern.values[cell]));
            assert_true(isfinite(padded.structure.values[cell]));
            assert_int_equal(padded.pattern.values[cell] == 0, cell >= 8);
        }
    }
}

/* No rotation at all is a stationary point here, at which a gradient method would stay. */
TEST(symmetric_loadings_are_turned_to_their_simple_structure) {
    SCRATCH(scratch);
    double values[] = {0.6, 0.6, 0, 0.6, 0.6, 0, 0.6, -0.6, 0, 0.6, -0.6, 0, 0, 0, 0.7};
    for (RotationKind kind = ROTATION_VARIMAX; kind <= ROTATION_OBLIMIN; kind++) {
        const Rotation rotation = rotated(scratch, &(Matrix){5, 3, values}, kind, true);
        assert_near(rotation.pattern.values[0] * rotation.pattern.values[1], 0, 1e-7);
        assert_near(rotation.pattern.values[0] + rotation.pattern.values[1], sqrt(0.72), 1e-7);
    }
}

TEST(rotation_keeps_what_the_loadings_imply) {
    for (uint64_t seed = 0; seed < 24; seed++) {
        SCRATCH(scratch);
        const Matrix loadings = made_blobs(scratch, 14, 2 + seed % 5, 4, 2, seed);
        const Rotation rotation =
            rotated(scratch, &loadings, ROTATION_VARIMAX + seed % 2, seed % 4 < 2);
        for (size_t row = 0; row < loadings.rows; row++) {
            assert_near(algebra_dot(rotation.pattern.values, matrix_row(&rotation.structure, row),
                                    loadings.columns),
                        algebra_dot(loadings.values, matrix_row(&loadings, row), loadings.columns),
                        1e-10);
        }
    }
}

/* At a least-squares optimum the residuals are orthogonal to the loadings, unless a bound holds. */
TEST(minimum_residuals_converge_even_with_too_many_factors) {
    for (uint64_t seed = 0; seed < 12; seed++) {
        SCRATCH(scratch);
        Task task = task_start(1, NULL);
        const Matrix data = made_blobs(scratch, 80, 10, 3, 2, seed);
        Factors factors;
        assert_ok(factor_fit(SAMPLE_OF(data), NULL, (FactorOptions){.count = 1 + seed % 5}, scratch,
                             &factors, &task),
                  &task.error);
        assert_true(factors.converged);

        const Matrix *loadings = &factors.rotation.pattern;
        for (size_t row = 0; row < data.columns; row++) {
            double slope = 0;
            for (size_t other = 0; other < data.columns; other++) {
                const double fitted = algebra_dot(matrix_row(loadings, row),
                                                  matrix_row(loadings, other), loadings->columns);
                const double residual =
                    matrix_row(&factors.source.correlations, row)[other] - fitted;
                slope += other != row ? residual * matrix_row(loadings, other)[0] : 0;
            }
            assert_true(factors.heywood[row] || fabs(slope) < 1e-5);
        }
    }
}

static void check_ica_block(void) {
    enum {
        COUNT = 7
    };
    float block[COUNT][ICA_BLOCK_ROWS];
    float spare[COUNT][ICA_BLOCK_ROWS];
    float unmixing[COUNT][COUNT];
    double sums[COUNT + 1][COUNT] = {0};
    Random random = random_stream(1, 0);
    for (size_t axis = 0; axis < COUNT; axis++) {
        for (size_t row = 0; row < ICA_BLOCK_ROWS; row++) {
            block[axis][row] = (float)pow(random_normal(&random), 3);
            unmixing[axis][row % COUNT] = (float)random_normal(&random);
        }
    }
    KERNEL_CHOOSE(ica_kernels)
        ->add_block((float *)block, (float *)unmixing, COUNT, (float *)spare, (double *)sums);

    for (size_t source = 0; source < COUNT; source++) {
        for (size_t row = 0; row < ICA_BLOCK_ROWS; row++) {
            double value = 0;
            for (size_t axis = 0; axis < COUNT; axis++) {
                value += (double)unmixing[source][axis] * block[axis][row];
            }
            assert_near(spare[source][row], tanh(value), 5e-6);
            sums[COUNT][source] -= tanh(value) * tanh(value);
            for (size_t axis = 0; axis < COUNT; axis++) {
                sums[source][axis] -= tanh(value) * block[axis][row];
            }
        }
    }
    for (size_t cell = 0; cell < (size_t)(COUNT + 1) * COUNT; cell++) {
        assert_near(sums[cell / COUNT][cell % COUNT], 0, 3e-4);
    }
}

TEST(the_ica_kernel_follows_its_definition) {
    each_kernel_level(check_ica_block);
}

/* At the optimum, the implied correlations are the penalty away from the observed ones along each
 * edge, on the side of the edge's sign, and no farther elsewhere. */
static void check_network(void) {
    SCRATCH(scratch);
    Task task = task_start(2, NULL);
    const Matrix data = made_blobs(scratch, 600, 11, 5, 4, 7);
    Invertible source;
    Network network;
    assert_ok(invertible_correlations(SAMPLE_OF(data), CORRELATION_PEARSON, "", NULL, scratch,
                                      &source, &task),
              &task.error);
    assert_ok(network_fit(&source, 0, scratch, &network, &task), &task.error);
    assert_in_range(network.edges, 3, 50);

    const Matrix precision = matrix_create(scratch, 11, 11);
    for (size_t cell = 0; cell < 121; cell++) {
        precision.values[cell] = (cell % 12 == 0) - network.weights.values[cell];
    }
    Matrix implied;
    assert_ok(algebra_inverse(&precision, scratch, &implied, &task.error), &task.error);
    correlation_from_covariance(&implied);
    for (size_t cell = 0; cell < 121; cell++) {
        const double weight = network.weights.values[cell];
        const double difference = (source.correlations.values[cell] - implied.values[cell]) /
                                  network.penalties[network.chosen];
        assert_near(difference, weight == 0 ? 0 : copysign(1, weight), weight == 0 ? 1 : 1e-6);
    }
}

TEST(the_graphical_lasso_meets_its_optimality_conditions) {
    each_kernel_level(check_network);
}

/* The last triangle is the identity, on which every step finds nothing new. */
static void check_lanczos(void) {
    const size_t cases[][3] = {{2, 2, 2}, {37, 37, 37}, {61, 18, 18}, {210, 210, 12}, {9, 9, 9}};
    for (size_t index = 0; index < 5; index++) {
        SCRATCH(scratch);
        Task task = task_start(1, NULL);
        const Matrix full = made_blobs(scratch, cases[index][0], cases[index][1], 1, 0, index);
        Triangle triangle;
        assert_ok(triangle_create(full.rows, full.columns, scratch, &triangle, &task.error),
                  &task.error);
        for (size_t cell = 0; cell < full.rows * full.columns; cell++) {
            const size_t row = cell / full.columns;
            const size_t column = cell % full.columns;
            const float below = index == 4 ? 0 : (float)full.values[cell] / 30;
            full.values[cell] = column < row ? below : (float)(column == row);
            if (column <= row) {
                triangle.starts[row][column] = (float)full.values[cell];
            }
        }

        Matrix gram;
        Eigen eigen;
        double found[37];
        Random random = random_stream(index, 0);
        assert_ok(algebra_gram(&full, NULL, scratch, &gram, &task), &task.error);
        assert_ok(algebra_eigen(&gram, 0, scratch, &eigen, &task), &task.error);
        assert_ok(lanczos_eigenvalues(&triangle, cases[index][2], &random, found, &task),
                  &task.error);
        for (size_t axis = 0; axis < cases[index][2]; axis++) {
            assert_near(found[axis], eigen.values[axis], 3e-6);
        }
    }
}

TEST(lanczos_finds_the_leading_eigenvalues_that_the_full_decomposition_does) {
    each_kernel_level(check_lanczos);
}

/* Forty equal components stand clear of the rest, though noise's first ones reach nearly as high.
 */
TEST(parallel_analysis_of_many_features_compares_past_the_last_kept) {
    SCRATCH(scratch);
    Task task = task_start(2, NULL);
    Matrix data = matrix_create(scratch, 300, 120);
    for (size_t cell = 0; cell < data.rows * data.columns; cell++) {
        const size_t column = cell % data.columns;
        data.values[cell] = basis(300, column / 3, cell / data.columns) +
                            0.5 * basis(300, 40 + column, cell / data.columns);
    }
    Horn horn;
    assert_ok(horn_analyse(SAMPLE_OF(data), (HornOptions){10, 0.5, 1}, scratch, &horn, &task),
              &task.error);
    assert_near(horn.observed[39], 2.6, 1e-10);
    assert_int_equal(horn.components, 40);
    assert_in_range(horn.compared, 45, 119);
}

TEST(normal_noise_is_never_taken_for_identifiable_sources) {
    for (uint64_t seed = 0; seed < 30; seed++) {
        SCRATCH(scratch);
        Task task = task_start(1, NULL);
        const Matrix noise = made_blobs(scratch, 60 + 40 * seed, 2 + seed % 4, 1, 0, seed);
        Ica ica;
        assert_ok(ica_fit(&noise, (IcaOptions){0, 50, 1e-4}, seed, scratch, &ica, &task),
                  &task.error);
        assert_true(ica.normal_sources >= 2);
    }
}

TEST(a_cancelled_fit_stops) {
    SCRATCH(scratch);
    TaskMonitor monitor = {.cancelled = true};
    Task task = task_start(2, &monitor);
    const Matrix data = made_blobs(scratch, 100, 5, 2, 2, 1);
    Components components;
    assert_int_equal(components_fit(&data, (ComponentOptions){0}, scratch, &components, &task),
                     STATUS_CANCELLED);
}
