#include "learn/cluster/outliers.h"

#include "../distances.h"
#include "base/limits.h"
#include "base/macros.h"
#include "base/text.h"
#include "commands/graphs.h"
#include "num/quantile.h"
#include "outliers_report.h"
#include "session/space.h"
#include "writeup/prose.h"

enum {
    USUAL_NEIGHBOURS = 20,
    ROWS_PER_FEATURE = 5,
};

/* Measurements that are merely rounded stay below this; answers on short scales do not. */
static const double many_ties = 0.25;

static const double many_filled = 0.05; /* of the rows */

typedef enum Method {
    METHOD_MAHALANOBIS,
    METHOD_LOF,
    METHOD_ISOLATION,
} Method;

static void note_covariance(Call *call, const Space *space, const MahalanobisNotes *notes) {
    const Matrix *matrix = &space->sample.matrix;
    const char **names = ARENA_ARRAY(call->arena, const char *, matrix->columns);
    size_t count = 0;
    for (size_t column = 0; names != NULL && column < matrix->columns; column++) {
        if (notes->redundant[column]) {
            names[count++] = space_mention(space, column, call->arena);
        }
    }
    if (count > 0) {
        report_warn(call->report,
                    "The covariance is singular, with rank %zu, because the other features "
                    "determine %s. Distances were measured on those others, which loses nothing.",
                    notes->rank, text_list(call->arena, names, count, "and", 5));
    }
    if (notes->widened) {
        report_warn(call->report,
                    "So many rows share a value or an exact relation that their covariance is "
                    "singular. The estimate rests on %.0f%% of the rows instead, so it is less "
                    "robust. method=isolation has no such trouble.",
                    100 * (double)notes->support / (double)matrix->rows);
    }
    if (matrix->rows < ROWS_PER_FEATURE * notes->rank) {
        report_warn(call->report,
                    "With fewer than %d rows for each feature, the covariance is unsteady, so "
                    "only extreme rows can stand out. Use fewer features.",
                    ROWS_PER_FEATURE);
    }
}

static Status run_mahalanobis(Call *call, const Space *space, OutlierDetail *model) {
    const MahalanobisOptions options = {
        .support_fraction =
            call_has(call, "support_fraction") ? call_number(call, "support_fraction") : 0,
        .alpha = call_number(call, "alpha"),
        .seed = call_seed(call),
    };
    MahalanobisNotes notes;
    TRY(outliers_mahalanobis(&space->sample.matrix, &options, call_size(call, "n"), call->arena,
                             &model->outliers, &notes, call->task));
    note_covariance(call, space, &notes);

    const bool robust = notes.support < space->sample.matrix.rows;
    model->score_name =
        robust ? "squared robust Mahalanobis distance" : "squared Mahalanobis distance";
    const char *alpha = call_text(call, "alpha"); /* said without its leading zero */
    model->rule =
        arena_format(call->arena, "p < %s in normal data, by %s", alpha + (alpha[0] == '0'),
                     robust ? "Hotelling's T-squared distribution" : "a scaled beta distribution");
    model->baseline = "given their other values";
    model->excess = "This limit assumes one bell-shaped cloud, and the features more likely have "
                    "groups or skew; compare with method=lof.";
    model->method = model->score_name;
    if (robust) {
        model->method =
            arena_format(call->arena,
                         "squared Mahalanobis distance from the reweighted minimum "
                         "covariance determinant estimate (Rousseeuw & Van Driessen, "
                         "1999), with a support of %s and seed %s",
                         text_count(call->arena, notes.support, "row"), call_text(call, "seed"));
        report_cite(call->report,
                    "Rousseeuw, P. J., & Van Driessen, K. (1999). A fast algorithm for the minimum "
                    "covariance determinant estimator. *Technometrics, 41*(3), 212-223.");
    }
    return STATUS_OK;
}

static void note_neighbours(Call *call, const LocalNotes *notes, OutlierDetail *model) {
    if (notes->among_fuller) {
        model->method = arena_format(call->arena,
                                     "%s. Unlike in the original method, neighbours were sought "
                                     "only among rows with at least as many values, or else among "
                                     "the fullest rows",
                                     model->method);
        model->rule = "in normal data with the same missing cells, about 1% of the fuller rows "
                      "pass that, and no greater share of all rows";
        report_aside(call->report,
                     "Rows with few values are near to many by chance. So, unlike in the usual "
                     "local outlier factor, neighbours were sought only among rows with at least "
                     "as many values, or the fullest. A sparse row is less likely to be flagged.");
    }
    if (notes->tied_share >= many_ties) {
        report_warn(
            call->report,
            "Ties make these scores fragile: %.0f%% of the distances to neighbours were the "
            "same as another. The limit assumes none, and another program could break them "
            "differently. Scale scores tie less than single items do.",
            100 * notes->tied_share);
    }
}

