/* The smallest clustering method: bands of equal width along the first column. */
#pragma once

#include "learn/method.h"

/* Keeps `count`. */
Clusterer bands_clusterer(const size_t *count);

extern const ModelType bands_model_type;

/* A new row joins the band that begins nearest below it, or else the lowest. */
MUST_CHECK Status bands_model(const Matrix *matrix, const Clustering *clustering, Arena *arena,
                              Model *model, Error *error);
