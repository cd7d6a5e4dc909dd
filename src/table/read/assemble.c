#include "assemble.h"

#include "base/text.h"
#include "types/categories.h"
#include "types/identity.h"
#include "types/markers.h"
#include "types/marks.h"
#include "types/quoted.h"
#include "types/strays.h"
#include "types/typing.h"
#include "types/vectors.h"

static bool is_empty(const Draft *draft, size_t rows) {
    for (size_t row = 0; draft->words.count > 0 && row < rows; row++) {
        if (draft_cell_code(draft->cells[row]) != 0) {
            return false;
        }
    }
    return draft->plain_count == 0;
}

static void drop_empty_columns(const Reader *reader, Drafts *drafts) {
    size_t kept = 0;
    for (size_t index = 0; index < drafts->count; index++) {
        Draft *draft = &drafts->items[index];
        if (draft->name[0] == '\0' && is_empty(draft, drafts->rows)) {
            dictionary_free(&draft->words);
        } else {
            drafts->items[kept++] = *draft;
        }
    }
    if (kept < drafts->count) {
        reader_note(reader, "Left out %s.",
                    text_count(reader->arena, drafts->count - kept, "empty column"));
    }
    drafts->count = kept;
}

static bool is_listed(const Texts *list, const char *name) {
    return text_is_among_ignoring_case(name, list->items, list->count);
}

static void take_index(const Reader *reader, Drafts *drafts) {
    if (!identity_is_row_index(drafts) || is_listed(&reader->options->number_columns, "row") ||
        is_listed(&reader->options->id_columns, "row")) {
        return;
    }
    Column *index = column_of_numbers(reader->arena, "row", drafts->items[0].cells, drafts->rows);
    if (index != NULL) {
        index->type = COLUMN_ID;
    }
    reader->reading->table.index = index;
    dictionary_free(&drafts->items[0].words);
    memmove(drafts->items, drafts->items + 1, --drafts->count * sizeof *drafts->items);
    reader_note(reader, "The rows are numbered by the leading column, row.");
}

static bool was_renamed(const Draft *draft) {
    return draft->was_repeated;
}

/* A name that the file gives once is never taken by one that we make up. */
static Status make_names_unique(const Reader *reader, Drafts *drafts) {
    SCRATCH(scratch);
    DICTIONARY(taken, scratch);
    size_t *uses = ARENA_ARRAY(scratch, size_t, 2 * drafts->count + 1);
    for (size_t index = 0; index < drafts->count; index++) {
        dictionary_add(taken, drafts->items[index].name, strlen(drafts->items[index].name));
    }
    TRY(arena_check(scratch, &reader->task->error));

    for (size_t index = 0; index < drafts->count; index++) {
        Draft *draft = &drafts->items[index];
        const char *stem = draft->name;
        draft->was_unnamed = stem[0] == '\0';
        if (draft->was_unnamed) {
            stem = drafts->has_header && index == 0
                       ? "rownames"
                       : arena_format(reader->arena, "V%zu", index + 1);
        }
        const uint32_t code = dictionary_find(taken, stem, strlen(stem));
        if (code != 0 && (draft->was_unnamed || uses[code]++ > 0)) {
            size_t number = draft->was_unnamed ? 2 : uses[code];
            do {
                draft->name = arena_format(reader->arena, "%s_%zu", stem, number++);
            } while (dictionary_find(taken, draft->name, strlen(draft->name)) != 0);
            uses[code] = draft->was_unnamed ? uses[code] : number - 1;
            draft->was_repeated = !draft->was_unnamed;
        } else {
            draft->name = stem;
        }
        dictionary_add(taken, draft->name, strlen(draft->name));
    }

    const char *renamed = drafts_list(reader, drafts, was_renamed);
    if (renamed != NULL) {
        reader_note(reader, "Repeated names became %s.", renamed);
    }
    return arena_check(scratch, &reader->task->error);
}

static Status declare(const Reader *reader, Drafts *drafts, const Texts *names, Declared declared) {
    for (size_t item = 0; item < names->count; item++) {
        Nearest nearest = {.word = names->items[item]};
        Draft *found = NULL;
        for (size_t index = 0; index < drafts->count; index++) {
            Draft *draft = &drafts->items[index];
            text_offer(&nearest, draft->name);
            if (text_equal(draft->name, nearest.word) ||
                (found == NULL && text_equal_ignoring_case(draft->name, nearest.word))) {
                found = draft;
            }
        }
        if (found == NULL) {
            return FAIL(&reader->task->error, "%s has no column called %s. Did you mean %s?",
                        reader->name, nearest.word, nearest.best);
        }
        found->declared = declared;
    }
    return STATUS_OK;
}

static Status respell_wanted(Drafts *drafts) {
    for (size_t index = 0; drafts->respell != NULL && index < drafts->count; index++) {
        if (drafts->items[index].wants_spelling) {
            return drafts->respell(drafts->context, drafts);
        }
    }
    return STATUS_OK;
}

static bool is_id(const Draft *draft) {
    return draft->column.type == COLUMN_ID;
}

static bool is_date(const Draft *draft) {
    return draft->column.type == COLUMN_DATE;
}

static bool has_thousands(const Draft *draft) {
    return !draft->keeps_text && draft->is_grouped;
}

