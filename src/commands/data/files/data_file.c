#include "data_file.h"

#include "base/path.h"
#include "base/text.h"
#include "session/script.h"
#include "table/personal.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

static const char sample_prefix[] = "sample:";

static bool is_one_of(const char *text, const char *const *words) {
    while (*words != NULL && !text_equal_ignoring_case(text, *words)) {
        words++;
    }
    return *words != NULL;
}

static Status parse_delimiter(Call *call, ReadOptions *options) {
    const char *text = call_text(call, "delimiter");
    if (text == NULL) {
        return STATUS_OK;
    }
    options->is_fixed = is_one_of(text, CHOICES("fixed"));
    options->merges_tabs = is_one_of(text, CHOICES("tab-runs"));
    text = is_one_of(text, CHOICES("\\t", "tabs", "tab-runs"))                 ? "tab"
           : is_one_of(text, CHOICES("pipe"))                                  ? "bar"
           : is_one_of(text, CHOICES("spaces", "whitespace", "\\s+", "fixed")) ? "space"
                                                                               : text;
    for (const char *named = ",;\t| "; *named != '\0'; named++) {
        if (text_equal_ignoring_case(text, read_delimiter_name(*named))) {
            options->delimiter = *named;
            return STATUS_OK;
        }
    }
    if (strlen(text) != 1 || strchr("\"\r\n", text[0]) != NULL || (text[0] & 0x80) != 0) {
        return FAIL(call->error,
                    "delimiter must be comma, semicolon, tab, tab-runs, bar, space, fixed or one "
                    "ASCII character "
                    "other than a quote, not \"%.80s\".",
                    text);
    }
    options->delimiter = text[0];
    return STATUS_OK;
}

static Status parse_decimal(Call *call, DecimalMark *mark) {
    const char *text = call_text(call, "decimal");
    if (text != NULL && is_one_of(text, CHOICES("point", ".", "dot", "period"))) {
        *mark = DECIMAL_POINT;
    } else if (text != NULL && is_one_of(text, CHOICES("comma", ","))) {
        *mark = DECIMAL_COMMA;
    } else if (text != NULL && !is_one_of(text, CHOICES("mixed"))) {
        return FAIL(call->error, "decimal must be point, comma or mixed, not \"%.80s\".", text);
    }
    return STATUS_OK;
}

static Status parse_header(Call *call, ReadOptions *options) {
    const char *text = call_text(call, "header");
    if (text == NULL) {
        return STATUS_OK;
    }
    options->header_is_comment = is_one_of(text, CHOICES("comment"));
    text = is_one_of(text, CHOICES("yes", "true", "on", "comment")) ? "1"
           : is_one_of(text, CHOICES("no", "false", "off", "none")) ? "0"
                                                                    : text;
    if (strlen(text) != 1 || text[0] < '0' || text[0] > '9') {
        return FAIL(
            call->error,
            "header must be yes, no, comment or a number of rows up to 9, not \"%.80s\". To leave "
            "out lines above the header, use skip=.",
            text);
    }
    options->header = (Extent){true, (size_t)(text[0] - '0')};
    return STATUS_OK;
}

static Status parse_words(Call *call, WordValues *words) {
    const TextList typed = call_texts(call, "words");
    for (size_t index = 0; index < typed.count; index++) {
        const char *item = typed.items[index];
        const char *colon = strrchr(item, ':');
        const size_t length = colon != NULL ? (size_t)(colon - item) : 0;
        double value;
        if (length == 0 || number_parse(item, length, &value) ||
            !number_parse(colon + 1, strlen(colon + 1), &value)) {
            return FAIL(call->error,
                        "words takes a word, a colon and its number, as in words=none:0, and not "
                        "\"%.80s\". To change numbers, use recode.",
                        item);
        }
        ARENA_APPEND(call->arena, words->items, words->count,
                     (WordValue){arena_slice(call->arena, item, length), value});
    }
    return arena_check(call->arena, call->error);
}

static Extent extent_of(const Call *call, const char *name) {
    return call_has(call, name) ? (Extent){true, call_size(call, name)} : (Extent){0};
}

static Texts texts_of(const Call *call, const char *name) {
    const TextList list = call_texts(call, name);
    const char **items = ARENA_COPY(call->arena, const char *, list.items, list.count);
    return (Texts){items != NULL ? list.count : 0, items};
}

