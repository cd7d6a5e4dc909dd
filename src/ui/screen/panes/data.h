/* The data pane: the rows, or a summary of each column. */
#pragma once

#include "pane.h"
#include "sheet.h"

typedef struct DataPane {
    Sheet sheet;
    size_t place; /* of the cursor, in the listing */
    size_t column;
    size_t top_place;
    size_t first_column; /* on show, in either view */
    bool lists_columns;
    bool choice_pending; /* the ticks are ahead of the state */
    size_t carded;       /* the number of the row whose card is on show; 0 while cards are off */
    Buffer search;
} DataPane;

void data_follow(Explorer *explorer);
void data_reset(DataPane *data);
void data_free(DataPane *data);

/* Moves the cursor to a row of the table, if it is listed. */
void data_show_row(DataPane *data, uint32_t row);

void data_draw(Explorer *explorer, Area frame, Area heading);
