#include "base/macros.h"
#include "fit_table.h"
#include "writeup/prose.h"

enum {
    LINES_NAMED = 8,
};

static const double usual_level = 0.05;
static const double small_class = 0.05;

/* ---- For programs */

static void report_lists(Call *call, const FitTable *table) {
    static const char *const keys[] = {"log_likelihood", "parameters", "aic",         "sabic",
                                       "entropy",        "smallest",   "replicated",  "blrt_p",
                                       "blrt_ratio",     "blrt_draws", "blrt_starts", "held_out",
                                       "twins_held_out"};
    const double none = (double)NAN;
    const Matrix lists = matrix_create(call->arena, COUNT_OF(keys), table->count);
    for (size_t index = 0; lists.values != NULL && index < table->count; index++) {
        const FitLine *line = &table->lines[index];
        const LatentFit *fit = &line->fit;
        const Contest *contest = fit_table_contest(table, index);
        const double values[] = {
            fit->log_likelihood,
            (double)fit->parameters,
            fit->degenerate ? none : fit->aic,
            fit->degenerate ? none : fit->sabic,
            fit->entropy,
            fit->smallest,
            (double)fit->replicated,
            line->blrt.p,
            line->blrt.ratio,
            (double)line->blrt.draws,
            (double)line->blrt.starts,
            contest != NULL ? contest->lead : none,
            contest != NULL ? contest->twin_lead : none,
        };
        for (size_t key = 0; key < COUNT_OF(keys); key++) {
            matrix_row(&lists, key)[index] = values[key];
        }
    }
    for (size_t key = 0; lists.values != NULL && key < COUNT_OF(keys); key++) {
        report_numbers(call->report, keys[key], matrix_row(&lists, key), table->count);
    }
}

/* ---- The tables */

static void begin_lines(Grid *grid, const SweepDetail *model) {
    grid_column(grid, "k", GRID_EXACT, 0);
    if (model->variants != NULL) {
        grid_column(grid, model->varied, GRID_TEXT, 0);
    }
}

static void begin_line(Grid *grid, const SweepDetail *model, size_t index) {
    grid_number(grid, model->values[index]);
    if (model->variants != NULL) {
        grid_text(grid, model->variants[index]->values);
    }
}

static const char *table_note(const FitTable *table, Arena *arena) {
    return arena_format(
        arena,
        "LL is the log-likelihood, and SABIC the sample-size adjusted BIC. Smallest is the least "
        "estimated share of a class. Starts counts the starts that reached this fit.%s Some value "
        "always comes out best, even in data without groups.",
        table->most_draws > 0
            ? " BLRT is the bootstrap likelihood-ratio test against one class fewer."
            : "");
}

static void tabulate_fits(Call *call, const SweepDetail *model, const FitTable *table) {
    const double none = (double)NAN;
    Grid *grid = report_grid(call->report, "sweep", NULL);
    grid_caption(grid, "Fit of each solution tried", table_note(table, call->arena));
    begin_lines(grid, model);
    grid_column(grid, "LL", GRID_FIXED, 2);
    grid_column(grid, "parameters", GRID_COUNT, 0);
    grid_abbreviate(grid, "par.");
    grid_column(grid, "AIC", GRID_FIXED, 2);
    grid_column(grid, "BIC", GRID_FIXED, 2);
    grid_column(grid, "SABIC", GRID_FIXED, 2);
    grid_column(grid, "entropy", GRID_BOUNDED, 2);
    grid_abbreviate(grid, "ent.");
    grid_column(grid, "smallest", GRID_PERCENT, 1);
    grid_abbreviate(grid, "least");
    grid_column(grid, "starts", GRID_COUNT, 0);
    if (table->most_draws > 0) {
        grid_column(grid, "BLRT p", GRID_P, 3);
        grid_abbreviate(grid, "BLRT");
    }
    grid_column(grid, "note", GRID_TEXT, 0);

    for (size_t index = 0; index < table->count; index++) {
        const LatentFit *fit = &table->lines[index].fit;
        const double cells[] = {fit->log_likelihood,
                                (double)fit->parameters,
                                fit->degenerate ? none : fit->aic,
                                model->criteria[index],
                                fit->degenerate ? none : fit->sabic,
                                fit->entropy,
                                fit->smallest,
                                fit->classes > 1 ? (double)fit->replicated : none,
                                table->lines[index].blrt.p};
        begin_line(grid, model, index);
        grid_numbers(grid, cells, COUNT_OF(cells) - (table->most_draws == 0));
        grid_text(grid, fit->degenerate                      ? "collapsed"
                        : !table->lines[index].is_identified ? "not identified"
                        : index == model->suggested          ? "suggested"
                                                             : "");
    }
}

