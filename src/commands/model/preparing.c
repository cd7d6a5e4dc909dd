/* Running a saved model's steps, less those that the session has already run on this table. */
#include "placing.h"

#include "base/text.h"
#include "table/names.h"

enum {
    NAMES_SHOWN = 6,
    WIDEST_STEP = 60,
};

/* A filter is the one step that is a bare condition. */
static bool is_filter(const Call *call, const char *statement) {
    SCRATCH(scratch);
    Arguments arguments;
    Error checked;
    return arguments_parse(call->language, statement, NULL, scratch, &arguments, &checked) ==
               STATUS_OK &&
           arguments.command->options[0].type == OPTION_EXPRESSION;
}

/* The columns that the steps which are run may read: raw ones, and those of the steps already done.
 */
typedef struct Reads {
    const char **names;
    size_t count;
} Reads;

static void add_reads(Arena *arena, TextList names, Reads *reads) {
    for (size_t index = 0; index < names.count; index++) {
        ARENA_APPEND(arena, reads->names, reads->count, arena_text(arena, names.items[index]));
    }
}

/* A column must not be recoded twice. Nothing before a reshaping can be done after it. A filter may
 * have been lifted since, and is harmless to repeat. */
static size_t mark_done(const Call *call, TextList steps, bool *is_done, Reads *reads) {
    const History *history = &call->session->history;
    size_t next = 0;
    size_t count = 0;
    for (const Step *step = history->steps; step < history->steps + history->count; step++) {
        const TextList statements = step->facts.repeat.statements;
        const bool counts = step->origin == call->state->dataset->origin && !step->facts.filter;
        for (size_t index = 0; counts && index < statements.count; index++) {
            const char *statement = mention_plain(call->arena, statements.items[index]);
            const size_t found =
                next + text_position(statement, steps.items + next, steps.count - next);
            if (found == steps.count) {
                continue;
            }
            for (size_t done = step->facts.reshapes ? 0 : found; done <= found; done++) {
                is_done[done] = true;
            }
            add_reads(call->arena, step->facts.repeat.makes, reads);
            next = found + 1;
            count++;
        }
    }
    return count;
}

static Status find_absent(Call *call, TextList wanted, TextList *absent) {
    SCRATCH(scratch);
    const Table *table = call_table(call);
    Names names;
    TRY(names_index(table, scratch, &names, call->error));
    const char **items = NULL;
    *absent = (TextList){0};
    for (size_t index = 0; index < wanted.count; index++) {
        if (names_search(&names, wanted.items[index]) == table->column_count) {
            ARENA_APPEND(call->arena, items, absent->count, wanted.items[index]);
        }
    }
    absent->items = items;
    return arena_check(call->arena, call->error);
}

static Status find_absent_features(Call *call, const Pipeline *pipeline, TextList *absent) {
    const char **features = ARENA_ARRAY(call->arena, const char *, pipeline->feature_count);
    TRY(arena_check(call->arena, call->error));
    for (size_t index = 0; index < pipeline->feature_count; index++) {
        features[index] = pipeline->features[index].column;
    }
    return find_absent(call, (TextList){pipeline->feature_count, features}, absent);
}

/* A table that lacks what the steps read may have been prepared already. */
static Status check_needs(Call *call, const Placing *placing, bool *is_prepared) {
    TextList raw;
    TextList prepared;
    TRY(find_absent(call, placing->pipeline.needs, &raw));
    TRY(find_absent_features(call, &placing->pipeline, &prepared));

    const char *absent = text_list(call->arena, raw.items, raw.count, "and", NAMES_SHOWN);
    if (raw.count > 0 && prepared.count > 0) {
        return FAIL(call->error,
                    "%s needs the column%s %s, which these data lack. Open data like those that it "
                    "was fitted to, or make what is absent with rename or let.",
                    placing->source, raw.count > 1 ? "s" : "", absent);
    }
    *is_prepared = raw.count > 0;
    if (*is_prepared) {
        report_warn(call->report,
                    "The model's steps were not run, for lack of %s. Its features were there "
                    "already, and were taken as they stand.",
                    absent);
    }
    return STATUS_OK;
}

