#include "transcribe.h"

#include "base/limits.h"
#include "base/macros.h"
#include "base/text.h"
#include "draft.h"
#include "moment.h"
#include "transcript.h"

#include <readstat.h>
#include <string.h>

enum {
    WINDOW_BYTES = 256 << 10,
    TIGHTEST_PACKING = 1032, /* of zlib */
};

/* How a variable's numbers stand for moments. */
typedef struct Calendar {
    const char *format; /* how its display format starts */
    MomentKind kind;
    double unit;   /* in seconds */
    double origin; /* in seconds from 1970 */
} Calendar;

#define SPSS_ORIGIN (-141428 * SECONDS_PER_DAY) /* 14 October 1582 */
#define STATA_ORIGIN (-3653 * SECONDS_PER_DAY)  /* 1 January 1960 */

static const Calendar calendars[] = {
    {"DATETIME", MOMENT_DATE_AND_TIME, 1, SPSS_ORIGIN},
    {"YMDHMS", MOMENT_DATE_AND_TIME, 1, SPSS_ORIGIN},
    {"DATE", MOMENT_DATE, 1, SPSS_ORIGIN},
    {"ADATE", MOMENT_DATE, 1, SPSS_ORIGIN},
    {"EDATE", MOMENT_DATE, 1, SPSS_ORIGIN},
    {"JDATE", MOMENT_DATE, 1, SPSS_ORIGIN},
    {"SDATE", MOMENT_DATE, 1, SPSS_ORIGIN},
    {"QYR", MOMENT_DATE, 1, SPSS_ORIGIN},
    {"MOYR", MOMENT_DATE, 1, SPSS_ORIGIN},
    {"WKYR", MOMENT_DATE, 1, SPSS_ORIGIN},
    {"TIME", MOMENT_DURATION, 1, 0},
    {"DTIME", MOMENT_DURATION, 1, 0},
    {"MTIME", MOMENT_DURATION, 1, 0},
    {"%td", MOMENT_DATE, SECONDS_PER_DAY, STATA_ORIGIN},
    {"%-td", MOMENT_DATE, SECONDS_PER_DAY, STATA_ORIGIN},
    {"%d", MOMENT_DATE, SECONDS_PER_DAY, STATA_ORIGIN},
    {"%tc", MOMENT_DATE_AND_TIME, 0.001, STATA_ORIGIN},
    {"%tC", MOMENT_DATE_AND_TIME, 0.001, STATA_ORIGIN},
};

typedef struct Scribe {
    FILE *stream;
    const Reader *reader;
    Status status; /* of what went wrong outside ReadStat */
    const Source *source;
    size_t position;
    Window *window;
    size_t window_start;
    size_t window_end;
    Arena *arena;
    const Calendar **calendars; /* by variable; NULL for plain numbers */
    size_t variable_count;
} Scribe;

static void put_tag(const Scribe *scribe, Tag tag) {
    putc_unlocked((int)tag, scribe->stream);
}

static void put_text(const Scribe *scribe, const char *text) {
    fputs_unlocked(text != NULL ? text : "", scribe->stream);
    putc_unlocked('\0', scribe->stream);
}

static void put_number(const Scribe *scribe, double number) {
    fwrite_unlocked(&number, sizeof number, 1, scribe->stream);
}

/* A float stands for the shortest decimal that gives it, so that 5.1 equals 5.1. */
static double number_of(readstat_value_t value) {
    const double number = readstat_double_value(value);
    double scale = 1;
    for (int decimals = 0; readstat_value_type(value) == READSTAT_TYPE_FLOAT && decimals <= 12;
         decimals++) {
        const double rounded = round(number * scale) / scale;
        if ((float)rounded == (float)number) {
            return rounded;
        }
        scale *= 10;
    }
    return number;
}

/* A file need not know its rows, and then says -1. One that claims more cells than its bytes could
 * hold is damaged, as reading it will show. */
