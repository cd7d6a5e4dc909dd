/* Every type of model, written and read back through the commands that fit it. */
#include "support/lab.h"

#include "base/macros.h"
#include "commands/list.h"
#include "commands/models.h"
#include "learn/cluster/gmm.h"
#include "learn/cluster/kmeans.h"
#include "learn/cluster/kmedoids.h"
#include "learn/cluster/nearest_neighbour.h"
#include "learn/reduce/projection.h"
#include "support/labelling.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

enum {
    ROWS = 90,
    COLUMNS = 3,
    GROUPS = 3,
    NEW_ROWS = 400
};

static Task task;

static Matrix old_rows(void) {
    task = task_start(2, NULL);
    return made_blobs(lab_arena(), ROWS, COLUMNS, GROUPS, 4, 1);
}

static Status load(const char *text, Model *model) {
    json_t *json = json_loads(text, JSON_DECODE_ANY, NULL);
    assert_non_null(json);
    task = task_start(2, NULL);
    const Status status = models_read(commands_language(), json, lab_arena(), model, &task);
    json_decref(json);
    return status;
}

static const char *save(const Model *model) {
    json_t *json;
    assert_ok(model_write(model, &json, &task), &task.error);
    char *dump = json_dumps(json, JSON_COMPACT);
    const char *text = arena_text(lab_arena(), dump);
    free(dump);
    json_decref(json);
    return text;
}

/* Labels or coordinates, of rows that lie all over. */
static Matrix place(const Model *model) {
    const Matrix rows = made_blobs(lab_arena(), NEW_ROWS, model->inputs, 5, 2, 2);
    Matrix places = matrix_create(lab_arena(), NEW_ROWS, 1);
    if (model->type->project != NULL) {
        assert_ok(model_project(model, &rows, lab_arena(), &places, &task), &task.error);
        return places;
    }
    int32_t labels[NEW_ROWS];
    assert_ok(label_rows(model, &rows, labels, &task), &task.error);
    for (size_t row = 0; row < NEW_ROWS; row++) {
        assert_in_range(labels[row], 0, model->outputs);
        places.values[row] = labels[row];
    }
    return places;
}

static void check_refused(json_t *json) {
    Model model;
    assert_fails(models_read(commands_language(), json, lab_arena(), &model, &task), &task.error,
                 "model");
}

/* Spoils each part of `part` in turn, and mends it again. */
static void check_damage(json_t *whole, json_t *part) {
    json_t *copy = json_copy(part);
    const char *key;
    json_t *value;
    json_object_foreach(copy, key, value) {
        json_object_del(part, key);
        check_refused(whole);
        json_object_set_new(part, key, json_string("nonsense"));
        check_refused(whole);
        json_object_set(part, key, value);
        check_damage(whole, value);
    }
    if (json_array_size(part) > 0) {
        const size_t last = json_array_size(part) - 1;
        value = json_array_get(copy, last);
        json_array_remove(part, last);
        check_refused(whole);
        /* Null is a missing cell where a model holds rows, and damage anywhere else. */
        const json_t *parameters = json_object_get(whole, "parameters");
        const bool may_miss = json_is_real(value) && json_object_get(parameters, "metric") != NULL;
        json_array_append_new(part, may_miss ? json_false() : json_null());
        check_refused(whole);
        json_array_set(part, last, value);
        json_array_append(part, value);
        check_refused(whole);
        json_array_remove(part, last + 1);
        check_damage(whole, value);
    }
    json_decref(copy);
}

static Model check_round_trip(Model model) {
    Model loaded;
    const char *text = save(&model);
    assert_ok(load(text, &loaded), &task.error);
    assert_ptr_equal(loaded.type, model.type);
    assert_string_equal(save(&loaded), text);

    const Matrix before = place(&model);
    const Matrix after = place(&loaded);
    assert_int_equal(after.columns, before.columns);
    assert_memory_equal(after.values, before.values, NEW_ROWS * before.columns * sizeof(double));

    json_t *json = json_loads(text, 0, NULL);
    check_damage(json, json);
    json_decref(json);
    return loaded;
}

TEST(centroids_come_back_to_the_bit) {
    Matrix centroids = old_rows();
    centroids.rows = GROUPS;
    check_round_trip(kmeans_model(&centroids));

    double awkward[] = {-0.0, DBL_TRUE_MIN, DBL_MAX, 0.1 + 0.2, 1.0 / 3, 1e22};
    const Matrix extremes = {2, 3, awkward};
    const Model model = kmeans_model(&extremes);
    Model loaded;
    assert_ok(load(save(&model), &loaded), &task.error);
    assert_memory_equal(((const Matrix *)loaded.parameters)->values, awkward, sizeof awkward);

    json_t *json;
    awkward[0] = NAN;
    assert_fails(model_write(&model, &json, &task), &task.error, "not finite");
}

TEST(medoids_come_back_under_every_metric) {
    const Matrix matrix = old_rows();
    for (Metric metric = 0; metric < METRIC_PRECOMPUTED; metric++) {
        const KmedoidsOptions options = {GROUPS, metric, 2, 100, 5000};
        Kmedoids fit;
        assert_ok(kmedoids_fit(&options, &matrix, 1, lab_arena(), &fit, &task), &task.error);
        assert_int_equal(check_round_trip(kmedoids_model(&fit.medoids)).inputs, COLUMNS);
    }
}

