#include "queue.h"

#include "base/limits.h"
#include "base/text.h"
#include "session/script.h"
#include "shell/words.h"

#include <string.h>

static const char byte_order_mark[] = "\xef\xbb\xbf";

static Status feed_create(const Submission *submission, Feed **feed, Error *error) {
    const char *text = submission->text;
    text += text_starts_with(text, byte_order_mark) ? strlen(byte_order_mark) : 0;
    TRY(script_check_format(text, error));

    Arena *arena = arena_create();
    if (arena == NULL) {
        return FAIL(error, OUT_OF_MEMORY);
    }
    Feed draft = {.arena = arena, .submission = *submission};
    draft.submission.text = arena_text(arena, text);
    draft.verb = arena_slice(arena, text, strcspn(text, " "));
    draft.submission.origin = arena_optional_text(arena, submission->origin);
    draft.submission.folder = arena_optional_text(arena, submission->folder);
    *feed = ARENA_COPY(arena, Feed, &draft, 1);

    const Status status = arena_check(arena, error);
    if (status != STATUS_OK) {
        arena_release(arena);
    }
    return status;
}

Status queue_append(Queue *queue, const Submission *submission, Error *error) {
    Feed **end = &queue->first;
    while (*end != NULL) {
        end = &(*end)->next;
    }
    Feed *feed;
    TRY(feed_create(submission, &feed, error));
    *end = feed;
    return STATUS_OK;
}

Status queue_insert(Queue *queue, const Submission *script, Error *error) {
    if (queue->first->depth >= LIMIT_SOURCE_DEPTH) {
        return FAIL(error,
                    "Scripts call each other more than %zu deep, which is the limit. Does one of "
                    "them source itself?",
                    LIMIT_SOURCE_DEPTH);
    }
    Feed *feed;
    TRY(feed_create(script, &feed, error));
    feed->depth = queue->first->depth + 1;
    feed->next = queue->first;
    queue->first = feed;
    return STATUS_OK;
}

static void drop(Feed **link) {
    const Feed *feed = *link;
    *link = feed->next;
    arena_release(feed->arena);
}

const Feed *queue_take(Queue *queue, const char **statement, size_t *length) {
    while (queue->first != NULL) {
        Submission *rest = &queue->first->submission;
        if (words_next_statement(&rest->text, &rest->lines_before, statement, length)) {
            break;
        }
        drop(&queue->first);
    }
    return queue->first;
}

bool queue_has_statement(const Queue *queue) {
    for (const Feed *feed = queue->first; feed != NULL; feed = feed->next) {
        Submission rest = feed->submission;
        const char *statement;
        size_t length;
        if (words_next_statement(&rest.text, &rest.lines_before, &statement, &length)) {
            return true;
        }
    }
    return false;
}

void queue_drop_submission(Queue *queue) {
    for (bool called = true; called && queue->first != NULL;) {
        called = queue->first->depth > 0;
        drop(&queue->first);
    }
}

static bool is_overtaken(const Feed *feed, const char *verb, size_t verb_length) {
    return feed->submission.live && strlen(feed->verb) == verb_length &&
           strncmp(feed->verb, verb, verb_length) == 0;
}

bool queue_drop_overtaken(Queue *queue, const char *verb, size_t verb_length) {
    if (queue->first == NULL) {
        return false;
    }
    Feed **last = &queue->first;
    while ((*last)->next != NULL) {
        last = &(*last)->next;
    }
    if (last != &queue->first && is_overtaken(*last, verb, verb_length)) {
        drop(last);
    }
    if (queue->first->next != NULL || !is_overtaken(queue->first, verb, verb_length)) {
        return false;
    }
    queue->first->submission.text = "";
    return true;
}

void queue_clear(Queue *queue) {
    while (queue->first != NULL) {
        drop(&queue->first);
    }
}
