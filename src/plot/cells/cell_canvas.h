/* The canvas of character cells. */
#pragma once

#include "../canvas.h"

enum {
    DOTS_ACROSS = 2,
    DOTS_DOWN = 4,
    EIGHTHS = 8
};

/* What a cell shows is not replaced by anything of lower rank. */
typedef enum Rank {
    RANK_EMPTY,
    RANK_GUIDE,
    RANK_CLOUD,
    RANK_DOTS,
    RANK_SOLID,
    RANK_SYMBOL,
    RANK_TEXT,
} Rank;

/* What a cell's character was made from, so that later marks can be merged with it. */
typedef struct CellState {
    uint8_t rank;
    uint8_t dots;             /* bit DOTS_ACROSS * row + column */
    uint8_t rails;            /* bit Side */
    uint8_t eighths[EIGHTHS]; /* the inks of bars, from the left or the bottom */
} CellState;

typedef struct CellCanvas {
    Canvas canvas;
    CellGrid *grid;
    CellState *states;
    Area clip;
} CellCanvas;

static inline CellCanvas *cell_canvas_of(Canvas *canvas) {
    return (CellCanvas *)canvas;
}

/* Check the scratch arena before drawing. */
CellCanvas cell_canvas_create(CellGrid *grid, Arena *scratch);

static inline uint32_t cell_symbol(const Canvas *canvas, size_t group) {
    return palette_symbol(group_style(&canvas->styles, group), canvas->ascii);
}

size_t cell_index_at(const CellCanvas *cells, Spot spot);

/* Takes the cell at a spot for a mark of this rank. False if it is clipped or holds a higher. */
bool cell_claim(CellCanvas *cells, Spot spot, Rank rank, size_t *index);

/* Sets a cell to one narrow character. Where there is no grey, quiet inks are dimmed. */
void cell_put(CellCanvas *cells, size_t index, uint32_t character, Ink ink);

/* Adds braille dots to those that the cell has. */
void cell_add_dots(CellCanvas *cells, size_t index, unsigned dots, Ink ink);

/* The character that stands for a share of a colour scale where colour cannot. */
uint32_t cell_shade(double share, bool diverging, bool ascii);

void cell_path(Canvas *canvas, const Spot *spots, size_t count, Stroke stroke);
void cell_rail(Canvas *canvas, Spot from, Spot to, Stroke stroke);
void cell_tick(Canvas *canvas, Spot spot, Side side);
void cell_bar(Canvas *canvas, Area area, Fill fill);
void cell_tiles(Canvas *canvas, const Tiles *tiles);
Ink cell_ink_on_tile(const Canvas *canvas, double share, bool diverging);
void cell_cloud(Canvas *canvas, const Cloud *cloud);
