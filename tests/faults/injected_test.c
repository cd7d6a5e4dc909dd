/* Allocations fail, and jobs are cancelled, at one moment after another. Each time the command must
 * either say so and change nothing, or do exactly what it does undisturbed.
 *
 * make test strikes a sample of the moments; make faults passes "all". */
#include "injection.h"
#include "support/sitting.h"

#include "base/file.h"
#include "base/macros.h"
#include "base/text.h"
#include "commands/list.h"
#include "session/results.h"
#include "shell/words.h"

#include <dirent.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>
#include <xxhash.h>
#include <zlib.h>

/* Few rows, since each statement runs hundreds of times. */
static const char opening[] = "open sample:penguins; filter round(row / 4) == (row - 1) / 4";

/* Two run other statements, of which the earlier rightly stand; the others need all the rows.
 */
static const char passed_over[] = " source lesson expect taxometric ";

/* What the commands' examples leave out. */
static const char *const more_examples[] = {
    "export a.csv; open a.csv; join a.csv by=row",
    "levels sex order=female,male; export a.sav; export a.dta values=labels; open a.sav",
    "pca rotate=oblimin n=2; export a.tsv of=pca; kmeans k=2 on=pca; report a.md",
    "pca; open a.dta; describe; report two.html",
    "open a.csv encoding=latin1; open packed.gz; export a.zsav",
    "export a.csv.gz; open lists.jsonl; open lists.csv",
    "pca; figure a.txt; figure a.svg; plot histogram; plot box; plot pairs",
    "filter off; taxometric samples=2; kmeans k=2; verdict twins=19 runs=5",
    ("let r = rank(lag(body_mass_g, 1, sex)) + days(\"3/31/2024\"); pivot r names=sex; kmeans k=2 "
     "n_init=1; "
     "export a.model; undo; undo; undo; apply a.model; undo"),
    "outliers method=lof; export a.model; apply a.model",
    "discover; verdict; plot gap",
    "network communities=bill*,flipper*; stability runs=10; correlate intervals=yes",
    "outliers method=mahalanobis; outliers method=isolation",
    "hclust k=2 linkage=average; hclust k=2 linkage=single; sweep gmm k=1..2",
    "kmeans k=2; stability by=bootstrap runs=3; stability by=method; outcome body_mass_g",
    "use bill_length_mm bill_depth_mm; gmm k=2 n_init=1; outcome body_mass_g sex; predictors sex",
    "use species island sex; lca n_init=2; plot; plot residuals; apply lca",
    "use bill_length_mm bill_depth_mm; lpa n_init=1 covariances=varying max_iter=5; plot",
    "recode *_mm = round(. / 8); correlate bill_length* flipper* method=polychoric",
    "let deep = if(bill_depth_mm > 17, \"deep\", sex)",
};

/* Shared with the children, so that the count goes on after one has crashed. */
typedef struct Tally {
    size_t next;
    size_t struck;
    size_t faults;
} Tally;

typedef struct Trial {
    Fault fault;
    const char *setup;
    const char *statement;
    uint64_t state_after;
    uint64_t report;
    uint64_t files_after;
    bool lacks_view;
} Trial;

static size_t stride = 23;
static Tally *tally;

/* Of every file's name, and its bytes unless they carry the time of writing. */
static uint64_t files_fingerprint(void) {
    SCRATCH(scratch);
    uint64_t sum = 0;
    DIR *folder = opendir(lab_folder());
    for (const struct dirent *entry = readdir(folder); entry != NULL; entry = readdir(folder)) {
        const char *name = entry->d_name;
        const bool is_dated = strstr(name, ".pdf") || strstr(name, "sav") || strstr(name, ".dta");
        Bytes bytes = {"", 0};
        Error error;
        if (entry->d_type == DT_REG) {
            const char *path = arena_format(scratch, "%s/%s", lab_folder(), name);
            assert_ok(file_read(path, SIZE_MAX, scratch, &bytes, &error), &error);
        }
        sum += XXH3_64bits_withSeed(bytes.data, is_dated ? 0 : bytes.size,
                                    XXH3_64bits(name, strlen(name)) + (bytes.size == 0));
    }
    closedir(folder);
    return sum;
}

static Engine *set_up(const Trial *trial) {
    Engine *engine = sitting_start(1);
    sitting_run(engine, trial->setup);
    return engine;
}

static bool tells_the_truth(const Trial *trial, const Ending *ending) {
    return strstr(ending->error.message, trial->fault == FAULT_CANCEL ? "Cancelled" : "memory");
}

/* What is wrong with how it ended, or NULL. */
static const char *judge(const Trial *trial, const Engine *engine, const Ending *ending,
                         uint64_t state_before) {
    if (files_fingerprint() != trial->files_after) {
        return "a file is damaged or left behind";
    }
    if (ending->status != STATUS_OK) {
        return sitting_state_fingerprint(engine) != state_before ? "it failed but changed the state"
               : !tells_the_truth(trial, ending)                 ? "its message is untrue"
                                                                 : NULL;
    }
    if (sitting_state_fingerprint(engine) != trial->state_after ||
        sitting_report_fingerprint(engine) != trial->report) {
        return "it succeeded with another result";
    }
    return ending->lacks_view && !trial->lacks_view && !tells_the_truth(trial, ending)
               ? "its plot's message is untrue"
               : NULL;
}

