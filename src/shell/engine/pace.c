#include "pace.h"

#include <math.h>

/* Over less time than this, a hiccup of the machine would pass for the pace. */
static const double telling_seconds = 0.35;
static const double telling_share = 0.01;

/* The time that a stage takes to get ready says nothing of its steps. */
static bool has_begun(Glance glance) {
    return glance.share > 0 || glance.share_under_way > 0;
}

void pace_observe(Pace *pace, Glance glance) {
    const Glance first = pace->first;
    if (glance.stage_number != first.stage_number || glance.share < first.share ||
        !has_begun(first)) {
        *pace = (Pace){glance, glance};
    } else if (glance.share != pace->latest.share || glance.share_under_way > 0) {
        /* Otherwise the stage may have converged early, and the time belongs to other work. */
        pace->latest = glance;
    }
}

static double seconds_watched(const Pace *pace) {
    return pace->latest.time - pace->first.time;
}

static double seconds_from(const Pace *pace, double share) {
    const double gained = share - pace->first.share;
    return gained > 0 ? seconds_watched(pace) * fmax(0, 1 - share) / gained : (double)NAN;
}

double pace_seconds_left(const Pace *pace) {
    const bool tells = seconds_watched(pace) >= telling_seconds ||
                       pace->latest.share - pace->first.share > telling_share;
    return tells ? seconds_from(pace, pace->latest.share) : (double)NAN;
}

double pace_least_seconds_left(const Pace *pace) {
    const double most_done = pace->latest.share + pace->latest.share_under_way;
    return seconds_watched(pace) >= telling_seconds ? fmax(0, seconds_from(pace, most_done)) : 0;
}

double pace_least_seconds(const Pace *pace, double seconds) {
    const double ahead = seconds >= telling_seconds ? pace->latest.parts_ahead : 0;
    return (seconds + pace_least_seconds_left(pace)) / (1 - ahead);
}
