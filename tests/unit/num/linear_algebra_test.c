#include "num/algebra.h"
#include "num/algebra/lattice.h"
#include "num/correlation.h"
#include "num/distribution.h"
#include "support/check.h"

#include <math.h>
#include <string.h>

static Matrix product(Arena *arena, const Matrix *left, const Matrix *right) {
    const Matrix result = matrix_create(arena, left->rows, right->columns);
    for (size_t row = 0; row < left->rows; row++) {
        for (size_t inner = 0; inner < left->columns; inner++) {
            for (size_t column = 0; column < right->columns; column++) {
                matrix_row(&result, row)[column] +=
                    matrix_row(left, row)[inner] * matrix_row(right, inner)[column];
            }
        }
    }
    return result;
}

static void assert_same(const Matrix *actual, const Matrix *expected, double tolerance) {
    assert_int_equal(actual->rows, expected->rows);
    assert_int_equal(actual->columns, expected->columns);
    for (size_t index = 0; index < actual->rows * actual->columns; index++) {
        assert_near(actual->values[index], expected->values[index], tolerance);
    }
}

static void assert_identity(const Matrix *matrix) {
    for (size_t index = 0; index < matrix->rows * matrix->columns; index++) {
        assert_near(matrix->values[index], index % (matrix->columns + 1) == 0, 1e-10);
    }
}

static Matrix made_covariance(Arena *arena, size_t size) {
    const Matrix data = made_blobs(arena, 3 * size + 2, size, 2, 3, size);
    Task task = task_start(1, NULL);
    Matrix covariance;
    assert_ok(algebra_covariance(&data, NULL, arena, &covariance, &task), &task.error);
    return covariance;
}

static void check_products(void) {
    const size_t shapes[][2] = {{1, 1}, {4301, 7}, {131, 29}, {3, 1000}};
    for (size_t shape = 0; shape < 4; shape++) {
        SCRATCH(scratch);
        const Matrix data = made_blobs(scratch, shapes[shape][0], shapes[shape][1], 3, 50, shape);
        double *means = ARENA_ARRAY(scratch, double, data.columns);
        Task one = task_start(1, NULL);
        Task three = task_start(3, NULL);
        Matrix alone;
        Matrix shared;
        assert_ok(algebra_means(&data, means, &three), &three.error);
        assert_ok(algebra_gram(&data, means, scratch, &alone, &one), &one.error);
        assert_ok(algebra_gram(&data, means, scratch, &shared, &three), &three.error);
        assert_same(&shared, &alone, 0);

        const Matrix centred = matrix_copy(scratch, &data);
        double sum = 0;
        for (size_t index = 0; index < data.rows * data.columns; index++) {
            centred.values[index] -= means[index % data.columns];
            sum += centred.values[index];
        }
        const Matrix turned = matrix_transpose(scratch, &centred);
        const Matrix expected = product(scratch, &turned, &centred);
        assert_near(sum, 0, 1e-7);
        assert_same(&alone, &expected, 1e-6);

        const Matrix weights = made_blobs(scratch, data.columns, 1 + 9 * shape, 1, 0, shape);
        const Matrix scores = product(scratch, &centred, &weights);
        assert_ok(algebra_project(&data, means, &weights, scratch, &shared, &three), &three.error);
        assert_same(&shared, &scores, 1e-10);
    }
}

TEST(products_follow_their_definitions_on_any_number_of_threads) {
    each_kernel_level(check_products);
}

/* Z-scores of ratings, counts and rare events, with a constant column and one at the limit. */
static Matrix made_lattice(Arena *arena, size_t rows, size_t columns) {
    const size_t levels[] = {2, 5, 256, LATTICE_MOST_STEPS + 1, 1};
    const Matrix data = matrix_create(arena, rows, columns);
    Random random = random_stream(5, rows);
    for (size_t index = 0; index < rows * columns; index++) {
        const size_t column = index % columns;
        double value = (double)random_below(&random, levels[column % 5]);
        if (column == 7) {
            value = index / columns == rows - 2 ? 6 : index / columns == 9 ? 15 : 0;
        } else if (column == 8 && index >= 3 * columns) {
            value = index / columns % 40 == 0 ? 0 : LATTICE_MOST_STEPS;
        }
        data.values[index] = (value - 1.7) / (0.3 + (double)column);
    }
    return data;
}

