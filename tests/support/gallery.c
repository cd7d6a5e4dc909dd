#include "support/gallery.h"

#include "base/macros.h"
#include "base/text.h"
#include "plot/charts.h"
#include "support/check.h"

#include <math.h>

static const char *const traits[] = {"bill_length", "bill_depth", "flipper_length",
                                     "body_mass",   "age",        "dive_depth"};
static const double profiles[] = {-1.0, 0.6,  -0.8, -0.7, 0.1, -0.4, 0.7,  -1.1, 1.2,
                                  1.1,  -0.2, 0.9,  0.7,  0.8, -0.3, -0.4, 0.3,  -1.2};

PlotPoints gallery_points(size_t count, size_t groups, Arena *arena) {
    Random random = random_stream(7, 0);
    double *values = ARENA_ARRAY(arena, double, 3 * count);
    int32_t *labels = ARENA_ARRAY(arena, int32_t, count);
    uint32_t *rows = ARENA_ARRAY(arena, uint32_t, count);

    for (size_t row = 0; row < count; row++) {
        const double group = floor(pow(random_uniform(&random), 1.4) * (double)groups);
        const double reach = 3.2 * sqrt(group + 0.3);
        values[3 * row] = 1.5 * reach * cos(2.4 * group) + random_normal(&random);
        values[3 * row + 1] = reach * sin(2.4 * group) + random_normal(&random);
        values[3 * row + 2] = 3 * group + random_normal(&random);
        labels[row] = (int32_t)group + 1;
        rows[row] = (uint32_t)row;
    }
    return (PlotPoints){.count = count,
                        .x = {values, 3},
                        .y = {values + 1, 3},
                        .groups = {labels, groups, NULL, "kmeans"},
                        .rows = rows};
}

static PlotSeries third_of(const PlotPoints *points) {
    return (PlotSeries){points->x.values + 2, 3};
}

static void add_cloud(Figure *figure, const PlotPoints *points) {
    figure->x.label = "pca.1 (69%)";
    figure->y.label = "pca.2 (19%)";
    figure_add_points(figure, points);
}

static void scatter(Figure *figure) {
    const PlotPoints points = gallery_points(342, 3, figure->arena);
    add_cloud(figure, &points);
}

static void dense(Figure *figure) {
    PlotPoints points = gallery_points(40000, 2, figure->arena);
    int32_t *labels = ARENA_COPY(figure->arena, int32_t, points.groups.labels, points.count);
    for (size_t row = 0; row < points.count; row++) {
        const bool inside =
            hypot(plot_series_at(points.x, row) - 4.5, plot_series_at(points.y, row)) < 0.1;
        labels[row] = inside ? 3 : labels[row];
    }
    points.groups = (PlotGroups){labels, 3};
    add_cloud(figure, &points);
    figure_add_note(figure, "Gaps on this map are not measurements.");
}

static void plain(Figure *figure) {
    PlotPoints points = gallery_points(5000, 2, figure->arena);
    points.groups = (PlotGroups){0};
    figure->equal_aspect = true;
    add_cloud(figure, &points);
}

static void crowded(Figure *figure) {
    PlotPoints points = gallery_points(2400, 12, figure->arena);
    int32_t *labels = ARENA_COPY(figure->arena, int32_t, points.groups.labels, points.count);
    for (size_t row = 0; row < points.count; row += 40) {
        labels[row] = 0;
    }
    points.groups.labels = labels;
    add_cloud(figure, &points);
}

static void shaded(Figure *figure) {
    PlotPoints points = gallery_points(1500, 3, figure->arena);
    points.shade = third_of(&points);
    points.shade_title = "body_mass";
    add_cloud(figure, &points);
}

static void named(Figure *figure) {
    PlotPoints points = gallery_points(30, 3, figure->arena);
    const char **names = ARENA_ARRAY(figure->arena, const char *, points.count);
    for (size_t row = 0; row < points.count; row++) {
        names[row] = arena_format(figure->arena, "model-%zu", row + 1);
    }
    points.labels = names;
    points.groups.names = (const char *const *)traits;
    add_cloud(figure, &points);
}

static void mixture(Figure *figure) {
    scatter(figure);
    for (size_t group = 0; group < 3; group++) {
        const double reach = 3.2 * sqrt((double)group + 0.3);
        const double x = 1.5 * reach * cos(2.4 * (double)group);
        const double y = reach * sin(2.4 * (double)group);
        chart_ellipse(figure, x, y, (const double[]){1, 0.2, 1}, 2.45, group + 1);
        figure_add_marker(figure, &(PlotMarker){.x = x, .y = y, .group = group + 1});
    }
}

