#include "plot/figure.h"

#include "base/number.h"
#include "base/text.h"
#include "layer.h"

#include <string.h>

static const char *const *keep_texts(Figure *figure, const char *const *texts, size_t count) {
    const char **kept = texts != NULL ? ARENA_ARRAY(figure->arena, const char *, count) : NULL;
    for (size_t index = 0; kept != NULL && index < count; index++) {
        kept[index] = texts[index] != NULL ? arena_text(figure->arena, texts[index]) : "";
    }
    return kept;
}

static Ink choose_ink(size_t group, Ink ink, Ink usual) {
    if (group > 0) {
        return palette_group(group);
    }
    return ink != INK_DEFAULT ? ink : usual;
}

/* A layer that covers the rectangle with these corners; NaN covers nothing. */
static PlotLayer layer_over(LayerKind kind, double x0, double y0, double x1, double y1) {
    PlotLayer layer = {.kind = kind, .extent = {RANGE_EMPTY, RANGE_EMPTY, RANGE_EMPTY}};
    range_include(&layer.extent[0], x0);
    range_include(&layer.extent[0], x1);
    range_include(&layer.extent[1], y0);
    range_include(&layer.extent[1], y1);
    return layer;
}

static bool both_drawable(double first, double second) {
    return plot_is_drawable(first) && plot_is_drawable(second);
}

void figure_add_layer(Figure *figure, const PlotLayer *layer) {
    ARENA_APPEND(figure->arena, figure->layers, figure->layer_count, *layer);
}

void figure_add_key(Figure *figure, KeyKind kind, const char *name, size_t group, Ink ink) {
    if (name == NULL) {
        return;
    }
    for (size_t index = 0; index < figure->key_count; index++) {
        if (text_equal(figure->keys[index].name, name)) {
            return;
        }
    }
    const PlotKey key = {
        .kind = kind, .name = arena_optional_text(figure->arena, name), .group = group, .ink = ink};
    ARENA_APPEND(figure->arena, figure->keys, figure->key_count, key);
}

/* Says each thing once, however many panels have it to say. */
static void add_remark(Figure *figure, const char **remarks, const char *remark) {
    if (*remarks == NULL) {
        *remarks = arena_optional_text(figure->arena, remark);
    } else if (remark != NULL && strstr(*remarks, remark) == NULL) {
        const char *joint = text_ends_with(*remarks, ".") ? " " : "; ";
        *remarks = arena_format(figure->arena, "%s%s%s", *remarks, joint, remark);
    }
}

void figure_add_note(Figure *figure, const char *note) {
    add_remark(figure, &figure->note, note);
}

void figure_add_warning(Figure *figure, const char *warning) {
    add_remark(figure, &figure->warning, warning);
}

void figure_add_marker(Figure *figure, const PlotMarker *marker) {
    if (!both_drawable(marker->x, marker->y)) {
        return;
    }
    PlotLayer layer = layer_over(LAYER_MARKER, marker->x, marker->y, NAN, NAN);
    layer.marker = *marker;
    layer.marker.ink = choose_ink(marker->group, marker->ink, INK_ACCENT);
    /* A group's centre shows which it is by itself. */
    const bool repeats =
        marker->label != NULL && text_equal(marker->label, number_grouped(marker->group).text);
    layer.marker.label =
        marker->group > 0 && repeats ? NULL : arena_optional_text(figure->arena, marker->label);
    figure_add_layer(figure, &layer);
    figure_add_key(figure, KEY_MARKER, marker->name, marker->group,
                   marker->group > 0 ? INK_MUTED : layer.marker.ink);
}

void figure_add_line(Figure *figure, const PlotLine *line) {
    double *x = ARENA_ARRAY(figure->arena, double, line->count);
    double *y = ARENA_ARRAY(figure->arena, double, line->count);
    if (x == NULL || y == NULL) {
        return;
    }
    PlotLayer layer = layer_over(LAYER_LINE, NAN, NAN, NAN, NAN);
    for (size_t index = 0; index < line->count; index++) {
        x[index] = line->x.values != NULL ? plot_series_at(line->x, index) : (double)index + 1;
        y[index] = plot_series_at(line->y, index);
        range_include(&layer.extent[0], x[index]);
        range_include(&layer.extent[1], y[index]);
    }
    layer.line = *line;
    layer.line.x = (PlotSeries){x, 1};
    layer.line.y = (PlotSeries){y, 1};
    layer.line.ink = choose_ink(line->group, line->ink, INK_PRIMARY);
    figure_add_layer(figure, &layer);

    const KeyKind stroke = line->dashed ? KEY_DASHES : KEY_LINE;
    figure_add_key(figure, line->dotted ? KEY_SYMBOL : stroke, line->name, line->group,
                   layer.line.ink);
}

void figure_add_segment(Figure *figure, const PlotSegment *segment) {
    if (!both_drawable(segment->x0, segment->y0) || !both_drawable(segment->x1, segment->y1)) {
        return;
    }
    PlotLayer layer = layer_over(LAYER_SEGMENT, segment->x0, segment->y0, segment->x1, segment->y1);
    const Ink unsigned_ink = segment->arrow ? INK_ACCENT : INK_MUTED;
    const Ink signed_ink = segment->weight < 0 ? INK_NEGATIVE : INK_POSITIVE;

    layer.segment = *segment;
    layer.segment.ink =
        choose_ink(0, segment->ink, segment->weight != 0 ? signed_ink : unsigned_ink);
    layer.segment.dashed |= segment->weight < 0;
    layer.segment.weight = fmin(fabs(segment->weight), 1);
    layer.segment.label = arena_optional_text(figure->arena, segment->label);
    figure_add_layer(figure, &layer);
    figure_add_key(figure, layer.segment.dashed ? KEY_DASHES : KEY_LINE, segment->name, 0,
                   layer.segment.ink);
}

