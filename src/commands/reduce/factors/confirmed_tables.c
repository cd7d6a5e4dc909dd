#include "confirmed.h"

#include "base/macros.h"
#include "session/space.h"

enum {
    LOADINGS_SHOWN = 50,
    CORRELATIONS_SHOWN = 15,
    MISFITS_SHOWN = 5,
};

static void add_estimate(Grid *grid, const Matrix *values, const Matrix *errors, size_t row,
                         size_t column) {
    grid_number(grid, matrix_row(values, row)[column]);
    grid_number(grid, matrix_row(errors, row)[column]);
}

static void report_loadings(Call *call, const Confirmed *confirmed, const char *const *items) {
    const Confirmation *fit = &confirmed->confirmation;
    const Structure *structure = &confirmed->scales.structure;
    Grid *grid = report_grid(call->report, "loadings", "Standardised loadings");
    grid_caption(grid, "Standardised loadings of the confirmatory model",
                 "Communality is the share of an item's variance that the factors explain.");
    grid_show_at_most(grid, LOADINGS_SHOWN);
    grid_column(grid, "item", GRID_TEXT, 0);
    grid_column(grid, "factor", GRID_TEXT, 0);
    grid_column(grid, "loading", GRID_BOUNDED, 2);
    grid_column(grid, "SE", GRID_BOUNDED, 3);
    if (structure->is_bifactor) {
        grid_column(grid, "general", GRID_BOUNDED, 2);
        grid_column(grid, "its SE", GRID_BOUNDED, 3);
    }
    grid_column(grid, "communality", GRID_BOUNDED, 2);

    for (size_t factor = structure->is_bifactor ? 1 : 0; factor < structure->keys.columns;
         factor++) {
        for (size_t item = 0; item < structure->keys.rows; item++) {
            if (matrix_row(&structure->keys, item)[factor] == 0) {
                continue;
            }
            grid_text(grid, items[item]);
            grid_text(grid, confirmed->scales.names[factor]);
            add_estimate(grid, &fit->loadings, &fit->loading_errors, item, factor);
            if (structure->is_bifactor) {
                add_estimate(grid, &fit->loadings, &fit->loading_errors, item, 0);
            }
            grid_number(grid, 1 - fit->unique[item]);
        }
    }
}

static void report_correlations(Call *call, const Confirmed *confirmed) {
    const Confirmation *fit = &confirmed->confirmation;
    Grid *grid = report_grid(call->report, "correlations", "Correlations among the factors");
    grid_show_at_most(grid, CORRELATIONS_SHOWN);
    grid_column(grid, "first", GRID_TEXT, 0);
    grid_column(grid, "second", GRID_TEXT, 0);
    grid_column(grid, "r", GRID_BOUNDED, 2);
    grid_column(grid, "SE", GRID_BOUNDED, 3);
    for (size_t first = 0; first < fit->correlations.rows; first++) {
        for (size_t second = first + 1; second < fit->correlations.rows; second++) {
            grid_text(grid, confirmed->scales.names[first]);
            grid_text(grid, confirmed->scales.names[second]);
            add_estimate(grid, &fit->correlations, &fit->correlation_errors, first, second);
        }
    }
}

typedef struct MisfitTable {
    const char *key;
    const char *title;
    const char *other; /* the headings, which are keys too */
    const char *size;
} MisfitTable;

static void report_misfits(Call *call, const MisfitTable *table, const Misfits *misfits,
                           const char *const *items, const char *const *others) {
    Value records[CONFIRMATORY_MISFITS];
    Grid *grid = misfits->count > 0 ? report_grid(call->report, table->key, table->title) : NULL;
    grid_caption(grid, NULL,
                 "The modification index is about how far chi-square would fall if the model "
                 "allowed for this.");
    grid_show_at_most(grid, MISFITS_SHOWN);
    grid_column(grid, "item", GRID_TEXT, 0);
    grid_column(grid, table->other, GRID_TEXT, 0);
    grid_column(grid, table->size, GRID_BOUNDED, 2);
    grid_column(grid, "modification index", GRID_FIXED, 1);

    for (size_t place = 0; place < misfits->count; place++) {
        const Misfit *misfit = &misfits->items[place];
        const Value fields[] = {
            value_text(call->arena, "item", items[misfit->item]),
            value_text(call->arena, table->other, others[misfit->other]),
            value_number(table->size, misfit->size),
            value_number("index", misfit->index),
        };
        records[place] = value_record(call->arena, NULL, fields, COUNT_OF(fields));
        grid_text(grid, items[misfit->item]);
        grid_text(grid, others[misfit->other]);
        grid_number(grid, misfit->size);
        grid_number(grid, misfit->index);
    }
    report_value(call->report, value_list(call->arena, table->key, records, misfits->count));
}

void confirmed_report_tables(Call *call, const Confirmed *confirmed) {
    static const MisfitTable pairs = {"misfits", "The correlations that the model misses most",
                                      "with", "residual"};
    static const MisfitTable cross_loadings = {
        "cross_loadings", "The loadings that the model misses most", "factor", "loading"};
    const Confirmation *fit = &confirmed->confirmation;
    const Scales *scales = &confirmed->scales;
    const char *const *items = space_mentions(&call->result->space, call->arena);
    Report *report = call->report;

    report_texts(report, "names", items, fit->loadings.rows);
    report_texts(report, "factors", scales->names, fit->loadings.columns);
    report_matrix(report, "loadings", &fit->loadings);
    report_numbers(report, "omegas", fit->omegas, fit->loadings.columns);
    report_matrix(report, "errors", &fit->loading_errors);
    report_matrix(report, "correlations", &fit->correlations);
    report_matrix(report, "correlation_errors", &fit->correlation_errors);

    report_loadings(call, confirmed, items);
    if (fit->loadings.columns > 1 && !scales->structure.is_bifactor) {
        report_correlations(call, confirmed);
    }
    report_misfits(call, &pairs, &fit->pairs, items, items);
    report_misfits(call, &cross_loadings, &fit->cross_loadings, items, scales->names);
    if (fit->pairs.count > 0) {
        const Misfit *worst = &fit->pairs.items[0];
        report_prose(report, PROSE_RESULTS,
                     "The largest residual correlation was %s, between %s and %s.",
                     number_bounded(worst->size, 2).text, items[worst->other], items[worst->item]);
    }
}