static void biplot(Figure *figure) {
    PlotPoints points = gallery_points(200, 1, figure->arena);
    points.groups = (PlotGroups){0};
    add_cloud(figure, &points);
    for (size_t index = 0; index < 4; index++) {
        figure_add_segment(figure, &(PlotSegment){2.6, 0, 2.6 + 3 * profiles[index],
                                                  2 * profiles[index + 12], .arrow = true,
                                                  .label = traits[index]});
    }
}

static void spatial(Figure *figure) {
    PlotPoints points = gallery_points(900, 3, figure->arena);
    points.z = third_of(&points);
    figure->z.label = "pca.3 (9%)";
    add_cloud(figure, &points);
}

static void pairs(Figure *figure) {
    const PlotPoints points = gallery_points(342, 3, figure->arena);
    chart_pairs(figure, (const PlotSeries[]){points.x, points.y, third_of(&points)}, traits, 3,
                &points);
}

static void beside(Figure *figure) {
    for (size_t index = 0; index < 2; index++) {
        Figure panel = {.arena = figure->arena, .title = index == 0 ? "pca" : "umap"};
        scatter(&panel);
        figure_add_panel(figure, &panel);
    }
}

static void histogram(Figure *figure) {
    const PlotPoints points = gallery_points(1000, 3, figure->arena);
    figure->x.label = traits[0];
    chart_histogram(figure, points.x, points.count, NULL);
}

static void stacked(Figure *figure) {
    const PlotPoints points = gallery_points(1000, 3, figure->arena);
    figure->x.label = traits[0];
    chart_histogram(figure, third_of(&points), points.count, &points.groups);
}

static void box(Figure *figure) {
    const PlotPoints points = gallery_points(600, 3, figure->arena);
    figure->x.label = traits[0];
    chart_box(figure, NULL, points.x, points.count, &points.groups);
}

static void scree(Figure *figure) {
    static const double shares[] = {45, 21, 13, 8, 6, 4, 2, 1};
    static const double totals[] = {45, 66, 79, 87, 93, 97, 99, 100};
    for (size_t index = 0; index < COUNT_OF(shares); index++) {
        const double at = (double)index + 1;
        figure_add_bar(figure, &(PlotBar){at - 0.33, 0, at + 0.33, shares[index], .name = "each"});
    }
    figure_add_line(figure, &(PlotLine){COUNT_OF(totals), .y = {totals}, .ink = INK_ACCENT,
                                        .dotted = true, .name = "cumulative"});
    figure->x = (PlotAxis){.label = "component", .whole = true};
    figure->y.label = "% of variance";
}

static void elbow(Figure *figure) {
    static const double inertias[] = {13680, 5650, 3790, 3000, 2310, 2040, 1870, 1710};
    figure->x.label = "k";
    figure->y.label = "inertia";
    chart_curve(figure, NULL, inertias, COUNT_OF(inertias), 3, "suggested");
}

static void bars(Figure *figure) {
    chart_bars(figure, &(BarChart){6, traits, .values = profiles, .colouring = BARS_BY_SIGN,
                                   .value_label = "loading"});
}

static void errors(Figure *figure) {
    static const char *const names[] = {"1", "2", "3"};
    static const double means[] = {0.93, 0.81, 0.55};
    for (size_t index = 0; index < COUNT_OF(means); index++) {
        const double reach = 0.05 * (double)(index + 1);
        figure_add_interval(figure, &(PlotInterval){(double)index, means[index] - reach,
                                                    means[index] + reach, means[index],
                                                    .horizontal = true});
    }
    figure_name_axis(figure, &figure->y, names, COUNT_OF(names));
    figure->x.label = "Jaccard";
    figure_add_rule(figure, &(PlotRule){0.75, true, .label = "stable"});
}

static void profile(Figure *figure) {
    chart_bars(figure, &(BarChart){6, traits, 3, .values = profiles, .value_label = "z"});
}

static void radar(Figure *figure) {
    chart_radar(figure, traits, 6, profiles, NULL, 3);
}

static void silhouette(Figure *figure) {
    const PlotPoints points = gallery_points(342, 3, figure->arena);
    double widths[342];
    for (size_t row = 0; row < COUNT_OF(widths); row++) {
        widths[row] = 0.75 - 0.85 * pow((double)row / 342, 1 + points.groups.labels[row]);
    }
    chart_silhouette(figure, widths, points.count, &points.groups);
}

