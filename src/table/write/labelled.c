#include "base/macros.h"
#include "base/memory.h"
#include "base/text.h"
#include "outlet.h"

#include <string.h>

enum {
    STATA_FORMAT = 118, /* Stata 14, the first with UTF-8 */
    STATA_VARIABLES = 32767,
    STATA_FIXED_STRING = 2045,
    STATA_LABEL = 80,
    STATA_LARGEST_LABELLED = 2147483620,
    SPSS_STRING = 32767,
    SPSS_SEGMENT = 255,
    SPSS_LABELLED_STRING = 248,
    SPSS_LABEL = 255,
    SPSS_VALUE_LABEL = 120,
    BYTES_PER_VARIABLE = 3000, /* in ReadStat */
    CHECK_INTERVAL = 1 << 14,  /* cells */
};

/* A fixed date in the header, so that a script writes the same bytes each time. */
static const time_t written_at = 946728000;

typedef struct Variable {
    const Column *column;
    readstat_variable_t *handle;
    readstat_string_ref_t **long_texts; /* by code, for text too long for Stata's fixed strings */
} Variable;

typedef struct Export {
    const Writing *writing;
    Package package;
    readstat_writer_t *writer;
    Outlet *outlet;
    Arena *arena;
} Export;

static const char *fit_label(const Export *export, const char *text, size_t longest) {
    const char *fitted = write_shortened(export->arena, text, export->package, longest, "...");
    export->writing->adjustments->shortened_labels += fitted != text;
    return fitted;
}

static void add_variable_label(const Export *export, const Variable *variable, const char *name) {
    const Column *column = variable->column;
    const char *label = column->description;
    if (!text_equal(name, column->name)) {
        label = label == NULL ? column->name
                              : arena_format(export->arena, "%s: %s", column->name, label);
    }
    if (label != NULL) {
        const size_t longest = export->package == PACKAGE_STATA ? STATA_LABEL : SPSS_LABEL;
        readstat_variable_set_label(variable->handle, fit_label(export, label, longest));
    }
}

static void add_value_labels(const Export *export, const Variable *variable, const char *name) {
    const bool is_stata = export->package == PACKAGE_STATA;
    readstat_label_set_t *set = readstat_add_label_set(
        export->writer, is_stata ? READSTAT_TYPE_INT32 : READSTAT_TYPE_DOUBLE, name);

    for (size_t index = 0; index < variable->column->label_count; index++) {
        const ValueLabel *label = &variable->column->labels[index];
        if (!is_stata) {
            readstat_label_double_value(set, label->value,
                                        fit_label(export, label->text, SPSS_VALUE_LABEL));
        } else if (label->value == floor(label->value) &&
                   fabs(label->value) <= STATA_LARGEST_LABELLED) {
            readstat_label_int32_value(set, (int32_t)label->value, label->text);
        } else {
            export->writing->adjustments->dropped_value_labels++;
        }
    }
    readstat_variable_set_label_set(variable->handle, set);
}

static void add_numeric_variable(const Export *export, Variable *variable, const char *name) {
    const Column *column = variable->column;
    variable->handle = outlet_add_variable(export->outlet, READSTAT_TYPE_DOUBLE, 0);

    bool is_whole = true;
    for (size_t row = 0; is_whole && row < column->rows; row++) {
        is_whole =
            isnan(column->numbers[row]) || column->numbers[row] == floor(column->numbers[row]);
    }
    const bool is_id = column->type == COLUMN_ID;
    if (export->package == PACKAGE_STATA) {
        readstat_variable_set_format(variable->handle, is_id && is_whole ? "%16.0f" : "%10.0g");
    } else {
        readstat_variable_set_format(variable->handle, !is_whole ? "F10.3"
                                                       : is_id   ? "F16.0"
                                                                 : "F8.0");
        readstat_variable_set_measure(variable->handle, is_id || column->label_count > 0
                                                            ? READSTAT_MEASURE_NOMINAL
                                                            : READSTAT_MEASURE_SCALE);
    }
    if (column->label_count > 0) {
        add_value_labels(export, variable, name);
    }
    if (column->is_weight && export->package != PACKAGE_STATA &&
        export->writer->fweight_variable == NULL) {
        readstat_writer_set_fweight_variable(export->writer, variable->handle);
    }
}

