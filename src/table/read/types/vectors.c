#include "vectors.h"

#include "base/macros.h"
#include "base/parallel.h"
#include "base/text.h"
#include "cell.h"
#include "table/names.h"

#include <stdlib.h>

enum {
    BLOCK_ROWS = 64,
};

static const char separators[] = ", \t\r\n";
static const size_t no_list = SIZE_MAX;

typedef struct Spreading {
    const Reader *reader;
    const Drafts *drafts;
    const Draft *draft;
    size_t *lengths; /* by row; 0 where missing */
} Spreading;

static const char *name_of(const Reader *reader, const Draft *draft) {
    return *draft->name != '\0' ? draft->name
                                : arena_format(reader->arena, "V%zu", draft->field + 1);
}

bool vectors_are_wanted(const Reader *reader, const Draft *draft) {
    return reader->options->text_columns.count == 0 ||
           !draft_is_kept_as_text(reader, name_of(reader, draft));
}

static const char *cure_for(const Reader *reader, const Draft *draft) {
    return arena_format(reader->arena, "Mend the file, or add text=%s to keep that column as text.",
                        names_quote(reader->arena, name_of(reader, draft)));
}

static const char *describe_clash(const Reader *reader, const Draft *draft, Spread first,
                                  size_t length, size_t line) {
    Arena *arena = reader->arena;
    const char *place = reader_place(reader);
    return arena_format(
        arena, "The lists in column %s of %s differ in length: %s %zu has %s, but %s %zu has %s.",
        name_of(reader, draft), reader->name, place, first.line,
        text_count(arena, first.length, "number"), place, line,
        length == no_list ? "no whole list" : number_grouped(length).text);
}

static Status fail_ragged(const Reader *reader, const Draft *draft, Spread first, size_t length,
                          size_t line) {
    return FAIL(&reader->task->error, "%s %s", describe_clash(reader, draft, first, length, line),
                cure_for(reader, draft));
}

Status vectors_expect(const Reader *reader, Drafts *drafts, size_t index, size_t length,
                      size_t line, size_t blank_rows) {
    const Spread spread = drafts->items[index].spread;
    if (spread.length > 0) {
        return spread.length == length
                   ? STATUS_OK
                   : fail_ragged(reader, &drafts->items[index], spread, length, line);
    }
    const size_t first = drafts->count;
    TRY(drafts_append(reader, length, blank_rows, drafts));
    drafts->items[index].spread = (Spread){first, length, line};
    for (size_t element = first; element < drafts->count; element++) {
        drafts->items[element].is_element = true;
        drafts->items[element].declared = DECLARED_NUMBER;
        drafts->items[element].field = drafts->items[index].field;
    }
    return STATUS_OK;
}

static bool parse_element(const char *text, size_t length, double *value) {
    static const char *const blanks[] = {"nan", "null", "none", "na"};
    *value = draft_word_cell(0);

    /* NumPy 2 prints each number of a list as np.float32(0.5). */
    const char *bracket = text[length - 1] == ')' ? memchr(text, '(', length) : NULL;
    if (bracket != NULL && text_starts_with(text, "np.")) {
        length -= (size_t)(bracket - text) + strlen("()");
        text = bracket + 1;
    }
    return number_parse(text, length, value) ||
           cell_is_among(text, length, blanks, COUNT_OF(blanks));
}

/* The length of a list as Python, NumPy or JSON write it, or no_list. Its first `room` numbers go
 * to a row of the elements. */
static size_t parse_list(const char *text, const Draft *elements, size_t room, size_t row) {
    if (*text++ != '[') {
        return no_list;
    }
    for (size_t count = 0;; count++) {
        text += strspn(text, separators);
        if (*text == ']') {
            return text[1] == '\0' ? count : no_list;
        }
        const size_t length = strcspn(text, ", \t\r\n]");
        double value;
        if (length == 0 || !parse_element(text, length, &value)) {
            return no_list;
        }
        if (count < room) {
            elements[count].cells[row] = value;
        }
        text += length;
    }
}

size_t vectors_length(const char *text) {
    const size_t length = parse_list(text, NULL, 0, 0);
    return length != no_list && length > 1 ? length : 0;
}

bool vectors_are_measures(const char *text) {
    return vectors_length(text) > 2 && strchr(text, '.') != NULL;
}

const char *vectors_take(const Drafts *drafts, const Draft *draft, const char *text, size_t row) {
    const Spread spread = draft->spread;
    return parse_list(text, &drafts->items[spread.first], spread.length, row) == spread.length
               ? "[]"
               : text;
}

static size_t measure(const Reader *reader, const Draft *draft, size_t row) {
    const char *word = draft_word(draft, row);
    if (word == NULL) {
        return no_list;
    }
    return cell_is_missing(word, true, &reader->options->missing) ? 0
                                                                  : parse_list(word, NULL, 0, 0);
}

static Status measure_rows(void *context, size_t begin, size_t end, UNUSED Task *task) {
    const Spreading *spreading = context;
    for (size_t row = begin; row < end; row++) {
        spreading->lengths[row] = measure(spreading->reader, spreading->draft, row);
    }
    return STATUS_OK;
}

static Status spread_rows(void *context, size_t begin, size_t end, UNUSED Task *task) {
    const Spreading *spreading = context;
    const Spread spread = spreading->draft->spread;
    const Draft *elements = &spreading->drafts->items[spread.first];
    for (size_t row = begin; row < end; row++) {
        if (spreading->lengths[row] > 0) {
            parse_list(draft_word(spreading->draft, row), elements, spread.length, row);
        }
        for (size_t element = spreading->lengths[row]; element < spread.length; element++) {
            elements[element].cells[row] = draft_word_cell(0);
        }
    }
    return STATUS_OK;
}

