/* Constants, transforms and scales, from use through to the results. */
#include "base/buffer.h"
#include "base/random.h"
#include "support/lab.h"

#include <math.h>

static const char two_groups[] = "a,b\n1,10\n2,20\n4,40\n100,3000\n200,1000\n400,9000\n";

TEST(rounding_is_no_variation_but_small_steps_on_an_offset_are) {
    lab_write("near.csv", "x,total,digits,residue,stamp,micros,tiny,fine\n"
                          "1,100,1,0,1000000001,1700000000000001,1.3e-16,1000000.0001\n"
                          "2,100.00000000000003,0.999999999999999,1.4210854715202e-14,1000000003,"
                          "1700000000000002,2.1e-16,1000000.0003\n"
                          "4,99.99999999999997,1.00000000000001,-2.842170943040401e-14,1000000002,"
                          "1700000000000004,1.7e-16,1000000.0002\n"
                          "3,100,1,0,1000000002,1700000000000003,1.1e-16,1000000.0002\n");
    const char *varying = "[\"x\",\"stamp\",\"micros\",\"tiny\",\"fine\"]";
    assert_string_equal(lab_dump(lab_json("open near.csv numbers=micros; use"), "names"), varying);
    assert_string_equal(
        lab_dump(lab_json("open near.csv numbers=micros; use * transform=rank"), "names"), varying);
    assert_contains(lab_dump(lab_json("open near.csv; correlate x total stamp"), "warnings"),
                    "without correlations: total");
    assert_near(lab_number(lab_json("open near.csv; describe total"), "columns.0.sd"), 0, 0);
    assert_contains(lab_error("open near.csv; pcr target=total folds=2"), "the same in all");
}

/* 2 is the geometric mean of 1, 2 and 4, and 3000 that of 3000, 1000 and 9000. */
TEST(centroids_are_transformed_back) {
    lab_write("groups.csv", two_groups);
    static const char *const transforms[] = {"log", "rank"};
    for (size_t index = 0; index < 2; index++) {
        json_t *fit = lab_json("open groups.csv; use transform=%s; kmeans k=2", transforms[index]);
        assert_near(lab_number(fit, "centroids.0.0"), 2, 1e-9);
        assert_near(lab_number(fit, "centroids.1.1"), 3000, 1e-6);
    }
}

TEST(ties_share_a_rank_and_logs_take_zeros_and_negatives) {
    lab_write("signs.csv", "a\n0\n0\n-3\n7\n");
    /* The ranks 2.5, 2.5, 1 and 4 lie 4.5 about their mean; the logs are 0, 0, -2 ln 2 and 3 ln 2.
     */
    static const char line[] = "open signs.csv; use a scale=none transform=%s; kmeans k=1";
    assert_near(lab_number(lab_json(line, "rank"), "inertia"), 4.5, 1e-9);
    assert_near(lab_number(lab_json(line, "log"), "inertia"), 12.75 * M_LN2 * M_LN2, 1e-9);
}

TEST(apply_keeps_the_fitted_transform) {
    lab_write("groups.csv", two_groups);
    lab_write("new.csv", "a,b\n60,900\n70,1100\n5000,90000\n0,5\n");
    static const char line[] =
        "open groups.csv; use transform=%s; kmeans k=2; open new.csv; apply kmeans";
    json_t *placed = lab_json(line, "log");
    assert_string_equal(lab_dump(placed, "sizes"), "[1,3]");
    assert_contains(lab_dump(placed, "warnings"), "no logarithm");
    assert_string_equal(lab_dump(lab_json(line, "rank"), "sizes"), "[1,3]");
}

TEST(unit_rows_cluster_by_direction) {
    lab_write("rays.csv", "a,b\n3,4\n30,40\n6,8\n4,0\n400,0\n");
    json_t *fit = lab_json("open rays.csv; use scale=unit; kmeans k=2");
    assert_near(lab_number(fit, "inertia"), 0, 1e-12);
    assert_near(lab_number(fit, "centroids.0.0"), 13, 1e-9);
    assert_near(lab_number(fit, "centroids.1.0"), 202, 1e-9);
    assert_contains(lab_error("open rays.csv; use scale=unit; kmeans k=3"), "distinct");
}

TEST(cosine_takes_the_values_as_they_are_unless_a_scale_was_chosen) {
    static const char *const methods[] = {"hclust k=2 linkage=average", "kmedoids k=2", "dbscan",
                                          "sweep kmedoids k=2..3"};
    for (size_t index = 0; index < 4; index++) {
        static const char line[] = "open sample:iris; use Sepal* Petal* %s; %s metric=cosine";
        assert_contains(lab_string(lab_json(line, "", methods[index]), "space"), "unscaled");
        assert_contains(lab_string(lab_json(line, "scale=z", methods[index]), "space"), "z-scored");
    }
    assert_contains(lab_string(lab_json("open sample:iris; dbscan metric=cosine; pca"), "space"),
                    "z-scored");
}

TEST(rows_of_unit_length_are_not_z_scored_nor_are_their_twins) {
    BUFFER(text);
    Random random = random_stream(1, 0);
    buffer_add(text, "a,b,c\n0,0,0\n");
    for (size_t row = 0; row < 60; row++) {
        const double a = random_normal(&random) + 3;
        const double b = random_normal(&random);
        const double c = random_normal(&random);
        const double length = sqrt(a * a + b * b + c * c);
        buffer_format(text, "%.4f,%.4f,%.4f\n", a / length, b / length, c / length);
    }
    lab_write("unit.csv", buffer_text(text));
    assert_contains(lab_string(lab_json("open unit.csv; kmeans k=2"), "space"), "unscaled");
    assert_contains(lab_string(lab_json("open unit.csv; twin on; pca"), "space"), "unscaled");
    assert_contains(lab_string(lab_json("open unit.csv; use scale=z; pca"), "space"), "z-scored");
}

TEST(a_preparation_is_saved_undone_judged_and_written_up) {
    static const char *const choices[][2] = {
        {"transform=log", "log-transformed, as ln(x)"},
        {"transform=rank", "replaced by its ranks"},
        {"scale=unit", "divided by its Euclidean length"},
    };
    for (size_t index = 0; index < 3; index++) {
        const char *start =
            arena_format(lab_arena(), "open sample:iris; use %s; kmeans k=2", choices[index][0]);
        const double inertia = lab_number(lab_json("%s", start), "inertia");
        lab_text("%s; save kept%zu.aster", start, index);
        assert_near(lab_number(lab_json("source kept%zu.aster; kmeans k=2", index), "inertia"),
                    inertia, 0);
        assert_string_equal(lab_string(lab_json("%s; undo; undo; pca", start), "space"),
                            "4 features, z-scored");
        assert_contains(
            lab_dump(lab_json("%s; verdict; stability; twin on; twin off; methods", start), ""),
            choices[index][1]);
    }
    assert_contains(lab_read("kept0.aster"), "scale=auto missing=drop transform=log");
}
