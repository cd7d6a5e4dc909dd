#include "base/text.h"
#include "kind.h"
#include "num/significance.h"
#include "parts.h"

enum {
    OUTCOMES_SHOWN = 30,
    OUTCOMES_NAMED = 6,
};

static const double usual_level = 0.05;

/* The correction supposes that the column is tied to the features through the classes alone, which
 * a circular one is not. */
static Status measure(Call *call, const Column *column, Outcome *outcome) {
    const Members *members = outcome->members;
    outcome->crossed.sides[0] = members->side;
    outcome->crossed.sides[1].judged = (Judged){
        .name = column->name, .mention = mention_column(call->arena, column), .column = column};
    TRY(members_admit(call, members, column, &outcome->circular));

    Membership membership = members->membership;
    if (outcome->circular != NULL) {
        membership.errors = (Matrix){0};
    }
    return outcome->is_categories ? categories_measure(call, &membership, outcome)
                                  : numbers_measure(call, &membership, outcome);
}

static void warn(Call *call, const Outcome *outcome) {
    if (outcome->circular != NULL) {
        report_warn(call->report,
                    "This is circular: %s %s, so the groups differ on it by construction and there "
                    "is no p-value. Choose a column that the clustering never saw.",
                    outcome_mention(outcome), outcome->circular);
        report_prose(call->report, PROSE_RESULTS, "No test of %s across %s is reported.",
                     outcome_mention(outcome), members_phrase(call, outcome->members));
    } else if (membership_is_uncertain(&outcome->members->membership) &&
               !outcome_finding(outcome).corrected) {
        report_warn(call->report,
                    "Some class has too few values of %s to allow for uncertain membership, so its "
                    "differences are those of the assigned groups, and may be too small.",
                    outcome_mention(outcome));
    }
}

/* Gives the outcome's keys, as a report that holds nothing else. */
static Report record(Call *call, const Outcome *outcome, double adjusted_p) {
    const Finding finding = outcome_finding(outcome);
    Report values = {.arena = call->arena};
    report_text(&values, "name", outcome->crossed.sides[1].judged.name);
    report_text(&values, "test", finding.test);
    report_number(&values, "statistic", finding.statistic);
    report_number(&values, "p", finding.p);
    report_number(&values, "p_holm", adjusted_p);
    report_number(&values, "effect", finding.effect);
    report_number(&values, "assigned_effect", finding.assigned_effect);
    report_value(&values, value_truth("corrected", finding.corrected));
    report_value(&values, value_truth("circular", outcome->circular != NULL));
    report_numbers(&values, "df", finding.degrees, finding.degree_count);

    warn(call, outcome);
    (outcome->is_categories ? categories_record : numbers_record)(call, outcome, &values);
    report_count(&values, "rows", finding.rows);
    members_note_rows(call, outcome->members, finding.rows);
    report_value(&values, contrasts_value(call, outcome));
    call->facts.checks |= isnan(finding.p) ? 0 : CHECK_VALIDATION;
    return values;
}

static void list_key(Call *call, const char *key, const Value *records, size_t count) {
    Value *items = NULL;
    size_t found = 0;
    for (const Value *record = records; record < records + count; record++) {
        const Value *item = value_find(record->items, record->count, key);
        if (item != NULL) {
            ARENA_APPEND(call->arena, items, found, *item);
        }
    }
    report_value(call->report, value_list(call->arena, key, items, found));
}

static void report_values(Call *call, const Outcomes *outcomes, const double *adjusted) {
    Value *records = NULL;
    size_t count = 0;
    for (size_t index = 0; index < outcomes->count; index++) {
        const Report values = record(call, &outcomes->items[index], adjusted[index]);
        ARENA_APPEND(call->arena, records, count,
                     value_record(call->arena, NULL, values.values, values.value_count));
        /* The first key is the column's name, which the command has given already. */
        for (size_t key = 1; outcomes->count == 1 && key < values.value_count; key++) {
            report_value(call->report, values.values[key]);
        }
    }
    if (count > 1) {
        list_key(call, "statistic", records, count);
        list_key(call, "p", records, count);
        list_key(call, "effect", records, count);
    }
    report_value(call->report, value_list(call->arena, "outcomes", records, count));
}

