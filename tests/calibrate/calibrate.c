/* How often the verdict claims groups, in data with and without them. Prints Markdown tables, lists
 * each false claim on standard error, and fails if a goal is missed.
 * A round is one run of each kind of data with each method. */
#include "base/macros.h"
#include "learn/replicate.h"
#include "support/trial.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    /* Fewer than a verdict's usual, which makes its p and its Jaccard index noisier, not laxer. */
    TWINS = 19,
    BOOTSTRAPS = 20,
    POWER_ROWS = 800,
    POWER_ROUNDS_FACTOR = 10,
    LARGE_ROWS = 20000,
    LARGE_ODDS = 60,
    LARGE_COLUMNS = 4,
};

static const double most_false_claims = 0.02;
static const double most_in_one_kind = 0.05;
static const double least_power = 0.9;
static const double power_separation = 4.5;
static const double recovered_ari = 0.7;

/* A size is listed as often as it should be drawn, since the large ones take nearly all the time.
 */
static const size_t row_choices[] = {200, 200, 200, 200, 200, 400, 400,  400,
                                     400, 800, 800, 800, 800, 800, 2000, 2000};
static const size_t column_choices[] = {2, 2, 3, 4, 8, 8, 20, 42};

typedef struct Tally {
    size_t runs;
    size_t judged; /* not withheld */
    size_t claimed;
    size_t divided; /* gaps were found between as many sets as there are groups */
    size_t separated;
    size_t recovered; /* the method itself found the true groups */
    size_t confirmed; /* recovered and separated */
} Tally;

/* One kind of data, with each method in turn. */
typedef struct Study {
    const Population *population;
    Design design; /* sizes left 0 are drawn afresh for each run */
    bool grouped;
    size_t methods; /* the first so many */
    Tally tallies[TRIAL_METHODS];
} Study;

static Trial plan_trial(const Study *study, size_t index, uint64_t seed) {
    Random random = random_stream(seed, 1);
    Trial trial = {study->population, study->design, (TrialMethod)(index % study->methods),
                   2 + random_below(&random, 4), seed};
    Design *design = &trial.design;

    if (design->rows == 0) {
        const bool large = random_below(&random, LARGE_ODDS) == 0;
        design->rows =
            large ? LARGE_ROWS : row_choices[random_below(&random, COUNT_OF(row_choices))];
    }
    if (design->columns == 0) {
        design->columns = column_choices[random_below(&random, COUNT_OF(column_choices))];
    }
    if (design->rows == LARGE_ROWS && trial.method != TRIAL_KMEANS) {
        design->columns = size_min(design->columns, LARGE_COLUMNS);
    }
    design->groups = design->groups > 0 ? design->groups : trial.k;
    trial.k = design->groups;
    return trial;
}

static Status agree_with_truth(const Trial *trial, const Solution *solution, Arena *arena,
                               double *ari, Error *error) {
    int32_t *truth = ARENA_ARRAY(arena, int32_t, trial->design.rows);
    TRY(arena_check(arena, error));
    for (size_t row = 0; row < trial->design.rows; row++) {
        truth[row] = (int32_t)(row % trial->design.groups) + 1;
    }

    CrossTable table;
    TRY(cross_table_build(truth, solution->labels, trial->design.rows, trial->design.groups,
                          solution->clusters, arena, &table, error));
    *ari = agreement_ari(&table);
    return STATUS_OK;
}

static Status run_trial(const void *context, size_t index, uint64_t seed, Arena *scratch,
                        void *record, Task *task) {
    const Study *study = context;
    const Trial trial = plan_trial(study, index, seed);
    Solution solution;
    double ari;
    TRY(trial_solve(&trial, scratch, &solution, task));
    TRY(agree_with_truth(&trial, &solution, scratch, &ari, &task->error));

    const VerdictOptions options = {TWINS, BOOTSTRAPS, .seed = seed, .claim_only = true};
    Verdict verdict;
    TRY(verdict_reach(&solution, &options, scratch, &verdict, task));

    const bool separated = verdict.word == VERDICT_SEPARATED;
    const bool recovered = ari >= recovered_ari;
    *(Tally *)record = (Tally){
        .runs = 1,
        .judged = !verdict_is_withheld(&verdict),
        .claimed = verdict_claims_groups(&verdict),
        .divided = verdict.gaps.set_count == trial.design.groups,
        .separated = separated,
        .recovered = recovered,
        .confirmed = recovered && separated,
    };
    if (!study->grouped && verdict_claims_groups(&verdict)) {
        fprintf(stderr, "False claim: %s, %s, %zu x %zu, %zu clusters, %s\n",
                trial.population->name, trial_method_names[trial.method], trial.design.rows,
                trial.design.columns, solution.clusters, verdict_word(verdict.word));
    }
    return STATUS_OK;
}

