/* The named results of a state, and whether each still holds. */
#pragma once

#include "session/state.h"

/* Matches exactly, else ignoring case. NULL if there is none. */
const Result *results_find(const State *state, const char *name);

/* The same, with an error that lists the results there are. */
MUST_CHECK Status results_require(const State *state, const char *name, const Result **result,
                                  Error *error);

const Result *results_by_serial(const State *state, uint64_t serial); /* or NULL */

/* The latest result of the present table that `suits` (any, for NULL), or NULL. */
const Result *results_latest(const State *state, bool (*suits)(const Result *result));

/* The latest fresh result of this command that judged `subject`, or NULL. */
const Result *results_judgement(const State *state, const Result *subject, const char *verb);

/* The result whose column this is, or NULL for a column of the data. */
const Result *results_owner(const State *state, const Column *column);

/* Why a result no longer holds, such as "the filter changed"; NULL while it is fresh. */
const char *results_staleness(const State *state, const Result *result);

/* Whether a filter in force rests on the columns of this screening, and nothing but later filters
 * has made it stale. The columns then record why the rows were kept. */
bool results_chose_rows(const State *state, const Result *result);

/* The name that a cluster was given, without number or caution; NULL if it has none. */
const char *results_given_name(const State *state, const Result *result, size_t label);
MUST_CHECK Status results_require_fresh(const State *state, const Result *result, Error *error);

/* Whether `result` was made directly from `other`, or from its columns. */
bool results_depends_on(const Result *result, const Result *other);

/* Makes `result` the latest, in place of any of its name. An amended copy keeps its position. */
void results_put(State *state, const Result *result);

/* Keeps the result whose name `result` is about to take, under another and without its columns, if
 * it still holds and asked something else. */
void results_set_aside(State *state, const Result *result);

/* Whether the latest verdict on a clustering found its groups separated. */
bool results_is_confirmed(const State *state, const Result *result);

/* Marks the results that read `column` as stale. */
void results_retire_column(State *state, const Column *column);

/* What every plot and table calls a cluster: "noise", "2", "2 Worriers", or until a verdict has
 * confirmed the groups "2 Worriers (provisional)". */
const char *results_cluster_name(const State *state, const Result *result, size_t label,
                                 Arena *arena);

/* The name that the user gave to the factor or component in this column; NULL if there is none. */
const char *results_axis_name(const State *state, ColumnId variable);

/* Whether it has plots, and was made from the table that is open. */
bool results_can_plot(const State *state, const Result *result);
