/* The text that waits to be run. */
#pragma once

#include "shell/engine.h"

/* One submission, or a script that one of its statements called for. */
typedef struct Feed {
    struct Feed *next;
    Arena *arena;
    Submission submission; /* whose text is what remains */
    const char *verb;      /* that it began with */
    size_t depth;          /* of scripts within scripts; 0 for a submission itself */
} Feed;

/* The first feed is the one being run. The scripts that a feed called for stand before it. */
typedef struct Queue {
    Feed *first;
} Queue;

MUST_CHECK Status queue_append(Queue *queue, const Submission *submission, Error *error);

/* Runs `script` before the rest of the first feed. */
MUST_CHECK Status queue_insert(Queue *queue, const Submission *script, Error *error);

/* The next statement, and the feed that it is from, which is then the first; or NULL. */
const Feed *queue_take(Queue *queue, const char **statement, size_t *length);

bool queue_has_statement(const Queue *queue);

/* Drops the first feed, and those that called for it. */
void queue_drop_submission(Queue *queue);

/* Takes back what has yet to run of the last feed, if that is live and began with `verb`. Returns
 * whether the first feed is such a one, with nothing left after it. */
bool queue_drop_overtaken(Queue *queue, const char *verb, size_t verb_length);

void queue_clear(Queue *queue);
