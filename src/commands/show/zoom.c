#include "shell/call.h"

#include "base/limits.h"
#include "base/text.h"
#include "session/view.h"

#include <math.h>
#include <string.h>

static Status take_range(Call *call, const char *name, double range[static 2]) {
    if (!call_has(call, name)) {
        return STATUS_OK;
    }
    const NumberList ends = call_numbers(call, name);
    if (ends.count != 2 || ends.values[0] == ends.values[1]) {
        return FAIL(call->error, "%s= takes the two ends of the range, such as %s=-2,3.5.", name,
                    name);
    }
    memcpy(range, ends.values, 2 * sizeof *range);
    return STATUS_OK;
}

/* Ranks are typed from 1, and a lone one is the first of as many as fit. */
static Status take_ranks(Call *call, const char *name, double range[static 2], bool *by_rank) {
    if (!call_has(call, name)) {
        return STATUS_OK;
    }
    const NumberList ranks = call_numbers(call, name);
    const double first = ranks.values[0];
    const double last = ranks.count > 1 ? ranks.values[ranks.count - 1] : (double)LIMIT_ROWS;
    const bool is_span = ranks.count <= 2 || last - first + 1 == (double)ranks.count;
    if (!is_span || first < 1 || last < first || first != floor(first) || last != floor(last)) {
        return FAIL(call->error,
                    "%s= takes the first and the last to show, counted from 1, such as %s=11,20.",
                    name, name);
    }
    range[0] = first - 1.5;
    range[1] = last - 0.5;
    *by_rank = true;
    return STATUS_OK;
}

/* Outside the full screen, this is how one reads on through a long list. */
static Status show_names(Call *call) {
    const bool only_pages = call_has(call, "panel") && !call_has(call, "x") && !call_has(call, "y");
    if (!call_has(call, "rows") && !call_has(call, "columns") && !call_has(call, "names") &&
        !only_pages) {
        return STATUS_OK;
    }
    const Figure *figure;
    arena_hold(call->arena, call->state->arena);
    TRY(view_draw(call->state, &call->state->view, call->language->data_plots, call->arena, &figure,
                  call->task));
    report_figure(call->report, figure, 0, 0);
    return STATUS_OK;
}

static Status run(Call *call) {
    View view = call->state->view;
    view.zoom = (Zoom){
        .panel = call_has(call, "panel") ? call_size(call, "panel") - 1 : 0,
        .yaw = call_number(call, "yaw"),
        .pitch = call_number(call, "pitch"),
        .unnamed = call_has(call, "names") && text_equal(call_text(call, "names"), "no"),
    };
    TRY(take_range(call, "x", view.zoom.x));
    TRY(take_range(call, "y", view.zoom.y));
    TRY(take_ranks(call, "columns", view.zoom.x, &view.zoom.by_rank[0]));
    TRY(take_ranks(call, "rows", view.zoom.y, &view.zoom.by_rank[1]));

    /* A screen that is being steered has moved its plot already, and need not get a new one. */
    if (call->live) {
        call->state->view.zoom = view.zoom;
        return STATUS_OK;
    }
    state_set_view(call->state, &view);
    return show_names(call);
}

const Command command_zoom = {
    .name = "zoom",
    .menu = MENU_SHOW,
    .question = QUESTION_LOOKING,
    .summary = "Show part of the plot, or all of it again",
    .help = "Sets the ranges of the current plot, or turns a 3-D scatter, on the screen and for "
            "figure. Panels that share an axis move together. Where a plot has more names than "
            "room, it shows the strongest; rows= and columns= show the others, by rank. Without "
            "options it shows the whole plot again.",
    .example = "pca; zoom x=-3,0 y=-2,2",
    .options =
        (const Option[]){
            {"x", OPTION_NUMBERS, "The two ends of the range across"},
            {"y", OPTION_NUMBERS, "The two ends of the range upwards"},
            {"rows", OPTION_NUMBERS, "The first and last rank of the names down the side",
             .excludes = "y"},
            {"columns", OPTION_NUMBERS, "The first and last rank of a heat map's columns",
             .excludes = "x"},
            {"names", OPTION_CHOICE, "With no, a heat map shows all its cells, unnamed",
             .choices = CHOICES("yes", "no")},
            {"panel", OPTION_INTEGER, "Which of several panels; it is brought into view",
             .least = 1},
            {"yaw", OPTION_NUMBER, "Degrees around the upright axis", .unbounded = true},
            {"pitch", OPTION_NUMBER, "Degrees of tilt", .unbounded = true},
            {0},
        },
    .effect = EFFECT_READS,
    .run = run,
};
