/* The default features, the first analysis's warnings, and tables that hold no rows. */
#include "base/buffer.h"
#include "base/macros.h"
#include "base/number.h"
#include "base/random.h"
#include "support/lab.h"

#include <math.h>
#include <string.h>

/* Writes made.csv with a column for each letter of `kinds`. */
static void make_table(const char *header, const char *kinds, size_t rows) {
    BUFFER(text);
    Random random = random_stream(7, 0);
    buffer_format(text, "%s\n", header);
    for (size_t row = 0; row < rows; row++) {
        for (const char *kind = kinds; *kind != '\0'; kind++) {
            const double normal = random_normal(&random);
            const double uniform = random_uniform(&random);
            const bool slip = row % 50 == 7;
            const double age = 18 + floor(25 * exp(0.8 * normal));
            const double far = (500 + (double)row) * (row % 100 == 7 ? -1 : 1);
            const double sparse = row % 15 == 0 ? 5 + normal : 0;
            const double values[128] = {
                ['n'] = 70 + 10 * normal,                        /* a measurement */
                ['r'] = floor(1 + 5 * uniform),                  /* a rating */
                ['c'] = floor(3 * uniform),                      /* a code */
                ['s'] = floor(60 + 900 * uniform),               /* seconds */
                ['p'] = row % 5 == 0 ? 40 : 100,                 /* progress */
                ['i'] = (double)(row % 20),                      /* an index of joined tables */
                ['w'] = 0.5 + uniform,                           /* a sampling weight */
                ['l'] = exp(1.2 * normal),                       /* skewed right */
                ['L'] = 100 - exp(1.2 * normal),                 /* skewed left */
                ['x'] = row == 1 ? 999999999 : 70 + normal,      /* with a wild value */
                ['m'] = row % 9 == 0 ? -99 : floor(5 * uniform), /* with a missing code */
                ['y'] = slip ? 1960 + (double)row / 50 : age,    /* with years of birth */
                ['b'] = slip ? far : normal,                     /* far on both sides */
                ['z'] = row == 1 ? 123456 : sparse,              /* mostly 0, but one wild */
                ['d'] = floor(1e8 + 8e8 * uniform),              /* nine digits */
                ['f'] = floor(1e4 + 8e4 * uniform),              /* five digits */
                ['t'] = row % 3 == 0 ? 500 + normal : normal,    /* two groups, far apart */
                ['k'] = floor((double)row / 12) + 1,             /* subjects, of 12 rows each */
                ['K'] = 180 + 100 * (double)(row % 30),          /* the numbers of classes */
                ['o'] = floor(sqrt(sqrt((double)row))),          /* a sorted rating */
                ['2'] = 2 * row >= rows,                         /* a sorted yes or no */
                ['g'] = uniform < 0.8 ? (double)NAN : normal,    /* mostly missing */
                ['h'] = uniform < 0.3 ? (double)NAN : normal,    /* some missing */
            };
            const double value = values[(size_t)*kind];
            buffer_format(text, "%s%c", isnan(value) ? "" : number_exact(value).text,
                          kind[1] != '\0' ? ',' : '\n');
        }
    }
    lab_write("made.csv", buffer_text(text));
}

TEST(bookkeeping_is_left_out_and_named) {
    static const char *const tables[][2] = {
        {"Progress,Duration (in seconds),Finished,Q3_Page Submit,Q3_Click Count,FL_4_DO_1",
         "pscnrr"},
        {"lastpage,seed,interviewtime,groupTime12,Q1Time", "rsnnn"},
        {"TIME001,DEG_TIME,TIME_SUM,MISSING", "sssr"},
        {"redcap_repeat_instance,intake_complete", "rc"},
        {"Time taken,Total approvals", "ss"},
        {"Unnamed: 0.1,index,X.1,_index,Sample Number,subject", "iiisir"},
        {"ssn,mobile,phone_number,account_no,MRN,zip", "ddddff"},
        {"label,Class,target,cluster,true_label", "ccccr"},
        {"weight,pweight,psu", "wnr"},
        {"kmeans,pca.1,gmm.p2,silhouette,FAC1_1", "cnwnn"},
    };
    for (size_t index = 0; index < COUNT_OF(tables); index++) {
        make_table(arena_format(lab_arena(), "Q1,Q2,Q3,Q4,Q5,%s", tables[index][0]),
                   arena_format(lab_arena(), "rrrrr%s", tables[index][1]), 60);
        json_t *fit = lab_json("open made.csv; kmeans k=2");
        assert_string_equal(lab_dump(fit, "names"), "[\"Q1\",\"Q2\",\"Q3\",\"Q4\",\"Q5\"]");
        assert_int_equal(json_array_size(lab_at(fit, "left_out")), strlen(tables[index][1]));
    }
    assert_contains(lab_text("open made.csv; pca"), "earlier results");
}

