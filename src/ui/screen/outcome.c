/* Bringing the panes up to date with a command that has ended. */
#include "explorer.h"

#include "base/path.h"
#include "base/text.h"
#include "session/results.h"

/* A quick judge comes before the clustering that it follows has been seen to flash by. */
static const double follower_seconds = 0.2;

static void keep_journal(Explorer *explorer, const Outcome *outcome) {
    Error error;
    const Session *session = engine_session(explorer->engine);
    if (journal_update(&explorer->journal, session, outcome->saved, &error) != STATUS_OK &&
        !explorer->journal_failed) {
        explorer->journal_failed = true;
        output_add_message(&explorer->output, TONE_WARNING, error.message);
    }
}

static void confirm_replacing(Explorer *explorer, const char *statement) {
    explorer_submit(explorer, &(Submission){.text = statement, .confirmed = true});
}

/* After an analysis the arrows step its options, and after opening data they move through it. */
static void follow_with_focus(Explorer *explorer, const State *before, const Outcome *outcome) {
    const State *state = explorer_state(explorer);
    const bool opened = state->dataset != NULL &&
                        (before == NULL || before->dataset->serial != state->dataset->serial);
    const bool analysed = before != NULL && state->serials > before->serials && state->view.of;

    if (opened || (analysed && !outcome->live)) {
        explorer->parameters.selected = 0;
    }
    if (outcome->narrates) {
        const Lesson *lesson = engine_session(explorer->engine)->lesson;
        const bool answers = lesson_step(lesson)->kind != LESSON_SHOWS &&
                             (lesson->phase != LESSON_WAITING || lesson->response != NULL);
        explorer->lesson_scrolled = answers ? TO_THE_END : 0;
        explorer->zoomed = false;
        const bool asks = lesson_awaits(lesson, LESSON_ASKS);
        explorer->focus =
            explorer->focus == PANE_PARAMETERS && !asks ? PANE_PARAMETERS : PANE_LESSON;
    } else if (opened || state->dataset == NULL) {
        data_reset(&explorer->data);
        explorer_focus(explorer, opened ? PANE_DATA : explorer->focus);
    } else if (analysed && !outcome->live && !(explorer->zoomed && explorer->focus == PANE_PLOT)) {
        explorer->zoomed = false;
        explorer_focus(explorer, PANE_PARAMETERS);
    } else if (explorer->focus == PANE_OUTPUT && outcome->view_changed && !explorer->zoomed) {
        explorer_leave_output(explorer);
    } else if (explorer->focus == PANE_START || explorer->focus == PANE_LESSON) {
        explorer_focus(explorer, PANE_LESSON);
    }
}

/* A plot that turns to another result says nothing itself, so that result's answer comes back. */
static const Report *report_to_tell(const Explorer *explorer, const Outcome *outcome) {
    const State *state = explorer_state(explorer);
    const State *before = explorer->data.sheet.state;
    const bool turned = outcome->status == STATUS_OK && outcome->command->effect == EFFECT_READS &&
                        outcome->report->warning_count == 0 && before != NULL &&
                        state->view.of != NULL && state->view.beside == NULL &&
                        !text_equal(state->view.of, before->view.of ?: "");
    const Result *result = turned ? results_find(state, state->view.of) : NULL;
    return result != NULL && results_staleness(state, result) == NULL ? result->report
                                                                      : outcome->report;
}

/* A stepped value that was cancelled leaves the finding before it in place. */
static void tell_outcome(Explorer *explorer, const Outcome *outcome) {
    const bool withdrawn = outcome->status == STATUS_CANCELLED && outcome->live;
    if (withdrawn && engine_has_waiting(explorer->engine)) {
        return;
    }
    if (!outcome->silent && !outcome->narrates && !withdrawn) {
        output_add_outcome(&explorer->output, engine_language(explorer->engine), outcome,
                           report_to_tell(explorer, outcome));
    }
    if (outcome->status != STATUS_OK && (withdrawn || explorer->frames[PANE_OUTPUT].height == 0)) {
        explorer_notify(explorer, "%s", outcome->message);
        explorer->notice_is_failure = true;
    }

    if (explorer->output.room == ROOM_ALL && !outcome->live &&
        (outcome->status == STATUS_OK || explorer->focus != PANE_DATA) &&
        explorer_output_wants_focus(explorer)) {
        explorer_focus(explorer, PANE_OUTPUT);
    }
    if (outcome->live && explorer->parameters.follower.length > 0 &&
        outcome->command != explorer->parameters.command) {
        explorer->paint_waits_until = task_clock() + follower_seconds;
    }
}

void explorer_take_outcome(Explorer *explorer, const Outcome *outcome) {
    SCRATCH(scratch);
    plot_end_preview(&explorer->plot);
    if (outcome->would_replace != NULL) {
        overlay_ask(
            explorer,
            arena_format(scratch, "%s exists. Replace it?", path_name(outcome->would_replace)),
            confirm_replacing, outcome->unfinished);
        return;
    }

    if (outcome->status == STATUS_OK) {
        follow_with_focus(explorer, explorer->data.sheet.state, outcome);
        keep_journal(explorer, outcome);
        terminal_set_mouse(&explorer->terminal, engine_session(explorer->engine)->settings.mouse);
        explorer->quitting |= outcome->quits;
    }
    tell_outcome(explorer, outcome);
    const State *before = explorer->data.sheet.state;
    const size_t known = before != NULL && before->serials == explorer_state(explorer)->serials
                             ? before->dataset->table.column_count
                             : SIZE_MAX;
    data_follow(explorer);
    if (explorer->data.sheet.state != NULL &&
        explorer_state(explorer)->dataset->table.column_count > known) {
        /* A column that has just been made comes into sight. */
        explorer->data.column = known;
    }
    plot_follow(explorer, outcome);
    selection_follow_cursor(explorer);
}
