#include "base/elementary.h"
#include "base/macros.h"
#include "base/text.h"
#include "predictors.h"
#include "session/resolve.h"
#include "writeup/prose.h"

enum {
    LINES_SHOWN = 30,
    NAMES_LISTED = 6,
    MOST_PANELS = 6,
    MOST_RATIOS_IN_WORDS = 8,
};

static const double usual_level = 0.05;

/* "age", or "sex: male". */
static const char *term_words(const Covariate *covariate, size_t term, const char *name,
                              const char *(*mark)(Arena *, const char *), Arena *arena) {
    return covariate->levels == NULL
               ? name
               : arena_format(arena, "%s: %s", name,
                              mark(arena, covariate->levels[term - covariate->first + 1]));
}

static const Covariate *covariate_of(const Predictors *predictors, size_t term) {
    const Covariate *covariate = predictors->covariates;
    while (term >= covariate->first + covariate->count) {
        covariate++;
    }
    return covariate;
}

static const char *mention_term(const Predictors *predictors, size_t term, Arena *arena) {
    const Covariate *covariate = covariate_of(predictors, term);
    return term_words(covariate, term, mention_column(arena, covariate->column), mention_text,
                      arena);
}

/* ---- For programs */

static void record_coefficients(Call *call, const Regression *regression) {
    static const char *const keys[] = {"odds_ratios", "low",          "high",
                                       "p_values",    "coefficients", "standard_errors"};
    const Matrix table = matrix_create(call->arena, regression->contrasts, regression->terms);
    for (size_t key = 0; table.values != NULL && key < COUNT_OF(keys); key++) {
        for (size_t cell = 0; cell < table.rows * table.columns; cell++) {
            const Coefficient *slope =
                predictors_coefficient(regression, cell / table.columns, cell % table.columns);
            const double values[] = {real_exp(slope->value), real_exp(slope->low),
                                     real_exp(slope->high),  slope->p,
                                     slope->value,           slope->error};
            table.values[cell] = values[key];
        }
        report_matrix(call->report, keys[key], &table);
    }
}

static void record_tests(Call *call, const Predictors *predictors) {
    Value *records = NULL;
    size_t count = 0;
    for (size_t index = 0; index < predictors->count; index++) {
        const Covariate *covariate = &predictors->covariates[index];
        const Value values[] = {value_text(call->arena, "name", covariate->column->name),
                                value_number("statistic", covariate->test.statistic),
                                value_number("df", covariate->test.degrees),
                                value_number("p", covariate->test.p)};
        ARENA_APPEND(call->arena, records, count,
                     value_record(call->arena, NULL, values, COUNT_OF(values)));
    }
    report_value(call->report, value_list(call->arena, "tests", records, count));

    const JointTest *overall = &predictors->regression.overall;
    report_number(call->report, "statistic", overall->statistic);
    report_number(call->report, "df", overall->degrees);
    report_number(call->report, "p", overall->p);
}

static void record(Call *call, const Predictors *predictors) {
    const Regression *regression = &predictors->regression;
    Report *report = call->report;
    const char **names = ARENA_ARRAY(call->arena, const char *, regression->terms);
    size_t *labels = ARENA_ARRAY(call->arena, size_t, regression->contrasts);
    double *intercepts = ARENA_ARRAY(call->arena, double, regression->contrasts);
    if (names == NULL || labels == NULL || intercepts == NULL) {
        return;
    }
    for (size_t term = 0; term < regression->terms; term++) {
        names[term] = mention_plain(call->arena, mention_term(predictors, term, call->arena));
    }
    for (size_t contrast = 0; contrast < regression->contrasts; contrast++) {
        labels[contrast] = predictors_label(predictors, contrast);
        intercepts[contrast] =
            predictors_coefficient(regression, contrast, regression->terms)->value;
    }

    record_coefficients(call, regression);
    report_numbers(report, "intercepts", intercepts, regression->contrasts);
    report_sizes(report, "clusters", labels, regression->contrasts);
    report_texts(report, "names", names, regression->terms);
    report_count(report, "reference", predictors->reference);
    record_tests(call, predictors);
    report_number(report, "log_likelihood", regression->log_likelihood);
    report_count(report, "rows", predictors->rows);
    report_value(
        report, value_truth("corrected", membership_is_uncertain(&predictors->members.membership)));
    report_value(report, value_truth("converged", regression->converged));
}

