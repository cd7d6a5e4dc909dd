#include "draft.h"

#include "base/limits.h"
#include "base/macros.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "base/text.h"

#include <stdlib.h>

enum {
    LINE_CELLS = 8, /* in a cache line */
    LISTED_NAMES = 4,
    BLOCK_CELLS = 1 << 16,
};

typedef struct Stepping {
    const Reader *reader;
    Drafts *drafts;
    DraftStep body;
} Stepping;

Status drafts_require(const Reader *reader, size_t count, size_t rows) {
    if (count > LIMIT_COLUMNS) {
        return reader_fail_limit(reader, LIMIT_COLUMNS, "columns");
    }
    if (rows > LIMIT_ROWS) {
        return reader_fail_limit(reader, LIMIT_ROWS, "rows");
    }
    return memory_require(((double)count + 1) * (double)rows * sizeof(double), "Opening this file",
                          "Split it, or leave some of its columns out.", &reader->task->error);
}

static Status add_drafts(const Reader *reader, size_t count, Drafts *drafts) {
    double *cells = ARENA_ARRAY(reader->arena, double, count * drafts->stride);
    TRY(arena_check(reader->arena, &reader->task->error));
    Draft *items = reallocarray(drafts->items, drafts->count + count + 1, sizeof *items);
    if (items == NULL) {
        return reader_fail_memory(reader);
    }
    drafts->items = items;
    for (size_t index = 0; index < count; index++) {
        items[drafts->count++] = (Draft){.name = "",
                                         .cells = cells + index * drafts->stride,
                                         .words.arena = drafts->word_arenas};
    }
    items[drafts->count] = (Draft){0};
    return STATUS_OK;
}

Status drafts_create(const Reader *reader, size_t count, size_t rows, Drafts *drafts) {
    TRY(drafts_require(reader, count, rows));

    /* An odd number of cache lines apart, so that a row's cells do not share a cache set. */
    drafts->stride = (size_blocks(rows, LINE_CELLS) | 1) * LINE_CELLS;
    drafts->lines = calloc(drafts->stride, sizeof *drafts->lines);
    drafts->word_arenas = calloc(reader->task->threads, sizeof *drafts->word_arenas);
    if (drafts->lines == NULL || drafts->word_arenas == NULL) {
        return reader_fail_memory(reader);
    }
    drafts->thread_count = reader->task->threads;
    return add_drafts(reader, count, drafts);
}

Status drafts_append(const Reader *reader, size_t count, size_t blank_rows, Drafts *drafts) {
    TRY(drafts_require(reader, count, size_min(drafts->stride, LIMIT_ROWS)));
    if (drafts->count + count > 2 * LIMIT_COLUMNS) { /* lists will give up their own drafts */
        return reader_fail_limit(reader, LIMIT_COLUMNS, "columns");
    }
    TRY(add_drafts(reader, count, drafts));
    for (size_t index = drafts->count - count; index < drafts->count; index++) {
        for (size_t row = 0; row < blank_rows; row++) {
            drafts->items[index].cells[row] = draft_word_cell(0);
        }
        TRY(task_check(reader->task));
    }
    return STATUS_OK;
}

void drafts_free(Drafts *drafts) {
    for (size_t index = 0; index < drafts->count; index++) {
        dictionary_free(&drafts->items[index].words);
    }
    for (size_t thread = 0; thread < drafts->thread_count; thread++) {
        arena_clear(&drafts->word_arenas[thread]);
    }
    free(drafts->items);
    free(drafts->lines);
    free(drafts->word_arenas);
}

static int compare_labels(const void *first, const void *second) {
    const double difference =
        ((const ValueLabel *)first)->value - ((const ValueLabel *)second)->value;
    return (difference > 0) - (difference < 0);
}

void draft_sort_labels(ValueLabel *labels, size_t count) {
    if (count > 1) {
        qsort(labels, count, sizeof *labels, compare_labels);
    }
}

bool draft_is_kept_as_text(const Reader *reader, const char *name) {
    const Texts *names = &reader->options->text_columns;
    return text_is_among_ignoring_case(name, names->items, names->count);
}

bool drafts_are_export(const Reader *reader, const Drafts *drafts) {
    return reader->reading->table.index != NULL &&
           (drafts->delimiter == ',' || drafts->delimiter == '\t');
}

const char *draft_word(const Draft *draft, size_t row) {
    const double cell = draft->cells[row];
    if (!isnan(cell)) {
        return NULL;
    }
    return draft_cell_code(cell) == 0 ? "" : draft->words.texts[draft_cell_code(cell)];
}

uint32_t *draft_count_words(const Draft *draft, size_t rows, Arena *arena) {
    uint32_t *counts = ARENA_ARRAY(arena, uint32_t, draft->words.count + 1);
    for (size_t row = 0; counts != NULL && draft->words.count > 0 && row < rows; row++) {
        if (isnan(draft->cells[row])) {
            counts[draft_cell_code(draft->cells[row])]++;
        }
    }
    return counts;
}

static Status step_block(void *context, size_t begin, size_t end, Task *task) {
    const Stepping *stepping = context;
    Arena *arena = &stepping->drafts->word_arenas[task->worker];
    Reader reader = *stepping->reader;
    reader.task = task;

    for (size_t index = begin; index < end; index++) {
        Draft *draft = &stepping->drafts->items[index];
        draft->words.arena = arena;
        TRY(stepping->body(&reader, stepping->drafts, draft));
    }
    return arena_check(arena, &task->error);
}

Status drafts_each(const Reader *reader, Drafts *drafts, DraftStep body) {
    Stepping stepping = {.reader = reader, .drafts = drafts, .body = body};
    const size_t block_size = size_blocks(BLOCK_CELLS, drafts->rows + 1);
    return parallel_blocks(reader->task, drafts->count, block_size, step_block, &stepping);
}

const char *drafts_list(const Reader *reader, const Drafts *drafts, bool (*test)(const Draft *)) {
    SCRATCH(scratch);
    Texts names = {0};
    for (size_t index = 0; index < drafts->count; index++) {
        if (test(&drafts->items[index])) {
            ARENA_APPEND(scratch, names.items, names.count, drafts->items[index].name);
        }
    }
    return names.count > 0 ? text_list(reader->arena, names.items, names.count, "and", LISTED_NAMES)
                           : NULL;
}
