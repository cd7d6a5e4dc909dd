/* The options that a user gets by typing none, read from the commands' own declarations. */
#pragma once

#include "learn/cluster/gmm.h"
#include "learn/cluster/kmeans.h"
#include "learn/cluster/kmedoids.h"
#include "learn/reduce/tsne.h"
#include "learn/reduce/umap.h"

/* The size of `matrix` decides the number of starts. */
KmeansOptions default_kmeans(size_t clusters, const Matrix *matrix);
KmedoidsOptions default_kmedoids(size_t clusters, const Matrix *matrix);
LatentOptions default_gmm(size_t components, const Matrix *matrix, GmmForm *form);

TsneOptions default_tsne(void);
UmapOptions default_umap(void);
