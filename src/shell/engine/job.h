/* One statement on its way through the worker. */
#pragma once

#include "base/file.h"
#include "shell/call.h"
#include "shell/engine.h"

/* The outcome's arena holds the rest. Nothing in a state holds it, so a figure drawn in it can keep
 * the state alive without a cycle. */
typedef struct Job {
    const EngineOptions *options;
    const char *folder;
    bool confirmed;
    bool recovers;
    bool starts_up;
    TaskMonitor *monitor;
    Task task;
    OutputGuard guard;
    struct KeptGraphs *graphs; /* the worker's */
    Call call;
    Outcome outcome;
    double started;
} Job;

/* The outcome of a statement that has yet to run, with its texts in `arena`. */
Outcome job_outcome(const Language *language, const Submission *submission, const char *statement,
                    size_t length, Arena *arena);

bool job_writes(const Job *job);

/* On the interface's thread. If memory has run out, the outcome has failed already. */
void job_prepare(Job *job, const Language *language, const Session *session,
                 const Submission *submission, const char *statement, size_t length);

/* On the worker: parses and runs the statement, and draws the view that it leaves. A job that has
 * been abandoned releases its own memory, so that the interface does not wait for that either. */
void job_run(void *context);

/* On the interface's thread: makes a job that succeeded part of the session. */
MUST_CHECK Status job_commit(Job *job, Session *session);
