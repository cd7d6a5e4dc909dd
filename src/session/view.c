#include "session/view.h"

#include "base/macros.h"
#include "base/text.h"
#include "plot/figure.h"
#include "session/group_styles.h"
#include "session/results.h"
#include "session/script.h"
#include "table/selection.h"

#include <string.h>

const PlotKind *view_find_kind(const PlotKind *kinds, const char *name) {
    for (; kinds != NULL && name != NULL && kinds->name != NULL; kinds++) {
        if (text_equal_ignoring_case(kinds->name, name)) {
            return kinds;
        }
    }
    return NULL;
}

const PlotKind *view_kinds(const State *state, const View *view, const PlotKind *data_plots) {
    const Result *result = view->of != NULL ? results_find(state, view->of) : NULL;
    return result != NULL && result->plots != NULL ? result->plots : data_plots;
}

static Status find_columns(const View *view, Arena *arena, PlotRequest *request) {
    Error *error = &request->task->error;
    const char *const names[] = {view->x, view->y, view->z, view->color};
    const Column **const columns[] = {&request->x, &request->y, &request->z, &request->color};

    for (size_t index = 0; index < COUNT_OF(names); index++) {
        if (names[index] != NULL) {
            TRY(selection_find(request->table, names[index], columns[index], error));
        }
    }
    if (view->columns != NULL) {
        TRY(selection_parse(request->table, view->columns, arena, &request->columns, error));
    }
    return STATUS_OK;
}

static void note_if_stale(const State *state, const Result *result, Figure *figure) {
    const char *reason = result != NULL ? results_staleness(state, result) : NULL;
    if (reason != NULL) {
        figure_add_warning(figure,
                           arena_format(figure->arena, "%s is stale: %s", result->name, reason));
    }
}

static void note_stale_inputs(const PlotRequest *request, Figure *figure) {
    const Column *const columns[] = {request->x, request->y, request->z, request->color};
    const Result *noted = request->result;
    note_if_stale(request->state, noted, figure);

    for (size_t index = 0; index < COUNT_OF(columns); index++) {
        const Result *owner = results_owner(request->state, columns[index]);
        if (owner != NULL && owner != noted && owner != request->result) {
            note_if_stale(request->state, owner, figure);
            noted = owner;
        }
    }
}

/* Draws the view's kind of plot for the result `of`, or for the data. */
static Status draw_one(PlotRequest request, const char *of, const char *kind_name,
                       const PlotKind *data_plots, Figure *figure) {
    Error *error = &request.task->error;
    const PlotKind *kinds = data_plots;
    if (of != NULL) {
        TRY(results_require(request.state, of, &request.result, error));
        if (request.result->dataset != request.state->dataset->serial) {
            return FAIL(error, "The result %s was made from another table. Run it again.", of);
        }
        kinds = request.result->plots;
    }

    const PlotKind *kind = kind_name != NULL ? view_find_kind(kinds, kind_name) : kinds;
    if (kind == NULL) {
        return FAIL(error, "The result %s has no %s plot.", of, kind_name != NULL ? kind_name : "");
    }
    TRY(kind->draw(&request, figure));
    note_stale_inputs(&request, figure);
    return STATUS_OK;
}

static Status draw_side_by_side(const PlotRequest *request, const View *view, Figure *figure) {
    const char *names = arena_format(figure->arena, "%s,%s", view->of, view->beside);
    for (const char *name = names; *name != '\0'; name += *name == ',') {
        const size_t length = strcspn(name, ",");
        Figure panel = {.arena = figure->arena};
        TRY(draw_one(*request, arena_slice(figure->arena, name, length), view->kind, NULL, &panel));
        if (panel.panel_count > 0) {
            return FAIL(&request->task->error,
                        "A %s plot has panels of its own, so it cannot stand beside another.",
                        view->kind);
        }
        figure_add_panel(figure, &panel);
        name += length;
    }
    return STATUS_OK;
}

static bool is_logarithmic(const View *view, char axis) {
    return view->log != NULL && strchr(view->log, axis) != NULL;
}