static void assert_centred_gram(const Matrix *data) {
    SCRATCH(scratch);
    double *means = ARENA_ARRAY(scratch, double, data->columns);
    double *plain_means = ARENA_ARRAY(scratch, double, data->columns);
    Task one = task_start(1, NULL);
    Task many = task_start(5, NULL);
    Matrix alone;
    Matrix shared;
    Matrix plain;
    assert_ok(algebra_centred_gram(data, means, scratch, &alone, &one), &one.error);
    assert_ok(algebra_centred_gram(data, means, scratch, &shared, &many), &many.error);
    assert_same(&shared, &alone, 0);

    assert_ok(algebra_means(data, plain_means, &one), &one.error);
    assert_ok(algebra_gram(data, plain_means, scratch, &plain, &one), &one.error);
    for (size_t row = 0; row < data->columns; row++) {
        assert_near(means[row], plain_means[row], 1e-11);
        for (size_t column = 0; column < data->columns; column++) {
            const double size =
                sqrt(matrix_row(&plain, row)[row] * matrix_row(&plain, column)[column]);
            assert_near(matrix_row(&alone, row)[column], matrix_row(&plain, row)[column],
                        1e-13 * size);
        }
    }
}

static Lattice lattice_of(Arena *arena, const Matrix *data) {
    Task task = task_start(2, NULL);
    Lattice lattice;
    assert_ok(lattice_find(data, data->values, arena, &lattice, &task), &task.error);
    return lattice;
}

static void check_lattices(void) {
    SCRATCH(scratch);
    const Matrix data = made_lattice(scratch, 1051, 101);
    const Lattice lattice = lattice_of(scratch, &data);
    assert_true(lattice.exists);
    assert_near(lattice.steps[2], 1 / 2.3, 1e-15);
    assert_near(lattice.steps[4], 0, 0);
    assert_near(lattice.steps[7], 3 / 7.3, 1e-15);
    assert_centred_gram(&data);

    /* One value is off its place: first by too little for the search to see, then by more. */
    double *stray = matrix_row(&data, 1050) + 100;
    *stray += 5e-9;
    assert_true(lattice_of(scratch, &data).exists);
    assert_centred_gram(&data);
    *stray += 1e-4 * M_SQRT2;
    assert_false(lattice_of(scratch, &data).exists);
    assert_centred_gram(&data);
    *stray = INFINITY;
    assert_false(lattice_of(scratch, &data).exists);
    *stray = NAN;
    assert_false(lattice_of(scratch, &data).exists);
}

TEST(evenly_spaced_values_give_the_same_products_in_integers) {
    each_kernel_level(check_lattices);
}

TEST(eigenvectors_are_orthonormal_and_satisfy_their_equation) {
    const size_t cases[][2] = {{1, 1}, {2, 2}, {40, 3}, {150, 150}, {131, 10}, {131, 40}};
    for (size_t index = 0; index < 6; index++) {
        SCRATCH(scratch);
        Task task = task_start(2, NULL);
        const Matrix symmetric = made_covariance(scratch, cases[index][0]);
        Eigen eigen;
        assert_ok(algebra_eigen(&symmetric, cases[index][1], scratch, &eigen, &task), &task.error);

        const Matrix turned = matrix_transpose(scratch, &eigen.vectors);
        const Matrix overlaps = product(scratch, &eigen.vectors, &turned);
        const Matrix images = product(scratch, &eigen.vectors, &symmetric);
        assert_identity(&overlaps);
        for (size_t cell = 0; cell < images.rows * images.columns; cell++) {
            assert_near(images.values[cell],
                        eigen.values[cell / images.columns] * eigen.vectors.values[cell], 1e-11);
        }
        double trace = 0;
        for (size_t axis = 0; axis < symmetric.rows; axis++) {
            assert_true(axis == 0 || eigen.values[axis] <= eigen.values[axis - 1]);
            trace += matrix_row(&symmetric, axis)[axis] - eigen.values[axis];
        }
        assert_near(trace, 0, 1e-10);
    }
}

