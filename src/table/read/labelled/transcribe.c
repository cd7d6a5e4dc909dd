#include "transcribe.h"

#include "../draft.h"
#include "base/limits.h"
#include "base/macros.h"
#include "calendar.h"
#include "sas_deletions.h"
#include "sas_transport.h"
#include "spss_dictionary.h"

#include <readstat.h>
#include <stdlib.h>
#include <string.h>
#include <uniconv.h>

enum {
    TIGHTEST_PACKING = 1032, /* of zlib */
    STATA_UNICODE_FORMAT = 118,
    STATA_WIDE_FORMAT = 119,
};

typedef struct Scribe {
    FILE *stream;
    const Reader *reader;
    Status status; /* of what went wrong outside ReadStat */
    ByteStream input;
    SpssDictionary dictionary;
    SasDeletions deletions;
    Arena *arena;
    const char *encoding; /* NULL to leave the texts as they are */
    int version;
    const Calendar **calendars; /* by variable; NULL for plain numbers */
    size_t variable_count;
    bool has_long_texts;
} Scribe;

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

static int carry_on(const Scribe *scribe) {
    return scribe->status == STATUS_OK ? READSTAT_HANDLER_OK : READSTAT_HANDLER_ABORT;
}

static FileFormat format_of(const Scribe *scribe) {
    return scribe->reader->reading->format;
}

static bool is_stata(const Scribe *scribe) {
    return format_of(scribe) == FORMAT_STATA;
}

/* A file need not know its rows, and then says -1. One that claims more cells than its bytes could
 * hold is damaged, as reading it will show. */
static int on_metadata(readstat_metadata_t *metadata, void *context) {
    Scribe *scribe = context;
    const double rows = fmax(readstat_get_row_count(metadata), 0);
    const double variables = fmax(readstat_get_var_count(metadata), 0);
    if (rows * variables <= (double)scribe->input.source->size * TIGHTEST_PACKING) {
        scribe->status = drafts_require(scribe->reader, (size_t)variables, (size_t)rows);
    }
    scribe->version = readstat_get_file_format_version(metadata);
    const bool declares_none = format_of(scribe) == FORMAT_SAS_TRANSPORT ||
                               (is_stata(scribe) && scribe->version < STATA_UNICODE_FORMAT);
    if (declares_none && scribe->encoding == NULL) {
        transcript_put_tag(scribe->stream, TAG_UNDECLARED_ENCODING);
    }
    return carry_on(scribe);
}

/* Stata's strL, whose texts are stored apart from the rows. */
static bool is_long_text(const Scribe *scribe, const readstat_variable_t *variable) {
    return is_stata(scribe) && readstat_variable_get_storage_width(variable) == 0;
}

static int on_variable(UNUSED int index, readstat_variable_t *variable, const char *labels,
                       void *context) {
    Scribe *scribe = context;
    const char *name = readstat_variable_get_name(variable);
    const char *format = readstat_variable_get_format(variable) ?: "";
    const bool is_sas =
        format_of(scribe) == FORMAT_SAS || format_of(scribe) == FORMAT_SAS_TRANSPORT;
    const Calendar *calendar = is_sas ? calendar_of_sas_format(format) : calendar_of_format(format);
    ARENA_APPEND(scribe->arena, scribe->calendars, scribe->variable_count, calendar);

    /* ReadStat would look them up as in the narrower format, and give them all as empty. */
    scribe->has_long_texts |= is_long_text(scribe, variable);
    if (scribe->has_long_texts && scribe->version == STATA_WIDE_FORMAT) {
        scribe->status =
            FAIL(&scribe->reader->task->error,
                 "The long texts (strL) in column %s of %s cannot be read from Stata's "
                 "format 119. Save the file in format 118, which takes 32,767 "
                 "columns, or as CSV.",
                 name, scribe->reader->name);
        return carry_on(scribe);
    }

    const bool is_string = readstat_variable_get_type_class(variable) == READSTAT_TYPE_CLASS_STRING;
    transcript_put_tag(scribe->stream,
                       is_string || calendar != NULL ? TAG_STRING_VARIABLE : TAG_NUMERIC_VARIABLE);
    transcript_put_text(scribe->stream, name);
    transcript_put_text(scribe->stream, readstat_variable_get_label(variable));
    transcript_put_text(scribe->stream, labels);
    if (calendar_is_private(format)) {
        transcript_put_tag(scribe->stream, TAG_WARNING);
        transcript_put_text(
            scribe->stream,
            arena_format(scribe->arena,
                         "%s counts the days of a business calendar, and was read as "
                         "numbers. For dates, convert it in Stata with dofb().",
                         name));
    }
    scribe->status = arena_check(scribe->arena, &scribe->reader->task->error);
    return carry_on(scribe);
}

