#include "base/text.h"
#include "commands/literals.h"
#include "reshaping.h"
#include "session/script.h"
#include "table/dictionary.h"
#include "table/personal.h"
#include "writeup/prose.h"

#include <string.h>

enum {
    VALUES_SHOWN = 5,
};

typedef struct Pivot {
    ColumnList ids;
    const Column *names;
    ColumnList values;
    bool is_anonymous;

    ColumnList keys; /* the IDs and the names */
    Numbering rows;  /* by the IDs */
    Numbering cells; /* by all the keys */
    TextList headings;
    uint32_t *table; /* for each heading and new row: its cell, or RESHAPE_NO_ROW */
    size_t filled;
} Pivot;

static Status read_options(Call *call, Arena *arena, Pivot *pivot) {
    TRY(call_columns(call, "id", &pivot->ids));
    TRY(call_column(call, "names", &pivot->names));
    TRY(call_columns(call, "values", &pivot->values));
    if (column_list_holds(&pivot->ids, pivot->names)) {
        return FAIL(call->error, "%s cannot name both the rows and the columns. Choose another.",
                    pivot->names->name);
    }
    const Column **keys = ARENA_ARRAY(arena, const Column *, pivot->ids.count + 1);
    TRY(arena_check(arena, call->error));
    memcpy(keys, pivot->ids.columns, pivot->ids.count * sizeof *keys);
    keys[pivot->ids.count] = pivot->names;
    pivot->keys = (ColumnList){pivot->ids.count + 1, keys};

    pivot->is_anonymous = reshaping_is_anonymous(call, pivot->names);
    if (pivot->is_anonymous && call_has(call, "only")) {
        literals_note_values(call, "only", &(ColumnList){1, &pivot->names});
    }
    return STATUS_OK;
}

static const char *mention_if_personal(const Pivot *pivot, const char *values, Arena *arena) {
    return pivot->is_anonymous ? mention_value(arena, pivot->names->variable, values, "") : values;
}

/* For each value of names=, the position of its heading, or the number of headings. */
static Status match_headings(Call *call, const Groups *named, Arena *arena, Pivot *pivot,
                             size_t **positions) {
    const bool is_limited = call_has(call, "only");
    pivot->headings =
        is_limited ? call_texts(call, "only") : (TextList){named->count, named->names};
    *positions = ARENA_ARRAY(arena, size_t, named->count);
    size_t *by_code = ARENA_ARRAY(arena, size_t, pivot->headings.count + 1);
    TRY(arena_check(arena, call->error));
    DICTIONARY(wanted, arena);
    for (size_t index = 0; index < pivot->headings.count; index++) {
        const char *heading = pivot->headings.items[index];
        by_code[dictionary_add(wanted, heading, strlen(heading))] = index;
    }
    by_code[0] = pivot->headings.count;

    const char **others = NULL;
    size_t count = 0;
    for (size_t group = 0; group < named->count; group++) {
        const char *name = named->names[group];
        (*positions)[group] =
            is_limited ? by_code[dictionary_find(wanted, name, strlen(name))] : group;
        if ((*positions)[group] == pivot->headings.count) {
            ARENA_APPEND(arena, others, count, name);
        }
    }
    if (count > 0) {
        const char *unused = text_list(arena, others, count, "and", VALUES_SHOWN);
        report_warn(call->report, "%s of %s got no column, and so went unused: %s.",
                    text_count(arena, count, "value"), pivot->names->name,
                    mention_if_personal(pivot, unused, arena));
    }
    return arena_check(arena, call->error);
}

static Status fail_on_repeat(Call *call, const Pivot *pivot, uint32_t row) {
    NumberText id;
    NumberText name;
    return FAIL(call->error,
                "%s %.80s has more than one row with %s %.80s. Say how to combine them, as with "
                "combine=sum, mean or last.",
                pivot->ids.columns[0]->name, column_text(pivot->ids.columns[0], row, &id),
                pivot->names->name, column_text(pivot->names, row, &name));
}

