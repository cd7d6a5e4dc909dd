#include "correlations.h"

#include "plot/charts.h"

#include <math.h>

enum {
    PAIRS_SHOWN = 10,
};

typedef struct Pair {
    size_t first;
    size_t second;
    double value;
} Pair;

Status correlations_take_method(Call *call, const char *name, const Matrix *matrix,
                                const char *const *names, CorrelationMethod *method) {
    *method = (CorrelationMethod)call_choice(call, name);
    if (*method != CORRELATION_POLYCHORIC) {
        return STATUS_OK;
    }
    size_t column;
    TRY(correlation_first_continuous(matrix, &column, call->task));
    if (column == matrix->columns) {
        return STATUS_OK;
    }
    return FAIL(call->error,
                "Polychoric correlations are for ratings with at most %d different values, but %s "
                "has more. Leave it out, or use %s=spearman.",
                CORRELATION_MOST_CATEGORIES, names[column], name);
}

const char *correlations_name(CorrelationMethod method) {
    static const char *const names[] = {"Pearson", "Spearman", "polychoric"};
    return names[method];
}

const char *correlations_cite(Call *call, CorrelationMethod method) {
    if (method != CORRELATION_POLYCHORIC) {
        return arena_format(call->arena, "%s correlations", correlations_name(method));
    }
    report_cite(call->report, "Olsson, U. (1979). Maximum likelihood estimation of the polychoric "
                              "correlation coefficient. *Psychometrika, 44*(4), 443-460.");
    return "polychoric correlations (Olsson, 1979)";
}

void correlations_tell_basis(Call *call, const Sample *sample, MissingTreatment treatment) {
    Report *report = call->report;
    const double size = covariance_size(sample);
    if (sample_is_plain(sample) || size == 0) {
        return;
    }
    report_number(report, "effective_n", size);
    if (treatment == TREATMENT_EM) {
        report_aside(report, "Missing values were allowed for by maximum likelihood (EM).");
        report_prose(report, PROSE_ANALYSIS,
                     "The means and covariances were estimated from all available values by the EM "
                     "algorithm (Dempster et al., 1977), which assumes that values are missing at "
                     "random.");
        report_cite(report, "Dempster, A. P., Laird, N. M., & Rubin, D. B. (1977). Maximum "
                            "likelihood from incomplete data via the EM algorithm. *Journal of the "
                            "Royal Statistical Society: Series B, 39*(1), 1-38.");
    } else if (treatment == TREATMENT_PAIRWISE) {
        report_aside(report, "Each correlation is from the rows that have both values.");
        report_prose(report, PROSE_ANALYSIS,
                     "Each correlation was computed from the rows that had both values.");
    }

    const bool is_sampled = sample->weights != NULL && !sample_is_counted(sample);
    if (is_sampled || treatment != TREATMENT_NONE) {
        const NumberText rounded = number_grouped((size_t)round(size));
        const char *causes = !is_sampled                   ? "the missing values"
                             : treatment == TREATMENT_NONE ? "the weights"
                                                           : "the weights and the missing values";
        report_aside(report, "Given %s, the effective n is %s.", causes, rounded.text);
        report_prose(report, PROSE_ANALYSIS, "Given %s, the effective sample size was taken as %s.",
                     causes, rounded.text);
    }
}

void correlations_warn_if_smoothed(Call *call, const Invertible *source) {
    if (source->smoothed) {
        report_warn(
            call->report,
            "The correlations did not fit together (their matrix was not "
            "positive definite), so they were smoothed. Results that rest on partial "
            "correlations are then unreliable; more rows or fewer rare answers would help.");
    }
}

/* The cells are laid out at once, since there can be many millions. */
Status correlations_report_matrix(Call *call, const char *const *names, const Matrix *values,
                                  bool shown) {
    const size_t count = values->rows;
    report_texts(call->report, "names", names, count);
    report_matrix(call->report, "matrix", values);
    Grid *grid = report_grid(call->report, "matrix", NULL);
    grid_caption(grid, "Correlations among the variables", NULL);
    TRY(arena_check(call->report->arena, call->error));

    grid->export_only = !shown;
    grid_column(grid, "name", GRID_TEXT, 0);
    for (size_t column = 0; column < count; column++) {
        grid_column(grid, names[column], GRID_BOUNDED, 2);
    }
    grid->cells = ARENA_ARRAY(grid->arena, GridCell, count * (count + 1));
    TRY(arena_check(grid->arena, call->error));

    for (size_t row = 0; row < count; row++) {
        grid->cells[grid->cell_count] = grid_text_cell(grid, grid->cell_count, names[row]);
        grid->cell_count++;
        for (size_t column = 0; column < count; column++) {
            grid->cells[grid->cell_count++].number = matrix_row(values, row)[column];
        }
        TRY(task_check(call->task));
    }
    return STATUS_OK;
}

/* Keeps the list sorted, from the largest in size down. Zeros and NaN never enter it. */
static void offer_pair(Pair *strongest, Pair pair) {
    if (fabs(pair.value) <= fabs(strongest[PAIRS_SHOWN - 1].value)) {
        return;
    }
    for (size_t place = 0; place < PAIRS_SHOWN; place++) {
        if (fabs(pair.value) > fabs(strongest[place].value)) {
            const Pair displaced = strongest[place];
            strongest[place] = pair;
            pair = displaced;
        }
    }
}

void correlations_report_strongest(Call *call, const char *const *names, const Matrix *values,
                                   const char *heading) {
    Pair strongest[PAIRS_SHOWN] = {0};
    for (size_t first = 0; first < values->rows; first++) {
        for (size_t second = first + 1; second < values->columns; second++) {
            offer_pair(strongest, (Pair){first, second, matrix_row(values, first)[second]});
        }
    }
    if (strongest[0].value == 0) {
        return;
    }

    Grid *grid = report_grid(call->report, "strongest", "The strongest pairs");
    grid_column(grid, "first", GRID_TEXT, 0);
    grid_column(grid, "second", GRID_TEXT, 0);
    grid_column(grid, heading, GRID_BOUNDED, 2);
    for (size_t place = 0; place < PAIRS_SHOWN && strongest[place].value != 0; place++) {
        grid_text(grid, names[strongest[place].first]);
        grid_text(grid, names[strongest[place].second]);
        grid_number(grid, strongest[place].value);
    }
}

void correlations_draw(const Matrix *values, const char *const *names, bool bounded,
                       Figure *figure) {
    const PlotHeat heat = {
        .rows = values->rows,
        .columns = values->columns,
        .values = values->values,
        .low = bounded ? -1 : 0,
        .high = bounded ? 1 : 0,
        .diverging = true,
        .title = "r",
        .zeros_blank = !bounded,
    };
    chart_heat_map(figure, &heat, names, names);
}