static Status run_local(Call *call, const Space *space, OutlierDetail *model) {
    const size_t others = space->sample.matrix.rows - 1;
    const size_t k = call_has(call, "n_neighbors") ? call_size(call, "n_neighbors")
                                                   : size_min(USUAL_NEIGHBOURS, (others + 1) / 2);
    if (k > others) {
        return FAIL(call->error, "n_neighbors=%zu is too many: each row has only %zu others.", k,
                    others);
    }
    if (!call_has(call, "n_neighbors") && k < USUAL_NEIGHBOURS) {
        report_warn(call->report, "With so few rows, n_neighbors was lowered from %d to %zu.",
                    USUAL_NEIGHBOURS, k);
    }
    call_settle_number(call, "n_neighbors", (double)k);

    LocalOptions options = {.k = k, .seed = call_seed(call), .exact = graphs_want_exact(call)};
    LocalNotes notes;
    TRY(call_metric(call, space, &options.metric));
    TRY(outliers_local(&space->sample.matrix, &options, call_size(call, "n"), call->arena,
                       &model->outliers, &notes, call->task));

    model->score_name = "local outlier factor";
    model->baseline = "beside their neighbours";
    model->excess = "More likely some rows are packed far more tightly than normal data, as at the "
                    "floor of a scale, and the others look sparse beside them.";
    model->rule = "about 1% of normal data pass that";
    model->method =
        arena_format(call->arena, "local outlier factor (Breunig et al., 2000), from %s by %s",
                     prose_count(call->arena, k, "neighbour"),
                     prose_distances(call->arena, space, options.metric));
    note_neighbours(call, &notes, model);
    report_cite(call->report,
                "Breunig, M. M., Kriegel, H.-P., Ng, R. T., & Sander, J. (2000). LOF: Identifying "
                "density-based local outliers. In *Proceedings of the 2000 ACM SIGMOD "
                "International Conference on Management of Data* (pp. 93-104). ACM.");
    return STATUS_OK;
}

static Status run_isolation(Call *call, const Space *space, OutlierDetail *model) {
    const IsolationOptions options = {
        .trees = call_size(call, "n_estimators"),
        .sample = size_min(call_size(call, "max_samples"), space->sample.matrix.rows),
        .seed = call_seed(call),
    };
    TRY(outliers_isolation(&space->sample.matrix, &options, call_size(call, "n"), call->arena,
                           &model->outliers, call->task));

    model->score_name = "isolation score";
    model->baseline = "beside all rows";
    model->excess = "More likely the features have groups or skew.";
    model->rule = "about 1% of normal data pass such a limit";
    model->method = arena_format(
        call->arena, "isolation forest score (Liu et al., 2008), from %s of %s each with seed %s",
        text_count(call->arena, options.trees, "tree"),
        text_count(call->arena, options.sample, "row"), call_text(call, "seed"));
    report_cite(call->report,
                "Liu, F. T., Ting, K. M., & Zhou, Z.-H. (2008). Isolation forest. In *2008 Eighth "
                "IEEE International Conference on Data Mining* (pp. 413-422). IEEE.");
    return STATUS_OK;
}

/* A filled cell is at the centre of its column, so such rows crowd, and the others stand out. */
static void note_fills(Call *call, const Space *space, OutlierDetail *model) {
    const Features *features = space->features;
    if (features == NULL || features->fills == NULL ||
        (double)features->incomplete_rows <= many_filled * (double)space->sample.matrix.rows) {
        return;
    }
    model->rule = arena_format(call->arena, "%s, but only if no values are filled in", model->rule);
    report_warn(call->report,
                "Values were filled in for %s, so the limit may flag far more than its share. To "
                "allow for missing cells, use missing=keep with method=lof.",
                text_count(call->arena, features->incomplete_rows, "row"));
}

static Status choose_threshold(Call *call, const Space *space, OutlierDetail *model) {
    SCRATCH(scratch);
    const size_t rows = space->sample.matrix.rows;
    if (call_has(call, "threshold")) {
        model->outliers.threshold = call_number(call, "threshold");
        model->rule = "the limit that was set";
        model->excess = "Set a higher threshold.";
    } else if (call_has(call, "contamination")) {
        const double share = call_number(call, "contamination");
        double *scores = ARENA_COPY(scratch, double, model->outliers.scores, rows);
        TRY(arena_check(scratch, call->error));
        model->outliers.threshold = quantile_select(scores, rows, 1 - share);
        model->rule = arena_format(call->arena, "the highest %s%%", number_brief(100 * share).text);
        model->excess = "Set a lower contamination.";
    } else {
        note_fills(call, space, model);
    }
    return STATUS_OK;
}

