/* One start of k-means, paused after the steps that step= asks for. */
#pragma once

#include "learn/cluster/kmeans.h"
#include "shell/call.h"

/* The result shows work in progress, so it is not a clustering that could be judged or exported. */
MUST_CHECK Status kmeans_steps_run(Call *call, const Space *space, const KmeansOptions *options);