void figure_add_bar(Figure *figure, const PlotBar *bar) {
    if (!both_drawable(bar->x0, bar->y0) || !both_drawable(bar->x1, bar->y1)) {
        return;
    }
    PlotLayer layer = layer_over(LAYER_BAR, bar->x0, bar->y0, bar->x1, bar->y1);
    layer.bar = *bar;
    layer.bar.ink = choose_ink(bar->group, bar->ink, INK_PRIMARY);
    layer.bar.label = arena_optional_text(figure->arena, bar->label);
    figure_add_layer(figure, &layer);
    figure_add_key(figure, KEY_BAR, bar->name, bar->group, layer.bar.ink);
}

void figure_add_interval(Figure *figure, const PlotInterval *interval) {
    if (!both_drawable(interval->low, interval->high) || !plot_is_drawable(interval->at)) {
        return;
    }
    PlotLayer layer =
        interval->horizontal
            ? layer_over(LAYER_INTERVAL, interval->low, interval->at, interval->high, NAN)
            : layer_over(LAYER_INTERVAL, interval->at, interval->low, NAN, interval->high);
    layer.interval = *interval;
    layer.interval.ink = choose_ink(0, interval->ink, interval->boxed ? INK_PRIMARY : INK_TEXT);
    figure_add_layer(figure, &layer);
}

void figure_add_rule(Figure *figure, const PlotRule *rule) {
    if (!plot_is_drawable(rule->at)) {
        return;
    }
    PlotLayer layer = layer_over(LAYER_RULE, NAN, NAN, NAN, NAN);
    range_include(&layer.extent[rule->vertical ? 0 : 1], rule->at);
    layer.rule = *rule;
    layer.rule.ink = choose_ink(0, rule->ink, INK_MUTED);
    layer.rule.label = arena_optional_text(figure->arena, rule->label);
    figure_add_layer(figure, &layer);
}

void figure_add_text(Figure *figure, const PlotText *text) {
    if (!both_drawable(text->x, text->y)) {
        return;
    }
    PlotLayer layer = layer_over(LAYER_TEXT, text->x, text->y, NAN, NAN);
    layer.text = *text;
    layer.text.text = arena_optional_text(figure->arena, text->text);
    figure_add_layer(figure, &layer);
}

void figure_add_heat(Figure *figure, const PlotHeat *heat) {
    const size_t count = heat->rows * heat->columns;
    const double *values = ARENA_COPY(figure->arena, double, heat->values, count);
    if (values == NULL || count == 0) {
        return;
    }
    Range range = range_of_series((PlotSeries){values, 1}, count);
    if (heat->low < heat->high) {
        range = (Range){heat->low, heat->high};
    } else if (heat->amounts) {
        range = (Range){0, range.high > 0 ? range.high : 1};
    } else if (heat->diverging && range.low <= range.high) {
        range.high = fmax(-range.low, range.high);
        range.low = -range.high;
    }

    PlotLayer layer =
        layer_over(LAYER_HEAT, -0.5, -0.5, (double)heat->columns - 0.5, (double)heat->rows - 0.5);
    layer.heat.heat = *heat;
    layer.heat.heat.values = values;
    layer.heat.scale = (ColourScale){range_widened(range), heat->diverging || heat->amounts,
                                     arena_optional_text(figure->arena, heat->title)};
    figure_add_layer(figure, &layer);
}

void figure_add_tree(Figure *figure, const PlotTree *tree) {
    if (tree->leaves == 0) {
        return;
    }
    const size_t leaves = tree->leaves;
    const PlotMerge *merges = ARENA_COPY(figure->arena, PlotMerge, tree->merges, leaves - 1);
    uint32_t *sizes = ARENA_ARRAY(figure->arena, uint32_t, 2 * leaves - 1);
    int32_t *groups = ARENA_ARRAY(figure->arena, int32_t, 2 * leaves - 1);
    if (merges == NULL || sizes == NULL || groups == NULL) {
        return;
    }

    for (size_t leaf = 0; leaf < leaves; leaf++) {
        sizes[leaf] = 1;
        groups[leaf] =
            tree->groups.labels != NULL ? (int32_t)groups_at(&tree->groups, leaf) : TREE_MIXED;
    }
    PlotLayer layer = layer_over(LAYER_TREE, 0, NAN, NAN, NAN);
    for (size_t index = 0; index + 1 < leaves; index++) {
        const PlotMerge merge = merges[index];
        const bool pure = groups[merge.left] == groups[merge.right];
        sizes[leaves + index] = sizes[merge.left] + sizes[merge.right];
        groups[leaves + index] = pure ? groups[merge.left] : TREE_MIXED;
        range_include(&layer.extent[0], merge.height);
    }

    layer.tree =
        (TreeLayer){leaves, merges, keep_texts(figure, tree->labels, leaves), sizes, groups};
    figure_add_layer(figure, &layer);
    figure_add_groups(figure, &tree->groups, leaves);
}

void figure_name_axis(Figure *figure, PlotAxis *axis, const char *const *names, size_t count) {
    axis->names = keep_texts(figure, names, count);
    axis->name_count = axis->names != NULL ? count : 0;
}

void figure_add_panel(Figure *figure, const Figure *panel) {
    Figure *copy = ARENA_COPY(figure->arena, Figure, panel, 1);
    if (copy == NULL) {
        return;
    }
    figure_add_note(figure, panel->note);
    figure_add_warning(figure, panel->warning);
    ARENA_APPEND(figure->arena, figure->panels, figure->panel_count, copy);
}
