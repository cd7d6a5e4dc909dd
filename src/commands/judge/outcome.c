#include "learn/judge/outcome.h"
#include "table/personal.h"

#include "base/text.h"
#include "commands/circular.h"
#include "crossed.h"
#include "outcome_kind.h"
#include "plot/charts.h"
#include "table/summary.h"
#include "writeup/prose.h"

enum {
    GROUPS_IN_WORDS = 6,
    GROUPS_SHOWN = 20,
    MOST_DECIMALS = 20,
};

static const double fewest_expected = 5;

typedef struct Outcome {
    Crossed crossed;      /* the groups are its first side, and the column its second */
    const char *circular; /* why a test would prove nothing, or NULL */
    Welch welch;
} Outcome;

/* By Cohen's conventions, given the three bounds. */
static const char *size_words(double effect, double small, double medium, double large) {
    if (effect >= medium) {
        return effect >= large ? "large" : "medium";
    }
    return effect >= small ? "small" : "negligible";
}

static const char *column_name(const Outcome *outcome) {
    return outcome->crossed.sides[1].judged.mention;
}

static const char *groups_name(const Outcome *outcome) {
    return outcome->crossed.sides[0].judged.mention;
}

static const char *drawn_name(const PlotRequest *request, size_t side, Figure *figure) {
    const Outcome *outcome = RESULT_DETAIL(request->result, Outcome);
    return judged_present_name(request->state, &outcome->crossed.sides[side].judged, figure->arena);
}

static const char *groups_phrase(const Call *call, const Outcome *outcome) {
    const Judged *judged = &outcome->crossed.sides[0].judged;
    return arena_format(call->arena, "%s%s", judged->result != NULL ? "the clusters of " : "",
                        judged_prose(call->arena, judged));
}

static void report_test(Call *call, const Outcome *outcome, const char *test, double statistic,
                        double p, double effect) {
    report_text(call->report, "test", test);
    report_number(call->report, "statistic", statistic);
    report_number(call->report, "p", outcome->circular == NULL ? p : (double)NAN);
    report_number(call->report, "effect", effect);
    report_value(call->report, value_truth("circular", outcome->circular != NULL));

    if (outcome->circular != NULL) {
        report_warn(call->report,
                    "This is circular: %s %s, so the groups differ on it by construction and there "
                    "is no p-value. Choose a column that the clustering never saw.",
                    column_name(outcome), outcome->circular);
        report_prose(call->report, PROSE_RESULTS, "No test of %s across %s is reported.",
                     column_name(outcome), groups_phrase(call, outcome));
    } else if (!isnan(p)) {
        call->facts.checks |= CHECK_VALIDATION;
    }
}

/* ---- Numbers */

static const char *group_name(const State *state, const Outcome *outcome, size_t label,
                              Arena *arena) {
    const CrossedSide *side = &outcome->crossed.sides[0];
    return side->judged.result != NULL
               ? results_cluster_name(state, side->judged.result, label, arena)
               : side->names[label];
}

static const char *mention_group(const Call *call, const Outcome *outcome, size_t label) {
    return judged_mention_group(call->arena, &outcome->crossed.sides[0].judged, label,
                                group_name(call->state, outcome, label, call->arena));
}

static Status draw_means(const PlotRequest *request, Figure *figure) {
    const Outcome *outcome = RESULT_DETAIL(request->result, Outcome);
    const size_t groups = outcome->crossed.sides[0].clustering.clusters;
    const char **names = ARENA_ARRAY(figure->arena, const char *, groups);
    TRY(arena_check(figure->arena, &request->task->error));

    for (size_t group = 0; group < groups; group++) {
        const GroupMean *mean = &outcome->welch.groups[group];
        const double at = (double)group;
        names[group] = group_name(request->state, outcome, group + 1, figure->arena);
        figure_add_interval(figure, &(PlotInterval){.at = at,
                                                    .low = mean->low,
                                                    .high = mean->high,
                                                    .middle = (double)NAN,
                                                    .horizontal = true});
        figure_add_marker(figure, &(PlotMarker){.x = mean->mean, .y = at, .group = group + 1});
    }
    figure_name_axis(figure, &figure->y, names, groups);
    figure->title = arena_format(figure->arena, "%s by %s: means and 95%% intervals",
                                 drawn_name(request, 1, figure), drawn_name(request, 0, figure));
    figure->x.label = drawn_name(request, 1, figure);
    if (outcome->circular != NULL) {
        figure_add_note(figure, "circular: this column built the groups");
    }
    return STATUS_OK;
}

