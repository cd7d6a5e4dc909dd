/* Whatever was fitted, tested, changed or undone, the write-up tells what stands, and no more. */
#include "support/lab.h"

#include "base/buffer.h"
#include "base/macros.h"
#include "base/number.h"
#include "base/random.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    ROWS = 90,
    TRAITS = 3,
    MOVES = 16,
    DATA = -1,  /* a command that stands for good */
    TABLE = -2, /* one that stands while the rows do */
    GONE = -3,
};

static size_t session_count = 16;

static const struct {
    const char *command;
    const char *heading;
} methods[] = {
    {"kmeans", "k-means clustering. "},
    {"hclust", "Hierarchical clustering. "},
    {"kmedoids", "k-medoids clustering. "},
    {"gmm", "Gaussian mixture. "},
};

/* A command that was not undone, and the statistic that its sentence must give. */
typedef struct Move {
    const char *text;
    int rests_on; /* a method's index, or as above */
    int decimals;
    const char *key;
    const char *before; /* the words that lead up to the statistic */
} Move;

/* What a session holds, worked out apart from the program. */
typedef struct Plan {
    Move moves[MOVES + 3];
    size_t count;
    bool is_fitted[COUNT_OF(methods)];
    const char *traits[TRAITS];
    size_t rows_dropped;
} Plan;

static void write_table(Random *random) {
    BUFFER(text);
    buffer_add(text, "x,y,z,alpha,beta,gamma,side\n");
    for (size_t row = 0; row < ROWS; row++) {
        for (size_t column = 0; column < 3 + TRAITS; column++) {
            buffer_format(text, "%.3f,", random_normal(random) + 3 * (double)(row % 3));
        }
        buffer_add(text, random_below(random, 2) ? "left\n" : "right\n");
    }
    lab_write("random.csv", buffer_text(text));
}

static void let_go(Plan *plan, int basis) {
    for (Move *move = plan->moves; move < plan->moves + plan->count; move++) {
        move->rests_on = move->rests_on == basis ? GONE : move->rests_on;
    }
}

static Move fit(Plan *plan, int method, Random *random) {
    let_go(plan, method);
    plan->is_fitted[method] = true;
    return (Move){
        arena_format(lab_arena(), "%s k=%zu", methods[method].command, 2 + random_below(random, 2)),
        method};
}

static Move filter(Plan *plan) {
    let_go(plan, TABLE);
    for (size_t method = 0; method < COUNT_OF(methods); method++) {
        let_go(plan, (int)method);
        plan->is_fitted[method] = false;
    }
    plan->rows_dropped += 4;
    return (Move){arena_format(lab_arena(), "filter row > %zu", plan->rows_dropped), DATA};
}

static Move judge(const Plan *plan, int method, Random *random) {
    Arena *arena = lab_arena();
    const char *of = methods[method].command;
    const char *trait = plan->traits[random_below(random, TRAITS)];
    const Move moves[] = {
        {arena_format(arena, "outcome %s of=%s", trait, of), method, 2, "statistic", ") = "},
        {arena_format(arena, "outcome side of=%s", of), method, 2, "statistic", ") = "},
        {arena_format(arena, "compare %s side", of), method, 3, "ari", "ARI = "},
        {arena_format(arena, "silhouette of=%s", of), method, 3, "mean", "solution was "},
        {arena_format(arena, "stability runs=3 of=%s", of), method, 2, "mean_ari", "mean ARI of "},
    };
    return moves[random_below(random, 3) == 0 ? 0 : random_below(random, COUNT_OF(moves))];
}

static Move choose_move(Plan *plan, Random *random) {
    static const char *const others[] = {"pca n=2", "parallel runs=9", "sweep kmeans k=2..3",
                                         "correlate", "factor n=1"};
    const int method = (int)random_below(random, COUNT_OF(methods));
    const char **trait = &plan->traits[random_below(random, TRAITS)];
    const char *name = *trait;
    switch (random_below(random, 16)) {
    case 0:
        return filter(plan);
    case 1:
        *trait = arena_format(lab_arena(), "%s_new", name);
        return (Move){arena_format(lab_arena(), "rename %s %s", name, *trait), DATA};
    case 2:
    case 3:
        return (Move){arena_format(lab_arena(), "recode %s = abs(. - 2)", name), DATA};
    case 4:
        return (Move){others[random_below(random, COUNT_OF(others))], TABLE};
    case 5:
        return fit(plan, method, random);
    default:
        for (size_t next = 0; next < 3; next++) {
            const int judged = (method + (int)next) % (int)COUNT_OF(methods);
            if (plan->is_fitted[judged]) {
                return judge(plan, judged, random);
            }
        }
        return fit(plan, method, random);
    }
}

/* `lived` also gets the commands that were undone. */
static Plan make_plan(Random *random, Buffer *lived) {
    Plan plan = {
        {{"open random.csv", DATA}, {"use x y z", DATA}}, 2, .traits = {"alpha", "beta", "gamma"}};
    buffer_add(lived, "open random.csv; use x y z; ");
    for (size_t index = 0; index <= MOVES; index++) {
        Plan next = plan;
        const Move move = index < MOVES ? choose_move(&next, random) : (Move){"pca", TABLE};
        const bool is_undone = index < MOVES && random_below(random, 5) == 0;
        buffer_format(lived, "%s; %s", move.text, is_undone ? "undo; " : "");
        next.moves[next.count++] = move;
        plan = is_undone ? plan : next;
    }
    return plan;
}

/* ---- Numbers */

