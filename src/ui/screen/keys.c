/* The keys that work everywhere. */
#include "explorer.h"

#include "base/macros.h"
#include "base/text.h"
#include "finder/finder.h"
#include "finder/naming.h"
#include "finder/steps.h"
#include "session/results.h"
#include "session/script.h"

static void next_pane(Explorer *explorer, int step) {
    const int count = engine_session(explorer->engine)->lesson != NULL ? PANE_START : PANE_LESSON;
    const int current = explorer->focus == PANE_START ? -step : (int)explorer->focus;
    const bool has_data = explorer_state(explorer)->dataset != NULL;
    const bool to_output = explorer->focus == PANE_START && explorer->output.count > 0;
    explorer_focus(explorer, has_data    ? (PaneName)((current + step + count) % count)
                             : to_output ? PANE_OUTPUT
                                         : PANE_START);
}

static void focus_pane(Explorer *explorer, int pane) {
    explorer_focus(explorer, (PaneName)pane);
}

static void toggle_zoom(Explorer *explorer, int argument UNUSED) {
    explorer->zoomed = !explorer->zoomed;
}

static void read_output(Explorer *explorer, int argument UNUSED) {
    if (explorer->zoomed && explorer->focus == PANE_OUTPUT) {
        explorer_leave_output(explorer);
    } else {
        explorer_focus(explorer, PANE_OUTPUT);
        explorer->zoomed = true;
    }
}

static void back_out(Explorer *explorer, int argument UNUSED) {
    explorer->zoomed = false;
    explorer->output.room = ROOM_USUAL;
    if (explorer->focus == PANE_OUTPUT) {
        explorer_leave_output(explorer);
    } else if (explorer->focus == PANE_START) {
        explorer_focus(explorer, PANE_DATA);
    }
}

static void open_prompt(Explorer *explorer, int argument UNUSED) {
    prompt_open_command(explorer, "");
}

/* NULL before the first command. */
static const OutputEntry *latest_command(const Explorer *explorer) {
    const OutputPane *output = &explorer->output;
    const OutputEntry *entry = &output->entries[(output->count - 1) % OUTPUT_ENTRIES];
    return output->count > 0 && entry->statement != NULL ? entry : NULL;
}

static void edit_latest(Explorer *explorer, int argument UNUSED) {
    SCRATCH(scratch);
    const OutputEntry *entry = latest_command(explorer);
    prompt_open_command(explorer,
                        script_protect_dollars(scratch, entry != NULL ? entry->statement : ""));
}

static bool has_failed(const Explorer *explorer) {
    const OutputEntry *entry = latest_command(explorer);
    return entry != NULL && entry->message != NULL && entry->tone == TONE_ERROR &&
           entry->live == NULL;
}

static void open_menu(Explorer *explorer, int argument UNUSED) {
    menu_open(explorer, explorer->overlay.menu, global_bindings);
}

static void open_help(Explorer *explorer, int argument UNUSED) {
    overlay_begin(&explorer->overlay, OVERLAY_HELP, "Help", NULL);
}

static void open_finder(Explorer *explorer, int argument UNUSED) {
    finder_open(explorer, global_bindings);
}

static void cluster(Explorer *explorer, int argument UNUSED) {
    const Result *latest = results_latest(explorer_state(explorer), NULL);
    const Report *report = latest != NULL ? latest->report : &(Report){0};
    const Value *option = value_find(report->values, report->value_count, "option");
    const Value *suggested = value_find(report->values, report->value_count, "suggested");
    const bool swept_k = option != NULL && suggested != NULL && text_equal(option->text, "k");
    explorer_run(explorer, "kmeans k=%.0f",
                 swept_k && suggested->number >= 1 ? suggested->number : 3);
}

static void toggle_twin(Explorer *explorer, int argument UNUSED) {
    explorer_run(explorer, "twin %s", explorer_state(explorer)->real != NULL ? "off" : "on");
}

static void toggle_ascii(Explorer *explorer, int argument UNUSED) {
    const bool ascii = engine_session(explorer->engine)->settings.ascii;
    explorer_run(explorer, "set ascii=%s", ascii ? "off" : "on");
}