/* Two, or as many as show two digits of the widest group's SD. */
static int mean_decimals(const Outcome *outcome) {
    double widest = 0;
    for (size_t group = 0; group < outcome->crossed.sides[0].clustering.clusters; group++) {
        widest = fmax(widest, outcome->welch.groups[group].deviation);
    }
    int decimals = 2;
    for (; widest > 0 && widest < 0.1 && decimals < MOST_DECIMALS; widest *= 10) {
        decimals++;
    }
    return decimals;
}

static void report_means(Call *call, const Outcome *outcome) {
    const size_t groups = outcome->crossed.sides[0].clustering.clusters;
    double *means = ARENA_ARRAY(call->arena, double, groups);
    double *deviations = ARENA_ARRAY(call->arena, double, groups);
    if (means == NULL || deviations == NULL) {
        return;
    }
    Grid *grid = report_grid(call->report, "means", NULL);
    const int decimals = mean_decimals(outcome);
    grid_caption(
        grid,
        arena_format(call->arena, "Mean %s with 95%% confidence intervals", column_name(outcome)),
        NULL);
    grid_column(grid, judged_heading(call->arena, &outcome->crossed.sides[0].judged), GRID_TEXT, 0);
    grid_column(grid, "rows", GRID_COUNT, 0);
    grid_column(grid, "mean", GRID_FIXED, decimals);
    grid_column(grid, "SD", GRID_FIXED, decimals);
    grid_column(grid, "95% from", GRID_FIXED, decimals);
    grid_column(grid, "to", GRID_FIXED, decimals);
    grid_show_at_most(grid, GROUPS_SHOWN);

    for (size_t group = 0; group < groups; group++) {
        const GroupMean *mean = &outcome->welch.groups[group];
        const double cells[] = {(double)mean->count, mean->mean, mean->deviation, mean->low,
                                mean->high};
        grid_text(grid, mention_group(call, outcome, group + 1));
        grid_numbers(grid, cells, sizeof cells / sizeof *cells);
        means[group] = mean->mean;
        deviations[group] = mean->deviation;
    }
    report_numbers(call->report, "means", means, groups);
    report_numbers(call->report, "sds", deviations, groups);
    if (outcome->welch.compared < groups) {
        report_aside(call->report, "Left out for having under two values: %s.",
                     text_count(call->arena, groups - outcome->welch.compared, "group"));
    }
}

static void write_up_means(Call *call, const Outcome *outcome, const char *test) {
    const Welch *welch = &outcome->welch;
    const Judged *judged = &outcome->crossed.sides[0].judged;
    const char *means[GROUPS_IN_WORDS];
    const size_t groups = outcome->crossed.sides[0].clustering.clusters;
    const int decimals = mean_decimals(outcome);
    size_t count = 0;
    for (size_t group = 0; groups <= GROUPS_IN_WORDS && group < groups; group++) {
        const GroupMean *mean = &welch->groups[group];
        if (mean->count > 1) {
            means[count++] = arena_format(
                call->arena, "%s (SD = %s) in %s", number_fixed(mean->mean, decimals).text,
                number_fixed(mean->deviation, decimals).text,
                judged->result != NULL ? arena_format(call->arena, "Cluster %zu", group + 1)
                                       : mention_group(call, outcome, group + 1));
        }
    }
    report_prose(call->report, PROSE_ANALYSIS,
                 "Differences in means were tested by Welch's (1951) analysis of variance.");
    report_prose(call->report, PROSE_RESULTS,
                 "The difference in %s between %s was %s, %s, eta squared = %s.",
                 column_name(outcome), groups_phrase(call, outcome),
                 size_words(welch->eta_squared, 0.01, 0.06, 0.14), test,
                 number_bounded(welch->eta_squared, 3).text);
    if (count > 0) {
        report_prose(call->report, PROSE_RESULTS, "Mean %s was %s.", column_name(outcome),
                     prose_list(call->arena, means, count));
    }
    report_cite(call->report, "Welch, B. L. (1951). On the comparison of several mean values: An "
                              "alternative approach. *Biometrika, 38*(3/4), 330-336.");
}

