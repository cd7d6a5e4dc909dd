#include "gaps.h"

#include "base/macros.h"
#include "base/sort.h"
#include "base/text.h"
#include "solution.h"

enum {
    PAIRS_SHOWN = 10,
    MOST_PANELS = 6,
};

static const char *const rule_words[] = {
    [GAP_VALLEY] = "valley",   [GAP_EMPTY_REGION] = "moat", [GAP_CHANCE] = "chance",
    [GAP_SHALLOW] = "shallow", [GAP_WAIST] = "waist",       [GAP_BAND] = "band",
    [GAP_COARSE] = "twins",
};

const Legend gaps_legend = {
    .caption = "The rows from one cluster to the other",
    .note = "Distinct groups have a dip between them. The coloured bars are the windows on the two "
            "centres, and the darkest ones the emptiest window between.",
    .usual = true,
};

void gaps_report(Call *call, const Gaps *gaps, const char *const *names) {
    Grid *grid = report_grid(call->report, "gaps", NULL);
    grid_caption(grid, "The gap test for pairs of clusters",
                 "The ratio compares the rows in the emptiest stretch between two clusters with "
                 "those at the sparser centre. The rule is the one that decided the pair.");
    grid_column(grid, "from", GRID_TEXT, 0);
    grid_column(grid, "to", GRID_TEXT, 0);
    grid_column(grid, "rows between", GRID_COUNT, 0);
    grid_column(grid, "at centre", GRID_COUNT, 0);
    grid_column(grid, "ratio", GRID_FIXED, 2);
    grid_column(grid, "p", GRID_P, 0);
    grid_column(grid, "gap", GRID_TEXT, 0);
    grid_column(grid, "rule", GRID_TEXT, 0);
    grid_show_at_most(grid, PAIRS_SHOWN);
    if (gaps->pair_count == 1) {
        grid_hide(grid);
    }

    for (const GapPair *pair = gaps->pairs; pair < gaps->pairs + gaps->pair_count; pair++) {
        const double cells[] = {pair->middle, pair->end, pair->valley, pair->p};
        grid_text(grid, names[pair->first]);
        grid_text(grid, names[pair->second]);
        grid_numbers(grid, cells, COUNT_OF(cells));
        grid_text(grid, gap_is_found(pair) ? "yes" : "no");
        grid_text(grid, rule_words[pair->rule]);
    }
}

const GapPair *gaps_extreme_pair(const Gaps *gaps, bool fullest) {
    const GapPair *extreme = gaps->pairs;
    for (const GapPair *pair = gaps->pairs; pair < gaps->pairs + gaps->pair_count; pair++) {
        if (fullest ? pair->valley > extreme->valley : pair->valley < extreme->valley) {
            extreme = pair;
        }
    }
    return extreme;
}

const char *gaps_short_name(const char *const *names, size_t label, Arena *arena) {
    return names != NULL ? names[label] : arena_format(arena, "%zu", label);
}

/* A gap parts nothing if other clusters link its two sides. */
static bool parts_sets(const Gaps *gaps, const GapPair *pair) {
    return gap_is_found(pair) && gaps->sets[pair->first] != gaps->sets[pair->second];
}

static const char *gap_word(const Gaps *gaps, const GapPair *pair) {
    if (parts_sets(gaps, pair)) {
        return pair->valley <= gap_limits.valley / 2 ? "clear" : "a gap";
    }
    if (gap_is_found(pair)) {
        return "bridged";
    }
    if (pair->rule == GAP_COARSE) {
        return "in twins too";
    }
    return pair->valley > gap_limits.valley ? "none" : "doubtful";
}

static double rows_in_window(const GapPair *pair, size_t centre) {
    double rows = 0;
    for (size_t bin = centre - GAP_WINDOW / 2; bin < centre + GAP_WINDOW / 2; bin++) {
        rows += pair->profile[bin];
    }
    return rows;
}

/* The bars are the test's own windows, from just before one centre to just past the other. As in
 * the test, they are measured against the sparser centre. */
