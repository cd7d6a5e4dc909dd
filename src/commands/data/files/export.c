#include "base/path.h"
#include "base/text.h"
#include "commands/pipeline.h"
#include "export_names.h"
#include "export_table.h"
#include "table/dictionary.h"
#include "table/selection.h"
#include "table/write.h"

#include <string.h>

/* The stale result that a column belongs to, or NULL. A screening that chose the rows stands. */
static const Result *stale_owner(const State *state, const Column *column, bool *is_fresh) {
    const Result *owner = results_owner(state, column);
    const bool is_stale = owner != NULL && results_staleness(state, owner) != NULL;
    *is_fresh |= owner != NULL && !is_stale;
    return is_stale && !results_chose_rows(state, owner) ? owner : NULL;
}

/* NULL if memory ran out. */
static const Column *spell_labels(Arena *arena, const Column *column) {
    Column *spelled = column_derive(arena, column);
    uint32_t *codes = ARENA_ARRAY(arena, uint32_t, column->rows);
    if (spelled == NULL || codes == NULL) {
        return NULL;
    }
    DICTIONARY(levels, arena);
    for (size_t row = 0; row < column->rows; row++) {
        NumberText storage;
        const char *text = column_value_label(column, column->numbers[row]);
        text = text != NULL ? text : column_text(column, row, &storage);
        codes[row] = dictionary_add(levels, text, strlen(text));
    }
    dictionary_fill_column(levels, codes, spelled);
    return spelled;
}

/* A result's column says what made it, and its clusters carry their names. NULL if memory ran out.
 */
static const Column *with_result_labels(const State *state, const Column *column,
                                        const char *suffix, Arena *arena) {
    const Result *owner = results_owner(state, column);
    if (owner == NULL) {
        return column;
    }
    Column *labelled = column_derive(arena, column);
    if (labelled == NULL) {
        return NULL;
    }
    labelled->name = arena_format(arena, "%s%s", column->name, suffix);
    labelled->description = column->description != NULL ? column->description : owner->line;
    if (result_is_clustering(owner) && text_equal(column->name, owner->name)) {
        ValueLabel *labels = NULL;
        labelled->label_count = 0;
        for (size_t label = 0; label <= result_clustering(owner)->clusters; label++) {
            const char *name = label == 0 ? "noise" : results_given_name(state, owner, label);
            if (label == 0 ? result_clustering(owner)->sizes[0] > 0 : name != NULL) {
                ARENA_APPEND(arena, labels, labelled->label_count,
                             (ValueLabel){(double)label, name});
            }
        }
        labelled->labels = labels;
    }
    return labelled;
}

/* A format that has no labels would lose the names given to clusters, so they get a column. NULL
 * if there are none, or memory ran out. */
static const Column *names_column(const State *state, const Column *column, const Column *labelled,
                                  Arena *arena) {
    const Result *owner = results_owner(state, column);
    const size_t count = labelled->label_count;
    if (owner == NULL || result_labels(owner) != column || count == 0 ||
        labelled->labels[count - 1].value == 0) {
        return NULL;
    }
    Column *renamed = column_derive(arena, labelled);
    if (renamed == NULL) {
        return NULL;
    }
    renamed->name = arena_format(arena, "%s.name", labelled->name);
    return spell_labels(arena, renamed);
}

/* Where the data have a column called `row`, it is that which `row` means to join. So it keeps its
 * name and is always written, and the numbers take another. NULL if memory ran out. */
