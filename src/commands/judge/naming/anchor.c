#include "base/limits.h"
#include "base/text.h"
#include "centre.h"
#include "commands/anchors.h"
#include "session/script.h"

static void add_anchor(Call *call, const char *line) {
    if (!text_is_among(line, call->facts.anchors, call->facts.anchor_count)) {
        ARENA_APPEND(call->arena, call->facts.anchors, call->facts.anchor_count, line);
    }
}

Status anchor_cluster(Call *call, const Result *clustering, size_t label) {
    const char *centre;
    TRY(centre_describe(call, clustering, label, &centre));
    add_anchor(call, arena_format(call->arena, "anchor cluster=%zu of=%s centre=%s", label,
                                  script_quote(call->arena, clustering->name), centre));
    return STATUS_OK;
}

static const char *checksum_of(Call *call, NumberList numbers) {
    uint32_t *rows = ARENA_ARRAY(call->arena, uint32_t, numbers.count);
    size_t count = 0;
    for (size_t index = 0; rows != NULL && index < numbers.count; index++) {
        count += table_find_row(&call->state->dataset->table, numbers.values[index], &rows[count]);
    }
    return state_rows_checksum(call->state, (RowSet){count, rows}, call->arena);
}

Status anchor_rows(Call *call, const char *typed) {
    NumberList numbers;
    TRY(argument_parse_numbers("rows", typed, call->arena, &numbers, call->error));
    add_anchor(call, arena_format(call->arena, "anchor rows=%s checksum=%s", typed,
                                  checksum_of(call, numbers)));
    return STATUS_OK;
}

static Status check_rows(Call *call) {
    const char *checksum = checksum_of(call, call_numbers(call, "rows"));
    report_text(call->report, "checksum", checksum);
    if (!call_has(call, "checksum")) {
        report_say(call->report, "The checksum of these rows is %s.", checksum);
        return STATUS_OK;
    }
    if (!text_equal_ignoring_case(checksum, call_text(call, "checksum"))) {
        return FAIL(call->error,
                    "The next command picks rows by number (%.80s), and those hold other values "
                    "than when the script was saved. Correct its numbers or pick the rows by an "
                    "ID, and delete this line.",
                    call_text(call, "rows"));
    }
    report_aside(call->report, "These are the same rows.");
    return STATUS_OK;
}

static Status check_cluster(Call *call) {
    const Result *result;
    const size_t saved = call_size(call, "cluster");
    TRY(results_require(call->state, call_text(call, "of"), &result, call->error));
    if (!result_is_clustering(result)) {
        return FAIL(call->error, "The result %s is not a clustering. Name one with of=.",
                    result->name);
    }
    size_t label;
    TRY(centre_match(call, result, saved, &label));
    if (label == 0) {
        return FAIL(call->error,
                    "The next command picks cluster %zu of %s, and no cluster now is plainly the "
                    "one that it meant. Look at them with profile, correct the number there, and "
                    "delete this line.",
                    saved, result->name);
    }
    if (label != saved) {
        return FAIL(call->error,
                    "The next command picks cluster %zu of %s, but that cluster is now number %zu. "
                    "Change the number there and in this line.",
                    saved, result->name, label);
    }
    report_aside(call->report, "Cluster %zu is the same cluster.", saved);
    return STATUS_OK;
}

static Status run(Call *call) {
    if (call_has(call, "rows")) {
        return check_rows(call);
    }
    if (!call_has(call, "cluster") || !call_has(call, "of") || !call_has(call, "centre")) {
        return FAIL(call->error, "anchor needs rows=, or else all of cluster=, of= and centre=.");
    }
    return check_cluster(call);
}

const Command command_anchor = {
    .name = "anchor",
    .menu = MENU_SESSION,
    .question = QUESTION_CHECKING,
    .summary = "Check that a number means the same",
    .help = "Fails unless a cluster still lies where it did, or some rows still hold the same "
            "values. save puts one before each command that picks clusters or rows by number, so "
            "that on changed data a script stops rather than pick others.",
    .example = "anchor rows=1..3",
    .keys = "checksum",
    .options =
        (const Option[]){
            {"cluster", OPTION_INTEGER, "A cluster's number", .least = 1, .most = LIMIT_ROWS},
            {"of", OPTION_RESULT, "Its clustering"},
            OPTION_CENTRE,
            {"rows", OPTION_NUMBERS, "Row numbers", .excludes = "cluster"},
            {"checksum", OPTION_TEXT, "What they held when the table was opened"},
            {0},
        },
    .effect = EFFECT_NONE,
    .run = run,
};
