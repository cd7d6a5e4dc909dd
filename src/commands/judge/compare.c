#include "base/text.h"
#include "commands/circular.h"
#include "commands/congruences.h"
#include "crossed.h"
#include "writeup/prose.h"

typedef struct Comparison {
    Crossed crossed;
    double ari;
    double ami;
    double kept;
    bool circular;
} Comparison;

static Status draw_table(const PlotRequest *request, Figure *figure) {
    const Comparison *comparison = RESULT_DETAIL(request->result, Comparison);
    const CrossedSide *sides = comparison->crossed.sides;
    figure->title =
        arena_format(figure->arena, "%s against %s: ARI %s",
                     judged_present_name(request->state, &sides[0].judged, figure->arena),
                     judged_present_name(request->state, &sides[1].judged, figure->arena),
                     number_bounded(comparison->ari, 3).text);
    if (comparison->circular) {
        figure_add_note(figure, "circular: one of these built the other");
    }
    return crossed_draw(request, &comparison->crossed, NULL, figure);
}

static const Legend table_legend = {
    .caption = "Rows shared by each pair of groups",
};

static const PlotKind plots[] = {{"table", draw_table, &table_legend}, {0}};

#define ABOVE_CHANCE 0.05

typedef struct Extent {
    double least_ari;
    const char *present;
    const char *past;
} Extent;

/* The ARI of many groups against few is near 0 even if they nest, so chance needs a low AMI too. */
static const Extent *extent_of(const Comparison *comparison) {
    static const Extent extents[] = {
        {1, "divide the rows in exactly the same way", "divided the rows in exactly the same way"},
        {0.8, "agree closely", "agreed closely"},
        {0.4, "agree in part", "agreed in part"},
        {ABOVE_CHANCE, "agree only a little", "agreed only a little"},
        {-HUGE_VAL, "agree hardly more than chance would have it",
         "agreed hardly more than by chance"},
    };
    const double ari = fmax(comparison->ari, fmin(comparison->ami, ABOVE_CHANCE));
    const Extent *extent = extents;
    while (ari < extent->least_ari) {
        extent++;
    }
    return extent;
}

/* At the start of a sentence. */
static const char *opening_mention(const Judged *judged, Arena *arena) {
    return judged->result != NULL
               ? mention_column_as(arena, judged->column,
                                   prose_capitalised(arena, judged_prose(arena, judged)))
               : judged->mention;
}

/* Where one side has over twice the groups, the indices are low however well those nest. */
static Status report_purity(Call *call, const Crossed *crossed) {
    const CrossTable *table = &crossed->table;
    const bool first_is_finer = crossed->sides[0].count > crossed->sides[1].count;
    const CrossedSide *fine = &crossed->sides[!first_is_finer];
    const CrossedSide *coarse = &crossed->sides[first_is_finer];
    if (coarse->count < 2 || fine->count <= 2 * coarse->count) {
        return STATUS_OK;
    }
    double purity;
    TRY(agreement_purity(table, first_is_finer, &purity, call->error));
    const double *sizes = first_is_finer ? table->second_sizes : table->first_sizes;
    double largest = 0;
    for (size_t index = 0; index < coarse->count; index++) {
        largest = fmax(largest, sizes[coarse->labels[index]]);
    }
    report_aside(call->report,
                 "With %zu groups against %zu, neither index can reach 1. Guessing the commonest "
                 "group of %s within each group of %s is right for %.1f%% of rows, and one guess "
                 "for all for %.1f%%.",
                 fine->count, coarse->count, coarse->judged.mention, fine->judged.mention,
                 100 * purity, 100 * largest / table->total);
    return STATUS_OK;
}

static void report_comparison(Call *call, const Comparison *comparison) {
    Report *report = call->report;
    const CrossTable *table = &comparison->crossed.table;
    const char *first = opening_mention(&comparison->crossed.sides[0].judged, call->arena);
    const char *second = comparison->crossed.sides[1].judged.mention;
    const NumberText ari = number_bounded(comparison->ari, 3);
    const NumberText ami = number_bounded(comparison->ami, 3);
    report_number(report, "ari", comparison->ari);
    report_number(report, "ami", comparison->ami);
    const size_t total = (size_t)round(table->total);
    report_number(report, "matched", comparison->kept);

    report_say(report, "%s and %s %s: ARI %s, AMI %s.", first, second,
               extent_of(comparison)->present, ari.text, ami.text);
    report_say(report, "With the groups paired as well as can be, %s of %s (%.1f%%) match.",
               number_grouped((size_t)round(comparison->kept)).text,
               text_count(call->arena, total, "row"), 100 * comparison->kept / table->total);
    report_aside(report, "For ARI and AMI, 1 is the same and 0 is chance.");
    crossed_record(call, &comparison->crossed, call->report);
    crossed_tabulate(call, &comparison->crossed);
    if (table->first_sizes[0] + table->second_sizes[0] > 0) {
        report_aside(report, "Noise counts as one more group here, and is paired only with noise.");
    }
    if (comparison->crossed.rows < call_rows(call).count) {
        report->rows_left_out = call_rows(call).count - comparison->crossed.rows;
        report_aside(
            report, "Left out for lack of a label%s: %s.",
            comparison->crossed.weighting.column != NULL ? " or a weight" : "",
            text_count(call->arena, call_rows(call).count - comparison->crossed.rows, "row"));
    }

    report_prose(report, PROSE_ANALYSIS,
                 "Agreement between groupings was measured by the adjusted Rand index (ARI; Hubert "
                 "& Arabie, 1985) and the adjusted mutual information (AMI; Vinh et al., 2010).");
    report_prose(report, PROSE_RESULTS, "%s and %s %s, ARI = %s and AMI = %s (n = %s).",
                 prose_capitalised(call->arena,
                                   judged_prose(call->arena, &comparison->crossed.sides[0].judged)),
                 judged_prose(call->arena, &comparison->crossed.sides[1].judged),
                 extent_of(comparison)->past, ari.text, ami.text, number_grouped(total).text);
    report_cite(report, "Hubert, L., & Arabie, P. (1985). Comparing partitions. *Journal of "
                        "Classification, 2*(1), 193-218.");
    report_cite(report,
                "Vinh, N. X., Epps, J., & Bailey, J. (2010). Information theoretic measures for "
                "clusterings comparison: Variants, properties, normalization and correction for "
                "chance. *Journal of Machine Learning Research, 11*, 2837-2854.");
}