static void add_spark(Card *card, const Gaps *gaps, const GapPair *pair, const char *const *names,
                      Arena *arena) {
    if (card->spark_count++ >= CARD_MOST_SPARKS) {
        return;
    }
    Spark *spark = &card->sparks[card->spark_count - 1];
    *spark = (Spark){
        .from = gaps_short_name(names, pair->first, arena),
        .to = gaps_short_name(names, pair->second, arena),
        .reply = parts_sets(gaps, pair) ? REPLY_YES : REPLY_NO,
        .word = gap_word(gaps, pair),
    };
    const size_t stride = GAP_STEPS / (CARD_SPARK_BARS - 3);
    const double sparser =
        fmin(rows_in_window(pair, GAP_MARGIN), rows_in_window(pair, GAP_MARGIN + GAP_STEPS));
    for (size_t bar = 0; bar < CARD_SPARK_BARS; bar++) {
        const double rows = rows_in_window(pair, GAP_MARGIN - stride + bar * stride);
        spark->bars[bar] = fmin(1, rows / fmax(sparser, 1));
    }
}

/* The pair that decides comes first, and then those without a gap. */
void gaps_add_to_card(Card *card, const Gaps *gaps, const char *const *names, Arena *arena) {
    const bool all = gaps->set_count == gaps->judged;
    const GapPair *first = gaps_extreme_pair(gaps, all);
    card_add_line(card,
                  all                   ? REPLY_YES
                  : gaps->set_count > 1 ? REPLY_PARTLY
                                        : REPLY_NO,
                  "gaps", NULL);
    add_spark(card, gaps, first, names, arena);
    for (int found = 0; found < 2; found++) {
        for (const GapPair *pair = gaps->pairs; pair < gaps->pairs + gaps->pair_count; pair++) {
            if (pair != first && gap_is_found(pair) == found) {
                add_spark(card, gaps, pair, names, arena);
            }
        }
    }
}

const char *gaps_count_words(const GapPair *pair, Arena *arena) {
    const char *middle = text_count(arena, (size_t)pair->middle, "row");
    const NumberText end = number_grouped((size_t)pair->end);
    if (pair->rule == GAP_EMPTY_REGION) {
        return arena_format(arena,
                            "%s in the space that runs between them, against %s in as much "
                            "space within the sparser one",
                            middle, end.text);
    }
    return arena_format(arena,
                        "%s in the emptiest stretch, against %s in an equal stretch at the centre "
                        "of the sparser one",
                        middle, end.text);
}

void gaps_write_up(Call *call, const Gaps *gaps, bool coarse) {
    report_prose(call->report, PROSE_ANALYSIS,
                 "To test a pair of clusters for a gap, its rows were scored on Fisher's "
                 "discriminant axis, each with itself left out. A gap needed a significant rise in "
                 "density on both sides of a cut (cf. Dümbgen & Walther, 2008), and a stretch "
                 "between the clusters with at most %.0f%% as many rows as the centre of the "
                 "sparser one. The level of %s was adjusted for the number of boundaries "
                 "(Benjamini & Hochberg, 1995).",
                 100 * gap_limits.valley, number_bounded(gap_limits.level, 2).text);
    report_cite(call->report,
                "Dümbgen, L., & Walther, G. (2008). Multiscale inference about a density. *The "
                "Annals of Statistics, 36*(4), 1758-1785.");
    report_cite(call->report,
                "Benjamini, Y., & Hochberg, Y. (1995). Controlling the false discovery rate: A "
                "practical and powerful approach to multiple testing. *Journal of the Royal "
                "Statistical Society: Series B, 57*(1), 289-300.");

    if (gap_any_decided(gaps, GAP_EMPTY_REGION)) {
        report_prose(call->report, PROSE_ANALYSIS,
                     "Where no straight line showed a gap, rows were counted along the shortest "
                     "ways from one cluster to the other.");
    }
    if (gaps->copies > 0) {
        report_prose(call->report, PROSE_ANALYSIS,
                     "Rows that were copies of another (%s) were not counted again.",
                     number_grouped(gaps->copies).text);
        report_aside(call->report,
                     "Exact copies of another row, which the gap test did not count again: %s.",
                     number_grouped(gaps->copies).text);
    }
    if (coarse) {
        report_prose(call->report, PROSE_ANALYSIS,
                     "As the features were coarse, a gap also had to be clearly emptier than in "
                     "%d simulated data sets with the same distributions and correlations.",
                     GAP_TWINS);
    }
    report_prose(call->report, PROSE_ANALYSIS,
                 "Only a gap was taken as evidence of distinct groups. The gap test and its "
                 "thresholds are asterism's own and have not been peer reviewed.");
}

