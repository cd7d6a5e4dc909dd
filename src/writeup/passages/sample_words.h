/* What the write-up says of a sample's missing values and weights. */
#pragma once

#include "table/features.h"

const char *sample_words_missing(const Features *features, Arena *arena);

/* Of a sample that has weights. */
const char *sample_words_weights(const Features *features, Arena *arena);
