#include "base/random.h"
#include "learn/cluster/lca.h"
#include "support/check.h"
#include "support/labelling.h"

#include <jansson.h>

enum {
    ITEMS = 11,
};

/* Items of two to five answers, which lean with the row's number. One cell in 20 is missing. */
static Sample made_sample(size_t rows, Arena *arena) {
    const Matrix matrix = matrix_create(arena, rows, ITEMS);
    double *weights = ARENA_ARRAY(arena, double, rows);
    Random random = random_stream(7, rows);
    for (size_t cell = 0; cell < rows * ITEMS; cell++) {
        const size_t size = 2 + cell % ITEMS % 4;
        const size_t answer = random_below(&random, 2) ? cell / ITEMS : random_below(&random, 60);
        matrix.values[cell] = random_below(&random, 20) > 0 ? (double)(answer % size) : NAN;
        weights[cell / ITEMS] = 0.5 + random_uniform(&random);
    }
    return (Sample){matrix, .weights = weights, .has_missing = true};
}

static LatentFit fit_with(const Sample *sample, size_t classes, size_t threads, Arena *arena) {
    const LatentOptions options = {&lca_family, NULL, classes, 2, 2000, 1e-11};
    Task task = task_start(threads, NULL);
    LatentFit fit;
    assert_ok(latent_fit(&options, sample, 42, arena, &fit, &task), &task.error);
    return fit;
}

static double plain_joint(const LatentClasses *model, size_t class, const double *row) {
    double joint = model->weights[class];
    for (size_t item = 0; item < ITEMS; item++) {
        const double *probabilities =
            matrix_row(&model->probabilities, class) + model->codebook.firsts[item];
        joint *= isnan(row[item]) ? 1 : probabilities[(size_t)row[item]];
    }
    return joint;
}

/* At a maximum, the last class's chance of the last answer is its share of those who gave it. */
static void assert_follows_definition(const Sample *sample, const LatentFit *fit) {
    const LatentClasses *model = fit->model.parameters;
    const size_t last = fit->classes - 1;
    double log_likelihood = 0;
    double answered = 0;
    double highest = 0;
    for (size_t row = 0; row < sample->matrix.rows; row++) {
        const double *values = matrix_row(&sample->matrix, row);
        double total = 0;
        for (size_t class = 0; class < fit->classes; class ++) {
            total += plain_joint(model, class, values);
        }
        const double share = plain_joint(model, last, values) / total;
        assert_near(matrix_row(&fit->probabilities, row)[last], share, 1e-12);
        log_likelihood += sample->weights[row] * log(total);
        answered += sample->weights[row] * share * !isnan(values[ITEMS - 1]);
        highest += sample->weights[row] * share * (values[ITEMS - 1] == 3);
    }
    assert_near(fit->log_likelihood, log_likelihood, 1e-8);
    assert_near(matrix_row(&model->probabilities, last)[model->codebook.categories - 1],
                highest / answered, 1e-4);
}

static void check_against_definition(void) {
    static const size_t shapes[][2] = {{30, 1}, {61, 3}, {403, 4}, {1601, 5}, {777, 9}};
    static double earlier[5];
    for (size_t trial = 0; trial < 5; trial++) {
        SCRATCH(arena);
        const Sample sample = made_sample(shapes[trial][0], arena);
        const LatentFit fit = fit_with(&sample, shapes[trial][1], 1, arena);
        assert_follows_definition(&sample, &fit);
        assert_true(earlier[trial] == 0 || earlier[trial] == fit.log_likelihood);
        earlier[trial] = fit.log_likelihood;
    }
}

TEST(every_kernel_level_follows_the_definition_to_the_same_bit) {
    each_kernel_level(check_against_definition);
}

TEST(threads_change_no_bit) {
    SCRATCH(arena);
    const Sample sample = made_sample(12000, arena);
    const LatentFit alone = fit_with(&sample, 2, 1, arena);
    const LatentFit shared = fit_with(&sample, 2, 3, arena);
    assert_follows_definition(&sample, &shared);
    assert_memory_equal(alone.probabilities.values, shared.probabilities.values,
                        24000 * sizeof(double));
}

static Status read_changed(const json_t *saved, const char *field, double value, Arena *arena,
                           Task *task) {
    json_t *copy = json_deep_copy(saved);
    json_array_set_new(json_object_get(json_object_get(copy, "parameters"), field), 1,
                       json_real(value));
    Model model;
    const Status status = model_read(&lca_model_type, copy, arena, &model, task);
    json_decref(copy);
    return status;
}

TEST(a_saved_model_labels_alike_and_a_damaged_one_is_refused) {
    SCRATCH(arena);
    Task task = task_start(1, NULL);
    const Sample sample = made_sample(200, arena);
    const LatentFit fit = fit_with(&sample, 3, 1, arena);
    json_t *saved;
    Model model;
    int32_t labels[200];
    assert_ok(model_write(&fit.model, &saved, &task), &task.error);
    assert_ok(model_read(&lca_model_type, saved, arena, &model, &task), &task.error);
    assert_ok(label_rows(&model, &sample.matrix, labels, &task), &task.error);
    assert_memory_equal(labels, fit.clustering.labels, sizeof labels);

    assert_int_not_equal(read_changed(saved, "items", 5, arena, &task), STATUS_OK);
    assert_int_not_equal(read_changed(saved, "columns", ITEMS, arena, &task), STATUS_OK);
    assert_int_not_equal(read_changed(saved, "weights", 0, arena, &task), STATUS_OK);
    json_decref(saved);
}

/* By the rank of the Jacobian of the patterns' probabilities, at random parameters. */
TEST(identification_is_that_of_the_jacobian) {
    static const struct {
        size_t sizes[6]; /* up to 0 */
        size_t most_classes;
    } tables[] = {
        {{2, 2, 2}, 2}, {{2, 2, 2, 2}, 2}, {{2, 2, 2, 2, 2}, 5}, {{3, 3, 3}, 3}, {{7, 9}, 1},
        {{4, 3, 4}, 4}, {{2, 3, 2, 3}, 4}, {{3, 2, 2, 2}, 4},    {{2, 9, 2}, 2}, {{5}, 1},
    };
    for (size_t index = 0; index < sizeof tables / sizeof *tables; index++) {
        size_t firsts[7] = {0};
        Codebook codebook = {.firsts = firsts};
        for (const size_t *size = tables[index].sizes; *size > 0; size++, codebook.items++) {
            firsts[codebook.items + 1] = firsts[codebook.items] + *size;
        }
        assert_true(lca_is_identified(&codebook, tables[index].most_classes));
        assert_false(lca_is_identified(&codebook, tables[index].most_classes + 1));
    }
}
