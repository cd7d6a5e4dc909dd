/* Writing single cells, of which every mark is made. */
#include "cell_canvas.h"

enum {
    BRAILLE = 0x2800
};

size_t cell_index_at(const CellCanvas *cells, Spot spot) {
    return (size_t)(spot.y / DOTS_DOWN) * cells->grid->width + (size_t)(spot.x / DOTS_ACROSS);
}

bool cell_claim(CellCanvas *cells, Spot spot, Rank rank, size_t *index) {
    if (!area_holds(cells->clip, spot)) {
        return false;
    }
    *index = cell_index_at(cells, spot);
    CellState *state = &cells->states[*index];
    if (state->rank > rank) {
        return false;
    }
    if (state->rank < rank) {
        *state = (CellState){.rank = (uint8_t)rank};
    }
    return true;
}

void cell_put(CellCanvas *cells, size_t index, uint32_t character, Ink ink) {
    const CellStyle style = cells->grid->style;
    const bool quiet = ink == INK_MUTED || ink == INK_FAINT || ink == INK_NOISE;
    PlotCell *cell = &cells->grid->cells[index];

    /* Half of a wide character cannot stay behind. */
    if (cell->character == 0) {
        cell[-1].character = ' ';
    } else if ((index + 1) % cells->grid->width != 0 && cell[1].character == 0) {
        cell[1].character = ' ';
    }
    /* A bar gives way to text, and to a mark that would be lost on it. */
    const bool on_bar = cell->background != INK_DEFAULT && cell->background < INK_RAMP;
    if (on_bar && (cell->background == ink || cells->states[index].rank == RANK_TEXT)) {
        cell->background = INK_DEFAULT;
    }
    *cell = (PlotCell){.character = character,
                       .foreground = (uint8_t)ink,
                       .background = cell->background,
                       .dim = quiet && palette_terminal(ink, style.depth, style.light) < 0};
}

void cell_add_dots(CellCanvas *cells, size_t index, unsigned dots, Ink ink) {
    static const uint8_t braille_bits[] = {0x01, 0x08, 0x02, 0x10, 0x04, 0x20, 0x40, 0x80};
    cells->states[index].dots |= (uint8_t)dots;

    uint32_t character = BRAILLE;
    for (unsigned dot = 0; dot < DOTS_ACROSS * DOTS_DOWN; dot++) {
        character |= cells->states[index].dots >> dot & 1 ? braille_bits[dot] : 0U;
    }
    cell_put(cells, index, character, ink);
}
