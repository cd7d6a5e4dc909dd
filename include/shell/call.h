/* What a running command is given. It runs on the worker, changes only its own copy of the state,
 * and returns what it has to say in the report. */
#pragma once

#include "session/results.h"
#include "session/session.h"
#include "shell/arguments.h"

/* What the session should do once the command has succeeded. */
typedef enum Request {
    REQUEST_NOTHING,
    REQUEST_UNDO,
    REQUEST_REDO,
    REQUEST_QUIT,
    REQUEST_SAVED,  /* note that there is no unsaved work */
    REQUEST_SCRIPT, /* run `script` next */
} Request;

struct Call {
    const Language *language;
    const Session *session; /* as it was before the command */
    Arguments arguments;
    Arena *arena; /* for what outlives the command; use SCRATCH for the rest */
    Task *task;
    Error *error; /* the task's */
    State *state;
    Report *report;
    Settings settings;
    KeyBinding binding; /* to add, if it has a key */
    const Lesson *lesson;
    bool narrates; /* all that it says is in the lesson, which a screen shows already */

    TextList running_scripts; /* their paths, for a command that writes a file */

    Request request;
    const char *script;
    const char *script_name;
    const char *script_folder;
    bool script_recovers;

    Result *result;        /* the one being made */
    Space space;           /* the one that it read */
    const Column *subject; /* what it judges, which is then no default feature */
    const char *prelude;
    const char *postlude;
    const char *defaults_note;
    const char *repeat_options; /* what its statement needs besides, to do the same to other data */
    Facts facts;                /* for its step in the history */
    Listing listing;            /* for its result */
    bool departs;               /* it read something else than its script was saved with */
    bool live;
};

/* ---- Options, by their declared names */

bool call_given(const Call *call, const char *name); /* typed by the user */
bool call_has(const Call *call, const char *name);   /* typed, or with a default */
double call_number(const Call *call, const char *name);
size_t call_size(const Call *call, const char *name);
size_t call_choice(const Call *call, const char *name);    /* the position among its choices */
const char *call_text(const Call *call, const char *name); /* NULL without a value */
NumberList call_numbers(const Call *call, const char *name);
TextList call_texts(const Call *call, const char *name);
uint64_t call_seed(const Call *call);

/* Gives an option the value that the command settled on, so that the script pins it and the
 * parameter pane shows it. Texts are quoted as needed. */
void call_settle_number(Call *call, const char *name, double number);
void call_settle_text(Call *call, const char *name, const char *text);
void call_settle_typed(Call *call, const char *name, const char *typed);
void call_settle_columns(Call *call, const char *name, const ColumnList *columns);

/* Pins a file's checksum as checksum=. False if the call gave another, and so departs from its
 * script. */
bool call_settle_checksum(Call *call, uint64_t checksum);

/* Gives an option as typed, but with the values that name people as mentions. */
void call_mark_option(Call *call, const char *name, const char *marked);

/* The settled line with those mentions; without a head if there are none. */
Line call_marked_line(const Call *call);

/* Records that the result shows the values of a column that names people. */
void call_note_listed(Call *call, const Column *column);

/* ---- The data */

/* With the results' columns. */
const Table *call_table(Call *call);
RowSet call_rows(const Call *call);

/* NULL, or an empty list, if the option has no value. A stale result's column draws a warning. */
MUST_CHECK Status call_column(Call *call, const char *name, const Column **column);
MUST_CHECK Status call_columns(Call *call, const char *name, ColumnList *columns);

/* The result that an option names, which must be fresh; NULL if the option has no value. */
MUST_CHECK Status call_fresh_result(Call *call, const char *name, const Result **result);

/* The chosen columns, or else the default ones, which the script then spells out. */
MUST_CHECK Status call_feature_columns(Call *call, ColumnList *columns);

/* The same, but any defaults are those of the latest analysis, and not the command's own. */
MUST_CHECK Status call_present_columns(Call *call, ColumnList *columns);

/* The features, or the coordinates that `on=` names. The report will say which rows were used.
 * Categories, the cells that missing=keep leaves missing, and weights are refused unless the
 * command takes them, as it does categories under metric=gower. */
MUST_CHECK Status call_space(Call *call, Space *space);

/* The same for other columns than the features, prepared as those would be. */
MUST_CHECK Status call_space_of(Call *call, const ColumnList *columns, Space *space);

/* The same, with every one of them as a nominal feature. */
MUST_CHECK Status call_space_of_categories(Call *call, const ColumnList *columns, Space *space);

/* The same, prepared as suits the options of `method`, a call nested in this one. */
MUST_CHECK Status call_space_for(Call *call, const Call *method, Space *space);

/* Fails, naming the command, if a sample that was found some other way has more than it takes. */
MUST_CHECK Status call_require_sample(const Call *call, const Sample *sample);

/* Warns if the rows have weights. call_run does so for every analysis that does not take them. */
void call_warn_of_unused_weights(Call *call);

/* How the clustering command of `method`, a nested call, fits data like `space`, if it can. */
MUST_CHECK Status call_clusterer(Call *method, const Space *space, Clusterer *clusterer);

/* Changes the preparation of `columns` as the metric of `method` needs, if it has that option. */
void call_prepare_for_metric(const Call *method, const ColumnList *columns,
                             Preparation *preparation);

/* The option metric=, as the methods are to measure in that space. Unless it was typed it is pinned
 * as space_usual_metric. Fails if it does not suit the space, and warns where it is undefined. */
MUST_CHECK Status call_metric(Call *call, const Space *space, Metric *metric);

/* The ways to analyse text features, such as "kmedoids metric=gower". */
const char *call_text_methods(const Call *call);

/* Fails for a table of distances or correlations, unless the command takes it. call_check does this
 * for the menus of analyses. */
MUST_CHECK Status call_require_rows(const Call *call);

/* Has the report say which rows were used, for a space that was found some other way. */
void call_note_space(Call *call, const Space *space);

/* Says so; call_run does this after the command has said its own part. */
void call_report_space(Call *call);

/* ---- Results */

/* Begins the result that `as=` or the command names. It takes its place in the state, and its main
 * plot becomes the view, when the command succeeds. `space` is NULL if no matrix was read. */
MUST_CHECK Status call_begin_result(Call *call, const Space *space, Result **result);

/* The result that this call would replace, if it was made by the same command from this very
 * matrix, so that its tree or its graph can serve again; or NULL. Hold the arena of what you reuse.
 */
const Result *call_reusable(const Call *call, const Space *space);

/* Puts a copy of `result` in its place, to be adjusted. Nothing built on it becomes stale. */
MUST_CHECK Status call_amend_result(Call *call, const Result *result, Result **copy);

/* ---- Other commands */

/* Parses `statement` into a call on the same state and task. Its arena and report are its own,
 * and last until `call` ends, or as long as a result that it makes. */
MUST_CHECK Status call_nest(Call *call, const char *statement, Call *inner);

/* Fails if the command cannot run in this state, or would overwrite data or a running script. */
MUST_CHECK Status call_check(const Call *call);

/* Checks and runs a parsed call, and puts its result into the state. */
MUST_CHECK Status call_run(Call *call);
