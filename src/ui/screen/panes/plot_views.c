/* Keys that ask for another plot: a tab, a result, an axis, or several results side by side. */
#include "../explorer.h"

#include "base/macros.h"
#include "base/text.h"
#include "session/results.h"

void plot_set_view(PlotPane *plot, const View *view) {
    SCRATCH(kept);
    plot->view = view_copy(view, kept);
    plot->refusal = NULL;
    plot->is_awaited = false;
    arena_clear(&plot->view_arena);
    arena_adopt(&plot->view_arena, kept);
}

void plot_ask(Explorer *explorer, View view) {
    SCRATCH(scratch);
    const char *line = view_line(&view, scratch);
    plot_set_view(&explorer->plot, &view);
    explorer->plot.is_awaited = true;
    explorer_run_live(explorer, "%s", line);
}

void plot_switch_kind(Explorer *explorer, int step) {
    const State *state = explorer_state(explorer);
    if (state->dataset == NULL) {
        return;
    }
    const View *view = &explorer->plot.view;
    const PlotKind *kinds = view_kinds(state, view, engine_language(explorer->engine)->data_plots);
    int count = 1;
    while (kinds[count].name != NULL) {
        count++;
    }
    const int current = (int)((view_find_kind(kinds, view->kind) ?: kinds) - kinds);
    plot_ask(explorer,
             (View){.of = view->of, .kind = kinds[(current + step + count) % count].name});
}

void plot_show_result(Explorer *explorer, int position) {
    const State *state = explorer_state(explorer);
    const Result *result =
        (size_t)position < state->result_count ? state->results[position].result : NULL;
    if (result != NULL && results_can_plot(state, result)) {
        plot_ask(explorer, (View){.of = result->name, .kind = result->plots->name});
    }
}

/* The data themselves come before the first result. */
void plot_switch_result(Explorer *explorer, int step) {
    const State *state = explorer_state(explorer);
    const char *shown = explorer->plot.view.of;
    const int stops = (int)state->result_count + 1;
    if (state->dataset == NULL) {
        return;
    }
    int stop = 0;
    for (size_t index = 0; shown != NULL && index < state->result_count; index++) {
        stop = text_equal(state->results[index].result->name, shown) ? (int)index + 1 : stop;
    }
    do {
        stop = (stop + step + stops) % stops;
    } while (stop > 0 && !results_can_plot(state, state->results[stop - 1].result));

    if (stop > 0) {
        plot_show_result(explorer, stop - 1);
    } else {
        plot_ask(explorer, (View){.kind = "scatter"});
    }
}

void plot_assign(Explorer *explorer, PlotRole role, const char *column) {
    View view = explorer->plot.view;
    const PlotKind *kinds =
        view_kinds(explorer_state(explorer), &view, engine_language(explorer->engine)->data_plots);
    const char **const roles[] = {&view.x, &view.y, &view.z, &view.color};

    /* A plot of the data keeps its kind where that has a use for the column. */
    if (view.of != NULL || role == ROLE_Y || role == ROLE_Z) {
        view.of = view_find_kind(kinds, "scatter") != NULL ? view.of : NULL;
        view.kind = "scatter";
    }
    view.title = NULL;
    view.cluster = 0;
    *roles[role] = column[0] != '\0' ? column : NULL;
    plot_ask(explorer, view);
}

bool plot_shows_radar(const Explorer *explorer) {
    return explorer->plot.figure != NULL && text_equal(explorer->plot.view.kind ?: "", "radar");
}

/* After the last cluster come the means of all again. */
void plot_switch_cluster(Explorer *explorer, int argument UNUSED) {
    View view = explorer->plot.view;
    if (!plot_shows_radar(explorer)) {
        explorer_notify(explorer, "Only a radar shows each cluster's members.");
        return;
    }
    view.cluster = (view.cluster + 1) % (explorer->plot.figure->series_count + 1);
    view.title = NULL;
    plot_ask(explorer, view);
}

enum {
    MOST_MAPS = 3,
};

/* The latest comes first. */
static size_t list_maps(const State *state, const char *names[MOST_MAPS]) {
    size_t count = 0;
    for (size_t index = state->result_count; index-- > 0 && count < MOST_MAPS;) {
        const Result *result = state->results[index].result;
        if (result_has_coordinates(result) && results_can_plot(state, result)) {
            names[count++] = result->name;
        }
    }
    return count;
}

bool plot_shows_one_of_several_maps(const Explorer *explorer) {
    const State *state = explorer_state(explorer);
    const View *view = &explorer->plot.view;
    const Result *shown = view->of != NULL ? results_find(state, view->of) : NULL;
    const char *names[MOST_MAPS];
    return shown != NULL && result_has_coordinates(shown) && view->beside == NULL &&
           list_maps(state, names) > 1;
}

void plot_toggle_beside(Explorer *explorer, int argument UNUSED) {
    const State *state = explorer_state(explorer);
    const View *shown = &explorer->plot.view;
    View view = {.kind = "scatter", .of = shown->of, .color = shown->color};
    if (shown->beside != NULL) {
        plot_ask(explorer, view);
        return;
    }

    const char *names[MOST_MAPS];
    const size_t count = list_maps(state, names);
    if (count < 2) {
        explorer_notify(explorer, "Side by side needs two maps. Run pca (p) and umap (M) or tsne.");
        return;
    }
    SCRATCH(scratch);
    view.of = names[count - 1];
    view.beside = count > 2 ? arena_format(scratch, "%s,%s", names[1], names[0]) : names[0];
    explorer_focus(explorer, PANE_PLOT);
    explorer->zoomed = true;
    plot_ask(explorer, view);
}