/* ---- For people */

static const char *test_words(const JointTest *test, Arena *arena) {
    return arena_format(arena, "chi-square(%.0f) = %.2f, %s", test->degrees, test->statistic,
                        prose_p(arena, test->p));
}

static void say_finding(Call *call, const Predictors *predictors) {
    const char **clear = NULL;
    size_t count = 0;
    const char **untested = NULL;
    size_t untested_count = 0;
    for (size_t index = 0; index < predictors->count; index++) {
        const Covariate *covariate = &predictors->covariates[index];
        if (isnan(covariate->test.p)) {
            ARENA_APPEND(call->arena, untested, untested_count,
                         mention_column(call->arena, covariate->column));
        } else if (covariate->test.p < usual_level) {
            ARENA_APPEND(call->arena, clear, count, mention_column(call->arena, covariate->column));
        }
    }

    const char *groups = predictors->members.side.judged.mention;
    if (count > 0) {
        report_say(call->report, "%s predict%s the groups of %s (p < .05).",
                   text_list(call->arena, clear, count, "and", NAMES_LISTED), count > 1 ? "" : "s",
                   groups);
        if (predictors->count > 1) {
            report_say(call->report, "Each was tested with the others held equal.");
        }
        if (untested_count > 0) {
            report_say(call->report, "%s could not be tested, and may predict them too.",
                       text_list(call->arena, untested, untested_count, "and", NAMES_LISTED));
        }
    } else if (untested_count == 0) {
        report_say(call->report, "No column clearly predicts the groups of %s.", groups);
    } else {
        report_say(call->report, "Some values rule out a group of %s altogether.", groups);
    }

    const JointTest *overall = &predictors->regression.overall;
    const char *kind = membership_has_sampling_weights(&predictors->members.membership)
                           ? "Wald"
                           : "likelihood-ratio";
    if (!isnan(overall->p)) {
        report_say(call->report, "All together, in %s: %s %s.",
                   text_count(call->arena, predictors->rows, "row"), kind,
                   test_words(overall, call->arena));
        report_prose(call->report, PROSE_RESULTS,
                     "The test of all the predictors of %s (n = %s) gave a %s %s.",
                     members_phrase(call, &predictors->members),
                     number_grouped(predictors->rows).text, kind, test_words(overall, call->arena));
    }
}

static void tabulate_ratios(Call *call, const Predictors *predictors) {
    const Members *members = &predictors->members;
    const Regression *regression = &predictors->regression;
    Grid *grid = report_grid(call->report, "odds_ratios",
                             arena_format(call->arena, "Odds of each group against group %s",
                                          members_mention(call, members, predictors->reference)));
    grid_caption(grid,
                 arena_format(call->arena, "Odds of membership against %s",
                              members_prose_name(call, members, predictors->reference)),
                 "B is the log odds ratio (OR), for one unit more of a number, or for a category "
                 "against its variable's first. A blank line has no finite estimate.");
    grid_column(grid, judged_heading(call->arena, &members->side.judged), GRID_TEXT, 0);
    grid_column(grid, "predictor", GRID_TEXT, 0);
    grid_column(grid, "B", GRID_FIXED, 3);
    grid_column(grid, "SE", GRID_FIXED, 3);
    grid_column(grid, "OR", GRID_FIXED, 3);
    grid_column(grid, "95% from", GRID_FIXED, 3);
    grid_column(grid, "to", GRID_FIXED, 3);
    grid_column(grid, "p", GRID_P, 3);
    grid_show_at_most(grid, LINES_SHOWN);

    for (size_t contrast = 0; contrast < regression->contrasts; contrast++) {
        for (size_t term = 0; term < regression->terms; term++) {
            const Coefficient *slope = predictors_coefficient(regression, contrast, term);
            const double cells[] = {slope->value,           slope->error,
                                    real_exp(slope->value), real_exp(slope->low),
                                    real_exp(slope->high),  slope->p};
            grid_text(grid, members_mention(call, members, predictors_label(predictors, contrast)));
            grid_text(grid, mention_term(predictors, term, call->arena));
            grid_numbers(grid, cells, COUNT_OF(cells));
        }
    }
}

