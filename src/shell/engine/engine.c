#include "shell/engine.h"

#include "base/ranks.h"
#include "base/text.h"
#include "job.h"
#include "lookahead.h"
#include "pace.h"
#include "queue.h"
#include "session/preview.h"
#include "session/worker.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A live job younger than this is left to finish, so that a held key still shows plots. */
static const double live_grace_seconds = 0.1;

static const double long_seconds = 60;

/* At the end, a job that writes is given longer, so that it can remove its temporary file. */
static const double stop_seconds = 0.05;
static const double writer_stop_seconds = 1.5;

struct Engine {
    const Language *language;
    EngineOptions options;
    Session session;
    Queue queue;
    Worker worker;
    TaskMonitor monitor;
    Job job;
    bool feed_dropped; /* by a cancel, so the job's own is no longer in the queue */
    bool overtaken;
    PreviewSlot preview;

    /* An abandoned job still reads the session, so nothing may change that until it has ended. */
    bool winding_down;
    Arena notice_arena;
    Outcome notice; /* of the cancel */
    bool notice_is_due;

    Pace pace;
    bool is_long;
};

static void show_preview(void *context, const Preview *preview) {
    Engine *engine = context;
    const Call *call = &engine->job.call;
    preview_offer(&engine->preview, preview, call->state, &call->space);
}

Status engine_create(const Language *language, const EngineOptions *options, Engine **engine,
                     Error *error) {
    Engine *made = calloc(1, sizeof *made);
    if (made == NULL) {
        return FAIL(error, OUT_OF_MEMORY);
    }
    made->language = language;
    made->options = *options;
    made->monitor.show_preview = show_preview;
    made->monitor.preview_context = made;
    made->job.options = &made->options;
    made->job.monitor = &made->monitor;
    made->job.graphs = &made->worker.graphs;

    Settings settings = options->settings;
    settings.threads = settings.threads > 0 ? settings.threads : task_default_threads();
    if (session_start(&made->session, settings, error) != STATUS_OK ||
        worker_start(&made->worker, error) != STATUS_OK) {
        session_end(&made->session);
        free(made);
        return STATUS_FAILED;
    }
    *engine = made;
    return STATUS_OK;
}

bool engine_stop(Engine *engine) {
    engine_cancel(engine);
    return worker_await(&engine->worker, !engine->winding_down      ? HUGE_VAL
                                         : job_writes(&engine->job) ? writer_stop_seconds
                                                                    : stop_seconds);
}

void engine_destroy(Engine *engine) {
    engine_cancel(engine);
    worker_stop(&engine->worker);
    preview_discard(&engine->preview);
    arena_release(engine->job.outcome.arena);
    arena_clear(&engine->notice_arena);
    session_end(&engine->session);
    free(engine);
}

static void overtake(Engine *engine, const char *text) {
    const bool is_first = queue_drop_overtaken(&engine->queue, text, strcspn(text, " "));
    engine->overtaken |= is_first && engine->worker.running && !engine->winding_down &&
                         !engine->feed_dropped && engine->job.outcome.command != NULL;
}

/* Nothing is gained by finishing a plot or an order of rows that is no longer wanted. */
static void stop_overtaken(Engine *engine) {
    const Job *job = &engine->job;
    if (engine->overtaken && (job->outcome.command->effect == EFFECT_READS ||
                              task_clock() - job->started > live_grace_seconds)) {
        engine->monitor.cancelled = true;
    }
}

Status engine_submit(Engine *engine, const Submission *submission, Error *error) {
    if (submission->live) {
        overtake(engine, submission->text);
    }
    return queue_append(&engine->queue, submission, error);
}

static Status commit(Engine *engine) {
    const Call *call = &engine->job.call;
    if (call->request == REQUEST_SCRIPT && !engine->feed_dropped) {
        const Submission script = {
            .text = call->script,
            .origin = call->script_name,
            .folder = call->script_folder,
            .recovers = call->script_recovers,
        };
        TRY(queue_insert(&engine->queue, &script, call->error));
    }
    return job_commit(&engine->job, &engine->session);
}

static const Outcome *finish_job(Engine *engine) {
    Outcome *outcome = &engine->job.outcome;
    preview_discard(&engine->preview);

    if (outcome->status == STATUS_OK) {
        outcome->status = commit(engine);
        outcome->message = outcome->status != STATUS_OK ? engine->job.task.error.message : NULL;
    }
    if (outcome->would_replace != NULL) {
        const char *rest = engine->feed_dropped ? "" : engine->queue.first->submission.text;
        outcome->unfinished = arena_format(outcome->arena, "%s%s", outcome->statement, rest);
    }
    if (outcome->status != STATUS_OK) {
        outcome->view_changed = false;
        session_set_last_report(&engine->session, NULL);
        if (!engine->feed_dropped) {
            queue_drop_submission(&engine->queue);
        }
    } else if (outcome->quits) {
        queue_clear(&engine->queue);
    }
    return outcome;
}

/* A data file is protected before it is read, since the reading may fail or be cancelled. */
static void guard_files(Engine *engine) {
    Job *job = &engine->job;
    Session *session = &engine->session;
    Arena *arena = job->call.arena;
    const char *const *variables = engine->options.variables;

    const char *data = lookahead_data_file(job->outcome.statement, job->folder, engine->language,
                                           variables, arena);
    if (data != NULL && access(data, F_OK) == 0) {
        session_protect(session, data);
    }
    if (job_writes(job)) {
        const TextList inputs = lookahead_data_files(&engine->queue, session->lesson,
                                                     engine->language, variables, arena);
        job->guard.inputs = inputs.items;
        job->guard.input_count = inputs.count;
        job->call.running_scripts =
            lookahead_running_scripts(&engine->queue, session->lesson, arena);
    }
}

