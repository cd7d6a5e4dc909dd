#include "learn/judge/taxometric.h"

#include "base/limits.h"
#include "base/text.h"
#include "learn/judge/plain.h"
#include "plot/figure.h"
#include "solution.h"
#include "writeup/prose.h"

#include <math.h>

enum {
    ADVISED_ROWS = 300,
    NAMES_LISTED = 6,
};

static const double advised_validity = 1.25;
static const double advised_within = 0.3;

static const char *const method_names[] = {"MAMBAC", "MAXEIG", "L-Mode"};

static void add_curve(Figure *panel, const TaxometricFit *fit, const double *values,
                      PlotLine line) {
    line.count = TAXOMETRIC_POINTS;
    line.x.values = fit->places;
    line.y.values = values;
    figure_add_line(panel, &line);
}

static Figure method_panel(const Taxometric *taxometric, size_t method, Arena *arena) {
    static const char *const heights[] = {"mean difference", "eigenvalue", "density"};
    const TaxometricFit *fit = &taxometric->fits[method];
    return (Figure){
        .arena = arena,
        .title =
            arena_format(arena, "%s %s", method_names[method], number_bounded(fit->ccfi, 2).text),
        .x = {.label = method == TAXOMETRIC_LMODE ? "factor score" : "share below"},
        .y = {.label = heights[method]},
    };
}

static Status draw_curves(const PlotRequest *request, Figure *figure) {
    const Taxometric *taxometric = RESULT_DETAIL(request->result, Taxometric);
    figure->title = arena_format(figure->arena, "CCFI %s: which curve do the data follow?",
                                 number_bounded(taxometric->ccfi, 2).text);

    for (size_t method = 0; method < taxometric_methods(taxometric); method++) {
        const TaxometricFit *fit = &taxometric->fits[method];
        Figure panel = method_panel(taxometric, method, figure->arena);
        add_curve(&panel, fit, fit->categorical.mean,
                  (PlotLine){.group = 1, .dashed = true, .name = "two classes"});
        add_curve(&panel, fit, fit->dimensional.mean,
                  (PlotLine){.group = 2, .dashed = true, .name = "a dimension"});
        add_curve(&panel, fit, fit->curve, (PlotLine){.ink = INK_TEXT, .name = "the data"});
        figure_add_panel(figure, &panel);
    }
    return STATUS_OK;
}

static void add_band(Figure *figure, const Taxometric *taxometric, size_t method,
                     bool categorical) {
    const TaxometricFit *fit = &taxometric->fits[method];
    const TaxometricBand *band = categorical ? &fit->categorical : &fit->dimensional;
    Figure panel = method_panel(taxometric, method, figure->arena);
    panel.title = arena_format(figure->arena, "%s, %s", method_names[method],
                               categorical ? "two classes" : "a dimension");

    for (int side = -1; side <= 1; side += 2) {
        double edge[TAXOMETRIC_POINTS];
        for (size_t point = 0; point < TAXOMETRIC_POINTS; point++) {
            edge[point] = band->mean[point] + 2 * side * band->deviation[point];
        }
        add_curve(&panel, fit, edge, (PlotLine){.ink = INK_MUTED});
    }
    add_curve(&panel, fit, fit->curve, (PlotLine){.ink = INK_PRIMARY});
    figure_add_panel(figure, &panel);
}

static Status draw_bands(const PlotRequest *request, Figure *figure) {
    const Taxometric *taxometric = RESULT_DETAIL(request->result, Taxometric);
    figure->title = "Bands of two classes (top) and of a dimension";
    figure->panel_columns = taxometric_methods(taxometric);
    figure_add_note(figure, "grey: 2 SD around the simulated curves");

    for (size_t line = 0; line < 2; line++) {
        for (size_t method = 0; method < taxometric_methods(taxometric); method++) {
            add_band(figure, taxometric, method, line == 0);
        }
    }
    return STATUS_OK;
}

static const Legend curves_legend = {
    .caption = "Taxometric curves of the data and of both kinds of comparison data",
    .note = "The structure whose curves the data follow is favoured.",
};

static const PlotKind plots[] = {
    {"curves", draw_curves, &curves_legend}, {"bands", draw_bands}, {0}};

static const char *leaning(double ccfi) {
    if (ccfi < TAXOMETRIC_DIMENSIONAL) {
        return "dimensional";
    }
    return ccfi > TAXOMETRIC_CATEGORICAL ? "categorical" : "ambiguous";
}

