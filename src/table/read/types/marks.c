#include "marks.h"

#include "tally.h"

enum {
    SHOWS_EITHER = SHOWS_POINT | SHOWS_COMMA,
    UNCLEAR_EITHER = UNCLEAR_POINT | UNCLEAR_COMMA,
    WITH_POINT = SHOWS_POINT | UNCLEAR_POINT,
    WITH_COMMA = SHOWS_COMMA | UNCLEAR_COMMA,
};

/* Numbers that a file stores as numbers have no marks: only its words can be misread. */
static bool stores_numbers(const Drafts *drafts) {
    return drafts->delimiter == '\0';
}

static Status find_evidence(const Reader *reader, const Drafts *drafts, Draft *draft) {
    draft->evidence = stores_numbers(drafts) ? 0 : draft->plain_evidence;
    if (draft->words.count > 0) {
        SCRATCH(scratch);
        const uint32_t *counts = draft_count_words(draft, drafts->rows, scratch);
        TRY(arena_check(scratch, &reader->task->error));

        size_t numbers = draft->plain_count;
        Count others = {0};
        for (size_t code = 1; code <= draft->words.count; code++) {
            const char *word = draft->words.texts[code];
            TRY(draft_check(reader, code));
            if (counts[code] > 0 && cell_may_be_number(word, &draft->evidence)) {
                numbers += counts[code];
            } else if (counts[code] > 0 && !cell_is_placeholder(word) &&
                       !cell_is_missing(word, true, &reader->options->missing)) {
                others.cells += counts[code];
                others.kinds++;
                draft->has_lists |= cell_is_list(word);
            }
        }
        const bool outnumber_kinds = others.kinds <= TALLY_FEW_KINDS && numbers > 2 * others.kinds;
        draft->evidence = numbers >= others.cells || outnumber_kinds ? draft->evidence : 0;
    }

    const bool may_be_numbers =
        draft->declared == DECLARED_NOTHING || draft->declared == DECLARED_NUMBER;
    draft->evidence &= may_be_numbers && !draft->has_lists ? SHOWS_EITHER | UNCLEAR_EITHER : 0;
    return STATUS_OK;
}

static DecimalMark shown_mark(unsigned evidence) {
    const unsigned shown = evidence & SHOWS_EITHER;
    return shown == SHOWS_POINT   ? DECIMAL_POINT
           : shown == SHOWS_COMMA ? DECIMAL_COMMA
                                  : DECIMAL_BY_COLUMN;
}

static Status fail_unclear(const Reader *reader, const Drafts *drafts, const Draft *draft) {
    const char mark = draft->evidence & UNCLEAR_COMMA ? ',' : '.';
    size_t row = 0;
    const char *example = NULL;
    for (; row < drafts->rows && example == NULL; row++) {
        const char *word = draft_word(draft, row);
        if (word == NULL && !stores_numbers(drafts) &&
            draft->cells[row] != floor(draft->cells[row])) {
            char *text = ARENA_COPY(reader->arena, char, number_fixed(draft->cells[row], 3).text,
                                    sizeof(NumberText));
            TRY(arena_check(reader->arena, &reader->task->error));
            text[strcspn(text, ".")] = mark;
            example = text;
        } else if (word != NULL && strchr(word, mark) != NULL && strlen(word) > 1) {
            example = word;
        }
    }
    return FAIL(&reader->task->error,
                "In column %s of %s, the %s in %s could mark decimals or thousands, and "
                "nothing in the file tells which. Add decimal=comma or decimal=point.",
                draft->name, reader->name, mark == ',' ? "comma" : "point",
                example == NULL ? "the numbers"
                                : arena_format(reader->arena, "%s (%s %u)", example,
                                               reader_place(reader), drafts->lines[row - 1]));
}

/* As in 850, 1.234 and 12.500, where the numbers without a point are by far the larger. */
static bool suggests_thousands(const Draft *draft, size_t rows) {
    double sums[2] = {0};
    double counts[2] = {0};
    for (size_t row = 0; row < rows; row++) {
        const double size = fabs(draft->cells[row]);
        const bool is_whole = size == floor(size);
        sums[is_whole] += isnan(size) ? 0 : size;
        counts[is_whole] += !isnan(size);
    }
    return sums[true] * counts[false] > 3 * sums[false] * counts[true];
}