/* Q diag(values) Q', where Q is the discrete cosine transform. */
static Matrix made_spectrum(Arena *arena, const double *values, size_t size) {
    const Matrix turn = matrix_create(arena, size, size);
    const Matrix scaled = matrix_create(arena, size, size);
    for (size_t cell = 0; cell < size * size; cell++) {
        const size_t wave = cell / size;
        const double angle = M_PI * ((double)(cell % size) + 0.5) * (double)wave / (double)size;
        turn.values[cell] = sqrt((wave > 0 ? 2 : 1) / (double)size) * cos(angle);
        scaled.values[cell] = turn.values[cell] * values[wave];
    }
    const Matrix back = matrix_transpose(arena, &turn);
    return product(arena, &back, &scaled);
}

static void assert_spectrum(const double *values, size_t size) {
    SCRATCH(scratch);
    Task task = task_start(2, NULL);
    const Matrix symmetric = made_spectrum(scratch, values, size);
    const double rounding = 1e-13 * fabs(values[0]);
    Eigen eigen;
    Eigen few;
    assert_ok(algebra_eigen(&symmetric, size, scratch, &eigen, &task), &task.error);
    assert_ok(algebra_eigen(&symmetric, 1, scratch, &few, &task), &task.error);
    assert_memory_equal(few.vectors.values, eigen.vectors.values, size * sizeof(double));

    const Matrix turned = matrix_transpose(scratch, &eigen.vectors);
    const Matrix overlaps = product(scratch, &eigen.vectors, &turned);
    const Matrix images = product(scratch, &eigen.vectors, &symmetric);
    assert_identity(&overlaps);
    for (size_t cell = 0; cell < size * size; cell++) {
        assert_near(eigen.values[cell / size], values[cell / size], rounding);
        assert_near(images.values[cell], values[cell / size] * eigen.vectors.values[cell],
                    rounding);
    }
}

static void check_spectra(void) {
    double values[6][70];
    for (size_t rank = 0; rank < 70; rank++) {
        values[0][rank] = 0;
        values[1][rank] = 1e200;
        values[2][rank] = rank == 0 ? 1e-200 : 0;
        values[3][rank] = pow(0.1, (double)rank);
        values[4][rank] = 3 - floor((double)rank / 12);
        values[5][rank] = 1 - 1e-15 * (double)rank;
    }
    for (size_t size = 1; size <= 70; size += size < 18 ? 1 : 26) {
        for (size_t kind = 0; kind < 6; kind++) {
            assert_spectrum(values[kind], size);
        }
    }
}

TEST(repeated_and_graded_eigenvalues_are_found_with_orthogonal_vectors) {
    each_kernel_level(check_spectra);
}

static void check_small_products(void) {
    const size_t shapes[][3] = {{1, 1, 1}, {5, 700, 3}, {9, 8, 75}, {4, 65, 32}, {3, 0, 2}};
    for (size_t shape = 0; shape < 5; shape++) {
        SCRATCH(scratch);
        Matrix left[2] = {made_blobs(scratch, shapes[shape][0], shapes[shape][1], 1, 0, 1)};
        Matrix right[2] = {made_blobs(scratch, shapes[shape][1], shapes[shape][2], 1, 0, 2)};
        left[1] = matrix_transpose(scratch, left);
        right[1] = matrix_transpose(scratch, right);
        const Matrix expected = product(scratch, left, right);
        const Matrix found = matrix_copy(scratch, &expected);
        for (size_t sides = 0; sides < 4; sides++) {
            algebra_multiply(&left[sides / 2], sides / 2, &right[sides % 2], sides % 2, &found);
            assert_same(&found, &expected, 0);
        }
    }
}

TEST(small_products_take_their_terms_in_order_at_every_level) {
    each_kernel_level(check_small_products);
}

/* In the polar decomposition A = P Q, P is symmetric and has no negative eigenvalue. */
TEST(the_nearest_orthogonal_matrix_leaves_a_symmetric_factor) {
    const double shrinkages[] = {1, 0.1, 1e-9, 0};
    for (size_t trial = 0; trial < 40; trial++) {
        SCRATCH(scratch);
        Task task = task_start(1, NULL);
        const size_t size = 1 + trial / 4 * 2;
        const Matrix square = made_blobs(scratch, size, size, 1, 0, trial);
        for (size_t cell = 0; cell < size * size; cell++) {
            square.values[cell] *= pow(shrinkages[trial % 4], ceil((double)(cell % size) / 2));
        }
        const Matrix nearest = matrix_create(scratch, size, size);
        assert_ok(algebra_nearest_orthogonal(&square, &nearest, &task), &task.error);

        const Matrix back = matrix_transpose(scratch, &nearest);
        const Matrix overlaps = product(scratch, &nearest, &back);
        const Matrix stretch = product(scratch, &square, &back);
        const Matrix mirrored = matrix_transpose(scratch, &stretch);
        Eigen eigen;
        assert_identity(&overlaps);
        assert_same(&stretch, &mirrored, 1e-13);
        assert_ok(algebra_eigen(&stretch, 0, scratch, &eigen, &task), &task.error);
        assert_true(eigen.values[size - 1] > -1e-13);
    }
}