static void report_methods(Call *call, const Taxometric *taxometric) {
    double indices[TAXOMETRIC_METHODS];
    Grid *grid = report_grid(call->report, "ccfi", NULL);
    grid_caption(grid, "Comparison curve fit index (CCFI) of each procedure",
                 "Under .45 favours a dimension, and over .55 two classes.");
    grid_column(grid, "method", GRID_TEXT, 0);
    grid_column(grid, "CCFI", GRID_BOUNDED, 2);
    grid_column(grid, "leans", GRID_TEXT, 0);

    for (size_t method = 0; method < taxometric_methods(taxometric); method++) {
        indices[method] = taxometric->fits[method].ccfi;
        grid_text(grid, method_names[method]);
        grid_number(grid, indices[method]);
        grid_text(grid, leaning(indices[method]));
    }
    report_texts(call->report, "methods", method_names, taxometric_methods(taxometric));
    report_numbers(call->report, "by_method", indices, taxometric_methods(taxometric));
}

static void report_cautions(Call *call, const Space *space, const Taxometric *taxometric) {
    Report *report = call->report;
    const char *reversed[TAXOMETRIC_MOST_COLUMNS];
    size_t count = 0;
    for (size_t column = 0; column < space->sample.matrix.columns; column++) {
        if (taxometric->reversed[column]) {
            reversed[count++] = space->names[column];
        }
    }

    if (count > 0) {
        report_aside(report, "Turned round, to run the way of the others: %s.",
                     text_list(call->arena, reversed, count, "and", NAMES_LISTED));
    }
    if (taxometric_methods(taxometric) == 1) {
        report_aside(report, "MAXEIG and L-Mode need three indicators or more.");
    }
    if (taxometric->rows < space->sample.matrix.rows) {
        report_aside(report, "To save time, a random sample of %s was used.",
                     text_count(call->arena, taxometric->rows, "row"));
    }
    if (taxometric->rows < ADVISED_ROWS) {
        report_warn(report, "With under %d rows, taxometric results are unreliable.", ADVISED_ROWS);
    }
    if (taxometric->mean_validity < advised_validity) {
        report_warn(report,
                    "The indicators would set two classes only %.2f SD apart on average, under the "
                    "%.2f that the method needs, so classes could be missed. Choose measures of "
                    "one trait, and combine single items with score.",
                    taxometric->mean_validity, advised_validity);
    }
}

static void report_within(Call *call, const Taxometric *taxometric) {
    const TaxometricWithin *within = taxometric->within;
    const double largest = fmax(within[0].largest, within[1].largest);
    report_numbers(call->report, "within", (double[]){within[0].mean, within[1].mean}, 2);
    report_number(call->report, "largest_within", largest);

    const char *means = arena_format(call->arena, "%s in the higher class and %s in the lower",
                                     number_bounded(within[1].mean, 2).text,
                                     number_bounded(within[0].mean, 2).text);
    report_aside(call->report, "The indicators' mean correlation is %s.", means);
    report_prose(call->report, PROSE_RESULTS,
                 "Within the supposed classes, the indicators' mean correlation was %s.", means);
    if (largest > advised_within) {
        report_warn(call->report,
                    "Within a supposed class the indicators correlate at up to %s, above the %s "
                    "that the method allows, so classes could be missed. Combine those that "
                    "overlap with score.",
                    number_bounded(largest, 2).text, number_bounded(advised_within, 2).text);
    }
}