static Status lay_out(Call *call, Arena *arena, Pivot *pivot) {
    const RowSet rows = call_rows(call);
    Groups named;
    size_t *positions;
    TRY(groups_build(pivot->names, rows, arena, &named, call->error));
    TRY(groups_number_by_several(&pivot->keys, rows, arena, &pivot->cells, call->task));
    if (pivot->cells.count == 0) {
        return FAIL(call->error, "No row has a value in each of %s. Name other columns.",
                    column_list_text(arena, &pivot->keys));
    }
    TRY(match_headings(call, &named, arena, pivot, &positions));

    const size_t height = pivot->rows.count;
    const size_t width = pivot->headings.count;
    TRY(reshaping_require_room(call, height, width * (pivot->values.count ?: 1),
                               "Choose a names= with fewer values, or list some in only=."));
    pivot->table = ARENA_ARRAY(arena, uint32_t, height * width);
    TRY(arena_check(arena, call->error));
    memset(pivot->table, 0xff, height * width * sizeof *pivot->table);

    const bool may_repeat = pivot->values.count == 0 || call_has(call, "combine");
    for (size_t index = 0; index < rows.count; index++) {
        const int32_t cell = pivot->cells.members[index];
        if (cell == GROUP_MISSING || positions[named.members[index]] == width) {
            continue;
        }
        uint32_t *place = &pivot->table[positions[named.members[index]] * height +
                                        (size_t)pivot->rows.members[index]];
        if (*place != RESHAPE_NO_ROW && !may_repeat) {
            return fail_on_repeat(call, pivot, rows.rows[index]);
        }
        pivot->filled += *place == RESHAPE_NO_ROW;
        *place = (uint32_t)cell;
    }
    return STATUS_OK;
}

static const char *name_heading(const Pivot *pivot, size_t heading, Arena *arena) {
    return pivot->is_anonymous ? arena_format(arena, "column%zu", heading + 1)
                               : pivot->headings.items[heading];
}

/* A column for each heading, from one that has a row for each cell. They rest on nothing, since
 * each has cells of its own. */
static Status spread(Call *call, const Pivot *pivot, const Column *cells, const char *prefix,
                     Reshaped *reshaped) {
    const size_t height = pivot->rows.count;
    const double fill = call_has(call, "fill") ? call_number(call, "fill") : (double)NAN;
    if (call_has(call, "fill") && cells->numbers == NULL) {
        return FAIL(call->error, "fill= gives a number, but the values are text. Leave it out.");
    }
    for (size_t heading = 0; heading < pivot->headings.count; heading++) {
        TRY(task_progress(call->task, heading, pivot->headings.count));
        const uint32_t *rows = pivot->table + heading * height;
        Column *column = reshape_take(cells, rows, height, fill, call->arena);
        TRY(arena_check(call->arena, call->error));
        column->name =
            arena_format(call->arena, "%s%s", prefix, name_heading(pivot, heading, call->arena));
        column->description = NULL;
        reshaping_add(call, reshaped, column);
    }
    return STATUS_OK;
}

static Status add_columns(Call *call, const Pivot *pivot, Reshaped *reshaped) {
    const char *prefix = call_text(call, "prefix") ?: "";
    if (pivot->values.count == 0) {
        const Column *counts = reshape_count(&pivot->cells, call_rows(call), NULL, call->arena);
        TRY(arena_check(call->arena, call->error));
        call_settle_number(call, "fill", call_has(call, "fill") ? call_number(call, "fill") : 0);
        return spread(call, pivot, counts, prefix, reshaped);
    }
    for (size_t index = 0; index < pivot->values.count; index++) {
        Aggregate aggregate = {pivot->values.columns[index],
                               call_has(call, "combine") ? (Statistic)call_choice(call, "combine")
                                                         : STATISTIC_FIRST};
        TRY(reshape_aggregate(&pivot->cells, call_rows(call), NULL, &aggregate, 1, call->arena,
                              call->task));
        const char *stem = pivot->values.count > 1
                               ? arena_format(call->arena, "%s%s_", prefix, aggregate.source->name)
                               : prefix;
        TRY(spread(call, pivot, aggregate.column, stem, reshaped));
    }
    return STATUS_OK;
}

/* Other data must give the same columns, whichever values they have. */
static const char *spell_headings(const Pivot *pivot, Arena *arena) {
    BUFFER(text);
    for (size_t index = 0; index < pivot->headings.count; index++) {
        buffer_add(text, index > 0 ? "," : " only=");
        buffer_add(text, script_quote(arena, pivot->headings.items[index]));
    }
    return mention_if_personal(pivot, buffer_keep(text, arena), arena);
}