static Status parse_options(Call *call, ReadOptions *options) {
    *options = (ReadOptions){
        .ignores_quotes = call_has(call, "quote") && call_choice(call, "quote") == 1,
        .percent = !call_has(call, "percent")          ? PERCENT_BY_COLUMN
                   : call_choice(call, "percent") == 0 ? PERCENT_FRACTION
                                                       : PERCENT_POINTS,
        .mixed = !call_has(call, "mixed")          ? MIXED_UNSETTLED
                 : call_choice(call, "mixed") == 0 ? MIXED_NUMBERS
                                                   : MIXED_TEXT,
        .checksum =
            call_has(call, "checksum") ? strtoull(call_text(call, "checksum"), NULL, 16) : 0,
        .skip = extent_of(call, "skip"),
        .footer = extent_of(call, "footer"),
        .encoding = call_text(call, "encoding"),
        .sheet = call_text(call, "sheet"),
        .missing = texts_of(call, "missing"),
        .text_columns = texts_of(call, "text"),
        .number_columns = texts_of(call, "numbers"),
        .id_columns = texts_of(call, "ids"),
    };
    TRY(parse_delimiter(call, options));
    TRY(parse_words(call, &options->words));
    TRY(parse_decimal(call, &options->decimal));
    return parse_header(call, options);
}

static const char *decimal_name(DecimalMark mark) {
    return mark == DECIMAL_POINT ? "point" : mark == DECIMAL_COMMA ? "comma" : "mixed";
}

static void pin_decisions(Call *call, const Reading *reading) {
    const ReadOptions *decided = &reading->decided;
    if (reading->format == FORMAT_DELIMITED) {
        const char *name = decided->is_fixed      ? "fixed"
                           : decided->merges_tabs ? "tab-runs"
                                                  : read_delimiter_name(decided->delimiter);
        call_settle_text(call, "delimiter",
                         name != NULL ? name : arena_slice(call->arena, &decided->delimiter, 1));
        call_settle_text(call, "decimal", decimal_name(decided->decimal));
        if (decided->ignores_quotes) {
            call_settle_text(call, "quote", "none");
        }
    }
    if (read_format_has_sheets(reading->format)) {
        call_settle_text(call, "sheet", decided->sheet);
    }
    if (reading->format == FORMAT_DELIMITED || read_format_has_sheets(reading->format)) {
        call_settle_text(call, "header",
                         decided->header_is_comment
                             ? "comment"
                             : arena_format(call->arena, "%zu", decided->header.count));
        call_settle_number(call, "skip", (double)decided->skip.count);
    }
    if (decided->mixed == MIXED_NUMBERS) {
        call_settle_text(call, "mixed", "numbers");
    }
    if (decided->percent != PERCENT_BY_COLUMN) {
        call_settle_text(call, "percent",
                         decided->percent == PERCENT_FRACTION ? "fraction" : "points");
    }
    if (decided->footer.known) {
        call_settle_number(call, "footer", (double)decided->footer.count);
    }
}

static bool names_somebody(const Reading *reading, const char *word) {
    for (size_t index = 0; index < reading->quote_count; index++) {
        const Quote *quote = &reading->quotes[index];
        if (text_equal(quote->item, word) && personal_column(quote->column)) {
            return true;
        }
    }
    return personal_text(word);
}

/* Marks the items of an option that name people. One of a pair stands before its last colon. */
static void mark_items(Call *call, const char *option, bool are_pairs, const Reading *reading) {
    SCRATCH(scratch);
    BUFFER(line);
    const TextList typed = call_texts(call, option);
    bool is_marked = false;
    for (size_t index = 0; index < typed.count; index++) {
        const char *item = typed.items[index];
        const char *rest = are_pairs ? strrchr(item, ':') : strchr(item, '\0');
        const char *word = arena_slice(scratch, item, (size_t)(rest - item));
        if (names_somebody(reading, word)) {
            item = arena_format(scratch, "%s%s", mention_value(scratch, 0, word, ""), rest);
            is_marked = true;
        }
        buffer_format(line, "%s%s", index > 0 ? "," : "", script_quote(scratch, item));
    }
    if (is_marked) {
        call_mark_option(call, option, buffer_keep(line, call->arena));
    }
}

static void mark_people(Call *call, const Reading *reading) {
    mark_items(call, "missing", false, reading);
    mark_items(call, "words", true, reading);
    const char *sheet = reading->decided.sheet;
    if (read_format_has_sheets(reading->format) && personal_text(sheet)) {
        call_mark_option(call, "sheet",
                         script_quote(call->arena, mention_value(call->arena, 0, sheet, "")));
    }
}

static void report_checksum(Call *call, const DataFile *file) {
    if (!call_settle_checksum(call, file->reading.checksum)) {
        report_warn(call->report,
                    "%s has changed since the script was saved (its checksum differs), so the "
                    "results may differ too.",
                    file->name);
    }
    report_text(call->report, "checksum", call_text(call, "checksum"));
}

static Status refuse_bare_sample(const char *path, Error *error) {
    for (const BundledTable *sample = samples; sample->name != NULL; sample++) {
        if (text_equal_ignoring_case(path_name(path), sample->name) && access(path, F_OK) != 0) {
            return FAIL(error, "There is no such file as %s. For the sample, write %s%s.", path,
                        sample_prefix, sample->name);
        }
    }
    return STATUS_OK;
}