/* A variable must be wide enough for each labelled text, and ReadStat states its width as a
 * multiple of 8 among the labels, which readers check. */
static size_t labelled_width(const Column *column, size_t width) {
    for (size_t index = 0; index < column->text_label_count; index++) {
        width = size_max(width, strlen(column->text_labels[index].value));
    }
    return 8 * size_blocks(width, 8);
}

static void add_labelled_text(const Export *export, Variable *variable, const char *name,
                              size_t width) {
    readstat_label_set_t *set = readstat_add_label_set(export->writer, READSTAT_TYPE_STRING, name);
    for (size_t index = 0; index < variable->column->text_label_count; index++) {
        const TextLabel *label = &variable->column->text_labels[index];
        readstat_label_string_value(set, label->value,
                                    fit_label(export, label->text, SPSS_VALUE_LABEL));
    }
    variable->handle = outlet_add_variable(export->outlet, READSTAT_TYPE_STRING, width);
    readstat_variable_set_label_set(variable->handle, set);
}

static Status add_text_variable(const Export *export, Variable *variable, const char *name) {
    const Column *column = variable->column;
    const RowSet rows = export->writing->rows;
    Error *error = &export->writing->task->error;
    size_t width = 1;
    for (size_t item = 0; item < rows.count; item++) {
        width = size_max(width, strlen(column->levels[column->codes[rows.rows[item]]]));
    }
    if (export->package != PACKAGE_STATA && width > SPSS_STRING) {
        return FAIL(error,
                    "%s holds text of over 32,767 bytes, the most that SPSS takes. Leave it "
                    "out, or export to .csv.",
                    column->name);
    }
    if (export->package != PACKAGE_STATA && column->text_label_count > 0 &&
        labelled_width(column, width) <= SPSS_LABELLED_STRING) {
        add_labelled_text(export, variable, name, labelled_width(column, width));
        return STATUS_OK;
    }
    export->writing->adjustments->dropped_value_labels += column->text_label_count;
    if (export->package != PACKAGE_STATA && width > SPSS_SEGMENT) {
        /* ReadStat 1.1 can drop the last byte of a text that fills such a variable. */
        width = size_min(width + 8, SPSS_STRING);
    }
    if (export->package != PACKAGE_STATA || width <= STATA_FIXED_STRING) {
        variable->handle = outlet_add_variable(export->outlet, READSTAT_TYPE_STRING, width);
        return STATUS_OK;
    }

    /* In so wide a file, ReadStat would refer to them as in a narrower one, and so lose them. */
    if (export->writing->columns->count > STATA_VARIABLES) {
        return FAIL(error,
                    "%s holds text of over 2,045 bytes, which cannot be written to a Stata file of "
                    "over 32,767 columns. Leave it out, or export to .csv.",
                    column->name);
    }

    /* Only the texts of the rows that are written: the rest must not reach the file. */
    variable->handle = outlet_add_variable(export->outlet, READSTAT_TYPE_STRING_REF, 0);
    variable->long_texts = ARENA_ARRAY(export->arena, readstat_string_ref_t *, column->level_count);
    return arena_check(export->arena, error);
}

/* Stata wants long texts in the order in which the rows first use them. */
static void add_long_texts(const Export *export, const Variable *variables) {
    const Writing *writing = export->writing;
    for (size_t item = 0; item < writing->rows.count; item++) {
        for (size_t index = 0; index < writing->columns->count; index++) {
            const Variable *variable = &variables[index];
            if (variable->long_texts == NULL) {
                continue;
            }
            const uint32_t code = variable->column->codes[writing->rows.rows[item]];
            if (variable->long_texts[code] == NULL) {
                variable->long_texts[code] =
                    readstat_add_string_ref(export->writer, variable->column->levels[code]);
            }
        }
    }
}

static readstat_error_t write_row(const Export *export, const Variable *variables, size_t row) {
    readstat_writer_t *writer = export->writer;
    readstat_error_t outcome = readstat_begin_row(writer);
    for (size_t index = 0; outcome == READSTAT_OK && index < export->writing->columns->count;
         index++) {
        const Variable *variable = &variables[index];
        const Column *column = variable->column;
        if (variable->long_texts != NULL) {
            outcome = readstat_insert_string_ref(writer, variable->handle,
                                                 variable->long_texts[column->codes[row]]);
        } else if (column->numbers == NULL) {
            outcome = readstat_insert_string_value(writer, variable->handle,
                                                   column->levels[column->codes[row]]);
        } else if (isnan(column->numbers[row])) {
            outcome = readstat_insert_missing_value(writer, variable->handle);
        } else {
            outcome = readstat_insert_double_value(writer, variable->handle, column->numbers[row]);
        }
    }
    return outcome == READSTAT_OK ? readstat_end_row(writer) : outcome;
}