static void tell(Call *call, const Pivot *pivot) {
    Arena *arena = call->arena;
    const size_t used =
        call_rows(call).count -
        reshaping_warn_ungrouped(call, &pivot->keys, call_rows(call), &pivot->cells);
    const size_t empty = pivot->rows.count * pivot->headings.count - pivot->filled;
    const char *fill = arguments_find(&call->arguments, "fill")->typed;
    const char *content =
        pivot->values.count == 0 ? "the number of records"
        : call_has(call, "combine")
            ? arena_format(arena, "the %s of %s", statistic_words[call_choice(call, "combine")],
                           prose_columns(arena, &pivot->values))
            : prose_columns(arena, &pivot->values);

    report_count(call->report, "empty", empty);
    report_say(call->report, "Spread %s into %s, one for each %s, with %s of %s across.",
               text_count(arena, used, "row"), number_grouped(pivot->rows.count).text,
               column_list_text(arena, &pivot->ids),
               text_count(arena, pivot->headings.count, "value"), pivot->names->name);
    if (empty > 0 && fill == NULL) {
        report_say(call->report, "%s had no row, and became missing; fill=0 would make it 0.",
                   text_count(arena, empty, "combination"));
    }
    report_texts(call->report, "values", pivot->headings.items, pivot->headings.count);
    if (pivot->is_anonymous) {
        const char *people =
            text_list(arena, pivot->headings.items, pivot->headings.count, "and", VALUES_SHOWN);
        reshaping_tell_of_anonymity(call, pivot->names);
        report_aside(call->report, "In order, they stand for %s.",
                     mention_if_personal(pivot, people, arena));
    }
    report_prose(call->report, PROSE_DATA,
                 "The %s were reshaped into %s, one for each %s, with a variable holding %s for "
                 "each of %s of %s%s.",
                 text_count(arena, used, "record"), text_count(arena, pivot->rows.count, "row"),
                 prose_columns(arena, &pivot->ids), content,
                 prose_count(arena, pivot->headings.count, "value"),
                 mention_column(arena, pivot->names),
                 fill != NULL ? arena_format(arena, " (%s where there was no record)", fill) : "");
}

static Status run(Call *call) {
    SCRATCH(scratch);
    Pivot pivot = {0};
    Reshaped reshaped;
    TRY(read_options(call, scratch, &pivot));
    TRY(reshaping_begin(call, &pivot.ids, call_rows(call), scratch, &pivot.rows, &reshaped));
    TRY(lay_out(call, scratch, &pivot));
    TRY(add_columns(call, &pivot, &reshaped));

    reshaping_note_read(call, &reshaped, &(ColumnList){1, &pivot.names});
    reshaping_note_read(call, &reshaped, &pivot.values);
    call->repeat_options = call_has(call, "only") ? NULL : spell_headings(&pivot, call->arena);
    tell(call, &pivot);
    if (pivot.values.count == 0 || call_has(call, "combine")) {
        call_warn_of_unused_weights(call);
    }
    return reshaping_finish(call, &reshaped,
                            arena_format(scratch, "by %s", column_list_text(scratch, &pivot.ids)));
}

const Command command_pivot = {
    .name = "pivot",
    .menu = MENU_DATA,
    .question = QUESTION_SHAPE,
    .summary = "Turn a long table into a wide one",
    .help =
        "Replaces the table with one that has a row for each ID, and a column for each value of "
        "names=, which holds the cells of values=. Without values= it counts the rows. Where an "
        "ID has several rows of one name, combine= must say what to make of them.",
    .example = "pivot island names=species values=body_mass_g combine=mean; rows",
    .keys = "rows, names, values, missing, empty",
    .options =
        (const Option[]){
            {"id", OPTION_COLUMNS, "The columns that tell the new rows apart", .positional = true,
             .required = true},
            {"names", OPTION_COLUMN, "The column whose values name the new columns",
             .required = true},
            {"values", OPTION_COLUMNS, "The columns that fill them", .asked = true},
            {"combine", OPTION_CHOICE, "What to make of several rows for one cell",
             .choices = statistic_names, .asked = true},
            {"fill", OPTION_NUMBER, "The value where there is no row", .unbounded = true},
            {"prefix", OPTION_TEXT, "What to put before each new name"},
            {"only", OPTION_TEXTS, "The values that get a column, whether or not they occur"},
            OPTION_ANONYMOUS,
            {0},
        },
    .needs_real_data = true,
    .prepares = true,
    .run = run,
};
