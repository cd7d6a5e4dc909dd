/* The warnings of the analyses. One that several of them drew is told once, for them all. */
#pragma once

#include "sentences.h"

/* Adds what the entry's warnings found, without their advice on what to type next, and without the
 * shared ones. */
void cautions_add_own(Sentences *sentences, const Entry *entry);

/* `warning` is plain text. */
bool cautions_is_shared(const Account *account, const char *warning);

/* Adds a passage for each shared warning, which says whose it is. */
void cautions_add_shared(const Account *account, bool with_advice, Passages *passages);
