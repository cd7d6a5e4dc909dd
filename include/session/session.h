/* One sitting: the present state, how it came about, and the preferences. */
#pragma once

#include "session/history.h"
#include "session/lesson.h"
#include "session/settings.h"

typedef struct Session {
    Arena arena;
    const State *state;
    History history;
    Settings settings;
    KeyBinding *bindings; /* the latest for a key counts */
    size_t binding_count;
    const Lesson *lesson;      /* under way, or NULL */
    const Report *last_report; /* of the previous command, or NULL if it failed */

    /* Every data file named so far, even by steps that failed or were undone. None may be
     * overwritten. */
    const char **data_paths;
    size_t data_path_count;
} Session;

MUST_CHECK Status session_start(Session *session, Settings settings, Error *error);

/* These keep what they are given alive, and let go of what it replaces. */
void session_set_state(Session *session, const State *state);
void session_set_last_report(Session *session, const Report *report);
void session_set_lesson(Session *session, const Lesson *lesson);

/* These leave a lack of memory marked in the session's arena. */
void session_bind(Session *session, KeyBinding binding);
void session_protect(Session *session, const char *path);
bool session_protects(const Session *session, const char *path);

void session_end(Session *session);
