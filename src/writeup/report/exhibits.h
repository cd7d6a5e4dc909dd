/* The numbered tables and figures of a report. */
#pragma once

#include "shell/call.h"
#include "writeup/account.h"
#include "writeup/markup.h"

/* A report in the making. */
typedef struct Outline {
    Call *call;
    Account account;
    const Markup *markup;
    Manuscript *manuscript;
    Arena *arena;
    const char **drawn; /* the views shown so far */
    size_t drawn_count;
} Outline;

/* Leaves out a grid that holds rows of the data which the user did not list. `subject`, which may
 * be NULL, ends its title: "for the k-means solution". */
void exhibits_add_table(const Outline *outline, const Grid *grid, const char *subject);

/* A result's main plot, its other usual ones, and those that the user asked to see. For NULL, the
 * plots of the data that the user asked to see. */
MUST_CHECK Status exhibits_add_figures(Outline *outline, const Result *result, const char *subject);
