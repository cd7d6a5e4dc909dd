/* An outcome that is an amount. */
#include "base/macros.h"
#include "base/text.h"
#include "parts.h"
#include "table/summary.h"
#include "writeup/prose.h"

enum {
    GROUPS_IN_WORDS = 6,
    GROUPS_SHOWN = 20,
    MOST_DECIMALS = 20,
};

Status numbers_measure(Call *call, const Membership *membership, Outcome *outcome) {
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
    TRY(outcome_welch(membership, values, call->arena, &outcome->welch, call->error));
    if (outcome->welch.compared < 2) {
        return FAIL(call->error,
                    "A comparison needs two groups with at least two values of %s each, and %s has "
                    "%zu. Choose other groups or another column.",
                    column->name, outcome->members->side.judged.name, outcome->welch.compared);
    }
    return STATUS_OK;
}

int numbers_decimals(const Outcome *outcome) {
    double widest = 0;
    for (size_t group = 0; group < outcome->members->membership.groups; group++) {
        widest = fmax(widest, outcome->welch.groups[group].deviation);
    }
    int decimals = 2;
    for (; widest > 0 && widest < 0.1 && decimals < MOST_DECIMALS; widest *= 10) {
        decimals++;
    }
    return decimals;
}

static const char *test_words(const Welch *welch, Arena *arena) {
    return arena_format(arena, "F(%.0f, %.2f) = %.2f, %s", welch->upper_degrees,
                        welch->lower_degrees, welch->statistic, prose_p(arena, welch->p));
}

static void write_up(Call *call, const Outcome *outcome) {
    const Welch *welch = &outcome->welch;
    const char *means[GROUPS_IN_WORDS];
    const size_t groups = outcome->members->membership.groups;
    const int decimals = numbers_decimals(outcome);
    size_t count = 0;
    for (size_t group = 0; groups <= GROUPS_IN_WORDS && group < groups; group++) {
        const GroupMean *mean = &welch->groups[group];
        if (mean->count > 1) {
            const char *spread = isnan(mean->deviation)
                                     ? ""
                                     : arena_format(call->arena, " (SD = %s)",
                                                    number_fixed(mean->deviation, decimals).text);
            means[count++] =
                arena_format(call->arena, "%s%s in %s", number_fixed(mean->mean, decimals).text,
                             spread, members_prose_name(call, outcome->members, group + 1));
        }
    }
    report_prose(call->report, PROSE_RESULTS,
                 "The difference in %s between %s was %s, %s, %seta squared = %s.",
                 outcome_mention(outcome), members_phrase(call, outcome->members),
                 outcome_finding(outcome).size, test_words(welch, call->arena),
                 welch->corrected ? "corrected " : "", number_bounded(welch->eta_squared, 3).text);
    if (count > 0) {
        report_prose(call->report, PROSE_RESULTS, "Mean %s was %s.", outcome_mention(outcome),
                     prose_list(call->arena, means, count));
    }
}

static void record_means(Call *call, const Outcome *outcome, Report *values) {
    static const char *const keys[] = {"means", "sds", "low", "high"};
    const size_t groups = outcome->members->membership.groups;
    const Matrix lists = matrix_create(call->arena, groups, COUNT_OF(keys));
    for (size_t group = 0; lists.values != NULL && group < groups; group++) {
        const GroupMean *mean = &outcome->welch.groups[group];
        const double cells[] = {mean->mean, mean->deviation, mean->low, mean->high};
        for (size_t key = 0; key < COUNT_OF(keys); key++) {
            lists.values[key * groups + group] = cells[key];
        }
    }
    for (size_t key = 0; lists.values != NULL && key < COUNT_OF(keys); key++) {
        report_numbers(values, keys[key], lists.values + key * groups, groups);
    }
}

static void warn_of_negative_variance(Call *call, const Outcome *outcome) {
    const Welch *welch = &outcome->welch;
    for (size_t group = 0; welch->corrected && group < outcome->members->membership.groups;
         group++) {
        if (isnan(welch->groups[group].deviation)) {
            report_warn(
                call->report,
                "The correction leaves a class with a negative variance of %s, and so "
                "without an SD or d. The classes may be too uncertain for it, or that column "
                "tied to the features directly, and the differences then come out too large. "
                "Compare with correct=no.",
                outcome_mention(outcome));
            return;
        }
    }
}

