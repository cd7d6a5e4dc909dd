/* Phrases for the sentences that commands leave for the write-up, as APA style has them. A lack of
 * memory is left marked in the arena. */
#pragma once

#include "num/metric.h"
#include "session/result.h"

/* "no", "nine", "10". */
const char *prose_number(Arena *arena, size_t count);

/* "one cluster", "nine clusters", "10 clusters". */
const char *prose_count(Arena *arena, size_t count, const char *noun);

/* "a and b", "a, b, and c". */
const char *prose_list(Arena *arena, const char *const *items, size_t count);

/* The same for columns, with "q1 to q9" for a numbered run. Only a list too long for any reader is
 * cut, and then it refers to the script. */
const char *prose_names(Arena *arena, const char *const *names, size_t count);
const char *prose_columns(Arena *arena, const ColumnList *columns);

/* "p = .032" or "p < .001". */
const char *prose_p(Arena *arena, double p);

const char *prose_capitalised(Arena *arena, const char *text);

/* "the k-means solution", followed by its name in quotes if the user gave it one. */
const char *prose_solution(Arena *arena, const Result *result);

/* "the features", "the scores on two principal components". */
const char *prose_space(Arena *arena, const Space *space);

/* "Euclidean distances", and between what if that is not the features. */
const char *prose_distances(Arena *arena, const Space *space, Metric metric);