static const Column *number_rows(Call *call, Arena *arena, ColumnList *asked) {
    const Table *table = call_table(call);
    const Column *numbers = table_row_numbers(arena, table);
    const size_t position = numbers != NULL ? table_position(table, numbers->name) : SIZE_MAX;
    if (position >= table->column_count) {
        return numbers;
    }

    const Column **columns = NULL;
    size_t count = 0;
    bool is_asked = false;
    ARENA_APPEND(arena, columns, count, table->columns[position]);
    for (size_t index = 0; index < asked->count; index++) {
        is_asked |= asked->columns[index] == table->columns[position];
        ARENA_APPEND(arena, columns, count, asked->columns[index]);
    }
    if (!is_asked) {
        *asked = (ColumnList){count, columns};
    }
    report_aside(call->report,
                 "The data have a column called row, so the rows' numbers are in row_number.");
    return column_of_numbers(arena, "row_number", numbers->numbers, numbers->rows);
}

/* The row numbers, and then the columns; beside fresh results, stale ones that were not asked for
 * by name say what they are. */
static Status choose_columns(Call *call, Arena *arena, ColumnList *chosen) {
    const Table *table = call_table(call);
    ColumnList asked = {table->column_count, table->columns};
    if (call_has(call, "columns")) {
        TRY(selection_parse(table, call_text(call, "columns"), arena, &asked, call->error));
    }
    bool has_fresh = false;
    for (size_t index = 0; index < asked.count; index++) {
        stale_owner(call->state, asked.columns[index], &has_fresh);
    }

    const Column **columns = NULL;
    size_t count = 0;
    const Result *warned = NULL;
    const bool spells_labels = text_equal(call_text(call, "values"), "labels");
    ARENA_APPEND(arena, columns, count, number_rows(call, arena, &asked));
    const bool adds_names = !spells_labels && !call_has(call, "columns") &&
                            !write_keeps_labels(call_text(call, "file"));
    const Column **names = NULL;
    size_t name_count = 0;
    bool *is_made_up = ARENA_ARRAY(arena, bool, 2 * asked.count + 1);
    TRY(arena_check(arena, call->error));
    is_made_up[0] = true;
    for (size_t index = 0; index < asked.count; index++) {
        const Column *column = asked.columns[index];
        const Result *stale = stale_owner(call->state, column, &has_fresh);
        const char *suffix =
            stale != NULL && has_fresh && !call_has(call, "columns") ? "_stale" : "";
        if (stale != NULL && stale != warned) {
            report_warn(call->report,
                        "%s is stale, because %s. Its columns were written as they stood%s.",
                        stale->name, results_staleness(call->state, stale),
                        suffix[0] != '\0' ? ", with _stale after their names" : "");
            warned = stale;
        }
        is_made_up[index + 1] = suffix[0] != '\0';
        TRY(task_check(call->task));
        column = with_result_labels(call->state, column, suffix, arena);
        TRY(arena_check(arena, call->error));
        const bool spells = spells_labels && column->numbers != NULL && column->label_count > 0;
        ARENA_APPEND(arena, columns, count, spells ? spell_labels(arena, column) : column);
        const Column *named =
            adds_names ? names_column(call->state, asked.columns[index], column, arena) : NULL;
        if (named != NULL) {
            ARENA_APPEND(arena, names, name_count, named);
        }
    }
    for (size_t index = 0; index < name_count; index++) {
        is_made_up[count] = true;
        ARENA_APPEND(arena, columns, count, names[index]);
    }
    TRY(arena_check(arena, call->error));
    *chosen = (ColumnList){count, columns};
    return export_names_make_unique(call, is_made_up, arena, chosen);
}

static void report_adjustments(Call *call, const Adjustments *adjustments) {
    if (adjustments->renamed > 0) {
        report_say(call->report,
                   "The format needed other names for %s (%s is %s); the labels have "
                   "the real ones.",
                   text_count(call->arena, adjustments->renamed, "column"),
                   adjustments->first_old_name, adjustments->first_new_name);
    }
    if (adjustments->shortened_labels > 0) {
        report_warn(call->report, "The format's length limit cut %s short.",
                    text_count(call->arena, adjustments->shortened_labels, "label"));
    }
    if (adjustments->dropped_value_labels > 0) {
        report_warn(call->report,
                    "Left out %s, as Stata labels only whole numbers, and SPSS no long texts.",
                    text_count(call->arena, adjustments->dropped_value_labels, "value label"));
    }
}

