/* The path of the graphical lasso for resamples, which come in thousands. */
#pragma once

#include "learn/reduce/network.h"

/* Fills the network from its penalties, and leaves the precision matrix in its weights. An edge
 * adds `edge_cost` to the extended BIC. It has not `converged` if single precision does not
 * suffice. */
MUST_CHECK Status batch_follow_path(const Invertible *source, double edge_cost, Network *network,
                                    Task *task);