TEST(factors_and_inverses_undo_their_matrix) {
    SCRATCH(scratch);
    Error error;
    const Matrix symmetric = made_covariance(scratch, 6);
    const Matrix lower = matrix_copy(scratch, &symmetric);
    assert_true(algebra_cholesky(&lower));
    const Matrix upper = matrix_transpose(scratch, &lower);
    const Matrix rebuilt = product(scratch, &lower, &upper);
    assert_same(&rebuilt, &symmetric, 1e-12);

    const Matrix solved = matrix_copy(scratch, &symmetric);
    algebra_cholesky_solve(&lower, &solved);
    assert_identity(&solved);

    Matrix general;
    const Matrix inverted = matrix_copy(scratch, &lower);
    algebra_invert_lower(&inverted);
    assert_ok(algebra_inverse(&lower, scratch, &general, &error), &error);
    assert_same(&general, &inverted, 1e-12);
}

TEST(unfit_matrices_fail_in_words) {
    SCRATCH(scratch);
    Task task = task_start(1, NULL);
    Eigen eigen;
    Matrix inverse;
    assert_fails(algebra_eigen(&(Matrix){1, 1, (double[]){NAN}}, 1, scratch, &eigen, &task),
                 &task.error, "too large");
    assert_fails(
        algebra_inverse(&(Matrix){2, 2, (double[]){1, 2, 2, 4}}, scratch, &inverse, &task.error),
        &task.error, "no inverse");
    assert_false(algebra_cholesky(&(Matrix){2, 2, (double[]){1, 2, 2, 1}}));
    assert_false(algebra_cholesky(&(Matrix){1, 1, (double[]){NAN}}));
}

TEST(empty_matrices_are_no_failure) {
    SCRATCH(scratch);
    Task task = task_start(2, NULL);
    const Matrix empty = matrix_create(scratch, 0, 0);
    Matrix found;
    Eigen eigen;
    assert_ok(algebra_inverse(&empty, scratch, &found, &task.error), &task.error);
    assert_ok(algebra_eigen(&empty, 1, scratch, &eigen, &task), &task.error);
    assert_ok(algebra_nearest_orthogonal(&empty, &empty, &task), &task.error);
    assert_ok(algebra_covariance(&empty, NULL, scratch, &found, &task), &task.error);

    double image[] = {7, 7};
    algebra_apply(&(Matrix){2, 0, empty.values}, empty.values, image);
    assert_true(image[0] == 0 && image[1] == 0);
}

TEST(distributions_agree_with_their_closed_forms) {
    assert_near(distribution_normal_below(1), (1 + erf(M_SQRT1_2)) / 2, 1e-15);
    assert_near(distribution_normal_quantile(distribution_normal_below(-3)), -3, 1e-12);
    assert_near(distribution_normal_quantile(0.975), 1.959963984540054, 1e-15);
    for (int step = -100; step < 8; step++) {
        const double x = 0.37 * step;
        assert_near(distribution_normal_quantile(erfc(-x * M_SQRT1_2) / 2), x, 1e-13);
    }
    assert_near(distribution_t_quantile(0.75, 1), 1, 1e-12);
    assert_near(distribution_f_above(3, 2, 2), 0.25, 1e-14);
    assert_near(distribution_chi_square_above(5, 2), exp(-2.5), 1e-14);
    assert_near(distribution_chi_square_quantile(0.5, 2), 2 * M_LN2, 1e-12);
    assert_near(distribution_beta_quantile(0.125, 3, 1), 0.5, 1e-14);
    assert_true(isnan(distribution_f_above(1, 0, 2)));
}