static bool has_unit(const Draft *draft) {
    return !draft->keeps_text && draft->unit != NULL && draft->percent == PERCENT_BY_COLUMN;
}

static bool has_accounting(const Draft *draft) {
    return !draft->keeps_text && draft->is_accounting;
}

static bool is_category(const Draft *draft) {
    return draft->column.is_category;
}

static bool is_mixed_text(const Draft *draft) {
    return draft->is_mixed && draft->column.type == COLUMN_TEXT;
}

static void report_types(const Reader *reader, const Drafts *drafts) {
    static const struct {
        bool (*test)(const Draft *);
        const char *before;
        const char *after;
    } remarks[] = {
        {is_id, "IDs, not features:", " (numbers= overrides this)"},
        {is_date, "Dates and times, not features:", ""},
        {is_category, "Labelled groups, not features unless use names them:", ""},
        {is_mixed_text, "Text, though many cells are numbers:", " (numbers= overrides this)"},
        {has_thousands, "Thousands marks were read in", ""},
        {has_unit, "Units such as % or $ were taken off the numbers in", ""},
        {has_accounting, "Numbers such as (5) or 5- were read as negative in", ""},
    };
    for (size_t index = 0; index < sizeof remarks / sizeof *remarks; index++) {
        const char *names = drafts_list(reader, drafts, remarks[index].test);
        if (names != NULL) {
            reader_note(reader, "%s %s%s.", remarks[index].before, names, remarks[index].after);
        }
    }
}

static bool has_fractions(const Draft *draft) {
    return !draft->keeps_text && draft->percent == PERCENT_FRACTION;
}

static bool has_points(const Draft *draft) {
    return !draft->keeps_text && draft->percent == PERCENT_POINTS;
}

static void report_percents(const Reader *reader, const Drafts *drafts) {
    const char *as_fractions = drafts_list(reader, drafts, has_fractions);
    const char *as_points = drafts_list(reader, drafts, has_points);
    if (reader->options->percent != PERCENT_BY_COLUMN) {
        return;
    }
    if ((as_fractions == NULL) != (as_points == NULL)) {
        reader->reading->decided.percent = as_points == NULL ? PERCENT_FRACTION : PERCENT_POINTS;
    }
    if (as_fractions != NULL) {
        reader_warn(
            reader,
            "Percentages are mixed with plain fractions in %s, so 50%% was read as 0.5. Add "
            "percent=points if it means 50.",
            as_fractions);
    }
    if (as_points != NULL) {
        reader_warn(
            reader,
            "Percentages are mixed with plain numbers of their size in %s, so 50%% was read "
            "as 50. Add percent=fraction if it means 0.5.",
            as_points);
    }
}

static void pin_mixed(const Reader *reader, const Drafts *drafts) {
    for (size_t index = 0; index < drafts->count; index++) {
        if (drafts->items[index].is_mixed && !drafts->items[index].keeps_text) {
            reader->reading->decided.mixed = MIXED_NUMBERS;
        }
    }
}

static Status publish(const Reader *reader, Drafts *drafts) {
    Column *columns = ARENA_ARRAY(reader->arena, Column, drafts->count);
    const Column **pointers = ARENA_ARRAY(reader->arena, const Column *, drafts->count);
    for (size_t thread = 0; thread < drafts->thread_count; thread++) {
        arena_adopt(reader->arena, &drafts->word_arenas[thread]);
    }
    TRY(arena_check(reader->arena, &reader->task->error));

    for (size_t index = 0; index < drafts->count; index++) {
        columns[index] = drafts->items[index].column;
        pointers[index] = &columns[index];
        const Texts *quoted = &drafts->items[index].quoted;
        for (size_t item = 0; item < quoted->count; item++) {
            ARENA_APPEND(reader->arena, reader->reading->quotes, reader->reading->quote_count,
                         (Quote){quoted->items[item], &columns[index]});
        }
    }
    Table *table = &reader->reading->table;
    table->rows = drafts->rows;
    table->column_count = drafts->count;
    table->columns = pointers;
    reader->reading->label = identity_find_label(table);
    return STATUS_OK;
}

Status assemble_table(const Reader *reader, Drafts *drafts) {
    TRY(vectors_finish(reader, drafts));
    drop_empty_columns(reader, drafts);
    if (drafts->rows == 0 || drafts->count == 0) {
        return reader_fail_no_rows(reader);
    }
    take_index(reader, drafts);
    TRY(make_names_unique(reader, drafts));
    TRY(declare(reader, drafts, &reader->options->text_columns, DECLARED_TEXT));
    TRY(declare(reader, drafts, &reader->options->number_columns, DECLARED_NUMBER));
    TRY(declare(reader, drafts, &reader->options->id_columns, DECLARED_ID));

    TRY(marks_decide(reader, drafts));
    TRY(respell_wanted(drafts));
    TRY(drafts_each(reader, drafts, typing_decide));
    TRY(respell_wanted(drafts));
    TRY(markers_decide(reader, drafts));
    TRY(drafts_each(reader, drafts, quoted_find));
    TRY(drafts_each(reader, drafts, typing_finish));
    TRY(categories_mark(reader, drafts));

    report_types(reader, drafts);
    report_percents(reader, drafts);
    TRY(strays_report(reader, drafts));
    pin_mixed(reader, drafts);
    return publish(reader, drafts);
}
