/* The Method section: the data, the measures, each analysis and the software. */
#pragma once

#include "writeup/writeup.h"

/* Fills in the write-up's method and its sets of features. */
void method_write(const Account *account, Writeup *writeup);
