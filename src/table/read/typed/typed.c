#include "typed.h"

#include "../assemble.h"
#include "../types/cell.h"
#include "base/limits.h"
#include "base/macros.h"

#include <inttypes.h>
#include <stdio.h>

static void set_word(Draft *draft, size_t row, const char *text, size_t length) {
    draft->cells[row] = draft_word_cell(dictionary_add(&draft->words, text, length));
}

void typed_set_number(Draft *draft, size_t row, double number) {
    if (isfinite(number)) {
        draft->cells[row] = number;
    } else {
        const char *word = isnan(number) ? "" : number > 0 ? "inf" : "-inf";
        set_word(draft, row, word, strlen(word));
    }
}

void typed_set_whole(Draft *draft, size_t row, int64_t number) {
    if (number >= -TYPED_LARGEST_WHOLE && number <= TYPED_LARGEST_WHOLE) {
        draft->cells[row] = (double)number;
    } else {
        NumberText digits;
        const int length = snprintf(digits.text, sizeof digits.text, "%" PRId64, number);
        set_word(draft, row, digits.text, (size_t)length);
    }
}

Status typed_set_text(const Reader *reader, Draft *draft, size_t row, const char *text,
                      size_t length) {
    if (length > LIMIT_CELL_BYTES) {
        return reader_fail_large_cell(reader);
    }
    if (memchr(text, '\0', length) != NULL) {
        return FAIL(&reader->task->error,
                    "Row %zu of %s has a zero byte in column %s, which no text can hold. Take it "
                    "out, or leave that column out of the file.",
                    row + 1, reader->name, draft->name);
    }
    set_word(draft, row, text, length);
    return STATUS_OK;
}

Status typed_create(const Reader *reader, size_t count, size_t rows, Drafts *drafts) {
    if (rows == 0) {
        return FAIL(&reader->task->error, "%s has no rows. Check that it is the right file.",
                    reader->name);
    }
    TRY(drafts_create(reader, count, rows, drafts));
    drafts->rows = rows;
    drafts->has_header = true;
    for (size_t row = 0; row < rows; row++) {
        drafts->lines[row] = (uint32_t)row + 1;
    }
    task_stage(reader->task, "reading");
    return STATUS_OK;
}

/* The count matters only beside words, so without any the first fraction ends the search. */
static Status survey(UNUSED const Reader *reader, const Drafts *drafts, Draft *draft) {
    const bool has_words = draft->words.count > 0;
    size_t count = 0;
    bool has_fractions = false;
    for (size_t row = 0; row < drafts->rows && (has_words || !has_fractions); row++) {
        const double cell = draft->cells[row];
        count += isnan(cell) ? 0U : 1U;
        has_fractions |= fabs(cell) < 0x1p53 && cell != (double)(int64_t)cell;
    }
    draft->plain_count = has_words || !has_fractions ? count : drafts->rows;
    draft->plain_evidence = has_fractions ? SHOWS_POINT : 0;
    return STATUS_OK;
}

Status typed_assemble(const Reader *reader, Drafts *drafts) {
    if (drafts->count == 0) {
        return FAIL(&reader->task->error, "%s has no columns. Check that it is the right file.",
                    reader->name);
    }
    TRY(arena_check(drafts->word_arenas, &reader->task->error));
    TRY(drafts_each(reader, drafts, survey));
    return assemble_table(reader, drafts);
}
