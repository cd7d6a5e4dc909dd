#include "support/lab.h"

#include "base/file.h"
#include "base/macros.h"
#include "base/text.h"

#include <string.h>

#define EVEN "open sample:penguins; use *_mm body_mass_g; filter row %% 2 == 0; "
#define ODD "open sample:penguins; filter row %% 2 == 1; "
#define HALF "open sample:penguins; use *_mm body_mass_g; split half; filter half == "

static json_t *expected(void) {
    static json_t *json;
    return json = json ?: json_load_file(lab_fixture("reshape/placing.json"), 0, NULL);
}

static double cell(json_t *shown, size_t row, const char *name) {
    const json_t *value = json_object_get(json_array_get(lab_at(shown, "rows"), row), name);
    assert_true(json_is_number(value));
    return json_number_value(value);
}

TEST(new_rows_get_the_outlier_scores_of_scikit_learn) {
    static const char *const methods[][2] = {{"lof", "method=lof"},
                                             {"mahalanobis", "support_fraction=1"}};
    for (size_t index = 0; index < COUNT_OF(methods); index++) {
        lab_json(EVEN "outliers %s; export o.model", methods[index][1]);
        json_t *shown = lab_json(ODD "apply o.model; rows apply n=20");
        const json_t *theirs = lab_at(expected(), methods[index][0]);
        for (size_t row = 0; row < json_array_size(theirs); row++) {
            assert_near(cell(shown, row, "apply"), json_number_value(json_array_get(theirs, row)),
                        1e-7);
        }
    }
}

TEST(fitted_rows_get_their_own_scores_and_places_back) {
    static const char *const fits[][3] = {{"outliers method=isolation", "fit", "apply"},
                                          {"outliers", "fit", "apply"},
                                          {"umap n_epochs=20", "fit.2", "apply.2"}};
    for (size_t index = 0; index < COUNT_OF(fits); index++) {
        json_t *shown = lab_json("open sample:wine; %s as=fit; export f.model; apply f.model; "
                                 "rows n=178",
                                 fits[index][0]);
        for (size_t row = 0; row < 178; row++) {
            assert_near(cell(shown, row, fits[index][2]), cell(shown, row, fits[index][1]), 1e-8);
        }
    }
}

TEST(new_rows_land_among_their_own_kind_on_a_map) {
    lab_json(EVEN "umap n_epochs=100; kmeans k=2 on=umap; export map.model");
    json_t *crossed = lab_json(ODD "apply map.model; count species apply");
    assert_near(lab_number(crossed, "table.0.1") + lab_number(crossed, "table.1.1"), 0, 0);
    assert_near(lab_number(crossed, "table.2.0"), 0, 0);
}

TEST(a_row_gets_its_distance_or_its_probability) {
    lab_write("old.csv", "x,y\n-1,0\n1,0\n0,1\n0,-1\n19,0\n21,0\n20,1\n20,-1\n");
    lab_write("new.csv", "y,other,x\n4,a,3\n0,b,10\n");
    lab_json("open old.csv; use x y scale=none; kmeans k=2; export k.model; "
             "gmm k=2 covariance=spherical; export g.model");
    assert_near(cell(lab_json("open new.csv; apply k.model; rows"), 0, "apply.distance"), 5, 1e-12);
    json_t *shown = lab_json("open new.csv; apply g.model; rows");
    assert_near(cell(shown, 0, "apply.probability"), 1, 1e-9);
    assert_near(cell(shown, 1, "apply.p2"), 0.5, 1e-6);
}

static const char orders[] = "who,kind,amount\n"
                             "a,tea,1\na,tea,2\na,jam,-50\nb,tea,4\nc,jam,90\nc,jam,10\nd,jam,99\n";

static void save_segments(void) {
    lab_write("orders.csv", orders);
    lab_json("open orders.csv; filter amount > 0; let idle = 1; let pence = amount * 100; "
             "pivot who names=kind values=pence combine=sum fill=0; filter who != \"x\"; "
             "use jam tea scale=none; kmeans k=2; name 1 Tea; export s.model");
}