static void add_tally(Tally *sum, const Tally *part) {
    sum->runs += part->runs;
    sum->judged += part->judged;
    sum->claimed += part->claimed;
    sum->divided += part->divided;
    sum->separated += part->separated;
    sum->recovered += part->recovered;
    sum->confirmed += part->confirmed;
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

static void print_claims(const char *name, const Tally *tally) {
    printf("| %s | %zu | %zu | %zu | %.1f%% |\n", name, tally->runs, tally->judged, tally->claimed,
           100 * share(tally->claimed, tally->runs));
}

static bool count_false_claims(uint64_t seed, size_t rounds) {
    Tally methods[TRIAL_METHODS] = {0};
    Tally all = {0};
    bool met = true;

    puts("| Data without groups | Runs | Judged | Claimed | Share |\n|---|--:|--:|--:|--:|");
    for (size_t kind = 0; group_free_populations[kind].name != NULL; kind++) {
        Study study = {.population = &group_free_populations[kind], .methods = TRIAL_METHODS};
        const Tally sum = run_study(&study, random_derive(seed, kind), rounds);
        print_claims(study.population->name, &sum);

        met = met && share(sum.claimed, sum.runs) <= most_in_one_kind;
        add_tally(&all, &sum);
        for (size_t method = 0; method < TRIAL_METHODS; method++) {
            add_tally(&methods[method], &study.tallies[method]);
        }
    }
    print_claims("All", &all);

    puts("\n| The same runs by method | Runs | Judged | Claimed | Share |\n|---|--:|--:|--:|--:|");
    for (size_t method = 0; method < TRIAL_METHODS; method++) {
        print_claims(trial_method_names[method], &methods[method]);
    }
    return met && share(all.claimed, all.runs) <= most_false_claims;
}

static void print_power_heading(size_t rounds) {
    printf("\nRuns called `separated`, of %zu; in brackets, runs in which the method itself found "
           "the groups.\n\n| Data with groups |",
           rounds);
    for (size_t method = 0; method < TRIAL_METHODS; method++) {
        printf(" %s |", trial_method_names[method]);
    }
    printf("\n|---|");
    for (size_t method = 0; method < TRIAL_METHODS; method++) {
        printf("--:|");
    }
    putchar('\n');
}

static void count_discoveries(uint64_t seed, size_t rounds) {
    Study studies[] = {
        {&normal_groups, {POWER_ROWS, .separation = 3}},
        {&normal_groups, {POWER_ROWS, .separation = 7}},
        {&normal_groups, {200, .separation = power_separation}},
        {&likert_classes, {POWER_ROWS, 8, 2, 5}},
        {&two_rings, {300, 2, 2}},
        {&two_rings, {POWER_ROWS, 2, 2}},
        {&two_moons, {400, 2, 2}},
    };

    print_power_heading(rounds);
    for (size_t index = 0; index < COUNT_OF(studies); index++) {
        Study *study = &studies[index];
        study->grouped = true;
        study->methods = TRIAL_METHODS;
        run_study(study, random_derive(seed, index), rounds);

        printf("| %s, %zu rows", study->population->name, study->design.rows);
        if (study->design.separation > 0) {
            printf(", %g SD apart", study->design.separation);
        }
        for (size_t method = 0; method < TRIAL_METHODS; method++) {
            printf(" | %zu (%zu)", study->tallies[method].separated,
                   study->tallies[method].recovered);
        }
        puts(" |");
    }
}

/* k-means and mixtures must be called `separated`, whatever they found. Among many columns Ward's
 * method misplaces so many rows that its clusters rightly count as unstable, so there the gaps must
 * be found. k-medoids and average linkage often miss the groups, and answer for the other runs. */
static bool measure_power(uint64_t seed, size_t rounds) {
    Study study = {
        &normal_groups, {POWER_ROWS, .separation = power_separation}, true, TRIAL_SINGLE};
    const Tally sum = run_study(&study, seed, rounds);
    const Tally *tallies = study.tallies;

    printf("\n| %g SD apart, %d rows | Runs | Method found the groups | Every gap found | "
           "`separated` |\n|---|--:|--:|--:|--:|\n",
           power_separation, POWER_ROWS);
    for (size_t method = 0; method < study.methods; method++) {
        printf("| %s | %zu | %zu | %zu | %zu |\n", trial_method_names[method], rounds,
               tallies[method].recovered, tallies[method].divided, tallies[method].separated);
    }
    return share(tallies[TRIAL_KMEANS].separated, rounds) >= least_power &&
           share(tallies[TRIAL_MIXTURE].separated, rounds) >= least_power &&
           share(tallies[TRIAL_WARD].divided, rounds) >= least_power &&
           share(sum.confirmed, sum.recovered) >= least_power;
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

    const bool cautious =
        free_rounds == 0 || count_false_claims(random_derive(seed, 0), free_rounds);
    bool keen = true;
    if (grouped_rounds > 0) {
        keen = measure_power(random_derive(seed, 2), POWER_ROUNDS_FACTOR * grouped_rounds);
        count_discoveries(random_derive(seed, 1), grouped_rounds);
    }
    puts(cautious && keen ? "\nEvery goal was met." : "\nA goal was missed.");
    return cautious && keen ? EXIT_SUCCESS : EXIT_FAILURE;
}
