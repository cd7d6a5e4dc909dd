#include "base/macros.h"
#include "base/memory.h"
#include "base/text.h"
#include "names.h"
#include "table/dictionary.h"

#include <stdlib.h>
#include <string.h>

#define OR_ROWS " If the rows are observations, add holds=rows."

/* Of a cell's scale: enough for halves that were each rounded to two decimals. */
static const double rounding = 0.0101;
static const double noise = 1e-6;

typedef struct Tidying {
    Block block;
    Holds holds;
    Triangle triangle;
    int shift; /* as square_names_shift; the block then has no diagonal */
    size_t size;
    const char **names;
    bool has_names;
    double *diagonal;
    bool is_whole; /* the block is the matrix already */
    Arena *arena;
    Task *task;
} Tidying;

/* For a table that shows no pattern: as many columns as it has rows, after any of names. */
static Status take_whole(const Table *table, Block *block, Error *error) {
    size_t first = 0;
    while (first < table->column_count && table->column_count - first > table->rows &&
           (first == 0 || table->columns[first]->type != COLUMN_NUMBER)) {
        first++;
    }
    *block = (Block){table, 0, first, table->rows};
    if (table->rows >= 2 && table->column_count - first == table->rows) {
        return STATUS_OK;
    }
    SCRATCH(words);
    return FAIL(error,
                "It has %s and %s, so it is not square. Check header=, and leave out "
                "all but the names and the values." OR_ROWS,
                text_count(words, table->rows, "row"),
                text_count(words, table->column_count, "column"));
}

static bool diagonal_is(const Block *block, double lowest, double highest) {
    for (size_t index = 0; index < block->size; index++) {
        const double value = block_cell(block, index, index);
        if (value < lowest || value > highest) {
            return false;
        }
    }
    return true;
}

/* R and SPSS print a triangle from its second row on. Without names, its values must tell. */
static int find_shift(const Block *block, Holds holds) {
    const Triangle half = block_triangle(block);
    const int named = square_names_shift(block);
    const double corner = half == TRIANGLE_LOWER ? block_cell(block, 0, block->size - 1)
                                                 : block_cell(block, block->size - 1, 0);
    if (half == TRIANGLE_BOTH || named != 0 || !isnan(corner) || square_row_names(block) != NULL) {
        return half == TRIANGLE_BOTH ? 0 : named;
    }
    const bool has_diagonal = holds == HOLDS_DISTANCES
                                  ? diagonal_is(block, -noise, noise)
                                  : diagonal_is(block, 0, HUGE_VAL) || diagonal_is(block, -1, -0.5);
    return has_diagonal ? 0 : half == TRIANGLE_LOWER ? 1 : -1;
}

static double given_cell(const Tidying *tidying, size_t row, size_t column) {
    row -= tidying->shift > 0;
    column -= tidying->shift < 0;
    const Block *block = &tidying->block;
    return row < block->size && column < block->size ? block_cell(block, row, column) : (double)NAN;
}

static Status settle_diagonal(Tidying *tidying, Square *square, Buffer *notes) {
    const bool are_distances = tidying->holds == HOLDS_DISTANCES;
    const double usual = are_distances ? 0 : 1;
    /* Numbers in brackets are read as negative, as accountants mean them. */
    const bool has_reliabilities = !are_distances && tidying->shift == 0 &&
                                   !diagonal_is(&tidying->block, 0, HUGE_VAL) &&
                                   diagonal_is(&tidying->block, -1, 0);
    const bool is_implied = tidying->shift != 0 || has_reliabilities ||
                            diagonal_is(&tidying->block, -noise, noise) ||
                            diagonal_is(&tidying->block, usual - noise, usual + noise);
    buffer_add(notes,
               has_reliabilities ? " The reliabilities on its diagonal were set aside." : "");
    square->has_covariances = !is_implied;

    for (size_t index = 0; index < tidying->size; index++) {
        const double given = given_cell(tidying, index, index);
        tidying->diagonal[index] = is_implied ? usual : given;
        tidying->is_whole &= tidying->diagonal[index] == given;
        if (!is_implied && are_distances && fabs(given) > noise) {
            return FAIL(&tidying->task->error,
                        "The distance from %s to itself is %s, and not 0. Turn similarities into "
                        "distances first, for instance as 1 minus each." OR_ROWS,
                        tidying->names[index], number_brief(given).text);
        }
        if (!is_implied && !are_distances && !(given > 0 && isfinite(given))) {
            return FAIL(&tidying->task->error,
                        "The diagonal has neither 1 nor a positive variance for %s. Correct it, or "
                        "delete its row and column." OR_ROWS,
                        tidying->names[index]);
        }
    }
    return STATUS_OK;
}