TEST(chi_square_draws_fall_below_each_quantile_as_often_as_they_should) {
    const double degrees[] = {1, 2, 35000};
    Random random = random_stream(1, 0);
    for (size_t index = 0; index < 6; index++) {
        const double share = index < 3 ? 0.1 : 0.9;
        const double limit = distribution_chi_square_quantile(share, degrees[index % 3]);
        double below = 0;
        for (size_t draw = 0; draw < 20000; draw++) {
            below += distribution_chi_square_draw(&random, degrees[index % 3]) < limit;
        }
        assert_near(below / 20000, share, 0.008);
    }
}

TEST(ties_share_their_mean_rank) {
    double values[] = {5, NAN, 1, 5, 9};
    Error error;
    assert_ok(correlation_ranks(values, 5, values, &error), &error);
    assert_true(values[0] == 2.5 && isnan(values[1]) && values[2] == 1 && values[4] == 4);
    assert_true(isnan(correlation_pearson((double[]){1, 2, 3}, (double[]){0.1, 0.1, 0.1}, 3)));
}

static double correlate_shared(const Matrix *data, size_t first, size_t second, bool ranked) {
    SCRATCH(scratch);
    double *x = matrix_take_column(scratch, data, first);
    double *y = matrix_take_column(scratch, data, second);
    size_t count = 0;
    for (size_t row = 0; row < data->rows; row++) {
        x[count] = x[row];
        y[count] = y[row];
        count += !isunordered(x[row], y[row]);
    }
    Error error;
    if (ranked) {
        assert_ok(correlation_ranks(x, count, x, &error), &error);
        assert_ok(correlation_ranks(y, count, y, &error), &error);
    }
    return correlation_pearson(x, y, count);
}

/* Columns lack from none to all of their values. Column 1 is constant, and column 2 tiny, in the
 * rows that have column 3; column 4 has ties. */
static Matrix made_incomplete(Arena *arena) {
    const Matrix data = made_blobs(arena, 90, 13, 3, 4, 1);
    Random random = random_stream(2, 0);
    for (size_t row = 0; row < data.rows; row++) {
        double *values = matrix_row(&data, row);
        values[4] = round(values[4]);
        for (size_t column = 0; column < data.columns; column++) {
            values[column] = random_below(&random, 12) < column ? NAN : values[column];
        }
        values[1] = isnan(values[3]) ? values[1] : 0.1;
        values[2] = isnan(values[3]) ? 1e9 * values[2] : values[2];
    }
    return data;
}

TEST(pairwise_correlations_are_those_of_each_pairs_shared_rows) {
    SCRATCH(scratch);
    Task task = task_start(2, NULL);
    const Matrix data = made_incomplete(scratch);
    for (CorrelationMethod method = CORRELATION_PEARSON; method <= CORRELATION_SPEARMAN; method++) {
        Matrix found;
        assert_ok(correlation_matrix(&data, method, scratch, &found, &task), &task.error);
        assert_true(isnan(matrix_row(&found, 1)[3]));
        for (size_t cell = 0; cell < found.rows * found.columns; cell++) {
            const double expected = correlate_shared(&data, cell / found.rows, cell % found.rows,
                                                     method == CORRELATION_SPEARMAN);
            assert_int_equal(!isnan(found.values[cell]), !isnan(expected));
            assert_true(isnan(expected) || fabs(found.values[cell] - expected) < 1e-11);
        }
    }
}

/* With both variables cut at their medians, a share a of agreement means r = -cos(pi a). */
static void check_tetrachoric(void) {
    const size_t agreements[] = {1, 30, 50, 80, 98};
    for (size_t index = 0; index < 5; index++) {
        SCRATCH(scratch);
        Task task = task_start(1, NULL);
        const Matrix answers = matrix_create(scratch, 200, 2);
        for (size_t row = 0; row < answers.rows; row++) {
            matrix_row(&answers, row)[0] = (double)(row % 2);
            matrix_row(&answers, row)[1] = (double)((row + (row / 2 >= agreements[index])) % 2);
        }
        Matrix found;
        assert_ok(correlation_matrix(&answers, CORRELATION_POLYCHORIC, scratch, &found, &task),
                  &task.error);
        assert_near(found.values[1], -cos(M_PI * (double)agreements[index] / 100), 1e-8);
    }
}

TEST(tetrachoric_correlations_follow_sheppards_formula) {
    each_kernel_level(check_tetrachoric);
}
