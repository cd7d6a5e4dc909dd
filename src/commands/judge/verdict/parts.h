/* What the verdict's command, words and plots share. */
#pragma once

#include "../gaps.h"
#include "commands/class_comparison.h"
#include "commands/judged.h"
#include "learn/judge/verdict.h"

/* The model of a `verdict` result. */
typedef struct Hearing {
    Judged judged;      /* placed in the features behind any map */
    const char *map;    /* the method of that map, or NULL */
    const char *copied; /* the mention of the category that the clusters copy, or NULL */
    VerdictOptions options;
    Verdict verdict;
    ClassComparison class_comparison; /* after a latent class model */

    /* The real rows and one twin's, on the same two axes. */
    Matrix real_places;
    Matrix twin_places;
    const char *axis_titles[2];
    const int32_t *twin_labels; /* NULL without a method */
    size_t twin_clusters;
} Hearing;

/* Draws and clusters a twin, and places it beside the real rows for the plot. */
MUST_CHECK Status verdict_place_twin(Call *call, const Solution *solution, Hearing *hearing);

/* Those that suit the verdict. Even a withheld one has a plot, so that it stays on show. */
const PlotKind *verdict_plots(const Verdict *verdict);

/* The word, the answers to the three questions, and what to do next. */
void verdict_explain(Call *call, const Hearing *hearing);

/* The same at a glance, which opens the report. */
void verdict_report_card(Call *call, const Hearing *hearing);

/* How many standard deviations apart this pair would have to be to show a gap; NaN if unknown. */
double verdict_detectable_separation(const Hearing *hearing, const GapPair *pair);

/* Whether the clusters are slices of the first component. With a gap that says little, since the
 * first component points at any two groups that lie far apart. */
bool verdict_is_about_level(const Hearing *hearing);

/* Whether it was resampled without repeats, as a method that follows density must be. */
bool verdict_follows_density(const Hearing *hearing);

/* "1 from 3; 2 from 4 and 5; standing alone: 6": which clusters make up each group. */
const char *verdict_joined_words(const Hearing *hearing, Arena *arena);

/* "cluster 4 (3 rows)", or NULL if none was set aside. */
const char *verdict_set_aside_words(const Hearing *hearing, Arena *arena);

/* "20,000 for the gap test", or NULL if every test had all the rows. */
const char *verdict_thinning_words(const Hearing *hearing, Arena *arena);

/* The sentences for the write-up. verdict_explain must have been called. */
void verdict_write_up(Call *call, const Hearing *hearing);