TEST(a_name_alone_costs_no_measurement) {
    make_table("duration,time,weight,target,class,index,progress,status,seed,sample_weight,PC1,"
               "time_to_first_click,location_latitude,duration_in_seconds",
               "ssnnnnrrsnnnns", 60);
    assert_int_equal(json_array_size(lab_at(lab_json("open made.csv; use"), "names")), 14);
    make_table("income,mobile,phone,trust_teacher", "fsrr", 60);
    assert_int_equal(json_array_size(lab_at(lab_json("open made.csv; use"), "names")), 4);
    lab_write("liked.csv", "a,my_teacher\n1.5,No\n2,Yes\n4,Maybe\n3,Yes\n");
    json_t *rated = lab_json("open liked.csv; levels my_teacher order=No,Maybe,Yes; use");
    assert_int_equal(json_array_size(lab_at(rated, "names")), 2);
    make_table("pca.1,pca.2", "nn", 60);
    assert_int_equal(json_array_size(lab_at(lab_json("open made.csv; use"), "names")), 2);
    make_table("Progress,Duration (in seconds)", "ps", 60);
    assert_contains(lab_error("open made.csv; pca"), "bookkeeping (Progress and");
}

/* The first analysis must warn once, and the second not at all, with or without the cure. Gives the
 * analysis after it. */
static json_t *assert_cured(const char *start, const char *trouble, const char *cure) {
    json_t *first = lab_json("%s; pca", start);
    assert_int_equal(json_array_size(lab_at(first, "warnings")), 1);
    const char *warning = lab_string(first, "warnings.0");
    assert_contains(warning, trouble);
    const char *commands = strstr(warning, "run: ") + strlen("run: ");
    assert_string_equal(commands, cure);

    assert_lacks(lab_dump(lab_json("%s; pca; kmeans k=2", start), ""), "run: ");
    json_t *after = lab_json("%s; pca; %s; pca", start, commands);

    /* Codes that became missing may cost rows, which is a trouble of its own. */
    if (strstr(lab_dump(after, ""), "run: use missing=keep") != NULL) {
        assert_contains(commands, "codes=");
        after = lab_json("%s; pca; %s; use missing=keep; pca", start, commands);
    }
    assert_lacks(lab_dump(after, ""), "run: ");
    return after;
}

TEST(each_trouble_comes_with_its_cure) {
    make_table("a,b,c", "nll", 400);
    assert_cured("open made.csv", "skew in b and c", "use transform=log");
    make_table("a,b,c", "nnL", 400);
    assert_cured("open made.csv", "skew in c", "use transform=rank");
    make_table("a,b,c", "nnm", 400);
    assert_cured("open made.csv", "-99 in c", "missing c codes=-99");
    make_table("a,b,label", "nnc", 400);
    assert_cured("open made.csv; use * scale=robust", "label looks", "use a b scale=robust");

    make_table("a,b,c", "nng", 400);
    assert_near(lab_number(assert_cured("open made.csv", "Most rows", "use a b"), "rows_used"), 400,
                0);
    make_table("a,b,c,d,e,f", "hhhhhg", 400);
    assert_near(lab_number(assert_cured("open made.csv", "Most rows", "use a:e missing=median"),
                           "rows_used"),
                400, 0);
}

TEST(a_wild_value_is_found_though_the_sample_misses_it) {
    make_table("a,b,c", "nnx", 30000);
    assert_near(
        lab_number(assert_cured("open made.csv", "999999999 in c", "missing c codes=999999999"),
                   "rows_used"),
        29999, 0);
}

/* Rows 7, 57, 107 and so on are wild: 20 of 1,000, each with a value of its own. */
TEST(wild_values_too_many_to_name_are_cured_by_their_bounds) {
    make_table("a,b,c", "nnb", 1000);
    json_t *after = assert_cured("open made.csv", "20 values in c",
                                 "recode c = if(. <= -507 or . >= 557, missing, .)");
    assert_near(lab_number(after, "rows_used"), 980, 0);

    make_table("a,b,age", "nny", 1000);
    const char *cure = "recode age = if(. >= 1960.14, missing, .)";
    assert_contains(lab_string(lab_json("open made.csv; pca"), "warnings.0"), cure);
    after = lab_json("open made.csv; pca; %s; pca", cure);
    assert_near(lab_number(after, "rows_used"), 980, 0);
    assert_lacks(lab_dump(after, ""), "Wild");
}

