#include "base/buffer.h"
#include "base/macros.h"
#include "support/lab.h"
#include "support/reading.h"

#include <string.h>

/* Every cell of the pandas table in `expected` must be what `commands` leave. */
static void assert_as_pandas(const char *commands, const char *expected) {
    const char *ledger = lab_fixture("reshape/ledger.csv");
    json_t *ours = lab_at(lab_json("open %s; %s n=999", ledger, commands), "rows");
    json_t *theirs =
        lab_at(lab_json("open %s header=yes; rows n=999",
                        lab_fixture(arena_format(lab_arena(), "reshape/%s.csv", expected))),
               "rows");
    assert_int_equal(json_array_size(ours), json_array_size(theirs));

    for (size_t row = 0; row < json_array_size(theirs); row++) {
        const char *name;
        json_t *cell;
        assert_int_equal(json_object_size(json_array_get(ours, row)),
                         json_object_size(json_array_get(theirs, row)));
        json_object_foreach(json_array_get(theirs, row), name, cell) {
            const json_t *found = json_object_get(json_array_get(ours, row), name);
            assert_non_null(found);
            if (json_is_number(cell)) {
                assert_true(json_is_number(found));
                assert_near(json_number_value(found), json_number_value(cell), 1e-10);
            } else {
                assert_true(json_equal(found, cell));
            }
        }
    }
}

#define STATISTICS                                                                                 \
    " sum=amount mean=amount,items median=amount min=amount max=date first=shop last=amount "      \
    "distinct=shop,items; rows"

TEST(groups_are_summarised_as_by_pandas) {
    assert_as_pandas("group customer" STATISTICS, "by_customer");
    assert_as_pandas("group shop customer" STATISTICS, "by_shop_and_customer");
}

TEST(tables_are_pivoted_and_transposed_as_by_pandas) {
    assert_as_pandas("pivot customer names=shop values=items combine=mean; rows", "wide");
    assert_as_pandas("pivot customer names=shop; rows", "counts");
    assert_as_pandas("pivot customer names=shop values=items combine=mean; transpose; rows",
                     "transposed");
}

TEST(dates_ranks_lags_and_rolling_means_are_those_of_pandas) {
    assert_as_pandas("let a = days(date); let b = rank(items); let c = lag(amount, 2); "
                     "let d = rolling_mean(amount, 5); let e = rank(amount, shop); "
                     "let f = lag(amount, -1, shop); let g = rolling_mean(amount, 3, shop); "
                     "let h = rank(rolling_mean(abs(items - lag(items)), 4)); "
                     "let i = lag(shop); rows a:i",
                     "along_rows");
}

TEST(dates_are_read_in_their_usual_forms) {
    /* 2024-03-31 is 54 years, 13 leap days and 90 days on. */
    static const char *const forms[] = {
        "2024-03-31",         "31/03/2024",   "3/31/2024",  "31.3.2024",
        "31 March 2024",      "Mar 31, 2024", "31MAR2024",  "31-Mar-24",
        "20240331",           "45382",        "1711843200", "2024-03-31T02:00:00+02:00",
        "3/31/2024 12:00 AM",
    };
    lab_write("one.csv", "x\n1\n");
    for (size_t index = 0; index < sizeof forms / sizeof *forms; index++) {
        json_t *shown = lab_json("open one.csv; let d = days(\"%s\"); rows d", forms[index]);
        assert_near(lab_number(shown, "rows.0.d"), 54 * 365 + 13 + 90, 0);
    }
}

TEST(an_unclear_order_of_day_and_month_is_never_guessed) {
    lab_write("unclear.csv", "date,x\n01/02/1970,1\n03/01/1970,2\n");
    assert_contains(lab_error("open unclear.csv; let d = days(date)"), "days(date, \"dmy\")");
    assert_string_equal(
        lab_dump(lab_json("open unclear.csv; let d = days(date, \"dmy\"); rows d"), "rows"),
        "[{\"d\":31},{\"d\":2}]");

    lab_write("clear.csv", "date,x\n01/02/1970,1\n13/01/1970,1\n30/02/1970,1\n");
    assert_near(lab_number(lab_json("open clear.csv; let d = days(date)"), "undefined"), 1, 0);
    assert_string_equal(
        lab_string(lab_json("open clear.csv; group x max=date; rows"), "rows.0.date_max"),
        "01/02/1970");
}

TEST(a_wild_value_spoils_only_its_own_windows) {
    lab_write("wild.csv", "x\n1\n1e30\n1\n2\n3\n");
    json_t *shown = lab_json("open wild.csv; let m = rolling_mean(x, 2); rows m");
    assert_near(lab_number(shown, "rows.3.m"), 1.5, 0);
    assert_contains(lab_error("open wild.csv; let m = lag(x, x)"), "whole number of rows");
    assert_contains(lab_error("open wild.csv; let m = rolling_mean(x, 0)"), "whole number of rows");
}

