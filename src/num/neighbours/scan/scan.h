/* The neighbour search for many dimensions, where a tree's boxes rule nothing out.
 *
 * Cells of points (cells.h) meet in pairs (meeting.h), and only the points that may be nearer than
 * the k-th nearest so far go through the distance tile. */
#pragma once

#include "num/neighbours.h"

/* Fills `found` with each row's k nearest other rows, by exact surrogate and
 * then by index; k is below the number of rows. Time is up to n^2 d / 2, and memory n (k + d).
 *
 * With `approximate`, the bounds are made as bold as they can be while a sample of rows still keeps
 * some 99% of its true neighbours. Then the packed points may be a mere sketch of their `exact`
 * rows, and the k are chosen among each row's `candidates` nearest by the sketch. Otherwise that is
 * k. */
MUST_CHECK Status scan_neighbours(const Points *points, bool approximate, size_t candidates,
                                  const Neighbours *found, Task *task);