static Status write_rows(const Export *export, const Variable *variables) {
    const Writing *writing = export->writing;
    readstat_writer_t *writer = export->writer;
    const long rows = (long)writing->rows.count;
    readstat_set_data_writer(writer, outlet_write);
    readstat_writer_set_file_timestamp(writer, written_at);

    readstat_error_t outcome;
    if (export->package == PACKAGE_STATA) {
        add_long_texts(export, variables);
        readstat_writer_set_file_format_version(
            writer, STATA_FORMAT + (writing->columns->count > STATA_VARIABLES));
        outcome = readstat_begin_writing_dta(writer, export->outlet, rows);
    } else {
        readstat_writer_set_compression(writer, export->package == PACKAGE_SPSS_ZIPPED
                                                    ? READSTAT_COMPRESS_BINARY
                                                    : READSTAT_COMPRESS_ROWS);
        outcome = readstat_begin_writing_sav(writer, export->outlet, rows);
    }

    const size_t interval = size_blocks(CHECK_INTERVAL, size_max(writing->columns->count, 1));
    for (size_t item = 0; outcome == READSTAT_OK && item < writing->rows.count; item++) {
        outcome = write_row(export, variables, writing->rows.rows[item]);
        if (item % interval == 0) {
            TRY(task_progress(writing->task, item, writing->rows.count));
        }
    }
    outcome = outcome == READSTAT_OK ? readstat_end_writing(writer) : outcome;
    if (outcome != READSTAT_OK) {
        return FAIL(&writing->task->error,
                    "This format cannot hold the table (%s). Export to .csv.",
                    readstat_error_message(outcome));
    }
    return STATUS_OK;
}

static Status write_variables(const Export *export) {
    const Writing *writing = export->writing;
    const char **names;
    TRY(write_legal_names(writing, export->package, &names));
    export->outlet->names = names;
    Variable *variables = ARENA_ARRAY(export->arena, Variable, writing->columns->count);
    TRY(arena_check(export->arena, &writing->task->error));

    for (size_t index = 0; index < writing->columns->count; index++) {
        Variable *variable = &variables[index];
        variable->column = writing->columns->columns[index];
        if (variable->column->numbers != NULL) {
            add_numeric_variable(export, variable, names[index]);
        } else {
            TRY(add_text_variable(export, variable, names[index]));
        }
        add_variable_label(export, variable, names[index]);
    }
    TRY(arena_check(export->arena, &writing->task->error));
    return write_rows(export, variables);
}

/* ReadStat does not check its allocations. It keeps all of a .zsav until the end, and its own copy
 * of Stata's long texts. */
static Status require_memory(const Writing *writing, Package package) {
    const ColumnList *columns = writing->columns;
    const double held_rows = package == PACKAGE_SPSS_ZIPPED ? (double)writing->rows.count : 0;
    double bytes = (double)columns->count * (BYTES_PER_VARIABLE + held_rows * sizeof(double));

    for (size_t index = 0; package != PACKAGE_SPSS && index < columns->count; index++) {
        const Column *column = columns->columns[index];
        for (size_t code = 1; column->numbers == NULL && code < column->level_count; code++) {
            bytes += (double)strlen(column->levels[code]);
        }
    }
    return memory_require(bytes, "Writing this format", "Export to .csv, or fewer columns.",
                          &writing->task->error);
}

Status write_labelled(const Writing *writing, Package package) {
    SCRATCH(scratch);
    TRY(require_memory(writing, package));
    Outlet outlet = {
        .stream = writing->stream, .package = package, .writer = readstat_writer_init()};
    const Export export = {writing, package, outlet.writer, &outlet, scratch};
    if (export.writer == NULL) {
        return FAIL(&writing->task->error, "Out of memory while writing.");
    }
    const Status status = write_variables(&export);
    readstat_writer_free(export.writer);
    return status;
}
