#include "learn/cluster/gmm.h"
#include "num/algebra.h"
#include "support/check.h"
#include "support/labelling.h"

static LatentOptions options_for(size_t components) {
    static const GmmForm form = {GMM_FULL, 1e-6};
    return (LatentOptions){&gmm_family, &form, components, 32, 1000, 1e-9};
}

static const Mixture *mixture_of(const LatentFit *fit) {
    return fit->model.parameters;
}

static LatentFit fit_with(LatentOptions options, const Matrix *matrix, size_t threads,
                          Arena *arena) {
    Task task = task_start(threads, NULL);
    LatentFit fit;
    assert_ok(latent_fit(&options, SAMPLE_OF(*matrix), 42, arena, &fit, &task), &task.error);
    return fit;
}

/* From the covariances themselves, by solving rather than by whitening. */
static double plain_density(const Mixture *mixture, size_t component, const double *row) {
    SCRATCH(arena);
    const size_t columns = mixture->columns;
    const Matrix covariance = matrix_create(arena, columns, columns);
    const Matrix deviation = matrix_create(arena, 1, columns);
    const double *stored = matrix_row(&mixture->covariances, component);
    for (size_t line = 0; line < columns; line++) {
        deviation.values[line] = row[line] - matrix_row(&mixture->means, component)[line];
        for (size_t column = 0; column < columns; column++) {
            matrix_row(&covariance, line)[column] = gmm_has_correlations(mixture->shape)
                                                        ? stored[line * columns + column]
                                                        : (line == column) * stored[line];
        }
    }

    const Matrix solved = matrix_copy(arena, &deviation);
    assert_true(algebra_cholesky(&covariance));
    algebra_cholesky_solve(&covariance, &solved);
    return exp(-0.5 *
               (algebra_dot(deviation.values, solved.values, columns) +
                algebra_cholesky_log_determinant(&covariance) + (double)columns * log(2 * M_PI)));
}

static void assert_densities_agree(const Matrix *matrix, const LatentFit *fit) {
    double log_likelihood = 0;
    for (size_t row = 0; row < matrix->rows; row++) {
        double joint[2];
        for (size_t component = 0; component < 2; component++) {
            joint[component] = mixture_of(fit)->weights[component] *
                               plain_density(mixture_of(fit), component, matrix_row(matrix, row));
        }
        log_likelihood += log(joint[0] + joint[1]);
        assert_near(matrix_row(&fit->probabilities, row)[0], joint[0] / (joint[0] + joint[1]),
                    1e-11);
        assert_int_equal(fit->clustering.labels[row], joint[0] >= joint[1] ? 1 : 2);
    }
    assert_near(fit->log_likelihood, log_likelihood, 1e-8);
}

/* At convergence each full covariance is that of the rows, weighted by their probabilities. */
static void assert_moments_agree(const Matrix *matrix, const LatentFit *fit) {
    const size_t columns = matrix->columns;
    const double *mean = mixture_of(fit)->means.values;
    for (size_t cell = 0; cell < columns * columns; cell++) {
        double weight = 0;
        double sum = 0;
        for (size_t row = 0; row < matrix->rows; row++) {
            const double *values = matrix_row(matrix, row);
            const double share = matrix_row(&fit->probabilities, row)[0];
            weight += share;
            sum += share * (values[cell / columns] - mean[cell / columns]) *
                   (values[cell % columns] - mean[cell % columns]);
        }
        assert_near(mixture_of(fit)->covariances.values[cell], sum / weight, 1e-4);
    }
}

