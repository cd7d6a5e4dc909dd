/* Giving each named band of rows whole lines, so that no line mixes two and none is too thin for
 * its name. */
#include "../../marks/list.h"

#include "../fitting.h"
#include "base/macros.h"

/* Of a line, left empty under a blade that has several. */
static const double BLADE_GAP = 0.25;

static double band_size(PlotBand band) {
    return band.high - band.low;
}

/* A line for each band, and every further line to the one that has most rows for its lines. */
static void share_lines(const PlotBand *bands, size_t count, size_t lines, PlotBand *shares) {
    for (size_t band = 0; band < count; band++) {
        shares[band] = (PlotBand){0, 1};
    }
    for (size_t line = count; line < lines; line++) {
        size_t neediest = 0;
        double most = 0;
        for (size_t band = 0; band < count; band++) {
            const double need = band_size(bands[band]) / (shares[band].high + 0.5);
            neediest = need > most ? band : neediest;
            most = fmax(most, need);
        }
        shares[neediest].high++;
    }
    for (size_t band = 1; band < count; band++) {
        shares[band].low = shares[band - 1].high;
        shares[band].high += shares[band].low;
    }
}

/* Moves a slice into its band's share; false if its band is not on show. */
static bool move_slice(const PlotAxis *axis, const PlotBand *shares, PlotBar *slice) {
    const double middle = (slice->y0 + slice->y1) / 2;
    for (size_t index = 0; index < axis->name_count; index++) {
        const PlotBand band = axis->bands[index];
        if (middle > band.low && middle < band.high) {
            const double gain = band_size(shares[index]) / band_size(band);
            slice->y0 = shares[index].low + gain * (slice->y0 - band.low);
            slice->y1 = shares[index].low + gain * (slice->y1 - band.low);
            return true;
        }
    }
    return false;
}

/* NaN if no cell has a value. */
static double mean_down(const PlotHeat *heat, size_t column, size_t begin, size_t end) {
    double sum = 0;
    double count = 0;
    for (size_t row = begin; row < end; row++) {
        const double value = heat->values[row * heat->columns + column];
        sum += plot_is_drawable(value) ? value : 0;
        count += plot_is_drawable(value);
    }
    return count > 0 ? sum / count : (double)NAN;
}

/* The means of the `height` equal parts of a band, or where parts are less than a row, that row. */
static void resample_band(const PlotHeat *heat, PlotBand band, size_t height, double *values) {
    const size_t first = (size_t)ceil(band.low);
    const size_t size = (size_t)lround(band_size(band));

    for (size_t part = 0; part < height; part++) {
        const size_t begin = first + part * size / height;
        const size_t end = size_max(first + (part + 1) * size / height, begin + 1);
        for (size_t column = 0; column < heat->columns; column++) {
            values[part * heat->columns + column] = mean_down(heat, column, begin, end);
        }
    }
}

/* Also turns `shares` from lines into the new rows. */
static void resample_heat(const PlotAxis *axis, PlotBand *shares, size_t lines, PlotHeat *heat,
                          Arena *arena) {
    const size_t rows_in_line = 2 * size_blocks(heat->rows, 2 * lines);
    double *values = ARENA_ARRAY(arena, double, lines *rows_in_line * heat->columns);
    if (values == NULL) {
        return;
    }
    for (size_t band = 0; band < axis->name_count; band++) {
        const size_t top = (size_t)shares[band].low * rows_in_line;
        const size_t height = (size_t)band_size(shares[band]) * rows_in_line;
        resample_band(heat, axis->bands[band], height, values + top * heat->columns);
        shares[band] = (PlotBand){(double)top - 0.5, (double)(top + height) - 0.5};
    }
    heat->values = values;
    heat->rows = lines * rows_in_line;
}

static bool each_has_a_line(const PlotAxis *axis, size_t lines) {
    const double span = axis->bands[axis->name_count - 1].high - axis->bands[0].low;
    bool enough = true;
    for (size_t band = 0; band < axis->name_count; band++) {
        enough &= band_size(axis->bands[band]) * (double)lines >= span;
    }
    return enough;
}

static Figure framed(Figure figure, const PlotBand *bands, double bottom) {
    figure.y.bands = bands;
    figure.y.zoom[0] = bands[0].low;
    figure.y.zoom[1] = bottom;
    return figure;
}

Figure bands_align(Canvas *canvas, const Figure *figure, size_t lines) {
    const PlotAxis *axis = &figure->y;
    const size_t count = axis->name_count;
    PlotBand *shares = ARENA_ARRAY(canvas->scratch, PlotBand, count);
    if (axis->bands == NULL || count == 0 || count > lines || shares == NULL) {
        return *figure;
    }
    if (!canvas_has_cells(canvas) && each_has_a_line(axis, lines)) {
        return framed(*figure, axis->bands, axis->bands[count - 1].high);
    }

    share_lines(axis->bands, count, lines, shares);
    const bool tiled = figure_layer(figure, LAYER_HEAT) != NULL;
    for (size_t band = 0; !tiled && band < count; band++) {
        shares[band].high -= band_size(shares[band]) > 1 ? BLADE_GAP : 0;
    }

    Figure aligned = figure_without_marks(figure, canvas->scratch);
    for (size_t index = 0; index < figure->layer_count; index++) {
        PlotLayer layer = figure->layers[index];
        if (layer.kind == LAYER_HEAT) {
            resample_heat(axis, shares, lines, &layer.heat.heat, canvas->scratch);
        }
        if (layer.kind != LAYER_BAR || move_slice(axis, shares, &layer.bar)) {
            figure_add_layer(&aligned, &layer);
        }
    }
    return framed(aligned, shares, tiled ? shares[count - 1].high : (double)lines);
}
