/* Charts that only arrange marks or other charts. */
#include "plot/charts.h"

#include "../layer.h"
#include "base/number.h"

enum {
    ELLIPSE_VERTICES = 96
};

void chart_curve(Figure *figure, const double *x, const double *y, size_t count, double chosen,
                 const char *chosen_label) {
    bool whole = true;
    for (size_t index = 0; x != NULL && index < count; index++) {
        whole &= x[index] == round(x[index]);
    }
    figure->x.whole = whole;
    figure_add_rule(figure, &(PlotRule){chosen, true, INK_ACCENT, chosen_label});
    figure_add_line(figure, &(PlotLine){.count = count, .x = {x, 1}, .y = {y, 1}, .dotted = true});
}

/* The unit circle, multiplied by the covariance's Cholesky factor. */
void chart_ellipse(Figure *figure, double x, double y, const double covariance[3], double radius,
                   size_t group) {
    const double across = sqrt(fmax(covariance[0], 0));
    const double shear = across > 0 ? covariance[1] / across : 0;
    const double up = sqrt(fmax(covariance[2] - shear * shear, 0));

    double pairs[2 * ELLIPSE_VERTICES];
    for (size_t vertex = 0; vertex < ELLIPSE_VERTICES; vertex++) {
        const double angle = 2 * M_PI * (double)vertex / ELLIPSE_VERTICES;
        pairs[2 * vertex] = x + radius * across * cos(angle);
        pairs[2 * vertex + 1] = y + radius * (shear * cos(angle) + up * sin(angle));
    }
    figure_add_line(figure, &(PlotLine){.count = ELLIPSE_VERTICES,
                                        .x = {pairs, 2},
                                        .y = {pairs + 1, 2},
                                        .group = group,
                                        .closed = true});
}

void chart_dendrogram(Figure *figure, const PlotTree *tree, double cut) {
    const char *label = arena_format(figure->arena, "cut at %s", number_brief(cut).text);
    figure->x.label = figure->x.label != NULL ? figure->x.label : "height";
    figure->x.from_zero = true;
    figure_add_tree(figure, tree);
    figure_add_rule(figure, &(PlotRule){cut, true, INK_ACCENT, label});
}
