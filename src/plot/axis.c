/* Axes that are logarithmic or hold dates. */
#include "layer.h"

#include "base/elementary.h"
#include "base/text.h"

static const double SECONDS_IN_DAY = 86400;
static const double FARTHEST_DAY = 3e6; /* from 1970, which is past the year 9999 */

double plot_axis_place(const PlotAxis *axis, double value) {
    if (axis->kind != AXIS_LOG) {
        return value;
    }
    return value > 0 ? real_log10(value) : (double)NAN;
}

double plot_axis_value(const PlotAxis *axis, double place) {
    return axis->kind == AXIS_LOG ? real_pow(10, place) : place;
}

bool date_of_days(double days, struct tm *date) {
    const time_t seconds = fabs(days) < FARTHEST_DAY ? llround(days * SECONDS_IN_DAY) : 0;
    return gmtime_r(&seconds, date) != NULL && fabs(days) < FARTHEST_DAY;
}

double date_days(struct tm date) {
    return (double)timegm(&date) / SECONDS_IN_DAY;
}

NumberText plot_axis_text(const PlotAxis *axis, double place) {
    struct tm date;
    if (axis->kind != AXIS_DATES || !date_of_days(place, &date)) {
        return number_brief(plot_axis_value(axis, place));
    }
    NumberText text = {""};
    strftime(text.text, sizeof text.text, place == floor(place) ? "%F" : "%F %R", &date);
    return text;
}

PlotSeries figure_place_values(Figure *figure, const PlotAxis *axis, PlotSeries values,
                               size_t count) {
    double *places = axis->kind == AXIS_LOG ? ARENA_ARRAY(figure->arena, double, count) : NULL;
    if (places == NULL) {
        return values;
    }
    size_t lost = 0;
    for (size_t index = 0; index < count; index++) {
        places[index] = plot_axis_place(axis, plot_series_at(values, index));
        lost += plot_series_at(values, index) <= 0;
    }
    if (lost > 0) {
        figure_add_warning(
            figure, arena_format(figure->arena, "The log axis leaves out %s of 0 or less%s%s.",
                                 text_count(figure->arena, lost, "value"),
                                 axis->label != NULL ? " in " : "", axis->label ?: ""));
    }
    return (PlotSeries){places, 1};
}

static void place_cloud(Figure *figure, const PlotAxis *axis, PlotLayer *layer, bool across) {
    CloudLayer *cloud = ARENA_COPY(figure->arena, CloudLayer, layer->cloud, 1);
    if (cloud == NULL) {
        return;
    }
    PlotPoints *points = &cloud->points;
    PlotSeries *series = across ? &points->x : &points->y;
    *series = figure_place_values(figure, axis, *series, points->count);
    layer->extent[!across] = range_of_series(*series, points->count);
    layer->cloud = cloud;
}

static void place_each(Figure *figure, const PlotAxis *axis, double *const *values, Range *extent) {
    *extent = RANGE_EMPTY;
    for (; *values != NULL; values++) {
        **values = *figure_place_values(figure, axis, (PlotSeries){*values, 1}, 1).values;
        range_include(extent, **values);
    }
}

static void place_interval(Figure *figure, const PlotAxis *axis, PlotInterval *interval, bool along,
                           Range *extent) {
    double *const ends[] = {&interval->low,      &interval->high,
                            &interval->middle,   interval->boxed ? &interval->box_low : NULL,
                            &interval->box_high, NULL};
    place_each(figure, axis, along ? ends : (double *const[]){&interval->at, NULL}, extent);
}

static void place_layer(Figure *figure, const PlotAxis *axis, PlotLayer *layer, bool across) {
    Range *extent = &layer->extent[!across];
    switch (layer->kind) {
    case LAYER_CLOUD:
        place_cloud(figure, axis, layer, across);
        break;
    case LAYER_LINE: {
        PlotSeries *series = across ? &layer->line.x : &layer->line.y;
        *series = figure_place_values(figure, axis, *series, layer->line.count);
        *extent = range_of_series(*series, layer->line.count);
        break;
    }
    case LAYER_MARKER:
        place_each(figure, axis,
                   (double *const[]){across ? &layer->marker.x : &layer->marker.y, NULL}, extent);
        break;
    case LAYER_TEXT:
        place_each(figure, axis, (double *const[]){across ? &layer->text.x : &layer->text.y, NULL},
                   extent);
        break;
    case LAYER_INTERVAL:
        place_interval(figure, axis, &layer->interval, layer->interval.horizontal == across,
                       extent);
        break;
    case LAYER_RULE:
        place_each(figure, axis,
                   (double *const[]){layer->rule.vertical == across ? &layer->rule.at : NULL, NULL},
                   extent);
        break;
    default:
        break;
    }
}

bool figure_can_take_logarithms(const Figure *figure, bool across) {
    const PlotAxis *axis = across ? &figure->x : &figure->y;
    bool possible = axis->kind != AXIS_DATES && axis->name_count == 0 && !axis->hidden;
    for (size_t index = 0; index < figure->layer_count; index++) {
        const PlotLayer *layer = &figure->layers[index];
        switch (layer->kind) {
        case LAYER_BAR:
            possible &= layer->bar.horizontal != across;
            break;
        case LAYER_BARS:
        case LAYER_SEGMENT:
        case LAYER_HEAT:
        case LAYER_TREE:
            return false;
        default:
            break;
        }
    }
    return possible;
}

bool figure_take_logarithms(Figure *figure, bool across) {
    PlotAxis *axis = across ? &figure->x : &figure->y;
    if (axis->kind == AXIS_LOG || figure->layer_count == 0) {
        return true;
    }
    /* Bins are counted afresh by whoever made them, or they would be of uneven widths. */
    if (!figure_can_take_logarithms(figure, across) || figure_layer(figure, LAYER_BAR) != NULL) {
        return false;
    }

    *axis = (PlotAxis){.label = axis->label, .kind = AXIS_LOG};
    figure->equal_aspect = false;
    for (size_t index = 0; index < figure->layer_count; index++) {
        PlotLayer *layer = &figure->layers[index];
        const bool is_data = layer->kind == LAYER_CLOUD || layer->kind == LAYER_INTERVAL ||
                             (layer->kind == LAYER_LINE && !layer->line.closed);
        place_layer(is_data ? figure : &(Figure){.arena = figure->arena}, axis, layer, across);
    }
    return true;
}