static void report_welch(Call *call, const Outcome *outcome) {
    const Welch *welch = &outcome->welch;
    const NumberText effect = number_bounded(welch->eta_squared, 3);
    report_test(call, outcome, "welch", welch->statistic, welch->p, welch->eta_squared);
    report_numbers(call->report, "df", (double[]){welch->upper_degrees, welch->lower_degrees}, 2);
    report_count(call->report, "rows", welch->rows);

    if (!isnan(welch->eta_squared)) {
        report_say(call->report,
                   "The groups of %s account for %.1f%% of the variance in %s: a %s difference "
                   "(eta squared %s).",
                   groups_name(outcome), 100 * welch->eta_squared, column_name(outcome),
                   size_words(welch->eta_squared, 0.01, 0.06, 0.14), effect.text);
    }
    if (welch->has_constant_group) {
        if (outcome->circular == NULL) {
            report_prose(call->report, PROSE_RESULTS,
                         "The difference in %s between %s could not be tested.",
                         column_name(outcome), groups_phrase(call, outcome));
        }
        report_warn(call->report,
                    "%s does not vary within a group, so Welch's test is undefined. If its values "
                    "are categories, add kind=categories.",
                    column_name(outcome));
    } else if (outcome->circular == NULL) {
        const char *test =
            arena_format(call->arena, "F(%.0f, %.2f) = %.2f, %s", welch->upper_degrees,
                         welch->lower_degrees, welch->statistic, prose_p(call->arena, welch->p));
        report_say(call->report, "Welch's ANOVA: %s.", test);
        write_up_means(call, outcome, test);
    }
    report_means(call, outcome);
}

static Status test_numbers(Call *call, Outcome *outcome) {
    const Clustering *groups = &outcome->crossed.sides[0].clustering;
    const Column *column = outcome->crossed.sides[1].judged.column;
    const RowSet rows = call_rows(call);
    TRY(column_require_numbers(column, call->error));
    SCRATCH(scratch);
    double *values = ARENA_ARRAY(scratch, double, rows.count);
    TRY(arena_check(scratch, call->error));

    const bool varies = summary_varies(column, rows);
    const double constant = summary_extent(column, rows).min;
    for (size_t row = 0; row < rows.count; row++) {
        const double value = column->numbers[rows.rows[row]];
        values[row] = varies || isnan(value) ? value : constant;
    }
    TRY(outcome_welch(values, groups->labels, rows.count, groups->clusters, call->arena,
                      &outcome->welch, call->error));
    if (outcome->welch.compared < 2) {
        return FAIL(call->error,
                    "A comparison needs two groups with at least two values of %s each, and %s has "
                    "%zu. Choose other groups or another column.",
                    column->name, outcome->crossed.sides[0].judged.name, outcome->welch.compared);
    }
    report_welch(call, outcome);
    return STATUS_OK;
}

/* ---- Categories */

static Status draw_shares(const PlotRequest *request, Figure *figure) {
    const Outcome *outcome = RESULT_DETAIL(request->result, Outcome);
    figure->title = arena_format(figure->arena, "%s within each group of %s",
                                 drawn_name(request, 1, figure), drawn_name(request, 0, figure));
    if (outcome->circular != NULL) {
        figure_add_note(figure, "circular: this column built the groups");
    }
    return crossed_draw(request, &outcome->crossed, true, figure);
}

static void report_chi_square(Call *call, const Outcome *outcome, const ChiSquare *test) {
    const NumberText effect = number_bounded(test->cramers_v, 3);
    report_test(call, outcome, "chi-square", test->statistic, test->p, test->cramers_v);
    report_numbers(call->report, "df", &test->degrees, 1);

    report_say(call->report, "The link between the groups of %s and %s is %s (Cramer's V %s).",
               groups_name(outcome), column_name(outcome),
               size_words(test->cramers_v, 0.1, 0.3, 0.5), effect.text);
    if (outcome->circular == NULL) {
        const char *words =
            arena_format(call->arena, "chi-square(%.0f, N = %s) = %.2f, %s", test->degrees,
                         number_grouped(outcome->crossed.table.total).text, test->statistic,
                         prose_p(call->arena, test->p));
        report_say(call->report, "Pearson's %s.", words);
        report_prose(call->report, PROSE_ANALYSIS,
                     "Associations with categories were tested by Pearson's chi-square test.");
        report_prose(call->report, PROSE_RESULTS,
                     "The association of %s with %s was %s, %s, Cram\u00e9r's V = %s.",
                     column_name(outcome), groups_phrase(call, outcome),
                     size_words(test->cramers_v, 0.1, 0.3, 0.5), words, effect.text);
    }
    if (outcome->circular == NULL && test->least_expected < fewest_expected) {
        report_warn(
            call->report,
            "The smallest expected count is %s, under the usual 5, so the p-value is rough. "
            "Merge or filter out the rare categories.",
            number_fixed(fmin(test->least_expected, fewest_expected - 0.01), 2).text);
    }
    crossed_report(call, &outcome->crossed);
}

