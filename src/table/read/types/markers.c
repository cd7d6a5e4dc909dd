#include "markers.h"

#include "base/macros.h"
#include "base/text.h"
#include "cell.h"

enum {
    MOST_CODES = 26 * 26,
};

static bool holds(const Draft *draft, const char *word) {
    return dictionary_find(&draft->words, word, strlen(word)) != 0;
}

static bool is_given(const Reader *reader, const char *word) {
    const Texts *markers = &reader->options->missing;
    return cell_is_among(word, strlen(word), markers->items, markers->count);
}

/* Countries, continents or sales regions. */
static bool holds_codes(const Draft *draft) {
    size_t others = 0;
    for (size_t code = 1; code <= size_min(draft->words.count, MOST_CODES); code++) {
        const char *word = draft->words.texts[code];
        others += strspn(word, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == 2 && word[2] == '\0' &&
                  !text_equal(word, "NA");
    }
    return (others > 1 && 4 * others >= 3 * (draft->words.count - 1)) || holds(draft, "EU") ||
           holds(draft, "EMEA") || holds(draft, "APAC");
}

static bool names_places(const char *name) {
    static const char *const stems[] = {"iso", "country", "cntry", "continent", "geo", "nation"};
    for (; *name != '\0'; name++) {
        for (size_t index = 0; index < COUNT_OF(stems); index++) {
            const size_t length = strnlen(name, strlen(stems[index]));
            if (cell_is_among(name, length, &stems[index], 1)) {
                return true;
            }
        }
    }
    return false;
}

/* In a file that writes NA for missing numbers, NA among codes needs more to speak for it: the
 * column's name, a code for each row, or blanks where it has none. */
static bool tells_code_apart(const Drafts *drafts, const Draft *draft) {
    for (size_t row = 0; row < drafts->rows; row++) {
        if (isnan(draft->cells[row]) && draft_cell_code(draft->cells[row]) == 0) {
            return true;
        }
    }
    return names_places(draft->name) || draft->words.count == drafts->rows;
}

static bool may_be_code(const Reader *reader, const Draft *draft) {
    return draft->keeps_text && draft->declared != DECLARED_TEXT &&
           draft->declared != DECLARED_STRING && holds(draft, "NA") && !is_given(reader, "NA") &&
           holds_codes(draft);
}

static bool keeps_code(const Draft *draft) {
    return draft->markers == MARKERS_BUT_NA;
}

static bool drops_code(const Draft *draft) {
    return draft->markers == MARKERS_EVEN_AMONG_CODES;
}

static bool has_literal_markers(const Draft *draft) {
    for (size_t code = 1; draft->markers == MARKERS_NONE && code <= draft->words.count; code++) {
        if (cell_is_missing(draft->words.texts[code], false, &(Texts){0})) {
            return true;
        }
    }
    return false;
}

static void report(const Reader *reader, const Drafts *drafts) {
    const char *names = drafts_list(reader, drafts, keeps_code);
    if (names != NULL) {
        reader_note(reader,
                    "NA in %s was kept as text, since it stands among codes like it (missing=NA "
                    "reads it as missing).",
                    names);
    }
    names = drafts_list(reader, drafts, drops_code);
    if (names != NULL) {
        reader_warn(reader,
                    "NA in %s was read as missing, as it is among this file's numbers. If it is a "
                    "code, as for Namibia, name the column in text=.",
                    names);
    }
    names = drafts_list(reader, drafts, has_literal_markers);
    if (names != NULL) {
        reader_note(reader,
                    "An export leaves missing cells blank, so words such as NA in %s were kept as "
                    "text (missing= overrides this).",
                    names);
    }
}

Status markers_decide(const Reader *reader, Drafts *drafts) {
    bool writes_na = false;
    bool writes_markers = false;
    for (size_t index = 0; index < drafts->count; index++) {
        const Draft *draft = &drafts->items[index];
        const bool is_numeric = !draft->keeps_text && draft->has_numbers;
        writes_na |= is_numeric && holds(draft, "NA");
        writes_markers |= is_numeric && draft->words.count > 0;
    }

    const bool is_export = drafts_are_export(reader, drafts) && !writes_markers;
    for (size_t index = 0; index < drafts->count; index++) {
        Draft *draft = &drafts->items[index];
        TRY(task_check(reader->task));
        if (is_export && draft->declared == DECLARED_NOTHING && draft->words.count > 0) {
            draft->type = draft->keeps_text ? draft->type : COLUMN_TEXT;
            draft->keeps_text = true;
            draft->markers = MARKERS_NONE;
        } else if (may_be_code(reader, draft)) {
            const bool is_code = !writes_na || tells_code_apart(drafts, draft);
            draft->markers = is_code ? MARKERS_BUT_NA : MARKERS_EVEN_AMONG_CODES;
        }
    }
    report(reader, drafts);
    return STATUS_OK;
}

bool markers_match(const Reader *reader, const Draft *draft, const char *word) {
    if (draft->declared == DECLARED_TEXT || draft->declared == DECLARED_STRING ||
        draft->markers == MARKERS_NONE || (keeps_code(draft) && text_equal(word, "NA"))) {
        return is_given(reader, word);
    }
    /* No program writes them so: these are sodium and a name. */
    const bool is_name = word[0] == 'N' && (text_equal(word, "Na") || text_equal(word, "Nan"));
    return is_name ? is_given(reader, word)
                   : cell_is_missing(word, false, &reader->options->missing);
}
