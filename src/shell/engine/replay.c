#include "replay.h"

#include "session/fingerprint.h"

static void extend_recipe(Call *call) {
    const State *before = call->session->state;
    State *state = call->state;
    const bool continues = before->dataset != NULL && state->dataset != NULL &&
                           before->dataset->origin == state->dataset->origin;
    state->recipe =
        fingerprint_extend_recipe(continues ? before->recipe : 0, call->arguments.statement);
    state->departs = call->departs || (continues && before->departs);
}

void replay_check(Call *call) {
    if (call->arguments.command->effect == EFFECT_CHANGES) {
        extend_recipe(call);
    }
    Result *result = call->result;
    if (result == NULL) {
        return;
    }
    call->facts.fingerprint = fingerprint_result(result, call->arguments.command->keys);
    const Replay replay = call->state->departs
                              ? REPLAY_OTHER_RECIPE
                              : fingerprint_compare(call->arguments.fingerprint,
                                                    call->state->recipe, call->facts.fingerprint);
    result->is_as_saved = replay != REPLAY_OTHER_RECIPE;
    if (replay == REPLAY_DIFFERENT) {
        report_warn(call->report,
                    "%s differs from the result that this script was saved with (its fingerprint "
                    "differs), though the data and the commands are the same. Another version of "
                    "asterism may have saved it; check the result before you rely on it.",
                    result->name);
    }
}
