#include "../editing.h"

#include "base/text.h"
#include "score_key.h"
#include "score_reliability.h"
#include "table/summary.h"
#include "writeup/prose.h"

enum {
    ITEMS_SHOWN = 50,
};

static const double usual_least_alpha = 0.695; /* which rounds to .70 */

static void report_items(Call *call, const Column *column, const ScoringKey *key,
                         const Scoring *scoring, const ScoreReliability *reliability) {
    SCRATCH(scratch);
    double *correlations = NULL;
    double *alphas = NULL;
    size_t correlation_count = 0;
    size_t alpha_count = 0;
    Grid *grid = report_grid(call->report, "items", NULL);
    grid_caption(grid,
                 arena_format(call->arena, "Item statistics, for the %s score",
                              editing_mention(call, column)),
                 arena_format(call->arena, "From the %s that had %s.",
                              text_count(scratch, reliability->rows, "row"), reliability->answers));
    grid_column(grid, "item", GRID_TEXT, 0);
    grid_column(grid, "mean", GRID_FIXED, 2);
    grid_column(grid, "SD", GRID_FIXED, 2);
    grid_column(grid, "r with the rest", GRID_BOUNDED, 2);
    grid_column(grid, "alpha if dropped", GRID_BOUNDED, 2);
    grid_show_at_most(grid, ITEMS_SHOWN);

    for (size_t item = 0; item < key->items.count; item++) {
        const ItemAnalysis *analysis = &scoring->items[item];
        grid_text(grid,
                  arena_format(scratch, "%s%s", mention_column(scratch, key->items.columns[item]),
                               key->reversed[item] ? " (reversed)" : ""));
        grid_number(grid, analysis->mean);
        grid_number(grid, analysis->sd);
        grid_number(grid, analysis->correlation);
        grid_number(grid, analysis->alpha_without);
        ARENA_APPEND(call->arena, correlations, correlation_count, analysis->correlation);
        ARENA_APPEND(call->arena, alphas, alpha_count, analysis->alpha_without);
    }
    report_texts(call->report, "names", column_list_names(call->arena, &key->items),
                 key->items.count);
    report_numbers(call->report, "item_total", correlations, correlation_count);
    report_numbers(call->report, "alpha_if_dropped", alphas, alpha_count);
}

static void warn_of_contrary_items(Call *call, const Column *score, const ScoringKey *key,
                                   const Scoring *scoring) {
    SCRATCH(scratch);
    const Column **contrary = NULL;
    size_t count = 0;
    for (size_t item = 0; item < key->items.count; item++) {
        if (scoring->items[item].correlation < 0) {
            ARENA_APPEND(scratch, contrary, count, key->items.columns[item]);
        }
    }
    if (count > 0) {
        report_warn(call->report,
                    "%s%s %s negatively with the other items. Check the wording, and list the "
                    "items that are worded in reverse under reverse=. None is reversed for you.",
                    scoring->alpha < 0 ? "Alpha is negative, and " : "",
                    column_list_text(scratch, &(ColumnList){count, contrary}),
                    count == 1 ? "correlates" : "correlate");
        report_prose(
            call->report, PROSE_MEASURES,
            "Caution: In the %s score, %s correlated negatively with the other items.",
            mention_column(scratch, score),
            prose_list(scratch, mention_columns(scratch, &(ColumnList){count, contrary}), count));
    }
}

/* "the sum of 5 items (A1 reversed)", and so on. */
static const char *describe_key(Call *call, const ScoringKey *key, const ColumnList *reversed) {
    Arena *arena = call->arena;
    const bool partial = key->least_answered < key->items.count;
    BUFFER(text);
    buffer_format(text, "the %s of %s",
                  key->rule == SCORE_MEAN ? "mean"
                  : partial               ? "prorated sum"
                                          : "sum",
                  text_count(arena, key->items.count, "item"));
    if (reversed->count > 0) {
        buffer_format(text, " (%s reversed on the range %s to %s)",
                      column_list_text(arena, reversed), number_exact(key->low).text,
                      number_exact(key->high).text);
    }
    if (partial) {
        buffer_format(text, ", given at least %s",
                      text_count(arena, key->least_answered, "answer"));
    }
    return buffer_keep(text, arena);
}

static const char *describe_reversal(const ScoringKey *key, Arena *arena) {
    const char **names = NULL;
    size_t count = 0;
    for (size_t item = 0; item < key->items.count; item++) {
        if (key->reversed[item]) {
            ARENA_APPEND(arena, names, count, mention_column(arena, key->items.columns[item]));
        }
    }
    return count == 0 ? ""
                      : arena_format(arena, ", with %s reversed on a scale of %s to %s",
                                     prose_names(arena, names, count), number_exact(key->low).text,
                                     number_exact(key->high).text);
}

static void write_up(Call *call, const Column *column, const ScoringKey *key, double alpha,
                     const ScoreReliability *reliability, const Summary *summary) {
    SCRATCH(scratch);
    Report *report = call->report;
    const bool partial = key->least_answered < key->items.count;
    const char *sum = partial ? "prorated sum" : "sum";
    report_prose(report, PROSE_MEASURES,
                 "The %s score was the %s of %s%s%s (n = %s, M = %s, SD = %s%s%s).",
                 editing_mention(call, column), key->rule == SCORE_MEAN ? "mean" : sum,
                 prose_columns(scratch, &key->items), describe_reversal(key, scratch),
                 partial ? arena_format(scratch, ", given at least %s",
                                        prose_count(scratch, key->least_answered, "answer"))
                         : "",
                 number_grouped(summary->count).text, number_fixed(summary->mean, 2).text,
                 number_fixed(summary->sd, 2).text, isnan(alpha) ? "" : ", ",
                 score_reliability_figures(alpha, reliability, scratch));
}

