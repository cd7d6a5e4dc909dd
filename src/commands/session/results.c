#include "base/macros.h"
#include "base/text.h"
#include "shell/call.h"

static Value plot_names(const Result *result, Arena *arena) {
    Value *names = NULL;
    size_t count = 0;
    for (const PlotKind *kind = result->plots; kind != NULL && kind->name != NULL; kind++) {
        ARENA_APPEND(arena, names, count, value_text(arena, NULL, kind->name));
    }
    return value_list(arena, "plots", names, count);
}

static Value describe(Call *call, const Result *result, Grid *grid) {
    Arena *arena = call->arena;
    const char *reason = results_staleness(call->state, result);
    const char *standing = reason != NULL ? "stale" : result->twin ? "twin" : "fresh";

    grid_text(grid, result->name);
    grid_text(grid, standing);
    grid_number(grid, result->space.sample.matrix.rows > 0
                          ? (double)result->space.sample.matrix.rows
                          : (double)NAN);
    grid_text(grid,
              reason != NULL ? arena_format(arena, "%s (%s)", result->line, reason) : result->line);

    const Value fields[] = {
        value_text(arena, "name", result->name),
        value_text(arena, "line", result->line),
        value_text(arena, "space", result->space.description),
        value_truth("twin", result->twin),
        value_truth("stale", reason != NULL),
        value_text(arena, "reason", reason),
        plot_names(result, arena),
    };
    return value_record(arena, NULL, fields, COUNT_OF(fields));
}

static Status run(Call *call) {
    const State *state = call->state;
    Value *values = ARENA_ARRAY(call->arena, Value, state->result_count);
    TRY(arena_check(call->arena, call->error));

    if (state->result_count == 0) {
        report_say(call->report, "There are no results yet. Try pca or kmeans k=3.");
    } else {
        report_say(call->report, "%s, the latest last.",
                   text_count(call->arena, state->result_count, "result"));
        Grid *grid = report_grid(call->report, "results", NULL);
        grid_column(grid, "name", GRID_TEXT, 0);
        grid_column(grid, "state", GRID_TEXT, 0);
        grid_column(grid, "rows", GRID_COUNT, 0);
        grid_column(grid, "made by", GRID_TEXT, 0);
        for (size_t index = 0; index < state->result_count; index++) {
            values[index] = describe(call, state->results[index].result, grid);
        }
    }
    report_value(call->report, value_list(call->arena, "results", values, state->result_count));
    return STATUS_OK;
}

const Command command_results = {
    .name = "results",
    .menu = MENU_SESSION,
    .question = QUESTION_HISTORY,
    .summary = "List the results so far",
    .help = "Lists the named results. One is stale when the rows, columns or result that it was "
            "made from have changed since.",
    .example = "pca; kmeans k=3; results",
    .keys = "results",
    .effect = EFFECT_NONE,
    .works_without_data = true,
    .run = run,
};
