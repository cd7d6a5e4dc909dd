#include "../editing.h"

#include "base/text.h"
#include "commands/literals.h"
#include "condition.h"
#include "writeup/prose.h"

typedef struct Sifted {
    RowSet rows;
    size_t unknown; /* rows whose condition is missing */
} Sifted;

static Sifted sift(const double *truths, RowSet rows, uint32_t *room) {
    Sifted sifted = {.rows.rows = room};
    for (size_t index = 0; index < rows.count; index++) {
        const double truth = truths[rows.rows[index]];
        room[sifted.rows.count] = rows.rows[index];
        sifted.rows.count += fabs(truth) > 0;
        sifted.unknown += isnan(truth) ? 1 : 0;
    }
    return sifted;
}

static Status lift_filters(Call *call, bool all) {
    State *state = call->state;
    for (bool lifts = true; lifts && state->kept->previous != NULL; lifts = all) {
        state->kept = state->kept->previous;
    }
    const char *rows = text_count(call->arena, call_rows(call).count, "row");
    report_count(call->report, "rows", call_rows(call).count);
    report_say(call->report, state->kept->previous ? "Keeping %s." : "No filter: keeping all %s.",
               rows);
    return STATUS_OK;
}

static Status fail_without_rows(Call *call, const Evaluation *evaluation, const Sifted *sifted) {
    const Kept *kept = call->state->kept;
    const char *hint = evaluation->doubt_count > 0 ? evaluation->doubts[0]
                       : sifted->unknown == kept->rows.count
                           ? "It is missing in all of them."
                           : "See the values with describe or count.";
    return FAIL(
        call->error, "The condition holds in none of the %s, so the filter was not set. %s%s",
        text_count(call->arena, kept->rows.count, "row"), hint,
        kept->previous != NULL ? " Earlier filters still apply; filter off clears them." : "");
}

static void report_filter(Call *call, const Kept *replaced, const Sifted *sifted) {
    Report *report = call->report;
    const Kept *kept = call->state->kept;
    const size_t before = kept->previous->rows.count;
    const char *rows = text_count(call->arena, before, "row");
    const NumberText count = number_grouped(kept->rows.count);
    const char *unknown = sifted->unknown == 0
                              ? ""
                              : arena_format(call->arena, " (%s of them for a missing value)",
                                             number_grouped(sifted->unknown).text);

    report_count(report, "rows", kept->rows.count);
    report_count(report, "dropped", before - kept->rows.count);
    report_count(report, "missing", sifted->unknown);
    report_say(report, "Keeping %s of %s; %s left out%s.", count.text, rows,
               number_grouped(before - kept->rows.count).text, unknown);
    if (replaced != NULL) {
        report_warn(report, "This filter replaces the last one (%s), with which it shares no row.",
                    replaced->condition);
    }
    for (const Kept *earlier = kept->previous; earlier->previous != NULL;
         earlier = earlier->previous) {
        report_aside(report, "Still in force: %s", earlier->condition);
    }
    report_prose(report, PROSE_DATA, "Rows were kept if %s, which excluded %s%s and left %s.",
                 kept->words, prose_count(call->arena, before - kept->rows.count, "row"), unknown,
                 count.text);
}

static Status run(Call *call) {
    const char *condition = call_text(call, "condition");
    if (text_equal_ignoring_case(condition, "off") || text_equal_ignoring_case(condition, "back")) {
        return lift_filters(call, text_equal_ignoring_case(condition, "off"));
    }
    SCRATCH(scratch);
    Names names;
    Evaluation evaluation;
    uint32_t *room = ARENA_ARRAY(scratch, uint32_t, call->state->dataset->table.rows);
    TRY(names_index(call_table(call), scratch, &names, call->error));
    TRY(expression_evaluate(&names, condition, NULL, scratch, &evaluation, call->task));
    const double *truths = evaluation.column->numbers;
    if (truths == NULL) {
        return FAIL(call->error, "The condition gives text, not true or false. Compare the text "
                                 "with something, as in group == \"control\".");
    }

    const Kept *present = call->state->kept;
    const Kept *base = present;
    Sifted sifted = sift(truths, present->rows, room);
    if (sifted.rows.count == 0 && present->previous != NULL) {
        base = present->previous;
        const Sifted instead = sift(truths, base->rows, room);
        sifted = instead.rows.count > 0 ? instead : sifted;
    }
    if (sifted.rows.count == 0) {
        return fail_without_rows(call, &evaluation, &sifted);
    }

    editing_warn_doubts(call, &evaluation);
    editing_warn_undefined(call, evaluation.undefined);
    const Lineage *read = lineage_of(call->arena, &evaluation.read);
    call->facts.read = read != NULL ? *read : (Lineage){0};
    const char *marked;
    TRY(literals_note_expression(call, "condition", &names, NULL, &evaluation, &marked));
    state_keep(call->state, base, sifted.rows, condition,
               condition_words(call->state, &names, condition, scratch), &call->facts.read);
    TRY(arena_check(scratch, call->error));
    TRY(arena_check(call->state->arena, call->error));
    /* The script says so outright, so that its meaning does not hang on the data. */
    call->prelude = base != present ? "filter back" : NULL;
    report_filter(call, base != present ? present : NULL, &sifted);
    return STATUS_OK;
}

const Command command_filter = {
    .name = "filter",
    .menu = MENU_DATA,
    .question = QUESTION_SUBSET,
    .summary = "Keep the rows that meet a condition",
    .help = "Keeps the rows where the condition is true, and sets aside those where it is false or "
            "missing. Filters add up; filter back lifts the latest and filter off all. A filter "
            "that shares no row "
            "with the latest one takes its place, so you can go from one group to the next.",
    .example = "filter species in (\"Adelie\", \"Gentoo\") and body_mass_g >= 3500",
    .keys = "rows, dropped, missing, undefined",
    .options =
        (const Option[]){
            {"condition", OPTION_EXPRESSION, "What a row must meet, or back or off",
             .positional = true, .required = true},
            {0},
        },
    .needs_real_data = true,
    .prepares = true,
    .run = run,
};
