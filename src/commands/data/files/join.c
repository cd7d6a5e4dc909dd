#include "table/join.h"

#include "base/text.h"
#include "data_file.h"
#include "table/dictionary.h"
#include "table/selection.h"

#include <string.h>

enum {
    LISTED_NAMES = 6,
};

/* `row` means the rows' numbers, unless a column has that name. */
static Status find_ids(Call *call, const Table *table, const char *name, const Column **ids) {
    if (!text_equal(name, "row") || table_position(table, name) < table->column_count) {
        return selection_find(table, name, ids, call->error);
    }
    *ids = table_row_numbers(call->arena, table);
    return arena_check(call->arena, call->error);
}

static ColumnList other_columns(Arena *arena, const Table *table, const Column *ids) {
    const Column **columns = NULL;
    size_t count = 0;
    for (size_t index = 0; index < table->column_count; index++) {
        if (table->columns[index] != ids) {
            ARENA_APPEND(arena, columns, count, table->columns[index]);
        }
    }
    return (ColumnList){count, columns};
}

/* No column of ours is replaced: a newcomer of the same name takes another. */
static Status make_names_free(Call *call, Column *const *columns, size_t count) {
    SCRATCH(scratch);
    DICTIONARY(taken, scratch);
    const Table *table = call_table(call);
    for (size_t index = 0; index < table->column_count; index++) {
        dictionary_add(taken, table->columns[index]->name, strlen(table->columns[index]->name));
    }

    Texts renamed = {0};
    for (size_t index = 0; index < count; index++) {
        const char *stem = columns[index]->name;
        const char *name = stem;
        for (size_t number = 2; dictionary_find(taken, name, strlen(name)) != 0; number++) {
            name = arena_format(call->arena, "%s_%zu", stem, number);
        }
        if (name != stem) {
            ARENA_APPEND(scratch, renamed.items, renamed.count, name);
        }
        dictionary_add(taken, name, strlen(name));
        columns[index]->name = name;
    }
    if (renamed.count > 0) {
        report_warn(call->report, "Some names were taken, so the new columns include %s.",
                    text_list(call->arena, renamed.items, renamed.count, "and", LISTED_NAMES));
    }
    return arena_check(scratch, call->error);
}

static const char *example(Arena *arena, const IdCount *ids) {
    if (ids->first == NULL) {
        return "no ID";
    }
    return arena_format(arena, "%s%.60s", ids->count > 1 ? "such as " : "", ids->first);
}

static void report_ids(Call *call, const Join *join, const char *file) {
    Arena *arena = call->arena;
    Report *report = call->report;
    report_count(report, "matched", join->matched_rows);
    report_count(report, "unmatched", join->unmatched.count);
    report_count(report, "unused", join->unused.count);
    report_count(report, "repeated", join->repeated_there.count);

    if (join->unmatched.count > 0) {
        report_warn(report, "Unmatched: %s of the data (%s), whose new cells are missing.",
                    text_count(arena, join->unmatched.count, "row"),
                    example(arena, &join->unmatched));
    }
    if (join->unused.count > 0) {
        report_warn(report, "Unmatched: %s of %s (%s), left out.",
                    text_count(arena, join->unused.count, "row"), file,
                    example(arena, &join->unused));
    }
    if (join->repeated_there.count > 0) {
        report_warn(report, "Repeated in %s: %s (%s). %s", file,
                    text_count(arena, join->repeated_there.count, "ID"),
                    example(arena, &join->repeated_there),
                    join->disputed_cells == 0
                        ? "The repeats do not disagree, so their values were taken."
                        : arena_format(arena,
                                       "Where the repeats disagree, the cell is missing (%s).",
                                       text_count(arena, join->disputed_cells, "cell")));
    }
    if (join->repeated_here.count > 0) {
        report_warn(report, "Repeated in the data: %s (%s). Rows of one ID got the same values.",
                    text_count(arena, join->repeated_here.count, "ID"),
                    example(arena, &join->repeated_here));
    }
}

static Status run(Call *call) {
    const char *by = call_text(call, "by");
    const Column *our_ids;
    const Column *their_ids;
    DataFile file;
    TRY(find_ids(call, call_table(call), by, &our_ids));
    TRY(data_file_read(call, &file));
    if (find_ids(call, &file.reading.table, call_has(call, "with") ? call_text(call, "with") : by,
                 &their_ids) != STATUS_OK) {
        error_prefix(call->error, "In %s (with= names its IDs): ", file.name);
        return STATUS_FAILED;
    }

    const ColumnList theirs = other_columns(call->arena, &file.reading.table, their_ids);
    Join join;
    TRY(join_columns(our_ids, their_ids, &theirs, call->arena, &join, call->task));
    if (theirs.count == 0) {
        return FAIL(call->error, "%s has only the IDs, and so no columns to add.", file.name);
    }
    if (join.matched_rows == 0) {
        return FAIL(call->error,
                    "No ID matches: the data have %s, and %s has %s. They must be written alike.",
                    example(call->arena, &(IdCount){1, join.unmatched.first}), file.name,
                    example(call->arena, &(IdCount){1, join.unused.first}));
    }
    TRY(make_names_free(call, join.columns, theirs.count));
    const ColumnList added = {theirs.count, (const Column *const *)join.columns};
    const char **names = column_list_names(call->arena, &added);
    TRY(arena_check(call->arena, call->error));
    TRY(state_put_columns(call->state, &added, call->error));

    report_count(call->report, "rows", our_ids->rows);
    report_texts(call->report, "names", names, added.count);
    report_say(call->report, "%s of %s matched by %s.", number_grouped(join.matched_rows).text,
               text_count(call->arena, our_ids->rows, "row"), our_ids->name);
    report_say(call->report, "Added %s from %s.",
               text_list(call->arena, names, added.count, "and", LISTED_NAMES), file.name);
    data_file_report(call, &file);
    report_ids(call, &join, file.name);
    report_prose(call->report, PROSE_DATA, "Further variables from %s were matched by %s, for %s.",
                 mention_text(call->arena, file.name), mention_column(call->arena, our_ids),
                 text_count(call->arena, join.matched_rows, "row"));
    return STATUS_OK;
}

const Command command_join = {
    .name = "join",
    .menu = MENU_DATA,
    .question = QUESTION_SOURCE,
    .summary = "Add the columns of another file, by ID",
    .help = "Gives each row the values that another file has for its ID. No row is added, lost or "
            "moved, and no column is replaced. Unmatched and repeated IDs are reported; where "
            "repeats in the file disagree, the cell is left missing. by=row matches by row number, "
            "as export writes it. The file is read as by open.",
    .example = "join sample:penguins by=row",
    .keys = "rows, names, matched, unmatched, unused, repeated",
    .options =
        (const Option[]){
            DATA_FILE_OPTION,
            {"by", OPTION_COLUMN, "The column of IDs", .required = true},
            {.name = "with", .type = OPTION_TEXT, .help = "Its name in the file, if that differs"},
            READING_OPTIONS,
            {0},
        },
    .needs_real_data = true,
    .run = run,
};
