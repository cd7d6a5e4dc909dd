#include "list.h"

#include "../layout/axes/axis_names.h"
#include "../layout/fitting.h"
#include "base/macros.h"
#include "base/number.h"
#include "base/sort.h"

enum {
    MOST_LABELLED_BARS = 30
};

/* Of the space between names. Just under two thirds leaves a gap on any number of cells. */
static const double BAR_THICKNESS = 0.66;

const uint32_t *list_ranking(Figure *figure, const double *strengths, size_t count) {
    SCRATCH(scratch);
    uint32_t *order = ARENA_ARRAY(figure->arena, uint32_t, 2 * count);
    uint64_t *keys = ARENA_ARRAY(scratch, uint64_t, 2 * count);
    figure_check_scratch(figure, scratch);
    if (order == NULL || keys == NULL) {
        return NULL;
    }

    for (size_t name = 0; name < count; name++) {
        keys[name] = sort_key(-strengths[name]);
        order[name] = (uint32_t)name;
    }
    sort_pairs(keys, order, count, keys + count, order + count);
    return order;
}

/* ---- Choosing the names */

/* How many names lie before a place on the axis. */
static size_t names_before(const PlotAxis *axis, size_t count, double place) {
    if (axis->bands == NULL || axis->zoom_by_rank) {
        return (size_t)fmin(fmax(ceil(place), 0), (double)count);
    }
    size_t before = 0;
    while (before < count && axis_name_place(axis, before) < place) {
        before++;
    }
    return before;
}

static PlotList list_asked(const PlotAxis *axis, size_t count) {
    PlotList list = {.count = count, .end = count, .room = count, .by_rank = true};
    if (count == 0 || !axis_is_zoomed(axis)) {
        return list;
    }

    const double low = fmin(axis->zoom[0], axis->zoom[1]);
    const double high = nextafter(fmax(axis->zoom[0], axis->zoom[1]), HUGE_VAL);
    list.by_rank = axis->zoom_by_rank;
    list.begin = size_min(names_before(axis, count, low), count - 1);
    list.end = size_max(names_before(axis, count, high), list.begin + 1);
    return list;
}

void lists_asked(const Figure *figure, PlotList lists[static 2]) {
    lists[0] = list_asked(&figure->x, figure_count_names(figure, &figure->x));
    lists[1] = list_asked(&figure->y, figure_count_names(figure, &figure->y));
}

/* Whether both lists hold the same names of a square table, such as one of correlations. */
static bool are_mirrored(const Figure *figure, const PlotList lists[static 2]) {
    return lists[0].count > 0 && lists[0].begin == lists[1].begin && lists[0].end == lists[1].end &&
           lists[0].by_rank == lists[1].by_rank && axis_names_repeat(figure);
}

static bool list_cut(PlotList *list, size_t room) {
    const size_t end = list->end;
    list->room = size_max(room, 1);
    list->end = size_min(end, list->begin + list->room);
    return list->end < end;
}

bool lists_cut(const Figure *figure, PlotList lists[static 2], size_t columns, size_t rows) {
    if (are_mirrored(figure, lists)) {
        rows = size_min(rows, columns);
        columns = rows;
    }
    const bool across = list_cut(&lists[0], columns);

    /* A tree folds its branches instead. */
    return (figure->y.name_count > 0 && list_cut(&lists[1], rows)) || across;
}

bool lists_cut_to_panel(const Figure *figure, PlotList lists[static 2], const Panel *panel) {
    const size_t columns = axis_names_fitting_below(panel);

    /* Columns go first, since fewer of them may need fewer lines for their names. */
    return (!are_mirrored(figure, lists) && list_cut(&lists[0], columns)) ||
           lists_cut(figure, lists, columns, axis_names_fitting_beside(panel));
}

/* ---- The excerpt */

/* The positions of a list's names, rising; for an axis without names, all `count`. */
static const uint32_t *list_items(const PlotAxis *axis, PlotList list, size_t *count,
                                  Arena *arena) {
    *count = list.count > 0 ? list.end - list.begin : *count;
    uint32_t *items = ARENA_ARRAY(arena, uint32_t, *count);
    for (size_t index = 0; items != NULL && index < *count; index++) {
        const size_t turn = list.begin + index;
        const uint32_t item =
            list.by_rank && axis->ranking != NULL ? axis->ranking[turn] : (uint32_t)turn;

        size_t place = index;
        for (; place > 0 && items[place - 1] > item; place--) {
            items[place] = items[place - 1];
        }
        items[place] = item;
    }
    return items;
}

static void keep_names(PlotAxis *axis, const uint32_t *items, size_t count, Arena *arena) {
    const char **names = ARENA_ARRAY(arena, const char *, count);
    if (names == NULL || axis->name_count == 0) {
        return;
    }
    for (size_t index = 0; index < count; index++) {
        names[index] = axis->names[items[index]];
    }
    axis->names = names;
    axis->name_count = count;
    axis->ranking = NULL;
    axis->zoom[0] = axis->zoom[1] = 0;

    if (axis->bands != NULL) {
        axis->bands += items[0];
    }
}

