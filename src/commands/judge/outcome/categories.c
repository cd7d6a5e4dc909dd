/* An outcome whose values name categories. */
#include "parts.h"
#include "writeup/prose.h"

enum {
    LINES_SHOWN = 20,
    MOST_GROUPS_ACROSS = 12,
};

static const double fewest_expected = 5;

/* The lines of a matrix of all the groups and categories that occur in the cross-table. */
static Matrix occurring(const Crossed *crossed, const Matrix *all, Arena *arena) {
    const CrossedSide *sides = crossed->sides;
    const Matrix part = matrix_create(arena, sides[0].count, sides[1].count);
    for (size_t cell = 0; part.values != NULL && cell < part.rows * part.columns; cell++) {
        part.values[cell] = matrix_row(all, sides[0].labels[cell / part.columns] -
                                                1)[sides[1].labels[cell % part.columns] - 1];
    }
    return part;
}

Status categories_measure(Call *call, const Membership *membership, Outcome *outcome) {
    Crossed *crossed = &outcome->crossed;
    CrossedSide *sides = crossed->sides;
    ChiSquare *test = &outcome->chi_square;
    TRY(crossed_label(call, &sides[1]));
    TRY(outcome_chi_square(membership, sides[1].clustering.labels, sides[1].clustering.clusters,
                           call->arena, test, call->error));

    TRY(crossed_build(call, crossed));
    if (isnan(test->statistic)) {
        return FAIL(call->error,
                    "A comparison needs two groups and two categories, but %s has %zu and %s has "
                    "%zu. Choose other groups or another column.",
                    sides[0].judged.name, sides[0].count, sides[1].judged.name, sides[1].count);
    }

    crossed->counts = (Matrix){0};
    if (test->counts.values != NULL) {
        crossed->counts = occurring(crossed, &test->counts, call->arena);
        test->shares = occurring(crossed, &test->shares, call->arena);
    }
    return arena_check(call->arena, call->error);
}

static const char *test_words(const ChiSquare *test, Arena *arena) {
    return arena_format(arena, "chi-square(%.0f, N = %s) = %.2f, %s", test->degrees,
                        number_grouped(test->rows).text, test->statistic, prose_p(arena, test->p));
}

void categories_record(Call *call, const Outcome *outcome, Report *values) {
    const ChiSquare *test = &outcome->chi_square;
    crossed_record(call, &outcome->crossed, values);
    if (test->shares.values != NULL) {
        report_matrix(values, "shares", &test->shares);
    }
    if (outcome->circular != NULL) {
        return;
    }

    report_prose(call->report, PROSE_RESULTS,
                 "The association of %s with %s was %s, %s, %sCram\u00e9r's V = %s.",
                 outcome_mention(outcome), members_phrase(call, outcome->members),
                 outcome_finding(outcome).size, test_words(test, call->arena),
                 test->corrected ? "corrected " : "", number_bounded(test->cramers_v, 3).text);
    if (test->least_expected < fewest_expected) {
        report_warn(
            call->report,
            "The smallest expected count is %s, under the usual 5, so the p-value for %s is rough. "
            "Merge or filter out its rare categories.",
            number_fixed(fmin(test->least_expected, fewest_expected - 0.01), 2).text,
            outcome_mention(outcome));
    }
}

void categories_say(Call *call, const Outcome *outcome) {
    const ChiSquare *test = &outcome->chi_square;
    report_say(call->report, "The link between the groups of %s and %s is %s (Cramer's V %s).",
               outcome->members->side.judged.mention, outcome_mention(outcome),
               outcome_finding(outcome).size, number_bounded(test->cramers_v, 3).text);
    if (outcome->circular == NULL) {
        report_say(call->report, "Pearson's %s.", test_words(test, call->arena));
    }
    crossed_tabulate(call, &outcome->crossed);
}

static void add_shares(Call *call, const Outcome *outcome, Grid *grid) {
    const CrossedSide *sides = outcome->crossed.sides;
    const Matrix *shares = &outcome->chi_square.shares;
    for (size_t category = 0; category < shares->columns; category++) {
        grid_text(grid, outcome_mention(outcome));
        grid_text(grid, mention_text(call->arena, sides[1].names[sides[1].labels[category]]));
        for (size_t label = 1, row = 0; label <= outcome->members->membership.groups; label++) {
            const bool occurs = row < shares->rows && sides[0].labels[row] == label;
            grid_number(grid, occurs ? matrix_row(shares, row++)[category] : (double)NAN);
        }
    }
}

/* A lone outcome has its cross-table, which says as much unless the shares were corrected. */
void categories_tabulate(Call *call, const Outcomes *outcomes) {
    const Members *members = &outcomes->members;
    const Outcome *end = outcomes->items + outcomes->count;
    bool any = false;
    for (const Outcome *outcome = outcomes->items; outcome < end; outcome++) {
        any |= outcome->chi_square.shares.values != NULL;
    }
    if (!any) {
        return;
    }

    Grid *grid = report_grid(call->report, "shares", "Percentages of each group");
    grid_caption(grid, "Percentage of each group in each category", NULL);
    grid_column(grid, "outcome", GRID_TEXT, 0);
    grid_column(grid, "category", GRID_TEXT, 0);
    for (size_t label = 1; label <= members->membership.groups; label++) {
        grid_column(grid, members_mention(call, members, label), GRID_PERCENT, 1);
    }
    for (const Outcome *outcome = outcomes->items; outcome < end; outcome++) {
        add_shares(call, outcome, grid);
    }
    grid_show_at_most(grid, LINES_SHOWN);
    if (members->membership.groups > MOST_GROUPS_ACROSS ||
        (outcomes->count == 1 && !outcomes->items->chi_square.corrected)) {
        grid_hide(grid);
    }
}
