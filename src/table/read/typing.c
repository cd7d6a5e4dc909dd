#include "typing.h"

#include "base/macros.h"
#include "cell.h"
#include "identity.h"

enum {
    FEW_STRAYS = 5,
    FAINT_CODE_RARITY = 12, /* 01 to 99 has one in eleven */
};

/* A column's cells by what they could be; missing ones are not counted. */
typedef struct Tally {
    size_t numbers;
    size_t codes;       /* numbers such as 007, which a number would not give back */
    size_t faint_codes; /* such as 05, which may be a slip in a column of measures */
    size_t with_unit;
    size_t dates;
    size_t strays;
    size_t stray_kinds;
    size_t near_numbers; /* strays such as 3x and inf */
    bool has_fractions;
} Tally;

static bool is_near_number(const char *word) {
    static const char *const infinities[] = {"inf", "infinity"};
    word += strspn(word, "+-<>~= ");
    return (*word >= '0' && *word <= '9') ||
           cell_is_among(word, strlen(word), infinities, COUNT_OF(infinities));
}

static void tally_word(const char *word, size_t count, Draft *draft, Tally *tally) {
    Numeral numeral;
    const bool is_number = cell_number(word, draft->mark, &numeral);
    draft->unit = is_number && draft->unit == NULL ? numeral.unit : draft->unit;

    if (is_number && (numeral.unit == NULL || numeral.unit == draft->unit)) {
        tally->numbers += count;
        if (cell_is_code(word)) {
            const bool is_faint = word[0] == '0' ? word[2] == '\0' : numeral.value < 0x1p53;
            *(is_faint ? &tally->faint_codes : &tally->codes) += count;
        }
        tally->with_unit += numeral.unit != NULL ? count : 0;
        tally->has_fractions |= numeral.value != floor(numeral.value);
        draft->is_grouped |= numeral.is_grouped;
        draft->is_accounting |= numeral.is_accounting;
    } else {
        tally->strays += count;
        tally->stray_kinds++;
        tally->near_numbers += is_near_number(word) ? count : 0;
        tally->dates += cell_is_date(word) ? count : 0;
    }
}

/* A few kinds of word among many numbers are slips or refusals. Many kinds are text. */
static bool holds_numbers(const Tally *tally, const Draft *draft) {
    const size_t words = tally->strays - tally->near_numbers;
    if (tally->strays == 0) {
        return true;
    }
    if (draft->has_lists && tally->strays > 1) {
        return false;
    }
    if (tally->strays <= FEW_STRAYS) {
        return tally->numbers > 2 * words && 2 * tally->numbers > tally->near_numbers &&
               tally->numbers > tally->dates;
    }
    return tally->numbers > (tally->stray_kinds <= FEW_STRAYS ? 2 : 9) * tally->strays;
}

static void choose_type(const Drafts *drafts, const Tally *tally, Draft *draft) {
    const bool is_whole =
        !tally->has_fractions && (draft->plain_evidence & ~(unsigned)SHOWS_SPELLING) == 0;
    const bool are_numbers = draft->declared != DECLARED_STRING && holds_numbers(tally, draft);
    const bool has_codes =
        is_whole && tally->numbers >= tally->strays &&
        (tally->codes > 0 || FAINT_CODE_RARITY * tally->faint_codes > tally->numbers);

    draft->keeps_text = true;
    if (draft->declared == DECLARED_TEXT) {
        draft->type = COLUMN_TEXT;
    } else if (draft->declared == DECLARED_NUMBER) {
        draft->type = COLUMN_NUMBER;
        draft->keeps_text = false;
    } else if (draft->declared == DECLARED_ID || has_codes || identity_by_name(draft)) {
        draft->type = COLUMN_ID;
        draft->keeps_text = !are_numbers || !identity_fits_numbers(draft, drafts->rows);
    } else if (!are_numbers) {
        const bool are_dates = 4 * tally->dates >= 3 * (tally->strays + tally->numbers);
        draft->type = are_dates && tally->dates > 0 ? COLUMN_DATE : COLUMN_TEXT;
    } else {
        draft->type = identity_is_timestamp(draft, drafts->rows) ? COLUMN_DATE : COLUMN_NUMBER;
        draft->keeps_text = draft->type == COLUMN_DATE;
    }
}

Status typing_decide(const Reader *reader, const Drafts *drafts, Draft *draft) {
    Tally tally = {.numbers = draft->plain_count};
    if (draft->words.count > 0) {
        SCRATCH(scratch);
        const uint32_t *counts = draft_count_words(draft, drafts->rows, scratch);
        TRY(arena_check(scratch, &reader->task->error));
        for (size_t code = 1; code <= draft->words.count; code++) {
            const char *word = draft->words.texts[code];
            TRY(draft_check(reader, code));
            if (counts[code] > 0 && !cell_is_missing(word, true, &reader->options->missing)) {
                tally_word(word, counts[code], draft, &tally);
            }
        }
    }
    /* One 5% among plain numbers could mean 5 or 0.05, so it is a stray. */
    if (2 * tally.with_unit < tally.numbers) {
        draft->unit = NULL;
    }
    choose_type(drafts, &tally, draft);
    draft->wants_spelling = draft->keeps_text && draft->plain_evidence != 0;
    return STATUS_OK;
}