static void keep_cells(PlotHeat *heat, const uint32_t *rows, size_t row_count,
                       const uint32_t *columns, size_t column_count, Arena *arena) {
    if (row_count == heat->rows && column_count == heat->columns) {
        return;
    }
    double *values = ARENA_ARRAY(arena, double, row_count *column_count);
    if (values == NULL) {
        return;
    }
    for (size_t row = 0; row < row_count; row++) {
        for (size_t column = 0; column < column_count; column++) {
            values[row * column_count + column] =
                heat->values[rows[row] * heat->columns + columns[column]];
        }
    }
    heat->values = values;
    heat->rows = row_count;
    heat->columns = column_count;
}

/* Adds a series' bars for `items`, at the places 0, 1 ... */
static void bars_unfold(Figure *figure, const BarsLayer *bars, const uint32_t *items,
                        size_t count) {
    const bool labelled = bars->group == 0 && count <= MOST_LABELLED_BARS;

    for (size_t place = 0; place < count; place++) {
        const double value = bars->values[items[place]];
        const NumberText label =
            bars->places < 0 ? number_brief(value) : number_fixed(value, bars->places);
        PlotBar bar = {.y0 = (double)place - BAR_THICKNESS / 2,
                       .y1 = (double)place + BAR_THICKNESS / 2,
                       .x1 = value,
                       .horizontal = true,
                       .label = labelled ? label.text : NULL};

        if (bars->colouring == BARS_BY_SIGN) {
            bar.ink = value < 0 ? INK_NEGATIVE : INK_POSITIVE;
        } else {
            bar.group = bars->colouring == BARS_BY_NAME ? (size_t)items[place] + 1 : bars->group;
        }
        figure_add_bar(figure, &bar);
    }
}

Figure lists_excerpt(const Figure *figure, const PlotList lists[static 2], Arena *arena) {
    if (figure->x.name_count + figure->y.name_count == 0) {
        return *figure;
    }
    const PlotLayer *heat = figure_layer(figure, LAYER_HEAT);
    size_t column_count = heat != NULL ? heat->heat.heat.columns : 0;
    size_t row_count = heat != NULL ? heat->heat.heat.rows : 0;
    const uint32_t *columns = list_items(&figure->x, lists[0], &column_count, arena);
    const uint32_t *rows = list_items(&figure->y, lists[1], &row_count, arena);
    Figure excerpt = figure_without_marks(figure, arena);
    if (arena->refused_size != 0) {
        return excerpt;
    }

    for (size_t index = 0; index < figure->layer_count; index++) {
        PlotLayer layer = figure->layers[index];
        if (layer.kind == LAYER_BARS) {
            bars_unfold(&excerpt, &layer.bars, rows, row_count);
        } else if (layer.kind == LAYER_HEAT && figure->y.bands == NULL) {
            keep_cells(&layer.heat.heat, rows, row_count, columns, column_count, arena);
        }
        figure_add_layer(&excerpt, &layer);
    }
    keep_names(&excerpt.x, columns, column_count, arena);
    keep_names(&excerpt.y, rows, row_count, arena);

    /* Other marks stay where they are, and the axis starts at the first that is shown. */
    if (heat == NULL && figure_layer(figure, LAYER_BARS) == NULL) {
        excerpt.x.first = lists[0].begin;
        excerpt.y.first = lists[1].begin;
    }
    return excerpt;
}

/* ---- Saying what is shown */

static const char *describe(const PlotAxis *axis, PlotList list, const char *strongest,
                            const char *things, Arena *arena) {
    const bool by_strength = list.by_rank && axis->ranking != NULL;
    const NumberText count = number_grouped(list.count);
    if (list.end - list.begin == list.count) {
        return NULL;
    }
    if (list.begin == 0) {
        return arena_format(arena, "%zu%s of %s %s", list.end, by_strength ? strongest : "",
                            count.text, things);
    }
    return arena_format(arena, "%s %s-%s of %s%s", things, number_grouped(list.begin + 1).text,
                        number_grouped(list.end).text, count.text, by_strength ? " by rank" : "");
}

static const char *name_things(const Figure *figure) {
    if (figure->y.bands != NULL) {
        return "groups";
    }
    if (figure_layer(figure, LAYER_TREE) != NULL) {
        return "leaves";
    }
    if (figure_layer(figure, LAYER_BARS) != NULL) {
        return "bars";
    }
    return figure_layer(figure, LAYER_HEAT) != NULL ? "rows" : "lines";
}

const char *lists_describe(const Figure *figure, const PlotList lists[static 2], Arena *arena) {
    if (are_mirrored(figure, lists)) {
        return describe(&figure->y, lists[1], " strongest", "rows and columns", arena);
    }
    const bool bars = figure_layer(figure, LAYER_BARS) != NULL;
    const char *things = name_things(figure);
    const char *down =
        describe(&figure->y, lists[1], bars ? " longest" : " strongest", things, arena);
    const char *across = describe(&figure->x, lists[0], " strongest", "columns", arena);
    return down != NULL && across != NULL ? arena_format(arena, "%s, %s", down, across)
                                          : (down ?: across);
}
