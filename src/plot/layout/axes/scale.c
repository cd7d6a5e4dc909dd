#include "scale.h"

#include "base/macros.h"

static const double DOCUMENT_MARGIN = 0.04;
static const double MOST_INTERVALS = 9;

/* Of the axis, when ticks are evened out. */
static const double LEAST_SHARE_KEPT = 0.76;
static const double GOOD_SHARE_KEPT = 0.86;

static double choose_step(const ScaleRequest *request, Range range, double gain) {
    const double span = range.high - range.low;
    const double least = fmax(request->tick_room / gain, span / MOST_INTERVALS);
    if (request->kind != AXIS_NUMBERS) {
        return least;
    }
    double step = scale_round_step(least);

    /* A single tick gives no sense of scale, so crowd them if need be. */
    for (int attempt = 0; attempt < 2 && scale_count_ticks(range, step) < 2; attempt++) {
        const double smaller = scale_round_step(step * 0.35);
        step = smaller * gain >= request->cell ? smaller : step;
    }
    return request->whole ? fmax(step, 1) : step;
}

Scale scale_exact(const ScaleRequest *request, double from, double to) {
    Scale scale = {.start = request->start,
                   .end = request->end,
                   .from = from,
                   .to = to,
                   .kind = request->kind};
    scale.ticked = (Range){fmin(from, to), fmax(from, to)};
    scale.step = choose_step(request, scale.ticked, scale_gain(&scale));
    return scale;
}

/* A scale before its ends are known: the value at its start, its gain and its step. */
typedef struct Ruler {
    double low;
    double gain;
    double step;
} Ruler;

/* The ruler with this gain whose ticks are in the middles of cells, or for bars between cells. Its
 * gain is 0 if the range does not fit on it. */
static Ruler align_ticks(const ScaleRequest *request, double gain, double step) {
    const Range range = request->range;
    const double density = gain / request->cell;
    const double tick = request->grounded ? 0 : ceil(range.low / step) * step;
    const double offset = request->grounded ? 0 : 0.5;

    const double first = floor((range.low - tick) * density + offset - offset * 1e-6);
    const double end = ceil((range.high - tick) * density + offset + offset * 1e-6);
    const double spare = round(fabs(request->end - request->start) / request->cell) - (end - first);
    const double before = request->grounded && range.low == 0 ? 0 : floor(spare / 2);
    return (Ruler){tick + (first - before - offset) / density, spare >= 0 ? gain : 0, step};
}

/* The longest ruler whose ticks are a whole number of cells apart, if there is one. */
static Ruler even_ruler(const ScaleRequest *request, double most_gain, double step) {
    const double period = request->slotted && most_gain >= request->cell ? 1 : step;
    const double most_cells = floor(period * most_gain / request->cell + 1e-9);
    Ruler ruler = {0};
    for (int fewer = 0; fewer < 3 && ruler.gain == 0 && most_cells > fewer; fewer++) {
        ruler = align_ticks(request, (most_cells - fewer) * request->cell / period, step);
    }
    return ruler;
}

/* Uneven ticks look wrong on cells, so the next coarser step is tried before they are accepted. */
static Ruler rule_cells(const ScaleRequest *request, Ruler plain) {
    if (request->gain > 0) {
        return align_ticks(request, plain.gain, plain.step);
    }
    const Range range = request->range;
    const double most_gain = fabs(request->end - request->start) / (range.high - range.low);
    const double coarser = scale_round_step(1.5 * plain.step);

    Ruler ruler = even_ruler(request, most_gain, plain.step);
    const double enough =
        scale_count_ticks(range, coarser) >= 5 ? GOOD_SHARE_KEPT : LEAST_SHARE_KEPT;
    if (ruler.gain < enough * most_gain && scale_count_ticks(range, coarser) >= 3) {
        const Ruler other = even_ruler(request, most_gain, coarser);
        ruler = other.gain > ruler.gain ? other : ruler;
    }
    if (request->slotted || (!request->cramped && ruler.gain >= LEAST_SHARE_KEPT * most_gain)) {
        return ruler;
    }

    /* Bars must still start between two cells, which may take one more. */
    const double cells = fabs(request->end - request->start) / request->cell;
    return request->grounded && range.low < 0
               ? align_ticks(request, most_gain * (cells - 1) / cells, plain.step)
               : plain;
}

Scale scale_fit(const ScaleRequest *request) {
    const Range range = request->range;
    const double length = fabs(request->end - request->start);
    const bool on_floor = request->grounded && range.low == 0;
    const double margin = request->cell > 0 ? fmin(request->cell / 4, length / 2)
                                            : (on_floor ? 1 : 2) * DOCUMENT_MARGIN * length;

    Ruler ruler = {.gain = request->gain > 0 ? request->gain
                                             : (length - margin) / (range.high - range.low)};
    ruler.low = on_floor ? 0 : (range.low + range.high - length / ruler.gain) / 2;
    const Range shown = {ruler.low, ruler.low + length / ruler.gain};
    ruler.step = choose_step(request, request->gain > 0 ? shown : range, ruler.gain);
    if (request->cell > 0 && request->kind == AXIS_NUMBERS) {
        const Ruler aligned = rule_cells(request, ruler);
        ruler = aligned.gain > 0 ? aligned : ruler;
    }
    const double low = ruler.low;
    const double high = low + length / ruler.gain;
    const double step = ruler.step;

    /* Ticks far past the bars would suggest values that may not be possible, such as 120%. */
    const double reach = request->fixed                          ? 0
                         : request->grounded || request->slotted ? step / 2
                                                                 : HUGE_VAL;

    return (Scale){.start = request->start,
                   .end = request->end,
                   .from = request->reversed ? high : low,
                   .to = request->reversed ? low : high,
                   .step = step,
                   .ticked = {fmax(low, range.low - reach), fmin(high, range.high + reach)},
                   .kind = request->kind};
}
