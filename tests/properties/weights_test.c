/* Frequency weights equal the table that they stand for, and no command overlooks weights or
 * missing cells.
 */
#include "base/buffer.h"
#include "base/macros.h"
#include "base/random.h"
#include "base/text.h"
#include "support/lab.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Three groups, on ratings that tie and are sometimes missing, in rows that count 0 to 4 times. */
static void write_tables(void) {
    BUFFER(counted);
    BUFFER(expanded);
    buffer_add(counted, "a,b,c,d,w\n");
    buffer_add(expanded, "a,b,c,d\n");
    Random random = random_stream(5, 0);
    for (size_t row = 0; row < 120; row++) {
        BUFFER(line);
        const double shared = random_normal(&random);
        for (size_t column = 0; column < 4; column++) {
            const double value = 3.0 * (row % 3 == column) + shared + random_normal(&random);
            buffer_add(line, column > 0 ? "," : "");
            if (column == 0 || random_uniform(&random) > 0.1) {
                buffer_format(line, "%g", fmin(fmax(round(value) + 4, 1), 9));
            }
        }
        const size_t count = random_below(&random, 5);
        buffer_format(counted, "%s,%zu\n", buffer_text(line), count);
        for (size_t copy = 0; copy < count; copy++) {
            buffer_format(expanded, "%s\n", buffer_text(line));
        }
    }
    lab_write("counted.csv", buffer_text(counted));
    lab_write("expanded.csv", buffer_text(expanded));
}

static void assert_same(json_t *found, json_t *expected, const char *commands) {
    if (json_is_number(expected) &&
        !(fabs(json_number_value(found) - json_number_value(expected)) <=
          1e-6 * (1 + fabs(json_number_value(expected))))) {
        check_fail(__FILE__, __LINE__, "%s gives %g for %g", commands, json_number_value(found),
                   json_number_value(expected));
    }
    assert_int_equal(json_array_size(found), json_array_size(expected));
    for (size_t index = 0; index < json_array_size(expected); index++) {
        assert_same(json_array_get(found, index), json_array_get(expected, index), commands);
    }
    const char *key;
    json_t *value;
    json_object_foreach(expected, key, value) {
        assert_same(json_object_get(found, key), value, commands);
    }
}

static const struct {
    const char *command;
    const char *key;
} answers[] = {
    {"describe a:d", "columns"},
    {"count b", "table"},
    {"count b c", "table"},
    {"correlate", "matrix"},
    {"correlate method=spearman", "matrix"},
    {"correlate a:d method=polychoric missing=pairwise", "matrix"},
    {"pca", "eigenvalues"},
    {"pca n=2 rotate=varimax", "loadings"},
    {"factor n=1", "loadings"},
    {"factor n=1", "chi_square"},
    {"parallel runs=5", "noise_limit"},
    {"network", "matrix"},
    {"kmeans k=3 n_init=60", "inertia"},
    {"kmeans k=3 n_init=60", "sizes"},
    {"kmeans k=3 n_init=60", "centroids"},
    {"silhouette", "by_cluster"},
    {"profile", "sizes"},
    {"profile a of=b", "sizes"},
    {"compare kmeans b", "table"},
    {"compare kmeans b", "ari"},
    {"compare c b", "ami"},
    {"compare c b", "matched"},
    {"apply kmeans", "sizes"},
    {"sweep kmeans k=2..3", "silhouette"},
    {"stability runs=3 of=kmeans", "jaccard"},
    {"pca n=2; kmeans k=3 on=pca n_init=60", "inertia"},
};

static json_t *all_answers(const char *start, const char *preparation) {
    BUFFER(script);
    buffer_format(script, "%s %s", start, preparation);
    for (size_t index = 0; index < COUNT_OF(answers); index++) {
        buffer_format(script, "; %s", answers[index].command);
    }
    const Run run = LAB_CALL("--json", "-c", buffer_text(script));
    assert_string_equal(run.errors, "");
    return run.objects;
}

TEST(frequency_weights_equal_the_expanded_table) {
    static const char *const preparations[] = {
        "missing=drop",
        "missing=keep",
        "missing=mean scale=robust transform=log",
        "missing=median scale=minmax transform=rank",
    };
    write_tables();
    for (size_t index = 0; index < COUNT_OF(preparations); index++) {
        json_t *found = all_answers("open counted.csv; use a:d weight=w weights=frequency",
                                    preparations[index]);
        json_t *expected = all_answers("open expanded.csv; use a:d", preparations[index]);
        for (size_t answer = 0, place = 2; answer < COUNT_OF(answers); answer++, place++) {
            place += strchr(answers[answer].command, ';') != NULL;
            assert_same(lab_at(json_array_get(found, place), answers[answer].key),
                        lab_at(json_array_get(expected, place), answers[answer].key),
                        answers[answer].command);
        }
    }
}

