/* The groups of a figure, as its legend lists them. */
#include "layer.h"

const size_t *groups_sizes(const PlotGroups *groups, size_t items, Arena *arena) {
    size_t *sizes = ARENA_ARRAY(arena, size_t, groups->count + 1);
    if (sizes != NULL && groups->labels == NULL) {
        sizes[0] = items;
    }
    for (size_t item = 0; sizes != NULL && groups->labels != NULL && item < items; item++) {
        sizes[groups_at(groups, item)]++;
    }
    return sizes;
}

void figure_list_groups(Figure *figure, const PlotGroups *groups, const size_t *sizes,
                        size_t items) {
    bool listed = groups->labels == NULL || sizes == NULL;
    for (size_t index = 0; index < figure->key_count; index++) {
        listed |= figure->keys[index].size > 0;
    }
    if (listed) {
        return;
    }

    /* Groups that bars have been drawn for are shown as bars. */
    const PlotLayer *bar = figure_layer(figure, LAYER_BAR);
    const KeyKind kind = bar == NULL ? KEY_SYMBOL : bar->bar.slice ? KEY_SLICES : KEY_BAR;
    figure->legend_title = arena_optional_text(figure->arena, groups->title);
    for (size_t place = 1; place <= groups->count + 1; place++) {
        const size_t group = place % (groups->count + 1); /* noise comes last */
        if (sizes[group] > 0) {
            const PlotKey key = {.kind = kind,
                                 .name = groups_name(groups, group, figure->arena),
                                 .group = group,
                                 .ink = palette_group(group),
                                 .size = sizes[group],
                                 .share = (double)sizes[group] / (double)items};
            ARENA_APPEND(figure->arena, figure->keys, figure->key_count, key);
        }
    }
}

void figure_list_totals(Figure *figure, const PlotGroups *groups, const double *totals) {
    size_t *sizes = totals != NULL ? ARENA_ARRAY(figure->arena, size_t, groups->count + 1) : NULL;
    size_t items = 0;
    for (size_t group = 0; sizes != NULL && group <= groups->count; group++) {
        sizes[group] = totals[group] > 0 ? (size_t)fmax(round(totals[group]), 1) : 0;
        items += sizes[group];
    }
    figure_list_groups(figure, groups, sizes, items);
}

void figure_add_groups(Figure *figure, const PlotGroups *groups, size_t items) {
    if (groups->weights == NULL) {
        figure_list_groups(figure, groups, groups_sizes(groups, items, figure->arena), items);
        return;
    }
    double *totals = ARENA_ARRAY(figure->arena, double, groups->count + 1);
    for (size_t item = 0; totals != NULL && item < items; item++) {
        totals[groups_at(groups, item)] += groups->weights[item];
    }
    figure_list_totals(figure, groups, totals);
}
