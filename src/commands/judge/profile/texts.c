/* The profile of a column of free text: each cluster's most distinctive words. */
#include "base/macros.h"
#include "base/text.h"
#include "commands/clustering.h"
#include "detail.h"
#include "plot/charts.h"
#include "table/vocabulary.h"

enum {
    WORDS_SAID = 8,
    CLUSTERS_SAID = 100,
    WORDS_DRAWN = 5,
};

Status texts_measure(Call *call, const Column *column, RowSet rows, const double *weights,
                     ProfileDetail *model) {
    SCRATCH(scratch);
    const Clustering *clustering = &model->judged.clustering;
    Vocabulary vocabulary;
    task_stage(call->task, "counting words");
    TRY(vocabulary_build(column, scratch, &vocabulary, call->task));
    uint32_t *texts = ARENA_ARRAY(scratch, uint32_t, rows.count);
    Keywords *keywords = ARENA_ARRAY(call->arena, Keywords, clustering->clusters);
    TRY(arena_check(scratch, call->error));
    TRY(arena_check(call->arena, call->error));

    for (size_t row = 0; row < rows.count; row++) {
        texts[row] = column->codes[rows.rows[row]];
    }
    const Corpus corpus = {
        rows.count,       texts,  vocabulary.starts, vocabulary.numbers, vocabulary.count,
        vocabulary.words, weights};
    TRY(keywords_find(&corpus, clustering, keywords, call->task));
    for (Keywords *list = keywords; list < keywords + clustering->clusters; list++) {
        for (size_t rank = 0; rank < list->count; rank++) {
            list->items[rank].word = arena_text(call->arena, list->items[rank].word);
        }
    }
    ARENA_APPEND(call->arena, model->texts, model->text_count,
                 ((TextProfile){mention_column(call->arena, column), keywords}));
    return arena_check(call->arena, call->error);
}

static void list_words(const Keywords *keywords, const char *words[static KEYWORDS_MOST]) {
    for (size_t rank = 0; rank < keywords->count; rank++) {
        words[rank] = keywords->items[rank].word;
    }
}

static void say_words(Call *call, const Judged *judged, const TextProfile *text) {
    const size_t clusters = judged->clustering.clusters;
    for (size_t label = 1; label <= size_min(clusters, CLUSTERS_SAID); label++) {
        const char *words[KEYWORDS_MOST];
        const size_t count = size_min(text->keywords[label - 1].count, WORDS_SAID);
        list_words(&text->keywords[label - 1], words);
        const char *subject = traits_subject(judged, label, call->arena);
        if (count == 0) {
            report_say(call->report, "%s has no word of its own in %s.", subject, text->mention);
            continue;
        }
        const char *list =
            mention_text(call->arena, text_list(call->arena, words, count, "and", count));
        report_say(call->report, "%s, in %s: %s.", subject, text->mention, list);
        if (clusters <= PROFILE_CLUSTERS_ACROSS) {
            report_prose(call->report, PROSE_RESULTS, "%s was marked in %s by the words %s.",
                         subject, text->mention, list);
        }
    }
}

static void tabulate(Grid *grid, const Judged *judged, const TextProfile *text, Arena *arena) {
    for (size_t label = 1; label <= judged->clustering.clusters; label++) {
        const Keywords *keywords = &text->keywords[label - 1];
        for (size_t rank = 0; rank < keywords->count; rank++) {
            const Keyword *keyword = &keywords->items[rank];
            grid_text(grid, text->mention);
            grid_text(grid, judged_mention_group(arena, judged, label, judged->group_names[label]));
            grid_text(grid, keyword->word);
            grid_numbers(grid, (const double[]){keyword->share, keyword->elsewhere, keyword->ratio},
                         3);
        }
    }
}

void texts_report(Call *call, const ProfileDetail *model) {
    const Judged *judged = &model->judged;
    const size_t clusters = judged->clustering.clusters;
    Value *lists = ARENA_ARRAY(call->arena, Value, clusters);
    if (model->text_count == 0 || lists == NULL) {
        return;
    }
    for (size_t cluster = 0; cluster < clusters; cluster++) {
        const char *words[KEYWORDS_MOST];
        const Keywords *keywords = &model->texts[0].keywords[cluster];
        list_words(keywords, words);
        lists[cluster] = value_texts(call->arena, NULL, words, keywords->count);
    }
    report_value(call->report, value_list(call->arena, "words", lists, clusters));

    Grid *grid = report_grid(call->report, "words", NULL);
    grid_column(grid, "column", GRID_TEXT, 0);
    grid_column(grid, "cluster", GRID_TEXT, 0);
    grid_column(grid, "word", GRID_TEXT, 0);
    grid_column(grid, "share", GRID_PERCENT, 1);
    grid_column(grid, "elsewhere", GRID_PERCENT, 1);
    grid_column(grid, "G2", GRID_FIXED, 1);
    grid_hide(grid);
    for (size_t index = 0; index < model->text_count; index++) {
        say_words(call, judged, &model->texts[index]);
        tabulate(grid, judged, &model->texts[index], call->arena);
    }
    report_prose(
        call->report, PROSE_ANALYSIS,
        "Texts were described by the words that were over twice as frequent in a group as "
        "elsewhere, ranked by their log-likelihood ratio (Dunning, 1993) against that rate.");
    report_cite(call->report, "Dunning, T. (1993). Accurate methods for the statistics of surprise "
                              "and coincidence. *Computational Linguistics, 19*(1), 61-74.");
}

Status texts_draw(const PlotRequest *request, Figure *figure) {
    const ProfileDetail *model = RESULT_DETAIL(request->result, ProfileDetail);
    if (model->text_count == 0) {
        return FAIL(&request->task->error,
                    "This profile has no text. Name a column of text to it.");
    }
    const PlotGroups groups =
        clustering_judged_groups(request->state, &model->judged, figure->arena);
    const size_t shown = size_min(groups.count, PROFILE_CLUSTERS_ACROSS);
    TRY(arena_check(figure->arena, &request->task->error));

    figure->title = "Distinctive words, with the % of a cluster's rows that have them";
    for (size_t cluster = 0; cluster < shown; cluster++) {
        const Keywords *keywords = &model->texts[0].keywords[cluster];
        const char *words[KEYWORDS_MOST];
        double shares[KEYWORDS_MOST];
        list_words(keywords, words);
        for (size_t rank = 0; rank < keywords->count; rank++) {
            shares[rank] = round(100 * keywords->items[rank].share);
        }
        Figure panel = {.arena = figure->arena, .title = groups.names[cluster + 1]};
        chart_bars(&panel, &(BarChart){.count = size_min(keywords->count, WORDS_DRAWN),
                                       .names = words,
                                       .values = shares});
        figure_add_panel(figure, &panel);
    }
    if (shown < groups.count) {
        figure_add_note(figure, arena_format(figure->arena, "the first %zu of %zu clusters", shown,
                                             groups.count));
    }
    return STATUS_OK;
}