static int on_weight(readstat_variable_t *variable, void *context) {
    const Scribe *scribe = context;
    transcript_put_tag(scribe->stream, TAG_WEIGHT);
    transcript_put_number(scribe->stream, readstat_variable_get_index(variable));
    return READSTAT_HANDLER_OK;
}

/* Since version 21, SPSS writes the LO of "LO THRU 0" as it writes a blank, and ReadStat then finds
 * nothing in that range. */
static bool is_in_open_range(readstat_value_t value, const readstat_variable_t *variable) {
    return readstat_variable_get_missing_ranges_count(variable) > 0 &&
           readstat_value_type_class(value) == READSTAT_TYPE_CLASS_NUMERIC &&
           readstat_value_is_system_missing(readstat_variable_get_missing_range_lo(variable, 0)) &&
           readstat_double_value(value) <=
               readstat_double_value(readstat_variable_get_missing_range_hi(variable, 0));
}

/* ReadStat converts every other text, but not these. */
static void put_long_text(const Scribe *scribe, const char *text) {
    uint8_t *converted = u8_strconv_from_encoding(text, scribe->encoding, iconveh_error);
    transcript_put_text(scribe->stream, (const char *)converted);
    if (converted == NULL) {
        transcript_put_tag(scribe->stream, TAG_BAD_ENCODING);
    }
    free(converted);
}

static void put_string(Scribe *scribe, const readstat_variable_t *variable, const char *text) {
    if (strlen(text) > LIMIT_CELL_BYTES) {
        scribe->status = reader_fail_large_cell(scribe->reader);
        return;
    }
    transcript_put_tag(scribe->stream, TAG_TEXT);
    if (scribe->encoding != NULL && is_long_text(scribe, variable)) {
        put_long_text(scribe, text);
    } else {
        transcript_put_text(scribe->stream, text);
    }
}

static int on_value(int row, readstat_variable_t *variable, readstat_value_t value, void *context) {
    Scribe *scribe = context;
    const size_t index = (size_t)readstat_variable_get_index(variable);
    const Calendar *calendar = index < scribe->variable_count ? scribe->calendars[index] : NULL;
    if (sas_deletions_have(&scribe->deletions, (size_t)row)) {
        return READSTAT_HANDLER_OK;
    }

    if (readstat_value_is_missing(value, variable) || is_in_open_range(value, variable)) {
        const bool is_plain =
            readstat_value_is_system_missing(value) && !readstat_value_is_tagged_missing(value);
        transcript_put_tag(scribe->stream, is_plain ? TAG_BLANK : TAG_DECLARED_MISSING);
    } else if (readstat_value_type_class(value) == READSTAT_TYPE_CLASS_STRING) {
        put_string(scribe, variable, readstat_string_value(value) ?: "");
    } else if (calendar != NULL) {
        transcript_put_tag(scribe->stream, TAG_TEXT);
        transcript_put_text(scribe->stream,
                            calendar_text(calendar, readstat_double_value(value)).text);
    } else {
        transcript_put_tag(scribe->stream, TAG_NUMBER);
        transcript_put_number(scribe->stream, number_of(value));
    }
    return carry_on(scribe);
}

static int on_label(const char *set, readstat_value_t value, const char *label, void *context) {
    const Scribe *scribe = context;
    if (readstat_value_type_class(value) == READSTAT_TYPE_CLASS_STRING) {
        transcript_put_tag(scribe->stream, TAG_TEXT_LABEL);
        transcript_put_text(scribe->stream, set);
        transcript_put_text(scribe->stream, label);
        transcript_put_text(scribe->stream, readstat_string_value(value));
    } else if (!readstat_value_is_system_missing(value) &&
               !readstat_value_is_tagged_missing(value)) {
        transcript_put_tag(scribe->stream, TAG_VALUE_LABEL);
        transcript_put_number(scribe->stream, readstat_double_value(value));
        transcript_put_text(scribe->stream, set);
        transcript_put_text(scribe->stream, label);
    }
    return READSTAT_HANDLER_OK;
}

/* ---- ReadStat's input */

static int open_bytes(const char *path, void *context) {
    (void)path, (void)context;
    return 0;
}

static int close_bytes(UNUSED void *context) {
    return 0;
}

static readstat_off_t seek_bytes(readstat_off_t offset, readstat_io_flags_t whence, void *context) {
    ByteStream *input = &((Scribe *)context)->input;
    const size_t origin = whence == READSTAT_SEEK_SET   ? 0
                          : whence == READSTAT_SEEK_CUR ? input->position
                                                        : input->source->size;
    return byte_stream_seek(input, origin + (size_t)offset) ? (readstat_off_t)input->position : -1;
}