static void tabulate_tests(Call *call, const Predictors *predictors) {
    Grid *grid = report_grid(call->report, "tests", "Each predictor, across all the groups");
    grid_caption(grid, "Wald tests of each predictor of membership", NULL);
    grid_column(grid, "predictor", GRID_TEXT, 0);
    grid_column(grid, "against", GRID_TEXT, 0);
    grid_column(grid, "chi-square", GRID_FIXED, 2);
    grid_column(grid, "df", GRID_COUNT, 0);
    grid_column(grid, "p", GRID_P, 3);
    grid_show_at_most(grid, LINES_SHOWN);

    for (size_t index = 0; index < predictors->count; index++) {
        const Covariate *covariate = &predictors->covariates[index];
        const JointTest *test = &covariate->test;
        grid_text(grid, mention_column(call->arena, covariate->column));
        grid_text(grid, covariate->levels != NULL ? mention_text(call->arena, covariate->levels[0])
                                                  : "one unit less");
        grid_numbers(grid, (double[]){test->statistic, test->degrees, test->p}, 3);
    }
}

static void warn_of_separation(Call *call, const Predictors *predictors) {
    const Regression *regression = &predictors->regression;
    const char **terms = NULL;
    size_t count = 0;
    for (size_t term = 0; term < regression->terms; term++) {
        bool unbounded = false;
        for (size_t contrast = 0; contrast < regression->contrasts; contrast++) {
            unbounded |= isnan(predictors_coefficient(regression, contrast, term)->value);
        }
        if (unbounded) {
            ARENA_APPEND(call->arena, terms, count, mention_term(predictors, term, call->arena));
        }
    }

    report_value(call->report, value_truth("separated", count > 0));
    if (count > 0) {
        report_warn(
            call->report,
            "Separation: %s %s some group out, or in, altogether, so the odds ratio is zero "
            "or infinite and is left blank. Merge rare categories with recode, leave the "
            "column out, or compare the groups on it with outcome.",
            text_list(call->arena, terms, count, "and", NAMES_LISTED),
            count > 1 ? "rule" : "rules");
        report_prose(call->report, PROSE_RESULTS,
                     "Because of separation, some odds ratios of %s had no finite estimate.",
                     prose_list(call->arena, terms, count));
    } else if (!regression->converged) {
        report_warn(call->report, "The regression did not converge, so its ratios are not to be "
                                  "trusted. Choose fewer columns.");
    }
}

static void write_up_ratios(Call *call, const Predictors *predictors) {
    const Regression *regression = &predictors->regression;
    const size_t count = regression->contrasts * regression->terms;
    const char *ratios[MOST_RATIOS_IN_WORDS];
    size_t listed = 0;
    for (size_t index = 0; count <= MOST_RATIOS_IN_WORDS && index < count; index++) {
        const size_t contrast = index / regression->terms;
        const size_t term = index % regression->terms;
        const Coefficient *slope = predictors_coefficient(regression, contrast, term);
        if (!isnan(slope->value)) {
            ratios[listed++] =
                arena_format(call->arena, "%.2f [%.2f, %.2f] for %s in %s", real_exp(slope->value),
                             real_exp(slope->low), real_exp(slope->high),
                             mention_term(predictors, term, call->arena),
                             members_prose_name(call, &predictors->members,
                                                predictors_label(predictors, contrast)));
        }
    }
    if (listed > 0) {
        report_prose(call->report, PROSE_RESULTS,
                     "Against %s, the odds ratio [95%% confidence interval] was %s.",
                     members_prose_name(call, &predictors->members, predictors->reference),
                     prose_list(call->arena, ratios, listed));
    }
}

