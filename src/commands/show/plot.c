#include "base/macros.h"
#include "base/text.h"
#include "plot/figure.h"
#include "shell/call.h"

#include <string.h>

/* The latest result that has this kind of plot, or any for NULL. Fresh ones come first. */
static const Result *latest_with(const State *state, const char *kind) {
    const Result *stale = NULL;
    for (size_t index = state->result_count; index-- > 0;) {
        const Result *result = state->results[index].result;
        if (!results_can_plot(state, result) || (kind && !view_find_kind(result->plots, kind))) {
            continue;
        }
        if (results_staleness(state, result) == NULL) {
            return result;
        }
        stale = stale != NULL ? stale : result;
    }
    return stale;
}

static void list_kinds(const PlotKind *kinds, Arena *arena, const char ***names, size_t *count) {
    for (; kinds != NULL && kinds->name != NULL; kinds++) {
        if (!text_is_among(kinds->name, *names, *count)) {
            ARENA_APPEND(arena, *names, *count, kinds->name);
        }
    }
}

static Status fail_unknown_kind(Call *call, const char *kind, const Result *of) {
    const State *state = call->state;
    const char **names = NULL;
    size_t count = 0;
    list_kinds(of != NULL ? of->plots : call->language->data_plots, call->arena, &names, &count);
    for (size_t index = 0; of == NULL && index < state->result_count; index++) {
        if (results_can_plot(state, state->results[index].result)) {
            list_kinds(state->results[index].result->plots, call->arena, &names, &count);
        }
    }
    if (count == 0) {
        return FAIL(call->error, "%s has no plots.", of != NULL ? of->name : "This table");
    }

    Nearest nearest = {.word = kind};
    for (size_t index = 0; index < count; index++) {
        text_offer(&nearest, names[index]);
    }
    return FAIL(call->error,
                "%s no %.80s plot%s. The nearest is %s, of %s. Others come with their analyses: "
                "scree with pca, elbow with sweep.",
                of != NULL ? arena_format(call->arena, "%s has", of->name) : "There is", kind,
                of != NULL ? "" : " yet", nearest.best,
                text_list(call->arena, names, count, "and", count));
}

/* The kind that suits the columns named, when the user named no kind. */
static const char *implied_kind(const View *view) {
    if (view->y != NULL || view->z != NULL || view->beside != NULL) {
        return "scatter";
    }
    return view->x != NULL ? "histogram" : NULL;
}

static Status choose_source(Call *call, View *view) {
    const State *state = call->state;
    const PlotKind *data_plots = call->language->data_plots;
    const bool names_columns = view->x != NULL || view->y != NULL || view->columns != NULL;
    const bool wants_data =
        view->of != NULL && text_equal(view->of, "data") && results_find(state, view->of) == NULL;
    const Result *result = NULL;

    /* `plot umap` is that result's main plot. */
    if (view->of == NULL && view->kind != NULL && latest_with(state, view->kind) == NULL &&
        results_find(state, view->kind) != NULL) {
        view->of = view->kind;
        view->kind = NULL;
    }
    if (view->of != NULL && !wants_data) {
        TRY(results_require(state, view->of, &result, call->error));
    } else {
        view->kind = view->kind != NULL ? view->kind : implied_kind(view);
        const bool of_data =
            wants_data || (names_columns && view_find_kind(data_plots, view->kind));
        result = of_data ? NULL : latest_with(state, view->kind);
    }

    const PlotKind *kinds = result != NULL ? result->plots : data_plots;
    const bool wants_scatter = view->kind == NULL && (view->color != NULL || implied_kind(view));
    const PlotKind *scatter = wants_scatter ? view_find_kind(kinds, "scatter") : NULL;
    const PlotKind *kind = view->kind != NULL ? view_find_kind(kinds, view->kind) : scatter ?: kinds;
    if (kind == NULL) {
        return fail_unknown_kind(call, view->kind != NULL ? view->kind : "main", result);
    }
    view->kind = kind->name;
    view->of = result != NULL ? result->name : NULL;
    return STATUS_OK;
}

/* `plot pca umap` names results where columns belong. Any other error stands as it is. */
static Status explain_listed_results(Call *call, const View *view) {
    const char *listed = view->columns != NULL ? view->columns : "";
    const char *second = arena_format(call->arena, "%.*s", (int)strcspn(listed, " ,"), listed);
    if (view->kind == NULL || results_find(call->state, view->kind) == NULL ||
        results_find(call->state, second) == NULL) {
        return STATUS_FAILED;
    }
    return FAIL(
        call->error,
        "To see results side by side, write plot of=%s beside=%s, with commas before any more.",
        view->kind, second);
}