static Status test_categories(Call *call, Outcome *outcome) {
    TRY(crossed_label(call, &outcome->crossed.sides[1]));
    TRY(crossed_build(call, &outcome->crossed));

    const CrossedSide *sides = outcome->crossed.sides;
    const ChiSquare test = outcome_chi_square(&outcome->crossed.table);
    if (isnan(test.statistic)) {
        return FAIL(call->error,
                    "A comparison needs two groups and two categories, but %s has %zu and %s has "
                    "%zu. Choose other groups or another column.",
                    sides[0].judged.name, sides[0].count, sides[1].judged.name, sides[1].count);
    }
    report_chi_square(call, outcome, &test);
    return STATUS_OK;
}

/* ---- Both */

static const Legend means_legend = {.caption = "Group means and 95% confidence intervals of",
                                    .names_x = true};
static const Legend shares_legend = {.caption = "Percentages of each group by", .names_x = true};
static const PlotKind number_plots[] = {{"means", draw_means, &means_legend}, {0}};
static const PlotKind category_plots[] = {{"shares", draw_shares, &shares_legend}, {0}};

static Status run(Call *call) {
    Outcome *outcome = ARENA_NEW(call->arena, Outcome);
    TRY(arena_check(call->arena, call->error));
    CrossedSide *groups = &outcome->crossed.sides[0];
    const Column *column;
    TRY(judged_find(call, "of", &groups->judged));
    TRY(call_column(call, "column", &column));
    const Result *owner = results_owner(call->state, column);
    if (owner != NULL) {
        TRY(results_require_fresh(call->state, owner, call->error));
    }
    outcome->crossed.sides[1].judged = (Judged){
        .name = column->name, .mention = mention_column(call->arena, column), .column = column};
    TRY(circular_check(call, &groups->judged, column, &outcome->circular));
    if (personal_column(column)) {
        call_note_listed(call, column);
    }

    TRY(crossed_label(call, groups));
    for (size_t row = 0, rows = call_rows(call).count; row < rows; row++) {
        int32_t *label = &groups->clustering.labels[row];
        *label = *label > 0 ? *label : -1;
    }
    const bool categories = outcome_kind_is_categories(call, column);
    TRY(categories ? test_categories(call, outcome) : test_numbers(call, outcome));
    outcome_kind_explain(call, column, categories);
    if (groups->clustering.sizes[0] > 0) {
        report_aside(call->report, "Left out as noise: %s.",
                     text_count(call->arena, groups->clustering.sizes[0], "row"));
    }
    if (groups->judged.result != NULL && outcome->circular == NULL) {
        report_aside(call->report, "Slices of one cloud differ on outcomes too, so this does not "
                                   "show that the groups are distinct; verdict asks that.");
    }

    Result *result;
    TRY(call_begin_result(call, NULL, &result));
    judged_attach(&groups->judged, result);
    result_add_read(result, column);
    RESULT_KEEP(result, Outcome, outcome);
    result->plots = categories ? category_plots : number_plots;
    return STATUS_OK;
}

const Command command_outcome = {
    .name = "outcome",
    .menu = MENU_JUDGE,
    .topic = {.heading = "Differences on another variable"},
    .summary = "Whether the clusters differ on another column",
    .help = "Compares the clusters on a column that did not build them. Numbers get Welch's ANOVA, "
            "with means, 95% intervals and eta squared; categories get chi-square and Cramer's V. "
            "Text, two-valued codes and labelled groups are categories, and ratings are numbers. "
            "A column that went into the features, or was made from them, is flagged as circular "
            "and gets no p-value.",
    .example = "kmeans k=3; outcome island",
    .keys = "test, statistic, p, effect, df, rows, circular, means and sds, or table",
    .options =
        (const Option[]){
            {"column", OPTION_COLUMN, "The column to compare the groups on", .positional = true,
             .required = true},
            {"kind", OPTION_CHOICE, "How to read the column, if not by its values",
             .choices = CHOICES("numbers", "categories")},
            OPTION_OF,
            OPTION_NOISE,
            OPTION_AS,
            {0},
        },
    .run = run,
};