static int on_metadata(readstat_metadata_t *metadata, void *context) {
    Scribe *scribe = context;
    const double rows = fmax(readstat_get_row_count(metadata), 0);
    const double variables = fmax(readstat_get_var_count(metadata), 0);
    if (rows * variables <= (double)scribe->source->size * TIGHTEST_PACKING) {
        scribe->status = drafts_require(scribe->reader, (size_t)variables, (size_t)rows);
    }
    return scribe->status == STATUS_OK ? READSTAT_HANDLER_OK : READSTAT_HANDLER_ABORT;
}

static int on_variable(int index, readstat_variable_t *variable, const char *labels,
                       void *context) {
    (void)index;
    Scribe *scribe = context;
    const char *format = readstat_variable_get_format(variable);
    const Calendar *calendar = NULL;
    for (size_t entry = 0; format != NULL && calendar == NULL && entry < COUNT_OF(calendars);
         entry++) {
        calendar = text_starts_with(format, calendars[entry].format) ? &calendars[entry] : NULL;
    }
    ARENA_APPEND(scribe->arena, scribe->calendars, scribe->variable_count, calendar);

    const bool is_string = readstat_variable_get_type_class(variable) == READSTAT_TYPE_CLASS_STRING;
    put_tag(scribe, is_string || calendar != NULL ? TAG_STRING_VARIABLE : TAG_NUMERIC_VARIABLE);
    put_text(scribe, readstat_variable_get_name(variable));
    put_text(scribe, readstat_variable_get_label(variable));
    put_text(scribe, labels);
    scribe->status = arena_check(scribe->arena, &scribe->reader->task->error);
    return scribe->status == STATUS_OK ? READSTAT_HANDLER_OK : READSTAT_HANDLER_ABORT;
}

static int on_value(int row, readstat_variable_t *variable, readstat_value_t value, void *context) {
    (void)row;
    Scribe *scribe = context;
    const size_t index = (size_t)readstat_variable_get_index(variable);
    const Calendar *calendar = index < scribe->variable_count ? scribe->calendars[index] : NULL;

    if (readstat_value_is_missing(value, variable)) {
        const bool is_plain =
            readstat_value_is_system_missing(value) && !readstat_value_is_tagged_missing(value);
        put_tag(scribe, is_plain ? TAG_BLANK : TAG_DECLARED_MISSING);
    } else if (readstat_value_type_class(value) == READSTAT_TYPE_CLASS_STRING) {
        const char *text = readstat_string_value(value);
        if (text != NULL && strlen(text) > LIMIT_CELL_BYTES) {
            scribe->status =
                reader_fail_limit(scribe->reader, LIMIT_CELL_BYTES >> 20, "MB in one cell");
            return READSTAT_HANDLER_ABORT;
        }
        put_tag(scribe, TAG_TEXT);
        put_text(scribe, text);
    } else if (calendar != NULL) {
        const double seconds = calendar->origin + calendar->unit * readstat_double_value(value);
        put_tag(scribe, TAG_TEXT);
        put_text(scribe, moment_text(seconds, calendar->kind).text);
    } else {
        put_tag(scribe, TAG_NUMBER);
        put_number(scribe, number_of(value));
    }
    return READSTAT_HANDLER_OK;
}

static int on_label(const char *set, readstat_value_t value, const char *label, void *context) {
    const Scribe *scribe = context;
    if (readstat_value_type_class(value) == READSTAT_TYPE_CLASS_NUMERIC &&
        !readstat_value_is_system_missing(value) && !readstat_value_is_tagged_missing(value)) {
        put_tag(scribe, TAG_VALUE_LABEL);
        put_number(scribe, readstat_double_value(value));
        put_text(scribe, set);
        put_text(scribe, label);
    }
    return READSTAT_HANDLER_OK;
}

/* ---- ReadStat's input, which it takes a few bytes at a time */