static void strike_each(const Trial *trial, Moments moments) {
    Engine *engine = set_up(trial);
    const uint64_t state_before = sitting_state_fingerprint(engine);
    for (; tally->next < moments.count; tally->next += stride) {
        tally->struck++;
        injection_strike(trial->fault, moments.numbers[tally->next]);
        const Ending ending = sitting_try(engine, trial->statement);
        injection_stop();

        const char *problem = judge(trial, engine, &ending, state_before);
        if (problem != NULL) {
            injection_print_calls();
            fprintf(stderr, "%s: %s. %s\n", trial->statement, problem, ending.error.message);
            tally->faults++;
        }
        if (ending.status == STATUS_OK || problem != NULL) {
            engine_destroy(engine);
            engine = set_up(trial);
        }
    }
    engine_destroy(engine);
}

/* Runs the statement undisturbed, and gives the commands that show its result's other plots. */
static const char *survey(Trial *trial) {
    Engine *engine = set_up(trial);
    const Result *earlier = results_latest(engine_session(engine)->state, NULL);
    const uint64_t earlier_serial = earlier != NULL ? earlier->serial : 0;
    injection_survey(trial->fault);
    const Ending ending = sitting_try(engine, trial->statement);
    injection_stop();

    trial->lacks_view = ending.lacks_view;
    trial->state_after = sitting_state_fingerprint(engine);
    trial->report = ending.status == STATUS_OK ? sitting_report_fingerprint(engine) : 0;
    trial->files_after = files_fingerprint();

    BUFFER(plots);
    const Result *result = results_latest(engine_session(engine)->state, NULL);
    if (result != NULL && result->serial != earlier_serial && result->plots != NULL) {
        for (const PlotKind *kind = result->plots + 1; kind->name != NULL; kind++) {
            buffer_format(plots, "plot %s\n", kind->name);
        }
    }
    engine_destroy(engine);
    return ending.status == STATUS_OK ? buffer_keep(plots, lab_arena()) : NULL;
}

/* In children, so that a crash is reported with its statement and the other moments still run. */
static void strike_surveyed(const Trial *trial) {
    const Moments moments = injection_surveyed();
    while (tally->next < moments.count) {
        fflush(NULL);
        const pid_t child = fork();
        if (child == 0) {
            signal(SIGSEGV, SIG_DFL);
            strike_each(trial, moments);
            exit(0);
        }
        int status;
        assert_int_equal(waitpid(child, &status, 0), child);
        if (status != 0) {
            fprintf(stderr, "%s: it crashed or leaked.\n", trial->statement);
            tally->faults++;
            tally->next += stride;
        }
    }
    tally->next -= moments.count;
}

/* Each statement in turn, after those before it. A plot may refuse these data. */
static void try_statements(Fault fault, const char *setup, const char *text) {
    const char *start;
    size_t line = 0;
    size_t length;
    while (words_next_statement(&text, &line, &start, &length)) {
        Trial trial = {fault, setup, arena_slice(lab_arena(), start, length)};
        const bool only_looks = text_starts_with(trial.statement, "plot ");
        const char *plots = survey(&trial);
        if (plots == NULL && !only_looks) {
            fprintf(stderr, "%s fails undisturbed.\n", trial.statement);
            tally->faults++;
            return;
        }
        if (plots != NULL) {
            strike_surveyed(&trial);
        }
        if (!only_looks) {
            setup = arena_format(lab_arena(), "%s\n%s", setup, trial.statement);
            try_statements(fault, setup, plots);
        }
    }
}

static void try_examples(Fault fault) {
    gzFile packed = gzopen(lab_path("packed.gz"), "w");
    gzputs(packed, "x,y\n1,a\n2,b\n");
    gzclose(packed);
    lab_write("lists.csv", "x;v\n1;[0.5, 2]\n2;[3, 4]\n");
    lab_write("lists.jsonl",
              "{\"x\":NaN,\"v\":[1,2]}\n{\"x\":\"a\",\"w\":{\"t\":[\"\\u00e9\"]}}\n");

    *tally = (Tally){0};
    for (const Command *const *command = commands_language()->commands; *command; command++) {
        if (strstr(passed_over, arena_format(lab_arena(), " %s ", (*command)->name)) == NULL) {
            try_statements(fault, opening, (*command)->example);
        }
    }
    for (size_t index = 0; index < COUNT_OF(more_examples); index++) {
        try_statements(fault, opening, more_examples[index]);
    }
    static const char *const fixtures[] = {"files/people.xlsx",   "formats/records.npy",
                                           "formats/compact.rds", "formats/sparse.rds",
                                           "formats/trial.ods",   "formats/trial.xls"};
    for (size_t index = 0; index < COUNT_OF(fixtures); index++) {
        try_statements(fault, opening,
                       arena_format(lab_arena(), "open \"%s\"", lab_fixture(fixtures[index])));
    }

    printf("%zu struck, %zu went wrong\n", tally->struck, tally->faults);
    assert_true(tally->struck > 0);
    assert_int_equal(tally->faults, 0);
}

TEST(any_one_allocation_may_fail) {
    try_examples(FAULT_ONE_ALLOCATION);
}

TEST(memory_may_run_out_for_good_at_any_moment) {
    try_examples(FAULT_ALL_ALLOCATIONS);
}

TEST(any_stage_of_any_job_may_be_cancelled) {
    try_examples(FAULT_CANCEL);
}

int main(int count, char **words) {
    stride = count > 1 && text_equal(words[1], "all") ? 1 : stride;
    tally = mmap(NULL, sizeof *tally, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (count > 2) {
        cmocka_set_test_filter(words[2]);
    }
    return registry_run(NULL);
}