TEST(raw_records_are_reshaped_as_they_were_for_the_fit) {
    save_segments();
    assert_lacks(lab_read("s.model"), "idle");
    assert_lacks(lab_read("s.model"), "!=");

    /* No jam this month, and a new kind. The centroid of a and b is 350 pence of tea. */
    lab_write("next.csv", "who,kind,amount\nx,tea,3\nx,tea,-9\nx,oil,70\ny,tea,2\ny,tea,2\n");
    json_t *shown = lab_json("open next.csv; apply s.model; rows");
    assert_near(cell(shown, 0, "apply.distance"), 50, 1e-9);
    assert_near(cell(shown, 1, "tea"), 400, 0);
    const char *text = lab_text("open next.csv; apply s.model; methods");
    assert_contains(text, "1 Tea");
    assert_contains(text, "were reshaped");
    assert_contains(LAB_CALL("-c", "open next.csv; apply s.model").output, "unused: oil");

    assert_near(cell(lab_json("open next.csv; apply s.model filters=no; rows"), 0, "tea"), -600, 0);
    assert_near(cell(lab_json("open next.csv; apply s.model; apply s.model; rows"), 1, "tea"), 400,
                0);
    assert_near(lab_number(lab_json("open next.csv; apply s.model; undo; filter off"), "rows"), 5,
                0);
    assert_contains(lab_error("open next.csv; filter amount < 0; apply s.model"), "filters=no");
}

TEST(a_step_is_never_run_twice_and_leaves_the_users_columns_alone) {
    const char *fit =
        "open sample:iris; recode Petal.* = . * 10; use Petal.* scale=none; kmeans k=3";
    const char *sizes = lab_dump(lab_json("%s", fit), "sizes");
    assert_string_equal(lab_dump(lab_json("%s; export r.model; apply r.model", fit), "sizes"),
                        sizes);
    assert_string_equal(
        lab_dump(lab_json("open sample:iris; apply r.model; apply r.model"), "sizes"), sizes);
    assert_near(cell(lab_json("open sample:iris; apply r.model; rows"), 0, "Petal.Length"), 1.4, 0);
}

TEST(patterns_and_the_order_of_dates_mean_what_they_meant) {
    lab_write("old.csv", "date,q1,q2\n13/01/1970,1,2\n14/01/1970,3,5\n20/01/1970,9,7\n");
    lab_write("new.csv", "date,q1,q2,q3\n02/01/1970,1,3,1000\n");
    lab_json("open old.csv; let m = mean(q*); let d = days(date); use m d scale=none; select n=2; "
             "export p.model");
    json_t *shown = lab_json("open new.csv; apply p.model; let s = apply.1 + apply.2; rows s");
    assert_near(cell(shown, 0, "s"), 2 + 1, 1e-12);
}

TEST(a_file_holds_rows_only_if_it_says_so) {
    lab_write("few.csv", "x,y\n1.125,7.25\n2.375,8.5\n3.625,1.75\n4.875,2.25\n");
    const char *open = "open few.csv; use x y scale=none";
    assert_true(
        json_is_false(lab_at(lab_json("%s; kmeans k=2; export k.model", open), "holds_rows")));
    assert_lacks(lab_read("k.model"), "1.125, 7.25");
    assert_true(
        json_is_true(lab_at(lab_json("%s; hclust k=2; export h.model", open), "holds_rows")));
    assert_contains(lab_read("h.model"), "\"discloses\": \"the feature values");
    assert_true(
        json_is_true(lab_at(lab_json("%s; kmeans k=3; export k.model", open), "holds_rows")));
}

TEST(other_units_populations_and_categories_draw_a_warning) {
    lab_json(HALF "1; kmeans k=3; export k.model");
    assert_string_equal(lab_dump(lab_json(HALF "2; apply k.model"), "drifted"), "[]");
    assert_string_equal(
        lab_dump(lab_json(HALF "2; recode body_mass_g = . / 1000; apply k.model"), "drifted"),
        "[\"body_mass_g\"]");
    assert_contains(lab_dump(lab_json("open sample:penguins; filter row == 1; recode bill_depth_mm "
                                      "= . / 10; apply k.model"),
                             "drifted"),
                    "bill_depth_mm");
    assert_contains(
        lab_dump(lab_json(HALF "2; filter species == \"Gentoo\"; apply k.model"), "drifted"),
        "flipper_length_mm");

    lab_json("open sample:penguins; filter island != \"Dream\"; use *_mm island; "
             "kmedoids k=2 metric=gower; export g.model");
    assert_contains(LAB_CALL("-c", "open sample:penguins; apply g.model").output,
                    "124 rows: Dream");
}