TEST(mixtures_come_back_in_every_shape_with_the_same_densities) {
    const Matrix matrix = old_rows();
    for (GmmShape shape = 0; gmm_shape_names[shape] != NULL; shape++) {
        const LatentOptions options = {&gmm_family, &(GmmForm){shape, 1e-6}, GROUPS, 2, 100, 1e-4};
        LatentFit fit;
        assert_ok(latent_fit(&options, SAMPLE_OF(matrix), 1, lab_arena(), &fit, &task),
                  &task.error);
        const Mixture *fitted = fit.model.parameters;
        const Mixture *loaded = check_round_trip(fit.model).parameters;
        assert_memory_equal(loaded->log_scales, fitted->log_scales, GROUPS * sizeof(double));
        assert_memory_equal(loaded->whiteners.values, fitted->whiteners.values,
                            GROUPS * fitted->whiteners.columns * sizeof(double));
    }
}

TEST(nearest_neighbours_come_back_with_or_without_radii_and_rows) {
    NearestNeighbour rule = {.rows = old_rows()};
    int32_t labels[ROWS];
    for (size_t row = 0; row < ROWS; row++) {
        labels[row] = (int32_t)(row % (GROUPS + 1));
    }
    rule.labels = labels;
    for (rule.metric = 0; rule.metric < METRIC_PRECOMPUTED; rule.metric++) {
        rule.radii = NULL;
        check_round_trip(nearest_neighbour_model(&rule, GROUPS));
        rule.radii = (const double[]){0.1, 1, DBL_MAX};
        check_round_trip(nearest_neighbour_model(&rule, GROUPS));
    }
    rule = (NearestNeighbour){.rows = {0, COLUMNS, NULL}, .labels = labels};
    check_round_trip(nearest_neighbour_model(&rule, 0));
}

TEST(projections_come_back_with_or_without_means) {
    const Matrix numbers = old_rows();
    Projection projection = {NULL, {COLUMNS, 2, numbers.values}};
    check_round_trip(projection_model(&projection));
    projection.means = matrix_row(&numbers, 5);
    check_round_trip(projection_model(&projection));
}

static const char *typed(const char *type, int inputs, int outputs, const char *parameters) {
    char *text = (char *)arena_format(lab_arena(),
                                      "{'type':'%s','inputs':%d,'outputs':%d,'parameters':{%s}}",
                                      type, inputs, outputs, parameters);
    for (char *quote = strchr(text, '\''); quote != NULL; quote = strchr(quote, '\'')) {
        *quote = '"';
    }
    return text;
}

TEST(a_model_typed_by_hand_places_rows_as_its_rule_says) {
    Model model;
    int32_t labels[4];
    assert_ok(load(typed("nearest_neighbor", 1, 2,
                         "'metric':'euclidean','rows':[[0],[10]],'labels':[2,1],'radii':[3,1]"),
                   &model),
              &task.error);
    assert_ok(label_rows(&model, &(Matrix){4, 1, (double[]){1, 2, 7, 14}}, labels, &task),
              &task.error);
    assert_memory_equal(labels, ((int32_t[]){2, 0, 1, 0}), sizeof labels);
    assert_fails(label_rows(&model, &(Matrix){1, 2, (double[]){1, 2}}, labels, &task), &task.error,
                 "length 1, not 2");
}

TEST(values_out_of_range_are_refused_by_name) {
    const char *const cases[][2] = {
        {"[]", "\"type\" is missing"},
        {typed("forest", 1, 1, ""), "type \"forest\""},
        {typed("centroids", 0, 1, "'centroids':[[]]"), "\"inputs\" needs a whole number"},
        {typed("centroids", 1, -1, "'centroids':[]"), "\"outputs\" needs a whole number"},
        {typed("centroids", 1, 0, "'centroids':[]"), "\"centroids\" is empty"},
        {typed("centroids", 100000, 100000000, "'centroids':[[1]]"), "has a list of 1 where"},
        {typed("linear_projection", 1, 0, "'means':null,'weights':[[]]"), "\"weights\" is empty"},
        {typed("medoids", 1, 1, "'metric':'cosine','medoids':[[1]],'labels':[1]"),
         "\"medoids\" does not suit"},
        {typed("medoids", 1, 1, "'metric':'euclidean','medoids':[[1]],'labels':[2]"),
         "\"labels\" needs a whole number from 0 to 1"},
        {typed("nearest_neighbor", 1, 1,
               "'metric':'euclidean','rows':[[0]],'labels':[1],'radii':[-1]"),
         "\"radii\" needs numbers from 0 up"},
        {typed("gaussian_mixture", 2, 1,
               "'shape':'full','weights':[1],'means':[[0,0]],'covariances':[[1,1]]"),
         "\"covariances\" does not suit"},
        {typed("gaussian_mixture", 2, 1,
               "'shape':'full','weights':[1],'means':[[0,0]],'covariances':[[1,2,2,1]]"),
         "is not positive"},
        {typed("gaussian_mixture", 1, 1,
               "'shape':'diag','weights':[1],'means':[[0]],'covariances':[[-1]]"),
         "is not positive"},
        {typed("gaussian_mixture", 1, 1,
               "'shape':'diag','weights':[0],'means':[[0]],'covariances':[[1]]"),
         "is not positive"},
    };
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        Model model;
        assert_fails(load(cases[index][0], &model), &task.error, cases[index][1]);
    }
}

TEST(no_two_types_share_a_name) {
    for (const Command *const *first = commands_language()->commands; *first != NULL; first++) {
        for (const Command *const *second = first; (*first)->model != NULL && *second != NULL;
             second++) {
            if ((*second)->model != NULL && (*second)->model != (*first)->model) {
                assert_string_not_equal((*first)->model->name, (*second)->model->name);
            }
        }
    }
}
