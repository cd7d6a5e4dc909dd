#include "items.h"

#include "base/sort.h"
#include "base/text.h"
#include "learn/cluster/lca.h"
#include "num/distribution.h"
#include "session/privacy.h"
#include "session/space.h"
#include "writeup/prose.h"

enum {
    CATEGORIES_SHOWN = 50,
    PAIRS_SHOWN = 5,
    ROWS_PER_PATTERN = 5, /* with fewer, G-squared does not follow chi-square */
};

static const Codebook *codebook_of(const LatentFit *fit) {
    return &((const LatentClasses *)fit->model.parameters)->codebook;
}

/* ---- Names */

/* The table's column behind each item. */
static Status find_sources(Call *call, const Space *space, const Codebook *codebook,
                           ColumnList *sources) {
    const ColumnList features = space_source_columns(call->state, space->features, call->arena);
    const Column **columns = ARENA_ARRAY(call->arena, const Column *, codebook->items);
    TRY(arena_check(call->arena, call->error));
    for (size_t item = 0; item < codebook->items; item++) {
        const size_t column = (size_t)codebook->columns[codebook->firsts[item]];
        columns[item] = features.columns[space->sample.columns[column].feature];
    }
    *sources = (ColumnList){codebook->items, columns};
    return STATUS_OK;
}

static const char *category_name(const Space *space, const Codebook *codebook, size_t category,
                                 Arena *arena) {
    const Column *column = space->features->columns.columns[(size_t)codebook->columns[category]];
    const double value = codebook->values[category];
    return column->level ?: column_value_label(column, value) ?: arena_text(arena, number_exact(value).text);
}

/* ---- Probabilities */

static void warn_of_boundary(Call *call, const LatentFit *fit) {
    const Matrix *probabilities = &((const LatentClasses *)fit->model.parameters)->probabilities;
    size_t count = 0;
    for (size_t cell = 0; cell < probabilities->rows * probabilities->columns; cell++) {
        count += latent_is_on_boundary(probabilities->values[cell],
                                       fit->rows * fit->weights[cell / probabilities->columns]);
    }
    report_count(call->report, "boundary", count);
    if (count > 0) {
        const char *words = arena_format(call->arena, "%zu of the %zu probabilities", count,
                                         probabilities->rows * probabilities->columns);
        report_warn(call->report,
                    "A boundary solution: %s %s 0, and held fixed for the standard errors. A few "
                    "are usual; many suggest too many classes, or answers too rare to keep apart.",
                    words, count > 1 ? "are" : "is");
    }
}

static void tabulate_probabilities(Call *call, const Space *space, const LatentFit *fit,
                                   const LatentErrors *errors, const ColumnList *sources) {
    const LatentClasses *model = fit->model.parameters;
    const Codebook *codebook = &model->codebook;
    Grid *grid =
        report_grid(call->report, "probabilities", "Probability of each answer, by cluster");
    grid_caption(grid, "Item-response probabilities in each latent class",
                 errors->found ? "SE = standard error of the probability to its left; one on the "
                                 "boundary has none."
                               : NULL);
    grid_column(grid, "item", GRID_TEXT, 0);
    grid_column(grid, "answer", GRID_TEXT, 0);
    latent_grid_columns(call, grid, fit->classes, errors->found, GRID_BOUNDED, 2);
    grid_show_at_most(grid, CATEGORIES_SHOWN);

    for (size_t item = 0; item < codebook->items; item++) {
        const Column *source = sources->columns[item];
        const bool personal = personal_column(source);
        for (size_t category = codebook->firsts[item]; category < codebook->firsts[item + 1];
             category++) {
            const char *name = category_name(space, codebook, category, call->arena);
            grid_text(grid, mention_column(call->arena, source));
            grid_text(grid, personal ? mention_value(call->arena, source->variable, name, "")
                                     : mention_text(call->arena, name));
            for (size_t class = 0; class < fit->classes; class ++) {
                grid_number(grid, matrix_row(&model->probabilities, class)[category]);
                if (errors->found) {
                    grid_number(grid, matrix_row(&errors->profiles, class)[category]);
                }
            }
        }
    }
}

static Matrix take_columns(const Matrix *matrix, const uint32_t *columns, size_t count,
                           Arena *arena) {
    const Matrix taken = matrix_create(arena, matrix->rows, count);
    for (size_t cell = 0; taken.values != NULL && cell < matrix->rows * count; cell++) {
        taken.values[cell] = matrix_row(matrix, cell / count)[columns[cell % count]];
    }
    return taken;
}

