/* How often the verdict and discover claim groups, in simulated data with and without them. Prints
 * Markdown tables, and fails if a goal is missed. A round is one run of each kind with each method.
 */
#include "base/macros.h"
#include "learn/judge/discover.h"
#include "learn/replicate.h"
#include "support/trial.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    LARGE_ROWS = 20000,
    LARGE_ODDS = 60,
    LARGE_COLUMNS = 4,
    RULES = GAP_COARSE + 1,
};

static const double most_in_one_kind = 0.05;
static const double most_overall = 0.02;

/* A size is listed as often as it should be drawn, since the large ones take nearly all the time.
 */
typedef struct Sizes {
    const char *name;
    size_t rows[8];
    size_t fewest_clusters;
    size_t most_clusters;
} Sizes;

static const Sizes usual = {"200 to 2,000 rows", {200, 200, 200, 400, 400, 800, 800, 2000}, 2, 5};
static const Sizes few_rows = {"30 to 100 rows", {30, 30, 30, 50, 50, 50, 100, 100}, 2, 5};
static const Sizes many_clusters = {
    "6 to 20 clusters", {800, 800, 800, 2000, 2000, 2000, 5000, 5000}, 6, 20};
static const size_t column_choices[] = {2, 2, 3, 4, 8, 8, 20, 42};

static const char *const rule_names[RULES] = {
    [GAP_EMPTY_REGION] = "moat", [GAP_SHALLOW] = "shallow", [GAP_WAIST] = "waist",
    [GAP_BAND] = "band",         [GAP_COARSE] = "twins",
};

typedef struct Tally {
    size_t runs;
    size_t judged; /* not withheld */
    size_t claimed;
    size_t claimed_without[RULES];
    size_t searched; /* by discover, which gets the data of each run of k-means */
    size_t discovered;
} Tally;

/* One kind of data, with each method in turn. */
typedef struct Study {
    const Population *population;
    Design design; /* what is left 0 is drawn afresh for each run; without groups, all of it */
    const Sizes *sizes;
    size_t methods; /* the first so many */
    Tally tallies[TRIAL_METHODS];
} Study;

static Trial plan_trial(const Study *study, size_t index, uint64_t seed) {
    const Sizes *sizes = study->sizes;
    Random random = random_stream(seed, 1);
    const size_t k = sizes->fewest_clusters +
                     random_below(&random, sizes->most_clusters - sizes->fewest_clusters + 1);
    Trial trial = {study->population, study->design, (TrialMethod)(index % study->methods),
                   study->design.groups > 0 ? study->design.groups : k, seed};
    Design *design = &trial.design;

    if (design->rows == 0) {
        const bool large = sizes == &usual && random_below(&random, LARGE_ODDS) == 0;
        design->rows =
            large ? LARGE_ROWS : sizes->rows[random_below(&random, COUNT_OF(sizes->rows))];
    }
    if (design->columns == 0) {
        do {
            design->columns = column_choices[random_below(&random, COUNT_OF(column_choices))];
        } while (design->columns >= design->rows);
    }
    if (design->rows == LARGE_ROWS && trial.method != TRIAL_KMEANS) {
        design->columns = size_min(design->columns, LARGE_COLUMNS);
    }
    design->groups = trial.k;
    return trial;
}

static bool has_groups(const Study *study) {
    return study->design.rows > 0;
}

/* Where there are groups, only a claim of all of them counts. */
static Status judge(const Study *study, const Solution *solution, unsigned without, size_t *judged,
                    size_t *claimed, Task *task) {
    SCRATCH(scratch);
    Verdict verdict;
    TRY(verdict_reach(solution, &(VerdictOptions){.claim_only = true, .without = without}, scratch,
                      &verdict, task));
    *judged = !verdict_is_withheld(&verdict);
    *claimed =
        has_groups(study) ? verdict.word == VERDICT_SEPARATED : verdict_claims_groups(&verdict);
    return STATUS_OK;
}

