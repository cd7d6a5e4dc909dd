/* Radars, which become lines and text only once their room is known. */
#include "plot/charts.h"

#include "../layout/axes/scale.h"
#include "../layout/fitting.h"
#include "base/macros.h"

enum {
    RING_VERTICES = 72,
    ROOMY_LINES = 20, /* from which cells have room for spokes, inner rings and symbols */
};

static const double LEAST_SHARED_SPAN = 0.5; /* of all the spokes together, by each of them */
static const double LINES_FOR_MEMBER = 2;    /* on cells, where more would run together */
static const double MEMBER_WEIGHT = 0.05;
static const double MOST_STRETCH = 1.5;  /* of the width, where lines are few */
static const double SPOKE_STUB = 0.9;    /* where a spoke starts if only its end is shown */
static const double LONGEST_NAME = 0.21; /* as a share of the width */
static const double SHORTEST_NAME = 10;  /* characters */

/* The values at the middle and at the edge, and between the rings. */
typedef struct Dial {
    double centre;
    double rim;
    double step;
} Dial;

static void add_radar(Figure *figure, RadarLayer radar) {
    PlotAxis spokes = {0};
    figure_name_axis(figure, &spokes, radar.names, radar.spokes);
    radar.names = spokes.names;
    radar.values = ARENA_COPY(figure->arena, double, radar.values, radar.spokes *radar.outlines);
    if (radar.names != NULL && radar.values != NULL) {
        figure_add_layer(figure, &(PlotLayer){.kind = LAYER_RADAR,
                                              .extent = {{-1, 1}, {-1, 1}, RANGE_EMPTY},
                                              .radar = radar});
    }
    figure->x.hidden = true;
    figure->y.hidden = true;
}

void chart_radar(Figure *figure, const char *const *names, size_t count, const double *values,
                 const char *const *series_names, size_t series_count) {
    add_radar(figure, (RadarLayer){count, series_count, names, values});
    const PlotGroups numbered = {0};
    for (size_t series = 0; series < series_count; series++) {
        const char *name = series_names != NULL ? series_names[series]
                                                : groups_name(&numbered, series + 1, figure->arena);
        figure_add_key(figure, KEY_SYMBOL, name, series + 1, palette_group(series + 1));
    }
}

static bool have_own_ranges(const RadarMembers *radar) {
    Range all = RANGE_EMPTY;
    double narrowest = HUGE_VAL;
    for (const PlotBand *range = radar->ranges; range < radar->ranges + radar->spokes; range++) {
        range_include(&all, range->low);
        range_include(&all, range->high);
        narrowest = fmin(narrowest, range->high - range->low);
    }
    return narrowest < LEAST_SHARED_SPAN * (all.high - all.low);
}

void chart_radar_members(Figure *figure, const RadarMembers *radar) {
    SCRATCH(scratch);
    const size_t spokes = radar->spokes;
    const size_t outlines = radar->member_count + 1;
    const bool own_ranges = have_own_ranges(radar);
    const char **names = ARENA_ARRAY(scratch, const char *, spokes);
    double *values = ARENA_ARRAY(scratch, double, outlines *spokes);

    /* The mean comes before the name, which may be cut short. */
    for (size_t spoke = 0; names != NULL && values != NULL && spoke < spokes; spoke++) {
        const Range range =
            range_widened((Range){radar->ranges[spoke].low, radar->ranges[spoke].high});
        names[spoke] = arena_format(scratch, "%s %s", number_brief(radar->means[spoke]).text,
                                    radar->names[spoke]);
        for (size_t outline = 0; outline < outlines; outline++) {
            const double value =
                outline == 0 ? radar->means[spoke] : radar->members[(outline - 1) * spokes + spoke];
            values[outline * spokes + spoke] =
                own_ranges ? (value - range.low) / (range.high - range.low) : value;
        }
    }
    if (scratch->refused_size == 0) {
        add_radar(figure, (RadarLayer){spokes, outlines, names, values, radar->group, own_ranges});
    }
    figure_add_note(figure, "grey: some of the rows");
    figure_add_note(figure, own_ranges ? "each spoke spans its column" : NULL);
    figure_check_scratch(figure, scratch);
}

static Dial choose_dial(const RadarLayer *radar) {
    if (radar->own_ranges) {
        return (Dial){.centre = -0.2, .rim = 1, .step = 1};
    }
    const Range range = range_widened(
        range_of_series((PlotSeries){radar->values, 1}, radar->spokes * radar->outlines));
    const double unit = scale_round_step((range.high - range.low) / 8);

    /* No value is at the very centre, where it would have no direction. */
    return (Dial){.centre = floor(range.low / unit - 0.25) * unit,
                  .rim = ceil(range.high / unit) * unit,
                  .step = scale_round_step(2 * unit)};
}

static double dial_radius(Dial dial, double value) {
    return (value - dial.centre) / (dial.rim - dial.centre);
}

/* Clockwise from the top. */
static Spot polar(double turns, double radius) {
    return (Spot){radius * sin(2 * M_PI * turns), radius * cos(2 * M_PI * turns)};
}