/* Lists of whole numbers may be ticked boxes, and a word among pairs may be another interval. So
 * only measures are sure to be damaged. */
static Status judge_misfit(const Reader *reader, const Drafts *drafts, const Draft *draft,
                           const size_t *lengths, size_t first_row, size_t row) {
    const Spread first = {.length = lengths[first_row], .line = drafts->lines[first_row]};
    const char *word = draft_word(draft, row) ?: "";
    const bool is_cut_off = *word == '[' && strpbrk(word, "])") == NULL;
    const bool are_measures = strchr(draft_word(draft, first_row), '.') != NULL;
    if (are_measures && (first.length > 2 || is_cut_off || lengths[row] != no_list)) {
        return fail_ragged(reader, draft, first, lengths[row], drafts->lines[row]);
    }
    if (lengths[row] != no_list || first.length > 2) {
        reader_warn(reader, "%s So it was kept as text; give them one length to make it columns.",
                    describe_clash(reader, draft, first, lengths[row], drafts->lines[row]));
    }
    return STATUS_OK;
}

static void warn_if_shortened(const Reader *reader, const Draft *draft, const char *word) {
    if (word != NULL && word[0] == '[' && strstr(word, " ... ") != NULL &&
        word[1 + strspn(word + 1, "0123456789.e+- \r\n")] == ']') {
        reader_warn(reader,
                    "The lists in %s were shortened with ... when they were saved, so they were "
                    "kept as text. Save them again, after tolist() in Python.",
                    name_of(reader, draft));
    }
}

static Status spread_text(const Reader *reader, Drafts *drafts, size_t index) {
    const Draft *draft = &drafts->items[index];
    size_t first_row = 0;
    size_t length = 0;
    while (first_row < drafts->rows && (length = measure(reader, draft, first_row)) == 0) {
        first_row++;
    }
    if (length < 2 || length == no_list) { /* [1] is a footnote */
        warn_if_shortened(reader, draft, length == no_list ? draft_word(draft, first_row) : NULL);
        return STATUS_OK;
    }

    SCRATCH(scratch);
    Spreading spreading = {reader, drafts, draft, ARENA_ARRAY(scratch, size_t, drafts->rows)};
    TRY(arena_check(scratch, &reader->task->error));
    TRY(parallel_blocks(reader->task, drafts->rows, BLOCK_ROWS, measure_rows, &spreading));
    for (size_t row = first_row; row < drafts->rows; row++) {
        if (spreading.lengths[row] != 0 && spreading.lengths[row] != length) {
            return judge_misfit(reader, drafts, draft, spreading.lengths, first_row, row);
        }
    }

    TRY(vectors_expect(reader, drafts, index, length, drafts->lines[first_row], 0));
    spreading.draft = &drafts->items[index];
    return parallel_blocks(reader->task, drafts->rows, BLOCK_ROWS, spread_rows, &spreading);
}

/* Where lists were spread as they were read, any other value among them would be lost. */
static Status refuse_other_values(const Reader *reader, const Drafts *drafts, const Draft *draft) {
    for (size_t row = 0; draft->plain_count + draft->words.count > 0 && row < drafts->rows; row++) {
        const size_t length = measure(reader, draft, row);
        if (length != 0) {
            return fail_ragged(reader, draft, draft->spread,
                               length == draft->spread.length ? no_list : length,
                               drafts->lines[row]);
        }
    }
    return STATUS_OK;
}

static void name_elements(const Reader *reader, const Draft *draft, Draft *elements) {
    Arena *arena = reader->arena;
    const size_t length = draft->spread.length;
    const char *stem = name_of(reader, draft);
    for (size_t element = 0; element < length; element++) {
        elements[element].name = arena_format(arena, "%s.%zu", stem, element + 1);
        elements[element].description = draft->description;
    }
    reader_note(reader, "The lists in %s became the columns %s to %s (text= keeps them as text).",
                stem, elements[0].name, elements[length - 1].name);
}

static Status put_in_place(const Reader *reader, Drafts *drafts) {
    Draft *placed = calloc(drafts->count + 1, sizeof *placed);
    if (placed == NULL) {
        return reader_fail_memory(reader);
    }
    size_t count = 0;
    for (size_t index = 0; index < drafts->count; index++) {
        Draft *draft = &drafts->items[index];
        const Spread spread = draft->spread;
        if (spread.length > 0) {
            memcpy(&placed[count], &drafts->items[spread.first], spread.length * sizeof *placed);
            name_elements(reader, draft, &placed[count]);
            dictionary_free(&draft->words);
            count += spread.length;
        } else if (!draft->is_element) {
            placed[count++] = *draft;
        }
    }
    free(drafts->items);
    drafts->items = placed;
    drafts->count = count;
    return drafts_require(reader, count, 0);
}

Status vectors_finish(const Reader *reader, Drafts *drafts) {
    bool has_lists = false;
    for (size_t index = 0; index < drafts->count; index++) {
        const Draft *draft = &drafts->items[index];
        if (draft->spread.length > 0) {
            TRY(refuse_other_values(reader, drafts, draft));
        } else if (draft->words.count > 0 && vectors_are_wanted(reader, draft)) {
            TRY(spread_text(reader, drafts, index));
        }
        has_lists |= drafts->items[index].spread.length > 0;
    }
    return has_lists ? put_in_place(reader, drafts) : STATUS_OK;
}
