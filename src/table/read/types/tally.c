#include "tally.h"

#include "base/macros.h"
#include "base/text.h"

static bool find_given(const Reader *reader, const char *word, Numeral *numeral) {
    const WordValues *given = &reader->options->words;
    for (size_t index = 0; index < given->count; index++) {
        size_t length = strlen(word);
        const char *text = cell_trim(word, &length);
        if (cell_is_among(text, length, &given->items[index].word, 1)) {
            *numeral = (Numeral){.value = given->items[index].value};
            return true;
        }
    }
    return false;
}

static bool suits_unit(const Draft *draft, const Numeral *numeral) {
    return numeral->unit == NULL || numeral->unit == draft->unit;
}

Sense tally_sense(const Reader *reader, const Draft *draft, const char *word, Numeral *numeral) {
    const Texts *markers = &reader->options->missing;
    numeral->unit = NULL;
    if (find_given(reader, word, numeral)) {
        return SENSE_GIVEN;
    }
    if (cell_is_missing(word, true, markers)) {
        return cell_is_missing(word, false, markers) ? SENSE_MISSING : SENSE_SIGN;
    }
    const bool is_number = cell_number(word, draft->mark, numeral);
    if (is_number && suits_unit(draft, numeral)) {
        return SENSE_NUMBER;
    }
    const char *unit = is_number ? numeral->unit : NULL;
    if (cell_flagged_number(word, draft->mark, numeral)) {
        return suits_unit(draft, numeral) ? SENSE_FLAGGED : SENSE_STRAY;
    }
    numeral->unit = unit;
    return cell_is_placeholder(word) ? SENSE_PLACEHOLDER : SENSE_STRAY;
}

static bool is_near_number(const char *word) {
    static const char *const infinities[] = {"inf", "infinity"};
    word += strspn(word, "+-<>~= ");
    return (*word >= '0' && *word <= '9') ||
           cell_is_among(word, strlen(word), infinities, COUNT_OF(infinities));
}

static void add_kind(Count *count, size_t cells) {
    count->cells += cells;
    count->kinds++;
}

static void add_distinct(Tally *tally, double value) {
    if (tally->distinct_count == COUNT_OF(tally->distinct)) {
        return;
    }
    for (size_t index = 0; index < tally->distinct_count; index++) {
        if (tally->distinct[index] == value) {
            return;
        }
    }
    tally->distinct[tally->distinct_count++] = value;
}

static void add_numeral(const Numeral *numeral, size_t cells, Draft *draft, Tally *tally) {
    tally->with_unit += numeral->unit != NULL ? cells : 0;
    tally->has_fractions |= numeral->value != floor(numeral->value);
    *(numeral->unit != NULL ? &tally->unit_size : &tally->bare_size) +=
        fabs(numeral->value) * (double)cells;
    add_distinct(tally, numeral->value);
    draft->is_grouped |= numeral->is_grouped;
    draft->is_accounting |= numeral->is_accounting;
}

/* Past many kinds of word, it no longer matters what each says. */
static void add_stray(const char *word, size_t cells, Tally *tally) {
    const bool is_read = tally->words.kinds <= TALLY_FEW_KINDS;
    if (text_equal_ignoring_case(word, "none")) {
        add_kind(&tally->nones, cells);
    } else if (is_read && cell_means_zero(word)) {
        add_kind(&tally->zeros, cells);
    } else if (is_read && cell_is_refusal(word)) {
        add_kind(&tally->refusals, cells);
    } else {
        add_kind(&tally->words, cells);
        tally->near_numbers += is_near_number(word) ? cells : 0;
        tally->dates += cell_is_date(word) ? cells : 0;
    }
}

static void add_word(const Reader *reader, const char *word, size_t cells, Draft *draft,
                     Tally *tally) {
    Numeral numeral;
    Sense sense = tally_sense(reader, draft, word, &numeral);
    if (sense == SENSE_STRAY && draft->unit == NULL && numeral.unit != NULL) {
        draft->unit = numeral.unit;
        sense = tally_sense(reader, draft, word, &numeral);
    }

    if (sense == SENSE_NUMBER) {
        tally->numbers += cells;
        add_numeral(&numeral, cells, draft, tally);
        if (cell_is_code(word)) {
            const bool is_faint = word[0] == '0' ? word[2] == '\0' : numeral.value < 0x1p53;
            *(is_faint ? &tally->faint_codes : &tally->codes) += cells;
        }
    } else if (sense == SENSE_FLAGGED) {
        add_kind(&tally->flagged, cells);
        add_numeral(&numeral, cells, draft, tally);
    } else if (sense == SENSE_PLACEHOLDER) {
        add_kind(&tally->placeholders, cells);
    } else if (sense == SENSE_GIVEN) {
        tally->given += cells;
    } else if (sense == SENSE_STRAY) {
        add_stray(word, cells, tally);
    }
}

Status tally_draft(const Reader *reader, const Drafts *drafts, Draft *draft, Tally *tally) {
    *tally = (Tally){.numbers = draft->plain_count};
    if (draft->words.count == 0) {
        return STATUS_OK;
    }
    SCRATCH(scratch);
    const uint32_t *counts = draft_count_words(draft, drafts->rows, scratch);
    TRY(arena_check(scratch, &reader->task->error));
    for (size_t code = 1; code <= draft->words.count; code++) {
        TRY(draft_check(reader, code));
        if (counts[code] > 0) {
            add_word(reader, draft->words.texts[code], counts[code], draft, tally);
        }
    }
    return STATUS_OK;
}

bool tally_has_more_values(const Tally *tally, const Draft *draft, size_t rows, size_t count) {
    Tally all = *tally;
    for (size_t row = 0; row < rows && all.distinct_count <= count; row++) {
        if (!isnan(draft->cells[row])) {
            add_distinct(&all, draft->cells[row]);
        }
    }
    return all.distinct_count > count;
}
