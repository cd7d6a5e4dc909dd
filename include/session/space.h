/* From a state's choice of features to the sample that an analysis reads. */
#pragma once

#include "session/state.h"

/* In the order of ScaleKind, MissingRule, TransformKind and WeightKind, as users type them, up to
 * NULL. */
extern const char *const space_scale_names[];
extern const char *const space_missing_names[];
extern const char *const space_transform_names[];
extern const char *const space_weight_names[];

/* "z-scored", "unscaled", "logged and z-scored" and so on. */
const char *space_preparation_words(TransformKind transform, ScaleKind scale, Arena *arena);

/* What the state's next analysis will read, as far as can be told without building it: the chosen
 * columns that vary, and how they will be prepared. */
typedef struct Outlook {
    ColumnList columns;
    const char *words;
} Outlook;

MUST_CHECK Status space_outlook(const State *state, Arena *arena, Outlook *outlook, Error *error);

/* The columns that `use` chose, or the default ones. */
MUST_CHECK Status space_feature_columns(const State *state, Arena *arena, ColumnList *columns,
                                        Error *error);

/* The columns as COLS, and the command that chooses them with the present preparation. */
const char *space_spell_columns(const State *state, const ColumnList *columns, Arena *arena);
const char *space_use_line(const State *state, const ColumnList *columns, Arena *arena);

/* The end of that command, such as " categories=sex weight=w weights=sampling"; often "". */
const char *space_spell_roles(const State *state, const ColumnList *columns, Arena *arena);

/* The same COLS for a message, with spans wherever they help. */
const char *space_spell_briefly(const State *state, const ColumnList *columns, Arena *arena);

/* The features of `columns` over the kept rows. The state remembers them by their key, so asking
 * again costs nothing. */
MUST_CHECK Status space_features(State *state, const ColumnList *columns, Preparation preparation,
                                 const Features **features, Task *task);
uint64_t space_features_key(const State *state, const ColumnList *columns, Preparation preparation);

/* A column for each of the state's present features, with text in place of its indicators. */
ColumnList space_source_columns(const State *state, const Features *features, Arena *arena);

/* One name for each feature, where the space has one for each indicator. Check the arena. */
const char *const *space_feature_names(const Space *space, Arena *arena);

/* A chosen metric is one of metric_names. Gower's and Jaccard's suit only features that were
 * prepared for them. */
Metric space_usual_metric(const Space *space);
bool space_suits_metric(const Space *space, Metric chosen);

/* What the methods are given for a chosen metric, with regard to missing cells; and the way back.
 */
Metric space_metric(const Space *space, Metric chosen);
Metric space_chosen_metric(const Space *space, Metric metric);

/* "Euclidean", "Gower" and so on, for what the methods were given. */
const char *space_metric_word(const Space *space, Metric metric);

/* Whether undoing the scaling of a column of the space gives the data's own units. */
bool space_is_linear(const Space *space);

/* What a column holds once its scaling is undone: "mass", "log(mass)", "rank of mass" and so on. */
const char *space_column_title(const Space *space, size_t column, Arena *arena);
const char *space_marked_title(const Space *space, size_t column, Arena *arena); /* by mention */

Space space_of_features(const Features *features, Arena *arena);
Space space_of_result(const Result *result, Arena *arena);

/* A space as its method read it. One that takes codes for categories is fitted to the bare
 * codes, which is leaner; anything else must be given indicators, or it would take them for
 * amounts.
 */
MUST_CHECK Status space_as_read(const Space *fitted, Arena *arena, Space *space, Task *task);

/* For a table of distances: those among the kept rows, whatever `use` chose. */
MUST_CHECK Status space_of_distances(State *state, Arena *arena, Space *space, Task *task);

/* Its features, or the columns of the result that it is `on`. */
ColumnList space_columns(const Space *space);

/* The names of its columns as mentions, for what a report says of them. Check the arena. */
const char *space_mention(const Space *space, size_t column, Arena *arena);
const char *const *space_mentions(const Space *space, Arena *arena);

/* What follows a mention of rows that count: ", weighted by w", or "" without weights. */
const char *space_weight_words(const Weighting *weighting, RowSet rows, Arena *arena);

/* "342 of 344 rows (2 have missing values)". */
const char *space_rows_words(const State *state, const Space *space, Arena *arena);
