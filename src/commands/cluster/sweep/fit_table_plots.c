#include "fit_table.h"
#include "plot/figure.h"

typedef double (*Measure)(const FitTable *table, size_t line);

static double sound(const FitTable *table, size_t line, double value) {
    return table->lines[line].fit.degenerate ? (double)NAN : value;
}

static double bic_of(const FitTable *table, size_t line) {
    return sound(table, line, table->lines[line].fit.bic);
}

static double sabic_of(const FitTable *table, size_t line) {
    return sound(table, line, table->lines[line].fit.sabic);
}

static double aic_of(const FitTable *table, size_t line) {
    return sound(table, line, table->lines[line].fit.aic);
}

static double entropy_of(const FitTable *table, size_t line) {
    return sound(table, line, table->lines[line].fit.entropy);
}

static double lead_of(const FitTable *table, size_t line) {
    const Contest *contest = fit_table_contest(table, line);
    return contest != NULL ? contest->lead : (double)NAN;
}

static double twin_lead_of(const FitTable *table, size_t line) {
    const Contest *contest = fit_table_contest(table, line);
    return contest != NULL ? contest->twin_lead : (double)NAN;
}

/* Through the lines of the same model as `member`. */
static Status add_curve(const PlotRequest *request, size_t member, Measure measure, PlotLine curve,
                        Figure *figure) {
    const SweepDetail *model = RESULT_DETAIL(request->result, SweepDetail);
    const FitTable *table = RESULT_DETAIL(request->result, FitTable);
    double *x = ARENA_ARRAY(figure->arena, double, model->count);
    double *y = ARENA_ARRAY(figure->arena, double, model->count);
    TRY(arena_check(figure->arena, &request->task->error));

    for (size_t rank = 0; rank < model->count; rank++) {
        if (sweep_same_variant(model, model->order[rank], member)) {
            x[curve.count] = model->values[model->order[rank]];
            y[curve.count++] = measure(table, model->order[rank]);
        }
    }
    curve.x.values = x;
    curve.y.values = y;
    curve.dotted = true;
    figure_add_line(figure, &curve);
    return STATUS_OK;
}

/* A curve for each model; or of a lone model, one for each of the `measures`. */
static Status draw_curves(const PlotRequest *request, const char *reading, const Measure *measures,
                          const char *const *names, size_t count, Figure *figure) {
    const SweepDetail *model = RESULT_DETAIL(request->result, SweepDetail);
    figure->title = arena_format(figure->arena, "%s: %s", model->method->name, reading);
    figure->x.label = "k";
    figure->x.whole = true;
    figure->legend_title = model->varied;

    for (size_t index = 0; model->variants == NULL && index < count; index++) {
        const PlotLine curve = {.group = index + 1, .name = count > 1 ? names[index] : NULL};
        TRY(add_curve(request, 0, measures[index], curve, figure));
    }
    for (size_t line = 0, group = 0; model->variants != NULL && line < model->count; line++) {
        if (line == 0 || !sweep_same_variant(model, line - 1, line)) {
            const PlotLine curve = {.group = ++group, .name = model->variants[line]->values};
            TRY(add_curve(request, line, measures[0], curve, figure));
        }
    }
    return STATUS_OK;
}

static Status draw_criteria(const PlotRequest *request, Figure *figure) {
    const SweepDetail *model = RESULT_DETAIL(request->result, SweepDetail);
    figure->y.label = model->variants != NULL ? "BIC" : "information criterion";
    figure_add_rule(figure, &(PlotRule){.at = sweep_suggested_value(model),
                                        .vertical = true,
                                        .label = "lowest BIC (a guide)"});
    sweep_note_collapses(model, figure);
    return draw_curves(request, "lower is better", (Measure[]){bic_of, sabic_of, aic_of},
                       CHOICES("BIC", "SABIC", "AIC"), 3, figure);
}

static Status draw_entropy(const PlotRequest *request, Figure *figure) {
    figure->y = (PlotAxis){.label = "entropy", .high = 1};
    return draw_curves(request, "at 1, every row's class is certain", (Measure[]){entropy_of}, NULL,
                       1, figure);
}

static Status draw_leads(const PlotRequest *request, Figure *figure) {
    const FitTable *table = RESULT_DETAIL(request->result, FitTable);
    const Dimensions *dimensions = &table->class_comparison.dimensions;
    if (fit_table_contest(table, 0) == NULL) {
        figure_add_note(figure, "The classes were not set against factor models");
        return STATUS_OK;
    }
    figure->y.label = "lead in held-out log-likelihood per row";
    figure->y.from_zero = true;
    figure_add_rule(figure, &(PlotRule){.label = class_comparison_rival_words(
                                            dimensions, dimensions->best, figure->arena)});
    return draw_curves(request, "above the line, classes predict better",
                       (Measure[]){lead_of, twin_lead_of}, CHOICES("data", "twins"), 2, figure);
}

const PlotKind *fit_table_plots(const SweepDetail *model, const FitTable *table) {
    static const Legend criteria = {.caption = "Information criteria of each solution tried",
                                    .note = "Lower is better.",
                                    .height = 3};
    static const Legend leads = {
        .caption = "Lead of each solution over the best model without classes, in held-out rows",
        .note = "Twins have the data's marginals and correlations, and no groups.",
        .height = 3};
    static const Legend entropy = {.caption = "Entropy of each solution tried", .height = 3};
    static const Legend widths = {.caption = "Mean silhouette width of each solution tried",
                                  .height = 3};
    static const Legend spread = {.caption = "Spread within the clusters of each solution tried",
                                  .height = 3};
    static const PlotKind plain[] = {{"bic", draw_criteria, &criteria},
                                     {"held_out", draw_leads, &leads},
                                     {"entropy", draw_entropy, &entropy},
                                     {0}};
    static const PlotKind with_distances[] = {
        {"bic", draw_criteria, &criteria},    {"held_out", draw_leads, &leads},
        {"entropy", draw_entropy, &entropy},  {"silhouette", sweep_draw_silhouettes, &widths},
        {"elbow", sweep_draw_elbow, &spread}, {0}};
    return table->has_silhouettes && model->variants == NULL ? with_distances : plain;
}
