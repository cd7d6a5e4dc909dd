/* Which options the parameters pane offers, and stepping them. */
#include "../explorer.h"

#include "base/macros.h"
#include "base/text.h"
#include "session/results.h"
#include "session/script.h"
#include "session/space.h"

static const char *features_line(const State *state, Arena *arena) {
    ColumnList columns = {0};
    Error none;
    const bool found =
        state->dataset && space_feature_columns(state, arena, &columns, &none) == STATUS_OK;
    if (!found) {
        return "";
    }
    /* A change of setting must not name the defaults, which differ from method to method. */
    return space_use_line(state, state_has_default_features(state) ? &(ColumnList){0} : &columns,
                          arena);
}

/* NULL if the line cannot be read. */
static const Dials *read_dials(const Language *language, const char *line, Arena *arena) {
    Arguments *arguments = ARENA_NEW(arena, Arguments);
    Error unreadable;
    if (arguments == NULL ||
        arguments_parse(language, line, NULL, arena, arguments, &unreadable) != STATUS_OK) {
        return NULL;
    }
    const Dials dials = stepping_dials(language, arguments, arena);
    return ARENA_COPY(arena, Dials, &dials, 1);
}

static const Result *followed_clustering(const State *state, const Form *form) {
    const Result *judged =
        form->command->follows_subject && form->result != NULL ? form->result->subjects[0] : NULL;
    const Result *subject = judged != NULL ? results_by_serial(state, judged->serial) : NULL;
    return subject != NULL && result_is_clustering(subject) ? subject : NULL;
}

static void add_controls(Form *form, const Dials *own, const Dials *subjects, Arena *arena) {
    if (subjects != NULL && subjects->count > 0 &&
        subjects->items[0].option->type != OPTION_RESULT) {
        ARENA_APPEND(arena, form->controls, form->count,
                     ((Control){subjects, subjects->items, .is_subjects = true}));
    }
    for (int folded = 0; folded < 2; folded++) {
        for (size_t index = 0; index < own->count; index++) {
            if (own->items[index].option->folded == folded) {
                ARENA_APPEND(arena, form->controls, form->count,
                             ((Control){own, &own->items[index]}));
            }
        }
    }
}

Form parameters_form(Explorer *explorer, Arena *arena) {
    ParametersPane *pane = &explorer->parameters;
    const State *state = explorer_state(explorer);
    const Language *language = engine_language(explorer->engine);
    if (!engine_is_busy(explorer->engine)) {
        buffer_truncate(&pane->pending, 0);
        buffer_truncate(&pane->follower, 0);
    }
    const char *pending = arena_text(arena, buffer_text(&pane->pending));
    const bool is_following = pane->follower.length > 0;

    Form form = {.result = state->view.of != NULL ? results_find(state, state->view.of) : NULL};
    form.line = is_following          ? arena_text(arena, buffer_text(&pane->follower))
                : pending[0] != '\0'  ? pending
                : form.result != NULL ? form.result->line
                                      : features_line(state, arena);
    const Dials *own = read_dials(language, form.line, arena);
    if (own == NULL) {
        return (Form){.line = form.line};
    }
    form.command = own->arguments->command;
    form.subject = followed_clustering(state, &form);
    const char *subject_line = is_following           ? pending
                               : form.subject != NULL ? form.subject->line
                                                      : NULL;
    add_controls(&form, own, subject_line ? read_dials(language, subject_line, arena) : NULL,
                 arena);

    if (form.command != pane->command && pane->selected != SIZE_MAX) {
        pane->selected = 0;
    }
    pane->command = form.command;
    return form;
}

const Command *parameters_command(Explorer *explorer) {
    SCRATCH(scratch);
    return parameters_form(explorer, scratch).command;
}

void parameters_free(ParametersPane *parameters) {
    buffer_free(&parameters->pending);
    buffer_free(&parameters->follower);
}

static void select_option(Explorer *explorer, int step) {
    SCRATCH(scratch);
    const int count = (int)parameters_form(explorer, scratch).count;
    ParametersPane *pane = &explorer->parameters;
    const int selected = int_clamp((int)size_min(pane->selected, (size_t)count) + step, 0, count);
    pane->selected = selected < count ? (size_t)selected : SIZE_MAX;
}

void parameters_step(Explorer *explorer, int steps) {
    SCRATCH(scratch);
    ParametersPane *pane = &explorer->parameters;
    const Form form = parameters_form(explorer, scratch);
    if (pane->selected >= form.count) {
        pane->selected = SIZE_MAX;
        plot_switch_result(explorer, steps > 0 ? 1 : -1);
        return;
    }
    const Control *control = &form.controls[pane->selected];
    if (!stepping_apply(control->dials, (size_t)(control->dial - control->dials->items), steps,
                        explorer_state(explorer), control->is_subjects ? form.subject : form.result,
                        scratch)) {
        return;
    }
    const Line line = arguments_line(control->dials->arguments, scratch);
    buffer_truncate(&pane->pending, 0);
    buffer_add(&pane->pending, script_line(scratch, &line, NULL));
    buffer_truncate(&pane->follower, 0);
    buffer_add(&pane->follower, control->is_subjects ? form.line : "");
    explorer_run_live(explorer, "%s%s%s", buffer_text(&pane->pending),
                      control->is_subjects ? "; " : "", buffer_text(&pane->follower));
}

static void edit_or_rerun(Explorer *explorer, int edits) {
    SCRATCH(scratch);
    const char *line = parameters_form(explorer, scratch).line;
    if (edits) {
        prompt_open_command(explorer, script_protect_dollars(scratch, line));
    } else {
        explorer_run(explorer, "%s", line);
    }
}

const Binding parameters_bindings[] = {
    {{KEY_RIGHT, 'l', '+'},
     "←→ h l",
     "step the value; the plot follows",
     "change",
     .act = parameters_step,
     1},
    {{KEY_LEFT, 'h', '-'}, .act = parameters_step, -1},
    {{KEY_SRIGHT, 'L'}, "H L", "ten steps at once", .act = parameters_step, 10},
    {{KEY_SLEFT, 'H'}, .act = parameters_step, -10},
    {{KEY_DOWN, 'j'},
     "↑↓ k j",
     "choose an option, a folded one, or the line of results",
     .act = select_option,
     1},
    {{KEY_UP, 'k'}, .act = select_option, -1},
    {{'\r', '\n', KEY_ENTER}, "Enter", "edit the whole command", .act = edit_or_rerun, 1},
    {{'R'}, "R", "run it again, as when it is stale", .act = edit_or_rerun, 0},
    {{0}},
};