static void assert_same_file(const char *commands) {
    lab_text("open expanded.csv; use a:d; %s", commands);
    const char *expected = lab_read("out.csv");
    lab_text("open counted.csv; use a:d weight=w weights=frequency; %s", commands);
    assert_string_equal(lab_read("out.csv"), expected);
}

TEST(counted_rows_are_grouped_as_the_expanded_table) {
    write_tables();
    assert_same_file("group b sum=a mean=c median=d min=a distinct=c; export out.csv");
}

/* It deals out the real values, so each column's counts are the real ones. */
TEST(counted_rows_have_the_twin_of_the_expanded_table) {
    write_tables();
    const char *start = "open counted.csv; use a:d weight=w weights=frequency missing=keep";
    const char *twin = "kmeans k=3; twin on; count b";
    assert_string_equal(lab_dump(lab_json("%s; %s", start, twin), "table"),
                        lab_dump(lab_json("open expanded.csv; count b"), "table"));
    assert_string_equal(lab_string(lab_json("%s; %s; twin off; methods", start, twin), "text"),
                        lab_string(lab_json("%s; kmeans k=3; methods", start), "text"));
}

/* These give no figure that is taken over the rows; mark and card have tests of their own. */
static const char *const bystanders[] = {
    "open",   "simulate", "filter",  "use",    "label",   "let",    "recode",    "rows",
    "pivot",  "missing",  "levels",  "rename", "drop",    "join",   "transpose", "split",
    "export", "name",     "zoom",    "mark",   "sort",    "figure", "methods",   "report",
    "help",   "lesson",   "undo",    "redo",   "history", "save",   "results",   "source",
    "set",    "bind",     "recover", "expect", "anchor",  "quit",   "card",
};

/* The example, with `options` for each choice of features or of a table in it. */
static const char *with_options(const char *example, const char *options) {
    BUFFER(text);
    buffer_format(text,
                  "open sample:penguins; filter row <= 300; let w = 1 + row %% 3; recode "
                  "bill_depth_mm = if(row %% 20 == 0, missing, .); use *_mm *_g %s",
                  options);
    for (const char *rest = example; *rest != '\0'; rest += strspn(rest, "; ")) {
        const int length = (int)strcspn(rest, ";");
        buffer_format(text, "; %.*s %s", length, rest,
                      text_starts_with(rest, "use ") ? options : "");
        if (text_starts_with(rest, "open ") || text_starts_with(rest, "simulate ")) {
            buffer_format(text, "; let w = 1 + row %% 3; use %s", options);
        }
        rest += length;
    }
    return buffer_keep(text, lab_arena());
}

/* It must give what only the weights or the missing cells could have made, or name them. */
static bool heeds(const char *name, const char *example, const char *options, const char *sign,
                  const char *complaint) {
    const Run run = LAB_CALL("-c", with_options(example, options));
    if (run.status != 0) {
        return strstr(run.errors, complaint) != NULL;
    }
    const char *own = strstr(run.output, arena_format(lab_arena(), "\n> %s", name));
    assert_non_null(own);
    return strstr(own, sign) != NULL || strstr(run.errors, complaint) != NULL ||
           strstr(own, complaint) != NULL;
}

TEST(every_command_honours_weights_or_says_that_it_cannot) {
    json_t *names = lab_at(lab_json("help"), "commands");
    BUFFER(silent);
    for (size_t index = 0; index < json_array_size(names); index++) {
        const char *name = json_string_value(json_array_get(names, index));
        if (!text_is_among(name, bystanders, COUNT_OF(bystanders)) &&
            !heeds(name, lab_string(lab_json("help %s", name), "example"), "weight=w", "weighted",
                   "weights")) {
            buffer_format(silent, " %s", name);
        }
    }
    assert_string_equal(buffer_text(silent), "");
}

/* Of the 300 rows, 2 lack every measurement and 15 more lack one. */
TEST(every_analysis_keeps_incomplete_rows_or_refuses) {
    json_t *names = lab_at(lab_json("help"), "commands");
    BUFFER(silent);
    for (size_t index = 0; index < json_array_size(names); index++) {
        const char *name = json_string_value(json_array_get(names, index));
        if (text_is_among(name, bystanders, COUNT_OF(bystanders))) {
            continue;
        }
        const char *example = lab_string(lab_json("help %s", name), "example");
        const Run run = LAB_CALL("--json", "-c", with_options(example, "missing=keep"));
        const json_t *last = json_array_get(run.objects, json_array_size(run.objects) - 1);
        const char *all = json_dumps(last, 0);
        const bool refuses =
            run.status != 0 && (strstr(run.errors, "needs complete rows") != NULL ||
                                strstr(all, "needs complete rows") != NULL);
        const bool drops = json_number_value(json_object_get(last, "rows_used")) == 283;
        if (run.status != 0 ? !refuses : drops) {
            buffer_format(silent, " %s", name);
        }
        free((void *)all);
    }
    assert_string_equal(buffer_text(silent), "");
}
