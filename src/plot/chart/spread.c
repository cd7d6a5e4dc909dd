/* Charts of how each group's values are spread: boxes and silhouettes. */
#include "plot/charts.h"

#include "base/macros.h"
#include "base/number.h"
#include "ranked.h"

enum {
    SILHOUETTE_SLICES = 400
};

/* The ranks from `begin` to before `end`, with each value once. */
static void add_outliers(Figure *figure, const Ranked *ranked, size_t group, size_t begin,
                         size_t end, const PlotInterval *box) {
    double *pairs = end > begin ? ARENA_ARRAY(figure->arena, double, 2 * (end - begin)) : NULL;
    if (pairs == NULL) {
        return;
    }
    size_t distinct = 0;
    for (size_t rank = begin; rank < end; rank++) {
        const double value = ranked_at(ranked, group, rank);
        if (distinct == 0 || value != pairs[2 * distinct - 2]) {
            pairs[2 * distinct] = value;
            pairs[2 * distinct++ + 1] = box->at;
        }
    }
    figure_add_points(figure, &(PlotPoints){distinct, {pairs, 2}, {pairs + 1, 2}, .ink = box->ink});
}

static void add_box(Figure *figure, const Ranked *ranked, const Quartiles *given, size_t group,
                    size_t place, Ink ink) {
    const size_t count = ranked_size(ranked, group);
    PlotInterval box = {.at = (double)place, .boxed = true, .horizontal = true, .ink = ink};
    box.box_low = given != NULL ? given[group].lower : ranked_quantile(ranked, group, 0.25);
    box.middle = given != NULL ? given[group].median : ranked_quantile(ranked, group, 0.5);
    box.box_high = given != NULL ? given[group].upper : ranked_quantile(ranked, group, 0.75);

    const double reach = 1.5 * (box.box_high - box.box_low);
    const size_t first = size_min(ranked_below(ranked, group, box.box_low - reach), count - 1);
    const size_t end =
        size_max(ranked_below(ranked, group, nextafter(box.box_high + reach, HUGE_VAL)), first + 1);
    box.low = fmin(ranked_at(ranked, group, first), box.box_low);
    box.high = fmax(ranked_at(ranked, group, end - 1), box.box_high);

    add_outliers(figure, ranked, group, 0, first, &box);
    add_outliers(figure, ranked, group, end, count, &box);
    figure_add_interval(figure, &box);
}

void chart_box_around(Figure *figure, const char *name, PlotSeries values, size_t count,
                      const PlotGroups *groups, const Quartiles *quartiles) {
    SCRATCH(scratch);
    const PlotGroups division = groups_or_none(groups);
    PlotAxis *axis = &figure->y;
    const char **names =
        ARENA_ARRAY(figure->arena, const char *, axis->name_count + division.count + 1);
    Ranked ranked;
    if (names == NULL || !ranked_make(values, count, &division, scratch, &ranked)) {
        figure_check_scratch(figure, scratch);
        return;
    }
    for (size_t index = 0; index < axis->name_count; index++) {
        names[index] = axis->names[index];
    }
    axis->names = names;

    if (division.labels == NULL) {
        if (ranked_size(&ranked, 0) > 0) {
            add_box(figure, &ranked, quartiles, 0, axis->name_count, INK_PRIMARY);
        }
        names[axis->name_count++] = arena_text(figure->arena, name != NULL ? name : "");
    }
    for (size_t place = 1; division.labels != NULL && place <= division.count + 1; place++) {
        const size_t group = place % (division.count + 1);
        if (ranked_size(&ranked, group) > 0) {
            const char *label = groups_name(&division, group, figure->arena);
            add_box(figure, &ranked, quartiles, group, axis->name_count, palette_group(group));
            names[axis->name_count++] =
                name != NULL ? arena_format(figure->arena, "%s: %s", name, label) : label;
        }
    }
    figure_check_scratch(figure, scratch);
}

void chart_box(Figure *figure, const char *name, PlotSeries values, size_t count,
               const PlotGroups *groups) {
    chart_box_around(figure, name, values, count, groups, NULL);
}

/* Slices of equal size, each as long as its middle value. */
static void add_blade(Figure *figure, const Ranked *ranked, size_t group, size_t slices,
                      double top) {
    const size_t size = ranked_size(ranked, group);
    for (size_t slice = 0; slice < slices; slice++) {
        const size_t begin = slice * size / slices;
        const size_t end = (slice + 1) * size / slices;
        figure_add_bar(figure,
                       &(PlotBar){.x1 = ranked_at(ranked, group, size - 1 - (begin + end) / 2),
                                  .y0 = top + (double)begin,
                                  .y1 = top + (double)end,
                                  .group = group,
                                  .ink = INK_NOISE,
                                  .horizontal = true,
                                  .slice = true});
    }
}

void chart_silhouette(Figure *figure, const double *widths, size_t count,
                      const PlotGroups *groups) {
    SCRATCH(scratch);
    const PlotGroups division = groups_or_none(groups);
    const char **names = ARENA_ARRAY(figure->arena, const char *, division.count + 1);
    PlotBand *bands = ARENA_ARRAY(figure->arena, PlotBand, division.count + 1);
    Ranked ranked;
    if (names == NULL || bands == NULL ||
        !ranked_make((PlotSeries){widths, 1}, count, &division, scratch, &ranked)) {
        figure_check_scratch(figure, scratch);
        return;
    }

    size_t total = 0;
    double weighed = 0;
    double sum = 0;
    for (size_t row = 0; row < count; row++) {
        if (plot_is_drawable(widths[row])) {
            const double weight = division.weights != NULL ? division.weights[row] : 1;
            total++;
            weighed += weight;
            sum += weight * widths[row];
        }
    }
    const double gap = (double)total * fmin(0.05, 0.3 / (double)(division.count + 1));
    double top = 0;
    size_t named = 0;
    for (size_t place = 1; total > 0 && place <= division.count + 1; place++) {
        const size_t group = place % (division.count + 1);
        const size_t size = ranked_size(&ranked, group);
        if (size > 0) {
            const size_t slices = size_min(size, size_blocks(size * SILHOUETTE_SLICES, total));
            add_blade(figure, &ranked, group, slices, top);
            names[named] = groups_name(&division, group, figure->arena);
            bands[named++] = (PlotBand){top, top + (double)size};
            top += (double)size + gap;
        }
    }

    const double mean = total > 0 ? sum / weighed : (double)NAN;
    const char *label = arena_format(scratch, "mean %s", number_bounded(mean, 2).text);
    figure_add_rule(figure, &(PlotRule){mean, true, INK_TEXT, label});
    figure_add_groups(figure, &division, count);
    figure_check_scratch(figure, scratch);

    figure->x.label = figure->x.label != NULL ? figure->x.label : "silhouette width";
    figure->x.low = fmin(figure_extent(figure, 0).low, 0);
    figure->x.high = 1;
    figure->y.names = names;
    figure->y.bands = bands;
    figure->y.name_count = named;
}
