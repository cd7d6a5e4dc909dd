#include "session/privacy.h"

bool privacy_allows(const State *state, ColumnId variable) {
    const Dataset *dataset = state->dataset;
    if (variable == 0) {
        return false;
    }
    if (dataset->is_public && column_id_maker(variable) == dataset->serial) {
        return true;
    }
    const Column *label = dataset->label_was_chosen ? state_label(state) : NULL;
    return label != NULL && label->variable == variable;
}

bool privacy_withholds(const State *state, const Column *column) {
    return !privacy_allows(state, column->variable) && personal_column(column);
}

const Listed *privacy_first_withheld(const State *state, const Listing *listing) {
    for (size_t index = 0; index < listing->count; index++) {
        if (!privacy_allows(state, listing->items[index].variable)) {
            return &listing->items[index];
        }
    }
    return NULL;
}