static const char *error_after_edit(const char *old, const char *new) {
    const char *text = lab_read("s.model");
    const char *place = strstr(text, old);
    assert_non_null(place);
    lab_write("bad.model", arena_format(lab_arena(), "%.*s%s%s", (int)(place - text), text,
                                        new ?: "", new != NULL ? place + strlen(old) : ""));
    return lab_error("open orders.csv; apply bad.model");
}

TEST(what_cannot_be_applied_is_told_with_its_cure) {
    save_segments();
    assert_contains(lab_error("open orders.csv; drop kind; apply s.model"),
                    "needs the column kind");
    assert_contains(lab_error("open sample:iris; tsne; export t.model of=tsne"), "no rule");
    assert_contains(error_after_edit("\"version\": 1", "\"version\": 2"), "newer");
    assert_contains(error_after_edit("\"models\"", NULL), "cut short");
    assert_contains(error_after_edit("asterism model", "other"), "not a model");
    assert_contains(error_after_edit("\"divisor\": 1.0", "\"divisor\": 0"), "\"divisor\"");
    assert_contains(error_after_edit("\"inputs\": 2", "\"inputs\": 3"), "damaged");
}

TEST(loading_runs_nothing_but_preparation) {
    save_segments();
    static const char *const steps[] = {"export made.csv", "source x.aster",
                                        "open orders.csv", "join orders.csv by=who",
                                        "apply s.model",   "quit"};
    for (size_t index = 0; index < COUNT_OF(steps); index++) {
        assert_contains(error_after_edit("filter amount > 0", steps[index]), "may only prepare");
    }
    error_after_edit("filter amount > 0", "filter amount > 0; export made.csv");
    assert_null(lab_read("made.csv"));
}

TEST(a_script_notices_that_its_model_has_changed) {
    lab_json(EVEN "kmeans k=3; export k.model");
    lab_json(ODD "apply k.model; save a.aster");
    assert_lacks(LAB_CALL("--batch", "a.aster").output, "differs");
    lab_json(EVEN "kmeans k=2; export k.model");
    assert_contains(LAB_CALL("--batch", "a.aster").output, "k.model has changed");
}

TEST(select_takes_the_features_that_best_predict_a_target) {
    static const char *const targets[] = {"cultivar", "alcohol"};
    for (size_t index = 0; index < COUNT_OF(targets); index++) {
        json_t *theirs = lab_at(expected(), targets[index]);
        json_t *ours =
            lab_json("open sample:wine; use alcohol:proline; select n=5 target=%s", targets[index]);
        assert_string_equal(lab_dump(ours, "names"), lab_dump(theirs, "names"));
        assert_near(lab_number(ours, "covered.4"), lab_number(theirs, "covered.4"), 1e-10);
    }
    /* The third step has F = 4.6 on 1 and 174 degrees of freedom, and is the best of ten. */
    assert_string_equal(lab_dump(lab_json("open sample:wine; select target=alcohol"), "names"),
                        "[\"proline\",\"color_intensity\"]");
    assert_contains(lab_error("open sample:iris; select n=5 target=species"), "rank 4");
}

TEST(a_nearly_empty_row_claims_no_new_rows) {
    lab_write("old.csv", "a,b,c\n0,0,0\n1,0,1\n0,1,1\n9,9,9\n9,8,8\n8,9,8\n2,,\n");
    lab_write("new.csv", "a,b,c\n2,9,9\n");
    lab_json("open old.csv; use a b c missing=keep; hclust k=2 linkage=average; export h.model");
    assert_near(cell(lab_json("open new.csv; apply h.model; rows"), 0, "apply"), 2, 0);
}

/* Ratings with many cells missing: some rows have one answer, and many agree in what they share. */
TEST(a_fitted_row_with_missing_cells_is_placed_in_its_own_cluster) {
    static const char *const fits[] = {"hclust k=3 linkage=average", "hclust k=3", "leiden",
                                       "hdbscan min_cluster_size=4"};
    BUFFER(text);
    buffer_add(text, "a,b,c,d,e\n");
    for (int row = 0; row < 60; row++) {
        const int answered = 1 + row % 31;
        for (int column = 0; column < 5; column++) {
            if ((answered >> column & 1) != 0) {
                buffer_format(text, "%d", row / 31 * 4 + row * (column + 1) % 3);
            }
            buffer_add(text, column < 4 ? "," : "\n");
        }
    }
    lab_write("old.csv", buffer_text(text));
    for (size_t index = 0; index < COUNT_OF(fits); index++) {
        json_t *shown = lab_json("open old.csv; use a:e missing=keep; %s as=fit; export f.model; "
                                 "apply f.model; rows n=60",
                                 fits[index]);
        for (size_t row = 0; row < 60; row++) {
            assert_near(cell(shown, row, "apply"), cell(shown, row, "fit"), 0);
        }
    }
}