static void report_weights(Call *call, const Weighting *weighting) {
    if (weighting->column == NULL) {
        return;
    }
    const char *weight = mention_column(call->arena, weighting->column);
    result_add_read(call->result, weighting->column);
    report_aside(call->report, "Rows are weighted by %s.", weight);
    report_prose(call->report, PROSE_ANALYSIS, "For these indices the rows were weighted by %s.",
                 weight);
}

/* Two fits to the same features are what this command is for, so that alone is not circular. */
static bool report_circularity(Call *call, const Judged *first, const Judged *second) {
    const bool second_was_built =
        lineage_is_fitted(second->column) ||
        (!lineage_is_fitted(first->column) && first->column->lineage == NULL);
    const Judged *groups = second_was_built ? second : first;
    const Judged *other = second_was_built ? first : second;
    const char *reason = NULL;
    if (!lineage_is_fitted(other->column)) {
        reason = circular_with_groups(call, groups, other->column);
    } else if (lineage_holds(groups->column->lineage, other->column->id) ||
               lineage_holds(other->column->lineage, groups->column->id)) {
        reason = arena_format(call->arena, "and %s were made one from the other", groups->mention);
    }

    report_value(call->report, value_truth("circular", reason != NULL));
    if (reason != NULL) {
        report_warn(call->report,
                    "This is circular: %s %s, so they agree by construction. Compare with labels "
                    "that the groups never saw.",
                    other->mention, reason);
    }
    return reason != NULL;
}

static Status compare_groups(Call *call) {
    const Sample opened = {.holds = call->state->dataset->holds};
    TRY(sample_require(&opened, TAKES_DISTANCES, "compare", call->error));
    Comparison *comparison = ARENA_NEW(call->arena, Comparison);
    TRY(arena_check(call->arena, call->error));
    CrossedSide *sides = comparison->crossed.sides;
    TRY(judged_find(call, "first", &sides[0].judged));
    TRY(judged_find(call, "second", &sides[1].judged));
    TRY(crossed_label(call, &sides[0]));
    TRY(crossed_label(call, &sides[1]));
    const Weighting own = judged_weighting(call, &sides[0].judged);
    comparison->crossed.weighting =
        own.column != NULL ? own : judged_weighting(call, &sides[1].judged);
    TRY(crossed_build(call, &comparison->crossed));

    const CrossTable *table = &comparison->crossed.table;
    int32_t *renamed = ARENA_ARRAY(call->arena, int32_t, table->second_groups + 1);
    TRY(arena_check(call->arena, call->error));
    TRY(agreement_match(table, renamed, call->task));
    TRY(agreement_ami(table, &comparison->ami, call->task));
    comparison->ari = agreement_ari(table);
    comparison->kept = agreement_kept(table, renamed);

    Result *result;
    TRY(call_begin_result(call, NULL, &result));
    judged_attach(&sides[0].judged, result);
    judged_attach(&sides[1].judged, result);
    RESULT_KEEP(result, Comparison, comparison);
    result->plots = plots;
    report_comparison(call, comparison);
    TRY(report_purity(call, &comparison->crossed));
    report_weights(call, &comparison->crossed.weighting);
    comparison->circular = report_circularity(call, &sides[0].judged, &sides[1].judged);

    /* Agreement between two fits validates neither. */
    if (!comparison->circular && (!lineage_is_fitted(sides[0].judged.column) ||
                                  !lineage_is_fitted(sides[1].judged.column))) {
        call->facts.checks |= CHECK_VALIDATION;
    }
    return STATUS_OK;
}

static Status run(Call *call) {
    return congruences_are_asked(call) ? congruences_compare(call) : compare_groups(call);
}

const Command command_compare = {
    .name = "compare",
    .menu = MENU_JUDGE,
    .question = QUESTION_RELATIONS,
    .topic = {.heading = "Agreement"},
    .summary = "How far two groupings, or loadings, agree",
    .help = "Crosses two clusterings or columns of labels, and gives the adjusted Rand index (ARI) "
            "and the adjusted mutual information (AMI). Both are 1 when the rows are divided in "
            "the same way, whatever the groups are called, and about 0 for unrelated divisions. "
            "Labels that went into the clustering are flagged as circular. For two results of "
            "factor or pca, it gives Tucker's congruence between their loadings.",
    .example = "kmeans k=3; compare kmeans species",
    .keys = "ari, ami, table, row_names, column_names, rows, matched, circular, congruence",
    .options =
        (const Option[]){
            {"first", OPTION_GROUPS, "A clustering, a column of labels, or a result with loadings",
             .positional = true, .required = true},
            {"second", OPTION_GROUPS, "Another; if left out, the latest clustering",
             .positional = true},
            OPTION_NOISE,
            OPTION_AS,
            {0},
        },
    .takes = TAKES_WEIGHTS | TAKES_CORRELATIONS, /* when it compares loadings */
    .follows_subject = true,
    .run = run,
};