static const Outcome *start_job(Engine *engine) {
    Job *job = &engine->job;
    arena_release(job->outcome.arena);
    job->outcome = (Outcome){0};

    const char *statement;
    size_t length;
    const Feed *feed = queue_take(&engine->queue, &statement, &length);
    if (feed == NULL) {
        return NULL;
    }
    engine->feed_dropped = false;
    engine->overtaken = false;
    engine->pace = (Pace){0};
    engine->is_long = false;
    engine->monitor.cancelled = false;
    engine->monitor.fate = FATE_OPEN;
    engine->monitor.wants_preview = false;
    engine->monitor.stage = NULL;
    engine->monitor.finding = NULL;
    engine->monitor.progress = 0;
    engine->monitor.under_way = 0;
    engine->monitor.parts_ahead = 0;

    job_prepare(job, engine->language, &engine->session, &feed->submission, statement, length);
    engine->queue.first->submission.confirmed = false;
    if (job->outcome.status != STATUS_OK) {
        return finish_job(engine);
    }
    guard_files(engine);
    worker_run(&engine->worker, job_run, job);
    return NULL;
}

const Outcome *engine_next(Engine *engine) {
    if (engine->notice_is_due) {
        engine->notice_is_due = false;
        return &engine->notice;
    }
    const bool finished = worker_take_finished(&engine->worker);
    if (finished && !engine->winding_down) {
        return finish_job(engine);
    }
    if (finished) {
        engine->winding_down = false;
        preview_discard(&engine->preview);
        session_set_last_report(&engine->session, NULL);
    }
    if (engine->worker.running) {
        stop_overtaken(engine);
        return NULL;
    }
    return start_job(engine);
}

int engine_descriptor(const Engine *engine) {
    return engine->worker.descriptor;
}

bool engine_is_busy(const Engine *engine) {
    return (engine->worker.running && !engine->winding_down) || engine->notice_is_due ||
           engine->queue.first != NULL;
}

bool engine_has_waiting(const Engine *engine) {
    return queue_has_statement(&engine->queue);
}

static void draft_notice(Engine *engine, const char *statement, size_t length) {
    arena_clear(&engine->notice_arena);
    engine->notice = job_outcome(engine->language, &engine->queue.first->submission, statement,
                                 length, &engine->notice_arena);
    engine->notice.status = STATUS_CANCELLED;
    engine->notice.message = TASK_CANCELLED;
}

/* The notice is drafted first, since an abandoned job frees its own texts. */
static void abandon_job(Engine *engine) {
    const char *statement = engine->job.outcome.statement;
    draft_notice(engine, statement, strlen(statement));
    engine->notice.seconds = task_clock() - engine->job.started;
    engine->winding_down = engine->notice_is_due = task_abandon(&engine->monitor);
}

void engine_cancel(Engine *engine) {
    const char *statement;
    size_t length;
    if (engine->winding_down) {
        if (queue_take(&engine->queue, &statement, &length) != NULL) {
            draft_notice(engine, statement, length);
            engine->notice_is_due = true;
        }
    } else if (ranks_count() > 1) {
        engine->monitor.cancelled = true;
    } else if (engine->worker.running && !engine->feed_dropped) {
        abandon_job(engine);
    }
    engine->feed_dropped = true;
    queue_clear(&engine->queue);
}

/* A new stage's number is written first and read last, so its share never passes for the old's. */
static Glance glance_at(const TaskMonitor *monitor, double now) {
    Glance glance = {.time = now, .share = fmin(monitor->progress, 1)};
    glance.share_under_way = monitor->under_way;
    glance.parts_ahead = monitor->parts_ahead;
    glance.stage_number = monitor->stage_number;
    return glance;
}

bool engine_progress(Engine *engine, Progress *progress) {
    const Job *job = &engine->job;
    const double now = task_clock();
    if (!engine->worker.running || !engine_is_busy(engine)) {
        return false;
    }
    if (engine->winding_down) {
        *progress = (Progress){
            .statement = job->outcome.command != NULL ? job->outcome.command->name : "command",
            .seconds = now - job->started,
            .seconds_left = (double)NAN,
            .winds_down = true,
        };
        return true;
    }

    const Glance glance = glance_at(&engine->monitor, now);
    pace_observe(&engine->pace, glance);
    const double least_seconds = pace_least_seconds(&engine->pace, now - job->started);
    engine->is_long |= least_seconds > long_seconds && job->outcome.command != NULL;

    const char *stage = engine->monitor.stage;
    *progress = (Progress){
        .statement = job->outcome.statement,
        .live = job->outcome.live,
        .stage = stage,
        .finding = engine->monitor.finding,
        .share = glance.share,
        .seconds = now - job->started,
        .seconds_left = stage != NULL ? pace_seconds_left(&engine->pace) : (double)NAN,
        .quicker = engine->is_long ? command_quicker(job->outcome.command) : NULL,
        .least_seconds = least_seconds,
    };
    return true;
}

const Figure *engine_take_preview(Engine *engine, Arena *arena) {
    if (engine->winding_down) {
        return NULL;
    }
    engine->monitor.wants_preview = engine->worker.running;
    return preview_take(&engine->preview, arena);
}

void engine_suit_background(Engine *engine, bool light) {
    Settings *settings = &engine->session.settings;
    if (!settings->background_named) {
        settings->light_background = light;
    }
}

const Session *engine_session(const Engine *engine) {
    return &engine->session;
}

const Language *engine_language(const Engine *engine) {
    return engine->language;
}