static void tabulate_tests(Call *call, const Outcomes *outcomes, const double *adjusted) {
    Grid *grid = report_grid(call->report, "tests", NULL);
    grid_caption(
        grid, "Tests of each outcome",
        arena_format(
            call->arena,
            "F is Welch's, and its effect is eta squared; that of chi-square is Cram\u00e9r's "
            "V. The last p is adjusted by Holm's method for all the outcomes.%s",
            outcomes_are_corrected(outcomes) ? " The tests compare the assigned groups, while the "
                                               "effects are corrected for classification error."
                                             : ""));
    grid_column(grid, "outcome", GRID_TEXT, 0);
    grid_column(grid, "rows", GRID_COUNT, 0);
    grid_column(grid, "test", GRID_TEXT, 0);
    grid_column(grid, "statistic", GRID_FIXED, 2);
    grid_column(grid, "effect", GRID_BOUNDED, 3);
    grid_column(grid, "p", GRID_P, 3);
    grid_column(grid, "Holm p", GRID_P, 3);
    grid_show_at_most(grid, OUTCOMES_SHOWN);

    for (size_t index = 0; index < outcomes->count; index++) {
        const Outcome *outcome = &outcomes->items[index];
        const Finding finding = outcome_finding(outcome);
        grid_text(grid, outcome_mention(outcome));
        grid_number(grid, (double)finding.rows);
        grid_text(grid, isnan(finding.statistic) ? ""
                        : outcome->is_categories
                            ? arena_format(call->arena, "chi-square(%.0f)", finding.degrees[0])
                            : arena_format(call->arena, "F(%.0f, %.1f)", finding.degrees[0],
                                           finding.degrees[1]));
        grid_numbers(grid, (double[]){finding.statistic, finding.effect, finding.p}, 3);
        grid_number(grid, adjusted[index]);
    }
}

static void say_several(Call *call, const Outcomes *outcomes, const double *adjusted) {
    const char **differing = NULL;
    size_t count = 0;
    size_t tested = 0;
    for (size_t index = 0; index < outcomes->count; index++) {
        tested += isnan(adjusted[index]) ? 0 : 1;
        if (adjusted[index] < usual_level) {
            ARENA_APPEND(call->arena, differing, count, outcome_mention(&outcomes->items[index]));
        }
    }
    report_say(call->report, "The groups of %s differ on %zu of %s tested%s%s.",
               outcomes->members.side.judged.mention, count,
               text_count(call->arena, tested, "column"), count > 0 ? ": " : "",
               text_list(call->arena, differing, count, "and", OUTCOMES_NAMED));
    report_say(call->report, "That is at p < .05, allowing for the number of tests.");
    tabulate_tests(call, outcomes, adjusted);
}

static void explain_correction(Call *call, const Outcomes *outcomes) {
    const Outcome *first = outcomes->items;
    report_aside(
        call->report, "Estimates and pairs allow for uncertain membership (the BCH method).%s",
        outcomes->count > 1
            ? ""
            : arena_format(call->arena, " Without that, %s would be %s.",
                           first->is_categories ? "V" : "eta squared",
                           number_bounded(outcome_finding(first).assigned_effect, 3).text));
    report_prose(call->report, PROSE_ANALYSIS,
                 "Estimates for the classes, effect sizes and pairwise comparisons were corrected "
                 "for classification error by the BCH method (Bolck et al., 2004; Bakk & Vermunt, "
                 "2016), with modal assignment and sandwich standard errors. Overall tests "
                 "compared the assigned groups, which are alike exactly when the classes are.");
    report_cite(call->report,
                "Bolck, A., Croon, M., & Hagenaars, J. (2004). Estimating latent structure models "
                "with categorical variables: One-step versus three-step estimators. *Political "
                "Analysis, 12*(1), 3-27.");
    report_cite(call->report,
                "Bakk, Z., & Vermunt, J. K. (2016). Robustness of stepwise latent class modeling "
                "with continuous distal outcomes. *Structural Equation Modeling, 23*(1), 20-31.");
}

static void write_up_tests(Call *call, const Members *members, bool means, bool shares) {
    if (means) {
        report_prose(call->report, PROSE_ANALYSIS,
                     "Differences in means were tested by Welch's (1951) analysis of variance.");
        report_cite(call->report,
                    "Welch, B. L. (1951). On the comparison of several mean values: An "
                    "alternative approach. *Biometrika, 38*(3/4), 330-336.");
    }
    if (shares) {
        report_prose(call->report, PROSE_ANALYSIS,
                     "Associations with categories were tested by Pearson's chi-square test%s.",
                     membership_has_sampling_weights(&members->membership)
                         ? ", with a first-order Rao-Scott correction"
                         : "");
    }
}

