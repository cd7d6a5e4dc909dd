#include "../solution.h"
#include "base/limits.h"
#include "base/text.h"
#include "commands/clustering.h"
#include "parts.h"

static const double many_repeats = 0.1;

static void report_values(Report *report, const Verdict *verdict) {
    const double none = (double)NAN;
    const bool tested = !verdict_is_withheld(verdict);
    const GapPair *pair = tested ? gaps_extreme_pair(&verdict->gaps, true) : NULL;

    report_text(report, "verdict", verdict_word(verdict->word));
    report_number(report, "groups", tested ? (double)verdict->gaps.set_count : none);
    report_number(report, "valley", pair != NULL ? pair->valley : none);
    report_number(report, "jaccard", verdict->refitted ? verdict->stability.worst_jaccard : none);
    report_number(report, "excess", verdict->refitted ? verdict->excess.excess : none);
    report_number(report, "p", verdict->refitted ? verdict->excess.p : none);
    report_number(report, "level_ari", verdict->level_ari);
    report_count(report, "close", verdict->close);
    report_number(report, "discovered",
                  verdict->discovered > 0 ? (double)verdict->discovered : none);
    report_count(report, "twins", verdict->excess.twins);
    report_count(report, "bootstraps", verdict->stability.run_count);
}

static Status report_screening(Call *call, const Hearing *hearing) {
    const Discreteness *discreteness = &hearing->verdict.discreteness;
    const size_t rows = hearing->judged.space.sample.matrix.rows;
    size_t distinct;
    TRY(clustering_count_distinct(&hearing->judged.space, &distinct, call->task));

    if (discreteness->coarse && sample_has_nominal(&hearing->judged.space.features->sample)) {
        report_aside(call->report,
                     "Categories make the data coarse, so a gap must be emptier than in twins.");
    } else if (discreteness->coarse) {
        report_aside(
            call->report,
            "The data are coarse, so a gap must be emptier than in twins. Features with 11 "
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
        hearing->options.bootstraps < VERDICT_USUAL_BOOTSTRAPS) {
        report_aside(call->report, "Refits take long here, so there were fewer than the usual 99 "
                                   "twins and 100 resamples. twins= and runs= set how many.");
    }
    return STATUS_OK;
}

static VerdictOptions read_options(Call *call, const Solution *solution) {
    const size_t rows = call_has(call, "rows") ? call_size(call, "rows") : 0;
    VerdictOptions options = verdict_defaults(solution, rows, call_seed(call));
    options.twins = call_has(call, "twins") ? call_size(call, "twins") : options.twins;
    options.bootstraps = call_has(call, "runs") ? call_size(call, "runs") : options.bootstraps;
    options.may_go_on &= !call_has(call, "twins") && !call_has(call, "runs");
    return options;
}

/* A map makes gaps of its own, so its clusters are judged among the features that it was made of.
 */
static Status take_solution(Call *call, Hearing *hearing, Solution *solution) {
    Judged *judged = &hearing->judged;
    TRY(judged_take(call, judged));
    for (const Result *map; (map = solution_map_behind(call->state, &judged->space)) != NULL;) {
        hearing->map = map->topic.method;
        arena_hold(call->arena, map->arena);
        TRY(judged_move(call, judged, &map->space));
    }
    TRY(judged_repeat_rows(call, judged));
    TRY(solution_of_judged(call, judged, solution));
    if (!judged->refittable) {
        TRY(solution_trace(call, &judged->space, solution));
    }
    return verdict_narrow(solution, call->arena, call->task);
}

static const char *mention_copied(Call *call, const Hearing *hearing, const Solution *solution) {
    const Space *origin = solution_origin(call->state, &hearing->judged.space);
    const Features *features = origin->features;
    if (hearing->verdict.copied == VERDICT_NO_COPY || origin->on != NULL ||
        solution->features.matrix.columns != features->columns.count) {
        return NULL;
    }
    const Column *column = features->columns.columns[hearing->verdict.copied];
    return mention_column(call->arena, column->level != NULL
                                           ? state_find_variable(call->state, column->variable)
                                           : column);
}

static Status run(Call *call) {
    Hearing *hearing = ARENA_NEW(call->arena, Hearing);
    TRY(arena_check(call->arena, call->error));
    Solution solution;
    TRY(take_solution(call, hearing, &solution));

    const Verdict *verdict = &hearing->verdict;
    hearing->options = read_options(call, &solution);
    TRY(verdict_reach(&solution, &hearing->options, call->arena, &hearing->verdict, call->task));
    if (verdict->refitted) {
        hearing->options.twins = verdict->excess.twins;
        hearing->options.bootstraps = verdict->stability.run_count;
    }
    TRY(class_comparison_judge(call, hearing->judged.result, &hearing->class_comparison));
    hearing->copied = mention_copied(call, hearing, &solution);
    report_values(call->report, verdict);
    verdict_report_card(call, hearing);
    verdict_explain(call, hearing);
    if (!verdict_is_withheld(verdict)) {
        call->facts.checks |= CHECK_GAPS | (verdict->refitted ? CHECK_RESAMPLING : 0);
        TRY(verdict_place_twin(call, &solution, hearing));
        gaps_report(call, &verdict->gaps, hearing->judged.group_names);
        TRY(report_screening(call, hearing));
    }
    TRY(arena_check(call->arena, call->error));
    verdict_write_up(call, hearing);
    class_comparison_write_up(call, &hearing->class_comparison, 0);
    if (!verdict_is_withheld(verdict)) {
        gaps_describe_rows(call, &solution.features, &verdict->plain);
    }
    call_settle_number(call, "twins", (double)hearing->options.twins);
    call_settle_number(call, "runs", (double)hearing->options.bootstraps);

    Result *result;
    TRY(call_begin_result(call, judged_result_space(&hearing->judged), &result));
    judged_attach(&hearing->judged, result);
    result->as.judgement.confirms_groups = verdict->word == VERDICT_SEPARATED;
    RESULT_KEEP(result, Hearing, hearing);
    result->plots = verdict_plots(verdict);
    return STATUS_OK;
}

const Command command_verdict = {
    .name = "verdict",
    .menu = MENU_JUDGE,
    .question = QUESTION_REAL,
    .topic = {.heading = "Verdict"},
    .summary = "Are these groups real, or cuts through a cloud?",
    .help =
        "Asks whether there is a gap between the clusters, whether they repeat, and whether they "
        "beat group-free data. It answers separated, fewer, slices, shape, scale, unstable or "
        "undecided; only the first two are evidence of groups, and those do not depend on the "
        "seed. After lca, lpa or gmm it also says whether classes or a dimension better "
        "describe the data, however much the classes overlap. The gap test and the thresholds are "
        "asterism's own, and have not been peer "
        "reviewed.",
    .example = "kmeans k=2; verdict",
    .quicker = "lower twins=, runs= or rows=",
    .keys = "verdict, groups, reason, valley, jaccard, excess, p, level_ari, close, discovered, "
            "twins, bootstraps, favours, factors, lead, lead_error, twin_lead",
    .options =
        (const Option[]){
            {"twins", OPTION_INTEGER,
             "How many group-free data sets to compare with; up to 99 by default",
             .least = VERDICT_FEWEST_TWINS, .most = LIMIT_REPLICATES, .step = 20, .folded = true},
            {"runs", OPTION_INTEGER, "How many resamples of the rows; up to 100 by default",
             .least = 5, .most = LIMIT_REPLICATES, .step = 20, .folded = true},
            {"rows", OPTION_INTEGER, "The most rows in a refit, if not what the method can afford",
             .least = 200, .most = LIMIT_ROWS, .folded = true},
            OPTION_OF,
            OPTION_NOISE,
            OPTION_SEED,
            OPTION_AS,
            {0},
        },
    .role = ROLE_VERDICT,
    .takes = TAKES_MISSING | TAKES_WEIGHTS | TAKES_DISTANCES | TAKES_NOMINAL,
    .follows_subject = true,
    .run = run,
};
