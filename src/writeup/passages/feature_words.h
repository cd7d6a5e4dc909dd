/* Which features an analysis used, and how they were prepared. */
#pragma once

#include "sentences.h"

/* `subject` opens the first sentence, as "The analysis" does. */
void feature_words_add(Sentences *sentences, const Features *features, const char *subject);