static void check_against_definition(void) {
    static const size_t widths[] = {1, 4, 7, 13, 27};
    for (size_t trial = 0; trial < 20; trial++) {
        SCRATCH(arena);
        const Matrix matrix = made_blobs(arena, 190 + trial, widths[trial / 4], 2, 4, trial);
        LatentOptions options = options_for(2);
        const GmmForm form = {(GmmShape)(trial % 4), 1e-6};
        options.form = &form;
        options.tolerance = 1e-11;
        options.starts = 1;

        const LatentFit fit = fit_with(options, &matrix, 1, arena);
        assert_false(fit.clustering.degenerate);
        assert_densities_agree(&matrix, &fit);
        if (form.shape == GMM_FULL) {
            assert_moments_agree(&matrix, &fit);
        }
    }
}

TEST(every_kernel_level_follows_the_definition) {
    each_kernel_level(check_against_definition);
}

TEST(threads_change_no_bit) {
    SCRATCH(arena);
    const Matrix matrix = made_blobs(arena, 9000, 5, 3, 1.5, 1);
    const LatentFit alone = fit_with(options_for(3), &matrix, 1, arena);
    const LatentFit shared = fit_with(options_for(3), &matrix, 3, arena);
    assert_true(alone.log_likelihood == shared.log_likelihood);
    assert_memory_equal(alone.probabilities.values, shared.probabilities.values,
                        27000 * sizeof(double));
}

TEST(units_and_offsets_change_no_label) {
    SCRATCH(arena);
    const Matrix matrix = made_blobs(arena, 300, 3, 2, 5, 2);
    const LatentFit plain = fit_with(options_for(2), &matrix, 1, arena);

    static const double units[] = {1e-7, 1e9};
    for (size_t index = 0; index < 2; index++) {
        const Matrix scaled = matrix_copy(arena, &matrix);
        for (size_t cell = 0; cell < 900; cell++) {
            scaled.values[cell] = (matrix.values[cell] + 1e7) * units[index];
        }
        const LatentFit fit = fit_with(options_for(2), &scaled, 1, arena);
        assert_false(fit.clustering.degenerate);
        assert_memory_equal(fit.clustering.labels, plain.clustering.labels, 300 * sizeof(int32_t));
        assert_near(fit.log_likelihood + 900 * log(units[index]), plain.log_likelihood, 1e-3);
    }
}

TEST(the_model_repeats_the_labels_and_copes_with_a_wild_row) {
    SCRATCH(arena);
    Task task = task_start(2, NULL);
    const Matrix matrix = made_blobs(arena, 1000, 3, 4, 1.5, 3);
    const LatentFit fit = fit_with(options_for(4), &matrix, 1, arena);
    const Model model = fit.model;

    int32_t labels[1000] = {0};
    matrix.values[2999] = 1e200;
    assert_ok(label_rows(&model, &matrix, labels, &task), &task.error);
    assert_memory_equal(labels, fit.clustering.labels, 999 * sizeof(int32_t));
    assert_in_range(labels[999], 1, 4);
}

TEST(rows_drawn_from_a_fit_give_that_fit_again) {
    SCRATCH(arena);
    Task task = task_start(1, NULL);
    const Matrix matrix = made_blobs(arena, 4000, 3, 2, 4, 5);
    for (size_t row = 0; row < matrix.rows; row++) {
        matrix_row(&matrix, row)[2] += matrix_row(&matrix, row)[0];
    }
    const LatentFit fit = fit_with(options_for(2), &matrix, 1, arena);
    Sample drawn;
    assert_ok(latent_simulate(&fit, SAMPLE_OF(matrix), 1, arena, &drawn, &task), &task.error);

    double *scores = ARENA_ARRAY(arena, double, matrix.rows);
    assert_ok(latent_score_rows(&fit, &drawn, scores, &task), &task.error);
    double total = 0;
    for (size_t row = 0; row < matrix.rows; row++) {
        total += scores[row];
    }

    /* Twice the gain from fitting them afresh is chi-square, with 19 degrees of freedom. */
    const double gain = fit_with(options_for(2), &drawn.matrix, 1, arena).log_likelihood - total;
    assert_true(2 * gain > 5.4 && 2 * gain < 43.8);
}
