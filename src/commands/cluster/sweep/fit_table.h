/* A sweep of a latent class model over k: the table of fit that a paper gives. */
#pragma once

#include "commands/class_comparison.h"
#include "learn/judge/blrt.h"
#include "model.h"
#include "plan.h"

typedef struct FitLine {
    LatentFit fit; /* its numbers alone */
    size_t starts;
    Blrt blrt;          /* against one class fewer; NaN if that was not tested */
    bool is_identified; /* as far as its items and classes tell */
} FitLine;

/* Its lines are those of the SweepDetail that the result also keeps. */
typedef struct FitTable {
    FitLine *lines;
    size_t count;
    size_t most_draws; /* 0 without the bootstrap test */
    bool is_sampling_weighted;
    bool has_missing;
    bool has_silhouettes;
    ClassComparison class_comparison;
} FitTable;

bool fit_table_suits(const SweepPlan *plan);

/* Fails if the call has options that only a fit table takes. */
MUST_CHECK Status fit_table_refuse(Call *call, const SweepPlan *plan);

/* Takes the place of sweep_run. */
MUST_CHECK Status fit_table_build(Call *call, const SweepPlan *plan, SweepScore *scores,
                                  FitTable *table);

/* Follows the sentence that suggests a line. */
void fit_table_report(Call *call, const SweepDetail *model, const FitTable *table);

/* A line's lead over the best factor model, or NULL. */
static inline const Contest *fit_table_contest(const FitTable *table, size_t line) {
    const Contest *contests = table->class_comparison.dimensions.contests;
    return contests != NULL && table->class_comparison.obstacle == NULL ? &contests[line] : NULL;
}

const PlotKind *fit_table_plots(const SweepDetail *model, const FitTable *table);
