#pragma once

#include "base/task.h"
#include "num/matrix.h"

/* By label, from 0. An empty label's mean is zero. */
typedef struct Centres {
    Matrix means;
    size_t *sizes;
} Centres;

MUST_CHECK Status centres_find(const Matrix *matrix, const int32_t *labels, size_t clusters,
                               Arena *arena, Centres *centres, Error *error);

/* Gives each row the label of the nearest mean, of the clusters that have rows. */
MUST_CHECK Status centres_assign(const Centres *centres, const Matrix *matrix, int32_t *labels,
                                 Task *task);

/* A step of Lloyd's algorithm: the same, by the means of the labels that the rows have. */
MUST_CHECK Status centres_settle(const Matrix *matrix, int32_t *labels, size_t clusters,
                                 Task *task);

/* Such steps until no row moves. */
MUST_CHECK Status centres_converge(const Matrix *matrix, int32_t *labels, size_t clusters,
                                   Task *task);

/* The squared distances between all rows of a small matrix. Allocates as arena_allocate does. */
Matrix centres_squared_distances(Arena *arena, const Matrix *centres);

/* True unless a third centre lies inside the ball that has these two as its diameter. Such pairs
 * form the Gabriel graph, which is connected. */
bool centres_are_neighbours(const Matrix *squares, size_t first, size_t second);