static void toggle_background(Explorer *explorer, int argument UNUSED) {
    const bool light = engine_session(explorer->engine)->settings.light_background;
    explorer_run(explorer, "set background=%s", light ? "dark" : "light");
}

static void repaint(Explorer *explorer, int argument UNUSED) {
    terminal_resize(&explorer->terminal);
}

static void quit(Explorer *explorer, int argument UNUSED) {
    explorer->quitting = true;
}

/* The bottom line takes hints in this order, for as long as it has room. */
const Binding global_bindings[] = {
    {{'!'},
     "!",
     "put the last command in the prompt, to change it",
     "mend it",
     .act = edit_latest,
     .is_timely = has_failed,
     .is_next = has_failed,
     .topic = KEYS_FINDING},
    {{'X'},
     "X",
     "clear the marks",
     "clear",
     .command = "mark",
     .is_timely = selection_exists,
     .topic = KEYS_LOOKING},
    {{'\''},
     "'",
     "go to the next marked row",
     "next marked",
     .act = selection_go_to_next,
     .is_timely = selection_exists,
     .topic = KEYS_LOOKING},
    {{'='},
     "=",
     "the latest maps (pca, umap, tsne) side by side, and back",
     "side by side",
     .act = plot_toggle_beside,
     .is_timely = plot_shows_one_of_several_maps,
     .topic = KEYS_LOOKING},
    {{'p'},
     "p",
     "principal components",
     "pca",
     .command = "pca",
     .is_timely = steps_suits_kmeans,
     .topic = KEYS_ANALYSING},
    {{'c'},
     "c",
     "cluster with k-means; after a sweep, at its suggested k",
     "cluster",
     "kmeans k=3",
     cluster,
     .is_timely = steps_suits_kmeans,
     .is_next = steps_awaits_kmeans,
     .topic = KEYS_ANALYSING},
    {{'D'},
     "D",
     "discover: are there any groups, and how many?",
     "discover",
     "discover",
     .is_timely = steps_lacks_clusters,
     .is_next = steps_awaits_discovery,
     .topic = KEYS_ANALYSING},
    {{'w'},
     "w",
     "sweep k from 1 to 10",
     "sweep",
     .command = "sweep kmeans k=1..10",
     .is_timely = steps_suits_kmeans,
     .topic = KEYS_ANALYSING},
    {{'Y'},
     "Y",
     "after a sweep, fit its method at the value that it suggests",
     "fit as suggested",
     .act = steps_fit_suggested,
     .is_timely = steps_awaits_fit,
     .is_next = steps_awaits_fit,
     .topic = KEYS_ANALYSING},
    {{'W', KEY_F(2)},
     "W",
     "walk through the clusters or factors, to name them",
     "name",
     "name ",
     naming_begin,
     .is_timely = steps_can_name,
     .is_next = steps_awaits_names,
     .topic = KEYS_ANALYSING},
    {{'.'},
     ". ,",
     "the next or previous plot of this result",
     "plots",
     .act = plot_switch_kind,
     1,
     .topic = KEYS_LOOKING},
    {{','}, .act = plot_switch_kind, -1},
    {{'v'},
     "v",
     "verdict: are the clusters real?",
     "verdict",
     .command = "verdict",
     .is_timely = steps_has_clusters,
     .is_next = steps_awaits_verdict,
     .topic = KEYS_ANALYSING},
    {{'\t'},
     "Tab 1-4",
     "go to the next pane, or to one by number",
     "pane",
     .act = next_pane,
     1,
     .topic = KEYS_LOOKING},
    {{'E'},
     "E",
     "export the table, with each row's cluster",
     "export",
     "export ",
     .is_timely = steps_is_judged,
     .is_next = steps_awaits_export,
     .topic = KEYS_KEEPING},
    {{'S', KEY_CONTROL('s')},
     "S",
     "save the session as a script",
     "save",
     .command = "save ",
     .is_timely = steps_is_unsaved,
     .is_next = steps_awaits_saving,
     .topic = KEYS_KEEPING},
    {{'z'},
     "z",
     "let the pane fill the screen, and back",
     "enlarge",
     .act = toggle_zoom,
     .topic = KEYS_LOOKING},
    {{'u'}, "u", "undo", "undo", .command = "undo", .topic = KEYS_KEEPING},
    {{'t'},
     "t",
     "swap in group-free twin data, and back",
     "twin",
     "twin ",
     toggle_twin,
     .topic = KEYS_ANALYSING},
    {{'U', KEY_CONTROL('r')}, "U", "redo", .command = "redo", .topic = KEYS_KEEPING},
    {{'s'}, "s", "silhouette", .command = "silhouette", .topic = KEYS_ANALYSING},
    {{'P'}, "P", "profile the clusters", .command = "profile", .topic = KEYS_ANALYSING},
    {{'T'}, "T", "cluster with a tree", .command = "hclust k=3", .topic = KEYS_ANALYSING},
    {{'M'}, "M", "map with UMAP", .command = "umap", .topic = KEYS_ANALYSING},
    {{'*'},
     "*",
     "mark the cluster of the row under the cursor",
     .act = selection_mark_cluster,
     .topic = KEYS_LOOKING},
    {{'"'},
     "\"",
     "list the marked rows first, and back",
     .act = selection_sort_first,
     .topic = KEYS_LOOKING},
    {{'I'},
     "I",
     "show the card of the row under the cursor, or stop",
     .act = selection_toggle_card,
     .topic = KEYS_LOOKING},
    {{'d'}, "d", "describe the columns", .command = "describe", .topic = KEYS_ANALYSING},
    {{'f'}, "f", "filter the rows", .command = "filter ", .topic = KEYS_ANALYSING},
    {{'O'},
     "O",
     "find a file to open",
     .command = "open ",
     asking_begin_open,
     .topic = KEYS_KEEPING},
    {{'F'}, "F", "write the plot as a figure", .command = "figure ", .topic = KEYS_KEEPING},
    {{']'},
     "[ ]",
     "the previous or next result",
     .act = plot_switch_result,
     1,
     .topic = KEYS_LOOKING},
    {{'['}, .act = plot_switch_result, -1},
    {{'}'}, "{ }", "back or forward in a lesson", .command = "lesson next", lesson_go_on},
    {{'{'}, .command = "lesson back"},
    {{'o'},
     "o",
     "read the output at full size, and back",
     .act = read_output,
     .topic = KEYS_LOOKING},
    {{':'},
     ":",
     "type a command; Tab completes, Ctrl-R searches",
     .act = open_prompt,
     .topic = KEYS_FINDING},
    {{';', KEY_CONTROL('p'), '/'},
     "; Ctrl-P",
     "find a command, result, column or file by a few letters",
     .act = open_finder,
     .topic = KEYS_FINDING},
    {{'m', KEY_F(10)},
     "m F10",
     "the menus, which lead by the question that you have",
     .act = open_menu,
     .topic = KEYS_FINDING},
    {{'~'}, "~", "the start page", .act = focus_pane, PANE_START, .topic = KEYS_FINDING},
    {{'A'}, "A", "switch between braille and ASCII", .act = toggle_ascii},
    {{'B'}, "B", "colours for a light or a dark background", .act = toggle_background},
    {{'?', KEY_F(1)}, "? F1", "this help", .act = open_help, .topic = KEYS_FINDING},
    {{'q'},
     "q",
     "quit; unsaved work is offered back next time",
     NULL,
     "quit",
     quit,
     .topic = KEYS_KEEPING},
    {{KEY_BTAB}, .act = next_pane, -1},
    {{'1'}, .act = focus_pane, PANE_DATA},
    {{'2'}, .act = focus_pane, PANE_PARAMETERS},
    {{'3'}, .act = focus_pane, PANE_PLOT},
    {{'4'}, .act = focus_pane, PANE_OUTPUT},
    {{'5'}, .act = focus_pane, PANE_LESSON},
    {{KEY_ESCAPE}, .act = back_out},
    {{KEY_CONTROL('l')}, .act = repaint},
    {{0}},
};
