#include "fill.h"

#include "../types/cell.h"
#include "../types/vectors.h"
#include "base/limits.h"
#include "base/macros.h"
#include "base/parallel.h"
#include "detection/encoding.h"
#include "plain.h"

enum {
    GATHERED_CELLS = 1 << 16,
    REMEMBERED_WORDS = 64,
};

/* What one chunk held. Its cells carry its own codes until they are gathered. */
typedef struct Parsed {
    size_t rows;
    size_t empty_rows;
    LongRow long_row;
    const char **words;
} Parsed;

typedef struct Worker {
    Window window;
    Arena words;
    uint8_t *evidence; /* by field */
    double **cells;    /* by field; NULL for one that is not wanted */
} Worker;

typedef struct Pass {
    Filling *filling;
    Drafts *drafts;
    Parsed *parsed;
    Worker *workers;
} Pass;

/* The state of one thread's parser. */
typedef struct Cursor {
    size_t field;
    size_t row;
    size_t width; /* 0 once there is no room for the row */
    double **cells;
    uint8_t *evidence;
    bool is_filled;

    const Pass *pass;
    const Reader *reader;
    Parsed *parsed;
    size_t end_row;
    Dictionary *words;
    LineCounter counter;
    bool is_near_end;
    size_t extent; /* of a row that is too long */
    Status status;
} Cursor;

static void take_word(void *field, size_t length, void *context) {
    Cursor *cursor = context;
    const Dialect *dialect = cursor->pass->filling->dialect;
    if (field == NULL && records_are_spaced(dialect)) {
        return;
    }
    if (length > LIMIT_CELL_BYTES && cursor->status == STATUS_OK) {
        cursor->status = reader_fail_long_cell(cursor->reader, cursor->counter.line);
    }
    const char *text = records_clean(dialect, &cursor->counter, field, &length);
    const size_t index = cursor->field++;
    cursor->is_filled |= length > 0;

    if (index >= cursor->width) {
        cursor->extent = length > 0 ? index + 1 : cursor->extent;
    } else if (cursor->cells[index] != NULL) {
        const Draft *target = cursor->pass->filling->targets[index];
        if (length > 0 && *text == '[' && target->spread.length > 0) {
            text = vectors_take(cursor->pass->drafts, target, text, cursor->row);
            length = strlen(text);
        }
        cursor->cells[index][cursor->row] =
            draft_word_cell(dictionary_add(cursor->words, text, length));
    }
}

static inline void keep_number(Cursor *cursor, double value) {
    cursor->cells[cursor->field++][cursor->row] = value;
    cursor->is_filled = true;
}

/* Out of line, so that take_field needs no stack frame. */
static __attribute__((noinline)) void take_other(void *field, size_t length, Cursor *cursor) {
    double value;
    if (length > 0 && cursor->field < cursor->width && *(const unsigned char *)field <= '9' &&
        plain_number(field, length, &value, &cursor->evidence[cursor->field])) {
        keep_number(cursor, value);
    } else {
        take_word(field, length, cursor);
    }
}

static void take_field(void *field, size_t length, void *context) {
    Cursor *cursor = context;
    double value;
    if (length > 0 && cursor->field < cursor->width &&
        plain_short_number(field, length, &value, &cursor->evidence[cursor->field])) {
        keep_number(cursor, value);
    } else {
        take_other(field, length, cursor);
    }
}

Status fill_fail_long_row(const Reader *reader, const Filling *filling, LongRow row) {
    const char delimiter = filling->dialect->delimiter;
    return FAIL(&reader->task->error,
                "Line %zu of %s has %zu cells, but the table has %zu. Put quotes round any cell "
                "that holds the delimiter, or set %s.",
                row.line, reader->name, row.cells, filling->width,
                delimiter == '\t'
                    ? "delimiter=tab-runs if several tabs in a row part just two cells"
                : delimiter == ' ' ? "delimiter=fixed if the columns line up"
                                   : "delimiter= or skip=");
}