static int open_bytes(const char *path, void *context) {
    (void)path, (void)context;
    return 0;
}

static int close_bytes(void *context) {
    (void)context;
    return 0;
}

static readstat_off_t seek_bytes(readstat_off_t offset, readstat_io_flags_t whence, void *context) {
    Scribe *scribe = context;
    const size_t origin = whence == READSTAT_SEEK_SET   ? 0
                          : whence == READSTAT_SEEK_CUR ? scribe->position
                                                        : scribe->source->size;
    if (origin + (size_t)offset > scribe->source->size) {
        return -1;
    }
    scribe->position = origin + (size_t)offset;
    return (readstat_off_t)scribe->position;
}

static ssize_t read_some_bytes(void *room, size_t size, void *context) {
    Scribe *scribe = context;
    size = size_min(size, scribe->source->size - scribe->position);
    if (size == 0) {
        return 0;
    }
    if (scribe->position < scribe->window_start || scribe->position + size > scribe->window_end) {
        const size_t fetched =
            size_min(size_max(size, WINDOW_BYTES), scribe->source->size - scribe->position);
        scribe->status =
            source_fetch(scribe->reader, scribe->source, scribe->position, fetched, scribe->window);
        scribe->window_start = scribe->position;
        scribe->window_end = scribe->status == STATUS_OK ? scribe->position + fetched : 0;
    }
    if (scribe->status != STATUS_OK) {
        return -1;
    }
    memcpy(room, scribe->window->text + (scribe->position - scribe->window_start), size);
    scribe->position += size;
    return (ssize_t)size;
}

static readstat_error_t ignore_progress(long size, readstat_progress_handler handler,
                                        void *user_context, void *context) {
    (void)size, (void)handler, (void)user_context, (void)context;
    return READSTAT_OK;
}

static readstat_error_t parse(Scribe *scribe, FileFormat format, const char *encoding) {
    readstat_parser_t *parser = readstat_parser_init();
    if (parser == NULL) {
        return READSTAT_ERROR_MALLOC;
    }
    readstat_set_open_handler(parser, open_bytes);
    readstat_set_close_handler(parser, close_bytes);
    readstat_set_seek_handler(parser, seek_bytes);
    readstat_set_read_handler(parser, read_some_bytes);
    readstat_set_update_handler(parser, ignore_progress);
    readstat_set_io_ctx(parser, scribe);
    readstat_set_metadata_handler(parser, on_metadata);
    readstat_set_variable_handler(parser, on_variable);
    readstat_set_value_handler(parser, on_value);
    readstat_set_value_label_handler(parser, on_label);
    if (encoding != NULL) {
        readstat_set_file_character_encoding(parser, encoding);
    }
    const readstat_error_t outcome = format == FORMAT_SPSS ? readstat_parse_sav(parser, "", scribe)
                                                           : readstat_parse_dta(parser, "", scribe);
    readstat_parser_free(parser);
    return outcome;
}

void transcribe_file(const Reader *reader, const Source *source, FILE *stream) {
    SCRATCH(scratch);
    WINDOW(window);
    Scribe scribe = {
        .stream = stream, .reader = reader, .source = source, .window = window, .arena = scratch};
    const readstat_error_t outcome =
        parse(&scribe, reader->reading->format, reader->options->encoding);

    if (scribe.status != STATUS_OK) {
        put_tag(&scribe, TAG_REFUSAL);
        put_text(&scribe, reader->task->error.message);
    } else if (outcome == READSTAT_OK) {
        put_tag(&scribe, TAG_END);
    } else if (outcome == READSTAT_ERROR_CONVERT_BAD_STRING ||
               outcome == READSTAT_ERROR_UNSUPPORTED_CHARSET) {
        put_tag(&scribe, TAG_BAD_ENCODING);
    } else {
        put_tag(&scribe, TAG_FAILURE);
        put_text(&scribe, readstat_error_message(outcome));
    }
}