static void caution_if_low(Report *report, double alpha) {
    if (alpha < usual_least_alpha) {
        report_prose(report, PROSE_MEASURES,
                     "An alpha below .70 is low by convention, so such a score should be read with "
                     "caution.");
    }
}

/* With the mean and the SD under the weights in use. */
static Status summarise(Call *call, const Column *column, Summary *summary) {
    const Weighting *weighting = &call->state->choice.preparation.weighting;
    *summary = summary_of(column, call_rows(call));
    if (weighting->column == NULL) {
        return STATUS_OK;
    }
    SCRATCH(scratch);
    RowSet rows;
    Observed observed;
    TRY(weights_select_rows(weighting, call_rows(call), scratch, &rows, call->error));
    TRY(weights_observe(weighting, column, rows, scratch, &observed, call->error));
    summary->mean = observed.count > 0 ? observed_mean(&observed) : (double)NAN;
    summary->sd = observed.count > 0 ? observed_sd(&observed) : (double)NAN;
    return STATUS_OK;
}

static Status report_score(Call *call, const char *deed, const Column *column,
                           const ScoringKey *key, const Scoring *scoring,
                           const ScoreReliability *reliability) {
    Report *report = call->report;
    Summary summary;
    TRY(summarise(call, column, &summary));
    const char *moments =
        arena_format(call->arena, "M = %s, SD = %s", number_fixed(summary.mean, 2).text,
                     number_fixed(summary.sd, 2).text);

    report_number(report, "mean", summary.mean);
    report_number(report, "sd", summary.sd);
    report_count(report, "rows", summary.count);
    report_count(report, "missing", summary.missing);
    report_count(report, "complete", scoring->complete_rows);
    report_say(report, "%s %s, %s: %s.", deed, names_quote(call->arena, column->name),
               column->description, moments);
    write_up(call, column, key, scoring->alpha, reliability, &summary);
    score_reliability_report(call, scoring->alpha, reliability);
    caution_if_low(report, scoring->alpha);
    report_aside(report,
                 "Scored %s of %s; %s had too few answers (min_items=%zu). Reliability and the "
                 "table use the %s with %s.",
                 number_grouped(summary.count).text,
                 text_count(call->arena, call_rows(call).count, "row"),
                 number_grouped(summary.missing).text, key->least_answered,
                 number_grouped(reliability->rows).text, reliability->answers);
    if (key->rule == SCORE_SUM && scoring->partial_rows > 0) {
        report_warn(report, "In %s the sum is prorated: the mean of the answers given, times %zu.",
                    text_count(call->arena, scoring->partial_rows, "row"), key->items.count);
    }
    if (summary.count == 0) {
        report_warn(report, "No row has enough answers for a score. Lower min_items.");
    }
    return STATUS_OK;
}

static Status run(Call *call) {
    const char *name;
    ScoringKey key;
    ColumnList reversed;
    TRY(call_require_rows(call));
    TRY(editing_new_name(call, "name", &name));
    TRY(score_key_read(call, name, &key, &reversed));

    Scoring scoring;
    TRY(scoring_run(&key, call_rows(call), call->arena, &scoring, call->task));
    ScoreReliability reliability;
    TRY(score_reliability_measure(call, &key, &scoring, &reliability));
    Column *column =
        column_of_numbers(call->arena, name, scoring.scores, call->state->dataset->table.rows);
    Lineage *lineage = lineage_of(call->arena, &key.items);
    ScaleItem *items = ARENA_ARRAY(call->arena, ScaleItem, key.items.count);
    TRY(arena_check(call->arena, call->error));
    for (size_t item = 0; item < key.items.count; item++) {
        items[item] = (ScaleItem){key.items.columns[item]->variable, key.reversed[item]};
    }
    lineage->items = items;
    lineage->item_count = key.items.count;
    column->lineage = lineage;
    column->description = describe_key(call, &key, &reversed);
    const char *deed;
    TRY(editing_put(call, column, &deed));

    TRY(report_score(call, deed, column, &key, &scoring, &reliability));
    report_items(call, column, &key, &scoring, &reliability);
    warn_of_contrary_items(call, column, &key, &scoring);
    return STATUS_OK;
}

const Command command_score = {
    .name = "score",
    .menu = MENU_DATA,
    .question = QUESTION_COMPUTING,
    .summary = "Add up items into a scale, with its reliability",
    .help = "Makes a column of each row's sum or mean of the items, and reports Cronbach's alpha, "
            "McDonald's omega, ordinal alpha, "
            "each item's correlation with the rest, and alpha if it were dropped. Reversal uses "
            "the declared range and leaves the items unchanged. With min_items, a sum over fewer "
            "answers is prorated.",
    .example = "open sample:bfi; score agreeable A1:A5 reverse=A1 range=1..6",
    .keys = "alpha, alpha_interval, omega, omega_interval, ordinal_alpha, mean, sd, rows, missing, "
            "complete, names, item_total, alpha_if_dropped",
    .options =
        (const Option[]){
            {"name", OPTION_TEXT, "The new column", .positional = true, .required = true},
            {"items", OPTION_COLUMNS, "The scale's items", .positional = true, .required = true},
            {"by", OPTION_CHOICE, "How answers combine", "sum", .choices = CHOICES("sum", "mean")},
            {"reverse", OPTION_COLUMNS, "The items that are worded in reverse"},
            {"range", OPTION_TEXT, "The lowest and highest possible answer, such as 1..7"},
            {"min_items", OPTION_INTEGER, "Answers needed for a score, if not all", .least = 1},
            {0},
        },
    .needs_real_data = true,
    .prepares = true,
    .takes = TAKES_MISSING | TAKES_WEIGHTS,
    .role = ROLE_SCORING,
    .run = run,
};
