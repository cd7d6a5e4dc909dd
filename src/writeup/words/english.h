/* As much of English grammar as it takes to put one noun in another's place. */
#pragma once

#include "writeup/nouns.h"

/* Both forms, from either. Only the last word of "survey items" changes. */
Noun english_noun(const char *word, Arena *arena);

/* "a" or "an", by the sound that the word usually begins with. */
const char *english_article(const char *word);
