/* The text format of word2vec and fastText: a line with the numbers of words and of dimensions,
 * and then each word, never quoted, with its vector. */
#pragma once

#include "excerpt.h"

bool word_vectors_detect(const Head *head, Arena *arena);