/* The medoid is (5, 5, b) and both ranges are 10, so the distances follow from Gower's definition.
 */
TEST(gower_holds_for_new_categories_and_numbers_out_of_range) {
    static const char *const last_rows[] = {"5,5,b", "5,,b"};
    static const double distances[] = {1.0 / 3, 1.0 / 3, 1.5 / 3, 3.0 / 3, 2.5 / 3};
    lab_write("new.csv", "x,y,kind\n5,5,a\n5,5,z\n-10,5,b\n-25,5,b\n20,5,z\n");
    for (size_t index = 0; index < COUNT_OF(last_rows); index++) {
        lab_write("old.csv", arena_format(lab_arena(), "x,y,kind\n0,0,a\n10,10,c\n5,5,b\n%s\n",
                                          last_rows[index]));
        lab_json("open old.csv; use x y kind missing=keep; kmedoids k=1; export g.model");
        json_t *shown = lab_json("open new.csv; apply g.model; rows");
        for (size_t row = 0; row < COUNT_OF(distances); row++) {
            assert_near(cell(shown, row, "apply.distance"), distances[row], 1e-12);
        }
    }
}

/* The ranges are 10. The first row lies .1 / 2 from the second, and (1.8 + 1) / 2 from the others.
 */
TEST(gower_holds_between_new_rows_that_are_both_out_of_range) {
    lab_write("old.csv", "x,y\n0,0\n0,0\n10,10\n10,10\n10,\n");
    lab_write("new.csv", "x,y\n-8,0\n-9,0\n10,10\n10,10\n");
    lab_json("open old.csv; use x y missing=keep; kmedoids k=2 metric=gower; export g.model");
    json_t *shown = lab_json("open new.csv; apply g.model; silhouette; rows");
    assert_near(cell(shown, 0, "silhouette"), 1 - 0.1 / 2.8, 1e-6);
}

TEST(each_applied_model_is_written_up_by_its_columns) {
    lab_json("open sample:penguins; use island body_mass_g; kmedoids k=2; export a.model; "
             "outliers; export b.model");
    lab_json("open sample:penguins; apply a.model as=a; apply b.model as=b; report both.md");
    const char *text = lab_read("both.md");
    assert_contains(text, "The solution in a.model was applied");
    assert_contains(text, "The solution in b.model was applied");
    assert_contains(text, "342 rows, from island and body");
}

TEST(rows_left_unplaced_are_told_a_cure_that_works) {
    static const char *const settings[] = {"", "missing=keep", "missing=median"};
    lab_write("old.csv", "x,kind\n0,a\n1,a\n8,b\n9,b\n9,b\n");
    lab_write("new.csv", "x,kind\n1,a\n,b\n9,\n");
    for (size_t index = 0; index < COUNT_OF(settings); index++) {
        lab_json("open old.csv; use x kind %s; kmedoids k=2; export c.model", settings[index]);
        const char *text = lab_text("open new.csv; apply c.model");
        const bool cured = index == 2;
        assert_contains(text, cured ? "Placed 3 rows" : "Placed 1 row");
        assert_int_equal(strstr(text, "use missing=median") == NULL, cured);
    }
}

TEST(an_answer_that_latent_classes_never_saw_is_named) {
    lab_json("open sample:bfi; filter row < 300; use A1:A3; lca k=2 n_init=1; export l.model");
    assert_lacks(lab_text("open sample:bfi; apply l.model"), "never saw");
    assert_contains(lab_text("open sample:bfi; recode A1 = if(row == 1, 9, .); apply l.model"),
                    "in 1 row: 9");
}

TEST(a_saved_model_is_named_with_its_folder) {
    file_make_folder(lab_path("kept"));
    assert_contains(lab_text("open sample:iris; pca; export kept/a.model"), "in kept/a.model.");
}