static double pair_value(const Tidying *tidying, double lower, double upper) {
    const double value = tidying->triangle == TRIANGLE_LOWER   ? lower
                         : tidying->triangle == TRIANGLE_UPPER ? upper
                         : isnan(upper) || lower == upper      ? lower
                         : isnan(lower)                        ? upper
                                                               : lower / 2 + upper / 2;
    return tidying->holds == HOLDS_DISTANCES && value < 0 && value >= -noise ? 0 : value;
}

static Status check_pair(Tidying *tidying, size_t row, size_t column) {
    const double lower = given_cell(tidying, row, column);
    const double upper = given_cell(tidying, column, row);
    const double value = pair_value(tidying, lower, upper);
    const char *first = tidying->names[column];
    const char *second = tidying->names[row];
    Error *error = &tidying->task->error;
    tidying->is_whole &= lower == value && upper == value;
    if (!isfinite(value)) {
        return FAIL(error,
                    "It has no number for %s and %s. Fill that in, or delete the row and column of "
                    "one of them." OR_ROWS,
                    first, second);
    }

    const bool are_distances = tidying->holds == HOLDS_DISTANCES;
    const double scale = are_distances
                             ? fmax(fabs(value), noise / rounding)
                             : sqrt(tidying->diagonal[row]) * sqrt(tidying->diagonal[column]);
    if (tidying->triangle == TRIANGLE_BOTH && fabs(lower - upper) > rounding * scale) {
        return FAIL(error,
                    "It is not symmetric: %s and %s have %s below the diagonal, and %s above it. "
                    "Correct that, or add triangle=lower, upper or mean." OR_ROWS,
                    first, second, number_brief(lower).text, number_brief(upper).text);
    }
    if (are_distances ? value < 0 : fabs(value) > scale * (1 + noise)) {
        return FAIL(error, "It has %s for %s and %s, which is %s. Correct that." OR_ROWS,
                    number_brief(value).text, first, second,
                    are_distances ? "negative" : "a correlation beyond 1");
    }
    return STATUS_OK;
}

static Status check_pairs(Tidying *tidying) {
    task_stage(tidying->task, "checking the table");
    for (size_t row = 1; row < tidying->size; row++) {
        TRY(task_progress(tidying->task, row, tidying->size));
        for (size_t column = 0; column < row; column++) {
            TRY(check_pair(tidying, row, column));
        }
    }
    return STATUS_OK;
}

static const Column *block_column(const Tidying *tidying, size_t index) {
    const Block *block = &tidying->block;
    const size_t position = block->column + index;
    return tidying->shift == 0 && position < block->table->column_count
               ? block->table->columns[position]
               : NULL;
}

static Status make_column(const Tidying *tidying, size_t index, const Column **made) {
    const Column *given = block_column(tidying, index);
    const bool is_shared = tidying->is_whole && given != NULL && given->numbers != NULL;
    double *values = is_shared ? NULL : ARENA_ARRAY(tidying->arena, double, tidying->size);
    Column *column =
        column_of_numbers(tidying->arena, tidying->names[index],
                          is_shared ? given->numbers + tidying->block.row : values, tidying->size);
    TRY(arena_check(tidying->arena, &tidying->task->error));

    for (size_t row = 0; !is_shared && row < tidying->size; row++) {
        const size_t later = size_max(row, index);
        const size_t earlier = size_min(row, index);
        values[row] = row == index ? tidying->diagonal[row]
                                   : pair_value(tidying, given_cell(tidying, later, earlier),
                                                given_cell(tidying, earlier, later));
    }
    column->description = given != NULL ? given->description : NULL;
    *made = column;
    return task_check(tidying->task);
}

static const Column *make_label(const Tidying *tidying) {
    Arena *arena = tidying->arena;
    DICTIONARY(texts, arena);
    const Column *given = square_row_names(&tidying->block);
    uint32_t *codes = ARENA_ARRAY(arena, uint32_t, tidying->size);
    Column *label = ARENA_NEW(arena, Column);
    if (codes == NULL || label == NULL) {
        return NULL;
    }
    for (size_t row = 0; row < tidying->size; row++) {
        codes[row] = dictionary_add(texts, tidying->names[row], strlen(tidying->names[row]));
    }
    const char *name = given != NULL && !text_equal(given->name, "V1") ? given->name : "rownames";
    while (dictionary_find(texts, name, strlen(name)) != 0) {
        name = arena_format(arena, "%s_", name);
    }
    *label = (Column){.arena = arena, .name = name, .rows = tidying->size};
    dictionary_fill_column(texts, codes, label);
    label->type = COLUMN_ID;
    return label;
}

