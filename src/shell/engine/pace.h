/* How long a job's stage will take, judged only by how fast its progress moves. */
#pragma once

#include "base/task.h"

/* One look at a job's monitor. */
typedef struct Glance {
    double time;
    size_t stage_number;
    double share;
    double share_under_way;
    double parts_ahead;
} Glance;

/* Starts as all zeros. */
typedef struct Pace {
    Glance first; /* of this stage, once it had begun to count */
    Glance latest;
} Pace;

void pace_observe(Pace *pace, Glance glance);

/* The likely seconds to the stage's end; NaN until they can be told. */
double pace_seconds_left(const Pace *pace);

/* The same if the steps under way ended now, which is known even before the first of them does; 0
 * until it can be told. */
double pace_least_seconds_left(const Pace *pace);

/* Of a whole job that has run for `seconds`, if its parts ahead take as long as those begun. */
double pace_least_seconds(const Pace *pace, double seconds);
