/* The groups compared two at a time. */
#include "base/macros.h"
#include "parts.h"

enum {
    LINES_SHOWN = 15,
};

static Contrast shown_pair(const Outcome *outcome, size_t index) {
    Contrast pair = outcome_finding(outcome).contrasts->pairs[index];
    if (outcome->circular != NULL) {
        pair.p = (double)NAN;
        pair.adjusted_p = (double)NAN;
    }
    return pair;
}

Value contrasts_value(Call *call, const Outcome *outcome) {
    Value *records = NULL;
    size_t count = 0;
    for (size_t index = 0; index < outcome_finding(outcome).contrasts->count; index++) {
        const Contrast pair = shown_pair(outcome, index);
        const Value values[] = {
            value_number("first", (double)pair.first),
            value_number("second", (double)pair.second),
            value_number("difference", pair.difference),
            value_number("low", pair.low),
            value_number("high", pair.high),
            value_number("effect", pair.effect),
            value_number("statistic", pair.statistic),
            value_number("df", pair.degrees),
            value_number("p", pair.p),
            value_number("p_holm", pair.adjusted_p),
        };
        ARENA_APPEND(call->arena, records, count,
                     value_record(call->arena, NULL, values, COUNT_OF(values)));
    }
    return value_list(call->arena, "contrasts", records, count);
}

static bool is_listed(const Outcome *outcome, bool categories) {
    return outcome->is_categories == categories && outcome->circular == NULL &&
           outcome_finding(outcome).contrasts->count > 0;
}

static Grid *begin_grid(Call *call, const Outcomes *outcomes, bool categories, int decimals) {
    Grid *grid = report_grid(call->report, categories ? "share_contrasts" : "contrasts",
                             categories ? "Pairs of groups, by their shares" : "Pairs of groups");
    const char *subject = outcomes->count > 1
                              ? categories ? "the categorical outcomes" : "the numeric outcomes"
                              : outcome_mention(outcomes->items);
    grid_caption(
        grid, arena_format(call->arena, "Pairwise differences in %s", subject),
        categories ? "V is Cram\u00e9r's. Each p is adjusted by Holm's method for all the "
                     "pairs of its outcome."
                   : arena_format(call->arena,
                                  "Each difference is the first mean less the second, and d is "
                                  "Cohen's. Each p is from %s, and is adjusted by Holm's method "
                                  "for all the pairs of its outcome; the intervals are not.",
                                  outcomes_are_corrected(outcomes) ? "a t test with sandwich errors"
                                                                   : "Welch's t"));
    if (outcomes->count > 1) {
        grid_column(grid, "outcome", GRID_TEXT, 0);
    }
    grid_column(grid, "first", GRID_TEXT, 0);
    grid_column(grid, "second", GRID_TEXT, 0);
    if (categories) {
        grid_column(grid, "chi-square", GRID_FIXED, 2);
        grid_column(grid, "df", GRID_COUNT, 0);
        grid_column(grid, "V", GRID_BOUNDED, 2);
    } else {
        grid_column(grid, "difference", GRID_FIXED, decimals);
        grid_column(grid, "95% from", GRID_FIXED, decimals);
        grid_column(grid, "to", GRID_FIXED, decimals);
        grid_column(grid, "d", GRID_FIXED, 2);
    }
    grid_column(grid, "Holm p", GRID_P, 3);
    grid_show_at_most(grid, LINES_SHOWN);
    return grid;
}

static void add_pairs(Call *call, const Outcome *outcome, bool named, Grid *grid) {
    const Contrasts *contrasts = outcome_finding(outcome).contrasts;
    for (const Contrast *pair = contrasts->pairs; pair < contrasts->pairs + contrasts->count;
         pair++) {
        if (named) {
            grid_text(grid, outcome_mention(outcome));
        }
        grid_text(grid, members_mention(call, outcome->members, pair->first));
        grid_text(grid, members_mention(call, outcome->members, pair->second));
        if (outcome->is_categories) {
            grid_numbers(grid, (double[]){pair->statistic, pair->degrees}, 2);
        } else {
            grid_numbers(grid, (double[]){pair->difference, pair->low, pair->high}, 3);
        }
        grid_numbers(grid, (double[]){pair->effect, pair->adjusted_p}, 2);
    }
}

static void tabulate_kind(Call *call, const Outcomes *outcomes, bool categories) {
    const Outcome *end = outcomes->items + outcomes->count;
    int decimals = 0;
    for (const Outcome *outcome = outcomes->items; outcome < end; outcome++) {
        if (is_listed(outcome, categories)) {
            const int own = categories ? 2 : numbers_decimals(outcome);
            decimals = own > decimals ? own : decimals;
        }
    }
    if (decimals == 0) {
        return;
    }

    Grid *grid = begin_grid(call, outcomes, categories, decimals);
    for (const Outcome *outcome = outcomes->items; outcome < end; outcome++) {
        if (is_listed(outcome, categories)) {
            add_pairs(call, outcome, outcomes->count > 1, grid);
        }
    }
    /* The one pair of two groups only repeats their test. */
    if (outcomes->members.membership.groups == 2 && categories) {
        grid_hide(grid);
    }
}

void contrasts_tabulate(Call *call, const Outcomes *outcomes) {
    if (outcomes->members.membership.groups > OUTCOME_MOST_CONTRASTED) {
        report_aside(call->report, "Pairs are compared only among %d groups or fewer.",
                     OUTCOME_MOST_CONTRASTED);
    }
    tabulate_kind(call, outcomes, false);
    tabulate_kind(call, outcomes, true);
}