/* Texts about the objects, such as their groups, stay for as long as the rows are the same. */
static void keep_texts(const Tidying *tidying, const Column **columns, Square *square,
                       Buffer *notes) {
    const Block *block = &tidying->block;
    const Table *table = block->table;
    const Column *names = square_row_names(block);
    size_t left_out = 0;
    for (size_t index = 0; index < table->column_count; index++) {
        const Column *column = table->columns[index];
        if (column == names || (index >= block->column && index < block->column + block->size)) {
            continue;
        }
        if (column->type != COLUMN_NUMBER && table->rows == tidying->size &&
            !text_is_among(column->name, tidying->names, tidying->size) &&
            (square->label == NULL || !text_equal(column->name, square->label->name))) {
            columns[square->table.column_count++] = column;
        } else {
            left_out++;
        }
    }
    if (left_out > 0) {
        buffer_format(notes, " Left out %s beside it.",
                      text_count(tidying->arena, left_out, "column"));
    }
    if (table->rows > block->size) {
        buffer_format(notes, " Left out %s above or below it.",
                      text_count(tidying->arena, table->rows - block->size, "row"));
    }
}

/* As SPSS writes it. Where the variables' sizes differ, the least is the safe one. */
static size_t find_sample_size(const Block *block) {
    const Column *kinds = block->table->columns[0];
    double least = HUGE_VAL;
    for (size_t row = 0; kinds->numbers == NULL && row < block->table->rows; row++) {
        const bool is_margin = row < block->row || row >= block->row + block->size;
        if (is_margin && text_equal_ignoring_case(kinds->levels[kinds->codes[row]], "n")) {
            const Block margin = {block->table, row, block->column, block->size};
            for (size_t column = 0; column < block->size; column++) {
                least = fmin(least, block_cell(&margin, 0, column));
            }
        }
    }
    return least >= 3 && least <= UINT32_MAX ? (size_t)least : 0;
}

static Status make_table(const Tidying *tidying, Square *square, Buffer *notes) {
    Error *error = &tidying->task->error;
    const double cells = tidying->is_whole ? 0 : (double)tidying->size * (double)tidying->size;
    TRY(memory_require(cells * sizeof(double), "Completing the table",
                       "Save it whole and symmetric.", error));
    const Column **columns = ARENA_ARRAY(tidying->arena, const Column *,
                                         tidying->size + 1 + tidying->block.table->column_count);
    square->label = tidying->has_names ? make_label(tidying) : NULL;
    TRY(arena_check(tidying->arena, error));

    square->table = (Table){.rows = tidying->size, .columns = columns};
    if (square->label != NULL) {
        columns[square->table.column_count++] = square->label;
    }
    keep_texts(tidying, columns, square, notes);
    for (size_t index = 0; index < tidying->size; index++) {
        TRY(make_column(tidying, index, &columns[square->table.column_count++]));
    }
    return STATUS_OK;
}

Status square_tidy(const Table *table, Holds holds, Triangle triangle, Arena *arena, Square *square,
                   Task *task) {
    BUFFER(notes);
    Tidying tidying = {.holds = holds, .is_whole = true, .arena = arena, .task = task};
    if (block_find(table, &tidying.block) == HOLDS_ROWS) {
        TRY(take_whole(table, &tidying.block, &task->error));
    }
    const Triangle half = block_triangle(&tidying.block);
    tidying.triangle = half == TRIANGLE_BOTH ? triangle : half;
    tidying.shift = find_shift(&tidying.block, holds);
    tidying.size = tidying.block.size + (size_t)abs(tidying.shift);
    tidying.names = square_names(&tidying.block, tidying.shift, arena, &tidying.has_names);
    tidying.diagonal = ARENA_ARRAY(arena, double, tidying.size);
    TRY(arena_check(arena, &task->error));

    *square = (Square){
        .was_completed = half != TRIANGLE_BOTH,
        .sample_size = holds == HOLDS_CORRELATIONS ? find_sample_size(&tidying.block) : 0,
    };
    if (square->was_completed) {
        buffer_format(notes, " It was completed from its %s triangle.",
                      half == TRIANGLE_LOWER ? "lower" : "upper");
    }
    TRY(settle_diagonal(&tidying, square, notes));
    TRY(check_pairs(&tidying));
    TRY(make_table(&tidying, square, notes));
    square->notes = buffer_keep(notes, arena);
    return arena_check(arena, &task->error);
}