TEST(keys_are_in_natural_order_and_are_no_features) {
    lab_write("keys.csv", "k,f,x\nc10,2.5,1\nc9,1e9,2\nb20,2.5,4\nc9,-1,8\n");
    assert_string_equal(lab_dump(lab_json("open keys.csv; group k; rows k"), "rows"),
                        "[{\"k\":\"b20\"},{\"k\":\"c9\"},{\"k\":\"c10\"}]");
    assert_string_equal(lab_dump(lab_json("open keys.csv; group f sum=x; rows x_sum"), "rows"),
                        "[{\"x_sum\":8},{\"x_sum\":5},{\"x_sum\":2}]");
    assert_string_equal(lab_dump(lab_json("open keys.csv; group f sum=x; correlate"), "names"),
                        "[\"n\",\"x_sum\"]");
}

TEST(what_cannot_be_reshaped_is_told_with_its_cure) {
    const char *open = "open sample:penguins";
    assert_contains(lab_error("%s; group species sum=island", open), "has no sum");
    assert_contains(lab_error("%s; pivot island names=species values=sex", open), "combine=sum");
    assert_contains(lab_error("%s; pivot island names=island", open), "both the rows");
    assert_contains(lab_error("%s; transpose species", open), "holds text");
    assert_contains(lab_error("%s; pca; group species; kmeans on=pca", open), "was reshaped");
}

TEST(names_that_collide_are_numbered) {
    lab_write("genes.csv", "gene,a,b\nX,1,2\nX,3,4\nX_2,5,6\nid,7,8\n");
    assert_string_equal(lab_dump(lab_json("open genes.csv; transpose"), "names"),
                        "[\"id\",\"X\",\"X_3\",\"X_2\",\"id_2\"]");
}

TEST(reshaping_is_undone_replayed_and_written_up) {
    const char *steps = "open sample:penguins; filter body_mass_g > 4007; filter off; "
                        "filter sex == \"male\"; let kg = body_mass_g / 1000; let idle = 1; "
                        "group species island mean=kg,bill_length_mm; filter n > 3";
    assert_near(lab_number(lab_json("%s; undo; undo; filter back", steps), "rows"), 344, 0);

    json_t *fit = lab_json("%s; kmeans k=2", steps);
    const char *methods = lab_text("%s; kmeans k=2; save s.aster; methods", steps);
    assert_string_equal(lab_dump(lab_json("source s.aster; kmeans k=2"), "sizes"),
                        lab_dump(fit, "sizes"));
    methods = strstr(methods, "The penguins data set");
    assert_contains(methods, "\"male\"");
    assert_contains(methods, "aggregated");
    assert_contains(methods, "computed");
    assert_lacks(methods, "4007");
    assert_lacks(methods, "idle");
}

TEST(rows_follow_the_sort_and_give_long_text_whole) {
    lab_write("notes.csv", "x,note\n2,short\n1,a remark that is far too long for any one cell\n");
    assert_contains(lab_text("open notes.csv; sort x; rows n=1"),
                    "Row 2. x: 1; note: a remark that is far too long for any one cell");
}

TEST(thousands_of_columns_still_know_what_they_rest_on) {
    const Matrix counts = made_blobs(lab_arena(), 3000, 12, 2, 4, 1);
    lab_write_matrix("deep.csv", &counts);
    assert_contains(lab_text("open deep.csv; transpose; let total = 1e5 + sum({row*}); "
                             "recode row* = . / total; use row1 row2; kmeans k=2 n_init=1; "
                             "outcome total"),
                    "went into the feature");
}

TEST(figures_down_a_column_pass_over_missing_cells_and_keep_series_apart) {
    static const char *const cases[][2] = {
        {"column_sum(x)", "18 18 18 18 18 18"},
        {"column_mean(x, g)", "5 5 5 3 _ 5"},
        {"column_median(x)", "3.5 3.5 3.5 3.5 3.5 3.5"},
        {"column_median(x, g)", "4 4 4 3 _ 4"},
        {"column_min(x, g)", "1 1 1 3 _ 1"},
        {"column_max(x) - x", "0 _ 9 7 _ 6"},
    };
    lab_write("down.csv", "g,x\na,10\na,\na,1\nb,3\nc,\na,4\n");
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        lab_json("open down.csv; let y = %s; export y.csv y", cases[index][0]);
        assert_reads(lab_read("y.csv"), arena_format(lab_arena(), "y number: %s", cases[index][1]));
    }
    assert_contains(lab_text("open down.csv; let y = max(x + 1) - x"), "write column_max");
    assert_contains(lab_error("open down.csv; let y = days(x)"), "seconds since 1970");
    assert_contains(lab_error("open down.csv ids=g; let y = sum(*)"), "Leave it out with -g");
}