TEST(a_wild_value_is_found_in_a_column_of_mostly_zeros) {
    make_table("a,b,c", "nnz", 400);
    assert_cured("open made.csv", "123456 in c", "missing c codes=123456");
}

TEST(a_far_group_and_a_long_tail_are_not_wild) {
    make_table("a,b,c,d", "ntll", 1000);
    assert_lacks(lab_dump(lab_json("open made.csv; pca"), ""), "Wild");
}

TEST(likely_labels_stay_features_but_are_pointed_out) {
    static const char *const columns[][2] = {{"Chick", "k"}, {"class", "K"}, {"target", "n"}};
    for (size_t index = 0; index < COUNT_OF(columns); index++) {
        make_table(arena_format(lab_arena(), "a,b,%s", columns[index][0]),
                   arena_format(lab_arena(), "nn%s", columns[index][1]), 240);
        assert_cured("open made.csv", arena_format(lab_arena(), "%s looks", columns[index][0]),
                     "use a b");
    }
    make_table("rating,passed,state,class,price", "o2snK", 240);
    assert_lacks(lab_dump(lab_json("open made.csv; pca"), ""), "like a label");
}

TEST(a_labelled_refusal_is_pointed_out) {
    lab_write("asked.csv", "a,q\n1.5,No\n2,Yes\n3,Don't know\n4,Yes\n6,Maybe\n7,No\n");
    const char *start = "open asked.csv; levels q order=No,Maybe,Yes,\"Don't know\"";
    assert_cured(start, "4 (Don't know) in q", "missing q codes=4");
    lab_text("%s; export asked.dta", start);
    assert_contains(lab_dump(lab_json("open asked.dta"), "warnings"), "missing q codes=4");
}

TEST(clean_data_draw_no_warning) {
    static const char *const starts[] = {"penguins",  "iris",     "wine",
                                         "usarrests", "distress", "bfi; use A1:O5 missing=keep"};
    for (size_t index = 0; index < COUNT_OF(starts); index++) {
        assert_lacks(lab_dump(lab_json("open sample:%s; pca", starts[index]), ""), "run: ");
    }
}

TEST(a_score_is_no_default_feature_beside_its_items) {
    lab_write("items.csv", "a,b,c,d\n1,2,4,1\n2,1,3,3\n3,4,1,2\n4,3,2,5\n5,5,5,4\n");
    json_t *beside = lab_json("open items.csv; score total a b; pca");
    assert_string_equal(lab_string(beside, "left_out.0"), "total");
    assert_contains(lab_string(beside, "space"), "4 features");
    assert_contains(lab_string(lab_json("open items.csv; score total a b; drop a b; pca"), "space"),
                    "3 features");
}

/* y = x^3, so their logarithms, and their ranks, lie on a line. */
TEST(pairwise_correlations_of_the_features_are_transformed_too) {
    lab_write("cubes.csv", "x,y\n1,1\n2,8\n5,125\n9,729\n20,\n");
    const char *script = "open cubes.csv; use x y transform=%s; correlate missing=pairwise";
    assert_near(lab_number(lab_json(script, "log"), "matrix.0.1"), 1, 1e-14);
    assert_near(lab_number(lab_json(script, "rank"), "matrix.0.1"), 1, 1e-14);
    assert_true(lab_number(lab_json(script, "none"), "matrix.0.1") < 0.99);
}

TEST(the_zeros_of_sparse_data_are_no_missing_codes) {
    make_table("a,b,c", "nnn", 300);
    const char *open = "open made.csv; recode a = if(row % 3 == 0, . + 100, 0)";
    assert_contains(lab_text("%s; pca", open), "codes=0");
    assert_lacks(lab_text("%s; recode b c = if(row %% 3 == 1, ., 0); pca", open), "codes=0");
}

TEST(rows_of_unit_length_are_not_to_be_transformed) {
    make_table("a,b,c", "lnn", 300);
    const char *open = "open made.csv; let length = sqrt(a^2 + b^2 + c^2)";
    assert_contains(lab_text("%s; use a:c; pca", open), "Strong skew");
    assert_lacks(lab_text("%s; recode a:c = . / length; use a:c; pca", open), "Strong skew");
}

/* A column of kind l has an SD near 4, and one of kind n an SD of 10. */
TEST(skew_counts_by_its_weight_among_the_scaled_features) {
    make_table("a,b,c,d", "llnn", 300);
    const char *open = "open made.csv; recode a b = . / 10";
    assert_contains(lab_text("%s; use a:d; pca", open), "Strong skew in a and b lets");
    assert_lacks(lab_text("%s; use a:d scale=none; pca", open), "Strong skew");
    assert_contains(lab_text("%s; recode b = . * 100; use a:d scale=none; pca", open),
                    "Strong skew in b lets");
}
