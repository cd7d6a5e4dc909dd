#include "answers.h"

#include "base/macros.h"
#include "base/parallel.h"
#include "base/sort.h"
#include "lca_kernel.h"
#include "num/distinct.h"

#include <math.h>
#include <stdlib.h>

enum {
    BLOCK_ROWS = 1024,
    MOST_BUNDLE_CELLS = 128, /* so that the tables of a survey stay in the nearest cache */
    ROWS_PER_BUNDLE_CELL = 12,
    CELLS_PER_KEY = 6, /* a double holds so many bytes exactly */
};

/* ---- The codebook */

size_t lca_list_values(const Matrix *matrix, size_t column,
                       double values[static LCA_MOST_CATEGORIES + 1]) {
    size_t count = 0;
    for (size_t row = 0; row < matrix->rows && count <= LCA_MOST_CATEGORIES; row++) {
        const double value = matrix_row(matrix, row)[column];
        bool known = isnan(value);
        for (size_t index = 0; index < count; index++) {
            known |= values[index] == value;
        }
        if (!known) {
            values[count++] = value;
        }
    }
    qsort(values, count, sizeof *values, sort_compare_numbers);
    return count;
}

static bool is_ever_set(const Matrix *matrix, size_t indicator) {
    size_t row = 0;
    while (row < matrix->rows && matrix_row(matrix, row)[indicator] != 1) {
        row++;
    }
    return row < matrix->rows;
}

Status codebook_index(Codebook *codebook, Arena *arena, Error *error) {
    codebook->items = (size_t)codebook->item_of[codebook->categories - 1] + 1;
    size_t *firsts = ARENA_ARRAY(arena, size_t, codebook->items + 1);
    TRY(arena_check(arena, error));
    for (size_t category = 0; category < codebook->categories; category++) {
        firsts[(size_t)codebook->item_of[category] + 1] = category + 1;
    }
    codebook->firsts = firsts;
    return STATUS_OK;
}

/* Fills the columns and values of the categories that occur in one feature, and counts them. */
static size_t list_categories(const Sample *sample, size_t first, double *columns, double *values) {
    size_t count = 0;
    if (sample_kind(sample, first) != FEATURE_NOMINAL) {
        count = lca_list_values(&sample->matrix, first, values);
        for (size_t index = 0; index < count; index++) {
            columns[index] = (double)first;
        }
        return count;
    }
    const size_t end = sample_feature_end(sample, first);
    for (size_t column = first; column < end && count <= LCA_MOST_CATEGORIES; column++) {
        columns[count] = (double)column;
        values[count] = 1;
        count += is_ever_set(&sample->matrix, column);
    }
    return count;
}

Status codebook_build(const Sample *sample, Arena *arena, Codebook *codebook, Task *task) {
    SCRATCH(scratch);
    const size_t room = sample_feature_count(sample) * LCA_MOST_CATEGORIES + 1;
    double *columns = ARENA_ARRAY(scratch, double, room);
    double *values = ARENA_ARRAY(scratch, double, room);
    double *item_of = ARENA_ARRAY(scratch, double, room);
    TRY(arena_check(scratch, &task->error));

    size_t count = 0;
    size_t items = 0;
    for (size_t first = 0; first < sample->matrix.columns;
         first = sample_feature_end(sample, first)) {
        TRY(task_check(task));
        const size_t size = list_categories(sample, first, columns + count, values + count);
        if (size > LCA_MOST_CATEGORIES) {
            return FAIL(&task->error,
                        "An item has over %d categories. Leave it out, or join some with recode.",
                        LCA_MOST_CATEGORIES);
        }
        for (size_t index = 0; index < size; index++) {
            item_of[count++] = (double)items;
        }
        items += size > 0;
    }
    if (count == 0) {
        return FAIL(&task->error, "These rows hold no answers. Choose other columns with use.");
    }

    *codebook = (Codebook){count, ARENA_COPY(arena, double, columns, count),
                           ARENA_COPY(arena, double, values, count),
                           ARENA_COPY(arena, double, item_of, count)};
    TRY(arena_check(arena, &task->error));
    return codebook_index(codebook, arena, &task->error);
}

/* ---- Answers */

typedef struct Coding {
    const Codebook *codebook;
    const Matrix *matrix;
    uint8_t *codes;
} Coding;

static Status code_rows(void *context, size_t begin, size_t end, UNUSED Task *task) {
    const Coding *coding = context;
    const Codebook *codebook = coding->codebook;
    const Matrix matrix = *coding->matrix;
    for (size_t item = 0; item < codebook->items; item++) {
        const uint8_t size = (uint8_t)codebook_size(codebook, item);
        uint8_t *codes = coding->codes + item * matrix.rows;
        memset(codes + begin, size, end - begin);
        for (uint8_t code = 0; code < size; code++) {
            const size_t category = codebook->firsts[item] + code;
            const double *column = matrix.values + (size_t)codebook->columns[category];
            const double value = codebook->values[category];
            for (size_t row = begin; row < end; row++) {
                /* Without a branch, which could not be predicted. */
                codes[row] ^=
                    (uint8_t)((codes[row] ^ code) * (column[row * matrix.columns] == value));
            }
        }
    }
    return STATUS_OK;
}