static const char *shorten(const char *statement, Arena *arena) {
    BUFFER(text);
    text_add_fitted(text, statement, WIDEST_STEP, false);
    return buffer_keep(text, arena);
}

/* `host` is the call, but on the state that is being prepared. `has_features` says whether the
 * table could do without the steps. */
static Status run_step(Call *call, Call *host, const char *statement, bool has_features,
                       const char **told) {
    Call inner;
    const char *shown = shorten(statement, call->arena);
    TRY(call_nest(host, statement, &inner));
    Status status = call_run(&inner);
    if (status == STATUS_OK && inner.prelude != NULL) {
        status = FAIL(call->error, "It shares no row with the filter before it.");
    }
    if (status == STATUS_FAILED) {
        error_prefix(call->error, "The model's step \"%s\" failed%s. ", shown,
                     is_filter(call, statement) ? " (filters=no leaves its filters out)"
                     : has_features             ? " (steps=no takes the features as they stand)"
                                                : "");
    }
    TRY(status);

    const Report *said = inner.report;
    *told = arena_format(
        call->arena, "Ran %s%s%s", shown, said->block_count > 0 ? ": " : "",
        said->block_count > 0 && said->blocks[0].kind == BLOCK_WORDS ? said->blocks[0].text : "");
    /* Warnings are handed on, and the step may spell out values that name people. */
    const char *step =
        call_marked_line(&inner).head != NULL ? inner.arguments.command->name : shown;
    for (size_t index = 0; index < said->marked_warning_count; index++) {
        report_warn(call->report, "In %s: %s", step, said->marked_warnings[index]);
    }
    for (const Prose *prose = said->prose; prose < said->prose + said->prose_count; prose++) {
        report_prose(call->report, prose->section, "%s", prose->marked);
    }
    return STATUS_OK;
}

static Status run_steps(Call *call, const bool *is_done, Reads reads, Placing *placing) {
    const TextList steps = placing->pipeline.steps;
    const bool filters = !text_equal(call_text(call, "filters") ?: "", "no");
    Call host = *call;
    host.state = state_begin(call->state);
    if (host.state == NULL) {
        return FAIL(call->error, OUT_OF_MEMORY);
    }
    arena_hold(call->state->arena, host.state->arena);
    arena_release(host.state->arena);
    TRY(arena_check(call->state->arena, call->error));

    /* A step that was weighted says so itself. */
    host.state->choice.preparation.weighting = (Weighting){0};

    const char **run = ARENA_ARRAY(call->arena, const char *, steps.count);
    const char **told = ARENA_ARRAY(call->arena, const char *, steps.count);
    TRY(arena_check(call->arena, call->error));
    TextList absent;
    TRY(find_absent_features(call, &placing->pipeline, &absent));
    size_t count = 0;
    for (size_t index = 0; index < steps.count; index++) {
        if (!is_done[index] && (filters || !is_filter(call, steps.items[index]))) {
            TRY(run_step(call, &host, steps.items[index], absent.count == 0, &told[count]));
            run[count++] = steps.items[index];
        }
    }
    placing->state = host.state;
    placing->steps_run = (TextList){count, run};
    placing->steps_told = told;
    call->state->serials = host.state->serials;
    if (host.state->dataset->serial != call->state->dataset->serial) {
        state_become(call->state, host.state);
        call->facts.repeat = (Repeat){placing->steps_run, {reads.count, reads.names}};
    }
    return STATUS_OK;
}

Status placing_prepare(Call *call, Placing *placing) {
    const TextList steps = placing->pipeline.steps;
    if (text_equal(call_text(call, "steps") ?: "", "no")) {
        return STATUS_OK;
    }
    bool *is_done = ARENA_ARRAY(call->arena, bool, steps.count);
    TRY(arena_check(call->arena, call->error));

    Reads reads = {0};
    add_reads(call->arena, placing->pipeline.needs, &reads);
    bool is_prepared = false;
    if (mark_done(call, steps, is_done, &reads) == 0) {
        TRY(check_needs(call, placing, &is_prepared));
    }
    if (is_prepared || steps.count == 0) {
        return STATUS_OK;
    }
    if (call->state->real != NULL) {
        return FAIL(call->error, "A model's steps cannot prepare twin data. Run twin off first.");
    }
    return run_steps(call, is_done, reads, placing);
}
