/* How many panels fit, and in how many columns. Lengths are in characters and lines. */
#include "grid.h"

#include "../marks/list.h"
#include "axes/axis_names.h"
#include "base/macros.h"
#include "fitting.h"

static const double GAP = 2;
static const double NARROWEST_PLOT = 15;
static const double NARROWEST_LIST = 21;
static const double LOWEST_PLOT = 5;
static const double NARROWEST_BARS = 7;
static const double ROOMY_BARS = 10;
static const double SHORTEST_SIDE_NAMES = 11;
static const double NARROWEST_PAIR = 9;
static const double LOWEST_PAIR = 4;
static const double PAIR_NAME_ROOM = 10;

static size_t how_many(double room, double each) {
    return (size_t)fmax(room / each + 1e-6, 1);
}

/* The number of columns, up to `most`, that comes nearest to giving each panel the wanted size. */
static size_t best_columns(size_t panels, size_t most, Spot room, Spot wanted) {
    size_t best = 1;
    double best_share = 0;
    for (size_t columns = 1; columns <= size_min(panels, most); columns++) {
        const double rows = (double)size_blocks(panels, columns);
        const double share = fmin(room.x / (double)columns / wanted.x, room.y / rows / wanted.y);
        if (share > best_share) {
            best_share = share;
            best = columns;
        }
    }
    return best;
}

static size_t panels_at_once(const Figure *figure) {
    return size_min(figure->panel_count, figure->most_panels > 0 ? figure->most_panels : SIZE_MAX);
}

/* The page that holds the zoomed panel. */
static Grid make_grid(const Figure *figure, size_t stride, size_t columns, size_t rows) {
    stride = size_max(size_min(stride, columns), 1);
    Grid grid = {.stride = stride,
                 .columns = stride,
                 .rows = size_min(size_blocks(panels_at_once(figure), stride), rows)};
    const size_t page = size_max(size_min(grid.columns * grid.rows, panels_at_once(figure)), 1);
    grid.first = figure->zoomed_panel / page * page;
    grid.shown = size_min(page, figure->panel_count - grid.first);
    return grid;
}

static Grid plan_apart(const Figure *figure, Spot room) {
    const double listed = (double)layout_listed_lines(figure->panels[0]);
    const size_t columns = how_many(room.x + GAP, listed > 0 ? NARROWEST_LIST : NARROWEST_PLOT);
    const size_t rows = how_many(room.y, listed > 0 ? fmax(listed + 2, 4) : LOWEST_PLOT);
    const Spot wanted = listed > 0 ? (Spot){40, listed + 4} : (Spot){24, 13};

    size_t stride = figure->panel_columns;
    if (stride == 0 || stride > columns) {
        stride = size_max(best_columns(panels_at_once(figure), columns, room, wanted),
                          size_min(size_blocks(panels_at_once(figure), rows), columns));
    }
    return make_grid(figure, stride, columns, rows);
}

/* Panels of bars stay in one row while they are wide enough, or while a second row would cost them
 * names. The names give up some width before a panel is left out. */
static Grid plan_bars(Canvas *canvas, const Figure *figure, Spot room) {
    const size_t panels = panels_at_once(figure);
    const double title =
        canvas_text_width(canvas, figure->panels[0]->title, NAME_LETTERING) / canvas->character;
    const double narrowest = fmin(fmax(title + GAP, NARROWEST_BARS), ROOMY_BARS);
    const double longest = axis_names_width(canvas, &figure->y) / canvas->character;
    const double usual = fmin(longest, floor(AXIS_SIDE_SHARE * room.x));
    PlotList lists[2];
    lists_asked(figure->panels[0], lists);
    const size_t rows = how_many(room.y - 1, (double)(lists[1].end - lists[1].begin) + 2);

    const double spare = floor(room.x + 1 - narrowest * (double)size_blocks(panels, rows));
    const double names = spare >= fmin(usual, SHORTEST_SIDE_NAMES) ? fmin(usual, spare) : usual;
    const size_t most = how_many(room.x + 1 - names, narrowest);
    const size_t roomy = how_many(room.x + 1 - names, ROOMY_BARS);

    const size_t used_rows = size_max(size_min(size_blocks(panels, roomy), rows), 1);
    Grid grid = make_grid(figure, size_min(size_blocks(panels, used_rows), most), most, rows);
    grid.side_room = names * canvas->character;
    return grid;
}

static Grid plan_pairs(const Canvas *canvas, const Figure *figure, Spot room) {
    const size_t count = figure->panel_columns;
    const size_t whole = size_min(
        size_min(how_many(room.x - 6, NARROWEST_PAIR), how_many(room.y - 1, LOWEST_PAIR)), count);
    const size_t small = size_min(
        size_min(how_many(room.x - PAIR_NAME_ROOM, NARROWEST_PAIR), how_many(room.y, LOWEST_PAIR)),
        count - 1);

    const bool thumbnails = canvas_has_cells(canvas) && small >= whole;
    const size_t side = thumbnails ? small : whole;
    return (Grid){.stride = count,
                  .columns = side,
                  .rows = side,
                  .shown = side + thumbnails,
                  .side_room = thumbnails ? PAIR_NAME_ROOM * canvas->character : 0,
                  .thumbnails = thumbnails};
}

/* The panel whose legend serves them all, or NULL. */
static const Figure *common_legend(const Figure *figure) {
    const Figure *found = NULL;
    for (size_t index = 0; index < figure->panel_count; index++) {
        const Figure *panel = figure->panels[index];
        if (legend_is_needed(panel) && found == NULL) {
            found = panel;
        } else if (legend_is_needed(panel) && !figure->shared_axes &&
                   !legend_is_shared(found, panel)) {
            return NULL;
        }
    }
    return found;
}

/* Pairs leave their top right corner empty, which has room for a short legend. */
static bool fits_corner(const Canvas *canvas, const Legend *legend, Area box) {
    return legend->beside && figure_colour_scale(legend->figure) == NULL &&
           area_width(legend->area) <= 0.3 * area_width(box) &&
           (double)(legend->figure->key_count + 1) * canvas->line <= 0.5 * area_height(box);
}

Grid grid_plan(Canvas *canvas, const Figure *figure, Area *box, Legend *legend,
               const char **omitted) {
    const Figure *keyed = common_legend(figure);
    Area rest = *box;
    *legend = keyed != NULL ? legend_plan(canvas, keyed, !figure->paired, &rest)
                            : (Legend){.figure = figure};
    if (!figure->paired || !fits_corner(canvas, legend, *box)) {
        *box = rest;
    }

    const Spot room = {area_width(*box) / canvas->character, area_height(*box) / canvas->line};
    Grid grid = figure->paired             ? plan_pairs(canvas, figure, room)
                : figure->y.name_count > 0 ? plan_bars(canvas, figure, room)
                                           : plan_apart(figure, room);
    grid.own_legends = keyed == NULL;
    if (grid.first > 0) {
        *omitted =
            fitting_join(canvas, *omitted,
                         arena_format(canvas->scratch, "panels %zu-%zu of %zu", grid.first + 1,
                                      grid.first + grid.shown, figure->panel_count));
    } else {
        fitting_confess(canvas, omitted, grid.shown,
                        figure->paired ? grid.stride : figure->panel_count, "",
                        figure->paired ? "columns" : "panels");
    }
    return grid;
}
