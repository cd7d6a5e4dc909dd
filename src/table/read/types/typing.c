#include "typing.h"

#include "base/macros.h"
#include "base/text.h"
#include "identity.h"
#include "markers.h"
#include "tally.h"

#include <stdio.h>

enum {
    FEW_STRAYS = 5,
    FAINT_CODE_RARITY = 12, /* 01 to 99 has one in eleven */
    RARITY = 9,             /* what is outnumbered by this much is an exception */
};

/* All that is not simply a number. "None" is left out: it is as usual among numbers as in text. */
static Count count_others(const Tally *tally) {
    const Count parts[] = {tally->flagged, tally->placeholders, tally->zeros, tally->refusals,
                           tally->words};
    Count others = {0};
    for (size_t index = 0; index < COUNT_OF(parts); index++) {
        others.cells += parts[index].cells;
        others.kinds += parts[index].kinds;
    }
    return others;
}

/* A few kinds of word among many numbers are slips or refusals. Many kinds are text. */
static bool holds_mostly_numbers(const Tally *tally, const Draft *draft) {
    const Count others = count_others(tally);
    const size_t near_numbers = tally->near_numbers + tally->flagged.cells;
    if (others.cells == 0) {
        return tally->numbers + tally->given > 0 || tally->nones.cells == 0;
    }
    if (draft->has_lists && others.cells > 1) {
        return false;
    }
    if (others.cells <= FEW_STRAYS) {
        return tally->numbers > 2 * (others.cells - near_numbers) &&
               2 * tally->numbers > near_numbers && tally->numbers > tally->dates;
    }
    return tally->numbers > (others.kinds <= TALLY_FEW_KINDS ? 2 : RARITY) * others.cells;
}

/* However often they occur, flags, placeholders and refusals belong to measures. So does any other
 * word if the numbers are far more varied than the words; in a list of categories they are alike.
 */
static bool holds_measures(const Tally *tally, const Draft *draft, size_t rows) {
    const size_t values = tally->numbers + tally->flagged.cells;
    const size_t words = tally->words.cells + tally->zeros.cells;
    const bool may_be_suffixes =
        tally->flagged.cells > 0 && tally->flagged.cells < RARITY * tally->near_numbers;
    if (draft->has_lists || tally->dates > 0 || tally->codes > 0 || may_be_suffixes) {
        return false;
    }
    if (values == 0) {
        return count_others(tally).cells == tally->placeholders.cells &&
               tally->placeholders.cells > 0;
    }
    if (tally->words.kinds > TALLY_FEW_KINDS) {
        return values > RARITY * words;
    }
    if (RARITY * values < words) {
        return false;
    }
    /* Two words may be the ends of a rating scale, which has fewer points than this. */
    const bool are_all_flagged = tally->numbers + tally->placeholders.cells == 0;
    const size_t fewest = tally->words.kinds > 1                       ? 2 * TALLY_FEW_KINDS
                          : tally->words.kinds == 1 || are_all_flagged ? 2
                                                                       : words > 0;
    return tally_has_more_values(tally, draft, rows, fewest);
}

static bool wants_mixed_as_text(const Reader *reader) {
    const ReadOptions *options = reader->options;
    const bool is_pinned = options->checksum != 0 && options->checksum == reader->reading->checksum;
    return options->mixed == MIXED_TEXT || (options->mixed == MIXED_UNSETTLED && is_pinned);
}

static bool holds_numbers(const Reader *reader, const Drafts *drafts, const Tally *tally,
                          Draft *draft) {
    if (holds_mostly_numbers(tally, draft)) {
        return true;
    }
    const bool are_measures = holds_measures(tally, draft, drafts->rows);
    const bool has_many_numbers = tally->numbers > 1 && 2 * tally->numbers > tally->words.cells;
    draft->is_mixed = draft->declared == DECLARED_NOTHING &&
                      (are_measures || (has_many_numbers && !draft->has_lists));
    return are_measures && !wants_mixed_as_text(reader);
}

static void choose_type(const Reader *reader, const Drafts *drafts, const Tally *tally,
                        Draft *draft) {
    const size_t others = count_others(tally).cells;
    const bool is_whole =
        !tally->has_fractions && (draft->plain_evidence & ~(unsigned)SHOWS_SPELLING) == 0;
    const bool are_numbers =
        draft->declared != DECLARED_STRING && holds_numbers(reader, drafts, tally, draft);
    const bool has_codes =
        is_whole && tally->numbers >= others &&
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
        const bool are_dates = 4 * tally->dates >= 3 * (others + tally->numbers);
        draft->type = are_dates && tally->dates > 0 ? COLUMN_DATE : COLUMN_TEXT;
    } else {
        draft->type = identity_is_timestamp(draft, drafts->rows) ? COLUMN_DATE : COLUMN_NUMBER;
        draft->keeps_text = draft->type == COLUMN_DATE;
    }
}