static void tabulate_contests(Call *call, const SweepDetail *model, const FitTable *table) {
    const Dimensions *dimensions = &table->class_comparison.dimensions;
    const char *rival = class_comparison_rival_words(dimensions, dimensions->best, call->arena);
    Grid *grid =
        report_grid(call->report, "held_out",
                    arena_format(call->arena, "Lead over %s, for each held-out row", rival));
    grid_caption(
        grid, arena_format(call->arena, "Classes against %s, in held-out rows", rival),
        "The lead is in log-likelihood per row, over the best model without classes. Twins "
        "are simulated data with the same marginals and correlations, and no groups.");
    begin_lines(grid, model);
    grid_column(grid, "lead", GRID_FIXED, 3);
    grid_column(grid, "SE", GRID_FIXED, 3);
    grid_column(grid, "in twins", GRID_FIXED, 3);
    grid_column(grid, "favours", GRID_TEXT, 0);

    for (size_t index = 0; index < table->count; index++) {
        const Contest *contest = &dimensions->contests[index];
        begin_line(grid, model, index);
        grid_numbers(grid, (double[]){contest->lead, contest->error, contest->twin_lead}, 3);
        grid_text(grid, isnan(contest->lead) ? "collapsed" : dimension_word(contest->winner));
    }
}

/* ---- The words */

static const char *line_words(const SweepDetail *model, size_t index, Arena *arena) {
    return arena_format(arena, "k=%s%s", number_exact(model->values[index]).text,
                        sweep_variant_words(model, index, arena));
}

/* Among the lines of the suggested model, from the fewest classes up to the first test that fails.
 */
static void say_where_the_test_stops(Call *call, const SweepDetail *model, const FitTable *table) {
    const FitLine *last = NULL;
    for (size_t rank = 0; rank < table->count; rank++) {
        const size_t index = model->order[rank];
        const FitLine *line = &table->lines[index];
        if (sweep_same_variant(model, index, model->suggested) && !isnan(line->blrt.p) &&
            (last == NULL || last->blrt.p <= usual_level)) {
            last = line;
        }
    }
    if (last == NULL) {
        return;
    }

    const size_t classes = last->fit.classes;
    const char *variant = sweep_variant_words(model, model->suggested, call->arena);
    const char *p = prose_p(call->arena, last->blrt.p);
    if (last->blrt.p <= usual_level) {
        report_say(call->report,
                   "The bootstrap test finds every added class a gain, up to %zu%s (%s).", classes,
                   variant, p);
        report_prose(call->report, PROSE_RESULTS,
                     "The BLRT was significant for every added class, up to %s%s (%s).",
                     prose_number(call->arena, classes), variant, p);
    } else {
        report_say(call->report, "The bootstrap test finds k=%zu no better than k=%zu%s (%s).",
                   classes, classes - 1, variant, p);
        report_prose(
            call->report, PROSE_RESULTS,
            "The BLRT first failed to reach significance for %s classes against %s%s (%s).",
            prose_number(call->arena, classes), prose_number(call->arena, classes - 1), variant, p);
    }
}

