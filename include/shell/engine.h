/* The one way in: every interface submits command text to this queue and renders the outcomes.
 * All of these functions belong to the interface's thread. */
#pragma once

#include "session/session.h"
#include "shell/command.h"

typedef struct Engine Engine;

typedef struct EngineOptions {
    Settings settings;
    const char *const *variables; /* "NAME=VALUE", up to NULL; may be NULL */
    bool draws_view;              /* every outcome brings the figure of the current view */
    bool asks_before_replacing;   /* a typed command does not replace a file unless confirmed */
    bool lends_output;            /* a command may write a table to standard output */
} EngineOptions;

typedef struct Submission {
    const char *text;
    const char *origin;  /* a script's path or other name for messages; NULL for typed text */
    const char *folder;  /* where its files are looked for; NULL for the working folder */
    size_t lines_before; /* in the script, before this text */
    bool live;           /* a stepped value, which overtakes the one before it */
    bool confirmed;      /* its first statement may replace a file */
    bool starts_up;      /* only preferences may run, and they do so silently */
    bool recovers; /* its files were written when it first ran, and are left as they are now */
} Submission;

/* Valid until the next call of engine_next; retain `arena` to keep it longer. */
typedef struct Outcome {
    Arena *arena;
    Status status;
    const char *message; /* if it failed */
    const char *origin;
    size_t line_number;
    const char *statement;
    const char *verb;
    const Command *command; /* NULL if there is none of that name */
    const Report *report;   /* NULL unless it succeeded */
    double seconds;
    bool live;
    bool silent;
    bool narrates; /* it only told the present step of a lesson */
    bool quits;
    bool saved;                /* the session, as a script */
    const char *would_replace; /* the file to ask about */
    const char *unfinished;    /* then this statement and the rest, to submit again as confirmed */

    /* With draws_view, if the view may have changed: its figure, or why there is none. */
    bool view_changed;
    const Figure *figure;
    const char *figure_problem;
} Outcome;

typedef struct Progress {
    const char *statement;
    const char *stage;   /* may be NULL */
    const char *finding; /* may be NULL */
    double share;
    double seconds;
    double seconds_left;  /* in this stage; NaN until it can be told */
    const char *quicker;  /* a cheaper way, from when the job is seen to need over a minute */
    double least_seconds; /* of the whole job, as far as its pace shows */
    bool live;
    bool winds_down; /* it has been cancelled, and the next statement waits for its end */
} Progress;

MUST_CHECK Status engine_create(const Language *language, const EngineOptions *options,
                                Engine **engine, Error *error);

/* Cancels any job and gives it a moment to end. If false, it is still deep in some library, and the
 * process should leave by _exit, which runs no destructor under it. */
bool engine_stop(Engine *engine);

/* Cancels any job and waits for it. */
void engine_destroy(Engine *engine);

/* When a statement fails, the rest of its submission is dropped. */
MUST_CHECK Status engine_submit(Engine *engine, const Submission *submission, Error *error);

/* Commits the job that has ended, if any, and otherwise starts the next. Call it until it gives
 * NULL after each submission, and whenever engine_descriptor is readable; while live values are
 * stepped, also a few times a second. It never blocks. */
const Outcome *engine_next(Engine *engine);
int engine_descriptor(const Engine *engine);
bool engine_is_busy(const Engine *engine);

/* Whether another statement follows the one that is running or has just ended. */
bool engine_has_waiting(const Engine *engine);

/* Stops the running job, and drops all that wait. The outcome comes at once, while the job winds
 * down unseen, and the next one starts after that. Only a job that is already putting its files in
 * place, or that shares its work with other ranks, is waited for. */
void engine_cancel(Engine *engine);

/* False when nothing is being waited for. */
bool engine_progress(Engine *engine, Progress *progress);

/* Asks the running job for a preview. Once one has come, gives it as a figure in `arena`. */
const Figure *engine_take_preview(Engine *engine, Arena *arena);

/* What the terminal says of its background, which counts unless the user has named one. A job that
 * began earlier undoes it, so call it after each outcome. */
void engine_suit_background(Engine *engine, bool light);

const Session *engine_session(const Engine *engine);
const Language *engine_language(const Engine *engine);
