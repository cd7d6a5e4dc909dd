#include "resampled.h"

#include "base/macros.h"
#include "base/text.h"

static const char *const clustering_options[] = {"method", "rows", "noise"};

static bool has_own_study(const Call *call, const Result *result) {
    const Command *maker = command_find(call->language, result->verb);
    return maker != NULL && maker->stability != NULL;
}

/* The latest such result that came after every clustering, or NULL. */
static const Result *latest_after_clusterings(const Call *call) {
    for (size_t place = call->state->result_count; place-- > 0;) {
        const Result *result = call->state->results[place].result;
        if (result_is_clustering(result)) {
            break;
        }
        if (has_own_study(call, result)) {
            return result;
        }
    }
    return NULL;
}

const Result *resampled_find(const Call *call) {
    const State *state = call->state;
    if (!call_has(call, "of")) {
        const Result *clustering = results_latest(state, result_is_clustering);
        const bool is_fresh = clustering != NULL && results_staleness(state, clustering) == NULL;
        return is_fresh ? NULL : latest_after_clusterings(call);
    }
    const Table *table = &state->dataset->table;
    const Result *named = results_find(state, call_text(call, "of"));
    const bool is_column = table_position(table, call_text(call, "of")) < table->column_count;
    return named != NULL && !is_column && has_own_study(call, named) ? named : NULL;
}

Status resampled_study(Call *call, const Result *subject) {
    TRY(results_require_fresh(call->state, subject, call->error));
    if (!text_equal(call_text(call, "by"), "bootstrap")) {
        return FAIL(call->error, "by=%s is for clusterings, and %s is none. Leave it out.",
                    call_text(call, "by"), subject->name);
    }
    for (size_t index = 0; index < COUNT_OF(clustering_options); index++) {
        if (call_has(call, clustering_options[index])) {
            return FAIL(call->error, "%s= is for clusterings, and %s is none. Leave it out.",
                        clustering_options[index], subject->name);
        }
    }

    call_settle_text(call, "of", subject->name);
    call_note_space(call, &subject->space);
    call->facts.checks |= CHECK_RESAMPLING;
    TRY(command_find(call->language, subject->verb)->stability(call, subject));
    result_add_subject(call->result, subject);
    return STATUS_OK;
}

void resampled_offer(Call *call) {
    const Result *later = latest_after_clusterings(call);
    if (later != NULL && !call_given(call, "of")) {
        report_aside(call->report, "For %s, run stability of=%s.", later->name, later->name);
    }
}
