/* An option that sorts features into sets, such as the scales of a questionnaire. */
#pragma once

#include "shell/call.h"

typedef struct FeatureSets {
    size_t count;
    const int32_t *labels;    /* for each feature its set, from 1; 0 for none */
    const char *const *names; /* by label; NULL for numbers */
    const bool *reversed;     /* for each feature, if every set is a score; otherwise NULL */
} FeatureSets;

/* Each text of the option is COLS, such as A1:A5, or a scale made by score, which stands for its
 * items. Fails if a set has none of the `features`, or shares one with another set. */
MUST_CHECK Status feature_sets_take(Call *call, const char *option, const ColumnList *features,
                                    FeatureSets *sets);

/* The scales that score has made of the features, where an item of several goes to the one with
 * fewest items. Check the arena. */
FeatureSets feature_sets_of_scales(const Table *table, const ColumnList *features, Arena *arena);

/* Empty for the label 0. */
const char *feature_sets_name(const FeatureSets *sets, size_t label, Arena *arena);

/* A table of the sets and their members, whose `names` are mentions. Gives the labels as `key`. */
Grid *feature_sets_report(Call *call, const FeatureSets *sets, const char *const *names,
                          size_t count, const char *key, const char *noun);