/* For a column that shows neither mark, or both, in a file whose other columns are no help. */
static Status mark_by_delimiter(const Reader *reader, const Drafts *drafts, Draft *draft,
                                bool *was_guessed) {
    const unsigned unclear = draft->evidence & UNCLEAR_EITHER;
    const bool is_continental = drafts->delimiter == ';';
    draft->mark = is_continental ? DECIMAL_COMMA : DECIMAL_POINT;
    const bool expects_point = drafts->delimiter == ',' || stores_numbers(drafts);
    if (unclear == 0 || (unclear == UNCLEAR_POINT && expects_point &&
                         (stores_numbers(drafts) || !suggests_thousands(draft, drafts->rows)))) {
        return STATUS_OK;
    }
    if (drafts->delimiter != ',' && unclear != (is_continental ? UNCLEAR_COMMA : UNCLEAR_POINT)) {
        return fail_unclear(reader, drafts, draft);
    }
    if (!*was_guessed) {
        const bool has_comma = unclear != UNCLEAR_POINT;
        reader_warn(reader,
                    "Numbers such as 1%c234 in %s were read as %s, going by the delimiter alone. "
                    "Add decimal=%s if they mean %s.",
                    has_comma ? ',' : '.', draft->name,
                    has_comma && !is_continental ? "thousands" : "decimals",
                    is_continental ? "point" : "comma",
                    has_comma && !is_continental ? "decimals" : "thousands");
    }
    *was_guessed = true;
    return STATUS_OK;
}

static Status choose_mark(const Reader *reader, const Drafts *drafts, DecimalMark file_mark,
                          Draft *draft, bool *was_guessed) {
    const bool is_given = reader->options->decimal != DECIMAL_BY_COLUMN;
    if (draft->has_lists || (drafts->prefers_point && !is_given)) {
        draft->mark = DECIMAL_POINT;
    } else if (is_given) {
        draft->mark = reader->options->decimal;
    } else if (shown_mark(draft->evidence) != DECIMAL_BY_COLUMN) {
        draft->mark = shown_mark(draft->evidence);
    } else if (file_mark != DECIMAL_BY_COLUMN) {
        draft->mark = file_mark;
    } else {
        return mark_by_delimiter(reader, drafts, draft, was_guessed);
    }
    return STATUS_OK;
}

static bool has_decimal_commas(const Draft *draft) {
    return draft->evidence != 0 && draft->mark == DECIMAL_COMMA;
}

static bool has_decimal_points(const Draft *draft) {
    return draft->evidence != 0 && draft->mark == DECIMAL_POINT;
}

static void report_marks(const Reader *reader, const Drafts *drafts) {
    const char *with_commas = drafts_list(reader, drafts, has_decimal_commas);
    const bool has_points = drafts_list(reader, drafts, has_decimal_points) != NULL;
    if (reader->options->decimal != DECIMAL_BY_COLUMN) {
        return;
    }
    if (with_commas == NULL || !has_points) {
        reader->reading->decided.decimal = with_commas != NULL ? DECIMAL_COMMA : DECIMAL_POINT;
    }
    if (with_commas != NULL && (has_points || drafts->delimiter == ',')) {
        reader_warn(reader,
                    "The commas in %s were read as decimal marks. If they part several answers, "
                    "name those columns in text=.",
                    with_commas);
    }
}

Status marks_decide(const Reader *reader, Drafts *drafts) {
    TRY(drafts_each(reader, drafts, find_evidence));
    unsigned file_evidence = 0;
    for (size_t index = 0; index < drafts->count; index++) {
        const unsigned evidence = drafts->items[index].evidence;
        file_evidence |= shown_mark(evidence) != DECIMAL_BY_COLUMN ? evidence : 0;
    }

    /* An export has decimal points throughout, so any commas in it are text. */
    drafts->prefers_point |=
        drafts_are_export(reader, drafts) && (file_evidence & SHOWS_POINT) != 0;

    bool was_guessed = false;
    for (size_t index = 0; index < drafts->count; index++) {
        Draft *draft = &drafts->items[index];
        TRY(choose_mark(reader, drafts, shown_mark(file_evidence), draft, &was_guessed));
    }
    report_marks(reader, drafts);

    /* A column that showed nothing follows the mark that is pinned, so that a replay agrees. */
    const DecimalMark decided = reader->reading->decided.decimal;
    for (size_t index = 0; index < drafts->count; index++) {
        Draft *draft = &drafts->items[index];
        if (draft->evidence == 0 && decided != DECIMAL_BY_COLUMN && !draft->has_lists) {
            draft->mark = decided;
        }
        const unsigned misread = draft->mark == DECIMAL_COMMA ? WITH_POINT : WITH_COMMA;
        draft->wants_spelling = !stores_numbers(drafts) && (draft->plain_evidence & misread) != 0;
    }
    return STATUS_OK;
}