static void report_taxometric(Call *call, const Space *space, const Taxometric *taxometric) {
    Report *report = call->report;
    const double ccfi = taxometric->ccfi;
    const char *finding = ccfi < TAXOMETRIC_DIMENSIONAL   ? "look like a dimension, not two classes"
                          : ccfi > TAXOMETRIC_CATEGORICAL ? "look like two classes, not a dimension"
                                                          : "fit two classes and a dimension alike";
    report_number(report, "ccfi", ccfi);
    report_text(report, "structure", leaning(ccfi));
    report_number(report, "base_rate", taxometric->base_rate);
    report_number(report, "validity", taxometric->mean_validity);

    report_say(report, "CCFI %s: the data %s.", number_bounded(ccfi, 2).text, finding);
    report_say(report, "Under .45 is dimensional, and over .55 categorical.");
    report_say(report,
               "The two-class comparison put %.0f%% of the rows in the higher class. The "
               "indicators correlate at %s on average.",
               100 * taxometric->base_rate, number_bounded(taxometric->mean_correlation, 2).text);
    report_methods(call, taxometric);
    report_cautions(call, space, taxometric);

    report_prose(report, PROSE_ANALYSIS,
                 "In a taxometric analysis (cf. Ruscio & Wang, 2023), the %s curves of %s in %s "
                 "were compared with those of %s categorical and as many dimensional samples, "
                 "simulated with a base rate of %s and seed %s. A comparison curve fit index "
                 "(CCFI) below %s favours a dimension, and one above %s two classes.",
                 prose_list(call->arena, method_names, taxometric_methods(taxometric)),
                 prose_count(call->arena, space->sample.matrix.columns, "indicator"),
                 text_count(call->arena, taxometric->rows, "row"), call_text(call, "samples"),
                 number_bounded(taxometric->base_rate, 2).text, call_text(call, "seed"),
                 number_bounded(TAXOMETRIC_DIMENSIONAL, 2).text,
                 number_bounded(TAXOMETRIC_CATEGORICAL, 2).text);
    report_prose(report, PROSE_RESULTS,
                 "By taxometric analysis the structure was %s, with a mean CCFI of %s.",
                 leaning(ccfi), number_bounded(ccfi, 2).text);
    if (space->sample.has_missing) {
        report_aside(report, "Missing cells were filled from similar rows.");
        report_prose(report, PROSE_ANALYSIS,
                     "For these curves, a missing value was taken from a similar row (Andridge & "
                     "Little, 2010).");
        report_cite(report, ANDRIDGE_2010);
    }
    report_within(call, taxometric);
    report_cite(report, RUSCIO_2023);
}

static Status check_size(Call *call, const Matrix *matrix) {
    if (matrix->columns < 2 || matrix->columns > TAXOMETRIC_MOST_COLUMNS) {
        return FAIL(call->error,
                    "taxometric needs 2 to %d indicators of one trait, and there are %zu. Choose "
                    "them with use.",
                    TAXOMETRIC_MOST_COLUMNS, matrix->columns);
    }
    if (matrix->rows < TAXOMETRIC_FEWEST_ROWS) {
        return FAIL(call->error,
                    "taxometric needs at least %d rows, and there are %zu. About %d are "
                    "advisable.",
                    TAXOMETRIC_FEWEST_ROWS, matrix->rows, ADVISED_ROWS);
    }
    return STATUS_OK;
}

static Status run(Call *call) {
    Space space;
    TRY(call_space(call, &space));
    TRY(check_size(call, &space.sample.matrix));

    const TaxometricOptions options = {
        .samples = call_size(call, "samples"),
        .base_rate = call_has(call, "base_rate") ? call_number(call, "base_rate") : 0,
        .seed = call_seed(call),
    };
    Taxometric *taxometric = ARENA_NEW(call->arena, Taxometric);
    TRY(arena_check(call->arena, call->error));
    SCRATCH(scratch);
    PlainRows plain;
    TRY(plain_rows_draw(&space.sample, scratch, &plain, call->task));
    TRY(taxometric_fit(&plain.filled, &options, call->arena, taxometric, call->task));
    call_settle_number(call, "base_rate", taxometric->base_rate);

    Result *result;
    TRY(call_begin_result(call, &space, &result));
    RESULT_KEEP(result, Taxometric, taxometric);
    result->plots = plots;
    report_taxometric(call, &space, taxometric);
    return STATUS_OK;
}

const Command command_taxometric = {
    .name = "taxometric",
    .menu = MENU_JUDGE,
    .question = QUESTION_REAL,
    .topic = {.heading = "Taxometric analysis"},
    .summary = "Two overlapping classes, or a dimension?",
    .help = "Draws the MAMBAC, MAXEIG and L-Mode curves of the features, which should all measure "
            "one trait, beside those of simulated data with two classes and with none. The "
            "comparison curve fit index (CCFI) is under .45 for a dimension and over .55 for "
            "classes. It can see classes that overlap too much to leave a gap.",
    .example = "taxometric",
    .quicker = "lower samples=",
    .keys = "ccfi, structure, methods, by_method, base_rate, validity, within, largest_within",
    .options =
        (const Option[]){
            {"base_rate", OPTION_NUMBER, "The higher class's share of the rows, if not estimated",
             .least = 0.01, .most = 0.99, .step = 0.05},
            {"samples", OPTION_INTEGER, "How many comparison samples of each kind", "100",
             .least = 2, .most = LIMIT_REPLICATES},
            OPTION_ON,
            OPTION_SEED,
            OPTION_AS,
            {0},
        },
    .takes = TAKES_MISSING,
    .run = run,
};