static Status run_trial(const void *context, size_t index, uint64_t seed, Arena *scratch,
                        void *record, Task *task) {
    const Study *study = context;
    const Trial trial = plan_trial(study, index, seed);
    Tally *tally = record;
    Solution solution;
    TRY(trial_solve(&trial, scratch, &solution, task));

    tally->runs = 1;
    TRY(judge(study, &solution, 0, &tally->judged, &tally->claimed, task));
    for (size_t rule = 0; rule < RULES; rule++) {
        if (rule_names[rule] != NULL) {
            TRY(judge(study, &solution, 1U << rule, &tally->judged, &tally->claimed_without[rule],
                      task));
        }
    }
    if (trial.method == TRIAL_KMEANS && study->sizes != &many_clusters) {
        Discovery discovery;
        TRY(discover_groups(&solution.features, NULL, scratch, &discovery, task));
        const size_t found = discovery.clustering.clusters;
        tally->searched = 1;
        tally->discovered = has_groups(study) ? found == trial.k : found > 1;
    }
    return STATUS_OK;
}

static void add_tally(Tally *sum, const Tally *part) {
    sum->runs += part->runs;
    sum->judged += part->judged;
    sum->claimed += part->claimed;
    sum->searched += part->searched;
    sum->discovered += part->discovered;
    for (size_t rule = 0; rule < RULES; rule++) {
        sum->claimed_without[rule] += part->claimed_without[rule];
    }
}

static void collect_trial(void *context, size_t index, const void *record) {
    Study *study = context;
    add_tally(&study->tallies[index % study->methods], record);
}

static Tally run_study(Study *study, uint64_t seed, size_t rounds) {
    Task task = task_start(0, NULL);
    const Replicates replicates = {
        .stage = "calibrating",
        .count = rounds * study->methods,
        .seed = seed,
        .context = study,
        .run = run_trial,
        .record_size = sizeof(Tally),
        .collect = collect_trial,
    };
    if (replicates_run(&replicates, &task) != STATUS_OK) {
        fprintf(stderr, "%s: %s\n", study->population->name, task.error.message);
        exit(EXIT_FAILURE);
    }

    Tally sum = {0};
    for (size_t method = 0; method < TRIAL_METHODS; method++) {
        add_tally(&sum, &study->tallies[method]);
    }
    return sum;
}

static double share(size_t part, size_t whole) {
    return (double)part / (double)size_max(whole, 1);
}

/* True if it is within the goal. */
static bool print_claims(const char *name, const Tally *tally) {
    printf("| %s | %zu | %zu | %zu | %.1f%% |\n", name, tally->runs, tally->judged, tally->claimed,
           100 * share(tally->claimed, tally->judged));
    return share(tally->claimed, tally->judged) <= most_in_one_kind;
}

static void print_rules(const Tally *all, const double *worst, const char *const *worst_kinds) {
    puts("\n| Rule left out | False claims | In the worst kind |\n|---|--:|---|");
    for (size_t rule = 0; rule < RULES; rule++) {
        if (rule_names[rule] != NULL) {
            printf("| %s | %.1f%% | %.0f%% (%s) |\n", rule_names[rule],
                   100 * share(all->claimed_without[rule], all->judged), 100 * worst[rule],
                   worst_kinds[rule]);
        }
    }
}

static bool count_false_claims(const Sizes *sizes, size_t method_count, uint64_t seed,
                               size_t rounds) {
    Tally methods[TRIAL_METHODS] = {0};
    Tally all = {0};
    double worst[RULES] = {0};
    const char *worst_kinds[RULES] = {0};
    bool met = true;

    printf("\n| No groups, %s | Runs | Judged | Claimed | Of the judged |\n|---|--:|--:|--:|--:|\n",
           sizes->name);
    for (size_t kind = 0; group_free_populations[kind].name != NULL; kind++) {
        Study study = {&group_free_populations[kind], .sizes = sizes, .methods = method_count};
        const Tally sum = run_study(&study, random_derive(seed, kind), rounds);
        met = print_claims(study.population->name, &sum) && met;

        add_tally(&all, &sum);
        for (size_t method = 0; method < method_count; method++) {
            add_tally(&methods[method], &study.tallies[method]);
        }
        for (size_t rule = 0; rule < RULES; rule++) {
            if (share(sum.claimed_without[rule], sum.judged) >= worst[rule]) {
                worst[rule] = share(sum.claimed_without[rule], sum.judged);
                worst_kinds[rule] = study.population->name;
            }
        }
    }
    print_claims("All", &all);
    for (size_t method = 0; method < method_count; method++) {
        met = print_claims(trial_method_names[method], &methods[method]) && met;
    }
    print_rules(&all, worst, worst_kinds);

    if (all.searched > 0) {
        printf("\ndiscover invented groups in %zu of %zu sets (%.1f%%).\n", all.discovered,
               all.searched, 100 * share(all.discovered, all.searched));
    }
    return met && share(all.claimed, all.runs) <= most_overall &&
           share(all.discovered, all.searched) <= most_overall;
}