static void write_up_method(Call *call, const Predictors *predictors) {
    const bool corrected = membership_is_uncertain(&predictors->members.membership);
    const char **names = NULL;
    size_t count = 0;
    for (size_t index = 0; index < predictors->count; index++) {
        ARENA_APPEND(call->arena, names, count,
                     mention_column(call->arena, predictors->covariates[index].column));
    }
    report_prose(call->report, PROSE_ANALYSIS,
                 "Membership of %s was regressed on %s by multinomial logistic regression%s%s.",
                 members_phrase(call, &predictors->members), prose_list(call->arena, names, count),
                 predictors->incomplete > 0 ? ", in the rows that had every predictor" : "",
                 corrected ? ", with the three-step maximum-likelihood correction for "
                             "classification error (Vermunt, 2010)"
                           : "");
    if (corrected) {
        report_aside(call->report,
                     "The ratios allow for uncertain membership (three-step maximum likelihood).");
        report_cite(call->report,
                    "Vermunt, J. K. (2010). Latent class modeling with covariates: Two improved "
                    "three-step approaches. *Political Analysis, 18*(4), 450-469.");
    }
}

void predictors_report(Call *call, const Predictors *predictors) {
    record(call, predictors);
    say_finding(call, predictors);
    tabulate_ratios(call, predictors);
    tabulate_tests(call, predictors);
    write_up_ratios(call, predictors);
    warn_of_separation(call, predictors);
    write_up_method(call, predictors);
    if (predictors->incomplete > 0) {
        report_aside(call->report, "Left out for lacking a predictor: %s.",
                     text_count(call->arena, predictors->incomplete, "row"));
    }
}

/* ---- The plot */

static void draw_contrast(const PlotRequest *request, const Predictors *predictors, size_t contrast,
                          Figure *panel) {
    const size_t label = predictors_label(predictors, contrast);
    panel->title = arena_format(
        panel->arena, "%s against %s",
        members_name(request->state, &predictors->members, label, panel->arena),
        members_name(request->state, &predictors->members, predictors->reference, panel->arena));
    panel->x = (PlotAxis){.label = "odds ratio", .kind = AXIS_LOG};
    figure_add_rule(panel, &(PlotRule){.at = 0, .vertical = true});

    for (size_t term = 0; term < predictors->regression.terms; term++) {
        const Coefficient *slope = predictors_coefficient(&predictors->regression, contrast, term);
        figure_add_interval(panel, &(PlotInterval){.at = (double)term,
                                                   .low = slope->low / M_LN10,
                                                   .high = slope->high / M_LN10,
                                                   .middle = (double)NAN,
                                                   .horizontal = true,
                                                   .ink = palette_group(label)});
        figure_add_marker(
            panel, &(PlotMarker){.x = slope->value / M_LN10, .y = (double)term, .group = label});
    }
}

static Status draw_odds(const PlotRequest *request, Figure *figure) {
    const Predictors *predictors = RESULT_DETAIL(request->result, Predictors);
    const Regression *regression = &predictors->regression;
    const char **names = ARENA_ARRAY(figure->arena, const char *, regression->terms);
    TRY(arena_check(figure->arena, &request->task->error));
    for (size_t term = 0; term < regression->terms; term++) {
        const Covariate *covariate = covariate_of(predictors, term);
        names[term] = term_words(covariate, term,
                                 resolve_name(request->state, covariate->column, figure->arena),
                                 arena_text, figure->arena);
    }

    for (size_t contrast = 0; contrast < regression->contrasts; contrast++) {
        Figure panel = {.arena = figure->arena};
        draw_contrast(request, predictors, contrast, &panel);
        figure_name_axis(&panel, &panel.y, names, regression->terms);
        figure_add_panel(figure, &panel);
    }
    figure->most_panels = MOST_PANELS;
    figure->title = "What predicts each group, with 95% intervals";
    figure->shared_axes = true;
    return STATUS_OK;
}

static const Legend odds_legend = {
    .caption = "Odds ratios of membership, with 95% confidence intervals",
    .note = "To the right of the line, a predictor makes the group likelier than the reference.",
};

const PlotKind predictors_plots[] = {{"odds", draw_odds, &odds_legend}, {0}};