static void warn_of_search(Call *call, const SweepDetail *model, const FitTable *table) {
    const char **doubtful = NULL;
    size_t count = 0;
    for (size_t index = 0; index < table->count; index++) {
        const FitLine *line = &table->lines[index];
        const bool lone = line->fit.replicated == 1 && line->starts > 1 && line->fit.classes > 1;
        if (!line->fit.degenerate && (lone || !line->fit.converged)) {
            ARENA_APPEND(call->arena, doubtful, count, line_words(model, index, call->arena));
        }
    }
    if (count > 0) {
        report_aside(call->report,
                     "At %s the best fit was reached only once, or was still rising, so a better "
                     "one may exist. That is usual past the k that the data support; raise n_init "
                     "or max_iter to check.",
                     text_list(call->arena, doubtful, count, "and", LINES_NAMED));
    }
    if (model->suggested < table->count &&
        table->lines[model->suggested].fit.smallest < small_class) {
        report_aside(call->report,
                     "The smallest class at %s holds only %.1f%% of the rows, and may be outliers.",
                     line_words(model, model->suggested, call->arena),
                     100 * table->lines[model->suggested].fit.smallest);
    }
}

static void warn_of_identification(Call *call, const SweepDetail *model, const FitTable *table) {
    double *unidentified = NULL;
    size_t count = 0;
    double least = HUGE_VAL;
    for (size_t index = 0; index < table->count; index++) {
        if (!table->lines[index].is_identified) {
            ARENA_APPEND(call->arena, unidentified, count, model->values[index]);
            least = fmin(least, model->values[index]);
        }
    }
    report_numbers(call->report, "unidentified", unidentified, count);
    if (count > 0) {
        report_warn(
            call->report,
            "From k=%.0f on the models are not identified, as the items are too few to tell "
            "so many classes apart. Choose a lower k, or add items.",
            least);
    }
}

static void write_up_test(Call *call, const FitTable *table) {
    const bool may_stop = !call_has(call, "draws");
    report_prose(call->report, PROSE_ANALYSIS,
                 "Each was tested against one class fewer by the bootstrap likelihood-ratio test "
                 "(BLRT; McLachlan, 1987), with %s%zu parametric draws that %s"
                 "were searched from as many starts as the data were for this "
                 "test%s.",
                 may_stop ? "up to " : "", table->most_draws,
                 table->has_missing ? "kept the pattern of missing values and " : "",
                 may_stop ? ", stopping once p was sure to exceed .05 (Besag & Clifford, 1991)"
                          : "");
    report_cite(call->report,
                "McLachlan, G. J. (1987). On bootstrapping the likelihood ratio test statistic for "
                "the number of components in a normal mixture. *Journal of the Royal Statistical "
                "Society: Series C (Applied Statistics), 36*(3), 318-324.");
    if (may_stop) {
        report_cite(call->report, "Besag, J., & Clifford, P. (1991). Sequential Monte Carlo "
                                  "p-values. *Biometrika, 78*(2), 301-304.");
    }
}

static void explain_test(Call *call, const FitTable *table) {
    if (!call_has(call, "draws")) {
        report_aside(call->report,
                     "The test makes up to %zu draws, and stops once p is sure to be over .05. "
                     "draws= sets a fixed number.",
                     table->most_draws);
    }
    if (table->is_sampling_weighted) {
        report_aside(call->report, "The test's draws have the rows' weights, but unrelated to "
                                   "their answers, so its p is approximate.");
    }
}

void fit_table_report(Call *call, const SweepDetail *model, const FitTable *table) {
    const bool suggests = model->suggested < table->count;
    report_lists(call, table);
    if (table->most_draws > 0) {
        write_up_test(call, table);
    }
    if (suggests) {
        say_where_the_test_stops(call, model, table);
        class_comparison_report(call, &table->class_comparison, model->suggested);
        class_comparison_write_up(call, &table->class_comparison, model->suggested);
    }
    tabulate_fits(call, model, table);
    if (suggests && fit_table_contest(table, 0) != NULL) {
        tabulate_contests(call, model, table);
    }
    warn_of_identification(call, model, table);
    warn_of_search(call, model, table);
    if (table->most_draws > 0) {
        explain_test(call, table);
    }
}
