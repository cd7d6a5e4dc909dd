/* The full screen's state. Panes change the session only by submitting commands. */
#pragma once

#include "finder/asking.h"
#include "mouse.h"
#include "overlay.h"
#include "panes/data.h"
#include "panes/output.h"
#include "panes/parameters.h"
#include "panes/plot.h"
#include "panes/prompt.h"
#include "session/journal.h"
#include "shell/engine.h"
#include "table/samples.h"
#include "terminal/pixels.h"

struct Explorer {
    Engine *engine;
    Terminal terminal;
    Pixels pixels;
    Journal journal;
    bool journal_failed;

    PaneName focus;
    bool zoomed; /* the focused pane fills the screen */
    struct {
        PaneName focus;
        bool zoomed;
    } before_output; /* what leaving the output comes back to */
    Area screen;
    Area frames[PANES]; /* empty for a pane that is not on show */
    bool unboxed[PANES];

    DataPane data;
    ParametersPane parameters;
    PlotPane plot;
    OutputPane output;
    int lesson_scrolled;
    List start;
    Overlay overlay;
    Asking asking;
    Prompt prompt;
    Mouse mouse;
    Buffer notice; /* stands on the bottom line until the next key */
    bool notice_is_failure;

    double keys_wait_until;   /* a quick command ends before the keys typed after it count */
    double paint_waits_until; /* and a very quick one before the screen shows it running */
    size_t rings_owed;
    bool quitting;
};

static inline const State *explorer_state(const Explorer *explorer) {
    return engine_session(explorer->engine)->state;
}

void explorer_submit(Explorer *explorer, const Submission *submission);
void explorer_run(Explorer *explorer, const char *format, ...) PRINTF_LIKE(2);

/* For a value that is being stepped: it overtakes the one before it, in the script too. */
void explorer_run_live(Explorer *explorer, const char *format, ...) PRINTF_LIKE(2);

void explorer_notify(Explorer *explorer, const char *format, ...) PRINTF_LIKE(2);
void explorer_focus(Explorer *explorer, PaneName pane);

/* Goes back to the pane, and the arrangement, that the output was entered from. */
void explorer_leave_output(Explorer *explorer);

/* Brings the panes up to date with a command that has ended. */
void explorer_take_outcome(Explorer *explorer, const Outcome *outcome);

void explorer_handle_key(Explorer *explorer, int key);

/* Ctrl-C: stops the job, or else closes what is open. */
void explorer_interrupt(Explorer *explorer);

/* Shares out the screen among the panes. */
void explorer_arrange(Explorer *explorer);

/* Whether the latest answer has covered the plot, or is too long for its place under the table. */
bool explorer_output_wants_focus(Explorer *explorer);

void bars_draw_top(Explorer *explorer, Area line);
void bars_draw_bottom(Explorer *explorer, Area line);

/* Where a menu's name starts on the top line; for MENUS, where the names end. */
int bars_menu_column(Menu menu);

bool selection_exists(const Explorer *explorer);
void selection_mark_cluster(Explorer *explorer, int argument);
void selection_go_to_next(Explorer *explorer, int argument);
void selection_sort_first(Explorer *explorer, int argument);
void selection_toggle_card(Explorer *explorer, int argument);

/* Asks for the card of the row that the cursor has moved to, while cards are on. */
void selection_follow_cursor(Explorer *explorer);

/* The lesson's next step, or after its last the next lesson. */
void lesson_go_on(Explorer *explorer, int argument);

/* Whether the key answers the question that the lesson is asking. */
bool lesson_take_choice(Explorer *explorer, int key);

void start_refresh(Explorer *explorer);

/* The commands that open a sample, and choose its items if it has any. */
const char *start_sample_line(const BundledTable *sample, Arena *arena);

/* The name of the journal under the start page's cursor, or NULL. */
const char *start_selected_leftover(Explorer *explorer);
