/* What the network command keeps, for its plots and for stability. */
#pragma once

#include "commands/feature_sets.h"
#include "learn/reduce/centrality.h"
#include "learn/reduce/network.h"

typedef struct NetworkDetail {
    Network network;
    CorrelationMethod method;
    double gamma;
    const char *const *names; /* as mentions */
    FeatureSets communities;
    Matrix centralities;
    const uint32_t *ranking; /* from the strongest feature down */
} NetworkDetail;

extern const char *const network_centrality_names[CENTRALITIES];
extern const PlotKind network_plots[];

/* Without two communities there is no bridge strength. */
static inline size_t network_centralities(const NetworkDetail *model) {
    return model->communities.count > 1 ? CENTRALITIES : CENTRALITY_BRIDGE;
}

MUST_CHECK Status network_study_stability(Call *call, const Result *subject);