typedef struct Goal {
    Study study;
    TrialMethod method; /* that must be called `separated` */
    bool mixture_too;
    double share; /* so often */
} Goal;

static void print_power_heading(size_t rounds) {
    printf("\nPercent called `separated`, of %zu runs; for discover, given the right number.\n\n| "
           "Data with groups |",
           rounds);
    for (size_t method = 0; method < TRIAL_METHODS; method++) {
        printf(" %s |", trial_method_names[method]);
    }
    printf(" discover | Goal | Without moats |\n|---|");
    for (size_t column = 0; column < TRIAL_METHODS + 3; column++) {
        printf("--:|");
    }
    putchar('\n');
}

static bool measure_power(uint64_t seed, size_t rounds) {
    Goal goals[] = {
        {{&normal_groups, {30, 0, 2, 7}}, TRIAL_KMEANS, .share = 0.9},
        {{&rare_group, {300, 0, 2, 6}}, TRIAL_MIXTURE, .share = 0.7},
        {{&normal_groups, {800, 0, 2, 3}}, TRIAL_KMEANS, .share = 0.8},
        {{&normal_groups, {800, .separation = 4.5}}, TRIAL_KMEANS, true, 0.9},
        {{&likert_classes, {800, 8, 2, 5}}, TRIAL_KMEANS, .share = 0.9},
        {{&two_rings, {300, 2, 2}}, TRIAL_SINGLE, .share = 0.9},
        {{&two_rings, {800, 2, 2}}, TRIAL_HDBSCAN, .share = 0.9},
        {{&two_moons, {400, 2, 2}}, TRIAL_HDBSCAN, .share = 0.9},
    };
    bool met = true;

    print_power_heading(rounds);
    for (size_t index = 0; index < COUNT_OF(goals); index++) {
        Study *study = &goals[index].study;
        study->sizes = &usual;
        study->methods = TRIAL_METHODS;
        const Tally sum = run_study(study, random_derive(seed, index), rounds);
        const Tally *aimed = &study->tallies[goals[index].method];

        printf("| %s, %zu rows", study->population->name, study->design.rows);
        if (study->design.separation > 0) {
            printf(", %g SD apart", study->design.separation);
        }
        for (size_t method = 0; method < TRIAL_METHODS; method++) {
            printf(" | %.0f", 100 * share(study->tallies[method].claimed, rounds));
        }
        printf(" | %.0f | %s %.0f | %.0f |\n", 100 * share(sum.discovered, rounds),
               trial_method_names[goals[index].method], 100 * goals[index].share,
               100 * share(aimed->claimed_without[GAP_EMPTY_REGION], rounds));
        const Tally *also = goals[index].mixture_too ? &study->tallies[TRIAL_MIXTURE] : aimed;
        met = met && share(size_min(aimed->claimed, also->claimed), rounds) >= goals[index].share;
    }
    return met;
}

int main(int count, char **arguments) {
    if (count != 4) {
        fputs("Usage: calibrate SEED ROUNDS_WITHOUT_GROUPS ROUNDS_WITH_GROUPS\n", stderr);
        return 2;
    }
    const uint64_t seed = strtoull(arguments[1], NULL, 10);
    const size_t free_rounds = strtoull(arguments[2], NULL, 10);
    const size_t grouped_rounds = strtoull(arguments[3], NULL, 10);
    setvbuf(stdout, NULL, _IOLBF, 0);

    bool met = true;
    if (free_rounds > 0) {
        const size_t fewer_rounds = size_blocks(free_rounds, 3);
        met = count_false_claims(&usual, TRIAL_METHODS, random_derive(seed, 0), free_rounds);
        met &= count_false_claims(&few_rows, TRIAL_METHODS, random_derive(seed, 2), fewer_rounds);
        met &= count_false_claims(&many_clusters, 1, random_derive(seed, 3), free_rounds);
    }
    if (grouped_rounds > 0) {
        met &= measure_power(random_derive(seed, 1), grouped_rounds);
    }
    puts(met ? "\nEvery goal was met." : "\nA goal was missed.");
    return met ? EXIT_SUCCESS : EXIT_FAILURE;
}
