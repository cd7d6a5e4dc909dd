/* Text, symbols and the table of methods. Lines, fills and clouds have files of their own. */
#include "cell_canvas.h"

#include "base/macros.h"
#include "base/text.h"

#include <stdio.h>

static double measure_text(Canvas *canvas, const char *text, UNUSED Lettering lettering) {
    return (double)text_width(text) * canvas->character;
}

static void draw_text(Canvas *canvas, Spot start, const char *text, Lettering lettering) {
    CellCanvas *cells = cell_canvas_of(canvas);
    Spot spot = {canvas_floor_x(canvas, start.x + canvas->cell.x / 2), start.y};
    /* A word stands out from dots by itself, and a number does not. */
    const bool reverse = lettering.on_patch && !canvas->colourless && text_width(text) <= 2;
    PlotCell *last = NULL;

    while (*text != '\0') {
        const uint32_t character = text_next_safe(&text, canvas->ascii);
        const size_t width = text_character_width(character);
        const Spot end = {spot.x + (width > 1 ? DOTS_ACROSS : 0), spot.y};
        size_t index = 0;

        if (width == 0 && last != NULL && last->combining == 0) {
            last->combining = character;
        } else if (width > 0 && area_holds(cells->clip, end) &&
                   cell_claim(cells, spot, RANK_TEXT, &index)) {
            cell_put(cells, index, character, lettering.ink);
            last = &cells->grid->cells[index];
            last->bold = lettering.bold && !reverse;
            last->reverse = reverse;
            if (width > 1 && cell_claim(cells, end, RANK_TEXT, &index)) {
                cell_put(cells, index, 0, lettering.ink);
            }
        }
        spot.x += (double)width * DOTS_ACROSS;
    }
}

static bool holds_rank(Canvas *canvas, Area area, Rank least) {
    const CellCanvas *cells = cell_canvas_of(canvas);
    for (size_t place = 0; place < (size_t)(area_width(area) / DOTS_ACROSS); place++) {
        const Spot spot = {area.left + (double)(place * DOTS_ACROSS), area.top};
        if (area_holds(canvas->whole, spot) &&
            cells->states[cell_index_at(cells, spot)].rank >= least) {
            return true;
        }
    }
    return false;
}

static bool holds_symbol(Canvas *canvas, Area area) {
    return holds_rank(canvas, area, RANK_SYMBOL);
}

/* Whether a number there would overwrite other text or run into it. */
static bool is_crowded(CellCanvas *cells, Spot start, int length) {
    const int gap = length > 1;
    const Area area = {start.x - gap * DOTS_ACROSS, start.y,
                       start.x + (length + gap) * DOTS_ACROSS + 0.5, start.y};
    return holds_rank(&cells->canvas, area, RANK_TEXT);
}

/* A group's centre is its number, on a patch of its colour or in brackets. It steps off another,
 * and among very many it may be left out. */
static void draw_centre(CellCanvas *cells, Spot spot, Symbol symbol) {
    const bool coloured = !cells->canvas.colourless;
    char text[32];
    const int length = snprintf(text, sizeof text, coloured ? "%zu" : "[%zu]", symbol.shape);

    const int before = (length - 1) / 2;
    spot.x -= before * DOTS_ACROSS;
    if (is_crowded(cells, spot, length)) {
        spot.y += spot.y - DOTS_DOWN >= cells->clip.top ? -DOTS_DOWN : DOTS_DOWN;
    }
    if (symbol.shape > PALETTE_GROUPS && is_crowded(cells, spot, length)) {
        return;
    }
    for (int place = 0; place < length; place++) {
        size_t index = 0;
        if (cell_claim(cells, (Spot){spot.x + place * DOTS_ACROSS, spot.y}, RANK_TEXT, &index)) {
            cell_put(cells, index, (uint32_t)text[place], symbol.ink);
            cells->grid->cells[index].bold = !coloured;
            cells->grid->cells[index].reverse = coloured;
        }
    }
}

static void draw_symbol(Canvas *canvas, Spot spot, Symbol symbol) {
    CellCanvas *cells = cell_canvas_of(canvas);
    size_t index = 0;

    if (symbol.emphasis == EMPHASIS_CENTRE) {
        draw_centre(cells, spot, symbol);
    } else if (cell_claim(cells, spot, RANK_SYMBOL, &index)) {
        const bool marker = symbol.emphasis == EMPHASIS_MARKER;
        const uint32_t ringed = canvas->ascii ? 'O' : U'◉';
        cell_put(cells, index, marker ? ringed : cell_symbol(canvas, symbol.shape), symbol.ink);
        cells->grid->cells[index].bold = marker;
    }
}

/* The symbol if the plot has it anywhere, as a cluster too small for a shape does. Samples are
 * ranked as text, so that none is taken for the plot's. */
static bool draw_sample(Canvas *canvas, Spot spot, Symbol symbol) {
    CellCanvas *cells = cell_canvas_of(canvas);
    const uint32_t own = cell_symbol(canvas, symbol.shape);
    uint32_t mark = 0;
    for (size_t index = 0; mark != own && index < cells->grid->width * cells->grid->height;
         index++) {
        const PlotCell *cell = &cells->grid->cells[index];
        const CellState *state = &cells->states[index];
        if (cell->foreground != symbol.ink || state->rank == RANK_TEXT || state->rails != 0) {
            continue;
        }
        if (cell->character == own || (state->rank == RANK_SYMBOL && symbol.ink == INK_NOISE)) {
            mark = cell->character;
        } else if (state->dots != 0 && mark == 0) {
            mark = symbol.ink == INK_NOISE ? U'⠢' : U'⠶';
        } else if (state->rank == RANK_CLOUD && cell->character == U'•') {
            mark = U'●';
        }
    }

    size_t index = 0;
    if (mark != 0 && cell_claim(cells, spot, RANK_TEXT, &index)) {
        cell_put(cells, index, mark, symbol.ink);
    }
    return mark != 0;
}

static void set_clip(Canvas *canvas, Area area) {
    cell_canvas_of(canvas)->clip = area_overlap(area, canvas->whole);
}

CellCanvas cell_canvas_create(CellGrid *grid, Arena *scratch) {
    static const CanvasMethods methods = {
        .measure = measure_text,
        .text = draw_text,
        .path = cell_path,
        .rail = cell_rail,
        .tick = cell_tick,
        .bar = cell_bar,
        .symbol = draw_symbol,
        .tiles = cell_tiles,
        .cloud = cell_cloud,
        .clip = set_clip,
        .holds_symbol = holds_symbol,
        .sample = draw_sample,
        .ink_on_tile = cell_ink_on_tile,
    };
    const Area whole = {0, 0, (double)grid->width * DOTS_ACROSS, (double)grid->height * DOTS_DOWN};
    const bool half_blocks = grid->style.depth == COLOURS_256 && !grid->style.ascii;

    return (CellCanvas){
        .canvas = {.draw = &methods,
                   .scratch = scratch,
                   .whole = whole,
                   .character = DOTS_ACROSS,
                   .line = DOTS_DOWN,
                   .cell = {DOTS_ACROSS, DOTS_DOWN},
                   .smallest_tile = {DOTS_ACROSS, DOTS_DOWN * (half_blocks ? 0.5 : 1)},
                   .ascii = grid->style.ascii,
                   .colourless = grid->style.depth == COLOURS_NONE},
        .grid = grid,
        .states = ARENA_ARRAY(scratch, CellState, grid->width * grid->height),
        .clip = whole};
}
