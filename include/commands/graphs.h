/* What the commands that read a graph of neighbours, or divide a graph, say alike. */
#pragma once

#include "shell/call.h"

#define OPTION_EXACT                                                                               \
    {                                                                                              \
        "exact", OPTION_CHOICE, "Find every true neighbour on a large table too, slowly", "no",    \
            .choices = CHOICES("no", "yes"), .folded = true                                        \
    }

/* So that a script may ask any method for exact neighbours. */
#define OPTION_ALWAYS_EXACT                                                                        \
    {                                                                                              \
        "exact", OPTION_CHOICE, "Find every true neighbour, as this method does anyway",           \
            .choices = CHOICES("no", "yes"), .folded = true                                        \
    }

bool graphs_want_exact(const Call *call);

/* Sets the key approximate_neighbors, and says so if it is true. */
void graphs_report_search(Report *report, bool approximate);

/* The same with a sentence for the write-up, where the method's own does not name the search. */
void graphs_write_up_search(Report *report, bool approximate);

/* McInnes et al., 2018. */
void graphs_cite_umap(Report *report);

/* Cites its source, and gives "the Leiden algorithm (Traag et al., 2019)". */
const char *graphs_cite_leiden(Report *report);