static Status keep_row(Cursor *cursor) {
    const Reader *reader = cursor->reader;
    if (cursor->row == cursor->end_row) {
        return reader_fail_changed(reader);
    }
    if (cursor->extent > 0) {
        const LongRow row = {cursor->counter.line, cursor->extent};
        if (!cursor->is_near_end) {
            return fill_fail_long_row(reader, cursor->pass->filling, row);
        }
        LongRow *first = &cursor->parsed->long_row;
        *first = first->line == 0 ? row : *first;
        cursor->extent = 0;
    }
    for (size_t index = cursor->field; index < cursor->width; index++) {
        if (cursor->cells[index] != NULL) {
            cursor->cells[index][cursor->row] = draft_word_cell(0);
        }
    }
    cursor->pass->filling->is_short[cursor->row] = cursor->field < cursor->width;
    cursor->pass->drafts->lines[cursor->row] = (uint32_t)cursor->counter.line;
    cursor->row++;
    cursor->width = cursor->row < cursor->end_row ? cursor->width : 0;
    return STATUS_OK;
}

static void take_line(int end, void *context) {
    Cursor *cursor = context;
    if (cursor->is_filled && cursor->status == STATUS_OK) {
        cursor->status = keep_row(cursor);
    } else if (cursor->field > 1) {
        cursor->parsed->empty_rows++;
    }
    records_end_line(&cursor->counter, end, cursor->field > 0);
    cursor->field = 0;
    cursor->is_filled = false;
}

static Status prepare_worker(const Filling *filling, Worker *worker, Error *error) {
    if (worker->cells == NULL) {
        worker->evidence = ARENA_ARRAY(&worker->words, uint8_t, filling->width + 64);
        worker->cells = ARENA_ARRAY(&worker->words, double *, filling->width);
        TRY(arena_check(&worker->words, error));
        for (size_t index = 0; index < filling->width; index++) {
            const Draft *target = filling->targets[index];
            worker->cells[index] = target != NULL ? target->cells : NULL;
        }
    }
    return STATUS_OK;
}

static Status parse_chunk(void *context, size_t index, UNUSED size_t end, Task *task) {
    const Pass *pass = context;
    const Filling *filling = pass->filling;
    const Chunk *chunk = &filling->chunks.items[index];
    Worker *worker = &pass->workers[task->worker];
    Reader reader = *filling->reader;
    reader.task = task;

    TRY(prepare_worker(filling, worker, &task->error));
    TRY(source_fetch(&reader, filling->source, chunk->offset, chunk->size, &worker->window));
    TRY(encoding_require_text(&reader, worker->window.text, chunk->size, chunk->first_line));

    DICTIONARY(words, &worker->words);
    Cursor cursor = {
        .row = chunk->first_row,
        .width = chunk->most_rows > 0 ? filling->width : 0,
        .cells = worker->cells,
        .evidence = worker->evidence,
        .pass = pass,
        .reader = &reader,
        .parsed = &pass->parsed[index],
        .end_row = chunk->first_row + chunk->most_rows,
        .words = words,
        .is_near_end = index + 2 >= filling->chunks.count,
        .counter.line = chunk->first_line,
    };
    TRY(records_parse(filling->dialect, worker->window.text, chunk->size, true,
                      filling->keeps_spelling ? take_word : take_field, take_line, &cursor,
                      &task->error));
    TRY(cursor.status);

    cursor.parsed->rows = cursor.row - chunk->first_row;
    cursor.parsed->words = dictionary_levels(words);
    return arena_check(&worker->words, &task->error);
}

/* Closes the gaps that chunks left where they had fewer rows than lines. */
static void close_gaps(const Pass *pass, void *items, size_t item_size) {
    char *bytes = items;
    size_t row = 0;
    for (size_t index = 0; index < pass->filling->chunks.count; index++) {
        const size_t first_row = pass->filling->chunks.items[index].first_row;
        const size_t rows = pass->parsed[index].rows;
        if (row != first_row) {
            memmove(bytes + row * item_size, bytes + first_row * item_size, rows * item_size);
        }
        row += rows;
    }
}

