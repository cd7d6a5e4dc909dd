/* From data values to places on a canvas, with round ticks. */
#pragma once

#include "../../layer.h"
#include "base/number.h"

typedef struct Scale {
    double start; /* on the canvas: the left or the bottom edge */
    double end;
    double from; /* the values there */
    double to;
    double step;  /* between ticks; for logarithms and dates at the least */
    Range ticked; /* the values that may have ticks */
    AxisKind kind;
} Scale;

/* Far-off places are held within what any canvas can represent. NaN stays NaN. */
static inline double scale_place(const Scale *scale, double value) {
    const double share = (value - scale->from) / (scale->to - scale->from);
    const double held = share > 1e3 ? 1e3 : share < -1e3 ? -1e3 : share;
    return scale->start + held * (scale->end - scale->start);
}

/* Canvas units for each unit of data. */
static inline double scale_gain(const Scale *scale) {
    return fabs((scale->end - scale->start) / (scale->to - scale->from));
}

typedef struct ScaleRequest {
    double start;
    double end;
    Range range;
    double cell;      /* the length of a character cell; 0 in a document */
    double tick_room; /* the least distance between ticks */
    double gain;      /* to be used, as for an equal aspect; 0 for the most that fits */
    bool cramped;     /* no room is to be spent on lining up ticks */
    bool fixed;       /* no ticks outside the range */
    bool grounded;    /* bars grow from 0, which has no margin and lies between two cells */
    bool slotted;     /* bars stand at whole numbers, and should be equally thick */
    bool whole;
    bool reversed;
    AxisKind kind;
} ScaleRequest;

/* Covers the range with a small margin. On cells, the ticks are a whole number of cells apart if
 * that costs little room. */
Scale scale_fit(const ScaleRequest *request);

/* Runs from exactly `from` to `to`. */
Scale scale_exact(const ScaleRequest *request, double from, double to);

enum {
    SCALE_MOST_TICKS = 64
};

size_t scale_ticks(const Scale *scale, double ticks[SCALE_MOST_TICKS]);

NumberText scale_label(const Scale *scale, double tick);

/* How many multiples of `step` the range holds. */
double scale_count_ticks(Range range, double step);

/* With just the digits that tell ticks `step` apart. */
NumberText scale_tick_text(double value, double step);

/* The least of 1, 2 and 5 times a power of ten that is at least `least`. */
double scale_round_step(double least);