/* Beside 0.74, 51% is 0.51, and beside 74 it is 51. Zeros are the same on either scale. */
static PercentScale choose_scale(const Reader *reader, const Drafts *drafts, const Tally *tally,
                                 const Draft *draft) {
    double bare_size = tally->bare_size;
    for (size_t row = 0; draft->plain_count > 0 && row < drafts->rows; row++) {
        bare_size += isnan(draft->cells[row]) ? 0 : fabs(draft->cells[row]);
    }
    if (bare_size == 0) {
        return PERCENT_BY_COLUMN;
    }
    if (reader->options->percent != PERCENT_BY_COLUMN) {
        return reader->options->percent;
    }
    const double bare =
        bare_size / (double)(tally->numbers + tally->flagged.cells - tally->with_unit);
    const double percent = tally->unit_size / (double)tally->with_unit;
    return bare < 2 && 10 * bare < percent ? PERCENT_FRACTION : PERCENT_POINTS;
}

Status typing_decide(const Reader *reader, const Drafts *drafts, Draft *draft) {
    Tally tally;
    TRY(tally_draft(reader, drafts, draft, &tally));
    draft->has_numbers = tally.numbers + tally.flagged.cells + tally.given > 0;
    if (draft->unit != NULL && text_equal(draft->unit, "%")) {
        draft->percent = choose_scale(reader, drafts, &tally, draft);
    } else if (2 * tally.with_unit < tally.numbers) {
        /* The other numbers may be in any unit, so the few that name theirs are strays. */
        draft->unit = NULL;
    }
    choose_type(reader, drafts, &tally, draft);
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

/* By moving the point, since 12.3 / 100 is not the number that 0.123 spells. */
static double hundredth(double value) {
    char text[sizeof(NumberText) + sizeof "e-2"];
    const int length = snprintf(text, sizeof text, "%se-2", number_exact(value).text);
    double moved;
    return number_parse(text, (size_t)length, &moved) ? moved : value / 100;
}

/* NaN where the word is read as missing. */
static double word_value(const Reader *reader, const Draft *draft, const char *word, Sense *sense) {
    Numeral numeral;
    *sense = tally_sense(reader, draft, word, &numeral);
    if (*sense != SENSE_NUMBER && *sense != SENSE_FLAGGED && *sense != SENSE_GIVEN) {
        return (double)NAN;
    }
    return numeral.unit != NULL && draft->percent == PERCENT_FRACTION ? hundredth(numeral.value)
                                                                      : numeral.value;
}

static void record_word(Draft *draft, Sense sense, WordCount word) {
    if (sense == SENSE_STRAY) {
        ARENA_APPEND(draft->words.arena, draft->strays.items, draft->strays.count, word);
    } else if (sense == SENSE_SIGN || sense == SENSE_PLACEHOLDER) {
        ARENA_APPEND(draft->words.arena, draft->signs.items, draft->signs.count, word);
    } else if (sense == SENSE_FLAGGED) {
        draft->flagged.text = draft->flagged.cells == 0 ? word.text : draft->flagged.text;
        draft->flagged.cells += word.cells;
    }
}

static Status finish_numbers(const Reader *reader, const Drafts *drafts, Draft *draft) {
    SCRATCH(scratch);
    const size_t word_count = draft->words.count;
    double *values = word_count > 0 ? ARENA_ARRAY(scratch, double, word_count + 1) : NULL;
    Sense *senses = word_count > 0 ? ARENA_ARRAY(scratch, Sense, word_count + 1) : NULL;
    uint32_t *counts = word_count > 0 ? ARENA_ARRAY(scratch, uint32_t, word_count + 1) : NULL;
    TRY(arena_check(scratch, &reader->task->error));

    for (size_t code = 0; word_count > 0 && code <= word_count; code++) {
        TRY(draft_check(reader, code));
        values[code] = word_value(reader, draft, draft->words.texts[code], &senses[code]);
    }

    Strays *strays = &draft->column.strays;
    for (size_t row = 0; word_count > 0 && row < drafts->rows; row++) {
        if (isnan(draft->cells[row])) {
            const uint32_t code = draft_cell_code(draft->cells[row]);
            draft->cells[row] = values[code];
            counts[code]++;
            if (senses[code] == SENSE_STRAY && strays->count++ == 0) {
                strays->first_line = drafts->lines[row];
                strays->first_text = draft->words.texts[code];
            }
        }
    }
    for (size_t code = 1; code <= word_count; code++) {
        if (counts[code] > 0) {
            record_word(draft, senses[code], (WordCount){draft->words.texts[code], counts[code]});
        }
    }
    blank_missing_codes(&reader->options->missing, drafts->rows, draft);
    draft->column.numbers = draft->cells;
    return STATUS_OK;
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
        if (!was_seen[code] && !markers_match(reader, draft, draft->words.texts[code])) {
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
        draft->column.is_ordered = draft->is_ordered;
    }
    dictionary_free(&draft->words);
    return identity_by_values(drafts, draft, &reader->task->error);
}
