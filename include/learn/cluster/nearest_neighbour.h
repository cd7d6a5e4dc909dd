/* The nearest-neighbour rule (Cover and Hart, 1967), for clusters that have no centres: a new row
 * takes the label of the nearest old one. Placing costs one neighbours_query.
 *
 * With missing cells, different rows can be at no distance, so a row's own copy comes first. A row
 * with under half of its answers is near every row that shares them, and claims only its copies. */
#pragma once

#include "learn/model.h"
#include "num/metric.h"

typedef struct NearestNeighbour {
    Metric metric;
    Matrix rows;
    const int32_t *labels; /* of those rows */
    const double *radii;   /* from cluster 1: a new row further away is noise. NULL for no limit. */
    const double *answered; /* each row's share of the features; NULL if no cell is missing */
} NearestNeighbour;

extern const ModelType nearest_neighbour_model_type;

/* Keeps `rule`. */
Model nearest_neighbour_model(const NearestNeighbour *rule, size_t clusters);
