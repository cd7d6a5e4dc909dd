/* PCA of two features, shown one stage at a time. */
#pragma once

#include "session/view.h"

typedef enum PcaStep {
    PCA_STEP_OFF,
    PCA_STEP_RAW,
    PCA_STEP_CENTRED,
    PCA_STEP_SCALED,
    PCA_STEP_ROTATED,
    PCA_STEP_PROJECTED,
} PcaStep;

/* Draws the first two features of the request's result, or those that x= and y= name. */
MUST_CHECK Status pca_steps_draw(const PlotRequest *request, PcaStep step, Figure *figure);