/* Whether a number in the JSON, or its percentage, rounds to `number`. */
static bool holds_number(json_t *value, double number, double tolerance) {
    if (json_is_number(value)) {
        const double own = fabs(json_number_value(value));
        return fabs(own - number) <= tolerance || fabs(100 * own - number) <= tolerance;
    }
    bool holds = false;
    const char *key;
    json_t *item;
    json_object_foreach(value, key, item) {
        holds |= strcmp(key, "seconds") != 0 && holds_number(item, number, tolerance);
    }
    for (size_t index = 0; index < json_array_size(value); index++) {
        holds |= holds_number(json_array_get(value, index), number, tolerance);
    }
    return holds;
}

/* Reads one such as 1,000 or .45, and gives where it ends. */
static const char *read_number(const char *text, double *number, size_t *decimals) {
    BUFFER(digits);
    *decimals = 0;
    for (bool is_fraction = false;; text++) {
        if (isdigit(text[0])) {
            *decimals += is_fraction;
        } else if ((text[0] != '.' && text[0] != ',') || !isdigit(text[1])) {
            break;
        }
        is_fraction |= text[0] == '.';
        buffer_append(digits, text, text[0] != ',');
    }
    *number = strtod(buffer_text(digits), NULL);
    return text;
}

static bool starts_number(const char *at) {
    return !isalnum(at[-1]) && at[-1] != '.' &&
           (isdigit(at[0]) || (at[0] == '.' && isdigit(at[1])));
}

/* The options, as the saved script spells them out. */
static void add_arguments(json_t *values, const char *script) {
    for (const char *at = strchr(script, '\n'); *at != '\0'; at++) {
        double number;
        size_t decimals;
        if (starts_number(at)) {
            at = read_number(at, &number, &decimals) - 1;
            json_array_append_new(values, json_real(number));
            json_array_append_new(values, json_real(number / 100));
        }
    }
}

/* A year of a citation, a bound on p, a label, or the program's version. */
static bool is_no_finding(const char *at, double number) {
    static const char *const leads[] = {"< ",         "> ",      "Cluster ",
                                        "Component ", "Factor ", "Version "};
    bool is_led = false;
    for (size_t index = 0; index < COUNT_OF(leads); index++) {
        is_led |= strncmp(at - strlen(leads[index]), leads[index], strlen(leads[index])) == 0;
    }
    return is_led || (number > 1900 && number < 2100 && strspn(at, "0123456789") == 4);
}

static void assert_numbers_come_from(json_t *values, const char *text, const char *script) {
    for (const char *at = strstr(text, "Data. ") + 6; *at != '\0'; at++) {
        if (!starts_number(at)) {
            continue;
        }
        double number;
        size_t decimals;
        const char *end = read_number(at, &number, &decimals);
        const double tolerance = decimals > 0 ? 0.51 / pow(10, (double)decimals) : 1e-9;
        if (!is_no_finding(at, number) && !holds_number(values, number, tolerance)) {
            check_fail(__FILE__, __LINE__, "%s\nhas no such value: %.120s", script, at - 12);
        }
        at = end - 1;
    }
}

/* ---- The properties */

static void assert_is_told(const Move *move, json_t *object, const char *results,
                           const char *script) {
    const char *start = strstr(results, methods[move->rests_on].heading);
    assert_non_null(start);
    const char *paragraph = arena_slice(lab_arena(), start, strcspn(start, "\n"));
    if (move->key != NULL) {
        const double value = lab_number(object, move->key);
        const NumberText statistic = strcmp(move->key, "statistic") == 0
                                         ? number_fixed(value, move->decimals)
                                         : number_bounded(value, move->decimals);
        if (!strstr(paragraph, arena_format(lab_arena(), "%s%s", move->before, statistic.text))) {
            check_fail(__FILE__, __LINE__, "%s\nleaves out %s:\n%s", script, move->text, paragraph);
        }
    }
}

static size_t check_session(Random *random) {
    BUFFER(lived);
    BUFFER(kept);
    write_table(random);
    const Plan plan = make_plan(random, lived);
    for (size_t index = 0; index < plan.count; index++) {
        buffer_format(kept, "%s; ", plan.moves[index].text);
    }
    buffer_add(kept, "methods; save kept.aster");
    const char *script = buffer_text(kept);
    const Run run = LAB_CALL("--json", "-c", script);
    assert_string_equal(run.status == 0 ? "" : run.errors, "");

    const char *text = lab_string(json_array_get(run.objects, plan.count), "text");
    assert_string_equal(lab_string(lab_json("%smethods", buffer_text(lived)), "text"), text);

    const char *results = strstr(text, "\n\nResults");
    json_t *values = json_array();
    size_t tests = 0;
    for (size_t index = 0; index < plan.count; index++) {
        const Move *move = &plan.moves[index];
        json_t *object = json_array_get(run.objects, index);
        if (move->rests_on != GONE) {
            json_array_append(values, object);
        }
        if (move->rests_on >= 0) {
            assert_is_told(move, object, results, script);
            tests += move->key != NULL;
        }
    }
    for (size_t method = 0; method < COUNT_OF(methods); method++) {
        assert_int_equal(strstr(results, methods[method].heading) != NULL, plan.is_fitted[method]);
    }
    add_arguments(values, lab_read("kept.aster"));
    assert_numbers_come_from(
        values, arena_slice(lab_arena(), text, (size_t)(strstr(text, "\n\nReferences") - text)),
        script);
    json_decref(values);
    return tests;
}

TEST(every_test_is_told_nothing_undone_is_and_every_number_is_a_results) {
    size_t tests = 0;
    for (uint64_t seed = 0; seed < session_count; seed++) {
        Random random = random_stream(seed, 0);
        tests += check_session(&random);
    }
    assert_true(tests > session_count);
}

int main(int count, char **words) {
    session_count = count > 1 ? strtoul(words[1], NULL, 10) : session_count;
    return registry_run(NULL);
}
