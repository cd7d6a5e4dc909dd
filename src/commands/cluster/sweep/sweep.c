#include "base/limits.h"
#include "base/sort.h"
#include "fit_table.h"
#include "report.h"

static Status build_model(Call *call, const SweepPlan *plan, const SweepScore *scores,
                          SweepDetail *model) {
    const size_t count = plan->values.count;
    *model = (SweepDetail){
        .method = plan->method,
        .option = plan->option,
        .criterion_name = plan->fits[0].clusterer.criterion_name,
        .count = count,
        .values = plan->values.values,
        .variants = plan->variants,
        .varied = plan->varied,
        .order = ARENA_ARRAY(call->arena, uint32_t, count),
        .clusters = ARENA_ARRAY(call->arena, double, count),
        .noise = ARENA_ARRAY(call->arena, double, count),
        .criteria = ARENA_ARRAY(call->arena, double, count),
        .inertias = ARENA_ARRAY(call->arena, double, count),
        .silhouettes = ARENA_ARRAY(call->arena, double, count),
    };
    TRY(arena_check(call->arena, call->error));

    for (size_t index = 0; index < count; index++) {
        model->clusters[index] = (double)scores[index].clusters;
        model->noise[index] = (double)scores[index].noise;
        model->criteria[index] = scores[index].criterion;
        model->inertias[index] = scores[index].inertia;
        model->silhouettes[index] = scores[index].silhouette;
    }
    model->suggested =
        sweep_suggest(scores, count, plan->space.sample.matrix.rows, sweep_has_bic(model));
    return sort_order(model->values, count, model->order, call->error);
}

static Status run(Call *call) {
    const Command *method = command_find(call->language, call_text(call, "method"));
    if (method != NULL && method->sweep != NULL) {
        TRY(fit_table_refuse(call, &(SweepPlan){0}));
        return sweep_hand_over(call, method);
    }
    SweepPlan plan;
    TRY(sweep_plan(call, &plan));

    SweepScore *scores = ARENA_ARRAY(call->arena, SweepScore, plan.values.count);
    SweepDetail *model = ARENA_NEW(call->arena, SweepDetail);
    FitTable *table = fit_table_suits(&plan) ? ARENA_NEW(call->arena, FitTable) : NULL;
    TRY(arena_check(call->arena, call->error));
    if (table != NULL) {
        TRY(fit_table_build(call, &plan, scores, table));
    } else {
        TRY(fit_table_refuse(call, &plan));
        TRY(sweep_run(&plan.space.sample, plan.fits, plan.values.count, scores, call->task));
    }
    TRY(build_model(call, &plan, scores, model));

    Result *result;
    TRY(call_begin_result(call, &plan.space, &result));
    RESULT_KEEP(result, SweepDetail, model);
    call->facts.compared = plan.method->name;
    call->facts.varied = plan.option->name;
    if (table != NULL) {
        RESULT_KEEP(result, FitTable, table);
        result->plots = fit_table_plots(model, table);
        sweep_report_classes(call, model, scores, table);
    } else {
        result->plots = sweep_plots(model);
        sweep_report(call, &plan, model, scores);
    }
    return STATUS_OK;
}

static const char *const latent_methods[] = {"gmm", "lpa", "lca", NULL};

const Command command_sweep = {
    .name = "sweep",
    .menu = MENU_CLUSTER,
    .question = QUESTION_ANY_GROUPS,
    .topic = {.heading = "Comparison of solutions"},
    .shortcuts =
        (const Shortcut[]){
            {QUESTION_TYPES, "sweep lpa k=1..6", "How many profiles? The fit table", "sweep lpa"},
            {QUESTION_TYPES, "sweep lca k=1..6", "How many classes? The fit table", "sweep lca"},
            {QUESTION_ITEMS, "sweep factor", "How many factors? The fit table"},
            {0},
        },
    .summary = "Try a method over a range of values",
    .help =
        "Fits a clustering method at each value of k, or of any one of its numeric options, "
        "such as eps=0.2..1..0.1, and compares the fits by inertia, silhouette and BIC. Other "
        "options are passed to the method. The value that it suggests is only a guide. sweep "
        "factor n=1..8 sets the fit of each number of factors beside parallel analysis and "
        "Velicer's MAP. For lca, lpa and gmm it gives the table of fit that papers report, also "
        "across models, as with variances=equal,varying, and sets the classes against factor "
        "models.",
    .example = "sweep kmeans k=1..10",
    .quicker = "fewer values, or lower draws=",
    .keys =
        "k, silhouette, inertia, bic, cost, clusters, noise, option, suggested, collapsed, "
        "chi_square, df, rmsea, tli, map, components, factors, log_likelihood, parameters, aic, "
        "sabic, entropy, smallest, replicated, blrt_p, blrt_ratio, blrt_draws, blrt_starts, "
        "held_out, "
        "twins_held_out, favours, lead, lead_error, twin_lead, models, suggested_model, "
        "unidentified",
    .options =
        (const Option[]){
            {"method", OPTION_COMMAND, "The clustering method, or factor", "kmeans",
             .positional = true, .asked = true},
            {"k", OPTION_NUMBERS, "The numbers of clusters to try; 1..10 if nothing has a range",
             .least = 1, .most = LIMIT_CLUSTERS},
            {"blrt", OPTION_CHOICE, "Test each number of classes against one fewer, by bootstrap",
             .choices = CHOICES("yes", "no"), .methods = latent_methods},
            {"draws", OPTION_INTEGER, "How many draws for that test; by default up to 99",
             .least = BLRT_FEWEST_DRAWS, .most = LIMIT_REPLICATES, .step = 20, .folded = true,
             .methods = latent_methods},
            {"draw_init", OPTION_INTEGER, "Its starts, for data and draws alike; by default 8",
             .least = 1, .most = LIMIT_REPLICATES, .folded = true, .methods = latent_methods},
            {"dimension", OPTION_CHOICE, "Set the classes against factor models; yes by default",
             .choices = CHOICES("yes", "no"), .folded = true, .methods = latent_methods},
            OPTION_ON,
            OPTION_AS,
            {0},
        },
    .takes = TAKES_METRIC | TAKES_WEIGHTS | TAKES_CORRELATIONS,
    .passes_options = true,
    .role = ROLE_TEST,
    .run = run,
};
