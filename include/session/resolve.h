/* Resolves the mentions (session/mention.h) in what a command once said, so that it reads as things
 * now stand. A lack of memory is left marked in the arena. */
#pragma once

#include "session/state.h"

typedef enum Audience {
    AUDIENCE_OWNER,  /* of the data */
    AUDIENCE_PUBLIC, /* from whom values that name people are withheld */
} Audience;

/* Whether a text holds a word that a write-up may replace (writeup/nouns.h). For the public such a
 * name or value is still a mention once it is resolved, so that it will be left alone. */
bool resolve_has_rewordable(const char *text);

/* These take text with mentions, and give columns the names that they have in `state`. */
const char *resolve_text(const State *state, Audience audience, const char *marked, Arena *arena);
const char *const *resolve_texts(const State *state, const char *const *marked, size_t count,
                                 Arena *arena); /* for the owner */
const char *resolve_prose(const State *state, const Prose *prose, Arena *arena);
const Grid *resolve_grid(const State *state, Audience audience, const Grid *grid, Arena *arena);

/* With its words and warnings for the public. The grids are as they were. */
Report resolve_report(const State *state, const Report *report, Arena *arena);

/* A column's present name, even if `column` is an earlier copy of it. */
const char *resolve_name(const State *state, const Column *column, Arena *arena);
const char **resolve_names(const State *state, const ColumnList *columns, Arena *arena);

/* A view that was chosen in the state `then`, with the names that its columns have `now`. */
View resolve_view(const State *then, const State *now, const View *view, Arena *arena);

/* The same for one column's name, and for COLS. Both give `typed` itself if it still serves. */
const char *resolve_typed_name(const State *then, const State *now, const char *typed,
                               Arena *arena);
const char *resolve_typed_columns(const State *then, const State *now, const char *typed,
                                  Arena *arena);