TEST(a_saved_model_counts_recency_from_the_latest_of_the_new_orders) {
    lab_write("may.csv", "who,date\na,2024-05-31\nb,2024-05-30\nc,2024-05-02\nd,2024-05-01\n");
    lab_write("june.csv", "who,date\ne,2024-06-01\nf,2024-06-30\nf,2024-06-02\n");
    lab_json("open may.csv; group who max=date; let age = column_max(days(date_max)) - "
             "days(date_max); use age; kmeans k=2; export age.model");
    assert_string_equal(lab_dump(lab_json("open june.csv; apply age.model; rows age"), "rows"),
                        "[{\"age\":29},{\"age\":0}]");
}

static void assert_names_nobody(const char *commands, const char *name) {
    json_t *methods = lab_json("%s; report told.md; methods", commands);
    assert_lacks(lab_read("told.md"), name);
    assert_lacks(lab_dump(methods, "text"), name);
}

TEST(transposing_puts_no_address_in_a_report_unless_asked) {
    lab_write("people.csv",
              "email,x,y,z\nann@example.org,1,5,2\nbo@example.org,2,3,9\ncy@example.org,7,4,4\n");
    assert_names_nobody("open people.csv; transpose; use row1 row2 row3; pca", "example.org");
    assert_names_nobody("open people.csv; transpose names=email; use row*; pca", "example.org");
    assert_contains(lab_dump(lab_json("open people.csv; transpose anonymous=no"), "names"),
                    "ann@example.org");
    assert_contains(lab_dump(lab_json("open people.csv; label email; transpose"), "names"),
                    "ann@example.org");
}

/* The mark of the nth judge for the mth film is 1000 times m to the power of n. */
static void write_marks(const char *heading, const char *const judges[3]) {
    BUFFER(text);
    buffer_format(text, "film,%s,mark\n", heading);
    for (int film = 1; film <= 6; film++) {
        for (int judge = 0, mark = 1000 * film; judge < 3; judge++, mark *= film) {
            buffer_format(text, "f%d,%s,%d\n", film, judges[judge], mark);
        }
    }
    lab_write("marks.csv", buffer_text(text));
}

TEST(pivoting_numbers_the_columns_that_would_name_people) {
    static const struct {
        const char *heading;
        const char *judges[3];
    } cases[] = {
        {"who", {"ann@example.org", "bo@example.org", "cy@example.org"}},
        {"who", {"Anna Okafor", "Brian Quist", "Carol Voss"}},
        {"rater", {"Okafor", "Quist", "Voss"}},
        {"surname", {"Okafor", "Quist", "Voss"}},
        {"phone", {"447700900123", "447700900456", "447700900789"}},
    };
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        const char *const *judges = cases[index].judges;
        write_marks(cases[index].heading, judges);
        const char *pivot = arena_format(
            lab_arena(), "open marks.csv; pivot film names=%s values=mark", cases[index].heading);
        assert_near(lab_number(lab_json("%s; rows", pivot), "rows.1.column3"), 8000, 0);
        assert_names_nobody(arena_format(lab_arena(), "%s; pca", pivot), judges[1]);
        assert_contains(lab_dump(lab_json("%s anonymous=no", pivot), "names"), judges[1]);

        const char *some =
            arena_format(lab_arena(), "%s only=\"%s\",\"%s\"; pca", pivot, judges[0], judges[1]);
        assert_names_nobody(some, judges[1]);
        assert_names_nobody(some, judges[2]);
    }
}

TEST(pivoting_keeps_the_names_of_variables_under_a_heading_that_could_mean_people) {
    static const char *const cases[][4] = {{"name", "q1", "q2", "q3"},
                                           {"name", "age", "height", "weight"},
                                           {"name", "BRCA1", "EGFR", "TP53"},
                                           {"name", "Petal.Length", "Petal.Width", "Sepal.Length"},
                                           {"subject", "art", "english", "math"},
                                           {"rater", "r1", "r2", "r3"}};
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        write_marks(cases[index][0], cases[index] + 1);
        json_t *wide = lab_json("open marks.csv; pivot film names=%s values=mark", cases[index][0]);
        assert_contains(lab_dump(wide, "names"), cases[index][2]);
    }
}

TEST(a_saved_pivot_keeps_each_number_to_its_person) {
    write_marks("who", (const char *[]){"bo@example.org", "cy@example.org", "di@example.org"});
    json_t *saved = lab_json("open marks.csv; pivot film names=who values=mark fill=0; "
                             "use column*; kmeans k=2; export m.model");
    assert_contains(lab_dump(saved, "warnings"), "spells out values that name people");

    write_marks("who", (const char *[]){"al@example.org", "bo@example.org", "cy@example.org"});
    assert_near(lab_number(lab_json("open marks.csv; apply m.model; rows"), "rows.1.column1"), 4000,
                0);
    assert_names_nobody("open marks.csv; apply m.model", "@");
}