/* Gives the words the draft's own codes, in order of rows, whatever thread found them. Answers
 * repeat, so the latest are remembered by their address and not looked up again. */
static Status gather_draft(const Pass *pass, Draft *draft, Task *task) {
    close_gaps(pass, draft->cells, sizeof *draft->cells);
    dictionary_free(&draft->words);

    const char *known_words[REMEMBERED_WORDS] = {0};
    uint32_t known_codes[REMEMBERED_WORDS] = {0};
    size_t other_cells = 0;
    double *cells = draft->cells;
    for (size_t index = 0; index < pass->filling->chunks.count; index++) {
        const Parsed *parsed = &pass->parsed[index];
        for (size_t row = 0; row < parsed->rows; row++) {
            if (!isnan(cells[row])) {
                continue;
            }
            const uint32_t code = draft_cell_code(cells[row]);
            const char *word = parsed->words[code];
            const size_t slot = code % REMEMBERED_WORDS;
            if (known_words[slot] != word) {
                known_words[slot] = word;
                known_codes[slot] = dictionary_add(&draft->words, word, strlen(word));
            }
            cells[row] = draft_word_cell(known_codes[slot]);
            other_cells++;
        }
        cells += parsed->rows;
        TRY(task_check(task));
    }
    draft->plain_count = (size_t)(cells - draft->cells) - other_cells;
    return STATUS_OK;
}

static Status gather_fields(void *context, size_t begin, size_t end, Task *task) {
    const Pass *pass = context;
    Arena *arena = &pass->drafts->word_arenas[task->worker];
    for (size_t field = begin; field < end; field++) {
        Draft *draft = pass->filling->targets[field];
        if (draft == NULL) {
            continue;
        }
        for (size_t element = 0; element < draft->spread.length; element++) {
            close_gaps(pass, pass->drafts->items[draft->spread.first + element].cells,
                       sizeof(double));
        }
        draft->words.arena = arena;
        TRY(gather_draft(pass, draft, task));
        draft->plain_evidence = 0;
        for (size_t worker = 0; worker < pass->drafts->thread_count; worker++) {
            const uint8_t *evidence = pass->workers[worker].evidence;
            draft->plain_evidence |= evidence != NULL ? evidence[field] : 0U;
        }
    }
    return arena_check(arena, &task->error);
}

static Status run_pass(Pass *pass) {
    Filling *filling = pass->filling;
    Task *task = filling->reader->task;
    TRY(parallel_blocks_staged(task, "reading", filling->chunks.count, 1, parse_chunk, pass));

    pass->drafts->rows = 0;
    filling->empty_rows = 0;
    filling->long_row = (LongRow){0};
    for (size_t index = 0; index < filling->chunks.count; index++) {
        pass->drafts->rows += pass->parsed[index].rows;
        filling->empty_rows += pass->parsed[index].empty_rows;
        if (filling->long_row.line == 0) {
            filling->long_row = pass->parsed[index].long_row;
        }
    }
    close_gaps(pass, pass->drafts->lines, sizeof *pass->drafts->lines);
    close_gaps(pass, filling->is_short, sizeof *filling->is_short);

    const size_t block_size = size_blocks(GATHERED_CELLS, pass->drafts->rows + 1);
    return parallel_blocks(task, filling->width, block_size, gather_fields, pass);
}

Status fill_drafts(Filling *filling, Drafts *drafts) {
    SCRATCH(scratch);
    Pass pass = {
        .filling = filling,
        .drafts = drafts,
        .parsed = ARENA_ARRAY(scratch, Parsed, filling->chunks.count),
        .workers = ARENA_ARRAY(scratch, Worker, drafts->thread_count),
    };
    TRY(arena_check(scratch, &filling->reader->task->error));

    const Status status = run_pass(&pass);
    for (size_t worker = 0; worker < drafts->thread_count; worker++) {
        window_free(&pass.workers[worker].window);
        arena_clear(&pass.workers[worker].words);
    }
    return status;
}