TEST(a_failed_step_offers_to_do_without_steps_only_if_the_features_are_there) {
    lab_write("parts.csv", "a,b\n1,2\n2,1\n8,9\n9,7\n");
    lab_json(
        "open parts.csv; let s = a + 1; let t = b + 1; use s t; kmeans k=2; export sums.model");
    const char *lacking = lab_error("open parts.csv; let s = a + 1; drop b; apply sums.model");
    assert_contains(lacking, "no column 'b'");
    assert_lacks(lacking, "steps=no");

    const char *made = "open parts.csv; let s = a + 1; rename b t; apply sums.model";
    assert_contains(lab_error("%s", made), "steps=no");
    assert_near(lab_number(lab_json("%s steps=no", made), "rows_used"), 4, 0);
}

/* By a, the first three rows go together; by b, the last three. */
#define CROSSED "row,a,b\n1,0,50\n2,1,0\n3,2,1\n4,50,2\n"

static void assert_placed_by_a(const char *before) {
    json_t *shown = lab_json("open crossed.csv; %s apply crossed.model; rows apply", before);
    for (size_t row = 0; row < 4; row++) {
        assert_near(cell(shown, row, "apply"), row < 3 ? 1 : 2, 0);
    }
}

TEST(a_saved_model_follows_what_was_renamed_after_the_fit) {
    static const char *const renamings[] = {"rename a z;", "rename a t; rename b a; rename t b;"};
    lab_write("crossed.csv", CROSSED);
    for (size_t index = 0; index < COUNT_OF(renamings); index++) {
        lab_json("open crossed.csv; use a; kmeans k=2; %s let c = 1; export crossed.model",
                 renamings[index]);
        assert_placed_by_a("");
        assert_placed_by_a(renamings[index]);
    }

    lab_json("open crossed.csv; use a; kmeans k=2; rename a z; export crossed.model");
    lab_write("crossed.csv", "z\n0\n1\n2\n50\n");
    assert_placed_by_a("");
}

TEST(a_saved_model_can_give_a_column_the_name_that_another_had) {
    static const char *const freeings[] = {"drop b; rename a b", "rename b old; rename a b",
                                           "rename a b replace=yes"};
    lab_write("crossed.csv", CROSSED);
    for (size_t index = 0; index < COUNT_OF(freeings); index++) {
        lab_json("open crossed.csv; %s; use b; kmeans k=2; export crossed.model", freeings[index]);
        assert_placed_by_a("");
    }
    assert_contains(lab_error("open crossed.csv; rename a b"), "already");
}

TEST(a_name_that_is_not_utf8_is_given_as_the_reason_for_saving_nothing) {
    assert_contains(lab_error("open sample:iris; kmeans k=2; name 1 \"\351t\351\"; export a.model"),
                    "not UTF-8");
}

TEST(a_profile_of_placed_rows_has_the_categories_that_the_fit_never_saw) {
    lab_write("old.csv", "x,kind\n1,a\n2,a\n3,a\n11,b\n12,b\n");
    lab_write("new.csv", "x,kind\n1,a\n2,a\n3,a\n1,c\n11,b\n12,b\n");
    lab_json("open old.csv; use x kind; kmedoids k=2; export kinds.model");
    json_t *profile = lab_json("open new.csv; apply kinds.model; profile");
    assert_string_equal(lab_string(profile, "names.3"), "kind=c");
    assert_near(lab_number(profile, "means.0.3"), 1.0 / 4, 1e-12);
    assert_near(lab_number(profile, "overall.3"), 1.0 / 6, 1e-12);
}

TEST(an_applied_model_tells_of_its_reduction_its_categories_and_its_weights) {
    const char *fit = "mca n=2; kmeans k=2 on=mca; export mixed.model of=kmeans";
    const char *later = "open sample:penguins; apply mixed.model; methods";
    lab_json("open sample:penguins; let w = 1 + (island == \"Dream\"); use *_mm sex weight=w; %s",
             fit);
    const char *told = lab_text("set width=1000; %s", later);
    assert_contains(told, "(the numbers z-scored), reduced to two dimensions.");
    assert_contains(told, "The fit's shares are weighted");

    lab_json("open sample:penguins; use island sex; %s", fit);
    told = lab_text("set width=1000; %s", later);
    assert_contains(told, "(as categories)");
    assert_lacks(told, "weighted");
}

TEST(a_category_that_drifts_is_one_feature) {
    const char *start = "set width=1000; simulate noise n=600 p=2";
    lab_json("%s; let kind = row %% 3; use x1 x2 categories=kind; kmedoids k=2; export d.model",
             start);
    assert_contains(lab_text("%s; let kind = row %% 2; apply d.model steps=no", start),
                    "in 1 of 3 features");
}
