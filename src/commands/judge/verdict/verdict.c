#include "../solution.h"
#include "base/limits.h"
#include "base/macros.h"
#include "base/text.h"
#include "commands/clustering.h"
#include "parts.h"

enum {
    PAIRS_SHOWN = 10,
    FEWEST_TWINS = 19, /* with fewer, p cannot reach .05 */
};

static const double many_repeats = 0.1;

static void report_values(Report *report, const Verdict *verdict) {
    const double none = (double)NAN;
    const bool tested = !verdict_is_withheld(verdict);
    const GapPair *pair = tested ? verdict_extreme_pair(&verdict->gaps, true) : NULL;

    report_text(report, "verdict", verdict_word(verdict->word));
    report_number(report, "groups", tested ? (double)verdict->gaps.set_count : none);
    report_number(report, "valley", pair != NULL ? pair->valley : none);
    report_number(report, "jaccard", verdict->refitted ? verdict->stability.worst_jaccard : none);
    report_number(report, "excess", verdict->refitted ? verdict->excess.excess : none);
    report_number(report, "p", verdict->refitted ? verdict->excess.p : none);
    report_number(report, "level_ari", verdict->level_ari);
    report_count(report, "twins", verdict->excess.twins);
    report_count(report, "bootstraps", verdict->stability.run_count);
}

static void report_pairs(Call *call, const Hearing *hearing) {
    const Gaps *gaps = &hearing->verdict.gaps;
    Grid *grid = report_grid(call->report, "gaps", NULL);
    grid_caption(grid, "The gap test for each pair of neighbouring clusters",
                 "The ratio compares the rows in the emptiest stretch between two clusters with "
                 "those at the "
                 "sparser centre. Splits counts the random splits that found a gap.");
    grid_column(grid, "from", GRID_TEXT, 0);
    grid_column(grid, "to", GRID_TEXT, 0);
    grid_column(grid, "rows between", GRID_COUNT, 0);
    grid_column(grid, "at centre", GRID_COUNT, 0);
    grid_column(grid, "ratio", GRID_FIXED, 2);
    grid_column(grid, "p", GRID_FIXED, 4);
    grid_column(grid, "splits", GRID_COUNT, 0);
    grid_column(grid, "gap", GRID_TEXT, 0);
    grid_show_at_most(grid, PAIRS_SHOWN);
    if (gaps->pair_count == 1) {
        grid_hide(grid);
    }

    for (const GapPair *pair = gaps->pairs; pair < gaps->pairs + gaps->pair_count; pair++) {
        const double cells[] = {pair->middle, pair->end, pair->valley, pair->p,
                                (double)pair->agreeing};
        grid_text(grid, hearing->judged.group_names[pair->first]);
        grid_text(grid, hearing->judged.group_names[pair->second]);
        grid_numbers(grid, cells, COUNT_OF(cells));
        grid_text(grid, pair->separated ? "yes" : pair->bypassed ? "bridged" : "no");
    }
}

static Status report_screening(Call *call, const Hearing *hearing) {
    const Discreteness *discreteness = &hearing->verdict.discreteness;
    const size_t rows = hearing->judged.space.sample.matrix.rows;
    size_t distinct;
    TRY(clustering_count_distinct(&hearing->judged.space, &distinct, call->task));

    if (discreteness->coarse) {
        report_aside(call->report,
                     "The data are coarse, so a gap must also beat the twins. Features with 11 "
                     "values or fewer: %zu. Others with 15%% of rows at a floor or ceiling: %zu.",
                     discreteness->short_columns, discreteness->piled_columns);
    }
    if ((double)(rows - distinct) >= many_repeats * (double)rows) {
        report_aside(call->report, "%.0f%% of the rows repeat another row exactly.",
                     100 * (double)(rows - distinct) / (double)rows);
    }
    const char *thinning = verdict_thinning_words(hearing, call->arena);
    if (thinning != NULL) {
        report_aside(call->report, "To save time, random samples of the rows were used: %s.",
                     thinning);
    }
    if (hearing->verdict.refitted && !call_given(call, "runs") &&
        hearing->options.bootstraps < verdict_defaults(0).bootstraps) {
        report_aside(call->report, "This method needs every row, so it had fewer resamples than "
                                   "the usual 100. runs= sets how many.");
    }
    return STATUS_OK;
}

static VerdictOptions read_options(Call *call, const Solution *solution) {
    VerdictOptions options = verdict_defaults(call_seed(call));
    options.twins = call_size(call, "twins");
    options.most_rows = call_has(call, "rows") ? call_size(call, "rows") : 0;
    options.bootstraps =
        call_has(call, "runs")
            ? call_size(call, "runs")
            : procedure_affordable_runs(&solution->procedure, solution->features.matrix.rows,
                                        options.bootstraps);
    return options;
}

static Status run(Call *call) {
    Hearing *hearing = ARENA_NEW(call->arena, Hearing);
    TRY(arena_check(call->arena, call->error));
    Solution solution;
    TRY(judged_take(call, &hearing->judged));
    TRY(solution_of_judged(call, &hearing->judged, &solution));

    const Verdict *verdict = &hearing->verdict;
    hearing->options = read_options(call, &solution);
    TRY(verdict_reach(&solution, &hearing->options, call->arena, &hearing->verdict, call->task));
    report_values(call->report, verdict);
    verdict_explain(call, hearing);
    if (!verdict_is_withheld(verdict)) {
        call->facts.checks |= CHECK_GAPS | (verdict->refitted ? CHECK_RESAMPLING : 0);
        TRY(verdict_place_twin(call, &solution, hearing));
        report_pairs(call, hearing);
        TRY(report_screening(call, hearing));
    }
    TRY(arena_check(call->arena, call->error));
    verdict_write_up(call, hearing);
    call_settle_number(call, "runs", (double)hearing->options.bootstraps);

    Result *result;
    TRY(call_begin_result(call, &hearing->judged.space, &result));
    judged_attach(&hearing->judged, result);
    result->as.judgement.confirms_groups = verdict->word == VERDICT_SEPARATED;
    RESULT_KEEP(result, Hearing, hearing);
    result->plots = verdict_plots(verdict);
    return STATUS_OK;
}

const Command command_verdict = {
    .name = "verdict",
    .menu = MENU_JUDGE,
    .topic = {.heading = "Verdict"},
    .summary = "Are these groups real, or cuts through a cloud?",
    .help =
        "Asks whether the clusters repeat, whether they beat group-free data, and whether there "
        "is a gap between them. It answers separated, fewer, slices, shape, scale, unstable or "
        "undecided; only the first two are evidence of groups. The gap test and the thresholds "
        "are asterism's own, and have not been peer reviewed.",
    .example = "kmeans k=2; verdict",
    .keys = "verdict, groups, reason, valley, jaccard, excess, p, level_ari, twins, bootstraps",
    .options =
        (const Option[]){
            {"twins", OPTION_INTEGER, "How many group-free data sets to compare with", "99",
             .least = FEWEST_TWINS, .most = LIMIT_REPLICATES, .step = 20},
            {"runs", OPTION_INTEGER, "How many resamples of the rows, if not 100", .least = 5,
             .most = LIMIT_REPLICATES, .step = 20},
            {"rows", OPTION_INTEGER, "The most rows in a refit, if not what the method can afford",
             .least = 200, .most = LIMIT_ROWS},
            OPTION_OF,
            OPTION_NOISE,
            OPTION_SEED,
            OPTION_AS,
            {0},
        },
    .role = ROLE_VERDICT,
    .run = run,
};