static void blank_missing_codes(const Texts *markers, size_t rows, Draft *draft) {
    for (size_t index = 0; index < markers->count; index++) {
        Numeral code;
        if (cell_number(markers->items[index], DECIMAL_POINT, &code)) {
            for (size_t row = 0; row < rows; row++) {
                draft->cells[row] =
                    draft->cells[row] == code.value ? (double)NAN : draft->cells[row];
            }
        }
    }
}

static Status finish_numbers(const Reader *reader, const Drafts *drafts, Draft *draft) {
    SCRATCH(scratch);
    const size_t word_count = draft->words.count;
    double *values = word_count > 0 ? ARENA_ARRAY(scratch, double, word_count + 1) : NULL;
    bool *is_stray = word_count > 0 ? ARENA_ARRAY(scratch, bool, word_count + 1) : NULL;
    TRY(arena_check(scratch, &reader->task->error));

    for (size_t code = 0; word_count > 0 && code <= word_count; code++) {
        const char *word = draft->words.texts[code];
        TRY(draft_check(reader, code));
        Numeral numeral;
        values[code] = (double)NAN;
        if (!cell_is_missing(word, true, &reader->options->missing)) {
            is_stray[code] = !cell_number(word, draft->mark, &numeral) ||
                             (numeral.unit != NULL && numeral.unit != draft->unit);
            values[code] = is_stray[code] ? (double)NAN : numeral.value;
        }
    }

    Strays *strays = &draft->column.strays;
    for (size_t row = 0; word_count > 0 && row < drafts->rows; row++) {
        if (isnan(draft->cells[row])) {
            const uint32_t code = draft_cell_code(draft->cells[row]);
            draft->cells[row] = values[code];
            if (is_stray[code] && strays->count++ == 0) {
                strays->first_line = drafts->lines[row];
                strays->first_text = draft->words.texts[code];
            }
        }
    }
    blank_missing_codes(&reader->options->missing, drafts->rows, draft);
    draft->column.numbers = draft->cells;
    return STATUS_OK;
}

static bool is_missing_text(const Reader *reader, const Draft *draft, const char *word) {
    const Texts *markers = &reader->options->missing;
    if (draft->declared == DECLARED_TEXT || draft->declared == DECLARED_STRING) {
        return cell_is_among(word, strlen(word), markers->items, markers->count);
    }
    return cell_is_missing(word, false, markers);
}

static Status finish_text(const Reader *reader, const Drafts *drafts, Draft *draft) {
    for (size_t row = 0; draft->plain_count > 0 && row < drafts->rows; row++) {
        TRY(draft_check(reader, row));
        if (!isnan(draft->cells[row])) {
            const NumberText number = number_exact(draft->cells[row]);
            draft->cells[row] =
                draft_word_cell(dictionary_add(&draft->words, number.text, strlen(number.text)));
        }
    }

    SCRATCH(scratch);
    const size_t word_count = draft->words.count;
    uint32_t *new_codes = ARENA_ARRAY(scratch, uint32_t, word_count + 1);
    bool *was_seen = ARENA_ARRAY(scratch, bool, word_count + 1);
    const char **levels = ARENA_ARRAY(draft->words.arena, const char *, word_count + 1);
    TRY(arena_check(scratch, &reader->task->error));
    TRY(arena_check(draft->words.arena, &reader->task->error));

    /* Codes are half the size of cells, so each lands on a cell that has been read. */
    char *codes = (char *)draft->cells;
    size_t level_count = 1;
    levels[0] = "";
    was_seen[0] = true;
    for (size_t row = 0; row < drafts->rows; row++) {
        const uint32_t code = draft_cell_code(draft->cells[row]);
        if (!was_seen[code] && !is_missing_text(reader, draft, draft->words.texts[code])) {
            new_codes[code] = (uint32_t)level_count;
            levels[level_count++] = draft->words.texts[code];
        }
        was_seen[code] = true;
        TRY(draft_check(reader, row));
        memcpy(codes + row * sizeof(uint32_t), &new_codes[code], sizeof(uint32_t));
    }
    draft->column.codes = (const void *)codes;
    draft->column.levels = levels;
    draft->column.level_count = level_count;
    return STATUS_OK;
}

Status typing_finish(const Reader *reader, const Drafts *drafts, Draft *draft) {
    draft->column = (Column){
        .arena = reader->arena,
        .name = draft->name,
        .description = draft->description,
        .type = draft->type,
        .rows = drafts->rows,
    };
    if (draft->keeps_text) {
        TRY(finish_text(reader, drafts, draft));
        draft->column.text_labels = draft->text_labels;
        draft->column.text_label_count = draft->text_label_count;
    } else {
        TRY(finish_numbers(reader, drafts, draft));
        draft->column.labels = draft->labels;
        draft->column.label_count = draft->label_count;
        draft->column.is_weight = draft->is_weight;
    }
    dictionary_free(&draft->words);
    return identity_by_values(drafts, draft, &reader->task->error);
}
