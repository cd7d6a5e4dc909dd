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

static Status refuse_idle_options(const Call *call, const DataFile *file, Holds holds) {
    if (call_has(call, "n") && holds != HOLDS_CORRELATIONS) {
        return FAIL(call->error,
                    "n= is the sample size behind correlations, and %s was read as %s. Leave n= "
                    "out, or add holds=correlations.",
                    file->name, sample_holds_words(holds));
    }
    if (call_has(call, "triangle") && holds == HOLDS_ROWS) {
        return FAIL(call->error, "triangle= is for a square table. Leave it out, or add "
                                 "holds=distances or holds=correlations.");
    }
    return STATUS_OK;
}

/* Puts the whole matrix in the place of the table that was read. */
static Status take_square(Call *call, Holds holds, DataFile *file, Square *square) {
    const Triangle triangle =
        call_has(call, "triangle") ? (Triangle)call_choice(call, "triangle") : TRIANGLE_BOTH;
    Reading *reading = &file->reading;
    const Status status =
        square_tidy(&reading->table, holds, triangle, call->arena, square, call->task);
    if (status == STATUS_FAILED) {
        error_prefix(call->error, "%s cannot be read as %s. ", file->name,
                     square_holds_names[holds]);
    }
    TRY(status);
    reading->table = square->table;
    reading->label = square->label;
    reading->notes.count = 0; /* they are about columns that have now changed */
    if (square->was_completed) {
        /* They are of short rows and of stars, which a triangle is expected to have. */
        reading->warnings.count = 0;
    }
    if (call_has(call, "n")) {
        square->sample_size = call_size(call, "n");
    }
    return STATUS_OK;
}

static void report_square(Call *call, Holds holds, const Square *square) {
    const char *what = square->has_covariances ? "covariances" : square_holds_names[holds];
    const NumberText size = number_grouped(square->sample_size);
    call_settle_text(call, "holds", square_holds_names[holds]);
    report_say(call->report, "It is a table of %s between %s%s.%s%s", what,
               text_count(call->arena, square->table.rows,
                          holds == HOLDS_DISTANCES ? "object" : "variable"),
               square->sample_size > 0
                   ? arena_format(call->arena, ", from %s observations", size.text)
                   : "",
               square->notes,
               call_has(call, "holds") ? "" : " If its rows are observations, add holds=rows.");
    if (square->sample_size > 0) {
        call_settle_number(call, "n", (double)square->sample_size);
        report_count(call->report, "n", square->sample_size);
    } else if (holds == HOLDS_CORRELATIONS) {
        report_say(call->report, "Tests and fit indices need the sample size: add n= to open.");
    }
}

static void write_up_square(Call *call, const DataFile *file, Holds holds, const Square *square) {
    Arena *arena = call->arena;
    report_prose(
        call->report, PROSE_DATA, "The %s data set held the %s between %s%s.",
        mention_text(arena, file->name),
        square->has_covariances ? "covariances" : square_holds_names[holds],
        prose_count(arena, square->table.rows, holds == HOLDS_DISTANCES ? "object" : "variable"),
        square->sample_size > 0
            ? arena_format(arena, " in %s", text_count(arena, square->sample_size, "observation"))
            : "");
}

static void report_rows(Call *call, const DataFile *file) {
    const Table *table = &file->reading.table;
    if (!call_given(call, "holds") && square_names_match(table)) {
        report_warn(call->report,
                    "The rows have the same names as the columns, but the table is not plainly one "
                    "of distances or correlations, so they were read as observations. Otherwise, "
                    "add holds=distances or holds=correlations.");
    }
    advice_on_refusals(call->state, &(ColumnList){table->column_count, table->columns},
                       call->report);
    write_up(call, file);
}

static Status run(Call *call) {
    DataFile file;
    TRY(data_file_read(call, &file));
    const Table *table = &file.reading.table;
    const Holds holds =
        call_has(call, "holds") ? (Holds)call_choice(call, "holds") : square_recognise(table);
    Square square = {0};
    TRY(refuse_idle_options(call, &file, holds));
    TRY(holds != HOLDS_ROWS ? take_square(call, holds, &file, &square) : STATUS_OK);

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
    report_text(call->report, "holds", square_holds_names[holds]);
    if (holds == HOLDS_ROWS) {
        report_rows(call, &file);
    } else {
        state_set_holds(call->state, holds, square.sample_size);
        report_square(call, holds, &square);
        write_up_square(call, &file, holds, &square);
    }
    return STATUS_OK;
}

const Command command_open = {
    .name = "open",
    .menu = MENU_DATA,
    .question = QUESTION_SOURCE,
    .summary = "Open a data file or a sample",
    .help = "Reads delimited text, JSON lines, workbooks (.xlsx, .xls, .ods), Parquet, NumPy .npy, "
            "R .rds, "
            "SPSS .sav and .zsav, Stata .dta, SAS .sas7bdat and .xpt, or a built-in sample; also "
            "packed or from a pipe. "
            "A cell that holds a list of numbers becomes the columns NAME.1, NAME.2 and so on. It "
            "works out the delimiter, the decimal mark, the "
            "header and each column's type, says what it decided, and pins that in the script. An "
            "option overrides each decision. Results on the previous table become stale.",
    .example = "open sample:iris",
    .keys = "rows, names, types, notes, checksum, holds, n",
    .options =
        (const Option[]){
            DATA_FILE_OPTION,
            READING_OPTIONS,
            {.name = "holds",
             .type = OPTION_CHOICE,
             .choices = square_holds_names,
             .help = "Whether the rows are observations, or a square table relates the columns"},
            {.name = "n",
             .type = OPTION_INTEGER,
             .least = 3,
             .help = "The sample size behind a table of correlations"},
            {.name = "triangle",
             .type = OPTION_CHOICE,
             .choices = CHOICES("lower", "upper", "mean"),
             .help = "Which half counts, where those of a square table differ"},
            {0},
        },
    .works_without_data = true,
    .needs_real_data = true,
    .run = run,
};