static void add_loop(Figure *figure, const Spot *vertices, PlotLine line) {
    line.x = (PlotSeries){&vertices->x, 2};
    line.y = (PlotSeries){&vertices->y, 2};
    line.closed = true;
    figure_add_line(figure, &line);
}

/* Its value is written between the first two spokes. */
static void add_ring(Figure *figure, Dial dial, double value, const RadarLayer *radar) {
    const double radius = dial_radius(dial, value);
    Spot vertices[RING_VERTICES];
    for (size_t vertex = 0; vertex < RING_VERTICES; vertex++) {
        vertices[vertex] = polar((double)vertex / RING_VERTICES, radius);
    }
    add_loop(figure, vertices,
             (PlotLine){RING_VERTICES, .ink = INK_FAINT, .dashed = value < dial.rim && value != 0});

    const Spot place = polar(0.5 / (double)size_max(radar->spokes, 1), radius);
    if (!radar->own_ranges) {
        figure_add_text(figure, &(PlotText){place.x, place.y, number_brief(value).text, INK_MUTED});
    }
}

static void add_guides(Figure *figure, const RadarLayer *radar, Dial dial, bool roomy) {
    for (size_t spoke = 0; spoke < radar->spokes; spoke++) {
        const Spot from = polar((double)spoke / (double)radar->spokes, roomy ? 0 : SPOKE_STUB);
        const Spot to = polar((double)spoke / (double)radar->spokes, 1);
        figure_add_segment(figure, &(PlotSegment){from.x, from.y, to.x, to.y, INK_FAINT,
                                                  .label = radar->names[spoke]});
    }

    double values[SCALE_MOST_TICKS];
    const double margin = 0.6 * dial.step;
    const size_t rings = scale_ticks(
        &(Scale){.step = dial.step, .ticked = {dial.centre + margin, dial.rim - margin}}, values);
    add_ring(figure, dial, dial.rim, radar);
    for (size_t ring = 0; ring < rings; ring++) {
        if (roomy || values[ring] == 0) {
            add_ring(figure, dial, values[ring], radar);
        }
    }
}

/* Shows just so much around the rim as the spokes' names need, unless the figure is zoomed. */
static void frame_dial(Canvas *canvas, const RadarLayer *radar, Area box, bool roomy,
                       Figure *figure) {
    double widest = 0;
    for (size_t spoke = 0; spoke < radar->spokes; spoke++) {
        widest = fmax(widest, canvas_text_width(canvas, radar->names[spoke], NAME_LETTERING));
    }
    const Spot half = {area_width(box) / 2, area_height(box) / 2};
    const double tallest = fmax(half.y - 1.25 * canvas->line, half.y / 2);
    const double deserved =
        fmax(2 * LONGEST_NAME * half.x, fmin(SHORTEST_NAME * canvas->character, half.x / 2));
    const double names = fmin(widest + 1.5 * canvas->character, fmax(deserved, half.x - tallest));
    const double up = fmin(tallest, half.x - names);
    const double across = fmin(half.x - names, up * (roomy ? 1 : MOST_STRETCH));

    if (figure->x.zoom[0] == figure->x.zoom[1]) {
        figure->x.zoom[0] = -half.x / across;
        figure->x.zoom[1] = half.x / across;
    }
    if (figure->y.zoom[0] == figure->y.zoom[1]) {
        figure->y.zoom[0] = -half.y / up;
        figure->y.zoom[1] = half.y / up;
    }
}

Figure radar_unfold(Canvas *canvas, const Figure *figure, const RadarLayer *radar, Area box) {
    const bool roomy = !canvas_has_cells(canvas) || area_height(box) >= ROOMY_LINES * canvas->line;
    const Dial dial = choose_dial(radar);
    Figure unfolded = figure_without_marks(figure, canvas->scratch);
    frame_dial(canvas, radar, box, roomy, &unfolded);
    add_guides(&unfolded, radar, dial, roomy);

    Spot *vertices = ARENA_ARRAY(canvas->scratch, Spot, radar->spokes);
    const size_t most = radar->group > 0 && canvas_has_cells(canvas)
                            ? (size_t)(area_height(box) / canvas->line / LINES_FOR_MEMBER) + 1
                            : radar->outlines;
    const size_t shown = size_min(radar->outlines, most);
    for (size_t turn = 0; vertices != NULL && turn < shown; turn++) {
        /* A mean lies over its members. */
        const size_t outline =
            radar->group > 0 ? (shown - 1 - turn) * radar->outlines / shown : turn;
        for (size_t spoke = 0; spoke < radar->spokes; spoke++) {
            const double value = radar->values[outline * radar->spokes + spoke];
            vertices[spoke] =
                polar((double)spoke / (double)radar->spokes, dial_radius(dial, value));
        }
        const bool dotted = roomy || canvas->colourless || canvas->ascii || radar->group > 0;
        add_loop(&unfolded, vertices,
                 radar->group > 0 && outline > 0
                     ? (PlotLine){radar->spokes, .ink = INK_NOISE, .weight = MEMBER_WEIGHT}
                     : (PlotLine){radar->spokes, .group = radar->group ?: outline + 1,
                                  .dotted = dotted});
    }
    return unfolded;
}