void numbers_record(Call *call, const Outcome *outcome, Report *values) {
    record_means(call, outcome, values);
    warn_of_negative_variance(call, outcome);
    if (!outcome->welch.has_constant_group) {
        if (outcome->circular == NULL) {
            write_up(call, outcome);
        }
        return;
    }
    if (outcome->circular == NULL) {
        report_prose(call->report, PROSE_RESULTS,
                     "The difference in %s between %s could not be tested.",
                     outcome_mention(outcome), members_phrase(call, outcome->members));
    }
    report_warn(call->report,
                "%s does not vary within a group, so Welch's test is undefined. If its values are "
                "categories, add kind=categories.",
                outcome_mention(outcome));
}

void numbers_say(Call *call, const Outcome *outcome) {
    const Welch *welch = &outcome->welch;
    if (!isnan(welch->eta_squared)) {
        report_say(call->report, "The groups of %s account for %.1f%% of the variance in %s.",
                   outcome->members->side.judged.mention, 100 * welch->eta_squared,
                   outcome_mention(outcome));
        report_say(call->report, "That is a %s difference (eta squared %s).",
                   outcome_finding(outcome).size, number_bounded(welch->eta_squared, 3).text);
    }
    if (!welch->has_constant_group && outcome->circular == NULL) {
        report_say(call->report, "Welch's ANOVA: %s.", test_words(welch, call->arena));
    }
}

static Grid *begin_grid(Call *call, const Outcomes *outcomes, int decimals) {
    const bool several = outcomes->count > 1;
    Grid *grid = report_grid(call->report, "means", several ? "Means" : NULL);
    grid_caption(grid,
                 arena_format(call->arena, "Mean %s with 95%% confidence intervals",
                              several ? "of each outcome" : outcome_mention(outcomes->items)),
                 NULL);
    if (several) {
        grid_column(grid, "outcome", GRID_TEXT, 0);
    }
    grid_column(grid, judged_heading(call->arena, &outcomes->members.side.judged), GRID_TEXT, 0);
    grid_column(grid, "rows", GRID_COUNT, 0);
    grid_column(grid, "mean", GRID_FIXED, decimals);
    grid_column(grid, "SD", GRID_FIXED, decimals);
    grid_column(grid, "95% from", GRID_FIXED, decimals);
    grid_column(grid, "to", GRID_FIXED, decimals);
    grid_show_at_most(grid, GROUPS_SHOWN);
    return grid;
}

void numbers_tabulate(Call *call, const Outcomes *outcomes) {
    const Outcome *end = outcomes->items + outcomes->count;
    int decimals = 0;
    for (const Outcome *outcome = outcomes->items; outcome < end; outcome++) {
        if (!outcome->is_categories && numbers_decimals(outcome) > decimals) {
            decimals = numbers_decimals(outcome);
        }
    }
    if (decimals == 0) {
        return;
    }

    const size_t groups = outcomes->members.membership.groups;
    Grid *grid = begin_grid(call, outcomes, decimals);
    for (const Outcome *outcome = outcomes->items; outcome < end; outcome++) {
        for (size_t group = 0; !outcome->is_categories && group < groups; group++) {
            const GroupMean *mean = &outcome->welch.groups[group];
            const double cells[] = {(double)mean->count, mean->mean, mean->deviation, mean->low,
                                    mean->high};
            if (outcomes->count > 1) {
                grid_text(grid, outcome_mention(outcome));
            }
            grid_text(grid, members_mention(call, &outcomes->members, group + 1));
            grid_numbers(grid, cells, COUNT_OF(cells));
        }
        if (!outcome->is_categories && outcome->welch.compared < groups) {
            report_aside(call->report, "Left out for having under two values%s%s: %s.",
                         outcomes->count > 1 ? " of " : "",
                         outcomes->count > 1 ? outcome_mention(outcome) : "",
                         text_count(call->arena, groups - outcome->welch.compared, "group"));
        }
    }
}
