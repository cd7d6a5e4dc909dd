#include "base/macros.h"
#include "base/text.h"
#include "data_file.h"
#include "session/advice.h"
#include "writeup/prose.h"

/* "4 numeric, 3 text and 1 ID". */
static const char *describe_types(Arena *arena, const Table *table) {
    static const char *const adjectives[] = {
        [COLUMN_NUMBER] = "numeric",
        [COLUMN_TEXT] = "text",
        [COLUMN_ID] = "ID",
        [COLUMN_DATE] = "date",
    };
    size_t counts[COUNT_OF(adjectives)] = {0};
    for (size_t index = 0; index < table->column_count; index++) {
        counts[table->columns[index]->type]++;
    }

    const char *parts[COUNT_OF(adjectives)];
    size_t part_count = 0;
    for (size_t type = 0; type < COUNT_OF(adjectives); type++) {
        if (counts[type] > 0) {
            parts[part_count++] =
                arena_format(arena, "%s %s", number_grouped(counts[type]).text, adjectives[type]);
        }
    }
    return text_list(arena, parts, part_count, "and", part_count);
}

static Status report_columns(Call *call, const Table *table) {
    const char **names =
        column_list_names(call->arena, &(ColumnList){table->column_count, table->columns});
    const char **types = ARENA_ARRAY(call->arena, const char *, table->column_count);
    TRY(arena_check(call->arena, call->error));
    for (size_t index = 0; index < table->column_count; index++) {
        types[index] = column_type_name(table->columns[index]->type);
    }
    report_count(call->report, "rows", table->rows);
    report_texts(call->report, "names", names, table->column_count);
    report_texts(call->report, "types", types, table->column_count);
    return STATUS_OK;
}

static void write_up(Call *call, const DataFile *file) {
    const BundledTable *sample = file->sample;
    const Table *table = &file->reading.table;
    const bool cited = sample != NULL && sample->citation != NULL;
    report_prose(call->report, PROSE_DATA, "The %s%s data set%s had %s and %s.",
                 sample != NULL && sample->simulated ? "simulated " : "",
                 mention_text(call->arena, file->name),
                 cited ? arena_format(call->arena, " (%s)", sample->citation) : "",
                 text_count(call->arena, table->rows, "row"),
                 prose_count(call->arena, table->column_count, "variable"));
    for (size_t index = 0; cited && sample->references[index] != NULL; index++) {
        report_cite(call->report, sample->references[index]);
    }
}

/* Only an answer other than the usual one is pinned in the script. */
static void settle_holds(Call *call, const Table *table) {
    const Holds holds =
        call_has(call, "holds") ? (Holds)call_choice(call, "holds") : square_recognise(table);
    report_text(call->report, "holds", square_holds_names[holds]);
    if (holds == HOLDS_ROWS) {
        return;
    }
    call_settle_text(call, "holds", square_holds_names[holds]);
    state_set_holds(call->state, holds);
    report_warn(call->report,
                "This is a table of %s, which no analysis takes: they need a row for each "
                "observation. If its rows are observations, open it with holds=rows.",
                sample_holds_words(holds));
}

static Status run(Call *call) {
    DataFile file;
    TRY(data_file_read(call, &file));
    const Table *table = &file.reading.table;
    const char *label = file.reading.label != NULL ? file.reading.label->name : NULL;
    state_open(call->state, file.name, table,
               file.sample != NULL ? file.sample->label_column : label);
    if (file.sample != NULL) {
        state_declare_public(call->state);
    }
    TRY(arena_check(call->state->arena, call->error));

    Arena *arena = call->arena;
    const char *rows = text_count(arena, table->rows, "row");
    const char *columns = text_count(arena, table->column_count, "column");
    TRY(report_columns(call, table));
    report_say(call->report, "Opened %s: %s and %s (%s).", file.name, rows, columns,
               describe_types(arena, table));
    if (file.sample != NULL) {
        report_say(call->report, "%s", file.sample->description);
    }
    data_file_report(call, &file);
    settle_holds(call, table);
    advice_on_refusals(call->state, &(ColumnList){table->column_count, table->columns},
                       call->report);
    write_up(call, &file);
    return STATUS_OK;
}

const Command command_open = {
    .name = "open",
    .menu = MENU_DATA,
    .summary = "Open a data file or a sample",
    .help =
        "Reads delimited text (also gzipped, or from a pipe), Excel .xlsx, SPSS .sav and .zsav, "
        "Stata .dta, or a built-in sample. It works out the delimiter, the decimal mark, the "
        "header and each column's type, says what it decided, and pins that in the script. An "
        "option overrides each decision. Results on the previous table become stale.",
    .example = "open sample:iris",
    .keys = "rows, names, types, notes, checksum, holds",
    .options =
        (const Option[]){
            DATA_FILE_OPTION,
            READING_OPTIONS,
            {.name = "holds",
             .type = OPTION_CHOICE,
             .choices = square_holds_names,
             .help = "Whether the rows are observations, or a square table relates the columns"},
            {0},
        },
    .works_without_data = true,
    .needs_real_data = true,
    .run = run,
};
