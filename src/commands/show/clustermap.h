/* A heat map of rows by columns, with like ones side by side along both. */
#pragma once

#include "session/view.h"

MUST_CHECK Status clustermap_draw(const PlotRequest *request, const ColumnList *columns,
                                  Figure *figure);
