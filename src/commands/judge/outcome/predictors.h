/* What the predictors command and its report share. */
#pragma once

#include "learn/judge/predictors.h"
#include "members.h"

/* A column as terms of the regression: its numbers, or an indicator for each category but the
 * first. */
typedef struct Covariate {
    const Column *column;
    const char *const *levels; /* NULL for numbers */
    size_t first;              /* term */
    size_t count;
    JointTest test;
} Covariate;

/* What a predictors result keeps. */
typedef struct Predictors {
    Members members;
    size_t reference;
    Covariate *covariates;
    size_t count;
    size_t rows;       /* the observations that were used */
    size_t incomplete; /* the rows left out for lacking a covariate */
    Regression regression;
} Predictors;

static inline size_t predictors_label(const Predictors *predictors, size_t contrast) {
    return contrast + 1 + (contrast + 1 >= predictors->reference);
}

void predictors_report(Call *call, const Predictors *predictors);

extern const PlotKind predictors_plots[];
