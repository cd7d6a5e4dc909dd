/* Keys about the marked rows and the row under the cursor, which the data and the plot share. */
#include "explorer.h"

#include "base/macros.h"
#include "session/script.h"
#include "table/names.h"

static bool find_cursor_row(Explorer *explorer, uint32_t *row) {
    const DataPane *data = &explorer->data;
    const bool has_rows = data->place < data->sheet.listing.count;
    *row = has_rows ? data->sheet.listing.rows[data->place] : 0;
    return has_rows;
}

bool selection_exists(const Explorer *explorer) {
    return explorer_state(explorer)->marks.count > 0;
}

void selection_mark_cluster(Explorer *explorer, int argument UNUSED) {
    SCRATCH(scratch);
    const Result *clustering = explorer->data.sheet.clustering;
    uint32_t row;
    if (clustering == NULL || !find_cursor_row(explorer, &row) ||
        column_is_missing(result_labels(clustering), row)) {
        explorer_notify(explorer, "The row under the cursor is in no cluster.");
        return;
    }
    const char *condition =
        arena_format(scratch, "%s == %.0f", names_quote(scratch, clustering->name),
                     result_labels(clustering)->numbers[row]);
    explorer_run(explorer, "mark where=%s", script_quote(scratch, condition));
}

static bool require_marks(Explorer *explorer) {
    if (!selection_exists(explorer)) {
        explorer_notify(explorer, "No rows are marked. * marks a cluster, and b in a plot a box.");
    }
    return selection_exists(explorer);
}

void selection_go_to_next(Explorer *explorer, int argument UNUSED) {
    DataPane *data = &explorer->data;
    const RowSet listing = data->sheet.listing;
    for (size_t step = 1; require_marks(explorer) && step <= listing.count; step++) {
        const size_t place = (data->place + step) % listing.count;
        if (explorer_state(explorer)->marks.flags[listing.rows[place]]) {
            data->place = place;
            data->lists_columns = false;
            explorer_focus(explorer, PANE_DATA);
            return;
        }
    }
}

void selection_sort_first(Explorer *explorer, int argument UNUSED) {
    if (explorer_state(explorer)->ordering.by_marks) {
        explorer_run_live(explorer, "sort");
    } else if (require_marks(explorer)) {
        explorer->data.place = 0;
        explorer_focus(explorer, PANE_DATA);
        explorer_run_live(explorer, "sort marked=first");
    }
}

void selection_toggle_card(Explorer *explorer, int argument UNUSED) {
    explorer->data.carded = explorer->data.carded == 0 ? SIZE_MAX : 0;
    explorer_notify(explorer, explorer->data.carded != 0
                                  ? "The card follows the cursor until I."
                                  : "The card no longer follows the cursor.");
}

void selection_follow_cursor(Explorer *explorer) {
    DataPane *data = &explorer->data;
    uint32_t row;
    if (data->carded != 0 && find_cursor_row(explorer, &row) &&
        table_row_number(&data->sheet.table, row) != data->carded) {
        data->carded = table_row_number(&data->sheet.table, row);
        explorer_run_live(explorer, "card %zu", data->carded);
    }
}
