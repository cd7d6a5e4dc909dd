/* The report's account of the data, in tables: the rows, the features, and any counts and items. */
#pragma once

#include "exhibits.h"
#include "writeup/writeup.h"

MUST_CHECK Status data_section_write(Outline *outline, const Writeup *writeup);

/* Only the counts and item statistics of an account's steps. */
void data_section_add_tables(const Outline *outline, const Account *account);
