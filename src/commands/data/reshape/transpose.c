#include "base/text.h"
#include "reshaping.h"
#include "table/dictionary.h"
#include "writeup/prose.h"

#include <string.h>

/* The labels, or else the first column of text. NULL if there is none. */
static const Column *find_names(const State *state) {
    const Table *table = &state->dataset->table;
    const Column *names = state_label(state);
    for (size_t index = 0; names == NULL && index < table->column_count; index++) {
        const Column *column = table->columns[index];
        names = column->numbers == NULL || column->type == COLUMN_ID ? column : NULL;
    }
    return names;
}

static Status choose_sources(Call *call, const Column *names, ColumnList *sources) {
    TRY(call_columns(call, "columns", sources));
    for (size_t index = 0; index < sources->count; index++) {
        TRY(column_require_numbers(sources->columns[index], call->error));
    }
    if (sources->count > 0) {
        return STATUS_OK;
    }

    const Table *table = &call->state->dataset->table;
    const Column **numeric = NULL;
    const Column **others = NULL;
    size_t other_count = 0;
    for (size_t index = 0; index < table->column_count; index++) {
        const Column *column = table->columns[index];
        if (column != names && column->type == COLUMN_NUMBER) {
            ARENA_APPEND(call->arena, numeric, sources->count, column);
        } else if (column != names) {
            ARENA_APPEND(call->arena, others, other_count, column);
        }
    }
    sources->columns = numeric;
    TRY(arena_check(call->arena, call->error));
    if (sources->count == 0) {
        return FAIL(call->error, "There is no column of numbers to turn into a row. Turn answers "
                                 "into numbers with levels.");
    }
    if (other_count > 0) {
        report_warn(call->report, "Left out, as holding no measurements: %s.",
                    column_list_text(call->arena, &(ColumnList){other_count, others}));
    }
    return STATUS_OK;
}

/* The old columns' names. NULL if memory ran out. */
static Column *make_ids(Call *call, const ColumnList *sources) {
    Column *ids = column_of_numbers(call->arena, call_text(call, "id"), NULL, sources->count);
    uint32_t *codes = ARENA_ARRAY(call->arena, uint32_t, sources->count);
    if (ids == NULL || codes == NULL) {
        return NULL;
    }
    DICTIONARY(levels, call->arena);
    for (size_t index = 0; index < sources->count; index++) {
        const char *name = sources->columns[index]->name;
        codes[index] = dictionary_add(levels, name, strlen(name));
    }
    dictionary_fill_column(levels, codes, ids);
    ids->type = COLUMN_ID;
    return ids;
}

static const char *name_row(Call *call, const Column *names, size_t row) {
    NumberText storage;
    return names != NULL && !column_is_missing(names, row)
               ? arena_text(call->arena, column_text(names, row, &storage))
               : arena_format(call->arena, "row%zu",
                              table_row_number(&call->state->dataset->table, row));
}

static Status add_columns(Call *call, const ColumnList *sources, const Column *names,
                          Reshaped *reshaped) {
    const RowSet rows = call_rows(call);
    const double *numbers;
    TRY(reshape_transpose(sources, rows, call->arena, &numbers, call->task));

    for (size_t index = 0; index < rows.count; index++) {
        reshaping_add(call, reshaped,
                      column_of_numbers(call->arena, name_row(call, names, rows.rows[index]),
                                        numbers + index * sources->count, sources->count));
    }
    return STATUS_OK;
}

static Status run(Call *call) {
    Arena *arena = call->arena;
    const size_t rows = call_rows(call).count;
    const Column *names;
    ColumnList sources;
    TRY(call_require_rows(call));
    TRY(call_column(call, "names", &names));
    names = names ?: find_names(call->state);
    TRY(choose_sources(call, names, &sources));
    TRY(reshaping_require_room(call, sources.count, rows + 1, "Keep fewer rows with filter."));

    const Column *shown = names != NULL && reshaping_is_anonymous(call, names) ? NULL : names;
    Column *ids = make_ids(call, &sources);
    Reshaped reshaped = {.rows = sources.count, .label = ids};
    reshaping_add(call, &reshaped, ids);
    reshaping_note_read(call, &reshaped, &sources);
    TRY(add_columns(call, &sources, shown, &reshaped));
    if (names != NULL) {
        reshaping_note_read(call, &reshaped, &(ColumnList){1, &names});
        call_settle_text(call, "names", names->name);
    }

    report_say(call->report, "Transposed: there are now %s, and %s named by %s.",
               text_count(arena, sources.count, "row"), text_count(arena, rows, "column"),
               shown != NULL ? shown->name : "the old rows' numbers");
    if (shown != names) {
        reshaping_tell_of_anonymity(call, names);
    }
    report_prose(call->report, PROSE_DATA, "The table was transposed, which gave %s, and %s%s%s.",
                 text_count(arena, sources.count, "row"), prose_count(arena, rows, "variable"),
                 shown != NULL ? " named by " : "",
                 shown != NULL ? mention_column(arena, shown) : "");
    return reshaping_finish(call, &reshaped, "transposed");
}

const Command command_transpose = {
    .name = "transpose",
    .menu = MENU_DATA,
    .question = QUESTION_SHAPE,
    .summary = "Turn the rows into columns",
    .help = "Replaces the table with one that has a row for each column of numbers, and a column "
            "for each kept row, as when a file has genes down and cells across. The new columns "
            "are named by the row labels, or else by the first column of text.",
    .example = "group species mean=*_mm; transpose; rows",
    .keys = "rows, names",
    .options =
        (const Option[]){
            {"columns", OPTION_COLUMNS, "The columns that become rows, if not all of numbers",
             .positional = true},
            {"names", OPTION_COLUMN, "The column whose values name the new columns"},
            {"id", OPTION_TEXT, "What to call the column of the old columns' names", "id"},
            OPTION_ANONYMOUS,
            {0},
        },
    .needs_real_data = true,
    .prepares = true,
    .run = run,
};
