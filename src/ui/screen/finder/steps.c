#include "steps.h"

#include "../explorer.h"
#include "base/macros.h"
#include "base/text.h"
#include "naming.h"
#include "session/results.h"
#include "shell/arguments.h"

/* NULL while the data are on show. */
static const Result *shown_result(const Explorer *explorer) {
    const State *state = explorer_state(explorer);
    return state->view.of != NULL ? results_find(state, state->view.of) : NULL;
}

bool steps_has_clusters(const Explorer *explorer) {
    const Result *clustering = explorer->data.sheet.clustering;
    return clustering != NULL && result_clustering(clustering)->clusters > 1;
}

bool steps_lacks_clusters(const Explorer *explorer) {
    return !steps_has_clusters(explorer);
}

bool steps_is_judged(const Explorer *explorer) {
    const Result *clustering = explorer->data.sheet.clustering;
    const Command *verdict = command_in_role(engine_language(explorer->engine), ROLE_VERDICT);
    return steps_has_clusters(explorer) &&
           (result_partition(clustering)->is_confirmed ||
            results_judgement(explorer_state(explorer), clustering, verdict->name) != NULL);
}

static bool is_named(const Explorer *explorer) {
    const Result *clustering = explorer->data.sheet.clustering;
    bool found = false;
    for (size_t place = 0; clustering != NULL && place < naming_count(clustering); place++) {
        found |= naming_name(explorer_state(explorer), clustering, place) != NULL;
    }
    return found;
}

bool steps_is_unsaved(const Explorer *explorer) {
    return steps_has_clusters(explorer) && explorer->journal.exists;
}

bool steps_can_name(const Explorer *explorer) {
    const Result *subject = naming_subject(explorer);
    return subject != NULL &&
           (result_is_clustering(subject) ? steps_is_judged(explorer)
                                          : text_equal(subject->topic.axis, "factor"));
}

bool steps_suits_kmeans(const Explorer *explorer) {
    const Sheet *sheet = &explorer->data.sheet;
    bool suits = steps_lacks_clusters(explorer) &&
                 explorer_state(explorer)->choice.preparation.category_count == 0;
    for (size_t column = 0; sheet->chosen != NULL && column < sheet->table.column_count; column++) {
        suits &= !sheet->chosen[column] || sheet->table.columns[column]->numbers != NULL;
    }
    return suits;
}

/* Someone who has made components or a map may want no clusters at all. */
bool steps_awaits_discovery(const Explorer *explorer) {
    return steps_lacks_clusters(explorer) && shown_result(explorer) == NULL;
}

/* NULL unless a fresh sweep of one model is on show, and suggests a value. */
static const char *suggested_line(const Explorer *explorer, Arena *arena) {
    const Result *sweep = shown_result(explorer);
    if (sweep == NULL) {
        return NULL;
    }
    const Report *report = sweep->report;
    const Value *option = value_find(report->values, report->value_count, "option");
    const Value *suggested = value_find(report->values, report->value_count, "suggested");
    Arguments arguments;
    Error unreadable;
    if (option == NULL || suggested == NULL || !(suggested->number > 0) ||
        value_find(report->values, report->value_count, "suggested_model") != NULL ||
        results_staleness(explorer_state(explorer), sweep) != NULL ||
        arguments_parse(engine_language(explorer->engine), sweep->line, NULL, arena, &arguments,
                        &unreadable) != STATUS_OK ||
        !arguments.command->passes_options) {
        return NULL;
    }

    BUFFER(line);
    buffer_format(line, "%s %s=%s", arguments_find(&arguments, "method")->text, option->text,
                  number_exact(suggested->number).text);
    for (size_t index = 0; index < arguments.passed.count; index++) {
        const Word *word = &arguments.passed.items[index];
        if (!text_equal(word->name, option->text)) {
            buffer_format(line, " %s=%s", word->name, word->typed);
        }
    }
    if (sweep->space.on != NULL) {
        buffer_format(line, " on=%s", sweep->space.on->name);
    }
    return buffer_keep(line, arena);
}

static bool suggests_kmeans(const Explorer *explorer) {
    SCRATCH(scratch);
    return text_starts_with(suggested_line(explorer, scratch) ?: "", "kmeans k=");
}

bool steps_awaits_kmeans(const Explorer *explorer) {
    return steps_suits_kmeans(explorer) &&
           (shown_result(explorer) == NULL || suggests_kmeans(explorer));
}

bool steps_awaits_fit(const Explorer *explorer) {
    SCRATCH(scratch);
    return suggested_line(explorer, scratch) != NULL && !steps_awaits_kmeans(explorer);
}

void steps_fit_suggested(Explorer *explorer, int argument UNUSED) {
    SCRATCH(scratch);
    const char *line = suggested_line(explorer, scratch);
    if (line != NULL) {
        explorer_run(explorer, "%s", line);
    } else {
        explorer_notify(explorer,
                        "Y follows a sweep of one model that suggests a value. w sweeps k.");
    }
}

bool steps_awaits_verdict(const Explorer *explorer) {
    return steps_has_clusters(explorer) && !steps_is_judged(explorer);
}

/* A name makes a cluster feel real, so only those that have been shown apart are urged to it. */
bool steps_awaits_names(const Explorer *explorer) {
    return steps_has_clusters(explorer) && !is_named(explorer) &&
           results_is_confirmed(explorer_state(explorer), explorer->data.sheet.clustering);
}

/* Since the last change. */
static bool is_exported(const Explorer *explorer) {
    const History *history = &engine_session(explorer->engine)->history;
    for (size_t index = history->count; index-- > 0 && !history->steps[index].changes;) {
        const Command *command =
            command_find(engine_language(explorer->engine), history->steps[index].verb);
        if (command != NULL && command->exports) {
            return true;
        }
    }
    return false;
}

bool steps_awaits_export(const Explorer *explorer) {
    return is_named(explorer) && !is_exported(explorer);
}

bool steps_awaits_saving(const Explorer *explorer) {
    return (steps_is_judged(explorer) || is_named(explorer)) && steps_is_unsaved(explorer);
}