/* Blocks of `block` variables that go together, with weaker ties of either sign between blocks. */
static double *made_correlations(size_t count, size_t block, Arena *arena) {
    double *values = ARENA_ARRAY(arena, double, count *count);
    for (size_t row = 0; row < count; row++) {
        for (size_t column = 0; column < count; column++) {
            const double wave = sin((double)(row * column + row + column));
            const double between = (row + column) % 5 == 0 ? 0.45 * wave : 0;
            values[row * count + column] = row == column                   ? 1
                                           : row / block == column / block ? 0.6 + 0.3 * wave
                                                                           : between;
        }
    }
    return values;
}

static const char **item_names(size_t count, Arena *arena) {
    const char **names = ARENA_ARRAY(arena, const char *, count);
    for (size_t index = 0; index < count; index++) {
        names[index] = arena_format(arena, "Q%zu", index + 1);
    }
    return names;
}

static void heat(Figure *figure) {
    const PlotHeat map = {6, 6, made_correlations(6, 3, figure->arena), -1, 1, true, "r"};
    chart_heat_map(figure, &map, traits, traits);
}

static void items(Figure *figure) {
    const char **names = item_names(42, figure->arena);
    const PlotHeat map = {42, 42, made_correlations(42, 14, figure->arena), -1, 1, true, "r"};
    chart_heat_map(figure, &map, names, names);
}

static void consensus(Figure *figure) {
    const PlotHeat map = {200,   200,       made_correlations(200, 80, figure->arena), 0, 1,
                          false, "together"};
    chart_heat_map(figure, &map, NULL, NULL);
}

static void network(Figure *figure) {
    chart_network(figure, item_names(12, figure->arena), 12,
                  made_correlations(12, 4, figure->arena), NULL);
}

/* Nodes are joined in the order in which they were made, which gives a balanced tree. */
static void add_tree(Figure *figure, size_t leaves, const char *const *names) {
    PlotMerge *merges = ARENA_ARRAY(figure->arena, PlotMerge, leaves);
    int32_t *labels = ARENA_ARRAY(figure->arena, int32_t, 2 * leaves);
    for (size_t index = 0; index + 1 < leaves; index++) {
        merges[index] = (PlotMerge){(uint32_t)(2 * index), (uint32_t)(2 * index + 1),
                                    20 / pow((double)(leaves - 1 - index), 0.7)};
    }
    for (size_t node = 2 * leaves - 3; node-- > 0;) {
        const bool under_cut = node + 6 >= 2 * leaves;
        labels[node] = under_cut ? (int32_t)(2 * leaves - 3 - node) : labels[leaves + node / 2];
    }
    chart_dendrogram(figure, &(PlotTree){leaves, merges, {labels, 3}, names}, 10.8);
}

static void tree(Figure *figure) {
    add_tree(figure, 11, item_names(11, figure->arena));
}

static void folded(Figure *figure) {
    add_tree(figure, 3000, NULL);
}

#define KIND(name)                                                                                 \
    { #name, name }

static const struct {
    const char *name;
    void (*describe)(Figure *figure);
} kinds[] = {KIND(scatter),    KIND(dense),     KIND(plain),   KIND(crowded),   KIND(shaded),
             KIND(named),      KIND(mixture),   KIND(biplot),  KIND(spatial),   KIND(pairs),
             KIND(beside),     KIND(histogram), KIND(stacked), KIND(box),       KIND(scree),
             KIND(elbow),      KIND(bars),      KIND(errors),  KIND(profile),   KIND(radar),
             KIND(silhouette), KIND(heat),      KIND(items),   KIND(consensus), KIND(network),
             KIND(tree),       KIND(folded)};

const char *gallery_name(size_t index) {
    return index < COUNT_OF(kinds) ? kinds[index].name : NULL;
}

Figure gallery_figure(const char *name, Arena *arena) {
    Figure figure = {.arena = arena, .title = name};
    for (size_t index = 0; index < COUNT_OF(kinds); index++) {
        if (text_equal(kinds[index].name, name)) {
            kinds[index].describe(&figure);
        }
    }
    return figure;
}

CellGrid gallery_draw(const Figure *figure, size_t width, size_t height, CellStyle style,
                      const Viewport *viewport, Arena *arena) {
    CellGrid grid;
    Error error;
    assert_ok(cells_draw(figure, width, height, style, viewport, arena, &grid, &error), &error);
    return grid;
}

const char *gallery_text(const CellGrid *grid, Arena *arena) {
    BUFFER(text);
    cells_add_text(grid, text);
    return buffer_keep(text, arena);
}