static void explain(Call *call, const Outcomes *outcomes) {
    bool tested[2] = {false, false};
    bool circular = true;
    for (size_t index = 0; index < outcomes->count; index++) {
        const Outcome *outcome = &outcomes->items[index];
        tested[outcome->is_categories] |= !isnan(outcome_finding(outcome).p);
        circular &= outcome->circular != NULL;
    }

    write_up_tests(call, &outcomes->members, tested[false], tested[true]);
    if (outcomes_are_corrected(outcomes)) {
        explain_correction(call, outcomes);
    }
    if (outcomes->members.side.judged.result != NULL && !circular) {
        report_aside(call->report, "Slices of one cloud differ on outcomes too, so this does not "
                                   "show that the groups are distinct; verdict asks that.");
    }
}

static Status report_outcomes(Call *call, const Outcomes *outcomes) {
    double *adjusted = ARENA_ARRAY(call->arena, double, outcomes->count);
    TRY(arena_check(call->arena, call->error));
    for (size_t index = 0; index < outcomes->count; index++) {
        adjusted[index] = outcome_finding(&outcomes->items[index]).p;
    }
    TRY(significance_holm(adjusted, outcomes->count, call->error));

    report_values(call, outcomes, adjusted);
    if (outcomes->count > 1) {
        say_several(call, outcomes, adjusted);
    } else {
        (outcomes->items->is_categories ? categories_say : numbers_say)(call, outcomes->items);
    }
    numbers_tabulate(call, outcomes);
    categories_tabulate(call, outcomes);
    contrasts_tabulate(call, outcomes);
    explain(call, outcomes);
    return STATUS_OK;
}

static Status run(Call *call) {
    Outcomes *outcomes = ARENA_NEW(call->arena, Outcomes);
    TRY(arena_check(call->arena, call->error));
    ColumnList columns;
    bool *categories;
    TRY(members_take(call, &outcomes->members));
    TRY(call_columns(call, "column", &columns));
    TRY(kind_find_categories(call, &columns, &categories));
    outcomes->count = columns.count;
    outcomes->items = ARENA_ARRAY(call->arena, Outcome, columns.count);
    TRY(arena_check(call->arena, call->error));

    task_stage(call->task, "comparing the groups");
    for (size_t index = 0; index < columns.count; index++) {
        Outcome *outcome = &outcomes->items[index];
        *outcome = (Outcome){.members = &outcomes->members, .is_categories = categories[index]};
        TRY(task_progress(call->task, index, columns.count));
        TRY(measure(call, columns.columns[index], outcome));
    }
    TRY(report_outcomes(call, outcomes));
    kind_explain(call, &columns, categories);

    Result *result;
    TRY(members_begin_result(call, &outcomes->members, &columns, &result));
    RESULT_KEEP(result, Outcomes, outcomes);
    result->plots = outcome_plots(outcomes);
    return STATUS_OK;
}

const Command command_outcome = {
    .name = "outcome",
    .menu = MENU_JUDGE,
    .question = QUESTION_RELATIONS,
    .topic = {.heading = "Differences on another variable"},
    .summary = "Whether the clusters differ on other columns",
    .help = "Compares the clusters, all together and in pairs, on columns that did not build them. "
            "Numbers get Welch's ANOVA, with means, 95% intervals and eta squared; categories get "
            "chi-square and Cramer's V. Text, two-valued codes and labelled groups are categories, "
            "and ratings are numbers. Where rows have probabilities, the BCH method allows for "
            "uncertain membership. A column that went into the features, or was made from them, is "
            "flagged as circular and gets no p-value.",
    .example = "kmeans k=3; outcome island",
    .keys = "test, statistic, p, effect, df, rows, circular, assigned_effect, corrected, p_holm, "
            "contrasts, means, sds, low and high, or table and shares; outcomes lists all that for "
            "each column, and with several, statistic, p and effect are lists",
    .options =
        (const Option[]){
            {"column", OPTION_COLUMNS, "The columns to compare the groups on", .positional = true,
             .required = true},
            OPTION_KIND,
            OPTION_CATEGORIES,
            OPTION_CORRECT,
            OPTION_OF,
            OPTION_NOISE,
            OPTION_AS,
            {0},
        },
    .takes = TAKES_MISSING | TAKES_WEIGHTS | TAKES_NOMINAL,
    .run = run,
};