static Status run(Call *call) {
    SCRATCH(scratch);
    const char *path = call_text(call, "file");
    if (text_ends_with(path, PIPELINE_ENDING)) {
        return pipeline_export(call);
    }
    const char *title = NULL;
    ColumnList columns;
    RowSet rows;
    if (call_has(call, "of") || call_has(call, "table")) {
        Table table;
        TRY(export_table_take(call, scratch, &table, &title));
        columns = (ColumnList){table.column_count, table.columns};
        rows = table_all_rows(scratch, &table);
        TRY(export_names_make_unique(call, NULL, scratch, &columns));
    } else {
        TRY(choose_columns(call, scratch, &columns));
        const bool writes_all = text_equal(call_text(call, "rows"), "all");
        rows = writes_all ? table_all_rows(scratch, call_table(call)) : call_rows(call);
    }
    const char **names = column_list_names(call->arena, &columns);
    TRY(arena_check(scratch, call->error));
    TRY(arena_check(call->arena, call->error));

    Adjustments adjustments;
    TRY(write_table(path, &columns, rows, scratch, &adjustments, call->task));
    report_count(call->report, "rows", rows.count);
    report_texts(call->report, "names", names, columns.count);
    report_text(call->report, "file", path);
    report_say(call->report, "Wrote %s and %s to %s%s%s.",
               text_count(call->arena, rows.count, "row"),
               text_count(call->arena, columns.count, "column"),
               text_equal(path, "-") ? "standard output" : path_shown(call->arena, path),
               title != NULL ? ": " : "", title != NULL ? title : "");
    report_adjustments(call, &adjustments);
    return STATUS_OK;
}

const Command command_export = {
    .name = "export",
    .menu = MENU_SESSION,
    .question = QUESTION_KEEPING,
    .shortcuts =
        (const Shortcut[]){
            {QUESTION_NEW_ROWS, "export " PIPELINE_ENDING,
             "Save the latest fit as a model, for apply"},
            {0},
        },
    .summary = "Write the data and results to a file",
    .help = "Writes the rows in the file's order, with their number first, and the columns of the "
            "data and of every result. The numbers are called row, or row_number beside a column "
            "of that name. A row that an analysis left out has empty cells there. "
            "Numbers are exact, and SPSS and Stata files keep the labels; other formats get a last "
            "column such as kmeans.name for the names of clusters. With of= or table= it "
            "writes one of a result's tables instead, such as loadings or centroids. FILE.model "
            "saves a fit with the steps that prepared its features, for apply.",
    .example = "export penguins.csv species *_mm",
    .keys = "rows, names, file, sizes, steps, holds_rows",
    .options =
        (const Option[]){
            {"file", OPTION_OUTPUT_FILE, "Where to write; - is CSV on standard output",
             .positional = true, .required = true,
             .choices = CHOICES(".csv", ".tsv", ".csv.gz", ".tsv.gz", ".parquet", ".sav", ".zsav",
                                ".dta", PIPELINE_ENDING)},
            {"columns", OPTION_COLUMNS, "The columns, if not all", .positional = true,
             .excludes = "of"},
            {"rows", OPTION_CHOICE, "The rows that the filter keeps, or all", "kept",
             .choices = CHOICES("kept", "all")},
            {"values", OPTION_CHOICE, "What to write for numbers that have value labels", "codes",
             .choices = CHOICES("codes", "labels")},
            {.name = "of",
             .type = OPTION_RESULT,
             .help = "Write a table of this result, or its model"},
            {"table", OPTION_TEXT, "Which table, such as loadings", .excludes = "columns"},
            {0},
        },
    .effect = EFFECT_READS,
    .needs_real_data = true,
    .exports = true,
    .run = run,
};
