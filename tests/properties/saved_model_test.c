/* Whatever has a model places rows from its file, in a later run, exactly as it does in its own. */
#include "support/lab.h"

#include "base/macros.h"
#include "base/text.h"
#include "commands/list.h"

#include <string.h>

#define MEASURES "use *_mm body_mass_g"

/* The options that a command needs on the penguins; and further ways to run it. */
static const char *const variants[] = {
    "kmeans k=3",
    "kmedoids k=3",
    "kmedoids k=3 metric=cosine",
    "hclust k=3",
    "gmm k=3 n_init=2",
    "lpa k=3 n_init=2",
    "factor n=1",
    "ica n=2",
    "umap n_epochs=20",
    "outliers",
    "outliers method=lof",
    "outliers method=isolation n_estimators=10 contamination=0.1",
    "select n=2",
    "select n=2 target=species",
};

/* The saved model gets only the new rows, as they are in the raw file. */
static void assert_round_trip(const char *preparation, const char *fit) {
    lab_json("open sample:penguins; %s; filter row %% 2 == 0; %s as=fit; export fit.model of=fit; "
             "filter row %% 2 == 1; apply fit as=placed; export direct.csv placed*",
             preparation, fit);
    json_t *applied = lab_json("open odd.csv; apply fit.model as=placed; export saved.csv placed*; "
                               "apply fit.model");
    assert_true(lab_number(applied, "rows") > 150);
    assert_string_equal(lab_read("saved.csv"), lab_read("direct.csv"));
}

static void write_new_rows(void) {
    lab_json("open sample:penguins; filter row %% 2 == 1; export odd.csv");
}

static bool runs(const char *variant, const char *name) {
    return text_starts_with(variant, name) && strchr(" ", variant[strlen(name)]) != NULL;
}

TEST(every_command_with_a_model_is_saved_and_read_back) {
    write_new_rows();
    for (const Command *const *command = commands_language()->commands; *command; command++) {
        const char *name = (*command)->name;
        if ((*command)->model == NULL) {
            continue;
        }
        const bool needs_categories = text_equal(name, "lca") || text_equal(name, "mca");
        const char *use = needs_categories ? "let heavy = body_mass_g > 4000; "
                                             "use species island sex heavy categories=heavy"
                                           : MEASURES;
        size_t tried = 0;
        for (size_t index = 0; index < COUNT_OF(variants); index++) {
            if (runs(variants[index], name)) {
                assert_round_trip(use, variants[index]);
                tried++;
            }
        }
        if (tried == 0) {
            assert_round_trip(use, text_equal(name, "lca") ? "lca k=2 n_init=2" : name);
        }
    }
}

TEST(a_fit_to_incomplete_rows_is_saved_and_read_back) {
    static const char *const fits[] = {"discover", "leiden", "hdbscan", "kmedoids k=3", "mds"};
    write_new_rows();
    for (size_t index = 0; index < COUNT_OF(fits); index++) {
        assert_round_trip("recode bill_length_mm = if(row % 7 == 0, missing, .); " MEASURES
                          " missing=keep",
                          fits[index]);
    }
}

TEST(every_preparation_is_carried) {
    static const char *const preparations[] = {
        MEASURES " scale=none",
        MEASURES " scale=center missing=mean",
        MEASURES " scale=minmax transform=log",
        MEASURES " scale=robust transform=rank missing=median",
        MEASURES " scale=unit",
        MEASURES " top=2",
        "use *_mm weight=body_mass_g",
        "recode bill_length_mm = if(row % 7 == 0, missing, .); " MEASURES " missing=keep",
        "recode *_mm = log(.); let size = mean(*_mm); rename body_mass_g mass; "
        "missing mass codes=3800; levels sex order=female,male; score bill bill_*; use size mass "
        "sex bill",
    };
    write_new_rows();
    for (size_t index = 0; index < COUNT_OF(preparations); index++) {
        assert_round_trip(preparations[index], "kmeans k=3");
    }
    assert_round_trip("use *_mm island sex", "kmedoids k=3 metric=gower");
    assert_round_trip("use *_mm island sex missing=keep",
                      "hclust k=3 metric=gower linkage=average");
    assert_round_trip(MEASURES, "pca n=2; kmeans k=3 on=pca");
    assert_round_trip(MEASURES, "pca n=3; umap on=pca n_epochs=20; hdbscan on=umap");
    assert_round_trip(MEASURES, "pca n=2; outliers on=pca");
}

static void assert_as_before(const char *commands, const char *name) {
    const char *path = lab_fixture(arena_format(lab_arena(), "model-1/%s", name));
    json_t *now = lab_at(lab_json("open sample:penguins; %s rows", commands), "rows");
    json_t *then = lab_at(lab_json("open %s; rows", path), "rows");
    assert_int_equal(json_array_size(now), json_array_size(then));
    for (size_t row = 0; row < json_array_size(then); row++) {
        const char *key;
        json_t *cell;
        json_object_foreach(json_array_get(then, row), key, cell) {
            const json_t *found = json_object_get(json_array_get(now, row), key);
            assert_true(json_is_number(found) && json_is_number(cell));
            assert_near(json_number_value(found), json_number_value(cell), 1e-6);
        }
    }
}

static const char *apply_fixture(const char *name) {
    const char *path = lab_fixture(arena_format(lab_arena(), "model-1/%s.model", name));
    return arena_format(lab_arena(), "apply %s as=%s;", path, name);
}

TEST(files_of_format_1_place_rows_as_they_first_did) {
    static const char *const names[] = {"centroids", "mixture", "mahalanobis", "lof",
                                        "isolation", "umap",    "medoids",     "neighbours",
                                        "mds",       "classes", "mca"};
    const char *commands = "filter row % 50 == 3;";
    for (size_t index = 0; index < COUNT_OF(names); index++) {
        commands = arena_format(lab_arena(), "%s %s", commands, apply_fixture(names[index]));
    }
    assert_as_before(commands, "placed.csv");
    assert_as_before(apply_fixture("pivoted"), "pivoted.csv");
}