static ssize_t read_some_bytes(void *room, size_t size, void *context) {
    Scribe *scribe = context;
    const size_t offset = scribe->input.position;
    const size_t count = byte_stream_read(&scribe->input, room, size);
    if (format_of(scribe) == FORMAT_SPSS) {
        spss_dictionary_amend(&scribe->dictionary, offset, room, count);
    } else if (format_of(scribe) == FORMAT_SAS) {
        sas_deletions_amend(&scribe->deletions, offset, room, count);
    } else if (format_of(scribe) == FORMAT_SAS_TRANSPORT && count < size) {
        scribe->input.status = sas_transport_check_rest(scribe->reader, room, count);
    }
    return scribe->input.status == STATUS_OK ? (ssize_t)count : -1;
}

static readstat_error_t ignore_progress(long size, readstat_progress_handler handler,
                                        void *user_context, void *context) {
    (void)size, (void)handler, (void)user_context, (void)context;
    return READSTAT_OK;
}

static readstat_error_t parse(Scribe *scribe) {
    static readstat_error_t (*const parsers[])(readstat_parser_t *, const char *, void *) = {
        [FORMAT_SPSS] = readstat_parse_sav,
        [FORMAT_STATA] = readstat_parse_dta,
        [FORMAT_SAS] = readstat_parse_sas7bdat,
        [FORMAT_SAS_TRANSPORT] = readstat_parse_xport,
    };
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
    readstat_set_fweight_handler(parser, on_weight);
    readstat_set_row_limit(parser, (long)scribe->deletions.row_limit);
    if (scribe->encoding != NULL) {
        readstat_set_file_character_encoding(parser, scribe->encoding);
    } else if (is_stata(scribe)) {
        readstat_set_handler_character_encoding(parser, NULL);
    }
    const readstat_error_t outcome = parsers[format_of(scribe)](parser, "", scribe);
    readstat_parser_free(parser);
    return outcome;
}

static void put_outcome(const Scribe *scribe, readstat_error_t outcome) {
    const Reader *reader = scribe->reader;
    if (scribe->status != STATUS_OK || scribe->input.status != STATUS_OK) {
        transcript_put_tag(scribe->stream, TAG_REFUSAL);
        transcript_put_text(scribe->stream, reader->task->error.message);
    } else if (outcome == READSTAT_OK) {
        transcript_put_tag(scribe->stream, TAG_END);
    } else if (outcome == READSTAT_ERROR_CONVERT_BAD_STRING ||
               outcome == READSTAT_ERROR_UNSUPPORTED_CHARSET) {
        transcript_put_tag(scribe->stream, TAG_BAD_ENCODING);
    } else {
        /* ReadStat loses its place at a long text that is binary. */
        const bool may_be_binary = scribe->has_long_texts && outcome == READSTAT_ERROR_PARSE;
        transcript_put_tag(scribe->stream, TAG_FAILURE);
        transcript_put_text(scribe->stream,
                            may_be_binary
                                ? "or else a strL column holds binary data, and must be dropped"
                                : readstat_error_message(outcome));
    }
}

typedef struct Original {
    const Reader *reader;
    const Source *source;
} Original;

static void transcribe_in_child(const void *context, int file, FILE *stream) {
    const Original *original = context;
    const Reader *reader = original->reader;
    const Source *source = &(Source){original->source->data, file, original->source->size};
    SCRATCH(scratch);
    WINDOW(window);
    Scribe scribe = {
        .stream = stream,
        .reader = reader,
        .input = {.reader = reader, .source = source, .window = window},
        .arena = scratch,
        .encoding = reader->options->encoding,
    };
    if (format_of(&scribe) == FORMAT_SPSS) {
        scribe.dictionary = spss_dictionary_scan(&scribe.input, scratch);
        scribe.encoding = scribe.encoding ?: scribe.dictionary.encoding;
    }
    scribe.status = format_of(&scribe) == FORMAT_SAS
                        ? sas_deletions_scan(&scribe.input, scratch, &scribe.deletions)
                        : arena_check(scratch, &reader->task->error);
    put_outcome(&scribe, scribe.status == STATUS_OK ? parse(&scribe) : READSTAT_ERROR_MALLOC);
}

Status transcribe_file(const Reader *reader, const Source *source, Transcript *transcript) {
    const ChildWork work = {transcribe_in_child, &(Original){reader, source}, source->descriptor,
                            source->size};
    if (reader->reading->format == FORMAT_SAS_TRANSPORT) {
        TRY(sas_transport_check(reader, source));
    }
    return transcript_make(reader, &work, transcript);
}
