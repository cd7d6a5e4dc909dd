/* A few rows stored column by column, so that a vector holds one column of several of them. The
 * number of lanes is the same at every kernel level, and so is the order of any sum over them. */
#pragma once

#include <stddef.h>

enum {
    PANEL_LANES = 16,
};

/* A panel has room for PANEL_LANES * columns values. */
static inline void panel_set(double *panel, size_t lane, const double *row, size_t columns) {
    for (size_t column = 0; column < columns; column++) {
        panel[column * PANEL_LANES + lane] = row[column];
    }
}