Status data_file_read(Call *call, DataFile *file) {
    const char *path = call_text(call, "file");
    ReadOptions options;
    TRY(parse_options(call, &options));
    *file = (DataFile){.name = text_equal(path, "-") ? "standard input" : path_name(path)};

    if (strncasecmp(path, sample_prefix, strlen(sample_prefix)) == 0) {
        TRY(samples_find(path + strlen(sample_prefix), &file->sample, call->error));
        const EmbeddedFile *embedded = samples_file(file->sample);
        file->name = file->sample->name;
        TRY(read_bytes(file->name, (Bytes){embedded->data, embedded->size}, &options, call->arena,
                       &file->reading, call->task));
    } else {
        TRY(refuse_bare_sample(path, call->error));
        TRY(read_file(path, &options, call->arena, &file->reading, call->task));
        pin_decisions(call, &file->reading);
        mark_people(call, &file->reading);
    }
    report_checksum(call, file);
    return STATUS_OK;
}

static const char *describe_format(Call *call, const Reading *reading) {
    const ReadOptions *decided = &reading->decided;
    if (read_format_has_sheets(reading->format)) {
        return arena_format(call->arena, "%s, sheet %s%s.", read_format_name(reading->format),
                            decided->sheet,
                            decided->decimal == DECIMAL_COMMA ? ", decimal comma" : "");
    }
    if (reading->format != FORMAT_DELIMITED) {
        return arena_format(call->arena, "%s.", read_format_name(reading->format));
    }
    const char *name = read_delimiter_name(decided->delimiter);
    const char *delimiter =
        name != NULL ? name : arena_format(call->arena, "\"%c\"", decided->delimiter);
    report_text(call->report, "delimiter", arena_slice(call->arena, &decided->delimiter, 1));
    report_text(call->report, "decimal", decimal_name(decided->decimal));
    return arena_format(call->arena, "Read as %s, with %s%s.",
                        decided->is_fixed ? "fixed-width columns"
                                          : arena_format(call->arena, "%s-separated", delimiter),
                        decided->decimal == DECIMAL_POINT   ? "a decimal point"
                        : decided->decimal == DECIMAL_COMMA ? "a decimal comma"
                                                            : "both decimal points and commas",
                        decided->header.count == 1 ? " and one header row" : "");
}

/* The command as it was typed, with numbers for the words besides. */
static void add_command_with_words(Buffer *text, const Call *call, const WordValues *words) {
    const Command *command = call->arguments.command;
    buffer_add(text, command->name);
    for (const Option *option = command->options; option->name != NULL; option++) {
        if (call_given(call, option->name) && !text_equal(option->name, "words")) {
            buffer_format(text, " %s%s%s", option->positional ? "" : option->name,
                          option->positional ? "" : "=",
                          arguments_find(&call->arguments, option->name)->typed);
        }
    }
    buffer_add(text, " words=");
    if (call_has(call, "words")) {
        buffer_format(text, "%s,", arguments_find(&call->arguments, "words")->typed);
    }
    for (size_t index = 0; index < words->count; index++) {
        const char *pair = arena_format(call->arena, "%s:%s", words->items[index].word,
                                        number_exact(words->items[index].value).text);
        buffer_format(text, "%s%s", index > 0 ? "," : "", script_quote(call->arena, pair));
    }
}

static const char *suggest_words(const Call *call, const WordValues *words) {
    BUFFER(text);
    if (words->count == 1) {
        buffer_format(text, " If \"%.40s\" means %s, run: ", words->items[0].word,
                      number_exact(words->items[0].value).text);
    } else {
        buffer_add(text, " If they are answers, give each its number: ");
    }
    add_command_with_words(text, call, words);
    return buffer_keep(text, call->arena);
}

void data_file_report(Call *call, const DataFile *file) {
    const Reading *reading = &file->reading;
    if (file->sample != NULL) {
        report_aside(call->report, "%s", file->sample->credit);
    } else {
        BUFFER(decisions);
        buffer_add(decisions, describe_format(call, reading));
        for (size_t index = 0; index < reading->notes.count; index++) {
            buffer_format(decisions, " %s", reading->notes.items[index]);
        }
        if (reading->was_piped) {
            buffer_add(decisions, " To replay this, pipe the same data in again.");
        }
        report_say(call->report, "%s", buffer_keep(decisions, call->arena));
    }
    report_texts(call->report, "notes", reading->notes.items, reading->notes.count);
    for (size_t index = 0; index < reading->warnings.count; index++) {
        const bool suggests = reading->suggested.count > 0 && index == reading->suggesting_warning;
        report_warn(call->report, "%s%s", reading->warnings.items[index],
                    suggests ? suggest_words(call, &reading->suggested) : "");
    }
}