static Status take_logarithms(const View *view, bool across, Figure *figure, Error *error) {
    const char axis = across ? 'x' : 'y';
    bool possible = true;
    for (size_t index = 0; is_logarithmic(view, axis) && index <= figure->panel_count; index++) {
        Figure *part = index < figure->panel_count ? figure->panels[index] : figure;
        possible &= figure_take_logarithms(part, across);
        figure_add_warning(figure, part->warning);
    }
    return possible
               ? STATUS_OK
               : FAIL(error,
                      "The %c axis of this plot cannot be logarithmic, as it holds names, dates, "
                      "bars or arrows. Leave it out of log=.",
                      axis);
}

/* A zoom is given in values, but that of a solid in the plane of the screen. */
static void place_range(const Figure *part, const PlotAxis *axis, const double *ends,
                        double *places) {
    for (size_t end = 0; end < 2; end++) {
        const PlotPoints *points = figure_points(part);
        const bool is_solid = points != NULL && points->z.values != NULL;
        places[end] = is_solid ? ends[end] : plot_axis_place(axis, ends[end]);
    }
}

static void apply_zoom(const Zoom *zoom, Figure *figure) {
    for (size_t index = 0; index <= figure->panel_count; index++) {
        Figure *part = index < figure->panel_count ? figure->panels[index] : figure;
        part->yaw = zoom->yaw * M_PI / 180;
        part->pitch = zoom->pitch * M_PI / 180;
        if (zoom->unnamed) {
            figure_drop_names(part);
        }
    }

    const Figure *zoomed = zoom->panel < figure->panel_count ? figure->panels[zoom->panel] : figure;
    double x[2];
    double y[2];
    place_range(zoomed, &zoomed->x, zoom->x, x);
    place_range(zoomed, &zoomed->y, zoom->y, y);
    figure_zoom(figure, zoom->panel, x, y, zoom->by_rank);
}

const char *view_line(const View *view, Arena *arena) {
    const char *const options[][2] = {
        {"of", view->of != NULL ? view->of : "data"},
        {"x", view->x},
        {"y", view->y},
        {"z", view->z},
        {"color", view->color},
        {"beside", view->beside},
        {"log", view->log},
        {"title", view->title},
        {"cluster", view->cluster > 0 ? arena_format(arena, "%zu", view->cluster) : NULL},
    };
    BUFFER(line);
    buffer_format(line, "plot %s", view->kind != NULL ? view->kind : "scatter");
    if (view->columns != NULL) {
        buffer_format(line, " %s", view->columns);
    }
    for (size_t index = 0; index < COUNT_OF(options); index++) {
        if (options[index][1] != NULL) {
            buffer_format(line, " %s=%s", options[index][0],
                          script_quote(arena, options[index][1]));
        }
    }
    return buffer_keep(line, arena);
}

Status view_draw(const State *state, const View *view, const PlotKind *data_plots, Arena *arena,
                 const Figure **figure, Task *task) {
    Figure *drawn = ARENA_COPY(arena, Figure, &(Figure){.arena = arena}, 1);
    const Table table = state_table(state, arena);
    PlotRequest request = {.state = state,
                           .table = ARENA_COPY(arena, Table, &table, 1),
                           .cluster = view->cluster,
                           .log = {is_logarithmic(view, 'x'), is_logarithmic(view, 'y')},
                           .task = task};
    TRY(arena_check(arena, &task->error));
    TRY(find_columns(view, arena, &request));

    if (view->beside != NULL) {
        TRY(draw_side_by_side(&request, view, drawn));
    } else {
        TRY(draw_one(request, view->of, view->kind, data_plots, drawn));
    }
    TRY(take_logarithms(view, true, drawn, &task->error));
    TRY(take_logarithms(view, false, drawn, &task->error));
    if (view->title != NULL) {
        drawn->title = *view->title != '\0' ? arena_text(arena, view->title) : NULL;
    }
    apply_zoom(&view->zoom, drawn);
    drawn->styles = group_styles_of_view(
        state, view, (drawn->panel_count > 0 ? drawn->panels[0] : drawn)->legend_title);
    if (state->real != NULL) {
        figure_add_warning(drawn, "TWIN DATA: simulated, with no groups");
    }
    *figure = drawn;
    return arena_check(arena, &task->error);
}
