#include "learn/judge/stability.h"

#include "base/macros.h"
#include "base/sort.h"
#include "learn/judge/draw.h"
#include "learn/replicate.h"

#include <math.h>

static const double dissolved_jaccard = 0.5;

enum {
    ROW_DRAWN = 1,
    ROW_STAYED = 2,
    WITNESS_ABSENT = -1,
};

/* Followed by one byte of ROW_ flags for each row. */
typedef struct RunRecord {
    StabilityRun run;
    int32_t witness_labels[STABILITY_WITNESSES];
    double jaccard[];
} RunRecord;

typedef struct Assessment {
    const Solution *solution;
    const StabilityOptions *options;
    Stability *stability;

    /* How many runs each sum in `stability` is over. */
    double *cluster_runs;
    double *row_runs;
    double *meetings;
} Assessment;

static bool is_resampled(StabilityKind kind) {
    return kind == STABILITY_BY_SUBSAMPLE || kind == STABILITY_BY_BOOTSTRAP;
}

static int32_t label_of_row(const Refit *refit, const uint32_t *rows, size_t count, uint32_t row) {
    size_t low = 0;
    for (size_t high = count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (rows[middle] < row) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < count && rows[low] == row ? refit->labels[low] : WITNESS_ABSENT;
}

static void record_refit(const Assessment *assessment, const uint32_t *rows, const Refit *refit,
                         RunRecord *record) {
    const Solution *solution = assessment->solution;
    const Stability *stability = assessment->stability;

    record->run = (StabilityRun){
        .rows = refit->table.total,
        .moved = refit->table.total - agreement_kept(&refit->table, refit->renamed),
        .clusters = refit->table.second_groups,
        .ari = agreement_ari(&refit->table),
    };
    for (size_t cluster = 0; cluster < solution->clusters; cluster++) {
        record->jaccard[cluster] = assessment->options->joins_pieces
                                       ? agreement_jaccard_of_pieces(&refit->table, cluster + 1)
                                       : agreement_jaccard(&refit->table, cluster + 1);
    }
    for (size_t witness = 0; witness < stability->witness_count; witness++) {
        record->witness_labels[witness] =
            label_of_row(refit, rows, stability->run_rows, stability->witnesses[witness]);
    }

    uint8_t *flags = (uint8_t *)(record->jaccard + solution->clusters);
    for (size_t index = 0; index < stability->run_rows; index++) {
        const bool stayed = refit->renamed[refit->labels[index]] == solution->labels[rows[index]];
        flags[rows[index]] = stayed ? ROW_DRAWN | ROW_STAYED : ROW_DRAWN;
    }
}

static Status run_refit(const void *context, size_t index, uint64_t seed, Arena *scratch,
                        void *record, Task *task) {
    const Assessment *assessment = context;
    const StabilityOptions *options = assessment->options;
    const size_t count = assessment->stability->run_rows;
    Solution solution = *assessment->solution;

    Random random = random_stream(seed, 0);
    const uint32_t *rows =
        options->kind == STABILITY_BY_BOOTSTRAP
            ? draw_with_repeats(scratch, &random, solution.features.matrix.rows, count)
            : draw_split(scratch, &random, solution.features.matrix.rows, count);
    TRY(arena_check(scratch, &task->error));

    Clusterer clusterer = options->kind == STABILITY_BY_METHOD ? options->methods[index]
                                                               : *solution.procedure.clusterer;
    solution.procedure.clusterer = &clusterer;
    if (!is_resampled(options->kind)) {
        /* The search is whole, and the rows keep their scaling to the last bit, so that typing the
         * seed repeats the run. */
        clusterer.refit = NULL;
        solution.procedure.scale = SCALE_NONE;
        seed = options->seed + 1 + index;
    }

    Refit refit;
    TRY(solution_refit(&solution, rows, count, seed, scratch, &refit, task));
    record_refit(assessment, rows, &refit, record);
    return STATUS_OK;
}

static void collect_consensus(const Assessment *assessment, const int32_t *labels) {
    const size_t count = assessment->stability->witness_count;

    for (size_t first = 0; first < count; first++) {
        for (size_t second = 0; second < count; second++) {
            const bool met = labels[first] != WITNESS_ABSENT && labels[second] != WITNESS_ABSENT;
            const bool together = labels[first] > 0 && labels[first] == labels[second];
            assessment->meetings[first * count + second] += met;
            assessment->stability->consensus[first * count + second] += together;
        }
    }
}

static void collect_refit(void *context, size_t index, const void *bytes) {
    const Assessment *assessment = context;
    const Solution *solution = assessment->solution;
    Stability *stability = assessment->stability;
    const RunRecord *record = bytes;

    stability->runs[index] = record->run;
    stability->mean_ari += record->run.ari;
    for (size_t cluster = 0; cluster < solution->clusters; cluster++) {
        if (!isnan(record->jaccard[cluster])) {
            stability->jaccard[cluster] += record->jaccard[cluster];
            stability->dissolved[cluster] += record->jaccard[cluster] <= dissolved_jaccard;
            assessment->cluster_runs[cluster]++;
        }
    }

    const uint8_t *flags = (const uint8_t *)(record->jaccard + solution->clusters);
    for (size_t row = 0; row < solution->features.matrix.rows; row++) {
        assessment->row_runs[row] += (flags[row] & ROW_DRAWN) != 0;
        stability->row_stability[row] += (flags[row] & ROW_STAYED) != 0;
    }
    collect_consensus(assessment, record->witness_labels);
}

/* Takes rows at even steps through the clusters in turn, so each has a share like its size. */
static Status choose_witnesses(const Solution *solution, Stability *stability, Error *error) {
    const size_t rows = solution->features.matrix.rows;
    SCRATCH(scratch);
    uint32_t *starts = ARENA_ARRAY(scratch, uint32_t, solution->clusters + 3);
    uint32_t *ordered = ARENA_ARRAY(scratch, uint32_t, rows);
    TRY(arena_check(scratch, error));

    sort_into_buckets((const uint32_t *)solution->labels, NULL, rows, solution->clusters + 1,
                      starts, ordered);

    const size_t noise = starts[1];
    const size_t count = size_min(STABILITY_WITNESSES, rows - noise);
    for (size_t witness = 0; witness < count; witness++) {
        stability->witnesses[witness] =
            ordered[noise + (2 * witness + 1) * (rows - noise) / (2 * count)];
    }
    stability->witness_count = count;
    return STATUS_OK;
}

static void divide_by_runs(double *sums, const double *runs, size_t count) {
    for (size_t index = 0; index < count; index++) {
        sums[index] = runs[index] > 0 ? sums[index] / runs[index] : (double)NAN;
    }
}

static size_t rows_in_a_run(const StabilityOptions *options, size_t rows) {
    if (options->kind == STABILITY_BY_SUBSAMPLE) {
        rows = (size_t)ceil(STABILITY_SUBSAMPLE_SHARE * (double)rows);
    }
    return options->most_rows > 0 ? size_min(rows, options->most_rows) : rows;
}

Status stability_assess(const Solution *solution, const StabilityOptions *options, Arena *arena,
                        Stability *stability, Task *task) {
    const size_t rows = solution->features.matrix.rows;
    const size_t clusters = solution->clusters;
    const size_t witness_pairs = (size_t)STABILITY_WITNESSES * STABILITY_WITNESSES;
    *stability = (Stability){
        .run_count = options->runs,
        .run_rows = rows_in_a_run(options, rows),
        .runs = ARENA_ARRAY(arena, StabilityRun, options->runs),
        .jaccard = ARENA_ARRAY(arena, double, clusters),
        .dissolved = ARENA_ARRAY(arena, size_t, clusters),
        .worst_jaccard = (double)NAN,
        .row_stability = ARENA_ARRAY(arena, double, rows),
        .witnesses = ARENA_ARRAY(arena, uint32_t, STABILITY_WITNESSES),
        .consensus = ARENA_ARRAY(arena, double, witness_pairs),
    };
    TRY(arena_check(arena, &task->error));

    SCRATCH(scratch);
    Assessment assessment = {
        .solution = solution,
        .options = options,
        .stability = stability,
        .cluster_runs = ARENA_ARRAY(scratch, double, clusters),
        .row_runs = ARENA_ARRAY(scratch, double, rows),
        .meetings = ARENA_ARRAY(scratch, double, witness_pairs),
    };
    TRY(arena_check(scratch, &task->error));
    TRY(choose_witnesses(solution, stability, &task->error));

    const Replicates replicates = {
        .stage = "clustering again",
        .count = options->runs,
        .seed = options->seed,
        .context = &assessment,
        .run = run_refit,
        .record_size = sizeof(RunRecord) + clusters * sizeof(double) + rows,
        .collect = collect_refit,
        .are_large = options->kind == STABILITY_BY_METHOD,
    };
    TRY(replicates_run(&replicates, task));

    stability->mean_ari /= (double)options->runs;
    divide_by_runs(stability->jaccard, assessment.cluster_runs, clusters);
    divide_by_runs(stability->row_stability, assessment.row_runs, rows);
    divide_by_runs(stability->consensus, assessment.meetings, witness_pairs);
    for (size_t cluster = 0; cluster < clusters; cluster++) {
        stability->worst_jaccard = fmin(stability->worst_jaccard, stability->jaccard[cluster]);
    }
    return STATUS_OK;
}

const char *stability_band(double jaccard) {
    if (jaccard >= STABILITY_HIGH) {
        return "highly stable";
    }
    if (jaccard >= STABILITY_STABLE) {
        return "stable";
    }
    return jaccard >= STABILITY_TRUSTED ? "doubtful" : "untrustworthy";
}