Status answers_read(const Codebook *codebook, const Sample *sample, Arena *arena, Answers *answers,
                    Task *task) {
    const size_t rows = sample->matrix.rows;
    Coding coding = {codebook, &sample->matrix, arena_allocate(arena, codebook->items, rows)};
    bool *has_missing = ARENA_ARRAY(arena, bool, codebook->items);
    TRY(arena_check(arena, &task->error));

    TRY(parallel_blocks(task, rows, BLOCK_ROWS, code_rows, &coding));
    for (size_t item = 0; item < codebook->items; item++) {
        has_missing[item] =
            memchr(coding.codes + item * rows, (int)codebook_size(codebook, item), rows) != NULL;
    }
    *answers = (Answers){codebook, rows, coding.codes, has_missing, sample->weights};
    return STATUS_OK;
}

/* ---- Patterns */

/* A joint table spares each row some steps, but must be made at every iteration. */
static Status choose_bundles(const Answers *answers, Arena *arena, Patterns *patterns,
                             Error *error) {
    const size_t items = answers->codebook->items;
    const size_t most_cells = size_min(MOST_BUNDLE_CELLS, answers->rows / ROWS_PER_BUNDLE_CELL);
    Bundle *bundles = ARENA_ARRAY(arena, Bundle, items);
    TRY(arena_check(arena, error));

    *patterns = (Patterns){.answers = answers, .bundles = bundles};
    for (size_t item = 0; item < items;) {
        Bundle bundle = {item, .first_cell = patterns->cell_count, .cells = 1};
        do {
            bundle.cells *= answers_radix(answers, item++);
        } while (item < items && bundle.cells * answers_radix(answers, item) <= most_cells);
        bundle.end_item = item;
        bundles[patterns->bundle_count++] = bundle;
        patterns->cell_count += bundle.cells;
    }
    return STATUS_OK;
}

/* Gives every row its cells, and packs those into `keys`. */
static Status locate_rows(const Patterns *patterns, uint8_t *cells, const Matrix *keys,
                          Task *task) {
    const Answers *answers = patterns->answers;
    const size_t rows = answers->rows;
    for (size_t index = 0; index < patterns->bundle_count; index++, cells += rows) {
        const Bundle *bundle = &patterns->bundles[index];
        for (size_t item = bundle->end_item; item-- > bundle->first_item;) {
            TRY(task_check(task));
            const size_t radix = answers_radix(answers, item);
            const uint8_t *codes = answers->codes + item * rows;
            for (size_t row = 0; row < rows; row++) {
                cells[row] = (uint8_t)(cells[row] * radix + codes[row]);
            }
        }
        for (size_t row = 0; row < rows; row++) {
            double *key = matrix_row(keys, row) + index / CELLS_PER_KEY;
            *key = 256 * *key + cells[row];
        }
    }
    return STATUS_OK;
}

Status patterns_take(const Patterns *patterns, const uint32_t *chosen, size_t count, Arena *arena,
                     Patterns *taken, Error *error) {
    const size_t room = size_blocks(count, LCA_BLOCK) * LCA_BLOCK;
    uint8_t *cells = arena_allocate(arena, patterns->bundle_count, room);
    double *weights = ARENA_ARRAY(arena, double, room);
    TRY(arena_check(arena, error));

    double total_weight = 0;
    for (size_t index = 0; index < count; index++) {
        for (size_t bundle = 0; bundle < patterns->bundle_count; bundle++) {
            cells[bundle * room + index] = patterns->cells[bundle * patterns->room + chosen[index]];
        }
        weights[index] = patterns->weights[chosen[index]];
        total_weight += weights[index];
    }
    *taken = *patterns;
    taken->count = count;
    taken->room = room;
    taken->cells = cells;
    taken->weights = weights;
    taken->total_weight = total_weight;
    taken->of_row = NULL;
    return STATUS_OK;
}

Status patterns_find(const Answers *answers, Arena *arena, Patterns *patterns, Task *task) {
    const size_t rows = answers->rows;
    Patterns all;
    TRY(choose_bundles(answers, arena, &all, &task->error));

    SCRATCH(scratch);
    const Matrix keys = matrix_create(scratch, rows, size_blocks(all.bundle_count, CELLS_PER_KEY));
    uint8_t *cells = arena_allocate(scratch, all.bundle_count, rows);
    double *weights = ARENA_ARRAY(scratch, double, rows);
    uint32_t *firsts = ARENA_ARRAY(scratch, uint32_t, rows);
    TRY(arena_check(scratch, &task->error));

    Distinct distinct;
    TRY(locate_rows(&all, cells, &keys, task));
    TRY(distinct_find(&keys, scratch, &distinct, task));
    for (size_t row = 0; row < rows; row++) {
        const uint32_t first = distinct_first(&distinct, distinct.of_row[row]);
        firsts[distinct.of_row[row]] = first;
        weights[first] += answers->weights != NULL ? answers->weights[row] : 1;
    }

    all.room = rows;
    all.cells = cells;
    all.weights = weights;
    TRY(patterns_take(&all, firsts, distinct.matrix.rows, arena, patterns, &task->error));
    patterns->of_row = ARENA_COPY(arena, uint32_t, distinct.of_row, rows);
    return arena_check(arena, &task->error);
}