/* `plot histogram age` and `plot scatter age score` name their axes without x= and y=. */
static Status take_plain_columns(Call *call, View *view) {
    const char **axes[] = {&view->x, &view->y, &view->z};
    const char *kind = view->kind != NULL ? view->kind : "";
    ColumnList columns;
    if (call_columns(call, "columns", &columns) != STATUS_OK) {
        return explain_listed_results(call, view);
    }

    const size_t most =
        text_equal(kind, "scatter") ? COUNT_OF(axes) : text_equal(kind, "histogram");
    if (columns.count > 0 && columns.count <= most && view->x == NULL) {
        for (size_t index = 0; index < columns.count && index < COUNT_OF(axes); index++) {
            *axes[index] = columns.columns[index]->name;
        }
        view->columns = NULL;
    }
    return STATUS_OK;
}

static Status run(Call *call) {
    View view = {
        .kind = call_text(call, "kind"),
        .of = call_text(call, "of"),
        .x = call_text(call, "x"),
        .y = call_text(call, "y"),
        .z = call_text(call, "z"),
        .color = call_text(call, "color"),
        .columns = call_text(call, "columns"),
        .beside = call_text(call, "beside"),
        .title = call_text(call, "title"),
        .log = call_text(call, "log"),
        .cluster = call_has(call, "cluster") ? call_size(call, "cluster") : 0,
    };
    view.kind = view.kind == NULL && view.cluster > 0 ? "radar" : view.kind;
    TRY(take_plain_columns(call, &view));
    TRY(choose_source(call, &view));
    if (view.cluster > 0 && !text_equal(view.kind, "radar")) {
        return FAIL(call->error,
                    "Only a radar shows one cluster's members. Write plot radar cluster=%zu.",
                    view.cluster);
    }
    if (view.beside != NULL && view.of == NULL) {
        return FAIL(call->error, "beside= shows results side by side. Name the first with of=.");
    }
    call_settle_text(call, "kind", view.kind);
    if (view.of != NULL) {
        call_settle_text(call, "of", view.of);
    }

    const Figure *figure;
    state_set_view(call->state, &view);
    arena_hold(call->arena, call->state->arena);
    TRY(view_draw(call->state, &view, call->language->data_plots, call->arena, &figure,
                  call->task));

    report_figure(call->report, figure, call_size(call, "width"), call_size(call, "height"));
    report_text(call->report, "kind", view.kind);
    report_text(call->report, "of", view.of);
    const Result *result = view.of != NULL ? results_find(call->state, view.of) : NULL;
    const char *reason = result != NULL ? results_staleness(call->state, result) : NULL;
    if (reason != NULL) {
        report_warn(call->report, "The result %s is stale: %s.", result->name, reason);
    }
    return STATUS_OK;
}

const Command command_plot = {
    .name = "plot",
    .menu = MENU_SHOW,
    .question = QUESTION_LOOKING,
    .summary = "Draw a result or the data",
    .help = "Draws the latest result's main plot, or the kind that you name from the latest result "
            "that has it. Any columns can be drawn as a scatter, histogram, box or pairs plot.",
    .example = "plot x=bill_length_mm y=body_mass_g color=species",
    .keys = "kind, of, plot",
    .options =
        (const Option[]){
            {"kind", OPTION_PLOT, "Such as scatter, histogram, scree or elbow", .positional = true,
             .asked = true},
            {"columns", OPTION_COLUMNS, "The columns of a box or pairs plot", .positional = true},
            {"of", OPTION_RESULT, "The result to draw, or data"},
            {"x", OPTION_COLUMN, "The column across"},
            {"y", OPTION_COLUMN, "The column upwards"},
            {"z", OPTION_COLUMN, "A third column, for a 3-D scatter"},
            {"color", OPTION_COLUMN, "The column to colour by"},
            {"beside", OPTION_RESULT, "More results to show side by side, such as umap,tsne"},
            {"log", OPTION_CHOICE, "Which axes are logarithmic",
             .choices = CHOICES("x", "y", "xy")},
            {"cluster", OPTION_INTEGER, "The cluster whose members a radar shows", .least = 1},
            {"title", OPTION_TEXT, "In place of the plot's own, in quotes"},
            {"width", OPTION_INTEGER, "In characters", .least = 1, .most = 1000},
            {"height", OPTION_INTEGER, "In lines", .least = 1, .most = 1000},
            {0},
        },
    .effect = EFFECT_READS,
    .run = run,
};
