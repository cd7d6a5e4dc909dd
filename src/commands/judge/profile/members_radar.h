#pragma once

#include "commands/profiles.h"

/* Of the request's cluster, whose rows have this `name` in the column of `labels`. */
MUST_CHECK Status members_radar_draw(const PlotRequest *request, const Profile *profile,
                                     const Column *labels, const char *name, Figure *figure);
