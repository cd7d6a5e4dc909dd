#include "naming.h"

#include "../explorer.h"
#include "base/limits.h"
#include "base/macros.h"
#include "base/text.h"
#include "session/results.h"
#include "session/script.h"

const Result *naming_subject(const Explorer *explorer) {
    const State *state = explorer_state(explorer);
    const Result *shown = state->view.of != NULL ? results_find(state, state->view.of) : NULL;
    const bool has_loadings =
        shown != NULL && result_has_coordinates(shown) &&
        view_find_kind(shown->plots, "loadings") != NULL &&
        value_find(shown->report->values, shown->report->value_count, "loadings") != NULL;
    if (shown != NULL && (has_loadings || result_is_clustering(shown))) {
        return results_staleness(state, shown) == NULL ? shown : NULL;
    }
    return explorer->data.sheet.clustering;
}

size_t naming_count(const Result *result) {
    return result_is_clustering(result) ? result_clustering(result)->clusters
                                        : result_reduction(result)->coordinates.columns;
}

const char *naming_name(const State *state, const Result *result, size_t place) {
    const char *const *names = result_partition(result)->cluster_names;
    if (result_is_clustering(result)) {
        return names != NULL ? names[place + 1] : NULL;
    }
    return results_axis_name(state, result->columns[place]->variable);
}

const Result *naming_walked(const Explorer *explorer) {
    const Result *result = results_find(explorer_state(explorer), explorer->overlay.value);
    return result != NULL && explorer->overlay.place < naming_count(result) ? result : NULL;
}

static void show_place(Explorer *explorer, const Result *result, size_t place) {
    Overlay *overlay = &explorer->overlay;
    overlay->place = place;
    buffer_truncate(&overlay->typed, 0);
    buffer_add(&overlay->typed, naming_name(explorer_state(explorer), result, place) ?: "");
}

static const char *profiler_name(const Explorer *explorer) {
    return command_in_role(engine_language(explorer->engine), ROLE_PROFILE)->name;
}

const Result *naming_profile(const Explorer *explorer, const Result *clustering) {
    return results_judgement(explorer_state(explorer), clustering, profiler_name(explorer));
}

void naming_begin(Explorer *explorer, int argument UNUSED) {
    const State *state = explorer_state(explorer);
    const Result *result = naming_subject(explorer);
    if (result == NULL || naming_count(result) == 0) {
        explorer_notify(explorer, "There are no fresh clusters to name. D or c makes some.");
        return;
    }
    if (state->real != NULL) {
        explorer_notify(explorer, "These are twin data. Press t for the real ones first.");
        return;
    }
    if (result_is_clustering(result) && naming_profile(explorer, result) == NULL) {
        explorer_run(explorer, "%s of=%s", profiler_name(explorer), result->name);
    }

    Overlay *overlay = &explorer->overlay;
    overlay_begin(overlay, OVERLAY_NAMING, "", NULL);
    overlay->value = arena_text(&overlay->arena, result->name);
    show_place(explorer, result, 0);
}

/* False if the name is refused, and so is still to be mended. */
static bool keep_name(Explorer *explorer, const Result *result) {
    SCRATCH(scratch);
    const Overlay *overlay = &explorer->overlay;
    const char *typed = buffer_text(&overlay->typed);
    if (text_width(typed) > LIMIT_CLUSTER_NAME) {
        return false;
    }
    if (!text_equal(typed, naming_name(explorer_state(explorer), result, overlay->place) ?: "")) {
        explorer_run(explorer, "name %zu %s of=%s", overlay->place + 1,
                     script_quote(scratch, typed), result->name);
    }
    return true;
}

/* Going past the last one ends the walk. */
void naming_go_to(Explorer *explorer, int place) {
    const Result *result = naming_walked(explorer);
    if (result != NULL && !keep_name(explorer, result)) {
        return;
    }
    if (result != NULL && (size_t)place < naming_count(result)) {
        show_place(explorer, result, (size_t)place);
    } else {
        overlay_close(&explorer->overlay);
    }
}

void naming_handle_key(Explorer *explorer, int key) {
    const Result *result = naming_walked(explorer);
    const int count = result != NULL ? (int)naming_count(result) : 1;
    const int place = (int)explorer->overlay.place;
    if (key == KEY_ESCAPE) {
        overlay_close(&explorer->overlay);
    } else if (key == '\r' || key == '\n' || key == KEY_ENTER) {
        naming_go_to(explorer, place + 1);
    } else if (key == KEY_DOWN || key == '\t') {
        naming_go_to(explorer, (place + 1) % count);
    } else if (key == KEY_UP || key == KEY_BTAB) {
        naming_go_to(explorer, (place + count - 1) % count);
    } else {
        overlay_edit(explorer, key);
    }
}