/* Of two answers the plot needs only the second. One line runs through such items. */
static Status choose_plotted(Call *call, const LatentFit *fit, const LatentErrors *errors,
                             const char *const *all_names, LatentProfiles *profiles) {
    const LatentClasses *model = fit->model.parameters;
    const Codebook *codebook = &model->codebook;
    uint32_t *chosen = ARENA_ARRAY(call->arena, uint32_t, codebook->categories);
    const char **names = ARENA_ARRAY(call->arena, const char *, codebook->categories);
    bool *breaks = ARENA_ARRAY(call->arena, bool, codebook->categories);
    TRY(arena_check(call->arena, call->error));

    size_t count = 0;
    for (size_t item = 0; item < codebook->items; item++) {
        const bool binary = codebook_size(codebook, item) == 2;
        breaks[count] = item > 0 && !(binary && codebook_size(codebook, item - 1) == 2);
        for (size_t category = codebook->firsts[item] + binary;
             category < codebook->firsts[item + 1]; category++) {
            names[count] = all_names[category];
            chosen[count++] = (uint32_t)category;
        }
    }
    profiles->names = names;
    profiles->breaks = breaks;
    profiles->values = take_columns(&model->probabilities, chosen, count, call->arena);
    profiles->errors = take_columns(&errors->profiles, chosen, count, call->arena);
    return arena_check(call->arena, call->error);
}

/* Where every item has the same second answer, such as "yes", the axis names it once. */
static void shorten_names(const Space *space, const Codebook *codebook, LatentProfiles *profiles,
                          Arena *arena) {
    const char *answer = category_name(space, codebook, codebook->categories - 1, arena);
    for (size_t item = 0; item < codebook->items; item++) {
        if (codebook_size(codebook, item) != 2 ||
            !text_equal(category_name(space, codebook, 2 * item + 1, arena), answer)) {
            return;
        }
    }
    profiles->names = profiles->items;
    profiles->value_label = arena_format(arena, "probability of %s", answer);
}

Status items_report_probabilities(Call *call, const Space *space, const LatentFit *fit,
                                  const LatentErrors *errors, LatentProfiles *profiles) {
    const LatentClasses *model = fit->model.parameters;
    const Codebook *codebook = &model->codebook;
    ColumnList sources;
    const char **names = ARENA_ARRAY(call->arena, const char *, codebook->categories);
    TRY(find_sources(call, space, codebook, &sources));
    for (size_t category = 0; category < codebook->categories; category++) {
        names[category] = arena_format(call->arena, "%s=%s",
                                       sources.columns[(size_t)codebook->item_of[category]]->name,
                                       category_name(space, codebook, category, call->arena));
    }

    profiles->items = column_list_names(call->arena, &sources);
    TRY(arena_check(call->arena, call->error));
    report_texts(call->report, "items", profiles->items, sources.count);
    report_texts(call->report, "names", names, codebook->categories);
    report_matrix(call->report, "probabilities", &model->probabilities);
    if (errors->found) {
        report_matrix(call->report, "probabilities_se", &errors->profiles);
    }
    warn_of_boundary(call, fit);
    tabulate_probabilities(call, space, fit, errors, &sources);
    TRY(choose_plotted(call, fit, errors, names, profiles));
    shorten_names(space, codebook, profiles, call->arena);
    return STATUS_OK;
}

/* ---- Misfit */