/* Only the local outlier factor works from distances, so it serves whatever needs them. */
static Status choose_method(Call *call, const Space *space, Method *method) {
    const Metric chosen = call_given(call, "metric") ? (Metric)call_choice(call, "metric")
                                                     : space_usual_metric(space);
    if (!call_given(call, "method") && metric_is_general(chosen)) {
        call_settle_text(call, "method", "lof");
    }
    *method = (Method)call_choice(call, "method");
    if (*method == METHOD_LOF) {
        return STATUS_OK;
    }
    TRY(sample_require(&space->sample, TAKES_NO_MORE,
                       arena_format(call->arena, "outliers method=%s", call_text(call, "method")),
                       call->error));
    if (chosen != METRIC_EUCLIDEAN) {
        return FAIL(call->error, "Only method=lof takes %s. Choose that, or leave it out.",
                    call_given(call, "metric") ? "a metric" : "categories");
    }
    return STATUS_OK;
}

static Status run(Call *call) {
    Space space;
    Method method;
    TRY(call_space(call, &space));
    TRY(choose_method(call, &space, &method));
    if (space.sample.matrix.rows < 3) {
        return FAIL(call->error, "A row can only stand out among 3 or more, and there %s.",
                    space.sample.matrix.rows == 1 ? "is 1" : "are 2");
    }
    OutlierDetail *model = ARENA_NEW(call->arena, OutlierDetail);
    TRY(arena_check(call->arena, call->error));

    TRY(method == METHOD_MAHALANOBIS ? run_mahalanobis(call, &space, model)
        : method == METHOD_LOF       ? run_local(call, &space, model)
                                     : run_isolation(call, &space, model));
    TRY(choose_threshold(call, &space, model));
    TRY(outliers_keep(call, &space, model));
    call->result->model = outliers_model(&model->outliers, call->arena);
    graphs_write_up_search(call->report, model->outliers.approximate);
    return STATUS_OK;
}

const Command command_outliers = {
    .name = "outliers",
    .menu = MENU_CLUSTER,
    .question = QUESTION_ODD_ROWS,
    .topic = {.heading = "Outliers", .method = "outlier"},
    .summary = "Odd rows: the most unusual, and why",
    .help = "Scores each row in the column NAME, higher for more unusual, and lists the highest "
            "with the columns that set them apart. mahalanobis measures the distance from the "
            "bulk of the rows, allowing for correlations; lof compares a row's density with its "
            "neighbours'; isolation counts the random splits that cut it off. NAME.flag is 1 for "
            "the flagged rows. Nothing is removed.",
    .example = "outliers method=lof",
    .quicker = "method=isolation",
    .keys = "flagged, threshold, rows, scores, approximate_neighbors",
    .options =
        (const Option[]){
            {"method", OPTION_CHOICE, "How to score the rows", "mahalanobis",
             .choices = CHOICES("mahalanobis", "lof", "isolation")},
            {"n", OPTION_INTEGER, "How many rows to list", "10", .least = 1,
             .most = LIMIT_LIST_ITEMS},
            {"threshold", OPTION_NUMBER, "Flag scores above this, not the method's own limit",
             .excludes = "contamination"},
            {"contamination", OPTION_NUMBER, "Flag this share of the rows instead", .most = 0.5,
             .above_least = true, .excludes = "threshold"},
            {"alpha", OPTION_NUMBER, "mahalanobis: the chance of flagging an ordinary row", "0.001",
             .least = 1e-12, .most = 0.5, .folded = true},
            {"support_fraction", OPTION_NUMBER,
             "mahalanobis: the share of rows to trust, by default 0.75; 1 is the classical "
             "distance",
             .least = 0.5, .most = 1, .step = 0.05, .folded = true},
            {"n_neighbors", OPTION_INTEGER, "lof: how many neighbours; by default 20", .least = 1,
             .most = LIMIT_ROWS, .folded = true},
            OPTION_METRIC,
            OPTION_EXACT,
            {"n_estimators", OPTION_INTEGER, "isolation: how many trees", "100", .least = 1,
             .most = LIMIT_REPLICATES, .folded = true},
            {"max_samples", OPTION_INTEGER, "isolation: rows for each tree", "256", .least = 2,
             .most = 65536, .folded = true},
            OPTION_SEED,
            OPTION_ON,
            OPTION_AS,
            {0},
        },
    .checks = CHECK_OUTLIERS,
    .takes = TAKES_METRIC,
    .run = run,
    .model = &mahalanobis_model_type,
};