void gaps_describe_rows(Call *call, const Sample *sample, const PlainRows *plain) {
    if (sample->holds == HOLDS_DISTANCES) {
        const char *dimensions = text_count(call->arena, plain->filled.columns, "dimension");
        report_prose(call->report, PROSE_ANALYSIS,
                     "The gap test read the distances as %s, by classical scaling.", dimensions);
        report_aside(call->report,
                     "The distances were scaled into %s. If categories went into them, a gap may "
                     "come from that coding alone.",
                     dimensions);
    }
    if (sample->has_missing) {
        report_prose(
            call->report, PROSE_ANALYSIS,
            "For the gap test, a missing value was taken from a similar row, chosen without "
            "regard to the clusters (Andridge & Little, 2010).");
        report_cite(call->report, ANDRIDGE_2010);
        report_aside(call->report, "The gap test filled missing cells from similar rows.");
    }
    if (plain->rows != NULL && !sample_is_counted(sample)) {
        const NumberText count = number_grouped(plain->sample.matrix.rows);
        report_prose(
            call->report, PROSE_ANALYSIS,
            "The gap test read %s rows, drawn with chances in proportion to their weights.",
            count.text);
        report_aside(call->report,
                     "The gap test read %s rows, drawn in proportion to their weights.",
                     count.text);
    }
}

/* The three windows that were counted stand out from the rest. */
static void add_profile(Figure *panel, const GapPair *pair) {
    const double step = 1.0 / GAP_STEPS;
    const double reach = GAP_WINDOW * step / 2;

    for (size_t bin = 0; bin < GAP_PROFILE; bin++) {
        const double centre = ((double)bin - GAP_MARGIN + 0.5) * step;
        const size_t group = fabs(centre) < reach       ? pair->first
                             : fabs(centre - 1) < reach ? pair->second
                                                        : 0;
        figure_add_bar(
            panel, &(PlotBar){.x0 = centre - step / 2,
                              .x1 = centre + step / 2,
                              .y1 = pair->profile[bin],
                              .group = group,
                              .ink = fabs(centre - pair->place) < reach ? INK_TEXT : INK_FAINT});
    }
}

Status gaps_draw(const Gaps *gaps, const PlotGroups *groups, const char *name, Figure *figure,
                 Error *error) {
    double *depths = ARENA_ARRAY(figure->arena, double, gaps->pair_count);
    uint32_t *order = ARENA_ARRAY(figure->arena, uint32_t, gaps->pair_count);
    TRY(arena_check(figure->arena, error));

    for (size_t pair = 0; gaps->pair_count > MOST_PANELS && pair < gaps->pair_count; pair++) {
        depths[pair] = -gaps->pairs[pair].valley;
    }
    TRY(sort_order(depths, gaps->pair_count, order, error));

    for (size_t index = 0; index < size_min(gaps->pair_count, MOST_PANELS); index++) {
        const GapPair *pair = &gaps->pairs[order[index]];
        const char *word = parts_sets(gaps, pair) ? "gap"
                           : gap_is_found(pair)   ? "bridged"
                                                  : "no gap";
        Figure panel = {
            .arena = figure->arena,
            .title = arena_format(figure->arena, "%s to %s: %s", groups->names[pair->first],
                                  groups->names[pair->second], word),
            .x = {.label = pair->rule == GAP_EMPTY_REGION ? "across the moat" : "centre to centre"},
            .y = {.label = "rows", .from_zero = true},
        };
        add_profile(&panel, pair);
        figure_add_panel(figure, &panel);
    }

    figure->title = arena_format(figure->arena, "%s: a dip parts distinct groups", name);
    figure_add_note(figure, "the two centres are coloured, and the dip is bold");
    if (gaps->pair_count > MOST_PANELS) {
        figure_add_note(figure, arena_format(figure->arena, "the %d shallowest of %zu pairs",
                                             MOST_PANELS, gaps->pair_count));
    }
    return STATUS_OK;
}
