#include "learn/judge/keywords.h"

#include "base/elementary.h"
#include "base/macros.h"
#include "base/sort.h"

#include <string.h>

enum {
    FEWEST_ROWS = 2,
};

static const double least_rate_ratio = 2;
static const double least_likelihood_ratio = 3.84; /* p = .05 */

/* Of some rows, by their weights. */
typedef struct Counts {
    double rows;  /* that have any word */
    double total; /* of `words` */
    double *words;
    uint32_t *holders; /* by word: how many rows have it, whatever they weigh */
    uint32_t *seen;    /* the words that any has */
    size_t seen_count;
} Counts;

static Counts create_counts(Arena *arena, size_t words) {
    return (Counts){.words = ARENA_ARRAY(arena, double, words + 1),
                    .holders = ARENA_ARRAY(arena, uint32_t, words + 1),
                    .seen = ARENA_ARRAY(arena, uint32_t, words + 1)};
}

static Status count_rows(const Corpus *corpus, const uint32_t *rows, size_t count, Counts *counts,
                         Task *task) {
    for (size_t index = 0; index < counts->seen_count; index++) {
        counts->words[counts->seen[index]] = 0;
        counts->holders[counts->seen[index]] = 0;
    }
    *counts = (Counts){.words = counts->words, .holders = counts->holders, .seen = counts->seen};

    for (size_t index = 0; index < count; index++) {
        TRY(task_check(task));
        const size_t *span = corpus->starts + corpus->texts[rows[index]];
        const double weight = corpus->weights != NULL ? corpus->weights[rows[index]] : 1;
        counts->rows += span[1] > span[0] ? weight : 0;
        counts->total += weight * (double)(span[1] - span[0]);
        for (size_t place = span[0]; place < span[1]; place++) {
            const uint32_t word = corpus->words[place];
            counts->words[word] += weight;
            counts->seen[counts->seen_count] = word;
            counts->seen_count += counts->holders[word]++ == 0;
        }
    }
    return STATUS_OK;
}

static double deviance(double observed, double expected) {
    return observed > 0 ? 2 * observed * real_log(observed / expected) : 0;
}

static bool ranks_above(const Keyword *first, const Keyword *second) {
    return first->ratio != second->ratio ? first->ratio > second->ratio
                                         : strcmp(first->word, second->word) < 0;
}

static void offer(Keywords *keywords, Keyword keyword) {
    size_t place = keywords->count;
    for (; place > 0 && ranks_above(&keyword, &keywords->items[place - 1]); place--) {
        if (place < KEYWORDS_MOST) {
            keywords->items[place] = keywords->items[place - 1];
        }
    }
    if (place < KEYWORDS_MOST) {
        keywords->items[place] = keyword;
        keywords->count = size_min(keywords->count + 1, KEYWORDS_MOST);
    }
}

/* Against equal rates, a small word would lead by its sheer numbers wherever a cluster's style
 * differs a little. So the evidence that counts is that for more than the least ratio. */
static void choose_words(const Corpus *corpus, const Counts *own, const Counts *all,
                         Keywords *keywords) {
    const double other_total = all->total - own->total;
    for (size_t index = 0; index < own->seen_count && other_total > 0; index++) {
        const uint32_t word = own->seen[index];
        const double here = own->words[word];
        const double there = fmax(all->words[word] - here, 0);
        const double exposure = least_rate_ratio * own->total;
        const double rate = all->words[word] / (exposure + other_total);
        const double ratio = deviance(here, rate * exposure) + deviance(there, rate * other_total);

        if (own->holders[word] >= FEWEST_ROWS && ratio >= least_likelihood_ratio &&
            here / own->total >= least_rate_ratio * there / other_total) {
            offer(keywords, (Keyword){corpus->spellings[word], ratio, here / own->rows,
                                      there / (all->rows - own->rows)});
        }
    }
}

Status keywords_find(const Corpus *corpus, const Clustering *clustering, Keywords *keywords,
                     Task *task) {
    SCRATCH(scratch);
    const size_t buckets = clustering->clusters + 2; /* unlabelled rows, the noise, the clusters */
    uint32_t *keys = ARENA_ARRAY(scratch, uint32_t, corpus->rows);
    uint32_t *sorted = ARENA_ARRAY(scratch, uint32_t, corpus->rows);
    uint32_t *starts = ARENA_ARRAY(scratch, uint32_t, buckets + 2);
    Counts all = create_counts(scratch, corpus->word_count);
    Counts own = create_counts(scratch, corpus->word_count);
    TRY(arena_check(scratch, &task->error));

    for (size_t row = 0; row < corpus->rows; row++) {
        keys[row] = (uint32_t)(clustering->labels[row] + 1);
    }
    sort_into_buckets(keys, NULL, corpus->rows, buckets, starts, sorted);
    TRY(count_rows(corpus, sorted + starts[1], corpus->rows - starts[1], &all, task));

    for (size_t cluster = 0; cluster < clustering->clusters; cluster++) {
        const uint32_t *span = starts + cluster + 2;
        TRY(count_rows(corpus, sorted + span[0], span[1] - span[0], &own, task));
        keywords[cluster].count = 0;
        choose_words(corpus, &own, &all, &keywords[cluster]);
    }
    return STATUS_OK;
}