static void report_patterns(Call *call, const Space *space, const LatentFit *fit,
                            const LcaMisfit *misfit) {
    Report *report = call->report;
    const double degrees = misfit->patterns - 1 - (double)fit->parameters;
    report_number(report, "df", degrees);
    report_number(report, "g_squared", misfit->g_squared);
    report_number(report, "chi_square", misfit->chi_square);
    if (degrees < 0) {
        report_warn(report,
                    "Too many parameters: %zu, where the %.0f possible patterns of answers can "
                    "settle %.0f at most. The model is not identified. Lower k, or add items.",
                    fit->parameters, misfit->patterns, misfit->patterns - 1);
        report_prose(report, PROSE_RESULTS,
                     "The model had negative degrees of freedom, and was not identified.");
        return;
    }
    if (!lca_is_identified(codebook_of(fit), fit->classes)) {
        report_warn(report,
                    "The model is not identified: these items are too few to tell %zu classes "
                    "apart, so other estimates fit as well and there are no standard errors. Lower "
                    "k, or add items.",
                    fit->classes);
        return;
    }

    const bool is_sampled = space->sample.weights != NULL && !sample_is_counted(&space->sample);
    if (degrees > 0 && !is_sampled && !isnan(misfit->g_squared) &&
        fit->rows >= ROWS_PER_PATTERN * misfit->patterns) {
        const char *p =
            prose_p(call->arena, distribution_chi_square_above(misfit->g_squared, degrees));
        report_say(report, "Against the table of all patterns, G-squared is %.2f on %.0f df, %s.",
                   misfit->g_squared, degrees, p);
        report_prose(report, PROSE_RESULTS,
                     "The likelihood-ratio statistic against the table of all patterns was %.2f on "
                     "%.0f degrees of freedom, %s.",
                     misfit->g_squared, degrees, p);
    }
}

/* Lists the pairs from the largest residual down. Returns how many pass chi-square's 95% point. */
static size_t tabulate_pairs(Call *call, const Codebook *codebook, const Matrix *residuals,
                             const uint32_t *order, const char *const *mentions) {
    const size_t items = residuals->rows;
    Grid *grid = report_grid(call->report, "residuals", "Largest bivariate residuals");
    grid_caption(grid, "Largest bivariate residuals",
                 "Pearson's statistic for the two items' table, over its degrees of freedom. It is "
                 "about 1 or less where the classes account for their association.");
    grid_column(grid, "item", GRID_TEXT, 0);
    grid_column(grid, "with", GRID_TEXT, 0);
    grid_column(grid, "residual", GRID_FIXED, 2);
    grid_column(grid, "df", GRID_COUNT, 0);
    grid_show_at_most(grid, PAIRS_SHOWN);

    size_t large = 0;
    for (size_t rank = 0; rank < items * items; rank++) {
        const size_t first = order[rank] / items;
        const size_t second = order[rank] % items;
        const double residual = residuals->values[order[rank]];
        const double degrees = (double)codebook_pair_degrees(codebook, first, second);
        if (first < second && isfinite(residual)) {
            large += distribution_chi_square_above(residual * degrees, degrees) < 0.05;
            grid_text(grid, mentions[first]);
            grid_text(grid, mentions[second]);
            grid_number(grid, residual);
            grid_number(grid, degrees);
        }
    }
    return large;
}

static Status report_pairs(Call *call, const Codebook *codebook, const ColumnList *sources,
                           const Matrix *residuals) {
    const size_t items = residuals->rows;
    SCRATCH(scratch);
    uint32_t *order = ARENA_ARRAY(scratch, uint32_t, items * items);
    const char *const *mentions = mention_columns(scratch, sources);
    TRY(arena_check(scratch, call->error));
    TRY(sort_order_falling(residuals->values, items * items, order, call->error));

    const size_t large = tabulate_pairs(call, codebook, residuals, order, mentions);
    const char *pairs = text_count(call->arena, items * (items - 1) / 2, "pair");
    report_matrix(call->report, "bivariate_residuals", residuals);
    const char *how_many = large > 0 ? prose_number(call->arena, large) : "none";
    report_say(call->report, "Within the classes, %s of the %s of items still go%s together.%s",
               how_many, pairs, large <= 1 ? "es" : "",
               large > 0 ? " The model supposes none, and may add classes to make up for it." : "");
    report_prose(call->report, PROSE_RESULTS,
                 "Of the %s of items, %s showed local dependence, by a bivariate residual beyond "
                 "the 95th percentile of chi-square.",
                 pairs, how_many);
    return STATUS_OK;
}

Status items_report_misfit(Call *call, const Space *space, const LatentFit *fit,
                           LatentProfiles *profiles) {
    ColumnList sources;
    LcaMisfit misfit;
    TRY(find_sources(call, space, codebook_of(fit), &sources));
    TRY(lca_misfit(fit, &space->sample, call->arena, &misfit, call->task));
    profiles->residuals = misfit.residuals;

    report_patterns(call, space, fit, &misfit);
    return misfit.residuals.rows > 1
               ? report_pairs(call, codebook_of(fit), &sources, &misfit.residuals)
               : STATUS_OK;
}
